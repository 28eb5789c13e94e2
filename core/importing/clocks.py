"""Works out how often each object was read, and which times are too far from the rest to be real."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Ints, Times
from core.curves import DAY_S
from core.importing.findings import Fault
from core.importing.points import MONTH_S

USUAL_STEPS_S = np.array(
    [1, 2, 5, 10, 15, 30, 60, 120, 180, 300, 600, 900, 1200, 1800, 3600, 7200, 10800, 14400, 21600, 43200, DAY_S]
)
SAMPLED_GAPS = 100  # of each object
NEARLY = 0.2  # of a step
MISTYPED_DAYS = 300  # a wrong year, less the length of an export
MISTYPED_SHARE = 0.01
IMPLAUSIBLE_DAYS = 20 * 365
STRAY = Fault("有 {n} 行的日期离其余数据太远，像是年份写错了，没有使用", "请改正日期后重新导入")
_TIME_BITS = 36  # holds the seconds from 1900 to 2999
_YEAR_1900_S = -2_208_988_800 - DAY_S


@dataclass(frozen=True)
class Grid:
    """The times phase_s + n x step_s; or the first of every n-th month."""

    step_s: int
    phase_s: int = 0

    @property
    def months(self) -> int:
        return self.step_s // MONTH_S if self.step_s % MONTH_S == 0 else 0

    def slots(self, seconds: Ints) -> Ints:
        if self.months:
            return seconds.astype("M8[s]").astype("M8[M]").astype(np.int64) // self.months
        return (seconds + (self.step_s // 2 - self.phase_s)) // self.step_s

    def times(self, slots: Ints) -> Times:
        if self.months:
            return (slots * self.months).astype("M8[M]").astype("M8[s]")
        return (slots * self.step_s + self.phase_s).astype("M8[s]")


def steps_of(owners: Ints, seconds: Ints, count: int) -> tuple[Ints, Ints]:
    """Each of `count` objects' step (0 if it has no times), and one of its typical times."""
    keys = (owners.astype(np.int64) << _TIME_BITS) + (seconds - _YEAR_1900_S)
    if (keys[1:] <= keys[:-1]).any():
        keys.sort()
        keys = keys[np.append(True, keys[1:] != keys[:-1])]
    bounds = np.searchsorted(keys, np.arange(count + 1, dtype=np.int64) << _TIME_BITS)
    present = np.flatnonzero(np.diff(bounds))
    starts, gap_counts = bounds[present], np.diff(bounds)[present] - 1
    width = int(np.clip(min(gap_counts.max(), 2_000_000 // len(present)), 1, SAMPLED_GAPS))
    # Steps of the golden ratio cannot fall in with a daily pattern of gaps.
    spread = np.arange(width) / width if gap_counts.max() <= width else np.arange(width) * 0.6180339887 % 1
    at = starts[:, None] + ((spread + 1e-9) * gap_counts[:, None]).astype(np.int64)
    gaps = np.sort(keys[at + (gap_counts > 0)[:, None]] - keys[at], axis=1)
    # Missing readings make long gaps and stray stamps a few short ones, so the step is low in the order.
    own = _nearest_usual(gaps[:, width // 5], gaps[:, width // 2])
    regularity = (np.abs(gaps - own[:, None]) <= NEARLY * own[:, None]).mean(axis=1)
    # Gaps alone leave whole steps. Hourly readings with half of them missing are no two-hourly ones.
    off_step_s = np.abs((gaps + own[:, None] // 2) % np.maximum(own[:, None], 1) - own[:, None] // 2)
    is_regular = (regularity > 0.5) & ((off_step_s <= NEARLY * own[:, None]).mean(axis=1) >= 0.85)
    times = (keys[at] & ((1 << _TIME_BITS) - 1)) + _YEAR_1900_S
    steps, anchors = np.zeros(count, np.int64), np.zeros(count, np.int64)
    steps[present] = _with_neighbours(own, gap_counts, is_regular, bool((times % DAY_S).any()))
    step = steps[present, None]
    middle = np.argsort((times + step // 2) % step, axis=1)[:, width // 2]
    anchors[present] = times[np.arange(len(present)), middle]
    return steps, anchors


def _nearest_usual(low: Ints, median: Ints) -> Ints:
    seconds = np.maximum(low, 1)
    usual = USUAL_STEPS_S[np.searchsorted(np.sqrt(USUAL_STEPS_S[1:] * USUAL_STEPS_S[:-1]), seconds)]
    months, days = np.rint(seconds / MONTH_S).astype(np.int64), np.rint(seconds / DAY_S).astype(np.int64)
    # An even step of 45 minutes stays, but one of 899 seconds is a drifting clock.
    is_exact = (low == median) & (np.abs(seconds - usual) > 0.02 * usual)
    within_day = np.where(is_exact, low, usual)
    steps = np.select([seconds >= 27.5 * DAY_S, seconds > 1.5 * DAY_S], [months * MONTH_S, days * DAY_S], within_day)
    return steps * (low > 0)


def _with_neighbours(own: Ints, gap_counts: Ints, is_regular: Ints, has_clock_times: bool) -> Ints:
    """An object with few or ragged readings is taken to be read as often as most are."""
    if not own.any():
        return np.full_like(own, 900 if has_clock_times else DAY_S)
    distinct, inverse = np.unique(own, return_inverse=True)
    usual = distinct[np.bincount(inverse, gap_counts).argmax()]
    is_shown = (gap_counts >= 8) & is_regular & ((own <= DAY_S) | (own >= MONTH_S))
    is_finer = (own > 0) & (own < usual) & (gap_counts >= 3)
    return np.where(is_shown | is_finer, own, usual)


def phases_of(step_s: int, anchors: Ints) -> Ints:
    """For objects with one step: 0 for those read on, or nearly on, the round times, and one phase for the others."""
    if step_s % MONTH_S == 0:
        return np.zeros_like(anchors)
    phases = anchors % step_s
    # A day's figure stamped 23:59 still belongs to that day.
    is_round = (phases <= NEARLY * step_s) | ((phases >= (1 - NEARLY) * step_s) & (step_s < DAY_S))
    is_round &= DAY_S % step_s == 0
    if is_round.all():
        return np.zeros_like(anchors)
    distinct, counts = np.unique(phases[~is_round], return_counts=True)
    return np.where(is_round, 0, distinct[counts.argmax()])


def plausible_span(seconds: Ints, counts: Ints) -> tuple[int, int]:
    """The first and last second of the days that belong together, given how many rows each time has."""
    days, inverse = np.unique(seconds // DAY_S, return_inverse=True)
    gaps = np.diff(days)
    # Yearly figures have gaps of a year throughout.
    usual_gap = np.quantile(gaps, 0.25, method="lower") if len(gaps) > 1 else 0
    starts = np.append(0, np.flatnonzero(gaps > max(MISTYPED_DAYS, 5 * usual_gap)) + 1)
    firsts, lasts = days[starts], days[np.append(starts[1:], len(days)) - 1]
    sizes = np.add.reduceat(np.bincount(inverse, counts), starts)
    main = sizes.argmax()
    distances = np.maximum(firsts - lasts[main], firsts[main] - lasts)
    is_few = sizes < MISTYPED_SHARE * sizes.sum()
    is_far = (distances > IMPLAUSIBLE_DAYS) & ((lasts - firsts < 31) | (sizes * 10 < sizes[main]))
    kept = np.flatnonzero(~is_few & ~is_far) if not is_few[main] else np.arange(len(sizes))
    return int(firsts[kept[0]]) * DAY_S, (int(lasts[kept[-1]]) + 1) * DAY_S - 1
