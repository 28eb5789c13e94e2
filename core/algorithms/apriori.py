"""Apriori (Agrawal and Srikant 1994) on bit-packed items, with inclusive thresholds that are exact at the boundary."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from core.algorithms.bitsets import WORDS_PER_CALL, Words, pack, popcount
from core.arrays import Array, Bools, Floats, Ints
from core.progress import Tick

MOST_ITEMSETS = 2_000_000


def percent(count: Array | int, total: Array | int) -> Floats:
    """100 x count / total, to compare with a threshold in per cent. NaN where the total is 0.

    One correctly rounded division gives the very float that the typed threshold has whenever the two are equal
    as fractions. Scaling the threshold does not: 0.28 x 25 is 7.000000000000001.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.true_divide(np.multiply(count, 100.0), total)


@dataclass(frozen=True, eq=False)
class Itemsets:
    """The frequent itemsets of one length. Items ascend within a row, and rows are in lexicographic order."""

    items: Ints  # itemsets x length
    counts: Ints


@dataclass(frozen=True, eq=False)
class Frequent:
    levels: tuple[Itemsets, ...]  # lengths 1, 2, ...
    rows: int
    capped: bool  # the next length had too many itemsets and is left out whole


@dataclass(frozen=True, eq=False)
class Rules:
    """Rules of one length, each with a single consequent. They keep counts and derive ratios."""

    antecedents: Ints  # rules x (length - 1), ascending within a row
    consequents: Ints
    counts: Ints
    antecedent_counts: Ints
    consequent_counts: Ints
    rows: int

    @property
    def support_pct(self) -> Floats:
        return percent(self.counts, self.rows)

    @property
    def confidence_pct(self) -> Floats:
        return percent(self.counts, self.antecedent_counts)

    @property
    def lift(self) -> Floats:
        return self.counts / self.antecedent_counts * self.rows / self.consequent_counts


def one_hot(codes: Ints, sizes: Ints) -> Bools:
    """Items x rows, from attributes x rows of class numbers. Item = sum(sizes[:attribute]) + class; -1 is missing."""
    classes = (row == np.arange(size, dtype=codes.dtype)[:, None] for row, size in zip(codes, sizes, strict=True))
    return np.concatenate(list(classes))


def frequent_itemsets(
    present: Bools,
    support_pct: float,
    max_length: int,
    *,
    most: int = MOST_ITEMSETS,
    tick: Tick = lambda _: None,
) -> Frequent:
    """Itemsets in at least `support_pct` of the rows, and in at least one. `present` is items x rows."""
    rows = present.shape[1]
    least = 1 + int(np.count_nonzero(percent(np.arange(1, rows + 1), rows) < support_pct))
    bits = pack(present)
    counts = np.bitwise_count(bits).sum(axis=1, dtype=np.int64)
    kept = np.flatnonzero(counts >= least)
    bits = bits[kept]
    levels = [Itemsets(np.arange(len(kept))[:, None], counts[kept])]
    pairs = np.ones((len(kept), len(kept)), np.bool_)
    capped = False
    while len(levels) < max_length and len(levels[-1].counts) > 1:
        room = most - sum(len(level.counts) for level in levels)
        done = len(levels) - 1
        longer = _next_level(bits, levels[-1].items, pairs, least, room, tick, (done, max_length - 1))
        capped = longer is None
        if longer is None or not len(longer.counts):
            break
        levels.append(longer)
        if len(levels) == 2:
            pairs[:] = False
            pairs[tuple(longer.items.T)] = True
    return Frequent(tuple(Itemsets(kept[level.items], level.counts) for level in levels), rows, capped)


def association_rules(frequent: Frequent, length: int, confidence_pct: float) -> Rules:
    """Every rule of `length` items in all, at least 2, whose confidence reaches the threshold."""
    if length > len(frequent.levels):
        none = np.empty(0, np.int64)
        return Rules(np.empty((0, length - 1), np.int64), none, none, none, none, frequent.rows)
    level = frequent.levels[length - 1]
    parts = []
    for position in range(length):
        antecedents = np.delete(level.items, position, axis=1)
        antecedent_counts = _counts_of(frequent, antecedents)
        kept = percent(level.counts, antecedent_counts) >= confidence_pct
        parts.append((antecedents[kept], level.items[kept, position], level.counts[kept], antecedent_counts[kept]))
    antecedents, consequents, counts, antecedent_counts = map(np.concatenate, zip(*parts, strict=True))
    consequent_counts = _counts_of(frequent, consequents[:, None])
    return Rules(antecedents, consequents, counts, antecedent_counts, consequent_counts, frequent.rows)


def _counts_of(frequent: Frequent, itemsets: Ints) -> Ints:
    level = frequent.levels[itemsets.shape[1] - 1]
    return level.counts[np.searchsorted(_sortable(level.items), _sortable(itemsets))]


def _sortable(itemsets: Ints) -> Array:
    """A row as one string of big-endian bytes, which sort as the rows do."""
    return np.ascontiguousarray(itemsets, ">u4").view(f"S{4 * itemsets.shape[1]}").ravel()


def _next_level(
    bits: Words, itemsets: Ints, pairs: Bools, least: int, room: int, tick: Tick, stage: tuple[int, int]
) -> Itemsets | None:
    """Join itemsets that differ only in their last item. None if more than `room` of the unions are frequent."""
    class_ends = np.flatnonzero(np.append((itemsets[1:, :-1] != itemsets[:-1, :-1]).any(axis=1), True)) + 1
    ends = np.repeat(class_ends, np.diff(class_ends, prepend=0))
    candidates = np.cumsum(ends - np.arange(len(ends)))
    per_call = WORDS_PER_CALL // max(bits.shape[1], 256)
    found, start = [], 0
    while start < len(itemsets):
        tick((stage[0] + candidates[start] / candidates[-1]) / stage[1])
        stop = int(np.searchsorted(candidates, candidates[start] + per_call, side="right"))
        out = np.empty((candidates[stop - 1] - candidates[start] + ends[start] - start, 3), np.int64)
        written = _join(bits, itemsets, ends, pairs, start, stop, least, out, np.empty(bits.shape[1], np.uint64))
        found.append(out[:written].copy())
        room -= written
        if room < 0:
            return None
        start = stop
    parents, items, counts = np.concatenate(found).T
    return Itemsets(np.column_stack([itemsets[parents], items]), counts)


@njit(cache=True, nogil=True)
def _join(
    bits: Words, itemsets: Ints, ends: Ints, pairs: Bools, start: int, stop: int, least: int, out: Ints, shared: Words
) -> int:
    written = 0
    for first in range(start, stop):
        if first + 1 == ends[first]:
            continue
        last = itemsets[first, -1]
        for word in range(len(shared)):
            shared[word] = bits[last, word]
        for item in itemsets[first, :-1]:
            for word in range(len(shared)):
                shared[word] &= bits[item, word]
        for second in range(first + 1, ends[first]):
            item = itemsets[second, -1]
            if not pairs[last, item]:
                continue
            other = bits[item]
            count = 0
            for word in range(len(shared)):
                count += popcount(shared[word] & other[word])
            if count >= least:
                out[written, 0], out[written, 1], out[written, 2] = first, item, count
                written += 1
    return written
