"""Scaling and regression that a minority of wrong targets cannot drag along."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

from core.arrays import Bools, Floats

TRIM_SIGMAS = 2.75
_NORMAL = NormalDist()
_MAD_TO_SIGMA = 1 / _NORMAL.inv_cdf(0.75)
# What trimming leaves of a normal distribution's standard deviation.
_TRIMMED_SIGMA = (1 - 2 * TRIM_SIGMAS * _NORMAL.pdf(TRIM_SIGMAS) / (2 * _NORMAL.cdf(TRIM_SIGMAS) - 1)) ** 0.5
_LEAST_SPREAD = 1e-6
_ROUNDS = 7


@dataclass(frozen=True, eq=False)
class Scaler:
    """Median and mean absolute deviation. A missing value becomes the median."""

    median: Floats
    deviation: Floats

    @classmethod
    def fit(cls, x: Floats) -> Self:
        median = np.nanmedian(x, axis=0)
        deviation = np.nanmean(np.abs(x - median), axis=0)
        return cls(median, np.where(deviation > 0, deviation, 1.0))

    def apply(self, x: Floats) -> Floats:
        return np.nan_to_num((x - self.median) / self.deviation)


def ridge(x: Floats, y: Floats, penalty: float, weights: Floats | None = None) -> Floats:
    """The slopes, then the intercept, which is not penalised."""
    design = np.column_stack([x, np.ones(len(x))])
    weighted = design.T if weights is None else design.T * weights
    return np.linalg.solve(weighted @ design + np.diag([*[penalty] * x.shape[1], 0.0]), weighted @ y)


def linear(coefficients: Floats, x: Floats) -> Floats:
    return x @ coefficients[:-1] + coefficients[-1]


def inliers(x: Floats, y: Floats, penalty: float) -> Bools:
    """The samples that follow a linear law: found by nearly least absolute deviations, then by trimming."""
    weights = np.ones(len(y))
    for _ in range(_ROUNDS):
        misses = np.abs(y - linear(ridge(x, y, penalty, weights), x))
        bend = max(float(np.median(misses)), _LEAST_SPREAD)
        weights = bend / np.maximum(misses, bend)
    # The fit flatters its own samples, by more the fewer there are for each slope.
    cut = TRIM_SIGMAS * np.sqrt(1 + 2 * x.shape[1] / len(y))
    kept = np.ones(len(y), bool)
    for _ in range(_ROUNDS):
        kept = misses <= cut * max(_MAD_TO_SIGMA * float(np.median(misses[kept])), _LEAST_SPREAD)
        misses = np.abs(y - linear(ridge(x[kept], y[kept], penalty), x))
    return kept


def trimmed_normal(values: Floats) -> tuple[float, float]:
    """The mean and standard deviation of the bulk, as they would be without the outliers."""
    centre = float(np.median(values))
    spread = _MAD_TO_SIGMA * float(np.median(np.abs(values - centre)))
    for _ in range(_ROUNDS):
        kept = values[np.abs(values - centre) <= TRIM_SIGMAS * max(spread, _LEAST_SPREAD)]
        centre, spread = float(kept.mean()), float(kept.std()) / _TRIMMED_SIGMA
    return centre, max(spread, _LEAST_SPREAD)
