"""Reads one file into parts: one for each sheet, with what it was taken for and what it holds."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from core import columns
from core.importing import describing
from core.importing.cells import HEAD_ROWS, Cell, Cells, Sheet, text_of
from core.importing.corrections import signature_of
from core.importing.findings import Fault, Findings
from core.importing.formats import open_sheets
from core.importing.frames import Records, RecordsCollector
from core.importing.header import Header, find_header
from core.importing.kinds import REPORT_PICTURES, REPORT_SHEETS, reservoir_sheet
from core.importing.layout import Layout
from core.importing.limits import COLUMNS
from core.importing.multipliers import apply_multipliers
from core.importing.readings import Readings, ReadingsCollector
from core.importing.recognition import Unrecognised, check_decimal_points, recognise, unrecognised
from core.importing.rows import RowReader
from core.importing.sources import Correction, Source, SourceColumn
from core.importing.storage import Spool
from core.importing.templates import NOTES_SHEET
from core.importing.titles import sheet_title
from core.importing.values import name_of
from core.importing.verbatim import Verbatim, is_unfilled, read_plant_sheet, read_report_sheet
from core.model import SUFFIX, Model, load_model
from core.problems import InputError, Problem, Severity, refusal
from core.progress import Progress
from core.tables import Kind

Head = list[list[Cell]]


@dataclass(frozen=True, eq=False)
class Part:
    source: Source
    records: Records | None = None
    readings: Readings | None = None
    verbatim: Verbatim | None = None
    model: Model | None = None
    is_blank: bool = False  # a header with nothing filled in under it

    @property
    def is_used(self) -> bool:
        return any((self.records, self.readings, self.verbatim, self.model))


@dataclass(frozen=True)
class Reading:
    """What the files of one job are read with."""

    corrections: Mapping[str, Correction]
    spool: Spool
    previews: bool = True
    named: frozenset[Path] = frozenset()  # given one by one, rather than found in a folder


def read_file(path: Path, reading: Reading, progress: Progress) -> list[Part]:
    """Raises InputError if the file is damaged or too large. A sheet that is only not understood is an unused part."""
    name = ""
    try:
        if path.suffix.casefold() == SUFFIX:
            return [Part(Source(path, layout="保存的模型"), model=load_model(path))]
        parts, is_template = [], False
        for sheet in open_sheets(path, progress):
            name, is_template = sheet.name, NOTES_SHEET in sheet.siblings[1:]
            parts += [] if is_template and name == NOTES_SHEET else _read_sheet(path, sheet, reading, progress)
            name = ""
    except InputError as error:
        raise InputError(*_placed(error.problems, path, name)) from error
    except FileNotFoundError as error:
        raise refusal("找不到这个文件", "请检查文件名和位置", file=str(path)) from error
    except OSError as error:
        raise refusal("无法读取：没有权限，或文件正被别的程序独占", "请关闭该程序后重试", file=path.name) from error
    except MemoryError as error:
        raise refusal("内存不足，读不完这个文件", "请关闭其他程序，或把文件分小一些", file=path.name) from error
    if not parts:
        raise refusal("文件是空的", "导出可能没有成功，请重新导出", file=path.name)
    if any(part.is_used for part in parts):
        parts = [
            part if part.is_used else _beside_others(part) for part in parts if not (is_template and part.is_blank)
        ]
    return parts


def _placed(problems: Iterable[Problem], path: Path, sheet: str) -> tuple[Problem, ...]:
    return tuple(replace(problem, file=problem.file or path.name, sheet=problem.sheet or sheet) for problem in problems)


def _beside_others(part: Part) -> Part:
    """A sheet of notes in a useful workbook is nothing to mend."""
    problems = tuple(
        replace(problem, severity=Severity.NOTE, remedy="") if problem.severity is Severity.WARNING else problem
        for problem in part.source.problems
    )
    return Part(replace(part.source, problems=problems))


def _read_sheet(path: Path, sheet: Sheet, reading: Reading, progress: Progress) -> list[Part]:
    is_report = set(sheet.siblings) >= REPORT_SHEETS
    first = None if is_report and sheet.name.startswith(REPORT_PICTURES) else next(sheet.chunks, None)
    head = first.rows(0, HEAD_ROWS) if first else []
    if first is None or not any(head):
        return []
    if max(map(len, head)) > COLUMNS:
        raise refusal(f"有 {max(map(len, head)):,} 列，超过 {COLUMNS:,} 列的上限", "请只保留需要分析的列")
    chunks, findings = chain([first], sheet.chunks), Findings(path.name, sheet.name)
    source = Source(path, sheet.name, raw=describing.raw_preview(head) if reading.previews else None)
    if is_report:
        return [_read_report(source, head, chunks, findings, path in reading.named)]
    try:
        check_decimal_points(head)
        header = find_header(head)
    except InputError as error:
        return [_unused(source, error)]
    if header is None:
        return [_unused(source, unrecognised("找不到表头和它下面的数字", "表格需要一行列名，至少两列"))]
    header = replace(header, preamble=(*header.preamble, *sheet_title(sheet)))
    points = {column for run in header.points for column in run.columns}
    # The points' own headers are dates in some exports, which differ from month to month.
    names = [name for column, name in enumerate(header.names) if column not in points]
    signature = signature_of(names + [f"{run.group}{run.label}/{run.step_s}" for run in header.points])
    correction = reading.corrections.get(signature)
    source = replace(source, signature=signature, correction=correction)
    correction = correction or Correction()
    source = replace(source, columns=describing.likely_columns(header, correction))
    if correction.ignored or (sheet.hidden and not correction.kind):
        why = "已按更正忽略这张表" if correction.ignored else "这是隐藏的工作表"
        return [_unused(source, unrecognised(why, "要使用它，请在“数据”页指定类型"))]
    plant_sheet = reservoir_sheet(sheet.name or path.stem, header, head, correction.kind is Kind.RESERVOIR)
    if correction.kind is Kind.RESERVOIR or (plant_sheet and not correction.kind):
        return _read_plant(source, plant_sheet, header, chunks, findings)
    if not any(head[header.bottom :]):
        return [_blank(source, "只有表头，没有数据", "请检查查询条件后重新导出，或先填写数据")]
    try:
        layout = recognise(header, head, correction, findings)
    except InputError as error:
        return [_unused(source, error)]
    return [_read_rows(source, layout, chunks, findings, reading, progress)]


def _unused(source: Source, error: InputError) -> Part:
    severity = Severity.WARNING if isinstance(error, Unrecognised) else Severity.ERROR
    problems = tuple(replace(problem, severity=severity) for problem in error.problems)
    layout = f"没有使用：{problems[0].message}"
    return Part(replace(source, layout=layout, problems=_placed(problems, source.path, source.sheet)))


def _blank(source: Source, message: str, remedy: str) -> Part:
    return replace(_unused(source, unrecognised(message, remedy)), is_blank=True)


def _read_rows(
    source: Source, layout: Layout, chunks: Iterator[Cells], findings: Findings, reading: Reading, progress: Progress
) -> Part:
    reader = RowReader(layout, findings)
    collector = ReadingsCollector(reader, reading.spool) if layout.kind is Kind.CURVES else RecordsCollector(reader)
    source = replace(source, columns=layout.shown())
    rows = 0
    for batch in reader.batches(chunks):
        collector.add(batch)
        rows += len(batch.lines)
    if not rows:
        found = [problem for problem in findings.problems() if problem.severity is not Severity.NOTE]
        return _unused(source, InputError(*found) if found else unrecognised("只有表头，没有数据", "请重新导出"))
    if garbled := [text for texts in reader.texts.values() for text in texts if "\ufffd" in text]:
        findings.say(Fault(f"有 {len(garbled):,} 个编号或名称含乱码（如“{garbled[0]}”）", "请用同一种编码重新导出"))
    source = replace(source, kind=layout.kind, layout=describing.layout_text(layout), rows=rows)
    if isinstance(collector, RecordsCollector):
        describing.report_assumed_units(layout.measures, findings)
        part = _records_part(source, collector.finish(), reading)
    else:
        part = _readings_part(source, layout, collector, findings, reading, progress)
    if not part.is_used:
        return part
    return replace(part, source=replace(part.source, problems=findings.problems()))


def _records_part(source: Source, records: Records, reading: Reading) -> Part:
    frame = records.frame
    numbers = frame.select_dtypes(float).to_numpy()
    if records.kind is Kind.LOSS and not numbers.size:
        return _unused(replace(source, kind=None), unrecognised("表里没有数字，无法分析", "请检查供电量、售电量等列"))
    if frame.empty:
        return _unused(replace(source, kind=None), unrecognised("没有一行填了成因", "请先填写现场核实的成因"))
    times = frame.select_dtypes("datetime").dropna().to_numpy().astype(np.int64)
    preview = {str(name): values.to_numpy() for name, values in frame.head(HEAD_ROWS).items()}
    source = replace(
        source,
        rows=len(frame),
        objects=frame[columns.AREA_ID].nunique(),
        span=describing.span_text(times.min(), times.max()) if times.size else "",
        coverage_pct=100 * float(np.isfinite(numbers).mean()) if numbers.size else None,
        understood=describing.preview_of(preview) if reading.previews else None,
    )
    return Part(source, records=records)


def _readings_part(
    source: Source,
    layout: Layout,
    collector: ReadingsCollector,
    findings: Findings,
    reading: Reading,
    progress: Progress,
) -> Part:
    readings, multiplier = apply_multipliers(collector.finish(), layout.correction.multiply, findings, progress)
    known = {column.header for column in source.columns}
    types = tuple(measure.shown for header, measure in collector.measures.items() if header not in known)
    source = replace(source, columns=source.columns + types)
    if not readings.pieces:
        return _unused(replace(source, kind=None), unrecognised("表里没有数字，无法分析", "请检查导出的内容"))
    describing.report_assumed_units(collector.measures.values(), findings)
    count = sum(piece.count for piece in readings.pieces)
    if count < collector.cells:
        findings.say(Fault(f"有 {collector.cells - count:,} 个读数缺失，不会当作 0", severity=Severity.NOTE))
    distinct = {id(piece.seconds): piece for piece in readings.pieces}.values()
    source = replace(
        source,
        objects=len(readings.ids),
        span=describing.span_text(
            min(piece.seconds.min() + piece.offsets_s.min() for piece in distinct),
            max(piece.seconds.max() + piece.offsets_s.max() for piece in distinct),
        ),
        coverage_pct=100 * count / collector.cells,
        multiplier=multiplier,
        understood=describing.readings_preview(readings, layout.key) if reading.previews else None,
    )
    return Part(source, readings=readings)


def _verbatim_source(source: Source, sheet: Verbatim, layout: str, findings: Findings) -> Source:
    frame = sheet.frame
    preview = {str(name): values.to_numpy() for name, values in frame.head(HEAD_ROWS).items()}
    return replace(
        source,
        kind=sheet.kind,
        layout=layout,
        rows=len(frame),
        understood=describing.preview_of(preview),
        problems=findings.problems(),
    )


def _read_plant(source: Source, name: str, header: Header, chunks: Iterator[Cells], findings: Findings) -> list[Part]:
    if not name:
        return [_unused(source, refusal("认不出这是水库的哪一张表", "请按水库模板给工作表和各列命名"))]
    corrected = source.correction.columns if source.correction else {}
    shown = tuple(
        SourceColumn(text, corrected[text].name if text in corrected else text, corrected=text in corrected)
        for text in header.names
    )
    sheet = read_plant_sheet(name, header, [column.name for column in shown], chunks, findings)
    source = replace(source, columns=tuple(column for column in shown if column.header))
    if is_unfilled(sheet):
        return [_blank(source, f"“{name}”还没有填写", "请先填写数据")]
    return [Part(_verbatim_source(source, sheet, f"水库的“{name}”表", findings), verbatim=sheet)]


def _read_report(source: Source, head: Head, chunks: Iterator[Cells], findings: Findings, named: bool) -> Part:
    """A sheet of this program's own workbook. What staff verified in it also counts as labels."""
    tops = [number for number, row in enumerate(head) if sum(map(bool, row)) > 1] or [0]
    top = next((number for number in tops[:5] if columns.AREA_ID in head[number]), tops[0])  # staff may add titles
    header = Header(top, top + 1, tuple(text_of(cell).strip() for cell in head[top]), (), (), ())
    sheet = read_report_sheet(header, chunks, findings, named)
    frame, layout, records = sheet.frame, "本程序导出的工作簿", None
    if columns.VERIFIED_CAUSE in frame and columns.AREA_ID in frame:
        causes = frame[columns.VERIFIED_CAUSE].map(name_of)
        labels = frame[[columns.AREA_ID]].assign(**{columns.MAIN_CAUSE: causes}).set_axis(frame.index + top + 2)
        labels = labels[(labels != "").all(axis=1)]
        if len(labels):
            records = Records(findings.file, findings.sheet, Kind.LABELS, labels)
            layout += f"；其中 {len(labels):,} 个台区的{columns.VERIFIED_CAUSE}用作{Kind.LABELS}"
    return Part(_verbatim_source(source, sheet, layout, findings), records, verbatim=sheet)
