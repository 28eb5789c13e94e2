"""The 供电所 side by side, and each one's first problems for 概要."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from core import columns as c
from core import keys
from core.analyses.loss import names as loss
from core.analyses.voltage.sheets import names as voltage
from core.charts import BarChart, Bars, Tone
from core.keys import Key
from core.report import names as n
from core.report.work_list import BRIEF, IS_OPEN, cure_pct
from core.result import Result
from core.table import Table, columns_of

AREA_COUNT, PROBLEM_COUNT, PROBLEM_PCT, CURE_PCT = "台区数", "问题台区数", "问题台区占比(%)", "治理率(%)"
_BORROWED = (
    ("loss", loss.STATION_SHEET, {c.LOSS_PCT: 2, loss.EXCESS_KWH: 0, "高损台区数": 0}),
    ("voltage", voltage.STATIONS, {"低电压台区数": 0, voltage.COMPLIANCE_PCT: 2}),
)
_MOST_CHARTED = 30


def station_table(areas: pd.DataFrame, work: Table, tracking: Table | None, results: Mapping[str, Result]) -> Table:
    """The largest share of problem 台区 first."""
    frame = areas.groupby(c.STATION).size().to_frame(AREA_COUNT)
    frame[PROBLEM_COUNT] = pd.Series(work[c.STATION][work[IS_OPEN]]).value_counts().reindex(frame.index, fill_value=0)
    frame[PROBLEM_PCT] = 100 * frame[PROBLEM_COUNT] / frame[AREA_COUNT]
    decimals = {PROBLEM_PCT: 1, CURE_PCT: 1}
    for key, sheet, wanted in _BORROWED:
        if (
            table := next((each for each in results[key].tables if each.name == sheet), None)
            if key in results
            else None
        ):
            sums = table.to_frame().replace({c.STATION: {"": n.NO_STATION}}).set_index(c.STATION)
            frame = frame.join(sums[list(wanted)].dropna(axis=1, how="all"))
            decimals |= wanted
    if tracking is not None:
        frame[CURE_PCT] = [cure_pct(tracking.where(c.STATION, station)) for station in frame.index]
    frame = frame.sort_values([PROBLEM_PCT, PROBLEM_COUNT], ascending=False, kind="stable").reset_index()
    note = "按问题台区占比从高到低排列。"
    return Table(n.STATIONS, columns_of(frame, decimals=decimals), keys.STATION, (c.STATION,), note, headline=True)


def worst_sentence(stations: Table) -> Iterator[str]:
    if len(stations) > 1 and stations[PROBLEM_COUNT][0]:
        rows = np.flatnonzero(stations[PROBLEM_COUNT] > 0)[: min(3, len(stations) - 1)]
        worst = (
            f"{stations[c.STATION][row]}（{stations[PROBLEM_COUNT][row]} 个，占 {stations[PROBLEM_PCT][row]:.1f}%）"
            for row in rows
        )
        yield f"问题台区占比最高的是{'、'.join(worst)}。"


def station_charts(stations: Table) -> Iterator[BarChart]:
    if len(stations) > 1 and loss.EXCESS_KWH in stations and np.nansum(stations[loss.EXCESS_KWH]) > 0:
        shown = stations.take(np.argsort(-stations[loss.EXCESS_KWH], kind="stable")[:_MOST_CHARTED])
        yield BarChart(
            title="各供电所可挽回的电量",
            headline=True,
            categories=tuple(shown[c.STATION]),
            value_label=loss.EXCESS_KWH,
            bars=(Bars("多损电量", shown[loss.EXCESS_KWH], Tone.BAD),),
            horizontal=True,
            keys=tuple(Key(keys.STATION, (name,)) for name in shown[c.STATION]),
        )


def first_problems(work: Table, station: str, count: int) -> Iterator[Table]:
    own = work.take(np.flatnonzero(work[IS_OPEN] & (work[c.STATION] == station)))
    if len(own):
        first = own.take(np.arange(min(count, len(own))))
        data = {
            c.AREA_ID: first[c.AREA_ID],
            **({c.AREA_NAME: first[c.AREA_NAME]} if any(first[c.AREA_NAME]) else {}),
            n.PROBLEMS: [text.replace("\n", "、") for text in first[n.PROBLEMS]],
            "主要依据": first[BRIEF],
        }
        who = "" if station == n.NO_STATION else f"{station}："
        name = f"{who}问题台区 {len(own)} 个" + f"，前 {count} 个" * (len(own) > count)
        yield replace(work, name=name, columns=columns_of(data), note="", headline=True, exported=False)
