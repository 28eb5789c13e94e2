"""Some objects of a panel, turned into 上升, 下降 and 不变."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.algorithms.moves import GAP, States, counter_moves, increments, look_cumulative, moves
from core.analyses.trend.names import increment_name, named_cumulative
from core.analyses.trend.panels import Panel, Reading
from core.analyses.trend.params import TrendParams
from core.arrays import Bools, Floats, Ints, Texts
from core.progress import Progress

_CHUNK_READINGS = 2_000_000
# What one pair of one object costs in working memory, in readings.
_PAIR_READINGS = 40


@dataclass(frozen=True, eq=False)
class Symbols:
    """Object x indicator, and then time."""

    states: States
    levels: Floats  # the readings, or a counter's increments, less `offsets` so that float32 holds their detail
    offsets: Floats
    present: Bools
    native: Bools
    shared: Bools
    cumulative: Bools

    def curve(self, item: int, indicator: int) -> Floats:
        return self.levels[item, indicator] + self.offsets[item, indicator]

    def comparable(self, first: Ints, second: Ints) -> Bools:
        """Object x pair: the pairs that this panel, and no other, is to mine."""
        present = self.present[:, first] & self.present[:, second]
        native = self.native[:, first] | self.native[:, second]
        return present & native & ~(self.shared[:, first] & self.shared[:, second])


def chunks(panel: Panel, pairs: int, progress: Progress) -> Iterator[tuple[int, Texts, Progress]]:
    """A bounded number of readings at a time: the first object's position, the IDs, and the chunk's progress."""
    loaded = sum(feed.readings_per_object for feed in panel.feeds)
    cost = max(loaded, len(panel.indicators) * len(panel.clock)) + pairs * _PAIR_READINGS
    size, count = max(1, _CHUNK_READINGS // cost), len(panel.ids)
    for start in range(0, count, size):
        yield start, panel.ids[start : start + size], progress.part(start / count, min(start + size, count) / count)


def indicators_of(panel: Panel, params: TrendParams, progress: Progress) -> tuple[str, ...]:
    """The panel's indicators, followed on request by the increments of those that are counters in any object."""
    counters = set()
    for _, ids, part in chunks(panel, 0, progress) if params.increments else ():
        for reading in panel.read(ids):
            part.check()
            if _is_cumulative(reading, moves(reading.values), params).any():
                counters.add(reading.indicator)
    return (*panel.indicators, *(increment_name(name) for name in panel.indicators if name in counters))


def symbolise(
    panel: Panel, ids: Texts, indicators: tuple[str, ...], params: TrendParams, progress: Progress
) -> Symbols:
    shape, times = (len(ids), len(indicators)), len(panel.clock)
    symbols = Symbols(
        np.full((*shape, times - 1), GAP, np.int8),
        np.full((*shape, times), np.nan, np.float32),
        np.zeros(shape),
        *np.zeros((4, *shape), bool),
    )
    columns = {name: column for column, name in enumerate(indicators)}
    for reading in panel.read(ids):
        column, dead_band = columns[reading.indicator], params.dead_bands.get(reading.indicator, 0.0)
        progress(column / len(indicators))
        states = moves(reading.values, dead_band)
        _put(symbols, reading, reading.places, column, reading.values, states)
        cumulative = _is_cumulative(reading, moves(reading.values) if dead_band else states, params)
        if cumulative.any():
            places, gains = reading.places[cumulative], increments(reading.values[cumulative])
            symbols.cumulative[places, column] = True
            _put(symbols, reading, places, column, gains, counter_moves(gains, dead_band))
            if (derived := columns.get(increment_name(reading.indicator))) is not None:
                _put(symbols, reading, places, derived, gains, moves(gains, dead_band))
    return symbols


def _is_cumulative(reading: Reading, states: States, params: TrendParams) -> Bools:
    name = reading.indicator
    if name in params.not_counters:
        return np.zeros(len(states), bool)
    if name in params.counters:
        return np.ones(len(states), bool)
    return look_cumulative(states, expected=named_cumulative(name))


def _put(symbols: Symbols, reading: Reading, places: Ints, column: int, values: Floats, states: States) -> None:
    offsets = np.fmax.reduce(values, axis=1, keepdims=True)
    symbols.states[places, column] = states
    symbols.levels[places, column] = values - offsets
    symbols.offsets[places, column] = offsets[:, 0]
    symbols.present[places, column] = True
    symbols.native[places, column] = reading.native
    symbols.shared[places, column] = reading.shared
