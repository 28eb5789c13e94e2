"""The four policies that an operator could follow, learnt from some years of inflow."""

from dataclasses import dataclass

from core.algorithms.reservoir import dispatch_chart, level_table, rules
from core.algorithms.reservoir.dispatch_chart import DispatchChart
from core.algorithms.reservoir.level_table import LevelTable
from core.algorithms.reservoir.limits import Margins, margins_for
from core.algorithms.reservoir.optimum import optimise_span
from core.algorithms.reservoir.plant import Plant
from core.algorithms.reservoir.rules import RuleBook, Zones
from core.algorithms.reservoir.simulation import KeepFull, Month, Policy
from core.analyses.reservoir.inputs.site import Site
from core.analyses.reservoir.params import Horizon, ReservoirParams, Scheme
from core.arrays import Floats, Ints
from core.progress import Progress

OPTIMUM = "最优调度"
POLICIES = (Scheme.CHART, Scheme.APRIORI, Scheme.KEEP_FULL, Scheme.TABLE)
SCHEMES = (OPTIMUM, *(policy.value for policy in POLICIES))


@dataclass(frozen=True, eq=False)
class Playbook:
    plant: Plant
    margins: Margins
    chart: DispatchChart
    rules: RuleBook
    table: LevelTable
    optimum_m3: Floats  # the path that the rules were mined from
    transactions: Ints

    def policy(self, scheme: str) -> Policy:
        policies: tuple[Policy, ...] = (self.chart, self.rules, KeepFull(), self.table)
        return policies[POLICIES.index(Scheme(scheme))]

    def facing(self, month: int, start_m3: float, inflow_m3s: float) -> Month:
        return Month.facing(self.plant, self.margins, month, start_m3, inflow_m3s)


def learn(site: Site, inflow_m3s: Floats, start_m3: float, params: ReservoirParams, progress: Progress) -> Playbook:
    """Sees no inflow but `inflow_m3s`."""
    plant, classes, penalty = site.plant, params.inflow_classes, params.firm_penalty
    margins = margins_for(plant, inflow_m3s, params.safety_pct / 100)
    outputs_kw = rules.output_zones(plant, params.output_multiples)

    optimum = optimum_of(plant, inflow_m3s, start_m3, params, progress.part(0.0, 0.3))
    zones = Zones.of(plant, inflow_m3s, classes, params.level_zones, outputs_kw)
    transactions = zones.transactions(plant, inflow_m3s, optimum)
    book = rules.mine(zones, transactions, params.support_pct, params.confidence_pct)

    reliability = params.design_reliability_pct / 100
    chart = site.chart or dispatch_chart.derive(plant, inflow_m3s, outputs_kw, reliability, progress.part(0.3, 0.4))
    table = level_table.solve(plant, margins, inflow_m3s, penalty, classes, params.table_levels, progress.part(0.4, 1))
    return Playbook(plant, margins, chart, book, table, optimum, transactions)


def optimum_of(plant: Plant, inflow_m3s: Floats, start_m3: float, params: ReservoirParams, tick: Progress) -> Floats:
    yearly = params.horizon is Horizon.YEARLY
    return optimise_span(plant, inflow_m3s, start_m3, params.firm_penalty, tick, params.grid_states, yearly=yearly)
