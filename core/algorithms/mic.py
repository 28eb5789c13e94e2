"""The maximal information coefficient, by ApproxMaxMI.

Reshef et al., "Detecting Novel Associations in Large Data Sets", Science 334 (2011), supplementary algorithms 2-5.
One axis is cut into rows of equal mass, and dynamic programming finds the best columns on the other.
"""

from itertools import combinations

import numpy as np
from numba import njit

from core.arrays import Floats, Ints
from core.progress import Tick

EXPONENT = 0.6
CLUMPS_PER_COLUMN = 15
MIN_POINTS = 4


def mic(x: Floats, y: Floats, exponent: float = EXPONENT, clumps: int = CLUMPS_PER_COLUMN) -> float:
    """Over the points where both are finite; NaN if they are too few for a 2 x 2 grid."""
    both = np.isfinite(x) & np.isfinite(y)
    count = int(both.sum())
    if count < MIN_POINTS:
        return np.nan
    cells = max(count**exponent, 4.0)
    sizes = np.arange(count + 1.0)
    n_log_n = sizes * np.log(np.maximum(sizes, 1))
    first, second = _ties(x[both]), _ties(y[both])
    best = 0.0
    for (order, ends, _), (_, row_ends, row_ties) in ((first, second), (second, first)):
        best = _best_grid(ends, row_ends, row_ties[order], cells, clumps, n_log_n, best)
    return min(best, 1.0)


def mic_matrix(values: Floats, tick: Tick, exponent: float = EXPONENT, clumps: int = CLUMPS_PER_COLUMN) -> Floats:
    """MIC between every two columns."""
    matrix = np.eye(values.shape[1])
    pairs = list(combinations(range(len(matrix)), 2))
    for done, (one, other) in enumerate(pairs):
        tick(done / len(pairs))
        matrix[one, other] = matrix[other, one] = mic(values[:, one], values[:, other], exponent, clumps)
    return matrix


def _ties(values: Floats) -> tuple[Ints, Ints, Ints]:
    """The sorting order, where each run of equal values ends in that order, and each point's run."""
    order = np.argsort(values)
    ranked = values[order]
    rises = ranked[1:] != ranked[:-1]
    runs = np.zeros(len(values), np.int64)
    runs[order[1:]] = np.cumsum(rises)
    return order, np.append(np.flatnonzero(rises) + 1, len(values)), runs


@njit(cache=True, nogil=True)
def _best_grid(
    ends: Ints, row_ends: Ints, row_ties: Ints, cells: float, clumps: int, n_log_n: Floats, best: float
) -> float:
    """The greatest normalised information over all numbers of rows, or `best` if none beats it."""
    count = len(row_ties)
    row_of_tie = np.empty(len(row_ends), np.int64)
    clump_ends = np.empty(len(ends), np.int64)
    group = np.empty(len(ends), np.int64)
    for wanted in range(2, int(cells / 2) + 1):
        rows = _equipartition(row_ends, len(row_ends), wanted, row_of_tie)
        if rows < 2:
            continue
        most_columns = int(cells / wanted)
        found = _clumps(ends, row_ties, row_of_tie, clump_ends)
        if found > clumps * most_columns:
            merged = _equipartition(clump_ends, found, clumps * most_columns, group)
            for clump in range(found):
                clump_ends[group[clump]] = clump_ends[clump]
            found = merged

        # below[t, r] counts row r's points in the first t clumps, and the last entry all their points.
        below = np.zeros((found + 1, rows + 1), np.uint32)
        for clump in range(found):
            for row in range(rows):
                below[clump + 1, row] = below[clump, row]
            for point in range(np.int64(below[clump, rows]), clump_ends[clump]):
                below[clump + 1, row_of_tie[row_ties[point]]] += 1
            below[clump + 1, rows] = clump_ends[clump]

        purity = _best_columns(below, min(most_columns, found), n_log_n)
        for columns in range(2, len(purity) + 1):
            best = max(best, (purity[columns - 1] - purity[0]) / count / np.log(min(columns, rows)))
    return best


@njit(cache=True, nogil=True)
def _equipartition(ends: Ints, runs: int, wanted: int, part_of_run: Ints) -> int:
    """Deal whole runs into parts of nearly equal mass, and return how many parts that made."""
    count = ends[runs - 1]
    part, part_start, start = 0, 0, 0
    target = count / wanted
    for run in range(runs):
        held = start - part_start
        if held and abs(ends[run] - part_start - target) >= abs(held - target):
            part += 1
            part_start = start
            target = (count - start) / (wanted - part)
        part_of_run[run] = part
        start = ends[run]
    return part + 1


@njit(cache=True, nogil=True)
def _clumps(ends: Ints, row_ties: Ints, row_of_tie: Ints, clump_ends: Ints) -> int:
    """Neighbours in one row form a clump; so does a run of ties that spans rows. No best cut splits a clump."""
    found, start, previous = 0, 0, -1
    for end in ends:
        row = row_of_tie[row_ties[start]]
        for point in range(start + 1, end):
            if row_of_tie[row_ties[point]] != row:
                row = -1
                break
        found += (row < 0) | (row != previous)
        clump_ends[found - 1] = end
        start, previous = end, row
    return found


@njit(cache=True, nogil=True, fastmath=True)
def _best_columns(below: Ints, most: int, n_log_n: Floats) -> Floats:
    """The greatest -n H(row | column) with at most 1, 2, ... `most` columns.

    That quantity is a sum over columns, so one table of n log n replaces every logarithm. Splitting a column
    never lowers it, so a cut that falls behind a later one stays behind and is dropped for good.
    """
    clumps, rows = below.shape[0] - 1, below.shape[1] - 1
    best = np.zeros((most, clumps + 1))
    first_cut = np.zeros(most, np.int64)
    column = np.empty(clumps)
    for end in range(1, clumps + 1):
        # The last column only ever ends at the last clump.
        levels = most if end == clumps else most - 1
        for start in range(end if levels > 1 else 1):
            total = -n_log_n[np.uint32(below[end, rows] - below[start, rows])]
            for row in range(rows):
                total += n_log_n[np.uint32(below[end, row] - below[start, row])]
            column[start] = total
        best[0, end] = column[0]
        for level in range(1, levels):
            cut, top = first_cut[level], best[level - 1, end]
            while cut < end and best[level - 1, cut] + column[cut] <= top:
                cut += 1
            first_cut[level] = cut
            for start in range(np.uint64(cut), np.uint64(end)):
                top = max(top, best[level - 1, start] + column[start])
            best[level, end] = top
    return best[:, clumps]
