"""Sheets that are handed on under their own headers: a plant's, and those of an earlier report."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from core import columns
from core.arrays import Array
from core.importing.cells import Cell, Cells, text_of
from core.importing.findings import Findings
from core.importing.header import Header
from core.importing.rows import REMARKS, TOTALS
from core.importing.titles import stated_units
from core.importing.values import id_of, is_missing, is_remark, is_total, number_of
from core.importing.vocabulary import Unit, plain, stated_unit
from core.problems import Problem, Severity
from core.tables import Kind, Workbook

ROW = "行"


@dataclass(frozen=True, eq=False)
class Verbatim:
    file: str
    kind: Kind
    name: str
    frame: pd.DataFrame
    named: bool = True  # see Workbook


def _cells_under(header: Header, names: Sequence[str], chunks: Iterable[Cells]) -> pd.DataFrame:
    """Indexed by row number, without blank rows and unnamed columns."""
    positions = {name: column for column, name in reversed(list(enumerate(names))) if name}
    positions = dict(sorted(positions.items(), key=lambda item: item[1]))
    parts = []
    for cells in chunks:
        lines = np.arange(len(cells.widths)) + cells.first_line
        rows = np.flatnonzero((cells.widths > 0) & (lines > header.bottom))
        coded = {name: cells.coded(rows, np.full(len(rows), column)) for name, column in positions.items()}
        values = {name: np.array(distinct, object)[codes] for name, (codes, distinct) in coded.items()}
        parts.append(pd.DataFrame(values, pd.Index(lines[rows], name=ROW), dtype=object))
    return pd.concat(parts)


def read_plant_sheet(
    name: str, header: Header, names: Sequence[str], chunks: Iterable[Cells], findings: Findings
) -> Verbatim:
    """Numbers as floats; anything else stays as it is, for the analysis to list with its place."""

    def typed(cell: Cell, unit: Unit | None) -> Cell:
        number = number_of(cell)
        if number and number[1] in (None, unit):
            return number[0]
        return datetime.fromisoformat(cell.isoformat()) if isinstance(cell, date) else plain(str(cell))

    names = [plain(text) for text in names]
    if name == columns.INFLOW_SHEET:
        names = _with_inflow_unit(names, (*header.preamble, plain(findings.sheet), names[0]))
    frame = _cells_under(header, names, chunks)
    frame = frame.apply(lambda cells: cells.map(partial(typed, unit=stated_unit(str(cells.name))))).astype(object)
    firsts = frame.bfill(axis=1).iloc[:, 0]
    echoes = {plain(text_of(cell)) for row in header.rows for cell in row if isinstance(cell, str)}
    is_plant = name == columns.PLANT_SHEET
    remarks = firsts.map(lambda cell: cell in echoes or is_remark(cell)).to_numpy(bool)
    remarks = remarks & (not is_plant or (frame.count(axis=1) == 1).to_numpy())
    totals = firsts.map(is_total).to_numpy(bool)
    findings.add(REMARKS, frame.index.to_numpy()[remarks])
    findings.add(TOTALS, frame.index.to_numpy()[totals])
    frame = frame[~remarks & ~totals].dropna(how="all").infer_objects()
    frame.attrs["file"] = findings.file
    return Verbatim(findings.file, Kind.RESERVOIR, name, frame)


def _with_inflow_unit(names: Sequence[str], titles: Sequence[str]) -> list[str]:
    """Twelve months' unit is usually written once, above them."""
    units = [unit for title in titles for unit in stated_units(title) if unit.dimension in ("flow", "volume")]
    return [
        f"{name}({units[0].name})" if units and re.fullmatch(r"\d+月份?|.*[流水]量", name) else name for name in names
    ]


def read_report_sheet(header: Header, chunks: Iterable[Cells], findings: Findings, named: bool) -> Verbatim:
    frame = _cells_under(header, header.names, chunks)
    if columns.AREA_ID in frame:
        totals = frame[columns.AREA_ID].map(is_total).to_numpy(bool)
        findings.add(TOTALS, frame.index.to_numpy()[totals])
        frame = frame[~totals]
    typed = {name: _report_column(name, frame[name].to_numpy()) for name in frame.columns}
    # Rows past Excel's limit continue on "name(2)".
    name = re.sub(r" ?[(（]续?\d*[)）]$", "", findings.sheet)
    return Verbatim(findings.file, Kind.PREVIOUS, name, pd.DataFrame(typed), named)


def _report_column(name: str, cells: Array) -> Array:
    codes, found = pd.factorize(cells, use_na_sentinel=False)
    distinct = [None if pd.isna(cell) else cell for cell in found]
    given = [cell for cell in distinct if cell is not None]
    if name.endswith("编号"):
        return np.array([id_of(cell) or "" for cell in distinct], object)[codes]
    if given and all(isinstance(cell, int | float) for cell in given):
        return np.array(distinct, float)[codes]
    if given and all(isinstance(cell, date) for cell in given):
        return np.array(distinct, "M8[s]")[codes]
    return np.array([text_of(cell) for cell in distinct], object)[codes]


def is_unfilled(sheet: Verbatim) -> bool:
    """Whether a plant's sheet has nothing beside the row labels that its template came with."""
    return all(map(is_missing, sheet.frame.iloc[:, 1:].astype(object).fillna("").to_numpy().ravel()))


def gather_plant(files: Mapping[Path, list[Verbatim]]) -> tuple[dict[str, pd.DataFrame], list[Problem]]:
    """One plant's sheets. Of two plants, the first is used."""
    gathered: dict[str, list[Verbatim]] = defaultdict(list)
    problems = []
    for path, own in files.items():
        # Inflow may come in several files; any other sheet twice is a second plant.
        twins = [gathered[sheet.name][0] for sheet in own if sheet.name in gathered.keys() - {columns.INFLOW_SHEET}]
        if twins:
            message = f"一次只能使用一座水库：已经有“{twins[0].file}”，这个文件没有使用"
            problems.append(Problem(message, "请只保留其中一个", Severity.ERROR, path.name))
            continue
        for sheet in own:
            gathered[sheet.name].append(sheet)
    return {name: pd.concat([sheet.frame for sheet in own]) for name, own in gathered.items()}, problems


def gather_report(sheets: Sequence[Verbatim]) -> Workbook:
    names = dict.fromkeys(sheet.name for sheet in sheets)
    frames = {
        name: pd.concat([each.frame for each in sheets if each.name == name], ignore_index=True) for name in names
    }
    return Workbook(sheets[0].file, frames, sheets[0].named)
