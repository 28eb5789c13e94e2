"""A column of IDs, names, times or 倍率. Each distinct cell is parsed once, to a number."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Bools, Floats
from core.importing.cells import Cell, Cells
from core.importing.values import is_missing, is_remark
from core.importing.vocabulary import WORDS

# Cells that are no value, as numbers below any code or time.
BLANK, UNREADABLE, TOTAL, REMARK, HEADER, _DITTO = (-1e15 - state for state in range(6))
CACHED_CELLS = 1_000_000


@dataclass(eq=False)
class LabelColumn:
    column: int | None  # None: every row has `constant`
    parse: Callable[[Cell], float | None]
    constant: Cell = None
    header_cells: frozenset[Cell] = frozenset()
    is_total: Callable[[Cell], bool] | None = None
    may_be_remark: bool = True
    above: float = BLANK  # the last value read, for filling down
    _last: float = BLANK  # of the chunk before
    _known: dict[Cell, float] = field(default_factory=dict)

    def read(self, cells: Cells) -> Floats:
        count = len(cells.widths)
        if self.column is None:
            return np.full(count, self._value_of(self.constant))
        codes, distinct = cells.coded(np.arange(count), np.full(count, self.column))
        if len(self._known) > CACHED_CELLS:
            self._known.clear()
        known = self._known
        for cell in distinct:
            if cell not in known:
                known[cell] = self._value_of(cell)
        values = np.fromiter(map(known.__getitem__, distinct), float, len(distinct))[codes]
        for row in np.flatnonzero(values == _DITTO).tolist():
            values[row] = max(values[row - 1] if row else self._last, BLANK)
        self._last = values[-1]
        return values

    def restate(self, constant: Cell) -> float:
        """Give the rows from here on another constant; returns its value."""
        self.constant = constant
        return self._value_of(constant)

    def fill_down(self, values: Floats, wanted: Bools) -> Bools:
        """Give the wanted blanks the value above them; returns which rows changed."""
        sources = np.maximum.accumulate(np.where((values > BLANK) | (values == UNREADABLE), np.arange(len(values)), -1))
        above = np.where(sources < 0, self.above, values[sources])
        filled = wanted & (values == BLANK) & (above != BLANK)
        values[filled] = above[filled]
        self.above = above[-1]
        return filled

    def _value_of(self, cell: Cell) -> float:
        if cell in self.header_cells:
            return HEADER
        if isinstance(cell, str) and not cell[-1:].isdigit() and self.is_total and self.is_total(cell):
            return TOTAL
        if isinstance(cell, str) and not cell.replace("-", "")[:6].isdigit():
            if is_missing(cell):
                return BLANK
            if cell.strip() in WORDS["dittos"]:
                return _DITTO
            if self.may_be_remark and is_remark(cell):
                return REMARK
        value = BLANK if cell is None else self.parse(cell)
        return UNREADABLE if value is None else BLANK if math.isnan(value) else float(value)


class Lexicon:
    """Numbers the distinct texts of a column. Code 0 is the empty text."""

    def __init__(self, clean: Callable[[Cell], str | None]) -> None:
        self._clean = clean
        self._codes = {"": 0}
        self.texts = [""]

    def __call__(self, cell: Cell) -> float | None:
        text = self._clean(cell)
        if not text:
            return None if text is None else math.nan
        if text not in self._codes:
            self._codes[text] = len(self.texts)
            self.texts.append(text)
        return self._codes[text]
