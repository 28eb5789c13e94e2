"""The record of `trend`."""

from core.analyses.trend.params import TrendParams
from core.analyses.trend.sources import has_series
from core.analysis import Analysis, Need
from core.keys import Key
from core.progress import Progress
from core.result import Result
from core.tables import Tables


def _run(tables: Tables, params: TrendParams, progress: Progress) -> Result:
    from core.analyses.trend.run import run

    return run(tables, params, progress)


def _detail(tables: Tables, result: Result, key: Key) -> Result:
    from core.analyses.trend.detail import detail

    return detail(tables, result, key)


TREND = Analysis(
    key="trend",
    title="趋势关联规则",
    description="找出哪些指标同涨同落或此消彼长，如线损与电压、负荷、不平衡度、气温，并排除巧合。",
    needs=(Need("至少有两个指标的曲线，或逐日、逐月的台区线损表", has_series),),
    params=TrendParams,
    run=_run,
    samples=("trend",),
    paper={"chance_test": False, "fold_families": False},
    detail=_detail,
)
