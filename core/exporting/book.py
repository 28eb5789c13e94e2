"""An XlsxWriter workbook with this product's formats, sheet names and page set-up."""

import math
import re
import shutil
from pathlib import Path
from typing import Any, BinaryIO

import xlsxwriter
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from core import PRODUCT, palette
from core.exporting.target import unique_name

FONT = "微软雅黑"
LINE_HEIGHT_PT = 16.5
A4 = 9
_MOST_TITLE = 60  # a footer holds 255 characters
BORDER = {"border": 1, "border_color": palette.RULE}
HEADER = {
    **BORDER,
    "bold": True,
    "font_color": "#FFFFFF",
    "bg_color": palette.ACCENT,
    "align": "center",
    "text_wrap": True,
}
HEADING = {"bold": True, "font_size": 12, "font_color": palette.ACCENT}


class _Sheet(Worksheet):
    def _write_optimized_sheet_data(self) -> None:
        """Copies the rows as bytes. Decoding them again takes a second for 300,000, with no chance to cancel."""
        self.row_data_fh.close()
        self._xml_start_tag("sheetData")
        self.fh.flush()
        with Path(self.row_data_filename).open("rb") as rows:
            shutil.copyfileobj(rows, self.fh.buffer)
        self._xml_end_tag("sheetData")


class Book:
    """Rows go to disk as they are written, so each sheet must be written from the top down."""

    def __init__(self, stream: BinaryIO, scratch: str, title: str) -> None:
        options = {
            "constant_memory": True,
            "tmpdir": scratch,
            "use_zip64": True,
            "strings_to_formulas": False,
            "strings_to_urls": False,
        }
        self.workbook = xlsxwriter.Workbook(stream, options)
        self.workbook.set_properties({"author": PRODUCT})
        self._formats: dict[frozenset[tuple[str, Any]], Format] = {}
        self._names: set[str] = set()
        self._title = title[:_MOST_TITLE].replace("&", "＆")  # & starts a code in a footer

    def format(self, properties: dict[str, Any]) -> Format:
        key = frozenset(properties.items())
        if key not in self._formats:
            base = {"font_name": FONT, "font_size": 10, "valign": "vcenter"}
            self._formats[key] = self.workbook.add_format(base | properties)
        return self._formats[key]

    def sheet(self, name: str, *, landscape: bool = True) -> Worksheet:
        """A sheet that prints on A4, one page wide. A name that is taken gets a number."""
        legal = re.sub(r"[\[\]:*?/\\']", "_", name)[:27]
        sheet = self.workbook.add_worksheet(unique_name(legal, self._names), _Sheet)
        sheet.set_paper(A4)
        if landscape:
            sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.set_margins(left=0.4, right=0.4, top=0.55, bottom=0.65)
        sheet.center_horizontally()
        sheet.hide_gridlines(2)
        small = f'&8&"{FONT},Regular"'
        sheet.set_footer(f"&L{small}&A&C{small}{self._title}&R{small}第 &P 页，共 &N 页")
        return sheet

    def abandon(self) -> None:
        """Close the sheets' scratch files, which Windows will not delete while they are open."""
        for sheet in self.workbook.worksheets():
            sheet._opt_close()


def number_format(decimals: int) -> str:
    """`_ ` keeps the digits off the cell's edge."""
    return f"0.{'0' * decimals}_ " if decimals else "0_ "


def line_count(text: str, room: float) -> int:
    """The lines that wrapped text takes in `room` digit widths."""
    return sum(max(1, math.ceil(palette.text_width(line) / max(room, 1))) for line in text.split("\n"))


def write_text(sheet: Worksheet, row: int, column: int, text: str, cell_format: Format) -> None:
    """Text stays text: never a formula, a link or markup."""
    if not text:
        sheet.write_blank(row, column, None, cell_format)
    elif text.startswith("<r>"):
        # XlsxWriter would copy this into the file as rich-text XML.
        sheet.write_rich_string(row, column, "<", cell_format, text[1:], cell_format)
    else:
        sheet.write_string(row, column, text, cell_format)
