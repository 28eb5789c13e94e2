"""Web pages and Excel 2003 XML, which many systems export under the name .xls."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

from core.importing.cells import Cell, Cells, Formats, Sheet, check_extent, grids
from core.problems import refusal
from core.progress import Progress

BLOCK_CHARACTERS = 1 << 18
PARSED = 0.9  # share of the time


@dataclass
class _Table:
    name: str
    rows: list[list[Cell]] = field(default_factory=list)
    formats: Formats = field(default_factory=Formats)
    covered: dict[int, int] = field(default_factory=dict)  # column -> last row that a cell above spans
    width: int = 0
    open_cell: tuple[int, list[str]] | None = None
    is_percent: bool = False

    def start_cell(self, column: int, across: int, down: int) -> None:
        if not self.rows:
            self.rows.append([])
        number, row = len(self.rows) - 1, self.rows[-1]
        column = max(column, len(row))
        while self.covered.get(column, -1) >= number:
            column += 1
        self.width = max(self.width, column + across)
        check_extent(len(self.rows), self.width)
        row.extend([None] * (column + across - len(row)))
        if down > 1:
            self.covered.update(dict.fromkeys(range(column, column + across), number + down - 1))
            self.formats.merges.append((column, number, number + down - 1))
        self.open_cell = (column, [])

    def end_cell(self) -> None:
        if self.open_cell:
            text = " ".join("".join(self.open_cell[1]).split())
            if self.is_percent and text.lstrip("-").replace(".", "", 1).isdecimal():
                text = f"{float(text) * 100:.13g}%"
            self.rows[-1][self.open_cell[0]] = text or None
            self.open_cell = None


class _Parser(HTMLParser):
    CDATA_CONTENT_ELEMENTS = ("script",)  # type: ignore[misc]  # not "style", which in Excel's XML holds tags

    def __init__(self) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self.open: list[_Table] = []
        self.sheet_name = self.style = ""
        self.percent_styles: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.removeprefix("ss:")
        given = {name.removeprefix("ss:"): value or "" for name, value in attrs}

        def number(name: str, default: int) -> int:
            return int(given[name]) if given.get(name, "").isdecimal() else default

        if tag == "worksheet":
            self.sheet_name = given.get("name", "")
        elif tag == "style":
            self.style = given.get("id", "")
        elif tag == "numberformat" and given.get("format", "").endswith(("%", "Percent")):
            self.percent_styles.add(self.style)
        elif tag == "table":
            self.open.append(_Table(self.sheet_name))
            self.tables.append(self.open[-1])
        elif self.open and tag in ("tr", "row"):
            self.open[-1].end_cell()
            self.open[-1].rows.append([])
        elif self.open and tag in ("td", "th", "cell"):
            table = self.open[-1]
            table.end_cell()
            across = max(number("colspan", 1), number("mergeacross", 0) + 1)
            table.start_cell(number("index", 1) - 1, across, max(number("rowspan", 1), number("mergedown", 0) + 1))
            table.is_percent = given.get("styleid") in self.percent_styles

    def handle_endtag(self, tag: str) -> None:
        tag = tag.removeprefix("ss:")
        if self.open and tag in ("td", "th", "cell", "data", "table"):
            self.open[-1].end_cell()
            if tag == "table":
                self.open.pop()

    def handle_data(self, data: str) -> None:
        if self.open and (cell := self.open[-1].open_cell):
            cell[1].append(data)


def read_markup(path: Path, encoding: str, progress: Progress) -> Iterator[Sheet]:
    parser, size = _Parser(), path.stat().st_size
    with path.open("rb") as raw, io.TextIOWrapper(raw, encoding, "replace") as stream:
        while text := stream.read(BLOCK_CHARACTERS):
            parser.feed(text)
            progress(PARSED * raw.tell() / size)
    if parser.open:
        raise refusal("网页格式的表格没有结尾，文件不完整", "请重新导出或下载")
    if not parser.tables:
        raise refusal("这是一个网页，里面没有表格", "请重新导出；若 Excel 能打开，请另存为 xlsx")
    tables = _with_headers_joined(parser.tables)
    names = tuple(table.name or (f"表格{number + 1}" if len(tables) > 1 else "") for number, table in enumerate(tables))
    for name, table in zip(names, tables, strict=True):
        yield Sheet(name, _chunks(table, progress), siblings=names)


def _with_headers_joined(tables: list[_Table]) -> list[_Table]:
    """Pages with a frozen header hold it in a one-row table of its own."""
    joined: list[_Table] = []
    for table in tables:
        if joined and not table.name and len(joined[-1].rows) == 1 and joined[-1].width == table.width:
            table.rows.insert(0, joined.pop().rows[0])
            table.formats.merges = [(column, top + 1, bottom + 1) for column, top, bottom in table.formats.merges]
        joined.append(table)
    return joined


def _chunks(table: _Table, progress: Progress) -> Iterator[Cells]:
    rows = (row + [None] * (table.width - len(row)) for row in table.rows)
    for grid in grids(rows, len(table.rows), table.width, table.formats):
        progress(PARSED + (1 - PARSED) * grid.fraction)
        yield grid
