"""The plant's three curves."""

import numpy as np

from core.algorithms.reservoir.plant import curve
from core.analyses.reservoir.inputs.nameplate import TAILWATER_NAMES, Nameplate
from core.analyses.reservoir.inputs.sheet import Sheet
from core.analyses.reservoir.inputs.units import FLOW, LEVEL, POWER, VOLUME
from core.analyses.reservoir.words import some
from core.arrays import Floats

LEVEL_NAMES = ("水位", "库水位", "上游水位", "坝前水位", "月初水位", "高程")


def read_storage(sheet: Sheet, plate: Nameplate) -> Floats | None:
    """Level by storage."""
    levels, storages = sheet.column(LEVEL_NAMES, LEVEL), sheet.column(("库容", "蓄水量", "总库容", "容积"), VOLUME)
    points = _rising(sheet, levels, storages, "水位", "库容", strictly=True)
    if points is None:
        return None
    levels, storages = points
    if levels[0] > plate.dead_m or levels[-1] < plate.full_m:
        have, need = f"{levels[0]:g}～{levels[-1]:g} m", f"{plate.dead_m:g}～{plate.full_m:g} m"
        sheet.report(f"曲线只有 {have}，没有覆盖死水位到正常蓄水位（{need}）", "请补全曲线，或核对这两个水位")
        return None
    if len(levels) < 2 or storages[0] < 0:
        sheet.report("曲线至少要有两个点，且库容不能是负数", "请核对")
        return None
    return curve(storages, levels)


def read_tailwater(sheet: Sheet) -> Floats | None:
    flows = sheet.column(("下泄流量", "出库流量", "流量", "泄流量"), FLOW)
    points = _rising(sheet, flows, sheet.column((*TAILWATER_NAMES, "水位"), LEVEL), "下泄流量", "尾水位")
    return None if points is None else curve(*points)


def read_expected_output(sheet: Sheet) -> Floats | None:
    heads = sheet.column(("水头", "净水头", "发电水头"), LEVEL)
    outputs = sheet.column(("预想出力", "最大出力", "出力"), POWER)
    points = _rising(sheet, heads, outputs, "水头", "预想出力")
    if points is not None and (points[1][0] < 0 or points[1][-1] <= 0):
        sheet.report("预想出力不能是负数，也不能全是 0", "请核对")
        return None
    return None if points is None else curve(*points)


def constant(value: float) -> Floats:
    return curve(np.zeros(1), np.array([value]))


def _rising(
    sheet: Sheet, x: Floats | None, y: Floats | None, x_name: str, y_name: str, *, strictly: bool = False
) -> tuple[Floats, Floats] | None:
    """The distinct points in order of x, whatever order they were typed in."""
    if x is None or y is None:
        return None
    points, rows = np.unique(np.column_stack([x, y]), axis=0, return_index=True)
    x, y = points.T
    twice = np.flatnonzero(np.diff(x) == 0)
    if sheet.report_rows(rows[np.union1d(twice, twice + 1)], f"同一{x_name}有不同的{y_name}", "请只保留一个"):
        return None
    falls = np.flatnonzero(np.diff(y) <= 0 if strictly else np.diff(y) < 0)
    spans = some([f"{x[at]:g}→{x[at + 1]:g}" for at in falls])
    message = f"{y_name}应随{x_name}递增，但在{x_name} {spans} 处{'没有增加' if strictly else '反而下降'}"
    return None if sheet.report_rows(rows[np.union1d(falls, falls + 1)], message, "请核对这几行") else (x, y)
