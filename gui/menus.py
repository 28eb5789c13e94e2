"""The menu bar."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMessageBox

from core import PRODUCT, __version__
from core.logs import log_path
from gui.selftest import start_selftest
from gui.status import open_in_desktop

if TYPE_CHECKING:
    from gui.window import MainWindow

_ABOUT = (
    f"{PRODUCT} GridSight {__version__}\n\n"
    "台区线损、低电压、趋势关联、客户分群和水库调度分析。\n"
    "全部计算在本机完成，不联网。界面使用 Qt（LGPL v3）。"
)


def add_menus(window: MainWindow) -> None:
    projects = window.projects
    files = window.menuBar().addMenu("文件(&F)")
    files.addAction("添加文件夹…", window.data.add_folder)
    files.addAction("添加文件…", window.data.add_files)
    files.addSeparator()
    files.addAction("新建项目", QKeySequence("Ctrl+N"), lambda: projects.new())
    files.addAction("打开项目…", QKeySequence("Ctrl+O"), lambda: projects.open())
    recent = files.addMenu("最近的项目")
    recent.aboutToShow.connect(partial(projects.list_recent, recent))
    files.addAction("保存项目", QKeySequence("Ctrl+S"), lambda: projects.save())
    files.addAction("项目另存为…", lambda: projects.save(elsewhere=True))
    files.addSeparator()
    files.addAction("退出", window.close)

    helps = window.menuBar().addMenu("帮助(&H)")
    helps.addAction("使用说明", QKeySequence("F1"), window.show_manual)
    helps.addAction("自检", lambda: start_selftest(window))
    helps.addAction("打开日志文件夹", lambda: open_in_desktop(log_path().parent))
    helps.addAction("关于", lambda: QMessageBox.about(window, "关于", _ABOUT))
