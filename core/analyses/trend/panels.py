"""Panels: the objects of one level with their indicators on one clock.

Two indicators are compared once, at the coarser of their steps. So a panel holds the feeds of its own step and the
finer ones, and mines the pairs with at least one indicator of its own step. Daily roll-ups count as daily indicators.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.analyses.trend.feeds import Feed
from core.arrays import Bools, Floats, Ints, Texts
from core.curves import DAY_S, Clock, Level
from core.measures.clocks import MONTH_S


@dataclass(frozen=True, eq=False)
class Reading:
    """One indicator of some of a chunk's objects, from one feed."""

    indicator: str
    places: Ints  # in the chunk
    values: Floats  # len(places) x len(clock)
    native: bool  # recorded at the panel's step
    shared: bool


@dataclass(frozen=True, eq=False)
class Panel:
    level: Level
    clock: Clock
    feeds: tuple[Feed, ...]
    ids: Texts
    indicators: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{'' if self.level is Level.OTHER else self.level}{step_text(self.clock.step_s)}数据"

    @cached_property
    def native(self) -> Bools:
        """Indicators that some object records at this step."""
        return self._offered([feed for feed in self.feeds if feed.is_native(self.clock)])

    @cached_property
    def individual(self) -> Bools:
        """Indicators that are not only shared weather."""
        return self._offered([feed for feed in self.feeds if not feed.is_shared])

    def only(self, objects: Sequence[str] = (), indicators: Sequence[str] = ()) -> "Panel":
        """On the same clock, so that each series is judged as it was in the whole. Empty means all."""
        chosen = set(objects)
        ids = self.ids[np.fromiter((name in chosen for name in self.ids), bool)] if objects else self.ids
        names = tuple(name for name in self.indicators if not indicators or name in indicators)
        return replace(self, ids=ids, indicators=names)

    def with_pairs(self) -> "Panel":
        """Without the objects that have a single indicator, such as customers with the voltage of their own phase."""
        counts = np.zeros(len(self.ids), np.int64)
        for feed in self.feeds:
            rows = feed.rows_of(self.ids)
            recorded = np.bincount(
                np.concatenate([feed.curves.channels[name].rows for name in feed.channels]),
                minlength=len(feed.curves.ids),
            )
            counts += np.where(rows >= 0, recorded[rows], 0)
        return replace(self, ids=self.ids[counts > 1])

    def read(self, ids: Texts) -> Iterator[Reading]:
        """Where feeds overlap, an object's series comes from the first that has any of it."""
        taken = {name: np.zeros(len(ids), bool) for name in self.indicators}
        for feed in self.feeds:
            rows = feed.rows_of(ids)
            places = np.flatnonzero(rows >= 0)
            for name, values in feed.read(rows[places], self.clock, taken) if len(places) else ():
                new = ~taken[name][places] & ~np.isnan(values).all(axis=1)
                taken[name][places[new]] = True
                if new.any():
                    native = feed.is_native(self.clock)
                    yield Reading(name, places[new], values if new.all() else values[new], native, feed.is_shared)

    def _offered(self, feeds: list[Feed]) -> Bools:
        offered = {name for feed in feeds for name in feed.indicators}
        return np.array([name in offered for name in self.indicators], bool)


def panels_of(feeds: Sequence[Feed]) -> list[Panel]:
    """台区 first, and daily or monthly before curves: line loss is what staff look for."""
    panels = []
    for level in (Level.AREA, Level.OTHER, Level.CUSTOMER):
        of_level = [feed for feed in feeds if feed.level is level]
        steps = {feed.step_s for feed in of_level}
        for step_s in sorted(steps, key=lambda step_s: (step_s < DAY_S, step_s)):
            joined = [member for feed in of_level if (member := feed.at_step(step_s))]
            if panel := _panel(level, step_s, sorted(joined, key=lambda feed: (feed.is_shared, feed.step_s != step_s))):
                panels.append(panel)
    return panels


def step_text(step_s: int) -> str:
    named = {MONTH_S: "逐月", DAY_S: "逐日", 3600: "逐小时"}
    size, unit = next(pair for pair in ((DAY_S, "天"), (3600, "小时"), (60, "分钟"), (1, "秒")) if not step_s % pair[0])
    return named.get(step_s, f"每{step_s // size}{unit}")


def _panel(level: Level, step_s: int, feeds: list[Feed]) -> Panel | None:
    native = [feed for feed in feeds if feed.step_s == step_s]
    individual = [feed for feed in feeds if not feed.is_shared]
    if not individual:
        return None
    clock = _clock(step_s, native, individual)
    if len(clock) < 2:
        return None
    feeds = [feed for feed in feeds if np.count_nonzero(feed.slots_at(clock) >= 0) > 1]
    native = [feed for feed in native if feed in feeds]
    owners = [feed for feed in (feeds if any(feed.is_shared for feed in native) else native) if not feed.is_shared]
    if not owners or not native:
        return None
    # Each feed's IDs are in order already, which a set would lose.
    ids = np.array(sorted({name: None for feed in owners for name in feed.curves.ids}), dtype=object)
    indicators = tuple(dict.fromkeys(name for feed in feeds for name in feed.indicators))
    return Panel(level, clock, tuple(feeds), ids, indicators)


def _clock(step_s: int, native: list[Feed], individual: list[Feed]) -> Clock:
    """The grid of the largest native feed, over the time in which objects have readings."""
    anchor = max(native, key=lambda feed: feed.readings_per_object * len(feed.curves.ids))
    start = max(min(feed.stamps[0] for feed in group) for group in (native, individual))
    end = min(max(feed.stamps[-1] for feed in group) for group in (native, individual))
    if step_s == MONTH_S:
        months = np.arange(start.astype("datetime64[M]"), end.astype("datetime64[M]") + 1)
        return Clock(months.astype("datetime64[s]"), step_s)
    origin, step = anchor.stamps[0], np.timedelta64(step_s, "s")
    times = origin + step * np.arange(-((origin - start) // step), (end - origin) // step + 1)
    return Clock(times, step_s, anchor.curves.clock.ends and step_s < DAY_S)
