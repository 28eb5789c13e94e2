"""From a header and the first rows under it: the kind of table, and what each column holds."""

import re
from collections.abc import Sequence

import numpy as np

from core import columns
from core.curves import DAY_S
from core.importing.cells import Cell, text_of
from core.importing.findings import Fault, Findings
from core.importing.header import Header
from core.importing.kinds import kind_of
from core.importing.layout import Layout
from core.importing.measures import match_points, plain_numbers
from core.importing.points import Points, Style
from core.importing.quantities import find_measures
from core.importing.sources import Correction
from core.importing.stamps import stamp_of
from core.importing.timing import TIME_NAMES, Timing, looks_dated, plan_timing
from core.importing.titles import named_object, stated_labels
from core.importing.values import code_share, has_decimal_comma, is_missing
from core.importing.vocabulary import (
    COLUMN_KINDS,
    TERMS,
    WORDS,
    Match,
    key_of,
    match,
    match_any,
    unit_of,
)
from core.problems import InputError, Severity, refusal
from core.tables import Kind


class Unrecognised(InputError):
    """Not a table that the program knows. Beside tables that it does know, this is no error."""


def unrecognised(
    message: str, remedy: str = "请对照空白模板检查表头，或在“数据”页指定类型和各列的含义"
) -> Unrecognised:
    return Unrecognised(*refusal(message, remedy).problems)


def recognise(header: Header, head: Sequence[Sequence[Cell]], correction: Correction, findings: Findings) -> Layout:
    layout = Layout(header, [row for row in head[header.bottom :] if row], correction)
    # The kind depends on the IDs and times, so first read them as a table of curves would have them.
    _find_labels(layout)
    points = _real_points(layout)
    kind = correction.kind or kind_of(_all_names(layout), bool(points), bool(layout.timing), _within_days(layout))
    if kind is None:
        raise _why_not(layout)
    if kind is not Kind.CURVES:
        layout, points = Layout(header, layout.body, correction, kind), []
        _find_labels(layout)
    _find_object(layout, bool(points))
    if kind is Kind.CURVES and not layout.key:
        for name, code in named_object(findings.sheet, findings.file).items():
            layout.constants[name] = code
            message = f"表里没有编号，已把工作表名或文件名中的“{code}”当作{name}"
            findings.say(Fault(message, "如果不对，请在表里加一列编号", Severity.NOTE))
    find_measures(layout, points, findings)
    _check_complete(layout)
    for name in sorted(layout.guessed):
        fault = Fault(f"没有“{name}”列，已用这一列代替", "如果不对，请在“数据”页更正", Severity.NOTE)
        findings.say(fault, layout.headers[layout.labels[name]])
    return layout


def check_decimal_points(head: Sequence[Sequence[Cell]]) -> None:
    cells = [cell for row in head[:50] for cell in row if isinstance(cell, str)]
    commas = [cell for cell in cells if has_decimal_comma(cell)]
    is_telling = len(commas) > 1 or any(cell.startswith("0,") for cell in commas)
    if is_telling and len(commas) > sum(bool(re.fullmatch(r"-?\d+\.(\d\d?|\d{4,})", cell)) for cell in cells):
        raise refusal(f"数字用逗号作小数点（如“{commas[0]}”），与千位分隔符分不清", "请把小数点改成“.”后重新导出")


def _all_names(layout: Layout) -> set[str]:
    names = set(layout.constants)
    for header, text in zip(layout.headers, layout.header.names, strict=True):
        if header in layout.correction.columns:
            names.add(layout.correction.columns[header].name)
        else:
            names.update(found.term.name for kind in COLUMN_KINDS if (found := match(text, kind)))
    return names


def _find_labels(layout: Layout) -> None:
    ranks: dict[str, int] = {}
    for column, (header, text) in enumerate(zip(layout.headers, layout.header.names, strict=True)):
        if mapped := layout.correction.columns.get(header):
            found = Match(TERMS[mapped.name], None, -1) if mapped.name in TERMS else None
        else:
            found = match(text, layout.kind) or match(re.sub(r"[\d一二三四]$", "", text), Kind.LABELS)
        if found is None or found.term.numeric or layout.kind not in found.term.kinds:
            continue
        name = found.term.name
        if name == columns.OTHER_CAUSES or (name == columns.MAIN_CAUSE and name in ranks and text[-1:] in "234二三四"):
            layout.further_causes.append(column)
            continue
        # A column with nothing in it yields to one that has something.
        rank = found.rank + 100 * all(map(is_missing, layout.sample(column)))
        if rank < ranks.get(name, 1000):
            layout.labels[name], ranks[name] = column, rank
    for name in (columns.CUSTOMER_ID, columns.OBJECT_ID):
        if ranks.get(name, 0) >= 99 and columns.AREA_ID in ranks:
            del layout.labels[name]
    if columns.UNIT in layout.labels and not any(
        map(unit_of, map(text_of, layout.sample(layout.labels[columns.UNIT])))
    ):
        del layout.labels[columns.UNIT]  # 单位 is also the word for an organisation
    if ranks.get(columns.DATA_TYPE, 0) >= 99:
        del layout.labels[columns.DATA_TYPE]
    for line in layout.header.preamble:
        stated = stated_labels(line, layout.kind)
        layout.constants |= {name: value for name, value in stated.items() if not layout.has(name)}
    if layout.kind is not Kind.LEDGER:
        _find_timing(layout)


def _find_timing(layout: Layout) -> None:
    def planned(constants: dict[str, Cell]) -> Timing | None:
        samples = {name: layout.sample(layout.labels[name]) for name in TIME_NAMES if name in layout.labels}
        samples |= {name: [value] for name, value in constants.items() if name in TIME_NAMES}
        return plan_timing(samples, by_day=layout.kind is not Kind.CURVES or bool(layout.header.points))

    layout.timing = planned({})
    if layout.timing is None and not _all_names(layout) & {columns.CAPACITY_KVA, columns.CUSTOMERS, columns.FEEDER}:
        free = (column for column in range(min(len(layout.headers), 50)) if _is_free(layout, column))
        dated = next((column for column in free if looks_dated(layout.sample(column))), None)
        if dated is not None and not re.search("投运|建档|安装|更新|导出", layout.headers[dated]):
            layout.labels[columns.DATE] = dated
            layout.timing = planned({})
    if layout.timing or columns.DATE in layout.labels:
        layout.constants = {name: value for name, value in layout.constants.items() if name not in TIME_NAMES}
    layout.timing = layout.timing or planned(layout.constants)
    if layout.timing is None and layout.kind is not Kind.LABELS:
        for name in (columns.DATE, columns.TIME):
            cells = layout.sample(layout.labels[name]) if name in layout.labels else []
            if example := next((text_of(cell) for cell in cells if not is_missing(cell)), ""):
                place = f"“{layout.headers[layout.labels[name]]}”列"
                raise refusal(
                    f"读不出年月日（如“{example[:30]}”）", "请写成 2026-06-01 或 2026-06-01 00:15", place=place
                )
    for name in set(TIME_NAMES) - set(layout.timing.parsers if layout.timing else ()):
        layout.labels.pop(name, None)
        layout.constants.pop(name, None)


def _is_free(layout: Layout, column: int) -> bool:
    """Whether neither the header nor the user has said what the column is."""
    return not match_any(layout.header.names[column]) and layout.headers[column] not in layout.correction.columns


def _real_points(layout: Layout) -> list[Points]:
    """Columns x1..x24 beside a full time are 24 indicators, not the hours of a day."""
    dated = [name for name in (columns.DATE, columns.TIME) if name in layout.labels]
    stamps = (stamp_of(cell) for name in dated for cell in layout.sample(layout.labels[name]))
    has_clock = len({stamp.clock_s or 0 for stamp in stamps if stamp}) > 1

    def is_real(run: Points) -> bool:
        if run.style is not Style.NUMBER:
            return run.style is Style.CLOCK or not dated or (run.style is Style.DAY and not has_clock)
        is_named = key_of(run.label) in WORDS["point_names"] or match_points(run) or layout.has(columns.DATA_TYPE)
        return bool(is_named) and not has_clock

    return [run for run in layout.header.points if is_real(run)]


def _row_keys(layout: Layout, names: Sequence[str]) -> list[tuple[Cell, ...]]:
    return list(zip(*(layout.sample(layout.labels[name]) for name in names if name in layout.labels), strict=True))


def _within_days(layout: Layout) -> bool:
    """Whether objects have several times in a day."""
    if not layout.timing or layout.timing.monthly:
        return False
    owners = _row_keys(layout, [layout.key or ""]) or [()] * len(layout.body)
    parsers = [parse for name, parse in layout.timing.parsers.items() if name in layout.labels]
    times = _row_keys(layout, list(layout.timing.parsers))
    seconds = [sum(parse(cell) or 0 for parse, cell in zip(parsers, row, strict=True)) for row in times]
    pairs = set(zip(owners, seconds, strict=False))
    return columns.YEAR not in layout.labels and len({(owner, time // DAY_S) for owner, time in pairs}) < 0.8 * len(
        pairs
    )


def _find_object(layout: Layout, is_wide: bool) -> None:
    """Without an ID, a name will do; failing that, whichever column tells apart the rows of one time."""
    if layout.key == columns.CUSTOMER_ID and not layout.has(columns.AREA_ID) and _names_are_ids(layout):
        layout.labels[columns.AREA_ID] = layout.labels.pop(columns.AREA_NAME)
        layout.guessed.add(columns.AREA_ID)
    if layout.key:
        return
    stand_ins = {
        columns.CUSTOMER_NAME: columns.CUSTOMER_ID,
        columns.AREA_NAME: columns.AREA_ID,
        columns.METER_ID: columns.OBJECT_ID,
    }
    for name, key in stand_ins.items():
        if name in layout.labels:
            layout.labels = {key: layout.labels[name], **layout.labels}
            layout.guessed.add(key)
            return
    keys = _row_keys(layout, [*TIME_NAMES, columns.DATA_TYPE, columns.PHASE]) or [()] * len(layout.body)
    if layout.kind is not Kind.CURVES or len(set(keys)) > 0.7 * len(keys):
        return
    for column in range(min(len(layout.headers), 20)):
        sample = layout.sample(column)
        is_text = np.isnan(plain_numbers(sample)).mean() > 0.5 or re.search(
            "(号|码|id)$", key_of(layout.headers[column])
        )
        is_open = _is_free(layout, column) or layout.labels.get(columns.PLAIN_ID) == column
        tells_apart = len(set(zip(keys, sample, strict=True))) > 0.9 * len(keys)
        if is_open and is_text and tells_apart and (is_wide or not key_of(layout.headers[column]).endswith("序号")):
            layout.labels = {columns.OBJECT_ID: column, **layout.labels}
            layout.guessed.add(columns.OBJECT_ID)
            return


def _names_are_ids(layout: Layout) -> bool:
    """所属台区 holds a name in some exports and an ID in others."""
    return code_share(cell for (cell,) in _row_keys(layout, [columns.AREA_NAME])) > 0.9


def _why_not(layout: Layout) -> Unrecognised:
    if columns.OTHER_CAUSES in _all_names(layout):
        return unrecognised(f"{Kind.LABELS}需要“{columns.AREA_ID}”和“{columns.MAIN_CAUSE}”两列")
    if not any(np.isfinite(plain_numbers(row)).any() for row in layout.body):
        return unrecognised("表里没有数字，无法分析", "请换一个含有电量、电压等数值的表")
    headers = "、".join([name for name in layout.header.names if name][:6])
    return unrecognised(f"认不出这张表（表头：{headers}）：既没有日期或时间列，也不是带台区编号的档案或线损表")


def _check_complete(layout: Layout) -> None:
    if layout.kind is not Kind.CURVES and not layout.has(columns.AREA_ID):
        raise unrecognised(f"{layout.kind}缺少“{columns.AREA_ID}”列")
    if layout.kind is Kind.LABELS:
        _choose_cause(layout)
    elif layout.kind is not Kind.LEDGER and not layout.measures:
        raise unrecognised("表里没有数字，无法分析", "请换一个含有电量、电压等数值的表")
    if layout.kind is not Kind.CURVES:
        return
    year, month = layout.header.year_and_month
    styles = {run.style for run in layout.points}
    if Style.YEARLESS in styles and year is None:
        raise refusal("表头的日期没有年份", "请把表头写成 2026-06-01，或在表格上方加一行标题，如“2026年6月”")
    if styles & {Style.DATE, Style.YEARLESS}:
        layout.timing = None
    elif Style.DAY in styles and layout.timing is None and year and month:
        layout.constants[columns.MONTH] = f"{year}-{month}"
        layout.timing = plan_timing({columns.MONTH: [f"{year}-{month}"]}, by_day=True)
    elif layout.timing is None:
        raise unrecognised("曲线缺少日期或时间列", "请加一列“数据日期”或“数据时间”")


def _choose_cause(layout: Layout) -> None:
    """Beside 核实成因, the other causes are the program's own verdicts; learning from them would teach it nothing."""
    own_verdicts = any(word in name for name in layout.header.names for word in WORDS["own_verdicts"])
    if columns.VERIFIED_CAUSE in layout.labels:
        layout.labels[columns.MAIN_CAUSE] = layout.labels.pop(columns.VERIFIED_CAUSE)
        layout.further_causes.clear()
    elif columns.MAIN_CAUSE not in layout.labels or (own_verdicts and not layout.correction.kind):
        raise unrecognised("没有现场核实的成因", f"请把核实的结果填在“{columns.VERIFIED_CAUSE}”列")
