"""Fit models so that no 台区's estimate or band depends on its own recorded loss.

The 台区 are dealt into folds. For each fold, trimming, scaling, MIC, clusters, the choice of model and the band
all use the other folds only.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.analyses.loss.band import Band, DailyLaw
from core.analyses.loss.estimator import Estimates, Estimator, Predictor, predicted_pct
from core.analyses.loss.grouping import Grouping, fit_grouping
from core.analyses.loss.params import LossParams, Method, Validation
from core.analyses.loss.physics import fit_physical_model
from core.analyses.loss.rivals import ClusteredModel, LinearModel
from core.analyses.loss.samples import Samples, draw, usable_columns
from core.arrays import Bools, Floats, Ints
from core.progress import Progress

CANDIDATES = (Method.PHYSICS, Method.LINEAR, Method.WNN, Method.LMBP)
TEST_FOLD = 0


class TooLittleData(Exception):
    """Some subset of the folds has nothing to learn from."""


@dataclass(frozen=True, eq=False)
class Days:
    """The rows of the loss table, for learning how rates move from day to day."""

    area: Ints
    drivers: Floats
    swings: Floats


@dataclass(frozen=True, eq=False)
class Training:
    estimates: Estimates
    estimator: Estimator  # the one to save
    trials: dict[Method, Floats]  # each candidate's estimates for 台区 that it had not seen; NaN for the others
    unseen: Bools  # the 台区 whose estimate comes from a model that had not seen them


class Fit:
    """The models of one set of training 台区, each fitted when it is first asked for."""

    def __init__(self, samples: Samples, areas: Ints, params: LossParams, seed: list[int]) -> None:
        training = samples.take(areas)
        self.factors = usable_columns(training.factors)
        if not self.factors or not usable_columns(training.terms):
            raise TooLittleData
        self.physics, sound = fit_physical_model(training, params.meter_w, params.robust)
        self.sound = areas[sound]
        self.drawn = self.sound[draw(len(self.sound), params.sample_areas, np.random.default_rng(seed))]
        self._samples, self._params, self._seed = samples, params, seed
        self._grouping: Grouping | None = None
        self._predictors: dict[Method, Predictor] = {Method.PHYSICS: self.physics}

    @cached_property
    def _sample(self) -> Samples:
        sample = self._samples.take(self.drawn)
        if not usable_columns(sample.factors):
            raise TooLittleData
        return sample

    def grouping(self, progress: Progress) -> Grouping:
        if self._grouping is None:
            self._grouping = fit_grouping(self._sample, self._params, np.random.default_rng(self._seed), progress)
        return self._grouping

    def predictor(self, method: Method, progress: Progress) -> Predictor:
        if method is Method.LINEAR and method not in self._predictors:
            self._predictors[method] = LinearModel.fit(self._samples.take(self.sound))
        elif method not in self._predictors:
            grouping, rng = self.grouping(progress.part(0, 0.5)), np.random.default_rng(self._seed)
            settings, part = self._params.network, progress.part(0.5, 1)
            self._predictors[method] = ClusteredModel.fit(method, grouping, self._sample, settings, rng, part)
        return self._predictors[method]


class Trainer:
    def __init__(self, samples: Samples, teachers: Bools, described: Bools, days: Days, params: LossParams) -> None:
        """`teachers` have a rate to learn from. Folds are balanced on `described`, which must not depend on sales."""
        self._samples, self._teachers, self._days, self._params = samples, teachers, days, params
        shuffled = np.random.default_rng(params.seed).permutation(len(samples))
        self._folds = np.empty(len(samples), np.int64)
        self._folds[shuffled[np.argsort(~described[shuffled], kind="stable")]] = np.arange(len(samples)) % params.folds
        self._fits: dict[frozenset[int], Fit] = {}

    @property
    def whole(self) -> Fit:
        """The fit that is shown and saved."""
        return self._fit(TEST_FOLD) if self._params.validation is Validation.HOLDOUT else self._fit()

    def train(self, progress: Progress) -> Training:
        if self._params.validation is Validation.HOLDOUT:
            estimator = self._estimator(TEST_FOLD, progress.part(0, 0.7))
            trials = {method: self._trial(method, [], [TEST_FOLD], progress.part(0.7, 1)) for method in CANDIDATES}
            return Training(estimator.estimate(self._samples), estimator, trials, self._folds == TEST_FOLD)

        count, estimates = self._params.folds, None
        trials = {method: np.full(len(self._samples), np.nan) for method in CANDIDATES}
        for fold in range(count):
            part = progress.part(fold / count, (fold + 1) / count)
            for method, step in zip(CANDIDATES, ((0, 0.05), (0.05, 0.1), (0.1, 0.8), (0.8, 0.95)), strict=True):
                trial = self._trial(method, [fold], [(fold + 1) % count], part.part(*step))
                trials[method] = np.fmax(trials[method], trial)
            own = self._estimator(fold, part.part(0.95, 1)).estimate(self._samples)
            estimates = own if estimates is None else own.where(self._folds == fold, estimates)
        assert estimates is not None
        method = self._params.method
        if method is Method.AUTO:
            method = min(CANDIDATES, key=lambda method: self._error(trials[method]))
        estimator = self._assemble(method, [], progress.part(1, 1))
        return Training(estimates, estimator, trials, np.ones(len(self._samples), bool))

    def _estimator(self, fold: int, progress: Progress) -> Estimator:
        still = progress.part(0, 0)
        method = self._choose(fold, still) if self._params.method is Method.AUTO else self._params.method
        return self._assemble(method, [fold], still)

    def _choose(self, fold: int, progress: Progress) -> Method:
        """A race: whatever beats the physical model on one inner fold is then judged on all of them."""
        inner = [other for other in range(self._params.folds) if other != fold]
        heat = [(fold + 1) % self._params.folds]
        errors = {method: self._error(self._trial(method, [fold], heat, progress)) for method in CANDIDATES}
        finalists = [method for method in CANDIDATES if not errors[method] > errors[Method.PHYSICS]]
        return min(finalists, key=lambda method: self._error(self._trial(method, [fold], inner, progress)))

    def _assemble(self, method: Method, without: list[int], progress: Progress) -> Estimator:
        inner = [fold for fold in range(self._params.folds) if fold not in without]
        estimates_pct, doubt = self._trial(method, without, inner, progress), np.zeros(len(self._samples))
        for fold in inner:
            rows = self._folds == fold
            doubt[rows] = self._fit(*without, fold).physics.doubt(self._samples.take(rows))
        rows = self._teachers & np.isfinite(estimates_pct)
        band = Band.fit(self._samples.rate_pct[rows], estimates_pct[rows], doubt[rows])
        fit = self._fit(*without)
        days = np.isin(self._days.area, fit.sound)
        daily = DailyLaw.fit(self._days.drivers[days], self._days.swings[days])
        return Estimator(method.value, fit.factors, fit.predictor(method, progress), fit.physics, band, daily)

    def _trial(self, method: Method, without: list[int], folds: list[int], progress: Progress) -> Floats:
        """Estimates for each of `folds` by a model that saw neither that fold nor those in `without`."""
        estimates_pct = np.full(len(self._samples), np.nan)
        for fold in folds:
            progress(0)
            rows = self._folds == fold
            predictor = self._fit(*without, fold).predictor(method, progress)
            estimates_pct[rows] = predicted_pct(predictor, self._samples.take(rows))
        return estimates_pct

    def _error(self, estimates_pct: Floats) -> float:
        """The mean absolute error: theft would swamp a squared one."""
        misses = np.abs(self._samples.rate_pct - estimates_pct)[self._teachers & np.isfinite(estimates_pct)]
        return float(misses.sum() / max(len(misses), 1))

    def _fit(self, *without: int) -> Fit:
        key = frozenset(without)
        if key not in self._fits:
            areas = np.flatnonzero(self._teachers & ~np.isin(self._folds, without))
            self._fits[key] = Fit(self._samples, areas, self._params, [self._params.seed, len(key), *sorted(key)])
        return self._fits[key]
