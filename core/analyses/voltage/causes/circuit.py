"""A 台区 at its low readings, as a source, a transformer and a four-wire line.

Currents are phasors relative to the voltage of the low reading's own phase, so that a drop is Re(Z x I).
"""

from dataclasses import dataclass
from math import isnan, nan

import numpy as np

from core.analyses.voltage.case import Case
from core.analyses.voltage.limits import Limits
from core.arrays import Array, Bools, Floats, Ints
from core.measures.loading import mean_of_known
from core.measures.voltages import UNKNOWN_PHASE

TRANSFORMER_PU = 0.012 + 0.038j  # S11 and S13 distribution transformers
WINDING_V = 400.0
ALUMINIUM_OHM_MM2_KM = 31.5
# Between cable (0.08) and bare overhead wire (0.38).
REACTANCE_OHM_KM, REACTANCE_DOUBT_OHM_KM = 0.23, 0.1
# Turns the currents of (own, next, previous) phase into the neutral's.
ROTATION = np.exp(-2j * np.pi / 3 * np.arange(3))
MOST_CUSTOMERS = 12
MOST_READINGS = 256
MOST_FITTED_READINGS = 700
FEWEST_FITTED_READINGS = 12
LIGHT_LOAD_QUANTILE = 0.9


@dataclass(frozen=True, eq=False)
class Circuit:
    """Arrays have one value for each sampled low reading."""

    low_v: Floats
    source_v: Floats
    transformer_v: Floats  # 0 where the outlet is not metered: line_v then holds both
    line_v: Floats
    currents_a: Floats  # reading x (own, next, previous) phase; all 1 where not metered
    angle: Floats  # by which the current lags, in radians
    line_ohm_km: complex
    three_phase_line_v: float  # see _three_phase_line_v
    worst_customer: int | None  # a row of Case.customer_v
    worst_phase: int


def drop(impedance: complex, currents_a: Floats, angle: Floats, neutral_share: float = 1.0) -> Floats:
    """Along a conductor and `neutral_share` of a like neutral."""
    return (impedance * np.exp(-1j * angle) * (currents_a[:, 0] + neutral_share * currents_a @ ROTATION)).real


def line_resistance_ohm_km(trunk_mm2: float) -> float:
    return ALUMINIUM_OHM_MM2_KM / trunk_mm2


def fit_circuit(case: Case, limits: Limits) -> Circuit:
    counts = case.customer_low.sum(axis=1)
    rows = np.argsort(-counts, kind="stable")[: min(MOST_CUSTOMERS, np.count_nonzero(counts))]
    fitted = _fitted_times(case)
    phases = np.array([0, 1, 2, *(_phase_of(case, row, fitted) for row in rows)])
    volts = np.vstack([case.outlet_v, case.customer_v[rows]])
    in_event = np.vstack([case.outlet_low, case.customer_low[rows]])
    series, times = _sample(case, in_event | ((volts < limits.low_v) & in_event.any(axis=1, keepdims=True)))

    low_v, own = volts[series, times].astype(float), phases[series]
    turns = (own[:, None] + np.arange(3)) % 3
    currents_a = _filled(case.current_a[turns, times[:, None]], 1.0)
    angle = _angles(case, times, limits)
    source_v = _source_v(case, times, angle, fitted)
    outlet_v = case.outlet_v[own, times].astype(float)
    transformer_v = _filled(source_v - outlet_v, 0.0)
    source_v = np.maximum(source_v, low_v + transformer_v)
    worst = int(rows[0]) if len(rows) else None
    return Circuit(
        low_v=low_v,
        source_v=source_v,
        transformer_v=transformer_v,
        line_v=source_v - transformer_v - low_v,
        currents_a=currents_a,
        angle=angle,
        line_ohm_km=_line_impedance(case, rows[:3], phases[3:], fitted, limits),
        three_phase_line_v=_three_phase_line_v(case, times),
        worst_customer=worst,
        worst_phase=int(phases[3] if len(rows) else case.outlet_low.sum(axis=1).argmax()),
    )


def _filled(values: Floats, default: float) -> Floats:
    """Gaps take the mean of the readings that are there."""
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    mean = float(mean_of_known(values.ravel()))
    return np.where(gaps, default if isnan(mean) else mean, values)


def _sample(case: Case, low: Bools) -> tuple[Ints, Ints]:
    """Low readings spread evenly over series and time: those with the transformer's readings, if there are any."""
    series, times = np.nonzero(low)
    for beside in (case.outlet_v, case.current_a):
        whole = ~np.isnan(beside.sum(axis=0))[times]
        if whole.any():
            series, times = series[whole], times[whole]
    stride = -(-len(times) // MOST_READINGS)
    return series[::stride], times[::stride]


def _fitted_times(case: Case) -> Ints:
    """Readings for regressions. Current is metered without its sign, so those when PV feeds back are left out."""
    times = np.flatnonzero(~np.isnan(case.current_a.sum(axis=0) + case.outlet_v.sum(axis=0)) & ~(case.power_kw <= 0))
    return times[:: max(1, -(-len(times) // MOST_FITTED_READINGS))]


def _angles(case: Case, times: Ints, limits: Limits) -> Floats:
    angle = np.arctan2(case.reactive_kvar[times], case.power_kw[times]).astype(float)
    power_factor = limits.target_power_factor if isnan(case.load.power_factor) else case.load.power_factor
    return np.where(np.isnan(angle), np.arccos(np.clip(power_factor, 0, 1)), angle)


def _phase_of(case: Case, row: int, fitted: Ints) -> int:
    """The stated phase, unless the drop plainly follows another: single-phase meters often all report as A."""
    stated = int(case.customer_phases[row])
    times = fitted[~np.isnan(case.customer_v[row, fitted])]
    if len(times) < FEWEST_FITTED_READINGS:
        return max(stated, 0)
    drop_v = case.outlet_v[:, times].mean(axis=0) - case.customer_v[row, times]
    currents_a = case.current_a[:, times]
    # Each phase's own effect, with the others held: it is positive only on the customer's phase.
    slopes, errors = _regress(currents_a.T, drop_v)
    best = int(slopes.argmax())
    return best if stated == UNKNOWN_PHASE or slopes[best] - slopes[stated] > 4 * errors.max() else stated


def _source_v(case: Case, times: Ints, angle: Floats, fitted: Ints) -> Floats:
    """The outlet plus the transformer's drop; failing that, the voltage at light load."""
    outlet_v = case.outlet_v[:, times].mean(axis=0, dtype=float)
    current_a = case.current_a[:, times].mean(axis=0, dtype=float)
    from_power_a = 1e3 * np.hypot(case.power_kw[times], case.power_kw[times] * np.tan(angle)) / (3 * outlet_v)
    current_a = np.where(np.isnan(current_a), from_power_a, current_a)
    source_v = outlet_v + (_transformer_ohm(case, fitted) * current_a * np.exp(-1j * angle)).real
    if not np.isnan(source_v).all():
        return _filled(source_v, nan)
    nearest_v = case.customer_v[:MOST_READINGS] if np.isnan(case.outlet_v).all() else case.outlet_v
    return np.full(len(times), np.quantile(nearest_v[~np.isnan(nearest_v)], LIGHT_LOAD_QUANTILE), float)


def _three_phase_line_v(case: Case, times: Ints) -> float:
    """The mean line drop of each phase's worst customer, in which the neutral's shift cancels, or NaN."""
    drops_v = mean_of_known(case.outlet_v[:, times].mean(axis=0) - case.customer_v[:, times])
    return float(np.mean([np.fmax.reduce(drops_v[case.customer_phases == phase], initial=nan) for phase in range(3)]))


def _transformer_ohm(case: Case, fitted: Ints) -> complex:
    if case.nameplate.capacity_kva > 0:
        return TRANSFORMER_PU * WINDING_V**2 / (1e3 * case.nameplate.capacity_kva)
    if len(fitted) < FEWEST_FITTED_READINGS:
        return nan
    # Differences between phases cancel the source, whose own sag would pass for the transformer's.
    outlet_v, currents_a = (
        values[:, fitted] - values[:, fitted].mean(axis=0) for values in (case.outlet_v, case.current_a)
    )
    spread = float(np.square(currents_a).sum())
    slope = -float((outlet_v * currents_a).sum()) / spread if spread else nan
    usual_angle = mean_of_known(np.arctan2(case.reactive_kvar[fitted], case.power_kw[fitted]))
    along = (TRANSFORMER_PU * np.exp(-1j * np.clip(np.nan_to_num(usual_angle, nan=0.3), 0, 1))).real
    return TRANSFORMER_PU * slope / along if slope > 0 else nan


def _line_impedance(case: Case, rows: Ints, phases: Ints, fitted: Ints, limits: Limits) -> complex:
    """Resistance from the trunk. Reactance from how the drop follows the current in quadrature, where that shows."""
    trunk_mm2 = case.nameplate.trunk_mm2
    resistance = line_resistance_ohm_km(trunk_mm2 if trunk_mm2 > 0 else limits.trunk_mm2)
    estimates, doubts = [REACTANCE_OHM_KM], [REACTANCE_DOUBT_OHM_KM]
    for row, phase in zip(rows, phases, strict=False):
        times = fitted[~np.isnan(case.customer_v[row, fitted])]
        if len(times) < FEWEST_FITTED_READINGS:
            continue
        currents_a = np.roll(case.current_a[:, times], -phase, axis=0).T
        loop_a = np.exp(-1j * _angles(case, times, limits)) * (currents_a[:, 0] + currents_a @ ROTATION)
        drop_v = case.outlet_v[phase, times] - case.customer_v[row, times]
        slopes, errors = _regress(np.column_stack([loop_a.real, -loop_a.imag]), drop_v)
        if slopes[0] > 4 * errors[0]:
            estimates.append(resistance * slopes[1] / slopes[0])
            # Readings are not independent, and laterals are not the trunk.
            doubts.append(resistance * np.hypot(2 * errors[1] / slopes[0], 0.2))
    return complex(resistance, np.clip(np.average(estimates, weights=np.power(doubts, -2.0)), 0.05, 0.45))


def _regress(inputs: Array, target: Floats) -> tuple[Floats, Floats]:
    """Least-squares slopes and their standard errors, with an intercept."""
    inputs, target = inputs - inputs.mean(axis=0, dtype=float), target - target.mean(dtype=float)
    # The ridge is for currents that never change, or change as one.
    inverse = np.linalg.inv(inputs.T @ inputs + 1e-3 * np.eye(inputs.shape[1]))
    slopes = inverse @ (inputs.T @ target)
    return slopes, np.sqrt(np.diag(inverse) * (np.mean(np.square(target - inputs @ slopes)) + 0.01))
