import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

from core.algorithms.k_distance import k_distances, knee_eps
from core.algorithms.silhouette import silhouette
from core.algorithms.spikes import smooth_spikes
from core.progress import Progress


def test_k_distances_count_the_point_itself():
    points = np.random.default_rng(0).normal(size=(450, 3))
    expected = np.sort(np.sort(cdist(points, points), axis=1)[:, 9])
    assert k_distances(points, 10, np.random.default_rng(0), Progress()) == pytest.approx(expected)


def test_the_knee_is_where_the_curve_turns_however_far_the_last_point_is():
    curve = np.concatenate([np.linspace(0.1, 0.2, 940), np.linspace(0.25, 3, 59), [1e6]])
    assert 0.2 <= knee_eps(curve) <= 0.202


def test_eps_is_positive_for_identical_points():
    assert knee_eps(np.zeros(50)) > 0


@given(st.integers(0, 1000), st.integers(2, 12))
def test_the_silhouette_equals_scikit_learns_without_the_noise(seed, clusters):
    rng = np.random.default_rng(seed)
    labels = np.concatenate([np.arange(clusters), [0], rng.integers(-1, clusters, 30)])
    points = rng.normal(size=(len(labels), 3)) + labels[:, None]
    expected = silhouette_score(points[labels >= 0], labels[labels >= 0])
    assert silhouette(points, labels, rng, Progress()) == pytest.approx(expected)


def test_the_sampled_silhouette_is_close_even_with_a_tiny_cluster():
    rng = np.random.default_rng(1)
    labels = np.repeat([0, 1, 2], [4_000, 2_000, 12])
    points = rng.normal(size=(len(labels), 2)) + np.array([[0, 0], [7, 0], [0, 3]])[labels]
    assert silhouette(points, labels, rng, Progress()) == pytest.approx(silhouette_score(points, labels), abs=0.03)


def test_one_cluster_has_no_silhouette():
    assert np.isnan(silhouette(np.eye(3), np.array([0, 0, -1]), np.random.default_rng(0), Progress()))


def test_only_lone_rare_spikes_are_smoothed():
    series = np.ones((6, 40))
    series[0, 9:12] = 1, 500, 2  # a spike
    series[1, 10:12] = 500  # a machine that ran for two readings
    series[2, ::8] = 500  # one that runs often
    series[3] = np.arange(40) == 5  # the only use that there is
    series[4, :2] = 500, 3  # at the edge
    series[5, 9:12] = np.nan, 500, np.nan
    expected = series.copy()
    expected[0, 10], expected[4, 0], expected[5, 10] = 1.5, 3, np.nan
    assert smooth_spikes(series, 10).tolist() == [1, 0, 0, 0, 1, 1]
    np.testing.assert_array_equal(series, expected)
