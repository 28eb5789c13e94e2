"""One pair up close: the two curves, their 3 x 3 counts, and the verdict on each of the ten possible rules."""

import numpy as np

from core.algorithms.pair_counts import CASES
from core.analyses.trend.across import link_names
from core.analyses.trend.panels import Panel
from core.analyses.trend.params import TrendParams
from core.analyses.trend.rows import PAIR, RELATIONS, STATE_NAMES, TIER_NAMES, Picked, best_of, texts
from core.analyses.trend.rule_tables import CORRELATION, TIER_TONES, measures
from core.analyses.trend.symbols import symbolise
from core.analyses.trend.verdicts import Findings, Judged, Tier
from core.charts import Matrix, Series, Style, XYChart
from core.measures.words import bare
from core.progress import Progress
from core.result import Figure, Result
from core.table import Table, columns_of

_MOST_MARKED_POINTS = 100


def pair_result(findings: Findings, names: tuple[str, str], params: TrendParams, *, is_pooled: bool) -> Result:
    judged, each = findings.overall, findings.each
    best = best_of(judged, np.ones(len(judged.evidence), bool))
    objects = best_of(each, np.ones(len(each.evidence), bool))
    example = str(objects.objects[0])
    summary = [_verdict(best, params)]
    if judged.pairs.related[0]:
        summary.append("这两个是同族指标，按定义就相关。")
    if is_pooled:
        summary.append(f"曲线取关联最强的 {example} 为例。")
    figures = (
        Figure("可比的变化", float(best.scores.steps[0]), "次"),
        Figure("支持度", float(best.scores.support_pct[0]), "%", 1),
        Figure("置信度", float(best.scores.confidence_pct[0]), "%", 1),
        Figure(CORRELATION, float(judged.evidence.correlation[0]), decimals=2),
    )
    tables = (*([_objects_table(objects, params)] if is_pooled else []), _cases_table(judged, params))
    charts = (curves_chart(judged.panel, example, names, params), _counts_chart(judged, names))
    return Result(f"{best.objects[0]}：{bare(names[0])}与{bare(names[1])}", tuple(summary), figures, tables, charts)


def curves_chart(panel: Panel, object_id: str, names: tuple[str, ...], params: TrendParams) -> XYChart:
    indicators = tuple(dict.fromkeys((*panel.indicators, *names)))
    symbols = symbolise(panel, texts([object_id]), indicators, params, Progress())
    columns = [indicators.index(name) for name in names]
    labels = [
        name + "的增量" * bool(symbols.cumulative[0, column]) for name, column in zip(names, columns, strict=True)
    ]
    style = Style.MARKED if len(panel.clock) <= _MOST_MARKED_POINTS else Style.LINE
    return XYChart(
        title=f"{object_id}：{'与'.join(map(bare, names))}",
        headline=True,
        x_label="时间",
        y_label=labels[0],
        right_label="".join(labels[1:]),
        series=tuple(
            Series(label, panel.clock.times, symbols.curve(0, column), style, right_axis=place > 0)
            for place, (label, column) in enumerate(zip(labels, columns, strict=True))
        ),
    )


def _verdict(best: Picked, params: TrendParams) -> str:
    tier = best.judged.verdicts.tiers[best.rows[0]]
    if tier >= Tier.WEAK:
        return f"{link_names(best)[0]}（{TIER_NAMES[tier]}）。其中最强的一条：{best.sentences()[0]}。"
    if not best.scores.both[0]:
        return "没有规则：两个指标从未一起变动，也从未一起不变。"
    return f"没有规则。最接近的是：{best.sentences()[0]}；未通过的原因：{best.reasons(params)[0]}。"


def _counts_chart(judged: Judged, names: tuple[str, str]) -> Matrix:
    counts, states = judged.evidence.tables[0].astype(np.float64), tuple(STATE_NAMES)
    in_order = judged.pairs.indicators[judged.pairs.first[0]] == names[0]
    return Matrix(
        title="九种变化组合的次数",
        headline=True,
        rows=states,
        columns=states,
        values=counts if in_order else counts.T,
        row_label=bare(names[0]),
        column_label=bare(names[1]),
        value_label="次数",
        decimals=0,
    )


def _cases_table(judged: Judged, params: TrendParams) -> Table:
    picked = Picked(judged, np.zeros(2 * CASES, np.int64), np.arange(2 * CASES))
    picked = picked.take(np.argsort(-picked.scores.confidence_pct * picked.scores.support_pct, kind="stable"))
    columns = measures(picked, params)
    del columns["对象"]
    data = {name: columns[name] for name in ("前件", "前件变化", "后件", "后件变化", "置信度(%)")}
    data |= {"结论": texts([reason or "规则" for reason in picked.reasons(params)])} | columns
    return Table("各种变化", columns_of(data, tones={"结论": TIER_TONES}), note="五种变化组合，各看正反两个方向。")


def _objects_table(objects: Picked, params: TrendParams) -> Table:
    listed = objects.take(slice(params.most_rows))
    tiers = listed.judged.verdicts.tiers[listed.rows]
    columns = measures(listed, params)
    data = {
        "对象": columns["对象"],
        "结论": TIER_NAMES[tiers],
        "关系": np.where(tiers >= Tier.WEAK, RELATIONS[listed.cases], ""),
        **{name: columns[name] for name in ("前件", "后件", "置信度(%)", "次数", "总次数")},
        CORRELATION: listed.judged.evidence.correlation[listed.rows].astype(np.float64),
        "数据": texts([listed.judged.panel.name] * len(listed)),
    }
    note = f"每个对象最强的一种变化，共 {len(objects):,} 个。"
    described = columns_of(data, tones={"结论": TIER_TONES}, hidden=["数据", "前件", "后件"])
    return Table("各对象", described, PAIR, ("数据", "对象", "前件", "后件"), note)
