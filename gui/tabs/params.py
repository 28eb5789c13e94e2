"""参数: each analysis's generated form, and saved profiles."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.analysis import Analysis
from core.charts import Tone
from core.params import to_text
from core.problems import InputError
from core.profile import Profile, load_profile, save_profile
from gui import dialogs
from gui.forms import Form
from gui.session import Session
from gui.sidebar import Sidebar
from gui.widgets import SPRING, button, column, label, panel, row, scrolling


class ParamsTab(QWidget):
    run_wanted = Signal(str)

    def __init__(self, session: Session, analyses: Sequence[Analysis[Any]]) -> None:
        super().__init__()
        self._session, self._analyses = session, analyses
        self._forms: dict[str, Form] = {}
        self._pages: dict[str, QWidget] = {}
        self.sidebar = Sidebar()
        self._title, self._about = label(role="title"), label(role="faint", wrap=True)
        self._stack = QStackedWidget()
        self.defaults = button("恢复默认", lambda: self._apply({}))
        self.paper = button("论文设置", lambda: self._apply(dict(self.analysis.paper)))
        self.paper.setToolTip("改为论文中的方法和取值，供对比")
        go = button("开始分析", lambda: self.run_wanted.emit(self.analysis.key), "primary")
        tools = (self.defaults, self.paper, button("保存方案…", self.save), button("载入方案…", self.load), go)
        heading = column(row(self._title, SPRING, *tools), self._about, spacing=4)
        body = column(heading, self._stack, grow=self._stack)
        self.setLayout(row(self.sidebar, body, spacing=10, margin=10, grow=body))
        self._refresh_sidebar()
        self.sidebar.setCurrentRow(0)
        self.sidebar.currentRowChanged.connect(self.show_current)
        session.profile_changed.connect(self._refresh_sidebar)
        session.data_changed.connect(self._refresh_suggestions)

    @property
    def analysis(self) -> Analysis[Any]:
        return self._analyses[self.sidebar.currentRow()]

    @property
    def form(self) -> Form:
        return self._forms[self.analysis.key]

    def show_current(self) -> None:
        """Forms are built when first shown, which keeps them out of the window's start."""
        analysis = self.analysis
        if analysis.key not in self._forms:
            self._build(analysis)
        self._title.setText(analysis.title)
        self._about.setText(analysis.description)
        self.paper.setVisible(bool(analysis.paper) and not any(spec.is_group for spec in analysis.params.specs()))
        self._stack.setCurrentWidget(self._pages[analysis.key])

    def show_profile(self) -> None:
        for key, form in self._forms.items():
            form.show_values(self._session.profile.analyses.get(key, {}))

    def save(self) -> None:
        try:
            # Every value is written, so that the profile means the same if a later release changes a default.
            values = {each.key: self._all_values(each) for each in self._analyses}
            if path := dialogs.choose_target(self, "保存参数方案", "参数方案.json", "参数方案"):
                save_profile(Profile(values), path)
        except InputError as error:
            dialogs.tell(self, "参数方案没有保存", str(error))

    def load(self) -> None:
        if path := dialogs.choose_file(self, "载入参数方案", "参数方案 (*.json)"):
            try:
                profile = load_profile(path)
                for analysis in self._analyses:
                    profile.params(analysis)
            except InputError as error:
                dialogs.tell(self, "参数方案没有载入", str(error))
                return
            self._session.set_profile(profile)
            self.show_profile()

    def _all_values(self, analysis: Analysis[Any]) -> dict[str, Any]:
        groups = {spec.name for spec in analysis.params.specs() if spec.is_group}
        return self._session.profile.params(analysis).model_dump(mode="json", exclude=groups)

    def _build(self, analysis: Analysis[Any]) -> None:
        form = self._forms[analysis.key] = Form(analysis.params)
        form.suggest_from(self._session.tables)
        form.show_values(self._session.profile.analyses.get(analysis.key, {}))
        form.changed.connect(lambda: self._session.set_values(analysis.key, form.changes()))
        card = column(form, margin=16)
        if groups := [spec.label for spec in analysis.params.specs() if spec.is_group]:
            card.addWidget(label(f"{'、'.join(groups)}沿用各自的参数，请在左侧选择后修改。", "faint", wrap=True))
        page = self._pages[analysis.key] = scrolling(column(panel(card, "card"), SPRING))
        self._stack.addWidget(page)

    def _apply(self, values: dict[str, Any]) -> None:
        self.form.show_values(values)
        self._session.set_values(self.analysis.key, self.form.changes())

    def _refresh_sidebar(self) -> None:
        for index, analysis in enumerate(self._analyses):
            values = self._session.profile.analyses.get(analysis.key, {})
            changed = sum(to_text(values.get(s.name, s.default)) != to_text(s.default) for s in analysis.params.specs())
            status = (f"已修改 {changed} 项", Tone.WARNING) if changed else ("默认参数", None)
            self.sidebar.set_entry(index, analysis.title, *status)

    def _refresh_suggestions(self) -> None:
        for form in self._forms.values():
            form.suggest_from(self._session.tables)
