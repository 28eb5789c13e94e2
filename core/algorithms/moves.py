"""The symbol transform: each step of a series becomes up, down or flat. Series are rows, and NaN is a gap."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from core.arrays import Bools, Floats

States = NDArray[np.int8]
UP, DOWN, FLAT, GAP = 0, 1, 2, 3

# Relative to the reading. Equal values that came from different sums differ by less than the first.
# A change of exactly one dead band misses it by less than the second, even in float32 (220.1 - 220.0 > 0.1).
_ROUNDING = 1e-10
_BAND_ROUNDING = 1.5e-7

_LEAST_STEPS, _STEPS_FOR_A_RESET = 12, 20
_RISING_SHARE = 0.5
_RESET_SHARE, _NAMED_RESET_SHARE = 0.02, 0.1
_MODE_SHARE = 0.1
_MOST_DECIMALS = 6


def moves(values: Floats, dead_band: float = 0.0) -> States:
    """The state of each step from one reading to the next. A change of at most `dead_band` is flat."""
    states = np.empty((len(values), values.shape[1] - 1), np.int8)
    _compare(np.ascontiguousarray(values, np.float64), dead_band, _BAND_ROUNDING if dead_band else _ROUNDING, states)
    return states


def look_cumulative(states: States, *, expected: bool = False) -> Bools:
    """Series that rise on most steps and fall only at a rare reset. One `expected` to may also be short, or rest."""
    rises, falls, steps = (_tally(flags) for flags in (states == UP, states == DOWN, states != GAP))
    if expected:
        return (rises > falls) & (falls <= np.maximum(_NAMED_RESET_SHARE * (rises + falls), 1))
    few_falls = falls <= np.maximum(_RESET_SHARE * steps, steps >= _STEPS_FOR_A_RESET)
    return (steps >= _LEAST_STEPS) & (rises > _RISING_SHARE * steps) & few_falls


def increments(readings: Floats) -> Floats:
    """What each counter gained in the step up to each reading, rounded to its resolution. A reset is a gap."""
    scale = 10.0 ** _decimals(readings)[:, None]
    gains = np.diff(np.rint(readings * scale), prepend=np.nan) / scale
    gains[gains < 0] = np.nan
    return gains


def usual_increments(gains: Floats) -> Floats:
    """Each counter's mode, if that is not zero and holds a tenth of its increments; otherwise the median."""
    ordered = np.sort(gains, axis=1)
    rows, places = np.arange(len(gains)), np.arange(gains.shape[1])
    known = np.count_nonzero(~np.isnan(gains), axis=1)
    median = (ordered[rows, (known - 1) // 2] + ordered[rows, known // 2]) / 2
    runs = 1 + places - np.maximum.accumulate(np.where(np.diff(ordered, prepend=np.nan) != 0, places, 0), axis=1)
    longest = runs.max(axis=1)
    # Of equally common values, the one nearest the median.
    distances = np.where(runs == longest[:, None], np.abs(ordered - median[:, None]), np.inf)
    mode = ordered[rows, np.nan_to_num(distances, nan=np.inf, posinf=np.inf).argmin(axis=1)]
    return np.where((mode != 0) & (longest > 1) & (longest / np.maximum(known, 1) >= _MODE_SHARE), mode, median)


def counter_moves(gains: Floats, dead_band: float = 0.0) -> States:
    """Up is "more than usual", not "more than before"."""
    pairs = np.stack(np.broadcast_arrays(usual_increments(gains)[:, None], gains[:, 1:]), axis=-1)
    return moves(pairs.reshape(-1, 2), dead_band).reshape(len(gains), -1)


def _tally(flags: Bools) -> NDArray[np.int64]:
    return np.bitwise_count(np.packbits(flags, axis=1)).sum(axis=1, dtype=np.int64)


def _decimals(readings: Floats) -> NDArray[np.int64]:
    """The fewest decimals that hold all of a counter's readings, to within its float type."""
    decimals = np.full(len(readings), _MOST_DECIMALS)
    open_rows = np.arange(len(readings))
    for count in range(_MOST_DECIMALS):
        scaled = readings[open_rows].astype(np.float64) * 10.0**count
        slack = max(float(np.finfo(readings.dtype).eps) / 2, 1e-14) * np.abs(scaled)
        finer = (np.abs(scaled - np.rint(scaled)) > slack).any(axis=1)
        decimals[open_rows[~finer]] = count
        open_rows = open_rows[finer]
    return decimals


@njit(cache=True, nogil=True)
def _compare(values: Floats, dead_band: float, rounding: float, states: States) -> None:
    for row in range(len(values)):
        series, out = values[row], states[row]
        for step in range(len(out)):
            before, after = series[step], series[step + 1]
            change = after - before
            least = dead_band + rounding * max(abs(before), abs(after))
            out[step] = FLAT - (FLAT - UP) * (change > least) - (FLAT - DOWN) * (change < -least) + (change != change)
