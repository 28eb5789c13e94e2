"""Counties that follow a known law. They take milliseconds, where the grid simulator takes seconds."""

import numpy as np
import pandas as pd

from core import columns as c
from core.analyses.loss.params import LossParams
from core.analyses.loss.record import LOSS
from core.progress import Progress
from core.tables import Tables

QUICK = {"search": {"nests": 4, "iterations": 3}, "network": {"iterations": 15}, "sample_areas": 60}


def make_county(seed=0, areas=120, days=10, theft_share=0.08, start="2026-06-01", noise=0.1):
    """Tables, and each 台区's true technical rate and stolen share of supply, both in per cent."""
    rng = np.random.default_rng(seed)
    ids = np.array([f"{number:05d}" for number in range(areas)], object)
    customers = rng.integers(20, 150, areas).astype(float)
    radius_m = np.exp(rng.normal(6, 0.45, areas)).round()
    supply_kwh = (customers * np.exp(rng.normal(2.4, 0.2, areas)))[:, None] * np.exp(rng.normal(0, 0.1, (areas, days)))
    drop_v = supply_kwh * (radius_m * np.exp(rng.normal(0, 0.25, areas)))[:, None] / 25_000
    drop_v = 60 * np.tanh(drop_v / 60)
    lines_pct = 0.17 * drop_v * np.exp(rng.normal(0, noise, areas))[:, None]
    technical_kwh = supply_kwh * lines_pct / 100 + customers[:, None] * 0.0288
    stolen_pct = np.where(rng.random(areas) < theft_share, rng.uniform(6, 12, areas), 0)
    sales_kwh = supply_kwh * (1 - stolen_pct[:, None] / 100 + rng.normal(0, 0.002, (areas, days))) - technical_kwh
    head_v = rng.normal(229, 2, (areas, 1)) + rng.normal(0, 0.5, (areas, days))
    loss = {
        c.AREA_ID: np.repeat(ids, days),
        c.DATE: np.tile(np.datetime64(start) + np.arange(days), areas).astype("datetime64[s]"),
        c.SUPPLY_KWH: supply_kwh.ravel(),
        c.SALES_KWH: sales_kwh.ravel(),
        c.MASTER_FORWARD_KWH: supply_kwh.ravel(),
        c.HEAD_VOLTAGE_V: head_v.ravel(),
        c.END_VOLTAGE_V: (head_v - drop_v).ravel(),
    }
    ledger = {
        c.STATION: [f"第{number % 3 + 1}供电所" for number in range(areas)],
        c.FEEDER: [f"{number % 6 + 1}号线" for number in range(areas)],
        c.AREA_ID: ids,
        c.AREA_NAME: [f"{number}#公变" for number in range(areas)],
        c.CUSTOMERS: customers,
        c.RADIUS_M: radius_m,
    }
    truth = {"technical_pct": 100 * technical_kwh.sum(axis=1) / supply_kwh.sum(axis=1), "stolen_pct": stolen_pct}
    return Tables(ledger=pd.DataFrame(ledger), loss=pd.DataFrame(loss)), pd.DataFrame(truth, ids)


def loss_table(*rows, columns=(c.AREA_ID, c.DATE, c.SUPPLY_KWH, c.SALES_KWH)):
    frame = pd.DataFrame(rows, columns=list(columns))
    kinds = {c.AREA_ID: str, c.STATION: str, c.DATE: "datetime64[s]", c.MONTH: "datetime64[s]"}
    return frame.astype({name: kinds.get(name, float) for name in frame})


def analyse(tables, **values):
    return LOSS.execute(tables, LossParams.checked({**QUICK, **values}), Progress())


def areas_of(result):
    return result.table("台区线损").to_frame().set_index(c.AREA_ID).sort_index()
