"""Checks that need the sheets together: is there a head, do the sizes fit each other, can the limits be kept."""

import numpy as np

from core import columns
from core.algorithms.reservoir.limits import breaches, feasible_path, months_of
from core.algorithms.reservoir.plant import LEVEL_ROUNDING_M, MONTH_S, MONTHS, Plant, generate
from core.analyses.reservoir.inputs.site import Site, raise_errors
from core.analyses.reservoir.words import BREACHES, some, year_month
from core.problems import Problem, Severity, refusal

_OUT_OF_SCALE = 100  # a slip between kW and MW, or 万 and 亿, is at least a thousand times
_RUN_OF_RIVER = 0.02  # usable storage over a mean year's inflow, under which a month's step hides all regulation
_MOST_YEARS_OF_STORAGE = 30
_LEAST_FIRM = 0.001  # of installed capacity; any figure in MW falls under it
_ALWAYS_FULL = 1.5  # the mean flow's output over installed capacity, which is usually under 1


def check_site(site: Site, start_m3: float) -> list[Problem]:
    """Warnings, or an InputError with every error."""
    problems = [*_check_output(site), *_check_storage(site), *_check_limits(site, start_m3)]
    raise_errors(problems)
    return problems


def _check_output(site: Site) -> list[Problem]:
    plant, units, mean_m3s = site.plant, site.plant.hydraulics, float(site.inflow_m3s.mean())

    def problem(message: str, remedy: str, severity: Severity = Severity.ERROR) -> list[Problem]:
        return [Problem(message, remedy, severity, sheet=columns.PLANT_SHEET)]

    head_m, available_kw, _ = generate(units, plant.full_m3, min(mean_m3s, units.turbine_m3s))
    if head_m <= 0 or generate(units, plant.dead_m3, 0.0)[0] <= 0:
        return problem("死水位或正常蓄水位减去尾水位和水头损失后，没有发电水头", "请核对各水位是否用同一高程基准")
    river_kw = units.coefficient * mean_m3s * head_m
    river = f"多年平均来水 {mean_m3s:,.4g} m³/s 在满库时约可发 {river_kw:,.0f} kW"
    installed = f"装机容量 {units.installed_kw:,.10g} kW"
    if not 1 / _OUT_OF_SCALE < units.installed_kw / river_kw < _OUT_OF_SCALE:
        return problem(f"{installed} 与来水相差悬殊：{river}", "请核对装机容量和“入库流量”表头的单位")
    if 0 < plant.firm_kw < _LEAST_FIRM * units.installed_kw:
        return problem(f"保证出力 {plant.firm_kw:,.10g} kW 与{installed} 相差悬殊", "请核对保证出力的单位")
    if available_kw < plant.firm_kw:
        message = f"满库时机组最多发 {available_kw:,.0f} kW，达不到保证出力 {plant.firm_kw:,.0f} kW"
        return problem(message, "请核对最大发电流量、预想出力和保证出力")
    if river_kw < plant.firm_kw:
        message = f"保证出力 {plant.firm_kw:,.0f} kW 偏大，任何方案的保证率都不会高：{river}"
        return problem(message, "请核对保证出力", Severity.WARNING)
    if river_kw > _ALWAYS_FULL * units.installed_kw:
        message = f"按水头 {head_m:,.0f} m 计算，机组常年满发：{river}，而{installed}"
        return problem(message, "请核对尾水位与库水位是否用同一高程基准", Severity.WARNING)
    return []


def _check_storage(site: Site) -> list[Problem]:
    ratio = (site.plant.full_m3 - site.plant.dead_m3) / float(site.inflow_m3s.mean(axis=0) @ MONTH_S)
    if ratio > _MOST_YEARS_OF_STORAGE:
        message, remedy = f"调节库容是年来水量的 {ratio:,.0f} 倍", "请核对库容和流量的单位"
        return [Problem(message, remedy, Severity.ERROR, sheet=columns.STORAGE_SHEET)]
    if ratio < _RUN_OF_RIVER:
        message = f"调节库容只有年来水量的 {ratio:.2%}，几乎不能跨月调节；按月平均流量计算会少算弃水、多算电量"
        return [Problem(message, "请核对库容的单位；日调节电站的结果仅供参考", sheet=columns.STORAGE_SHEET)]
    return []


def _check_limits(site: Site, start_m3: float) -> list[Problem]:
    """A limit that only a rare drought or flood defeats is real; one that most years defeat is a mistake."""
    inflow, problems = site.inflow_m3s, []
    path = feasible_path(site.plant, inflow, start_m3, start_m3)
    found = breaches(site.plant, months_of(inflow), path[:-1], path[1:], inflow.ravel())
    for what, breached in zip(BREACHES, found, strict=True):
        steps = np.flatnonzero(breached)
        if years := len(np.unique(steps // MONTHS)):
            place = some([year_month(step) for step in (steps + site.first_year * MONTHS).tolist()])
            message = f"{len(inflow)} 年中有 {years} 年，无论怎样调度都会{what}"
            if years > len(inflow) / 2:
                problems.append(Problem(message, "这样的限制无法做到，请核对或放宽", Severity.ERROR, place=place))
            else:
                remedy = "这些月份按能做到的最接近限制的方式计算"
                problems.append(Problem(message, remedy, place=place, count=len(steps)))
    return problems


def start_storage(plant: Plant, level_m: float | None) -> float:
    if level_m is None:
        return float(plant.highest_m3[-1])
    low, high = plant.level_m(np.array([plant.lowest_m3[-1], plant.highest_m3[-1]]))
    if not low - LEVEL_ROUNDING_M <= level_m <= high + LEVEL_ROUNDING_M:
        raise refusal(f"不能取 {level_m:g}", f"应在 12 月末的水位限制 {low:g}～{high:g} m 之内", place="参数“起调水位”")
    return float(np.clip(plant.storage_m3(level_m), plant.lowest_m3[-1], plant.highest_m3[-1]))
