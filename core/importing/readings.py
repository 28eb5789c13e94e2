"""One sheet of curves as pieces, each some rows of one indicator. They are put on clocks once all files are read."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from core import columns
from core.arrays import Array, Bools, Floats, Ints, Texts
from core.curves import DAY_S, Level
from core.importing import limits
from core.importing.energy import used_between
from core.importing.findings import Fault, Findings
from core.importing.layout import LEVELS, Layout
from core.importing.measures import COUNTERS, Measure, of_row, with_phase
from core.importing.numbers import converted
from core.importing.points import MONTH_S, Points, Style
from core.importing.precision import compact
from core.importing.rows import Batch, RowReader, completed_ratios
from core.importing.storage import Spool, Stored
from core.importing.vocabulary import TERMS
from core.problems import refusal

SOLE_OBJECT = "对象1"
NO_STEP = np.iinfo(np.int32).max
_AT_ONCE = np.zeros(1, np.int64)
READING_FELL = Fault("有 {n} 行的止码小于起码（换表或抄错），这些电量当作缺失", "请核对换表记录")


@dataclass(frozen=True, eq=False)
class Piece:
    """values[row, point] was read at seconds[row] + offsets_s[point]."""

    indicator: str
    owners: Ints  # positions in Readings.ids
    seconds: Ints
    lines: Ints
    offsets_s: Ints
    values: Stored
    count: int  # readings that are not missing
    step_s: int = 0  # that of the points; 0 for a row per time
    ends: bool | None = None  # None where the file does not show
    row_steps_s: Ints | None = None  # where some rows fill only every n-th point
    first_offsets_s: Ints | None = None  # and then each row's first reading
    primary: bool | None = None
    ratios: dict[str, Floats] = field(default_factory=dict)  # 倍率, CT and PT of each row
    meters: Floats | None = None  # a number for each row's meter; only for counters


@dataclass(frozen=True, eq=False)
class Readings:
    file: str
    sheet: str
    level: Level
    ids: Texts
    areas: Texts | None
    names: Texts | None
    multipliers: Floats | None
    pieces: tuple[Piece, ...]


class ReadingsCollector:
    def __init__(self, reader: RowReader, spool: Spool) -> None:
        self._reader, self._spool = reader, spool
        self._layout: Layout = reader.layout
        self._findings: Findings = reader.findings
        self._pieces: list[Piece] = []
        self._indicators: set[str] = set()
        self._attributes: dict[str, Floats] = {}  # by object code; NaN until given
        self.measures: dict[str, Measure] = {}  # as resolved for each 数据类型, by header
        self.cells = 0
        self._has_values = any(each.points or each.name == columns.VALUE for each in self._layout.measures)
        key = self._layout.key
        self._level = LEVELS[key] if key else Level.OTHER
        self._name = {Level.CUSTOMER: columns.CUSTOMER_NAME, Level.AREA: columns.AREA_NAME}.get(self._level)

    def add(self, batch: Batch) -> None:
        owners = batch.codes[self._layout.key] if self._layout.key else np.zeros(len(batch.lines), np.int32)
        ratios = completed_ratios(batch.ratios)
        self._remember(owners, batch, ratios)
        meters = self._meters(batch)
        for rows, data_type, phase, unit in self._groups(batch):
            where = owners[rows], batch.seconds[rows], batch.lines[rows]
            own_ratios = {name: values[rows] for name, values in ratios.items()}
            found: dict[str, tuple[Measure, Floats]] = {}
            for column, numbers in zip(self._layout.measures, batch.numbers, strict=True):
                is_typed = column.points is not None or column.name == columns.VALUE or not self._has_values
                measure = of_row(column, data_type * is_typed, unit, self._layout.correction.columns)
                self.measures.setdefault(measure.header, measure)
                if measure.name:
                    name = with_phase(measure.name, phase, self._level is Level.CUSTOMER)
                    found[f"{len(found)}" if column.points else name] = (
                        replace(measure, name=name) if name != measure.name else measure,
                        converted(numbers.take(rows), measure, where[2], self._findings),
                    )
            self._add_used_energy(found, where[0], where[2])
            for measure, values in found.values():
                self._add(measure, values, where, own_ratios, None if meters is None else meters[rows])

    def finish(self) -> Readings:
        texts, key = self._reader.texts, self._layout.key
        seen = np.flatnonzero(~np.isnan(self._attributes[""]))
        positions = np.zeros(len(self._attributes[""]), np.int32)
        positions[seen] = np.arange(len(seen))
        # Pieces that shared their owners still must, for their clock to be worked out once.
        owners = {id(piece.owners): piece.owners for piece in self._pieces}
        owners = {identity: positions[codes] for identity, codes in owners.items()}
        ends = self._ends()
        pieces = tuple(
            replace(piece, owners=owners[id(piece.owners)], ends=piece.ends if piece.step_s else ends)
            for piece in self._pieces
        )
        if self._is_one_month():
            pieces = tuple(replace(piece, step_s=MONTH_S) for piece in pieces)

        def attribute(name: str | None) -> Texts | None:
            if name is None or name not in self._attributes:
                return None
            return np.array(texts[name], object)[np.nan_to_num(self._attributes[name][seen]).astype(int)]

        multipliers = self._attributes.get(columns.MULTIPLIER)
        return Readings(
            self._findings.file,
            self._findings.sheet,
            self._level,
            np.array(texts[key] if key else [SOLE_OBJECT], object)[seen],
            attribute(columns.AREA_ID),
            attribute(self._name),
            None if multipliers is None else multipliers[seen],
            pieces,
        )

    def _remember(self, owners: Ints, batch: Batch, ratios: dict[str, Floats]) -> None:
        """Each object's last given 台区, name and 倍率; under "", that it has a row."""
        wanted = (self._name, columns.AREA_ID) if self._level is Level.CUSTOMER else (self._name,)
        given: dict[str, Array] = {name: batch.codes[name] for name in wanted if name in batch.codes} | {
            "": np.ones(len(owners))
        }
        given |= {name: values for name, values in ratios.items() if name == columns.MULTIPLIER}
        size = int(owners.max()) + 1
        for name, values in given.items():
            known = self._attributes.get(name, np.empty(0))
            known = self._attributes[name] = np.append(known, np.full(max(size - len(known), 0), np.nan))
            known[owners[values > 0]] = values[values > 0]

    def _meters(self, batch: Batch) -> Floats | None:
        if columns.METER_ID not in batch.codes:
            return None
        codes, rows = np.unique(batch.codes[columns.METER_ID], return_inverse=True)
        texts = self._reader.texts[columns.METER_ID]
        return np.array([zlib.crc32(texts[code].encode()) if code else np.nan for code in codes], float)[rows]

    def _groups(self, batch: Batch) -> Iterator[tuple[Ints | slice, str, str, str]]:
        """The rows of each 数据类型, 相别 and 单位."""
        names = (columns.DATA_TYPE, columns.PHASE, columns.UNIT)
        combined = np.zeros(len(batch.lines), np.int64)
        for name in names:
            if name in batch.codes:
                combined = combined * len(self._reader.texts[name]) + batch.codes[name]
        distinct, firsts = np.unique(combined, return_index=True)
        for first in np.sort(firsts):
            rows = np.flatnonzero(combined == combined[first]) if len(distinct) > 1 else slice(None)
            texts = [
                self._reader.texts[name][batch.codes[name][first]] if name in batch.codes else "" for name in names
            ]
            yield rows, texts[0], texts[1], texts[2]

    def _add_used_energy(self, found: dict[str, tuple[Measure, Floats]], owners: Ints, lines: Ints) -> None:
        """From 起码 and 止码 in one row."""
        if columns.START_READING in found and columns.FORWARD_READING in found:
            start = found.pop(columns.START_READING)[1]
            measure, end = found[columns.FORWARD_READING]
            if columns.ENERGY_KWH not in found:
                used = used_between(start[:, 0], end[:, 0], owners)[:, None]
                self._findings.add(READING_FELL, lines[((end < start) & np.isnan(used))[:, 0]])
                energy = replace(measure, name=columns.ENERGY_KWH, primary=bool(measure.primary))
                found[columns.ENERGY_KWH] = energy, used

    def _add(
        self,
        measure: Measure,
        values: Floats,
        where: tuple[Ints, Ints, Ints],
        ratios: dict[str, Floats],
        meters: Floats | None,
    ) -> None:
        self._indicators.add(measure.name)
        if len(self._indicators) > limits.INDICATORS:
            raise refusal(f"指标超过 {limits.INDICATORS:,} 个的上限", "请检查“数据类型”列，或只保留需要分析的指标")
        owners, seconds, lines = where
        points = measure.points
        if points:
            seconds = seconds - seconds % DAY_S
        for rows, used in _rectangles(points, seconds):
            part = values[rows][:, used]
            present = ~np.isnan(part)
            counts = np.count_nonzero(present, axis=1)
            self.cells += part.size
            if not counts.any():
                continue
            chosen = np.arange(len(values))[rows]
            # Keeping a few empty rows lets the columns of a long table share their owners and times.
            if not counts.all() and (points or _has_patchy_owner(owners, counts > 0)):
                chosen, part, present = chosen[counts > 0], part[counts > 0], present[counts > 0]
                counts = counts[counts > 0]

            def pick(array: Array, chosen: Ints = chosen) -> Array:
                return array if len(chosen) == len(array) else array[chosen]

            offsets = np.array(points.offsets_s)[used] if points else _AT_ONCE
            is_counter = measure.name in COUNTERS
            piece = Piece(
                measure.name,
                pick(owners),
                pick(seconds),
                pick(lines),
                offsets,
                # A column that is not known may be a counter, whose steps float32 would blur.
                self._spool.put(compact(part) if measure.name in TERMS and not is_counter else part),
                int(counts.sum()),
                points.step_s if points else 0,
                points.ends if points else None,
                *_coarser_steps(points, offsets, present, counts),
                measure.primary,
                {name: pick(ratio) for name, ratio in ratios.items()},
                pick(meters) if is_counter and meters is not None else None,
            )
            self._pieces.append(piece)

    def _is_one_month(self) -> bool:
        """A single stamp shows no step, and would pass for one day."""
        timing = self._layout.timing
        if timing is None or not timing.monthly or self._layout.points or list(timing.parsers) == [columns.YEAR]:
            return False
        return len({int(end(piece.seconds)) for piece in self._pieces for end in (np.min, np.max)}) == 1

    def _ends(self) -> bool | None:
        """A long table holds interval ends if it says 24:00, or runs from after one midnight up to another."""
        stamps = {id(piece.seconds): piece.seconds for piece in self._pieces}.values()
        if not stamps or self._layout.points:
            return None
        first, last = min(map(np.min, stamps)), max(map(np.max, stamps))
        if self._layout.timing and self._layout.timing.has_2400:
            return True
        if (first % DAY_S == 0) == (last % DAY_S == 0):
            return None
        return False if first % DAY_S == 0 else True if first % DAY_S <= 3600 else None


def _rectangles(points: Points | None, seconds: Ints) -> Iterator[tuple[Ints | slice, Bools | slice]]:
    """Rows, and the points that exist for them: June has no 31日."""
    if points is None or points.style is not Style.DAY:
        yield slice(None), slice(None)
        return
    for start in np.unique(seconds):
        end = (start.astype("M8[s]").astype("M8[M]") + 1).astype("M8[s]").astype(np.int64)
        yield np.flatnonzero(seconds == start), start + np.array(points.offsets_s) < end


def _has_patchy_owner(owners: Ints, present: Bools) -> bool:
    lacking = np.bincount(owners[~present])
    return bool((lacking * 4 > np.bincount(owners)[: len(lacking)]).any())


def _coarser_steps(
    points: Points | None, offsets: Ints, present: Bools, counts: Ints
) -> tuple[Ints | None, Ints | None]:
    """A meter read hourly is exported in the same 96 columns, with three in four left empty."""
    sparse = np.flatnonzero(counts * 2 <= len(offsets))
    if points is None or points.step_s >= 3600 or not len(sparse):
        return None, None
    steps = np.full(len(counts), points.step_s, np.int32)
    firsts = offsets[present.argmax(axis=1)]
    for step_s in (900, 1800, 3600):
        if step_s > points.step_s:
            astray = (offsets % step_s).astype(np.int16) != (firsts[sparse, None] % step_s).astype(np.int16)
            steps[sparse[~(astray & present[sparse]).any(axis=1)]] = step_s
    steps[counts < 6] = NO_STEP  # too few to tell
    return steps, firsts
