"""The build machine: its folders, its tools and how they are run."""

import importlib.util
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK = ROOT / "build/windows"
DIST = ROOT / "dist"
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")

_DEV_EXTRA = "python tools/bootstrap.py setup, then run this with .venv/bin/python"
_MODULES = ("hatchling", "pefile", "PySide6", "uv")
_REMEDIES = {
    "git": "apt-get install git",
    "localedef": "apt-get install locales",
    "makensis": "apt-get install nsis",
    "micromamba": "see https://mamba.readthedocs.io",
    "wine": "dpkg --add-architecture i386; apt-get update; apt-get install wine wine64 wine32:i386",
    "x86_64-w64-mingw32-gcc": "apt-get install gcc-mingw-w64-x86-64-win32",
    "xdotool": "apt-get install xdotool",
    "Xvfb": "apt-get install xvfb",
    **dict.fromkeys(_MODULES, _DEV_EXTRA),
}


def require(*tools: str) -> None:
    """Stop, naming every tool that is missing and how to get it."""
    missing = [tool for tool in tools if not (importlib.util.find_spec if tool in _MODULES else shutil.which)(tool)]
    if missing:
        sys.exit("\n".join(f"Missing {tool}: {_REMEDIES[tool]}" for tool in missing))


def run(*command: str | Path, cwd: Path = ROOT, env: Mapping[str, str] | None = None) -> str:
    """The command's output. If it fails, stop with all that it printed."""
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))}\nexited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def files_under(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


@contextmanager
def step(title: str) -> Iterator[None]:
    print(title, flush=True)
    started = time.perf_counter()
    yield
    print(f"  done in {time.perf_counter() - started:.0f} s", flush=True)
