"""The mean silhouette (Rousseeuw 1987): exact for few points, estimated from samples for many."""

import numpy as np
from scipy.spatial.distance import cdist

from core.arrays import Floats, Ints
from core.progress import Tick

SAMPLE = 3_000
_CELLS = 2_000_000


def silhouette(points: Floats, labels: Ints, rng: np.random.Generator, tick: Tick) -> float:
    """Labels run from 0 without holes; negative ones are noise and left out. NaN with fewer than two clusters."""
    members = rng.permutation(np.flatnonzero(labels >= 0))
    sizes = np.bincount(labels[members])
    if len(sizes) < 2:
        return np.nan
    # Every cluster needs stand-ins, however small it is: it may be some point's nearest.
    quota = sizes if len(members) <= SAMPLE else np.minimum(sizes, max(SAMPLE // len(sizes), 5))
    stand_ins = first_of_each(members, labels, quota)
    is_stand_in = np.zeros(len(labels), bool)
    is_stand_in[stand_ins] = True
    others, starts = points[stand_ins], np.cumsum(quota) - quota

    judged = members[:SAMPLE]
    size = max(1, _CELLS // len(stand_ins))
    total = 0.0
    for start in range(0, len(judged), size):
        tick(start / len(judged))
        batch = judged[start : start + size]
        own = (np.arange(len(batch)), labels[batch])
        sums = np.add.reduceat(cdist(points[batch], others), starts, axis=1)
        mates = quota[labels[batch]] - is_stand_in[batch]
        inside = sums[own] / np.maximum(mates, 1)
        sums[own] = np.inf
        outside = (sums / quota).min(axis=1)
        larger = np.maximum(inside, outside)
        scored = (mates > 0) & (larger > 0)
        total += ((outside - inside)[scored] / larger[scored]).sum()
    return total / len(judged)


def first_of_each(rows: Ints, labels: Ints, quota: Ints) -> Ints:
    """The first quota[c] of the rows that have label c, cluster by cluster."""
    ordered = rows[np.argsort(labels[rows], kind="stable")]
    sorted_labels = labels[ordered]
    place = np.arange(len(ordered)) - np.searchsorted(sorted_labels, np.arange(len(quota)))[sorted_labels]
    return ordered[place < quota[sorted_labels]]
