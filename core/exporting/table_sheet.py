"""A table on its own sheet: header in row 1, frozen, with filters and fitted widths."""

import math

from xlsxwriter.worksheet import Worksheet

from core import palette
from core.exporting.book import HEADER, LINE_HEIGHT_PT, Book, line_count, write_text
from core.exporting.cells import WIDEST, CellWriter, content_width
from core.progress import Progress
from core.table import Column, Table

ROWS_PER_SHEET = 1_048_575
_ROWS_AT_ONCE = 1000
# Digit widths that stay legible when shrunk onto one landscape page.
_PAGE_WIDTH = 230
_BLANK_WIDTH = 14
_MOST_LINES = 24
# Room for the filter button and the cell's margins.
_BUTTON_WIDTH = 3


def write_table(book: Book, table: Table, progress: Progress) -> str:
    """Returns the name of the table's first sheet. Rows past Excel's limit continue on further ones."""
    columns = table.visible
    contents = [content_width(column) for column in columns]
    widths = [_width(column, content) for column, content in zip(columns, contents, strict=True)]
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
            for row, line in enumerate(zip(*cells, strict=True), start - first + 1):
                # Not every spreadsheet program fits a row to its wrapped text on opening.
                if wrapped and (lines := max(line_count(line[index], WIDEST) for index in wrapped)) > 1:
                    sheet.set_row(row, min(lines, _MOST_LINES) * LINE_HEIGHT_PT)
                for index, cell in enumerate(line):
                    writers[index].write(sheet, row, index, cell)
    return names[0]


def _wraps(column: Column, content: int) -> bool:
    return content > WIDEST or any("\n" in text for text in column.values[:_ROWS_AT_ONCE])


def _width(column: Column, content: int) -> float:
    """A long header takes two lines rather than widen a column of short numbers."""
    header = palette.text_width(column.name)
    header = header if header <= 8 else math.ceil(header / 2) + 1
    cells = min(content, WIDEST) + 2.5 if content else _BLANK_WIDTH * column.is_text
    return max(cells, header + _BUTTON_WIDTH)


def _lay_out(book: Book, sheet: Worksheet, columns: tuple[Column, ...], widths: list[float], rows: int) -> None:
    sheet.set_default_row(LINE_HEIGHT_PT + 1.5)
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
