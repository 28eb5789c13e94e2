"""Every customer's energy by day, from daily readings or finer curves."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.arrays import Floats, Texts, Times
from core.curves import DAY_S, Curves, Level
from core.measures.customer_load import load_curves, load_kw
from core.measures.daily import Days
from core.progress import Tick
from core.tables import Tables

# A day with fewer of its readings than this has no total. With more, the few gaps take the day's mean.
COMPLETE_DAY = 0.95


@dataclass(frozen=True, eq=False)
class CustomerDays:
    ids: Texts
    names: Texts  # "" where unknown
    areas: Texts  # "" where unknown
    days: Times  # consecutive
    use_kwh: Floats  # customer x day; NaN is a day without a total


def customer_days(tables: Tables, most_days: int, tick: Tick) -> CustomerDays | None:
    """The last `most_days` days. None without daily or finer load. Where files overlap, the coarsest is believed."""
    sources = [curves for curves in load_curves(tables)[::-1] if curves.clock.step_s <= DAY_S]
    if not sources:
        return None
    last = max(curves.clock.days[-1] for curves in sources)
    first = max(min(curves.clock.days[0] for curves in sources), last - np.timedelta64(most_days - 1, "D"))
    days = np.arange(first, last + np.timedelta64(1, "D"))
    positions, ids = pd.factorize(np.concatenate([curves.ids for curves in sources]))
    use_kwh = np.full((len(ids), len(days)), np.nan, np.float32)
    done = 0
    for curves in sources:
        own = Days(curves.clock, COMPLETE_DAY)
        recent = own.dates >= first
        for block in curves.blocks():
            tick((done + block.rows.start) / len(positions))
            kw, _ = load_kw(block.values, curves.clock)
            totals_kwh = 24 * (kw if own.slots == 1 else own.mean(kw))[:, recent]
            cells = np.ix_(positions[done:][block.rows], np.searchsorted(days, own.dates[recent]))
            known_kwh = use_kwh[cells]
            use_kwh[cells] = np.where(np.isnan(known_kwh), totals_kwh, known_kwh)
        done += len(curves.ids)
    names, areas = _names_and_areas(tables.curves_of(Level.CUSTOMER), pd.Index(ids, dtype=object))
    return CustomerDays(np.asarray(ids, object), names, areas, days, use_kwh)


def _names_and_areas(everything: list[Curves], ids: pd.Index) -> tuple[Texts, Texts]:
    """From any of a customer's curves: the voltage export may name the 台区 that the energy export left out."""
    names, areas = np.full((2, len(ids)), "", object)
    for curves in everything:
        rows = ids.get_indexer(pd.Index(curves.ids, dtype=object))
        for known, given in ((names, curves.names), (areas, curves.areas)):
            if given is not None:
                stated = (rows >= 0) & (given != "")
                known[rows[stated]] = given[stated]
    return names, areas
