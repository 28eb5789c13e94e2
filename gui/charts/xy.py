"""Lines, points and bands."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from core import palette
from core.arrays import Array, Floats
from core.charts import Series, Style, XYChart
from core.keys import Key
from gui.charts.axes import NumberAxis, TimeAxis
from gui.charts.canvas import LegendEntry, readable
from gui.charts.plot import Plot

# Qt strokes wide, smooth lines slowly; past this many points they are drawn one pixel wide.
_SMOOTH_POINTS = 1500
_REACH_PX = 12


@dataclass(frozen=True, eq=False)
class _Drawn:
    series: Series
    x: Floats
    item: Any
    box: Any


class XYPlot(Plot):
    def __init__(self, chart: XYChart) -> None:
        timed = any(series.x.dtype.kind == "M" for series in chart.series)
        axes = {"bottom": TimeAxis() if timed else NumberAxis("bottom"), "left": NumberAxis("left")}
        if any(series.right_axis for series in chart.series):
            axes["right"] = NumberAxis("right")
        super().__init__(axes, {"bottom": chart.x_label, "left": chart.y_label, "right": chart.right_label})
        self.draw_grid("left")
        self._right = self._add_right_box() if "right" in axes else self.box
        self._drawn: list[_Drawn] = []
        smooth = sum(len(series.x) for series in chart.series if series.style is not Style.POINTS) < 4 * _SMOOTH_POINTS
        for series, colour in zip(chart.series, palette.colours_for([s.tone for s in chart.series]), strict=True):
            x, box = _positions(series.x), self._right if series.right_axis else self.box
            item = _item(series, x, colour, smooth=smooth and len(x) < _SMOOTH_POINTS)
            box.addItem(item)
            self._drawn.append(_Drawn(series, x, item, box))
            self.legend.append(LegendEntry(series.name, colour, series.style, item.setVisible))
        self.draw_limits(chart.limits)
        xs = np.concatenate([[], *(drawn.x for drawn in self._drawn)])
        if timed and np.isfinite(xs).any():
            # Zooming a date axis out past 1970 raises on Windows.
            margin = max(0.03 * (np.nanmax(xs) - np.nanmin(xs)), 600)
            self.box.setLimits(xMin=np.nanmin(xs) - margin, xMax=np.nanmax(xs) + margin, minXRange=600)

    def reset_zoom(self) -> None:
        super().reset_zoom()
        self._right.enableAutoRange(axis="y")

    def at(self, point: QPointF) -> tuple[str, Key | None]:
        """The dot under the pointer, or else every line's value at the pointer's x."""
        if not self.box.sceneBoundingRect().contains(point):
            return "", None
        dots, lines = [], []
        for drawn in self._drawn:
            here, (x_per_px, y_per_px) = drawn.box.mapSceneToView(point), drawn.box.viewPixelSize()
            across = np.where(np.isfinite(drawn.series.y), np.abs(drawn.x - here.x()) / x_per_px, np.nan)
            if not drawn.item.isVisible() or np.isnan(across).all():
                continue
            if drawn.series.style is Style.POINTS or drawn.series.keys:
                distance = np.hypot(across, (drawn.series.y - here.y()) / y_per_px)
                dots.append((np.nanmin(distance), drawn.series, int(np.nanargmin(distance))))
            if drawn.series.style is not Style.POINTS:
                lines.append((np.nanmin(across), drawn.series, int(np.nanargmin(across))))
        if dots and (dot := min(dots, key=lambda found: found[0]))[0] < _REACH_PX:
            _, series, index = dot
            return _describe([(series, index)]), series.keys[index] if series.keys else None
        nearest = min((found[0] for found in lines), default=0.0)
        return _describe([(series, index) for across, series, index in lines if across <= nearest + 0.5]), None

    def _add_right_box(self) -> Any:
        right = pg.ViewBox(enableMenu=False, enableMouse=False)
        # Under the main box, which takes the mouse.
        right.setZValue(-200)
        self.item.showAxis("right")
        self.item.scene().addItem(right)
        self.item.getAxis("right").linkToView(right)
        right.setXLink(self.box)
        self.box.sigResized.connect(self._follow_size)
        return right

    def _follow_size(self) -> None:
        self._right.setGeometry(self.box.sceneBoundingRect())
        self._right.linkedViewChanged(self.box, pg.ViewBox.XAxis)


def _positions(x: Array) -> Floats:
    return (
        (x.astype("datetime64[s]") - np.datetime64(0, "s")) / np.timedelta64(1, "s") if x.dtype.kind == "M" else x * 1.0
    )


def _item(series: Series, x: Floats, colour: str, *, smooth: bool) -> Any:
    y, faded = np.asarray(series.y, float), QColor(colour)
    if series.style is Style.BAND and series.y_high is not None:
        faded.setAlpha(45)
        return _band(x, y, series.y_high, faded)
    if series.style is Style.POINTS:
        faded.setAlpha(200 if len(x) < 1000 else 130)
        size = 8 if len(x) < 40 else 6 if len(x) < 1000 else 4
        return pg.PlotDataItem(x, y, pen=None, symbol="o", symbolSize=size, symbolPen=None, symbolBrush=faded)
    if series.style is Style.STEP:
        x, y = np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1]
    dashes = Qt.PenStyle.DashLine if series.style is Style.DASHED else Qt.PenStyle.SolidLine
    pen = pg.mkPen(colour, width=1.6 if smooth else 1, style=dashes)
    line = pg.PlotDataItem(x, y, pen=pen, connect="finite", antialias=smooth)
    if series.style is not Style.DASHED:
        # Qt takes 200 ms to stroke a few hundred wide zigzags as one path.
        line.curve.setSegmentedLineMode("on")
    # A reading between two gaps has no line to show it.
    present = np.pad(np.isfinite(y), 1)
    dotted = present[1:-1] & ((series.style is Style.MARKED) | ~(present[:-2] | present[2:]))
    if dotted.any():
        pg.ScatterPlotItem(x[dotted], y[dotted], pen=None, brush=faded, size=6 if smooth else 3).setParentItem(line)
    return line


def _band(x: Floats, low: Floats, high: Floats, colour: QColor) -> QGraphicsPathItem:
    path = QPainterPath()
    edges = np.flatnonzero(np.diff(np.pad(np.isfinite(low + high), 1)))
    for start, stop in edges.reshape(-1, 2):
        run = slice(start, stop)
        path.addPath(pg.arrayToQPath(np.r_[x[run], x[run][::-1]], np.r_[low[run], high[run][::-1]].astype(float)))
    band = QGraphicsPathItem(path)
    band.setBrush(colour)
    band.setPen(pg.mkPen(None))
    band.setZValue(-10)
    return band


def _describe(points: list[tuple[Series, int]]) -> str:
    if not points:
        return ""
    first, index = points[0]
    x = first.x[index]
    when = str(x).replace("T", " ")[:16] if first.x.dtype.kind == "M" else readable(x)
    lines = [first.labels[index], when] if first.labels else [when]
    for series, index in points[:12]:
        upper = f" ～ {readable(series.y_high[index])}" if series.y_high is not None else ""
        lines.append(f"{series.name}：{readable(series.y[index])}{upper}")
    return "\n".join(lines)
