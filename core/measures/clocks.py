"""What a clock's slots cover, and readings from several clocks brought onto one."""

from collections.abc import Callable, Sequence

import numpy as np

from core.algorithms.spans import Spans
from core.arrays import Array, Bools, Floats, Ints, Texts, Times
from core.curves import BLOCK_CELLS, DAY_S, Clock, Curves

HOUR_S = 3600
# Any step this long is counted in calendar months.
MONTH_S = 28 * DAY_S
_MEAN_MONTH_S = 365.25 / 12 * DAY_S
_SATURDAY = 5


def weekends(clock: Clock) -> Bools:
    return clock.weekdays >= _SATURDAY


def first_months(clock: Clock) -> Times:
    """The month in which each slot of a monthly clock begins, whichever end the clock marks."""
    return (clock.starts + np.timedelta64(MONTH_S // 2, "s")).astype("datetime64[M]")


def slot_hours(clock: Clock) -> Floats:
    """Months have their own lengths, and some meters are read only every second or third."""
    if clock.step_s < MONTH_S:
        return np.full(len(clock), clock.step_s / HOUR_S)
    months = first_months(clock)
    ends = months + round(clock.step_s / _MEAN_MONTH_S)
    return (ends.astype("datetime64[h]") - months.astype("datetime64[h]")).astype(float)


def readings_in(minutes: int, clock: Clock) -> int:
    """How many readings in a row last that long: an hour is four at 15 minutes, and one at 60."""
    return -(-minutes * 60 // clock.step_s)


def resolves(clock: Clock, minutes: int) -> bool:
    """Whether readings are close enough to tell that something lasted so long. Hourly ones always count."""
    return clock.step_s <= max(HOUR_S, minutes * 60)


def events(mask: Bools, clock: Clock, minutes: int) -> Spans:
    """When each row holds for at least `minutes`, in seconds since 1970. A gap ends an event; midnight does not."""
    return Spans.runs(mask, readings_in(minutes, clock)).rescale(int(clock.starts[0].astype(np.int64)), clock.step_s)


def coverage(windows: Floats, slots: Floats | int, window: int) -> Floats:
    """Of the windows that fit in so many slots, the share of each row's that have no gap."""
    return (~np.isnan(windows)).sum(axis=1) / np.maximum(slots - window + 1, 1)


def whole_days(like: Clock, covering: Sequence[Clock]) -> Clock:
    """A clock that ticks with `like` through every day of the `covering` clocks."""
    step_s = like.step_s if DAY_S % like.step_s == 0 else HOUR_S
    first, last = min(clock.days[0] for clock in covering), max(clock.days[-1] for clock in covering)
    seconds = np.arange(0, ((last - first).astype(np.int64) + 1) * DAY_S, step_s)
    seconds += like.second_of_day[0] % step_s + step_s * like.ends
    return Clock(first + seconds.astype("timedelta64[s]"), step_s, like.ends)


def on_clock(values: Array, source: Clock, target: Clock, blank: float = np.nan) -> Array:
    """The readings taken at the target's times, to within half of the finer step. Nothing is interpolated."""
    if (source.step_s, len(source), source.times[0]) == (target.step_s, len(target), target.times[0]):
        return values
    offsets_s = (target.times - source.times[0]).astype(np.int64)
    slots = np.clip((offsets_s + source.step_s // 2) // source.step_s, 0, len(source) - 1)
    moved = values[..., slots]
    moved[..., 2 * np.abs(offsets_s - slots * source.step_s) > min(source.step_s, target.step_s)] = blank
    return moved


def positions(sorted_values: Array, wanted: Array) -> tuple[Ints, Ints]:
    """Which of `wanted` are among the sorted values, and where."""
    places = sorted_values.searchsorted(wanted)
    (found,) = (sorted_values.searchsorted(wanted, "right") > places).nonzero()
    return found, places[found]


def read_on(clock: Clock, sources: Sequence[Curves], ids: Texts, indicator: str, *, hourly: bool = False) -> Floats:
    """One indicator of these objects, from whichever source has it. `hourly` turns amounts into rates."""
    values = np.full((len(ids), len(clock)), np.nan, np.float32)
    for curves in sources:
        if (channel := curves.channels.get(indicator)) is not None:
            here, rows = positions(curves.ids, ids)
            have, places = positions(channel.rows, rows)
            moved = on_clock(channel.values[places], curves.clock, clock)
            values[here[have]] = moved * (HOUR_S / curves.clock.step_s) if hourly else moved
    return values


def rows_with(curves: Curves, indicators: Sequence[str]) -> Ints:
    """The objects that have any of these indicators."""
    have = np.zeros(len(curves.ids), bool)
    for name in set(indicators) & set(curves.channels):
        have[curves.channels[name].rows] = True
    return np.flatnonzero(have)


def slots_in_use(curves: Curves, indicators: Sequence[str], check: Callable[[], None]) -> Bools:
    """The slots of the days on which any object has a reading of these indicators.

    A clock may run far longer than they do: it is shared with other indicators, and one mistyped date stretches it.
    """
    _, day_numbers = np.unique(curves.clock.days, return_inverse=True)
    used, size = np.zeros(len(curves.clock), bool), max(1, BLOCK_CELLS // 8 // max(1, len(curves.clock)))
    for name in set(indicators) & set(curves.channels):
        values = curves.channels[name].values
        for start in range(0, len(values), size):
            if used.all():
                return used
            check()
            used |= np.isin(day_numbers, day_numbers[~np.isnan(values[start : start + size]).all(axis=0)])
    return used
