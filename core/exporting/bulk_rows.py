"""Appends a table's rows to a sheet as XML, a column at a time: several times as fast as a call for each cell.

This file and book.py are the only users of XlsxWriter's private names, which is why its version is pinned.
"""

from collections.abc import Sequence
from html import escape
from typing import Any

from xlsxwriter.format import Format
from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from core.exporting.cells import CellWriter

_LONGEST_TEXT = 32_767


def append_rows(
    sheet: Worksheet, top: int, writers: Sequence[CellWriter], cells: Sequence[list[Any]], heights_pt: list[float]
) -> None:
    """`cells` has a list for each column. Nothing can be written above the last of these rows afterwards."""
    openings = "".join(f'<c r="{xl_col_to_name(index)}{{0}}"{{{index + 2}}}' for index in range(len(writers)))
    template = f'<row r="{{0}}" ht="{{1}}" customHeight="1">{openings}</row>'
    endings = [_endings(writer, column) for writer, column in zip(writers, cells, strict=True)]
    bottom = top + len(heights_pt)
    sheet._write_single_row(bottom - 1)
    sheet._check_dimensions(bottom - 1, len(writers) - 1)
    sheet.fh.write("".join(map(template.format, map(str, range(top + 1, bottom + 1)), heights_pt, *endings)))


def _endings(writer: CellWriter, cells: list[Any]) -> list[str]:
    """Each cell's XML after its address."""
    if isinstance(cells[0], str):
        texts = {text: _text_ending(text, writer.format_of(text)) for text in dict.fromkeys(cells)}
        return [texts[text] for text in cells]
    style = _style(writer.format)
    return [f"{style}><v>{number:.16G}</v></c>" if number == number else f"{style}/>" for number in cells]


def _text_ending(text: str, look: Format) -> str:
    if not text:
        return f"{_style(look)}/>"
    safe = escape(Worksheet._escape_control_characters(text[:_LONGEST_TEXT]), quote=False)
    kept = ' xml:space="preserve"' * (safe != safe.strip())
    return f'{_style(look)} t="inlineStr"><is><t{kept}>{safe}</t></is></c>'


def _style(look: Format) -> str:
    return f' s="{look._get_xf_index()}"'
