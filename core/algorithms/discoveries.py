"""Holding down the share of false discoveries among many tests."""

import numpy as np

from core.arrays import Floats


def discovery_cutoff(p_values: Floats, false_share: float) -> float:
    """Tests with a p-value up to this are discoveries (Benjamini and Hochberg 1995)."""
    step = false_share / max(p_values.size, 1)
    ordered = np.sort(p_values[p_values <= false_share])
    passing = np.flatnonzero(ordered <= step * np.arange(1, len(ordered) + 1))
    return step * (int(passing[-1]) + 1 if len(passing) else 1)
