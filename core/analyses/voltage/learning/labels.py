"""The causes that staff have confirmed: from a 成因标注 table, or typed into an exported 低电压台区 sheet."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from pandas import DataFrame

from core import columns
from core.analyses.voltage.diagnosis import Cause
from core.analyses.voltage.sheets import names
from core.problems import InputError, Problem, Severity

_SPELLINGS = {
    Cause.OUTLET: ("出口低电压", "出口电压偏低", "配变出口电压低", "台区出口电压低", "台区出口侧配网低电压"),
    Cause.REACTIVE: ("无功不足", "功率因数低"),
    Cause.IMBALANCE: ("三相电流不平衡", "三相负荷不平衡"),
    Cause.OVERLOAD: ("重过载", "重载", "过载", "配变重载", "配变过载"),
    Cause.CAPACITY: ("户均容量低", "户均容量不足", "户均容量偏小"),
    Cause.RADIUS: ("供电半径长", "供电半径过大", "供电半径过长"),
    Cause.TRUNK: ("线径小", "线径过细", "导线截面小", "低压线路线径细"),
}
_CAUSES = {spelling: cause for cause, others in _SPELLINGS.items() for spelling in (str(cause), *others)}
_SEPARATORS = re.compile(r"[\s,;、/+]+")
_NO_CAUSE = ("", "无", "-", "--", names.UNDECIDED)


@dataclass(frozen=True)
class Label:
    area_id: str
    main: Cause
    others: tuple[Cause, ...]
    day: np.datetime64 | None


def read_labels(frame: DataFrame) -> list[Label]:
    """Blank cells are not labels. Any name that is not a cause is refused, since guessing would teach a wrong one."""
    labels: list[Label] = []
    unknown: dict[str, list[str]] = {}
    others = frame.get(columns.OTHER_CAUSES, [""] * len(frame))
    days = frame[columns.DATE].to_numpy("datetime64[D]") if columns.DATE in frame else [None] * len(frame)
    for area_id, main, further, day in zip(
        frame[columns.AREA_ID], frame[columns.MAIN_CAUSE], others, days, strict=True
    ):
        words = _words(main) and _words(main) + _words(further)
        for word in words:
            if word not in _CAUSES:
                unknown.setdefault(word, []).append(area_id)
        if words and all(word in _CAUSES for word in words):
            first, *rest = dict.fromkeys(_CAUSES[word] for word in words)
            labels.append(Label(area_id, first, tuple(rest), None if day is None or np.isnat(day) else day))
    if unknown:
        raise InputError(*(_unknown_cause(word, areas) for word, areas in unknown.items()))
    return labels


def _words(cell: str) -> list[str]:
    text = unicodedata.normalize("NFKC", cell)
    return [word for word in _SEPARATORS.split(text) if word not in _NO_CAUSE]


def _unknown_cause(word: str, areas: list[str]) -> Problem:
    place = f"台区 {'、'.join(areas[:3])}" + f" 等 {len(areas)} 处" * (len(areas) > 3)
    remedy = f"请改为{'、'.join(Cause)}之一；不属于这七种的请留空"
    return Problem(f"不认识的成因“{word}”", remedy, Severity.ERROR, place=place, count=len(areas))
