"""Starts the window."""

import sys
from functools import cache
from types import TracebackType

from PySide6.QtCore import QThread
from PySide6.QtWidgets import QApplication

from core import PRODUCT
from core.logs import report_unexpected
from gui import dialogs
from gui.collector import Collector
from gui.theme import apply_theme
from gui.window import MainWindow


@cache
def application() -> tuple[QApplication, Collector]:
    """The one application, and the collector that must live as long as it does."""
    app = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(app, QApplication)
    app.setApplicationName(PRODUCT)
    apply_theme(app)
    # Each Qt call gives up the GIL; at the default 5 ms, a busy worker makes a repaint take seconds.
    sys.setswitchinterval(0.00005)
    return app, Collector()


def run_window() -> int:
    app, _ = application()
    sys.excepthook = _on_unexpected
    window = MainWindow()
    window.show()
    return app.exec()


def _on_unexpected(_: type[BaseException], error: BaseException, __: TracebackType | None) -> None:
    message = report_unexpected(error)
    # A fault in painting would otherwise raise one dialog on top of another without end.
    if QThread.isMainThread() and QApplication.activeModalWidget() is None:
        dialogs.tell(QApplication.activeWindow(), "意外错误", f"{message}\n已导入的数据仍然保留。")
