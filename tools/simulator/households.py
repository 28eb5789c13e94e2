"""Customers' loads: each day's energy, spread over the day by a shape from the county's library.

Drawing every reading afresh would cost more than the power flow. Energies are drawn for each customer, so two
customers who share shapes still differ from day to day.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from core.arrays import Bools, Floats, Ints
from tools.simulator.style import Style
from tools.simulator.weather import SLOTS, Weather, bump, wander

HABITS = ("evening", "daytime", "valley", "steady", "erratic")
HOUSEHOLDS = 240
DAYS_EACH = 16
WEEKEND_FACTORS = np.array([1.1, 0.75, 1.0, 1.0, 0.9])


@dataclass(frozen=True, eq=False)
class Library:
    shapes: Floats  # household x sample day x slot, each day with mean 1
    habits: Ints  # positions in HABITS
    heat: Floats  # each day's degrees above the period's mean
    weekend: Bools
    county_load: Floats  # day x slot, from 0 at its lightest to 1 at its peak


def draw_library(rng: Generator, style: Style, weather: Weather, weekend: Bools) -> Library:
    habits = rng.choice(len(HABITS), HOUSEHOLDS, p=style.habit_shares)
    # Off-peak heaters and chargers start together when the tariff changes.
    tariff_h = rng.uniform(22, 27)
    shapes = np.array([_days_of(rng, HABITS[habit], style.spikiness, tariff_h) for habit in habits], np.float32)
    heat = weather.temperature_c.mean(axis=1) - weather.temperature_c.mean()
    # Other customers share the 10 kV line, so its peak is not quite these households'.
    usual = shapes.mean(axis=(0, 1)) + rng.uniform(0, 1) * bump(rng.uniform(10, 20), 3.0)
    county_load = np.exp(0.03 * heat)[:, None] * usual
    return Library(shapes, habits, heat, weekend, (county_load - county_load.min()) / np.ptp(county_load))


def draw_loads_kw(rng: Generator, library: Library, households: Ints, mean_kw: Floats) -> Floats:
    """Customer x reading."""
    count, days = len(households), len(library.heat)
    cooling = rng.uniform(0.0, 0.06, (count, 1)) * library.heat
    mood = rng.uniform(0.1, 0.3, (count, 1)) * wander(rng, (count, days), 0.4)
    week = np.where(library.weekend, WEEKEND_FACTORS[library.habits[households], None], 1.0)
    daily_kw = (mean_kw[:, None] * np.exp(cooling + mood) * week).astype(np.float32)
    shapes = library.shapes[households[:, None], rng.integers(DAYS_EACH, size=(count, days))]
    shapes *= daily_kw[:, :, None]
    return shapes.reshape(count, days * SLOTS)


def _days_of(rng: Generator, habit: str, spikiness: float, tariff_h: float) -> Floats:
    usual = _usual_day(rng, habit, tariff_h)
    usual /= usual.mean()
    burst_share = {"steady": 0.2 * spikiness, "erratic": 0.85}.get(habit, spikiness)
    count, longest = (2, 12) if habit == "erratic" else (rng.integers(5, 14), 6)
    starts = rng.choice(SLOTS, (DAYS_EACH, count, 1), p=usual / SLOTS)
    running = (np.arange(SLOTS) - starts) % SLOTS < rng.integers(1 + longest // 4, longest + 1, starts.shape)
    bursts = (running * rng.uniform(0.5, 1.5, starts.shape)).sum(axis=1)
    base = usual * np.exp((0.08 if habit == "steady" else 0.25) * wander(rng, (DAYS_EACH, SLOTS), 0.7))
    return (1 - burst_share) * base / base.mean(1, keepdims=True) + burst_share * bursts / bursts.mean(1, keepdims=True)


def _usual_day(rng: Generator, habit: str, tariff_h: float) -> Floats:
    meals = sum(
        rng.uniform(0.5, 1.5) * height * bump(rng.normal(hour, 0.6), width_h)
        for hour, width_h, height in ((7.0, 0.8, 0.4), (12.0, 1.1, 0.7), (19.5, 1.9, 1.3))
    )
    match habit:
        case "evening":
            return np.asarray(0.3 + meals)
        case "daytime":
            return 0.15 + bump(rng.normal(10, 0.5), 1.6) + bump(rng.normal(15.5, 0.5), 1.9)
        case "valley":
            return 0.25 + 0.3 * meals + rng.uniform(1, 3) * bump(tariff_h + rng.uniform(1, 3), rng.uniform(0.8, 2))
        case "steady":
            return np.asarray(1.0 + 0.1 * meals)
        case _:
            return 0.3 + bump(rng.uniform(6, 20), 4.0)
