"""Curves as read-only arrays: object x time, one array per indicator."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, Texts, Times

DAY_S = 86_400
BLOCK_CELLS = 4_000_000


class Level(StrEnum):
    """What the objects are."""

    AREA = "台区"
    CUSTOMER = "用户"
    OTHER = "对象"


@dataclass(frozen=True, eq=False)
class Clock:
    """Evenly spaced local wall-clock times, or calendar months. A missing reading keeps its slot."""

    times: Times  # datetime64[s]
    step_s: int  # nominal for months
    ends: bool = False  # times mark the ends of their intervals, so midnight closes the day before

    def __len__(self) -> int:
        return len(self.times)

    @cached_property
    def starts(self) -> Times:
        """When each slot's interval begins. Use this for days, weekdays and tariff periods."""
        return self.times - np.timedelta64(self.step_s if self.ends else 0, "s")

    @cached_property
    def days(self) -> Times:
        """The day that each slot belongs to."""
        return self.starts.astype("datetime64[D]")

    @cached_property
    def second_of_day(self) -> Ints:
        return (self.starts - self.days).astype(np.int64)

    @cached_property
    def weekdays(self) -> Ints:
        """Monday is 0."""
        return (self.days.astype(np.int64) + 3) % 7


@dataclass(frozen=True, eq=False)
class Channel:
    """One indicator, for those objects that have it. NaN is a missing reading."""

    rows: Ints  # ascending positions in Curves.ids
    values: Floats  # len(rows) x len(clock); may be memory-mapped


@dataclass(frozen=True, eq=False)
class Block:
    """Some objects of a Curves. Each array is len(ids) x len(clock), and the caller's to change."""

    rows: slice
    ids: Texts
    values: Mapping[str, Floats]


@dataclass(frozen=True, eq=False)
class Curves:
    """Objects of one level on one clock.

    An object sampled at two rates is in two Curves, but each of its indicators is in only one.
    """

    level: Level
    ids: Texts  # sorted and unique
    clock: Clock
    channels: Mapping[str, Channel]
    areas: Texts | None = None  # each customer's 台区, "" where unknown
    names: Texts | None = None
    multipliers: Floats | None = None  # each object's 倍率, NaN where none was given; already applied

    @property
    def indicators(self) -> tuple[str, ...]:
        return tuple(self.channels)

    def position(self, object_id: str) -> int | None:
        row = int(np.searchsorted(self.ids, object_id))
        return row if row < len(self.ids) and self.ids[row] == object_id else None

    def read(self, indicator: str, rows: Ints) -> Floats:
        """A new len(rows) x len(clock) array, NaN for objects that lack the indicator."""
        channel = self.channels.get(indicator)
        if channel is None or not len(channel.rows):
            return np.full((len(rows), len(self.clock)), np.nan, np.float32)
        found = np.minimum(np.searchsorted(channel.rows, rows), len(channel.rows) - 1)
        values = np.asarray(channel.values[found])
        values[channel.rows[found] != rows] = np.nan
        return values

    def blocks(self, indicators: Iterable[str] | None = None) -> Iterator[Block]:
        """All objects, a bounded number of readings at a time. Indicators nobody has are left out."""
        wanted = [name for name in (self.channels if indicators is None else indicators) if name in self.channels]
        size = max(1, BLOCK_CELLS // max(1, len(wanted) * len(self.clock)))
        for start in range(0, len(self.ids), size):
            rows = slice(start, min(start + size, len(self.ids)))
            positions = np.arange(rows.start, rows.stop)
            yield Block(rows, self.ids[rows], {name: self.read(name, positions) for name in wanted})

    def one(self, object_id: str) -> dict[str, Floats]:
        """One object's curves: those with any reading. Empty if the object is not here."""
        row = self.position(object_id)
        if row is None:
            return {}
        curves = {name: self.read(name, np.array([row]))[0] for name in self.channels}
        return {name: curve for name, curve in curves.items() if not np.isnan(curve).all()}
