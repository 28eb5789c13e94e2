"""The record of `report`."""

from core.analysis import Action, Analysis, Need
from core.curves import Level
from core.keys import Key
from core.progress import Progress
from core.report.members import MEMBERS
from core.report.params import ReportParams, SearchParams
from core.result import Result
from core.tables import Tables


def _has_anything(tables: Tables) -> bool:
    return any(not member.lacks(tables) for member in MEMBERS)


def _is_of_a_county(tables: Tables) -> bool:
    return tables.loss is not None or bool(tables.curves_of(Level.AREA)) or tables.ledger is not None


def _run(tables: Tables, params: ReportParams, progress: Progress) -> Result:
    from core.report.run import run

    return run(tables, params, progress)


def _detail(tables: Tables, result: Result, key: Key) -> Result:
    from core.report.pages import detail

    return detail(tables, result, key)


def _search(tables: Tables, result: Result, params: SearchParams, _: Progress) -> Result:
    from core.report.pages import search

    return search(tables, result, params.area)


REPORT = Analysis(
    key="report",
    title="月度报告",
    description="用已导入的数据做完所有能做的分析，汇成一份通报和一张问题台区清单。导入上期报告，还能看治理进展。",
    needs=(Need("台区线损表或电压、负荷曲线", _has_anything),),
    params=ReportParams,
    run=_run,
    samples=("county",),
    paper={member.key: member.paper for member in MEMBERS},
    detail=_detail,
    actions=(
        Action(
            "area", "台区查询", "把一个台区的档案、线损、电压、负荷、成因和趋势规则放在一起看。", SearchParams, _search
        ),
    ),
    model_kinds=tuple(kind for member in MEMBERS for kind in member.model_kinds),
    routine=_is_of_a_county,
)
