"""A sheet's rows of data, typed. Every other row is left out and counted."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core import columns
from core.arrays import Bools, Floats, Ints
from core.importing import limits
from core.importing.cells import Cell, Cells, text_of
from core.importing.findings import Fault, Findings
from core.importing.labels import BLANK, HEADER, REMARK, TOTAL, UNREADABLE, LabelColumn, Lexicon
from core.importing.layout import LEVELS, Layout
from core.importing.numbers import Numbers, read_numbers, report_unreadable
from core.importing.timing import TIME_NAMES
from core.importing.titles import line_of, stated_labels, stated_units
from core.importing.unmerging import merged_labels
from core.importing.values import (
    code_share,
    id_of,
    is_remark,
    is_total,
    is_total_name,
    is_total_or_group,
    name_of,
    ratio_of,
)
from core.importing.vocabulary import TERMS, plain, stated_unit
from core.problems import Severity, refusal
from core.tables import Kind

RATIOS = (columns.MULTIPLIER, columns.CT, columns.PT)
_OF_OBJECT = (columns.AREA_NAME, columns.CUSTOMER_NAME, columns.AREA_ID, columns.METER_ID, *RATIOS)
_NAMES = (columns.AREA_NAME, columns.CUSTOMER_NAME, columns.MANAGER)
_NEVER_TOTAL = (columns.DATA_TYPE, columns.PHASE, columns.MAIN_CAUSE, columns.OTHER_CAUSES)

TOTALS = Fault("跳过了 {n} 行合计或小计", severity=Severity.NOTE)
REMARKS = Fault("跳过了 {n} 行重复的表头或说明文字", severity=Severity.NOTE)
TOO_WIDE = Fault("有 {n} 行比表头多出了列，内容可能错位，没有使用", "请检查这些行里是否多了逗号")
TOO_SHORT = Fault("有 {n} 行比表头少了列，末尾的列当作缺失", "请检查这些行是否漏了内容或逗号")
FAILED_READS = (-9999, -99999, -999999)
FAILED_READ = Fault("有 {n} 个单元格是 -9999 之类表示采集失败的数，已当作缺失", severity=Severity.NOTE)
RUINED = Fault(
    "有 {n} 行的编号被 Excel 改成了科学计数法，后几位已经丢失，没有使用",
    "请重新导出，不要用 Excel 打开后另存；或先把这一列设为文本",
)
RUINED_OWNER = Fault("有 {n} 行的编号被 Excel 改成了科学计数法，已当作没有填写", RUINED.remedy)
NO_ID = Fault("有 {n} 行没有编号，没有使用", "请补上编号")
NO_TIME = Fault("有 {n} 行没有日期或时间，或者读不出来，没有使用", "请写成 2026-06-01 或 2026-06-01 00:15")
BAD_RATIO = Fault("有 {n} 行的倍率读不出来，已当作没有填写", "请写成 100 或 500/5")
FILLED = Fault("有 {n} 行空着，像是合并过的单元格，已沿用上一行的内容", "如果不是，请补全后重新导入", Severity.NOTE)


@dataclass(frozen=True, eq=False)
class Batch:
    """Some rows of data."""

    lines: Ints
    codes: dict[str, Ints]  # positions in RowReader.texts
    ratios: dict[str, Floats]
    seconds: Ints  # zeros if the rows have no time
    numbers: list[Numbers]  # one for each of the layout's measures


def completed_ratios(ratios: dict[str, Floats]) -> dict[str, Floats]:
    """倍率 = CT x PT, whichever of them the file has."""
    if not ratios:
        return {}
    unknown = np.full(len(next(iter(ratios.values()))), np.nan)
    multiplier, ct, pt = (ratios.get(name, unknown) for name in (columns.MULTIPLIER, columns.CT, columns.PT))
    pt = np.where(np.isnan(pt), np.nan_to_num(multiplier / ct, nan=1), pt)
    ct = np.where(np.isnan(ct), multiplier / pt, ct)
    return {columns.MULTIPLIER: np.where(np.isnan(multiplier), ct * pt, multiplier), columns.CT: ct, columns.PT: pt}


class RowReader:
    def __init__(self, layout: Layout, findings: Findings) -> None:
        self.layout, self.findings = layout, findings
        self.texts: dict[str, list[str]] = {}
        self._places = dict.fromkeys(layout.constants) | layout.labels
        self._places |= {f"{columns.OTHER_CAUSES}{column}": column for column in layout.further_causes}
        self._places.pop(columns.PLAIN_ID, None)
        self._times = list(layout.timing.parsers) if layout.timing else []
        self._keys = [layout.key, *self._times] if layout.key else self._times
        self._labels = {
            name: self._label_column(name, column)
            for name, column in self._places.items()
            if name not in TIME_NAMES or name in self._times
        }
        self._merged = [name for name in merged_labels(layout) if name in self._labels]
        self._columns = np.array([column for measure in layout.measures for column in measure.positions], np.int64)
        bounds = np.cumsum([0, *(len(measure.positions) for measure in layout.measures)]).tolist()
        self._spans = [slice(*span) for span in pairwise(bounds)]
        self._first = next((column for column in range(len(layout.headers)) if any(layout.sample(column))), 0)
        # A column with no header is part of the table if it is filled throughout.
        self._width = max(len(layout.headers), int(np.quantile([len(row) for row in layout.body], 0.1)))

    def batches(self, chunks: Iterable[Cells]) -> Iterator[Batch]:
        for cells in chunks:
            if cells.first_line + len(cells.widths) > limits.ROWS:
                raise refusal(f"超过 {limits.ROWS:,} 行的上限", "请按供电所或日期分成几个文件，或导出成一天一行的形式")
            batch = self._batch(cells)
            if len(batch.lines):
                yield batch

    def _label_column(self, name: str, column: int | None) -> LabelColumn:
        layout = self.layout
        if layout.timing and name in self._times:
            parse = layout.timing.parsers[name]
        elif name in RATIOS:
            parse = ratio_of
        else:
            parse = Lexicon(id_of if name in LEVELS else name_of)
            self.texts[name] = parse.texts
        above = (row[column] for row in layout.header.rows if column is not None and column < len(row))
        # A query line may hold a real ID or date.
        echoes = frozenset(cell for cell in above if isinstance(cell, str) and cell and not cell[-1].isdigit())
        is_key = name in self._keys
        total = None if name.startswith(_NEVER_TOTAL) else is_total_name if name in _NAMES else is_total
        if name == layout.key == columns.AREA_ID and column is not None and code_share(layout.sample(column)) >= 0.5:
            total = is_total_or_group
        return LabelColumn(column, parse, layout.constants.get(name), echoes if is_key else frozenset(), total, is_key)

    def _batch(self, cells: Cells) -> Batch:
        lines = np.arange(len(cells.widths), dtype=np.int32) + np.int32(cells.first_line)
        labels = {name: column.read(cells) for name, column in self._labels.items()}
        numbers = self._numbers(cells)
        lowest = np.fmin.reduce(numbers.values, axis=1, initial=np.nan)
        has_numbers = ~np.isnan(lowest)
        kept = (cells.widths > 0) & (lines > self.layout.header.bottom)

        def drop(rows: Bools, fault: Fault, name: str = "") -> None:
            found = np.flatnonzero(rows & kept)
            if len(found):
                column = self._places.get(name)
                shown = [] if column is None else cells.coded(found[:9], np.full(len(found[:9]), column))[1]
                self.findings.add(fault, lines[found], self._header_of(name), filter(None, map(text_of, shown)))
                kept[found] = False

        def any_of(names: Iterable[str], *states: float) -> Bools:
            return np.any([np.zeros_like(kept), *(labels[name] == state for name in names for state in states)], axis=0)

        blank, odd = any_of(self._keys, BLANK) & kept, any_of(self._keys, UNREADABLE, REMARK, HEADER) & kept
        self._check_units(cells, (blank | odd) & ~has_numbers)
        drop(self._follow_titles(cells, labels, odd | (blank & ~has_numbers)), REMARKS)
        repeated = any_of(self._keys, HEADER)
        self._check_repeated_headers(cells, repeated & kept)
        drop(any_of(labels, TOTAL) | self._starts_as(is_total, cells, blank), TOTALS)
        drop(any_of(self._keys, HEADER, REMARK) | self._starts_as(is_remark, cells, kept & ~has_numbers), REMARKS)
        drop(self._lower_header_rows(repeated, labels), REMARKS)
        self._check_not_cut_short(cells, kept)
        drop(cells.widths > self._width, TOO_WIDE)
        self._fill_down(labels, kept & (has_numbers | (cells.widths > 1)), lines)
        if self.layout.key:
            drop(labels[self.layout.key] == UNREADABLE, RUINED, self.layout.key)
        needed = self._keys[:1] if self.layout.kind is Kind.LABELS else self._keys
        drop(any_of(needed, BLANK, UNREADABLE) & ~has_numbers & (bool(self._spans) | (cells.widths == 1)), REMARKS)
        for name in needed:
            drop(labels[name] <= BLANK, NO_TIME if name in self._times else NO_ID, name)
        seconds = self._seconds(labels)
        if self.layout.kind is not Kind.LABELS:
            drop(np.isnan(seconds), NO_TIME)

        short = cells.lengths < len(self.layout.headers)
        self.findings.add(TOO_SHORT, lines[kept & short & (short.mean() < 0.5)])  # some exports trim every row
        if self.layout.kind is Kind.CURVES and (lowest <= FAILED_READS[0]).any():
            failed = np.isin(numbers.values, FAILED_READS) & kept[:, None]
            self.findings.add(FAILED_READ, lines[np.nonzero(failed)[0]])
            numbers.values[failed] = np.nan
        for name, values in labels.items():
            if name not in self._keys:
                fault = BAD_RATIO if name in RATIOS else RUINED_OWNER
                self.findings.add(fault, lines[kept & (values == UNREADABLE)], self._header_of(name))
        for measure, span in zip(self.layout.measures, self._spans, strict=True):
            part = numbers.take(slice(None), span)
            report_unreadable(part, cells, kept, self._columns[span], measure.header, self.findings)
        found = np.flatnonzero(kept)
        rows = slice(found[0], found[-1] + 1) if len(found) and found[-1] - found[0] < len(found) else found
        return Batch(
            lines[rows],
            {name: labels[name][rows].clip(0).astype(np.int32) for name in self.texts},
            {name: np.where(labels[name] > 0, labels[name], np.nan)[rows] for name in RATIOS if name in labels},
            np.where(np.isnan(seconds), np.iinfo(np.int64).min, seconds)[rows].astype(np.int64),
            [numbers.take(rows, span) for span in self._spans],
        )

    def _follow_titles(self, cells: Cells, labels: dict[str, Floats], keyless: Bools) -> Bools:
        """A sheet may hold one block for each 台区 or day, each under a title of its own. Returns the titles' rows."""
        titles = np.zeros_like(keyless)
        for row in np.flatnonzero(keyless).tolist() if self.layout.constants else ():
            for name, value in stated_labels(line_of(cells.rows(row, row + 1)[0]), self.layout.kind).items():
                if name in self.layout.constants and name in labels:
                    labels[name][row:] = self._labels[name].restate(value)
                    titles[row] = True
        return titles

    def _starts_as(self, test: Callable[[Cell], bool], cells: Cells, rows: Bools) -> Bools:
        """合计 and 制表人 are often written in a first column that is no key, such as 序号."""
        found, passes = np.flatnonzero(rows), rows.copy()
        if len(found):
            codes, distinct = cells.coded(found, np.full_like(found, self._first))
            passes[found] = np.array([test(cell) for cell in distinct])[codes]
        return passes

    def _lower_header_rows(self, repeated: Bools, labels: dict[str, Floats]) -> Bools:
        """Where paging repeats a header of several rows, only the first has the keys' names."""
        lower, header = np.zeros_like(repeated), self.layout.header
        for _ in range(header.bottom - header.top - 1 if repeated.any() else 0):
            keyless = np.all([labels[name] == BLANK for name in self._keys], axis=0)
            lower[1:] |= (repeated | lower)[:-1] & keyless[1:]
        return lower

    def _numbers(self, cells: Cells) -> Numbers:
        numbers = read_numbers(cells, self._columns)
        if (copies := cells.copies(self._columns)) is not None:
            # A capacity holds for each row that it spans. An energy would be counted once for each.
            for measure, span in zip(self.layout.measures, self._spans, strict=True):
                if measure.name not in TERMS or Kind.LEDGER not in TERMS[measure.name].kinds:
                    numbers.values[:, span][copies[:, span]] = np.nan
        return numbers

    def _seconds(self, labels: dict[str, Floats]) -> Floats:
        if self.layout.timing is None:
            return np.zeros(len(next(iter(labels.values()))))
        valid = np.all([labels[name] > BLANK for name in self._times], axis=0)
        return np.where(valid, self.layout.timing.seconds({n: labels[n] * valid for n in self._times}), np.nan)

    def _fill_down(self, labels: dict[str, Floats], wanted: Bools, lines: Ints) -> None:
        for name in self._merged:
            filled = self._labels[name].fill_down(labels[name], wanted)
            self.findings.add(FILLED, lines[filled], self._header_of(name))
            if name == self.layout.key:
                for other in (labels.keys() & set(_OF_OBJECT)) - set(self._merged):
                    # Only from the object's own first row: the object above may have had another 倍率.
                    blank_firsts = wanted & ~filled & (labels[other] == BLANK)
                    labels[other][blank_firsts] = 0
                    self._labels[other].fill_down(labels[other], filled)

    def _header_of(self, name: str) -> str:
        column = self._places.get(name)
        return "" if column is None else self.layout.headers[column]

    def _check_repeated_headers(self, cells: Cells, repeated: Bools) -> None:
        known = {tuple(plain(text_of(cell)) for cell in row) for row in self.layout.header.rows}
        for row in np.flatnonzero(repeated)[:50].tolist():
            texts = tuple(plain(text_of(cell)) for cell in cells.rows(row, row + 1)[0])
            if texts not in known and sum(map(bool, texts)) * 2 > len(self.layout.headers) > 2:
                place = f"第 {row + cells.first_line} 行"
                raise refusal("这里开始了另一张表，表头与上面的不同", "请把两张表分到不同的工作表", place=place)

    def _check_units(self, cells: Cells, titles: Bools) -> None:
        """A later block under 单位：万kWh would otherwise be read in the first block's unit."""
        units = {measure.unit for measure in self.layout.measures if not stated_unit(measure.header)}
        sized = {unit for unit in units if unit and unit.dimension in ("energy", "power")}
        if not sized or not titles.any():
            return
        known = sized.union(*(stated_units(line_of(row)) for row in self.layout.header.rows))
        for row in np.flatnonzero(titles).tolist():
            for unit in set(stated_units(line_of(cells.rows(row, row + 1)[0]))) - known:
                if other := next((own for own in sized if own.dimension == unit.dimension), None):
                    message = f"这里写的单位是 {unit.name}，上面的数却按 {other.name} 读入"
                    place = f"第 {row + cells.first_line} 行"
                    raise refusal(message, "请把单位写进表头，单位不同的表分到不同的工作表", place=place)

    def _check_not_cut_short(self, cells: Cells, kept: Bools) -> None:
        if cells.cut_short and kept[-1]:
            last = len(kept) - 1
            if cells.widths[last] > 1 or text_of(cells.rows(last, last + 1)[0][0])[:1].isdigit():
                place = f"第 {last + cells.first_line} 行"
                raise refusal("文件在这一行的中间断了，内容不完整", "请重新导出或下载", place=place)
