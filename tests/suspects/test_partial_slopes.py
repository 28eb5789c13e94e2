import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.algorithms.partial_slopes import partial_slopes


def by_the_book(x, y, z):
    design = np.column_stack([x, np.ones(len(x)), z, z**2])
    solver = np.linalg.pinv(design)
    residuals = y - design @ solver @ y
    classical = residuals @ residuals / (len(x) - 4) * (solver[0] @ solver[0])
    hc3 = ((solver[0] * residuals / (1 - np.diag(design @ solver))) ** 2).sum()
    precision = np.linalg.inv(np.cov([x, y, z, z**2]))
    return solver[0] @ y, max(classical, hc3) ** 0.5, -precision[0, 1] / (precision[0, 0] * precision[1, 1]) ** 0.5


@given(st.integers(0, 1000))
def test_it_equals_least_squares_row_by_row_with_gaps(seed):
    rng = np.random.default_rng(seed)
    x, y, z = rng.normal(size=(3, 4, 30))
    used = rng.random(x.shape) < 0.8
    used[:, 1::2] = False  # no two points are adjacent, so none is widened for persistence
    used[:, :20:2] = True
    fit = partial_slopes(np.where(used, x, np.nan), y, [z, z**2], used)
    for row, kept in enumerate(used):
        expected = by_the_book(x[row, kept], y[row, kept], z[row, kept])
        assert (fit.slope[row], fit.error[row], fit.correlation[row]) == pytest.approx(expected)


@pytest.mark.filterwarnings("error")
def test_what_cannot_be_judged_is_never_significant():
    z = np.tile(np.random.default_rng(0).normal(size=20), (4, 1))
    x = np.array([np.full(20, 3.0), 2 * z[0], np.arange(20) == 4, np.arange(20)])
    used = np.ones(x.shape, bool)
    used[3, 4:] = False
    assert partial_slopes(x, 5 * x, [z], used).p_above(0).tolist() == [1, 1, 1, 1]


def test_with_drift_it_equals_generalised_least_squares():
    x, y, z = np.random.default_rng(0).normal(size=(3, 1, 25))
    weights = np.linalg.inv(0.7 ** np.abs(np.subtract.outer(np.arange(25), np.arange(25))))
    design = np.column_stack([x[0], np.ones(25), z[0]])
    expected = np.linalg.solve(design.T @ weights @ design, design.T @ weights @ y[0])[0]
    assert partial_slopes(x, y, [z], np.ones(x.shape, bool), np.array([0.7])).slope[0] == pytest.approx(expected)
