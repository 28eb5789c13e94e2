"""Simulated customers of known kinds. Run it to write the bundled sample: python -m tools.simulated_customers"""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from core import columns
from core.arrays import Floats, Ints, Texts
from core.curves import Channel, Clock, Curves, Level
from core.files import SAMPLES

FIRST_DAY = np.datetime64("2026-06-01")  # a Monday
# Each kind's share of the customers, its median load in kW, and its load in the hours of a day.
KINDS = {
    "home": (0.52, 0.35, [3, 2, 2, 2, 2, 3, 6, 8, 6, 5, 6, 10, 9, 6, 5, 5, 6, 10, 14, 15, 14, 12, 8, 5]),
    "shop": (0.16, 2.0, [1] * 8 + [14, 20, 22, 22, 18, 20, 22, 22, 20, 16, 8, 4, 2, 1, 1, 1]),
    "night charging": (0.13, 1.2, [20, 22, 22, 21, 18, 12, 6, 4] + [2] * 10 + [4, 5, 5, 4, 3, 6]),
    "base station": (0.10, 2.5, [9] * 8 + [10] * 14 + [9] * 2),
    "pump": (0.07, 1.5, [1] * 5 + [10] * 16 + [1] * 3),
    "empty": (0.02, 0.0, [1] * 24),
}


def hourly_load(count: int, days: int, rng: np.random.Generator, size_spread: float = 0.3) -> tuple[Floats, Ints]:
    """Customer x hour in kW, and each customer's position in KINDS. `size_spread` is the deviation of log size."""
    shares, sizes_kw, shapes = (np.array(part) for part in zip(*KINDS.values(), strict=True))
    kinds = rng.choice(len(KINDS), count, p=shares)
    names = np.array(list(KINDS))[kinds]
    by_day = rng.lognormal(0, 0.1, (count, days)) * (sizes_kw[kinds] * rng.lognormal(0, size_spread, count))[:, None]
    weekend = np.arange(days) % 7 >= 5
    by_day[np.ix_(names == "shop", weekend)] *= 0.45
    by_day[np.ix_(names == "home", weekend)] *= 1.15
    pumps = names == "pump"
    by_day[pumps] *= np.where(rng.random((pumps.sum(), days)) < 0.3, 3.2, 0.05)
    habits = (shapes / shapes.mean(axis=1, keepdims=True))[kinds] * rng.lognormal(0, 0.12, (count, 24))
    jitter = np.where(names == "base station", 0.04, 0.25).astype(np.float32)[:, None, None]
    load_kw = np.exp(jitter * rng.standard_normal((count, days, 24), np.float32))
    load_kw *= by_day[:, :, None]
    load_kw *= habits[:, None, :]
    return load_kw.reshape(count, -1), kinds


def customer_ids(count: int) -> Texts:
    return np.array([f"88{number:08d}" for number in range(1, count + 1)], object)


def energy_curves(energy_kwh: Floats, step_s: int) -> Curves:
    count, length = energy_kwh.shape
    times = FIRST_DAY.astype("datetime64[s]") + np.arange(length) * np.timedelta64(step_s, "s")
    channels = {columns.ENERGY_KWH: Channel(np.arange(count), energy_kwh)}
    return Curves(Level.CUSTOMER, customer_ids(count), Clock(times, step_s), channels)


def write_sample(folder: Path, count: int = 340, days: int = 14, voltage_days: int = 3) -> None:
    rng = np.random.default_rng(20260601)
    load_kw, _ = hourly_load(count, days, rng)
    # Voltage sags with the customer's own load and the evening's, the more the further along the line.
    recent_kw = load_kw[:, : 24 * voltage_days]
    homes = np.tile(KINDS["home"][2], voltage_days)
    voltage_v = 232 - rng.uniform(0.1, 1, (count, 1)) * (4.0 * recent_kw + 2.1 * homes)
    load_kw[rng.choice(count, 3), rng.choice(24 * days, 3)] = 999.0
    load_kw[rng.random(load_kw.shape) < 0.004] = np.nan
    load_kw[rng.integers(count), 30:] = np.nan
    _write(folder / "用户电量曲线（模拟）.csv", columns.ENERGY_KWH, load_kw, 2)
    _write(folder / "用户电压曲线（模拟）.csv", columns.VOLTAGE_V, np.maximum(voltage_v, 165), 1)


def _write(path: Path, indicator: str, values: Floats, decimals: int) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(_rows(indicator, values, decimals))


def _rows(indicator: str, values: Floats, decimals: int) -> Iterable[Sequence[str]]:
    hours = [f"{hour:02d}:00" for hour in range(1, 25)]
    yield [columns.CUSTOMER_ID, columns.CUSTOMER_NAME, columns.DATE, "数据类型", *hours]
    for number, (customer, curve) in enumerate(zip(customer_ids(len(values)), values, strict=True), 1):
        for day, readings in enumerate(curve.reshape(-1, 24)):
            cells = ["" if np.isnan(value) else f"{value:.{decimals}f}" for value in readings]
            yield [customer, f"模拟用户{number:03d}", str(FIRST_DAY + day), indicator, *cells]


if __name__ == "__main__":
    write_sample(SAMPLES / "customers")
