"""The 3 x 3 table of states for pairs of series, and the four measures of a trend rule."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from core.algorithms.apriori import percent
from core.algorithms.bitsets import WORDS_PER_CALL, Words, pack, popcount
from core.algorithms.moves import DOWN, FLAT, UP, States
from core.arrays import Array, Bools, Floats, Ints
from core.progress import Tick

# The five of the nine state pairs that can be rules: the first series' state, and the second's.
FIRST_STATES = np.array([UP, UP, DOWN, DOWN, FLAT])
SECOND_STATES = np.array([UP, DOWN, UP, DOWN, FLAT])
CASES = len(FIRST_STATES)


@dataclass(frozen=True)
class Thresholds:
    support_pct: float
    confidence_pct: float
    kulc_pct: float
    imbalance: float


@dataclass(frozen=True, eq=False)
class Scores:
    """Counts behind rules a -> b, in arrays that broadcast. Each ratio is one division, so it compares exactly."""

    both: Array
    antecedent: Array
    consequent: Array
    steps: Array

    @classmethod
    def of(cls, tables: Ints) -> "Scores":
        """First -> second in the five cases: (..., 3, 3) becomes (..., 5)."""
        cells = tables.astype(np.float64)
        firsts = cells[..., UP] + cells[..., DOWN] + cells[..., FLAT]
        seconds = cells[..., UP, :] + cells[..., DOWN, :] + cells[..., FLAT, :]
        steps = firsts[..., UP] + firsts[..., DOWN] + firsts[..., FLAT]
        both = cells[..., FIRST_STATES, SECOND_STATES]
        return cls(both, firsts[..., FIRST_STATES], seconds[..., SECOND_STATES], steps[..., None])

    def both_ways(self) -> "Scores":
        """Each rule followed by its reverse, which doubles the last axis."""
        shape = (*self.both.shape[:-1], 2 * self.both.shape[-1])
        ends = np.stack([self.antecedent, self.consequent], axis=-1)
        return Scores(np.repeat(self.both, 2, axis=-1), ends.reshape(shape), ends[..., ::-1].reshape(shape), self.steps)

    @cached_property
    def support_pct(self) -> Floats:
        return percent(self.both, self.steps)

    @cached_property
    def confidence_pct(self) -> Floats:
        return percent(self.both, self.antecedent)

    @cached_property
    def kulc_pct(self) -> Floats:
        return percent(self.both * (self.antecedent + self.consequent), 2 * self.antecedent * self.consequent)

    @cached_property
    def imbalance(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.abs(self.antecedent - self.consequent) / (self.antecedent + self.consequent - self.both)

    @cached_property
    def lift(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return self.both * self.steps / (self.antecedent * self.consequent)

    def meets(self, thresholds: Thresholds) -> tuple[Bools, Bools, Bools, Bools]:
        """Support, confidence, Kulc and imbalance, each inclusive. What never happened has no support."""
        return (
            (self.support_pct >= thresholds.support_pct) & (self.both > 0),
            self.confidence_pct >= thresholds.confidence_pct,
            self.kulc_pct >= thresholds.kulc_pct,
            self.imbalance <= thresholds.imbalance,
        )

    def passes(self, thresholds: Thresholds) -> Bools:
        return np.logical_and.reduce(self.meets(thresholds))

    def closeness(self, thresholds: Thresholds) -> Floats:
        """The worst measure as a share of its threshold: at least 1 for a rule that passes, 0 if it never happened."""
        with np.errstate(invalid="ignore", divide="ignore"):
            shares = (
                self.support_pct / thresholds.support_pct,
                self.confidence_pct / thresholds.confidence_pct,
                self.kulc_pct / thresholds.kulc_pct,
                (1 - self.imbalance) / (1 - thresholds.imbalance),
            )
        return np.where(self.both > 0, np.fmin.reduce(shares), 0.0)


def count_pairs(states: States, first: Ints, second: Ints, tick: Tick = lambda _: None) -> Ints:
    """Objects x pairs x 3 x 3, over the steps where both series have a state. `states` is object x series x step."""
    objects, series, steps = states.shape
    bits = np.empty((objects, series, 3, -(-steps // 64)), np.uint64)
    # A few series at a time, so that the flags stay in the cache.
    for start in range(0, series, 8):
        for state in (UP, DOWN, FLAT):
            bits[:, start : start + 8, state] = pack(states[:, start : start + 8] == state)
    totals = np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)
    tables = np.empty((objects, len(first), 3, 3), np.int32)
    size = max(1, WORDS_PER_CALL // (objects * bits.shape[-1] * 4))
    for start in range(0, len(first), size):
        tick(start / len(first))
        _count(bits, totals, steps, first, second, start, min(start + size, len(first)), tables)
    return tables


@njit(cache=True, nogil=True)
def _count(
    bits: Words, totals: Ints, steps: int, first: Ints, second: Ints, start: int, stop: int, tables: Ints
) -> None:
    for item in range(len(bits)):
        for pair in range(start, stop):
            a, b, table = bits[item, first[pair]], bits[item, second[pair]], tables[item, pair]
            a_totals, b_totals = totals[item, first[pair]], totals[item, second[pair]]
            up_up = up_down = down_up = down_down = 0
            for word in range(a.shape[1]):
                up_up += popcount(a[UP, word] & b[UP, word])
                up_down += popcount(a[UP, word] & b[DOWN, word])
                down_up += popcount(a[DOWN, word] & b[UP, word])
                down_down += popcount(a[DOWN, word] & b[DOWN, word])
            if a_totals[UP] + a_totals[DOWN] + a_totals[FLAT] + b_totals[UP] + b_totals[DOWN] + b_totals[FLAT] == (
                2 * steps
            ):
                # Without gaps, the other five cells follow from the margins.
                up_flat, down_flat = a_totals[UP] - up_up - up_down, a_totals[DOWN] - down_up - down_down
                flat_up, flat_down = b_totals[UP] - up_up - down_up, b_totals[DOWN] - up_down - down_down
                flat_flat = a_totals[FLAT] - flat_up - flat_down
            else:
                up_flat = down_flat = flat_up = flat_down = flat_flat = 0
                for word in range(a.shape[1]):
                    up_flat += popcount(a[UP, word] & b[FLAT, word])
                    down_flat += popcount(a[DOWN, word] & b[FLAT, word])
                    flat_up += popcount(a[FLAT, word] & b[UP, word])
                    flat_down += popcount(a[FLAT, word] & b[DOWN, word])
                    flat_flat += popcount(a[FLAT, word] & b[FLAT, word])
            table[UP, UP], table[UP, DOWN], table[UP, FLAT] = up_up, up_down, up_flat
            table[DOWN, UP], table[DOWN, DOWN], table[DOWN, FLAT] = down_up, down_down, down_flat
            table[FLAT, UP], table[FLAT, DOWN], table[FLAT, FLAT] = flat_up, flat_down, flat_flat
