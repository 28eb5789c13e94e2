import numpy as np
import pytest
from sklearn.linear_model import Ridge

from core.algorithms.gap_filling import GapFiller
from core.algorithms.kernel_ridge import KernelRidge
from core.algorithms.robust import Scaler, inliers, ridge, trimmed_normal


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_scaler_by_hand():
    x = np.array([[1, 5], [2, 5], [9, 5], [np.nan, 5]])
    np.testing.assert_allclose(Scaler.fit(x).apply(x), [[-3 / 8, 0], [0, 0], [21 / 8, 0], [0, 0]])


def test_ridge_equals_scikit_learn(rng):
    x, y, weights = rng.normal(size=(50, 4)), rng.normal(3, 1, 50), rng.random(50)
    peer = Ridge(2.0).fit(x, y, weights)
    np.testing.assert_allclose(ridge(x, y, 2.0, weights), [*peer.coef_, peer.intercept_])


def test_a_quarter_of_one_sided_outliers_is_trimmed(rng):
    x, wrong = rng.normal(size=(400, 5)), np.arange(400) < 100
    kept = inliers(x, x.sum(axis=1) + rng.normal(0, 0.1, 400) + wrong * rng.uniform(0.7, 2, 400), 1.0)
    assert not kept[wrong].any()
    assert kept[~wrong].mean() > 0.95


def test_trimmed_normal_recovers_the_bulk(rng):
    values = np.append(rng.normal(1, 2, 20_000), rng.uniform(12, 40, 3000))
    assert trimmed_normal(values) == pytest.approx((1, 2), abs=0.05)


def test_gaps_are_filled_with_the_conditional_mean_and_variance(rng):
    x = rng.multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 20_000)
    x[rng.random(x.shape) < 0.2] = np.nan
    filler, asked = GapFiller.fit(x), np.array([[1, np.nan], [1, 2], [np.nan, np.nan]])
    np.testing.assert_allclose(filler.fill(asked), [[1, 0.8], [1, 2], [0, 0]], atol=0.03)
    np.testing.assert_allclose(filler.variance(asked, np.array([0, 2.0])), [4 * 0.36, 0, 4], atol=0.12)


def test_kernel_ridge_learns_a_bend_and_extrapolates_along_the_line(rng):
    x = rng.normal(size=(600, 2))
    y = 2 * x[:, 0] + np.cos(x[:, 1])
    model = KernelRidge.fit(x[:500], y[:500], 0.1)
    assert np.std(model.predict(x[500:]) - y[500:]) < 0.1 * np.std(np.cos(x[:, 1]))
    np.testing.assert_allclose(np.diff(model.predict(np.array([[20.0, 0], [21, 0], [22, 0]]))), 2, rtol=0.3)
