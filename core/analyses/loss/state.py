"""What details and comparisons need of a finished run, beyond its tables."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from core.analyses.loss.assessment import Assessment
from core.analyses.loss.factors import Factors
from core.analyses.loss.findings import Findings
from core.analyses.loss.modelling import Modelling
from core.analyses.loss.overview import period_of
from core.arrays import Array, Floats, Ints, Times
from core.result import Result


@dataclass(frozen=True, eq=False)
class State:
    period: Array  # one text

    # For each row of the loss table. `periods` is empty if the table has no dates.
    area: Ints
    periods: Times
    supply_kwh: Floats
    sales_kwh: Floats
    rates_pct: Floats  # 4 x row, as in an Expectation

    # For each 台区. Without clusters, `scaled` has no columns.
    rate_pct: Floats
    factor_labels: Array
    factors: Floats
    scaled: Floats
    labels: Ints

    weights: Floats
    drawn: Ints  # the 台区 that the clusters were found on

    @property
    def points(self) -> Floats:
        return self.scaled * np.sqrt(self.weights)

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(**{field.name: result.state[field.name] for field in fields(cls)})


def keep_state(assessment: Assessment, factors: Factors, modelling: Modelling, findings: Findings) -> dict[str, Array]:
    balance, rows, grouping, count = assessment.balance, findings.rows, modelling.grouping, len(assessment.ids)
    state = State(
        period=np.array([period_of(balance)]),
        area=balance.area,
        periods=np.empty(0, "datetime64[D]") if balance.periods is None else balance.periods,
        supply_kwh=balance.supply_kwh,
        sales_kwh=balance.sales_kwh,
        rates_pct=np.array([rows.rate_pct, rows.expected_pct, rows.lower_pct, rows.upper_pct]),
        rate_pct=assessment.rate_pct,
        factor_labels=np.array([factors.labels[name] for name in factors.inputs], str),
        factors=modelling.samples.columns(factors.inputs),
        scaled=np.empty((count, 0)) if grouping is None else grouping.scaled(modelling.samples),
        labels=np.zeros(count, np.int64) if grouping is None else grouping.labels(modelling.samples),
        weights=np.empty(0) if grouping is None else grouping.weights,
        drawn=np.empty(0, np.int64) if modelling.drawn is None else modelling.drawn,
    )
    return vars(state)
