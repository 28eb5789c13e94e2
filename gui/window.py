"""The main window: three tabs, the menus and the status bar."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QTabWidget, QWidget

from core import PRODUCT
from core.analysis import Analysis
from core.catalog import ANALYSES
from gui import dialogs, stored
from gui.session import Session
from gui.status import StatusBar
from gui.tabs.analysis import AnalysisTab
from gui.tabs.params import ParamsTab
from gui.widgets import label
from gui.worker import Worker

_SIZE = (1366, 728)


class MainWindow(QMainWindow):
    def __init__(self, analyses: Sequence[Analysis[Any]] = ANALYSES) -> None:
        super().__init__()
        self._keys = [analysis.key for analysis in analyses]
        self.session = Session(self)
        self.data = QWidget()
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
        self.setWindowTitle(PRODUCT)
        self.setAcceptDrops(True)
        room = self.screen().availableSize()
        self.resize(min(_SIZE[0], room.width()), min(_SIZE[1], room.height() - 30))

        self.tabs.currentChanged.connect(self._on_tab)
        self.params.run_wanted.connect(self.run)
        self.analysis.params_wanted.connect(self._show_params)
        self.session.failed.connect(lambda title, message: dialogs.tell(self, title, message))
        self._keeper = QTimer(self, singleShot=True, interval=1000)
        self._keeper.timeout.connect(self._keep_profile)
        self.session.profile_changed.connect(self._keeper.start)
        if self.session.startup_problems:
            QTimer.singleShot(0, self, lambda: dialogs.tell(self, PRODUCT, "\n".join(self.session.startup_problems)))

    def run(self, key: str) -> None:
        self.tabs.setCurrentWidget(self.analysis)
        self.analysis.select(key)
        self.analysis.run()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.tabs.setCurrentWidget(self.data)
        self.session.load([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._keeper.isActive():
            self._keep_profile()
        self.hide()
        self.session.worker.cancel()
        Worker.stop_all()
        event.accept()

    def _keep_profile(self) -> None:
        self._keeper.stop()
        stored.keep_profile(self.session.profile)

    def _show_params(self, key: str) -> None:
        self.params.sidebar.setCurrentRow(self._keys.index(key))
        self.tabs.setCurrentWidget(self.params)

    def _on_tab(self) -> None:
        if self.tabs.currentWidget() is self.params:
            self.params.show_current()
