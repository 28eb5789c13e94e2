"""Which columns give a row its time, and how each is read."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from core import columns
from core.arrays import Array, Floats
from core.curves import DAY_S
from core.importing.cells import Cell, text_of
from core.importing.points import POINTS_A_DAY
from core.importing.stamps import Stamp, day_first_in, stamp_of
from core.importing.values import is_missing
from core.importing.vocabulary import plain

TIME_NAMES = (columns.YEAR, columns.MONTH, columns.DAY, columns.DATE, columns.TIME)
Parser = Callable[[Cell], float | None]


@dataclass
class Timing:
    """A parser for each time column in use. Those of 年, 月 and 日 give plain numbers, the others seconds."""

    parsers: dict[str, Parser] = field(default_factory=dict)
    monthly: bool = False
    has_2400: bool = False  # set as rows are read

    def seconds(self, parts: Mapping[str, Floats]) -> Floats:
        """The parsed columns put together; NaN for a day that its month lacks."""
        total: Array | int = sum(values for name, values in parts.items() if name in (columns.DATE, columns.TIME))
        if columns.YEAR in parts:
            months = (parts[columns.YEAR] - 1970) * 12 + parts.get(columns.MONTH, 1) - 1
            total = total + months.astype(np.int64).astype("M8[M]").astype("M8[s]").astype(np.int64)
        elif columns.MONTH in parts:
            total = total + parts[columns.MONTH]
        if columns.DAY in parts:
            month = np.asarray(total, np.int64).astype("M8[s]").astype("M8[M]")
            length = ((month + 1).astype("M8[D]") - month.astype("M8[D]")).astype(np.int64)
            total = np.where(parts[columns.DAY] <= length, total + (parts[columns.DAY] - 1) * DAY_S, np.nan)
        return np.asarray(total, float)


def looks_dated(cells: Sequence[Cell]) -> bool:
    """Whether most cells are dates that could not be plain numbers."""
    given = [cell for cell in cells if not is_missing(cell)]
    dated = [cell for cell in given if not re.fullmatch(r"\d{1,7}(\.\d+)?", text_of(cell)) and _day_of(cell)]
    return len(dated) * 2 > len(given)


def plan_timing(samples: Mapping[str, Sequence[Cell]], by_day: bool) -> Timing | None:
    """From the first cells of each time column. `by_day` prefers the date to a full time beside it."""
    timing = Timing()
    given = {name: [cell for cell in cells if not is_missing(cell)] for name, cells in samples.items()}
    dated = {name: cells for name, cells in given.items() if _mostly(cells, _day_of)}
    order = [columns.TIME, columns.DATE, columns.MONTH, columns.DAY]
    if by_day or _is_collection_time(samples):
        order = [columns.DATE, columns.TIME, columns.MONTH, columns.DAY]
    main = next((name for name in order if name in dated), None)
    if main:
        timing.monthly = _mostly(dated[main], lambda cell: (stamp := stamp_of(cell)) and stamp.is_month)
        timing.parsers[main] = _date_parser(timing, day_first_in(dated[main]))
        if main == columns.DAY:
            return None
    elif columns.YEAR in given:
        timing.parsers[columns.YEAR] = _whole(1900, 2999)
        timing.monthly = True
        if columns.MONTH in given:
            timing.parsers[columns.MONTH] = _whole(1, 12)
    else:
        return None
    if timing.monthly and columns.DAY in given and main in (None, columns.MONTH):
        timing.parsers[columns.DAY] = _whole(1, 31)
        timing.monthly = False
    timing.monthly |= main == columns.MONTH and columns.DAY not in timing.parsers and _on_firsts(dated[main])
    if given.get(columns.TIME) and columns.TIME not in dated and not timing.monthly:
        timing.parsers[columns.TIME] = _clock_parser(timing, given[columns.TIME])
    return timing


def _day_of(cell: Cell) -> Stamp | None:
    stamp = stamp_of(cell)
    return stamp if stamp and stamp.day_s is not None else None


def _mostly(cells: Sequence[Cell], test: Callable[[Cell], object]) -> bool:
    return sum(bool(test(cell)) for cell in cells) * 3 > len(cells)


def _on_firsts(cells: Sequence[Cell]) -> bool:
    days = np.array([stamp.day_s for cell in cells if (stamp := _day_of(cell))], "M8[s]")
    return bool((days.astype("M8[M]") == days).all())


def _is_collection_time(samples: Mapping[str, Sequence[Cell]]) -> bool:
    """Whether the full time is when the day's figure was fetched, which is on another day."""
    pairs = zip(samples.get(columns.DATE, ()), samples.get(columns.TIME, ()), strict=False)
    days = [(day.day_s, time.day_s) for one, other in pairs if (day := _day_of(one)) and (time := _day_of(other))]
    return sum(day != time for day, time in days) > 0.9 * len(days) > 0


def _date_parser(timing: Timing, day_first: bool | None) -> Parser:
    def parse(cell: Cell) -> float | None:
        stamp = stamp_of(cell, day_first)
        if stamp is None or stamp.day_s is None or stamp.is_month > timing.monthly:
            return None
        timing.has_2400 |= stamp.clock_s == DAY_S
        return stamp.day_s + (stamp.clock_s or 0)

    return parse


def _count_of(cell: Cell) -> float | None:
    found = re.fullmatch(r"第?(\d+(?:\.\d+)?(?:e-\d+)?)(?:[年月日号点时]|月份|时段)?", plain(text_of(cell)))
    return float(found[1]) if found else None


def _whole(lowest: int, highest: int) -> Parser:
    return lambda cell: count if (count := _count_of(cell)) and lowest <= count <= highest and count % 1 == 0 else None


def _clock_parser(timing: Timing, sample: Sequence[Cell]) -> Parser:
    """Bare numbers are parts of a day, hours, numbered points or HHMM: their range says which."""
    counts = [count for cell in sample if (count := _count_of(cell)) is not None]
    largest = max(counts, default=0)
    is_fraction = largest <= 1 and (any(count % 1 for count in counts) or len(counts) < len(sample))
    per_day = 1 if is_fraction else next((count for count in POINTS_A_DAY[:4] if largest <= count), 0)

    def parse(cell: Cell) -> float | None:
        if (count := _count_of(cell)) is not None:
            hours, minutes = divmod(count, 100)
            seconds = round(count * DAY_S / per_day) if per_day else hours * 3600 + minutes * 60
        else:
            stamp = stamp_of(cell)
            seconds = math.inf if stamp is None or stamp.clock_s is None else stamp.clock_s
        timing.has_2400 |= seconds == DAY_S
        return seconds if seconds <= DAY_S else None

    return parse
