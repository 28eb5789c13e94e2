"""The charts: shares, the 2-D map, typical curves and the k-distance curve."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from core import keys
from core.algorithms.silhouette import first_of_each
from core.analyses.customers import sheets
from core.analyses.customers.cohorts import ATYPICAL, Cohort, means_by
from core.analyses.customers.features import Detail, Feature
from core.analyses.customers.grouping import Grouping
from core.analyses.customers.load_types import PAPER_TYPES, LoadType
from core.analyses.customers.params import CustomerParams
from core.arrays import Floats, Texts
from core.charts import BarChart, Bars, Chart, Limit, Series, Style, Tone, XYChart
from core.keys import Key
from core.measures.loading import ratio
from core.table import Table

MOST_GROUPS = 6  # more colours cannot be told apart
MOST_BARS = 10
MOST_POINTS = 3_000
LEAST_POINTS = 30  # of each series, so that a small group is still seen
_CURVES_PAGE = "典型曲线"
_WEEK = ("周一", "周二", "周三", "周四", "周五", "周六", "周日")


def share_charts(groups: Table, types: Table) -> Iterator[Chart]:
    largest = groups.take(np.sort(np.argsort(-groups[sheets.COUNT], kind="stable")[:MOST_BARS]))
    note = f"只画出户数最多的 {MOST_BARS} 个。" if len(largest) < len(groups) else ""
    names = largest[sheets.GROUP]
    if len(set(groups[sheets.DATA])) > 1:
        names = names + "（" + largest[sheets.DATA] + "）"
    shares = (sheets.COUNT_SHARE, sheets.ENERGY_SHARE)
    yield _bars("各群组的户数和电量占比", largest, names, shares, note)
    if set(types[sheets.LOAD_TYPE]) & {kind.title for kind in PAPER_TYPES}:
        yield _bars("各负荷类型的户数和电量占比", types, types[sheets.LOAD_TYPE], shares)
    if sheets.LOW_SHARE in groups:
        note += "分母是群内有电压曲线的用户。"
        yield _bars("各群组的低电压用户占比", largest, names, (sheets.LOW_SHARE,), note)


def _bars(title: str, table: Table, names: Texts, values: Sequence[str], note: str = "") -> Chart:
    return BarChart(
        title=title,
        page="构成",
        note=note,
        headline=sheets.LOW_SHARE not in values,
        categories=tuple(names),
        value_label="占比(%)",
        bars=tuple(Bars(name.removesuffix("(%)"), table[name]) for name in values if name in table),
        keys=tuple(key for row in range(len(table)) if (key := table.key(row))),
    )


def cohort_charts(cohort: Cohort, params: CustomerParams) -> Iterator[Chart]:
    if cohort.grouping:
        yield _map(cohort, cohort.grouping, params.seed)
    if shown := _shown(cohort):
        profiles = dict(zip(cohort.names[:shown], cohort.profiles_kw, strict=False))
        note = f"只画出最大的 {shown} 个群组；其余的见“群组特征”。" if shown < cohort.cluster_count else ""
        yield from profile_charts(cohort.detail, "各群组", profiles, "户均负荷(kW)", note)
    if shapes := _type_shapes(cohort):
        profiles = {kind.title: shape for kind, shape in shapes.items()}
        note = "每户的曲线先除以本户的平均负荷，再取平均，所以只反映形状。"
        yield from profile_charts(cohort.detail, "各负荷类型", profiles, "相对负荷（本户平均 = 1）", note)
    if cohort.grouping:
        yield _k_distance(cohort, cohort.grouping, params)


def _shown(cohort: Cohort) -> int:
    """How many groups get a colour of their own: all if they are few, else the main ones."""
    return (
        cohort.cluster_count if cohort.cluster_count <= MOST_GROUPS else int(np.clip(cohort.main_count, 1, MOST_GROUPS))
    )


def _type_shapes(cohort: Cohort) -> dict[LoadType, Floats]:
    if cohort.detail is not Detail.HOURS:
        return {}
    usage = cohort.usage
    shapes = means_by(cohort.types, ratio(usage.profile_kw, usage.features[:, [Feature.MEAN]]), len(LoadType))
    return {kind: shapes[kind] for kind in PAPER_TYPES if np.isfinite(shapes[kind]).any()}


def profile_charts(
    detail: Detail, whose: str, profiles: Mapping[str, Floats], label: str, note: str = ""
) -> Iterator[Chart]:
    if detail is Detail.DAYS:
        bars = tuple(Bars(name, profile.astype(float)) for name, profile in profiles.items())
        yield BarChart(
            title=f"{whose}一周的典型负荷", page=_CURVES_PAGE, note=note, categories=_WEEK, value_label=label, bars=bars
        )
    elif detail is Detail.HOURS:
        for day, hours in (("工作日", slice(0, 24)), ("周末", slice(24, 48))):
            series = tuple(Series(name, np.arange(24) + 0.5, profile[hours]) for name, profile in profiles.items())
            if any(np.isfinite(one.y).any() for one in series):
                title = f"{whose}的{day}典型曲线"
                yield XYChart(
                    title=title, page=_CURVES_PAGE, note=note, x_label="时刻(时)", y_label=label, series=series
                )


def _map(cohort: Cohort, grouping: Grouping, seed: int) -> Chart:
    plane, kept = _principal_plane(cohort.points)
    shown = _shown(cohort)
    names = (*cohort.names[:shown], "其他群组", ATYPICAL)
    classes = np.where(grouping.labels < 0, shown + 1, np.minimum(grouping.labels, shown))
    sizes = np.bincount(classes, minlength=len(names))
    quota = np.maximum(sizes * MOST_POINTS // len(classes), LEAST_POINTS)
    drawn = first_of_each(np.random.default_rng(seed).permutation(len(classes)), classes, quota)
    series = []
    for position in np.flatnonzero(sizes):
        rows = drawn[classes[drawn] == position]
        ids = tuple(cohort.usage.ids[cohort.clustered[rows]])
        tone = Tone.MUTED if names[position] == ATYPICAL else None
        clicks = tuple(Key(keys.CUSTOMER, (customer,)) for customer in ids)
        series.append(
            Series(names[position], plane[rows, 0], plane[rows, 1], Style.POINTS, tone, labels=ids, keys=clicks)
        )
    note = f"每个点是一户。平面保留了用户间差异的 {kept:.0%}，图上靠近的用户不一定同群。"
    if len(drawn) < len(classes):
        note += f"图中是从 {len(classes):,} 户中抽出的 {len(drawn):,} 户；分群用的是全部用户。"
    return XYChart(
        title="用户分布图", page="分布图", note=note, x_label="第一主成分", y_label="第二主成分", series=tuple(series)
    )


def _principal_plane(points: Floats) -> tuple[Floats, float]:
    """The points on their first two principal axes, and the share of variance that those keep."""
    if points.shape[1] == 1:
        return np.column_stack([points, np.zeros(len(points))]), 1.0
    variances, axes = np.linalg.eigh(points.T @ points)
    axes = axes[:, :-3:-1]
    axes = axes * np.where(axes[0] < 0, -1, 1)  # larger customers lie right and up, on any machine
    return points @ axes, float(variances[-2:].sum() / variances.sum()) if variances.any() else 1.0


def _k_distance(cohort: Cohort, grouping: Grouping, params: CustomerParams) -> Chart:
    distances = grouping.k_distances
    share_pct = 100 * np.arange(1, len(distances) + 1) / len(distances)
    # The last few distances are so large that they would flatten the knee.
    near = distances <= 4 * max(grouping.eps, grouping.suggested_eps)
    limits = [Limit(f"Eps = {grouping.eps:g}", grouping.eps)]
    if grouping.eps != grouping.suggested_eps:
        limits.append(Limit(f"拐点 {grouping.suggested_eps:g}", grouping.suggested_eps, Tone.GOOD))
    note = f"每户到第 {params.min_points} 近的用户（含本户）的距离，从小到大排列。曲线开始陡升的地方适合作为 Eps。"
    if params.eps is None and grouping.eps < grouping.suggested_eps:
        note += "拐点处各群连在一起，已自动改用更小的 Eps。"
    if len(distances) < len(cohort.clustered):
        note += f"按随机抽取的 {len(distances):,} 户绘制。"
    if not near.all():
        note += "最远的少数用户未画出。"
    return XYChart(
        title="k-距离曲线",
        page="k-距离",
        note=note,
        x_label="用户累计占比(%)",
        y_label="k-距离",
        series=(Series("k-距离", share_pct[near], distances[near]),),
        limits=tuple(limits),
    )
