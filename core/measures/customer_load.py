"""Customers' load as mean kW in each slot, whether their meters gave energy or power."""

from collections.abc import Mapping

import numpy as np

from core import columns
from core.arrays import Floats, Ints
from core.curves import DAY_S, Clock, Curves, Level
from core.measures.clocks import HOUR_S
from core.tables import Tables

LOAD_INDICATORS = (columns.ENERGY_KWH, columns.POWER_KW, *columns.PHASE_POWERS_KW)
_SHORTEST_MONTH_S = 28 * DAY_S


def load_curves(tables: Tables) -> list[Curves]:
    """The customers' curves that hold load, finest clock first."""
    return sorted(tables.curves_of(Level.CUSTOMER, *LOAD_INDICATORS), key=lambda curves: curves.clock.step_s)


def slot_hours(clock: Clock) -> Floats:
    if clock.step_s < _SHORTEST_MONTH_S:
        return np.full(len(clock), clock.step_s / HOUR_S)
    # The middle of a nominal month lies in the real one, whichever end the clock marks.
    months = (clock.starts + np.timedelta64(clock.step_s // 2, "s")).astype("datetime64[M]")
    return ((months + 1).astype("datetime64[h]") - months.astype("datetime64[h]")).astype(float)


def load_kw(values: Mapping[str, Floats], clock: Clock) -> tuple[Floats, Ints]:
    """Load drawn from the grid, customer x slot, and how many readings of each customer were negative.

    Negative energy is a fault, and so a gap. Negative power is export, when nothing is drawn.
    """
    sources, negative = [], []
    if columns.ENERGY_KWH in values:
        energy_kw = (values[columns.ENERGY_KWH] / slot_hours(clock).astype(np.float32)).astype(np.float32, copy=False)
        negative.append(energy_kw < 0)
        energy_kw[negative[-1]] = np.nan
        sources.append(energy_kw)
    powers_kw = [values[columns.POWER_KW]] if columns.POWER_KW in values else []
    if phases := [values[name] for name in columns.PHASE_POWERS_KW if name in values]:
        powers_kw.append(_phase_sum(np.stack(phases)))
    for power_kw in powers_kw:
        negative.append(power_kw < 0)
        sources.append(np.maximum(power_kw, 0, dtype=np.float32))
    best, *others = sources
    for other in others:
        np.copyto(best, other, where=np.isnan(best))
    return best, np.count_nonzero(np.logical_or.reduce(negative), axis=1)


def _phase_sum(phases: Floats) -> Floats:
    """A phase that never has a reading is not connected; a gap on a connected one is a gap in the sum."""
    connected = ~np.isnan(phases).all(axis=2, keepdims=True)
    return np.where(connected.any(axis=0), np.where(connected, phases, 0).sum(axis=0), np.nan)
