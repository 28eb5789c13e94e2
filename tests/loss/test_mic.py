from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.algorithms.mic import mic, mic_matrix
from core.progress import Progress


def test_every_gene_matches_the_mine_program(shared):
    genes = pd.read_csv(shared / "data/mic/spellman.csv", index_col=0)
    known = pd.read_csv(shared / "data/mic/spellman_mine_results.csv", index_col="Y var")["MIC (strength)"]
    time = genes.columns.to_numpy(float)
    assert len(genes) == 4381
    np.testing.assert_allclose([mic(time, gene) for gene in genes.to_numpy()], known[genes.index], rtol=0, atol=2e-5)


def test_known_answers():
    x = np.linspace(0, 1, 1000)
    wave = np.sin(10 * np.pi * x) + x
    noise = np.random.RandomState(0).uniform(-1, 1, 1000)
    found = [mic(x, y) for y in (np.zeros(1000), x, wave, wave + noise)]
    assert found == pytest.approx([0, 1, 1, 0.505716693417], abs=1e-11)


def _exhaustive(x, y, cells):
    """Every placing of columns against rows of exactly equal mass."""
    best = 0
    for one, other in ((x, y), (y, x)):
        for rows in range(2, cells // 2 + 1):
            row = (other.argsort().argsort() * rows // len(x))[one.argsort()]
            for columns in range(2, cells // rows + 1):
                for cuts in combinations(range(1, len(x)), columns - 1):
                    joint = np.array([np.bincount(part, minlength=rows) for part in np.split(row, cuts)]) / len(x)
                    apart = np.outer(joint.sum(axis=1), joint.sum(axis=0))
                    information = (joint[joint > 0] * np.log(joint[joint > 0] / apart[joint > 0])).sum()
                    best = max(best, information / np.log(min(rows, columns)))
    return best


@pytest.mark.parametrize("seed", range(6))
def test_pruned_search_equals_exhaustive_search(seed):
    x, y = np.random.default_rng(seed).normal(size=(2, 12))
    assert mic(x, y, exponent=np.log(9.5) / np.log(12)) == pytest.approx(_exhaustive(x, y, 9))


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 30)), min_size=4, max_size=80))
def test_symmetric_bounded_and_blind_to_order_and_scale(pairs):
    x, y = np.array(pairs, float).T
    assert 0 <= mic(x, y) <= 1
    assert mic(x, y) == pytest.approx(mic(y[::-1], np.exp(x[::-1])))


def test_matrix_uses_the_rows_that_both_columns_have():
    values = np.random.default_rng(0).normal(size=(60, 3))
    values[:20, 0] = values[3:, 2] = np.nan
    matrix = mic_matrix(values, Progress())
    assert matrix[0, 1] == matrix[1, 0] == mic(values[20:, 0], values[20:, 1])
    assert np.isnan(matrix[1, 2])
