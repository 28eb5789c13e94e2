"""What last period's report listed, and what staff typed into it."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from core import columns as c
from core.analyses.loss.names import AREA_SHEET
from core.analyses.voltage.sheets.names import HIGH_CUSTOMERS, LOW_AREAS, LOW_CUSTOMERS
from core.period import Period
from core.problems import Problem, Severity
from core.report import names as n
from core.report.names import Status, Trouble
from core.report.troubles import evidence_among
from core.tables import Tables, Workbook

_ENTRY = re.compile(rf"({'|'.join(Trouble)})(?:[(（]({'|'.join(Status)})[)）])?")
_CUSTOMER_SHEETS = {Trouble.LOW_VOLTAGE: LOW_CUSTOMERS, Trouble.HIGH_VOLTAGE: HIGH_CUSTOMERS}
_MOST_WITNESSES = 5
# Exports often run a day or two into the period before.
_MOST_OVERLAP = 0.25
_SAME_PERIOD = "上期报告的统计期与本期相同，对比只反映两次分析的差别"
_OVERLAP = "本期数据里还含有上期报告的日期，没有对比，只带入了填写的内容"
_ONE_PERIOD = "要看治理进展，请只导入本期的数据和上期报告"
_MIDNIGHT = re.compile(r"[ T]00:00(:00)?$")

Pair = tuple[str, Trouble]


@dataclass
class Previous:
    """`compared` is false when there is nothing to compare with; what was typed may still be carried over."""

    compared: bool = False
    caveat: str = ""  # why the comparison is missing, or shows no progress
    open: dict[Pair, str] = field(default_factory=dict)  # each problem's evidence
    witnesses: dict[Pair, list[str]] = field(default_factory=dict)  # the meters that showed a voltage problem most
    losses: pd.DataFrame | None = None  # supply and loss, by 台区
    typed: dict[str, dict[str, str]] = field(default_factory=dict)  # by 台区, then column
    verified: dict[str, str] = field(default_factory=dict)  # this period's 核实成因, by 台区
    stations: set[str] | None = None  # where only some 供电所's workbooks were given
    settings: dict[str, str] = field(default_factory=dict)  # as its 参数 sheet has them
    lists: list[pd.DataFrame] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def covers(self, station: str) -> bool:
        return self.compared and (self.stations is None or station in self.stations)


@dataclass(frozen=True, eq=False)
class _Report:
    book: Workbook
    last_day: np.datetime64  # NaT if not stated
    scope: str

    @property
    def listed(self) -> pd.DataFrame:
        return self.book.sheets[n.WORK_LIST]

    def columns(self, sheet: str, *names: str) -> pd.DataFrame:
        """A sheet that was deleted has no rows, and a column that was deleted is blank."""
        return self.book.sheets.get(sheet, pd.DataFrame()).reindex(columns=names)


def read_previous(tables: Tables, period: Period) -> Previous:
    """Of several reports, those of the latest earlier period: 供电所 workbooks of one period add up.

    One of this very period that only lies in the data folder is an earlier run of the same job. What was typed
    into it is kept, but comparing with it would call every problem 持续. So would comparing with one whose days are
    still among this period's data, and it would also average away a problem that has changed its sign.
    """
    previous, (first_day, last_day) = Previous(), period
    overlap_day = first_day + (last_day - first_day + 1) * _MOST_OVERLAP
    reports = [report for book in tables.previous if (report := _report_in(book, previous.problems))]
    reruns = [report for report in reports if overlap_day <= report.last_day <= last_day]
    earlier = [report for report in reports if not report.last_day >= overlap_day]
    latest = max((report.last_day for report in earlier if not np.isnat(report.last_day)), default=None)
    chosen = [report for report in earlier if latest is None or report.last_day == latest]
    if not chosen and reruns:
        chosen = [report for report in reruns if report.book.named and report.last_day == last_day]
        overlapping = any(report.last_day < last_day for report in reruns)
        previous.caveat = f"{_SAME_PERIOD}。" if chosen else f"{_OVERLAP}。{_ONE_PERIOD}。" * overlapping
    for report in (report for report in reports if report not in chosen or report in reruns):
        previous.problems.append(_remark(report, chosen, reruns, last_day))
    scopes = {report.scope for report in chosen}
    previous.compared, previous.stations = bool(chosen), None if n.WHOLE in scopes else scopes
    previous.lists = [report.listed for report in chosen]
    previous.open = {pair: evidence for report in chosen for pair, evidence in _open_problems(report).items()}
    previous.witnesses = {pair: meters for report in chosen for pair, meters in _witnesses(report).items()}
    for report in chosen:
        rows = report.columns(c.SETTINGS_SHEET, c.SETTING_NAME, c.SETTING_VALUE).to_numpy()
        previous.settings |= {name: _text(value) for name, value in rows}
    previous.losses = _losses(chosen) if chosen else None
    # A rerun has last period's entries already, and staff may have changed them since.
    previous.typed = _typed(chosen)
    for area, cells in _typed(reruns).items():
        previous.typed[area] = previous.typed.get(area, {}) | cells
    for report in reruns:
        rows = report.columns(LOW_AREAS, c.AREA_ID, c.VERIFIED_CAUSE).to_numpy()
        previous.verified |= {area: _text(cause) for area, cause in rows if _text(cause)}
    return previous


def _report_in(book: Workbook, problems: list[Problem]) -> _Report | None:
    listed, coverage = book.sheets.get(n.WORK_LIST), book.sheets.get(n.COVERAGE)
    if listed is None or c.AREA_ID not in listed or n.PROBLEMS not in listed:
        if book.named or listed is not None:
            message = f"这份工作簿缺少“{n.WORK_LIST}”表或其中的“{c.AREA_ID}”“{n.PROBLEMS}”列，无法用来对比"
            problems.append(Problem(message, "请使用没有删改表名和列名的月度报告", file=book.file))
        return None
    stated = {} if coverage is None or coverage.empty else coverage.iloc[0].to_dict()
    last_day = pd.to_datetime(pd.Series([stated.get(n.LAST_DAY)]), errors="coerce").to_numpy().astype("M8[D]")[0]
    return _Report(book, last_day, _text(stated.get(n.SCOPE)) or n.WHOLE)


def _remark(report: _Report, chosen: list[_Report], reruns: list[_Report], last_day: np.datetime64) -> Problem:
    file = report.book.file
    if report in chosen:
        return Problem(_SAME_PERIOD, "要看治理进展，请导入上一期的报告", file=file)
    if report.last_day == last_day:
        return Problem("这是本期先前生成的报告，只带入了其中填写的内容", severity=Severity.NOTE, file=file)
    if report in reruns:
        return Problem(_OVERLAP, _ONE_PERIOD, file=file)
    reason = "的统计期晚于本期" if report.last_day > last_day else "不是最近的一期"
    return Problem(f"这份报告{reason}，没有用作上期报告", file=file)


def _open_problems(report: _Report) -> dict[Pair, str]:
    return {
        (area, Trouble(trouble)): evidence_among(_text(evidence), Trouble(trouble))
        for area, problems, evidence in report.columns(n.WORK_LIST, c.AREA_ID, n.PROBLEMS, n.EVIDENCE).to_numpy()
        for trouble, status in _ENTRY.findall(_text(problems))
        if area and status != Status.RECOVERED
    }


def _witnesses(report: _Report) -> dict[Pair, list[str]]:
    """The first customers listed, which are the worst; failing those, the outlet."""
    found: dict[Pair, list[str]] = {}
    for trouble, sheet in _CUSTOMER_SHEETS.items():
        for area, customer in report.columns(sheet, c.AREA_ID, c.CUSTOMER_ID).to_numpy():
            found.setdefault((area, trouble), []).append(_text(customer))
    # A problem that could not be judged last period has no rows in those sheets.
    for area, trouble, meters in report.columns(n.TRACKING, c.AREA_ID, n.PROBLEMS, n.WITNESSES).to_numpy():
        if _text(meters):
            found[area, trouble] = _text(meters).split("、")
    pairs = (pair for pair in _open_problems(report) if pair[1] in _CUSTOMER_SHEETS)
    return {pair: found.get(pair, [n.OUTLET])[:_MOST_WITNESSES] for pair in pairs}


def _losses(reports: list[_Report]) -> pd.DataFrame:
    rows = pd.concat(report.columns(AREA_SHEET, c.AREA_ID, c.SUPPLY_KWH, c.LOSS_KWH) for report in reports)
    return rows.drop_duplicates(c.AREA_ID).set_index(c.AREA_ID).apply(pd.to_numeric, errors="coerce").dropna()


def _typed(reports: list[_Report]) -> dict[str, dict[str, str]]:
    typed: dict[str, dict[str, str]] = {}
    for row in (row for report in reports for row in report.listed.to_dict("records")):
        cells = typed.setdefault(row[c.AREA_ID], {})
        for column in n.TYPED:
            # The bureau and the 供电所 may each have typed in their own copy.
            if text := _text(row.get(column)):
                kept = cells[column].split("；") if column in cells else []
                cells[column] = "；".join([*kept, *(part for part in text.split("；") if part not in kept)])
    return typed


def _text(cell: object) -> str:
    if cell is None or cell is pd.NaT or cell != cell:
        return ""
    return f"{cell:.15g}" if isinstance(cell, float) else _MIDNIGHT.sub("", str(cell).strip())
