"""What a column of numbers measures, and in which unit."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core import columns
from core.arrays import Floats
from core.importing.cells import Cell
from core.importing.points import Points
from core.importing.sources import Mapped, SourceColumn
from core.importing.values import number_of
from core.importing.vocabulary import (
    TERMS,
    WORDS,
    Match,
    Unit,
    converts,
    key_of,
    match,
    phase_of,
    stated_side,
    stated_unit,
    unit_of,
)
from core.tables import Kind

COUNTERS = (columns.FORWARD_READING, columns.REVERSE_READING, columns.START_READING)
ENERGIES = (columns.ENERGY_KWH, columns.REVERSE_ENERGY_KWH)
_REVERSE_OF = {columns.FORWARD_READING: columns.REVERSE_READING, columns.ENERGY_KWH: columns.REVERSE_ENERGY_KWH}


@dataclass(frozen=True)
class Measure:
    """A column of numbers, or a run of time points."""

    header: str
    positions: tuple[int, ...]
    name: str  # "" if it is ignored
    unit: Unit | None = None  # that of the file's plain numbers
    assumed: bool = False
    corrected: bool = False
    primary: bool | None = None  # whether the file says that 倍率 is already in the numbers
    points: Points | None = None

    @property
    def target(self) -> Unit | None:
        """The unit that its numbers are kept in."""
        return TERMS[self.name].unit if self.name in TERMS else self.unit

    @property
    def shown(self) -> SourceColumn:
        return SourceColumn(self.header, self.name, self.unit.name if self.unit else "", self.assumed, self.corrected)

    def named(self, found: Match) -> "Measure":
        """A unit that it already had stays, if the match states none."""
        stated = found.unit or (self.unit if self.unit and not self.assumed else None)
        stated = stated if stated and converts(stated, found.term.unit) else None
        usual = found.term.unit
        assumed = stated is None and usual is not None and usual.name not in ("户", "小数")
        primary = self.primary if found.primary is None else found.primary
        return replace(self, name=found.term.name, unit=stated or usual, assumed=assumed, primary=primary)

    def corrected_to(self, mapped: Mapped) -> "Measure":
        usual = TERMS[mapped.name].unit if mapped.name in TERMS else stated_unit(mapped.name)
        unit = unit_of(mapped.unit)
        unit = unit if unit and converts(unit, usual) else usual
        return replace(self, name=mapped.name, unit=unit, assumed=False, corrected=True)


def match_quantity(text: str, with_weak: bool = True) -> Match | None:
    """A quantity that can vary in time."""
    found = match(text, Kind.CURVES, with_weak) or match(text, Kind.LOSS)
    return found if found and found.term.numeric and Kind.LEDGER not in found.term.kinds else None


def match_points(points: Points) -> Match | None:
    """The quantity that the points' own headers name."""
    label = "" if key_of(points.label) in WORDS["point_names"] else points.label
    label = WORDS["point_prefixes"].get(key_of(label), label)
    spellings = (points.group + label, points.group, label)
    return next((found for spelling in spellings if (found := match_quantity(spelling))), None)


def of_row(measure: Measure, data_type: str, unit: str, corrections: Mapping[str, Mapped]) -> Measure:
    """The measure in rows with this 数据类型 and 单位."""
    if data_type:
        typed = replace(measure, header=f"{columns.DATA_TYPE}={data_type}", corrected=False)
        with_unit = f"{data_type}({unit})" if unit_of(unit) and not stated_unit(data_type) else data_type
        if typed.header in corrections:
            measure = typed.corrected_to(corrections[typed.header])
        elif measure.name != columns.VALUE and not measure.points:
            measure = _of_register(measure, data_type)
        elif found := match_quantity(with_unit):
            measure = typed.named(found)
        elif measure.name != columns.VALUE and stated_side(data_type) is not None:
            measure = replace(typed, primary=stated_side(data_type))
        elif not measure.corrected:
            name = with_unit if measure.name == columns.VALUE else f"{measure.name}[{data_type}]"
            measure = replace(typed, name=name, unit=stated_unit(with_unit), assumed=False)
    row_unit = unit_of(unit) if unit else None
    if row_unit and converts(row_unit, measure.target) and not measure.corrected:
        measure = replace(measure, unit=row_unit, assumed=False)
    return measure


def _of_register(measure: Measure, register: str) -> Measure:
    """A reading or an energy in the row of this register. Only the total active one is consumption."""
    total = re.fullmatch("(正向|反向)?有功总?", key_of(register))
    if measure.name not in (*COUNTERS, *ENERGIES) or (total and total[1] != "反向"):
        return measure
    reverse = _REVERSE_OF.get(measure.name) if total else None
    return replace(measure, header=f"{measure.header}[{register}]", name=reverse or f"{measure.name}[{register}]")


def with_phase(name: str, phase_text: str, of_customer: bool) -> str:
    """A customer's 相别 says where the meter is connected; that does not make its energy a part of a total."""
    phase = phase_of(phase_text)
    term = TERMS.get(name)
    if not phase or (term and not term.phased and (of_customer or name not in (*ENERGIES, *COUNTERS))):
        return name
    if phase == "N":
        # Only voltages and currents have a zero sequence; for the rest, 0 is how databases mark the total.
        return f"零序{name}" if name in (columns.VOLTAGE_V, columns.CURRENT_A) else name
    return f"{phase.removesuffix('相')}相{name}"


def plain_numbers(cells: Sequence[Cell]) -> Floats:
    """NaN for all but numbers typed without a unit."""
    numbers = (number_of(cell) for cell in cells)
    return np.array([number[0] if number and not number[1] else np.nan for number in numbers])


def with_likely_unit(measure: Measure, sample: Sequence[Cell], expected: Floats | None = None) -> Measure:
    """Where one unit is a hundred or a thousand times the other, the size of the numbers tells them apart.

    `expected` holds what other columns say that the numbers should be.
    """
    if measure.corrected:
        return measure
    values = plain_numbers(sample)
    sizes = np.abs(values[np.abs(values) > 0])
    typed = [number[1] for cell in sample if (number := number_of(cell)) and number[1]]
    if typed and (measure.assumed or measure.unit is None) and not len(sizes):
        fits = measure.name not in TERMS or converts(typed[0], measure.target)
        return replace(measure, unit=typed[0], assumed=False) if fits else measure
    if not len(sizes) or measure.unit is None or measure.name not in TERMS:
        return replace(measure, unit=measure.unit or next(iter(typed), None))
    likely = ""
    ratios = expected[np.abs(values) > 0] / values[np.abs(values) > 0] if expected is not None else np.empty(0)
    if np.isfinite(ratios).any():
        likely = "小数" if 50 < np.median(ratios[np.isfinite(ratios)]) < 200 else ""
    elif measure.unit.name == "小数":
        likely = "%" if np.median(sizes) > 10 else ""
    elif measure.assumed and measure.name in (columns.LOSS_PCT, columns.THEORETICAL_LOSS_PCT):
        likely = "小数" if np.median(sizes) < 0.25 else ""  # a loss of 0.5 % is common, and one of 50 % is not
    elif measure.assumed and measure.unit.name == "%":
        likely = "小数" if np.quantile(sizes, 0.95) <= 1 else ""
    elif measure.assumed and measure.name == columns.RADIUS_M:
        likely = "km" if np.median(sizes) < 20 else ""
    elif measure.assumed and measure.name == columns.LINE_LENGTH_KM:
        likely = "m" if np.median(sizes) > 100 else ""
    return replace(measure, unit=unit_of(likely), assumed=True) if likely else measure
