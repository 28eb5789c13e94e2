"""Work on large pages, a block to a turn of the event loop: twenty at once hold the window for half a second."""

from collections import deque
from collections.abc import Callable
from functools import partial
from threading import Thread

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QSizePolicy, QWidget
from shiboken6 import isValid

from gui.widgets import Holder

# Long enough for the last block to be laid out and painted first.
_PAUSE_MS = 5
_waiting: deque[tuple[QObject, Callable[[], object]]] = deque()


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
    empty = partial(_empty, [widget, *widget.findChildren(QWidget)])
    widget.destroyed.connect(lambda: QTimer.singleShot(0, empty))
    for part in (*widget.findChildren(Later), widget):
        _queue(part, part.deleteLater)


def _empty(deleted: list[QWidget]) -> None:
    """Their Python halves form cycles, which would keep a county's data until a full collection, or for good."""
    for widget in deleted:
        vars(widget).clear()


def let_go(owner: QObject, data: object) -> None:
    """Drop data after the widgets that show it, on another thread: deleting a county's files takes half a second."""
    _queue(owner, Thread(target=[data].clear).start)


def any_waiting() -> bool:
    return bool(_waiting)


def _queue(owner: QObject, work: Callable[[], object]) -> None:
    if not _waiting:
        QTimer.singleShot(_PAUSE_MS, _work_once)
    _waiting.append((owner, work))


def _work_once() -> None:
    owner, work = _waiting[0]
    try:
        if isValid(owner):
            work()
    finally:
        _waiting.popleft()
        if _waiting:
            QTimer.singleShot(_PAUSE_MS, _work_once)
