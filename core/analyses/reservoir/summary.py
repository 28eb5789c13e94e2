"""The result in sentences and headline figures, and the doubts that go with it."""

from collections.abc import Sequence

import numpy as np

from core import columns
from core.algorithms.reservoir.plant import MONTHS
from core.analyses.reservoir.params import ReservoirParams, Scheme
from core.analyses.reservoir.playbook import SCHEMES
from core.analyses.reservoir.study import Study
from core.analyses.reservoir.words import (
    BREACHES,
    WAN,
    amount_text,
    energy_text,
    flow_text,
    power_text,
    some,
    year_month,
    years_text,
)
from core.arrays import Bools
from core.problems import Problem, Severity
from core.result import Figure

_CHART, _APRIORI = SCHEMES.index(Scheme.CHART), SCHEMES.index(Scheme.APRIORI)
_ENOUGH_YEARS = 20
_TRICKLE = 0.01  # of the inflow
_NOTABLE_SHIFT = 0.1  # of the mean inflow, or of the usable storage
_HOW_TO_USE = {
    Scheme.CHART: "调度图",
    Scheme.APRIORI: "关联规则",
    Scheme.TABLE: "水位控制表",
}


def sentences(study: Study, title: str, params: ReservoirParams, problems: Sequence[Problem]) -> tuple[str, ...]:
    cautions = [f"注意：{problem.message}。" for problem in problems if problem.severity is Severity.WARNING]
    return (
        _plant(study, title),
        _years(study),
        *_recommendation(study, params),
        _paper_rules(study),
        _optimum(study),
        *cautions,
    )


def figures(study: Study) -> tuple[Figure, ...]:
    row = study.recommended
    return (
        Figure(f"{SCHEMES[row]}年均发电量", study.energy_kwh[row] / WAN, "万kWh"),
        Figure("占最优", study.share_pct[row], "%", 1),
        Figure("保证率", study.reliability_pct[row], "%", 1),
        Figure("比常规调度图增发", study.gain_pct(_CHART)[row], "%", 1),
    )


def doubts(study: Study) -> list[Problem]:
    problems = []
    if study.split.training < _ENOUGH_YEARS:
        message = f"样本不足：只用了 {study.split.training} 年来水制定规则，规则和推荐方案仅供参考"
        problems.append(Problem(message, "最好有 30 年以上的资料", sheet=columns.INFLOW_SHEET))
    for scheme, breaches in zip(SCHEMES, study.process.breaches, strict=True):
        for what, breached in zip(BREACHES, breaches.T, strict=True):
            if len(steps := np.flatnonzero(breached) + study.test_years[0] * MONTHS):
                message = f"“{scheme}”在检验期有 {len(steps)} 个月{what}，当时已没有可调的水量或库容"
                place = some([year_month(step) for step in steps])
                severity = Severity.WARNING if scheme == SCHEMES[study.recommended] else Severity.NOTE
                remedy = "调大“来水安全余量”可能有帮助"
                problems.append(Problem(message, remedy, severity, place=place, count=len(steps)))
    if len(steps := np.flatnonzero(_dry_river(study)) + study.test_years[0] * MONTHS):
        message = f"推荐方案在检验期有 {len(steps)} 个月停机蓄水、不向下游放水"
        remedy = "若下游不能断流，请在“电站参数”里填写最小下泄流量"
        problems.append(Problem(message, remedy, place=some([year_month(step) for step in steps]), count=len(steps)))
    flows, run = study.plant.hydraulics.tailwater_m[0], study.process
    if len(flows) > 1 and (beyond := int((run.release_m3s > flows[-1]).any(axis=0).sum())):
        message = f"检验期有 {beyond} 个月的下泄流量超出曲线的范围（{flows[-1]:g} m³/s），尾水位按曲线末点计"
        problems.append(Problem(message, "可把曲线延长", Severity.NOTE, sheet=columns.TAILWATER_SHEET, count=beyond))
    heads = study.plant.hydraulics.expected_kw[0]
    if len(heads) > 1 and (under := int((run.head_m < heads[0]).any(axis=0).sum())):
        message = f"检验期有 {under} 个月的水头低于预想出力曲线的范围（{heads[0]:g} m），预想出力按曲线首点计，可能偏大"
        problems.append(Problem(message, "请把曲线延长", sheet=columns.EXPECTED_OUTPUT_SHEET, count=under))
    return problems


def _dry_river(study: Study) -> Bools:
    """Where head is worth more than the penalty, the best policy stops the units to refill."""
    return study.process.release_m3s[study.recommended] < _TRICKLE * study.test_inflow_m3s.ravel()


def _plant(study: Study, title: str) -> str:
    plant = study.plant
    dead_m, full_m = plant.level_range_m
    return (
        f"{title or '电站'}装机 {power_text(plant.hydraulics.installed_kw)}，保证出力 {power_text(plant.firm_kw)}，"
        f"水位 {dead_m:g}～{full_m:g} m，调节库容 {amount_text(plant.full_m3 - plant.dead_m3, 'm³')}，"
        f"多年平均入库流量 {flow_text(study.yearly_inflow_m3s.mean())} m³/s。"
    )


def _years(study: Study) -> str:
    training, test = np.split(study.yearly_inflow_m3s, [study.split.training])
    text = f"用{years_text(study.first_year, len(training))}的来水制定规则，用{study.test_span}检验"
    shift = test.mean() / (training.mean() or np.nan) - 1
    if abs(shift) >= _NOTABLE_SHIFT:
        text += f"；检验期的来水比训练期{'多' if shift > 0 else '少'} {abs(shift):.0%}"
    return f"{text}。"


def _recommendation(study: Study, params: ReservoirParams) -> list[str]:
    row, scheme = study.recommended, Scheme(SCHEMES[study.recommended])
    why = "在训练期内轮流验证时表现最好" if params.recommend is Scheme.AUTO else "按参数指定"
    how = f"按“{_HOW_TO_USE[scheme]}”执行" if scheme in _HOW_TO_USE else "平时按保证出力发电，水库蓄满后再加大出力"
    lines = [
        f"推荐“{scheme}”（{why}），{how}。检验期{scores(study, row)}。",
    ]
    if row != _CHART:
        gain_kwh = study.energy_kwh[row] - study.energy_kwh[_CHART]
        source = "导入的" if study.chart_is_given else "由来水推求的"
        lines.append(
            f"{source}常规调度图{scores(study, _CHART)}；推荐方案每年比它{'多' if gain_kwh >= 0 else '少'}发 "
            f"{energy_text(abs(gain_kwh))}（{_percent(abs(study.gain_pct(_CHART)[row]))}）{_end_levels(study)}。"
        )
    return lines


def _end_levels(study: Study) -> str:
    """A gain that comes from ending emptier is borrowed water."""
    plant, run, rows = study.plant, study.process, [study.recommended, _CHART]
    if np.ptp(run.end_m3[rows, -1]) < _NOTABLE_SHIFT * (plant.full_m3 - plant.dead_m3):
        return ""
    ours, theirs = run.end_m[rows, -1]
    return f"，期末水位{'高' if ours > theirs else '低'} {abs(ours - theirs):.2f} m"


def _paper_rules(study: Study) -> str:
    count, months, without = (
        len(study.playbook.rules.counts),
        study.test_months.size,
        study.months_without_rule(_APRIORI),
    )
    if not count:
        return "Apriori 没有挖掘出达到阈值的规则，该方案各月都按保证出力发电；可调低最小支持度或最小置信度。"
    outcome = "" if study.recommended == _APRIORI else f"，{scores(study, _APRIORI)}"
    return (
        f"Apriori 挖掘出 {count} 条关联规则{outcome}；检验期 {months} 个月中有 {without} 个月"
        f"（{without / months:.0%}）没有适用的规则，按保证出力发电。"
    )


def _optimum(study: Study) -> str:
    return f"若能预知全部来水，最优调度{scores(study, 0)}。"


def scores(study: Study, row: int) -> str:
    return (
        f"年均发电 {energy_text(study.energy_kwh[row])}，占最优 {_percent(study.share_pct[row])}，"
        f"保证率 {_percent(study.reliability_pct[row])}"
    )


def _percent(value: float) -> str:
    return "—" if np.isnan(value) else f"{value:.1f}%"
