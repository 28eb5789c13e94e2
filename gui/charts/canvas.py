"""What every kind of drawing offers the card around it."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.charts import Style
from core.keys import Key
from gui.widgets import hover


@dataclass(frozen=True)
class LegendEntry:
    name: str
    colour: str
    style: Style
    set_visible: Callable[[bool], object]


class Canvas(QWidget):
    picked = Signal(Key)

    def __init__(self, least_height: int) -> None:
        super().__init__()
        self.legend: list[LegendEntry] = []
        self.setMinimumHeight(least_height)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)

    def at(self, point: QPointF) -> tuple[str, Key | None]:
        """What to say about this point of the widget, and what a click on it opens."""
        raise NotImplementedError

    def reset_zoom(self) -> None:
        """Only plots zoom."""

    def hover_at(self, point: QPointF) -> None:
        text, key = self.at(point)
        hover(self, text, clickable=key is not None)

    def click_at(self, point: QPointF) -> None:
        if key := self.at(point)[1]:
            self.picked.emit(key)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.hover_at(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.click_at(event.position())


def readable(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1e4 else f"{value:.5g}"
