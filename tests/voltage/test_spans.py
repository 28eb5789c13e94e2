from itertools import groupby

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from core.algorithms.spans import Spans, sliding

masks = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=14))
triples = st.lists(st.tuples(st.integers(0, 2), st.integers(-20, 40), st.integers(1, 15)), max_size=12)


def spans_of(items):
    groups, starts, lengths = np.array(items, np.int64).reshape(-1, 3).T
    return Spans(groups, starts, starts + lengths)


def instants(spans):
    return {
        (g, t) for g, start, end in zip(spans.groups, spans.starts, spans.ends, strict=True) for t in range(start, end)
    }


@given(masks, st.integers(1, 4))
def test_runs_equal_a_scan(mask, least):
    expected = np.zeros_like(mask)
    for row, values in enumerate(mask):
        for holds, run in groupby(enumerate(values), key=lambda item: item[1]):
            places = [place for place, _ in run]
            expected[row, places] = holds and len(places) >= least
    assert (Spans.runs(mask, least).mask(mask.shape) == expected).all()


@given(triples)
def test_merging_keeps_every_instant_once(items):
    covered, merged = instants(spans_of(items)), spans_of(items).merged()
    assert instants(merged) == covered
    assert merged.totals(3).sum() == len(covered)
    assert len(merged) == sum((group, time - 1) not in covered for group, time in covered)


@given(triples, triples)
def test_overlap_counts_common_instants(first, second):
    common = instants(spans_of(first)) & instants(spans_of(second))
    found = spans_of(first).merged().overlap(spans_of(second).merged(), 3)
    assert found.tolist() == [sum(group == wanted for group, _ in common) for wanted in range(3)]


@given(triples, st.integers(1, 7))
def test_bins_wrap_round(items, width):
    merged, expected = spans_of(items).merged(), np.zeros((3, 4))
    for group, time in instants(merged):
        expected[group, (time - 3) // width % 4] += 1
    assert (merged.binned(3, 3, width, 4) == expected).all()


@given(st.lists(st.floats(0, 9) | st.just(np.nan), max_size=20), st.integers(1, 9))
def test_sliding_equals_each_window(values, window):
    expected = [np.max(values[start : start + window]) for start in range(len(values) - window + 1)]
    np.testing.assert_array_equal(sliding(np.maximum, np.array(values), window), expected)
