"""Power, false alarms and speed of the suspected-customer list, on simulated counties.

python -m tools.benchmarks.suspects [FIRST_SEED]
"""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from core import columns as col
from core.curves import Channel, Curves, Level
from core.measures.suspects import FALSE_ALARM_PCT, find_suspects
from core.progress import Progress
from core.tables import Tables
from tools.benchmarks.timing import best_of
from tools.simulator.billing import LossState, Theft
from tools.simulator.county import LOSS_STATE, THEFT, County, Plan, simulate_county

COUNTIES = 8
PLAN = Plan(areas=100, days=30, curve_days=1, theft_share=0.3)
# Thefts harder than the simulator's own: the share of its use that the meter misses, the first day, and how many.
PLANTED = {
    "meter misses 50 %": (0.5, 0, 1),
    "meter misses 25 %": (0.25, 0, 1),
    "meter misses 50 % from day 11": (0.5, 10, 1),
    "two meters miss 50 %": (0.5, 0, 2),
}
LARGEST = 10  # planted thieves are drawn from this many of a 台区's largest customers


def named(tables: Tables) -> dict[str, str]:
    """The 台区 of each customer that the evidence of the loss points at."""
    found = find_suspects(tables, Progress())
    assert found is not None
    return {one.customer_id: one.area_id for one in (*found.trackers, *(one for one in found.stopped if one.loss_rose))}


def clean_areas(county: County) -> set[str]:
    return set(county.key[col.AREA_ID][county.key[LOSS_STATE] == LossState.NORMAL])


def score(counties: Sequence[County]) -> Counter[str]:
    tally: Counter[str] = Counter()
    for county in counties:
        accused, clean = named(county.tables), clean_areas(county)
        found = find_suspects(county.tables, Progress())
        assert found is not None
        listed = {*accused, *(one.customer_id for one in found.stopped)}
        for customer, kind in zip(county.thefts[col.CUSTOMER_ID], county.thefts[THEFT], strict=True):
            tally.update({kind: 1, f"{kind} listed": customer in listed, f"{kind} named": customer in accused})
        innocent = {area for customer, area in accused.items() if customer not in set(county.thefts[col.CUSTOMER_ID])}
        tally["clean"] += len(clean)
        tally["clean alarms"] += len(innocent & clean)
        tally["innocent beside theft"] += len(innocent & set(county.thefts[col.AREA_ID]))
        tally["stops without a rise"] += len(listed - set(accused))
        tally["customers"] += found.customers
    return tally


def plant(
    county: County, missed: float, first_day: int, each: int, rng: np.random.Generator
) -> tuple[Tables, set[str]]:
    """Under-metering in every clean 台区. The power flow is unchanged: energy only moves from sales to loss."""
    energy, loss = _energy(county.tables), _loss(county.tables).copy()
    use_kwh = energy.channels[col.ENERGY_KWH].values.copy()
    thieves = set()
    for area in sorted(clean_areas(county)):
        rows = np.flatnonzero(energy.areas == area)
        for row in rng.choice(rows[np.argsort(-use_kwh[rows].sum(axis=1))[:LARGEST]], each, replace=False):
            hidden_kwh = use_kwh[row] * missed * (np.arange(use_kwh.shape[1]) >= first_day)
            use_kwh[row] -= hidden_kwh
            loss.loc[loss[col.AREA_ID] == area, col.SALES_KWH] -= hidden_kwh
            thieves.add(str(energy.ids[row]))
    curves = replace(energy, channels={col.ENERGY_KWH: Channel(np.arange(len(use_kwh)), use_kwh)})
    return Tables(loss=loss, curves=(curves,)), thieves


def enlarged(tables: Tables, customers: int) -> Tables:
    """Copies of a county side by side."""
    energy, loss = _energy(tables), _loss(tables)
    assert energy.areas is not None
    prefixes = [f"{copy:03d}" for copy in range(-(-customers // len(energy.ids)))]
    ids, areas = (np.concatenate([prefix + texts for prefix in prefixes]) for texts in (energy.ids, energy.areas))
    use_kwh = np.tile(energy.channels[col.ENERGY_KWH].values, (len(prefixes), 1))
    curves = Curves(Level.CUSTOMER, ids, energy.clock, {col.ENERGY_KWH: Channel(np.arange(len(ids)), use_kwh)}, areas)
    copies = [loss.assign(**{col.AREA_ID: prefix + loss[col.AREA_ID]}) for prefix in prefixes]
    return Tables(loss=pd.concat(copies, ignore_index=True), curves=(curves,))


def _energy(tables: Tables) -> Curves:
    return tables.curves_of(Level.CUSTOMER, col.ENERGY_KWH)[0]


def _loss(tables: Tables) -> pd.DataFrame:
    assert tables.loss is not None
    return tables.loss


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.1%})"


def report(counties: Sequence[County]) -> None:
    tally = score(counties)
    for kind in (Theft.PARTIAL, Theft.STOPPED):
        listed, with_evidence = (_share(tally[f"{kind} {how}"], tally[kind]) for how in ("listed", "named"))
        print(f"{kind}: listed {listed}; with the evidence of the loss {with_evidence}")
    print(
        f"clean areas with a false alarm: {_share(tally['clean alarms'], tally['clean'])}; stated {FALSE_ALARM_PCT} %"
    )
    thefts = sum(tally[kind] for kind in Theft)
    print(f"areas with theft where an innocent customer is named: {_share(tally['innocent beside theft'], thefts)}")
    print(f"stops with no rise in loss: {_share(tally['stops without a rise'], tally['customers'])} customers")
    rng = np.random.default_rng(0)
    for case, how in PLANTED.items():
        found = planted = wrong = 0
        for county in counties:
            tables, thieves = plant(county, *how, rng)
            accused = {customer for customer, area in named(tables).items() if area in clean_areas(county)}
            found, planted, wrong = (
                found + len(accused & thieves),
                planted + len(thieves),
                wrong + len(accused - thieves),
            )
        print(f"{case}: found {_share(found, planted)}, with {wrong} innocent")


def main() -> None:
    first_seed = int(sys.argv[1]) if len(sys.argv) > 1 else 701
    counties = [simulate_county(first_seed + number, PLAN) for number in range(COUNTIES)]
    report(counties)
    for customers in (30_000, 300_000):
        tables = enlarged(counties[0].tables, customers)
        print(f"{len(_energy(tables).ids):,} customers x 30 days: {best_of(lambda: named(tables)):.2f} s")  # noqa: B023


if __name__ == "__main__":
    main()
