"""Many small least-squares fits at once: each row's slope of y on x, after allowing for that row's covariates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from core.arrays import Bools, Floats

# What is left of a vector, as a share of its length, when it only repeats earlier ones.
_REPEATS = 1e-6
_LEAST_FREEDOM = 4
# A month of independent days often shows an autocorrelation of 0.2, and a short fitted series understates a real one.
_CHANCE = 0.2
_DRIFT_BIAS = 1.5
_MOST_DRIFT = 0.95


@dataclass(frozen=True, eq=False)
class Slopes:
    """One value per row; NaN where x does not vary apart from the covariates, or too few points remain."""

    slope: Floats
    error: Floats
    correlation: Floats
    freedom: Floats

    def t(self, floor: Floats | float) -> Floats:
        return (self.slope - floor) / self.error

    def p_above(self, floor: Floats | float) -> Floats:
        """The one-sided p-value of "the slope is above `floor`"; 1 where it cannot be judged."""
        return np.nan_to_num(stdtr(self.freedom, -self.t(floor)), nan=1.0)


def partial_slopes(
    x: Floats, y: Floats, covariates: Sequence[Floats], used: Bools, drift: Floats | None = None
) -> Slopes:
    """All arrays are row x time, and only `used` points count. An intercept is always fitted.

    The error is the larger of the classical one and HC3 (MacKinnon and White 1985), so that one shared
    outlier proves nothing, widened by Bartlett's factor where x and the residuals both persist from day to day.
    `drift` is each row's share of one point's error that carries over to the next: see `drift_of`.
    """
    x, y, *terms = _prepared((x, y, np.ones(used.shape), *covariates), used, drift)
    basis = _basis(terms)
    x, y = _without(basis, x), _without(basis, y)
    freedom = used.sum(axis=1) - sum(vector.any(axis=1) for vector in basis) - 1.0
    with np.errstate(divide="ignore", invalid="ignore"):
        xx = np.where(freedom >= _LEAST_FREEDOM, _dot(x, x), np.nan)
        slope = _dot(x, y) / xx
        residuals = y - slope[:, None] * x
        squares = _dot(residuals, residuals)
        leverage = sum(vector**2 for vector in basis) + x**2 / xx[:, None]
        influence = x * residuals / np.maximum(1 - leverage, _REPEATS)
        variance = np.maximum(squares / freedom / xx, _dot(influence, influence) / xx**2)
        persistence = np.nan_to_num(
            _dot(x[:, 1:], x[:, :-1]) / xx * _dot(residuals[:, 1:], residuals[:, :-1]) / squares
        )
        persistence = np.clip(persistence, 0, 0.9)
        error = np.sqrt(variance * (1 + persistence) / (1 - persistence))
        # A point that alone decides the slope leaves no residual, and so would look like certainty.
        error[leverage.max(axis=1) > 1 - _REPEATS] = np.nan
        return Slopes(slope, np.maximum(error, np.finfo(float).eps), slope * np.sqrt(xx / _dot(y, y)), freedom)


def residuals_of(y: Floats, covariates: Sequence[Floats], used: Bools) -> Floats:
    """What the covariates and an intercept leave of y; 0 at points that are not used."""
    y, *terms = _prepared((y, np.ones(used.shape), *covariates), used, None)
    return _without(_basis(terms), y)


def drift_of(y: Floats, covariates: Sequence[Floats], used: Bools) -> Floats:
    """How much of what the covariates leave of y carries over to the next point, from its lag-one autocorrelation."""
    residuals = residuals_of(y, covariates, used)
    lagged = _dot(residuals[:, 1:], residuals[:, :-1]) / np.maximum(_dot(residuals, residuals), np.finfo(float).tiny)
    return np.clip(_DRIFT_BIAS * (lagged - _CHANCE), 0, _MOST_DRIFT)


def _prepared(series: Sequence[Floats], used: Bools, drift: Floats | None) -> list[Floats]:
    """Copies, 0 where not used, with the drift taken out (Prais and Winsten 1954): two drifts correlate by chance."""
    copies = [np.where(used, one, np.float64(0)) for one in series]
    if drift is not None:
        follows = np.pad(used[:, 1:] & used[:, :-1], ((0, 0), (1, 0)))
        carried, kept = drift[:, None] * follows[:, 1:], np.where(follows, 1, np.sqrt(1 - drift**2)[:, None])
        for copy in copies:
            previous = carried * copy[:, :-1]
            copy *= kept
            copy[:, 1:] -= previous
    return copies


def _basis(terms: Sequence[Floats]) -> list[Floats]:
    """Orthonormal in each row, by Gram-Schmidt. A term that adds nothing in a row is zero there."""
    basis: list[Floats] = []
    for term in terms:
        vector = _without(basis, term)
        length = np.sqrt(_dot(vector, vector))
        basis.append(vector / np.where(length > 0, length, 1)[:, None])
    return basis


def _without(basis: Sequence[Floats], vector: Floats) -> Floats:
    """The vector, changed in place."""
    before = _dot(vector, vector)
    for other in basis:
        vector -= _dot(other, vector)[:, None] * other
    vector[_dot(vector, vector) <= _REPEATS**2 * before] = 0
    return vector


def _dot(one: Floats, other: Floats) -> Floats:
    return np.einsum("ij,ij->i", one, other)
