"""The main window, which ties the three tabs, the menus and the status bar together."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QTabWidget

from core import PRODUCT
from core.analysis import Analysis
from core.catalog import ANALYSES
from core.project.contents import SUFFIX
from gui import dialogs, stored
from gui.manual import Manual
from gui.menus import add_menus
from gui.projects import Projects
from gui.session import Session
from gui.status import StatusBar
from gui.tabs.analysis import AnalysisTab
from gui.tabs.data import DataTab
from gui.tabs.params import ParamsTab
from gui.widgets import label
from gui.worker import Worker

_SIZE = (1366, 728)


class MainWindow(QMainWindow):
    def __init__(self, analyses: Sequence[Analysis[Any]] = ANALYSES) -> None:
        super().__init__()
        self._analyses = {analysis.key: analysis for analysis in analyses}
        self._leaving = False
        self.manual: Manual | None = None
        self.session = Session(self)
        self.projects = Projects(self.session, self)
        self.data = DataTab(self.session, analyses)
        self.params = ParamsTab(self.session, analyses)
        self.analysis = AnalysisTab(self.session, analyses)
        self.tabs = QTabWidget()
        self.tabs.setObjectName("tabs")
        self.tabs.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.tabs.setCornerWidget(label(PRODUCT, "brand"), Qt.Corner.TopLeftCorner)
        for tab, name in ((self.data, "数据"), (self.params, "参数"), (self.analysis, "分析")):
            self.tabs.addTab(tab, name)
        self.status = StatusBar(self.session)
        self.setCentralWidget(self.tabs)
        self.setStatusBar(self.status)
        add_menus(self)
        self.setAcceptDrops(True)
        room = self.screen().availableSize()
        self.resize(min(_SIZE[0], room.width()), min(_SIZE[1], room.height() - 30))
        self._keeper = QTimer(self, singleShot=True, interval=1000)
        self._connect()
        self._retitle()
        if self.session.startup_problems:
            QTimer.singleShot(0, self, lambda: dialogs.tell(self, PRODUCT, "\n".join(self.session.startup_problems)))

    def run(self, key: str) -> None:
        self._show_analysis(key)
        self.analysis.run()

    def show_manual(self) -> None:
        self.manual = self.manual or Manual(self, list(self._analyses))
        tab = self.tabs.currentWidget()
        if isinstance(tab, AnalysisTab | ParamsTab):
            self.manual.turn_to(tab.analysis.key)
        self.manual.show()
        self.manual.activateWindow()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) == 1 and paths[0].suffix == SUFFIX:
            # A question asked inside the drop would freeze the Explorer window that the file came from.
            QTimer.singleShot(0, self, lambda: self.projects.open(paths[0]))
        else:
            self.session.load(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.projects.unsaved and not self._leaving:
            event.ignore()
            self.projects.after_saving(self._leave)
            return
        if self._keeper.isActive():
            self._keep_profile()
        self.hide()
        self.session.worker.cancel()
        Worker.stop_all()

    def _connect(self) -> None:
        session = self.session
        self.tabs.currentChanged.connect(self._on_tab)
        self.data.run_wanted.connect(self._run_and_save)
        self.data.clear_wanted.connect(lambda: self.projects.new())
        self.data.sample_wanted.connect(lambda key: self._load_sample(key, run=False))
        self.analysis.sample_wanted.connect(lambda key: self._load_sample(key, run=True))
        self.analysis.params_wanted.connect(self._show_params)
        self.params.run_wanted.connect(self.run)
        session.failed.connect(lambda title, message: dialogs.tell(self, title, message))
        session.files_added.connect(lambda: self.tabs.setCurrentWidget(self.data))
        session.profile_changed.connect(self._keeper.start)
        self._keeper.timeout.connect(self._keep_profile)
        self.projects.opened.connect(self._on_opened)
        self.projects.saved.connect(lambda path: self.status.message.setText(f"项目已保存：{path}"))
        for signal in (session.data_changed, session.profile_changed, session.outcomes_changed, self.projects.saved):
            signal.connect(self._retitle)

    def _run_and_save(self, key: str) -> None:
        def save() -> None:
            self._show_analysis(key)
            self.analysis.export()

        analysis = self._analyses[key]
        self._show_analysis(key)
        self.session.run(analysis, save if analysis.routine else lambda: None)

    def _load_sample(self, key: str, *, run: bool) -> None:
        """Samples take the place of the user's own data, so they start a new project."""

        def load() -> None:
            self.session.load_sample(self._analyses[key], lambda: self.run(key) if run else self.analysis.select(key))

        if self.session.has_own_data:
            self.projects.new(load)
        else:
            load()

    def _leave(self) -> None:
        self._leaving = True
        # Qt ignores a close that is asked for from inside closeEvent.
        QTimer.singleShot(0, self, self.close)

    def _keep_profile(self) -> None:
        self._keeper.stop()
        stored.keep_profile(self.session.profile)

    def _show_analysis(self, key: str) -> None:
        self.analysis.select(key)
        self.tabs.setCurrentWidget(self.analysis)

    def _show_params(self, key: str) -> None:
        self.params.sidebar.setCurrentRow(list(self._analyses).index(key))
        self.tabs.setCurrentWidget(self.params)

    def _on_tab(self) -> None:
        if self.tabs.currentWidget() is self.params:
            self.params.show_current()

    def _on_opened(self) -> None:
        self.params.show_profile()
        self.tabs.setCurrentWidget(self.data)
        if done := [key for key in self._analyses if key in self.session.outcomes]:
            self._show_analysis(done[0])
        self._retitle()

    def _retitle(self) -> None:
        is_sample = self.session.sources and not self.session.has_own_data
        name = self.projects.path.stem if self.projects.path else "示例（模拟数据）" if is_sample else "未命名项目"
        self.setWindowTitle(f"{name}[*] - {PRODUCT}")
        self.setWindowModified(self.projects.unsaved)
