"""K-means whose centres are found by cuckoo search (ICS-K-means), and the elbow rule for choosing k.

For a weighted Euclidean distance, multiply each column by the square root of its weight first.
"""

import math
from dataclasses import dataclass

import numpy as np
from numba import njit

from core.arrays import Floats, Ints
from core.progress import Tick

# Without these, a moved nest is judged before it has settled, and the search loses to plain restarts.
SETTLING_STEPS = 2
MOST_LLOYD_STEPS = 300
# Mantegna's recipe for Levy-stable steps of index 1.5.
_LEVY_INDEX = 1.5
_LEVY_SPREAD = (math.gamma(2.5) * math.sin(0.75 * math.pi) / (math.gamma(1.25) * 1.5 * 2**0.25)) ** (1 / 1.5)
_ARCTAN_STEEPNESS = 4.0


@dataclass(frozen=True)
class Search:
    """`step` and `discard` run from their first value to their second. Equal ends give plain cuckoo search."""

    nests: int = 20
    iterations: int = 100
    step: tuple[float, float] = (1.0, 0.0001)
    discard: tuple[float, float] = (0.25, 0.55)


@dataclass(frozen=True, eq=False)
class Clustering:
    centres: Floats
    sse: float
    history: Floats  # the best SSE at the start and after each iteration


def cuckoo_kmeans(points: Floats, k: int, search: Search, rng: np.random.Generator, tick: Tick) -> Clustering:
    by_axis = np.ascontiguousarray(points.T, np.float64)
    spread = points.std(axis=0)
    nests = np.stack([_random_centres(points, k, rng) for _ in range(search.nests)])
    sse = _lloyd(by_axis, nests, SETTLING_STEPS)
    history = [sse.min()]

    def keep_better(rivals: Floats, challenged: Ints) -> None:
        rival_sse = _lloyd(by_axis, rivals, SETTLING_STEPS)
        won = rival_sse < sse[challenged]
        nests[challenged[won]], sse[challenged[won]] = rivals[won], rival_sse[won]

    for iteration in range(search.iterations):
        tick(iteration / search.iterations)
        along = math.atan(_ARCTAN_STEEPNESS * iteration / max(search.iterations - 1, 1)) / math.atan(_ARCTAN_STEEPNESS)
        step, discard = (first + (last - first) * along for first, last in (search.step, search.discard))
        keep_better(nests + step * spread * _levy(nests.shape, rng) / math.sqrt(len(spread)), np.arange(search.nests))
        discarded = np.flatnonzero(rng.random(search.nests) < discard)
        keep_better(_rebuilt(nests[discarded], points, nests[sse.argmin()], rng), discarded)
        history.append(sse.min())

    sse = _lloyd(by_axis, nests, MOST_LLOYD_STEPS)
    history[-1] = sse.min()
    return Clustering(nests[sse.argmin()], float(sse.min()), np.array(history))


def plain_kmeans(points: Floats, k: int, rng: np.random.Generator) -> Clustering:
    """Lloyd's algorithm from one random start."""
    nests = _random_centres(points, k, rng)[None]
    sse = _lloyd(np.ascontiguousarray(points.T, np.float64), nests, MOST_LLOYD_STEPS)
    return Clustering(nests[0], float(sse[0]), sse)


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """Point x centre."""
    products = points @ centres.T
    return np.maximum((points**2).sum(axis=1)[:, None] - 2 * products + (centres**2).sum(axis=1), 0)


def elbow(sse: Floats) -> int:
    """Given the SSE for k = 1, 2, ..., the k that lies furthest below the chord of that curve."""
    return int(np.argmax(np.linspace(sse[0], sse[-1], len(sse)) - sse)) + 1


def _random_centres(points: Floats, k: int, rng: np.random.Generator) -> Floats:
    return points[rng.choice(len(points), k, replace=False)].astype(np.float64)


def _levy(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    return rng.normal(0, _LEVY_SPREAD, shape) / np.abs(rng.normal(size=shape)) ** (1 / _LEVY_INDEX)


def _rebuilt(nests: Floats, points: Floats, best: Floats, rng: np.random.Generator) -> Floats:
    """Move one centre of each nest to a point that the best nest serves badly.

    Nests list their centres in different orders, so the usual walk along the difference of two nests is only noise.
    """
    running = np.cumsum(squared_distances(points, best).min(axis=1))
    chosen = np.searchsorted(running, rng.random(len(nests)) * running[-1])
    nests[np.arange(len(nests)), rng.integers(len(best), size=len(nests))] = points[chosen]
    return nests


@njit(cache=True, nogil=True, fastmath=True)
def _lloyd(by_axis: Floats, nests: Floats, steps: int) -> Floats:
    """Move each nest's centres in place, and return the SSE of each nest's last partition about its means."""
    axes, count = by_axis.shape
    k = nests.shape[1]
    sse = np.empty(len(nests))
    distance, nearest, labels = np.empty(count), np.empty(count), np.zeros(count, np.int64)
    for nest in range(len(nests)):
        centres = nests[nest]
        for _ in range(steps):
            for centre in range(k):
                for point in range(count):
                    distance[point] = 0.0
                for axis in range(axes):
                    at = centres[centre, axis]
                    for point in range(count):
                        distance[point] += (by_axis[axis, point] - at) ** 2
                for point in range(count):
                    closer = (centre == 0) | (distance[point] < nearest[point])
                    nearest[point] = distance[point] if closer else nearest[point]
                    labels[point] = centre if closer else labels[point]
            total, gain = 0.0, 0.0
            for point in range(count):
                total += nearest[point]
            for centre in range(k):
                size = 0.0
                for point in range(count):
                    distance[point] = labels[point] == centre
                    size += distance[point]
                for axis in range(axes if size else 0):
                    mean = 0.0
                    for point in range(count):
                        mean += distance[point] * by_axis[axis, point]
                    gain += size * (mean / size - centres[centre, axis]) ** 2
                    centres[centre, axis] = mean / size
            sse[nest] = max(total - gain, 0.0)
            if gain <= 1e-20 * total:
                break
    return sse
