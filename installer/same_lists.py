"""Compares a report made under Wine with one made here."""

import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook

Row = list[Any]
# These hold times and file names, or no table.
_NOT_LISTS = ("概要", "参数", "图表")


@dataclass(frozen=True)
class Comparison:
    sheets: int
    rows: int
    differences: list[str]


def compare_workbooks(first: Path, second: Path) -> Comparison:
    ours, theirs = _sheets(first), _sheets(second)
    if list(ours) != list(theirs):
        return Comparison(len(ours), 0, [f"sheets {list(ours)} against {list(theirs)}"])
    differences = [f"{name}: {found}" for name in ours for found in _differences(ours[name], theirs[name])]
    return Comparison(len(ours), sum(map(len, ours.values())), differences)


def _sheets(path: Path) -> dict[str, list[Row]]:
    with CalamineWorkbook.from_path(path) as book:
        names = [name for name in book.sheet_names if name not in _NOT_LISTS]
        return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in names}


def _differences(ours: list[Row], theirs: list[Row]) -> list[str]:
    if len(ours) != len(theirs) or list(map(len, ours[:1])) != list(map(len, theirs[:1])):
        return [f"{len(ours)} rows under {ours[:1]} against {len(theirs)} under {theirs[:1]}"]
    counts: Counter[int] = Counter()
    examples = {}
    for our_row, their_row in zip(ours, theirs, strict=True):
        for column, pair in enumerate(zip(our_row, their_row, strict=True)):
            if not _same(*pair):
                counts[column] += 1
                examples[column] = pair
    return [f"{count} cells of {ours[0][column]}, such as {examples[column]}" for column, count in counts.items()]


def _same(ours: object, theirs: object) -> bool:
    """The two systems' maths libraries round differently, which shows at float32's last digits."""
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-4, abs_tol=1e-4)
    return ours == theirs
