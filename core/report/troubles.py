"""Each 台区's problems, read from the analyses' own lists so that the report never disagrees with them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from core import columns as c
from core.analyses.loss import names as loss
from core.analyses.voltage.sheets import names as voltage
from core.measures.loss import Verdict
from core.measures.suspects import Suspects
from core.report.names import SUSPECTS, Trouble
from core.result import Result
from core.table import Table

# What a problem adds to its 台区's place in the list: safety and recoverable energy first.
_GRADE_WEIGHTS = {voltage.SERIOUS: 5, voltage.FREQUENT: 3, voltage.MILD: 2}
_OVERLOADED = "过载"
_MOST_NAMED = 3


@dataclass(frozen=True)
class Finding:
    area: str
    trouble: Trouble
    weight: int
    evidence: str
    remedy: str


@dataclass
class Troubles:
    found: list[Finding] = field(default_factory=list)
    # The 台区 shown to be free of each problem. Having no data shows nothing.
    cleared: dict[Trouble, set[str]] = field(default_factory=dict)


class _Row:
    """A table's row as the sheet shows it; a column that is absent is blank."""

    def __init__(self, table: Table, row: int) -> None:
        self._table, self._row = table, row

    def __getitem__(self, name: str) -> str:
        return self._table.column(name).text(self._row) if name in self._table else ""


def _rows(table: Table) -> Iterator[_Row]:
    return (_Row(table, row) for row in range(len(table)))


def find_troubles(results: Mapping[str, Result], suspects: Suspects | None) -> Troubles:
    troubles = Troubles()
    if "loss" in results:
        areas = results["loss"].table(loss.AREA_SHEET)
        troubles.found += _of_loss(areas)
        normal, within = (
            set(areas.where(*is_)[c.AREA_ID]) for is_ in ((loss.VERDICT, Verdict.NORMAL), (loss.OVER_BAND, "否"))
        )
        # A negative rate is a metering fault, and says nothing about what is really lost.
        within -= set(areas.where(loss.VERDICT, Verdict.NEGATIVE)[c.AREA_ID])
        troubles.cleared |= {Trouble.HIGH_LOSS: normal, Trouble.NEGATIVE_LOSS: normal, Trouble.OVER_BAND: within}
        troubles.cleared[Trouble.NO_RATE] = set(areas[c.AREA_ID][areas[loss.VERDICT] != Verdict.UNKNOWN])
        # Not being listed again clears no customer; the 台区's loss coming back to its band does.
        troubles.cleared[Trouble.SUSPECT] = within
    if suspects is not None:
        troubles.found += _of_suspects(suspects)
    if "voltage" in results:
        troubles.found += _of_voltage(results["voltage"])
        overview = results["voltage"].table(voltage.OVERVIEW)
        for trouble in (Trouble.LOW_VOLTAGE, Trouble.HIGH_VOLTAGE, Trouble.HEAVY_LOAD, Trouble.IMBALANCE):
            troubles.cleared[trouble] = set(overview.where(trouble.value, voltage.NORMAL)[c.AREA_ID])
    return troubles


def _of_loss(areas: Table) -> Iterator[Finding]:
    listed = (areas[loss.VERDICT] != Verdict.NORMAL) | (areas[loss.OVER_BAND] == "是")
    for row in _rows(areas.take(np.flatnonzero(listed))):
        area, verdict, advice = row[c.AREA_ID], row[loss.VERDICT], row[loss.ADVICE]
        rate = f"线损率 {row[c.LOSS_PCT]}%"
        if row[loss.EXPECTED_PCT] and verdict != Verdict.NEGATIVE:
            rate += f"，合理值 {row[loss.EXPECTED_PCT]}%"
        if is_over := row[loss.OVER_BAND] == "是":
            rate += f"，多损 {row[loss.EXCESS_KWH]} kWh"
        if verdict == Verdict.HIGH:
            yield Finding(area, Trouble.HIGH_LOSS, 3, rate, advice)
        elif verdict == Verdict.NEGATIVE:
            yield Finding(area, Trouble.NEGATIVE_LOSS, 1 if row[loss.REMARK] else 3, rate, advice)
        elif verdict == Verdict.UNKNOWN:
            yield Finding(area, Trouble.NO_RATE, 2, f"线损不可算：{row[loss.REMARK]}", advice)
        if is_over:
            yield Finding(area, Trouble.OVER_BAND, 5, rate, advice)


def _of_suspects(suspects: Suspects) -> Iterator[Finding]:
    by_area: dict[str, dict[str, None]] = {}
    for suspect in (*suspects.trackers, *(stopped for stopped in suspects.stopped if stopped.loss_rose)):
        by_area.setdefault(suspect.area_id, {})[suspect.customer_id] = None
    for area, customers in by_area.items():
        named = "、".join(list(customers)[:_MOST_NAMED]) + f" 等 {len(customers)} 户" * (len(customers) > _MOST_NAMED)
        yield Finding(area, Trouble.SUSPECT, 2, f"疑似用户 {named}", f"建议先核查“{SUSPECTS}”表所列用户的表计和接线")


def _of_voltage(result: Result) -> Iterator[Finding]:
    for row in _rows(result.table(voltage.LOW_AREAS)):
        customers = f"，涉及 {count} 户" if (count := row[voltage.LOW_CUSTOMER_COUNT]) not in ("", "0") else ""
        evidence = (
            f"低电压{row[voltage.GRADE]}：最低 {row['最低电压(V)']} V，累计 {float(row[voltage.LOW_HOURS]):g} 小时"
            f"{customers}；主要成因：{row[c.MAIN_CAUSE]}"
        )
        yield Finding(
            row[c.AREA_ID], Trouble.LOW_VOLTAGE, _GRADE_WEIGHTS[row[voltage.GRADE]], evidence, row[voltage.ADVICE]
        )
    for row in _rows(result.table(voltage.HIGH_AREAS)):
        evidence = f"过电压{row[voltage.GRADE]}：最高 {row['最高电压(V)']} V，累计 {float(row['过电压时长(h)']):g} 小时"
        weight = _GRADE_WEIGHTS[row[voltage.GRADE]] - 1
        yield Finding(row[c.AREA_ID], Trouble.HIGH_VOLTAGE, weight, evidence, row[voltage.ADVICE])
    for row in _rows(result.table(voltage.HEAVY)):
        evidence = (
            f"{row['类型']}：最大负载率 {row[voltage.PEAK_LOADING_PCT]}%，累计 {float(row['重载时长(h)']):g} 小时"
        )
        weight = 4 if row["类型"] == _OVERLOADED else 2
        yield Finding(row[c.AREA_ID], Trouble.HEAVY_LOAD, weight, evidence, row[voltage.ADVICE])
    for row in _rows(result.table(voltage.IMBALANCE)):
        yield Finding(
            row[c.AREA_ID], Trouble.IMBALANCE, 1, f"三相不平衡度 {row[c.IMBALANCE_PCT]}%", row[voltage.ADVICE]
        )
