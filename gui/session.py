"""What the user has loaded, set and computed. The tabs show it; only this class changes it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from core.analysis import Analysis
from core.model import Model
from core.problems import InputError
from core.profile import Profile
from core.progress import Progress
from core.result import Result
from core.tables import Tables
from gui import stored
from gui.worker import Worker

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Outcome:
    """A result with the data that it was made from, so that its details stay true after more is loaded."""

    result: Result
    tables: Tables


class Session(QObject):
    data_changed = Signal()
    profile_changed = Signal()
    outcome_changed = Signal(str)
    exported = Signal(list)
    failed = Signal(str, str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.activity = ""
        self.worker = Worker(self)
        self.worker.failed.connect(lambda message: self.failed.emit(f"{self.activity}未完成", message))
        self.loaded = Tables()
        self.profile, self.models, self.startup_problems = stored.restore()
        self.tables = replace(self.loaded, models=self.models)
        self.outcomes: dict[str, Outcome] = {}

    def start(self, activity: str, work: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        if self.worker.busy:
            self.failed.emit(f"暂时不能{activity}", f"正在{self.activity}。请等它完成，或先点右下角的“取消”。")
            return
        self.activity = activity
        self.worker.start(work, then)

    def load(self, paths: Sequence[Path], then: Callable[[], object] = lambda: None) -> None:
        def work(progress: Progress) -> Tables:
            from core.importing.load import load_tables

            return load_tables(paths, progress)

        def done(tables: Tables) -> None:
            self.loaded = tables
            self._retable()
            then()

        self.start("导入数据", work, done)

    def set_values(self, key: str, values: Mapping[str, Any]) -> None:
        self.set_profile(self.profile.with_values(key, values))

    def set_profile(self, profile: Profile) -> None:
        self.profile = profile
        self.profile_changed.emit()

    def run(self, analysis: Analysis[Any]) -> None:
        tables, profile = self.tables, self.profile

        def done(result: Result) -> None:
            if result.adopt_model and result.model:
                self.use_model(result.model.kind, result.model)
            self.outcomes[analysis.key] = Outcome(result, self.tables if result.adopt_model else tables)
            self.outcome_changed.emit(analysis.key)

        self.start(analysis.title, lambda progress: analysis.execute(tables, profile.params(analysis), progress), done)

    def staleness(self, analysis: Analysis[Any]) -> str:
        """Why an analysis's result is out of date, if it is."""
        outcome = self.outcomes.get(analysis.key)
        if outcome is None:
            return ""
        if outcome.tables is not self.tables:
            return "数据或模型已变化"
        try:
            same = self.profile.params(analysis) == outcome.result.params(analysis.params)
        except InputError:
            same = False
        return "" if same else "参数已修改"

    def export(self, result: Result, target: Path) -> None:
        def work(progress: Progress) -> list[Path]:
            from core.exporting.target import check_target
            from core.exporting.workbook import write_workbook

            check_target(target, ())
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

    def _retable(self) -> None:
        self.tables = replace(self.loaded, models={**self.models, **self.loaded.models})
        self.data_changed.emit()
