"""The sentences, headline figures and problems."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.analyses.customers import sheets
from core.analyses.customers.cohorts import ATYPICAL, TOO_LITTLE_DATA, ZERO, Cohort
from core.analyses.customers.features import Detail
from core.analyses.customers.grouping import Grouping
from core.analyses.customers.load_types import PAPER_TYPES, LoadType
from core.analyses.customers.params import CustomerParams
from core.arrays import Texts
from core.charts import Tone
from core.measures.words import first_few
from core.problems import Problem, Severity
from core.result import Figure
from core.table import Table

# Kaufman and Rousseeuw's reading of the mean silhouette.
CLEAR_SILHOUETTE = 0.5
WEAK_SILHOUETTE = 0.25
# A share of fewer customers than this says little about a group.
LEAST_WATCHED = 10
_EXAMPLES = 5


def sentences(cohorts: Sequence[Cohort], groups: Table, params: CustomerParams) -> Iterator[str]:
    counts = "，".join(f"按{cohort.detail}分析 {len(cohort.types):,} 户" for cohort in cohorts)
    total = f"共 {groups[sheets.COUNT].sum():,} 户：{counts}，各自分群。"
    yield total if len(cohorts) > 1 else f"{counts}。"
    for cohort in cohorts:
        whose = f"按{cohort.detail}分析的" if len(cohorts) > 1 else ""
        yield whose + _structure(cohort, params)
    yield from _findings(cohorts, groups)


def notice(cohorts: Sequence[Cohort], groups: Table) -> Iterator[str]:
    yield f"分析了 {groups[sheets.COUNT].sum():,} 户的用电规律。"
    yield from _findings(cohorts, groups)


def _findings(cohorts: Sequence[Cohort], groups: Table) -> Iterator[str]:
    yield from _types(cohorts)
    outsiders = ((ATYPICAL, "与各群组都不相似"), (ZERO, "建议核实是否空置"), (TOO_LITTLE_DATA, "未参与分群"))
    if parts := [f"{name}用户 {count:,} 户，{said}" for name, said in outsiders if (count := _count(cohorts, name))]:
        yield "；".join(parts) + "。"
    if sheets.LOW_SHARE in groups:
        yield _low_voltage(groups)


def _structure(cohort: Cohort, params: CustomerParams) -> str:
    grouping, count = cohort.grouping, len(cohort.clustered)
    if grouping is None:
        return f"可分群的用户只有 {count} 户，少于最少户数 {params.min_points}：样本不足，未分群。"
    settings = f"（Eps = {grouping.eps:g}，MinPts = {params.min_points}）"
    main, small = cohort.main_count, cohort.cluster_count - cohort.main_count
    if main == 0:
        found = f"只形成 {small:,} 个零散的小群组" if small else "没有形成任何群组，全部成了非典型用户"
        return f"用户{found}{settings}。{_eps_hint(grouping)}"
    pockets = f"另有 {small:,} 个小群组，合计 {grouping.sizes[main:].sum():,} 户。" if small else ""
    if main == 1:
        share = grouping.sizes[0] / count
        if share < 0.5:
            return f"用户只形成 1 个主要群组{settings}，仅占参与分群用户的 {share:.1%}。{pockets}{_eps_hint(grouping)}"
        few = "户数太少，不够分成几群；可调小 MinPts 再试。" * (count < 3 * params.min_points)
        return (
            f"用户没有分成界限分明的几群：参与分群的 {count:,} 户中，{share:.1%} 连成一片，"
            f"只构成 1 个主要群组{settings}。{pockets}{few}"
        )
    score = grouping.silhouette
    quality = (
        "界限清楚" if score > CLEAR_SILHOUETTE else "界限一般" if score > WEAK_SILHOUETTE else "界限模糊，仅供参考"
    )
    return f"用户分为 {main} 个主要群组{settings}，它们之间{quality}（轮廓系数 {score:.2f}）。{pockets}"


def _eps_hint(grouping: Grouping) -> str:
    if grouping.eps < grouping.suggested_eps:
        return f"Eps 对这批数据偏小，k-距离曲线的拐点在 {grouping.suggested_eps:g}，建议改为自动。"
    return "可调大 Eps 或 MinPts 再试。"


def _types(cohorts: Sequence[Cohort]) -> Iterator[str]:
    counts = sum(np.bincount(cohort.types, minlength=len(LoadType)) for cohort in cohorts) + np.zeros(
        len(LoadType), int
    )
    if typed := counts[list(PAPER_TYPES)].sum():
        parts = (f"{kind.title} {counts[kind]:,} 户（{counts[kind] / typed:.1%}）" for kind in PAPER_TYPES)
        yield f"按每户自己的曲线判定了 {typed:,} 户的负荷类型：{'、'.join(parts)}。错峰的主要对象是日间型和波动型。"
    for cohort in cohorts:
        if cohort.detail is not Detail.HOURS and (count := cohort.usage.has_load.sum()):
            yield f"{count:,} 户只有{cohort.detail}，看不出峰谷，负荷类型无法判断。"


def _low_voltage(groups: Table) -> str:
    watched, low = groups[sheets.WATCHED], groups[sheets.LOW_COUNT]
    text = f"有电压曲线的 {watched.sum():,} 户中，{low.sum():,} 户出现过低电压（{low.sum() / watched.sum():.1%}）"
    telling = np.flatnonzero(watched >= LEAST_WATCHED)
    if len(telling) > 1 and low[telling].any():
        worst = telling[groups[sheets.LOW_SHARE][telling].argmax()]
        text += f"；{groups[sheets.GROUP][worst]}用户中占比最高，为 {groups[sheets.LOW_SHARE][worst]:.1f}%"
    return f"{text}。"


def figures(cohorts: Sequence[Cohort]) -> Iterator[Figure]:
    groupings = [cohort.grouping for cohort in cohorts if cohort.grouping]
    yield Figure("用户数", sum(len(cohort.types) for cohort in cohorts), "户")
    yield Figure("主要群组", sum(cohort.main_count for cohort in cohorts) if groupings else None, "个")
    if len(groupings) == 1 and max(cohort.main_count for cohort in cohorts) > 1:
        yield Figure("轮廓系数", groupings[0].silhouette, decimals=2)
    atypical = _count(cohorts, ATYPICAL)
    yield Figure("非典型用户", atypical if groupings else None, "户", tone=Tone.WARNING if atypical else None)
    yield Figure("零电量用户", _count(cohorts, ZERO), "户")


def problems(cohorts: Sequence[Cohort]) -> Iterator[Problem]:
    for cohort in cohorts:
        usage = cohort.usage
        if len(short := usage.ids[cohort.members(TOO_LITTLE_DATA)]):
            message = f"{len(short):,} 户的读数太少或缺少某些时段，未参与分群"
            yield Problem(message, "请检查采集；缺失的读数不按 0 计算", place=_some(short), count=len(short))
        if spikes := int(usage.spikes.sum()):
            spiky = usage.ids[usage.spikes > 0]
            message = f"{len(spiky):,} 户共有 {spikes:,} 个毛刺读数，计算特征前已按前后读数平滑"
            yield Problem(message, "原始数据和用电量不受影响", Severity.NOTE, place=_some(spiky), count=spikes)
        if negatives := int(usage.negatives.sum()):
            message = f"有 {negatives:,} 个读数为负：负的电量按缺失处理，负的功率视为上网、用电按 0 计"
            remedy = "不是光伏用户的，请检查接线和采集"
            yield Problem(message, remedy, place=_some(usage.ids[usage.negatives > 0]), count=negatives)


def _count(cohorts: Sequence[Cohort], name: str) -> int:
    return sum(int(cohort.sizes[cohort.names.index(name)]) for cohort in cohorts)


def _some(ids: Texts) -> str:
    return f"用户 {first_few(ids, _EXAMPLES)}"
