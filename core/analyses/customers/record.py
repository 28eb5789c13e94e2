"""The record of the customer groups."""

from core.analyses.customers.params import CustomerParams, ScanParams
from core.analysis import Action, Analysis, Need
from core.keys import Key
from core.measures.customer_load import load_curves
from core.progress import Progress
from core.result import Result
from core.tables import Tables


def _run(tables: Tables, params: CustomerParams, progress: Progress) -> Result:
    from core.analyses.customers.run import run

    return run(tables, params, progress)


def _detail(tables: Tables, result: Result, key: Key) -> Result:
    from core.analyses.customers.detail import detail

    return detail(tables, result, key)


def _scan(_: Tables, result: Result, params: ScanParams, progress: Progress) -> Result:
    from core.analyses.customers.scan import scan

    return scan(result, params, progress)


CUSTOMERS = Analysis(
    key="customers",
    title="客户分群",
    description="按用电特征给用户分群，判断每户的负荷类型，找出非典型和零电量用户，给出错峰建议。",
    needs=(Need("带用户编号的电量、示值或有功功率曲线", lambda tables: bool(load_curves(tables))),),
    params=CustomerParams,
    run=_run,
    samples=("customers",),
    paper={"eps": 0.006, "min_points": 10, "relative": False},
    detail=_detail,
    actions=(
        Action("scan", "参数对比", "试算多组 Eps 和 MinPts，比较群组数、非典型用户占比和轮廓系数。", ScanParams, _scan),
    ),
)
