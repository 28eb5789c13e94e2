"""One sheet's cells as numbers in known units. What is wrong is noted with its place, and reading goes on."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.algorithms.reservoir.plant import MONTHS
from core.analyses.reservoir.inputs.units import Quantity, plain, split_label, unit_key
from core.analyses.reservoir.words import some
from core.arrays import Bools, Floats, Ints
from core.problems import Problem, Severity

MONTH_NAMES = ("月", "月份")
_BLANKS = frozenset({"", "-", "--", "—", "——", "/", "null", "无"})
_NUMERALS = ("一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二")
_LARGEST = 1e13  # more than any lake's cubic metres


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    frame: pd.DataFrame
    problems: list[Problem]  # shared by all the plant's sheets

    def report(self, message: str, remedy: str, place: str = "", severity: Severity = Severity.ERROR) -> None:
        problem = Problem(message, remedy, severity, self.frame.attrs.get("file", ""), self.name, place)
        if problem not in self.problems:
            self.problems.append(problem)

    def report_rows(self, rows: Bools | Ints, message: str, remedy: str, severity: Severity = Severity.ERROR) -> bool:
        """Report the chosen rows if there are any, and say whether there were."""
        numbers = self.frame.index if self.frame.index.name == "行" else np.arange(len(self.frame)) + 2
        if chosen := sorted(np.asarray(numbers)[rows].tolist()):
            self.report(message, remedy, f"第 {some(chosen)} 行", severity)
        return bool(chosen)

    def find(self, names: Sequence[str]) -> str | None:
        """The header of the first of these names that the sheet has."""
        headers = {split_label(header)[0]: header for header in reversed(self.frame.columns)}
        return next((headers[name] for name in names if name in headers), None)

    def require(self, names: Sequence[str]) -> str | None:
        if (header := self.find(names)) is None:
            self.report(f"缺少“{names[0]}”列", "请参照空白模板补上")
        return header

    def month_columns(self) -> dict[int, str]:
        """Headers such as 1月 or 一月, by month from 0, in the sheet's order."""
        months = {header: month_number(split_label(header)[0]) for header in self.frame.columns}
        return {month: header for header, month in months.items() if month >= 0}

    def months(self, header: str) -> Ints | None:
        months = np.array([month_number(cell) for cell in self.frame[header]], dtype=np.int64)
        return None if self.report_rows(months < 0, "月份无法识别", "请填 1 到 12") else months

    def column(self, names: Sequence[str], quantity: Quantity) -> Floats | None:
        """A column that must be there, with a number in every row."""
        header = self.require(names)
        values = None if header is None else self.values(header, quantity)
        if values is None or self.report_rows(np.isnan(values), f"“{header}”有空白", "请补上数值，或删去该行"):
            return None
        return values

    def values(self, header: str, quantity: Quantity) -> Floats | None:
        """NaN where blank; None if a cell or the unit cannot be read."""
        numbers = self.numbers(header)
        factor = self.factor(header, split_label(header)[1], quantity)
        return None if numbers is None or factor is None else numbers * factor

    def numbers(self, header: str) -> Floats | None:
        cells = self.frame[header]
        numbers = np.array([to_number(cell) for cell in cells], dtype=np.float64)
        bad = np.isinf(numbers)
        message = f"“{header}”的“{some(cells[bad].astype(str).unique())}”不是有效的数"
        return None if self.report_rows(bad, message, "请改为数字") else numbers

    def factor(self, label: str, unit: str, quantity: Quantity) -> float | None:
        if not unit and quantity.assumed:
            unit = quantity.assumed
            self.report(f"没有写单位的数值按 {unit} 计", "若不是，请在名称后的括号里写明单位", "", Severity.NOTE)
        factor = quantity.factors.get(unit_key(unit))
        if factor is None:
            cause = f"的单位“{unit}”无法识别" if unit else "没有写单位"
            self.report(f"“{label}”{cause}", f"请在名称后的括号里写明：{quantity.examples}")
        return factor

    def without(self, rows: Bools) -> "Sheet":
        frame = self.frame
        if frame.index.name != "行":
            frame = frame.set_axis(pd.RangeIndex(2, len(frame) + 2, name="行"))
        return Sheet(self.name, frame[~rows], self.problems)

    def blank_in(self, headers: Iterable[str]) -> Bools:
        """The rows with nothing under any of these headers."""
        return np.array([all(map(is_blank, row)) for row in self.frame[list(headers)].to_numpy()], dtype=np.bool_)


def is_blank(cell: object) -> bool:
    return plain(cell).lower() in _BLANKS if isinstance(cell, str) else bool(pd.isna(cell))


def to_number(cell: object) -> float:
    """NaN for a blank, and infinity for what is not a number."""
    if is_blank(cell):
        return np.nan
    try:
        number = float(re.sub(r",(?=\d{3}\b)", "", plain(cell)))
    except ValueError:
        return np.inf
    return number if abs(number) < _LARGEST else np.inf


def month_number(cell: object) -> int:
    """From 0; -1 if the cell names no month."""
    text = re.sub(r"月[份初末]?$", "", plain(cell))
    number = _NUMERALS.index(text) + 1 if text in _NUMERALS else to_number(text)
    return int(number) - 1 if number in range(1, MONTHS + 1) else -1
