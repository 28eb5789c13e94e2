"""Words and previews for what a sheet was taken for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from core import columns
from core.arrays import Array
from core.curves import DAY_S
from core.importing.cells import Cell, column_letters, text_of
from core.importing.findings import Fault, Findings
from core.importing.header import Header
from core.importing.layout import Layout
from core.importing.measures import Measure
from core.importing.points import MONTH_S, Points
from core.importing.precision import as_typed
from core.importing.readings import Piece, Readings
from core.importing.sources import PREVIEW_ROWS, Correction, Mapped, SourceColumn
from core.importing.stamps import stamp_text
from core.importing.vocabulary import match_any
from core.problems import Severity
from core.table import Column, Table
from core.tables import Kind

PREVIEW_COLUMNS = 320


def step_text(step_s: int) -> str:
    units = ((MONTH_S, "个月"), (DAY_S, "天"), (3600, "小时"), (60, "分钟"), (1, "秒"))
    return next(f"{step_s // size} {name}" for size, name in units if step_s % size == 0)


def layout_text(layout: Layout) -> str:
    header = layout.header
    rows = f"{header.top + 1}-{header.bottom}" if header.bottom > header.top + 1 else f"{header.bottom}"
    period = "" if layout.timing is None else "每月" if layout.timing.monthly else "每天"
    if layout.kind is not Kind.CURVES:
        shape = f"每个台区{period}一行"
    elif layout.points:
        shape = _points_text(layout.points[0])
    else:
        shape = "每个时刻一行"
    whose = f"按{layout.key}区分对象" if layout.key else "没有编号列，当作一个对象"
    return "；".join([f"表头在第 {rows} 行", shape, *[whose] * (layout.kind is Kind.CURVES)])


def _points_text(points: Points) -> str:
    if points.step_s >= DAY_S:
        return f"每 {step_text(points.step_s)}一列，共 {len(points.columns)} 列"
    side = "结束" if points.ends else "开始"
    return f"一天一行，每行 {len(points.columns)} 点，间隔 {step_text(points.step_s)}，时刻是每段的{side}"


def span_text(first_s: int, last_s: int) -> str:
    return f"{stamp_text(first_s)} 至 {stamp_text(last_s)}"


def report_assumed_units(measures: Iterable[Measure], findings: Findings) -> None:
    assumed = [
        f"{measure.header} 按 {measure.unit.name}"
        for measure in measures
        if measure.assumed and measure.unit and measure.name
    ]
    if assumed:
        message = f"没有写明单位的列：{'，'.join(assumed)}"
        findings.say(Fault(message, "如果不对，请在“数据”页更正单位", Severity.NOTE))


def likely_columns(header: Header, correction: Correction) -> tuple[SourceColumn, ...]:
    """For a table that is not understood yet: a start for the user's correction."""
    shown = []
    for column in Layout(header, [], correction).shown():
        found = match_any(column.header)
        mapped = correction.columns.get(column.header) or Mapped(found.term.name if found else "")
        shown.append(replace(column, name=mapped.name, unit=mapped.unit))
    return tuple(shown)


def raw_preview(head: Sequence[Sequence[Cell]]) -> Table:
    """As Excel would show it, with row numbers and column letters."""
    rows = head[:PREVIEW_ROWS]
    width = min(max(map(len, rows)), PREVIEW_COLUMNS)
    texts = np.full((len(rows), width), "", object)
    for number, row in enumerate(rows):
        texts[number, : len(row)] = [text_of(cell) for cell in row[:width]]
    lettered = (Column(column_letters(column), texts[:, column]) for column in range(width))
    return Table("原始内容", (Column("行", np.arange(1, len(rows) + 1)), *lettered))


def preview_of(data: dict[str, Array]) -> Table:
    shown = [(name, values[:PREVIEW_ROWS]) for name, values in list(data.items())[:PREVIEW_COLUMNS]]
    return Table("识别结果", tuple(_preview_column(name, values) for name, values in shown))


def _preview_column(name: str, values: Array) -> Column:
    if values.dtype.kind == "M":
        is_daily = (values.astype("M8[D]") == values)[~np.isnat(values)].all()
        return Column(name, values.astype("M8[M]" if name == columns.MONTH else "M8[D]" if is_daily else "M8[s]"))
    if values.dtype.kind != "f":
        return Column(name, np.array([text_of(cell) if cell == cell else "" for cell in values.tolist()], object))
    finite = values[np.isfinite(values)]
    exact = (decimals for decimals in range(4) if np.allclose(finite, finite.round(decimals), rtol=1e-6, atol=0))
    return Column(name, values.copy(), next(exact, 4))


def readings_preview(readings: Readings, key: str | None) -> Table:
    """The first readings, a row for each object and time."""
    firsts: dict[str, Piece] = {}
    for piece in readings.pieces:
        firsts.setdefault(piece.indicator, piece)
    series = {}
    for name, piece in list(firsts.items())[:PREVIEW_COLUMNS]:
        rows = slice(PREVIEW_ROWS // len(piece.offsets_s) + 1)
        owners = np.repeat(piece.owners[rows], len(piece.offsets_s)).tolist()
        seconds = (piece.seconds[rows, None] + piece.offsets_s).ravel().tolist()
        values = as_typed(piece.values.get()[rows]).ravel().tolist()
        series[name] = dict(zip(zip(owners, seconds, strict=True), values, strict=True))
    keys = sorted(set().union(*series.values()))[:PREVIEW_ROWS]
    data: dict[str, Array] = {key: readings.ids[[owner for owner, _ in keys]]} if key else {}
    data[columns.TIME] = np.array([seconds for _, seconds in keys], "M8[s]")
    return preview_of(data | {name: np.array([own.get(key, np.nan) for key in keys]) for name, own in series.items()})
