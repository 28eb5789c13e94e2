"""Combining an object's phases. Arrays are phase x object x time."""

import numpy as np

from core.arrays import Bools, Floats


def connected(phases: Floats) -> Bools:
    """A phase that never has a reading is not connected."""
    return np.logical_not(np.isnan(phases).all(axis=2, keepdims=True))


def phase_sum(phases: Floats) -> Floats:
    """A gap on a connected phase is a gap in the sum."""
    live = connected(phases)
    return np.where(live.any(axis=0), np.where(live, phases, 0).sum(axis=0), np.nan)
