"""Fill missing inputs from the others, as one multivariate normal, and say how unsure that leaves a prediction."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats, Ints

_ROUNDS = 6
# Keeps the covariance invertible when columns are collinear or samples few.
_SHRINKAGE = 0.01


@dataclass(frozen=True, eq=False)
class GapFiller:
    """For standardised columns, NaN where missing."""

    mean: Floats
    precision: Floats

    @classmethod
    def fit(cls, x: Floats) -> Self:
        """Expectation-maximisation."""
        identity = np.eye(x.shape[1])
        filler = cls(np.zeros(x.shape[1]), identity)
        for _ in range(_ROUNDS if np.isnan(x).any() else 1):
            covariances, pattern = filler._gap_covariances(x)
            filled = filler._filled(x, covariances, pattern)
            centred = filled - filled.mean(axis=0)
            scatter = centred.T @ centred + np.tensordot(np.bincount(pattern), covariances, 1)
            filler = cls(filled.mean(axis=0), np.linalg.inv(scatter / len(x) + _SHRINKAGE * identity))
        return filler

    def fill(self, x: Floats) -> Floats:
        return self._filled(x, *self._gap_covariances(x))

    def variance(self, x: Floats, slopes: Floats) -> Floats:
        """For each row, the variance that its gaps add to `x @ slopes`."""
        covariances, pattern = self._gap_covariances(x)
        return (covariances @ slopes @ slopes)[pattern]

    def _gap_covariances(self, x: Floats) -> tuple[Floats, Ints]:
        """For each pattern of gaps, their covariance given the rest (zero elsewhere); and each row's pattern."""
        gaps = np.isnan(x)
        packed = np.ascontiguousarray(np.packbits(gaps, axis=1))
        _, first, pattern = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], return_index=True, return_inverse=True)
        both = gaps[first, :, None] & gaps[first, None, :]
        return np.linalg.inv(np.where(both, self.precision, np.eye(x.shape[1]))) * both, pattern

    def _filled(self, x: Floats, covariances: Floats, pattern: Ints) -> Floats:
        centred = np.nan_to_num(x - self.mean)
        rows = np.isnan(x).any(axis=1)
        centred[rows] -= (covariances[pattern[rows]] @ (centred[rows] @ self.precision)[:, :, None])[:, :, 0]
        return centred + self.mean
