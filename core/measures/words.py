"""How quantities and lists of names read in a sentence."""

import re
from collections.abc import Iterable
from functools import cache

_UNIT = re.compile(r"\s*[(（][^()（）]*[)）]$")


@cache
def bare(column: str) -> str:
    """A column's name without its unit."""
    return _UNIT.sub("", column.strip()) or column


def first_few(names: Iterable[str], most: int) -> str:
    names = list(names)
    return "、".join(names[:most]) + " 等" * (len(names) > most)
