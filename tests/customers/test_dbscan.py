import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import DBSCAN

from core.algorithms.dbscan import NOISE, dbscan
from core.algorithms.kdtree import LEAF_SIZE, build_tree
from core.progress import Cancelled, Progress


def cluster(points, eps, min_points, tick=None):
    return dbscan(build_tree(np.asarray(points, float)), eps, min_points, tick or Progress())


def cloud(shape, rng, count, width):
    points = rng.normal(size=(count, width))
    match shape:
        case "blobs":
            return points * 0.3 + rng.normal(0, 2, (6, width))[rng.integers(6, size=count)]
        case "lattice":  # many distances are exactly Eps
            return np.round(points * 4) / 2
        case "repeats":
            return points[rng.integers(min(count, 7), size=count)]
        case "skewed":
            return np.exp(2 * points)
        case "chains":
            return np.cumsum(points * 0.25, axis=0)[rng.permutation(count)]
    return points


@settings(max_examples=200)
@given(
    st.sampled_from(["normal", "blobs", "lattice", "repeats", "skewed", "chains"]),
    st.integers(0, 10_000),
    st.sampled_from([1, 5, 60, LEAF_SIZE + 1, 700, 2_000]),
    st.integers(1, 8),
    st.sampled_from([0.03125, 0.125, 0.25, 0.5, 1.0, 2.0]),
    st.sampled_from([1, 2, 3, 5, 10, 40, 200]),
)
def test_core_points_noise_and_labels_equal_scikit_learns(shape, seed, count, width, eps, min_points):
    points = cloud(shape, np.random.default_rng(seed), count, width)
    ours, theirs = (
        cluster(points, eps, min_points),
        DBSCAN(eps, min_samples=min_points, algorithm="kd_tree").fit(points),
    )
    assert np.flatnonzero(ours.core).tolist() == theirs.core_sample_indices_.tolist()
    assert ours.labels.tolist() == theirs.labels_.tolist()


def test_a_border_point_does_not_join_two_clusters():
    line = [[0], [0.1], [0.2], [1], [2], [3], [3.8], [3.9], [4], [9]]
    found = cluster(line, 1.0, 4)
    assert found.labels.tolist() == [0, 0, 0, 0, 0, 1, 1, 1, 1, NOISE]
    assert not found.core[4]


def test_identical_points_are_one_cluster():
    found = cluster(np.ones((50_000, 8)), 0.006, 10)
    assert found.core.all()
    assert not found.labels.any()


def test_the_tree_leaves_its_input_alone_and_boxes_every_point():
    points = np.random.default_rng(0).lognormal(0, 3, (1_000, 1))
    before = points.copy()
    tree = build_tree(points)
    assert (points == before).all()
    assert (points[tree.order] == tree.points.T).all()
    for start, stop, low, high in zip(tree.start, tree.stop, tree.low, tree.high, strict=True):
        assert (low, high) == (tree.points[0, start:stop].min(), tree.points[0, start:stop].max())
    assert (tree.stop - tree.start)[tree.child == 0].max() <= LEAF_SIZE


def test_it_can_be_cancelled():
    progress = Progress()
    progress.stop.set()
    with pytest.raises(Cancelled):
        cluster(np.zeros((5, 2)), 1, 2, progress)
