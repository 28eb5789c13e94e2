"""The physical evidence for each cause: its measure against the limit, and the volts that mending it gains."""

from dataclasses import dataclass
from math import isnan, nan

import numpy as np

from core.analyses.voltage.case import Case
from core.analyses.voltage.causes.circuit import TRANSFORMER_PU, Circuit, drop, line_resistance_ohm_km
from core.analyses.voltage.causes.norms import Norms, peak_kw
from core.analyses.voltage.diagnosis import Cause, Drops
from core.analyses.voltage.limits import Limits
from core.arrays import Floats

OUTLET, REACTIVE, IMBALANCE, OVERLOAD, CAPACITY, RADIUS, TRUNK = range(len(Cause))
# Taps are 2.5 % apart, so a source less than a step and a half low is as good as it gets.
SOURCE_TOLERANCE = 0.035
MENDED_CAPACITY = 1.3  # times the limit per household
# A sound 台区's peak as a share of the 重载 limit, for a county too small to show its usual load.
SOUND_LOADING = 0.55
# The part of a line's drop that lies in the service wire, which no work on the trunk changes.
SERVICE_SHARE = 0.08
# A household load this many times the county's usual is more than the difference between villages.
UNUSUAL_LOAD = 1.6
# Which side of its limit each measure is at fault, and how far from it (in the same unit, or as a log ratio
# for the ledger's three) the doubt fades. A week's measures vary; the ledger's do not.
FAULT_SIDES = np.array([-1, -1, 1, 1, -1, 1, -1])
DOUBT_WIDTHS = np.array([0.8, 0.006, 2.5, 5.0, 0.03, 0.02, 0.03])
# Gains are estimates, so one a tenth larger than another is only somewhat likelier to be the larger.
SHARPNESS = 4.0
LEAST_EXPECTED_GAIN_V = 0.5


@dataclass(frozen=True, eq=False)
class Evidence:
    """Arrays are in the order of Cause, with NaN where the data to judge is lacking."""

    measured: Floats
    limit: Floats
    excess: Floats  # past the limit, in doubt widths; negative within it
    support: Floats  # 0 to 1: that the cause is at work
    gains_v: Floats
    drops: Drops
    load_ratio: float  # load per household over the county's usual

    def holds(self, cause: int) -> bool | None:
        if isnan(self.excess[cause]):
            return None
        return bool(self.excess[cause] >= 0 if cause == OVERLOAD else self.excess[cause] > 0)

    @property
    def explains_anything(self) -> bool:
        """Some cause is past its limit, or is near it and worth mending."""
        return bool((self.support > 0.5).any() or (self.support * self.gains_v > LEAST_EXPECTED_GAIN_V).any())

    @property
    def probabilities(self) -> Floats:
        """That each cause is the main one.

        One that cannot be judged counts as holding one time in five and then mending a fifth of the whole drop.
        Every cause keeps a little weight, so that a slight gain with no rival is not taken for certainty.
        """
        unjudged = 0.2 * (0.2 * (self.drops.source_v - self.drops.low_v)) ** SHARPNESS + 1e-9
        weights = np.nan_to_num(self.support * self.gains_v**SHARPNESS, nan=unjudged) + unjudged / 1000
        return weights / weights.sum()


def weigh_evidence(case: Case, circuit: Circuit, norms: Norms, limits: Limits) -> Evidence:
    plate, load = case.nameplate, case.load
    household_kva = _positive(plate.capacity_kva) / _positive(plate.customers)
    ledger = [household_kva, _positive(plate.radius_m), _positive(plate.trunk_mm2)]
    measured = np.array([circuit.source_v.mean(), load.power_factor, load.imbalance_pct, load.sustained_pct, *ledger])
    source_limit_v = round(limits.source_v * (1 - SOURCE_TOLERANCE))
    measure_limits = [source_limit_v, limits.power_factor, limits.imbalance_pct, limits.heavy_pct]
    limit = np.array([*measure_limits, limits.household_kva, limits.radius_m, limits.trunk_mm2])
    beyond = np.concatenate([(measured - limit)[:CAPACITY], np.log((measured / limit)[CAPACITY:])])
    excess = FAULT_SIDES * beyond / DOUBT_WIDTHS
    # A ledger value exactly at its limit is a design that meets it.
    support = _logistic(excess - 3 * (np.arange(len(Cause)) >= CAPACITY) * (excess <= 0))

    load_ratio = (
        float(peak_kw(load.sustained_pct / 100 * household_kva, load.power_factor, limits)) / norms.household_kw
    )
    # What the loading would be with the transformer that the households are due.
    due_pct = load.sustained_pct * np.fmin(household_kva / limits.household_kva, 1.0)
    if isnan(load_ratio):
        load_share = SOUND_LOADING * limits.heavy_pct / _positive(due_pct)
        support[OVERLOAD] *= _logistic((due_pct - limits.heavy_pct) / 8)
    else:
        load_share = 1 / _positive(load_ratio)
        if excess[CAPACITY] > 0:
            support[OVERLOAD] *= _logistic(np.log(_positive(load_ratio) / UNUSUAL_LOAD) / 0.08)

    reactive, balanced = _with_power_factor(circuit, limits.target_power_factor), _with_balance(circuit)
    mendings = {
        REACTIVE: reactive,
        IMBALANCE: balanced,
        OVERLOAD: (min(load_share, 1.0),) * 2,
        CAPACITY: (min(household_kva / (MENDED_CAPACITY * limits.household_kva), 1.0), 1.0),
        RADIUS: (1.0, _on_trunk(min(norms.radius_m / measured[RADIUS], 1.0))),
        TRUNK: (1.0, _on_trunk(_with_trunk(circuit, float(np.maximum(norms.trunk_mm2, measured[TRUNK]))))),
    }
    gains_v = [_gain_v(circuit, np.maximum(circuit.source_v, limits.source_v), 1.0, 1.0)]
    gains_v += [_gain_v(circuit, circuit.source_v, *shares) for shares in mendings.values()]
    known_gains_v = np.where(np.isnan(measured), nan, gains_v)
    drops = _drops(case, circuit, reactive[1], balanced[1])
    return Evidence(measured, limit, excess, support, known_gains_v, drops, load_ratio)


def _positive(value: float) -> float:
    return value if value > 0 else nan


def _logistic(value: float | Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(np.asarray(value) / 2)


def _on_trunk(share: float) -> float:
    return SERVICE_SHARE + (1 - SERVICE_SHARE) * share


def _gain_v(circuit: Circuit, source_v: Floats, transformer_share: float, line_share: float) -> float:
    """The mean lift when these shares of the two impedance drops are left.

    Loads hold their power, so a drop is inversely proportional to the voltage: U x (E - U) is what scales.
    """
    burden = circuit.low_v * (transformer_share * circuit.transformer_v + line_share * circuit.line_v)
    mended_v = (source_v + np.sqrt(np.maximum(source_v**2 - 4 * burden, 0))) / 2
    return float(np.maximum((mended_v - circuit.low_v).mean(), 0.0))


def _shares_left(circuit: Circuit, currents_a: Floats, angle: Floats, line_ohm_km: complex) -> tuple[float, float]:
    """Of the transformer's drop and of the line's, with other currents or another conductor."""

    def share(before: complex, after: complex, neutral_share: float) -> float:
        # Where the customer's phase is the light one at the outlet, its own branch must be the loaded part.
        floor = 0.5 * drop(before, circuit.currents_a, circuit.angle, 0.0).mean()
        old = drop(before, circuit.currents_a, circuit.angle, neutral_share).mean()
        new = drop(after, currents_a, angle, neutral_share).mean()
        return float(np.clip(1 - (old - new) / max(old, floor), 0, 1)) if floor > 0 else 1.0

    return share(TRANSFORMER_PU, TRANSFORMER_PU, 0.0), share(circuit.line_ohm_km, line_ohm_km, 1.0)


def _with_power_factor(circuit: Circuit, power_factor: float) -> tuple[float, float]:
    drawing = np.abs(circuit.angle) < np.pi / 2
    angle = np.where(drawing, np.minimum(circuit.angle, np.arccos(power_factor)), circuit.angle)
    currents_a = circuit.currents_a * (np.cos(circuit.angle) / np.cos(angle))[:, None]
    return _shares_left(circuit, currents_a, angle, circuit.line_ohm_km)


def _with_balance(circuit: Circuit) -> tuple[float, float]:
    """The outlet's currents miss imbalance within branches, and the customers' voltages show only a few places."""
    currents_a = np.repeat(circuit.currents_a.mean(axis=1, keepdims=True), 3, axis=1)
    transformer_share, by_currents = _shares_left(circuit, currents_a, circuit.angle, circuit.line_ohm_km)
    by_voltages = float(np.clip(circuit.three_phase_line_v / _positive(float(circuit.line_v.mean())), 0, 1))
    return transformer_share, by_currents if isnan(by_voltages) else (by_currents + by_voltages) / 2


def _with_trunk(circuit: Circuit, trunk_mm2: float) -> float:
    line_ohm_km = complex(line_resistance_ohm_km(trunk_mm2), circuit.line_ohm_km.imag)
    return _shares_left(circuit, circuit.currents_a, circuit.angle, line_ohm_km)[1]


def _drops(case: Case, circuit: Circuit, reactive_left: float, imbalance_left: float) -> Drops:
    low_v, source_v = float(circuit.low_v.mean()), float(circuit.source_v.mean())
    if np.isnan(case.outlet_v).all():
        return Drops(low_v, source_v)
    line_v = float(circuit.line_v.mean())
    return Drops(
        low_v=low_v,
        source_v=source_v,
        transformer_v=float(circuit.transformer_v.mean()),
        line_v=line_v,
        line_imbalance_v=nan if isnan(case.load.imbalance_pct) else line_v * (1 - imbalance_left),
        line_reactive_v=nan if isnan(case.load.power_factor) else line_v * (1 - reactive_left),
    )
