"""From low 台区 to their causes."""

from collections.abc import Iterable

import numpy as np

from core.analyses.voltage.case import Case
from core.analyses.voltage.causes.evidence import Evidence
from core.analyses.voltage.causes.examples import Examples, examples
from core.analyses.voltage.causes.learning import network_probabilities, shipped_model
from core.analyses.voltage.causes.norms import Norms
from core.analyses.voltage.diagnosis import Cause, Diagnosis, Finding, Method
from core.analyses.voltage.limits import Limits
from core.arrays import Floats
from core.model import Model
from core.progress import Progress, Tick

# The evidence's say beside that of the network that has read it; tools/benchmarks/voltage_causes.py compares others.
EVIDENCE_WEIGHT = 0.25
EVIDENCE_FLOOR = 0.01
LEAST_CONFIDENCE = 0.35
# The ledger may be wrong and the grid unlike any simulated one, so no cause is called certain.
DOUBT = 0.01
_UNWATCHED = Progress()


def diagnose(
    cases: Iterable[Case], norms: Norms, limits: Limits, method: Method, model: Model | None, tick: Tick = _UNWATCHED
) -> list[Diagnosis]:
    """`model` None is the shipped one. `tick` follows the network alone, since reading the cases has its own."""
    found = examples(cases, norms, limits)
    chances = probabilities(found, model, method, tick)
    return [verdict(evidence, row) for evidence, row in zip(found.evidence, chances, strict=True)]


def probabilities(found: Examples, model: Model | None, method: Method, tick: Tick = _UNWATCHED) -> Floats:
    """Example x cause: that it is the main one."""
    chances = np.array([evidence.probabilities for evidence in found.evidence]).reshape(-1, len(Cause))
    if method is not Method.EVIDENCE and len(found):
        learnt = network_probabilities(found, model or shipped_model(), method is Method.BOTH, tick)
        chances = pool(learnt, chances, EVIDENCE_WEIGHT) if method is Method.BOTH else learnt
    return (1 - DOUBT) * chances + DOUBT / len(Cause)


def pool(learnt: Floats, physical: Floats, evidence_weight: float) -> Floats:
    """A weighted geometric mean. The floor lets a network taught by field labels overrule the evidence."""
    product = learnt ** (1 - evidence_weight) * (physical + EVIDENCE_FLOOR) ** evidence_weight
    return product / product.sum(axis=1, keepdims=True)


def verdict(evidence: Evidence, chances: Floats) -> Diagnosis:
    """No cause is named that the data cannot show, nor any when nothing is even near its limit."""
    findings = {
        cause: Finding(
            holds=evidence.holds(index),
            measured=float(evidence.measured[index]),
            limit=float(evidence.limit[index]),
            gain_v=float(evidence.gains_v[index]),
            probability=float(chances[index]),
        )
        for index, cause in enumerate(Cause)
    }
    main = list(Cause)[int(chances.argmax())]
    confidence = findings[main].probability
    shown = findings[main].holds is not None and evidence.explains_anything
    return Diagnosis(main if shown and confidence >= LEAST_CONFIDENCE else None, confidence, findings, evidence.drops)
