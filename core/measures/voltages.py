"""Voltage readings made comparable: nominal voltage inferred, scaled to 220 V, faulty readings removed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core import columns
from core.arrays import Bools, Floats, Ints, Texts
from core.curves import BLOCK_CELLS, Curves, Level
from core.measures.clocks import events, positions, resolves, rows_with
from core.progress import Tick
from core.tables import Tables

BASE_V = 220.0
INDICATORS = (*columns.PHASE_VOLTAGES_V, columns.VOLTAGE_V)
UNKNOWN_PHASE = -1
EVENT_MINUTES = 60
# Readings carry at most two decimals, so this absorbs float32 rounding at a limit and nothing else.
ROUNDING_V = 2e-4

# Nominal voltage, and the readings that vote for it. The first is 10 kV written in kV. The secondary ranges are
# narrow because a 220 V meter that has lost its phase reads about half.
_NOMINALS = (
    (10.0, 8.5, 11.5),
    (57.7, 49.0, 63.5),
    (100.0, 85.0, 110.0),
    (BASE_V, 132.0, 289.0),
    (380.0, 289.0, 532.0),
    (5774.0, 3460.0, 7600.0),
    (10_000.0, 7600.0, 14_000.0),
)
_BASE = 3
# A lost phase of a 220 V meter may float near 100 V, but a secondary-side meter never reads 220 V.
_BASE_VOTE_SHARE = 0.1


@dataclass(frozen=True)
class Band:
    """Limits on the 220 V base. Other nominal voltages are allowed `other_pct` either way (GB/T 12325)."""

    low_v: float = 198.0
    high_v: float = 235.4
    other_pct: float = 7.0
    fault_low_v: float = 132.0
    fault_high_v: float = 308.0


@dataclass(frozen=True, eq=False)
class Voltages:
    """A row per series: one phase of one meter."""

    owners: Ints  # positions among the objects that were asked for
    phases: Ints  # 0, 1, 2 or UNKNOWN_PHASE
    nominal_v: Floats
    volts: Floats  # series x time, on the 220 V base; gaps, outages and faults are NaN
    faults: Ints  # how many readings were outages or faults
    low_v: Floats  # the limits, on the 220 V base
    high_v: Floats

    def under(self) -> Bools:
        return self.volts < (self.low_v - ROUNDING_V).astype(np.float32)[:, None]

    def over(self) -> Bools:
        return self.volts > (self.high_v + ROUNDING_V).astype(np.float32)[:, None]


def low_customers(tables: Tables, tick: Tick) -> tuple[Texts, Bools]:
    """The customers with voltage readings, sorted, and which of them have a low-voltage event by the usual limits."""
    is_low: dict[str, bool] = {}
    for curves in tables.curves_of(Level.CUSTOMER, *INDICATORS):
        if not resolves(curves.clock, EVENT_MINUTES):
            continue
        for rows, series in voltage_blocks(curves, Band()):
            tick(rows[0] / len(curves.ids))
            ids = curves.ids[rows][series.owners]
            is_low.update((name, is_low.get(name, False)) for name in ids[~np.isnan(series.volts).all(axis=1)])
            is_low.update(dict.fromkeys(ids[events(series.under(), curves.clock, EVENT_MINUTES).groups], True))
    names = sorted(is_low)
    return np.array(names, object), np.array([is_low[name] for name in names], bool)


def voltage_blocks(curves: Curves, band: Band) -> Iterator[tuple[Ints, Voltages]]:
    """The rows that have a voltage and their series, a bounded number of readings at a time."""
    rows = rows_with(curves, INDICATORS)
    size = max(1, BLOCK_CELLS // (len(INDICATORS) * len(curves.clock)))
    for start in range(0, len(rows), size):
        yield rows[start : start + size], read_voltages(curves, rows[start : start + size], band)


def read_voltages(curves: Curves, rows: Ints, band: Band) -> Voltages:
    """The voltage series of some objects. A series with no phase is used only where there is none with one."""
    owners, phases, volts = _series(curves, rows)
    lowest, highest = np.fmin.reduce(volts, axis=1), np.fmax.reduce(volts, axis=1)
    odd = (lowest < max(band.fault_low_v, _NOMINALS[_BASE][1])) | (
        highest > min(band.fault_high_v, _NOMINALS[_BASE][2])
    )
    nominal_v, faults = np.full(len(owners), BASE_V), np.zeros(len(owners), np.int64)
    if odd.any():
        odd = np.isin(owners, owners[odd])
        nominal_v[odd] = nominal_voltages(volts[odd], owners[odd])
        scaled = volts[odd] * (BASE_V / nominal_v[odd, None])
        faulty = (scaled < band.fault_low_v - ROUNDING_V) | (scaled > band.fault_high_v + ROUNDING_V)
        volts[odd], faults[odd] = np.where(faulty, np.nan, scaled), faulty.sum(axis=1)
    is_base = nominal_v == BASE_V
    low_v = np.where(is_base, band.low_v, BASE_V * (1 - band.other_pct / 100))
    high_v = np.where(is_base, band.high_v, BASE_V * (1 + band.other_pct / 100))
    return Voltages(owners, phases, nominal_v, volts, faults, low_v, high_v)


def nominal_voltages(volts: Floats, meters: Ints) -> Floats:
    """Each series' nominal voltage, by a vote of all its meter's readings. Outages do not vote."""
    votes = np.zeros((meters.max() + 1, len(_NOMINALS)))
    for column, (_, low, high) in enumerate(_NOMINALS):
        votes[:, column] = np.bincount(meters, ((volts >= low) & (volts < high)).sum(axis=1))
    winners = votes.argmax(axis=1)
    base_is_seen = votes[:, _BASE] >= _BASE_VOTE_SHARE * votes.sum(axis=1)
    winners[(winners < _BASE) & base_is_seen] = _BASE
    # Stray readings on a dead meter say nothing about its nominal voltage.
    readings = np.bincount(meters, (volts > 1).sum(axis=1))
    winners[votes.max(axis=1) < readings / 4] = _BASE
    return np.array([nominal for nominal, _, _ in _NOMINALS])[winners[meters]]


def _series(curves: Curves, rows: Ints) -> tuple[Ints, Ints, Floats]:
    owners, phases, volts = [], [], []
    has_phase = np.zeros(len(rows), bool)
    for phase, name in zip((0, 1, 2, UNKNOWN_PHASE), INDICATORS, strict=True):
        if (channel := curves.channels.get(name)) is None:
            continue
        have, places = positions(channel.rows, rows)
        values = channel.values[places]
        # A long table gives every customer all three columns, two of them blank.
        used = ~np.isnan(values).all(axis=1)
        if phase == UNKNOWN_PHASE:
            used &= ~has_phase[have]
        has_phase[have[used]] = True
        owners.append(have[used])
        phases.append(np.full(used.sum(), phase))
        volts.append(values if used.all() else values[used])
    return np.concatenate(owners), np.concatenate(phases), np.concatenate(volts, dtype=np.float32)
