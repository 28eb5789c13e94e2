"""The first half of the paper's chain: screen the factors by MIC, scale and weight them, and cluster the 台区."""

from dataclasses import dataclass, replace

import numpy as np

from core.algorithms.cuckoo_kmeans import Search, cuckoo_kmeans, elbow, squared_distances
from core.algorithms.mic import mic
from core.algorithms.robust import Scaler
from core.analyses.loss.params import MOST_CLUSTERS, LossParams
from core.analyses.loss.samples import Samples, usable_columns
from core.arrays import Floats, Ints
from core.progress import Progress

# The elbow needs the curve's shape, not its last decimal.
_ELBOW_ITERATIONS = 3
_LEAST_MIC = 1e-6


@dataclass(frozen=True, eq=False)
class Grouping:
    names: tuple[str, ...]  # the factors that were kept, most relevant first
    scaler: Scaler
    weights: Floats  # MIC over the sum of MIC
    centres: Floats  # largest cluster first
    elbow_sse: Floats  # for k = 1, 2, ...
    history: Floats  # of the search for the centres

    def scaled(self, samples: Samples) -> Floats:
        return self.scaler.apply(samples.columns(self.names))

    def points(self, samples: Samples) -> Floats:
        """Plain distances between these are the weighted distances between the 台区."""
        return self.scaled(samples) * np.sqrt(self.weights)

    def labels(self, samples: Samples) -> Ints:
        return squared_distances(self.points(samples), self.centres).argmin(axis=1)


def fit_grouping(samples: Samples, params: LossParams, rng: np.random.Generator, progress: Progress) -> Grouping:
    relevance = _screen(samples, params, progress.part(0, 0.4))
    names, weights = tuple(relevance), np.array(list(relevance.values())) / sum(relevance.values())
    scaler = Scaler.fit(samples.columns(names))
    points = scaler.apply(samples.columns(names)) * np.sqrt(weights)

    search = search_of(params)
    brief = replace(search, iterations=min(search.iterations, _ELBOW_ITERATIONS))
    counts = range(1, min(MOST_CLUSTERS, len(points)) + 1)
    elbow_sse = np.array([cuckoo_kmeans(points, k, brief, rng, progress.part(0.5, 0.5)).sse for k in counts])
    k = min(params.clusters or elbow(elbow_sse), len(points))
    found = cuckoo_kmeans(points, k, search, rng, progress.part(0.6, 1))
    sizes = np.bincount(squared_distances(points, found.centres).argmin(axis=1), minlength=k)
    largest_first = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    return Grouping(names, scaler, weights, found.centres[largest_first], elbow_sse, found.history)


def search_of(params: LossParams) -> Search:
    given = params.search
    steps, discards = (given.first_step, given.last_step), (given.first_discard, given.last_discard)
    return Search(given.nests, given.iterations, steps, discards)


def mic_of(one: Floats, other: Floats, params: LossParams) -> float:
    return mic(one, other, params.mic_exponent, params.mic_clumps)


def _screen(samples: Samples, params: LossParams, progress: Progress) -> dict[str, float]:
    """Each factor's MIC with the rate, without the factors that repeat a more relevant one."""
    values = {name: samples.factors[name].to_numpy() for name in usable_columns(samples.factors)}
    relevance = {}
    for name, factor in values.items():
        progress(0)
        relevance[name] = max(mic_of(factor, samples.rate_pct, params), _LEAST_MIC)
    kept: dict[str, float] = {}
    for done, name in enumerate(sorted(relevance, key=lambda name: -relevance[name])):
        for other in kept:
            progress(done / len(values))
            if mic_of(values[name], values[other], params) > params.redundant_mic:
                break
        else:
            kept[name] = relevance[name]
    return kept
