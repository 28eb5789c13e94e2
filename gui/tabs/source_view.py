"""One loaded table, or all of them together, as the 数据 tab shows them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from core.importing.sources import PREVIEW_ROWS, Source
from core.progress import Progress
from core.quality import quality_table
from core.table import Table, columns_of
from core.tables import Tables
from gui.pages import Page, Pages
from gui.session import Session
from gui.tables.view import TableView
from gui.tabs.mapping import MappingEditor
from gui.widgets import SPRING, Holder, button, column, label, panel, row
from gui.worker import Worker

UNUSED = "未使用"


class SourceView(QWidget):
    def __init__(self, title: str, about: str, pages: Sequence[Page], *tools: QWidget) -> None:
        super().__init__()
        self.pages = Pages(pages)
        heading = label(title, "heading", wrap=True)
        body = column(row(heading, *tools, grow=heading), label(about, wrap=True), self.pages.bar, spacing=6, margin=10)
        body.addWidget(self.pages, 1)
        self.setLayout(column(panel(body, "card")))


def one_source(source: Source, session: Session) -> SourceView:
    previews = (("读懂的数据", source.understood), ("原始内容", source.raw))
    pages: list[Page] = [(name, partial(_preview, table)) for name, table in previews if table is not None]
    if source.signature:
        pages.append(("更正识别", partial(_editor, source, session)))
    pages.append((f"问题 {len(source.problems):,}", lambda: TableView(quality_table(source.problems))))
    facts = (source.kind and f"识别为{source.kind}", source.layout, source.span, source.multiplier)
    about = "".join(f"{fact.rstrip('。')}。" for fact in facts if fact)
    return SourceView(source.title, about, pages, button("移除此表", lambda: session.remove(source), "link"))


def all_sources(session: Session) -> SourceView:
    sources, problems = session.sources, list(dict.fromkeys(session.tables.problems))
    pages: list[Page] = [
        ("识别结果", lambda: TableView(_overview(sources))),
        ("数据覆盖", lambda: _Coverage(session.tables)),
        (f"数据质量 {len(problems):,}", lambda: TableView(quality_table(problems))),
    ]
    return SourceView("全部数据", "请核对每张表的类型和时间范围。认错了，就在左侧选中它，点“更正识别”。", pages)


def _preview(table: Table) -> QWidget:
    return TableView(replace(table, note=f"只预览前 {PREVIEW_ROWS} 行。") if len(table) >= PREVIEW_ROWS else table)


def _editor(source: Source, session: Session) -> QWidget:
    editor = MappingEditor(source)
    editor.corrected.connect(lambda correction: session.correct(source, correction))
    return editor


def _overview(sources: Sequence[Source]) -> Table:
    data = {
        "表格": [source.title for source in sources],
        "识别为": [source.kind or UNUSED for source in sources],
        "行数": [source.rows for source in sources],
        "对象数": [source.objects for source in sources],
        "时间范围": [source.span for source in sources],
        "完整率(%)": [float("nan") if source.coverage_pct is None else source.coverage_pct for source in sources],
        "问题": [len(source.problems) for source in sources],
        "说明": [" ".join((source.layout, source.multiplier)) for source in sources],
    }
    return Table("识别结果", columns_of(data, decimals={"完整率(%)": 1}))


class _Coverage(Holder):
    """It reads every curve, so it is counted only when asked for."""

    def __init__(self, tables: Tables) -> None:
        super().__init__()
        self._say("正在统计…")
        self._worker = Worker(self)
        self._worker.failed.connect(self._say)
        self._worker.start(partial(_count_coverage, tables), lambda table: self.hold(TableView(table)))

    def _say(self, text: str) -> None:
        self.hold(panel(column(label(text, "faint", wrap=True), SPRING)))


def _count_coverage(tables: Tables, progress: Progress) -> Table:
    from core.importing.coverage import coverage_table

    return coverage_table(tables, progress)
