"""Causes, their evidence and their remedies. The window shows evidence and drops on each 台区's own page."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from math import isnan, nan

import numpy as np

from core import columns
from core.analyses.voltage.diagnosis import Cause, Diagnosis, Finding
from core.analyses.voltage.remedies import Remedy
from core.analyses.voltage.sheets import names
from core.analyses.voltage.sheets.build import identity, sheet, texts
from core.analyses.voltage.sheets.events import worst_first
from core.analyses.voltage.status import Status
from core.arrays import Array
from core.table import Table

# What each cause is measured by: name, unit and decimals.
MEASURES = {
    Cause.OUTLET: ("空载电压", "V", 1),
    Cause.REACTIVE: ("功率因数", "", 3),
    Cause.IMBALANCE: ("三相不平衡度", "%", 1),
    Cause.OVERLOAD: ("持续负载率", "%", 1),
    Cause.CAPACITY: ("户均容量", "kVA", 2),
    Cause.RADIUS: ("供电半径", "m", 0),
    Cause.TRUNK: ("主干线线径", "mm²", 0),
}
CAUSE, HOLDS, GAIN_V = "成因", "是否成立", "预计抬升(V)"
# In the order of the fields of Drops.
LOW_V, SOURCE_V, TRANSFORMER_V, LINE_V, LINE_IMBALANCE_V, LINE_REACTIVE_V = _DROP_COLUMNS = (
    "低电压时平均电压(V)",
    "空载电压(V)",
    "配变压降(V)",
    "线路压降(V)",
    "其中三相不平衡(V)",
    "其中无功(V)",
)
_NUMERALS = "①②③④⑤⑥⑦⑧⑨"


def cause_columns(
    status: Status, diagnoses: Mapping[int, Diagnosis], plans: Mapping[int, Sequence[Remedy]]
) -> dict[str, Array]:
    """The columns on causes, with a row per 台区. They are blank where it is not low."""
    size = len(status.survey.areas)
    main, others, evidence, advice = np.full((4, size), "", object)
    confidence_pct = np.full(size, nan)
    for row, diagnosis in diagnoses.items():
        main[row] = str(diagnosis.main or names.UNDECIDED)
        confidence_pct[row] = 100 * diagnosis.confidence if diagnosis.main else nan
        others[row] = "、".join(diagnosis.others)
        evidence[row] = evidence_text(diagnosis)
        advice[row] = "；".join(map(_remedy_text, _NUMERALS, plans[row]))
    return {
        columns.MAIN_CAUSE: main,
        names.CONFIDENCE_PCT: confidence_pct,
        columns.OTHER_CAUSES: others,
        names.EVIDENCE_TEXT: evidence,
        names.ADVICE: advice,
    }


def evidence_text(diagnosis: Diagnosis) -> str:
    causes = (diagnosis.main, *diagnosis.others) if diagnosis.main else diagnosis.others
    parts = [_against_limit(cause, diagnosis.findings[cause]) for cause in causes] or ["已有的各项指标均未越限"]
    if unknown := [MEASURES[cause][0] for cause, finding in diagnosis.findings.items() if finding.holds is None]:
        parts.append(f"缺少{'、'.join(unknown)}")
    return "；".join(parts)


def evidence(status: Status, diagnoses: Mapping[int, Diagnosis]) -> Table:
    rows = worst_first(status.low)
    found = [(cause, diagnoses[row].findings[cause], diagnoses[row].main) for row in rows for cause in Cause]
    verdicts = {True: names.YES, False: names.NO, None: names.UNDECIDED}
    data = _who(status, np.repeat(rows, len(Cause))) | {
        CAUSE: texts(str(cause) for cause, _, _ in found),
        HOLDS: texts(verdicts[finding.holds] for _, finding, _ in found),
        "是否主因": texts(names.YES if cause is main else "" for cause, _, main in found),
        "指标": texts(f"{name}({unit})" if unit else name for name, unit, _ in (MEASURES[c] for c, _, _ in found)),
        "实测值": np.array([finding.measured for _, finding, _ in found]),
        "限值": np.array([finding.limit for _, finding, _ in found]),
        GAIN_V: np.array([f.gain_v if f.holds or cause is main else nan for cause, f, main in found]),
        "主因概率(%)": np.array([100 * finding.probability for _, finding, _ in found]),
    }
    note = "预计抬升是只消除这一项成因时，低电压读数平均升高多少；抬升最多的通常就是主要成因。"
    return sheet(names.EVIDENCE, data, note, shown=False)


def drops(status: Status, diagnoses: Mapping[int, Diagnosis]) -> Table:
    rows = worst_first(status.low)
    volts = np.array([astuple(diagnoses[row].drops) for row in rows]).reshape(-1, len(_DROP_COLUMNS))
    note = "低电压时段的平均值，已折算到 220 V：空载电压 − 配变压降 − 线路压降 = 低电压时平均电压。空载电压是估算值。"
    return sheet(names.DROPS, _who(status, rows) | dict(zip(_DROP_COLUMNS, volts.T, strict=True)), note, shown=False)


def remedies(status: Status, diagnoses: Mapping[int, Diagnosis], plans: Mapping[int, Sequence[Remedy]]) -> Table:
    steps = [(row, number, remedy) for row in worst_first(status.low) for number, remedy in enumerate(plans[row], 1)]
    rows = np.array([row for row, _, _ in steps], np.int64)
    short_v = status.survey.limits.low_v - status.survey.meters.low.held_v[status.low.held_meter[rows]]
    data = _who(status, rows) | {
        "顺序": np.array([number for _, number, _ in steps], np.int64),
        "措施": texts(remedy.kind for _, _, remedy in steps),
        "内容": texts(remedy.text for _, _, remedy in steps),
        "针对成因": texts("、".join(remedy.causes) for _, _, remedy in steps),
        "针对主因": texts(names.YES if diagnoses[row].main in remedy.causes else "" for row, _, remedy in steps),
        GAIN_V: np.array([remedy.gain_v for _, _, remedy in steps]),
        "距下限(V)": np.where(short_v > 0, short_v, nan),
    }
    note = "按投入从小到大排列。预计抬升是单独采取这一项时的估算；距下限是最低的持续电压还差多少才合格。"
    return sheet(names.REMEDIES, data, note)


def _who(status: Status, rows: Array) -> dict[str, Array]:
    known = identity(status.survey.areas, rows)
    return {name: known[name] for name in (columns.AREA_ID, columns.AREA_NAME, columns.STATION)}


def _against_limit(cause: Cause, finding: Finding) -> str:
    name, unit, decimals = MEASURES[cause]
    unit = f" {unit}" if unit not in ("", "%") else unit
    # A value just past its limit must not read as equal to it.
    decimals += bool(finding.holds) and round(finding.measured, decimals) == finding.limit
    within = "" if finding.holds else "，未越限"
    return f"{name} {finding.measured:.{decimals}f}{unit}（限值 {finding.limit:g}{unit}{within}）"


def _remedy_text(numeral: str, remedy: Remedy) -> str:
    gain = "" if isnan(remedy.gain_v) else f"（约抬升 {remedy.gain_v:z.1f} V）"
    return f"{numeral}{remedy.kind}{gain}：{remedy.text}"
