"""Every loaded series as a feed: some indicators of some objects, readable on another clock."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core import columns as c
from core.analyses.trend.names import is_weather
from core.analyses.trend.sources import loss_indicators
from core.arrays import Floats, Ints, Texts, Times
from core.curves import DAY_S, Channel, Clock, Curves, Level
from core.measures.clocks import MONTH_S, first_months, on_clock, positions
from core.measures.daily import Days, daily_rollups, rollup_names
from core.measures.loss import balance_of, numbers, rate_pct
from core.tables import Tables


@dataclass(frozen=True, eq=False)
class Feed:
    curves: Curves
    channels: tuple[str, ...]
    level: Level
    shared_row: int | None = None  # weather: this one row applies to every object
    by_day: bool = False

    @cached_property
    def indicators(self) -> tuple[str, ...]:
        return rollup_names(self.channels) if self.by_day else self.channels

    @property
    def step_s(self) -> int:
        return min(self.curves.clock.step_s, MONTH_S)

    @property
    def is_shared(self) -> bool:
        return self.shared_row is not None

    @cached_property
    def stamps(self) -> Times:
        """Instants within a day; the start of the day or month for longer steps, whatever the hour of the reading."""
        clock = self.curves.clock
        if self.by_day:
            return Days(clock).dates.astype("datetime64[s]")
        if self.step_s == MONTH_S:
            return first_months(clock).astype("datetime64[s]")
        return clock.days.astype("datetime64[s]") if self.step_s >= DAY_S else clock.times

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.curves.ids)}

    @property
    def readings_per_object(self) -> int:
        return 0 if self.is_shared else len(self.channels) * len(self.curves.clock)

    def is_native(self, clock: Clock) -> bool:
        return self.by_day or self.step_s == clock.step_s

    def at_step(self, step_s: int) -> "Feed | None":
        """This feed as it joins series of the given step, if it can: a coarser one is never interpolated."""
        if step_s == self.step_s or self.step_s < step_s < DAY_S:
            return self
        return replace(self, by_day=True) if self.step_s < step_s == DAY_S else None

    def rows_of(self, ids: Texts) -> Ints:
        """Each object's row in the curves, or -1."""
        if self.shared_row is not None:
            return np.full(len(ids), self.shared_row)
        return np.fromiter((self._rows.get(name, -1) for name in ids), np.int64, len(ids))

    def slots_at(self, clock: Clock) -> Ints:
        """The reading at each of the clock's times, or -1."""
        if clock.step_s >= DAY_S:
            slots = np.full(len(clock), -1)
            found, places = positions(self.stamps, clock.times)
            slots[found] = places
            return slots
        return on_clock(np.arange(len(self.stamps)), self.curves.clock, clock, blank=-1)

    def read(self, rows: Ints, clock: Clock, wanted: Container[str]) -> Iterator[tuple[str, Floats]]:
        """The wanted indicators of some rows, one at a time, each len(rows) x len(clock)."""
        names = [name for name in self.indicators if name in wanted]
        slots = None if np.array_equal(self.stamps, clock.times) else self.slots_at(clock)
        distinct = rows[:1] if self.is_shared else rows
        rollups = daily_rollups(self.curves, distinct, self.channels) if self.by_day and names else {}
        for name in names:
            values = rollups[name] if self.by_day else self.curves.read(name, distinct)
            if slots is not None:
                values = np.where(slots >= 0, values[:, slots], np.nan)
            yield name, np.broadcast_to(values, (len(rows), len(clock)))


def feeds_of(tables: Tables) -> list[Feed]:
    """The loss table first, so that 线损率 leads; weather last, so that a 台区's own thermometer wins."""
    curves = [one for one in (_loss_curves(tables), *tables.curves) if one and len(one.ids) and len(one.clock) > 1]
    has_areas = any(one.level is Level.AREA for one in curves)
    own, weather = [], []
    for one in curves:
        shared = _weather_rows(one) if has_areas and one.level is Level.OTHER else {}
        if len(shared) < len(one.channels):
            own.append(Feed(one, one.indicators, one.level))
        for row in sorted(set(shared.values())):
            weather.append(Feed(one, tuple(name for name in shared if shared[name] == row), Level.AREA, row))
    return own + weather


def _weather_rows(curves: Curves) -> dict[str, int]:
    """Weather that only one object has, as in a table with no ID column."""
    return {
        name: int(channel.rows[0])
        for name, channel in curves.channels.items()
        if is_weather(name) and len(channel.rows) == 1
    }


def _loss_curves(tables: Tables) -> Curves | None:
    names = loss_indicators(tables)
    if tables.loss is None or not names:
        return None
    balance = balance_of(tables.loss)
    if balance.periods is None or np.isnat(balance.periods).all():
        return None
    dated = ~np.isnat(balance.periods)
    periods = np.arange(balance.periods[dated].min(), balance.periods[dated].max() + 1)
    cells = balance.area[dated], np.searchsorted(periods, balance.periods[dated])
    columns = {name: numbers(tables.loss, name) for name in names}
    # The rate that the loss analysis reports. A recorded one can be 100 % on a day whose sales are missing.
    if balance.complete.any():
        columns[c.LOSS_PCT] = rate_pct(balance.lost_kwh, balance.supply_kwh)
    channels = {}
    for name, column in columns.items():
        if not np.isnan(column).all():
            channels[name] = Channel(np.arange(len(balance.ids)), np.full((len(balance.ids), len(periods)), np.nan))
            channels[name].values[cells] = column[dated]
    clock = Clock(periods.astype("datetime64[s]"), DAY_S if balance.is_daily else MONTH_S)
    return Curves(Level.AREA, balance.ids, clock, channels)
