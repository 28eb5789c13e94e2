"""How a result column becomes cells: values, formats and width."""

from typing import Any

import numpy as np
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from core import palette
from core.arrays import Array, Floats
from core.exporting.book import BORDER, Book, number_format, write_text
from core.table import Column

WIDEST = 46
_MEASURED_ROWS = 400
_EXCEL_EPOCH = np.datetime64("1899-12-30")
_TIME_FORMATS = {"D": "yyyy-mm-dd", "M": "yyyy-mm"}


def excel_numbers(values: Array) -> Floats:
    """Numbers, or times as Excel's day counts; NaN where the cell is to be blank."""
    if values.dtype.kind == "M":
        return (values.astype("datetime64[s]") - _EXCEL_EPOCH) / np.timedelta64(1, "D")
    numbers = values.astype(np.float64)
    numbers[np.isinf(numbers)] = np.nan
    if values.dtype == np.float32:
        # Widened as it is, 222.8 would read 222.800003.
        scale = 10.0 ** (6 - np.floor(np.log10(np.where(np.abs(numbers) > 0, np.abs(numbers), 1.0))))
        return np.round(numbers * scale) / scale
    return numbers


def content_width(column: Column) -> int:
    """The widest cell, judged from rows spread over the column and from its extremes."""
    count = len(column.values)
    rows = set(np.linspace(0, count - 1, min(count, _MEASURED_ROWS)).astype(int).tolist())
    if count and column.values.dtype.kind in "fiu":
        finite = np.nan_to_num(column.values, posinf=0, neginf=0)
        rows |= {int(finite.argmin()), int(finite.argmax())}
    elif count and column.is_text:
        rows.add(int(np.fromiter(map(len, column.values), np.int64, count).argmax()))
    texts = [*(column.text(row) for row in rows), *column.choices]
    return max((palette.text_width(line) for text in texts for line in text.split("\n")), default=0)


class CellWriter:
    """Writes one column's cells."""

    def __init__(self, book: Book, column: Column, *, wrap: bool) -> None:
        self._column = column
        if column.is_text:
            look: dict[str, Any] = {"num_format": "@", "text_wrap": wrap}
        elif column.is_time:
            unit = np.datetime_data(column.values.dtype)[0]
            look = {"num_format": _TIME_FORMATS.get(unit, "yyyy-mm-dd hh:mm"), "align": "center"}
        else:
            look = {"num_format": number_format(column.decimals if column.values.dtype.kind == "f" else 0)}
        self.format = book.format(BORDER | look)
        self._toned: dict[Any, Format] = {
            text: book.format(
                BORDER | look | {"font_color": palette.TONES[tone], "bg_color": palette.TINTS.get(tone, "#FFFFFF")}
            )
            for text, tone in column.tones.items()
        }

    def cells(self, start: int, stop: int) -> list[Any]:
        values = self._column.values[start:stop]
        return (values if self._column.is_text else excel_numbers(values)).tolist()

    def format_of(self, text: str) -> Format:
        return self._toned.get(text, self.format)

    def write(self, sheet: Worksheet, row: int, column: int, cell: Any) -> None:
        if isinstance(cell, str):
            write_text(sheet, row, column, cell, self.format_of(cell))
        elif cell == cell:
            sheet.write_number(row, column, cell, self.format)
        else:
            sheet.write_blank(row, column, None, self.format)
