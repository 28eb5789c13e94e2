"""The optimum against a full numpy grid, and the whole analysis at several lengths of record.

python -m tools.benchmarks.reservoir_speed [FOLDER of plants' workbooks]
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from core.algorithms.reservoir.limits import months_of
from core.algorithms.reservoir.optimum import GRID_STATES, optimise_span, path_worth_kwh
from core.algorithms.reservoir.plant import HOUR_S, MONTH_S, Plant
from core.analyses.reservoir.inputs.site import read_site
from core.analyses.reservoir.params import ReservoirParams
from core.analyses.reservoir.record import RESERVOIR
from core.arrays import Floats
from core.importing.load import load_tables
from core.progress import Progress
from core.tables import Tables
from tools.benchmarks.timing import best_of, print_ratio
from tools.make_reservoir_sample import sample_sheets

PLANTS = Path(__file__).resolve().parents[3] / "shared" / "data" / "reservoirs"


def plants() -> Iterator[tuple[str, Tables]]:
    for path in sorted(Path(sys.argv[1] if len(sys.argv) > 1 else PLANTS).glob("*.xlsx")):
        yield path.stem, load_tables([path], Progress())


def full_grid_kwh(plant: Plant, inflow_m3s: Floats, states: int = 301) -> float:
    """The textbook method, vectorised: every pair of states in every month, from full to full."""
    units, grid = plant.hydraulics, np.linspace(plant.dead_m3, plant.full_m3, states)
    upstream_m = plant.level_m((grid[:, None] + grid) / 2) - units.head_loss_m
    drawn_m3 = grid[:, None] - grid
    ahead = np.where(grid == plant.full_m3, 0.0, -np.inf)
    for month, inflow in zip(months_of(inflow_m3s)[::-1], inflow_m3s.ravel()[::-1], strict=True):
        release = inflow + drawn_m3 / MONTH_S[month]
        head = upstream_m - np.interp(release, units.tailwater_m[0], units.tailwater_m[1])
        output = np.minimum(units.coefficient * np.minimum(release, units.turbine_m3s) * head, units.installed_kw)
        if units.expected_kw.shape[1] > 1:
            output = np.minimum(output, np.interp(head, units.expected_kw[0], units.expected_kw[1]))
        ahead[(grid < plant.lowest_m3[month]) | (grid > plant.highest_m3[month])] = -np.inf
        allowed = (release >= plant.least_m3s[month]) & (release <= plant.most_m3s[month])
        ahead = np.where(allowed, output * (MONTH_S[month] / HOUR_S) + ahead, -np.inf).max(axis=1)
    return float(ahead[-1])


def optimum_kwh(plant: Plant, inflow_m3s: Floats) -> float:
    path = optimise_span(plant, inflow_m3s, plant.full_m3, 0.0, Progress(), GRID_STATES, yearly=False)
    return path_worth_kwh(plant, inflow_m3s, path, 0.0)


def main() -> None:
    for name, tables in (*plants(), ("simulated", Tables(reservoir=sample_sheets(seed=7, years=100)))):
        site, _ = read_site(tables.reservoir)
        ours, grid = (partial(solver, site.plant, site.inflow_m3s) for solver in (optimum_kwh, full_grid_kwh))
        scale = 1e4 * len(site.inflow_m3s)
        print(f"{name}: ours {ours() / scale:,.1f}, grid {grid() / scale:,.1f} 万kWh a year")
        print_ratio(name, best_of(ours, 7), "301-state numpy grid", best_of(grid))
    RESERVOIR.execute(Tables(reservoir=sample_sheets()), ReservoirParams(), Progress())
    for years in (10, 100, 1000):
        job = partial(RESERVOIR.execute, Tables(reservoir=sample_sheets(8, years)), ReservoirParams(), Progress())
        print(f"whole analysis, {years} simulated years: {best_of(job, 2):.2f} s")


if __name__ == "__main__":
    main()
