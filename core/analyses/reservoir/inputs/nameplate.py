"""The 电站参数 sheet: a name and a value on each row."""

import re
from dataclasses import dataclass

import numpy as np

from core.analyses.reservoir.inputs.sheet import Sheet, is_blank, to_number
from core.analyses.reservoir.inputs.units import FLOW, LEVEL, NUMBER, POWER, Quantity, plain, split_label, unit_key
from core.analyses.reservoir.words import some
from core.problems import Severity

LEAST_RELEASE_NAMES = ("最小下泄流量", "生态流量", "生态基流", "最小出库流量", "生态下泄流量")
MOST_RELEASE_NAMES = ("最大下泄流量", "安全泄量", "最大出库流量")
TAILWATER_NAMES = ("尾水位", "下游水位", "平均尾水位")
_TITLE_NAMES = ("电站名称", "水库名称", "名称")
_GRAVITY = 9.81  # the output coefficient of a plant without losses
_NUMBER_AND_UNIT = re.compile(r"([-+\d.,]+)([^\d.,].*)")


@dataclass(frozen=True)
class _Entry:
    names: tuple[str, ...]
    quantity: Quantity
    default: float | None = None  # None: it must be given


_ENTRIES = {
    "dead_m": _Entry(("死水位",), LEVEL),
    "full_m": _Entry(("正常蓄水位", "正常高水位", "正常水位", "兴利水位"), LEVEL),
    "installed_kw": _Entry(("装机容量", "总装机容量", "装机"), POWER),
    "firm_kw": _Entry(("保证出力",), POWER),
    "coefficient": _Entry(("出力系数", "综合出力系数"), NUMBER),
    "turbine_m3s": _Entry(("最大发电流量", "最大引用流量", "最大过机流量", "发电引用流量", "引用流量"), FLOW, np.inf),
    "head_loss_m": _Entry(("水头损失", "平均水头损失"), LEVEL, 0.0),
    "least_m3s": _Entry(LEAST_RELEASE_NAMES, FLOW, 0.0),
    "most_m3s": _Entry(MOST_RELEASE_NAMES, FLOW, np.inf),
    "tailwater_m": _Entry(TAILWATER_NAMES, LEVEL, np.nan),
}


@dataclass(frozen=True)
class Nameplate:
    """A value that is missing or unreadable is NaN, so that it fails no further check."""

    title: str
    dead_m: float
    full_m: float
    installed_kw: float
    firm_kw: float
    coefficient: float
    turbine_m3s: float
    head_loss_m: float
    least_m3s: float
    most_m3s: float
    tailwater_m: float

    @classmethod
    def unknown(cls) -> "Nameplate":
        return cls("", **dict.fromkeys(_ENTRIES, np.nan))


def read_nameplate(sheet: Sheet, *, has_limits: bool) -> Nameplate:
    label_header = sheet.require(("参数", "参数名称", "项目", "名称", "指标"))
    value_header = sheet.require(("值", "数值", "参数值", "取值"))
    if label_header is None or value_header is None:
        return Nameplate.unknown()
    unit_header = sheet.find(("单位",))
    units = [""] * len(sheet.frame) if unit_header is None else sheet.frame[unit_header]
    given: dict[str, list[tuple[str, object]]] = {}
    for label, unit, cell in zip(sheet.frame[label_header], units, sheet.frame[value_header], strict=True):
        if not is_blank(cell):
            name, label_unit = split_label(label)
            given.setdefault(name, []).append((label_unit or ("" if is_blank(unit) else str(unit)), cell))
    titles = [str(cell).strip() for name in _TITLE_NAMES for _, cell in given.pop(name, [])]
    values = {
        field: _value(sheet, entry, [row for name in entry.names for row in given.pop(name, [])])
        for field, entry in _ENTRIES.items()
    }
    flood_limits = [name for name in given if "汛" in name or "限制水位" in name]
    if flood_limits and not has_limits:
        # Left out, it would give rules that keep the reservoir full through the floods.
        sheet.report(f"“{some(flood_limits)}”没有说明适用的月份", "请按月填入“水位限制”表")
    elif given:
        remedy = "若需要用上，请改用空白模板里的名称"
        sheet.report(f"参数“{some(list(given))}”没有用于计算", remedy, "", Severity.WARNING)
    nameplate = Nameplate(next(iter(titles), ""), **values)
    _check(sheet, nameplate)
    return nameplate


def _value(sheet: Sheet, entry: _Entry, rows: list[tuple[str, object]]) -> float:
    name = entry.names[0]
    values = {_converted(sheet, name, entry.quantity, unit, cell) for unit, cell in rows}
    if len(values) == 1:
        return values.pop()
    if values:
        sheet.report(f"“{name}”有几个不同的值", "请只保留一个")
    elif entry.default is None:
        sheet.report(f"缺少“{name}”", "请补上一行，填写名称和数值")
    else:
        return entry.default
    return np.nan


def _converted(sheet: Sheet, name: str, quantity: Quantity, unit: str, cell: object) -> float:
    number = to_number(cell)
    if np.isinf(number) and (match := _NUMBER_AND_UNIT.fullmatch(plain(cell))):
        number, unit = to_number(match[1]), match[2]
        number = number if unit_key(unit) in quantity.factors else np.inf
    if not np.isfinite(number):
        sheet.report(f"“{name}”的值“{cell}”不是有效的数", "请改为数字")
        return np.nan
    factor = sheet.factor(name, unit, quantity)
    return np.nan if factor is None else number * factor


def _check(sheet: Sheet, plate: Nameplate) -> None:
    if plate.full_m <= plate.dead_m:
        message = f"正常蓄水位 {plate.full_m:g} m 不高于死水位 {plate.dead_m:g} m，没有可调节的库容"
        sheet.report(message, "请核对两个水位；径流式电站来多少水发多少电，不需要调度规则")
    positive = {"装机容量": plate.installed_kw, "保证出力": plate.firm_kw, "最大发电流量": plate.turbine_m3s}
    for name, value in positive.items():
        if value <= 0:
            sheet.report(f"{name}应大于 0", "请核对")
    for name, value in {"水头损失": plate.head_loss_m, "最小下泄流量": plate.least_m3s}.items():
        if value < 0:
            sheet.report(f"{name}不能是负数", "请核对")
    if plate.most_m3s <= max(plate.least_m3s, 0):
        sheet.report("最大下泄流量应大于 0，且大于最小下泄流量", "请核对；没有限制时留空")
    if plate.firm_kw > plate.installed_kw > 0:
        message = f"保证出力 {plate.firm_kw:,.0f} kW 大于装机容量 {plate.installed_kw:,.0f} kW"
        sheet.report(message, "请核对数值和单位")
    if plate.coefficient <= 1 or plate.coefficient > _GRAVITY:
        message = f"出力系数 {plate.coefficient:g} 不合理"
        sheet.report(message, f"它等于 {_GRAVITY} × 机组效率，小型电站约为 6.5～8，大中型约为 8～8.8")
