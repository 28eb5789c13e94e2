"""One cell as a number, an ID or a name."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from core.importing.cells import Cell, text_of
from core.importing.vocabulary import WORDS, Unit, plain, unit_of

MISSING = frozenset(WORDS["missing"])
_NUMBER = re.compile(r"([+-]?(?:[1-9]\d{0,2}(?:[, ]\d{3})+|\d+|(?=\.\d))(?:\.\d*)?(?:[eE][+-]?\d+)?) ?(\D.*)?")
_ACCOUNTING = re.compile(r"\(([\d,.]+)\)|([\d,.]+)-")
# A conductor's type ends with its section: JKLYJ-1kV-120, LGJ-70/10, YJV-3×120+1×70, BLV-50mm².
_CONDUCTOR = re.compile(
    r"(?:JK[A-Z]+|LG?J|BL?V+|(?:YJ|V)L?V(?:22)?)(?:-[\d./]+(?:KV)?-|-)?(?:\d[X×*])?(\d{2,3})"
    r"(?:/\d+|\+(?:\d[X×*])?\d+)? ?(?:MM\^?2|平方)?"
)
_RATIO = re.compile(r"([\d.]+)(k?)[av]?[/:]([\d.]+)(k?)[av]?")
_RUINED_ID = re.compile(r"\d(\.\d+)?[eE]\+\d+|\d\.\d+[eE]\d+")
_DECIMAL_COMMA = re.compile(r"-?(\d+,(\d{1,2}|\d{4,})|(0|\d{4,}),\d+|\d{1,3}([. ]\d{3})+,\d+)")
_TOTAL = re.compile(rf"(.*[^a-z])?({'|'.join(WORDS['totals'])})(\(.*\))?:?(\d+[个条户])?")
_TOTAL_NAME = re.compile(rf".*({'|'.join(WORDS['sums'])}).*|{'|'.join(WORDS['totals'])}")
_REMARK = re.compile(rf"({'|'.join(WORDS['remarks'])}).*|第?\d+(/\d+)?页.*|共\d+.*|.*[\u4e00-\u9fff]:.*|```.*")


def _unwrapped(cell: Cell) -> str:
    """Without the ="…" or the apostrophe that keeps Excel from reading text as a number."""
    text = plain(text_of(cell))
    return text[2:].removesuffix('"') if text.startswith('="') else text.lstrip("'`").removesuffix("'")


def is_missing(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and plain(cell).casefold() in MISSING)


@lru_cache(maxsize=65536)
def number_of(cell: Cell) -> tuple[float, Unit | None] | None:
    """The number and the unit typed beside it; NaN for a missing one; None if it cannot be read."""
    if isinstance(cell, int | float):
        return (float(cell), None) if math.isfinite(cell) else None
    text = _unwrapped(cell).replace("−", "-")
    if text.casefold() in MISSING:
        return math.nan, None
    if found := _CONDUCTOR.fullmatch(text.upper()):
        return float(found[1]), unit_of("mm²")
    negative = _ACCOUNTING.fullmatch(text)
    found = _NUMBER.fullmatch(f"-{negative[1] or negative[2]}" if negative else text)
    if not found or not math.isfinite(value := float(found[1].replace(",", "").replace(" ", ""))):
        return None
    unit = unit_of(found[2]) if found[2] else None
    return None if found[2] and not unit else (value, unit)


def has_decimal_comma(cell: Cell) -> bool:
    return isinstance(cell, str) and "," in cell and bool(_DECIMAL_COMMA.fullmatch(plain(cell)))


def ratio_of(cell: Cell) -> float | None:
    """A 倍率 written as 100, 500/5 or 10kV/100V; NaN for a missing one; None if it cannot be read."""
    if found := _RATIO.fullmatch(_unwrapped(cell).casefold().replace(" ", "")):
        high, low = (number_of(found[group]) for group in (1, 3))
        if high is None or low is None or not low[0]:
            return None
        return high[0] * (1000 if found[2] else 1) / (low[0] * (1000 if found[4] else 1)) or None
    number = number_of(_unwrapped(cell).removesuffix("倍"))
    return None if number is None or number[1] or number[0] <= 0 else number[0]


def id_of(cell: Cell) -> str | None:
    """An ID as text; "" for a missing one; None if Excel has cut its digits off."""
    if isinstance(cell, str) and cell.isascii() and cell.isdigit():
        return cell
    if isinstance(cell, int | float) and abs(cell) >= 1e15:  # Excel keeps 15 digits
        return None
    text = _unwrapped(cell)
    if _RUINED_ID.fullmatch(text):
        return None
    return "" if text.casefold() in MISSING else re.sub(r"^(\d+)\.0$", r"\1", text)


def name_of(cell: Cell) -> str:
    """A name as typed, on one line."""
    text = " ".join(unicodedata.normalize("NFC", text_of(cell)).replace("\0", "").split())
    return "" if is_missing(text) else text[2:-1] if text.startswith('="') and text.endswith('"') else text


def is_total(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.isdigit() and bool(_TOTAL.fullmatch(_squeezed(cell)))


def is_total_name(cell: Cell) -> bool:
    """In a column of names, where 王平均 is a customer."""
    return is_total(cell) and bool(_TOTAL_NAME.fullmatch(_squeezed(text_of(cell))))


def is_total_or_group(cell: Cell) -> bool:
    """In a column of codes, where 城关供电所 is no 台区."""
    return is_total(cell) or _squeezed(text_of(cell)).endswith(tuple(WORDS["groups"]))


def code_share(cells: Iterable[Cell]) -> float:
    """Of the cells that are filled in, the share that are codes rather than names."""
    texts = [_unwrapped(cell) for cell in cells if not is_missing(cell)]
    return sum(bool(re.fullmatch(r"\w*\d\w*", text, re.ASCII)) for text in texts) / max(len(texts), 1)


def is_remark(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.isdigit() and bool(_REMARK.fullmatch(_squeezed(cell)))


def _squeezed(text: str) -> str:
    return plain(text).replace(" ", "").casefold()
