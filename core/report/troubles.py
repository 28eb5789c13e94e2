"""Each 台区's problems, read from the analyses' own lists so that the report never disagrees with them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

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
_WEEKLY_HOURS_A_WEIGHT = 40  # so a 台区 that is always low comes before one with a deep dip
_OVERLOADED = "过载"
# How each problem's evidence begins, where that is not with its own name.
_OPENINGS: dict[Trouble, str | tuple[str, ...]] = {
    **dict.fromkeys((Trouble.HIGH_LOSS, Trouble.OVER_BAND, Trouble.NEGATIVE_LOSS), "线损率"),
    Trouble.NO_RATE: "线损不可算",
    Trouble.SUSPECT: "疑似用户",
    Trouble.HEAVY_LOAD: ("重载", _OVERLOADED),
}
_MOST_NAMED = 3


@dataclass(frozen=True)
class Finding:
    area: str
    trouble: Trouble
    weight: int
    evidence: str
    remedy: str


class _Row:
    """A table's row as the sheet shows it; a column that is absent is blank."""

    def __init__(self, table: Table, row: int) -> None:
        self._table, self._row = table, row

    def __getitem__(self, name: str) -> str:
        return self._table.column(name).text(self._row) if name in self._table else ""


def _rows(table: Table) -> Iterator[_Row]:
    return (_Row(table, row) for row in range(len(table)))


def find_troubles(results: Mapping[str, Result], suspects: Suspects | None) -> Iterator[Finding]:
    if "loss" in results:
        yield from _of_loss(results["loss"].table(loss.AREA_SHEET))
    if suspects is not None:
        yield from _of_suspects(suspects)
    if "voltage" in results:
        yield from _of_voltage(results["voltage"])


def evidence_among(lines: str, trouble: Trouble) -> str:
    """One problem's line in a 台区's evidence."""
    openings = _OPENINGS.get(trouble, trouble)
    return next((line for line in lines.splitlines() if line.startswith(openings)), "")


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
        evidence = f"{_excursion(row, Trouble.LOW_VOLTAGE, '最低')}{customers}；主要成因：{row[c.MAIN_CAUSE]}"
        weight = _GRADE_WEIGHTS[row[voltage.GRADE]] + int(float(row["每周时长(h)"]) // _WEEKLY_HOURS_A_WEIGHT)
        yield Finding(row[c.AREA_ID], Trouble.LOW_VOLTAGE, weight, evidence, row[voltage.ADVICE])
    for row in _rows(result.table(voltage.HIGH_AREAS)):
        evidence, weight = _excursion(row, Trouble.HIGH_VOLTAGE, "最高"), _GRADE_WEIGHTS[row[voltage.GRADE]] - 1
        yield Finding(row[c.AREA_ID], Trouble.HIGH_VOLTAGE, weight, evidence, row[voltage.ADVICE])
    for row in _rows(result.table(voltage.HEAVY)):
        evidence = (
            f"{row['类型']}：持续负载率 {row['持续负载率(%)']}%（瞬时最大 {row[voltage.PEAK_LOADING_PCT]}%），"
            f"累计 {float(row['重载时长(h)']):g} 小时"
        )
        weight = 4 if row["类型"] == _OVERLOADED else 2
        yield Finding(row[c.AREA_ID], Trouble.HEAVY_LOAD, weight, evidence, row[voltage.ADVICE])
    for row in _rows(result.table(voltage.IMBALANCE)):
        yield Finding(
            row[c.AREA_ID], Trouble.IMBALANCE, 1, f"三相不平衡度 {row[c.IMBALANCE_PCT]}%", row[voltage.ADVICE]
        )


def _excursion(row: _Row, trouble: Trouble, extreme: str) -> str:
    """The grade follows the sustained level, so that comes first."""
    return (
        f"{trouble}{row[voltage.GRADE]}：持续 {row['持续电压(V)']} V（瞬时{extreme} {row[f'{extreme}电压(V)']} V），"
        f"累计 {float(row[f'{trouble}时长(h)']):g} 小时"
    )
