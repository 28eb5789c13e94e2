"""A table on its own sheet: header in row 1, frozen, with filters and fitted widths."""

import math

import numpy as np
from xlsxwriter.worksheet import Worksheet

from core import palette
from core.exporting.book import HEADER, LINE_HEIGHT_PT, Book, line_count, write_text
from core.exporting.bulk_rows import append_rows
from core.exporting.cells import WIDEST, CellWriter, content_width
from core.progress import Progress
from core.table import Column, Table

ROWS_PER_SHEET = 1_048_575
_ROWS_AT_ONCE = 1000
# Digit widths that stay legible when shrunk onto one landscape page.
_PAGE_WIDTH = 230
_BLANK_WIDTH = 14
_MARGINS = 2.5
_NARROWEST_PROSE = 28
_MOST_LINES = 24
_ROW_PT = LINE_HEIGHT_PT + 1.5
# Room for the filter button and the cell's margins.
_BUTTON_WIDTH = 3


def write_table(book: Book, table: Table, progress: Progress) -> str:
    """Returns the name of the table's first sheet. Rows past Excel's limit continue on further ones."""
    columns = table.visible
    contents = [content_width(column) for column in columns]
    widths = _widths(columns, contents)
    wrapped = [index for index, column in enumerate(columns) if column.is_text and _wraps(column, contents[index])]
    writers = [CellWriter(book, column, wrap=index in wrapped) for index, column in enumerate(columns)]
    names = []
    for first in range(0, max(len(table), 1), ROWS_PER_SHEET):
        last = min(first + ROWS_PER_SHEET, len(table))
        sheet = book.sheet(table.name, landscape=sum(widths) > 95)
        names.append(sheet.name)
        _lay_out(book, sheet, columns, widths, last - first)
        for start in range(first, last, _ROWS_AT_ONCE):
            progress(start / len(table))
            cells = [writer.cells(start, min(start + _ROWS_AT_ONCE, last)) for writer in writers]
            heights_pt = _heights_pt([(cells[index], widths[index] - _MARGINS) for index in wrapped], len(cells[0]))
            append_rows(sheet, start - first + 1, writers, cells, heights_pt)
    return names[0]


def _heights_pt(wrapped: list[tuple[list[str], float]], rows: int) -> list[float]:
    """Not every spreadsheet program fits a row to its wrapped text on opening."""
    lines = np.ones(rows, int)
    for texts, room in wrapped:
        counts = {text: line_count(text, room) for text in set(texts)}
        lines = np.maximum(lines, [counts[text] for text in texts])
    return np.maximum(np.minimum(lines, _MOST_LINES) * LINE_HEIGHT_PT, _ROW_PT).tolist()


def _wraps(column: Column, content: int) -> bool:
    return content > WIDEST or any("\n" in text for text in column.values[:_ROWS_AT_ONCE])


def _widths(columns: tuple[Column, ...], contents: list[int]) -> list[float]:
    """Long texts wrap sooner, where that lets the table print one page wide."""
    widths = np.array([_width(column, content) for column, content in zip(columns, contents, strict=True)], float)
    is_long = (np.array(contents) > WIDEST) & [column.is_text for column in columns]
    cut = math.ceil((widths.sum() - _PAGE_WIDTH) / max(is_long.sum(), 1))
    if 0 < cut <= WIDEST - _NARROWEST_PROSE:
        widths[is_long] -= cut
    return widths.tolist()


def _width(column: Column, content: int) -> float:
    """A long header takes two lines rather than widen a column of short numbers."""
    header = palette.text_width(column.name)
    header = header if header <= 8 else math.ceil(header / 2) + 1
    cells = min(content, WIDEST) + _MARGINS if content else _BLANK_WIDTH * column.is_text
    return max(cells, header + _BUTTON_WIDTH)


def _lay_out(book: Book, sheet: Worksheet, columns: tuple[Column, ...], widths: list[float], rows: int) -> None:
    sheet.set_default_row(_ROW_PT)
    sheet.set_row(0, 2 * LINE_HEIGHT_PT + 2)
    for index, (column, width) in enumerate(zip(columns, widths, strict=True)):
        sheet.set_column(index, index, width)
        write_text(sheet, 0, index, column.name, book.format(HEADER))
        if column.choices and rows:
            rule = {"validate": "list", "source": list(column.choices), "show_error": False}
            sheet.data_validation(1, index, rows, index, rule)
    sheet.freeze_panes(1, 1 if sum(widths) > 150 else 0)
    sheet.autofilter(0, 0, rows, len(columns) - 1)
    sheet.repeat_rows(0)
    if sum(widths) > _PAGE_WIDTH:
        sheet.fit_to_pages(math.ceil(sum(widths) / _PAGE_WIDTH), 0)
        sheet.repeat_columns(0)
