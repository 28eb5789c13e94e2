"""Work on large pages, a block to a turn of the event loop: twenty at once hold the window for half a second."""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QWidget
from shiboken6 import isValid

from gui.widgets import Holder

# Long enough for the last block to be laid out and painted first.
_PAUSE_MS = 5
_waiting: deque[tuple[QWidget, Callable[[], object]]] = deque()


class Later(Holder):
    """Stands in for a block until it is built, taking about the same room so that the page does not jump."""

    def __init__(self, build: Callable[[], QWidget], height: int) -> None:
        super().__init__()
        self.setMinimumHeight(height)
        _queue(self, partial(self._fill, build))

    def _fill(self, build: Callable[[], QWidget]) -> None:
        self.hold(block := build())
        self.setSizePolicy(QSizePolicy.Policy.Ignored, block.sizePolicy().verticalPolicy())
        self.setMinimumHeight(0)


def dismantle(widget: QWidget) -> None:
    """Delete a hidden widget, its blocks first."""
    for part in (*widget.findChildren(Later), widget):
        _queue(part, part.deleteLater)


def any_waiting() -> bool:
    return bool(_waiting)


def _queue(widget: QWidget, work: Callable[[], object]) -> None:
    if not _waiting:
        QTimer.singleShot(_PAUSE_MS, _work_once)
    _waiting.append((widget, work))


def _work_once() -> None:
    widget, work = _waiting[0]
    try:
        if isValid(widget):
            work()
    finally:
        _waiting.popleft()
        if _waiting:
            QTimer.singleShot(_PAUSE_MS, _work_once)
