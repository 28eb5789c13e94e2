"""Ledgers, line loss and cause labels: one sheet as a frame, and all sheets of a kind as one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core import columns
from core.arrays import Array
from core.curves import DAY_S
from core.importing import limits
from core.importing.clocks import STRAY, plausible_span
from core.importing.findings import Fault, Findings
from core.importing.numbers import converted
from core.importing.rows import Batch, RowReader, completed_ratios
from core.importing.stamps import stamp_text
from core.importing.titles import named_period
from core.importing.vocabulary import in_usual_order
from core.problems import Problem, Severity, refusal
from core.tables import Kind

REPEATED = Fault("有 {n} 行与后面的行重复，只保留一份", severity=Severity.NOTE)
CLASHING = Fault(
    "有 {n} 行与后面的行是同一台区、同一时期，内容却不同；保留了最靠后的",
    "请删去错的一行；如果本是不同的时期，请加一列“数据日期”或“数据月份”",
)
UNLABELLED = Fault("有 {n} 行没有填成因，不作为标注", severity=Severity.NOTE)
COARSER = Fault("已有更细的线损数据，这张表的电量和线损率没有使用", "要用这张表，请先移除按日或按月的线损表")
_PERIODS = (columns.DATE, columns.MONTH)


@dataclass(frozen=True, eq=False)
class Records:
    """One sheet. The frame's index holds row numbers."""

    file: str
    sheet: str
    kind: Kind
    frame: pd.DataFrame
    period: str = ""  # 2026-06 or 2026-06-01, where only its title or name says so


def _label_columns(reader: RowReader, batch: Batch) -> dict[str, Array]:
    """The labels and time of a batch, under canonical names."""
    timing = reader.layout.timing
    found: dict[str, Array] = {}
    for name, codes in batch.codes.items():
        distinct, inverse = np.unique(codes, return_inverse=True)
        found[name] = np.array([reader.texts[name][code] for code in distinct.tolist()], object)[inverse]
    if timing:
        found[columns.MONTH if timing.monthly else columns.DATE] = batch.seconds.astype("M8[s]")
    if batch.ratios:
        found[columns.MULTIPLIER] = completed_ratios(batch.ratios)[columns.MULTIPLIER]
    return found


class RecordsCollector:
    def __init__(self, reader: RowReader) -> None:
        self._reader = reader
        self._parts: list[dict[str, Array]] = []
        self._lines: list[Array] = []
        self.cells = 0

    def add(self, batch: Batch) -> None:
        found = _label_columns(self._reader, batch)
        for measure, numbers in zip(self._reader.layout.measures, batch.numbers, strict=True):
            found[measure.name] = converted(numbers, measure, batch.lines, self._reader.findings)[:, 0]
        self._parts.append(found)
        self._lines.append(batch.lines)
        self.cells += len(batch.lines) * len(found)
        if self.cells > limits.FRAME_CELLS:
            raise refusal(f"超过 {limits.FRAME_CELLS:,} 个单元格的上限", "请缩短导出的时间范围")

    def finish(self) -> Records:
        layout, findings = self._reader.layout, self._reader.findings
        data = {name: np.concatenate([part[name] for part in self._parts]) for name in self._parts[0]}
        frame = pd.DataFrame(data, index=np.concatenate(self._lines))
        empty = [name for name in frame.select_dtypes(float) if frame[name].isna().all()]
        frame = frame.drop(columns=empty)
        if columns.AREA_ID in layout.guessed and columns.STATION in frame:
            frame = _namesakes_apart(frame)
        period = ""
        if layout.kind is Kind.LABELS:
            frame = _labelled(frame, findings)
        elif layout.timing:
            frame = _dated(frame, layout.timing.has_2400, findings)
        elif layout.kind is Kind.LOSS:
            period = named_period((*layout.header.preamble, findings.sheet, findings.file))
        return Records(findings.file, findings.sheet, layout.kind, frame, period)


def _namesakes_apart(frame: pd.DataFrame) -> pd.DataFrame:
    """Where names stand in for IDs, each 供电所 may have its own 1号变."""
    names, stations = frame[columns.AREA_ID], frame[columns.STATION]
    shared = stations.replace("", None).groupby(names).transform("nunique") > 1
    return frame.assign(**{columns.AREA_ID: names.mask(shared, stations + names)})


def _labelled(frame: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    further = [name for name in frame.columns if name.startswith(columns.OTHER_CAUSES)]
    if further:
        joined = ["、".join(filter(None, causes)) for causes in frame[further].to_numpy()]
        frame = frame.drop(columns=further).assign(**{columns.OTHER_CAUSES: joined})
    blank = (frame[columns.MAIN_CAUSE] == "").to_numpy()
    findings.add(UNLABELLED, frame.index.to_numpy()[blank])
    return frame[~blank]


def _dated(frame: pd.DataFrame, has_2400: bool, findings: Findings) -> pd.DataFrame:
    """With whole days or months, and without dates in the wrong year."""
    name = next(name for name in _PERIODS if name in frame)
    seconds = frame[name].to_numpy().astype(np.int64) - has_2400
    days, counts = np.unique(seconds // DAY_S, return_counts=True)
    first, last = plausible_span(days * DAY_S, counts)
    outside = (seconds < first) | (seconds > last)
    findings.add(STRAY, frame.index.to_numpy()[outside], examples=map(stamp_text, seconds[outside]))
    frame, dates = frame[~outside].drop(columns=name), seconds[~outside].astype("M8[s]").astype("M8[D]")
    if name == columns.MONTH or _are_months(dates):
        return frame.assign(**{columns.MONTH: dates.astype("M8[M]").astype("M8[s]")})
    return frame.assign(**{columns.DATE: dates.astype("M8[s]")})


def _are_months(dates: Array) -> bool:
    """The first days of several months stand for those months."""
    months = dates.astype("M8[M]")
    return bool(len(dates) and (months == dates).all() and months.min() < months.max())


def stack(sources: Sequence[Records]) -> tuple[pd.DataFrame | None, list[Problem]]:
    """One row for each key. Sheets with different columns complete each other."""
    sources = [source for source in sources if len(source.frame)]
    if not sources:
        return None, []
    findings = [Findings(source.file, source.sheet) for source in sources]
    sources = _with_named_periods(sources, findings)
    dates = [source.frame[columns.DATE].to_numpy() for source in sources if columns.DATE in source.frame]
    if dates and sources[0].kind is Kind.LOSS and _are_months(np.concatenate(dates)):
        sources = [replace(each, frame=each.frame.rename(columns={columns.DATE: columns.MONTH})) for each in sources]
    period = next(([name] for name in _PERIODS if any(name in source.frame for source in sources)), [])
    fine = {
        number: source.frame
        for number, source in enumerate(sources)
        if source.kind is Kind.LABELS or all(name in source.frame for name in period)
    }
    frame = _merged(fine, [columns.AREA_ID, *period], findings)
    for number, source in enumerate(sources):
        if number not in fine:
            frame = _with_factors(frame, number, source.frame, findings)
    texts = [name for name in frame.columns if frame[name].dtype.kind not in "fM"]
    frame = frame.fillna(dict.fromkeys(texts, "")).astype(dict.fromkeys(texts, "str"))
    problems = [problem for found in findings for problem in found.problems()]
    return frame[in_usual_order(list(frame.columns))], problems


def _with_named_periods(sources: list[Records], findings: list[Findings]) -> list[Records]:
    """Tables with no dates are one period, unless their titles or names tell apart rows of the same 台区."""
    ids = [set(source.frame[columns.AREA_ID]) for source in sources if source.period]
    if len({source.period for source in sources} - {""}) < 2 or len(set().union(*ids)) == sum(map(len, ids)):
        return sources

    def dated(source: Records, found: Findings) -> Records:
        found.say(Fault(f"表里没有日期，已按标题、工作表名或文件名当作 {source.period} 的数据", severity=Severity.NOTE))
        name = columns.DATE if source.period.count("-") > 1 else columns.MONTH
        return replace(source, frame=source.frame.assign(**{name: np.datetime64(source.period, "s")}))

    return [dated(source, found) if source.period else source for source, found in zip(sources, findings, strict=True)]


def _merged(frames: dict[int, pd.DataFrame], keys: list[str], findings: list[Findings]) -> pd.DataFrame:
    frame = pd.concat(frames)  # indexed by source and row
    shared = frame.duplicated(keys, keep=False).to_numpy()
    if shared.any():
        twins = frame[shared].replace("", None)
        groups = twins.groupby(keys, dropna=False, sort=False)
        given, kept = twins.drop(columns=keys), groups.transform("last")
        clashes = (given.notna() & (given != kept)).any(axis=1).to_numpy()
        so_far = given.notna().groupby(groups.ngroup().to_numpy()).cumsum()
        overlap = given.notna() & (so_far < groups.transform("count"))
        figures = overlap[given.select_dtypes(float).columns]
        repeats = (figures if figures.shape[1] else overlap).any(axis=1)
        numbers, lines = (twins.index.get_level_values(level).to_numpy() for level in (0, 1))
        for number in np.unique(numbers):
            findings[number].add(CLASHING, lines[(numbers == number) & clashes])
            findings[number].add(REPEATED, lines[(numbers == number) & repeats.to_numpy() & ~clashes])
        frame = pd.concat([frame[~shared], groups.last().reset_index()])
    return frame.sort_values(keys, ignore_index=True)


def _with_factors(frame: pd.DataFrame, number: int, coarse: pd.DataFrame, findings: list[Findings]) -> pd.DataFrame:
    """A month's voltage or radius holds for each of its days; its energy does not."""
    totals = [name for name in coarse.columns if name.endswith(("(kWh)", columns.LOSS_PCT))]
    totals = [name for name in totals if name != columns.THEORETICAL_LOSS_PCT]
    if totals:
        findings[number].say(COARSER)
    keys = [columns.AREA_ID]
    if columns.MONTH in coarse:
        keys.append(columns.MONTH)
        frame = frame.assign(**{columns.MONTH: frame[columns.DATE].to_numpy().astype("M8[M]").astype("M8[s]")})
    factors = [name for name in coarse.columns if name not in totals and name not in frame]
    return frame.merge(_merged({number: coarse[keys + factors]}, keys, findings), "left", keys).drop(columns=keys[1:])
