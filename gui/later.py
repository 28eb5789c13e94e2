"""Blocks of a page, built one to a turn of the event loop: a page of twenty would hold the window for half a second."""

from collections import deque
from collections.abc import Callable
from typing import ClassVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QWidget
from shiboken6 import isValid

from gui.widgets import Holder

# Long enough for the last block to be laid out and painted first.
_PAUSE_MS = 5


class Later(Holder):
    """Takes about the room that its block will, so that the page does not jump."""

    _waiting: ClassVar[deque["Later"]] = deque()

    def __init__(self, build: Callable[[], QWidget], height: int) -> None:
        super().__init__()
        self._build = build
        self.setMinimumHeight(height)
        if not Later._waiting:
            QTimer.singleShot(_PAUSE_MS, Later._build_next)
        Later._waiting.append(self)

    @classmethod
    def any_waiting(cls) -> bool:
        return bool(cls._waiting)

    @classmethod
    def _build_next(cls) -> None:
        try:
            if isValid(later := cls._waiting[0]):
                later.hold(block := later._build())
                later.setSizePolicy(QSizePolicy.Policy.Ignored, block.sizePolicy().verticalPolicy())
                later.setMinimumHeight(0)
        finally:
            cls._waiting.popleft()
            if cls._waiting:
                QTimer.singleShot(_PAUSE_MS, cls._build_next)
