"""Groups and atypical customers in plain words."""

import numpy as np

from core.analyses.customers.cohorts import ATYPICAL, TOO_FEW, TOO_LITTLE_DATA, ZERO, Cohort
from core.analyses.customers.features import Feature
from core.analyses.customers.grouping import z_scores
from core.analyses.customers.load_types import PAPER_TYPES, LoadType
from core.arrays import Floats, Ints, Texts

# A load type speaks for a group when this share of its customers have it.
PREVAILING = 0.6
# Loads differ, in words, beyond these factors.
SIZE_FACTOR = 2.0
WEEKEND_FACTOR = 1.2
# A feature this many standard deviations out explains why a customer is atypical.
STRIKING = 2.0

_OUTSIDERS = {
    ATYPICAL: (
        "与各群组都不相似，彼此之间也不一定相似。非典型不等于用电异常",
        "按“非典型用户”表逐户了解，先看用电量大的；错峰建议见每户的负荷类型。",
    ),
    ZERO: (LoadType.ZERO.description, LoadType.ZERO.advice),
    TOO_LITTLE_DATA: ("读数太少，或缺少某些时段的读数，未参与分群", "检查采集，补齐数据后重新分析。"),
    TOO_FEW: ("同类数据的用户少于最少户数 MinPts，无法分群", "导入更多用户的数据，或调小 MinPts。"),
}
_ODDITIES = {
    Feature.MEAN: ("用电量特别小", "用电量特别大"),
    Feature.SPREAD: ("负荷几乎不变", "负荷起伏特别大"),
    Feature.PEAK: ("峰段用电特别少", "用电集中在峰段"),
    Feature.FLAT: ("平段用电特别少", "用电集中在平段"),
    Feature.VALLEY: ("谷段用电特别少", "用电集中在谷段"),
    Feature.WEEKDAY: ("工作日用电特别少", "用电集中在工作日"),
    Feature.WEEKEND: ("周末用电特别少", "用电集中在周末"),
}


def prevailing_type(type_counts: Ints) -> LoadType | None:
    kind = LoadType(int(type_counts.argmax()))
    return kind if type_counts[kind] >= PREVAILING * type_counts.sum() else None


def describe_group(name: str, means_kw: Floats, type_counts: Ints, usual_kw: float) -> tuple[str, str]:
    """What a group is like, and the advice for it. `usual_kw` is the median customer's mean load."""
    if name in _OUTSIDERS:
        return _OUTSIDERS[name]
    mean_kw = means_kw[Feature.MEAN]
    size = "较大" if mean_kw > SIZE_FACTOR * usual_kw else "较小" if mean_kw * SIZE_FACTOR < usual_kw else "中等"
    parts = [f"用电量{size}，户均每天 {mean_kw * 24:,.1f} kWh"]
    kind = prevailing_type(type_counts)
    if kind is None:
        shares = sorted(((type_counts[each] / type_counts.sum(), each) for each in PAPER_TYPES), reverse=True)
        parts.append("负荷类型不一：" + "、".join(f"{each.title} {share:.0%}" for share, each in shares if share))
        advice = "不宜按整群统一安排，请按每户的负荷类型错峰：重点是日间型和波动型中峰段用电多的用户。"
    else:
        parts.append(kind.description if kind in PAPER_TYPES else _swing(means_kw))
        advice = kind.advice
    if means_kw[Feature.WEEKEND] > WEEKEND_FACTOR * means_kw[Feature.WEEKDAY]:
        parts.append("周末用电明显多于工作日")
    elif means_kw[Feature.WEEKDAY] > WEEKEND_FACTOR * means_kw[Feature.WEEKEND]:
        parts.append("周末用电明显少于工作日")
        advice += "迎峰期间可协商轮休，把部分生产移到周末。"
    return "；".join(filter(None, parts)), advice


def _swing(means_kw: Floats) -> str:
    share = means_kw[Feature.SPREAD] / means_kw[Feature.MEAN]
    return f"电量上下起伏约 {share:.0%}" if np.isfinite(share) else ""


def oddities(cohort: Cohort) -> Texts:
    """What stands out most in each atypical customer, in the order of `cohort.members`."""
    if cohort.grouping is None:
        return np.empty(0, object)
    everyone = z_scores(cohort.usage.features[cohort.clustered][:, cohort.features], relative=True)
    scores = everyone[cohort.grouping.labels < 0]
    axis = np.abs(scores).argmax(axis=1)
    furthest = scores[np.arange(len(scores)), axis]
    words = np.array([_ODDITIES[feature] for feature in cohort.features], object)[axis, (furthest > 0).astype(int)]
    words[np.abs(furthest) < STRIKING] = "没有突出的单项，但相似的用户很少"
    return words
