"""The 台区 that cannot be monitored, with what is lacking. None of them may pass for normal."""

from collections.abc import Iterator

import numpy as np

from core.analyses.voltage.sheets import names
from core.analyses.voltage.sheets.build import identity, sheet, texts
from core.analyses.voltage.standing import by_area, most_by_area
from core.analyses.voltage.status import Status
from core.measures.clocks import HOUR_S
from core.table import Table

VOLTAGE, LOAD, BALANCE = "电压", "负载率", "三相不平衡"
# What cannot be judged, why, and what to do.
Gap = tuple[str, str, str]


def unmonitored(status: Status) -> Table:
    found: dict[int, list[Gap]] = {}
    for row, gap in (*_voltage_gaps(status), *_load_gaps(status), *_balance_gaps(status)):
        found.setdefault(row, []).append(gap)
    rows = np.array(sorted(found, key=lambda row: (found[row][0][0] != VOLTAGE, row)), np.int64)
    data = identity(status.survey.areas, rows) | {
        name: texts(joint.join(dict.fromkeys(gap[part] for gap in found[row])) for row in rows)
        for part, (name, joint) in enumerate((("不可监测项目", "、"), ("原因", "；"), ("处理建议", "；")))
    }
    note = "这些台区的所列项目没有结论，不能当作正常。" if len(rows) else "已导入的数据中没有不可监测的台区。"
    return sheet(names.UNMONITORED, data, note)


def _voltage_gaps(status: Status) -> Iterator[tuple[int, Gap]]:
    survey, meters = status.survey, status.survey.meters
    valid_h, faults = by_area(survey, meters.valid_h), by_area(survey, meters.faults)
    step_s, coverage = -most_by_area(survey, -meters.step_s), most_by_area(survey, meters.coverage)
    for row in np.flatnonzero(~status.voltage_judged).tolist():
        if not valid_h[row] and not faults[row]:
            yield row, (VOLTAGE, "没有电压曲线", "补导曲线，或检查终端是否在线")
        elif not valid_h[row]:
            yield row, (VOLTAGE, "电压读数全为 0 或超出有效范围", "核实是否停运，检查电压采样回路")
        elif step_s[row] > max(HOUR_S, 60 * survey.limits.event_minutes):
            reason = f"采样间隔 {step_s[row] / HOUR_S:g} 小时，看不出越限是否持续"
            yield row, (VOLTAGE, reason, "改用每日 24 点或 96 点的曲线")
        else:
            yield row, (VOLTAGE, f"连续有效的电压读数只占 {coverage[row]:.0%}", "补召数据，检查终端通信")


def _load_gaps(status: Status) -> Iterator[tuple[int, Gap]]:
    """What no 台区 at all has is said once, among the problems, instead."""
    loads, areas = status.survey.loads, status.survey.areas
    any_curves, any_capacity = any(clock is not None for clock in loads.clocks), (loads.capacity_kva > 0).any()
    for row in np.flatnonzero(~status.load_judged).tolist():
        if loads.doubts[row]:
            yield row, (LOAD, loads.doubts[row], "核对综合倍率，导出时带上倍率列")
        elif not any_curves or not any_capacity:
            continue
        elif np.isnan(loads.peak_kva[row]):
            yield row, (LOAD, "没有电流或功率曲线", "补导曲线，或检查终端是否在线")
        elif np.isnan(loads.capacity_kva[row]):
            yield row, (LOAD, "档案缺少额定容量" if areas.in_ledger[row] else "台区档案中没有此编号", "补全台区档案")
        else:
            yield row, (LOAD, f"连续有效的负荷读数只占 {loads.coverage[row]:.0%}", "补召数据，检查终端通信")


def _balance_gaps(status: Status) -> Iterator[tuple[int, Gap]]:
    if status.balance_judged.any():
        for row in np.flatnonzero(~status.balance_judged).tolist():
            if np.isnan(status.survey.loads.mean_a[row, 0]):
                yield row, (BALANCE, "没有完整的三相电流", "补导曲线，或检查终端是否在线")
            else:
                yield row, (BALANCE, "三相电流全为 0", "核实是否空载，检查电流回路")
