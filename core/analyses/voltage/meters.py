"""Every voltage meter, outlet or customer, held against the limits."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.algorithms.spans import Spans, sliding
from core.analyses.voltage.areas import Areas, areas_of_customers, customer_curves, transformer_curves
from core.analyses.voltage.limits import Limits
from core.arrays import Bools, Floats, Ints, Texts, Times
from core.curves import Clock, Curves
from core.measures.clocks import HOUR_S, coverage, events, readings_in, resolves, rows_with, slots_in_use
from core.measures.voltages import BASE_V, INDICATORS, Band, Voltages, voltage_blocks
from core.progress import Progress
from core.tables import Tables


@dataclass(frozen=True, eq=False)
class Side:
    """How the meters stand against the lower limit, or the upper. Voltages are on the 220 V base."""

    sign: int  # -1 for the lower limit, so that sign x voltage grows with the harm
    spans: Spans  # the events, grouped by meter, with its phases merged
    beyond_h: Floats  # time beyond the limit, in events or not; the mean of the meter's phases
    extreme_v: Floats  # the worst reading
    extreme_at: Times
    held_v: Floats  # the worst level that held for the length of an event
    phases: Ints  # bits 1, 2 and 4 for the phases that had events

    @cached_property
    def hours(self) -> Floats:
        return self.spans.totals(len(self.held_v)) / HOUR_S

    @cached_property
    def hit(self) -> Bools:
        return self.spans.counts(len(self.held_v)) > 0


@dataclass(frozen=True, eq=False)
class Source:
    """A set of voltage curves, and which meter each of its objects is (-1 if it has no voltage)."""

    curves: Curves
    meters: Ints
    in_use: Bools  # the slots of the days that have voltage readings


@dataclass(frozen=True, eq=False)
class Meters:
    """Arrays have a row per meter: the outlets, then the customers."""

    ids: Texts
    names: Texts
    is_customer: Bools
    areas: Ints  # rows of Areas; -1 for a customer whose 台区 is not known
    nominal_v: Floats
    step_s: Floats
    valid_h: Floats  # time with a valid reading; the mean of the meter's phases
    period_h: Floats  # of the days that its file covers
    coverage: Floats  # the share of the period in which an event could have been seen
    faults: Ints
    low: Side
    high: Side
    sources: tuple[Source, ...]
    days: Times  # those with voltage readings
    days_read: Bools  # 台区 x day: whether any of its meters has a valid reading

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def good_h(self) -> Floats:
        """Time within both limits."""
        return np.maximum(self.valid_h - self.low.beyond_h - self.high.beyond_h, 0)

    def judged(self, limits: Limits) -> Bools:
        """Whether there is an event, or enough readings to say that there is none."""
        return ((self.coverage > 0) & (100 * self.coverage >= limits.coverage_pct)) | self.low.hit | self.high.hit

    def as_read(self, base_v: Floats) -> Floats:
        """Each meter's voltage on its own scale again."""
        return np.round(base_v * self.nominal_v / BASE_V, 3)


def band_of(limits: Limits) -> Band:
    return Band(limits.low_v, limits.high_v, limits.band_pct, limits.fault_low_v, limits.fault_high_v)


def scan_meters(tables: Tables, areas: Areas, limits: Limits, progress: Progress) -> Meters:
    meters = _register(tables, areas, progress)
    low: list[Spans] = []
    high: list[Spans] = []
    done, cells = 0, sum(len(source.meters) * len(source.curves.clock) for source in meters.sources)
    for source in meters.sources:
        clock = source.curves.clock
        for block, series in voltage_blocks(source.curves, band_of(limits)):
            progress(done / cells)
            owners = source.meters[block][series.owners]
            shares = _take_stock(meters, series, owners, source)
            if resolves(clock, limits.event_minutes):
                low.append(_judge(meters, meters.low, series, owners, shares, clock, limits))
                high.append(_judge(meters, meters.high, series, owners, shares, clock, limits))
            done += len(block) * len(clock)
    return replace(
        meters,
        low=replace(meters.low, spans=Spans.join(low).merged()),
        high=replace(meters.high, spans=Spans.join(high).merged()),
    )


def _take_stock(meters: Meters, series: Voltages, owners: Ints, source: Source) -> Floats:
    """Note what was read. Returns the hours that one reading of each series stands for in its meter's totals."""
    clock, is_valid = source.curves.clock, ~np.isnan(series.volts)
    valid = is_valid.sum(axis=1)
    days, first_slots = np.unique(clock.days, return_index=True)
    lines, read = np.nonzero(np.logical_or.reduceat(is_valid, first_slots, axis=1) & (meters.areas[owners, None] >= 0))
    meters.days_read[meters.areas[owners[lines]], np.searchsorted(meters.days, days)[read]] = True
    live_phases = np.bincount(series.owners, valid > 0)[series.owners]
    shares_h = clock.step_s / HOUR_S / np.maximum(live_phases, 1)
    meters.nominal_v[owners] = series.nominal_v
    meters.step_s[owners] = clock.step_s
    meters.period_h[owners] = source.in_use.sum() * clock.step_s / HOUR_S
    np.add.at(meters.faults, owners, series.faults)
    np.add.at(meters.valid_h, owners, valid * shares_h)
    return shares_h


def _judge(
    meters: Meters, side: Side, series: Voltages, owners: Ints, shares_h: Floats, clock: Clock, limits: Limits
) -> Spans:
    """Add one block of series to a side, and return their events."""
    is_low = side.sign < 0
    beyond = series.under() if is_low else series.over()
    worse, milder = (np.fmin, np.maximum) if is_low else (np.fmax, np.minimum)
    np.add.at(side.beyond_h, owners, beyond.sum(axis=1) * shares_h)

    held_v = sliding(milder, series.volts, readings_in(limits.event_minutes, clock))
    worse.at(side.held_v, owners, worse.reduce(held_v, axis=1, initial=np.nan))
    if is_low:
        period_slots = meters.period_h[owners] * HOUR_S / clock.step_s
        np.maximum.at(meters.coverage, owners, coverage(held_v, period_slots, readings_in(limits.event_minutes, clock)))

    extreme_v = worse.reduce(series.volts, axis=1)
    worse.at(side.extreme_v, owners, extreme_v)
    worst = extreme_v == side.extreme_v[owners]
    side.extreme_at[owners[worst]] = clock.times[(series.volts == extreme_v[:, None]).argmax(axis=1)[worst]]

    spans = events(beyond, clock, limits.event_minutes)
    hit = (spans.counts(len(owners)) > 0) & (series.phases >= 0)
    np.bitwise_or.at(side.phases, owners[hit], 1 << series.phases[hit])
    return spans.regroup(owners)


def _register(tables: Tables, areas: Areas, progress: Progress) -> Meters:
    """Number the meters, with nothing measured yet."""
    numbers: dict[tuple[bool, str], int] = {}
    sources, placed = [], []
    for is_customer, group in ((False, transformer_curves(tables)), (True, customer_curves(tables))):
        for curves in group:
            rows = rows_with(curves, INDICATORS)
            if not len(rows) or not len(curves.clock):
                continue
            source = Source(curves, np.full(len(curves.ids), -1), slots_in_use(curves, INDICATORS, progress.check))
            source.meters[rows] = [numbers.setdefault((is_customer, name), len(numbers)) for name in curves.ids[rows]]
            sources.append(source)
            area_ids = areas_of_customers(tables, curves) if is_customer else curves.ids
            placed.append((rows, areas.rows_of(area_ids[rows])))

    days = np.unique(np.concatenate([np.empty(0, "datetime64[D]"), *(s.curves.clock.days[s.in_use] for s in sources)]))
    size = len(numbers)
    names, area_rows = np.full(size, "", object), np.full(size, -1)
    for source, (rows, found) in zip(sources, placed, strict=True):
        area_rows[source.meters[rows]] = found
        if source.curves.names is not None:
            names[source.meters[rows]] = source.curves.names[rows]
    return Meters(
        ids=np.array([name for _, name in numbers], object),
        names=names,
        is_customer=np.array([is_customer for is_customer, _ in numbers], bool),
        areas=area_rows,
        nominal_v=np.full(size, BASE_V),
        step_s=np.full(size, np.nan),
        valid_h=np.zeros(size),
        period_h=np.zeros(size),
        coverage=np.zeros(size),
        faults=np.zeros(size, np.int64),
        low=_blank_side(-1, size),
        high=_blank_side(1, size),
        sources=tuple(sources),
        days=days,
        days_read=np.zeros((len(areas), len(days)), bool),
    )


def _blank_side(sign: int, size: int) -> Side:
    never = np.full(size, "NaT", "datetime64[s]")
    unknown = np.full((2, size), np.nan)
    return Side(sign, Spans.join(()), np.zeros(size), unknown[0], never, unknown[1], np.zeros(size, np.int64))
