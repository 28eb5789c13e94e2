"""A block of cells as numbers in canonical units."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.importing.cells import Cells, text_of
from core.importing.findings import Fault, Findings
from core.importing.measures import Measure
from core.importing.precision import rounded
from core.importing.values import number_of
from core.importing.vocabulary import UNITS, converts, unit_of

UNREADABLE = Fault("有 {n} 个单元格不是数字，已当作缺失", "请改成数字后重新导入")
WRONG_UNIT = Fault("有 {n} 个单元格的单位与这一列不符，已当作缺失", "请核对单位")
# What else is known of a cell: a position in UNITS, or one of these.
PLAIN, BAD = -1, -2
_PERCENT = UNITS.index(unit_of("%"))


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats  # as typed; NaN if missing or unreadable
    marks: Ints | None  # None if all are PLAIN

    def take(self, rows: Ints | Bools | slice, positions: slice = slice(None)) -> "Numbers":
        return Numbers(self.values[rows, positions], None if self.marks is None else self.marks[rows, positions])


def read_numbers(cells: Cells, columns: Ints) -> Numbers:
    values = cells.numbers(columns)
    marks = None
    if (percents := cells.percents(columns)) is not None and (percents := percents & np.isfinite(values)).any():
        marks = np.where(percents, _PERCENT, PLAIN).astype(np.int8)
        values[percents] = rounded(values[percents] * 100)
    odd = np.flatnonzero(np.isinf(values))
    if len(odd):
        rows, positions = np.divmod(odd, len(columns))
        codes, distinct = cells.coded(rows, columns[positions])
        parsed = [number_of(cell) for cell in distinct]
        values[rows, positions] = np.array([number[0] if number else math.nan for number in parsed])[codes]
        found = [BAD if number is None else UNITS.index(number[1]) if number[1] else PLAIN for number in parsed]
        if set(found) != {PLAIN}:
            marks = np.full(values.shape, PLAIN, np.int8) if marks is None else marks
            marks[rows, positions] = np.array(found)[codes]
    return Numbers(values, marks)


def report_unreadable(
    numbers: Numbers, cells: Cells, kept: Bools, columns: Ints, header: str, findings: Findings
) -> None:
    if numbers.marks is not None:
        rows, positions = np.nonzero((numbers.marks == BAD) & kept[:, None])
        if len(rows):
            examples = map(text_of, cells.coded(rows[:20], columns[positions[:20]])[1])
            findings.add(UNREADABLE, rows + cells.first_line, header, filter(None, examples))


def converted(numbers: Numbers, measure: Measure, lines: Ints, findings: Findings) -> Floats:
    """In the measure's target unit. A unit typed in a cell overrides the column's."""
    values, target = numbers.values, measure.target
    if target and measure.unit and measure.unit.size != target.size:
        values = rounded(values * (measure.unit.size / target.size))
    if target is None or numbers.marks is None:
        return values
    for mark in np.unique(numbers.marks[numbers.marks >= 0]).tolist():
        unit, typed = UNITS[mark], numbers.marks == mark
        # 度 is both a kWh and a degree.
        if converts(unit, target) or (unit.name, target.name) == ("kWh", "℃"):
            values = values.copy()
            values[typed] = rounded(numbers.values[typed] * (unit.size / target.size))
        else:
            values = np.where(typed, np.nan, values)
            findings.add(WRONG_UNIT, lines[np.nonzero(typed)[0]], measure.header, [unit.name])
    return values
