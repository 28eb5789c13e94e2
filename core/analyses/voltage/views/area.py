"""The page of one 台区, and of one customer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core import columns
from core.analyses.voltage.areas import areas_of_customers, customer_curves, narrowed
from core.analyses.voltage.monitor import Survey, monitor
from core.analyses.voltage.params import VoltageParams
from core.analyses.voltage.sheets import causes, names
from core.analyses.voltage.sheets.meters import event_list, meter_list
from core.analyses.voltage.status import HEAVY, HIGH, LOW, UNBALANCED
from core.analyses.voltage.views.curves import load_charts, voltage_charts
from core.analyses.voltage.views.panorama import day_labels
from core.charts import BarChart, Bars, Tone
from core.problems import refusal
from core.progress import Progress
from core.result import Figure, Result
from core.table import Table
from core.tables import Tables

CAUSE_PAGE = "压降和成因"
_IDENTITY = (columns.AREA_ID, columns.AREA_NAME, columns.STATION)


def area_detail(tables: Tables, result: Result, area_id: str, when: str = "") -> Result:
    """`when` is a column of the heat map; if it is a day, the curves show only that day."""
    own = {table.name: table.where(columns.AREA_ID, area_id) for table in result.tables if columns.AREA_ID in table}
    overview = own[names.OVERVIEW]
    if not len(overview):
        raise refusal(f"本次结果中没有台区“{area_id}”", "请导入它的档案或曲线")
    survey = monitor(narrowed(tables, area_id), result.params(VoltageParams), Progress())
    meters, row = range(len(survey.meters)), int(np.searchsorted(survey.areas.ids, area_id))
    days = dict(zip(day_labels(result.state["days"]), result.state["days"], strict=True))
    day = days.get(when)
    lists = (
        _as_part(own[names.REMEDIES]),
        _as_part(own[names.EVIDENCE]),
        meter_list(survey),
        event_list(survey, meters),
    )
    title = " ".join(filter(None, (overview[columns.AREA_NAME][0], area_id, "" if day is None else str(day))))
    return Result(
        title=title,
        summary=tuple(_sentences(survey, row, own)),
        figures=_figures(overview),
        tables=tuple(filter(len, lists)),
        charts=(
            *voltage_charts(survey, meters, day),
            *load_charts(survey, row, day),
            *_drop_chart(own[names.DROPS], survey.limits.source_v),
            *_gain_chart(own[names.EVIDENCE]),
        ),
    )


def customer_detail(tables: Tables, result: Result, customer_id: str) -> Result:
    homes = [
        areas_of_customers(tables, curves)[row]
        for curves in customer_curves(tables)
        if (row := curves.position(customer_id)) is not None
    ]
    area_id = max(homes, default="")
    survey = monitor(narrowed(tables, area_id, customer_id), result.params(VoltageParams), Progress())
    known = survey.meters
    if not known.is_customer.any():
        raise refusal(f"用户“{customer_id}”没有电压曲线")
    meter = int(known.is_customer.argmax())
    own = meter_list(survey)
    area, overview = (result.table(name).where(columns.AREA_ID, area_id) for name in (names.LOW_AREAS, names.OVERVIEW))
    found = [
        f"{name} {side.spans.counts(len(known))[meter]} 次，共 {side.hours[meter]:g} 小时"
        for name, side in ((LOW, known.low), (HIGH, known.high))
        if side.hit[meter]
    ]
    state = "没有持续的低电压或过电压" if known.judged(survey.limits)[meter] else "有效读数太少，无法判断"
    summary = [f"该用户{'；'.join(found) or state}。"]
    if len(area):
        summary.append(f"所在台区 {area[columns.AREA_NAME][0]} {area_id} 的主要成因：{area[columns.MAIN_CAUSE][0]}。")
    return Result(
        title=" ".join(filter(None, ("用户", known.names[meter], customer_id))),
        summary=tuple(summary),
        figures=_figures(
            own, (("最低电压(V)", 1), ("最高电压(V)", 1), (names.LOW_HOURS, 2), (names.COMPLIANCE_PCT, 2))
        ),
        tables=tuple(filter(len, (event_list(survey, [meter]), overview))),
        charts=tuple(voltage_charts(survey, range(len(known)), None)),
    )


_AREA_FIGURES = (
    ("折算最低电压(V)", 1),
    (names.LOW_HOURS, 1),
    (names.LOW_CUSTOMER_COUNT, 0),
    (names.COMPLIANCE_PCT, 2),
    (names.PEAK_LOADING_PCT, 1),
    (columns.IMBALANCE_PCT, 1),
)


def _figures(row: Table, shown: Sequence[tuple[str, int]] = _AREA_FIGURES) -> tuple[Figure, ...]:
    parts = ((*name.removesuffix(")").partition("(")[::2], row[name][0], decimals) for name, decimals in shown)
    return tuple(
        Figure(label.removeprefix("折算"), float(value), unit, decimals) for label, unit, value, decimals in parts
    )


def _as_part(table: Table) -> Table:
    """Without the columns that only say which 台区 it is, and with nothing further to open."""
    kept = tuple(column for column in table.columns if column.name not in _IDENTITY)
    return replace(table, columns=kept, key_kind="", key_columns=(), shown=True)


def _sentences(survey: Survey, row: int, own: dict[str, Table]) -> Iterator[str]:
    overview, low, plate = own[names.OVERVIEW], own[names.LOW_AREAS], survey.areas.nameplate(row)
    sizes = (
        ("容量 {:g} kVA", plate.capacity_kva),
        ("{:g} 户", plate.customers),
        ("供电半径 {:g} m", plate.radius_m),
        ("主干线 {:g} mm²", plate.trunk_mm2),
    )
    place = dict.fromkeys((overview[columns.STATION][0], overview[columns.FEEDER][0]))
    yield "，".join((*place, *(text.format(value) for text, value in sizes if value > 0))) + "。"
    verdicts = {kind: overview[kind][0] for kind in (LOW, HIGH, HEAVY, UNBALANCED)}
    found = [
        kind if verdict == names.YES else verdict if kind == HEAVY else f"{kind}（{verdict}）"
        for kind, verdict in verdicts.items()
        if verdict not in (names.NORMAL, names.UNMONITORED)
    ]
    if found:
        yield f"存在{'、'.join(found)}。"
    elif normal := [kind for kind, verdict in verdicts.items() if verdict == names.NORMAL]:
        yield f"没有发现{'、'.join(normal)}。"
    if len(low):
        confidence = "" if np.isnan(pct := low[names.CONFIDENCE_PCT][0]) else f"（置信度 {pct:.0f}%）"
        yield f"主要成因：{low[columns.MAIN_CAUSE][0]}{confidence}。{low[names.EVIDENCE_TEXT][0]}。"
        yield f"治理建议：{low[names.ADVICE][0]}。"
    if len(gaps := own[names.UNMONITORED]):
        yield f"{gaps['不可监测项目'][0]}不可监测：{gaps['原因'][0]}。"


def _drop_chart(drops: Table, normal_v: float) -> Iterator[BarChart]:
    if not len(drops) or np.isnan(drops[causes.LINE_V][0]):
        return
    volts = {column.name: float(column.values[0]) for column in drops.columns if not column.is_text}
    within = np.nan_to_num([volts[causes.LINE_IMBALANCE_V], volts[causes.LINE_REACTIVE_V]])
    parts = {
        f"空载电压不足 {normal_v:g} V": normal_v - volts[causes.SOURCE_V],
        "配变内部": volts[causes.TRANSFORMER_V],
        "线路：三相不平衡": volts[causes.LINE_IMBALANCE_V],
        "线路：无功": volts[causes.LINE_REACTIVE_V],
        "线路：其余（有功负荷）": volts[causes.LINE_V] - within.sum(),
    }
    parts = {name: value for name, value in parts.items() if not np.isnan(value)}
    yield BarChart(
        title=f"电压降在哪里：从 {normal_v:g} V 到 {volts[causes.LOW_V]:.1f} V",
        page=CAUSE_PAGE,
        note="低电压时段的平均值。负值表示该项抬高了电压。",
        categories=tuple(parts),
        value_label="压降(V)",
        bars=(Bars("压降(V)", np.array(list(parts.values())), Tone.BAD),),
        horizontal=True,
    )


def _gain_chart(evidence: Table) -> Iterator[BarChart]:
    gains_v = evidence[causes.GAIN_V]
    if len(rows := [row for row in np.argsort(-gains_v) if not np.isnan(gains_v[row])]) > 1:
        yield BarChart(
            title="消除各项成因可抬升的电压",
            page=CAUSE_PAGE,
            categories=tuple(evidence[causes.CAUSE][rows]),
            value_label=causes.GAIN_V,
            bars=(Bars(causes.GAIN_V, gains_v[rows], Tone.GOOD),),
            horizontal=True,
        )
