"""The county's sentences and headline figures."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import nan

import numpy as np

from core import columns
from core.analyses.voltage.areas import UNASSIGNED
from core.analyses.voltage.diagnosis import Method
from core.analyses.voltage.params import VoltageParams
from core.analyses.voltage.sheets import names
from core.analyses.voltage.sheets.overview import LOW_AREA_COUNT, roll_up
from core.analyses.voltage.status import Status
from core.arrays import Bools, Texts
from core.charts import Tone
from core.model import Model
from core.result import Figure, Result
from core.table import Table


def figures(status: Status) -> tuple[Figure, ...]:
    meters = status.survey.meters

    def count(label: str, found: Bools, judged: Bools, unit: str = "个", tone: Tone = Tone.WARNING) -> Figure:
        return Figure(label, int(found.sum()) if judged.any() else None, unit, tone=tone if found.any() else None)

    watched = status.watch.judged & meters.is_customer
    return (
        count(names.LOW_AREAS, status.low.hit, status.voltage_judged, tone=Tone.BAD),
        count(names.LOW_CUSTOMERS, meters.low.hit & watched, watched, "户", Tone.BAD),
        Figure("电压合格率", _compliance_pct(status)[0], "%", 2),
        count("过电压台区", status.high.hit, status.voltage_judged),
        count("重过载台区", status.heavy, status.load_judged),
        count("三相不平衡台区", status.unbalanced, status.balance_judged),
    )


def sentences(status: Status, areas: Table, weak_feeders: Mapping[str, int]) -> Iterator[str]:
    if not status.watch.judged.any():
        yield "样本不足：没有一个监测点有足够的连续有效电压读数，无法判断是否存在低电压。"
    else:
        yield _scope(status)
        yield _low_voltage(status)
        yield from cause_sentence(areas[columns.MAIN_CAUSE])
        yield from _where(areas, weak_feeders)
        by_time, by_count = _compliance_pct(status)
        yield f"电压合格率按时间计为 {by_time:.2f}%，按监测点个数计为 {by_count:.2f}%。"
    yield from _other_problems(status)
    lacking = [(~status.voltage_judged).sum(), (status.survey.loads.doubts != "").sum()]
    parts = [
        f"{n} 个台区{what}"
        for n, what in zip(lacking, ("的电压无法监测", "的倍率存疑，负载未作判断"), strict=True)
        if n
    ]
    if parts:
        yield f"另有 {'；'.join(parts)}，见“{names.UNMONITORED}”。"


def cause_sentence(main_causes: Texts) -> Iterator[str]:
    counts = Counter(cause for cause in main_causes if cause)
    undecided = counts.pop(names.UNDECIDED, 0)
    parts = [f"{cause} {count} 个" for cause, count in counts.most_common()]
    if undecided:
        parts.append(f"{undecided} 个台区数据不足，无法判断")
    if parts:
        yield f"主要成因：{'，'.join(parts)}。"


def provenance(params: VoltageParams, model: Model | None, learnt: Result | None) -> Iterator[str]:
    """`learnt` is the training that this run did first, if any."""
    if params.method is Method.EVIDENCE:
        yield "成因由物理证据判断，治理前请现场核实。"
        return
    if learnt:
        origin = "按论文设置用成因标注训练，得分见“模型对比”"
    elif params.paper_training:
        origin = "没有成因标注，未按论文设置训练；" + _origin(model)
    else:
        origin = _origin(model)
    judge = "物理证据和神经网络共同" if params.method is Method.BOTH else "神经网络"
    yield f"成因由{judge}判断（{origin}），治理前请现场核实。"


def _origin(model: Model | None) -> str:
    return "自带模型，用模拟数据训练" if model is None else f"所用模型：{model.name or '用核实的成因训练的模型'}"


def _compliance_pct(status: Status) -> tuple[float, float]:
    """By time, and by count of meters."""
    meters, judged = status.survey.meters, status.watch.judged
    if not judged.any():
        return nan, nan
    by_time = meters.good_h[judged].sum() / meters.valid_h[judged].sum()
    return float(100 * by_time), float(100 * (~meters.low.hit & ~meters.high.hit)[judged].mean())


def _scope(status: Status) -> str:
    survey, watch = status.survey, status.watch
    first, last = survey.meters.days[[0, -1]]
    steps = "、".join(f"{step / 60:g}" for step in np.unique(survey.meters.step_s[watch.judged]))
    watched = (watch.judged & survey.meters.is_customer).sum()
    on_file = survey.areas.values["customers"]
    share = ""
    if watched and np.nansum(on_file):
        share = f"，占档案用户的 {np.nansum(np.minimum(watch.customers, on_file)) / np.nansum(on_file):.1%}"
    customers = f"有电压曲线的用户 {watched:,} 户{share}" if watched else "没有用户电压曲线，只能看到配变出口"
    return f"{first} 至 {last} 监测了 {status.voltage_judged.sum():,} 个台区，采样间隔 {steps} 分钟；{customers}。"


def _low_voltage(status: Status) -> str:
    meters, low, limits = status.survey.meters, status.low, status.survey.limits
    customers = meters.low.hit & meters.is_customer
    if not meters.low.hit.any():
        return f"没有发现连续 {limits.event_minutes} 分钟低于下限的低电压。"
    parts = []
    if low.hit.any():
        by_grade = "、".join(f"{grade} {(low.hit & (low.grades == grade)).sum()} 个" for grade in names.GRADES)
        parts.append(
            f"低电压台区 {low.hit.sum():,} 个（{by_grade}），占 {low.hit.sum() / status.voltage_judged.sum():.1%}"
        )
    if customers.any():
        parts.append(f"低电压用户 {customers.sum():,} 户，累计 {meters.low.hours[customers].sum():,.0f} 户·小时")
    return f"{'；'.join(parts)}。"


def _where(areas: Table, weak_feeders: Mapping[str, int]) -> Iterator[str]:
    stations = roll_up(areas, columns.STATION)
    counts = zip(stations[columns.STATION], stations[LOW_AREA_COUNT], strict=True)
    worst = [f"{name}（{count:.0f} 个）" for name, count in counts if count > 0 and name != UNASSIGNED]
    if len(worst) > 1:
        yield f"低电压台区最多的供电所：{'、'.join(worst[:3])}。"
    if weak_feeders:
        listed = "、".join(sorted(weak_feeders, key=lambda name: -weak_feeders[name])[:5])
        more = f"等 {len(weak_feeders)} 条线路" if len(weak_feeders) > 5 else ""
        yield f"{listed}{more}上多个台区的空载电压都偏低，疑为 10 kV 侧问题。"


def _other_problems(status: Status) -> Iterator[str]:
    kinds = (
        ("过电压", status.high.hit, status.voltage_judged, ""),
        ("重过载", status.heavy, status.load_judged, f"过载 {status.overloaded.sum()} 个，"),
        ("三相不平衡", status.unbalanced, status.balance_judged, ""),
    )
    parts = [
        f"{name}台区 {found.sum():,} 个"
        + (f"（{extra}兼有低电压 {(found & status.low.hit).sum()} 个）" * bool(found.any()))
        if judged.any()
        else f"{name}因缺少数据未作判断"
        for name, found, judged, extra in kinds
    ]
    yield f"{'；'.join(parts)}。"
