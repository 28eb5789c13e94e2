"""Smoothing of lone readings far above everything else in their series."""

import numpy as np

from core.arrays import Floats, Ints

# A series' usual peak is its third highest reading, or its 99th percentile if that is lower.
_PEAK_RANK = 3
_PEAK_SHARE = 0.01


def smooth_spikes(series: Floats, factor: float) -> Ints:
    """Replace, in place, each spike by the mean of its neighbours, and count the spikes of each row.

    A spike is over `factor` times both its neighbours and its row's usual peak, so a machine that runs for
    two readings, or often, is real. Readings are not negative, and NaN is missing.
    """
    count, length = series.shape
    rank = max(_PEAK_RANK, int(length * _PEAK_SHARE))
    if length <= rank:
        return np.zeros(count, np.int64)
    filled = np.fmax(series, 0)
    filled.partition(length - rank, axis=1)
    usual_peak = filled[:, length - rank]
    suspect = np.flatnonzero((usual_peak > 0) & (filled[:, length - rank :].max(axis=1) > factor * usual_peak))
    which, slots = np.nonzero(series[suspect] > factor * usual_peak[suspect, None])
    rows = suspect[which]
    before = np.where(slots > 0, series[rows, slots - 1], np.nan)
    after = np.where(slots < length - 1, series[rows, (slots + 1) % length], np.nan)
    higher, lower = np.fmax(before, after), np.fmin(before, after)
    lone = ~(series[rows, slots] <= factor * higher)  # with no neighbour it becomes a gap
    series[rows[lone], slots[lone]] = ((higher + lower) / 2)[lone]
    return np.bincount(rows[lone], minlength=count)
