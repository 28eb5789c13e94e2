"""The conventional dispatch chart: the level at the start of a month sets that month's output."""

from dataclasses import dataclass

import numpy as np

from core.algorithms.reservoir.plant import LEVEL_ROUNDING_M, MONTHS, Plant, start_for_output
from core.algorithms.reservoir.simulation import Month
from core.arrays import Bools, Floats
from core.progress import Tick

_MOST_SWEEPS = 60
_BISECTIONS = 10


@dataclass(frozen=True, eq=False)
class DispatchChart:
    outputs_kw: Floats  # of each line, ascending
    levels_m: Floats  # line x month; NaN where the line does not run

    def has_reached(self, month: Month) -> Bools:
        return self.levels_m[:, month.number] <= month.start_m + LEVEL_ROUNDING_M

    def line(self, month: Month) -> int:
        """The greatest output whose line the level has reached; under them all, the least."""
        reached = np.flatnonzero(self.has_reached(month))
        return int(reached[-1] if len(reached) else np.isnan(self.levels_m[:, month.number]).argmin())

    def end_m3(self, month: Month) -> float:
        return float(month.end_for(self.outputs_kw[self.line(month)]))


def derive(plant: Plant, inflow_m3s: Floats, outputs_kw: Floats, reliability: float, tick: Tick) -> DispatchChart:
    """The chart from the reverse-time firm-output envelope, for zones with these ascending outputs.

    The lower basic line holds what firm output needed in the wettest years, and the upper one what it needed in
    all but the driest. Above the upper line, an output starts where a dry month of it ends on that line.
    Firm output has both basic lines, and the reduced outputs share the space under them.
    """
    floor = np.roll(plant.lowest_m3, 1)
    lower = _storages_needed(plant, inflow_m3s, plant.firm_kw, tick, 0.0)[0].min(axis=0)
    upper = np.quantile(_design_storages(plant, inflow_m3s, reliability, tick), reliability, axis=0)
    dry = np.quantile(inflow_m3s, 1 - reliability, axis=0)
    reduced, raised = outputs_kw[outputs_kw < plant.firm_kw], outputs_kw[outputs_kw > plant.firm_kw]
    lines = [*np.linspace(floor, lower, len(reduced), endpoint=False), lower, upper]
    for output in raised:
        starts = [start_for_output(plant, m, upper[(m + 1) % MONTHS], dry[m], output) for m in range(MONTHS)]
        lines.append(np.maximum(lines[-1], starts))
    storages = np.array(lines)
    levels = np.where(np.isfinite(storages), plant.level_m(storages), np.nan)
    return DispatchChart(np.r_[reduced, plant.firm_kw, plant.firm_kw, raised], levels)


def _design_storages(plant: Plant, inflow_m3s: Floats, reliability: float, tick: Tick) -> Floats:
    """The storages for firm output, or for the greater output at which the design drought takes a full reservoir.

    A chart is drawn so that its upper line spans the usable storage. With a firm output that understates the
    plant, the line would lie low and the chart would throw the head away.
    """
    low_kw, high_kw = plant.firm_kw, plant.hydraulics.installed_kw
    kept, reached = _storages_needed(plant, inflow_m3s, low_kw, tick, 0.0)
    for done in range(_BISECTIONS if reached >= reliability else 0):
        output_kw = (low_kw + high_kw) / 2
        needed, reached = _storages_needed(plant, inflow_m3s, output_kw, tick, done / _BISECTIONS)
        if reached >= reliability:
            low_kw, kept = output_kw, needed
        else:
            high_kw = output_kw
    return kept


def _storages_needed(
    plant: Plant, inflow_m3s: Floats, output_kw: float, tick: Tick, done: float
) -> tuple[Floats, float]:
    """Year x month: the least start storage from which the output lasts, or the most allowed if none does; and
    the share of years in which it can last.

    All years go backwards together, each from what the next one needs, so a drought can reach back over years.
    """
    highest = np.roll(plant.highest_m3, 1)
    needed = np.tile(np.roll(plant.lowest_m3, 1), (len(inflow_m3s), 1))
    for _ in range(_MOST_SWEEPS):
        tick(done)
        end = december = np.roll(np.minimum(needed[:, 0], highest[0]), -1)
        for month in reversed(range(MONTHS)):
            needed[:, month] = start_for_output(plant, month, end, inflow_m3s[:, month], output_kw)
            end = np.minimum(needed[:, month], highest[month])
        if np.allclose(np.roll(end, -1), december):
            break
    return np.minimum(needed, highest), float(np.isfinite(needed).all(axis=1).mean())
