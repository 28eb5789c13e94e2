"""Run an analysis in the real window and save every page as a PNG, with one clicked detail for each.

xvfb-run -a python -m tools.screenshots KEY [FILES...] --out FOLDER [--set name=value] [--actions]
"""

import argparse
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from core.charts import first_keys
from core.files import SAMPLES, legal_name
from core.keys import Key
from gui import later
from gui.app import application
from gui.charts.card import ChartCard
from gui.results.action import ActionPage
from gui.results.view import ResultView
from gui.tables.view import TableView
from gui.window import MainWindow
from gui.worker import Worker


def settle() -> None:
    """Until every job has ended and the window has laid itself out."""
    quiet = 0
    while quiet < 6:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.01)
        quiet = 0 if Worker.any_running() or later.any_waiting() else quiet + 1


def keys_on(page: QWidget) -> Iterator[Key | None]:
    """The first thing that can be clicked in each table and chart."""
    for table in page.findChildren(TableView):
        yield from (table.table.key(int(row)) for row in table.model.rows[:1])
    for card in page.findChildren(ChartCard):
        yield from first_keys(card.chart)


class Camera:
    def __init__(self, window: MainWindow, folder: Path) -> None:
        self._window, self._folder, self._count = window, folder, 0
        folder.mkdir(parents=True, exist_ok=True)

    def shoot(self, name: str, inside: QWidget | None = None) -> None:
        """The window; and, if `inside` scrolls, all of what it holds."""
        settle()
        self._count += 1
        stem = self._folder / f"{self._count:02d}-{legal_name(name.split(' ')[0])}"
        self._window.grab().save(f"{stem}.png")
        print(f"{stem}.png")
        for area in [inside] if isinstance(inside, QScrollArea) else inside.findChildren(QScrollArea) if inside else []:
            if area.verticalScrollBar().maximum() and (content := area.widget()):
                content.grab().save(f"{stem}-whole.png")
                print(f"{stem}-whole.png")

    def tour(self, view: ResultView, *, actions: bool) -> None:
        kinds_seen = set()
        for index, name in enumerate(view.pages.names):
            view.pages.buttons.button(index).click()
            page = view.pages.current
            if actions and isinstance(page, ActionPage):
                page.start.click()
            self.shoot(name, page)
            key = next(filter(None, keys_on(page)), None)
            if key and view.detail and key.kind not in kinds_seen:
                kinds_seen.add(key.kind)
                view.open_detail(key)
                self.shoot(f"{name.split(' ')[0]}-详情", view.detail)


def open_window() -> MainWindow:
    application()
    window = MainWindow()
    window.session.failed.connect(lambda title, message: print(f"{title}: {message}", file=sys.stderr))
    window.resize(1366, 700)
    window.show()
    return window


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key")
    parser.add_argument("files", nargs="*", type=Path, help="the analysis's samples if none")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--actions", action="store_true", help="also run each look-up and comparison")
    options = parser.parse_args()
    window = open_window()
    camera = Camera(window, options.out)
    window.analysis.select(options.key)
    window.session.set_values(options.key, dict(text.split("=", 1) for text in options.set))
    paths = options.files or [SAMPLES / name for name in window.analysis.analysis.samples]
    window.session.load(paths)
    camera.shoot("数据")
    window.analysis.params_wanted.emit(options.key)
    window.params.form.more.setChecked(True)
    camera.shoot("参数", window.params)
    window.run(options.key)
    settle()
    if view := window.analysis.view:
        camera.tour(view, actions=options.actions)
    window.session.blockSignals(True)
    window.hide()


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["GRIDSIGHT_HOME"] = home
        main()
