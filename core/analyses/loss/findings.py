"""Recorded loss against reasonable loss: who is over the band, by how many kWh, and since when."""

from dataclasses import dataclass

import numpy as np

from core.analyses.loss.assessment import Assessment
from core.analyses.loss.band import limits_pct, swung_pct
from core.analyses.loss.modelling import Modelling
from core.analyses.loss.names import Nature
from core.analyses.loss.params import LossParams
from core.arrays import Bools, Floats, Ints, Texts, Times
from core.measures.loss import Balance, Verdict, rate_pct

# A rate this high is a fault in the readings, and says nothing about the lines.
FULL_LOSS_PCT = 90.0


@dataclass(frozen=True, eq=False)
class Expectation:
    """Recorded and reasonable rates, for each 台区 or for each row of the loss table."""

    rate_pct: Floats
    expected_pct: Floats
    lower_pct: Floats
    upper_pct: Floats

    def over(self, params: LossParams) -> Bools:
        return (self.rate_pct > self.upper_pct) & (self.rate_pct - self.expected_pct >= params.min_excess_pct)

    def abnormal(self, params: LossParams) -> Bools:
        return self.over(params) | (self.rate_pct > params.high_pct) | (self.rate_pct < params.low_pct)


@dataclass(frozen=True, eq=False)
class Findings:
    """Arrays have one entry per 台区."""

    period: Expectation
    rows: Expectation
    judged: Bools  # it has both a rate and an estimate
    over: Bools
    excess_kwh: Floats  # 0 within the band, where the difference is only the model's error
    natures: Texts
    abnormal_rows: Ints
    first_abnormal: Times | None
    latest_run: Ints  # how many of its last rows with a rate are all over the band
    run_start: Times | None


def judge(assessment: Assessment, modelling: Modelling, params: LossParams) -> Findings:
    balance = assessment.balance
    period, rows = _expectations(assessment, modelling, params)
    judged, over = np.isfinite(period.rate_pct + period.expected_pct), period.over(params)
    excess_kwh = np.where(over, (period.rate_pct - period.expected_pct) / 100 * assessment.supply_kwh, 0)
    # Where the estimate alone is high but the meters say otherwise, there is nothing to rebuild.
    technical = (np.fmin(period.expected_pct, period.rate_pct) > params.works_pct) & judged
    technical |= (assessment.verdicts == Verdict.HIGH) & judged & ~over
    technical &= period.rate_pct < FULL_LOSS_PCT
    kinds = [Nature.BOTH.value, Nature.UNEXPLAINED.value, Nature.TECHNICAL.value]
    natures = np.select([over & technical, over, technical], kinds, "").astype(object)

    abnormal, position = rows.abnormal(params), np.arange(len(balance.area))
    last_within = np.full(len(balance.ids), -1)
    within = np.isfinite(rows.rate_pct) & ~rows.over(params)
    np.maximum.at(last_within, balance.area[within], position[within])
    in_run = rows.over(params) & (position > last_within[balance.area])
    return Findings(
        period=period,
        rows=rows,
        judged=judged,
        over=over,
        excess_kwh=np.where(judged, excess_kwh, np.nan),
        natures=natures,
        abnormal_rows=balance.count(abnormal),
        first_abnormal=_first(balance, abnormal),
        latest_run=balance.count(in_run),
        run_start=_first(balance, in_run),
    )


def _expectations(assessment: Assessment, modelling: Modelling, params: LossParams) -> tuple[Expectation, Expectation]:
    balance, estimates = assessment.balance, modelling.estimates
    area, recorded_pct = balance.area, rate_pct(balance.lost_kwh, balance.supply_kwh)
    if estimates is None:
        blank, blank_rows = np.full(len(balance.ids), np.nan), np.full(len(area), np.nan)
        return Expectation(assessment.rate_pct, *[blank] * 3), Expectation(recorded_pct, *[blank_rows] * 3)

    limits = limits_pct(estimates.rate_pct, estimates.centre, estimates.variance, params.coverage_pct)
    period = Expectation(assessment.rate_pct, estimates.rate_pct, *limits)
    swings = (modelling.drivers * estimates.daily_slopes[area]).sum(axis=1)
    # The days' estimates, weighted by supply, add up to the period's.
    level = assessment.mean(np.exp(swings) * balance.supply_kwh) / np.maximum(assessment.mean(balance.supply_kwh), 1e-9)
    expected_pct = swung_pct(estimates.rate_pct[area], swings - np.log(np.where(level > 0, level, 1))[area])
    variance = (estimates.variance + estimates.daily_variance)[area]
    limits = limits_pct(expected_pct, estimates.centre[area], variance, params.coverage_pct)
    return period, Expectation(recorded_pct, expected_pct, *limits)


def _first(balance: Balance, rows: Bools) -> Times | None:
    if balance.periods is None:
        return None
    first = np.full(len(balance.ids), "NaT", balance.periods.dtype)
    np.fmin.at(first, balance.area[rows], balance.periods[rows])
    return first
