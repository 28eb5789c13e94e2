"""The self-test with the window's own checks, for `gridsight selftest` and the Help menu.

Qt is imported inside the checks, so that a Qt which fails to load is one more line in the report.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from core.files import RESOURCES
from core.problems import refusal
from core.progress import Progress
from core.selftest import SelfTest, usual_report

if TYPE_CHECKING:
    from gui.window import MainWindow

_MUST_DRAW = "配网智析台区线损率电压负荷供售量关联规则水库调度（），。：℃³%0Aa"
_REINSTALL = "请重新安装本程序"


def selftest_command(report: Path | None = None) -> int:
    """Print each verdict as it comes. Returns the exit code: 0 if all passed, else 1."""
    if sys.platform == "linux":
        # Qt aborts where there is no display, as on a build server.
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    test = SelfTest(report or usual_report(), lambda verdict: print(verdict, flush=True))  # noqa: T201
    # Qt loads before torch here, as it does behind the window.
    test.check("窗口组件", _start_qt)
    has_qt = test.passed
    test.check_core(Progress())
    if has_qt:
        _check_drawing(test)
    print(test.finish(), f"自检报告：{test.path}", sep="\n")  # noqa: T201
    return 0 if test.passed else 1


def start_selftest(window: MainWindow) -> None:
    """Run it on the window's worker. The loaded data and the results are left as they are."""
    from gui import dialogs
    from gui.status import open_in_desktop

    test = SelfTest(usual_report())

    def done(_: None) -> None:
        _check_drawing(test)
        if dialogs.ask(window, "自检", f"{test.finish()}\n自检报告：{test.path}", "打开报告所在文件夹"):
            open_in_desktop(test.path.parent)

    window.session.start("自检", test.check_core, done)


def _start_qt() -> str:
    from PySide6.QtCore import qVersion

    from gui.app import application

    app, _ = application()
    screen = app.primaryScreen()
    size = f"{screen.size().width()}×{screen.size().height()}"
    return f"Qt {qVersion()}，屏幕 {size}，缩放 {screen.devicePixelRatio():.0%}。"


def _check_drawing(test: SelfTest) -> None:
    test.check("中文字体", _check_font)
    test.check("图标和图表", lambda: _check_pictures(test))


def _check_font() -> str:
    from PySide6.QtCore import QCoreApplication
    from PySide6.QtGui import QRawFont

    from gui.theme import FONT_FAMILY, font

    for bold in (False, True):
        face = QRawFont.fromFont(font(bold=bold))
        if face.familyName() != FONT_FAMILY:
            raise refusal("自带的中文字体没有加载，文字可能显示为方框", _REINSTALL)
        if lacking := [each for each in _MUST_DRAW if not face.supportsCharacter(ord(each))]:
            raise refusal(f"字体缺少“{''.join(lacking)}”", _REINSTALL)
    if QCoreApplication.translate("QPlatformTheme", "Cancel") != "取消":
        raise refusal("对话框的中文译文没有加载", _REINSTALL)
    return f"{FONT_FAMILY} 已加载，汉字和符号可以显示。"


def _check_pictures(test: SelfTest) -> str:
    from PySide6.QtGui import QIcon

    from gui.charts.card import ChartCard

    if QIcon(str(RESOURCES / "icons/gridsight.svg")).pixmap(32).isNull():
        raise refusal("图标无法显示", _REINSTALL)
    for chart in test.charts.values():
        card = ChartCard(chart)
        card.canvas.resize(600, 400)
        picture = card.canvas.grab().toImage()
        card.deleteLater()
        if picture.allGray():
            raise refusal(f"图表“{chart.title}”是空白的", _REINSTALL)
    return f"画出 {len(test.charts)} 种图表。"
