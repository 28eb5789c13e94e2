"""The single analyses' own sheets, as the report repeats them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from core import columns as c
from core.analyses.loss import names as loss
from core.analyses.voltage.sheets import names as voltage
from core.report.members import MEMBERS
from core.report.names import NO_STATION
from core.result import Result
from core.table import Table

# Sheets on how a model was fitted stay with the single analyses.
_SHEETS = {
    "loss": (loss.AREA_SHEET, loss.STATION_SHEET, loss.FEEDER_SHEET),
    "voltage": (
        *(voltage.LOW_AREAS, voltage.LOW_CUSTOMERS, voltage.HIGH_AREAS, voltage.HIGH_CUSTOMERS),
        *(voltage.COMPLIANCE, voltage.HEAVY, voltage.IMBALANCE, voltage.UNMONITORED, voltage.STATIONS),
    ),
    "trend": ("跨对象汇总", "关联规则"),
    "customers": ("群组特征", "负荷类型", "客户分群"),
    "reservoir": ("方案对比", "水位控制表"),
}
# A report is sent by mail and printed: past this, lists of every customer or rule are left to their analyses.
MOST_ROWS = 20_000
_ALWAYS = ("loss", "voltage")


def borrowed_tables(results: Mapping[str, Result], verified: Mapping[str, str]) -> Iterator[Table]:
    """Not shown in the window, where each analysis has them on its own pages."""
    for key, table in _wanted(results):
        if key in _ALWAYS or len(table) <= MOST_ROWS:
            yield replace(_with_verified(table, verified), shown=False, headline=False)


def omission_sentences(results: Mapping[str, Result]) -> Iterator[str]:
    titles = {member.key: member.title for member in MEMBERS}
    for key, table in _wanted(results):
        if key not in _ALWAYS and len(table) > MOST_ROWS:
            yield f"“{table.name}”表有 {len(table):,} 行，未放入本报告，可在“{titles[key]}”中单独导出。"


def of_station(table: Table, station: str) -> Table:
    return table.take(np.flatnonzero(np.isin(table[c.STATION], [station, *[""] * (station == NO_STATION)])))


def _with_verified(table: Table, verified: Mapping[str, str]) -> Table:
    if c.VERIFIED_CAUSE not in table:
        return table
    causes = np.array([verified.get(area, "") for area in table[c.AREA_ID]], object)
    columns = (replace(each, values=causes) if each.name == c.VERIFIED_CAUSE else each for each in table.columns)
    return replace(table, columns=tuple(columns))


def _wanted(results: Mapping[str, Result]) -> Iterator[tuple[str, Table]]:
    for key, result in results.items():
        by_name = {table.name: table for table in result.tables}
        yield from ((key, by_name[name]) for name in _SHEETS[key] if name in by_name)
