"""Everything that is learnt from one set of 台区, and what it says about others."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from core.analyses.loss.band import Band, DailyLaw
from core.analyses.loss.physics import PhysicalModel
from core.analyses.loss.rivals import ClusteredModel, LinearModel
from core.analyses.loss.samples import Samples
from core.arrays import Bools, Floats, Texts

Predictor = PhysicalModel | LinearModel | ClusteredModel


@dataclass(frozen=True, eq=False)
class Estimates:
    """One entry per 台区."""

    rate_pct: Floats
    meter_pct: Floats  # the part of it that the meters draw
    centre: Floats  # the band, as `band.limits_pct` takes it
    variance: Floats
    daily_slopes: Floats  # 台区 x driver
    daily_variance: Floats
    missing: Texts  # the factors that had to be inferred
    outside: Texts  # the terms that lie outside the training range
    methods: Texts

    def where(self, chosen: Bools, other: Self) -> Self:
        """These estimates for the chosen 台区, and `other`'s for the rest."""
        pairs = ((getattr(self, field.name), getattr(other, field.name)) for field in fields(self))
        return type(self)(*(np.where(chosen, ours.T, theirs.T).T for ours, theirs in pairs))


@dataclass(frozen=True, eq=False)
class Estimator:
    method: str
    factors: tuple[str, ...]
    predictor: Predictor
    physics: PhysicalModel  # whichever model predicts, this one judges the inputs
    band: Band
    daily: DailyLaw

    def estimate(self, samples: Samples) -> Estimates:
        count, space = len(samples), self.physics.space
        return Estimates(
            rate_pct=predicted_pct(self.predictor, samples),
            meter_pct=self.physics.meter_pct(samples),
            centre=np.full(count, self.band.centre),
            variance=self.band.variance(self.physics.doubt(samples)),
            daily_slopes=np.tile(self.daily.slopes, (count, 1)),
            daily_variance=np.full(count, self.daily.variance),
            missing=_listed(np.isnan(samples.columns(self.factors)), self.factors),
            outside=_listed(space.overshoot(samples.terms) != 0, space.names),
            methods=np.full(count, self.method, object),
        )


def predicted_pct(predictor: Predictor, samples: Samples) -> Floats:
    return np.clip(predictor.predict(samples), 0, 100)


def _listed(marked: Bools, names: tuple[str, ...]) -> Texts:
    texts, choices = np.full(len(marked), "", object), np.array(names, object)
    for row in np.flatnonzero(marked.any(axis=1)):
        texts[row] = "、".join(choices[marked[row]])
    return texts
