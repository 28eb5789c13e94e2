import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.manifold import trustworthiness

from core.algorithms.cuckoo_kmeans import Search, cuckoo_kmeans, elbow, plain_kmeans
from core.algorithms.tsne import tsne
from core.progress import Progress


def _blobs(count=3, each=40):
    rng = np.random.default_rng(0)
    return np.repeat(np.eye(count, 6) * 12, each, axis=0) + rng.normal(size=(count * each, 6))


@pytest.mark.parametrize("k", [2, 3, 5, 8])
def test_no_worse_than_a_hundred_restarts(k):
    rng = np.random.default_rng(k)
    points = rng.lognormal(0, 0.7, (200, 6))
    found = cuckoo_kmeans(points, k, Search(), rng, Progress())
    sse = ((points[:, None] - found.centres) ** 2).sum(axis=2).min(axis=1).sum()
    assert found.sse == pytest.approx(sse)
    assert sse <= KMeans(k, n_init=100, random_state=0).fit(points).inertia_ * (1 + 1e-9)
    assert (np.diff(found.history) <= 1e-9).all()


def test_plain_kmeans_stops_where_lloyd_stops():
    points = np.random.default_rng(0).normal(size=(100, 3))
    found = plain_kmeans(points, 4, np.random.default_rng(1))
    np.testing.assert_allclose(KMeans(4, init=found.centres, n_init=1).fit(points).cluster_centers_, found.centres)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_elbow_finds_separate_blobs(count):
    search, rng = Search(iterations=3), np.random.default_rng(0)
    assert elbow(np.array([cuckoo_kmeans(_blobs(count), k, search, rng, Progress()).sse for k in range(1, 9)])) == count


def test_identical_points():
    assert cuckoo_kmeans(np.ones((10, 2)), 3, Search(iterations=5), np.random.default_rng(0), Progress()).sse == 0
    assert np.isfinite(tsne(np.ones((10, 2)), Progress())).all()


def test_tsne_keeps_neighbours_together():
    points = _blobs()
    places = tsne(points, Progress())
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    blob = np.repeat(range(3), 40)
    assert distances[blob[:, None] == blob].max() < distances[blob[:, None] != blob].min()
    assert trustworthiness(points, places) > 0.96
