"""Binary .xls workbooks. xlrd reads them because calamine does not give their number formats."""

import io
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import xlrd
from xlrd.compdoc import CompDocError

from core.importing.cells import Cell, Cells, Formats, Sheet, grids, telling_format
from core.problems import InputError, refusal
from core.progress import Progress

_DAMAGE = (xlrd.XLRDError, CompDocError, struct.error, LookupError, AssertionError, ValueError, TypeError)


def read_xls(path: Path, progress: Progress) -> Iterator[Sheet]:
    data = path.read_bytes()
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO())
    except _DAMAGE as error:
        raise _refusal(data, error) from error
    names = tuple(book.sheet_names())
    for number, name in enumerate(names):
        share = progress.part(number / len(names), (number + 1) / len(names))
        try:
            sheet = book.sheet_by_index(number)
        except _DAMAGE as error:
            raise _refusal(data, error) from error
        yield Sheet(name, _chunks(book, sheet, share), bool(sheet.visibility), names)
        book.unload_sheet(number)


def _refusal(data: bytes, error: Exception) -> InputError:
    # A password-protected xlsx is wrapped in the same container as an .xls.
    if "encrypted" in str(error) or "EncryptedPackage".encode("utf_16_le") in data:
        return refusal("文件有密码保护", "请用 Excel 或 WPS 打开，去掉密码后另存一份")
    return refusal("工作簿已损坏、不完整，或不是 Excel 文件", "请重新导出；若 Excel 能打开，请另存为 xlsx")


def _chunks(book: xlrd.Book, sheet: xlrd.sheet.Sheet, progress: Progress) -> Iterator[Cells]:
    formats = Formats([(left, top, bottom - 1) for top, bottom, left, _ in sheet.merged_cells])
    codes = {key: telling_format(item.format_str or "") for key, item in book.format_map.items()}
    telling = {index: code for index, style in enumerate(book.xf_list) if (code := codes.get(style.format_key))}
    for column in range(sheet.ncols if telling else 0):
        progress(0)
        styles = np.array([sheet.cell_xf_index(row, column) for row in range(sheet.nrows)])
        for style in telling.keys() & set(styles.tolist()):
            found = np.flatnonzero(styles == style)
            formats.note(telling[style], np.column_stack([found, np.full_like(found, column)]))

    def cell(kind: int, value: str | float) -> Cell:
        if kind == xlrd.XL_CELL_DATE and book.datemode and isinstance(value, float) and value > 1:
            value += 1462  # days from the 1900 system to the 1904 one
        return value if kind in (xlrd.XL_CELL_TEXT, xlrd.XL_CELL_NUMBER) else _dated(kind, value)

    rows = (list(map(cell, sheet.row_types(row), sheet.row_values(row))) for row in range(sheet.nrows))
    for grid in grids(rows, sheet.nrows, sheet.ncols, formats):
        progress(grid.fraction)
        yield grid


def _dated(kind: int, value: str | float) -> Cell:
    if kind != xlrd.XL_CELL_DATE or isinstance(value, str):
        return None
    if not 0 <= value < 1e6:
        return value
    moment = xlrd.xldate_as_datetime(value, 0)
    return moment.time() if value < 1 else moment
