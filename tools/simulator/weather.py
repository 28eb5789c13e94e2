"""A summer's weather at 15 minutes: it drives cooling load and rooftop PV."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from core.arrays import Floats

SLOTS = 96
SLOT_H = 24 / SLOTS
HOURS = (np.arange(SLOTS) + 0.5) * SLOT_H


@dataclass(frozen=True, eq=False)
class Weather:
    """Each array is day x slot."""

    temperature_c: Floats
    humidity_pct: Floats
    sunshine: Floats  # PV output over its rating


def wander(rng: Generator, shape: tuple[int, ...], memory: float) -> Floats:
    """Noise of unit variance whose neighbours along the last axis correlate by `memory`."""
    shocks = rng.standard_normal(shape)
    shocks[..., 1:] *= np.sqrt(1 - memory**2)
    return lfilter([1.0], [1.0, -memory], shocks)


def bump(hour: float | Floats, width_h: float | Floats) -> Floats:
    """A bell over the day's slots that wraps round midnight."""
    distance_h = (HOURS - hour + 12) % 24 - 12
    return np.exp(-0.5 * (distance_h / width_h) ** 2)


def draw_weather(rng: Generator, days: int) -> Weather:
    clearness = np.clip(0.68 + 0.27 * wander(rng, (days,), 0.4), 0.12, 1.0)
    mean_c = rng.uniform(24, 28) + 2.6 * wander(rng, (days,), 0.7) + 3 * (clearness - 0.68)

    def smooth(daily: Floats) -> Floats:
        return np.interp((np.arange(days * SLOTS) + 0.5) / SLOTS, np.arange(days) + 0.5, daily).reshape(days, SLOTS)

    def flicker(memory: float) -> Floats:
        return wander(rng, (days * SLOTS,), memory).reshape(days, SLOTS)

    swing_c = smooth(2 + 4 * clearness) * np.cos((HOURS - 14.5) * np.pi / 12)
    sun = np.clip(np.sin((HOURS - 5.5) * np.pi / 13.5), 0, None) ** 1.5 * (HOURS > 5.5) * (HOURS < 19)
    cover = np.clip(clearness[:, None] + 0.15 * flicker(0.8), 0.05, 1.0)
    return Weather(
        temperature_c=smooth(mean_c) + swing_c + 0.4 * flicker(0.95),
        humidity_pct=np.clip(smooth(92 - 32 * clearness) - 3 * swing_c + 3 * flicker(0.95), 20, 100),
        sunshine=0.82 * sun * cover,
    )
