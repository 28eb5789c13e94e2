"""The line-loss analysis, step by step."""

import numpy as np

from core import columns as c
from core.analyses.loss import overview
from core.analyses.loss.advice import advise
from core.analyses.loss.assessment import assess, reading_problems
from core.analyses.loss.cluster_views import cluster_charts, cluster_table
from core.analyses.loss.factor_views import factor_views
from core.analyses.loss.factors import Factors, gather_factors
from core.analyses.loss.findings import judge
from core.analyses.loss.model_views import comparison_table, method_sentence, model_problems
from core.analyses.loss.modelling import Modelling, model_losses
from core.analyses.loss.names import OVER_BAND, TITLE
from core.analyses.loss.params import LossParams
from core.analyses.loss.saving import to_model
from core.analyses.loss.sheets import POSITION, area_table, rollup_table
from core.analyses.loss.state import keep_state
from core.charts import Chart
from core.progress import Progress
from core.result import Result
from core.table import Table
from core.tables import Tables


def run(tables: Tables, params: LossParams, progress: Progress) -> Result:
    progress(0, "计算线损率")
    assessment = assess(tables, params)
    progress(0.02, "整理影响因子")
    factors = gather_factors(assessment, params)
    modelling = model_losses(tables, assessment, factors, params, progress.part(0.05, 0.75))

    progress(0.75, "判断异常台区")
    findings = judge(assessment, modelling, params)
    advice = advise(assessment, factors, modelling, findings, params)
    areas = area_table(assessment, modelling, findings, advice, params)
    stations, feeders = rollup_table(areas, c.STATION), rollup_table(areas, c.FEEDER)
    method_tables, method_charts = _method_views(areas, factors, modelling, params, progress.part(0.8, 1))

    period, training = overview.period_of(assessment.balance), modelling.training
    trained_on = f"{period}{'，' * bool(period)}{modelling.teachers.sum()} 个台区"
    found = (*overview.sentences(areas, period, params), *overview.worst_sentence(stations))
    if training is not None and not params.robust:
        found += ("建模时没有剔除异常台区，一部分窃电会被当作正常损耗。",)
    summary = (*found, method_sentence(modelling, findings, params))
    return Result(
        title=TITLE,
        summary=summary,
        # With no estimate, the last sentence says why.
        notice=found if any(areas[OVER_BAND]) else summary,
        figures=overview.figures(areas),
        tables=(areas, stations, feeders, *method_tables),
        charts=(*overview.county_charts(areas, (stations, feeders), assessment.balance, params), *method_charts),
        problems=(
            *model_problems(modelling, assessment.ids, params),
            *reading_problems(assessment, tables),
            *factors.problems,
        ),
        model=None if training is None else to_model(training.estimator, trained_on),
        state=keep_state(assessment, factors, modelling, findings),
    )


def _method_views(
    areas: Table, factors: Factors, modelling: Modelling, params: LossParams, progress: Progress
) -> tuple[list[Table], list[Chart]]:
    grouping, drawn, samples = modelling.grouping, modelling.drawn, modelling.samples
    if grouping is None or drawn is None:
        return [], []
    areas = areas.take(np.argsort(areas[POSITION]))
    part = progress.part(0, 0.5, "分析影响因子")
    factor_table, factor_charts = factor_views(factors, samples.rate_pct, drawn, grouping, params, part)
    charts = cluster_charts(areas, samples, drawn, grouping, params, progress.part(0.5, 1, "绘制聚类图"))
    tables = [factor_table, cluster_table(areas, samples, factors, grouping)]
    if modelling.training is not None:
        tables.append(comparison_table(modelling, modelling.training, params))
    return tables, [*factor_charts, *charts]
