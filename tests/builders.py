"""Small inputs made in memory."""

import numpy as np

from core.curves import Channel, Clock, Curves, Level


def make_curves(values, *, ids=None, level=Level.AREA, start="2026-06-01", step_s=900, ends=False, areas=None):
    """Curves from {indicator: array}; an array is one object's series, or object x time."""
    arrays = {name: np.atleast_2d(np.asarray(array, float)) for name, array in values.items()}
    count, length = next(iter(arrays.values())).shape
    ids = np.array(ids or [f"{number + 1:04d}" for number in range(count)], dtype=object)
    order = np.argsort(ids)
    times = np.datetime64(start, "s") + (np.arange(length) + ends) * np.timedelta64(step_s, "s")
    channels = {name: Channel(np.arange(count), array[order]) for name, array in arrays.items()}
    areas = None if areas is None else np.array(areas, dtype=object)[order]
    return Curves(level, ids[order], Clock(times, step_s, ends), channels, areas)
