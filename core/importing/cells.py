"""Rows of cells as a file holds them, whatever its format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Protocol

import numpy as np
import pandas as pd

from core.arrays import Array, Bools, Floats, Ints
from core.importing import limits
from core.problems import refusal

Cell = str | float | int | datetime | date | time | timedelta | None
# A column as one code per row and the distinct cells that the codes stand for. Each is then parsed once.
Coded = tuple[Ints, list[Cell]]
HEAD_ROWS = 300
CHUNK_CELLS = 200_000


class Cells(Protocol):
    """Consecutive rows of a sheet."""

    first_line: int  # the row number that Excel shows
    widths: Ints  # cells in each row, up to the last that is not blank
    lengths: Ints  # cells in each row, blank or not
    fraction: float  # of the sheet, at the end of these rows
    cut_short: bool  # the file stops part of the way along the last row

    def rows(self, start: int, stop: int) -> list[list[Cell]]:
        """Rows without their trailing blanks."""

    def coded(self, rows: Ints, columns: Ints) -> Coded:
        """The cells at these pairs of positions."""

    def numbers(self, columns: Ints) -> Floats:
        """rows x columns: NaN for a blank, and infinity for anything but a plain number."""

    def percents(self, columns: Ints) -> Bools | None:
        """Where a number is displayed as a percentage."""

    def copies(self, columns: Ints) -> Bools | None:
        """Where a cell only repeats the top of its merged range."""


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    chunks: Iterator[Cells]  # the first has at least HEAD_ROWS rows, if the sheet does and they are of sane length
    hidden: bool = False
    siblings: tuple[str, ...] = ()  # the names of all sheets in the workbook


@dataclass
class Formats:
    """What a workbook's formats add to its values. Positions count from 0."""

    merges: list[tuple[int, int, int]] = field(default_factory=list)  # column, top row, bottom row
    percents: list[Ints] = field(default_factory=list)  # n x 2 arrays of row and column
    padded: dict[int, list[Ints]] = field(default_factory=dict)  # likewise, by the digits that "000000" shows

    def note(self, code: str, places: Ints) -> None:
        (self.percents if "%" in code else self.padded.setdefault(len(code), [])).append(places)


def telling_format(code: str) -> str:
    """ "%" or "000…" if this number format changes what a value means; otherwise ""."""
    unquoted = "".join(code.replace("\\%", "").split('"')[::2])
    return "%" if "%" in unquoted else code if len(code) > 1 and not code.strip("0") else ""


def text_of(cell: Cell) -> str:
    """A cell as Excel would show it without formats."""
    match cell:
        case str():
            return cell
        case None:
            return ""
        case float():
            return f"{cell:.15g}"
        case timedelta():
            minutes = round(cell.total_seconds() / 60)
            return f"{minutes // 60:02d}:{minutes % 60:02d}"
        case time() if not cell.second:
            return cell.isoformat("minutes")
    return str(cell)


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def check_extent(rows: int, columns: int) -> None:
    if rows * columns > limits.SHEET_CELLS or columns > limits.COLUMNS:
        raise refusal(
            f"工作表有 {rows:,} 行 × {columns:,} 列，"
            f"超过 {limits.SHEET_CELLS:,} 个单元格或 {limits.COLUMNS:,} 列的上限",
            "请删除远离表格的多余单元格；数据确实很多时，请导出为 CSV 或分成几个工作表",
        )


@dataclass(eq=False)
class Grid:
    """Cells held as Python objects; None is blank."""

    values: Array
    first_line: int
    fraction: float
    is_percent: Bools | None
    is_copy: Bools | None
    cut_short: bool = False
    widths: Ints = field(init=False)
    lengths: Ints = field(init=False)

    def __post_init__(self) -> None:
        self.lengths = np.full(len(self.values), self.values.shape[1])
        self.widths = np.zeros(len(self.values), np.int64)
        unknown = np.arange(len(self.values))
        for width in range(self.values.shape[1], 0, -1):
            blank = pd.isna(self.values[unknown, width - 1])
            self.widths[unknown[~blank]] = width
            unknown = unknown[blank]

    def rows(self, start: int, stop: int) -> list[list[Cell]]:
        shown = self.values[start:stop].copy()
        if self.is_percent is not None:
            marked = self.is_percent[start:stop]
            shown[marked] = [f"{cell * 100:.13g}%" if type(cell) in (int, float) else cell for cell in shown[marked]]
        return [row[:width] for row, width in zip(shown.tolist(), self.widths[start:stop], strict=True)]

    def coded(self, rows: Ints, columns: Ints) -> Coded:
        codes, cells = pd.factorize(self._widened(columns)[rows, columns])
        return np.where(codes < 0, len(cells), codes), [*cells, None]

    def numbers(self, columns: Ints) -> Floats:
        cells = self._widened(columns)[:, columns]
        values = np.empty(cells.shape)
        for position, column in enumerate(cells.T):
            try:
                values[:, position] = column
            except (TypeError, ValueError):
                values[:, position] = [
                    cell if type(cell) in (float, int) else np.nan if cell is None else np.inf for cell in column
                ]
        return values

    def percents(self, columns: Ints) -> Bools | None:
        return None if self.is_percent is None else self.is_percent.take(columns, axis=1, mode="clip")

    def copies(self, columns: Ints) -> Bools | None:
        return None if self.is_copy is None else self.is_copy.take(columns, axis=1, mode="clip")

    def _widened(self, columns: Ints) -> Array:
        lacking = int(columns.max(initial=-1)) + 1 - self.values.shape[1]
        return np.hstack([self.values, np.full((len(self.values), lacking), None)]) if lacking > 0 else self.values


def grids(rows: Iterable[Sequence[Cell]], height: int, width: int, formats: Formats) -> Iterator[Cells]:
    """Rows of `width` cells, from the sheet's first, in chunks; merged cells are filled downwards."""
    rows, size = iter(rows), max(HEAD_ROWS, CHUNK_CELLS // max(width, 1))
    merges = np.array([merge for merge in formats.merges if merge[0] < width], np.int64).reshape(-1, 3)
    percents = _in_order(formats.percents)
    padded = {digits: _in_order(places) for digits, places in formats.padded.items()}
    above = np.full(width, None, object)
    for start in range(0, height if width else 0, size):
        values = np.array(list(islice(rows, size)), dtype=object).reshape(-1, width)
        for digits, places in padded.items():
            at = _within(places, start, values)
            values[at] = [_zero_padded(cell, digits) for cell in values[at]]
        is_percent = None
        if len(percents):
            is_percent = np.zeros(values.shape, bool)
            is_percent[_within(percents, start, values)] = True
        is_copy = _fill_merges(values, start, merges, above) if len(merges) else None
        above = values[-1]
        yield Grid(values, start + 1, (start + len(values)) / height, is_percent, is_copy)


def _in_order(places: list[Ints]) -> Ints:
    joined = np.concatenate([np.empty((0, 2), np.int64), *places])
    return np.asfortranarray(joined[np.argsort(joined[:, 0], kind="stable")])


def _within(places: Ints, start: int, values: Array) -> tuple[Ints, Ints]:
    low, high = np.searchsorted(places[:, 0], [start, start + len(values)])
    inside = places[low:high][places[low:high, 1] < values.shape[1]]
    return inside[:, 0] - start, inside[:, 1]


def _zero_padded(cell: Cell, digits: int) -> Cell:
    return f"{cell:0{digits}.0f}" if isinstance(cell, int | float) and cell % 1 == 0 and cell < 1e15 else cell


def _fill_merges(values: Array, start: int, merges: Ints, above: Array) -> Bools:
    is_copy = np.zeros(values.shape, bool)
    for column, top, bottom in merges[(merges[:, 2] >= start) & (merges[:, 1] < start + len(values))].tolist():
        below = slice(max(top + 1 - start, 0), bottom + 1 - start)
        values[below, column] = values[top - start, column] if top >= start else above[column]
        is_copy[below, column] = True
    return is_copy
