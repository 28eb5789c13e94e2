"""What to do about a low 台区, with numbers, cheapest first."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import acos, ceil, floor, isnan, nan, tan

import numpy as np

from core.analyses.voltage.areas import UNASSIGNED
from core.analyses.voltage.causes.norms import Norms
from core.analyses.voltage.diagnosis import Cause, Diagnosis, Drops
from core.analyses.voltage.monitor import Survey
from core.analyses.voltage.standing import by_area, most_by_area
from core.analyses.voltage.status import Status
from core.arrays import Floats, Ints
from core.measures.voltages import ROUNDING_V

TAP_STEP, MOST_TAPS = 0.025, 2
TRANSFORMER_KVA = (30, 50, 80, 100, 125, 160, 200, 250, 315, 400, 500, 630, 800, 1000, 1250, 1600, 2000, 2500)
CONDUCTOR_MM2 = (35, 50, 70, 95, 120, 150, 185, 240)
# A new transformer is loaded to this share of the 重载 limit at today's peak, which leaves room to grow.
PLANNED_SHARE = 0.85
# A split halves a 台区. What is still lacking after that is not the load's doing.
MOST_SHED_FOR_VOLTAGE = 0.5
# A line has a 10 kV problem when at least so many of its 台区, and this share of them, have a low source.
WEAK_FEEDER_AREAS, WEAK_FEEDER_SHARE = 3, 0.3

TAP, FEEDER, REGULATOR = "调档", "10 kV 线路治理", "加装调压"
PHASES, CAPACITORS, ENLARGE, REWIRE, SPLIT, SURVEY = "调相", "无功补偿", "增容", "换线", "分割台区", "现场核查"
CHEAPEST_FIRST = (TAP, PHASES, CAPACITORS, REGULATOR, ENLARGE, REWIRE, SPLIT, FEEDER, SURVEY)


@dataclass(frozen=True)
class Remedy:
    kind: str
    text: str
    causes: tuple[Cause, ...] = ()  # that it mends
    gain_v: float = nan


def plan_remedies(status: Status, diagnoses: Mapping[int, Diagnosis], norms: Norms) -> dict[int, list[Remedy]]:
    """By row of the low 台区."""
    survey, meters = status.survey, status.survey.meters
    weak = weak_feeders(status, diagnoses)
    # Without the outlet's curve the highest voltage in the 台区 is not known, so no tap change is known to be safe.
    outlet_seen = by_area(survey, ~meters.is_customer, status.watch.judged) > 0
    highest_v = np.where(outlet_seen, most_by_area(survey, meters.high.extreme_v), nan)
    plans = {}
    for row, diagnosis in diagnoses.items():
        held_v = float(meters.low.held_v[status.low.held_meter[row]])
        found = [
            *_at_source(survey, diagnosis, held_v, float(highest_v[row]), weak.get(survey.areas.feeders[row], 0)),
            *_on_grid(survey, row, diagnosis, norms, held_v),
        ]
        if diagnosis.main is None or not found:
            found.append(Remedy(SURVEY, _what_to_survey(diagnosis)))
        plans[row] = sorted(found, key=lambda remedy: CHEAPEST_FIRST.index(remedy.kind))
    return plans


def weak_feeders(status: Status, diagnoses: Mapping[int, Diagnosis]) -> dict[str, int]:
    """The lines whose 10 kV voltage is the likely trouble, with how many of their 台区 have a low source."""
    feeders = status.survey.areas.feeders
    rows = [row for row, diagnosis in diagnoses.items() if _at_work(diagnosis, Cause.OUTLET)]
    judged = dict(zip(*np.unique(feeders[status.voltage_judged], return_counts=True), strict=True))
    return {
        feeder: int(count)
        for feeder, count in zip(*np.unique(feeders[rows], return_counts=True), strict=True)
        if feeder != UNASSIGNED and count >= max(WEAK_FEEDER_AREAS, WEAK_FEEDER_SHARE * judged[feeder])
    }


def safe_taps(highest_v: float, high_v: float) -> int:
    """How many taps up keep the highest voltage within its limit."""
    if isnan(highest_v):
        return 0
    return min(max(floor(((high_v + ROUNDING_V) / highest_v - 1) / TAP_STEP), 0), MOST_TAPS)


def compensation_kvar(power_kw: float, power_factor: float, target: float) -> float:
    return power_kw * (tan(acos(power_factor)) - tan(acos(target)))


def phase_moves(mean_a: Floats) -> str:
    """The mean amps to move for the three phases to be equal."""
    if isnan(mean_a.sum()):
        return "实测三相电流后，把重载相的用户改接到轻载相"
    if mean_a.min() == 0:
        return f"{'ABC'[mean_a.argmin()]} 相电流为 0，先核查是否失流或断线，再调相"
    surplus = mean_a - mean_a.mean()
    moves = [
        f"从 {'ABC'[giver]} 相移 {amps:.1f} A 到 {'ABC'[taker]} 相"
        for giver in np.argsort(-surplus)
        for taker in np.argsort(surplus)
        if (amps := min(surplus[giver], -surplus[taker])) >= 0.05
    ]
    return f"{'，'.join(moves)}（按平均电流）" if moves else "平均电流已平衡，请在高峰时段实测各分支的三相电流后调相"


def enlarged_kva(survey: Survey, row: int) -> float:
    """The next standard size that carries the peak and gives each household its due. NaN if there is none."""
    limits, plate = survey.limits, survey.areas.nameplate(row)
    for_load_kva = survey.loads.sustained_kva[row] / (PLANNED_SHARE * limits.heavy_pct / 100)
    needed_kva = np.fmax(for_load_kva, plate.customers * limits.household_kva)
    return next((size for size in TRANSFORMER_KVA if size >= needed_kva and size > plate.capacity_kva), nan)


def enlargement(survey: Survey, row: int) -> str:
    plate, size_kva = survey.areas.nameplate(row), enlarged_kva(survey, row)
    if isnan(size_kva):
        return "已无更大的标准容量，新增配变分担负荷"
    text = f"配变由 {plate.capacity_kva:g} kVA 增至 {size_kva} kVA"
    return text if isnan(plate.customers) else f"{text}（户均 {size_kva / plate.customers:.1f} kVA）"


def over_voltage_advice(status: Status, rows: Ints) -> Iterator[str]:
    survey, limits = status.survey, status.survey.limits
    lowest_v = -most_by_area(survey, -survey.meters.low.held_v)
    for row in rows:
        held_v = survey.meters.high.held_v[status.high.held_meter[row]]
        taps = min(max(ceil((1 - limits.high_v / held_v) / TAP_STEP), 1), MOST_TAPS)
        after = 1 - taps * TAP_STEP
        if lowest_v[row] * after >= limits.low_v:
            yield f"下调 {taps} 档（−{taps * TAP_STEP:.1%}），持续最高电压约降至 {held_v * after:.1f} V"
        elif survey.areas.values["pv_customers"][row] > 0:
            yield f"不宜降档（持续最低电压 {lowest_v[row]:.1f} V）；核查光伏逆变器的电压、无功设置和接入相别"
        else:
            yield f"不宜降档（持续最低电压 {lowest_v[row]:.1f} V）；核查三相负荷和零线，或改用有载调压"


def _at_work(diagnosis: Diagnosis, cause: Cause) -> bool:
    return cause is diagnosis.main or bool(diagnosis.findings[cause].holds)


def _at_source(
    survey: Survey, diagnosis: Diagnosis, held_v: float, highest_v: float, weak_neighbours: int
) -> Iterator[Remedy]:
    limits, finding = survey.limits, diagnosis.findings[Cause.OUTLET]
    causes = (Cause.OUTLET,) if _at_work(diagnosis, Cause.OUTLET) else ()
    needed = max(ceil((limits.low_v / held_v - 1) / TAP_STEP), 1)
    taps = min(safe_taps(highest_v, limits.high_v), needed)
    lift = taps * TAP_STEP
    tap_gain_v = lift * float(np.fmax(diagnosis.drops.source_v, held_v))
    if taps:
        text = f"上调 {taps} 档（+{lift:.1%}），最高电压将为 {highest_v * (1 + lift):.1f} V，不越上限"
        yield Remedy(TAP, text, causes, tap_gain_v)
    if causes and weak_neighbours:
        text = f"同一线路有 {weak_neighbours} 个台区空载电压偏低，应核查变电站母线电压和 10 kV 线路压降"
        yield Remedy(FEEDER, text, causes, finding.gain_v)
    elif causes and isnan(highest_v):
        yield Remedy(SURVEY, f"实测出口的最高电压，不高于 {limits.high_v / (1 + TAP_STEP):.1f} V 时可上调 1 档", causes)
    elif causes and not taps:
        text = f"最高电压已达 {highest_v:.1f} V，不宜调档，应改用有载调压配变或加装调压器"
        yield Remedy(REGULATOR, text, causes, finding.gain_v)
    elif causes and taps < needed and finding.measured + tap_gain_v < finding.limit:
        text = f"调档后空载电压仍只有约 {finding.measured + tap_gain_v:.0f} V，应核查 10 kV 侧电压或加装调压器"
        yield Remedy(REGULATOR, text, causes, finding.gain_v)


def _on_grid(survey: Survey, row: int, diagnosis: Diagnosis, norms: Norms, held_v: float) -> Iterator[Remedy]:
    limits, loads, plate = survey.limits, survey.loads, survey.areas.nameplate(row)

    def remedy(kind: str, text: str, cause: Cause) -> Remedy:
        return Remedy(kind, text, (cause,), diagnosis.findings[cause].gain_v)

    if _at_work(diagnosis, Cause.IMBALANCE):
        mean_a = np.full(3, nan) if loads.doubts[row] else loads.mean_a[row]
        yield remedy(PHASES, phase_moves(mean_a), Cause.IMBALANCE)
    factor, target = loads.power_factor[row], limits.target_power_factor
    if _at_work(diagnosis, Cause.REACTIVE) and factor < target:
        power_kw = np.fmin(loads.sustained_kva[row], loads.peak_kva[row]) * factor
        kvar = ceil(compensation_kvar(power_kw, factor, target))
        text = f"在负荷侧补偿 {kvar} kvar，使高峰 {power_kw:.0f} kW 时的功率因数由 {factor:.2f} 升至 {target:g}"
        yield remedy(CAPACITORS, text, Cause.REACTIVE)
    if small := [cause for cause in (Cause.OVERLOAD, Cause.CAPACITY) if _at_work(diagnosis, cause)]:
        # A larger transformer shrinks only the drop inside it; the line carries what it did.
        gain_v = diagnosis.drops.transformer_v * (1 - plate.capacity_kva / enlarged_kva(survey, row))
        yield Remedy(ENLARGE, enlargement(survey, row), tuple(small), gain_v)
    if _at_work(diagnosis, Cause.TRUNK):
        yield remedy(REWIRE, _rewiring(plate.trunk_mm2, norms.trunk_mm2), Cause.TRUNK)
    if _at_work(diagnosis, Cause.RADIUS) and plate.radius_m > norms.radius_m:
        text = f"在负荷中心新增配变，把供电半径由 {plate.radius_m:.0f} m 缩至约 {round(norms.radius_m, -1):.0f} m"
        yield remedy(SPLIT, text, Cause.RADIUS)
    elif diagnosis.main is Cause.OVERLOAD:
        yield from _shedding(survey, row, diagnosis.drops, held_v)


def _shedding(survey: Survey, row: int, drops: Drops, held_v: float) -> Iterator[Remedy]:
    """Enough to relieve the transformer, and to bring the lowest sustained voltage back to its limit."""
    limits, peak_kva = survey.limits, survey.loads.sustained_kva[row]
    for_loading = 1 - PLANNED_SHARE * limits.heavy_pct / 100 * survey.areas.nameplate(row).capacity_kva / peak_kva
    for_voltage = (limits.low_v - held_v) / (drops.source_v - held_v) if drops.source_v > held_v else 0.0
    share = max(for_loading, min(for_voltage, MOST_SHED_FOR_VOLTAGE))
    if share > 0:
        text = f"把约 {ceil(share * peak_kva)} kVA 负荷（高峰的 {share:.0%}）切改到相邻或新增的台区"
        yield Remedy(SPLIT, text, (Cause.OVERLOAD,), share * (drops.source_v - drops.low_v))


def _rewiring(trunk_mm2: float, sound_mm2: float) -> str:
    sizes = [size for size in CONDUCTOR_MM2 if size >= sound_mm2 and size > trunk_mm2]
    return f"主干线由 {trunk_mm2:g} mm² 换为 {sizes[0]} mm²" if sizes else "增设一回低压出线分担负荷"


def _what_to_survey(diagnosis: Diagnosis) -> str:
    unknown = [cause for cause, finding in diagnosis.findings.items() if finding.holds is None]
    text = "高峰时段实测出口和末端电压，检查接户线、接头和零线"
    return f"{text}；补齐数据后可判断{'、'.join(unknown)}" if unknown else text
