"""Python's cycle collector, run on the window's thread only: on a worker it could destroy Qt objects."""

import gc
import sys

from pyqtgraph.util.garbage_collector import GarbageCollector

_MODULES_OF_A_LIBRARY = 20


class Collector(GarbageCollector):
    def __init__(self) -> None:
        super().__init__()
        self._modules = 0

    def check(self) -> None:
        # pandas, numba and torch bring a million lasting objects. Walking them holds the window for 300 ms.
        if len(sys.modules) > self._modules + _MODULES_OF_A_LIBRARY:
            self._modules = len(sys.modules)
            gc.freeze()
        super().check()
