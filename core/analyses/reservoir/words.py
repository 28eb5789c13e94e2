"""Names and phrases that the sheets, charts and messages share."""

from collections.abc import Iterable, Sequence

from core.algorithms.reservoir.dispatch_chart import DispatchChart
from core.algorithms.reservoir.plant import MONTHS, Plant
from core.algorithms.reservoir.rules import Zones
from core.arrays import Array

WAN = 1e4
YI = 1e8
LARGE_PLANT_KW = 500_000  # beyond it, kW and 万kWh have too many digits to read
BREACHES = ("低于最低水位", "小于最小下泄流量", "超过最大下泄流量")  # in the order of limits.Breaches
_LISTED = 8
_THREE_ZONES = ("低水位区", "中水位区", "高水位区")


def some(items: Sequence[object] | Array) -> str:
    shown = "、".join(map(str, items[:_LISTED]))
    return f"{shown}……（共 {len(items)} 处）" if len(items) > _LISTED else shown


def year_month(step: int) -> str:
    """`step` counts months from January of year 0."""
    return f"{step // MONTHS} 年 {step % MONTHS + 1} 月"


def months_text(months: Iterable[int]) -> str:
    return "、".join(str(month + 1) for month in months) + " 月"


def years_text(first: int, count: int) -> str:
    span = f"{first}～{first + count - 1}" if count > 1 else str(first)
    return f"{'第' if first < 1000 else ''} {span} 年"


def amount_text(value: float, unit: str) -> str:
    """kWh or m³, counted in 万 or 亿."""
    return f"{value / YI:,.2f} 亿{unit}" if value >= 10 * YI else f"{value / WAN:,.1f} 万{unit}"


def energy_text(kwh: float) -> str:
    return amount_text(kwh, "kWh")


def power_text(kw: float) -> str:
    return f"{kw / WAN:,.1f} 万kW" if kw > LARGE_PLANT_KW else f"{kw:,.0f} kW"


def flow_text(m3s: float) -> str:
    return f"{m3s:.0f}" if m3s >= 100 else f"{m3s:.3g}"


def class_number(inflow_class: int, classes: int) -> int:
    """Hydrologists count from the wettest, as the paper does. It is its own inverse."""
    return classes - inflow_class


def inflow_range(zones: Zones, month: int, inflow_class: int) -> str:
    edges = [flow_text(edge) for edge in zones.inflow_edges_m3s[month]]
    if inflow_class == 0:
        return f"<{edges[0]}"
    return f"≥{edges[-1]}" if inflow_class == len(edges) else f"{edges[inflow_class - 1]}～{edges[inflow_class]}"


def level_zone_names(zones: Zones) -> tuple[str, ...]:
    count = len(zones.level_edges_m) + 1
    return _THREE_ZONES if count == len(_THREE_ZONES) else tuple(f"水位{zone + 1}区" for zone in range(count))


def level_range(plant: Plant, zones: Zones, zone: int) -> str:
    dead, full = plant.level_range_m
    edges = [dead, *zones.level_edges_m, full]
    return f"{edges[zone]:.2f}～{edges[zone + 1]:.2f}"


def output_name(plant: Plant, output_kw: float) -> str:
    multiple = round(output_kw / plant.firm_kw, 2)
    if output_kw >= plant.hydraulics.installed_kw * (1 - 1e-9):
        return "预想出力"
    return "保证出力" if multiple == 1 else f"{multiple:g}倍保证出力"


def line_names(plant: Plant, chart: DispatchChart) -> list[str]:
    names = [f"{output_name(plant, output)}线" for output in chart.outputs_kw]
    if names.count("保证出力线") == 2:
        first = names.index("保证出力线")
        names[first : first + 2] = "下基本调度线", "上基本调度线"
    return names
