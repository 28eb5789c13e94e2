"""Blank workbooks for data that no system exports."""

from dataclasses import dataclass
from pathlib import Path

import xlsxwriter

from core import columns as c
from core.files import replacing
from core.tables import Kind

NOTES_SHEET = "填写说明"
_MONTHS = tuple(f"{month}月" for month in range(1, 13))
_COMMON_NOTES = (
    "没有的列可以空着或删掉，列的顺序不限。缺的数请空着，不要填 0。",
    "单位写在表头的括号里，可以改，如 (万kWh)。",
)


@dataclass(frozen=True)
class _Sheet:
    name: str
    headers: tuple[str, ...]
    note: str
    first_column: tuple[str | int, ...] = ()


_TEMPLATES = {
    Kind.LEDGER: (
        _Sheet(
            Kind.LEDGER,
            (
                *(c.STATION, c.FEEDER, c.AREA_ID, c.AREA_NAME, c.MANAGER, c.CAPACITY_KVA, c.CUSTOMERS, c.PV_CUSTOMERS),
                *(c.RADIUS_M, c.LINE_LENGTH_KM, c.TRUNK_MM2, c.ZONE_TYPE, c.GRID_TYPE),
            ),
            "每个台区一行。台区编号必填，要与别的表写法一致，开头的 0 不能丢。",
        ),
    ),
    Kind.LOSS: (
        _Sheet(
            Kind.LOSS,
            (
                *(c.AREA_ID, c.DATE, c.SUPPLY_KWH, c.SALES_KWH, c.MASTER_FORWARD_KWH, c.MASTER_REVERSE_KWH),
                *(c.PV_GENERATED_KWH, c.HEAD_VOLTAGE_V, c.END_VOLTAGE_V, c.MASTER_POWER_FACTOR, c.IMBALANCE_PCT),
            ),
            "每个台区每天一行，台区编号、供电量、售电量必填。按月填写时，请把“数据日期”改成“数据月份”。可以再加其他数值列。",
        ),
    ),
    Kind.CURVES: (
        _Sheet(
            "配变曲线",
            (c.AREA_ID, c.TIME, *c.PHASE_VOLTAGES_V, *c.PHASE_CURRENTS_A, c.POWER_KW, c.REACTIVE_KVAR, c.MULTIPLIER),
            "每个台区每个时刻一行，时间写成 2026-06-01 00:15。电流和功率是二次值时请填倍率。可以再加其他数值列。",
        ),
        _Sheet(
            "用户曲线",
            (c.CUSTOMER_ID, c.AREA_ID, c.TIME, c.VOLTAGE_V, c.ENERGY_KWH),
            "每个用户每个时刻一行。只有日电量时，数据时间只写日期。",
        ),
    ),
    Kind.LABELS: (
        _Sheet(
            Kind.LABELS,
            (c.AREA_ID, c.DATE, c.MAIN_CAUSE, c.OTHER_CAUSES),
            "每个现场核实过的台区一行，日期和其他成因可以不填。"
            "成因有：出口电压低、无功补偿不足、三相不平衡、配变重过载、户均容量小、供电半径大、线径细；多个用顿号隔开。",
        ),
    ),
    Kind.RESERVOIR: (
        _Sheet(
            c.PLANT_SHEET,
            ("参数", "值"),
            "死水位、正常蓄水位、装机容量、保证出力和出力系数必填。",
            (
                *("电站名称", "死水位(m)", "正常蓄水位(m)", "装机容量(kW)", "保证出力(kW)", "出力系数"),
                *("最大发电流量(m³/s)", "水头损失(m)", "最小下泄流量(m³/s)", "最大下泄流量(m³/s)"),
            ),
        ),
        _Sheet(c.INFLOW_SHEET, ("年份", *_MONTHS), "必填。每年一行，填各月的平均入库流量（m³/s）。"),
        _Sheet(c.STORAGE_SHEET, ("水位(m)", "库容(万m³)"), "必填。要覆盖死水位到正常蓄水位。"),
        _Sheet(c.TAILWATER_SHEET, ("下泄流量(m³/s)", "尾水位(m)"), "必填。"),
        _Sheet(c.EXPECTED_OUTPUT_SHEET, ("水头(m)", "预想出力(kW)"), "可以不填。"),
        _Sheet(
            c.LEVEL_LIMITS_SHEET,
            ("月", "月末最高水位(m)", "月末最低水位(m)", "最小下泄流量(m³/s)", "最大下泄流量(m³/s)"),
            "可以不填；空着表示不限。",
            tuple(range(1, 13)),
        ),
        _Sheet(
            c.DISPATCH_CHART_SHEET,
            ("调度线", "出力(kW)", *_MONTHS),
            "可以不填。每条调度线一行，填各月的月初水位（m）。月初水位不低于某条线时按该线的出力发电，"
            "低于所有线时按最低一条线的出力；预想出力区的出力填装机容量。",
        ),
    ),
}
# As text, an ID keeps its leading zeros and all its digits.
_FORMATS = {c.AREA_ID: "@", c.CUSTOMER_ID: "@", c.DATE: "yyyy-mm-dd", c.TIME: "yyyy-mm-dd hh:mm"}


def write_template(kind: Kind, path: Path) -> None:
    with replacing(path) as stream, xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True, "bg_color": "#DDEBF7", "border": 1, "align": "center"})
        for template in _TEMPLATES[kind]:
            sheet = book.add_worksheet(str(template.name))
            for column, header in enumerate(template.headers):
                width = 22 if header in (*_FORMATS, "参数") else len(header.encode("gb18030")) + 5
                sheet.set_column(
                    column, column, width, book.add_format({"num_format": _FORMATS.get(header, "General")})
                )
            sheet.write_row(0, 0, template.headers, bold)
            sheet.write_column(1, 0, template.first_column)
            sheet.freeze_panes(1, 0)
        notes = book.add_worksheet(NOTES_SHEET)
        notes.set_column(0, 0, 110, book.add_format({"text_wrap": True, "valign": "top"}))
        notes.write_column(0, 0, [*(f"{sheet.name}：{sheet.note}" for sheet in _TEMPLATES[kind]), *_COMMON_NOTES])
