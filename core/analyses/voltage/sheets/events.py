"""The 台区 and the customers with low voltage or over-voltage."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core import columns, keys
from core.analyses.voltage.diagnosis import Cause
from core.analyses.voltage.meters import Side
from core.analyses.voltage.remedies import over_voltage_advice
from core.analyses.voltage.sheets import names
from core.analyses.voltage.sheets.build import identity, picked, ranked, sheet, texts
from core.analyses.voltage.standing import Standing, grades, per_week
from core.analyses.voltage.status import HIGH, LOW, Status
from core.arrays import Array, Ints, Texts
from core.measures.clocks import HOUR_S
from core.measures.loading import ratio
from core.table import Table

_PHASE_NAMES = texts("".join(phase for bit, phase in enumerate("ABC") if bits >> bit & 1) for bits in range(8))


@dataclass(frozen=True)
class Words:
    event: str
    extreme: str
    beyond: str


LOW_WORDS, HIGH_WORDS = Words(LOW, "最低电压", "低于"), Words(HIGH, "最高电压", "高于")


def worst_first(standing: Standing) -> Ints:
    """By customer-hours. An outlet stands for one customer where none is watched."""
    return ranked(np.flatnonzero(standing.hit), np.fmax(standing.customer_hours, standing.hours), standing.hours)


def low_areas(status: Status, causes: Mapping[str, Array]) -> Table:
    """`causes` are columns with a row per 台区."""
    rows = worst_first(status.low)
    lead, rest = _area_columns(status, status.survey.meters.low, status.low, LOW_WORDS, rows)
    verified = {columns.VERIFIED_CAUSE: texts("" for _ in rows)}
    note = (
        f"{_definition(status, LOW_WORDS)}按低电压户时排序。"
        "现场核实后请在“核实成因”列选择成因，再导入本表，可用于训练成因模型。"
    )
    found = picked(causes, rows)
    first = identity(status.survey.areas, rows) | {columns.MAIN_CAUSE: found[columns.MAIN_CAUSE]}
    data = first | lead | found | verified | rest
    return sheet(names.LOW_AREAS, data, note, choices={columns.VERIFIED_CAUSE: tuple(map(str, Cause))})


def high_areas(status: Status) -> Table:
    rows = worst_first(status.high)
    lead, rest = _area_columns(status, status.survey.meters.high, status.high, HIGH_WORDS, rows)
    advice = {names.ADVICE: texts(over_voltage_advice(status, rows))}
    return sheet(names.HIGH_AREAS, lead | advice | rest, _definition(status, HIGH_WORDS))


def low_customers(status: Status, main_causes: Texts) -> Table:
    rows, data = _customer_columns(status, status.survey.meters.low, LOW_WORDS)
    data[columns.MAIN_CAUSE] = np.append(main_causes, "")[status.survey.meters.areas[rows]]
    return _customer_sheet(names.LOW_CUSTOMERS, data, status, LOW_WORDS)


def high_customers(status: Status) -> Table:
    _, data = _customer_columns(status, status.survey.meters.high, HIGH_WORDS)
    return _customer_sheet(names.HIGH_CUSTOMERS, data, status, HIGH_WORDS)


def _area_columns(
    status: Status, side: Side, standing: Standing, words: Words, rows: Ints
) -> tuple[dict[str, Array], dict[str, Array]]:
    """The columns that lead the sheet, and those that follow the advice."""
    survey, watch, meters = status.survey, status.watch, status.survey.meters
    worst = standing.worst_meter[rows]
    at_outlet, at_customers = standing.outlet_hours[rows] > 0, standing.customers[rows] > 0
    lead = identity(survey.areas, rows) | {
        names.GRADE: standing.grades[rows],
        f"{words.extreme}(V)": meters.as_read(side.extreme_v)[worst],
        f"{words.extreme}时间": side.extreme_at[worst],
        f"{words.event}时长(h)": standing.hours[rows],
        f"{words.event}用户数": standing.customers[rows],
        f"{words.event}户时(户·h)": standing.customer_hours[rows],
    }
    rest = {
        "越限位置": np.select([at_outlet & at_customers, at_outlet], ["出口和用户", "出口"], "用户").astype(object),
        "持续电压(V)": meters.as_read(side.held_v)[standing.held_meter[rows]],
        "每周时长(h)": standing.weekly_hours[rows],
        f"{words.event}次数": standing.events[rows],
        "伴随问题": texts(status.companions(rows, besides=words.event)),
        names.WATCHED_CUSTOMERS: watch.customers[rows],
        columns.CUSTOMERS: survey.areas.values["customers"][rows],
        names.WATCHED_SHARE_PCT: watch.customer_share_pct[rows],
        names.STEP_MINUTES: watch.step_minutes[rows],
        "额定电压(V)": meters.nominal_v[worst],
    }
    return lead, rest


def _customer_columns(status: Status, side: Side, words: Words) -> tuple[Ints, dict[str, Array]]:
    survey, meters = status.survey, status.survey.meters
    rows = ranked(np.flatnonzero(side.hit & meters.is_customer), side.hours, side.sign * side.held_v)
    weekly_hours = per_week(side.hours, meters.valid_h)
    who = {columns.CUSTOMER_ID: meters.ids[rows]}
    if any(meters.names[meters.is_customer]):
        who[columns.CUSTOMER_NAME] = meters.names[rows]
    measured = {
        names.GRADE: grades(side, side.held_v, weekly_hours, survey.limits),
        "越限相别": _PHASE_NAMES[side.phases],
        f"{words.extreme}(V)": meters.as_read(side.extreme_v),
        f"{words.extreme}时间": side.extreme_at,
        "持续电压(V)": meters.as_read(side.held_v),
        f"{words.event}时长(h)": side.hours,
        "每周时长(h)": weekly_hours,
        f"{words.event}次数": side.spans.counts(len(meters)),
        "最长一次(h)": side.spans.longest(len(meters)) / HOUR_S,
        names.COMPLIANCE_PCT: 100 * ratio(meters.good_h, meters.valid_h),
        names.STEP_MINUTES: meters.step_s / 60,
        "额定电压(V)": meters.nominal_v,
    }
    return rows, who | identity(survey.areas, meters.areas[rows]) | picked(measured, rows)


def _customer_sheet(name: str, data: Mapping[str, Array], status: Status, words: Words) -> Table:
    watched = (status.watch.judged & status.survey.meters.is_customer).any()
    note = _definition(status, words) if watched else "没有可用的用户电压曲线，无法判断。"
    return sheet(name, data, note, key=(keys.CUSTOMER, columns.CUSTOMER_ID))


def _definition(status: Status, words: Words) -> str:
    limits = status.survey.limits
    limit_v, serious_v = (
        (limits.low_v, limits.serious_low_v) if words is LOW_WORDS else (limits.high_v, limits.serious_high_v)
    )
    return (
        f"同一相连续 {limits.event_minutes} 分钟{words.beyond} {limit_v:g} V 为一次{words.event}。"
        f"持续{words.beyond} {serious_v:g} V 为“严重”，每周达 {limits.frequent_hours:g} 小时为“较重”。"
    )
