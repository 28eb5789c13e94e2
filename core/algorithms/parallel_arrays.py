"""Arrays that share their first axis, like the columns of a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from core.arrays import Array


@dataclass(frozen=True, eq=False)
class ParallelArrays:
    """The base of records whose every field is such an array."""

    def take(self, rows: Array | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def stacked(parts: Sequence[Mapping[str, Array]]) -> dict[str, Array]:
    """Columns of the same names, one part under another."""
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
