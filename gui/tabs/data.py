"""数据: bring files in, and see what each was taken for."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget, QWidget

from core.analysis import Analysis
from core.charts import Tone
from core.importing.sources import SUFFIXES
from core.problems import Severity
from core.progress import Progress
from core.tables import Kind
from gui import dialogs
from gui.session import Session
from gui.sidebar import Sidebar
from gui.tabs.source_view import UNUSED, all_sources, one_source
from gui.widgets import SPRING, Banner, Holder, button, column, label, panel, row

_WHAT_TO_BRING = (
    "台区档案、台区日线损、配变曲线、用户电压曲线、用户电量……\n"
    "系统导出的 Excel 或 CSV 原样放入即可，不用改表头，也不用删标题行和合计行。\n"
    "数据只在本机处理，不联网。"
)
_MOST_OFFERS = 3


class DataTab(QWidget):
    run_wanted = Signal(str)
    sample_wanted = Signal(str)
    clear_wanted = Signal()

    def __init__(self, session: Session, analyses: Sequence[Analysis[Any]]) -> None:
        super().__init__()
        self._session, self._analyses = session, analyses
        self.sidebar = Sidebar(250)
        self.sidebar.currentRowChanged.connect(self._show_current)
        self.shown, self.offers = Holder(), Holder()
        self.rejected = Banner("error")
        self.go = button("", lambda: self.run_wanted.emit(self._ready()[0].key), "primary")
        self.clear = button("清空", self.clear_wanted.emit)
        samples = self._menu_button("示例数据")
        for analysis in analyses:
            samples.menu().addAction(analysis.title, partial(self.sample_wanted.emit, analysis.key))
        templates = self._menu_button("空白模板")
        for kind in (kind for kind in Kind if kind is not Kind.PREVIOUS):
            templates.menu().addAction(kind, partial(self.save_template, kind))
        adders = (button("添加文件夹…", self.add_folder), button("添加文件…", self.add_files))
        self._stack = QStackedWidget()
        self._stack.addWidget(self._make_welcome())
        self._stack.addWidget(panel(row(self.sidebar, self.shown, spacing=10, grow=self.shown)))
        tools = row(*adders, samples, templates, self.clear, SPRING, self.go)
        self.setLayout(column(tools, self.rejected, self.offers, self._stack, margin=10, grow=self._stack))
        session.data_changed.connect(self._refresh)
        session.worker.busy_changed.connect(self.go.setDisabled)
        self._refresh()

    def add_files(self) -> None:
        kinds = f"表格 ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;所有文件 (*)"
        if paths := dialogs.choose_files(self, "添加文件", kinds):
            self._session.load(paths)

    def add_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "添加文件夹"):
            self._session.load([folder])

    def save_template(self, kind: Kind) -> None:
        if target := dialogs.choose_target(self, "保存空白模板", f"{kind}模板.xlsx", "Excel 工作簿"):
            self._session.start("保存模板", partial(_write_template, kind, target), self._session.exported.emit)

    def _make_welcome(self) -> QWidget:
        title, hint = label("把本月的文件夹或文件拖到这里", "title"), label(_WHAT_TO_BRING, "prose")
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.choose = button("选择文件夹…", self.add_folder, "primary")
        self.sample = button("用示例数据试一试", lambda: self.sample_wanted.emit(self._analyses[0].key))
        lines = (row(SPRING, *items, SPRING) for items in ([title], [hint], [self.choose, self.sample]))
        return panel(column(SPRING, *lines, SPRING, spacing=20), "drop")

    def _menu_button(self, text: str) -> QPushButton:
        made = button(text, role="menu")
        made.setMenu(QMenu(made))
        return made

    def _ready(self) -> list[Analysis[Any]]:
        tables = self._session.tables
        return [
            each for each in self._analyses if not each.lacks(tables) and (not each.routine or each.routine(tables))
        ]

    def _refresh(self) -> None:
        session, ready = self._session, self._ready()
        self._stack.setCurrentIndex(bool(session.sources))
        self.clear.setVisible(bool(session.sources))
        self.go.setVisible(bool(ready))
        if ready:
            self.go.setText(f"{'生成' if ready[0].routine else '开始'}{ready[0].title}")
        refused = [str(problem) for problem in session.rejected]
        more = [f"另有 {len(refused) - 3} 项，见“数据质量”。"] * (len(refused) > 3)
        self.rejected.say("\n".join([*refused[:3], *more]))
        offers = column()
        for offer in session.offers[:_MOST_OFFERS]:
            question = label(offer.text, "warning", wrap=True)
            offers.addLayout(row(question, button("按此对应", partial(session.join, offer)), grow=question))
        self.offers.hold(panel(offers))
        self.offers.setVisible(bool(session.offers))
        self._list_sources()

    def _list_sources(self) -> None:
        sources, kept = self._session.sources, self.sidebar.currentRow()
        same = self.sidebar.count() == len(sources) + 1
        self.sidebar.blockSignals(True)
        self.sidebar.clear()
        self.sidebar.set_entry(0, "全部数据", f"{len(sources)} 张表")
        for index, source in enumerate(sources, 1):
            grave = sum(problem.severity is not Severity.NOTE for problem in source.problems)
            status = f"{source.kind} · {source.rows:,} 行" if source.kind else UNUSED
            tone = Tone.WARNING if grave or not source.kind else Tone.GOOD
            self.sidebar.set_entry(index, source.title, status + f" · {grave} 项问题" * bool(grave), tone)
        self.sidebar.setCurrentRow(kept if same else 0)
        self.sidebar.blockSignals(False)
        self._show_current()

    def _show_current(self) -> None:
        session, index = self._session, self.sidebar.currentRow()
        if not session.sources:
            self.shown.hold(None)
        else:
            self.shown.hold(one_source(session.sources[index - 1], session) if index > 0 else all_sources(session))


def _write_template(kind: Kind, target: Path, _: Progress) -> list[Path]:
    from core.importing.templates import write_template

    write_template(kind, target)
    return [target]
