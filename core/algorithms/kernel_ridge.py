"""A linear law plus a smooth learnt residual: ridge regression on the inputs and on Gaussian bumps around landmarks."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.algorithms.cuckoo_kmeans import squared_distances
from core.algorithms.robust import linear, ridge
from core.arrays import Floats

_LANDMARKS = 128
_WIDTH = 1.5  # standard deviations per input
_RESIDUAL_WEIGHT = 10.0  # the residual's prior variance over that of one slope


@dataclass(frozen=True, eq=False)
class KernelRidge:
    """For standardised inputs. Far from every landmark only the linear law is left."""

    coefficients: Floats  # slopes, then the intercept
    landmarks: Floats
    heights: Floats

    @classmethod
    def fit(cls, x: Floats, y: Floats, penalty: float) -> Self:
        landmarks = x[:: -(-len(x) // _LANDMARKS)]
        # Nystrom's whitening makes the plain ridge penalty equal to the kernel's own.
        lower = np.linalg.cholesky(_bumps(landmarks, landmarks) + 1e-6 * np.eye(len(landmarks)))
        whitening = np.linalg.inv(lower).T * np.sqrt(_RESIDUAL_WEIGHT)
        solved = ridge(np.hstack([_bumps(x, landmarks) @ whitening, x]), y, penalty)
        return cls(solved[len(landmarks) :], landmarks, whitening @ solved[: len(landmarks)])

    def predict(self, x: Floats) -> Floats:
        return linear(self.coefficients, x) + _bumps(x, self.landmarks) @ self.heights


def _bumps(x: Floats, landmarks: Floats) -> Floats:
    return np.exp(-squared_distances(x, landmarks) / (2 * _WIDTH**2 * x.shape[1]))
