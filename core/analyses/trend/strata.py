"""Which steps of a clock are alike for the chance test: the same time of the week, or the nearest that data allows."""

import numpy as np

from core.algorithms.coincidence import Design
from core.arrays import Ints
from core.curves import DAY_S, Clock
from core.measures.clocks import MONTH_S, weekends

_FINEST_SLOT_S = 60
_FEW_READINGS = 62
_COARSE_STEPS, _COARSE_LEAST_S = 4, 3600
_LEAST_DAY_BLOCKS, _SHORT_BLOCKS, _MOST_BLOCKS = 4, 8, 32


def design_of(clock: Clock) -> Design:
    """A step is the change up to a reading, and takes that reading's time."""
    rungs, sound_rungs = _rungs(clock)
    _, examples, phases = np.unique(rungs[0][1:], return_index=True, return_inverse=True)
    ladder = np.array([np.unique(rung[1:][examples], return_inverse=True)[1] for rung in rungs])
    return Design(phases, ladder, sound_rungs, _block_edges(clock))


def is_short(clock: Clock) -> bool:
    """Too few cycles for the signs of the steps alone to tell even b = 2a from a shared cycle."""
    return len(clock) * clock.step_s < 7 * DAY_S or len(clock) <= _FEW_READINGS


def _rungs(clock: Clock) -> tuple[list[Ints], int]:
    """Strata from fine to coarse, and how many of them are fine enough to rule out a daily or weekly cycle."""
    one = np.zeros(len(clock), np.int64)
    if clock.step_s == MONTH_S:
        return [clock.times.astype("datetime64[M]").astype(np.int64) % 12, one], 2
    if clock.step_s >= DAY_S:
        return [clock.weekdays, one], 1
    slots = clock.second_of_day // max(clock.step_s, _FINEST_SLOT_S)
    periods = clock.second_of_day // max(_COARSE_STEPS * clock.step_s, _COARSE_LEAST_S)
    return [clock.weekdays * DAY_S + slots, weekends(clock) * DAY_S + slots, slots, periods, one], 4


def _block_edges(clock: Clock) -> Ints:
    steps = len(clock) - 1
    days = np.append(np.unique(clock.days[1:], return_index=True)[1], steps)
    if len(days) <= _LEAST_DAY_BLOCKS and clock.step_s < DAY_S:
        return np.unique(np.linspace(0, steps, _SHORT_BLOCKS + 1).round().astype(np.int64))
    return np.unique(days[np.linspace(0, len(days) - 1, _MOST_BLOCKS + 1).round().astype(np.int64)])
