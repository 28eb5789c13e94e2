"""Axes for times, plain numbers and categories."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

_DAY_S = 86_400
_DATE_ROOM_PX = 72
_TICK_STEPS = {
    "m": (1, 5, 15, 30),
    "h": (1, 2, 3, 6, 12),
    "D": (1, 2, 3, 5, 7, 14),
    "M": (1, 2, 3, 6),
    "Y": (1, 2, 5, 10, 20, 50, 100, 200, 500, 5000),
}


class TimeAxis(pg.DateAxisItem):
    """Wall-clock seconds with no time zone, so nothing shifts on a machine outside UTC."""

    def __init__(self) -> None:
        super().__init__(utcOffset=0)

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, list[int]]]:
        """pyqtgraph's own are spaced for "14", and it drops them all when 6月14日 does not fit."""
        for step in (f"{count}{unit}" for unit, counts in _TICK_STEPS.items() for count in counts):
            step_s = int(np.ones(1, f"m8[{step}]").astype("m8[s]").astype(np.int64)[0])
            if step_s * size >= (maxVal - minVal) * _DATE_ROOM_PX:
                break
        first, last = np.array([minVal, maxVal]).astype("M8[s]").astype(f"M8[{step}]").astype(np.int64)
        ticks = np.arange(first, last + 1).astype(f"M8[{step}]").astype("M8[s]").astype(np.int64)
        return [(step_s, ticks[ticks >= minVal].tolist())]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        times = np.array(values).astype("datetime64[s]").tolist()
        if spacing >= 360 * _DAY_S:
            return [f"{time.year}年" for time in times]
        if spacing >= 28 * _DAY_S and self.range[1] - self.range[0] > 100 * _DAY_S:
            return [f"{time.year}-{time.month:02d}" for time in times]
        return [f"{time:%H:%M}" if time.hour or time.minute else f"{time.month}月{time.day}日" for time in times]


class NumberAxis(pg.AxisItem):
    """Never scientific notation."""

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        decimals = len(np.format_float_positional(spacing, 3, fractional=False, trim="-").partition(".")[2])
        grouping = "," if max(map(abs, values), default=0) >= 1e4 else ""
        return [f"{value:z{grouping}.{decimals}f}" for value in values]


class CategoryAxis(pg.AxisItem):
    """Names at 0, 1, 2...; as many as fit."""

    def __init__(self, orientation: str, names: Sequence[str], metrics: QFontMetrics) -> None:
        self._names = [metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, 190) for name in names]
        widest = max(map(metrics.horizontalAdvance, self._names), default=0)
        self._room = widest + 8 if orientation == "bottom" else metrics.height() - 3
        super().__init__(orientation)
        if orientation == "left":
            self.setWidth(widest + 12)

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, list[int]]]:
        stride = max(1, int(np.ceil(self._room * abs(maxVal - minVal) / max(size, 1))))
        low, high = sorted((minVal, maxVal))
        return [(stride, [place for place in range(0, len(self._names), stride) if low <= place <= high])]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [self._names[int(value)] for value in values]
