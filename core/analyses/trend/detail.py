"""What a click shows. Only the clicked part is mined again, and judged by the cut-offs of the whole run."""

from collections.abc import Iterator, Sequence

import numpy as np

from core import keys
from core.analyses.trend.across import object_names
from core.analyses.trend.evidence import mine
from core.analyses.trend.feeds import feeds_of
from core.analyses.trend.names import INCREMENT_SUFFIX
from core.analyses.trend.pair_view import curves_chart, pair_result
from core.analyses.trend.panels import Panel
from core.analyses.trend.params import TrendParams
from core.analyses.trend.plan import chosen_panels, job_of
from core.analyses.trend.rows import OBJECT, PAIR, all_objects
from core.analyses.trend.run import result_of
from core.analyses.trend.verdicts import Findings, judge
from core.curves import Level
from core.keys import Key
from core.progress import Progress
from core.result import Result
from core.tables import Tables

_LEVELS = {keys.AREA: Level.AREA, keys.CUSTOMER: Level.CUSTOMER}


def detail(tables: Tables, result: Result, key: Key) -> Result:
    panels, params = chosen_panels(tables, feeds_of(tables), result.params(TrendParams))
    by_name = {panel.name: panel for panel in panels if panel.name in result.state}
    if key.kind == PAIR:
        name, scope, first, second = key.parts
        return _pair(by_name[name], scope, (first, second), result, params)
    level = by_name[key.parts[0]].level if key.kind == OBJECT else _LEVELS.get(key.kind)
    own = [panel.only([key.parts[-1]]) for panel in by_name.values() if panel.level is level]
    return _object(tables, own, key.parts[-1], result, params)


def _object(tables: Tables, panels: Sequence[Panel], object_id: str, result: Result, params: TrendParams) -> Result:
    title = f"{object_id} {object_names(tables).get(object_id, '')}".strip() + " 的趋势规则"
    all_findings = [findings for panel in panels for findings in _again(panel, result, params)]
    if not all_findings:
        return Result(title, (f"样本不足：{object_id} 没有两个指标同时期的连续读数，未参与趋势分析。",))
    return result_of(title, tables, all_findings, params, Progress())


def _pair(panel: Panel, scope: str, names: tuple[str, str], result: Result, params: TrendParams) -> Result:
    recorded = [name if name in panel.indicators else name.removesuffix(INCREMENT_SUFFIX) for name in names]
    is_pooled = scope == all_objects(panel)
    panel = panel.only(() if is_pooled else [scope], recorded)
    for findings in _again(panel, result, params, names):
        return pair_result(findings, names, params, is_pooled=is_pooled)
    reason = "这是同一个指标。" if names[0] == names[1] else f"这两个指标在{panel.name}中没有作比较。"
    charts = () if is_pooled else (curves_chart(panel, scope, tuple(dict.fromkeys(names)), params),)
    return Result(f"{scope}：{'与'.join(dict.fromkeys(names))}", (reason,), charts=charts)


def _again(panel: Panel, result: Result, params: TrendParams, names: tuple[str, ...] = ()) -> Iterator[Findings]:
    """The panel's findings, if it has any; with `names`, of that pair alone."""
    pairs = job_of(panel, params, Progress()).pairs
    if names:
        named = np.array([name in names for name in pairs.indicators], bool)
        pairs = pairs.take(named[pairs.first] & named[pairs.second])
    if len(panel.ids) and len(pairs) and len((mined := mine(panel, pairs, params, Progress())).each):
        yield judge(mined, params, Progress(), result.state[panel.name])
