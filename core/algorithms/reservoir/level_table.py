"""Stochastic dynamic programming, printed as month-end levels by month, inflow class and start level."""

from dataclasses import dataclass

import numpy as np

from core.algorithms.reservoir.inflow_classes import class_means, transitions
from core.algorithms.reservoir.limits import Margins
from core.algorithms.reservoir.plant import MONTHS, Plant, meets_firm, operate, worth_kwh
from core.algorithms.reservoir.simulation import Month
from core.arrays import Bools, Floats
from core.progress import Tick

_STATES = 81
_MOST_YEARS = 300
_SETTLED = 1e-5  # of a year's worth


@dataclass(frozen=True, eq=False)
class LevelTable:
    """Cells are month x inflow class (driest first) x start level."""

    inflows_m3s: Floats  # month x class
    starts_m: Floats
    ends_m: Floats
    outputs_kw: Floats
    holds_firm: Bools  # the reservoir is drawn below the cell's level if firm output needs it

    def level_m(self, month: Month) -> float:
        """Read between the rows and columns, as an operator would."""
        start_m = month.start_m
        by_class = [np.interp(start_m, self.starts_m, row) for row in self.ends_m[month.number]]
        return float(np.interp(month.inflow_m3s, self.inflows_m3s[month.number], by_class))

    def nearest(self, month: Month) -> tuple[int, int, int]:
        inflow_class = np.abs(self.inflows_m3s[month.number] - month.inflow_m3s).argmin()
        return month.number, int(inflow_class), int(np.abs(self.starts_m - month.start_m).argmin())

    def end_m3(self, month: Month) -> float:
        end = month.plant.storage_m3(self.level_m(month))
        if self.holds_firm[self.nearest(month)]:
            end = np.minimum(end, month.end_for(month.plant.firm_kw))
        # The table is no reason to spill water that there is room for.
        return float(np.clip(end, month.end_for(np.inf), month.high_m3))


def solve(
    plant: Plant, margins: Margins, inflow_m3s: Floats, penalty: float, classes: int, levels: int, tick: Tick
) -> LevelTable:
    """The policy with the best expected worth a year, given only how these years' inflows vary and persist."""
    inflows = class_means(inflow_m3s, classes)
    states = np.linspace(plant.dead_m3, plant.full_m3, _STATES)

    def choices(month: int, starts_m3: Floats) -> _Choices:
        return _Choices(Month.facing(plant, margins, month, starts_m3, inflows[month, :, None]), states, penalty)

    ahead = _worth_ahead([choices(month, states) for month in range(MONTHS)], transitions(inflow_m3s, classes), tick)
    starts_m = _round_levels(*plant.level_range_m, levels)
    starts = plant.storage_m3(starts_m)
    ends = np.array([choices(month, starts).best_end_m3(ahead[month]) for month in range(MONTHS)])
    outputs = operate(plant, np.arange(MONTHS)[:, None, None], starts, ends, inflows[..., None]).output_kw
    return LevelTable(inflows, starts_m, plant.level_m(ends), outputs, meets_firm(plant, outputs) & (penalty > 0))


class _Choices:
    """End storages open to each inflow class and start, with what each is worth this month.

    Besides the grid there are the three places where worth has a corner: the most that may be kept, full output
    and firm output. The best choice is usually one of them, and a grid alone would just miss it.
    """

    def __init__(self, month: Month, states_m3: Floats, penalty: float) -> None:
        plant, self.states_m3 = month.plant, states_m3
        least = month.end_for(np.inf)
        self.corners_m3 = np.stack([month.high_m3, least, month.end_for(plant.firm_kw)], axis=-1)
        self.ends_m3 = np.concatenate([self.corners_m3, np.tile(states_m3, (*least.shape, 1))], axis=-1)
        output = operate(plant, month.number, month.start_m3[:, None], self.ends_m3, month.inflow_m3s[..., None])
        allowed = (self.ends_m3 >= least[..., None]) & (self.ends_m3 <= month.high_m3[..., None])
        allowed[..., : self.corners_m3.shape[-1]] = True
        self.worth_kwh = np.where(allowed, worth_kwh(plant, month.number, output.output_kw, penalty), -np.inf)

    def totals_kwh(self, ahead_kwh: Floats) -> Floats:
        """`ahead_kwh` is the expected worth of each end state, by this month's class."""
        totals, corners = self.worth_kwh.copy(), self.corners_m3.shape[-1]
        totals[..., corners:] += ahead_kwh[:, None, :]
        for inflow_class, ahead in enumerate(ahead_kwh):
            totals[inflow_class, :, :corners] += np.interp(self.corners_m3[inflow_class], self.states_m3, ahead)
        return totals

    def best_end_m3(self, ahead_kwh: Floats) -> Floats:
        best = self.totals_kwh(ahead_kwh).argmax(axis=-1, keepdims=True)
        return np.take_along_axis(self.ends_m3, best, axis=-1)[..., 0]


def _worth_ahead(year: list[_Choices], leads_to: Floats, tick: Tick) -> Floats:
    """Value iteration, until one more year adds the same to every state. Month x class x end state."""
    worth = np.zeros((leads_to.shape[1], _STATES))
    ahead = np.zeros((MONTHS, *worth.shape))
    for done in range(_MOST_YEARS):
        tick(done / _MOST_YEARS)
        before = worth
        for month in reversed(range(MONTHS)):
            ahead[month] = leads_to[month] @ worth
            worth = year[month].totals_kwh(ahead[month]).max(axis=-1)
        if np.ptp(worth - before) <= _SETTLED * np.abs(worth - before).max():
            break
    return ahead


def _round_levels(low_m: float, high_m: float, most: int) -> Floats:
    """Both ends, and round levels between them: at most `most` in all."""
    rough = (high_m - low_m) / (most - 2)
    steps = np.array([1, 2, 2.5, 5, 10]) * 10.0 ** np.floor(np.log10(rough))
    step = steps[steps >= rough][0]
    between = np.arange(np.ceil(low_m / step + 0.25), np.floor(high_m / step - 0.25) + 1) * step
    return np.r_[low_m, between, high_m]
