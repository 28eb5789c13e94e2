"""The whole trend analysis on large simulated inputs: time, working memory, and the longest wait between reports."""

import time
import tracemalloc
from itertools import pairwise

import numpy as np
import pandas as pd

from core import columns as c
from core.analyses.trend.params import TrendParams
from core.analyses.trend.record import TREND
from core.curves import Level
from core.progress import Progress
from core.tables import Tables
from tools.benchmarks.trend_chance import curves_of


def county(areas: int, days: int = 30) -> Tables:
    """Transformer curves with scattered gaps, daily loss and hourly weather."""
    rng = np.random.default_rng(areas)
    shape = (areas, 96 * days)

    def noise(scale: float) -> np.ndarray:
        return np.float32(scale) * rng.standard_normal(shape, np.float32)

    cycle = np.sin(np.arange(shape[1], dtype=np.float32) * np.float32(np.pi / 48))
    load = np.where(rng.random(shape, np.float32) < 0.005, np.nan, 60 + 20 * cycle + noise(6))
    values = {c.POWER_KW: load, c.REACTIVE_KVAR: load / 3 + noise(1)}
    for voltage, current in zip(c.PHASE_VOLTAGES_V, c.PHASE_CURRENTS_A, strict=True):
        values[current] = (1.5 * load + noise(9)).round(1)
        values[voltage] = (235 - values[current] / 20 + noise(0.4)).round(1)
    curves = curves_of(values, 900)
    supply_kwh: np.ndarray = np.nanmean(load.reshape(-1, 96).astype(np.float64), axis=1) * 24
    loss = {
        c.AREA_ID: np.repeat(curves.ids, days),
        c.DATE: np.tile(curves.clock.times[::96], areas),
        c.SUPPLY_KWH: supply_kwh,
        c.SALES_KWH: supply_kwh * (1 - supply_kwh / 30_000 + rng.normal(0, 0.0005, len(supply_kwh))),
        **{name: rng.normal(size=len(supply_kwh)) for name in (c.HEAD_VOLTAGE_V, c.END_VOLTAGE_V, c.IMBALANCE_PCT)},
    }
    weather = {name: rng.normal(size=(1, 24 * days)).cumsum(axis=1) for name in (c.TEMPERATURE_C, c.HUMIDITY_PCT)}
    return Tables(loss=pd.DataFrame(loss), curves=(curves, curves_of(weather, 3600, Level.OTHER)))


def wide(indicators: int, group: int, steps: int = 52_560) -> Tables:
    """One object whose indicators share a driver in groups."""
    rng = np.random.default_rng(indicators)
    drivers = rng.standard_normal((indicators // group, 1, steps), np.float32)
    values = {
        f"x{number}": (drivers[number // group] + rng.standard_normal(steps, np.float32) / 2).cumsum(axis=1).round(1)
        for number in range(indicators)
    }
    return Tables(curves=(curves_of(values, 600, Level.OTHER),))


def measure(case: str, tables: Tables) -> None:
    reports = [time.perf_counter()]
    started_cpu_s = time.process_time()
    result = TREND.execute(tables, TrendParams(), Progress(lambda *_: reports.append(time.perf_counter())))
    cpu_s, wait_s = time.process_time() - started_cpu_s, max(after - before for before, after in pairwise(reports))
    tracemalloc.start()
    TREND.execute(tables, TrendParams(), Progress())
    peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    rows = sum(len(table) for table in result.tables if table.exported)
    print(
        f"{case}: {reports[-1] - reports[0]:.2f} s ({cpu_s:.2f} s of CPU), {peak_mb:.0f} MB beyond the input, "
        f"longest wait {wait_s:.2f} s, {rows:,} rows to export",
        flush=True,
    )


def main() -> None:
    TREND.execute(county(3), TrendParams(), Progress())
    for areas in (410, 4100):
        measure(f"{areas} 台区 x 2,880 steps, with daily loss and weather", county(areas))
    for indicators, group in ((100, 5), (1000, 5), (1000, 1000)):
        measure(f"52,560 steps x {indicators} indicators, linked in groups of {group}", wide(indicators, group))


if __name__ == "__main__":
    main()
