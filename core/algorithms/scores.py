"""How well classes were predicted, and a held-out split that keeps every class on both sides."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Scores:
    """Per-class arrays are NaN where they are undefined. Macro means are over the classes that truly occur."""

    confusion: Ints  # true class x predicted class; a last column counts predictions of no class

    @property
    def support(self) -> Ints:
        return self.confusion.sum(axis=1)

    @property
    def correct(self) -> int:
        return int(self.confusion.trace())

    @property
    def accuracy(self) -> float:
        return self.correct / int(self.confusion.sum())

    @property
    def precision(self) -> Floats:
        return self._hits_over(self.confusion.sum(axis=0)[:-1])

    @property
    def recall(self) -> Floats:
        return self._hits_over(self.support)

    @property
    def f1(self) -> Floats:
        return 2 * self._hits_over(self.support + self.confusion.sum(axis=0)[:-1])

    @property
    def macro_f1(self) -> float:
        return self.macro(self.f1)

    def macro(self, per_class: Floats) -> float:
        return float(np.nan_to_num(per_class[self.support > 0]).mean())

    def _hits_over(self, counts: Ints) -> Floats:
        return self.confusion.diagonal() / np.where(counts > 0, counts, np.nan)


def score(truth: Ints, predicted: Ints, classes: int) -> Scores:
    """A prediction of -1 names no class, and is wrong."""
    confusion = np.zeros((classes, classes + 1), np.int64)
    np.add.at(confusion, (truth, predicted), 1)
    return Scores(confusion)


def held_out(classes: Ints, eligible: Bools, share: float, rng: np.random.Generator) -> Bools:
    """About `share` of each class, drawn from the eligible rows, and never the whole of a class."""
    held = np.zeros(len(classes), bool)
    for name, count in zip(*np.unique(classes, return_counts=True), strict=True):
        size = min(max(round(share * count), 1), count - 1)
        held[rng.permutation(np.flatnonzero(eligible & (classes == name)))[:size]] = True
    return held
