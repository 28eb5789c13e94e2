"""Customers' load as mean kW in each slot, whether their meters gave energy or power."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from core import columns
from core.arrays import Floats, Ints
from core.curves import Channel, Clock, Curves, Level
from core.measures.clocks import rows_with, slot_hours
from core.measures.phases import phase_sum
from core.tables import Tables

LOAD_INDICATORS = (columns.ENERGY_KWH, columns.POWER_KW, *columns.PHASE_POWERS_KW)


def load_curves(tables: Tables) -> list[Curves]:
    """Customers' load alone, finest clock first. Customers that share a clock but have only voltages are left out."""
    loads = map(_load_only, tables.curves_of(Level.CUSTOMER, *LOAD_INDICATORS))
    return sorted((one for one in loads if len(one.ids) and len(one.clock)), key=lambda one: one.clock.step_s)


def _load_only(curves: Curves) -> Curves:
    # A customer with no reading at all stays, to be listed: its meter needs checking.
    kept = np.ones(len(curves.ids), bool)
    kept[rows_with(curves, curves.indicators)] = False
    kept[rows_with(curves, LOAD_INDICATORS)] = True
    rows = np.flatnonzero(kept)
    channels = {name: channel for name, channel in curves.channels.items() if name in LOAD_INDICATORS}
    if len(rows) == len(curves.ids):
        return replace(curves, channels=channels)
    channels = {name: Channel(np.searchsorted(rows, one.rows), one.values) for name, one in channels.items()}
    areas, names = (None if texts is None else texts[rows] for texts in (curves.areas, curves.names))
    return Curves(curves.level, curves.ids[rows], curves.clock, channels, areas, names)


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
        powers_kw.append(phase_sum(np.stack(phases)))
    for power_kw in powers_kw:
        negative.append(power_kw < 0)
        sources.append(np.maximum(power_kw, 0, dtype=np.float32))
    best, *others = sources
    for other in others:
        np.copyto(best, other, where=np.isnan(best))
    return best, np.count_nonzero(np.logical_or.reduce(negative), axis=1)
