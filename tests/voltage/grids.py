"""Small hand-made inputs for the voltage analysis."""

import numpy as np
import pandas as pd

from core import columns
from core.analyses.voltage.diagnosis import Method
from core.analyses.voltage.params import VoltageParams
from core.analyses.voltage.record import VOLTAGE
from core.curves import Level
from core.progress import Progress
from core.tables import Tables
from tests.builders import make_curves

SLOTS = 192


def series(*dips, base=225.0, slots=SLOTS):
    """Two steady days, but for dips given as (first slot, readings)."""
    values = np.full(slots, base)
    for first, readings in dips:
        values[first : first + len(readings)] = readings
    return values


def customers(*curves, areas=None, indicator=columns.PHASE_VOLTAGES_V[0], **clock):
    """Customers U1, U2... of 台区 T1."""
    ids = [f"U{number + 1}" for number in range(len(curves))]
    return make_curves({indicator: curves}, ids=ids, level=Level.CUSTOMER, areas=areas or ["T1"] * len(ids), **clock)


def transformer(volts=225.0, kva=30.0, factor=0.96, shares=(1, 1, 1), area="T1", scale=None, slots=SLOTS, **clock):
    """Readings that agree with each other. `scale` multiplies some indicators, or drops them if it is None."""
    volts = np.broadcast_to(volts, (3, slots)).astype(float)
    kva = np.broadcast_to(kva, slots).astype(float)
    amps = np.abs(kva) * 1000 / 225 * (np.array(shares) / sum(shares))[:, None]
    values = {
        **dict(zip(columns.PHASE_VOLTAGES_V, volts, strict=True)),
        **dict(zip(columns.PHASE_CURRENTS_A, amps, strict=True)),
        columns.POWER_KW: kva * factor,
        columns.REACTIVE_KVAR: np.abs(kva) * np.sqrt(1 - factor**2),
    }
    factors = dict.fromkeys(values, 1) | (scale or {})
    return make_curves({name: values[name] * k for name, k in factors.items() if k is not None}, ids=[area], **clock)


def ledger(*areas, **changes):
    row = {
        columns.STATION: "城关供电所",
        columns.FEEDER: "10kV一线",
        columns.CAPACITY_KVA: 100.0,
        columns.CUSTOMERS: 40.0,
        columns.RADIUS_M: 300.0,
        columns.TRUNK_MM2: 120.0,
    }
    return pd.DataFrame([{columns.AREA_ID: area, **row, **changes} for area in areas or ("T1",)])


def analyse(*curves, ledger=None, loss=None, **params):
    tables = Tables(ledger=ledger, loss=loss, curves=curves)
    return VOLTAGE.execute(tables, VoltageParams(**{"method": Method.EVIDENCE, **params}), Progress())


def only_row(result, sheet):
    table = result.table(sheet)
    assert len(table) == 1
    return {column.name: column.values[0] for column in table.columns}
