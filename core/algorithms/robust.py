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
_FAR_SIGMAS = 4.0
_ROUNDS = 7
_MOST_TRIMMINGS = 25
_LOW_QUANTILE = 0.25
_LEAST_INLIERS = 0.6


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
    """The samples that follow a linear law, where most of the others lie above it.

    A fit to the lower quartile gets under them, and the scatter below the fit says how far the rest may stray.
    """
    weights = np.ones(len(y))
    for _ in range(2 * _ROUNDS):
        misses = y - linear(ridge(x, y, penalty, weights), x)
        bend = max(float(np.quantile(np.abs(misses), _LOW_QUANTILE)), _LEAST_SPREAD)
        weights = np.where(misses > 0, _LOW_QUANTILE, 1 - _LOW_QUANTILE) / np.maximum(np.abs(misses), bend)
        weights /= weights.mean()
    # The fit flatters its own samples, by more the fewer there are for each slope.
    cut = TRIM_SIGMAS * np.sqrt(1 + 2 * x.shape[1] / len(y))
    kept = misses <= np.quantile(misses, _LEAST_INLIERS)
    for _ in range(_MOST_TRIMMINGS):
        misses = y - linear(ridge(x[kept], y[kept], penalty), x)
        misses -= np.median(misses[kept])
        before, kept = kept, np.abs(misses) <= cut * _lower_spread(misses)
        if (kept == before).all():
            break
    return kept


def trimmed_normal(values: Floats) -> tuple[float, float]:
    """The mean and standard deviation of the bulk, as they would be without outliers, most of them above it."""
    centre = float(np.median(values))
    spread = _lower_spread(values - centre)
    for _ in range(_ROUNDS):
        gaps = np.abs(values - centre)
        kept = values[gaps <= max(TRIM_SIGMAS * spread, gaps.min())]
        centre, spread = float(kept.mean()), max(float(kept.std()) / _TRIMMED_SIGMA, _LEAST_SPREAD)
    return centre, spread


def _lower_spread(misses: Floats) -> float:
    """The standard deviation that the misses below zero imply, without the few far below."""
    below = -misses[misses <= 0]
    below = below[below <= _FAR_SIGMAS * _MAD_TO_SIGMA * np.median(below)]
    return max(float(np.sqrt(np.mean(below**2))), _LEAST_SPREAD)
