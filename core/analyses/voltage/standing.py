"""How each meter and each 台区 stands against one voltage limit: hours, depth and grade."""

from dataclasses import dataclass

import numpy as np

from core.analyses.voltage.limits import Limits
from core.analyses.voltage.meters import Side
from core.analyses.voltage.monitor import Survey
from core.analyses.voltage.sheets import names
from core.arrays import Array, Bools, Floats, Ints, Texts
from core.measures.clocks import HOUR_S
from core.measures.loading import ratio
from core.measures.voltages import ROUNDING_V

_WEEK_H, _DAY_H = 168, 24


@dataclass(frozen=True, eq=False)
class Standing:
    """Arrays have a row per 台区."""

    hit: Bools
    grades: Texts  # of those that are hit
    hours: Floats  # with an event at the outlet or at any customer
    weekly_hours: Floats
    events: Ints
    outlet_hours: Floats
    customers: Floats  # with events; NaN where no customer is watched
    customer_hours: Floats
    worst_meter: Ints  # with the worst reading, of those with events
    held_meter: Ints  # with the worst sustained level


@dataclass(frozen=True, eq=False)
class Watch:
    """How well each 台区 is seen."""

    judged: Bools  # by meter
    points: Floats  # meters that can be judged
    customers: Floats
    customer_share_pct: Floats
    step_minutes: Floats  # of its coarsest meter
    observed_h: Floats  # of its best-read meter


def by_area(survey: Survey, values: Array, counted: Bools | bool = True) -> Floats:
    """Sums of meters' values."""
    counted = counted & (survey.meters.areas >= 0)
    return np.bincount(survey.meters.areas[counted], values[counted], len(survey.areas)).astype(float)


def most_by_area(survey: Survey, values: Floats, counted: Bools | bool = True) -> Floats:
    counted = counted & (survey.meters.areas >= 0)
    most = np.full(len(survey.areas), np.nan)
    np.fmax.at(most, survey.meters.areas[counted], values[counted])
    return most


def watch_of(survey: Survey) -> Watch:
    meters = survey.meters
    judged = meters.judged(survey.limits)
    customers = by_area(survey, meters.is_customer, judged)
    return Watch(
        judged=judged,
        points=by_area(survey, judged),
        customers=customers,
        customer_share_pct=np.minimum(100 * ratio(customers, survey.areas.values["customers"]), 100),
        step_minutes=most_by_area(survey, meters.step_s / 60, judged),
        observed_h=most_by_area(survey, meters.valid_h, judged),
    )


def standing_of(survey: Survey, watch: Watch, side: Side) -> Standing:
    meters, size = survey.meters, len(survey.areas)
    spans = side.spans.regroup(meters.areas).merged()
    hours = spans.totals(size) / HOUR_S
    weekly_hours = per_week(hours, watch.observed_h)
    held_meter = _worst_meter(survey, side, side.held_v)
    unwatched = np.where(watch.customers > 0, 0, np.nan)
    return Standing(
        hit=hours > 0,
        grades=grades(side, np.append(side.held_v, np.nan)[held_meter], weekly_hours, survey.limits),
        hours=hours,
        weekly_hours=weekly_hours,
        events=spans.counts(size),
        outlet_hours=by_area(survey, side.hours, ~meters.is_customer),
        customers=by_area(survey, side.hit, meters.is_customer) + unwatched,
        customer_hours=by_area(survey, side.hours, meters.is_customer) + unwatched,
        worst_meter=_worst_meter(survey, side, side.extreme_v),
        held_meter=held_meter,
    )


def per_week(hours: Floats, observed_h: Floats) -> Floats:
    """Less than a day of readings counts as a day, so that one evening is not blown up into a week."""
    return np.minimum(hours * _WEEK_H / np.fmax(observed_h, _DAY_H), _WEEK_H)


def grades(side: Side, held_v: Floats, weekly_hours: Floats, limits: Limits) -> Texts:
    serious_v = limits.serious_low_v if side.sign < 0 else limits.serious_high_v
    deep = side.sign * (held_v - serious_v) > ROUNDING_V
    return np.select([deep, weekly_hours >= limits.frequent_hours], names.GRADES[:2], names.MILD).astype(object)


def _worst_meter(survey: Survey, side: Side, volts: Floats) -> Ints:
    """-1 for a 台区 with no event."""
    hit = np.flatnonzero(side.hit & (survey.meters.areas >= 0))
    hit = hit[np.argsort(-side.sign * volts[hit], kind="stable")]
    areas, first = np.unique(survey.meters.areas[hit], return_index=True)
    worst = np.full(len(survey.areas), -1)
    worst[areas] = hit[first]
    return worst
