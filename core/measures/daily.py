"""Curves rolled up by day: voltage, peak load, imbalance and weather, to set beside daily line loss."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from core import columns as c
from core.arrays import Floats, Ints, Times
from core.curves import DAY_S, Clock, Curves
from core.measures.loading import imbalance_pct
from core.measures.phases import connected, phase_sum

MEAN_VOLTAGE_V = "日均电压(V)"
LOWEST_VOLTAGE_V = "日最低电压(V)"
VOLTAGE_IMBALANCE_PCT = "电压不平衡度(%)"
CURRENT_IMBALANCE_PCT = "电流不平衡度(%)"
PEAK_LOAD_KW = "日最大负荷(kW)"
PEAK_CURRENT_A = "日最大电流(A)"
ENERGY_KWH = "日电量(kWh)"
HIGHEST_TEMPERATURE_C = "日最高温度(℃)"
MEAN_PREFIX = "日均"

# A day with fewer of its readings has no roll-up: its peak may be among the missing ones.
LEAST_COVERAGE = 0.8
# An outage or a lost phase, as a share of the day's highest voltage.
_DEAD_VOLTAGE_SHARE = 0.5

_VOLTAGES = (c.VOLTAGE_V, *c.PHASE_VOLTAGES_V)
_CURRENTS = (c.CURRENT_A, *c.PHASE_CURRENTS_A)
_POWERS = (c.POWER_KW, *c.PHASE_POWERS_KW)
_NOT_AVERAGED = (
    *_VOLTAGES,
    *_CURRENTS,
    *_POWERS,
    *c.PHASE_REACTIVES_KVAR,
    c.ENERGY_KWH,
    c.FORWARD_READING,
    c.REVERSE_READING,
)


class Days:
    """The days of a clock finer than a day. Its reductions take object x time and give object x day."""

    def __init__(self, clock: Clock, least_coverage: float = LEAST_COVERAGE) -> None:
        self._least_coverage = least_coverage
        dates, starts, lengths = np.unique(clock.days, return_index=True, return_counts=True)
        self.dates: Times = dates
        self._starts, self._lengths, self.slots = starts, lengths, DAY_S / clock.step_s

    def mean(self, values: Floats) -> Floats:
        sums = np.add.reduceat(np.where(np.isnan(values), 0, values), self._starts, axis=1, dtype=np.float64)
        return sums / self._readings(values)

    def highest(self, values: Floats) -> Floats:
        return np.where(np.isnan(self._readings(values)), np.nan, np.fmax.reduceat(values, self._starts, axis=1))

    def lowest(self, values: Floats) -> Floats:
        return -self.highest(-values)

    def live(self, voltages_v: Floats) -> Floats:
        """Voltages without outages, which are not low voltage."""
        least_v = _DEAD_VOLTAGE_SHARE * np.fmax.reduceat(voltages_v, self._starts, axis=1)
        return np.where(voltages_v > np.repeat(least_v, self._lengths, axis=1), voltages_v, np.nan)

    def _readings(self, values: Floats) -> Floats:
        counts = self._lengths - np.add.reduceat(np.isnan(values), self._starts, axis=1, dtype=np.int32)
        return np.where(counts / self.slots >= self._least_coverage, counts, np.nan)


def rollup_names(indicators: Iterable[str]) -> tuple[str, ...]:
    """What `daily_rollups` makes of these indicators."""
    times = np.array(["2000-01-01"], "datetime64[s]")
    nothing = dict.fromkeys(indicators, np.empty((0, 1)))
    return tuple(name for name, _ in _rollups(nothing, Days(Clock(times, DAY_S))))


def daily_rollups(curves: Curves, rows: Ints, indicators: Iterable[str]) -> dict[str, Floats]:
    """Some objects' roll-ups, each len(rows) x len(Days(curves.clock).dates). NaN is a day with too few readings."""
    return dict(_rollups({name: curves.read(name, rows) for name in indicators}, Days(curves.clock)))


def _rollups(values: Mapping[str, Floats], days: Days) -> Iterator[tuple[str, Floats]]:
    if voltages_v := {name: days.live(values[name]) for name in _VOLTAGES if name in values}:
        means_v = {name: days.mean(curve) for name, curve in voltages_v.items()}
        yield MEAN_VOLTAGE_V, _mean_of_phases(np.stack(list(means_v.values())))
        yield LOWEST_VOLTAGE_V, _extreme([days.lowest(curve) for curve in voltages_v.values()], np.fmin)
        if all(name in values for name in c.PHASE_VOLTAGES_V):
            yield (
                VOLTAGE_IMBALANCE_PCT,
                imbalance_pct(np.stack([means_v[name] for name in c.PHASE_VOLTAGES_V], axis=-1)),
            )
    if any(name in values for name in _POWERS):
        yield PEAK_LOAD_KW, days.highest(_total_power_kw(values))
    elif currents_a := [days.highest(np.abs(values[name])) for name in _CURRENTS if name in values]:
        yield PEAK_CURRENT_A, _extreme(currents_a, np.fmax)
    if all(name in values for name in c.PHASE_CURRENTS_A):
        means_a = [days.mean(np.abs(values[name])) for name in c.PHASE_CURRENTS_A]
        yield CURRENT_IMBALANCE_PCT, imbalance_pct(np.stack(means_a, axis=-1))
    if c.ENERGY_KWH in values:
        yield ENERGY_KWH, days.mean(values[c.ENERGY_KWH]) * days.slots
    if c.TEMPERATURE_C in values:
        yield HIGHEST_TEMPERATURE_C, days.highest(values[c.TEMPERATURE_C])
    yield from ((MEAN_PREFIX + name, days.mean(curve)) for name, curve in values.items() if name not in _NOT_AVERAGED)


def _total_power_kw(values: Mapping[str, Floats]) -> Floats:
    totals_kw = [values[c.POWER_KW]] if c.POWER_KW in values else []
    if phases_kw := [values[name] for name in c.PHASE_POWERS_KW if name in values]:
        totals_kw.append(phase_sum(np.stack(phases_kw)))
    return np.where(np.isnan(totals_kw[0]), totals_kw[-1], totals_kw[0])


def _mean_of_phases(phases: Floats) -> Floats:
    return phase_sum(phases) / np.maximum(connected(phases).sum(axis=0), 1)


def _extreme(phases: list[Floats], pick: np.ufunc) -> Floats:
    """A day on which a connected phase is missing has none."""
    return np.where(np.isnan(phase_sum(np.stack(phases))), np.nan, pick.reduce(phases))
