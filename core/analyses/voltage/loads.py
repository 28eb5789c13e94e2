"""Every transformer's loading, imbalance and power factor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.algorithms.spans import Spans, sliding
from core.analyses.voltage.areas import Areas, transformer_curves
from core.analyses.voltage.case import Load
from core.analyses.voltage.limits import Limits
from core.analyses.voltage.meters import band_of
from core.analyses.voltage.multipliers import daily_energy_range_kwh, doubts
from core.arrays import Floats, Ints, Texts, Times
from core.curves import BLOCK_CELLS, Clock, Curves
from core.measures import loading, voltages
from core.measures.clocks import (
    HOUR_S,
    coverage,
    events,
    on_clock,
    positions,
    readings_in,
    resolves,
    rows_with,
    slots_in_use,
)
from core.measures.loading import Flows
from core.progress import Progress
from core.tables import Tables

# Absorbs float32 rounding, so that exactly 80 % is heavy and exactly 100 % is not overloaded.
ROUNDING_PCT = 1e-4
_LOW_SIDE_NOMINALS_V = (voltages.BASE_V, 380.0)


@dataclass(frozen=True, eq=False)
class Loads:
    """Arrays have a row per 台区, and spans are grouped by 台区. NaN is unknown."""

    clocks: tuple[Clock | None, ...]  # that each was judged on
    doubts: Texts  # why its currents and powers are not believed, or ""
    coverage: Floats  # the share of the period in which 重载 could have been seen
    peak_kva: Floats
    peak_at: Times
    sustained_kva: Floats  # drawn for Limits.heavy_minutes on end
    mean_kva: Floats
    peak_phase_a: Floats
    mean_a: Floats  # 台区 x phase
    power_factor: Floats
    capacity_kva: Floats
    heavy: Spans  # includes `overloaded`
    overloaded: Spans
    phase_overloaded: Spans
    reverse_heavy: Spans

    def hours(self, spans: Spans) -> Floats:
        return spans.totals(len(self.clocks)) / HOUR_S

    def pct(self, kva: Floats) -> Floats:
        return 100 * kva / self.capacity_kva

    @property
    def imbalance_pct(self) -> Floats:
        return np.round(loading.imbalance_pct(self.mean_a), 3)

    def summaries(self) -> list[Load]:
        sustained_pct = self.pct(self.sustained_kva)
        heavy_hours = np.where(np.isnan(sustained_pct), np.nan, self.hours(self.heavy))
        columns = (self.pct(self.peak_kva), sustained_pct, heavy_hours, self.imbalance_pct, self.power_factor)
        return [Load(*row) for row in np.column_stack(columns).tolist()]


def read_transformers(clock: Clock, sources: Sequence[Curves], ids: Texts, limits: Limits) -> Flows:
    outlet_v = np.full((len(ids), 3, len(clock)), np.nan, np.float32)
    high_side = np.zeros(len(ids), bool)
    for curves in sources:
        here, rows = positions(curves.ids, ids)
        if len(rows) and set(voltages.INDICATORS) & set(curves.channels):
            series = voltages.read_voltages(curves, rows, band_of(limits))
            outlet_v[here[series.owners], series.phases] = on_clock(series.volts, curves.clock, clock)
            high_side[here[series.owners]] = ~np.isin(series.nominal_v, _LOW_SIDE_NOMINALS_V)
    return loading.read_flows(clock, sources, ids, outlet_v, high_side)


def scan_loads(tables: Tables, areas: Areas, limits: Limits, progress: Progress) -> Loads:
    sources = transformer_curves(tables)
    chosen, multipliers = _choose_sources(sources, areas, limits)
    loads = _blank_loads(tuple(sources[number].clock if number >= 0 else None for number in chosen), areas)
    found: list[tuple[Spans, ...]] = []
    done = 0
    for number in np.unique(chosen[chosen >= 0]):
        clock, rows = sources[number].clock, np.flatnonzero(chosen == number)
        in_use = slots_in_use(sources[number], loading.INDICATORS, progress.check)
        energy_kwh = daily_energy_range_kwh(tables, areas, clock.days[in_use])
        size = max(1, BLOCK_CELLS // (32 * len(clock)))
        for start in range(0, len(rows), size):
            progress(done / len(areas))
            block = rows[start : start + size]
            flows = read_transformers(clock, sources, areas.ids[block], limits)
            loads.doubts[block] = doubts(
                flows, loads.capacity_kva[block], energy_kwh[block], multipliers[block], limits.mismatch_ratio
            )
            _measure_balance(loads, block, flows, clock, areas, limits)
            found.append(_measure_loading(loads, block, flows, clock, int(in_use.sum()), limits))
            done += len(block)
    heavy, over, phase, reverse = (Spans.join(spans[kind] for spans in found).merged() for kind in range(4))
    return replace(loads, heavy=heavy, overloaded=over, phase_overloaded=phase, reverse_heavy=reverse)


def _choose_sources(sources: Sequence[Curves], areas: Areas, limits: Limits) -> tuple[Ints, Floats]:
    """For each 台区, the source whose clock it is judged on (-1 for none), and its 倍率."""
    chosen, multipliers = np.full(len(areas), -1), np.full(len(areas), np.nan)
    # The coarsest clock wins, since only there does every indicator have an unbroken run of readings.
    for number in sorted(range(len(sources)), key=lambda number: sources[number].clock.step_s):
        curves = sources[number]
        if len(curves.clock) and resolves(curves.clock, limits.heavy_minutes):
            rows = rows_with(curves, loading.INDICATORS)
            found, area_rows = positions(areas.ids, curves.ids[rows])
            chosen[area_rows] = number
            if curves.multipliers is not None:
                multipliers[area_rows] = np.fmax(multipliers[area_rows], curves.multipliers[rows[found]])
    return chosen, multipliers


def _measure_balance(loads: Loads, rows: Ints, flows: Flows, clock: Clock, areas: Areas, limits: Limits) -> None:
    """Imbalance is a ratio of currents, so it stands even where the 倍率 is in doubt."""
    loads.mean_a[rows] = loading.mean_currents_a(flows.current_a)
    hours = clock.second_of_day / HOUR_S
    dark = (hours < limits.pv_start_hour) | (hours >= limits.pv_end_hour)
    no_pv = (areas.values["pv_customers"][rows] == 0) & ~(flows.power_kw < 0).any(axis=1)
    factor = loading.power_factor(flows.power_kw, flows.reactive_kvar, dark | no_pv[:, None])
    loads.power_factor[rows] = np.where(loads.doubts[rows] == "", factor, np.nan)


def _measure_loading(
    loads: Loads, rows: Ints, flows: Flows, clock: Clock, slots: int, limits: Limits
) -> tuple[Spans, ...]:
    """Returns the events: heavy, overloaded, one phase overloaded, and heavy in reverse."""
    apparent_kva, current_a = flows.apparent_kva, flows.current_a
    apparent_kva[loads.doubts[rows] != ""] = current_a[loads.doubts[rows] != ""] = np.nan
    reverse = flows.power_kw < 0
    drawn_kva = apparent_kva * ~reverse
    held_kva = sliding(np.minimum, drawn_kva, readings_in(limits.heavy_minutes, clock))
    peak_kva = np.fmax.reduce(apparent_kva, axis=1)
    loads.peak_kva[rows] = peak_kva
    loads.peak_at[rows] = clock.times[(apparent_kva == peak_kva[:, None]).argmax(axis=1)]
    loads.sustained_kva[rows] = np.fmax.reduce(held_kva, axis=1, initial=np.nan)
    loads.coverage[rows] = coverage(held_kva, slots, readings_in(limits.heavy_minutes, clock))
    loads.mean_kva[rows] = loading.mean_of_known(apparent_kva)
    loads.peak_phase_a[rows] = np.fmax.reduce(current_a, axis=(1, 2))

    one_pct_kva = loads.capacity_kva[rows, None].astype(np.float32) / 100
    heavy_kva = one_pct_kva * (limits.heavy_pct - ROUNDING_PCT)
    overload_kva = one_pct_kva * (limits.overload_pct + ROUNDING_PCT)
    phase_over = current_a > (overload_kva * loading.RATED_A_PER_KVA)[:, None]
    minutes = limits.heavy_minutes
    return (
        events(drawn_kva >= heavy_kva, clock, minutes).regroup(rows),
        events(drawn_kva > overload_kva, clock, minutes).regroup(rows),
        events(phase_over.reshape(-1, len(clock)), clock, minutes).regroup(np.repeat(rows, 3)),
        events((apparent_kva >= heavy_kva) & reverse, clock, minutes).regroup(rows),
    )


def _blank_loads(clocks: tuple[Clock | None, ...], areas: Areas) -> Loads:
    size, none = len(areas), Spans.join(())
    return Loads(
        clocks=clocks,
        doubts=np.full(size, "", object),
        coverage=np.zeros(size),
        peak_kva=np.full(size, np.nan),
        peak_at=np.full(size, "NaT", "datetime64[s]"),
        sustained_kva=np.full(size, np.nan),
        mean_kva=np.full(size, np.nan),
        peak_phase_a=np.full(size, np.nan),
        mean_a=np.full((size, 3), np.nan),
        power_factor=np.full(size, np.nan),
        capacity_kva=areas.values["capacity_kva"],
        heavy=none,
        overloaded=none,
        phase_overloaded=none,
        reverse_heavy=none,
    )
