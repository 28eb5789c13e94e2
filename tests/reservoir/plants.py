"""Plants for tests, and the physics written out plainly to check the product against."""

import numpy as np
import pandas as pd

from core.algorithms.reservoir.plant import Hydraulics, Plant, curve
from core.analyses.reservoir.params import ReservoirParams
from core.analyses.reservoir.record import RESERVOIR
from core.progress import Progress
from core.tables import Tables
from tools.make_reservoir_sample import sample_sheets

SECONDS = np.array([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) * 86400.0
SCHEMES = ["最优调度", "常规调度图", "Apriori规则", "蓄满优先", "随机动态规划"]
WIDE_MONTHS = [f"{month}月" for month in range(1, 13)]


def no_tick(_):
    pass


def flat_plant(**changes):
    """Level 100 to 110 m over 1e8 m³, tailwater 50 m, K = 8: simple enough to work by hand."""
    hydraulics = Hydraulics(
        curve(np.array([0, 1e8]), np.array([100.0, 110.0])),
        curve(np.zeros(1), np.array([50.0])),
        curve(np.zeros(1), np.array([20_000.0])),
        20_000.0,
        40.0,
        8.0,
        0.0,
    )
    values = {
        "hydraulics": hydraulics,
        "firm_kw": 4400.0,
        "dead_m3": 0.0,
        "full_m3": 1e8,
        "lowest_m3": np.zeros(12),
        "highest_m3": np.full(12, 1e8),
        "least_m3s": np.zeros(12),
        "most_m3s": np.full(12, np.inf),
    }
    return Plant(**values | changes)


def random_plant(seed, years):
    """From a pond to several years of storage, from a weir to a high dam, with every kind of limit."""
    rng = np.random.default_rng(seed)
    mean = 10 ** rng.uniform(0, 3)
    season = 1 + 0.7 * np.sin(np.arange(12) * np.pi / 6 + rng.uniform(0, 6))
    inflow = mean * season * rng.lognormal(-0.1, 0.45, (years, 12))
    usable, depth, drop = mean * 3e7 * 10 ** rng.uniform(-1.7, 0.2), rng.uniform(3, 40), rng.uniform(3, 100)
    shares = np.linspace(0, 1, 7)
    storages = usable * (0.3 + shares)
    installed = 8 * mean * (drop + depth) * rng.uniform(1, 2.5)
    hydraulics = Hydraulics(
        curve(storages, 100 + drop + depth * shares**0.7),
        curve(mean * np.array([0, 1, 4, 10]), 100 + np.array([0, 0.5, 1.5, 2.5])),
        curve(np.array([drop, drop + depth]), installed * np.array([rng.uniform(0.4, 1), 1])),
        installed,
        mean * rng.uniform(1.2, 3),
        8.0,
        0.2,
    )
    highest = np.where(rng.random(12) < 0.25, storages[4], storages[-1])
    lowest = np.where(rng.random(12) < 0.15, storages[1], storages[0])
    least, most = np.full(12, mean * rng.choice([0, 0.1, 0.35])), np.full(12, mean * rng.choice([np.inf, 3.5]))
    firm = 8 * mean * drop * rng.uniform(0.2, 0.7)
    return Plant(hydraulics, firm, storages[0], storages[-1], lowest, highest, least, most), inflow


def plain_output_kw(plant, month, start, end, inflow):
    units = plant.hydraulics
    release = inflow + (start - end) / SECONDS[month]
    level = np.interp((start + end) / 2, *units.level_m[:2])
    head = level - np.interp(release, *units.tailwater_m[:2]) - units.head_loss_m
    output = units.coefficient * np.minimum(release, units.turbine_m3s) * head
    return np.minimum(np.minimum(output, np.interp(head, *units.expected_kw[:2])), units.installed_kw)


def plain_worth_kwh(plant, inflow, paths, penalty):
    """Of each path along the last axis; minus infinity for one that breaks a limit."""
    inflow = inflow.ravel()
    months, start, end = np.arange(len(inflow)) % 12, paths[..., :-1], paths[..., 1:]
    output = plain_output_kw(plant, months, start, end, inflow)
    worth = ((output - penalty * np.maximum(plant.firm_kw - output, 0)) * SECONDS[months] / 3600).sum(axis=-1)
    release, slack = inflow + (start - end) / SECONDS[months], 1e-8 * plant.full_m3
    kept = (end >= plant.lowest_m3[months] - slack) & (end <= plant.highest_m3[months] + slack)
    kept &= (release >= plant.least_m3s[months] - slack / 2e6) & (release <= plant.most_m3s[months] + slack / 2e6)
    return np.where(kept.all(axis=-1), worth, -np.inf)


def sheets_with(years=12, **nameplate):
    """The sample plant's sheets, with nameplate rows changed, added or (None) taken out."""
    sheets = sample_sheets(years=years)
    rows = dict(sheets["电站参数"].to_numpy()) | nameplate
    sheets["电站参数"] = pd.DataFrame([row for row in rows.items() if row[1] is not None], columns=["参数", "值"])
    return sheets


def run(sheets, **values):
    return RESERVOIR.execute(Tables(reservoir=sheets), ReservoirParams(**values), Progress())
