"""Customer groups, step by step."""

from dataclasses import replace

from core.analyses.customers import charts, detail, scan, sheets, summary
from core.analyses.customers.cohorts import Cohort, cluster, usage_by_detail
from core.analyses.customers.low_voltage import voltage_states
from core.analyses.customers.params import CustomerParams, ScanParams
from core.problems import refusal
from core.progress import Progress
from core.result import Result
from core.tables import Tables

# The parameter table costs fifteen more clusterings. Above this many customers it waits to be asked for.
MOST_SCANNED = 5_000


def run(tables: Tables, params: CustomerParams, progress: Progress) -> Result:
    usages = usage_by_detail(tables, params, progress.part(0.0, 0.4, "提取用电特征"))
    if not any(usage.enough.any() for usage in usages.values()):
        raise refusal("样本不足：没有一户的电量或功率读数够用", "请导入更完整的曲线，或调小“最少数据天数”")
    voltages = voltage_states(tables, usages, progress.part(0.4, 0.5, "查找低电压用户"))

    cohorts: list[Cohort] = []
    steps = progress.part(0.5, 0.8).parts([len(usage.ids) for usage in usages.values()])
    for (data, usage), step in zip(usages.items(), steps, strict=True):
        cohorts.append(cluster(data, usage, 1 + sum(cohort.cluster_count for cohort in cohorts), params, step))

    progress(0.8, "整理表格")
    customers = sheets.customer_table(cohorts, voltages)
    groups = sheets.group_table(cohorts, voltages)
    types = sheets.type_table(cohorts, voltages)
    listed = [groups, types, customers, sheets.atypical_table(customers, cohorts), sheets.zero_table(customers)]

    spaces = {one.detail: scan.Space(one.points, one.grouping.suggested_eps) for one in cohorts if one.grouping}
    if spaces and len(customers) <= MOST_SCANNED:
        scanned = scan.scan_table(spaces, ScanParams(), params.seed, progress.part(0.85, 0.95))
        listed.append(replace(scanned, shown=False))  # the window has the action in its place

    progress(0.95, "绘制图表")
    drawn = list(charts.share_charts(groups, types))
    for cohort in cohorts:
        whose = f"（{cohort.detail}）" if len(cohorts) > 1 else ""
        drawn += (replace(chart, title=chart.title + whose) for chart in charts.cohort_charts(cohort, params))
    return Result(
        "客户分群",
        summary=tuple(summary.sentences(cohorts, groups, params)),
        notice=tuple(summary.notice(cohorts, groups)),
        figures=tuple(summary.figures(cohorts)),
        tables=tuple(listed),
        charts=tuple(drawn),
        problems=tuple(summary.problems(cohorts)),
        state=detail.state_of(cohorts) | scan.state_of(spaces),
    )
