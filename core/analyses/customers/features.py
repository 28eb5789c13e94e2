"""Each customer's features and typical load, from one block of curves at a time."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum

import numpy as np

from core.algorithms.parallel_arrays import ParallelArrays
from core.algorithms.spikes import smooth_spikes
from core.analyses.customers.params import CustomerParams
from core.analyses.customers.periods import DAY_MINUTES, minutes_in
from core.arrays import Bools, Floats, Ints, Texts
from core.curves import DAY_S, Clock, Curves
from core.measures.clocks import HOUR_S, slot_hours, weekends
from core.measures.customer_load import load_kw
from core.measures.loading import ratio
from core.progress import Tick

# A day's mean stands for the day only if it rests on this share of its readings.
WHOLE_DAY = 0.8
_ROUNDING_DAYS = 1e-4


class Feature(IntEnum):
    """The columns of a feature matrix, all in kW."""

    MEAN = 0
    SPREAD = 1
    PEAK = 2
    FLAT = 3
    VALLEY = 4
    WEEKDAY = 5
    WEEKEND = 6

    @property
    def title(self) -> str:
        return ("平均负荷", "负荷标准差", "峰段均值", "平段均值", "谷段均值", "工作日均值", "周末均值")[self]

    @property
    def column(self) -> str:
        return f"{self.title}(kW)"


class Detail(StrEnum):
    """How fine a customer's data is, which decides the features that it has."""

    HOURS = "负荷曲线"
    DAYS = "日电量"
    MONTHS = "月电量"

    @classmethod
    def of(cls, clock: Clock) -> "Detail":
        return cls.HOURS if clock.step_s <= HOUR_S else cls.DAYS if clock.step_s <= DAY_S else cls.MONTHS


@dataclass(frozen=True, eq=False)
class Usage(ParallelArrays):
    """A row per customer. NaN is a value that the readings do not give."""

    ids: Texts
    names: Texts
    areas: Texts
    features: Floats
    # Mean kW in the 24 hours of a weekday, then of a weekend day; from daily data, Monday to Sunday; else empty.
    profile_kw: Floats
    daily_spread_kw: Floats
    energy_kwh: Floats  # as metered, spikes included
    days: Floats  # the time that the readings cover
    enough: Bools
    spikes: Ints
    negatives: Ints

    def covers(self, days: float) -> Bools:
        return self.enough & (self.days + _ROUNDING_DAYS >= days)

    @property
    def daily_kwh(self) -> Floats:
        return ratio(self.energy_kwh, self.days)

    @property
    def has_load(self) -> Bools:
        return self.enough & (self.energy_kwh > 0)


def measure_usage(curves: Curves, params: CustomerParams, tick: Tick) -> Usage:
    meter = Meter(curves, params)
    parts = []
    for block in curves.blocks():
        tick(block.rows.start / len(curves.ids))
        parts.append(meter.usage(block.rows, block.values))
    usage = Usage.joined(parts)
    # A short export is still analysed: its customers need only half the readings of the best covered one.
    return replace(usage, enough=usage.covers(min(params.min_days, usage.days.max() / 2)))


class Meter:
    """Reduces readings on one clock to a Usage. A gap carries no weight in any mean."""

    def __init__(self, curves: Curves, params: CustomerParams) -> None:
        self.curves, self.params = curves, params
        clock = curves.clock
        self.detail = Detail.of(clock)
        self.hours = slot_hours(clock)
        self.weights = (_slot_shares(clock, params) * self.hours).T.astype(np.float32)
        self.day_starts = np.unique(clock.days, return_index=True)[1]
        self.hour_starts = np.unique(clock.starts.astype("datetime64[h]"), return_index=True)[1]

    def usage(self, rows: slice, values: Mapping[str, Floats]) -> Usage:
        curves = self.curves
        kw, negatives = load_kw(values, curves.clock)
        hours = self.hours.astype(np.float32)
        energy_kwh = (np.fmax(kw, 0) @ hours).astype(float)
        days = (~np.isnan(kw) @ hours).astype(float) / 24
        spikes = smooth_spikes(kw, self.params.spike_factor)

        present, kw = (~np.isnan(kw)).astype(np.float32), np.fmax(kw, 0)
        means = ratio(kw @ self.weights, present @ self.weights)
        features = means[:, : len(Feature)].astype(float)
        readings_a_day = DAY_S / curves.clock.step_s
        daily_spread_kw = _spread(kw, present, self.day_starts, WHOLE_DAY * readings_a_day)
        # Hourly means make the spread of 5-minute and hourly meters comparable.
        by_hour = self.detail is Detail.HOURS
        features[:, Feature.SPREAD] = _spread(kw, present, self.hour_starts, 1) if by_hour else daily_spread_kw

        blank = np.full(len(kw), "", object)
        return Usage(
            ids=curves.ids[rows],
            names=blank if curves.names is None else curves.names[rows],
            areas=blank if curves.areas is None else curves.areas[rows],
            features=features,
            profile_kw=means[:, len(Feature) :].copy(),
            daily_spread_kw=daily_spread_kw,
            energy_kwh=np.where(days > 0, energy_kwh, np.nan),
            days=days,
            enough=days > 0,
            spikes=spikes,
            negatives=negatives,
        )


def _slot_shares(clock: Clock, params: CustomerParams) -> Floats:
    """How much of each slot counts towards each feature, then towards each point of the profile."""
    shares = np.zeros((len(Feature), len(clock)))
    shares[Feature.MEAN] = 1
    detail = Detail.of(clock)
    if detail is Detail.MONTHS:
        return shares
    weekend = weekends(clock)
    shares[Feature.WEEKDAY], shares[Feature.WEEKEND] = ~weekend, weekend
    if detail is Detail.DAYS:
        return np.vstack([shares, np.arange(7)[:, None] == clock.weekdays])
    peak, valley = minutes_in(params.peak_hours), minutes_in(params.valley_hours)
    minutes = (clock.second_of_day[:, None] // 60 + np.arange(max(clock.step_s // 60, 1))) % DAY_MINUTES
    for feature, period in ((Feature.PEAK, peak), (Feature.FLAT, ~peak & ~valley), (Feature.VALLEY, valley)):
        shares[feature] = period[minutes].mean(axis=1)
    return np.vstack([shares, np.arange(48)[:, None] == clock.second_of_day // HOUR_S + 24 * weekend])


def _spread(kw: Floats, present: Floats, starts: Ints, least_readings: float) -> Floats:
    """The standard deviation of the means of the spans that begin at `starts`. NaN with fewer than two."""
    if len(starts) < kw.shape[1]:
        readings = np.add.reduceat(present, starts, axis=1)
        present = ((readings > 0) & (readings >= least_readings)).astype(np.float32)
        kw = np.add.reduceat(kw, starts, axis=1) * present / np.maximum(readings, 1)
    count = present.sum(axis=1, dtype=float)
    deviations = (kw - ratio(kw.sum(axis=1, dtype=float), count).astype(np.float32)[:, None]) * present
    return np.sqrt(ratio(np.einsum("ij,ij->i", deviations, deviations), np.where(count > 1, count, 0)))
