"""The physical model: the meters' own draw, plus a log-linear law for the lines with a learnt residual."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from core.algorithms.gap_filling import GapFiller
from core.algorithms.kernel_ridge import KernelRidge
from core.algorithms.robust import inliers, linear, ridge
from core.analyses.loss.samples import Samples, usable_columns
from core.analyses.loss.terms import METERS_PER_KWH
from core.arrays import Bools, Floats

PENALTY = 3.0
# Added before the logarithm: metering error is about this large whatever the rate.
FLOOR_PCT = 0.5
# An input counts as outside the training range beyond this share of that range, and is held there.
_MARGIN = 0.2
# Trimming 台区 that miss the law by less than this removes no theft worth the name, only honest spread.
_HARMLESS_PCT = 2.0
_PCT_PER_W = 100 * 24 / 1000  # of one kWh a day


@dataclass(frozen=True, eq=False)
class TermSpace:
    """The terms as the training 台区 had them."""

    names: tuple[str, ...]
    mean: Floats
    spread: Floats
    least: Floats
    most: Floats
    filler: GapFiller

    @classmethod
    def fit(cls, terms: pd.DataFrame) -> Self:
        names = usable_columns(terms)
        values = terms[list(names)].to_numpy()
        mean, spread = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
        scaled = (values - mean) / spread
        least, most = np.nanmin(scaled, axis=0), np.nanmax(scaled, axis=0)
        margin = _MARGIN * (most - least)
        return cls(names, mean, spread, least - margin, most + margin, GapFiller.fit(scaled))

    def scaled(self, terms: pd.DataFrame) -> Floats:
        return (terms.reindex(columns=list(self.names)).to_numpy(float) - self.mean) / self.spread

    def inputs(self, terms: pd.DataFrame) -> Floats:
        return self.filler.fill(np.clip(self.scaled(terms), self.least, self.most))

    def overshoot(self, terms: pd.DataFrame) -> Floats:
        """台区 x term: how far outside the training range; 0 inside it."""
        scaled = self.scaled(terms)
        return np.nan_to_num(scaled - np.clip(scaled, self.least, self.most))

    def meter_pct(self, terms: pd.DataFrame, meter_w: float) -> Floats:
        """The meters' draw is arithmetic, so it holds outside the training range too."""
        if METERS_PER_KWH not in self.names:
            return np.zeros(len(terms))
        column = self.names.index(METERS_PER_KWH)
        scaled = self.filler.fill(self.scaled(terms))[:, column]
        return np.minimum(np.exp(scaled * self.spread[column] + self.mean[column]) * meter_w * _PCT_PER_W, 100)


@dataclass(frozen=True, eq=False)
class PhysicalModel:
    space: TermSpace
    law: KernelRidge
    slopes: Floats  # of the linear law alone
    variance: float  # of the logarithm, about the law
    meter_w: float

    def predict(self, samples: Samples) -> Floats:
        lines_pct = np.exp(self.law.predict(self.space.inputs(samples.terms)) + self.variance / 2) - FLOOR_PCT
        return np.maximum(lines_pct, 0) + self.meter_pct(samples)

    def meter_pct(self, samples: Samples) -> Floats:
        return self.space.meter_pct(samples.terms, self.meter_w)

    def doubt(self, samples: Samples) -> Floats:
        """The variance that missing and out-of-range inputs add to the logarithm of each estimate."""
        gaps = self.space.filler.variance(self.space.scaled(samples.terms), self.slopes)
        return gaps + (self.space.overshoot(samples.terms) @ self.slopes) ** 2


def fit_physical_model(samples: Samples, meter_w: float, robust: bool) -> tuple[PhysicalModel, Bools]:
    """Also returns which 台区 it was fitted on: if robust, those whose loss the law explains."""
    space = TermSpace.fit(samples.terms)
    x = space.inputs(samples.terms)
    y = np.log(np.maximum(samples.rate_pct - space.meter_pct(samples.terms, meter_w), 0) + FLOOR_PCT)
    sound = _explained(x, y) if robust else np.ones(len(y), bool)
    x, y = x[sound], y[sound]
    law = KernelRidge.fit(x, y, PENALTY)
    return PhysicalModel(space, law, ridge(x, y, PENALTY)[:-1], float(np.var(y - law.predict(x))), meter_w), sound


def _explained(x: Floats, y: Floats) -> Bools:
    close = inliers(x, y, PENALTY)
    law = linear(ridge(x[close], y[close], PENALTY), x)
    return close | (np.abs(np.exp(y) - np.exp(law)) < _HARMLESS_PCT)
