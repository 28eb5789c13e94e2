"""Which rows of a table to show, and in what order."""

import operator
import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Bools, Ints
from core.progress import Progress
from core.table import Column, Table

_COMPARISON = re.compile(r"(>=|<=|>|<|=)(-?\d+\.?\d*)%?")
_OPERATORS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_DIGITS = re.compile(r"\d+")
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Arrangement:
    """A row must match every word of `search`: text that it contains, or a comparison such as `>5`."""

    search: str = ""
    search_column: str = ""  # or every text and date column
    sort_column: str = ""
    descending: bool = False
    unfolded: bool = False


def arrange(table: Table, how: Arrangement, progress: Progress) -> Ints:
    rows = np.arange(len(table))
    if table.fold and not how.unfolded:
        rows = rows[table[table.fold.column] == 0]
    searched = [table.column(how.search_column)] if how.search_column else [c for c in table.visible if not c.is_number]
    for word in re.sub(r"([<>=＜＞＝])\s+", r"\1", how.search).split():
        found = np.zeros(len(rows), bool)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            for column in searched:
                progress.check()
                found[part] |= _matches(column, rows[part], word)
        rows = rows[found]
    if how.sort_column:
        rows = rows[_order(table.column(how.sort_column), rows, how.descending)]
    return rows


def _matches(column: Column, rows: Ints, word: str) -> Bools:
    narrow = unicodedata.normalize("NFKC", word)
    if column.is_number and (comparison := _COMPARISON.fullmatch(narrow)):
        shown = np.round(column.values[rows].astype(float), column.decimals)
        return _OPERATORS.get(comparison[1], operator.eq)(shown, float(comparison[2]))
    texts = column.values[rows].tolist() if column.is_text else [column.text(row) for row in rows]
    word, narrow = word.casefold(), narrow.casefold()
    return np.array([word in text or narrow in text for text in map(str.casefold, texts)], bool)


def _order(column: Column, rows: Ints, descending: bool) -> Ints:
    """Stable, with blanks last either way."""
    values = column.values[rows]
    if column.is_text:
        ranks = np.where(values == "", np.nan, _natural_ranks(values.tolist()))
    elif column.is_time:
        ranks = np.where(np.isnat(values), np.nan, values.astype(np.int64))
    else:
        ranks = values.astype(float)
    return np.argsort(-ranks if descending else ranks, kind="stable")


def _natural_ranks(texts: list[str]) -> Array:
    """第2供电所 before 第10供电所, and Chinese roughly by pinyin, which is the order of GB2312."""
    codes: dict[str, int] = {}
    coded = [codes.setdefault(text, len(codes)) for text in texts]
    padded = (text.zfill(20) if text.isdigit() else _DIGITS.sub(lambda run: run[0].zfill(20), text) for text in codes)
    keys = np.array([text[:80].encode("gb18030", "replace") for text in padded], dtype=np.bytes_)
    return np.argsort(np.argsort(keys, kind="stable"))[np.array(coded, np.intp)]
