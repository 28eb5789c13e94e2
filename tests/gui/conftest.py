import time

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from core.catalog import ANALYSES
from gui import dialogs, later
from gui.app import application
from gui.window import MainWindow
from gui.worker import Worker
from tests.demo import DEMO


class User:
    """Does what a person does to the window, and counts the clicks."""

    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self._monkeypatch = qtbot, monkeypatch
        self.clicks = 0
        self.questions = []
        self.windows = []
        self.answer_with(None)

    def open(self, analyses=ANALYSES):
        self.window = MainWindow(analyses)
        self.windows.append(self.window)
        self.window.resize(1366, 700)
        self.window.show()
        return self.window

    def click(self, widget, at=None):
        assert widget.isVisible() and widget.isEnabled()
        self.clicks += 1
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())

    def drop(self, *paths):
        self.clicks += 1
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(path) for path in paths])
        copy, left, plain = Qt.DropAction.CopyAction, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        self.window.dropEvent(QDropEvent(QPointF(9, 9), copy, files, left, plain))
        self.wait()

    def wait(self):
        """Until every job is over. Unlike `qtbot.wait`, sleeping lets the worker have the GIL."""
        deadline, quiet = time.monotonic() + 240, 0
        while quiet < 3:
            assert time.monotonic() < deadline
            QApplication.processEvents()
            time.sleep(0.003)
            quiet = 0 if Worker.any_running() or later.any_waiting() else quiet + 1

    def turn_to(self, name, pages=None):
        pages = pages or self.window.analysis.view.pages
        self.click(pages.buttons.button([each.split(" ")[0] for each in pages.names].index(name)))
        self.wait()
        pages.grab()  # a plot sets its ranges when it is first painted
        return pages.current

    def choose(self, path):
        """The answer to every file chooser from now on. Confirming one is a click."""

        def chosen(value):
            self.clicks += 1
            return value

        for name in ("getSaveFileName", "getOpenFileName"):
            self._monkeypatch.setattr(QFileDialog, name, lambda *_: chosen((str(path), "")))
        self._monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: chosen(str(path)))

    def answer_with(self, answer):
        self._monkeypatch.setattr(dialogs, "ask", lambda _, title, *__: self.questions.append(title) or answer)

    def read_message(self):
        (box,) = (box for box in self.window.findChildren(QMessageBox) if box.isVisible())
        text = box.text()
        box.accept()
        return text


@pytest.fixture(scope="session")
def qapp():
    return application()[0]


@pytest.fixture
def user(qapp, qtbot, monkeypatch):
    user = User(qtbot, monkeypatch)
    yield user
    unread = [box.text() for window in user.windows for box in window.findChildren(QMessageBox) if box.isVisible()]
    user.answer_with("不保存")
    for window in user.windows:
        window.close()
        QApplication.processEvents()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not unread
    assert not Worker.any_running()


@pytest.fixture
def demo(user):
    """The window with only the demonstration analysis, on its 分析 tab."""
    window = user.open([DEMO])
    window.tabs.setCurrentWidget(window.analysis)
    return window


@pytest.fixture
def finished(user, demo):
    user.click(demo.analysis.run_button)
    user.wait()
    return demo
