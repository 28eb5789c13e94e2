"""Cutting one series into ranges. Each method gives ascending inner edges; a value on an edge is in the range above.

Equal values always share a range, so there may be fewer ranges than were asked for.
"""

import numpy as np

from core.arrays import Floats

_MOST_LLOYD_STEPS = 300


def equal_width(values: Floats, bins: int) -> Floats:
    return _useful(np.linspace(values.min(), values.max(), bins + 1)[1:-1], values)


def equal_frequency(values: Floats, bins: int) -> Floats:
    return _useful(np.quantile(values, np.arange(1, bins) / bins), values)


def k_means(values: Floats, bins: int) -> Floats:
    """Lloyd's algorithm from equal widths. On a line, each step is a search and a difference of running sums."""
    ordered = np.sort(values)
    running = np.concatenate([[0.0], np.cumsum(ordered, dtype=np.float64)])
    edges, bounds = equal_width(values, bins), np.empty(0, np.int64)
    for _ in range(_MOST_LLOYD_STEPS):
        before, bounds = bounds, np.unique([0, *np.searchsorted(ordered, edges), len(ordered)])
        if np.array_equal(before, bounds):
            break
        centres = np.diff(running[bounds]) / np.diff(bounds)
        edges = (centres[1:] + centres[:-1]) / 2
    return edges


def _useful(edges: Floats, values: Floats) -> Floats:
    return np.unique(edges[edges > values.min()])
