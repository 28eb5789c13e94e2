"""分析: run an analysis, read its result, export it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.analysis import Analysis
from core.charts import Tone
from core.files import legal_name
from core.result import Result
from gui import dialogs
from gui.later import dismantle
from gui.results.live import LiveChart
from gui.results.view import ResultView
from gui.session import Session
from gui.sidebar import Sidebar
from gui.tabs.models import ModelMenu
from gui.widgets import SPRING, Banner, Holder, button, column, label, panel, row


class AnalysisTab(QWidget):
    params_wanted = Signal(str)
    sample_wanted = Signal(str)

    def __init__(self, session: Session, analyses: Sequence[Analysis[Any]]) -> None:
        super().__init__()
        self._session, self._analyses = session, analyses
        self.sidebar = Sidebar()
        self._title = label(role="title")
        self._model_used = label(role="faint")
        self.stale = Banner("warning")
        self._models = ModelMenu(session, self)
        self._model_button = button("模型", role="menu")
        self._model_button.setMenu(self._models)
        self.run_button = button("开始分析", self.run, "primary")
        self.export_button = button("导出 Excel", lambda: self.export())
        adjust = button("调整参数", lambda: self.params_wanted.emit(self.analysis.key))
        tools = (self._model_used, self._model_button, adjust, self.export_button, self.run_button)
        self._stack = QStackedWidget()
        self._holders = {analysis.key: Holder(dismantle) for analysis in analyses}
        self.live = LiveChart()
        for page in (self._make_invitation(), self.live, *self._holders.values()):
            self._stack.addWidget(page)
        body = column(row(self._title, SPRING, *tools), self.stale, self._stack, grow=self._stack)
        self.setLayout(row(self.sidebar, body, spacing=10, margin=10, grow=body))
        self._refresh_sidebar()
        self.sidebar.setCurrentRow(0)
        changes = (session.data_changed, session.profile_changed, session.outcomes_changed)
        for signal in (self.sidebar.currentRowChanged, *changes):
            signal.connect(self._refresh)
        session.worker.busy_changed.connect(self.live.clear)
        session.worker.busy_changed.connect(self._refresh)
        session.worker.plotted.connect(self.live.add)
        self.live.started.connect(self._refresh)
        self._refresh()

    @property
    def analysis(self) -> Analysis[Any]:
        return self._analyses[self.sidebar.currentRow()]

    @property
    def view(self) -> ResultView | None:
        content = self._holders[self.analysis.key].content
        return content if isinstance(content, ResultView) else None

    def select(self, key: str) -> None:
        self.sidebar.setCurrentRow(list(self._holders).index(key))

    def run(self) -> None:
        self._session.run(self.analysis)

    def export(self, part: Result | None = None) -> None:
        """The whole result, or a detail or look-up taken from it."""
        whole = self._session.outcomes[self.analysis.key].result
        result = replace(part, origin=whole.origin) if part else whole
        name = f"{legal_name(result.title)}_{date.today():%Y%m%d}.xlsx"
        if target := dialogs.choose_target(self, "导出 Excel", name, "Excel 工作簿"):
            self._session.export(result, target)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _make_invitation(self) -> QWidget:
        self._about, self.readiness = label(role="prose", wrap=True), label(role="heading", wrap=True)
        for text in (self._about, self.readiness):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
            text.setFixedWidth(560)
        self.try_sample = button("用示例数据试一试", lambda: self.sample_wanted.emit(self.analysis.key))
        self._start = button("开始分析", self.run, "primary")
        lines = (
            row(SPRING, *items, SPRING) for items in ([self._about], [self.readiness], [self.try_sample, self._start])
        )
        self._invitation = panel(column(SPRING, *lines, SPRING, SPRING, spacing=18), "card")
        return self._invitation

    def _drop_old_views(self) -> None:
        for key, holder in self._holders.items():
            if isinstance(view := holder.content, ResultView) and view.outcome is not self._session.outcomes.get(key):
                holder.hold(None)

    def _build_view(self) -> None:
        """A result's view is built when it is first looked at."""
        if self.isVisible() and self.view is None and (outcome := self._session.outcomes.get(self.analysis.key)):
            view = ResultView(self.analysis, outcome, self._session)
            view.export_wanted.connect(self.export)
            self._holders[self.analysis.key].hold(view)

    def _refresh(self) -> None:
        self._refresh_sidebar()
        self._drop_old_views()
        self._build_view()
        session, analysis, view = self._session, self.analysis, self.view
        lacking, idle = analysis.lacks(session.tables), not session.worker.busy
        running = not idle and session.activity == analysis.title
        self._title.setText(analysis.title)
        self._about.setText(analysis.description)
        waiting = f"还缺少{'、'.join(lacking)}。请先在“数据”页导入。" if lacking else "数据已就绪。"
        self.readiness.setText("正在分析，请稍候…" if running else waiting)
        self.try_sample.setVisible(bool(lacking) and idle)
        self._start.setVisible(not lacking and idle)
        self.run_button.setText("重新分析" if view else "开始分析")
        self.run_button.setEnabled(not lacking and idle)
        self.export_button.setEnabled(view is not None and idle)
        self._models.serve(analysis)
        self._model_button.setVisible(bool(analysis.model_kinds))
        used = [model.name for model in analysis.models(session.tables)]
        self._model_used.setText(f"使用模型：{'、'.join(used)}" if used else "")
        reason = session.staleness(analysis)
        self.stale.say(f"{reason}，下面是之前的结果。点“重新分析”更新。" if reason and not running else "")
        shown = self._holders[analysis.key] if view else self._invitation
        self._stack.setCurrentWidget(self.live if self.live.points else shown)

    def _refresh_sidebar(self) -> None:
        for index, analysis in enumerate(self._analyses):
            self.sidebar.set_entry(index, analysis.title, *self._status(analysis))

    def _status(self, analysis: Analysis[Any]) -> tuple[str, Tone | None]:
        session = self._session
        if session.worker.busy and session.activity == analysis.title:
            return "正在分析…", Tone.GOOD
        if reason := session.staleness(analysis):
            return f"结果已过期：{reason}", Tone.WARNING
        if outcome := session.outcomes.get(analysis.key):
            return f"已完成 {outcome.result.origin.made_at[5:]}", Tone.GOOD
        lacking = analysis.lacks(session.tables)
        return (f"缺少{'、'.join(lacking)}", Tone.MUTED) if lacking else ("可以分析", None)
