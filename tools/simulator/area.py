"""One simulated 台区: what happens in it, what its meters show, and why its voltage is low."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from power_grid_model.errors import PowerGridError  # type: ignore[attr-defined]

from core.analyses.voltage.diagnosis import Cause
from core.arrays import Bools, Floats, Ints
from tools.simulator.design import draw_sound_grid, mend, plant
from tools.simulator.flow import THREE_PHASE, Flow, Grid, solve
from tools.simulator.households import HOUSEHOLDS, Library, draw_library, draw_loads_kw
from tools.simulator.style import Style, draw_style
from tools.simulator.weather import SLOTS, Weather, draw_weather

CAUSES = tuple(Cause)
LOW_V = 198.0
EASINGS = 5
SHORTEST_M = 100
COLLAPSE_V = 135.0  # a 台区 this bad would have been rebuilt
EVENT_READINGS = 4
MENDED_READINGS = 48
MEAN_CUSTOMERS = 76
MOST_DRAWS = 200
# Defects that seldom make the voltage low are planted more often, so that each is some 台区's main cause.
DEFECT_SHARES = np.array([0.10, 0.16, 0.14, 0.12, 0.20, 0.14, 0.14])


@dataclass(frozen=True, eq=False)
class Setting:
    """What the 台区 of one county share."""

    style: Style
    weather: Weather
    library: Library


@dataclass(frozen=True, eq=False)
class Area:
    grid: Grid
    sound: Grid  # before the defects
    defects: tuple[Cause, ...]
    habits: Ints
    watched: Ints  # the customers who have voltage curves
    flow: Flow  # the truth
    metered: Flow  # with noise, rounding and gaps


@dataclass(frozen=True)
class Answer:
    low_customers: tuple[int, ...]  # positions in Area.watched
    # The volts by which mending each cause lifts the low readings, largest first. Empty unless the 台区 is low.
    gains_v: dict[Cause, float]


def draw_setting(rng: Generator, weekend: Bools) -> Setting:
    style, weather = draw_style(rng), draw_weather(rng, len(weekend))
    return Setting(style, weather, draw_library(rng, style, weather, weekend))


def draw_defects(rng: Generator) -> tuple[Cause, ...]:
    count = rng.choice([1, 2, 3], p=[0.5, 0.38, 0.12])
    return tuple(CAUSES[index] for index in sorted(rng.choice(len(CAUSES), count, replace=False, p=DEFECT_SHARES)))


def draw_area(rng: Generator, setting: Setting, defects: tuple[Cause, ...], first_share: float = 0.0) -> Area:
    """`first_share` makes customer 0 use that share of the 台区's energy, for planting a theft worth finding."""
    style, library = setting.style, setting.library
    draws = 0
    while True:
        draws += 1
        # In a heavily loaded county some mixes of defects always collapse the voltage.
        if draws % MOST_DRAWS == 0:
            defects = defects[:-1]
        customers = int(np.clip(rng.gamma(4.5, MEAN_CUSTOMERS / 4.5), 12, 220))
        households = rng.integers(HOUSEHOLDS, size=customers)
        sizes = np.exp(style.size_spread * np.clip(rng.standard_normal(customers), -2.5, 2.2))
        sizes *= style.household_kw * np.exp(rng.normal(0, style.load_spread) - style.size_spread**2 / 2)
        if first_share:
            sizes[0] = sizes[1:].sum() * first_share / (1 - first_share)
        sound = draw_sound_grid(rng, style, library, setting.weather, draw_loads_kw(rng, library, households, sizes))
        severities = rng.random(len(defects))
        for _ in range(EASINGS):
            grid = sound
            for cause, severity in zip(defects, severities, strict=True):
                grid = plant(rng, grid, cause, severity)
            watched = _choose_watched(rng, style, grid)
            if flow := _solve_if_livable(grid, sound, watched):
                metered = _meter(rng, style, flow)
                if defects or not _has_event(_voltages(metered)).any():
                    return Area(grid, sound, defects, library.habits[households], watched, flow, metered)
            # Nobody would have left it so: try shorter lines and milder defects.
            sound = replace(sound, radius_m=round(max(0.75 * sound.radius_m, SHORTEST_M)))
            severities *= 0.75


def find_answer(area: Area, style: Style, curve_days: int) -> Answer:
    """Judge the last days, whose curves are exported."""
    first = area.flow.power_kw.size - curve_days * SLOTS
    volts = _voltages(area.metered)[:, first:]
    low = volts < LOW_V
    has_event = _has_event(volts)
    if not has_event.any():
        return Answer((), {})
    readings = np.flatnonzero(low.any(axis=0))
    readings = readings[:: -(-len(readings) // MENDED_READINGS)]
    before_v = _voltages(area.flow)[:, first + readings]
    gains_v = {}
    for cause in area.defects:
        gains_v[cause] = 0.0
        with suppress(PowerGridError):  # moving customers between phases can make one lateral worse
            after_v = _voltages(solve(mend(area.grid, area.sound, style, cause), area.watched, first + readings))
            gains_v[cause] = float((after_v - before_v)[low[:, readings]].mean())
    ranked = dict(sorted(gains_v.items(), key=lambda item: -item[1]))
    return Answer(tuple(np.flatnonzero(has_event[3:]).tolist()), ranked)


def _solve_if_livable(grid: Grid, sound: Grid, watched: Ints) -> Flow | None:
    """None if the voltage collapses, or would be low even without the defects. The peaks tell that cheaply."""
    peaks = np.argsort(grid.loads_kw.sum(axis=0))[-EVENT_READINGS:]
    try:
        if solve(sound, watched, peaks).customer_v.mean(axis=1).min() < LOW_V:
            return None
        if grid is not sound and solve(grid, watched, peaks).customer_v.min() < COLLAPSE_V:
            return None
        flow = solve(grid, watched)
    except PowerGridError:
        return None
    return flow if flow.customer_v.min() > COLLAPSE_V else None


def _has_event(volts: Floats) -> Bools:
    return np.asarray(sliding_window_view(volts < LOW_V, EVENT_READINGS, axis=1).all(axis=2).sum(axis=1) > 0)


def _voltages(flow: Flow) -> Floats:
    return np.vstack([flow.outlet_v, flow.customer_v])


def _choose_watched(rng: Generator, style: Style, grid: Grid) -> Ints:
    """Single-phase customers, taken from the phases in turn."""
    merit = rng.random(len(grid.phases)) * (0.15 if style.monitors_ends else 2.0) + grid.feeder.reach
    order = np.argsort(-merit)
    turn = np.zeros(len(order))
    for phase in range(3):
        on_phase = grid.phases[order] == phase
        turn[on_phase] = np.arange(on_phase.sum())
    turn[grid.phases[order] == THREE_PHASE] = len(order)
    return np.sort(order[np.argsort(turn, kind="stable")[: style.monitored]])


def _meter(rng: Generator, style: Style, flow: Flow) -> Flow:
    def read(values: Floats, noise: float | Floats, decimals: int) -> Floats:
        noisy = np.round(values + noise * rng.standard_normal(values.shape, np.float32), decimals).astype(np.float32)
        noisy[rng.random(values.shape, np.float32) < style.missing_share] = np.nan
        return noisy

    return replace(
        flow,
        outlet_v=read(flow.outlet_v, style.meter_noise_v, 1),
        customer_v=read(flow.customer_v, style.meter_noise_v, 1),
        current_a=read(flow.current_a, 0.005 * flow.current_a, 1),
        power_kw=read(flow.power_kw, 0.005 * flow.power_kw, 2),
        reactive_kvar=read(flow.reactive_kvar, 0.005 * flow.reactive_kvar, 2),
    )
