"""A result table: named column arrays, with what the window and the workbook need to show them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from core.arrays import Array, Ints
from core.charts import Tone
from core.keys import Key

if TYPE_CHECKING:
    from pandas import DataFrame

DEFAULT_DECIMALS = 2


@dataclass(frozen=True, eq=False)
class Column:
    """Values are floats (NaN is blank), integers, datetime64 ([D] for dates, [M] for months) or `str` objects."""

    name: str
    values: Array
    decimals: int = DEFAULT_DECIMALS
    tones: Mapping[str, Tone] = field(default_factory=dict)  # colours for cells with these texts
    hidden: bool = False  # kept for keys, folding and details; neither shown nor exported
    choices: tuple[str, ...] = ()  # a drop-down list in the workbook, for staff to fill in

    @property
    def is_text(self) -> bool:
        return self.values.dtype.kind == "O"

    @property
    def is_time(self) -> bool:
        return self.values.dtype.kind == "M"

    @property
    def is_number(self) -> bool:
        return not (self.is_text or self.is_time)

    def text(self, row: int) -> str:
        """The cell as users read it."""
        value = self.values[row]
        if self.is_text:
            return str(value)
        if self.is_time:
            return "" if np.isnat(value) else str(value).replace("T", " ").removesuffix(":00" * self._has_seconds)
        if self.values.dtype.kind == "f":
            return f"{value:z.{self.decimals}f}" if np.isfinite(value) else ""
        return str(value)

    @property
    def _has_seconds(self) -> bool:
        return np.datetime_data(self.values.dtype)[0] == "s"


@dataclass(frozen=True)
class Fold:
    """Rows that the window hides until a box is ticked. The workbook has them all."""

    column: str  # non-zero in rows to hide
    label: str


@dataclass(frozen=True, eq=False)
class Table:
    """`name` is also the sheet's. A row's key is Key(key_kind, its text in key_columns)."""

    name: str
    columns: tuple[Column, ...]
    key_kind: str = ""
    key_columns: tuple[str, ...] = ()
    note: str = ""  # how to read it, or why it is empty
    fold: Fold | None = None
    shown: bool = True
    exported: bool = True  # on a sheet of its own
    headline: bool = False  # also printed in 概要; keep it short and narrow

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def __contains__(self, name: str) -> bool:
        return any(column.name == name for column in self.columns)

    def __getitem__(self, name: str) -> Array:
        return self.column(name).values

    def column(self, name: str) -> Column:
        return {column.name: column for column in self.columns}[name]

    @property
    def visible(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if not column.hidden)

    def key(self, row: int) -> Key | None:
        parts = tuple(self.column(name).text(row) for name in self.key_columns)
        return Key(self.key_kind, parts) if self.key_kind else None

    def take(self, rows: Ints) -> Table:
        return replace(self, columns=tuple(replace(column, values=column.values[rows]) for column in self.columns))

    def where(self, name: str, value: object) -> Table:
        return self.take(np.flatnonzero(self[name] == value))

    def to_frame(self) -> DataFrame:
        import pandas as pd

        return pd.DataFrame({column.name: column.values for column in self.columns})


def columns_of(
    data: DataFrame | Mapping[str, Any],
    *,
    decimals: Mapping[str, int] | None = None,
    tones: Mapping[str, Mapping[str, Tone]] | None = None,
    choices: Mapping[str, tuple[str, ...]] | None = None,
    hidden: Iterable[str] = (),
    dates: Iterable[str] = (),
) -> tuple[Column, ...]:
    """Columns from a frame, or from lists and arrays by name. Booleans become 是/否; `dates` lose their times."""
    hidden, dates = set(hidden), set(dates)
    return tuple(
        Column(
            name,
            _plain(data[name], is_hidden=name in hidden, is_date=name in dates),
            (decimals or {}).get(name, DEFAULT_DECIMALS),
            (tones or {}).get(name, {}),
            name in hidden,
            (choices or {}).get(name, ()),
        )
        for name in map(str, data)
    )


def _plain(data: Sequence[Any] | Any, *, is_hidden: bool, is_date: bool) -> Array:
    # numpy would pad every text in a list to the longest one.
    texts = isinstance(data, list | tuple) and any(isinstance(value, str) for value in data[:1])
    values = np.asarray(data, dtype=object if texts else None)
    if is_date:
        return values.astype("datetime64[D]")
    match values.dtype.kind:
        case "b":
            return values if is_hidden else np.array(["否", "是"], dtype=object)[values.astype(np.intp)]
        case "M":
            return values if np.datetime_data(values.dtype)[0] in "DM" else values.astype("datetime64[s]")
        case "f" | "i" | "u":
            return values
    cells = (value if type(value) is str else "" if value is None or value != value else str(value) for value in values)
    return np.fromiter(cells, dtype=object, count=len(values))
