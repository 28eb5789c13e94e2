"""A county as a poorer metering system would export it: coarser, with gaps, and with channels or ledger missing."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from core import columns as col
from core.curves import Channel, Clock, Curves, Level
from core.tables import Tables

# What a bureau may lack, with the chance that a thinned county does.
MISSING_CHANNELS = (
    ((col.REACTIVE_KVAR,), 0.15),
    ((col.POWER_KW, col.REACTIVE_KVAR), 0.15),
    (col.PHASE_CURRENTS_A, 0.1),
    ((*col.PHASE_CURRENTS_A, col.POWER_KW, col.REACTIVE_KVAR), 0.08),
)
MISSING_COLUMNS = (col.CAPACITY_KVA, col.CUSTOMERS, col.PV_CUSTOMERS, col.RADIUS_M, col.TRUNK_MM2)


def thin(rng: Generator, tables: Tables) -> Tables:
    """Only the ledger and the transformer and customer voltage curves are kept."""
    (transformers,) = tables.curves_of(Level.AREA)
    (customers,) = tables.curves_of(Level.CUSTOMER, *col.PHASE_VOLTAGES_V)
    lacking = {name for names, chance in MISSING_CHANNELS if rng.random() < chance for name in names}
    kept = {name: channel for name, channel in transformers.channels.items() if name not in lacking}
    if rng.random() < 0.25:
        customers = _without_phases(customers, col.VOLTAGE_V if rng.random() < 0.5 else col.PHASE_VOLTAGES_V[0])
    stride = rng.choice([1, 2, 4], p=[0.6, 0.15, 0.25])
    gap_share = rng.choice([0.0, 0.03, 0.1])
    curves = [
        _sparser(rng, replace(transformers, channels=kept), stride, gap_share),
        _sparser(rng, customers, 4 if rng.random() < 0.15 else stride, gap_share),
    ]
    if rng.random() < 0.2:
        del curves[rng.integers(2)]

    assert tables.ledger is not None
    ledger = tables.ledger.copy()
    for name in MISSING_COLUMNS:
        ledger.loc[rng.random(len(ledger)) < rng.choice([0.0, 0.2, 1.0], p=[0.7, 0.15, 0.15]), name] = np.nan
    return Tables(ledger=None if rng.random() < 0.1 else ledger, curves=tuple(curves))


def _without_phases(curves: Curves, indicator: str) -> Curves:
    volts = np.empty((len(curves.ids), len(curves.clock)), np.float32)
    for channel in curves.channels.values():
        volts[channel.rows] = channel.values
    return replace(curves, channels={indicator: Channel(np.arange(len(volts)), volts)})


def _sparser(rng: Generator, curves: Curves, stride: int, gap_share: float) -> Curves:
    """Every `stride`-th reading. A failed poll loses all of a meter's indicators at once."""
    clock = Clock(curves.clock.times[stride - 1 :: stride], curves.clock.step_s * int(stride), ends=True)
    lost = rng.random((len(curves.ids), len(clock))) < gap_share
    channels = {
        name: Channel(channel.rows, np.where(lost[channel.rows], np.nan, channel.values[:, stride - 1 :: stride]))
        for name, channel in curves.channels.items()
    }
    return replace(curves, clock=clock, channels=channels)
