import itertools

import numpy as np
import pytest
from scipy.optimize import linprog

from core.algorithms.reservoir.limits import breaches, feasible_path, tube_around
from core.algorithms.reservoir.optimum import best_on_grid, optimise, optimise_span
from core.algorithms.reservoir.plant import Hydraulics, curve, end_for_output, operate, start_for_output
from tests.reservoir.plants import SECONDS, flat_plant, no_tick, plain_output_kw, plain_worth_kwh, random_plant
from tools.benchmarks.reservoir_speed import full_grid_kwh


def test_a_month_worked_by_hand():
    # April: 30 days. Drawing 2.592e7 m³ adds 10 m³/s; the mean storage of 5e7 m³ stands at 105 m.
    run = operate(flat_plant(), 3, np.array(6.296e7), np.array(3.704e7), np.array([5.0, 50.0]))
    assert run.release_m3s == pytest.approx([15, 60])
    assert run.head_m == pytest.approx([55, 55])
    assert run.output_kw == pytest.approx([8 * 15 * 55, 8 * 40 * 55])


@pytest.mark.parametrize("seed", range(5))
def test_output_equals_the_plain_formula(seed):
    plant, inflow = random_plant(seed, 20)
    start, end = np.sort(np.random.default_rng(seed).uniform(plant.dead_m3, plant.full_m3, (2, 20, 12)), axis=0)[::-1]
    months = np.arange(12)
    expected = plain_output_kw(plant, months, start, end, inflow)
    assert operate(plant, months, start, end, inflow).output_kw == pytest.approx(expected)


def test_solving_the_water_balance_for_an_output():
    plant, start, within = flat_plant(), np.array(6.296e7), (np.array(0.0), np.array(7e7))
    assert end_for_output(plant, 3, start, 5.0, 6600, within) == pytest.approx(3.704e7)
    assert start_for_output(plant, 3, np.array(3.704e7), 5.0, 6600) == pytest.approx(6.296e7)
    assert start_for_output(plant, 3, np.array(9.9e7), 5.0, 6600) == np.inf
    # More than the units can give: the turbines run full and nothing is spilt.
    assert end_for_output(plant, 3, start, 30.0, 1e9, within) == pytest.approx(6.296e7 - 10 * SECONDS[3])


def test_a_drowned_turbine_is_not_given_more_water():
    # The tailwater rises 1 m per m³/s, so output peaks near 28 m³/s and is nothing at 60.
    units = flat_plant().hydraulics._asdict() | {"tailwater_m": curve(np.array([0, 100.0]), np.array([50, 150.0]))}
    plant = flat_plant(hydraulics=Hydraulics(**units | {"turbine_m3s": np.inf}))
    end = end_for_output(plant, 3, np.array(1e8), 20.0, 15_000, (np.array(0.0), np.array(1e8)))
    best = plain_output_kw(plant, 3, 1e8, np.linspace(0, 1e8, 1000), 20.0).max()
    assert plain_output_kw(plant, 3, 1e8, end, 20.0) == pytest.approx(best, rel=0.01)


@pytest.mark.parametrize("penalty", [0, 3])
@pytest.mark.parametrize("seed", range(12))
def test_equals_exhaustive_search(seed, penalty):
    plant, inflow = random_plant(seed, 1)
    inflow = inflow[:, :6]
    like = feasible_path(plant, inflow, plant.highest_m3[-1], plant.highest_m3[5])
    if np.any(breaches(plant, np.arange(6), like[:-1], like[1:], inflow[0])):
        inflow = np.full_like(inflow, inflow.mean() * 2).clip(max=plant.most_m3s[0] / 2)
        like = feasible_path(plant, inflow, plant.highest_m3[-1], plant.highest_m3[5])
    grid = np.column_stack(
        [np.linspace(plant.lowest_m3[np.arange(-1, 6)], plant.highest_m3[np.arange(-1, 6)], 5).T, like]
    )
    grid[0], grid[-1] = like[0], like[-1]
    paths = np.array([(like[0], *middle, like[-1]) for middle in itertools.product(*grid[1:-1])])
    best = plain_worth_kwh(plant, inflow, paths, penalty).max()
    assert np.isfinite(best)

    path, worth = best_on_grid(plant, inflow, tube_around(plant, inflow, like), grid, penalty)
    assert worth == pytest.approx(best, rel=1e-12)
    assert plain_worth_kwh(plant, inflow, path, penalty) == pytest.approx(best, rel=1e-12)
    refined = optimise(plant, inflow, like, penalty, no_tick)
    assert plain_worth_kwh(plant, inflow, refined, penalty) >= best - 1e-9 * abs(best)


def limits_can_hold(plant, inflow, start):
    """By linear programming, in units of the full storage."""
    months, unit = np.arange(inflow.size) % 12, plant.full_m3
    gain = np.eye(inflow.size) - np.eye(inflow.size, k=-1)
    water = inflow.ravel() * SECONDS[months] + start * (np.arange(inflow.size) == 0)
    least, most = (np.minimum(flow[months], 1e9) * SECONDS[months] for flow in (plant.least_m3s, plant.most_m3s))
    bounds = np.column_stack([plant.lowest_m3[months], plant.highest_m3[months]]) / unit
    ceilings = np.r_[water - least, most - water] / unit
    return linprog(np.zeros(inflow.size), np.vstack([gain, -gain]), ceilings, bounds=bounds).success


def test_limits_are_breached_only_where_no_path_keeps_them():
    outcomes = []
    for seed in range(60):
        plant, inflow = random_plant(seed, 4)
        path = optimise_span(plant, inflow, plant.highest_m3[-1], 1.0, no_tick, 21, yearly=False)
        outcomes.append(limits_can_hold(plant, inflow, path[0]))
        assert np.isfinite(plain_worth_kwh(plant, inflow, path, 0)) == outcomes[-1], seed
    assert 5 < sum(outcomes) < 55


@pytest.mark.parametrize("seed", [1, 2, 3, 5, 6, 8])
def test_no_less_energy_than_a_fine_grid(seed):
    plant, inflow = random_plant(seed, 5)
    plant.highest_m3[-1], plant.least_m3s[:], plant.most_m3s[:] = plant.full_m3, 0, np.inf
    inflow[-1] *= 3  # enough to end full
    path = optimise_span(plant, inflow, plant.full_m3, 0.0, no_tick, 21, yearly=False)
    assert np.isfinite(grid_kwh := full_grid_kwh(plant, inflow))
    assert plain_worth_kwh(plant, inflow, path, 0) >= grid_kwh * (1 - 1e-9)


def test_yearly_optima_end_where_they_start():
    plant, inflow = flat_plant(), np.random.default_rng(0).uniform(2, 70, (6, 12))
    yearly, whole = (optimise_span(plant, inflow, 1e8, 0, no_tick, 21, yearly=yearly) for yearly in (True, False))
    assert (yearly[::12] == 1e8).all()
    assert plain_worth_kwh(plant, inflow, yearly, 0) < plain_worth_kwh(plant, inflow, whole, 0)
