"""What must happen on Windows before Qt, numba or torch is imported."""

import ctypes
import io
import os
import sys
from pathlib import Path
from types import TracebackType

import platformdirs

from core import PRODUCT, __version__
from core.logs import log, report_unexpected

# In load order. Qt brings older copies, and the first copy loaded serves the whole process: torch then fails to start.
VC_RUNTIME = ("vcruntime140_1.dll", "msvcp140.dll", "msvcp140_1.dll", "msvcp140_2.dll")
_ERROR_ICON = 0x10


class LogStream(io.TextIOBase):
    """Stands in for a standard stream."""

    def write(self, text: str) -> int:
        if text.strip():
            log.info("Printed: %s", text.rstrip())
        return len(text)


def prepare_windows() -> None:
    """Call it once logging has started. On other systems it does nothing."""
    if sys.platform == "win32":
        if sys.stderr is None:  # pythonw
            sys.stdout = sys.stderr = LogStream()
            sys.excepthook = _tell_failure
        # The installer's Python has the runtime beside it; a developer's relies on the system's.
        for name in VC_RUNTIME:
            if (library := Path(sys.base_prefix, name)).exists():
                ctypes.WinDLL(str(library))
        # Beside the sources, compiled kernels would outlive the uninstaller. It clears this folder.
        cache = platformdirs.user_cache_path("GridSight", appauthor=False, version=__version__)
        os.environ.setdefault("NUMBA_CACHE_DIR", str(cache))


def _tell_failure(_: type[BaseException], error: BaseException, __: TracebackType | None) -> None:
    """Without a console, a failure before the window exists would look like a click that did nothing."""
    message = report_unexpected(error)
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, f"{PRODUCT}无法启动", _ERROR_ICON)
