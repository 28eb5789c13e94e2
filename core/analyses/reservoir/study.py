"""Everything that a run found. The sheets, charts, details and look-up are all read from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.algorithms.reservoir.limits import breaches, months_of
from core.algorithms.reservoir.plant import MONTH_S, MONTHS, Plant, meets_firm, operate, worth_kwh
from core.analyses.reservoir.playbook import Playbook
from core.analyses.reservoir.trials import Split, Trial
from core.analyses.reservoir.words import years_text
from core.arrays import Array, Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Process:
    """What follows from start and end storages. All arrays have one shape."""

    start_m3: Floats
    end_m3: Floats
    start_m: Floats
    end_m: Floats
    head_m: Floats
    release_m3s: Floats
    turbine_m3s: Floats
    spill_m3s: Floats
    output_kw: Floats
    energy_kwh: Floats
    firm: Bools
    breaches: Bools  # with one more axis, last, for the kind

    @classmethod
    def of(cls, plant: Plant, months: Ints | int, start_m3: Array, end_m3: Array, inflow: Array | float) -> "Process":
        release, head, available, output = operate(plant, months, start_m3, end_m3, inflow)
        usable = np.divide(available, plant.hydraulics.coefficient * head, out=np.zeros_like(head), where=head > 0)
        turbine = np.minimum(release, usable)
        return cls(
            start_m3=start_m3,
            end_m3=end_m3,
            start_m=plant.level_m(start_m3),
            end_m=plant.level_m(end_m3),
            head_m=head,
            release_m3s=release,
            turbine_m3s=turbine,
            spill_m3s=release - turbine,
            output_kw=output,
            energy_kwh=worth_kwh(plant, months, output, 0.0),
            firm=meets_firm(plant, output),
            breaches=np.stack(breaches(plant, months, start_m3, end_m3, inflow), axis=-1),
        )


@dataclass(frozen=True, eq=False)
class Study:
    first_year: int
    inflow_m3s: Floats
    split: Split
    playbook: Playbook
    chart_is_given: bool
    regrets_kwh: Floats  # of each policy in the validation years
    recommended: int  # its row among the schemes
    trial: Trial

    @property
    def plant(self) -> Plant:
        return self.playbook.plant

    @property
    def yearly_inflow_m3s(self) -> Floats:
        return np.average(self.inflow_m3s, axis=1, weights=MONTH_S)

    @property
    def test_inflow_m3s(self) -> Floats:
        return self.inflow_m3s[self.split.training :]

    @property
    def test_years(self) -> Ints:
        return self.first_year + self.split.training + np.arange(self.split.test)

    @property
    def test_span(self) -> str:
        return years_text(int(self.test_years[0]), self.split.test)

    @property
    def test_months(self) -> Ints:
        return months_of(self.test_inflow_m3s)

    @cached_property
    def process(self) -> Process:
        """Scheme x month of the test years."""
        paths = self.trial.paths_m3
        return Process.of(self.plant, self.test_months, paths[:, :-1], paths[:, 1:], self.test_inflow_m3s.ravel())

    def by_year(self, values: Array) -> Array:
        """Scheme x month of the test years, as scheme x year x month."""
        return values.reshape(len(values), self.split.test, MONTHS)

    @property
    def energy_kwh(self) -> Floats:
        """A year's mean, for each scheme."""
        return self.process.energy_kwh.sum(axis=1) / self.split.test

    @property
    def share_pct(self) -> Floats:
        """NaN where the test years are so dry that nothing can be generated."""
        best = self.trial.best_kwh
        return 100 * self.process.energy_kwh.sum(axis=1) / np.where(best > 0, best, np.nan)

    @property
    def reliability_pct(self) -> Floats:
        return 100 * self.process.firm.mean(axis=1)

    @property
    def spill_m3(self) -> Floats:
        return self.process.spill_m3s @ MONTH_S[self.test_months] / self.split.test

    def gain_pct(self, over: int) -> Floats:
        energy = self.energy_kwh
        return 100 * (energy / (energy[over] or np.nan) - 1)

    def months_without_rule(self, row: int) -> int:
        """On the path of one scheme."""
        book, months = self.playbook.rules, self.test_months
        situations = book.zones.situation(months, self.test_inflow_m3s.ravel(), self.process.start_m[row])
        return sum(book.rule_for(*situation) is None for situation in zip(months, *situations, strict=True))
