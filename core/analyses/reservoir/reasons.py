"""Why a policy did what it did in one month."""

import numpy as np

from core.algorithms.reservoir.limits import rounding_m3
from core.algorithms.reservoir.plant import FIRM_TOLERANCE, operate
from core.algorithms.reservoir.simulation import Month
from core.analyses.reservoir.params import Scheme
from core.analyses.reservoir.playbook import Playbook
from core.analyses.reservoir.words import BREACHES, class_number, level_zone_names, line_names, output_name
from core.arrays import Bools

NO_RULE = "无规则，按保证出力"
_CENTIMETRE = 0.01


def reason(playbook: Playbook, scheme: str, month: Month, end_m3: float) -> str:
    """The rule that applied, and the limit that overrode it if one did."""
    plant = playbook.plant
    if scheme == Scheme.TABLE:
        return _table_reason(playbook, month, end_m3)
    if scheme == Scheme.CHART:
        line = playbook.chart.line(month)
        target_kw = playbook.chart.outputs_kw[line]
        side = "达到" if playbook.chart.has_reached(month)[line] else "低于"
        rule = f"水位{side}{line_names(plant, playbook.chart)[line]}，按{output_name(plant, target_kw)}"
    elif scheme == Scheme.APRIORI:
        rule, target_kw = _apriori_rule(playbook, month)
    else:
        rule, target_kw = "按保证出力，余水蓄入水库", plant.firm_kw
    run = operate(plant, month.number, month.start_m3, np.asarray(end_m3), month.inflow_m3s)
    excess = (run.output_kw - min(target_kw, float(run.available_kw))) / plant.firm_kw
    if abs(excess) <= FIRM_TOLERANCE:
        return rule
    return f"{rule}；{_why_more(month, end_m3) if excess > 0 else '可用水量不足，降低出力'}"


def breach_text(breached: Bools) -> str:
    return "、".join(name for name, happened in zip(BREACHES, breached, strict=True) if happened)


def _apriori_rule(playbook: Playbook, month: Month) -> tuple[str, float]:
    book, zones = playbook.rules, playbook.rules.zones
    rule = book.rule(month)
    if rule is None:
        return NO_RULE, playbook.plant.firm_kw
    output_kw = zones.outputs_kw[book.output_zones[rule]]
    number, zone = class_number(book.inflow_classes[rule], zones.sizes[0]), book.level_zones[rule]
    situation = f"{number}级来水、{level_zone_names(zones)[zone]}"
    evidence = f"{book.situation_counts[rule]} 年中 {book.counts[rule]} 年如此"
    return f"规则 {rule + 1}：{situation} → {output_name(playbook.plant, output_kw)}（{evidence}）", output_kw


def _table_reason(playbook: Playbook, month: Month, end_m3: float) -> str:
    level_m = playbook.table.level_m(month)
    rule, rise_m = f"查水位控制表得月末 {level_m:.2f} m", float(playbook.plant.level_m(end_m3)) - level_m
    slack = rounding_m3(playbook.plant)
    if abs(rise_m) < _CENTIMETRE:
        return rule
    if rise_m > 0:
        return f"{rule}；{'受水位或下泄限制，少放水' if end_m3 <= month.low_m3 + slack else '为免弃水，多蓄水'}"
    if end_m3 < month.high_m3 - slack:
        return f"{rule}；为发足保证出力，多放水"
    return f"{rule}；{'来水不足，蓄不到' if end_m3 < playbook.plant.highest_m3[month.number] else '受最高水位限制'}"


def _why_more(month: Month, end_m3: float) -> str:
    if end_m3 >= month.plant.highest_m3[month.number] - rounding_m3(month.plant):
        return "已到最高水位，加大出力"
    return "为满足下泄流量的限制，加大出力"
