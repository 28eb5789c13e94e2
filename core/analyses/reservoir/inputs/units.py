"""Labels such as 库容(万m³), taken apart, and the units that a plant's sheets are written in."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

_LABEL = re.compile(r"([^(\[/]*)(?:[(\[/](.*?)[)\]]?)?")
_SPELLINGS = {"立方米": "m3", "方": "m3", "每秒": "/s", "秒": "s", "兆瓦": "mw", "千瓦": "kw", "米": "m", "^": ""}
_POWERS_OF_TEN = {"104": "万", "106": "百万", "108": "亿"}  # 10⁴ once its superscript is plain


@dataclass(frozen=True)
class Quantity:
    """`factors` lead to the unit that the algorithms use. `assumed` is what a bare number is taken to be in."""

    factors: Mapping[str, float]
    assumed: str | None
    examples: str


LEVEL = Quantity({"m": 1.0, "": 1.0}, "", "m")
NUMBER = Quantity({"": 1.0, "-": 1.0, "无": 1.0}, "", "不带单位")
POWER = Quantity({"kw": 1.0, "mw": 1e3, "万kw": 1e4, "gw": 1e6}, "kW", "kW、MW 或 万kW")
FLOW = Quantity({"m3/s": 1.0, "sm3": 1.0, "l/s": 1e-3}, "m³/s", "m³/s")
# No unit is usual for storage, and a wrong guess would be out by ten thousand times.
VOLUME = Quantity({"m3": 1.0, "万m3": 1e4, "百万m3": 1e6, "hm3": 1e6, "亿m3": 1e8}, None, "m³、万m³ 或 亿m³")


def plain(text: object) -> str:
    """Half-width and without spaces."""
    return "".join(unicodedata.normalize("NFKC", str(text)).split())


def split_label(label: object) -> tuple[str, str]:
    """The name, without a trailing symbol such as the Z of 水位Z, and the unit."""
    match = _LABEL.fullmatch(plain(label))
    assert match
    return re.sub(r"(?<=[一-鿿])[A-Za-z]{1,4}$", "", match[1].rstrip(":")), (match[2] or "").strip("()")


def unit_key(unit: str) -> str:
    unit = plain(unit).lower()
    for spelling, symbol in _SPELLINGS.items():
        unit = unit.replace(spelling, symbol)
    return re.sub(r"^[x×]?(10[468])", lambda match: _POWERS_OF_TEN[match[1]], unit)
