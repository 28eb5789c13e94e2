import numpy as np
import pytest

from core.algorithms.moves import (
    DOWN,
    FLAT,
    GAP,
    UP,
    counter_moves,
    increments,
    look_cumulative,
    moves,
    usual_increments,
)

NAN = np.nan


def row(*values, dtype=float):
    return np.array([values], dtype)


def test_no_step_is_taken_across_a_gap_or_between_series():
    states = moves(np.array([[1, 2, 2, 1, NAN, 5], [9, 8, 8, 8, 9, 9]]))
    assert states.tolist() == [[UP, FLAT, DOWN, GAP, GAP], [DOWN, FLAT, FLAT, UP, FLAT]]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_change_of_exactly_the_dead_band_is_flat(dtype):
    volts = (np.arange(1800, 2500) / 10).astype(dtype)[None]
    assert (moves(volts, 0.1) == FLAT).all()
    assert (moves(volts[:, ::2], 0.1) == UP).all()
    assert (moves(volts[:, ::-2], 0.1) == DOWN).all()


def test_equal_values_from_different_sums_are_flat():
    assert moves(row(0.3, 0.1 + 0.2)).tolist() == [[FLAT]]


def test_a_counter_is_told_from_a_walk_and_from_a_tap_that_only_goes_up():
    rng = np.random.default_rng(0)
    counter = rng.uniform(1, 2, 200).cumsum()
    reset = np.where(np.arange(200) < 90, counter, counter - counter[90])
    series = np.array([counter, reset, rng.normal(size=200).cumsum(), np.arange(200) // 50])
    assert look_cumulative(moves(series)).tolist() == [True, True, False, False]


def test_a_named_counter_may_rest_but_a_gauge_is_not_one_whatever_its_name():
    series = np.array([np.arange(200) // 4, np.random.default_rng(0).normal(size=200)])
    assert look_cumulative(moves(series), expected=True).tolist() == [True, False]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_counter_is_compared_with_its_mode_and_a_reset_is_a_gap(dtype):
    gains = increments(row(30000.1, 30000.4, 30000.7, 30001.2, 30001.3, 0.0, 0.3, NAN, 0.9, dtype=dtype))
    assert np.array_equal(gains, row(NAN, 0.3, 0.3, 0.5, 0.1, NAN, 0.3, NAN, NAN), equal_nan=True)
    assert counter_moves(gains).tolist() == [[FLAT, FLAT, UP, DOWN, GAP, FLAT, GAP, GAP]]


@pytest.mark.parametrize(
    ("gains", "usual"),
    [
        ([1, 1, *range(2, 20)], 1),  # the mode holds exactly a tenth
        ([1, 1, *range(2, 21)], 10),  # just under a tenth
        ([0, 0, 0, 4, 5, 6, 7], 4),  # a mode of zero
        ([1, 2, 9], 2),  # nothing repeats
        ([1, 1, 5, 5, 6, NAN], 5),  # a tie
    ],
)
def test_the_usual_increment(gains, usual):
    assert usual_increments(row(*gains)).tolist() == [usual]
