"""What each column of a table holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from core import columns
from core.curves import Level
from core.importing.cells import Cell, column_letters
from core.importing.header import Header
from core.importing.measures import Measure
from core.importing.points import Points
from core.importing.sources import Correction, SourceColumn
from core.importing.timing import Timing
from core.tables import Kind

LEVELS = {columns.CUSTOMER_ID: Level.CUSTOMER, columns.AREA_ID: Level.AREA, columns.OBJECT_ID: Level.OTHER}


@dataclass
class Layout:
    header: Header
    body: Sequence[Sequence[Cell]]  # the first rows of data
    correction: Correction
    kind: Kind = Kind.CURVES
    labels: dict[str, int] = field(default_factory=dict)  # IDs, names, times and 倍率, by canonical name
    further_causes: list[int] = field(default_factory=list)
    constants: dict[str, Cell] = field(default_factory=dict)  # labels that the title gives to every row
    measures: list[Measure] = field(default_factory=list)
    timing: Timing | None = None
    guessed: set[str] = field(default_factory=set)  # labels that their headers do not name
    headers: tuple[str, ...] = field(init=False)  # unique

    def __post_init__(self) -> None:
        names, counts = self.header.names, Counter(self.header.names)
        self.headers = tuple(
            name if name and counts[name] == 1 else f"{name}（{column_letters(column)} 列）"
            for column, name in enumerate(names)
        )

    def has(self, name: str) -> bool:
        return name in self.labels or name in self.constants

    @property
    def key(self) -> str | None:
        """The label that names each row's object."""
        return next((name for name in LEVELS if self.has(name)), None)

    @property
    def points(self) -> list[Points]:
        return [measure.points for measure in self.measures if measure.points]

    def sample(self, column: int) -> list[Cell]:
        return [row[column] if column < len(row) else None for row in self.body]

    def shown(self) -> tuple[SourceColumn, ...]:
        """Every column, in the file's order."""
        named = {column: name for name, column in reversed(self.labels.items())}
        named |= dict.fromkeys(self.further_causes, columns.OTHER_CAUSES)
        measures = {column: measure for measure in self.measures for column in measure.positions}
        shown = []
        for column, header in enumerate(self.headers):
            name = named.get(column, "")
            if column in measures:
                shown.append(measures[column].shown)
            elif self.header.names[column] or any(self.sample(column)):
                shown.append(SourceColumn(header, name, "", name in self.guessed, header in self.correction.columns))
        return tuple(dict.fromkeys(shown))
