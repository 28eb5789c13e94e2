"""Matrices one under another on a sheet, with colour scales."""

from collections.abc import Sequence

from xlsxwriter.worksheet import Worksheet

from core import palette
from core.charts import Matrix
from core.exporting.book import BORDER, HEADER, HEADING, Book, number_format, write_text
from core.exporting.cells import WIDEST, excel_numbers
from core.progress import Progress

_ROWS_PER_PAGE = 30


def write_matrices(book: Book, name: str, matrices: Sequence[Matrix], progress: Progress) -> str:
    sheet = book.sheet(name)
    labels = max(palette.text_width(label) for matrix in matrices for label in (*matrix.rows, matrix.corner))
    headers = max((palette.text_width(label) for matrix in matrices for label in matrix.columns), default=0)
    sheet.set_column(0, 0, min(labels, WIDEST) + 3)
    sheet.set_column(1, max(len(matrix.columns) for matrix in matrices), min(max(headers + 2, 8), 15))
    sheet.freeze_panes(0, 1)
    top, breaks = 0, [0]
    for matrix, step in zip(matrices, progress.parts([matrix.values.size for matrix in matrices]), strict=True):
        if top > breaks[-1] and top + len(matrix.rows) + 2 - breaks[-1] > _ROWS_PER_PAGE:
            breaks.append(top)
        _write_matrix(book, sheet, top, matrix, step)
        top += len(matrix.rows) + 3
    sheet.set_h_pagebreaks(breaks[1:])
    return sheet.name


def _write_matrix(book: Book, sheet: Worksheet, top: int, matrix: Matrix, progress: Progress) -> None:
    unsaid = [label for label in (*matrix.choice, matrix.value_label) if label not in matrix.title]
    write_text(sheet, top, 0, " · ".join([matrix.title, *unsaid]), book.format(HEADING))
    for column, label in enumerate((matrix.corner, *matrix.columns)):
        write_text(sheet, top + 1, column, label, book.format(HEADER))
    label_format = book.format(BORDER | {"bold": True, "bg_color": palette.ACCENT_TINT})
    cell_format = book.format(BORDER | {"num_format": number_format(matrix.decimals), "align": "center"})
    for index, label in enumerate(matrix.rows):
        progress(index / len(matrix.rows))
        row = top + 2 + index
        write_text(sheet, row, 0, label, label_format)
        for column, value in enumerate(excel_numbers(matrix.values[index]).tolist(), 1):
            sheet.write(row, column, value if value == value else None, cell_format)
    low, high = palette.span_of(matrix)
    scale: dict[str, object] = {"type": "3_color_scale"}
    stops = zip(("min", "mid", "max"), (low, (low + high) / 2, high), palette.SCALES[matrix.scale], strict=True)
    for stop, value, colour in stops:
        scale |= {f"{stop}_type": "num", f"{stop}_value": value, f"{stop}_color": colour}
    sheet.conditional_format(top + 2, 1, top + 1 + len(matrix.rows), len(matrix.columns), scale)
