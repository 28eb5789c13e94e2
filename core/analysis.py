"""The one definition of an analysis. The form, command line, views and workbook are derived from it.

A record and its parameter class import without pandas, numba, scikit-learn or torch, so the window can
list analyses before any is needed: the record's functions import their implementation when called.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Generic, TypeVar

from core import __version__
from core.keys import Key
from core.model import Model, load_model
from core.params import Params
from core.problems import InputError, Problem, Severity, refusal
from core.progress import Progress
from core.result import Origin, Result
from core.tables import Tables

P = TypeVar("P", bound=Params)


@dataclass(frozen=True)
class Need:
    """Data without which an analysis cannot run. `what` completes "缺少…"."""

    what: str
    met: Callable[[Tables], bool]


@dataclass(frozen=True)
class Action(Generic[P]):
    """A look-up or comparison on a finished result: a small form and a button."""

    key: str
    title: str
    description: str
    params: type[P]
    run: Callable[[Tables, Result, P, Progress], Result]


@dataclass(frozen=True)
class Analysis(Generic[P]):
    key: str  # also the command's name
    title: str
    description: str
    needs: tuple[Need, ...]
    params: type[P]
    run: Callable[[Tables, P, Progress], Result]
    samples: tuple[str, ...]  # files or folders under resources/samples that it runs on
    paper: Mapping[str, Any] = field(default_factory=dict)  # what `--preset paper` sets
    # Always given the analysis's own result, even for a key that was clicked in another detail.
    detail: Callable[[Tables, Result, Key], Result] | None = None
    actions: tuple[Action[Any], ...] = ()
    model_kinds: tuple[str, ...] = ()  # saved models that it can use
    # Whether, for these tables, it is the routine job: the 数据 tab's button then runs it and saves the workbook.
    routine: Callable[[Tables], bool] | None = None

    def lacks(self, tables: Tables) -> list[str]:
        return [need.what for need in self.needs if not need.met(tables)]

    def models(self, tables: Tables) -> list[Model]:
        """The loaded models that it would use."""
        return [tables.models[kind] for kind in self.model_kinds if kind in tables.models]

    def open_model(self, path: Path) -> Model:
        model = load_model(path)
        if model.kind not in self.model_kinds:
            raise refusal(f"这不是“{self.title}”使用的模型", "请换一个模型文件", file=path.name)
        return model

    def execute(self, tables: Tables, params: P, progress: Progress) -> Result:
        """Check the needs, run, and record how the result was made."""
        if lacking := self.lacks(tables):
            remedy = "请导入相应的表格；如果已经导入，请在“数据”页或用 inspect 命令检查各列是否认对了"
            problems = (Problem(f"“{self.title}”缺少{what}", remedy, Severity.ERROR) for what in lacking)
            raise InputError(*tables.errors, *problems)
        progress(0.0, "准备计算")
        result = self.run(tables, params, progress)
        origin = Origin(
            analysis=self.key,
            values=params.model_dump(mode="json"),
            settings=tuple(params.rows()),
            files=tables.files,
            models=tuple(model.name for model in self.models(tables)),
            version=__version__,
            made_at=f"{datetime.now():%Y-%m-%d %H:%M}",
        )
        progress(1.0)
        problems_once = tuple(dict.fromkeys((*result.problems, *tables.problems)))
        return replace(result, origin=origin, problems=problems_once)
