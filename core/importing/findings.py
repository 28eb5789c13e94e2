"""Counts what a file's rows had wrong, and says where."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Ints
from core.measures.words import first_few
from core.problems import Problem, Severity

LISTED = 20  # places named in one problem


@dataclass(frozen=True)
class Fault:
    message: str
    remedy: str = ""
    severity: Severity = Severity.WARNING


@dataclass
class _Tally:
    lines: list[Ints] = field(default_factory=list)
    examples: dict[str, None] = field(default_factory=dict)


@dataclass
class Findings:
    """The problems of one sheet. The same fault in many rows is one problem."""

    file: str
    sheet: str
    _tallies: dict[tuple[Fault, str], _Tally] = field(default_factory=dict)

    def add(self, fault: Fault, lines: Ints, column: str = "", examples: Iterable[str] = ()) -> None:
        """`{n}` in the message becomes the number of rows, or of cells if it speaks of 单元格."""
        if len(lines):
            tally = self._tallies.setdefault((fault, column), _Tally())
            tally.lines.append(lines)
            for example in examples:
                if len(tally.examples) >= 3:
                    break
                tally.examples[example[:30]] = None

    def say(self, fault: Fault, column: str = "") -> None:
        """Something about the whole table or a whole column."""
        self._tallies.setdefault((fault, column), _Tally())

    def problems(self) -> tuple[Problem, ...]:
        found = []
        for (fault, column), tally in self._tallies.items():
            examples = f"（如“{'”“'.join(tally.examples)}”）" if tally.examples else ""
            # The columns of one row report it one by one.
            lines = np.sort(np.concatenate([np.empty(0, np.int32), *tally.lines]))
            distinct = lines[np.diff(lines, prepend=-1) > 0]
            count = len(lines if "单元格" in fault.message.partition("，")[0] else distinct)
            rows = rows_text(distinct) if count else ""
            place = "，".join(part for part in (column and f"“{column}”列", rows) if part)
            message = fault.message.replace("{n}", f"{count:,}") + examples
            found.append(Problem(message, fault.remedy, fault.severity, self.file, self.sheet, place, count or None))
        return tuple(found)


def rows_text(lines: Ints) -> str:
    """第 3、7-9 行, from ascending row numbers."""
    breaks = np.flatnonzero(np.diff(lines) > 1)[:LISTED]
    firsts, lasts = lines[np.append(0, breaks + 1)], lines[np.append(breaks, -1)]
    runs = [str(first) if first == last else f"{first}-{last}" for first, last in zip(firsts, lasts, strict=True)]
    return f"第 {'、'.join(runs[:LISTED])} 行" + "等" * (len(runs) > LISTED)


def listed(names: Iterable[str]) -> str:
    return first_few(names, LISTED)
