"""The sheets that hold something for each month: the limits and the user's dispatch chart."""

from typing import NamedTuple

import numpy as np

from core.algorithms.reservoir.dispatch_chart import DispatchChart
from core.algorithms.reservoir.plant import MONTHS
from core.analyses.reservoir.inputs.curves import LEVEL_NAMES
from core.analyses.reservoir.inputs.nameplate import LEAST_RELEASE_NAMES, MOST_RELEASE_NAMES, Nameplate
from core.analyses.reservoir.inputs.sheet import MONTH_NAMES, Sheet
from core.analyses.reservoir.inputs.units import FLOW, LEVEL, POWER, plain, split_label
from core.analyses.reservoir.words import months_text, some
from core.arrays import Bools, Floats
from core.problems import Severity

_LIMIT_COLUMNS = (
    (("月末最低水位", "最低水位", "水位下限"), LEVEL),
    (("月末最高水位", "最高水位", "水位上限", "汛限水位", "限制水位"), LEVEL),
    (LEAST_RELEASE_NAMES, FLOW),
    (MOST_RELEASE_NAMES, FLOW),
)
_MOST_LINES = 40


class Limits(NamedTuple):
    lowest_m: Floats
    highest_m: Floats
    least_m3s: Floats
    most_m3s: Floats


def read_limits(sheet: Sheet | None, plate: Nameplate) -> Limits:
    """Where the sheet says nothing, the plant's own limits hold."""
    own = (plate.dead_m, plate.full_m, plate.least_m3s, plate.most_m3s)
    limits = Limits(*(np.full(MONTHS, value) for value in own))
    if sheet is None or (header := sheet.require(MONTH_NAMES)) is None or (months := sheet.months(header)) is None:
        return limits
    headers = [sheet.find(names) for names, _ in _LIMIT_COLUMNS]
    if unknown := [name for name in sheet.frame.columns if name not in (header, *headers, "备注", "序号")]:
        severity = Severity.WARNING if any(headers) else Severity.ERROR
        sheet.report(f"“{some(unknown)}”列没有用于计算", "列名请参照空白模板", "", severity)
    if sheet.report_rows(np.bincount(months)[months] > 1, "同一月份有不止一行", "每月请只保留一行"):
        return limits
    if len(missing := np.setdiff1d(np.arange(MONTHS), months)):
        sheet.report(f"水位限制没有 {months_text(missing)}，按“电站参数”里的水位和流量限制计", "", "", Severity.WARNING)
    for limit, name, (_, quantity) in zip(limits, headers, _LIMIT_COLUMNS, strict=True):
        if name is not None and (values := sheet.values(name, quantity)) is not None:
            limit[months] = np.where(np.isnan(values), limit[months], values)
    _check_limits(sheet, limits, plate)
    return limits


def _check_limits(sheet: Sheet, limits: Limits, plate: Nameplate) -> None:
    def check(bad: Bools, message: str) -> None:
        if bad.any():
            sheet.report(message, "请核对", months_text(np.flatnonzero(bad)))

    check(limits.least_m3s < 0, "最小下泄流量是负数")
    check(limits.most_m3s < limits.least_m3s, "最大下泄流量小于最小下泄流量")
    if not plate.dead_m < plate.full_m:
        return
    check(limits.lowest_m > limits.highest_m, "最低水位高于最高水位")
    check(np.minimum(limits.lowest_m, limits.highest_m) < plate.dead_m, f"限制水位低于死水位 {plate.dead_m:g} m")
    check(np.maximum(limits.lowest_m, limits.highest_m) > plate.full_m, f"限制水位高于正常蓄水位 {plate.full_m:g} m")
    if (limits.lowest_m == limits.highest_m).all():
        sheet.report("每个月的最低水位都等于最高水位，没有可调节的库容", "请核对水位限制")


def read_chart(sheet: Sheet, plate: Nameplate) -> DispatchChart | None:
    """A row for each line with a column for each month, or a row for each line and month."""
    sheet = _with_expected_as_number(sheet, plate)
    outputs = sheet.column(("出力", "指示出力"), POWER)
    lines = _wide_lines(sheet, outputs) if sheet.month_columns() else _long_lines(sheet, outputs)
    if lines is None:
        return None
    outputs, levels = lines
    if len(outputs) > _MOST_LINES:
        sheet.report(f"调度线超过 {_MOST_LINES} 条", "每个出力区只需一条线")
        return None
    order = np.lexsort((np.nansum(levels, axis=1), outputs))
    chart = DispatchChart(outputs[order], levels[order])
    _check_chart(sheet, chart, plate)
    return chart


def _with_expected_as_number(sheet: Sheet, plate: Nameplate) -> Sheet:
    """预想出力 typed in place of a number stands for all that the units can give."""
    header = sheet.find(("出力", "指示出力"))
    if header is None or not (named := sheet.frame[header].map(plain) == "预想出力").any():
        return sheet
    factor = sheet.factor(header, split_label(header)[1], POWER) or 1.0
    cells = sheet.frame[header].astype(object).mask(named, np.nan_to_num(plate.installed_kw, nan=1.0) / factor)
    return Sheet(sheet.name, sheet.frame.assign(**{header: cells}), sheet.problems)


def _wide_lines(sheet: Sheet, outputs: Floats | None) -> tuple[Floats, Floats] | None:
    columns = {month: sheet.values(header, LEVEL) for month, header in sheet.month_columns().items()}
    if outputs is None or any(values is None for values in columns.values()):
        return None
    levels = np.full((len(outputs), MONTHS), np.nan)
    for month, values in columns.items():
        levels[:, month] = values
    return outputs, levels


def _long_lines(sheet: Sheet, outputs: Floats | None) -> tuple[Floats, Floats] | None:
    header = sheet.require(MONTH_NAMES)
    months, values = None if header is None else sheet.months(header), sheet.column(LEVEL_NAMES, LEVEL)
    if outputs is None or months is None or values is None:
        return None
    outputs, lines = np.unique(outputs, return_inverse=True)
    levels = np.full((len(outputs), MONTHS), np.nan)
    np.fmin.at(levels, (lines, months), values)  # a zone starts at the lower of its lines
    return outputs, levels


def _check_chart(sheet: Sheet, chart: DispatchChart, plate: Nameplate) -> None:
    levels, outputs = chart.levels_m, chart.outputs_kw
    if (bare := np.isnan(levels).all(axis=0)).any():
        sheet.report("没有任何调度线的水位", "每个月至少要有一条线", months_text(np.flatnonzero(bare)))
    if (outside := ((levels < plate.dead_m) | (levels > plate.full_m)).any(axis=0)).any():
        sheet.report("调度线不在死水位和正常蓄水位之间", "请核对", months_text(np.flatnonzero(outside)))
    crossed = (levels[:, None] > levels) & (outputs[:, None] < outputs)[..., None]
    if crossed.any():
        months = months_text(np.flatnonzero(crossed.any(axis=(0, 1))))
        sheet.report("调度线交叉：出力大的线低于出力小的线", "请核对各线的水位和出力", months)
    if outputs[0] < 0 or outputs[-1] > plate.installed_kw * (1 + 1e-9):
        sheet.report(f"出力应在 0 和装机容量 {plate.installed_kw:,.0f} kW 之间", "请核对数值和单位")
    elif outputs[-1] < plate.firm_kw / 2:
        sheet.report(f"各线的出力都远小于保证出力 {plate.firm_kw:,.0f} kW", "请核对单位；这里要填出力，不是倍数")
