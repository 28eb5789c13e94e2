"""The paper's operating rules: for each month, (inflow class, start-level zone) -> output zone, by Apriori."""

from dataclasses import dataclass

import numpy as np

from core.algorithms.apriori import association_rules, frequent_itemsets, one_hot
from core.algorithms.reservoir.inflow_classes import class_edges
from core.algorithms.reservoir.limits import months_of
from core.algorithms.reservoir.plant import LEVEL_ROUNDING_M, MONTHS, Plant, operate
from core.algorithms.reservoir.simulation import Month
from core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Zones:
    inflow_edges_m3s: Floats  # month x edge
    level_edges_m: Floats
    outputs_kw: Floats  # ascending; the last is the installed capacity, and stands for the expected output

    @classmethod
    def of(cls, plant: Plant, inflow_m3s: Floats, classes: int, level_zones: int, outputs_kw: Floats) -> "Zones":
        return cls(
            class_edges(inflow_m3s, classes), np.linspace(*plant.level_range_m, level_zones + 1)[1:-1], outputs_kw
        )

    @property
    def sizes(self) -> Ints:
        return np.array([self.inflow_edges_m3s.shape[1] + 1, len(self.level_edges_m) + 1, len(self.outputs_kw)])

    def situation(self, month: Ints | int, inflow_m3s: Floats, start_m: Floats | float) -> tuple[Ints, Ints]:
        """Inflow class (driest first) and level zone (lowest first). Edges belong to the class above."""
        inflow_class = (inflow_m3s[..., None] >= self.inflow_edges_m3s[month]).sum(axis=-1)
        return inflow_class, np.asarray(np.searchsorted(self.level_edges_m, start_m + LEVEL_ROUNDING_M))

    def transactions(self, plant: Plant, inflow_m3s: Floats, path_m3: Floats) -> Ints:
        """Inflow class, level zone and output zone x year x month. An output belongs to the nearest zone."""
        months, inflow = months_of(inflow_m3s), inflow_m3s.ravel()
        run = operate(plant, months, path_m3[:-1], path_m3[1:], inflow)
        distance = np.abs(np.minimum(self.outputs_kw, run.available_kw[:, None]) - run.output_kw[:, None])
        # Zones above what the head allows tie with the expected output, which is the truer name.
        output_zone = len(self.outputs_kw) - 1 - distance[:, ::-1].argmin(axis=1)
        codes = (*self.situation(months, inflow, plant.level_m(path_m3[:-1])), output_zone)
        return np.reshape(codes, (3, *inflow_m3s.shape))


@dataclass(frozen=True, eq=False)
class RuleBook:
    """Rules by month, then wettest class and highest zone first; among those for one situation, the preferred first."""

    zones: Zones
    months: Ints
    inflow_classes: Ints
    level_zones: Ints
    output_zones: Ints
    counts: Ints
    situation_counts: Ints

    def rule_for(self, month: int, inflow_class: Ints | int, level_zone: Ints | int) -> int | None:
        fits = (self.months == month) & (self.inflow_classes == inflow_class) & (self.level_zones == level_zone)
        return int(fits.argmax()) if fits.any() else None

    def rule(self, month: Month) -> int | None:
        return self.rule_for(month.number, *self.zones.situation(month.number, month.inflow_m3s, month.start_m))

    def end_m3(self, month: Month) -> float:
        rule = self.rule(month)
        output_kw = month.plant.firm_kw if rule is None else self.zones.outputs_kw[self.output_zones[rule]]
        return float(month.end_for(output_kw))


def output_zones(plant: Plant, multiples: tuple[float, ...]) -> Floats:
    """Firm output, its multiples under the installed capacity, and that capacity."""
    installed = plant.hydraulics.installed_kw
    return np.unique(np.minimum([*np.multiply([*multiples, 1.0], plant.firm_kw), installed], installed))


def mine(zones: Zones, transactions: Ints, support_pct: float, confidence_pct: float) -> RuleBook:
    first_items = np.cumsum(zones.sizes) - zones.sizes
    found = []
    for month in range(MONTHS):
        frequent = frequent_itemsets(one_hot(transactions[..., month], zones.sizes), support_pct, 3)
        rules = association_rules(frequent, 3, confidence_pct)
        codes = np.column_stack([rules.antecedents, rules.consequents]) - first_items
        rows = np.column_stack([np.full(len(codes), month), codes, rules.counts, rules.antecedent_counts])
        found.append(rows[rules.consequents >= first_items[-1]])
    columns = np.concatenate(found).T
    months, inflow_classes, level_zones, outputs, counts, _ = columns
    # Within one situation, equal support means equal confidence; the smaller output then keeps the water.
    return RuleBook(zones, *columns[:, np.lexsort((outputs, -counts, -level_zones, -inflow_classes, months))])
