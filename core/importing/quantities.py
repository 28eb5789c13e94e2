"""Which of a table's columns hold numbers, and of what."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core import columns
from core.arrays import Floats
from core.curves import DAY_S
from core.importing import limits
from core.importing.cells import text_of
from core.importing.findings import Fault, Findings
from core.importing.layout import Layout
from core.importing.measures import COUNTERS, Measure, match_points, match_quantity, plain_numbers, with_likely_unit
from core.importing.points import Points
from core.importing.titles import stated_units
from core.importing.values import is_missing, number_of
from core.importing.vocabulary import (
    TERMS,
    WORDS,
    Match,
    converts,
    key_of,
    match,
    match_any,
    mentioned,
    stated_side,
    stated_unit,
)
from core.problems import Severity, refusal
from core.tables import Kind

_CORRECT_IT = "如果不对，请在“数据”页更正"


def find_measures(layout: Layout, points: Sequence[Points], findings: Findings) -> None:
    if layout.kind is Kind.LABELS:
        return
    if points:
        layout.measures = [_of_points(layout, run, findings) for run in points]
    else:
        layout.measures = _of_columns(layout, findings)
    layout.measures = [_with_title_unit(layout, measure) for measure in layout.measures if measure.name]
    if len(layout.measures) > limits.INDICATORS:
        raise refusal(
            f"有 {len(layout.measures):,} 个指标，超过 {limits.INDICATORS:,} 个的上限", "请只保留需要分析的列"
        )
    expected = {columns.LOSS_PCT: _loss_pct(layout)}
    layout.measures = [
        measure
        if measure.points
        else with_likely_unit(measure, layout.sample(measure.positions[0]), expected.get(measure.name))
        for measure in layout.measures
    ]
    if not points and all(measure.name != columns.VALUE for measure in layout.measures) and not _has_registers(layout):
        layout.labels.pop(columns.DATA_TYPE, None)


def _has_registers(layout: Layout) -> bool:
    """A meter-reading list has a row for each of a meter's registers: 有功（总）, 有功（峰）, 无功（总）."""
    types = layout.sample(layout.labels[columns.DATA_TYPE]) if columns.DATA_TYPE in layout.labels else []
    has_counter = any(measure.name in COUNTERS for measure in layout.measures)
    return has_counter and any(re.search("[有无]功", text_of(cell)) for cell in types)


def _of_points(layout: Layout, run: Points, findings: Findings) -> Measure:
    first, last = (layout.header.names[run.columns[end]].removesuffix(" 00:00:00") for end in (0, -1))
    # Dates change from one export to the next, and the header is the key of a correction.
    header = f"{run.group}{run.label}（各日期列）" if run.step_s >= DAY_S else f"{first}…{last}"
    measure = Measure(header, run.columns, columns.VALUE, stated_unit(run.group + run.label), points=run)
    if header in layout.correction.columns:
        return measure.corrected_to(layout.correction.columns[header])
    if found := match_points(run):
        measure = measure.named(found)
    if layout.has(columns.DATA_TYPE):
        types = {text_of(cell) for cell in layout.sample(layout.labels[columns.DATA_TYPE]) if not is_missing(cell)}
        is_remark = len(types) == 1 and all(not match_quantity(text) and stated_side(text) is None for text in types)
        if found and is_remark:
            findings.say(Fault(f"认不出数据类型“{types.pop()}”，已按表头当作{measure.name}", _CORRECT_IT), header)
            del layout.labels[columns.DATA_TYPE]
        return measure
    if found:
        return measure
    if (run.group or key_of(run.label) not in WORDS["point_names"]) and not mentioned(run.group + run.label):
        return replace(measure, name=run.group + run.label)
    return _guessed(layout, measure, findings)


def _guessed(layout: Layout, measure: Measure, findings: Findings) -> Measure:
    """Points whose headers are only times: the title may say what they are, or else their size."""
    hints = (measure.header, *layout.header.preamble, findings.sheet, findings.file)
    found = next((found for hint in hints if (found := mentioned(hint))), None)
    values = plain_numbers([cell for column in measure.positions[:24] for cell in layout.sample(column)[:50]])
    values = values[values > 0]
    if found is None and measure.points and measure.points.step_s >= DAY_S:
        found = match_quantity(columns.ENERGY_KWH) if layout.key == columns.CUSTOMER_ID else None
    elif found is None and len(values) and ((values > 170) & (values < 265)).mean() > 0.95:
        found = match_quantity(columns.VOLTAGE_V)
    if found is None:
        findings.say(Fault("表里没有写这些数是什么量", "请在“数据”页指定，或加一列“数据类型”"), measure.header)
        return measure
    findings.say(Fault(f"表头没有写这些数是什么量，已当作{found.term.name}", _CORRECT_IT), measure.header)
    return replace(measure.named(found), assumed=True)


def _of_columns(layout: Layout, findings: Findings) -> list[Measure]:
    measures: dict[str, tuple[int, Measure]] = {}
    others = []
    meant = _with_phases(layout.header.names)
    meant = _with_outflow(_with_periods(meant), findings) if layout.kind is Kind.LOSS else meant
    for column, (header, text) in enumerate(zip(layout.headers, layout.header.names, strict=True)):
        measure = Measure(header, (column,), header, stated_unit(text))
        if column in layout.labels.values():
            continue
        if mapped := layout.correction.columns.get(header):
            if mapped.name not in TERMS or TERMS[mapped.name].numeric:
                others.append((-1, measure.corrected_to(mapped)))
        elif found := _match(layout, meant[column]):
            others.append((found.rank, measure.named(found)))
        elif not text and column and np.isfinite(plain_numbers(layout.sample(column))).mean() > 0.5:
            findings.say(Fault("这一列有数字，但没有表头，没有使用", "请补上表头，或在“数据”页指定"), header)
        elif _holds_numbers(layout, column):
            others.append((1000, measure))
    for rank, measure in sorted(others, key=lambda ranked: ranked[0]):
        if measure.name and measure.name in measures:
            # In a line-loss table a second 售电量 would pass for a factor that explains the loss.
            keeps = layout.kind is Kind.CURVES and measure.header not in measures
            fate = "按它自己的表头读入" if keeps else "没有使用"
            twin = measures[measure.name][1].header
            findings.say(Fault(f"与“{twin}”列都像是{measure.name}，这一列{fate}", _CORRECT_IT), measure.header)
            if not keeps:
                continue
            measure = replace(measure, name=measure.header, assumed=False)
        measures[measure.name] = rank, measure
    return sorted((measure for _, measure in measures.values()), key=lambda measure: measure.positions)


def _with_phases(headers: Sequence[str]) -> list[str]:
    """Beside 电流(B), 电流(A) is a phase and not a unit. After A相电流(A), a bare B相 is a current too."""
    meant: list[str] = []
    for text in headers:
        as_b = re.sub(r"(?<=[(/])A(?=\)?$)", "B", text)
        if as_b != text and as_b in headers and match_any(f"A相{text}"):
            meant.append(f"A相{text}")
        elif bare := re.fullmatch(r"([ABC]相) ?\((k?V|A)\)", text):
            meant.append(f"{bare[1]}{'电流' if bare[2] == 'A' else '电压'}({bare[2]})")
        elif key_of(text) in ("b相", "c相") and meant and re.search("[AB]相", meant[-1]):
            meant.append(re.sub("[AB]相", key_of(text).upper(), meant[-1]))
        else:
            meant.append(text)
    return meant


def _with_periods(headers: list[str]) -> list[str]:
    """同期线损率 is a table's own rate, but beside 本期 it is last year's."""
    compares = any(text.startswith(("本期", "本月")) for text in headers)
    return [f"上年{text}" if compares and text.startswith("同期") else text for text in headers]


def _with_outflow(headers: list[str], findings: Findings) -> list[str]:
    """In 同期线损 tables, loss = 输入电量 - 输出电量 - 售电量: neither of the last two is all that left the 台区."""
    meant = {"输出电量": "总表反向有功电量", "售电量": "用户用电量"}
    if not all(any(text.startswith(word) for text in headers) for word in ("输入电量", *meant)):
        return headers
    message = "输出电量已当作总表反向有功电量，售电量当作用户用电量：计算线损时两者都要扣除"
    findings.say(Fault(message, _CORRECT_IT, Severity.NOTE))
    return [re.sub(f"^({'|'.join(meant)})", lambda word: meant[word[0]], text) for text in headers]


def _match(layout: Layout, text: str) -> Match | None:
    if layout.kind is Kind.CURVES:
        return match_quantity(text, with_weak=layout.key in (columns.AREA_ID, columns.CUSTOMER_ID))
    found = match(text, Kind.LOSS) or match(text, Kind.CURVES, with_weak=False)
    return found if found and found.term.numeric and found.term.name != columns.VALUE else None


def _holds_numbers(layout: Layout, column: int) -> bool:
    """For a header that names no quantity of this kind of table."""
    text = layout.header.names[column]
    key, known = key_of(text), match_any(text)
    if (
        not text
        or key.endswith(tuple(WORDS["labels"]))
        or key in WORDS["label_headers"]
        or text.endswith(("ID", "_id"))
    ):
        return False
    if known and (not known.term.numeric or Kind.LEDGER in known.term.kinds):
        return False
    given = [cell for cell in layout.sample(column) if not is_missing(cell)]
    return sum(number_of(cell) is not None for cell in given) * 2 >= len(given)


def _with_title_unit(layout: Layout, measure: Measure) -> Measure:
    """A line such as "单位：万kWh、%" gives the unit of every column that states none."""
    if not measure.assumed or measure.corrected:
        return measure
    units = (unit for line in layout.header.preamble for unit in stated_units(line) if converts(unit, measure.target))
    return next((replace(measure, unit=unit, assumed=False) for unit in units), measure)


def _loss_pct(layout: Layout) -> Floats | None:
    """The loss rate of the first rows, from their own energies."""
    energies = {
        measure.name: plain_numbers(layout.sample(measure.positions[0])) * measure.unit.size
        for measure in layout.measures
        if measure.name in (columns.SUPPLY_KWH, columns.SALES_KWH) and measure.unit
    }
    if len(energies) < 2:
        return None
    with np.errstate(divide="ignore", invalid="ignore"):
        return 100 * (1 - energies[columns.SALES_KWH] / energies[columns.SUPPLY_KWH])
