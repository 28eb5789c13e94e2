"""Every feature through the real window, on one county: python -m tools.benchmarks.window FOLDER

A stall is the longest that the event loop stood still. A cancel wait is the longest that a job went without
looking whether it was cancelled; the window itself lets go of a cancelled job at once.
"""

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import get_ident
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton

from core.catalog import ANALYSES
from core.files import SAMPLES
from core.progress import Progress
from gui import dialogs, later
from gui.results.view import ResultView
from gui.tables.view import TableView
from gui.window import MainWindow
from gui.worker import Worker
from tools.benchmarks.timing import peak_mb
from tools.screenshots import keys_on, open_window

Step = Callable[[], object]
_QUIET_BEATS = 4
_SCROLL_FRAMES = 50


class Stopwatch:
    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose
        self._checked_at: dict[int, float] = {}
        self._stall_s = self._wait_s = 0.0
        print(f"{'Through the window':34}{'seconds':>9}{'stall ms':>10}{'cancel wait ms':>16}{'peak MB':>9}")

    def note_check(self) -> None:
        now = time.perf_counter()
        if self._verbose and (gap_s := now - self._checked_at.get(get_ident(), now)) > 0.7:
            caller = sys._getframe(2)
            while caller.f_back and caller.f_code.co_filename.endswith("progress.py"):
                caller = caller.f_back
            print(f"  {gap_s:.2f} s before {caller.f_code.co_filename}:{caller.f_lineno}")
        self._wait_s = max(self._wait_s, now - self._checked_at.get(get_ident(), now))
        self._checked_at[get_ident()] = now

    def time(self, name: str, steps: Iterator[Step] | list[Step], *, slowest: bool = False) -> None:
        """Each step is run from the event loop, until the window is idle again."""
        self._stall_s = self._wait_s = 0.0
        peak_mb()
        if seconds := [self.run(step) for step in steps]:
            total = max(seconds) if slowest else sum(seconds)
            figures = f"{total:9.2f}{1000 * self._stall_s:10.0f}{1000 * self._wait_s:16.0f}{peak_mb():9.0f}"
            print(f"{name:34}{figures}", flush=True)

    def run(self, step: Step) -> float:
        loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        start = beaten_at = time.perf_counter()
        quiet = 0
        self._checked_at.clear()

        def beat() -> None:
            nonlocal beaten_at, quiet
            now = time.perf_counter()
            self._stall_s, beaten_at = max(self._stall_s, now - beaten_at), now
            quiet = 0 if Worker.any_running() or later.any_waiting() else quiet + 1
            if quiet > _QUIET_BEATS:
                loop.quit()

        timer.timeout.connect(beat)
        timer.start()
        QTimer.singleShot(0, step)
        loop.exec()
        return beaten_at - start


def page_turns(view: ResultView) -> Iterator[Step]:
    return (button.click for button in view.pages.buttons.buttons()[1:])


def detail_clicks(view: ResultView) -> Iterator[Step]:
    """One of each kind of thing that can be clicked."""
    keys = {key.kind: key for key in keys_on(view.pages) if key}
    return (partial(view.open_detail, key) for key in keys.values())


def time_table(watch: Stopwatch, table: TableView) -> None:
    name, columns, bar = f"{len(table.table):,} rows", table.model.columns, table.grid.verticalScrollBar()
    sorts = (partial(table.grid.sortByColumn, index, Qt.SortOrder.DescendingOrder) for index in range(len(columns)))
    watch.time(f"  {name}: slowest sort", sorts, slowest=True)
    places = (bar.maximum() * frame // _SCROLL_FRAMES for frame in range(_SCROLL_FRAMES))
    watch.time(f"  {name}: slowest scroll", (partial(bar.setValue, place) for place in places), slowest=True)
    filters = (partial(table.search.setText, text) for text in ("12", "12 3", ""))
    watch.time(f"  {name}: slowest filter", filters, slowest=True)


def time_analysis(watch: Stopwatch, window: MainWindow, key: str, scratch: Path) -> None:
    watch.time(f"{key}: run and first draw", [partial(window.run, key)])
    view = window.analysis.view
    assert view is not None
    watch.time("  slowest page", page_turns(view), slowest=True)
    watch.time("  slowest detail", detail_clicks(view), slowest=True)
    tables: dict[TableView, QAbstractButton] = {}
    for button in view.pages.buttons.buttons():
        button.click()
        tables |= dict.fromkeys(view.pages.current.findChildren(TableView), button)
    largest = max(tables, key=lambda table: len(table.model.rows))
    tables[largest].click()
    time_table(watch, largest)
    watch.time("  export", [partial(window.session.export, view.outcome.result, scratch / f"{key}.xlsx")])


def tour(watch: Stopwatch, paths: list[Path], scratch: Path, keys: list[str]) -> None:
    window = open_window()
    window.session.failed.connect(lambda *_: os._exit(1))
    watch.time("load", [partial(window.session.load, paths)])
    for analysis in ANALYSES:
        if not analysis.lacks(window.session.tables) and analysis.key in (keys or [analysis.key]):
            time_analysis(watch, window, analysis.key, scratch)
    with patch.object(dialogs, "choose_target", return_value=scratch / "p.gsproj"):
        watch.time("save project", [window.projects.save])
    watch.time("new project", [window.projects.new])
    watch.time("open project", [partial(window.projects.open, scratch / "p.gsproj")])
    window.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="*", default=[], help="analyses to time")
    parser.add_argument("--verbose", action="store_true", help="say where a job went long without looking")
    options = parser.parse_args()
    watch, check = Stopwatch(options.verbose), Progress.check

    def noted_check(progress: Progress) -> None:
        watch.note_check()
        check(progress)

    with TemporaryDirectory() as scratch, patch.object(Progress, "check", noted_check):
        os.environ["GRIDSIGHT_HOME"] = scratch
        tour(watch, [options.folder, SAMPLES / "reservoir"], Path(scratch), options.only)


if __name__ == "__main__":
    main()
