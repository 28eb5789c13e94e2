"""Runs of headers that are points in time: 00:15..24:00, U1..U96, T0000, 0点, 1日, 2026-06-01."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from core.curves import DAY_S
from core.importing.cells import Cell, text_of
from core.importing.stamps import day_first_in, midnight_of, stamp_of, stamp_text
from core.importing.vocabulary import plain

POINTS_A_DAY = (24, 48, 96, 288, 1440)
MONTH_S = 2_629_800  # nominal


class Style(Enum):
    CLOCK = auto()  # seconds from the row's midnight
    NUMBER = auto()  # the day's n-th point
    DAY = auto()  # seconds from the start of the row's month
    YEARLESS = auto()  # as DATE, with the year taken from the title
    DATE = auto()  # seconds from 1970


@dataclass(frozen=True)
class Points:
    columns: tuple[int, ...]
    offsets_s: tuple[int, ...]
    style: Style
    step_s: int
    ends: bool
    label: str  # what the headers say beside the time: "U", "电压(V)"
    group: str  # the header above them


_PATTERNS = {
    Style.DATE: re.compile(
        r"(\D*?)(\d{4}[-/.年]\d\d?(?:[-/.月]\d\d?日?(?:[ T]\d\d?:[\d:]+)?|月)?|(?:19|20)\d{6})(\D*)"
    ),
    Style.CLOCK: re.compile(r"(\D*?)(\d\d?:\d\d(?::\d\d)?|(?<!第)(?<!\d)\d\d?[点时](?:\d\d?分?)?)(\D*|[-~]\d\d?:\d\d)"),
    Style.YEARLESS: re.compile(r"(\D*?)(\d\d?[月/-]\d\d?[日号]?)(\D*)"),
    Style.DAY: re.compile(r"(\D*?)(\d\d?)[日号](\D*)"),
    Style.NUMBER: re.compile(r"(\D*?)(\d{1,4})(\D*)"),
}


def find_points(cells: Sequence[Cell], groups: Sequence[str], year: int | None = None) -> list[Points]:
    """`groups` holds the header above each cell. `year` completes headers such as 6月1日."""
    runs: dict[tuple[str, str, Style], list[tuple[int, str]]] = defaultdict(list)
    day_first = day_first_in(cells)
    for column, cell in enumerate(cells):
        text = _as_text(cell, day_first)
        for style, pattern in _PATTERNS.items():
            if found := pattern.fullmatch(text):
                label = found[1] + ("" if ":" in found[3] else found[3])
                runs[groups[column], label, style].append((column, found[2]))
                break
    found_runs = (_points(*key, run, year) for key, run in runs.items() if len(run) > 1)
    return [points for points in found_runs if points]


def _as_text(cell: Cell, day_first: bool | None) -> str:
    """With dates and Excel's times in one spelling."""
    text = plain(text_of(cell)).strip("='\"")
    # Six digits are more likely an ID than a month, and so are five, unless they are a recent day's serial number.
    if text.isdigit() and not (len(text) == 5 and "40000" < text < "55000"):
        return text
    stamp = stamp_of(cell, day_first)
    if stamp and stamp.day_s is not None:
        return stamp_text(stamp.day_s + (stamp.clock_s or 0))
    if stamp and stamp.clock_s is not None and not isinstance(cell, str):
        return f"{stamp.clock_s // 3600}:{stamp.clock_s // 60 % 60:02d}"
    return text


def _points(group: str, label: str, style: Style, run: list[tuple[int, str]], year: int | None) -> Points | None:
    columns, texts = zip(*run, strict=True)
    numbers = [int(digits[0]) for text in texts if (digits := re.match(r"\d+", text))]
    if style is Style.CLOCK and max(numbers) > 24:  # 1点..96点 are not hours
        style = Style.NUMBER
    elif style is Style.NUMBER and len(run) >= 12 and max(numbers) >= 2300 and _are_clock_digits(numbers):
        style, texts = Style.CLOCK, tuple(f"{number // 100}:{number % 100:02d}" for number in numbers)
    elif style is Style.NUMBER and 28 <= len(run) <= 31 and sorted(numbers) == list(range(1, len(run) + 1)):
        style = Style.DAY if label.casefold() in ("", "d", "day") else style

    if style is Style.NUMBER:
        offsets = _numbered(numbers)
    elif style is Style.DAY:
        offsets = [(number - 1) * DAY_S for number in numbers] if len(run) > 3 and max(numbers) <= 31 else []
    elif style is Style.YEARLESS:
        offsets = _yearless(texts, year)
    else:
        stamps = [stamp_of(text) for text in texts]
        offsets = [(stamp.day_s or 0) + (stamp.clock_s or 0) for stamp in stamps if stamp]
    if style is Style.CLOCK and len(offsets) > 2 and offsets[-1] == 0 and offsets[-2] > offsets[0]:
        offsets[-1] = DAY_S  # 00:15 .. 23:45, 00:00
    if len(offsets) < len(run) or len(set(offsets)) < 2:
        return None
    step_s = min(later - earlier for earlier, later in pairwise(sorted(set(offsets))))
    ends = style in (Style.CLOCK, Style.NUMBER) and min(offsets) > 0 and max(offsets) == DAY_S
    return Points(columns, tuple(offsets), style, MONTH_S if step_s >= 28 * DAY_S else step_s, ends, label, group)


def _are_clock_digits(numbers: list[int]) -> bool:
    return all(number <= 2400 and number % 100 < 60 and number % 5 == 0 for number in numbers)


def _numbered(numbers: list[int]) -> list[int]:
    """Points from 1 are interval ends, and from 0 interval starts. A few may have been deleted."""
    for count in POINTS_A_DAY:
        if max(numbers) <= count and len(set(numbers)) == len(numbers) >= 0.9 * count:
            return [number * (DAY_S // count) for number in numbers]
    return []


def _yearless(texts: Sequence[str], year: int | None) -> list[int]:
    """Without a year the offsets are those of a leap year, and the caller refuses the table."""
    dates = [tuple(map(int, re.findall(r"\d+", text))) for text in texts]
    crosses_new_year = {1, 12} <= {month for month, _ in dates} and 6 not in {month for month, _ in dates}
    try:
        return [midnight_of((year or 2000) + (crosses_new_year and month < 6), month, day) for month, day in dates]
    except ValueError:
        return []
