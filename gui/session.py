"""What the user has loaded, set and computed. The tabs show it; only this class changes it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Signal

from core.analysis import Analysis
from core.exporting.target import check_target
from core.files import SAMPLES
from core.importing.sources import Correction, JoinOffer, Source, data_files
from core.model import Model
from core.period import adds_a_month
from core.problems import InputError, Problem
from core.profile import Profile
from core.progress import Progress
from core.project.contents import Outcome, Project
from core.result import Result
from core.tables import Tables
from gui import stored
from gui.later import let_go
from gui.worker import Worker

if TYPE_CHECKING:
    from core.importing.workspace import Workspace

T = TypeVar("T")
Then = Callable[[], object]


def _nothing() -> None:
    return None


class Session(QObject):
    data_changed = Signal()
    files_added = Signal()
    month_added = Signal(list, object)  # these paths put a later month into this project, which was already analysed
    profile_changed = Signal()
    outcomes_changed = Signal()
    exported = Signal(list)
    failed = Signal(str, str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.activity = ""
        self.worker = Worker(self)
        self.worker.failed.connect(lambda message: self.failed.emit(f"{self.activity}未完成", message))
        profile, self.models, self.startup_problems = stored.restore()
        self.project = Project(profile=profile)
        self._retable()

    @property
    def profile(self) -> Profile:
        return self.project.profile

    @property
    def outcomes(self) -> Mapping[str, Outcome]:
        return self.project.outcomes

    @property
    def sources(self) -> Sequence[Source]:
        return self.project.workspace.sources if self.project.workspace else ()

    @property
    def offers(self) -> Sequence[JoinOffer]:
        return self.project.workspace.offers if self.project.workspace else ()

    @property
    def rejected(self) -> Sequence[Problem]:
        return self.project.workspace.rejected if self.project.workspace else ()

    @property
    def has_own_data(self) -> bool:
        return any(not source.path.is_relative_to(SAMPLES) for source in self.sources)

    def start(self, activity: str, work: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        if self.worker.busy:
            self.failed.emit(f"暂时不能{activity}", f"正在{self.activity}。请等它完成，或先点右下角的“取消”。")
            return
        self.activity = activity
        self.worker.start(work, then)

    def load(self, paths: Sequence[Path], then: Then = _nothing, *, afresh: bool = False) -> None:
        """Add files. Simulated samples never stay beside the user's own data."""
        base = self.project.workspace if self.has_own_data and not afresh else None
        before = self.project

        def work(progress: Progress) -> Workspace:
            from core.importing.workspace import Workspace, add_paths

            return add_paths(base or Workspace(), paths, progress)

        def done() -> None:
            self.files_added.emit()
            then()
            if base and before.outcomes and adds_a_month(base.tables, self.tables):
                self.month_added.emit(list(paths), before)

        self._change_data("导入数据", work, done)

    def load_sample(self, analysis: Analysis[Any], then: Then = _nothing) -> None:
        self.load([SAMPLES / name for name in analysis.samples], then, afresh=True)

    def remove(self, source: Source) -> None:
        from core.importing.workspace import remove_source

        self._change_data("移除表格", partial(remove_source, self._workspace, source))

    def correct(self, source: Source, correction: Correction | None) -> None:
        from core.importing.workspace import correct_source

        self._change_data("重新识别", partial(correct_source, self._workspace, source, correction))

    def join(self, offer: JoinOffer) -> None:
        from core.importing.workspace import accept_join

        self._change_data("对应编号", partial(accept_join, self._workspace, offer))

    def set_project(self, project: Project) -> None:
        """Replace everything, and stop any job that was working on what went before."""
        self.worker.cancel()
        before, self.project = self.project, project
        self._retable()
        self.profile_changed.emit()
        self.outcomes_changed.emit()
        let_go(self, before)

    def set_values(self, key: str, values: Mapping[str, Any]) -> None:
        self.set_profile(self.profile.with_values(key, values))

    def set_profile(self, profile: Profile) -> None:
        self.project = replace(self.project, profile=profile)
        self.profile_changed.emit()

    def run(self, analysis: Analysis[Any], then: Then = _nothing) -> None:
        tables, profile = self.tables, self.profile

        def done(result: Result) -> None:
            fresh = {key: Outcome(each, tables) for key, each in {**result.inner, analysis.key: result}.items()}
            self.project = replace(self.project, outcomes={**self.outcomes, **fresh})
            if result.adopt_model and result.model:
                self.use_model(result.model.kind, result.model)
            self.outcomes_changed.emit()
            then()

        self.start(analysis.title, lambda progress: analysis.execute(tables, profile.params(analysis), progress), done)

    def staleness(self, analysis: Analysis[Any]) -> str:
        """Why an analysis's result is out of date, if it is."""
        outcome = self.outcomes.get(analysis.key)
        if outcome is None:
            return ""
        if outcome.tables.edition != self.tables.edition:
            return "数据已变化"
        then, now = ([model.checksum for model in analysis.models(each)] for each in (outcome.tables, self.tables))
        if then != now and not outcome.result.adopt_model:
            return "模型已更换"
        try:
            same = self.profile.params(analysis) == outcome.result.params(analysis.params)
        except InputError:
            same = False
        return "" if same else "参数已修改"

    def export(self, result: Result, target: Path) -> None:
        files = data_files(self.sources)

        def work(progress: Progress) -> list[Path]:
            from core.exporting.workbook import write_workbook

            check_target(target, files)
            return write_workbook(result, target, progress)

        self.start("导出", work, self.exported.emit)

    def use_model(self, kind: str, model: Model | None) -> None:
        """Use a model from now on, in later sittings too; None goes back to having none."""
        try:
            model = stored.keep_model(kind, model)
        except InputError as error:
            self.failed.emit("模型没有启用", str(error))
            return
        self.models = {name: each for name, each in {**self.models, kind: model}.items() if each is not None}
        self._retable()

    @property
    def _workspace(self) -> Workspace:
        assert self.project.workspace is not None
        return self.project.workspace

    def _change_data(self, activity: str, work: Callable[[Progress], Workspace], then: Then = _nothing) -> None:
        def done(workspace: Workspace) -> None:
            self.project = replace(self.project, workspace=workspace)
            self._retable()
            then()

        self.start(activity, work, done)

    def _retable(self) -> None:
        loaded = self.project.workspace.tables if self.project.workspace else Tables(edition="")
        self.tables = replace(loaded, models={**self.models, **loaded.models})
        self.data_changed.emit()
