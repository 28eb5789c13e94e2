"""The clusters: what each is like, and the paper's plots of how they were found."""

from typing import Any

import numpy as np

from core import columns as c
from core.algorithms.cuckoo_kmeans import cuckoo_kmeans, squared_distances
from core.algorithms.tsne import tsne
from core.analyses.loss import names as n
from core.analyses.loss.factors import Factors
from core.analyses.loss.grouping import Grouping, search_of
from core.analyses.loss.marks import actual_against_expected, area_points
from core.analyses.loss.params import LossParams
from core.analyses.loss.samples import Samples, draw
from core.analyses.loss.sheets import OVER_COUNT, YES, cluster_names
from core.arrays import Bools, Floats, Ints
from core.charts import Chart, Limit, Series, Style, Tone, XYChart
from core.measures.loss import rate_pct
from core.progress import Progress
from core.table import Table, columns_of

SHEET = "台区聚类"
KEY_KIND = "loss_cluster"
_PAGE = "聚类图"
_MOST_MAPPED = 500
# A cluster is described by the factors whose median lies this many deviations from the county's.
_NOTABLE = 0.7


def cluster_table(areas: Table, samples: Samples, factors: Factors, grouping: Grouping) -> Table:
    """`areas` has the 台区 in the order of `samples`, here and below."""
    names = cluster_names(np.arange(len(grouping.centres)))
    members = [areas[n.CLUSTER] == name for name in names]
    scaled = grouping.scaled(samples)

    def sums(values: Floats) -> Floats:
        return np.array([np.nansum(values[rows]) for rows in members])

    sizes, supply_kwh = np.count_nonzero(members, axis=1), sums(areas[c.SUPPLY_KWH])
    medians = samples.factors[list(grouping.names)].groupby(areas[n.CLUSTER]).median().reindex(names)
    data: dict[str, Any] = {
        n.CLUSTER: names,
        "台区数": sizes,
        "占比(%)": 100 * sizes / max(sizes.sum(), 1),
        "特点": [_traits(scaled[rows], grouping.names) for rows in members],
        c.LOSS_PCT: rate_pct(sums(areas[c.LOSS_KWH]), supply_kwh),
        n.EXPECTED_PCT: rate_pct(sums(areas[n.EXPECTED_PCT] / 100 * areas[c.SUPPLY_KWH]), supply_kwh),
        OVER_COUNT: sums(areas[n.OVER_BAND] == YES),
        **{factors.labels[name]: medians[name] for name in grouping.names},
    }
    note = "按 MIC 加权的距离，用 ICS-K-means 聚类。各因子列为该类的中位数。"
    return Table(SHEET, columns_of(data, decimals={"占比(%)": 1}), KEY_KIND, (n.CLUSTER,), note)


def cluster_charts(
    areas: Table, samples: Samples, drawn: Ints, grouping: Grouping, params: LossParams, progress: Progress
) -> tuple[Chart, ...]:
    k, rng = len(grouping.centres), np.random.default_rng(params.seed)
    counts = np.arange(1.0, len(grouping.elbow_sse) + 1)
    elbow = XYChart(
        title="手肘图",
        page=_PAGE,
        note="曲线由陡变缓的拐点是合适的聚类数。",
        x_label="聚类数 k",
        y_label="加权误差平方和",
        series=(Series("加权误差平方和", counts, grouping.elbow_sse, Style.MARKED),),
        limits=(Limit(f"k = {k}", k, Tone.MUTED, vertical=True),),
    )
    fitness = XYChart(
        title=f"ICS-K-means 适应度进化曲线（k = {k}）",
        page=_PAGE,
        x_label="迭代次数",
        y_label="最优鸟巢的加权误差平方和",
        series=(Series("适应度", np.arange(float(len(grouping.history))), grouping.history),),
    )
    members = {name: areas[n.CLUSTER] == name for name in cluster_names(np.arange(k))}
    fits = (
        actual_against_expected(areas.take(np.flatnonzero(rows)), f"{name}：实际值与估算值", "各类估算效果")
        for name, rows in members.items()
        if rows.any()
    )
    outliers = _outlier_chart(areas, samples, drawn, grouping, params, rng, progress.part(0, 0.2))
    return (
        elbow,
        fitness,
        outliers,
        _map_chart(areas, grouping.points(samples), members, rng, progress.part(0.2, 1)),
        *fits,
    )


def _traits(scaled: Floats, names: tuple[str, ...]) -> str:
    offsets = np.median(scaled, axis=0) if len(scaled) else np.zeros(len(names))
    notable = [factor for factor in np.argsort(-np.abs(offsets))[:3] if abs(offsets[factor]) >= _NOTABLE]
    words = (f"{names[factor]}{'偏高' if offsets[factor] > 0 else '偏低'}" for factor in notable)
    return "、".join(words) or "各因子接近中等水平"


def _outlier_chart(
    areas: Table,
    samples: Samples,
    drawn: Ints,
    grouping: Grouping,
    params: LossParams,
    rng: np.random.Generator,
    progress: Progress,
) -> XYChart:
    # Equal weights also add up to 1, or the weighted distances would look better merely for being smaller.
    even = grouping.scaled(samples) / np.sqrt(len(grouping.names))
    even_centres = cuckoo_kmeans(even[drawn], len(grouping.centres), search_of(params), rng, progress).centres
    rows, numbers, series = areas[n.CLUSTER] != "", np.arange(1.0, len(areas) + 1), []
    for name, points, centres, tone in (
        ("等权距离", even, even_centres, Tone.MUTED),
        ("MIC 加权距离", grouping.points(samples), grouping.centres, None),
    ):
        distances = np.sqrt(squared_distances(points, centres).min(axis=1))
        label = f"{name}（离群 {(distances[rows] > params.outlier_distance).sum()} 个）"
        series.append(area_points(label, areas, numbers, distances, rows, tone))
    return XYChart(
        title="离群点检测",
        page=_PAGE,
        note="线以上的台区与哪一类都不像，宜先核对档案。",
        x_label="台区序号",
        y_label="到类别中心的距离",
        series=tuple(series),
        limits=(Limit("离群距离", params.outlier_distance),),
    )


def _map_chart(
    areas: Table, points: Floats, members: dict[str, Bools], rng: np.random.Generator, progress: Progress
) -> XYChart:
    clustered = np.flatnonzero(areas[n.CLUSTER] != "")
    mapped = clustered[draw(len(clustered), _MOST_MAPPED, rng)]
    places = np.full((len(areas), 2), np.nan)
    places[mapped] = tsne(points[mapped], progress)
    return XYChart(
        title="t-SNE 降维图" + f"（抽取 {len(mapped)} 个台区）" * (len(mapped) < len(clustered)),
        page=_PAGE,
        note="挨得近的台区各因子相似；坐标本身没有含义。",
        x_label="第一维",
        y_label="第二维",
        series=tuple(area_points(name, areas, places[:, 0], places[:, 1], rows) for name, rows in members.items()),
    )
