"""What a click shows: a customer's own curves, or a group's or load type's customers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core import columns, keys
from core.analyses.customers import sheets
from core.analyses.customers.charts import profile_charts
from core.analyses.customers.cohorts import OUTSIDERS, Cohort
from core.analyses.customers.features import Detail, Feature, Meter, Usage
from core.analyses.customers.load_types import LoadType
from core.analyses.customers.params import CustomerParams
from core.arrays import Floats
from core.charts import Chart, Series, Style, XYChart
from core.curves import Curves
from core.keys import Key
from core.measures.clocks import slot_hours
from core.measures.customer_load import load_curves, load_kw
from core.measures.words import bare
from core.problems import refusal
from core.result import Figure, Result
from core.table import Table
from core.tables import Tables


def state_of(cohorts: Sequence[Cohort]) -> dict[str, Floats]:
    """The groups' profiles, in the order of their rows in the table of groups."""
    return {f"profiles/{cohort.detail.name}": cohort.profiles_kw[cohort.sizes > 0] for cohort in cohorts}


def detail(tables: Tables, result: Result, key: Key) -> Result:
    if key.kind == keys.CUSTOMER:
        return _customer(tables, result, *key.parts)
    if key.kind == sheets.GROUP_KEY:
        return _group(result, *key.parts)
    return _load_type(result, *key.parts)


def _customer(tables: Tables, result: Result, customer: str) -> Result:
    customers = result.table(sheets.CUSTOMER_SHEET)
    row = customers.where(columns.CUSTOMER_ID, customer)
    readings = list(_readings(tables, customer, result.params(CustomerParams)))
    readings = [one for one in readings if Detail.of(one[0].clock) in list(row[sheets.DATA])]
    if not readings:
        raise refusal(f"没有用户 {customer} 的电量或功率曲线", "请核对用户编号；数据有变动时请重新分析")
    curves, kw, usage = min(readings, key=lambda one: abs(one[2].days[0] - row[sheets.DAYS][0]))
    group, data = row[sheets.GROUP][0], Detail.of(curves.clock)
    profiles = {"本户": usage.profile_kw[0]}
    if group not in OUTSIDERS:
        peers, profile_kw = _group_row(result, data, group)
        profiles[f"{group}（折算到本户电量）"] = (
            profile_kw * row[Feature.MEAN.column][0] / peers[Feature.MEAN.column][0]
        )

    (kind,) = (kind for kind in LoadType if kind.title == row[sheets.LOAD_TYPE][0])
    summary = [f"群组：{group}。负荷类型：{kind.title}，{kind.description}。", kind.advice]
    atypical = result.table(sheets.ATYPICAL_SHEET)
    summary += [f"特别之处：{words}。" for words in atypical[sheets.ODDITY][atypical[columns.CUSTOMER_ID] == customer]]
    if sheets.LOW_VOLTAGE in row and row[sheets.LOW_VOLTAGE][0] == "是":
        summary.append("该户出现过低电压。")
    return Result(
        f"用户 {customer} {usage.names[0]}".strip(),
        tuple(summary),
        tuple(_feature_figures(row)),
        charts=(
            _own_curve(curves, kw, int(usage.spikes[0])),
            *profile_charts(data, "本户", profiles, "负荷(kW)"),
        ),
    )


def _readings(tables: Tables, customer: str, params: CustomerParams) -> Iterator[tuple[Curves, Floats, Usage]]:
    for curves in load_curves(tables):
        if (row := curves.position(customer)) is not None:
            values = {name: curves.read(name, np.array([row])) for name in curves.channels}
            yield curves, load_kw(values, curves.clock)[0][0], Meter(curves, params).usage(slice(row, row + 1), values)


def _own_curve(curves: Curves, kw: Floats, spikes: int) -> Chart:
    clock, data = curves.clock, Detail.of(curves.clock)
    if data is Detail.HOURS:
        label, series = "负荷(kW)", Series("负荷", clock.times, kw)
    else:
        label, series = "电量(kWh)", Series("电量", clock.starts, kw * slot_hours(clock), Style.MARKED)
    note = f"图中是原始读数；计算特征前平滑了 {spikes} 个毛刺。" if spikes else ""
    return XYChart(title=f"本户的{data}", page="用电曲线", note=note, x_label="时间", y_label=label, series=(series,))


def _group(result: Result, data: str, group: str) -> Result:
    row, profile_kw = _group_row(result, Detail(data), group)
    customers = result.table(sheets.CUSTOMER_SHEET)
    members = customers.where(sheets.GROUP, group).where(sheets.DATA, data)
    return Result(
        group,
        (f"{row[sheets.DESCRIPTION][0]}。", row[sheets.ADVICE][0]),
        (Figure("户数", len(members), "户"), *_feature_figures(row)),
        (_largest_first(members, sheets.ENERGY),),
        tuple(profile_charts(Detail(data), group, {group: profile_kw}, "户均负荷(kW)")),
    )


def _load_type(result: Result, title: str) -> Result:
    (kind,) = (kind for kind in LoadType if kind.title == title)
    customers = result.table(sheets.CUSTOMER_SHEET)
    members = customers.where(sheets.LOAD_TYPE, title)
    # Peak shifting starts with those who draw most at the peak.
    by = Feature.PEAK.column if Feature.PEAK.column in members else sheets.ENERGY
    figures = (Figure("户数", len(members), "户"),)
    return Result(title, (f"{kind.description}。", kind.advice), figures, (_largest_first(members, by),))


def _group_row(result: Result, data: Detail, group: str) -> tuple[Table, Floats]:
    groups = result.table(sheets.GROUP_SHEET)
    cohort = groups.where(sheets.DATA, data.value)
    rows = np.flatnonzero(cohort[sheets.GROUP] == group)
    return cohort.take(rows), result.state[f"profiles/{data.name}"][rows[0]]


def _feature_figures(row: Table) -> Iterator[Figure]:
    by_period = Feature.PEAK.column in row and np.isfinite(row[Feature.PEAK.column][0])
    rest = (Feature.PEAK, Feature.FLAT, Feature.VALLEY) if by_period else (Feature.WEEKDAY, Feature.WEEKEND)
    for feature in (Feature.MEAN, *rest):
        if feature.column in row:
            yield Figure(feature.title, float(row[feature.column][0]), "kW", 2)


def _largest_first(members: Table, column: str) -> Table:
    ordered = members.take(np.argsort(-members[column], kind="stable"))
    return replace(ordered, name="用户", note=f"按{bare(column)}从大到小排列。")
