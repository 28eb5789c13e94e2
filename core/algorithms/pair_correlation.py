"""Pearson's r for pairs of series with gaps."""

import numpy as np
from numba import njit

from core.arrays import Bools, Floats, Ints
from core.progress import Tick

_READINGS_PER_CALL = 100_000_000


def correlate_pairs(values: Floats, first: Ints, second: Ints, wanted: Bools, tick: Tick = lambda _: None) -> Floats:
    """Objects x pairs, over the times at which both have a reading; NaN where not `wanted` or a series is constant.

    `values` is object x series x time. The sums take one pass, so bring series far from zero near it first.
    """
    items, pairs = np.nonzero(wanted)
    jobs = np.column_stack([items, first[pairs], second[pairs]])
    sums = np.empty((len(jobs), 6))
    size = max(1, _READINGS_PER_CALL // values.shape[-1])
    for start in range(0, len(jobs), size):
        tick(start / len(jobs))
        _sum(values, jobs[start : start + size], sums[start : start + size])
    count, a, b, aa, bb, ab = sums.T
    a_spread, b_spread = count * aa - a * a, count * bb - b * b
    varies = (a_spread > 1e-12 * count * aa) & (b_spread > 1e-12 * count * bb) & (count > 2)
    correlations = np.full(wanted.shape, np.nan)
    correlations[wanted] = (count * ab - a * b) / np.sqrt(np.where(varies, a_spread * b_spread, np.nan))
    return np.clip(correlations, -1, 1)


# Reordering the sums lets them vectorise; full fastmath would assume the gaps away.
@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _sum(values: Floats, jobs: Ints, sums: Floats) -> None:
    for job in range(len(jobs)):
        firsts, seconds = values[jobs[job, 0], jobs[job, 1]], values[jobs[job, 0], jobs[job, 2]]
        count = a = b = aa = bb = ab = 0.0
        for time in range(len(firsts)):
            first, second = np.float64(firsts[time]), np.float64(seconds[time])
            known = (first == first) & (second == second)
            x, y = first if known else 0.0, second if known else 0.0
            count += 1.0 if known else 0.0
            a, b, aa, bb, ab = a + x, b + y, aa + x * x, bb + y * y, ab + x * y
        sums[job, 0], sums[job, 1], sums[job, 2], sums[job, 3], sums[job, 4], sums[job, 5] = count, a, b, aa, bb, ab
