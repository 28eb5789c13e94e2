"""The models that compete with the physical one: a wavelet network per cluster, LMBP, and plain regression."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.algorithms import lm_network, wavelet_network
from core.algorithms.robust import Scaler, linear, ridge
from core.analyses.loss.grouping import Grouping
from core.analyses.loss.params import Method, NetworkParams
from core.analyses.loss.physics import PENALTY
from core.analyses.loss.samples import Samples, usable_columns
from core.arrays import Floats
from core.progress import Progress

# A sigmoid reaches 0 and 1 only at infinity.
_TARGET_RANGE = (0.1, 0.9)


@dataclass(frozen=True, eq=False)
class LinearModel:
    names: tuple[str, ...]
    scaler: Scaler
    coefficients: Floats

    @classmethod
    def fit(cls, samples: Samples) -> Self:
        names = usable_columns(samples.factors)
        scaler = Scaler.fit(samples.columns(names))
        return cls(names, scaler, ridge(scaler.apply(samples.columns(names)), samples.rate_pct, PENALTY))

    def predict(self, samples: Samples) -> Floats:
        return linear(self.coefficients, self.scaler.apply(samples.columns(self.names)))


@dataclass(frozen=True, eq=False)
class Networks:
    """Restarts of one network on one set of 台区."""

    is_wavelet: bool
    runs: tuple[tuple[Floats, ...], ...]  # the weights of each restart
    rates_pct: Floats  # the lowest and highest rate in training

    def predict(self, x: Floats) -> Floats:
        """Restart x 台区."""
        if self.is_wavelet:
            outputs = wavelet_network.predict(np.array([weights for (weights,) in self.runs]), x)
        else:
            outputs = np.array([lm_network.predict(list(layers), x) for layers in self.runs])
        low, high = _TARGET_RANGE
        return self.rates_pct[0] + (outputs.astype(float) - low) / (high - low) * np.ptp(self.rates_pct)


def train_networks(
    method: Method,
    x: Floats,
    rate_pct: Floats,
    settings: NetworkParams,
    restarts: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Networks:
    rates_pct = np.array([rate_pct.min(), rate_pct.max() + 1e-9])
    y = np.interp(rate_pct, rates_pct, _TARGET_RANGE)
    if method is Method.WNN:
        start = wavelet_network.random_networks(restarts, settings.nodes, x.shape[1], rng)
        rates = settings.weight_rate, settings.wavelet_rate
        trained = wavelet_network.train(start, x, y, settings.iterations, rates, progress)
        return Networks(True, tuple((weights,) for weights in trained), rates_pct)
    runs = []
    for run in range(restarts):
        layers = lm_network.random_layers(x.shape[1], (settings.nodes, settings.lmbp_nodes), rng)
        part = progress.part(run / restarts, (run + 1) / restarts)
        runs.append(tuple(lm_network.train(layers, x, y, settings.iterations, settings.lmbp_goal, rng, part)))
    return Networks(False, tuple(runs), rates_pct)


@dataclass(frozen=True, eq=False)
class ClusteredModel:
    grouping: Grouping
    networks: tuple[Networks, ...]  # one for each cluster; small clusters share one trained on all 台区

    @classmethod
    def fit(
        cls,
        method: Method,
        grouping: Grouping,
        samples: Samples,
        settings: NetworkParams,
        rng: np.random.Generator,
        progress: Progress,
    ) -> Self:
        x, labels, count = grouping.scaled(samples), grouping.labels(samples), len(grouping.centres)
        large = np.bincount(labels, minlength=count) >= settings.least_cluster
        owners = [cluster if large[cluster] else None for cluster in range(count)]
        trained = {}
        for done, owner in enumerate(dict.fromkeys(owners)):
            rows = slice(None) if owner is None else labels == owner
            part = progress.part(done / count, (done + 1) / count)
            trained[owner] = train_networks(method, x[rows], samples.rate_pct[rows], settings, 1, rng, part)
        return cls(grouping, tuple(trained[owner] for owner in owners))

    def predict(self, samples: Samples) -> Floats:
        x, labels = self.grouping.scaled(samples), self.grouping.labels(samples)
        estimates = np.empty(len(x))
        for cluster, networks in enumerate(self.networks):
            estimates[labels == cluster] = networks.predict(x[labels == cluster])[0]
        return estimates
