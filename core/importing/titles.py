"""What titles and the names of sheets and files say of a table's rows, such as "台区编号：0012345  倍率：100"."""

import re
from collections.abc import Sequence

from core import columns
from core.importing.cells import Cell, Sheet, text_of
from core.importing.stamps import stamp_of, stamp_text
from core.importing.vocabulary import Unit, match, plain, unit_of
from core.tables import Kind

_CODES = (columns.AREA_ID, columns.CUSTOMER_ID, columns.MULTIPLIER, columns.CT, columns.PT)
# A word, the value after it, and whether that value only opens a range.
_PAIR = re.compile(r"(?<![^\s:])([^\s:]+)(?: ?: ?| )(?=([^\s:]+)(?![^\s:]*:|\S)( [至~])?)")
_SIGNATURE = re.compile("制表|填表|审核")  # the date on such a line is not the data's
_EXPORTED = re.compile(r"(查询日期|导出|打印|制表)\D*[-\d/年月日 :]+(?![-\d/年月日 :]*[至~])")
_DATE = r"(?<!\d)(?:19|20)\d\d(?:[-/.年]\d\d?(?:[-/.月]\d\d?日?|月)?|\d\d(?:\d\d)?)(?!\d)"
_PERIOD = re.compile(rf"{_DATE}(?: ?[至到~—-] ?{_DATE})?")


def line_of(row: Sequence[Cell]) -> str:
    return plain(" ".join(map(text_of, row)))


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


def stated_units(line: str) -> list[Unit]:
    """Those of a line such as "单位：万kWh、%"."""
    phrases = re.findall(r"单位 ?: ?(\S+)", line) + re.findall(r"\(([^()]+)\)", line)
    return [unit for phrase in phrases for word in re.split("[,、;/()]", phrase) if (unit := unit_of(word))]


def without_export_date(line: str) -> str:
    return _EXPORTED.sub("", line)


def named_period(texts: Sequence[str]) -> str:
    """The first month or day named, in ISO form. A day is the export's own, unless the table is called daily."""
    is_daily = any(re.search("日线损|日报", text) for text in texts)
    periods = (found[0] for text in texts if (found := _PERIOD.search(without_export_date(plain(text)))))
    for stamp in map(stamp_of, periods):
        if stamp and stamp.day_s is not None and (stamp.is_month or is_daily):
            return stamp_text(stamp.day_s)[: 7 if stamp.is_month else 10]
    return ""


def named_object(sheet: str, file: str) -> dict[str, str]:
    """The ID in a sheet called 0100001, or in a file called 0100001_电压曲线."""
    found = re.fullmatch(r"(\d{6,})", sheet) or re.match(r"(\d{6,})[-_ ]?\D*(曲线|电压|电流|台区|配变|用户)", file)
    if not found or (found[1].startswith("20") and stamp_of(found[1])):
        return {}
    return {columns.CUSTOMER_ID if "用户" in file else columns.AREA_ID: found[1]}


def sheet_title(sheet: Sheet) -> tuple[str, ...]:
    """A line for what the sheet's name says, where a workbook has a sheet for each day, month or phase."""

    def word(name: str) -> str:
        if (stamp := stamp_of(name)) and stamp.day_s is not None and name.startswith("20"):
            return columns.MONTH if stamp.is_month else columns.DATE
        return columns.PHASE if re.fullmatch("[ABC]相", name) else ""

    own = word(sheet.name)
    return (f"{own}:{sheet.name}",) if own and sum(word(name) == own for name in sheet.siblings) > 1 else ()
