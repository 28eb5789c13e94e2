"""Gathers one 台区's curves onto one clock."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.algorithms.spans import Spans
from core.analyses.voltage.areas import transformer_curves
from core.analyses.voltage.case import Case, Load
from core.analyses.voltage.loads import read_transformers
from core.analyses.voltage.meters import Source, band_of
from core.analyses.voltage.monitor import Survey
from core.arrays import Ints
from core.curves import Clock
from core.measures.clocks import on_clock, readings_in, resolves, whole_days
from core.measures.voltages import UNKNOWN_PHASE, read_voltages
from core.progress import Progress

# A source, and the rows in it that belong to one 台区.
Part = tuple[Source, Ints]


def low_cases(survey: Survey, progress: Progress) -> Iterator[Case]:
    """Every low 台区, by ID. Each is read when it is asked for."""
    return cases_of(survey, survey.low_rows, progress)


def cases_of(survey: Survey, rows: Ints, progress: Progress) -> Iterator[Case]:
    """The 台区 in these rows of the survey, each of which must have a voltage curve that can be judged."""
    sources = [s for s in survey.meters.sources if resolves(s.curves.clock, survey.limits.event_minutes)]
    members = [_members(source, survey) for source in sources]
    loads = survey.loads.summaries()
    for done, row in enumerate(rows):
        progress(done / len(rows))
        parts = [(source, groups[row]) for source, groups in zip(sources, members, strict=True) if len(groups[row])]
        yield _case(survey, row, parts, loads[row])


def one_day(case: Case, day: np.datetime64) -> Case:
    """The case with only that day's curves."""
    slots = case.clock.days == day
    curves = ("outlet_v", "outlet_low", "current_a", "power_kw", "reactive_kvar", "customer_v", "customer_low")
    clock = replace(case.clock, times=case.clock.times[slots])
    return replace(case, clock=clock, **{name: getattr(case, name)[..., slots] for name in curves})


def _members(source: Source, survey: Survey) -> Sequence[Ints]:
    """The source's rows, 台区 by 台区."""
    areas = np.where(source.meters >= 0, survey.meters.areas[source.meters], -1)
    order = np.argsort(areas, kind="stable")
    return np.split(order, np.searchsorted(areas[order], np.arange(len(survey.areas))))[1:]


def _common_clock(survey: Survey, row: int, parts: Sequence[Part]) -> Clock:
    """As coarse as it must be for the outlet, the load and the customers to be read together."""
    outlets: list[Clock] = []
    customers: list[Clock] = []
    for source, rows in parts:
        (customers if survey.meters.is_customer[source.meters[rows[0]]] else outlets).append(source.curves.clock)
    load = survey.loads.clocks[row]
    finest = sorted(customers, key=lambda clock: clock.step_s)[:1]
    coarsest = max([*outlets, *finest, *([load] if load else [])], key=lambda clock: clock.step_s)
    return whole_days(coarsest, outlets + customers)


def _case(survey: Survey, row: int, parts: Sequence[Part], load: Load) -> Case:
    clock, limits = _common_clock(survey, row, parts), survey.limits
    pieces = []
    for source, rows in parts:
        own = source.curves.clock
        series = read_voltages(source.curves, rows, band_of(limits))
        in_event = Spans.runs(series.under(), readings_in(limits.event_minutes, own)).mask(series.volts.shape)
        moved = on_clock(series.volts, own, clock), on_clock(in_event, own, clock, blank=False)
        pieces.append((source.meters[rows][series.owners], series.phases, *moved))
    meters, phases, volts, low = map(np.concatenate, zip(*pieces, strict=True))
    is_customer = survey.meters.is_customer[meters]

    outlet_v, outlet_low = np.full((3, len(clock)), np.nan, np.float32), np.zeros((3, len(clock)), bool)
    for line in np.flatnonzero(~is_customer):
        target = slice(None) if phases[line] == UNKNOWN_PHASE else phases[line]
        outlet_v[target], outlet_low[target] = volts[line], low[line]

    believed = survey.loads.clocks[row] is not None and not survey.loads.doubts[row]
    sources = transformer_curves(survey.tables) if believed else []
    flows = read_transformers(clock, sources, survey.areas.ids[row : row + 1], limits)
    return Case(
        area_id=survey.areas.ids[row],
        clock=clock,
        outlet_v=outlet_v,
        outlet_low=outlet_low,
        current_a=flows.current_a[0],
        power_kw=flows.power_kw[0],
        reactive_kvar=flows.reactive_kvar[0],
        customer_ids=survey.meters.ids[meters[is_customer]],
        customer_phases=phases[is_customer],
        customer_v=volts[is_customer],
        customer_low=low[is_customer],
        nameplate=survey.areas.nameplate(row),
        load=load,
    )
