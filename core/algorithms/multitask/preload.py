"""Importing torch without stopping the window, delaying a cancel, or keeping the caller's data."""

import ctypes
import os
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from core.progress import Tick

_IMPORTER = ThreadPoolExecutor(1)
_TICK_S = 0.05


def preload_torch(tick: Tick, *, training: bool = False) -> None:
    """On a thread of its own: the import leaves its frames in a cycle, and with them every caller's locals."""
    # The first optimiser would import torch._dynamo, which takes as long again.
    loading = _IMPORTER.submit(_load, "torch._dynamo" if training else "torch")
    while wait([loading], _TICK_S).not_done:
        tick(0.0)
    loading.result()


def _load(module: str) -> None:
    # `import` and `CDLL` hold the GIL while the library starts up; a call through ctypes does not. On Windows torch
    # makes such a call itself. If this fails, the import that follows says why.
    if sys.platform == "linux" and (spec := find_spec("torch")) and spec.origin:
        ctypes.CDLL(None).dlopen(bytes(Path(spec.origin).parent / "lib" / "libtorch_cpu.so"), os.RTLD_LAZY)
    import_module(module)
