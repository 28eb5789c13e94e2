"""Installed as `gridsight/__init__.py`, beside `main.py`, `core` and `gui`."""

import sys
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parent))
    from main import main as run

    return run()
