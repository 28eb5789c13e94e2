"""The record of `reservoir`."""

from core.analyses.reservoir.params import Horizon, LookupParams, ReservoirParams, Scheme
from core.analysis import Action, Analysis, Need
from core.keys import Key
from core.progress import Progress
from core.result import Result
from core.tables import Tables


def _run(tables: Tables, params: ReservoirParams, progress: Progress) -> Result:
    from core.analyses.reservoir.run import run

    return run(tables, params, progress)


def _detail(_: Tables, result: Result, key: Key) -> Result:
    from core.analyses.reservoir.detail import detail

    return detail(result, key)


def _look_up(_: Tables, result: Result, params: LookupParams, __: Progress) -> Result:
    from core.analyses.reservoir.lookup import look_up
    from core.analyses.reservoir.state import study_of

    return look_up(study_of(result), params)


RESERVOIR = Analysis(
    key="reservoir",
    title="水库调度规则",
    description="由历年来水制定水电站的逐月调度规则，并与最优调度、常规调度图比较发电量和保证率",
    needs=(Need("水库资料（电站参数、入库流量、水位库容、尾水位）", lambda tables: bool(tables.reservoir)),),
    params=ReservoirParams,
    run=_run,
    samples=("reservoir",),
    paper={"horizon": Horizon.YEARLY, "test_years": 9, "recommend": Scheme.APRIORI},
    detail=_detail,
    actions=(
        Action(
            "lookup", "调度查询", "输入月份、月初水位和预计来水，查出力、月末水位和所用的规则", LookupParams, _look_up
        ),
    ),
)
