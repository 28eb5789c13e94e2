"""Exact t-SNE (van der Maaten and Hinton, 2008) for a few hundred points.

scikit-learn's cannot report progress or be cancelled, and takes longer to import than this takes to run.
"""

import numpy as np

from core.algorithms.cuckoo_kmeans import squared_distances
from core.arrays import Floats
from core.progress import Tick

PERPLEXITY = 30.0
ITERATIONS = 400
_EXAGGERATED_ITERATIONS = 100
_EXAGGERATION = 12.0
_BISECTIONS = 24


def tsne(points: Floats, tick: Tick) -> Floats:
    """Two coordinates per point. It starts from the principal components, so it needs no seed."""
    count = len(points)
    wanted = _affinities(squared_distances(points, points), min(PERPLEXITY, count / 3)).astype(np.float32)
    components = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[0][:, :2]
    places = np.zeros((count, 2), np.float32)
    places[:, : components.shape[1]] = components * 1e-3
    velocity, gains, ones = np.zeros_like(places), np.ones_like(places), np.ones((count, 1), np.float32)
    exaggerated = wanted * _EXAGGERATION
    closeness, pull = np.empty_like(wanted), np.empty_like(wanted)
    for iteration in range(ITERATIONS):
        tick(iteration / ITERATIONS)
        early = iteration < _EXAGGERATED_ITERATIONS
        norms = (places**2).sum(axis=1, keepdims=True)
        # One product gives 1 + the squared distance.
        np.matmul(np.hstack([places, norms + 1, ones]), np.hstack([-2 * places, ones, norms]).T, out=closeness)
        np.reciprocal(closeness, out=closeness)
        np.fill_diagonal(closeness, 0)
        np.multiply(closeness, -1 / closeness.sum(), out=pull)
        pull += exaggerated if early else wanted
        pull *= closeness
        sums = pull @ np.hstack([places, ones])
        slope = 4 * (sums[:, 2:] * places - sums[:, :2])
        gains = np.maximum(np.where(slope * velocity < 0, gains + 0.2, gains * 0.8), 0.01)
        velocity = (0.5 if early else 0.8) * velocity - count / (4 * _EXAGGERATION if early else 8) * gains * slope
        places += velocity
    return places.astype(np.float64)


def _affinities(distances: Floats, perplexity: float) -> Floats:
    """Symmetric neighbour probabilities, each point's Gaussian as wide as gives it that perplexity."""
    np.fill_diagonal(distances, distances.max() * 1e9 + 1e9)
    distances -= distances.min(axis=1, keepdims=True)
    low, high = np.full((len(distances), 1), -15.0), np.full((len(distances), 1), 15.0)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        energy = np.minimum(distances * np.exp(middle), 40)
        weights = np.exp(-energy)
        totals = weights.sum(axis=1, keepdims=True)
        too_wide = np.log(totals) + (weights * energy).sum(axis=1, keepdims=True) / totals > np.log(perplexity)
        low, high = np.where(too_wide, middle, low), np.where(too_wide, high, middle)
    weights /= totals
    return (weights + weights.T) / (2 * len(weights))
