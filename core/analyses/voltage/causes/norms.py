"""What is usual in this county: the values that load, radius and trunk are mended back to."""

from dataclasses import dataclass
from math import nan

import numpy as np

from core.analyses.voltage.limits import Limits
from core.analyses.voltage.monitor import Survey
from core.arrays import Floats

FEWEST_AREAS = 8
# Stand-ins for a sound 台区 when the county shows too few, as shares of the limit.
SOUND_RADIUS, SOUND_TRUNK = 0.7, 95 / 70


@dataclass(frozen=True)
class Norms:
    radius_m: float
    trunk_mm2: float
    household_kw: float = nan  # at the sustained peak; NaN where too few 台区 are metered to tell


def norms_of(survey: Survey) -> Norms:
    """Medians over every 台区, low or not: of all loads, and of the radii and trunks that are within their limits."""
    ledger, loads, limits = survey.areas.values, survey.loads, survey.limits
    household_kw = peak_kw(loads.sustained_kva, loads.power_factor, limits) / ledger["customers"]
    radius_m, trunk_mm2 = ledger["radius_m"], ledger["trunk_mm2"]
    return Norms(
        radius_m=_median(radius_m[radius_m <= limits.radius_m], SOUND_RADIUS * limits.radius_m),
        trunk_mm2=_median(trunk_mm2[trunk_mm2 >= limits.trunk_mm2], SOUND_TRUNK * limits.trunk_mm2),
        household_kw=_median(household_kw[household_kw > 0], nan),
    )


def peak_kw(sustained_kva: float | Floats, power_factor: float | Floats, limits: Limits) -> Floats:
    """Loads are compared at their sustained peak, which rooftop PV does not lower as it does their mean."""
    return sustained_kva * np.where(np.isnan(power_factor), limits.target_power_factor, power_factor)


def _median(values: Floats, stand_in: float) -> float:
    """One of the values, so that a trunk is a size that exists."""
    return float(np.quantile(values, 0.5, method="nearest")) if len(values) >= FEWEST_AREAS else stand_in
