"""Trying policies on years that they were not learnt from.

Each is measured against an optimum with its own start and end storage, so emptying the reservoir earns nothing.
"""

from dataclasses import dataclass

import numpy as np

from core.algorithms.reservoir.optimum import optimise, path_worth_kwh
from core.algorithms.reservoir.plant import Plant
from core.algorithms.reservoir.simulation import simulate
from core.analyses.reservoir.inputs.site import Site
from core.analyses.reservoir.params import ReservoirParams
from core.analyses.reservoir.playbook import POLICIES, Playbook, learn, optimum_of
from core.arrays import Floats
from core.problems import refusal
from core.progress import Progress

LEAST_TRAINING_YEARS = 5


@dataclass(frozen=True)
class Split:
    """Counts of years."""

    training: int
    test: int


@dataclass(frozen=True, eq=False)
class Trial:
    """A row for each scheme."""

    paths_m3: Floats
    best_kwh: Floats  # the most energy that any operation with the same start and end gives


def split_years(years: int, params: ReservoirParams) -> Split:
    most = years - LEAST_TRAINING_YEARS
    if most < 1:
        message = f"样本不足：入库流量只有 {years} 个完整年份"
        raise refusal(message, f"至少要 {LEAST_TRAINING_YEARS + 1} 年，最好有 30 年以上", sheet="入库流量")
    test = params.test_years or min(years // 3, most)
    if test > most:
        message = f"样本不足：共 {years} 年来水，检验 {test} 年后，剩下的不足 {LEAST_TRAINING_YEARS} 年，无法制定规则"
        raise refusal(message, f"请改为不超过 {most} 年", place="参数“检验年数”（test_years）")
    return Split(years - test, test)


def validate(site: Site, inflow_m3s: Floats, start_m3: float, params: ReservoirParams, progress: Progress) -> Floats:
    """What each policy falls short of the optimum by in these years, penalty included, in kWh a year.

    Each block of years is run under policies learnt from the other blocks, from where the last block left the
    reservoir. One block alone may be a wet spell, in which a policy that fails in droughts looks best.
    """
    blocks = np.array_split(np.arange(len(inflow_m3s)), params.validation_folds)
    paths = np.full((len(POLICIES), 1), start_m3)
    for done, block in enumerate(blocks):
        step = progress.part(0.8 * done / len(blocks), 0.8 * (done + 1) / len(blocks))
        playbook = learn(site, np.delete(inflow_m3s, block, axis=0), start_m3, params, step.part(0.0, 0.6))
        paths = np.hstack([paths[:, :-1], _simulate_all(playbook, inflow_m3s[block], paths[:, -1], step.part(0.6, 1))])
    plant, penalty = site.plant, params.firm_penalty
    best = _best_worths(plant, inflow_m3s, paths, penalty, params.grid_states, progress.part(0.8, 1.0))
    return (best - [path_worth_kwh(plant, inflow_m3s, path, penalty) for path in paths]) / len(inflow_m3s)


def try_out(
    playbook: Playbook, inflow_m3s: Floats, start_m3: float, params: ReservoirParams, progress: Progress
) -> Trial:
    optimum = optimum_of(playbook.plant, inflow_m3s, start_m3, params, progress.part(0.0, 0.1))
    starts = np.full(len(POLICIES), start_m3)
    paths = np.vstack([optimum, _simulate_all(playbook, inflow_m3s, starts, progress.part(0.1, 0.7))])
    return Trial(paths, _best_worths(playbook.plant, inflow_m3s, paths, 0, params.grid_states, progress.part(0.7, 1)))


def _simulate_all(playbook: Playbook, inflow_m3s: Floats, starts_m3: Floats, progress: Progress) -> Floats:
    paths = []
    for done, (scheme, start_m3) in enumerate(zip(POLICIES, starts_m3, strict=True)):
        tick = progress.part(done / len(POLICIES), (done + 1) / len(POLICIES))
        paths.append(simulate(playbook.plant, playbook.margins, playbook.policy(scheme), inflow_m3s, start_m3, tick))
    return np.array(paths)


def _best_worths(
    plant: Plant, inflow_m3s: Floats, paths_m3: Floats, penalty: float, states: int, progress: Progress
) -> Floats:
    worths = []
    for done, path in enumerate(paths_m3):
        tick = progress.part(done / len(paths_m3), (done + 1) / len(paths_m3))
        worths.append(
            path_worth_kwh(plant, inflow_m3s, optimise(plant, inflow_m3s, path, penalty, tick, states), penalty)
        )
    return np.array(worths)
