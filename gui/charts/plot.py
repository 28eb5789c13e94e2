"""The pyqtgraph frame that line, scatter and bar charts share."""

import html
from collections.abc import Iterable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QWheelEvent

from core import palette
from core.charts import Limit, Style
from gui.charts.canvas import Canvas, LegendEntry
from gui.theme import font
from gui.widgets import column


class _View(pg.PlotWidget):
    def sizeHint(self) -> QSize:
        """A scrolling page gives each chart its hinted height, and pyqtgraph's own is a screenful."""
        return QSize(300, 200)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the page; it zooms only with Ctrl."""
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        else:
            event.ignore()


class Plot(Canvas):
    """Drag a box to zoom in, double-click to see all again."""

    def __init__(self, axes: dict[str, Any], labels: dict[str, str], least_height: int = 210) -> None:
        super().__init__(least_height)
        self.view = _View(background="w", axisItems=axes, enableMenu=False)
        self.item = self.view.getPlotItem()
        self.box = self.item.getViewBox()
        self.item.hideButtons()
        self.item.setContentsMargins(0, 6, 8, 0)
        self.box.setMouseMode(pg.ViewBox.RectMode)
        for side, axis in axes.items():
            axis.enableAutoSIPrefix(False)
            axis.setPen("#B8C3C9")
            axis.setTextPen(palette.FAINT_INK)
            axis.setStyle(tickFont=font(11), maxTickLevel=1, maxTextLevel=1, tickTextOffset=4)
            axis.setZValue(-1000)
            if labels.get(side):
                axis.setLabel(html.escape(labels[side]), color=palette.FAINT_INK)
                axis.label.setFont(font(12))
        self.view.scene().sigMouseMoved.connect(self._on_move)
        self.view.scene().sigMouseClicked.connect(self._on_click)
        self.setLayout(column(self.view))

    def reset_zoom(self) -> None:
        self.box.enableAutoRange()

    def draw_grid(self, side: str) -> None:
        axis = self.item.getAxis(side)
        axis.setGrid(70)
        axis.setStyle(maxTickLevel=0, maxTextLevel=0)
        axis.setTickDensity(1.6)

    def draw_limits(self, limits: Iterable[Limit], *, turned: bool = False) -> None:
        for limit in limits:
            colour = palette.TONES[limit.tone]
            pen = pg.mkPen(colour, width=1, style=Qt.PenStyle.DashLine)
            line = pg.InfiniteLine(limit.value, angle=90 if limit.vertical != turned else 0, pen=pen)
            self.item.addItem(line)
            self.legend.append(LegendEntry(limit.name, colour, Style.DASHED, line.setVisible))

    def _on_move(self, point: QPointF) -> None:
        self.hover_at(point)

    def _on_click(self, event: Any) -> None:
        if event.double():
            self.reset_zoom()
        elif event.button() == Qt.MouseButton.LeftButton:
            self.click_at(event.scenePos())
