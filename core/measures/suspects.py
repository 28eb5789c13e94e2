"""Customers worth an inspection: those whose use tracks their 台区's lost kWh, and those that fell to zero.

These are statistical leads, not findings.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.algorithms.loss_tracking import LEAST_DAYS, find_matches, load_terms
from core.algorithms.partial_slopes import partial_slopes
from core.arrays import Floats, Ints, Times
from core.measures.customer_days import CustomerDays, customer_days
from core.measures.loss import daily_loss
from core.progress import Progress
from core.tables import Tables

FALSE_ALARM_PCT = 1.0
MOST_DAYS = 92
# Falling to zero: this many days of use, on most of the days read, and then this many zeros up to the last reading.
LEAST_USED_DAYS = 5
LEAST_ZERO_DAYS = 5
USED_SHARE = 0.6
# Below this a day's energy is zero, and below LEAST_USUAL_KWH a day a home was as good as empty before.
ZERO_KWH = 0.005
LEAST_USUAL_KWH = 1.0
# The loss has taken a customer's place if it rose by this share of what the customer used to use.
TAKEN_OVER = 0.3


@dataclass(frozen=True, eq=False)
class Suspect:
    """The series run over `Suspects.days`, with NaN for a missing day."""

    customer_id: str
    name: str
    area_id: str  # "" where unknown
    use_kwh: Floats
    lost_kwh: Floats  # of its 台区


@dataclass(frozen=True, eq=False)
class Tracker(Suspect):
    """Its 台区 loses more on the days when it uses more, beyond what load explains."""

    correlation: float  # after allowing for total load
    lost_per_kwh: float  # kWh lost for each kWh on its meter
    p_value: float  # after allowing for the number tested in its 台区
    unmetered_kwh: float  # an estimate, over the days that the fit used
    first_day: np.datetime64  # of those days; later than the period's where the loss stepped up
    day_count: int


@dataclass(frozen=True, eq=False)
class Stopped(Suspect):
    """It used energy, and has read zero ever since. Unless the loss rose, it has most likely just left."""

    first_zero_day: np.datetime64
    zero_days: int
    usual_kwh: float  # a day, before
    loss_rise_kwh: float  # a day, after allowing for total load; NaN where it cannot be judged
    loss_rose: bool  # beyond chance, and by enough to be this customer's energy
    unmetered_kwh: float  # an estimate; NaN unless the loss rose


@dataclass(frozen=True, eq=False)
class Suspects:
    """Both lists have the most unmetered energy first. The counts say why a list may be short."""

    trackers: tuple[Tracker, ...]
    stopped: tuple[Stopped, ...]
    days: Times
    false_alarm_pct: float  # at most this share of sound 台区 have a tracker, or a stop with `loss_rose`
    customers: int
    tested_customers: int
    tested_areas: int
    without_area: int  # customers not tested against loss, as no file gives their 台区,
    without_loss: int  # or their 台区 has no daily loss in the period,
    too_few_days: int  # or fewer than LEAST_DAYS days have both readings


def find_suspects(tables: Tables, progress: Progress, false_alarm_pct: float = FALSE_ALARM_PCT) -> Suspects | None:
    """Over the last MOST_DAYS days of customers' energy. None if no daily or finer energy is loaded."""
    customers = customer_days(tables, MOST_DAYS, progress.part(0.0, 0.3, "汇总用户日电量"))
    if customers is None:
        return None
    area, supply_kwh, lost_kwh = _area_days(tables, customers)
    has_loss = ~np.isnan(lost_kwh)
    shared_days = (has_loss[area] & ~np.isnan(customers.use_kwh)).sum(axis=1)
    tested = np.flatnonzero(shared_days >= LEAST_DAYS)

    alpha = false_alarm_pct / 100 / 2  # half for each list
    step = progress.part(0.3, 0.9, "比对用户电量与台区损耗")
    trackers = list(_trackers(customers, tested, area, supply_kwh, lost_kwh, alpha, step))
    stopped = list(
        _stopped(customers, area, supply_kwh, lost_kwh, alpha, progress.part(0.9, 1.0, "查找电量归零的用户"))
    )

    without_area, with_loss = int((customers.areas == "").sum()), int((has_loss.sum(axis=1)[area] > 0).sum())
    return Suspects(
        trackers=tuple(sorted(trackers, key=lambda one: -one.unmetered_kwh)),
        stopped=tuple(sorted(stopped, key=lambda one: (-np.nan_to_num(one.unmetered_kwh), -one.usual_kwh))),
        days=customers.days,
        false_alarm_pct=false_alarm_pct,
        customers=len(area),
        tested_customers=len(tested),
        tested_areas=len(np.unique(area[tested])),
        without_area=without_area,
        without_loss=len(area) - with_loss - without_area,
        too_few_days=with_loss - len(tested),
    )


def _area_days(tables: Tables, customers: CustomerDays) -> tuple[Ints, Floats, Floats]:
    """Each customer's row in the 台区 x day supply and loss. The last row is blank, for those with no 台区 there."""
    loss = None if tables.loss is None else daily_loss(tables.loss)
    ids = np.empty(0, object) if loss is None else loss.ids
    supply_kwh, lost_kwh = np.full((2, len(ids) + 1, len(customers.days)), np.nan)
    if loss is not None:
        _, ours, theirs = np.intersect1d(customers.days, loss.days, return_indices=True)
        supply_kwh[:-1, ours], lost_kwh[:-1, ours] = loss.supply_kwh[:, theirs], loss.lost_kwh[:, theirs]
    rows = pd.Index(ids, dtype=object).get_indexer(pd.Index(customers.areas, dtype=object))
    return np.where((rows < 0) | (customers.areas == ""), len(ids), rows), supply_kwh, lost_kwh


def _trackers(
    customers: CustomerDays,
    rows: Ints,
    area: Ints,
    supply_kwh: Floats,
    lost_kwh: Floats,
    alpha: float,
    progress: Progress,
) -> Iterator[Tracker]:
    for match in find_matches(customers.use_kwh[rows], area[rows], supply_kwh, lost_kwh, alpha, progress):
        row = rows[match.member]
        use_kwh, area_lost_kwh = customers.use_kwh[row].astype(float), lost_kwh[area[row]]
        yield Tracker(
            customers.ids[row],
            customers.names[row],
            customers.areas[row],
            use_kwh,
            area_lost_kwh,
            correlation=match.correlation,
            lost_per_kwh=match.slope,
            p_value=match.p_value,
            unmetered_kwh=float(min(match.slope * use_kwh[match.days].sum(), area_lost_kwh[match.days].sum())),
            first_day=customers.days[match.days][0],
            day_count=int(match.days.sum()),
        )


def _stopped(
    customers: CustomerDays, area: Ints, supply_kwh: Floats, lost_kwh: Floats, alpha: float, progress: Progress
) -> Iterator[Stopped]:
    rows, first_zero, usual_kwh = _falls(customers.use_kwh)
    own = area[rows]
    after = np.arange(len(customers.days)) >= first_zero[:, None]
    fit = partial_slopes(after * 1.0, lost_kwh[own], load_terms(supply_kwh[own]), ~np.isnan(lost_kwh[own]))
    rose = (fit.p_above(0.0) * np.bincount(own)[own] <= alpha) & (fit.slope >= TAKEN_OVER * usual_kwh)
    for position, row in enumerate(rows):
        progress.check()
        use_kwh = customers.use_kwh[row].astype(float)
        zero_days = int((use_kwh[first_zero[position] :] < ZERO_KWH).sum())
        unmetered_kwh = min(fit.slope[position], usual_kwh[position]) * zero_days
        yield Stopped(
            customers.ids[row],
            customers.names[row],
            customers.areas[row],
            use_kwh,
            lost_kwh[area[row]],
            first_zero_day=customers.days[first_zero[position]],
            zero_days=zero_days,
            usual_kwh=float(usual_kwh[position]),
            loss_rise_kwh=float(fit.slope[position]),
            loss_rose=bool(rose[position]),
            unmetered_kwh=float(unmetered_kwh) if rose[position] else np.nan,
        )


def _falls(use_kwh: Floats) -> tuple[Ints, Ints, Floats]:
    """The customers that fell to zero, the day when, and their mean daily use before. A gap is not a zero."""
    rows = np.flatnonzero((use_kwh < ZERO_KWH).sum(axis=1) >= LEAST_ZERO_DAYS)
    use_kwh = use_kwh[rows]
    used = use_kwh >= ZERO_KWH
    since_last_use = np.cumsum(used[:, ::-1], axis=1)[:, ::-1] == 0
    zeros = since_last_use & (use_kwh < ZERO_KWH)
    days_before = (~since_last_use & ~np.isnan(use_kwh)).sum(axis=1)
    usual_kwh = np.nansum(use_kwh, axis=1, dtype=float) / np.maximum(days_before, 1)
    regular = used.sum(axis=1) >= np.maximum(LEAST_USED_DAYS, USED_SHARE * days_before)
    fell = regular & (zeros.sum(axis=1) >= LEAST_ZERO_DAYS) & (usual_kwh >= LEAST_USUAL_KWH)
    return rows[fell], zeros[fell].argmax(axis=1), usual_kwh[fell]
