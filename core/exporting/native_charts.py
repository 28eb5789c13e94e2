"""Charts as native Excel charts. Their numbers go on one hidden sheet."""

import math
from itertools import zip_longest
from typing import Any

import numpy as np
from xlsxwriter.chart import Chart as NativeChart

from core import palette
from core.arrays import Array
from core.charts import BarChart, Chart, Series, Style, XYChart
from core.exporting.book import FONT, Book, write_text
from core.exporting.cells import excel_numbers
from core.progress import Progress

DATA_SHEET = "图表数据"
# Excel draws larger series slowly, and a printed chart cannot show more.
MOST_POINTS = 5000
_SMALL = {"name": FONT, "size": 8.5, "color": palette.INK, "bold": False}


def drawable(chart: Chart) -> bool:
    if isinstance(chart, BarChart):
        return bool(chart.categories and chart.bars)
    return isinstance(chart, XYChart) and any(np.isfinite(series.y).any() for series in chart.series)


class NativeCharts:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._columns: list[list[Any]] = []

    def draw(self, chart: Chart, width_px: int, height_px: int) -> NativeChart:
        assert isinstance(chart, XYChart | BarChart)
        native = self._bars(chart) if isinstance(chart, BarChart) else self._xy(chart)
        native.set_title({**self._name(chart.title), "name_font": _SMALL | {"size": 11, "bold": True}})
        native.set_size({"width": width_px, "height": height_px})
        native.set_chartarea({"border": {"color": palette.RULE}})
        native.show_blanks_as("gap")
        return native

    def write_data(self, progress: Progress) -> None:
        if not self._columns:
            return
        sheet = self._book.sheet(DATA_SHEET)
        sheet.hide()
        plain = self._book.format({})
        for row, cells in enumerate(zip_longest(*self._columns, fillvalue=math.nan)):
            progress.check()
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    write_text(sheet, row, column, cell, plain)
                elif cell == cell:
                    sheet.write_number(row, column, cell)

    def _range(self, role: str, cells: list[Any]) -> dict[str, Any]:
        """A reference to the cells, and their copy inside the chart for viewers that do not recalculate."""
        self._columns.append(cells)
        column = len(self._columns) - 1
        copy = [cell if cell == cell else "" for cell in cells]
        return {role: [DATA_SHEET, 0, column, len(cells) - 1, column], f"{role}_data": copy}

    def _name(self, text: str) -> dict[str, Any]:
        """XlsxWriter takes a name like `Sheet1!A1` for a reference; a zero-width space keeps it text."""
        return {"name": text.replace("!", "!\u200b").replace("=", "\u200b=")} if text else {}

    def _points(self, name: str, x: Array, y: Array) -> dict[str, Any]:
        stride = math.ceil(len(x) / MOST_POINTS)
        xs, ys = (excel_numbers(values[::stride]).tolist() for values in (x, y))
        return self._name(name) | self._range("categories", xs) | self._range("values", ys)

    def _xy(self, chart: XYChart) -> NativeChart:
        native = self._book.workbook.add_chart({"type": "scatter", "subtype": "straight"})
        colours = palette.colours_for([series.tone for series in chart.series])
        drawn = [(series, colour) for series, colour in zip(chart.series, colours, strict=True) if len(series.x)]
        for series, colour in drawn:
            for name, x, y in _strokes(series):
                native.add_series(self._points(name, x, y) | _look(series, colour) | {"y2_axis": series.right_axis})
        xs = np.concatenate([excel_numbers(series.x) for series, _ in drawn])
        ys = np.concatenate([series.y for series, _ in drawn])
        x_ends, y_ends = (np.array([np.nanmin(values), np.nanmax(values)]) for values in (xs, ys))
        for limit in chart.limits:
            level = np.full(2, limit.value)
            line = {"line": {"color": palette.TONES[limit.tone], "width": 1, "dash_type": "dash"}}
            native.add_series(
                self._points(limit.name, *((level, y_ends) if limit.vertical else (x_ends, level))) | line
            )
        x_axis = self._axis(chart.x_label, grid=False) | {"crossing": "min"}
        if drawn[0][0].x.dtype.kind == "M" and (days := x_ends[1] - x_ends[0]) > 0:
            shown = "yyyy-mm" if days > 366 else "m月d日" if days > 4 else "d日 hh:mm"
            unit = math.ceil(days / 7) if days > 4 else math.ceil(days * 4) / 24
            x_axis |= {"num_format": shown, "min": x_ends[0], "max": x_ends[1], "major_unit": unit}
        else:
            x_axis |= _round_ends([xs, np.array([limit.value for limit in chart.limits if limit.vertical])])
        native.set_x_axis(x_axis)
        left, right = (
            [y for series, _ in drawn if series.right_axis == side for _, _, y in _strokes(series)]
            for side in (False, True)
        )
        left.append(np.array([limit.value for limit in chart.limits if not limit.vertical]))
        native.set_y_axis(self._axis(chart.y_label, grid=True) | _round_ends(left))
        native.set_y2_axis(self._axis(chart.right_label, grid=False) | _round_ends(right) | {"label_position": "high"})
        _legend(native)
        return native

    def _bars(self, chart: BarChart) -> NativeChart:
        kind = {"type": "bar" if chart.horizontal else "column"} | ({"subtype": "stacked"} if chart.stacked else {})
        native = self._book.workbook.add_chart(kind)
        categories = self._range("categories", list(chart.categories))
        for bars, colour in zip(chart.bars, palette.colours_for([bars.tone for bars in chart.bars]), strict=True):
            values = self._range("values", excel_numbers(bars.values).tolist())
            native.add_series(self._name(bars.name) | categories | values | {"fill": {"color": colour}, "gap": 60})
        # Excel cannot lay a line over horizontal bars, so there the axis label names the limits.
        label = chart.value_label
        if chart.horizontal:
            label = "；".join([label, *(limit.name for limit in chart.limits)])
        elif chart.limits:
            lines = self._book.workbook.add_chart({"type": "line"})
            for limit in chart.limits:
                line = {"line": {"color": palette.TONES[limit.tone], "width": 1, "dash_type": "dash"}}
                level = self._range("values", [limit.value] * len(chart.categories))
                lines.add_series(self._name(limit.name) | categories | level | line)
            native.combine(lines)
        names, values = self._axis("", grid=False), self._axis(label, grid=True)
        if chart.horizontal:
            names |= {"reverse": True, "crossing": "max", "interval_unit": 1}
            values |= {"label_position": "next_to"}
        # Bars are read by their length, so they start from zero.
        if all(np.nanmin(bars.values, initial=0) >= 0 for bars in chart.bars):
            values["min"] = 0
        native.set_x_axis(values if chart.horizontal else names)
        native.set_y_axis(names if chart.horizontal else values)
        _legend(native)
        return native

    def _axis(self, label: str, *, grid: bool) -> dict[str, Any]:
        return self._name(label) | {
            "name_font": _SMALL,
            "num_font": _SMALL,
            "label_position": "low",
            "line": {"color": palette.RULE},
            "major_gridlines": {"visible": grid, "line": {"color": "#E9EDF0"}},
        }


def _round_ends(parts: list[Array]) -> dict[str, float]:
    """Round numbers just outside the data. Left to itself, Excel draws levels of 145-175 m from zero."""
    values = np.concatenate([[], *parts])
    values = values[np.isfinite(values)]
    if not len(values) or (span := float(np.ptp(values))) < 1e-9:
        return {}
    decade = 10.0 ** math.floor(math.log10(span / 6))
    unit = next(step * decade for step in (1, 2, 5, 10) if step * decade >= span / 6)
    return {
        "min": math.floor(values.min() / unit) * unit,
        "max": math.ceil(values.max() / unit) * unit,
        "major_unit": unit,
    }


def _legend(native: NativeChart) -> None:
    native.set_legend(
        {"position": "bottom", "font": _SMALL} if len(native.series) > 1 or native.combined else {"none": True}
    )


def _strokes(series: Series) -> list[tuple[str, Array, Array]]:
    """A scatter chart has neither bands nor steps: draw a band's edges, and a step's corners."""
    if series.style is Style.BAND and series.y_high is not None:
        return [(f"{series.name}（下限）", series.x, series.y), (f"{series.name}（上限）", series.x, series.y_high)]
    if series.style is Style.STEP:
        return [(series.name, np.repeat(series.x, 2)[1:], np.repeat(series.y, 2)[:-1])]
    return [(series.name, series.x, series.y)]


def _look(series: Series, colour: str) -> dict[str, Any]:
    dot = {"type": "circle", "size": 4, "fill": {"color": colour}, "border": {"none": True}}
    dashed = series.style in (Style.DASHED, Style.BAND)
    line = {"color": colour, "width": 1.5 if len(series.x) < 500 else 0.75, "dash_type": "dash" if dashed else "solid"}
    return {
        "line": {"none": True} if series.style is Style.POINTS else line,
        "marker": dot if series.style in (Style.POINTS, Style.MARKED) else {"type": "none"},
    }
