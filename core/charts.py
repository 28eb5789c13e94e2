"""Charts described as data. The window and the workbook each draw them their own way."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.arrays import Array, Floats
from core.keys import Key


class Tone(StrEnum):
    """Meaning, not colour. Without one, series take the palette's colours in turn."""

    GOOD = "good"
    WARNING = "warning"
    BAD = "bad"
    MUTED = "muted"
    PHASE_A = "phase_a"
    PHASE_B = "phase_b"
    PHASE_C = "phase_c"


class Style(StrEnum):
    LINE = "line"
    DASHED = "dashed"
    MARKED = "marked"  # a line with a dot at each point
    STEP = "step"
    POINTS = "points"
    BAND = "band"  # filled from y up to y_high


class Scale(StrEnum):
    HIGH = "high"  # darker is more
    LOW = "low"  # darker is less, and a warning: low voltage
    SIGNED = "signed"  # blue below zero, red above


@dataclass(frozen=True, eq=False, kw_only=True)
class View:
    """What all charts share. Labels include their units.

    Charts with the same `page` are shown together, and a chart with none has a page of its own.
    `headline` ones are also drawn in 概要, in the window and in the workbook.
    """

    title: str
    page: str = ""
    note: str = ""  # how to read it, in print too
    headline: bool = False


@dataclass(frozen=True, eq=False)
class Series:
    """NaN in y is a gap. `labels` name the points on hover, and `keys` make them clickable."""

    name: str
    x: Array  # numbers or datetime64
    y: Floats
    style: Style = Style.LINE
    tone: Tone | None = None
    y_high: Floats | None = None
    right_axis: bool = False
    labels: tuple[str, ...] = ()
    keys: tuple[Key, ...] = ()


@dataclass(frozen=True)
class Limit:
    """A labelled reference line."""

    name: str
    value: float
    tone: Tone = Tone.BAD
    vertical: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class XYChart(View):
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    right_label: str = ""
    limits: tuple[Limit, ...] = ()


@dataclass(frozen=True, eq=False)
class Bars:
    name: str
    values: Floats
    tone: Tone | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class BarChart(View):
    """Use `horizontal` for long category names; the first category is then on top."""

    categories: tuple[str, ...]
    value_label: str
    bars: tuple[Bars, ...]
    stacked: bool = False
    horizontal: bool = False
    limits: tuple[Limit, ...] = ()
    keys: tuple[Key, ...] = ()  # one per category


@dataclass(frozen=True, eq=False, kw_only=True)
class Matrix(View):
    """A heat map; small ones show their numbers. NaN is a blank cell.

    Matrices on one page are alternatives, picked by `choice`: one label per drop-down list, such as
    (object, case). With a `sheet`, they are exported one under another on that sheet.
    A cell's key is Key(key_kind, (*key_prefix, row ID, column label)).
    """

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    values: Floats
    row_label: str = ""
    column_label: str = ""
    value_label: str = ""
    decimals: int = 1
    scale: Scale = Scale.HIGH
    span: tuple[float, float] | None = None  # the ends of the colour scale
    choice: tuple[str, ...] = ()
    sheet: str = ""
    key_kind: str = ""
    key_prefix: tuple[str, ...] = ()
    row_ids: tuple[str, ...] = ()  # where they differ from the labels

    @property
    def corner(self) -> str:
        return "＼".join(filter(None, (self.row_label, self.column_label)))

    def key(self, row: int, column: int) -> Key | None:
        parts = (*self.key_prefix, (self.row_ids or self.rows)[row], self.columns[column])
        return Key(self.key_kind, parts) if self.key_kind else None


@dataclass(frozen=True)
class Edge:
    source: int
    target: int
    kind: str  # its legend entry
    weight: float  # 0 to 1
    label: str = ""  # on hover
    dashed: bool = False
    key: Key | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Network(View):
    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]
    kinds: tuple[str, ...] = ()  # all that can occur, so that each keeps its colour whichever of them do


Chart = XYChart | BarChart | Matrix | Network


def first_keys(chart: Chart) -> list[Key]:
    """The first thing that can be clicked in each part of a chart."""
    match chart:
        case XYChart():
            return [key for series in chart.series for key in series.keys[:1]]
        case BarChart():
            return list(chart.keys[:1])
        case Matrix():
            filled = np.isfinite(chart.values)
            key = chart.key(*divmod(int(filled.argmax()), len(chart.columns))) if filled.any() else None
            return [key] if key else []
        case Network():
            return [edge.key for edge in chart.edges if edge.key][:1]
