"""Writes the simulated sample for trend rules: `python -m tools.make_trend_sample`.

Five 台区 with hourly curves and daily line loss, and the weather that they share. Voltage falls as load rises (rules),
heat raises the load of the 台区 with air conditioning (weak links), and loss follows load and imbalance.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from core import columns as c
from core.arrays import Floats
from core.files import SAMPLES

DAYS = 60
MULTIPLIER = 40
TIMES = pd.date_range("2026-06-01", periods=DAYS * 24, freq="h")
# ID, name, mean load in kW, share of load gained per degree, line resistance in ohms, spread of the imbalance
AREAS = (
    ("0030000001", "东街1号变", 90.0, 0.055, 0.030, 0.03),
    ("0030000002", "河西村2号变", 55.0, 0.050, 0.075, 0.04),
    ("0030000003", "柳湾村1号变", 35.0, 0.000, 0.120, 0.16),
    ("0030000004", "新苑小区变", 130.0, 0.060, 0.015, 0.02),
    ("0030000005", "石桥村3号变", 40.0, 0.000, 0.090, 0.14),
)


def drift(rng: np.random.Generator, length: int, memory: float) -> Floats:
    """Noise of unit variance that keeps `memory` of its last value."""
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=length))


def weather(rng: np.random.Generator) -> pd.DataFrame:
    warmth = 3.5 * np.sin((TIMES.hour.to_numpy() - 9) * np.pi / 12) + 3 * drift(rng, len(TIMES), 0.96)
    humidity = np.clip(68 - 2.6 * warmth + 7 * drift(rng, len(TIMES), 0.96), 20, 100)
    return pd.DataFrame({c.TIME: TIMES, c.TEMPERATURE_C: (27 + warmth).round(1), c.HUMIDITY_PCT: humidity.round()})


def area_tables(
    rng: np.random.Generator, area: tuple[str, str, float, float, float, float], temperature_c: Floats
) -> tuple[pd.DataFrame, pd.DataFrame]:
    area_id, name, mean_kw, per_degree, resistance_ohm, spread = area
    hours, steps = TIMES.hour.to_numpy(), len(TIMES)
    habit = 0.85 + 0.2 * np.exp(-(((hours - 11) / 3) ** 2)) + 0.45 * np.exp(-(((hours - 19) / 2.5) ** 2))
    power_kw = mean_kw * habit * np.exp(per_degree * (temperature_c - 27) + 0.13 * drift(rng, steps, 0.88))
    tilt = np.repeat(np.minimum(np.abs(0.15 + spread * drift(rng, DAYS, 0.3)), 0.6), 24)
    shares = np.array([1 + tilt, np.ones(steps), 1 - tilt]) * (1 + 0.02 * rng.normal(size=(3, steps)))
    currents_a = power_kw * 1000 / (3 * 225 * 0.94) * shares
    source_v = 236 + 0.7 * drift(rng, steps, 0.9)
    voltages_v = source_v - 8 * currents_a / currents_a.mean() + 0.15 * rng.normal(size=(3, steps))
    curves = {
        c.AREA_ID: area_id,
        c.TIME: TIMES,
        **dict(zip(c.PHASE_VOLTAGES_V, voltages_v.round(1), strict=True)),
        **dict(zip(c.PHASE_CURRENTS_A, currents_a.round(1), strict=True)),
        c.POWER_KW: power_kw.round(2),
        c.FORWARD_READING: (rng.integers(2_000, 9_000) + np.cumsum(power_kw) / MULTIPLIER).round(2),
        "综合倍率": MULTIPLIER,
    }
    neutral_a = np.abs(np.exp(2j * np.pi * np.arange(3) / 3) @ currents_a)
    lost_kw = resistance_ohm * ((currents_a**2).sum(axis=0) + 2 * neutral_a**2) / 1000
    supply_kwh, lost_kwh = (values.reshape(DAYS, 24).sum(axis=1) for values in (power_kw, lost_kw))
    sales_kwh = supply_kwh * (1 + 0.001 * rng.normal(size=DAYS)) - lost_kwh
    loss = {
        c.AREA_ID: area_id,
        c.AREA_NAME: name,
        c.DATE: TIMES[::24],
        c.SUPPLY_KWH: supply_kwh.round(2),
        c.SALES_KWH: sales_kwh.round(2),
    }
    return pd.DataFrame(curves), pd.DataFrame(loss)


def write_sample(folder: Path) -> None:
    rng = np.random.default_rng(2026)
    shared = weather(rng)
    curves, losses = zip(*(area_tables(rng, area, shared[c.TEMPERATURE_C].to_numpy()) for area in AREAS), strict=True)
    folder.mkdir(parents=True, exist_ok=True)
    frames = {"气象": shared, "配变曲线": pd.concat(curves), "台区日线损": pd.concat(losses)}
    for name, frame in frames.items():
        date_format = "%Y-%m-%d" if c.DATE in frame else "%Y-%m-%d %H:%M"
        path = folder / f"{name}（模拟数据）.csv"
        frame.to_csv(path, index=False, encoding="utf-8-sig", date_format=date_format, lineterminator="\n")


if __name__ == "__main__":
    write_sample(SAMPLES / "trend")
