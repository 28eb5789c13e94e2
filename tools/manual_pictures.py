"""Retake the screenshots of the manual and the README: xvfb-run -a python -m tools.manual_pictures"""

import os
from tempfile import TemporaryDirectory

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QScrollArea

from core.report.names import WORK_LIST
from core.report.record import REPORT
from gui.later import Later
from gui.manual import FOLDER
from tools.screenshots import open_window, settle


def main() -> None:
    window = open_window()

    def shoot(name: str) -> None:
        settle()
        window.grab().save(str(FOLDER / f"{name}.png"))

    window.session.load_sample(REPORT)
    shoot("data")
    window.run(REPORT.key)
    shoot("report")
    view = window.analysis.view
    assert view is not None and view.detail is not None
    view.pages.turn_to(1)
    key = view.outcome.result.table(WORK_LIST).key(0)
    assert key is not None
    view.open_detail(key)
    settle()
    page = view.detail.body.content
    assert isinstance(page, QScrollArea)
    first_chart = page.findChildren(Later)[0]
    page.verticalScrollBar().setValue(first_chart.mapTo(page, QPoint()).y())
    shoot("area")


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["GRIDSIGHT_HOME"] = home
        main()
