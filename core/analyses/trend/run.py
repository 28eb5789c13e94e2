"""Trend mining, step by step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.analyses.trend.across import across_table, objects_table
from core.analyses.trend.binned import binned_rules
from core.analyses.trend.charts import charts_of
from core.analyses.trend.evidence import mine
from core.analyses.trend.params import Binning, TrendParams
from core.analyses.trend.plan import plan_of
from core.analyses.trend.rule_tables import reading_table, rules_table, set_aside_table, weak_table
from core.analyses.trend.summary import figures_of, notice_of, sentences_of
from core.analyses.trend.verdicts import Findings, judge
from core.problems import Problem, Severity, refusal
from core.progress import Progress
from core.result import Result
from core.tables import Tables

TITLE = "趋势关联规则"


def run(tables: Tables, typed: TrendParams, progress: Progress) -> Result:
    plan = plan_of(tables, typed, progress.part(0.0, 0.02, "对齐各指标"))
    params, binned = plan.params, plan.params.binning is not Binning.NONE
    mining = progress.part(0.02, 0.45 if binned else 0.9, "统计同涨同落，排除巧合")
    all_findings = []
    for job, part in zip(plan.jobs, mining.parts([job.work for job in plan.jobs]), strict=True):
        mined = mine(job.panel, job.pairs, params, part)
        if len(mined.each):
            all_findings.append(judge(mined, params, part))
    if not all_findings:
        raise refusal(
            "样本不足：没有哪个对象在相邻的两个时刻同时有两个指标的读数",
            "请导入同一对象、同一时期的至少两个指标，并检查“目标指标”和“只分析这些指标”",
        )
    all_findings, too_short = _without_the_too_short(all_findings)
    comparison = binned_rules(plan, progress.part(0.45, 0.9, "分箱 Apriori")) if binned else Result(TITLE)
    result = result_of(TITLE, tables, all_findings, params, progress.part(0.9, 1.0, "整理规则")).joined(comparison)
    cutoffs = {one.panel.name: np.array([one.each.cutoffs, one.pooled.cutoffs]) for one in all_findings}
    return replace(
        result,
        problems=(*too_short, *plan.notes, *result.problems),
        state=cutoffs,
        notice=notice_of(all_findings, params),
    )


def _without_the_too_short(all_findings: list[Findings]) -> tuple[list[Findings], list[Problem]]:
    """Beside a panel that can be judged, one that cannot is worth only a note."""
    kept = [one for one in all_findings if one.each.evidence.enough.any() or one.pooled.evidence.enough.any()]
    dropped = [one.panel.name for one in all_findings if kept and one not in kept]
    remedy = "请导入更长时间的数据：曲线至少一天，逐日数据至少半个月"
    return kept or all_findings, [Problem(f"{name}样本不足，未得出趋势规则", remedy, Severity.NOTE) for name in dropped]


def result_of(
    title: str, tables: Tables, all_findings: Sequence[Findings], params: TrendParams, progress: Progress
) -> Result:
    each = [findings.each for findings in all_findings]
    several = [findings for findings in all_findings if len(findings.pooled.evidence)]
    progress(0.0)
    lists = [reading_table([*(findings.pooled for findings in several), *each], params)]
    for table_of in (rules_table, weak_table, set_aside_table):
        progress(len(lists) / 6)
        lists.append(table_of(each, params))
    if several:
        lists.insert(1, across_table(several, params))
    if any(len(findings.panel.ids) > 1 for findings in all_findings):
        progress(0.8)
        lists.append(objects_table(tables, all_findings, params))
    progress(0.9)
    summary, figures = tuple(sentences_of(all_findings, params)), figures_of(all_findings, params)
    return Result(title, summary, figures, tuple(lists), tuple(charts_of(all_findings)))
