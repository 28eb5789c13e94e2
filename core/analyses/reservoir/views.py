"""The result's charts."""

from collections.abc import Sequence

import numpy as np

from core.algorithms.reservoir.plant import MONTHS, Plant
from core.analyses.reservoir import keys
from core.analyses.reservoir.playbook import SCHEMES
from core.analyses.reservoir.study import Study
from core.analyses.reservoir.words import (
    LARGE_PLANT_KW,
    WAN,
    YI,
    class_number,
    flow_text,
    level_range,
    level_zone_names,
    line_names,
    year_month,
)
from core.arrays import Array, Floats
from core.charts import BarChart, Bars, Chart, Limit, Matrix, Series, Style, Tone, XYChart
from core.keys import Key

_OVERVIEW = "对比图"
_MONTH_NUMBERS = np.arange(1, MONTHS + 1)


def overview(study: Study) -> tuple[Chart, ...]:
    energy_unit, energy_scale = ("亿kWh", YI) if _is_large(study.plant) else ("万kWh", WAN)
    yearly = study.by_year(study.process.energy_kwh).sum(axis=2) / energy_scale
    scheme_keys = tuple(Key(keys.SCHEME, (scheme,)) for scheme in SCHEMES)
    year_keys = tuple(Key(keys.YEAR, (str(year),)) for year in study.test_years)
    return (
        BarChart(
            title="各方案的差距（越小越好）",
            page=_OVERVIEW,
            headline=True,
            categories=SCHEMES,
            value_label="比例(%)",
            bars=(
                Bars("比对应最优少发的电量", 100 - study.share_pct),
                Bars("达不到保证出力的月份", 100 - study.reliability_pct),
            ),
            keys=scheme_keys,
        ),
        XYChart(
            title="各月末的平均水位",
            page=_OVERVIEW,
            headline=True,
            x_label="月",
            y_label="水位(m)",
            series=_by_scheme(_MONTH_NUMBERS, study.by_year(study.process.end_m).mean(axis=1)),
        ),
        BarChart(
            title="年均发电量",
            page=_OVERVIEW,
            categories=SCHEMES,
            value_label=f"发电量({energy_unit})",
            bars=(Bars("年均发电量", study.energy_kwh / energy_scale),),
            keys=scheme_keys,
        ),
        XYChart(
            title="逐年发电量",
            page=_OVERVIEW,
            x_label="年",
            y_label=f"发电量({energy_unit})",
            series=_by_scheme(study.test_years, yearly, year_keys),
        ),
    )


def dispatch_chart(study: Study) -> XYChart:
    plant, chart = study.plant, study.playbook.chart
    lines = zip(line_names(plant, chart), chart.levels_m, strict=True)
    series = [Series(name, _MONTH_NUMBERS, levels, Style.MARKED) for name, levels in lines if np.isfinite(levels).any()]
    highest = Series("最高水位", _MONTH_NUMBERS, plant.level_m(np.roll(plant.highest_m3, 1)), Style.DASHED, Tone.MUTED)
    source = "导入的调度图。" if study.chart_is_given else "没有导入调度图，由训练期来水按保证出力逆时序推求。"
    return XYChart(
        title="常规调度图",
        note=f"{source}月初水位不低于某条线时，按该线的出力发电。",
        x_label="月",
        y_label="月初水位(m)",
        series=(highest, *reversed(series)),
    )


def rule_matrices(study: Study) -> tuple[Matrix, ...]:
    plant, book, zones = study.plant, study.playbook.rules, study.playbook.rules.zones
    classes, names = range(zones.sizes[0])[::-1], level_zone_names(zones)
    multiples = zones.outputs_kw / plant.firm_kw

    def heading(month: int, inflow_class: int) -> str:
        edge = flow_text(zones.inflow_edges_m3s[month, max(inflow_class - 1, 0)])
        return f"{class_number(inflow_class, len(classes))}级 {'≥' if inflow_class else '<'}{edge}"

    def cell(month: int, inflow_class: int, zone: int) -> float:
        rule = book.rule_for(month, inflow_class, zone)
        return np.nan if rule is None else multiples[book.output_zones[rule]]

    return tuple(
        Matrix(
            title=f"{month + 1}月的关联规则",
            page="规则矩阵",
            note=f"格内是出力相当于保证出力的倍数，{multiples[-1]:.2f} 即预想出力；空白处没有规则，按保证出力发电。",
            choice=(f"{month + 1}月",),
            sheet="规则矩阵",
            rows=tuple(f"{name} {level_range(plant, zones, zone)}" for zone, name in enumerate(names))[::-1],
            row_ids=names[::-1],
            columns=tuple(heading(month, at) for at in classes),
            values=np.array([[cell(month, at, zone) for at in classes] for zone in range(len(names))])[::-1],
            row_label="月初水位(m)",
            column_label="来水(m³/s)",
            value_label="保证出力的倍数",
            decimals=2,
            span=(0.0, float(multiples[-1])),
            key_kind=keys.RULE,
            key_prefix=(str(month + 1),),
        )
        for month in range(MONTHS)
    )


def level_matrices(study: Study) -> tuple[Matrix, ...]:
    table = study.playbook.table
    return tuple(
        Matrix(
            title=f"{month + 1}月的月末控制水位",
            page="水位控制图",
            note="随机动态规划的调度表：按月初水位和预计入库流量内插出月末水位。",
            choice=(f"{month + 1}月",),
            sheet="水位控制矩阵",
            rows=tuple(f"{level:.2f}" for level in table.starts_m[::-1]),
            columns=tuple(f"{at}级：{flow_text(flow)}" for at, flow in enumerate(table.inflows_m3s[month, ::-1], 1)),
            values=table.ends_m[month, ::-1, ::-1].T,
            row_label="月初水位(m)",
            column_label="来水(m³/s)",
            value_label="月末水位(m)",
            decimals=2,
            span=study.plant.level_range_m,
            key_kind=keys.CELL,
            key_prefix=(str(month + 1),),
        )
        for month in range(MONTHS)
    )


def processes(study: Study, rows: Sequence[int], page: str, year: int | None = None) -> tuple[XYChart, ...]:
    """Level, output and flow of some schemes, over the test years or in one of them. Row 0 is the optimum."""
    plant, run = study.plant, study.process
    years = np.repeat(study.test_years, MONTHS)
    steps = np.arange(len(years)) if year is None else np.flatnonzero(years == year)
    months = study.test_months[steps]
    # Years as numbers: a design series counts them from 1, which no date axis can show.
    x = years + (months + 0.5) / MONTHS if year is None else months + 1
    labels = tuple(year_month(step) for step in years[steps] * MONTHS + months)
    power_unit, power_scale = ("万kW", WAN) if _is_large(plant) else ("kW", 1.0)

    def series(name: str, values: Floats, tone: Tone | None = None) -> Series:
        return Series(name, x, values[steps], Style.LINE if year is None else Style.MARKED, tone, labels=labels)

    def each(values: Floats, shown: Sequence[int]) -> tuple[Series, ...]:
        tone = {0: Tone.MUTED} if len(shown) > 1 else {}
        return tuple(series(SCHEMES[row], values[row], tone.get(row)) for row in shown)

    def chart(title: str, label: str, lines: tuple[Series, ...], *limits: Limit) -> XYChart:
        x_label = "年" if year is None else "月"
        title = f"{SCHEMES[rows[0]]}的{title}" if len(rows) == 1 else title
        return XYChart(title=title, page=page, x_label=x_label, y_label=label, series=lines, limits=limits)

    with_optimum = sorted({0, *rows})
    inflow = series("入库流量", study.test_inflow_m3s.ravel(), Tone.MUTED)
    flows: tuple[Series, ...]
    if len(rows) == 1:
        flows = (series("下泄流量", run.release_m3s[rows[0]]), series("弃水流量", run.spill_m3s[rows[0]], Tone.BAD))
    else:
        flows = tuple(series(SCHEMES[row], run.release_m3s[row]) for row in rows)
    dead_m, full_m = plant.level_range_m
    level_limits = (Limit("死水位", dead_m, Tone.MUTED), Limit("正常蓄水位", full_m, Tone.MUTED))
    firm = Limit("保证出力", plant.firm_kw / power_scale, Tone.WARNING)
    return (
        chart("水位过程", "月末水位(m)", each(run.end_m, with_optimum), *level_limits),
        chart("出力过程", f"出力({power_unit})", each(run.output_kw / power_scale, with_optimum), firm),
        chart("流量过程" if len(rows) == 1 else "入库流量和各方案的下泄流量", "流量(m³/s)", (inflow, *flows)),
    )


def _by_scheme(x: Array, values: Floats, point_keys: tuple[Key, ...] = ()) -> tuple[Series, ...]:
    tones = (Tone.MUTED, *[None] * (len(SCHEMES) - 1))
    rows = zip(SCHEMES, values, tones, strict=True)
    return tuple(Series(scheme, x, row, Style.MARKED, tone, keys=point_keys) for scheme, row, tone in rows)


def _is_large(plant: Plant) -> bool:
    return plant.hydraulics.installed_kw > LARGE_PLANT_KW
