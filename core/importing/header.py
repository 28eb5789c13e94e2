"""Finds a table's header among its title and query lines, and joins a header of several rows."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from core import columns
from core.importing.cells import Cell, text_of
from core.importing.measures import match_points
from core.importing.points import Points, find_points
from core.importing.stamps import stamp_of
from core.importing.titles import line_of, without_export_date
from core.importing.values import is_missing, name_of, number_of
from core.importing.vocabulary import WORDS, match_any, phase_of, stated_unit, unit_of

SEARCHED_ROWS = 60
MOST_ROWS = 3
SURE = 40  # a score that no title or query line reaches
KEYS = {
    columns.AREA_ID,
    columns.CUSTOMER_ID,
    columns.OBJECT_ID,
    columns.DATE,
    columns.MONTH,
    columns.TIME,
    columns.YEAR,
}
_HALF_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}

Row = Sequence[Cell]


@dataclass(frozen=True)
class Header:
    top: int
    bottom: int  # the first row of data
    names: tuple[str, ...]  # "" where a column has none
    points: tuple[Points, ...]
    preamble: tuple[str, ...]  # the lines above it
    rows: tuple[Row, ...]  # everything up to the data, as paging repeats it

    @property
    def year_and_month(self) -> tuple[int | None, int | None]:
        return _period(self.preamble)


def find_header(head: Sequence[Row]) -> Header | None:
    """The run of rows that names the most known columns; of equals, the first and shortest."""
    is_labels = cache(lambda number: _is_labels(head[number]))
    best, best_score = None, -math.inf
    for bottom in range(1, min(len(head), SEARCHED_ROWS) + 1):
        if best_score > SURE and best and bottom > best.bottom + MOST_ROWS + 3:
            break
        for top in range(bottom - 1, max(bottom - MOST_ROWS, 0) - 1, -1):
            if not is_labels(top) or (top < bottom - 1 and _is_query(head[top])):
                break
            header = _joined(head, top, bottom)
            score = _score(header)
            if bottom < len(head) and is_labels(bottom) and _continues(header, head[bottom]):
                score -= 1000
            if best and not all(map(is_labels, range(best.bottom, top))) and _is_same_table(best, header):
                return best  # its rows are data, and no title of a second block
            # One name is enough beside an unnamed first column of times.
            if any(header.names[1:]) and score > best_score:
                best, best_score = header, score
    return best


def _is_value(cell: Cell) -> bool:
    number = number_of(cell)
    return not math.isnan(number[0]) if number else stamp_of(cell) is not None


def _is_key(name: str) -> bool:
    found = match_any(name)
    return found is not None and found.term.name in KEYS


def _is_id(name: str) -> bool:
    found = match_any(name)
    return found is not None and found.term.name in (columns.AREA_ID, columns.CUSTOMER_ID)


def _is_same_table(one: Header, other: Header) -> bool:
    shared = set(one.names) & set(other.names)
    return any(map(_is_id, shared)) and any((found := match_any(name)) and found.term.numeric for name in shared)


def _is_labels(row: Row) -> bool:
    """Whether the row could be part of a header."""
    if not any(map(_is_value, row)):
        return any(not is_missing(cell) for cell in row)
    texts = [cell for cell in row[:12] if isinstance(cell, str) and cell and not _is_value(cell)]
    if any(_is_key(text) and not _is_query([text]) for text in texts):
        dates = (cell for cell in row if not text_of(cell).isdigit() and stamp_of(cell))
        # "台区编号, 0012345, 倍率, 100" is a title.
        codes = (cell for name, cell in pairwise(row[:12]) if text_of(cell).isdigit() and _is_id(text_of(name)))
        return not (any(dates) or any(codes)) or bool(find_points(row, [""] * len(row)))
    # Readings are not evenly spaced, so only the lower row of a header is points from end to end.
    values = [cell for cell in row if _is_value(cell)]
    numbers = [number[0] for cell in values[:8] if (number := number_of(cell))]
    if len(values) < 4 or len({later - earlier for earlier, later in pairwise(numbers)}) > 2:
        return False
    return sum(len(run.columns) for run in find_points(row, [""] * len(row))) == len(values)


def _is_query(row: Row) -> bool:
    return any(isinstance(cell, str) and re.search(r"\D[:：]", cell) for cell in row)


def _continues(header: Header, row: Row) -> bool:
    """Whether the next row has units, or labels of its own and no ID or time."""
    if _is_units([_label(cell) for cell in row], [""] * len(row)):
        return True
    keys = [column for column, name in enumerate(header.names) if _is_key(name)]
    open_keys = all(column >= len(row) or _label(row[column]) in ("", header.names[column]) for column in keys)
    return bool(keys) and open_keys and sum(not is_missing(cell) for cell in row) > 1 and not _is_query(row)


def _score(header: Header) -> float:
    taken = {column for run in header.points for column in run.columns}
    names = [name for column, name in enumerate(header.names) if name and column not in taken]
    names = [] if _is_query(names[:1]) else names
    known = {found.term.name for name in names if not _is_query([name]) and (found := match_any(name))}
    units = sum(stated_unit(name) is not None for name in names)
    described = sum(bool(match_points(run)) for run in header.points)
    return 10 * (len(known) + 2 * len(header.points) + described) + len(set(names)) + units / 2


def _label(cell: Cell) -> str:
    return name_of(cell).translate(_HALF_WIDTH).strip("\ufeff\u200b")


def _period(lines: Sequence[str]) -> tuple[int | None, int | None]:
    """The year and month in a title. The day of the query or export is not the data's."""
    for line in lines:
        if found := re.search(r"((?:19|20)\d\d)(?:[-/年](\d\d?)|年)", without_export_date(line)):
            return int(found[1]), int(found[2]) if found[2] else None
    return None, None


def _joined(head: Sequence[Row], top: int, bottom: int) -> Header:
    width = max(map(len, head[top:bottom]))
    rows = [[*row, *[None] * (width - len(row))] for row in head[top:bottom]]
    texts = [[_label(cell) for cell in row] for row in rows]
    units = [""] * width
    if len(rows) > 1 and _is_units(texts[-1], texts[-2]):
        units, _ = texts.pop(), rows.pop()
    for upper, lower in zip(texts[-2::-1], texts[:0:-1], strict=False):
        for column in range(1, width):
            # A merged cell has its text at the left.
            if not upper[column] and lower[column] and lower[column - 1] != upper[column - 1] and lower[column - 1]:
                upper[column] = upper[column - 1]
    parts = [list(dict.fromkeys(text for text in column if text)) for column in zip(*texts, strict=True)]
    repeats = Counter(part[-1] for part in parts if part)
    names = [_name("".join(part[:-1]), part[-1], repeats[part[-1]] > 1) if part else "" for part in parts]
    names = [_with_unit(name, unit) for name, unit in zip(names, units, strict=True)]
    preamble = tuple(filter(None, map(line_of, head[:top])))
    groups = [_with_unit("".join(part[:-1]), unit) for part, unit in zip(parts, units, strict=True)]
    points = find_points(rows[-1], groups, _period(preamble)[0])
    if len(points) == 0 < len(texts) - 1:  # group names that have nothing to do with the points
        points = find_points(rows[-1], [""] * width, _period(preamble)[0])
    return Header(top, bottom, tuple(names), tuple(points), preamble, tuple(head[:bottom]))


def _is_units(row: list[str], above: list[str]) -> bool:
    own = [text for text, upper in zip(row, above, strict=True) if not is_missing(text) and text != upper]
    return sum(unit_of(text) is not None for text in own) * 2 > len(own)


def _with_unit(name: str, text: str) -> str:
    unit = unit_of(text)
    return f"{name}({unit.name})" if unit and not stated_unit(name) else name


def _name(upper: str, lower: str, is_repeated: bool) -> str:
    if not upper:
        return lower
    unit = stated_unit(upper)
    spellings = [upper + lower, lower + upper]
    stands_alone = not is_repeated and not any(word in upper for word in WORDS["other_periods"])
    if stands_alone:
        spellings += [f"{lower}({unit.name})", lower] if unit and not stated_unit(lower) else [lower]
    known = next((spelling for spelling in spellings if match_any(spelling)), None)
    if not known and unit_of(lower):
        return _with_unit(upper, lower)
    return known or (lower if stands_alone and phase_of(lower) not in ("A", "B", "C", "") else upper + lower)
