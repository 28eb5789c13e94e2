"""问题台区: one ranked row per 台区, with each problem marked against last period."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core import columns as c
from core import keys
from core.analyses.loss import names as loss
from core.report import names as n
from core.report.names import Status, Trouble
from core.report.previous import Previous
from core.report.recovery import Recovery
from core.report.troubles import Finding
from core.result import Result
from core.table import Table, columns_of

IS_OPEN = "open"
BRIEF = "brief"
_FINDINGS = ("已核实，待整改", "已整改", "已列入改造计划", "数据或档案有误", "现场未发现问题")


@dataclass(frozen=True)
class Entry:
    """One problem of one 台区. `finding` is None for one that only last period had."""

    area: str
    trouble: Trouble
    status: Status | None
    finding: Finding | None = None
    doubt: str = ""  # why it is 无法判断

    def __str__(self) -> str:
        return f"{self.trouble}（{self.status}）" if self.status else self.trouble.value


def mark(found: Iterable[Finding], recovery: Recovery, previous: Previous, areas: pd.DataFrame) -> list[Entry]:
    stations = areas[c.STATION].to_dict()
    entries = {}
    for finding in found:
        pair = finding.area, finding.trouble
        is_new = Status.NEW if previous.covers(stations[finding.area]) else None
        entries[pair] = Entry(*pair, Status.LASTING if pair in previous.open else is_new, finding)
    for pair in previous.open.keys() - entries.keys():
        doubt = recovery.doubt(*pair, previous.witnesses.get(pair, ()))
        entries[pair] = Entry(*pair, Status.UNKNOWN if doubt else Status.RECOVERED, doubt=doubt)
    order = list(Trouble)
    return sorted(entries.values(), key=lambda entry: (entry.finding is None, order.index(entry.trouble), entry.area))


def work_list(entries: list[Entry], previous: Previous, areas: pd.DataFrame, results: Mapping[str, Result]) -> Table:
    by_area: dict[str, list[Entry]] = {}
    for entry in entries:
        by_area.setdefault(entry.area, []).append(entry)
    excess_kwh: dict[str, float] = {}
    if "loss" in results:
        rated = results["loss"].table(loss.AREA_SHEET)
        excess_kwh = dict(zip(rated[c.AREA_ID], rated[loss.EXCESS_KWH], strict=True))
    findings = {area: [entry.finding for entry in own if entry.finding] for area, own in by_area.items()}

    def place(area: str) -> tuple[float, float, bool, str]:
        weight = sum(finding.weight for finding in findings[area])
        return -weight, -np.nan_to_num(excess_kwh.get(area, 0)), _status(by_area[area]) == Status.RECOVERED, area

    ids = sorted(by_area, key=place)
    labels = areas.loc[ids]
    data = {
        c.AREA_ID: ids,
        n.RANK: np.arange(1, len(ids) + 1),
        **{name: labels[name] for name in (c.AREA_NAME, c.STATION)},
        **{name: labels[name] for name in (c.MANAGER,) if labels[name].any()},
        n.PROBLEMS: ["\n".join(map(str, by_area[area])) for area in ids],
        **({n.STATUS: [_status(by_area[area]) for area in ids]} if previous.compared else {}),
        loss.EXCESS_KWH: np.array([excess_kwh.get(area) or np.nan for area in ids], float),
        n.EVIDENCE: ["\n".join(dict.fromkeys(finding.evidence for finding in findings[area])) for area in ids],
        n.REMEDY: [_remedies(findings[area]) for area in ids],
        **{name: [previous.typed.get(area, {}).get(name, "") for area in ids] for name in n.TYPED},
        c.FEEDER: labels[c.FEEDER],
        IS_OPEN: np.array([bool(findings[area]) for area in ids], bool),
        BRIEF: [max(findings[area], key=lambda each: each.weight).evidence if findings[area] else "" for area in ids],
    }
    columns = columns_of(
        data,
        decimals={loss.EXCESS_KWH: 0},
        tones={n.STATUS: n.STATUS_TONES},
        choices={n.FINDING: _FINDINGS},
        hidden=[c.FEEDER, IS_OPEN, BRIEF, *[loss.EXCESS_KWH] * (not excess_kwh)],
    )
    others = "，本期已恢复或无法判断的排在最后" * (not all(findings.values()))
    note = f"每个台区一行，问题越多、越重越靠前{others}。最后三列由供电所填写，下期导入本报告时自动带入。"
    return Table(n.WORK_LIST, columns, keys.AREA, (c.AREA_ID,), note if ids else "本期的分析没有发现问题台区。")


def tracking_table(entries: list[Entry], previous: Previous, areas: pd.DataFrame) -> Table:
    marked = [entry for status in Status for entry in entries if entry.status is status]
    labels = areas.loc[[entry.area for entry in marked]]
    data = {
        c.AREA_ID: [entry.area for entry in marked],
        **{name: labels[name] for name in (c.AREA_NAME, c.STATION)},
        n.PROBLEMS: [entry.trouble for entry in marked],
        n.STATUS: [entry.status for entry in marked],
        "本期情况": [entry.finding.evidence if entry.finding else entry.doubt or "本期正常" for entry in marked],
        "上期情况": [previous.open.get((entry.area, entry.trouble), "") for entry in marked],
        n.OWNER: [previous.typed.get(entry.area, {}).get(n.OWNER, "") for entry in marked],
    }
    wanted = ["、".join(previous.witnesses.get((each.area, each.trouble), ())) * bool(each.doubt) for each in marked]
    data |= {n.WITNESSES: wanted} if any(wanted) else {}
    note = "每项问题一行。治理率 = 已恢复的问题数 ÷ 上期的问题数；无法判断的不算已恢复。"
    return Table(n.TRACKING, columns_of(data, tones={n.STATUS: n.STATUS_TONES}), keys.AREA, (c.AREA_ID,), note)


def cure_pct(tracking: Table) -> float:
    """治理率; NaN if last period had no problem."""
    before = int((tracking[n.STATUS] != Status.NEW).sum())
    return 100 * int((tracking[n.STATUS] == Status.RECOVERED).sum()) / before if before else np.nan


def _status(entries: list[Entry]) -> str:
    """A 台区 is 新增 only if none of its problems is an old one, and 已恢复 only if all are gone."""
    statuses = {entry.status for entry in entries}
    return next(
        (status for status in (Status.LASTING, Status.NEW, Status.UNKNOWN, Status.RECOVERED) if status in statuses), ""
    )


def _remedies(findings: list[Finding]) -> str:
    """Each once, since low voltage's often contains the one for imbalance; and of several, each under its problem."""
    kept: dict[Trouble, str] = {}
    for finding in findings:
        text = finding.remedy.rstrip("。")
        if text and not any(text in earlier for earlier in kept.values()):
            kept[finding.trouble] = text
    return "\n".join(f"【{trouble}】" * (len(kept) > 1) + text for trouble, text in kept.items())
