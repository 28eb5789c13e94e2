"""Which kind of table a header belongs to."""

from collections.abc import Collection, Sequence

from core import columns
from core.importing.cells import Cell, text_of
from core.importing.header import Header
from core.importing.vocabulary import TERMS, WORDS, key_of
from core.tables import Kind

REPORT_SHEETS = {"概要", "数据质量", columns.SETTINGS_SHEET}
REPORT_PICTURES = ("概要", "图表")  # sheets of a report that are not tables
_BALANCE = {columns.SUPPLY_KWH, columns.SALES_KWH, columns.LOSS_KWH, columns.LOSS_PCT, columns.THEORETICAL_LOSS_PCT}
_LEDGER = {name for name, term in TERMS.items() if Kind.LEDGER in term.kinds} - {columns.AREA_ID}
_LEDGER_NUMBERS = {name for name in _LEDGER if TERMS[name].numeric}
_LOSS_ONLY = {name for name, term in TERMS.items() if term.kinds == {Kind.LOSS}}
_CURVE_NUMBERS = {name for name, term in TERMS.items() if term.numeric and Kind.CURVES in term.kinds}


def reservoir_sheet(sheet_name: str, header: Header, head: Sequence[Sequence[Cell]], anyhow: bool = False) -> str:
    """Which of a plant's sheets this is, or "". `anyhow` is for a table that the user says is one."""
    names = [key_of(name) for name in header.names]
    if any(name.startswith(("台区", "用户", "配变")) for name in names) and not anyhow:
        return ""

    def has(words: str) -> bool:
        return any(name.startswith(tuple(words.split("|"))) for name in names)

    texts = "".join(text_of(cell) for row in head[:40] for cell in row[:3])
    by_name = [entry for entry in WORDS["reservoir"] if key_of(sheet_name) in (entry["sheet"], *entry["names"])]
    by_headers = [
        entry
        for entry in WORDS["reservoir"]
        if any(all(map(has, words)) for words in entry["headers"])
        and (anyhow or any(word in texts for word in entry.get("mentions", [""])))
    ]
    return next((entry["sheet"] for entry in by_name + by_headers), "")


def kind_of(names: Collection[str], has_points: bool, has_time: bool, within_days: bool) -> Kind | None:
    """`names` holds the canonical names that the headers have in any kind of table."""
    names = set(names)
    of_areas = bool(names & {columns.AREA_ID, columns.AREA_NAME})
    if columns.AREA_ID in names and names & {columns.MAIN_CAUSE, columns.VERIFIED_CAUSE}:
        return Kind.LABELS
    if has_points or within_days:
        return Kind.CURVES
    if of_areas and names & _BALANCE:
        return Kind.LOSS
    if of_areas and columns.CUSTOMER_ID not in names:
        if names & _LOSS_ONLY and not (has_time and names & _CURVE_NUMBERS):
            return Kind.LOSS
        if names & _LEDGER_NUMBERS and not (has_time and names & _CURVE_NUMBERS):
            return Kind.LEDGER
        if columns.AREA_ID in names and names & _LEDGER and not has_time and not names & _CURVE_NUMBERS:
            return Kind.LEDGER
    return Kind.CURVES if has_time else None
