"""台区 as models see them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats, Ints

_LEAST_VALUES = 10
_LEAST_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Samples:
    """`rate_pct` is for fitting and scoring only: no prediction reads it."""

    factors: pd.DataFrame  # the inputs as given
    terms: pd.DataFrame  # the same in physical form
    rate_pct: Floats

    def __len__(self) -> int:
        return len(self.rate_pct)

    def take(self, rows: Ints | Bools) -> Self:
        return type(self)(self.factors.iloc[rows], self.terms.iloc[rows], self.rate_pct[rows])

    def columns(self, names: tuple[str, ...]) -> Floats:
        """These factors, NaN for any that is absent."""
        return self.factors.reindex(columns=list(names)).to_numpy(float)


def usable_columns(frame: pd.DataFrame) -> tuple[str, ...]:
    """Those that vary, and that enough 台区 have."""
    values = frame.to_numpy(float)
    enough = np.isfinite(values).sum(axis=0) >= max(_LEAST_VALUES, _LEAST_SHARE * len(frame))
    span = np.fmax.reduce(values, axis=0, initial=-np.inf) - np.fmin.reduce(values, axis=0, initial=np.inf)
    return tuple(frame.columns[enough & (span > 1e-9)])


def draw(count: int, most: int, rng: np.random.Generator) -> Ints:
    """All positions, or `most` of them at random, ascending."""
    return np.sort(rng.permutation(count)[:most])
