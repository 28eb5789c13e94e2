"""Each 台区's problems, and what cannot be judged there."""

from dataclasses import dataclass

import numpy as np

from core.analyses.voltage.monitor import Survey
from core.analyses.voltage.standing import Standing, Watch, standing_of, watch_of
from core.arrays import Bools, Ints

LOW, HIGH, HEAVY, UNBALANCED = "低电压", "过电压", "重过载", "三相不平衡"


@dataclass(frozen=True, eq=False)
class Status:
    """Arrays have a row per 台区."""

    survey: Survey
    watch: Watch
    low: Standing
    high: Standing
    heavy: Bools
    overloaded: Bools
    unbalanced: Bools
    voltage_judged: Bools
    load_judged: Bools
    balance_judged: Bools

    @property
    def problems(self) -> dict[str, Bools]:
        return {LOW: self.low.hit, HIGH: self.high.hit, HEAVY: self.heavy, UNBALANCED: self.unbalanced}

    def companions(self, rows: Ints, besides: str) -> list[str]:
        """The other problems of each of these 台区."""
        others = {name: flags for name, flags in self.problems.items() if name != besides}
        return ["、".join(name for name, flags in others.items() if flags[row]) for row in rows]


def status_of(survey: Survey) -> Status:
    watch, loads, limits = watch_of(survey), survey.loads, survey.limits
    heavy = loads.hours(loads.heavy) > 0
    enough = (loads.coverage > 0) & (100 * loads.coverage >= limits.coverage_pct)
    return Status(
        survey=survey,
        watch=watch,
        low=standing_of(survey, watch, survey.meters.low),
        high=standing_of(survey, watch, survey.meters.high),
        heavy=heavy,
        overloaded=loads.hours(loads.overloaded) > 0,
        unbalanced=loads.imbalance_pct > limits.imbalance_pct,
        voltage_judged=watch.points > 0,
        load_judged=heavy | (enough & ~np.isnan(loads.capacity_kva)),
        balance_judged=~np.isnan(loads.imbalance_pct),
    )
