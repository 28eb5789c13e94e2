"""What each 台区 should lose: by a model trained now, by a saved one, or not at all, with the reason."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core import columns as c
from core.analyses.loss import names as n
from core.analyses.loss.assessment import Assessment
from core.analyses.loss.band import log_ratio
from core.analyses.loss.estimator import Estimates, Estimator
from core.analyses.loss.factors import Factors
from core.analyses.loss.grouping import Grouping
from core.analyses.loss.params import LossParams
from core.analyses.loss.samples import Samples, usable_columns
from core.analyses.loss.saving import from_model
from core.analyses.loss.terms import daily_drivers, physical_terms
from core.analyses.loss.training import Days, TooLittleData, Trainer, Training
from core.arrays import Bools, Floats, Ints
from core.measures.loss import rate_pct
from core.measures.loss_curves import curve_measures
from core.problems import refusal
from core.progress import Progress
from core.tables import Tables


@dataclass(frozen=True, eq=False)
class Modelling:
    """Without estimates, `lack` says why. A saved model gives estimates but no training."""

    samples: Samples
    drivers: Floats  # for each row of the loss table
    teachers: Bools  # the 台区 whose rate a model may learn from
    lack: str = ""
    estimates: Estimates | None = None
    estimator: Estimator | None = None
    training: Training | None = None
    saved_from: str = ""  # what the saved model was trained on
    grouping: Grouping | None = None
    drawn: Ints | None = None  # the teachers that were screened and clustered


def model_losses(
    tables: Tables, assessment: Assessment, factors: Factors, params: LossParams, progress: Progress
) -> Modelling:
    curves = curve_measures(tables, progress.part(0, 0.1, "分析曲线")) if params.use_curves else pd.DataFrame()
    inputs = factors.values[list(factors.inputs)]
    samples = Samples(inputs, physical_terms(assessment, factors, curves), assessment.rate_pct)
    teachers = np.isfinite(samples.rate_pct) & inputs.notna().any(axis=1).to_numpy()
    if params.robust:
        patchy = assessment.given(c.COMPLETENESS_PCT) < params.least_completeness_pct
        teachers &= (samples.rate_pct >= 0) & (samples.rate_pct < 100) & ~patchy
    modelling = Modelling(samples, daily_drivers(assessment, factors), teachers)
    modelling = replace(modelling, lack=_lack(modelling, params))

    if saved := tables.models.get(n.MODEL_KIND):
        estimator, trained_on = from_model(saved)
        estimates = _described_only(estimator.estimate(samples), samples, estimator, params)
        if np.isnan(estimates.rate_pct).all():
            needed = f"该模型使用：{'、'.join(estimator.factors)}。请导入含这些列的表格，或不用该模型"
            raise refusal("导入的数据缺少线损模型所需的影响因子", needed, file=saved.name)
        modelling = replace(modelling, estimates=estimates, estimator=estimator, saved_from=trained_on)
    if modelling.lack:
        return modelling
    try:
        return _trained(modelling, assessment, params, progress.part(0.1, 1, "估算合理线损率"))
    except TooLittleData:
        return replace(modelling, lack="样本不足：同时有线损率和影响因子的台区太少，不够分成训练和验证两部分")


def _trained(modelling: Modelling, assessment: Assessment, params: LossParams, progress: Progress) -> Modelling:
    samples, balance = modelling.samples, assessment.balance
    with np.errstate(invalid="ignore"):
        swings = log_ratio(rate_pct(balance.lost_kwh, balance.supply_kwh), np.abs(samples.rate_pct)[balance.area])
    described = (balance.count(balance.supply_kwh > 0) > 0) & samples.factors.notna().any(axis=1).to_numpy()
    trainer = Trainer(samples, modelling.teachers, described, Days(balance.area, modelling.drivers, swings), params)
    if modelling.estimator is None:
        training = trainer.train(progress.part(0, 0.9))
        estimates = _described_only(training.estimates, samples, training.estimator, params)
        modelling = replace(modelling, estimates=estimates, estimator=training.estimator, training=training)
    fit = trainer.whole
    return replace(modelling, grouping=fit.grouping(progress.part(0.9, 1, "聚类")), drawn=fit.drawn)


def _lack(modelling: Modelling, params: LossParams) -> str:
    factors, count, lacks = modelling.samples.factors, int(modelling.teachers.sum()), []
    if count < params.least_areas:
        names = tuple(factors.columns)
        lacks.append(f"样本不足：可用于建模的台区只有 {count} 个，至少需要 {params.least_areas} 个")
    else:
        names = usable_columns(factors[modelling.teachers])
    if len(names) < params.least_factors:
        found = f"只有{'、'.join(names)}" if names else "一个也没有"
        lacks.append(f"影响因子不足：{found}，至少需要 {params.least_factors} 个")
    return "；".join(lacks)


def _described_only(estimates: Estimates, samples: Samples, estimator: Estimator, params: LossParams) -> Estimates:
    """A 台区 about which next to nothing is known gets no estimate: it would only be the county's mean."""
    known = np.isfinite(samples.columns(estimator.factors)).sum(axis=1)
    enough = known >= min(params.least_factors, len(estimator.factors))
    return replace(estimates, rate_pct=np.where(enough, estimates.rate_pct, np.nan))
