"""A sound 台区, the defects that can be planted in it, and their mending."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator

from core.analyses.voltage.diagnosis import Cause
from core.arrays import Bools, Floats, Ints
from tools.simulator.feeder import draw_feeder
from tools.simulator.flow import THREE_PHASE, Grid
from tools.simulator.households import Library
from tools.simulator.style import Style
from tools.simulator.weather import Weather, wander

RATINGS_KVA = np.array([10, 20, 30, 50, 63, 80, 100, 125, 160, 200, 250, 315, 400, 500, 630, 800])
MENDED_SOURCE_V = 230.0
MENDED_POWER_FACTOR = 0.95
MENDED_HOUSEHOLD_KVA = 2.3  # the next standard rating then gives 2.3 to 3
TWO_HOURS = 8


def draw_sound_grid(rng: Generator, style: Style, library: Library, weather: Weather, loads_kw: Floats) -> Grid:
    """A 台区 that is within every limit."""
    customers, readings = loads_kw.shape
    mean_kw = loads_kw.mean(axis=1)
    # Large customers are the likelier to have three phases.
    three_phase = rng.random(customers) < style.three_phase_share * (mean_kw / mean_kw.mean()) ** 1.5
    needed_kva = max(customers * rng.uniform(2.0, 2.8), _sustained_kw(loads_kw) / 0.72)
    has_pv = rng.random(customers) < (rng.random() < style.pv_share) * rng.uniform(0.02, 0.22)
    sag_v = style.source_dip_v * rng.uniform(0.5, 1.5) * (library.county_load.ravel() - 0.5)
    drift_v = rng.uniform(0.1, 0.8) * wander(rng, (readings,), 0.95)
    return Grid(
        feeder=draw_feeder(rng, style, loads_kw.max(axis=1)),
        radius_m=round(rng.uniform(*style.radius_m)),
        trunk_mm2=int(rng.choice(style.trunks_mm2)),
        lateral_mm2=style.lateral_mm2,
        reactance_ohm_km=style.reactance_ohm_km * rng.uniform(0.85, 1.15),
        neutral_ratio=style.neutral_ratio,
        capacity_kva=_rating_for(needed_kva),
        transformer_pu=complex(rng.uniform(0.010, 0.015), rng.uniform(0.036, 0.042)),
        zero_sequence_ratio=rng.uniform(3, 8) if rng.random() < style.yyn_share else 1.0,
        source_v=style.source_v + rng.uniform(-3.5, 3.5) - sag_v + drift_v,
        phases=_spread_phases(rng, mean_kw, three_phase, rng.dirichlet(np.full(3, 400.0))),
        loads_kw=loads_kw,
        load_scale=1.0,
        power_factor=style.power_factor + rng.uniform(-0.02, 0.02),
        reactive_spread=rng.uniform(0.75, 1.25, int(customers)),
        pv_kw=has_pv * rng.uniform(3, 12, int(customers)),
        sunshine=weather.sunshine.ravel(),
    )


def plant(rng: Generator, grid: Grid, cause: Cause, severity: float) -> Grid:
    """Take one thing past its limit: barely at severity 0, grossly at 1."""

    def between(mildest: float, worst: float) -> float:
        return mildest + severity * (worst - mildest)

    match cause:
        case Cause.OUTLET:
            # A wrong tap lowers the whole day; a long 10 kV line sags with the load.
            load = grid.loads_kw.sum(axis=0)
            sag_v = rng.choice([0.0, 1.0]) * rng.uniform(0, 10) * (load - load.mean()) / np.ptp(load)
            return replace(grid, source_v=grid.source_v - grid.source_v.mean() + between(221, 198) - sag_v)
        case Cause.REACTIVE:
            return replace(grid, power_factor=between(0.88, 0.56))
        case Cause.IMBALANCE:
            heavy, split = between(0.43, 0.88), rng.uniform(0.15, 0.5)
            shares = rng.permutation([heavy, (1 - heavy) * split, (1 - heavy) * (1 - split)])
            three_phase = (grid.phases == THREE_PHASE) & (rng.random(len(grid.phases)) < 0.5)
            return replace(grid, phases=_spread_phases(rng, grid.loads_kw.mean(axis=1), three_phase, shares))
        case Cause.OVERLOAD:
            wanted_kw = between(0.8, 1.4) * grid.capacity_kva * MENDED_POWER_FACTOR
            return replace(grid, load_scale=float(np.clip(wanted_kw / _sustained_kw(grid.loads_kw), 1.6, 5.0)))
        case Cause.CAPACITY:
            wanted_kva = len(grid.phases) * 1.9 * (0.5 / 1.9) ** severity
            return replace(grid, capacity_kva=int(RATINGS_KVA[max(np.searchsorted(RATINGS_KVA, wanted_kva) - 1, 0)]))
        case Cause.RADIUS:
            return replace(grid, radius_m=round(540 * (1600 / 540) ** severity))
        case Cause.TRUNK:
            return replace(grid, trunk_mm2=(50, 35, 25, 16)[np.searchsorted([0.2, 0.5, 0.85], severity)])


def mend(grid: Grid, sound: Grid, style: Style, cause: Cause) -> Grid:
    """Make one thing as in the county's sound 台区. `sound` is the same 台区 before anything was planted."""
    match cause:
        case Cause.OUTLET:
            return replace(grid, source_v=sound.source_v - sound.source_v.mean() + MENDED_SOURCE_V)
        case Cause.REACTIVE:
            return replace(grid, power_factor=max(grid.power_factor, MENDED_POWER_FACTOR))
        case Cause.IMBALANCE:
            return replace(grid, phases=_balanced_phases(grid))
        case Cause.OVERLOAD:
            return replace(grid, load_scale=min(style.household_kw / float(grid.loads_kw.mean()), grid.load_scale))
        case Cause.CAPACITY:
            return replace(grid, capacity_kva=_rating_for(MENDED_HOUSEHOLD_KVA * len(grid.phases)))
        case Cause.RADIUS:
            return replace(grid, radius_m=sum(style.radius_m) / 2)
        case Cause.TRUNK:
            return replace(grid, trunk_mm2=int(np.median(style.trunks_mm2)))


def _rating_for(needed_kva: float) -> int:
    return int(RATINGS_KVA[np.searchsorted(RATINGS_KVA[:-1], needed_kva)])


def _sustained_kw(loads_kw: Floats) -> float:
    """The highest total that holds for two hours."""
    return float(sliding_window_view(loads_kw.sum(axis=0), TWO_HOURS).min(axis=1).max())


def _spread_phases(rng: Generator, mean_kw: Floats, three_phase: Bools, shares: Floats) -> Ints:
    """Connect the single-phase customers, largest first, so that the phases carry about these shares."""
    phases = np.full(len(mean_kw), THREE_PHASE)
    room_kw = list(shares * mean_kw[~three_phase].sum())
    for customer in np.argsort(-mean_kw * rng.uniform(0.6, 1.4, len(mean_kw))):
        if not three_phase[customer]:
            phase = phases[customer] = room_kw.index(max(room_kw))
            room_kw[phase] -= mean_kw[customer]
    return phases


def _balanced_phases(grid: Grid) -> Ints:
    """From the far ends inwards, each customer goes to the phase that is lightest on its way to the outlet."""
    feeder, mean_kw, phases = grid.feeder, grid.loads_kw.mean(axis=1), grid.phases.copy()
    paths = np.zeros((len(feeder.parents) + 1, len(feeder.parents)))
    for span, parent in enumerate(feeder.parents):
        paths[span + 1] = paths[parent]
        paths[span + 1, span] = 1
    carried_kw = np.zeros((len(feeder.parents), 3))
    for customer in np.lexsort((-mean_kw, -feeder.reach)):
        if phases[customer] != THREE_PHASE:
            path = paths[feeder.nodes[customer]]
            phases[customer] = ((path * feeder.lengths) @ carried_kw).argmin()
            carried_kw[:, phases[customer]] += path * mean_kw[customer]
    return phases
