"""Stretches of time during which something holds: finding them in series, merging them and measuring them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Spans:
    """Half-open intervals [start, end), each belonging to a numbered group."""

    groups: Ints
    starts: Ints
    ends: Ints

    def __len__(self) -> int:
        return len(self.groups)

    @classmethod
    def runs(cls, mask: Bools, min_length: int) -> Self:
        """The runs of True in each row that are at least `min_length` long. The group is the row."""
        width = mask.shape[1] + 1
        padded = np.zeros(len(mask) * width + 1, bool)
        padded[1:].reshape(len(mask), width)[:, :-1] = mask
        edges = np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2)
        edges = edges[edges[:, 1] - edges[:, 0] >= min_length]
        rows = edges[:, 0] // width
        return cls(rows, edges[:, 0] - rows * width, edges[:, 1] - rows * width)

    @classmethod
    def join(cls, parts: Iterable[Self]) -> Self:
        columns = zip((np.empty(0, np.int64),) * 3, *((p.groups, p.starts, p.ends) for p in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def take(self, which: Ints | Bools) -> Self:
        return type(self)(self.groups[which], self.starts[which], self.ends[which])

    def regroup(self, new_groups: Ints) -> Self:
        """Group g becomes new_groups[g]. Spans whose new group is negative are dropped."""
        groups = new_groups[self.groups]
        return type(self)(groups, self.starts, self.ends).take(groups >= 0)

    def rescale(self, origin: int, step: int) -> Self:
        return type(self)(self.groups, origin + self.starts * step, origin + self.ends * step)

    def merged(self) -> Self:
        """The union within each group, sorted. Spans that touch become one."""
        if not len(self):
            return self
        # Laying the groups end to end turns this into one union along a line.
        shift = self.groups * (self.ends.max() - self.starts.min() + 1)
        order = np.argsort(self.starts + shift, kind="stable")
        ordered, shift = self.take(order), shift[order]
        reach = np.maximum.accumulate(ordered.ends + shift) - shift
        first = np.r_[True, (ordered.starts + shift)[1:] > (reach + shift)[:-1]]
        return type(self)(ordered.groups[first], ordered.starts[first], reach[np.r_[first[1:], True]])

    def counts(self, size: int) -> Ints:
        return np.bincount(self.groups, minlength=size)

    def totals(self, size: int) -> Floats:
        """The summed length in each of `size` groups."""
        return np.bincount(self.groups, self.ends - self.starts, size).astype(float)

    def longest(self, size: int) -> Floats:
        lengths = np.zeros(size, np.int64)
        np.maximum.at(lengths, self.groups, self.ends - self.starts)
        return lengths.astype(float)

    def overlap(self, other: Self, size: int) -> Floats:
        """The length that two merged sets have in common, in each group."""
        return self.totals(size) + other.totals(size) - self.join((self, other)).merged().totals(size)

    def split(self, width: int) -> Self:
        """The same spans, cut at every multiple of `width`."""
        first = self.starts // width
        pieces = (self.ends - 1) // width - first + 1
        parent = np.repeat(np.arange(len(self)), pieces)
        edge = (np.arange(len(parent)) + (first - (np.cumsum(pieces) - pieces))[parent]) * width
        whole = self.take(parent)
        return type(self)(whole.groups, np.maximum(whole.starts, edge), np.minimum(whole.ends, edge + width))

    def binned(self, size: int, origin: int, width: int, bins: int) -> Floats:
        """Length by group and bin. Time wraps round after the last bin, as the hours of a day do."""
        pieces = self.rescale(-origin, 1).split(width)
        cells = pieces.groups * bins + pieces.starts // width % bins
        return np.bincount(cells, pieces.ends - pieces.starts, size * bins).astype(float).reshape(size, bins)

    def mask(self, shape: tuple[int, int]) -> Bools:
        """The inverse of `runs`."""
        edges = np.zeros((shape[0], shape[1] + 1), bool)
        edges[self.groups, self.starts] = edges[self.groups, self.ends] = True
        return np.logical_xor.accumulate(edges[:, :-1], axis=1)


def sliding(pick: Callable[[Floats, Floats], Floats], values: Floats, window: int) -> Floats:
    """np.minimum or np.maximum over every full window along the last axis. A window with a NaN gives NaN."""
    covered = 1
    while covered < window:
        shift = min(covered, window - covered)
        values = pick(values[..., :-shift], values[..., shift:])
        covered += shift
    return values
