"""The Eps x MinPts table: group count, noise share and silhouette for each pair."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from core.algorithms.dbscan import dbscan
from core.algorithms.kdtree import build_tree
from core.algorithms.silhouette import silhouette
from core.analyses.customers.features import Detail
from core.analyses.customers.grouping import MAIN_SHARE, main_labels
from core.analyses.customers.params import CustomerParams, ScanParams
from core.arrays import Floats
from core.charts import Chart, Matrix
from core.problems import refusal
from core.progress import Progress
from core.result import Result
from core.table import Table, columns_of

TITLE = "参数对比"
EPS_FACTORS = (0.5, 0.7, 1.0, 1.4, 2.0)
NOTE = (
    f"主要群组指户数不少于 {MAIN_SHARE:.0%} 的群组。轮廓系数不含非典型用户，越接近 1 群组越分明，只有一个群组时为空。"
    "非典型用户很多时，轮廓系数高并不说明分得好。"
)


class Space(NamedTuple):
    """A cohort's standardised features, and the Eps at the knee of their k-distance curve."""

    points: Floats
    suggested_eps: float


def state_of(spaces: Mapping[Detail, Space]) -> dict[str, Floats]:
    points = {f"points/{detail.name}": space.points for detail, space in spaces.items()}
    return points | {f"eps/{detail.name}": np.array([space.suggested_eps]) for detail, space in spaces.items()}


def scan(result: Result, params: ScanParams, progress: Progress) -> Result:
    spaces = {
        detail: Space(result.state[f"points/{detail.name}"], float(result.state[f"eps/{detail.name}"][0]))
        for detail in Detail
        if f"points/{detail.name}" in result.state
    }
    if not spaces:
        raise refusal("样本不足：可分群的用户太少，无法对比参数", "请导入更多用户的数据")
    table = scan_table(spaces, params, result.params(CustomerParams).seed, progress)
    summary = (f"试算了 {len(table)} 组参数。选定后，把 Eps 和 MinPts 填入客户分群的参数，再运行一次。", NOTE)
    return Result(TITLE, summary, tables=(table,), charts=tuple(_matrices(table)))


def scan_table(spaces: Mapping[Detail, Space], params: ScanParams, seed: int, progress: Progress) -> Table:
    rows = []
    shares = progress.parts([len(space.points) for space in spaces.values()])
    for (detail, (points, suggested_eps)), share in zip(spaces.items(), shares, strict=True):
        tree = build_tree(points)
        radii = sorted(set(params.eps or [float(f"{suggested_eps * factor:.3g}") for factor in EPS_FACTORS]))
        pairs = [(eps, min_points) for eps in radii for min_points in sorted(set(params.min_points))]
        for (eps, min_points), turn in zip(pairs, share.parts([1] * len(pairs)), strict=True):
            step = turn.part(0.0, 1.0, f"试算 Eps = {eps:g}，MinPts = {min_points}")
            labels = dbscan(tree, eps, min_points, step.part(0.0, 0.8)).labels
            main, rng = main_labels(labels), np.random.default_rng(seed)
            sizes = np.bincount(labels[labels >= 0])
            rows.append({
                "Eps": eps,
                "MinPts": min_points,
                "群组数": len(sizes),
                "主要群组数": int(main.max()) + 1,
                "最大群组占比(%)": 100 * sizes.max(initial=0) / len(points),
                "非典型占比(%)": 100 * (labels < 0).mean(),
                "轮廓系数": silhouette(points, labels, rng, step.part(0.8, 0.9)),
                "主要群组轮廓系数": silhouette(points, main, rng, step.part(0.9, 1.0)),
                "数据类型": detail.value,
            })  # fmt: skip
    data = {name: [row[name] for row in rows] for name in rows[0]}
    return Table(TITLE, columns_of(data, decimals={"Eps": 4, "最大群组占比(%)": 1, "非典型占比(%)": 1}), note=NOTE)


def _matrices(table: Table) -> Iterator[Chart]:
    details = tuple(dict.fromkeys(table["数据类型"]))
    for detail in details:
        part = table.where("数据类型", detail)
        radii, counts = np.unique(part["Eps"]), np.unique(part["MinPts"])
        for name, decimals in (("主要群组数", 0), ("非典型占比(%)", 1), ("主要群组轮廓系数", 2)):
            yield Matrix(
                title=f"不同参数下的{name}",
                page="对比图",
                choice=(name, detail) if len(details) > 1 else (name,),
                rows=tuple(f"{eps:g}" for eps in radii),
                columns=tuple(map(str, counts)),
                values=part[name].astype(float).reshape(len(radii), len(counts)),
                row_label="Eps",
                column_label="MinPts",
                value_label=name,
                decimals=decimals,
            )
