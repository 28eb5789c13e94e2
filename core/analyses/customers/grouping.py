"""Z-scores, Eps and DBSCAN for customers whose data is equally fine."""

from dataclasses import dataclass

import numpy as np

from core.algorithms.dbscan import dbscan
from core.algorithms.k_distance import k_distances, knee_eps, rounded_eps
from core.algorithms.kdtree import build_tree
from core.algorithms.silhouette import silhouette
from core.analyses.customers.features import Feature
from core.analyses.customers.params import CustomerParams
from core.arrays import Floats, Ints
from core.progress import Progress

# Added before the logarithm, so that differences between loads that are next to nothing, for this
# customer or for anyone, do not count as large.
OWN_FLOOR = 0.2
FLOOR_KW = 0.01
# Scaling up a feature in which customers hardly differ would only magnify chance and rounding.
LEAST_LOG_DEVIATION = 0.2
LEAST_DEVIATION_KW = 1e-4
# A cluster with less than this share of the points is a pocket in the fringe, not a class of customers.
MAIN_SHARE = 0.03
# Among few customers the knee is a long way, and may bridge real groups. If it gives a single main group, Eps is tried
# lower on the k-distance curve, and taken only for groups that are distinct and keep nearly everyone.
SPARSE = 10_000
FINER_SHARES = (0.8, 0.7)
FINER_SILHOUETTE = 0.4
FINER_KEPT = 0.85


@dataclass(frozen=True, eq=False)
class Grouping:
    labels: Ints  # 0 is the largest group, and -1 noise
    eps: float
    suggested_eps: float
    k_distances: Floats
    silhouette: float  # of the main groups

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels[self.labels >= 0])


def usable_features(features: Floats) -> list[Feature]:
    """Those that most customers have. A week's export may hold no weekend, and daily energy has no periods."""
    return [feature for feature in Feature if 2 * np.isfinite(features[:, feature]).sum() > len(features)]


def z_scores(features: Floats, relative: bool) -> Floats:
    """The first column is the mean load. In kW every feature repeats a customer's size, and shape is lost."""
    if relative:
        features = np.log(features + OWN_FLOOR * features[:, :1] + FLOOR_KW)
        features[:, 1:] -= features[:, :1]
    least = LEAST_LOG_DEVIATION if relative else LEAST_DEVIATION_KW
    return (features - features.mean(axis=0)) / np.maximum(features.std(axis=0), least)


def find_groups(points: Floats, params: CustomerParams, progress: Progress) -> Grouping:
    """There are at least MinPts points."""
    rng = np.random.default_rng(params.seed)
    distances = k_distances(points, params.min_points, rng, progress.part(0.0, 0.2, "选取邻域半径"))
    suggested_eps = knee_eps(distances)
    tree = build_tree(points)

    def at(eps: float, step: Progress) -> Grouping:
        labels = dbscan(tree, eps, params.min_points, step.part(0.0, 0.9, "密度聚类")).labels
        score = silhouette(points, main_labels(labels), rng, step.part(0.9, 1.0, "计算轮廓系数"))
        return Grouping(_largest_first(labels), eps, suggested_eps, distances, score)

    grouping = at(params.eps or suggested_eps, progress.part(0.2, 0.9))
    if params.eps is None and np.isnan(grouping.silhouette) and len(points) <= SPARSE:
        for share, step in zip(FINER_SHARES, progress.part(0.9, 1.0).parts(FINER_SHARES), strict=True):
            finer = at(rounded_eps(float(np.quantile(distances, share))), step)
            if finer.silhouette >= FINER_SILHOUETTE and (main_labels(finer.labels) >= 0).mean() >= FINER_KEPT:
                return finer
    return grouping


def main_labels(labels: Ints) -> Ints:
    """Pockets become noise. A few of them beside a large group would make any partition's silhouette negative."""
    is_main = np.bincount(labels[labels >= 0]) >= MAIN_SHARE * len(labels)
    return np.append(np.where(is_main, np.cumsum(is_main) - 1, -1), -1)[labels]


def _largest_first(labels: Ints) -> Ints:
    by_size = np.argsort(-np.bincount(labels[labels >= 0]), kind="stable")
    return np.append(np.argsort(by_size), -1)[labels]
