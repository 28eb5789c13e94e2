"""Labels that hold for every row below them, such as "台区编号：0012345  倍率：100"."""

import re

from core import columns
from core.importing.cells import Sheet
from core.importing.stamps import stamp_of
from core.importing.vocabulary import match
from core.tables import Kind

_CODES = (columns.AREA_ID, columns.CUSTOMER_ID, columns.MULTIPLIER, columns.CT, columns.PT)
# A word, the value after it, and whether that value only opens a range.
_PAIR = re.compile(r"(?<![^\s:])([^\s:]+)(?: ?: ?| )(?=([^\s:]+)(?![^\s:]*:|\S)( [至~])?)")
_SIGNATURE = re.compile("制表|填表|审核")  # the date on such a line is not the data's


def stated_labels(line: str, kind: Kind) -> dict[str, str]:
    if kind not in (Kind.CURVES, Kind.LOSS):
        return {}
    labels: dict[str, str] = {}
    for word, value, more in _PAIR.findall(line):
        if (found := match(word, kind)) and not more and _fits(found.term.name, word, value, kind):
            labels.setdefault(found.term.name, value)
    if _SIGNATURE.match(line):
        labels.pop(columns.DATE, None)
    return labels


def _fits(name: str, word: str, value: str, kind: Kind) -> bool:
    if name == columns.PHASE:
        return value in ("A", "B", "C", "A相", "B相", "C相")
    if name not in (columns.DATE, columns.MONTH):
        return name in _CODES and bool(re.fullmatch(r"[\w/.-]*\d[\w/.-]*", value, re.ASCII))
    stamp = stamp_of(value)
    if stamp is None or kind is Kind.CURVES:
        return stamp is not None and name == columns.DATE and not stamp.is_month
    # Over a month's line loss, a bare 日期 is the day of the export.
    return name == columns.MONTH or "数据" in word


def sheet_title(sheet: Sheet) -> tuple[str, ...]:
    """A line for what the sheet's name says, where a workbook has a sheet for each day, month or phase."""

    def word(name: str) -> str:
        if (stamp := stamp_of(name)) and stamp.day_s is not None and name.startswith("20"):
            return columns.MONTH if stamp.is_month else columns.DATE
        return columns.PHASE if re.fullmatch("[ABC]相", name) else ""

    own = word(sheet.name)
    return (f"{own}:{sheet.name}",) if own and sum(word(name) == own for name in sheet.siblings) > 1 else ()
