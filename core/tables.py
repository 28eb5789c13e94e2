"""Everything that is loaded, as analyses see it. Analyses never change it."""

from __future__ import annotations

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from core.curves import Curves, Level
from core.model import Model
from core.problems import Problem, Severity

if TYPE_CHECKING:
    from pandas import DataFrame


class Kind(StrEnum):
    LEDGER = "台区档案"
    LOSS = "台区线损"
    CURVES = "曲线"
    LABELS = "成因标注"
    PREVIOUS = "上期报告"
    RESERVOIR = "水库"


@dataclass(frozen=True, eq=False)
class Workbook:
    """One that this program exported: its sheets by name, under the headers that they were exported with."""

    file: str
    sheets: Mapping[str, DataFrame]
    named: bool = True  # the user gave this very file, rather than a folder that holds it


@dataclass(frozen=True, eq=False)
class Tables:
    """Frames have the names in `core.columns`, and only the columns that the files had.

    IDs and other text are `str` ("" when blank), numbers float64 (NaN when missing), dates datetime64.
    """

    # A row per 台区, sorted by AREA_ID.
    ledger: DataFrame | None = None
    # A row per AREA_ID and DATE, per AREA_ID and MONTH, or per AREA_ID; sorted. Unknown numeric columns stay.
    loss: DataFrame | None = None
    curves: tuple[Curves, ...] = ()
    # AREA_ID, MAIN_CAUSE, and optionally DATE and OTHER_CAUSES.
    labels: DataFrame | None = None
    # Earlier reports, with what staff typed into them.
    previous: tuple[Workbook, ...] = ()
    # One plant's sheets, by name.
    reservoir: Mapping[str, DataFrame] = field(default_factory=dict)
    # Saved models, by Model.kind.
    models: Mapping[str, Model] = field(default_factory=dict)
    # Names of the files all this came from.
    files: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    # Differs whenever the data may differ, and survives saving: it tells whether a result is out of date.
    edition: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def errors(self) -> list[Problem]:
        """Why files or sheets could not be used."""
        return [problem for problem in self.problems if problem.severity is Severity.ERROR]

    def curves_of(self, level: Level, *indicators: str) -> list[Curves]:
        """The curves of one level; if indicators are named, those that have any of them."""
        return [
            curves
            for curves in self.curves
            if curves.level is level and (not indicators or any(name in curves.channels for name in indicators))
        ]
