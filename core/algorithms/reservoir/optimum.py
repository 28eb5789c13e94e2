"""The best operation of a known inflow series, by dynamic programming.

A coarse grid finds the shape of the path. A corridor of a few states around it then moves and narrows (discrete
differential dynamic programming), which is faster and more exact than one fine grid.
"""

import numpy as np
from numba import njit

from core.algorithms.reservoir.limits import Tube, feasible_path, months_of, rounding_m3, tube_around
from core.algorithms.reservoir.plant import (
    HOUR_S,
    MONTH_S,
    Hydraulics,
    Plant,
    generate,
    operate,
    penalised_kw,
    worth_kwh,
)
from core.arrays import Floats
from core.progress import Tick

GRID_STATES = 21
_CORRIDOR = np.array([0.0, -1.0, 1.0, -2.0, 2.0])  # the path itself is first, so that it wins ties
_FINEST = 1e-5  # the last corridor, as a share of a mean month's inflow or of the usable storage
_WORTH_ANOTHER_PASS = 1e-6  # of the installed capacity's energy
_MOST_PASSES = 30  # at one width


def optimise(
    plant: Plant, inflow_m3s: Floats, like_m3: Floats, penalty: float, tick: Tick, states: int = GRID_STATES
) -> Floats:
    """The best storages with the start and end of the path `like_m3`. They are never worse than that path."""
    tube = tube_around(plant, inflow_m3s, like_m3)
    grid = np.column_stack([np.linspace(tube.high_m3, tube.low_m3, states, axis=1), like_m3])
    path, worth = best_on_grid(plant, inflow_m3s, tube, grid, penalty)
    usable = plant.full_m3 - plant.dead_m3
    scale = np.clip(inflow_m3s.mean() * MONTH_S.mean(), usable / 1000, usable)
    widest = usable / (states - 1) / 2
    widths = widest / 2.0 ** np.arange(np.ceil(np.log2(widest / scale / _FINEST)) + 1)
    enough = _WORTH_ANOTHER_PASS * plant.hydraulics.installed_kw * MONTH_S.mean() / HOUR_S * inflow_m3s.size
    for done, width in enumerate(widths):
        for _ in range(_MOST_PASSES):
            tick(done / len(widths))
            grid = np.clip(path[:, None] + width * _CORRIDOR, tube.low_m3[:, None], tube.high_m3[:, None])
            before = worth
            path, worth = best_on_grid(plant, inflow_m3s, tube, grid, penalty)
            if worth - before <= enough:
                break
    return path


def optimise_span(
    plant: Plant, inflow_m3s: Floats, start_m3: float, penalty: float, tick: Tick, states: int, *, yearly: bool
) -> Floats:
    """The best storages that come back to `start_m3`, or as near as they can: at the end, or every December."""
    spans = np.split(inflow_m3s, len(inflow_m3s) if yearly else 1)
    path = [start_m3]
    for done, span in enumerate(spans):

        def tick_span(fraction: float, done: int = done) -> None:
            tick((done + fraction) / len(spans))

        like = feasible_path(plant, span, path[-1], start_m3)
        path.extend(optimise(plant, span, like, penalty, tick_span, states)[1:])
    return np.array(path)


def path_worth_kwh(plant: Plant, inflow_m3s: Floats, path_m3: Floats, penalty: float) -> float:
    months = months_of(inflow_m3s)
    output_kw = operate(plant, months, path_m3[:-1], path_m3[1:], inflow_m3s.ravel()).output_kw
    return float(worth_kwh(plant, months, output_kw, penalty).sum())


def best_on_grid(plant: Plant, inflow_m3s: Floats, tube: Tube, grid_m3: Floats, penalty: float) -> tuple[Floats, float]:
    """The best path through one state of each row of the grid, and its worth in kWh."""
    slack = rounding_m3(plant)
    steps = np.array(
        [inflow_m3s.ravel(), MONTH_S[months_of(inflow_m3s)], tube.least_gain_m3 - slack, tube.most_gain_m3 + slack]
    )
    return _best_path(plant.hydraulics, steps, np.ascontiguousarray(grid_m3), plant.firm_kw, float(penalty))


@njit(cache=True, nogil=True)
def _best_path(plant: Hydraulics, steps: Floats, grid: Floats, firm_kw: float, penalty: float) -> tuple[Floats, float]:
    count, states = steps.shape[1], grid.shape[1]
    ahead = np.zeros((count + 1, states))
    choice = np.zeros((count, states), np.int64)
    for step in range(count - 1, -1, -1):
        inflow, per_second, hours = steps[0, step], 1 / steps[1, step], steps[1, step] / HOUR_S
        for state in range(states):
            start, best = grid[step, state], -np.inf
            for following in range(states):
                end = grid[step + 1, following]
                if steps[2, step] <= end - start <= steps[3, step]:
                    output = generate(plant, (start + end) / 2, inflow + (start - end) * per_second)[2]
                    worth = penalised_kw(output, firm_kw, penalty) * hours + ahead[step + 1, following]
                    if worth > best:
                        best, choice[step, state] = worth, following
            ahead[step, state] = best
    path = np.empty(count + 1)
    path[0], state = grid[0, 0], 0
    for step in range(count):
        state = choice[step, state]
        path[step + 1] = grid[step + 1, state]
    return path, ahead[0, 0]
