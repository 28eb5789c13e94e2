"""What each loaded table was taken for, and how the user corrects that. Imports without pandas or numba."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.problems import Problem
from core.table import Table
from core.tables import Kind

PREVIEW_ROWS = 200
SUFFIXES = (".xlsx", ".xlsm", ".xls", ".et", ".csv", ".tsv", ".txt", ".htm", ".html")


@dataclass(frozen=True)
class SourceColumn:
    """A column, a run of time points ("U1…U96") or one value of 数据类型 ("数据类型=电压")."""

    header: str  # as in the file; unique in its table, and the key of its correction
    name: str  # canonical, or the header itself for other numbers; "" if it is ignored
    unit: str = ""  # the unit that the file's numbers were taken to be in
    assumed: bool = False  # the file did not state the name or the unit
    corrected: bool = False


@dataclass(frozen=True)
class Mapped:
    """The user's word on one column. An empty name ignores it; its own header keeps it as a plain number."""

    name: str
    unit: str = ""


@dataclass(frozen=True)
class Correction:
    """The user's word on a table. Whatever is left unsaid is guessed as usual."""

    kind: Kind | None = None
    columns: Mapping[str, Mapped] = field(default_factory=dict)  # by SourceColumn.header
    ignored: bool = False
    multiply: bool | None = None  # whether curves still need their 倍率


@dataclass(frozen=True)
class Choice:
    """A name that a column can be given, and the units it can be in. The first unit is the usual one."""

    name: str
    units: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Source:
    """One sheet or text file."""

    path: Path
    sheet: str = ""
    kind: Kind | None = None  # None: not used, and `layout` says why; or a saved model
    layout: str = ""
    columns: tuple[SourceColumn, ...] = ()
    rows: int = 0
    objects: int = 0
    span: str = ""  # "2026-06-01 至 2026-06-30"
    coverage_pct: float | None = None  # the share of its number cells that hold a number
    multiplier: str = ""  # whether 倍率 was applied, in words; "" where that does not arise
    raw: Table | None = None
    understood: Table | None = None
    problems: tuple[Problem, ...] = ()
    signature: str = ""  # equal for tables with the same headers; "" if it cannot be corrected
    correction: Correction | None = None

    @property
    def key(self) -> tuple[Path, str]:
        return self.path, self.sheet

    @property
    def title(self) -> str:
        return f"{self.path.name}［{self.sheet}］" if self.sheet else self.path.name


@dataclass(frozen=True, eq=False)
class JoinOffer:
    """IDs of one source that match others only once leading zeros are put back."""

    source: tuple[Path, str]  # Source.key
    column: str  # 台区编号 or 用户编号
    pairs: Mapping[str, str]  # as written -> with its zeros
    text: str  # the question to put to the user


def reports_as_one(sources: Iterable[Source]) -> tuple[Source, ...]:
    """An earlier report is listed once, by its first sheet, so that its twenty sheets do not bury the data."""
    groups: dict[tuple[Path, str | int], list[Source]] = {}
    for number, source in enumerate(sources):
        groups.setdefault((source.path, "" if source.kind is Kind.PREVIOUS else number), []).append(source)
    return tuple(
        replace(
            sheets[0],
            sheet="",
            layout="；".join(dict.fromkeys(part for each in sheets for part in each.layout.split("；"))),
            problems=tuple(problem for each in sheets for problem in each.problems),
        )
        if sheets[0].kind is Kind.PREVIOUS
        else sheets[0]
        for sheets in groups.values()
    )


def data_files(sources: Iterable[Source]) -> list[Path]:
    """The files that a result must not overwrite. An earlier report may be replaced by its successor."""
    return [source.path for source in sources if source.kind is not Kind.PREVIOUS]
