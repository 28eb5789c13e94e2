"""Loading torch's large library without holding the GIL."""

import ctypes
import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def preload_torch() -> None:
    """Call it before importing torch, which on Linux would stop the window for a third of a second.

    `import` and `CDLL` hold the GIL while the library starts up; a call through ctypes does not. On Windows torch
    makes such a call itself. If this fails, the import that follows says why.
    """
    if sys.platform == "linux" and (spec := find_spec("torch")) and spec.origin:
        ctypes.CDLL(None).dlopen(bytes(Path(spec.origin).parent / "lib" / "libtorch_cpu.so"), os.RTLD_LAZY)
