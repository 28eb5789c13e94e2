"""The chart that a running job draws, such as training losses."""

import numpy as np
from PySide6.QtCore import QTimer, Signal

from core.charts import Series, XYChart
from core.progress import Point
from gui.charts.card import ChartCard
from gui.widgets import Holder

_REDRAW_MS = 400


class LiveChart(Holder):
    started = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.points: dict[str, list[Point]] = {}
        self._timer = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._timer.timeout.connect(self._redraw)

    def add(self, point: Point) -> None:
        first = not self.points
        self.points.setdefault(point.series, []).append(point)
        if first:
            self._redraw()
            self.started.emit()
        elif not self._timer.isActive():
            self._timer.start()

    def clear(self) -> None:
        self._timer.stop()
        self.points = {}
        self.hold(None)

    def _redraw(self) -> None:
        series = tuple(
            Series(name, np.array([point.x for point in points]), np.array([point.y for point in points]))
            for name, points in self.points.items()
        )
        first = next(iter(self.points.values()))[0]
        self.hold(ChartCard(XYChart(title="计算过程", x_label=first.x_label, y_label=first.y_label, series=series)))
