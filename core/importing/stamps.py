"""One cell as a date, a time of day or both. All times are wall-clock seconds from 1970."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

import numpy as np

from core.curves import DAY_S
from core.importing.cells import Cell
from core.importing.vocabulary import plain
from core.problems import refusal

_EPOCH = date(1970, 1, 1).toordinal()
_EXCEL_1970 = 25569
_SERIALS = (10_000, 120_000)  # 1927 to 2228
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(
    r"(上午|下午)? ?(\d{1,2})(?:[:时点](?:(\d{1,2})(?:[:分](?:(\d{1,2}(?:\.\d+)?)秒?)?)?)?|(?<=\d\d)(\d\d)(\d\d)?)?"
    r" ?(am|pm)? ?(?:z|[+-]\d\d:?\d\d|cst)?"
)
_REST = r"(?:[ t_]+|(?<=[日号])|$)(?:\(?(?:星期|周).\)? ?)?(.*)"
_YEAR_FIRST = re.compile(rf"(\d{{4}}) ?[-/.年] ?(\d{{1,2}}) ?[-/.月] ?(\d{{1,2}}) ?[日号]?{_REST}")
_PACKED = re.compile(r"(\d{4})(\d\d)(\d\d)[ t_]?((?:\d\d){0,3}|\d+:.*)")
_MONTH_ONLY = re.compile(r"(\d{4})(?:[-/年](\d{1,2})月?份?|\.?(\d\d))")
_YEAR_LAST = re.compile(rf"(\d{{1,2}})[-/.](\d{{1,2}})[-/.](\d{{4}}){_REST}")
_NAMED = re.compile(rf"(?:(\d{{1,2}})[- ])?({'|'.join(_MONTHS)})[a-z]*[- ](?:(\d{{1,2}}),? )?(\d{{4}}){_REST}")
# Two-digit years: Oracle's 01-JUN-26 and 01-6月 -26, and the Jun-26 that Excel makes of 2026-06.
_SHORT_YEAR = re.compile(rf"(?:(\d{{1,2}})-)?(?:({'|'.join(_MONTHS)})|(\d{{1,2}})月) ?-(\d\d){_REST}")
_PERIOD = re.compile(r"(\d{4}[-/.年\d月日]{4,7}) ?(?:[至到~—]|- ?(?=\d{4})) ?(\d{4}[-/.年\d月日]{4,7})")


class Stamp(NamedTuple):
    day_s: int | None  # its midnight
    clock_s: int | None = None  # 86,400 for 24:00
    is_month: bool = False


def stamp_of(cell: Cell, day_first: bool | None = None) -> Stamp | None:
    """None if it cannot be read. `day_first` settles 01/02/2026."""
    try:
        match cell:
            case str():
                return _from_text(cell, day_first)
            case datetime() if cell.year <= 1904:  # how Excel holds 24:00
                return Stamp(None, _seconds(cell.time()) or DAY_S)
            case datetime():
                return Stamp((cell.toordinal() - _EPOCH) * DAY_S, _seconds(cell.time()))
            case date():
                return Stamp(None, DAY_S) if cell.year <= 1904 else Stamp((cell.toordinal() - _EPOCH) * DAY_S)
            case time():
                return Stamp(None, _seconds(cell))
            case timedelta():
                return Stamp(None, round(cell.total_seconds()))
            case int() | float():
                return _from_text(f"{cell:.15g}", day_first)
    except ValueError:  # such as 30 February
        pass
    return None


def day_first_in(cells: Iterable[Cell]) -> bool | None:
    """Whether dates that end with the year start with the day; None if there are none."""
    dates = [found for cell in cells if isinstance(cell, str) and (found := _YEAR_LAST.fullmatch(cell.strip()))]
    day_first, month_first = (any(int(found[group]) > 12 for found in dates) for group in (1, 2))
    if day_first == month_first and dates:
        raise refusal(f"分不清日期“{dates[0][0]}”中哪个是月、哪个是日", "请把日期写成 2026-06-01 这样年在前的形式")
    return day_first if dates else None


def midnight_of(year: int, month: int, day: int) -> int:
    if not 1900 <= year <= 2999:
        raise ValueError(year)
    return (date(year, month, day).toordinal() - _EPOCH) * DAY_S


def stamp_text(seconds: int) -> str:
    return str(np.datetime64(int(seconds), "s")).replace("T", " ").removesuffix(":00").removesuffix(" 00:00")


def _seconds(moment: time) -> int:
    return moment.hour * 3600 + moment.minute * 60 + moment.second + (moment.microsecond >= 500_000)


def _from_text(text: str, day_first: bool | None) -> Stamp | None:
    if len(text) == 19 and text[4] == text[7] == "-" and text[13] == ":" and text[11:13] != "24" and text.isascii():
        moment = datetime.fromisoformat(text)  # by far the commonest spelling
        return Stamp(midnight_of(moment.year, moment.month, moment.day), _seconds(moment.time()))
    text = plain(text).casefold().strip("='\"")
    if found := _PERIOD.fullmatch(text):
        return _of_period(stamp_of(found[1]), stamp_of(found[2]))
    if found := _YEAR_FIRST.fullmatch(text) or _PACKED.fullmatch(text):
        return _on_day(int(found[1]), int(found[2]), int(found[3]), found[4])
    if found := _MONTH_ONLY.fullmatch(text):
        return Stamp(midnight_of(int(found[1]), int(found[2] or found[3]), 1), None, True)
    if found := _YEAR_LAST.fullmatch(text):
        month, day = (found[2], found[1]) if day_first or int(found[1]) > 12 else (found[1], found[2])
        return _on_day(int(found[3]), int(month), int(day), found[4])
    if found := _NAMED.fullmatch(text):
        stamp = _on_day(int(found[4]), _MONTHS.index(found[2]) + 1, int(found[1] or found[3] or 1), found[5])
        return stamp._replace(is_month=not (found[1] or found[3]))
    if found := _SHORT_YEAR.fullmatch(text):
        year, number = int(found[4]), _MONTHS.index(found[2]) + 1 if found[2] else int(found[3])
        stamp = _on_day(year + (2000 if year < 50 else 1900), number, int(found[1] or 1), found[5])
        return stamp._replace(is_month=not found[1])
    if re.fullmatch(r"\d+(\.\d+)?", text):
        days, clock_s = divmod(round(float(text[:20]) * DAY_S), DAY_S)
        return Stamp((days - _EXCEL_1970) * DAY_S, clock_s) if _SERIALS[0] <= days < _SERIALS[1] else None
    # Of a period such as 00:00-00:15, the start.
    return Stamp(None, _clock_s(re.sub(r"(?<=:\d\d) ?[-~至] ?\d+:\d\d$", "", text))) if text else None


def _of_period(first: Stamp | None, last: Stamp | None) -> Stamp | None:
    """One day, or one calendar month."""
    if not first or not last or first.day_s is None or last.day_s is None:
        return None
    start, after = (date.fromordinal(_EPOCH + day_s // DAY_S) for day_s in (first.day_s, last.day_s + DAY_S))
    is_month = start.day == after.day == 1 and 28 <= (after - start).days <= 31
    return first._replace(is_month=True) if is_month else first if first == last else None


def _on_day(year: int, month: int, day: int, rest: str) -> Stamp:
    return Stamp(midnight_of(year, month, day), _clock_s(rest) if rest else None)


def _clock_s(text: str) -> int:
    found = _CLOCK.fullmatch(text)
    if not found:
        raise ValueError(text)
    hour, minute, second = int(found[2]), int(found[3] or found[5] or 0), float(found[4] or found[6] or 0)
    if half := found[1] or found[7]:
        hour = hour % 12 + 12 * (half in ("下午", "pm"))
    seconds = hour * 3600 + minute * 60 + round(second)
    if minute > 59 or second > 60 or seconds > DAY_S:
        raise ValueError(text)
    return seconds
