from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control
from sklearn.preprocessing import KBinsDiscretizer

from core.algorithms import binning
from core.algorithms.discoveries import discovery_cutoff
from core.algorithms.moves import moves
from core.algorithms.pair_correlation import correlate_pairs
from core.algorithms.pair_counts import Scores, Thresholds, count_pairs


def brute_force(a, b):
    table = np.zeros((3, 3), int)
    for steps in zip(pairwise(a), pairwise(b), strict=True):
        if not np.isnan(steps).any():
            table[tuple(0 if after > before else 1 if after < before else 2 for before, after in steps)] += 1
    return table


@given(st.integers(0, 999), st.sampled_from([2, 3, 64, 65, 66, 129, 200]), st.sampled_from([0, 0.05, 0.6]))
def test_counts_equal_brute_force(seed, length, gap_share):
    rng = np.random.default_rng(seed)
    values = rng.integers(0, 3, (2, 4, length)).astype(float)
    values[:, 2:][rng.random((2, 2, length)) < gap_share] = np.nan
    first, second = np.triu_indices(4, 1)
    tables = count_pairs(moves(values.reshape(8, -1)).reshape(2, 4, -1), first, second)
    expected = [[brute_force(one[a], one[b]) for a, b in zip(first, second, strict=True)] for one in values]
    assert np.array_equal(tables, expected)


def test_the_measures_of_a_worked_table():
    # Up-up 6, of 8 ups in the first series and 12 in the second, over 25 steps.
    scores = Scores.of(np.array([[6, 1, 1], [4, 7, 0], [2, 1, 3]])).both_ways()
    assert scores.support_pct[:2].tolist() == [24, 24]
    assert scores.confidence_pct[:2].tolist() == [75, 50]
    assert scores.kulc_pct[0] == 62.5
    assert scores.imbalance[0] == 4 / 14
    assert scores.lift[0] == 6 * 25 / (8 * 12)
    assert scores.passes(Thresholds(24, 75, 62.5, 4 / 14))[:2].tolist() == [True, False]


def test_an_imbalance_of_exactly_the_limit_passes():
    scores = Scores(np.array([2]), np.array([2]), np.array([5]), np.array([10]))
    assert scores.passes(Thresholds(20, 100, 70, 0.6)).all()
    assert not scores.passes(Thresholds(20, 100, 70, 0.599)).any()


@given(st.integers(0, 999))
def test_correlations_equal_pandas(seed):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((4, 50)) < 0.2, np.nan, rng.normal(size=(4, 50))).astype(np.float32)
    values[3] = 7
    first, second = np.triu_indices(4, 1)
    ours = correlate_pairs(values[None], first, second, np.ones((1, 6), bool))[0]
    assert ours == pytest.approx(pd.DataFrame(values.T).corr().to_numpy()[first, second], nan_ok=True)


@given(st.integers(0, 999), st.integers(1, 200))
def test_discoveries_equal_scipys(seed, count):
    p_values = np.random.default_rng(seed).random(count) ** 4
    assert np.array_equal(p_values <= discovery_cutoff(p_values, 0.05), false_discovery_control(p_values) <= 0.05)


@pytest.mark.parametrize(
    ("method", "strategy"),
    [(binning.equal_width, "uniform"), (binning.equal_frequency, "quantile"), (binning.k_means, "kmeans")],
)
def test_bin_edges_equal_scikit_learns(method, strategy):
    rng = np.random.default_rng(0)
    values = np.concatenate([rng.normal(centre, 1, size) for centre, size in ((0, 100), (9, 150), (25, 50))])
    peer = KBinsDiscretizer(3, strategy=strategy, quantile_method="linear").fit(values[:, None])
    assert method(values, 3) == pytest.approx(peer.bin_edges_[0][1:-1])
    assert not len(method(np.ones(9), 3))
