"""Each low 台区 reduced to its evidence and to what the network reads."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import nan

import numpy as np

from core.algorithms.multitask.settings import Inputs
from core.analyses.voltage.case import Case
from core.analyses.voltage.causes.circuit import Circuit, fit_circuit
from core.analyses.voltage.causes.evidence import CAPACITY, Evidence, weigh_evidence
from core.analyses.voltage.causes.norms import Norms
from core.analyses.voltage.limits import Limits
from core.arrays import Floats, Ints
from core.curves import DAY_S

STEPS, CHANNELS, FACTS, HINTS = 96, 14, 34, 34
# A value further out than this is a fault in the data, and must not outvote the rest.
BOUND = 6.0


@dataclass(frozen=True, eq=False)
class Examples:
    evidence: tuple[Evidence, ...]
    inputs: Inputs

    def __len__(self) -> int:
        return len(self.evidence)

    def take(self, rows: Ints) -> "Examples":
        return Examples(tuple(self.evidence[row] for row in rows), self.inputs.take(rows))


def examples(cases: Iterable[Case], norms: Norms, limits: Limits) -> Examples:
    """A row for each case, which must have a low-voltage event. Cases are not kept."""
    evidence, days, facts, hints = [], [], [], []
    for case in cases:
        circuit = fit_circuit(case, limits)
        evidence.append(weigh_evidence(case, circuit, norms, limits))
        days.append(_bounded(_worst_day(case, circuit, limits)))
        facts.append(_facts(case, evidence[-1], norms))
        hints.append(_hints(evidence[-1], circuit))
    inputs = Inputs(
        _bounded(np.array(days).reshape(-1, STEPS, CHANNELS)),
        _bounded(np.array(facts).reshape(-1, FACTS)),
        _bounded(np.array(hints).reshape(-1, HINTS)),
    )
    return Examples(tuple(evidence), inputs)


def _bounded(values: Floats) -> Floats:
    """Unknown becomes 0, beside a flag that says so."""
    return np.where(np.isnan(values), 0, values.clip(-BOUND, BOUND)).astype(np.float32)


def _worst_day(case: Case, circuit: Circuit, limits: Limits) -> Floats:
    """Step x channel, for the day with most low readings. Phases are turned so that the worst comes first."""
    per_day = DAY_S // case.clock.step_s
    low = case.outlet_low.sum(axis=0) + case.customer_low.sum(axis=0)
    times = low.reshape(-1, per_day).sum(axis=1).argmax() * per_day + np.arange(STEPS) * per_day // STEPS
    phases = (circuit.worst_phase + np.arange(3))[:, None] % 3
    outlet_v, current_a = case.outlet_v[phases, times], case.current_a[phases, times]
    power_kw, reactive_kvar = case.power_kw[times], case.reactive_kvar[times]
    customer_v = (
        np.full(STEPS, nan) if circuit.worst_customer is None else case.customer_v[circuit.worst_customer, times]
    )
    apparent_kva = np.hypot(power_kw, reactive_kvar)
    return np.column_stack(
        [
            *((outlet_v - limits.source_v) / 10),
            *(2 * current_a / np.fmax.reduce(current_a, axis=None, initial=0.1)),
            2 * power_kw / case.nameplate.capacity_kva,
            2 * reactive_kvar / np.maximum(apparent_kva, 0.01),
            (customer_v - limits.low_v) / 20,
            (outlet_v[0] - customer_v) / 20,
            low[times] > 0,
            *np.isnan([outlet_v[0], current_a[0], customer_v]),
        ]
    )


def _facts(case: Case, evidence: Evidence, norms: Norms) -> Floats:
    """Ledger values and monitoring's measures, taken against the user's limits so that the network follows those."""
    measured, limit = evidence.measured, evidence.limit
    measures = (measured - limit)[1:CAPACITY] / [0.1, 25.0, 40.0]
    sizes = [
        *(measured / limit)[CAPACITY:],
        max(evidence.load_ratio, 0.01),
        norms.radius_m / limit[-2],
        norms.trunk_mm2 / limit[-1],
        case.nameplate.customers / 60,
        case.clock.step_s / 1800,
    ]
    values = np.concatenate([measures, 2 * np.log(sizes), [case.load.peak_pct / 50 - 1.5]])
    sides = np.tanh(evidence.excess[1:] / 2 - 0.5 * (evidence.excess[1:] == 0))
    meters = np.log1p([len(case.customer_v), case.customer_low.any(axis=1).sum()]).clip(max=2)
    return np.concatenate(
        [values, np.isnan(values), sides, meters, [case.outlet_low.any(), np.isnan(case.outlet_v).all()]]
    )


def _hints(evidence: Evidence, circuit: Circuit) -> Floats:
    """What the physical model concluded."""
    drops = evidence.drops
    gains = np.log(evidence.gains_v + 1)
    return np.concatenate(
        [
            gains - 1.5,
            evidence.support * gains,
            evidence.support,
            2 * evidence.probabilities,
            [evidence.excess[0] / 10, np.tanh(evidence.excess[0] / 2), drops.transformer_v / 5, drops.line_v / 20],
            [(drops.source_v - drops.low_v) / 20, np.log(circuit.line_ohm_km.imag / circuit.line_ohm_km.real)],
        ]
    )
