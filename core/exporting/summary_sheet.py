"""概要, laid out like a notice on portrait A4, and the 图表 sheet that shares its layout."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from xlsxwriter.format import Format

from core import PRODUCT, palette
from core.charts import BarChart, Chart
from core.exporting.book import BORDER, HEADER, HEADING, LINE_HEIGHT_PT, Book, line_count, number_format, write_text
from core.exporting.cells import WIDEST, CellWriter, content_width
from core.exporting.native_charts import NativeCharts
from core.result import Figure, Result
from core.table import Table

SUMMARY = "概要"
CHARTS = "图表"
# Many narrow columns, merged as each block needs.
_COLUMNS = 48
_COLUMN_PX = 16
_DIGIT_PX = 6.9
_CHART_ROW_PT = 15
_PAGE_PT = 790
_FIGURES_A_ROW = 6


class Notice:
    """A sheet written block by block. No block that fits a page is split over two."""

    def __init__(self, book: Book, name: str, charts: NativeCharts) -> None:
        self._book, self._charts = book, charts
        self._sheet = book.sheet(name, landscape=False)
        self._sheet.set_column_pixels(0, _COLUMNS - 1, _COLUMN_PX)
        self._row = 0
        self._used_pt = 0.0
        self._breaks: list[int] = []

    def opening(self, result: Result) -> None:
        self._text(result.title, {"bold": True, "font_size": 18, "align": "center"}, 38)
        made = f"{PRODUCT} {result.origin.version}    {result.origin.made_at}"
        self._text(made, {"font_size": 9, "font_color": palette.FAINT_INK, "align": "center"}, 22)
        rows = math.ceil(len(result.figures) / _FIGURES_A_ROW)
        for indices in np.array_split(np.arange(len(result.figures)), rows) if rows else ():
            self._figures([result.figures[index] for index in indices])
        for sentence in result.summary:
            lines = _lines(sentence, _COLUMNS, font_size=10.5)
            self._text(sentence, {"font_size": 10.5, "text_wrap": True}, lines * 17.5 + 6)
        self._advance(10)

    def chart(self, chart: Chart) -> None:
        listed = len(chart.categories) if isinstance(chart, BarChart) and chart.horizontal else 0
        rows = min(max(16, listed + 6), 45)
        note_pt = _lines(chart.note, _COLUMNS, font_size=9) * 15 if chart.note else 0
        self._keep_together(rows * _CHART_ROW_PT + note_pt)
        native = self._charts.draw(chart, _COLUMNS * _COLUMN_PX - 4, rows * 20 - 4)
        self._sheet.insert_chart(self._row, 0, native, {"x_offset": 1, "description": chart.title})
        for _ in range(rows):
            self._advance(_CHART_ROW_PT)
        if chart.note:
            self._text(chart.note, {"font_size": 9, "font_color": palette.FAINT_INK, "text_wrap": True}, note_pt)
        self._advance(10)

    def table(self, table: Table) -> None:
        columns = table.visible
        wanted = [max(min(content_width(c), WIDEST), palette.text_width(c.name) / 2 + 1) + 2 for c in columns]
        spans = _spans(wanted)
        writers = [CellWriter(self._book, column, wrap=True) for column in columns]
        cells = [writer.cells(0, len(table)) for writer in writers]

        def height_pt(texts: Sequence[str]) -> float:
            lines = (_lines(text, end - start) for text, (start, end) in zip(texts, spans, strict=True))
            return max(lines) * LINE_HEIGHT_PT + 2

        header_pt = height_pt([column.name for column in columns])
        heights_pt = [height_pt([c.text(row) if c.is_text else "" for c in columns]) for row in range(len(table))]
        whole_pt = 26 + header_pt + sum(heights_pt)
        self._keep_together(whole_pt if whole_pt < _PAGE_PT / 2 else 150)
        self._text(table.name, HEADING, 26)
        for column, span in zip(columns, spans, strict=True):
            self._cell(span, column.name, self._book.format(HEADER))
        self._advance(header_pt)
        for row, row_pt in enumerate(heights_pt):
            self._keep_together(row_pt)
            for writer, values, span in zip(writers, cells, spans, strict=True):
                self._cell(span, "", writer.format)
                writer.write(self._sheet, self._row, span[0], values[row])
            self._advance(row_pt)
        self._advance(10)

    def contents(self, entries: Sequence[tuple[str, str]]) -> None:
        """Each sheet's name, linked, and what it holds."""
        heights_pt = [_lines(about, _COLUMNS - 10) * LINE_HEIGHT_PT + 2 for _, about in entries]
        self._keep_together(26 + sum(heights_pt))
        self._text("各工作表说明", HEADING, 26)
        link = self._book.format(BORDER | {"font_color": palette.ACCENT, "underline": 1})
        for (name, about), row_pt in zip(entries, heights_pt, strict=True):
            self._cell((0, 10), name, link)
            self._sheet.write_url(self._row, 0, f"internal:'{name}'!A1", link, name)
            self._cell((10, _COLUMNS), about, self._book.format(BORDER | {"text_wrap": True}))
            self._advance(row_pt)

    def finish(self) -> None:
        self._sheet.set_h_pagebreaks(self._breaks)
        self._sheet.print_area(0, 0, self._row, _COLUMNS - 1)

    def _figures(self, figures: Sequence[Figure]) -> None:
        card = {"bg_color": palette.ACCENT_TINT, "align": "center", "left": 5, "right": 5, "border_color": "#FFFFFF"}
        spans = _spans([1] * len(figures))
        for figure, span in zip(figures, spans, strict=True):
            label = f"{figure.label}({figure.unit})" if figure.unit else figure.label
            self._cell(span, label, self._book.format(card | {"font_color": palette.FAINT_INK, "shrink": True}))
        self._advance(22)
        for figure, span in zip(figures, spans, strict=True):
            colour = palette.TONES[figure.tone] if figure.tone else palette.INK
            shown = f"#,##{number_format(figure.decimals)}"
            look = self._book.format(
                card | {"bold": True, "font_size": 15, "shrink": True, "font_color": colour, "num_format": shown}
            )
            self._cell(span, figure.text, look)
            if figure.value is not None and math.isfinite(figure.value):
                self._sheet.write_number(self._row, span[0], float(figure.value), look)
        self._advance(30)
        self._advance(6)

    def _text(self, text: str, look: dict[str, Any], height_pt: float) -> None:
        self._keep_together(height_pt)
        self._cell((0, _COLUMNS), text, self._book.format(look))
        self._advance(height_pt)

    def _cell(self, span: tuple[int, int], text: str, look: Format) -> None:
        start, end = span
        if end - start > 1:
            self._sheet.merge_range(self._row, start, self._row, end - 1, "", look)
        write_text(self._sheet, self._row, start, text, look)

    def _advance(self, height_pt: float) -> None:
        self._sheet.set_row(self._row, height_pt)
        # A row with no cell would not be written, and would lose its height.
        self._sheet.write_blank(self._row, _COLUMNS, None, self._book.format({}))
        self._row += 1
        self._used_pt += height_pt

    def _keep_together(self, height_pt: float) -> None:
        if self._used_pt and self._used_pt + height_pt > _PAGE_PT:
            self._breaks.append(self._row)
            self._used_pt = 0.0


def _spans(weights: Sequence[float]) -> list[tuple[int, int]]:
    """The page's width shared out: one column each, and the rest by weight."""
    spare = np.round(np.cumsum([0, *weights]) / sum(weights) * (_COLUMNS - len(weights)))
    return list(pairwise((spare.astype(int) + np.arange(len(spare))).tolist()))


def _lines(text: str, columns: int, font_size: float = 10) -> int:
    """Excel does not fit the height of merged cells, so count their lines."""
    return line_count(text, (columns * _COLUMN_PX - 6) / (_DIGIT_PX * font_size / 10))
