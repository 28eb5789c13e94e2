"""What monitoring found wrong with, or lacking in, the data."""

from collections.abc import Iterator

import numpy as np

from core.analyses.voltage.areas import UNASSIGNED
from core.analyses.voltage.status import Status
from core.arrays import Texts
from core.measures.voltages import BASE_V
from core.problems import Problem, Severity

_NAMED = 5


def about(ids: Texts, message: str, remedy: str = "", severity: Severity = Severity.WARNING) -> Iterator[Problem]:
    """One problem that names the first few of the objects, or none if there are no objects."""
    if len(ids):
        place = "、".join(ids[:_NAMED]) + (f" 等 {len(ids)} 个" if len(ids) > _NAMED else "")
        yield Problem(message, remedy, severity, place=place, count=len(ids))


def problems_of(status: Status) -> Iterator[Problem]:
    yield from _of_files(status)
    yield from _of_meters(status)


def _of_files(status: Status) -> Iterator[Problem]:
    survey = status.survey
    areas, meters, loads = survey.areas, survey.meters, survey.loads
    if survey.tables.ledger is None:
        message = "没有台区档案，无法判断重过载、户均容量、供电半径和线径"
        if (loads.capacity_kva > 0).any():
            message = "没有台区档案，台区的归属和参数取自线损表"
        yield Problem(message, "导入台区档案可得到完整的成因和分供电所的汇总", Severity.NOTE)
    else:
        message = f"台区不在档案中；已照常监测电压，供电所不明的记为“{UNASSIGNED}”"
        yield from about(areas.ids[~areas.in_ledger], message, "请核对台区编号，或补全档案")
        if not (loads.capacity_kva > 0).any():
            yield Problem("没有任何台区的额定容量，无法判断重过载和户均容量", "请在台区档案中补上额定容量")
    if all(clock is None for clock in loads.clocks):
        message = "没有配变的电流或功率曲线，无法判断重过载、三相不平衡和功率因数"
        yield Problem(message, "导入每日 24 点或 96 点的配变曲线可得到完整的成因", Severity.NOTE)
    if not meters.is_customer.any():
        yield Problem("没有用户电压曲线，看不到线路末端的低电压", "建议导入末端用户的电压曲线", Severity.NOTE)
    message = "电流或功率与其他数据对不上，负载未作判断，也未用于成因分析"
    yield from about(areas.ids[loads.doubts != ""], message, "请核对倍率；原因见“不可监测”")


def _of_meters(status: Status) -> Iterator[Problem]:
    meters, limits = status.survey.meters, status.survey.limits
    message = "用户没有台区编号，已列入用户清单，但不计入任何台区"
    yield from about(meters.ids[meters.areas < 0], message, "请在用户曲线中加上台区编号列")
    message = "用户的连续有效电压读数太少，或采样间隔太大，未作判断"
    yield from about(meters.ids[meters.is_customer & ~status.watch.judged], message, "请补召数据")
    message = (
        f"有 {meters.faults.sum():,} 个电压读数低于 {limits.fault_low_v:g} V 或高于 {limits.fault_high_v:g} V"
        "（按 220 V 折算），视为停电或采集异常，不计入越限和合格率"
    )
    yield from about(meters.ids[meters.faults > 0], message, severity=Severity.NOTE)
    for nominal_v in np.unique(meters.nominal_v[meters.nominal_v != BASE_V]):
        scale = "10 kV" if nominal_v == 10 else f"{nominal_v:g} V"
        message = f"按读数推断额定电压为 {scale}，以 ±{limits.band_pct:g}% 为合格范围"
        yield from about(meters.ids[meters.nominal_v == nominal_v], message, severity=Severity.NOTE)
    message = "采样间隔不短于越限持续时间，一个越限读数即算一次，时长只是估计"
    coarse = status.watch.judged & (meters.step_s >= 60 * limits.event_minutes)
    yield from about(meters.ids[coarse], message, severity=Severity.NOTE)
