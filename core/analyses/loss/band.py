"""The band of normal rates around an estimate, for the period and for single days.

Errors grow with the rate, so they are measured as logarithms of ratios, where their size is nearly even.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.algorithms.robust import ridge, trimmed_normal
from core.arrays import Floats

# Added before the logarithm, so that the band keeps some width at low rates.
_FLOOR_PCT = 1.0
# The tails are taken to be logistic: normal ones miss twice their share at 98 %. This is what `trimmed_normal`
# reports for the standard logistic distribution.
_LOGISTIC_SPREAD = 1.69
_LEAST_DAYS = 100
_MOST_DAILY_SWING = 1.0


def log_ratio(rate_pct: Floats, estimate_pct: Floats) -> Floats:
    return np.log(np.maximum(rate_pct + _FLOOR_PCT, _FLOOR_PCT / 10) / (estimate_pct + _FLOOR_PCT))


@dataclass(frozen=True)
class Band:
    centre: float
    spread: float  # for a 台区 with every input in range
    doubt_scale: float

    @classmethod
    def fit(cls, rate_pct: Floats, estimate_pct: Floats, doubt: Floats) -> Self:
        """The estimates must come from models that did not see these 台区."""
        ratios = log_ratio(rate_pct, estimate_pct)
        centre, spread = trimmed_normal(ratios)
        # Take the doubt out, so that well-described 台区 do not inherit the width of the others.
        own = max(spread**2 - float(np.median(doubt)), spread**2 / 4)
        _, scale = trimmed_normal((ratios - centre) / np.sqrt(own + doubt))
        return cls(centre, scale * own**0.5, scale)

    def variance(self, doubt: Floats) -> Floats:
        return self.spread**2 + self.doubt_scale**2 * doubt


def limits_pct(estimate_pct: Floats, centre: Floats, variance: Floats, coverage_pct: float) -> tuple[Floats, Floats]:
    reach = np.log((100 + coverage_pct) / (100 - coverage_pct)) * np.sqrt(variance) / _LOGISTIC_SPREAD
    lower, upper = ((estimate_pct + _FLOOR_PCT) * np.exp(centre + side * reach) - _FLOOR_PCT for side in (-1, 1))
    return np.clip(lower, 0, estimate_pct), np.clip(upper, estimate_pct, 100)


@dataclass(frozen=True, eq=False)
class DailyLaw:
    """How a 台区's rate moves from day to day with its own supply, voltage drop and PV."""

    slopes: Floats
    variance: float  # of what the drivers leave unexplained

    @classmethod
    def fit(cls, drivers: Floats, swings: Floats) -> Self:
        """`swings` are `log_ratio`s of daily rates to their 台区's rate for the period."""
        usual = np.abs(swings) < _MOST_DAILY_SWING
        if usual.sum() < _LEAST_DAYS:
            return cls(np.zeros(drivers.shape[1]), 0.0)
        slopes = ridge(drivers[usual], swings[usual], 1.0)[:-1]
        return cls(slopes, trimmed_normal(swings[usual] - drivers[usual] @ slopes)[1] ** 2)


def swung_pct(estimate_pct: Floats, swing: Floats) -> Floats:
    """The inverse of `log_ratio`."""
    return np.clip((estimate_pct + _FLOOR_PCT) * np.exp(swing) - _FLOOR_PCT, 0, 100)
