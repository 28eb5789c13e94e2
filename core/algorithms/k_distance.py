"""The sorted k-distance curve, and DBSCAN's Eps read off its knee."""

import numpy as np
from scipy.spatial import KDTree

from core.arrays import Floats
from core.progress import Tick

SAMPLE = 2_000
# The knee is sought between these shares of the curve. Above, a few far points would decide it;
# below, ordinary customers would become noise.
KNEE_RANGE = (0.9, 0.99)
SMALLEST_EPS = 1e-6
_BATCH = 200


def k_distances(points: Floats, k: int, rng: np.random.Generator, tick: Tick) -> Floats:
    """Ascending distances from up to SAMPLE points to their k-th nearest of all points, counting themselves."""
    tree = KDTree(points, leafsize=64, balanced_tree=False)
    queries = points[rng.choice(len(points), min(len(points), SAMPLE), replace=False)]
    distances = []
    for start in range(0, len(queries), _BATCH):
        tick(start / len(queries))
        distances.append(tree.query(queries[start : start + _BATCH], k=[k])[0][:, 0])
    return np.sort(np.concatenate(distances))


def knee_eps(distances: Floats) -> float:
    """The distance where the curve lies furthest below its chord."""
    first, last = (round(share * (len(distances) - 1)) for share in KNEE_RANGE)
    sag = np.linspace(distances[0], distances[last], last + 1) - distances[: last + 1]
    return rounded_eps(float(distances[first + np.argmax(sag[first:])]))


def rounded_eps(distance: float) -> float:
    """Rounded up to three digits, so that typing it back in gives the same clusters."""
    distance = max(distance, SMALLEST_EPS)
    unit = 10.0 ** (np.floor(np.log10(distance)) - 2)
    return float(f"{(distance // unit + 1) * unit:.3g}")
