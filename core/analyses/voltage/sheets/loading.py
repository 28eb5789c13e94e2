"""The transformers that are heavily loaded or unbalanced."""

import numpy as np

from core import columns
from core.algorithms.spans import Spans
from core.analyses.voltage.remedies import enlargement, phase_moves
from core.analyses.voltage.sheets import names
from core.analyses.voltage.sheets.build import identity, picked, ranked, sheet, texts
from core.analyses.voltage.status import HEAVY, UNBALANCED, Status
from core.arrays import Array, Floats, Ints
from core.measures.clocks import HOUR_S
from core.measures.loading import RATED_A_PER_KVA, ratio
from core.table import Table

_NO_LOAD_DATA = "没有台区同时具备额定容量和可信的电流或功率曲线，无法判断。"


def heavy(status: Status) -> Table:
    survey, loads, limits = status.survey, status.survey.loads, status.survey.limits
    heavy_h, overloaded_h = loads.hours(loads.heavy), loads.hours(loads.overloaded)
    rows = ranked(np.flatnonzero(status.heavy), overloaded_h, heavy_h)
    measured = {
        "类型": np.where(status.overloaded, "过载", "重载").astype(object),
        columns.CAPACITY_KVA: loads.capacity_kva,
        names.PEAK_LOADING_PCT: loads.pct(loads.peak_kva),
        "最大负载时间": loads.peak_at,
        "持续负载率(%)": loads.pct(loads.sustained_kva),
        "平均负载率(%)": loads.pct(loads.mean_kva),
        "重载时长(h)": heavy_h,
        "其中过载(h)": overloaded_h,
        "重载次数": loads.heavy.counts(len(survey.areas)),
        "同时低电压(h)": _while_low_h(status, loads.heavy),
        "户均容量(kVA)": ratio(loads.capacity_kva, survey.areas.values["customers"]),
    }
    advice = {
        "伴随问题": texts(status.companions(rows, besides=HEAVY)),
        names.ADVICE: texts(enlargement(survey, row) for row in rows),
    }
    note = (
        f"视在功率连续 {limits.heavy_minutes} 分钟达到容量的 {limits.heavy_pct:g}% 为重载，"
        f"超过 {limits.overload_pct:g}% 为过载；重载时长含过载。单相过载和光伏反向重载另列。"
    )
    return _load_sheet(names.HEAVY, status, rows, picked(measured, rows) | advice, note)


def phase_overload(status: Status) -> Table:
    loads = status.survey.loads
    hours = loads.hours(loads.phase_overloaded)
    rows = ranked(np.flatnonzero((hours > 0) & ~status.overloaded), hours)
    measured = {
        columns.CAPACITY_KVA: loads.capacity_kva,
        "额定电流(A)": loads.capacity_kva * RATED_A_PER_KVA,
        "最大相电流(A)": loads.peak_phase_a,
        "单相过载时长(h)": hours,
        "持续负载率(%)": loads.pct(loads.sustained_kva),
        columns.IMBALANCE_PCT: loads.imbalance_pct,
    }
    advice = {names.ADVICE: texts(phase_moves(loads.mean_a[row]) for row in rows)}
    note = f"配变整体未过载，但某一相电流连续 {status.survey.limits.heavy_minutes} 分钟过载。"
    return _load_sheet(names.PHASE_OVERLOAD, status, rows, picked(measured, rows) | advice, note)


def reverse_heavy(status: Status) -> Table:
    loads, limits = status.survey.loads, status.survey.limits
    hours = loads.hours(loads.reverse_heavy)
    rows = ranked(np.flatnonzero(hours > 0), hours)
    measured = {
        columns.CAPACITY_KVA: loads.capacity_kva,
        columns.PV_CUSTOMERS: status.survey.areas.values["pv_customers"],
        names.PEAK_LOADING_PCT: loads.pct(loads.peak_kva),
        "最大负载时间": loads.peak_at,
        "反向重载时长(h)": hours,
        "过电压时长(h)": status.high.hours,
    }
    note = f"光伏向电网反送，连续 {limits.heavy_minutes} 分钟达到容量的 {limits.heavy_pct:g}%。"
    return _load_sheet(names.REVERSE_HEAVY, status, rows, picked(measured, rows), note)


def imbalance(status: Status) -> Table:
    survey, loads = status.survey, status.survey.loads
    rows = ranked(np.flatnonzero(status.unbalanced), loads.imbalance_pct)
    mean_a = np.where((loads.doubts == "")[:, None], loads.mean_a, np.nan)
    measured = {
        columns.IMBALANCE_PCT: loads.imbalance_pct,
        **{f"{phase}相平均电流(A)": mean_a[:, number] for number, phase in enumerate("ABC")},
        columns.CAPACITY_KVA: loads.capacity_kva,
        names.PEAK_LOADING_PCT: loads.pct(loads.peak_kva),
    }
    advice = {
        "伴随问题": texts(status.companions(rows, besides=UNBALANCED)),
        names.ADVICE: texts("先核对倍率，再调相" if loads.doubts[row] else phase_moves(mean_a[row]) for row in rows),
    }
    note = f"按整个时段的各相平均电流计算，(最大 − 最小) / 最大 超过 {survey.limits.imbalance_pct:g}%。"
    if not status.balance_judged.any():
        note = "没有配变的三相电流曲线，无法判断。"
    return sheet(names.IMBALANCE, identity(survey.areas, rows) | picked(measured, rows) | advice, note)


def _while_low_h(status: Status, spans: Spans) -> Floats:
    hours = spans.overlap(status.survey.low_spans, len(status.survey.areas)) / HOUR_S
    return np.where(status.voltage_judged, hours, np.nan)


def _load_sheet(name: str, status: Status, rows: Ints, data: dict[str, Array], note: str) -> Table:
    return sheet(name, identity(status.survey.areas, rows) | data, note if status.load_judged.any() else _NO_LOAD_DATA)
