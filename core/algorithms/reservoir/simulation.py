"""Running a plant month by month under a policy that knows this month's inflow and nothing later."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from core.algorithms.reservoir.limits import Margins, window
from core.algorithms.reservoir.plant import MONTHS, Plant, end_for_output
from core.arrays import Floats
from core.progress import Tick


@dataclass(frozen=True, eq=False)
class Month:
    """The decision that an operator faces. Any end storage from `low_m3` to `high_m3` keeps the limits."""

    plant: Plant
    number: int
    start_m3: Floats
    inflow_m3s: Floats
    low_m3: Floats
    high_m3: Floats

    @classmethod
    def facing(
        cls, plant: Plant, margins: Margins, number: int, start_m3: Floats | float, inflow_m3s: Floats | float
    ) -> "Month":
        """One decision, or a table of them: start and inflow broadcast."""
        start, inflow = np.asarray(start_m3), np.asarray(inflow_m3s)
        return cls(plant, number, start, inflow, *window(plant, margins, number, start, inflow))

    @property
    def start_m(self) -> float:
        return float(self.plant.level_m(self.start_m3))

    def end_for(self, output_kw: float) -> Floats:
        """The end storage that gives this output, or comes nearest within the limits."""
        within = (self.low_m3, self.high_m3)
        return end_for_output(self.plant, self.number, self.start_m3, self.inflow_m3s, output_kw, within)


class Policy(Protocol):
    def end_m3(self, month: Month) -> float: ...


@dataclass(frozen=True)
class KeepFull:
    """Firm output; what is left over is stored, and generates only once there is no room for it."""

    def end_m3(self, month: Month) -> float:
        return float(month.end_for(month.plant.firm_kw))


def simulate(plant: Plant, margins: Margins, policy: Policy, inflow_m3s: Floats, start_m3: float, tick: Tick) -> Floats:
    """The storage at the start and at each month's end."""
    path = [start_m3]
    for step, inflow in enumerate(inflow_m3s.ravel().tolist()):
        if step % MONTHS == 0:
            tick(step / inflow_m3s.size)
        path.append(policy.end_m3(Month.facing(plant, margins, step % MONTHS, path[-1], inflow)))
    return np.array(path)
