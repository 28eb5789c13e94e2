"""What an analysis returns: plain data, from which the views and the workbook are derived."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from core.arrays import Array
from core.charts import Chart, Tone
from core.model import Model
from core.params import Params
from core.problems import Problem
from core.table import Table

P = TypeVar("P", bound=Params)


@dataclass(frozen=True)
class Figure:
    """A headline number. None reads as a dash."""

    label: str
    value: float | None
    unit: str = ""
    decimals: int = 0
    tone: Tone | None = None

    @property
    def text(self) -> str:
        return "—" if self.value is None or self.value != self.value else f"{self.value:z,.{self.decimals}f}"


@dataclass(frozen=True)
class Origin:
    """How a result was made. `Analysis.execute` fills it in."""

    analysis: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)  # the parameters, as JSON
    settings: tuple[tuple[str, str, str], ...] = ()  # label, name and value of each, as users read them
    files: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    version: str = ""
    made_at: str = ""


@dataclass(frozen=True, eq=False)
class Result:
    title: str
    summary: tuple[str, ...] = ()  # sentences that can be pasted into a report
    figures: tuple[Figure, ...] = ()
    tables: tuple[Table, ...] = ()
    charts: tuple[Chart, ...] = ()
    problems: tuple[Problem, ...] = ()
    model: Model | None = None  # the user may save it
    adopt_model: bool = False  # it beat the current one: the window uses it from now on
    state: Mapping[str, Array] = field(default_factory=dict)  # what details and actions need
    parts: Mapping[str, "Result"] = field(default_factory=dict)  # further workbooks, by name
    inner: Mapping[str, "Result"] = field(default_factory=dict)  # results that it was composed from, by analysis
    notice: tuple[str, ...] = ()  # for the monthly report, where `summary` says too much about the method
    origin: Origin = field(default_factory=Origin)

    def table(self, name: str) -> Table:
        return {table.name: table for table in self.tables}[name]

    def params(self, cls: type[P]) -> P:
        """The parameters that this result was made with."""
        return cls.model_validate(self.origin.values)

    def joined(self, other: "Result") -> "Result":
        """This result followed by another's sentences, tables, charts and problems."""
        return replace(
            self,
            summary=self.summary + other.summary,
            tables=self.tables + other.tables,
            charts=self.charts + other.charts,
            problems=self.problems + other.problems,
        )
