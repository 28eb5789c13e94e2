"""New, open and save for projects, the recent ones, and the question before unsaved work is lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from core.progress import Progress
from core.project.contents import SUFFIX, Project
from gui import dialogs, stored
from gui.session import Session

SAVE, DISCARD = "保存项目", "不保存"
ANEW, MERGE = "开始新的一期", "合并分析"
_KIND = "配网智析项目"


class Projects(QObject):
    opened = Signal()
    saved = Signal(Path)

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.path: Path | None = None
        self._on_disk = session.project
        session.month_added.connect(self._ask_about_month)

    @property
    def unsaved(self) -> bool:
        return self._session.has_own_data and self._session.project is not self._on_disk

    def after_saving(self, then: Callable[[], object]) -> None:
        """Do something that drops the current work, once the user has saved it or let it go."""
        question = "已导入的数据和分析结果还没有保存为项目。要保存吗？\n（原始文件和已导出的 Excel 不受影响。）"
        answer = dialogs.ask(self._window, "保存项目", question, SAVE, DISCARD) if self.unsaved else DISCARD
        if answer is not None:
            self._session.worker.cancel()
        if answer == SAVE:
            self.save(then)
        elif answer == DISCARD:
            then()

    def new(self, then: Callable[[], object] = lambda: None) -> None:
        def start_anew() -> None:
            self._adopt(None, Project(profile=self._session.profile))
            then()

        self.after_saving(start_anew)

    def open(self, path: Path | None = None) -> None:
        if chosen := path or dialogs.choose_file(self._window, "打开项目", f"{_KIND} (*{SUFFIX})"):
            self.after_saving(
                lambda: self._session.start("打开项目", partial(_read, chosen), partial(self._adopt, chosen))
            )

    def save(self, then: Callable[[], object] = lambda: None, *, elsewhere: bool = False) -> None:
        path, project = self.path, self._session.project
        if elsewhere or path is None:
            path = dialogs.choose_target(self._window, "保存项目", path.name if path else f"项目{SUFFIX}", _KIND)

        def done(written: Path) -> None:
            self.path, self._on_disk = written, project
            stored.note_recent(written)
            self.saved.emit(written)
            then()

        if path is not None:
            self._session.start("保存项目", partial(_write, project, path), done)

    def list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in stored.recent():
            menu.addAction(str(path).replace("&", "&&"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("（无）").setEnabled(False)

    def _ask_about_month(self, paths: list[Path], before: Project) -> None:
        question = (
            "新加入的数据属于更晚的月份，而窗口里还有已分析过的数据。\n"
            f"做月度报告请选“{ANEW}”，只保留新加入的文件。选“{MERGE}”会把几个月当作一期来算。"
        )
        answer = dialogs.ask(self._window, "新的月份", question, ANEW, MERGE)
        if answer != MERGE:
            self._session.set_project(before)
        if answer == ANEW:
            self.new(partial(self._session.load, paths))

    def _adopt(self, path: Path | None, project: Project) -> None:
        self.path, self._on_disk = path, project
        self._session.set_project(project)
        if path is not None:
            stored.note_recent(path)
        self.opened.emit()


def _read(path: Path, progress: Progress) -> Project:
    from core.project.archive import load_project

    return load_project(path, progress)


def _write(project: Project, path: Path, progress: Progress) -> Path:
    from core.project.archive import save_project

    save_project(project, path, progress)
    return path
