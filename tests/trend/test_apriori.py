from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlxtend.frequent_patterns import apriori

from core.algorithms import apriori as miner
from core.algorithms.apriori import association_rules, frequent_itemsets, one_hot, percent


def as_dict(frequent):
    return {
        tuple(items): count
        for level in frequent.levels
        for items, count in zip(level.items.tolist(), level.counts.tolist(), strict=True)
    }


def baskets(seed, items, rows):
    rng = np.random.default_rng(seed)
    return rng.random((items, rows)) < rng.uniform(0.1, 0.9, (items, 1))


@given(st.integers(0, 999), st.integers(1, 9), st.integers(1, 200), st.integers(1, 60), st.integers(1, 5))
def test_itemsets_equal_mlxtends(seed, items, rows, support_pct, length):
    present = baskets(seed, items, rows)
    # Just under the threshold, since mlxtend compares floats.
    peer = apriori(pd.DataFrame(present.T), support_pct / 100 - 1e-9, max_len=length)
    expected = {tuple(sorted(row.itemsets)): round(row.support * rows) for row in peer.itertuples()}
    assert as_dict(frequent_itemsets(present, support_pct, length)) == expected


@given(st.integers(0, 999), st.integers(1, 60), st.integers(2, 4), st.sampled_from([0, 30, 50, 75, 100]))
def test_rules_equal_brute_force(seed, rows, length, confidence_pct):
    present = baskets(seed, 6, rows)

    def count(items):
        return int(present[list(items)].all(axis=0).sum())

    expected = {
        (rest, item, count(items), count(rest), count([item]))
        for items in combinations(range(6), length)
        for item in items
        for rest in [tuple(other for other in items if other != item)]
        if Fraction(count(items), rows) >= Fraction(1, 10) and 100 * count(items) >= confidence_pct * count(rest)
    }
    rules = association_rules(frequent_itemsets(present, 10, 4), length, confidence_pct)
    fields = (rules.consequents, rules.counts, rules.antecedent_counts, rules.consequent_counts)
    assert set(zip(map(tuple, rules.antecedents.tolist()), *fields, strict=True)) == expected


@pytest.mark.parametrize(("support_pct", "found"), [(28, 3), (28.000001, 0)])
def test_seven_rows_of_25_pass_a_support_of_28_per_cent(support_pct, found):
    present = np.tile(np.arange(25) < 7, (2, 1))
    assert len(as_dict(frequent_itemsets(present, support_pct, 2))) == found


def test_percent_is_exact_at_every_boundary():
    typed = np.array([float(f"{tenths // 10}.{tenths % 10}") for tenths in range(1001)])
    for total in (25, 200, 1000, 17_000, 52_560):
        counts = np.arange(0, total + 1, 1 + total // 1500)[:, None]
        assert np.array_equal(percent(counts, total) >= typed, counts * 1000 >= np.arange(1001) * total)


def test_a_length_with_too_many_itemsets_is_left_out_whole():
    frequent = frequent_itemsets(np.ones((10, 5), bool), 50, 4, most=100)
    assert [len(level.counts) for level in frequent.levels] == [10, 45]
    assert frequent.capped


def test_small_kernel_calls_give_the_same_itemsets(monkeypatch):
    present = baskets(1, 12, 300)
    whole = as_dict(frequent_itemsets(present, 5, 4))
    monkeypatch.setattr(miner, "WORDS_PER_CALL", 1000)
    assert as_dict(frequent_itemsets(present, 5, 4)) == whole


def test_one_hot_leaves_missing_rows_out():
    present = one_hot(np.array([[0, 1, -1], [2, 2, 0]]), np.array([2, 3]))
    assert present.astype(int).tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0], [1, 1, 0]]
