"""All of one plant's sheets, read together so that every problem is reported at once."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from pandas import DataFrame

from core import columns
from core.algorithms.reservoir.dispatch_chart import DispatchChart
from core.algorithms.reservoir.plant import Hydraulics, Plant
from core.analyses.reservoir.inputs.curves import constant, read_expected_output, read_storage, read_tailwater
from core.analyses.reservoir.inputs.inflow import read_inflow
from core.analyses.reservoir.inputs.monthly import read_chart, read_limits
from core.analyses.reservoir.inputs.nameplate import Nameplate, read_nameplate
from core.analyses.reservoir.inputs.sheet import MONTH_NAMES, Sheet
from core.arrays import Floats
from core.problems import InputError, Problem, Severity


@dataclass(frozen=True, eq=False)
class Site:
    title: str
    plant: Plant
    first_year: int
    inflow_m3s: Floats
    chart: DispatchChart | None  # the user's own


def read_site(frames: Mapping[str, DataFrame]) -> tuple[Site, list[Problem]]:
    """The plant and the remarks on its sheets, or an InputError with every error in them."""
    problems: list[Problem] = []
    sheets = _filled_sheets(frames, problems)

    def required(name: str) -> Sheet | None:
        if name not in sheets:
            problems.append(Problem(f"缺少“{name}”表，或表里没有数据", "请参照空白模板补上", Severity.ERROR))
        return sheets.get(name)

    plate = Nameplate.unknown()
    if sheet := required(columns.PLANT_SHEET):
        plate = read_nameplate(sheet, has_limits=columns.LEVEL_LIMITS_SHEET in sheets)
    inflow = read_inflow(sheet) if (sheet := required(columns.INFLOW_SHEET)) else None
    level = read_storage(sheet, plate) if (sheet := required(columns.STORAGE_SHEET)) else None
    tailwater: Floats | None = constant(plate.tailwater_m)
    if columns.TAILWATER_SHEET in sheets or np.isnan(plate.tailwater_m):
        tailwater = read_tailwater(sheet) if (sheet := required(columns.TAILWATER_SHEET)) else None
    expected: Floats | None = constant(plate.installed_kw)
    if sheet := sheets.get(columns.EXPECTED_OUTPUT_SHEET):
        expected = read_expected_output(sheet)
    limits = read_limits(sheets.get(columns.LEVEL_LIMITS_SHEET), plate)
    chart = read_chart(sheet, plate) if (sheet := sheets.get(columns.DISPATCH_CHART_SHEET)) else None
    raise_errors(problems)
    assert inflow is not None and level is not None and tailwater is not None and expected is not None

    units = (plate.installed_kw, plate.turbine_m3s, plate.coefficient, plate.head_loss_m)
    storages, levels, _ = level
    dead, full = np.interp([plate.dead_m, plate.full_m], levels, storages).tolist()
    lowest, highest = np.interp([limits.lowest_m, limits.highest_m], levels, storages)
    hydraulics = Hydraulics(level, tailwater, expected, *units)
    plant = Plant(hydraulics, plate.firm_kw, dead, full, lowest, highest, limits.least_m3s, limits.most_m3s)
    return Site(plate.title, plant, inflow.first_year, inflow.flows_m3s, chart), problems


def raise_errors(problems: list[Problem]) -> None:
    if errors := [problem for problem in problems if problem.severity is Severity.ERROR]:
        raise InputError(*errors)


def _filled_sheets(frames: Mapping[str, DataFrame], problems: list[Problem]) -> dict[str, Sheet]:
    """A template's sheet that has only its month numbers or line names counts as absent."""
    filled = {}
    for name, frame in frames.items():
        sheet = Sheet(name, frame, problems)
        labels = (sheet.find(MONTH_NAMES), sheet.find(("调度线",)), sheet.find(("序号",)))
        if not sheet.blank_in(header for header in frame.columns if header not in labels).all():
            is_chart = name == columns.DISPATCH_CHART_SHEET
            filled[name] = sheet.without(sheet.blank_in(h for h in frame.columns if not (is_chart and h in labels)))
    return filled
