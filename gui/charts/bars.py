"""Grouped or stacked bars, upright or lying."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QFontMetrics

from core import palette
from core.charts import BarChart, Style
from core.keys import Key
from gui.charts.axes import CategoryAxis, NumberAxis
from gui.charts.canvas import LegendEntry, readable
from gui.charts.plot import Plot
from gui.theme import font

_GROUP_WIDTH = 0.68


class BarPlot(Plot):
    def __init__(self, chart: BarChart) -> None:
        names, values = ("left", "bottom") if chart.horizontal else ("bottom", "left")
        axes = {names: CategoryAxis(names, chart.categories, QFontMetrics(font(11))), values: NumberAxis(values)}
        listed = min(17 * len(chart.categories) + 50, 720) if chart.horizontal else 0
        super().__init__(axes, {values: chart.value_label}, max(listed, 210))
        self._chart = chart
        self.draw_grid(values)
        self.item.getAxis(names).setStyle(tickLength=0)
        self.box.invertY(chart.horizontal)
        places = np.arange(len(chart.categories), dtype=float)
        width = _GROUP_WIDTH if chart.stacked else _GROUP_WIDTH / max(len(chart.bars), 1)
        above, below = np.zeros(len(places)), np.zeros(len(places))
        colours = palette.colours_for([bars.tone for bars in chart.bars])
        for turn, (bars, colour) in enumerate(zip(chart.bars, colours, strict=True)):
            lengths = np.nan_to_num(np.asarray(bars.values, float), posinf=0, neginf=0)
            base = np.where(lengths < 0, below, above)
            side = places - _GROUP_WIDTH / 2 + (0 if chart.stacked else turn * width)
            if chart.stacked:
                above, below = above + np.maximum(lengths, 0), below + np.minimum(lengths, 0)
            corners = (side, side + width, base, base + lengths)
            keys = ("y0", "y1", "x0", "x1") if chart.horizontal else ("x0", "x1", "y0", "y1")
            item = pg.BarGraphItem(**dict(zip(keys, corners, strict=True)), brush=colour, pen=pg.mkPen(None))
            if len(places):
                self.item.addItem(item)
            self.legend.append(LegendEntry(bars.name, colour, Style.BAND, item.setVisible))
        self.draw_limits(chart.limits, turned=chart.horizontal)
        self.reset_zoom()

    def reset_zoom(self) -> None:
        super().reset_zoom()
        set_range = self.box.setYRange if self._chart.horizontal else self.box.setXRange
        set_range(-0.6, len(self._chart.categories) - 0.4, padding=0)

    def at(self, point: QPointF) -> tuple[str, Key | None]:
        chart, here = self._chart, self.box.mapSceneToView(point)
        index = round(here.y() if chart.horizontal else here.x())
        if not 0 <= index < len(chart.categories):
            return "", None
        lines = [
            f"{bars.name}：{readable(bars.values[index])}" for bars in chart.bars if np.isfinite(bars.values[index])
        ]
        return "\n".join([chart.categories[index], *lines]), chart.keys[index] if chart.keys else None
