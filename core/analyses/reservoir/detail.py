"""What a click shows: a scheme's or a year's process, the years behind a rule, or the decision at a table cell."""

from dataclasses import replace

import numpy as np

from core.algorithms.reservoir.plant import MONTHS
from core.analyses.reservoir import keys, views
from core.analyses.reservoir.lookup import look_up
from core.analyses.reservoir.params import LookupParams, Scheme
from core.analyses.reservoir.playbook import SCHEMES
from core.analyses.reservoir.sheets import PROCESS
from core.analyses.reservoir.state import study_of
from core.analyses.reservoir.study import Process, Study
from core.analyses.reservoir.summary import scores
from core.analyses.reservoir.words import class_number, energy_text, inflow_range, level_zone_names, output_name
from core.arrays import Bools
from core.charts import Limit, Series, Style, Tone, XYChart
from core.keys import Key
from core.result import Result
from core.table import Table, columns_of


def detail(result: Result, key: Key) -> Result:
    study = study_of(result)
    match key.kind, key.parts:
        case keys.SCHEME, (scheme,):
            return _scheme(study, result.table(PROCESS), scheme)
        case keys.SCHEME_YEAR, (scheme, year):
            return _year(study, result.table(PROCESS), int(year), (scheme,))
        case keys.YEAR, (year,):
            return _year(study, result.table(PROCESS), int(year), SCHEMES)
        case keys.RULE, (month, zone, label):
            return _rule(study, int(month) - 1, _inflow_class(study, label), zone)
        case keys.CELL, (month, level, label):
            return _cell(study, int(month) - 1, _inflow_class(study, label), float(level))
    raise KeyError(key)


def _inflow_class(study: Study, label: str) -> int:
    return class_number(int(label.partition("级")[0]), study.playbook.table.inflows_m3s.shape[1])


def _scheme(study: Study, process: Table, scheme: str) -> Result:
    row = SCHEMES.index(scheme)
    return Result(
        title=scheme,
        summary=(f"检验期{study.test_span}，{scores(study, row)}。",),
        tables=(process.where("方案", scheme),),
        charts=views.processes(study, [row], "过程线"),
    )


def _year(study: Study, process: Table, year: int, schemes: tuple[str, ...]) -> Result:
    rows, at = [SCHEMES.index(scheme) for scheme in schemes], year - study.test_years[0]
    energy_kwh, firm = (study.by_year(values)[:, at] for values in (study.process.energy_kwh, study.process.firm))
    months = process.take(np.flatnonzero((process["年"] == year) & np.isin(process["方案"], schemes)))
    return Result(
        title=f"{year} 年" + (f"：{schemes[0]}" if len(schemes) == 1 else "各方案的调度过程"),
        summary=tuple(
            f"{SCHEMES[row]}：发电 {energy_text(energy_kwh[row].sum())}，{firm[row].sum()} 个月达到保证出力。"
            for row in rows
        ),
        tables=(replace(months, key_kind="", key_columns=()),),
        charts=views.processes(study, rows, "过程线", year),
    )


def _rule(study: Study, month: int, inflow_class: int, zone_name: str) -> Result:
    plant, playbook, book, zones = study.plant, study.playbook, study.playbook.rules, study.playbook.rules.zones
    zone = level_zone_names(zones).index(zone_name)
    classes, level_zones, output_zones = playbook.transactions[..., month]
    alike = (classes == inflow_class) & (level_zones == zone)
    path, inflow = playbook.optimum_m3, study.inflow_m3s[: study.split.training, month]
    run = Process.of(plant, month, path[month:-1:MONTHS], path[month + 1 :: MONTHS], inflow)
    years = study.first_year + np.arange(len(inflow))
    names = np.array([output_name(plant, output) for output in zones.outputs_kw], dtype=object)
    data = {
        "年": years,
        "入库流量(m³/s)": inflow,
        "月初水位(m)": run.start_m,
        "月末水位(m)": run.end_m,
        "出力(kW)": run.output_kw,
        "出力区": names[output_zones],
    }
    note = "" if alike.any() else "训练期没有出现过这种情形。"
    table = Table("同样情形的年份", columns_of(data, decimals={"出力(kW)": 0}), note=note).take(np.flatnonzero(alike))
    counts = np.bincount(output_zones[alike], minlength=len(names))
    chosen = "，".join(f"{name} {count} 年" for name, count in zip(names, counts, strict=True) if count)
    rule = book.rule_for(month, inflow_class, zone)

    def points(name: str, rows: Bools, tone: Tone | None) -> Series:
        labels = tuple(f"{year} 年" for year in years[rows])
        return Series(name, inflow[rows], run.output_kw[rows], Style.POINTS, tone, labels=labels)

    return Result(
        title=f"{month + 1} 月，{class_number(inflow_class, zones.sizes[0])}级来水，{zone_name}",
        summary=(
            f"训练期 {len(years)} 年中，有 {alike.sum()} 年的 {month + 1} 月入库流量 "
            f"{inflow_range(zones, month, inflow_class)} m³/s 且月初处于{zone_name}"
            + (f"；最优调度的出力是：{chosen}。" if chosen else "。"),
            "没有达到最小支持度和最小置信度的规则，按保证出力发电。"
            if rule is None
            else f"采用规则 {rule + 1}：按{names[book.output_zones[rule]]}发电。",
        ),
        tables=(table,),
        charts=(
            XYChart(
                title=f"训练期各年 {month + 1} 月的最优出力",
                headline=True,
                x_label="入库流量(m³/s)",
                y_label="出力(kW)",
                series=(points("其他年份", ~alike, Tone.MUTED), points("同样情形的年份", alike, None)),
                limits=(Limit("保证出力", plant.firm_kw, Tone.WARNING),),
            ),
        ),
    )


def _cell(study: Study, month: int, inflow_class: int, shown_m: float) -> Result:
    table = study.playbook.table
    level_m = table.starts_m[np.abs(table.starts_m - shown_m).argmin()]
    params = LookupParams(month=month + 1, level_m=level_m, inflow_m3s=table.inflows_m3s[month, inflow_class])
    return look_up(study, params, SCHEMES.index(Scheme.TABLE))
