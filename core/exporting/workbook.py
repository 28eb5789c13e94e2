"""A Result as a workbook: 概要, its tables and matrices, 图表, 数据质量 and 参数."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, cast

from xlsxwriter.exceptions import FileCreateError

from core import PRODUCT, columns
from core.charts import Matrix
from core.exporting.book import Book
from core.exporting.matrix_sheet import write_matrices
from core.exporting.native_charts import NativeCharts, drawable
from core.exporting.summary_sheet import CHARTS, SUMMARY, Notice
from core.exporting.table_sheet import write_table
from core.exporting.target import part_paths
from core.files import replacing
from core.progress import Cancelled, Progress
from core.quality import quality_table
from core.result import Origin, Result
from core.table import Table, columns_of


class _Watched:
    """Packing a large workbook takes seconds, and its writes are the only chance to cancel."""

    def __init__(self, stream: BinaryIO, progress: Progress) -> None:
        self._stream, self._progress = stream, progress
        self._abandoned = False

    def write(self, data: bytes) -> int:
        if self._abandoned:
            return 0
        try:
            self._progress.check()
        except Cancelled:
            self._abandoned = True
            raise
        return self._stream.write(data)

    def __getattr__(self, name: str) -> Any:
        # An abandoned zip still writes its index, whenever it is collected.
        return (lambda *_: 0) if self._abandoned else getattr(self._stream, name)


def write_workbook(result: Result, target: Path, progress: Progress) -> list[Path]:
    """Write the result, and each of its parts beside it. Returns the files."""
    results = [result, *(replace(part, origin=result.origin) for part in result.parts.values())]
    paths = [target, *part_paths(target, result.parts)]
    for each, path, step in zip(results, paths, progress.parts([1] * len(paths)), strict=True):
        _write_one(each, path, step.part(0.0, 1.0, f"写入 {path.name}"))
    return paths


def _write_one(result: Result, target: Path, progress: Progress) -> None:
    with replacing(target) as stream, TemporaryDirectory(prefix="gridsight-") as scratch:
        book = Book(cast(BinaryIO, _Watched(stream, progress)), scratch, result.title)
        try:
            _fill(book, result, progress.part(0.0, 0.85))
            book.workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            book.abandon()
        progress(1.0)


def _fill(book: Book, result: Result, progress: Progress) -> None:
    charts = NativeCharts(book)
    summary = Notice(book, SUMMARY, charts)
    summary.opening(result)
    drawn = [chart for chart in result.charts if drawable(chart)]
    for chart in drawn:
        if chart.headline:
            summary.chart(chart)
    for table in result.tables:
        if table.headline:
            summary.table(table)

    contents = _write_data_sheets(book, result, progress)
    if others := [chart for chart in drawn if not chart.headline]:
        gallery = Notice(book, CHARTS, charts)
        for chart in others:
            gallery.chart(chart)
        gallery.finish()
        contents.append((CHARTS, f"{len(others)} 张图，可直接复制到 Word。"))
    for table in (quality_table(result.problems), _settings_table(result.origin)):
        contents.append((write_table(book, table, progress.part(1.0, 1.0)), table.note))
    summary.contents(contents)
    summary.finish()
    charts.write_data(progress)


def _write_data_sheets(book: Book, result: Result, progress: Progress) -> list[tuple[str, str]]:
    """Returns each sheet's name and description."""
    tables = [table for table in result.tables if table.exported]
    stacks: dict[str, list[Matrix]] = {}
    for chart in result.charts:
        if isinstance(chart, Matrix) and chart.sheet:
            stacks.setdefault(chart.sheet, []).append(chart)
    sizes = [len(table) * len(table.visible) for table in tables]
    sizes += [sum(matrix.values.size for matrix in stack) for stack in stacks.values()]
    steps = progress.parts(sizes)
    contents = [(write_table(book, table, next(steps)), f"{len(table):,} 行。{table.note}") for table in tables]
    return contents + [
        (write_matrices(book, name, stack, next(steps)), stack[0].note) for name, stack in stacks.items()
    ]


def _settings_table(origin: Origin) -> Table:
    rows = [
        *origin.settings,
        *(("数据文件", "", name) for name in origin.files),
        *(("模型", "", name) for name in origin.models),
        ("分析", "", origin.analysis),
        ("程序版本", "", f"{PRODUCT} {origin.version}"),
        ("计算时间", "", origin.made_at),
    ]
    labels, names, values = zip(*rows, strict=True)
    data = {"项目": labels, columns.SETTING_VALUE: values, columns.SETTING_NAME: names}
    return Table(columns.SETTINGS_SHEET, columns_of(data), note="本次计算的全部参数、数据文件和程序版本。")
