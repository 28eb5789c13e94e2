"""Customers whose data is equally fine. They have the same features, so each cohort is clustered alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from core.analyses.customers.features import Detail, Feature, Usage, measure_usage
from core.analyses.customers.grouping import Grouping, find_groups, main_labels, usable_features, z_scores
from core.analyses.customers.load_types import load_types
from core.analyses.customers.params import CustomerParams
from core.arrays import Array, Floats, Ints
from core.measures.customer_load import load_curves
from core.measures.loading import ratio
from core.progress import Progress
from core.tables import Tables

ATYPICAL = "非典型"
ZERO = "零电量"
TOO_LITTLE_DATA = "数据不足"
TOO_FEW = "样本不足"
OUTSIDERS = (ATYPICAL, ZERO, TOO_LITTLE_DATA, TOO_FEW)


@dataclass(frozen=True, eq=False)
class Cohort:
    detail: Detail
    usage: Usage
    types: Ints
    features: list[Feature]  # those clustered on
    clustered: Ints  # the rows of `usage` that `points` and `grouping` cover
    points: Floats
    grouping: Grouping | None  # None with too few customers
    names: tuple[str, ...]  # of its clusters, largest first, and then OUTSIDERS
    groups: Ints  # each customer's position in `names`

    @property
    def cluster_count(self) -> int:
        return len(self.names) - len(OUTSIDERS)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.groups, minlength=len(self.names))

    @cached_property
    def main_count(self) -> int:
        return int(main_labels(self.grouping.labels).max()) + 1 if self.grouping else 0

    def members(self, name: str) -> Ints:
        return np.flatnonzero(self.groups == self.names.index(name))

    @cached_property
    def profiles_kw(self) -> Floats:
        """Each group's mean profile."""
        return means_by(self.groups, self.usage.profile_kw, len(self.names))


def means_by(classes: Ints, values: Array, count: int) -> Floats:
    """Class x column: the mean of the values that are present."""
    means = np.empty((count, values.shape[1]))
    for position, column in enumerate(values.T):
        present = np.isfinite(column)
        means[:, position] = ratio(
            np.bincount(classes, np.where(present, column, 0), count), np.bincount(classes, present, count)
        )
    return means


def usage_by_detail(tables: Tables, params: CustomerParams, progress: Progress) -> dict[Detail, Usage]:
    """Every customer once: one that is in several files is described by the finest that shows its load."""
    sources = load_curves(tables)
    steps = progress.parts([len(curves.ids) * len(curves.clock) for curves in sources])
    usages = [measure_usage(curves, params, step) for curves, step in zip(sources, steps, strict=True)]
    if len(usages) > 1:
        usages = _each_once(usages, params)
    parts: dict[Detail, list[Usage]] = {}
    for curves, usage in zip(sources, usages, strict=True):
        if len(usage.ids):
            parts.setdefault(Detail.of(curves.clock), []).append(usage)
    return {detail: Usage.joined(some) for detail, some in parts.items()}


def _each_once(usages: list[Usage], params: CustomerParams) -> list[Usage]:
    worth = np.concatenate([2 * usage.has_load + usage.enough + usage.covers(params.min_days) for usage in usages])
    order = np.argsort(-worth, kind="stable")
    ids = np.concatenate([usage.ids for usage in usages])
    keep = np.empty(len(ids), bool)
    keep[order] = ~pd.Index(ids[order], dtype=object).duplicated()
    ends = np.cumsum([len(usage.ids) for usage in usages])
    return [usage.take(rows) for usage, rows in zip(usages, np.split(keep, ends[:-1]), strict=True)]


def cluster(detail: Detail, usage: Usage, first_number: int, params: CustomerParams, progress: Progress) -> Cohort:
    """Its clusters are named 群组`first_number` and up."""
    features = usable_features(usage.features[usage.has_load])
    clustered = np.flatnonzero(usage.has_load & np.isfinite(usage.features[:, features]).all(axis=1))
    points: Floats = np.empty((0, len(features)))
    grouping = None
    if len(clustered) >= params.min_points:
        points = z_scores(usage.features[clustered][:, features], params.relative)
        grouping = find_groups(points, params, progress)
    count = len(grouping.sizes) if grouping else 0
    names = (*(f"群组{first_number + number}" for number in range(count)), *OUTSIDERS)

    groups = np.where(usage.enough & ~usage.has_load, names.index(ZERO), names.index(TOO_LITTLE_DATA))
    if grouping:
        groups[clustered] = np.where(grouping.labels < 0, names.index(ATYPICAL), grouping.labels)
    else:
        groups[clustered] = names.index(TOO_FEW)
    return Cohort(detail, usage, load_types(usage, params), features, clustered, points, grouping, names, groups)
