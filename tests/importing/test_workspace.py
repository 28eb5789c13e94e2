import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from core import columns as c
from core.importing import limits
from core.importing.coverage import coverage_table
from core.importing.inspection import describe
from core.importing.load import load_tables
from core.importing.sources import Correction, Mapped
from core.importing.templates import write_template
from core.importing.vocabulary import choices, plain
from core.importing.workspace import Workspace, accept_join, add_paths, correct_source, remove_source
from core.model import Model, save_model
from core.problems import InputError
from core.progress import Cancelled, Progress
from core.tables import Kind
from tests.importing.files import HOURS, LOSS, load, problem, refused, write_csv, write_xlsx

VOLTAGE = [["台区编号", "日期", "数据类型", *HOURS], ["001", "2026-06-01", "电压", "--", *[220.5] * 23]]


def add(workspace, *paths):
    return add_paths(workspace, paths, Progress())


def test_a_source_says_what_it_was_taken_for(tmp_path):
    workspace = add(Workspace(), write_csv(tmp_path, [["配变曲线"], *VOLTAGE]))
    (source,) = workspace.sources
    assert (source.kind, source.rows, source.objects, round(source.coverage_pct)) == (Kind.CURVES, 1, 1, 96)
    assert "表头在第 2 行" in source.layout and "每行 24 点" in source.layout
    last = source.columns[-1]
    assert (last.header, last.name, last.unit, last.assumed) == ("数据类型=电压", c.VOLTAGE_V, "V", True)
    assert source.raw["A"].tolist() == ["配变曲线", "台区编号", "001"]
    assert [source.understood.column(c.VOLTAGE_V).text(row) for row in (0, 1)] == ["", "220.5"]
    assert "数据类型=电压 按 V" in "".join(describe(workspace))


def test_bad_files_leave_what_was_loaded(tmp_path, monkeypatch):
    good = write_csv(tmp_path, LOSS)
    workspace = add(Workspace(), good)
    good.write_bytes(b"")
    monkeypatch.setattr(limits, "SLOTS", 5)
    workspace = add(workspace, good, write_csv(tmp_path, VOLTAGE, "大.csv"))
    assert [found.file for found in workspace.rejected] == ["表.csv", "大.csv"]
    assert (len(workspace.tables.loss), len(workspace.sources)) == (3, 1)


def test_adding_again_replaces_and_removing_needs_no_files(tmp_path):
    workspace = add(Workspace(), write_csv(tmp_path, LOSS), write_csv(tmp_path, VOLTAGE, "甲.csv"))
    again = add(workspace, write_csv(tmp_path, LOSS.replace("100", "101")))
    assert again.tables.loss[c.SUPPLY_KWH].tolist() == [101, 110, 50]
    assert again.tables.curves[0] is workspace.tables.curves[0]
    again = add(again, write_csv(tmp_path, [VOLTAGE[0], ["002", *VOLTAGE[1][1:]]], "乙.csv"))
    for path in tmp_path.iterdir():
        path.unlink()
    assert list(remove_source(again, again.sources[0], Progress()).tables.curves[0].ids) == ["002"]


def test_a_correction_is_remembered_for_the_same_headers(tmp_path):
    text = "代号,日子,进,出\n7,20260601,1.5,1.4\n"
    workspace = add(Workspace(), write_csv(tmp_path, text))
    mapped = {"代号": Mapped(c.AREA_ID), "进": Mapped(c.SUPPLY_KWH, "万kWh"), "出": Mapped("")}
    workspace = correct_source(workspace, workspace.sources[0], Correction(Kind.LOSS, mapped), Progress())
    assert [column.corrected for column in workspace.sources[0].columns] == [True, False, True, True]
    later = write_csv(tmp_path, text.replace("1.5", "2"), "下月.csv")
    assert load(later).loss.drop(columns=c.DATE).to_dict("list") == {c.AREA_ID: ["7"], c.SUPPLY_KWH: [20000]}
    correct_source(workspace, workspace.sources[0], None, Progress())
    assert load(later).loss is None


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        (Correction(columns={"数据类型=I": Mapped(c.POWER_KW, "W")}, multiply=False), {c.POWER_KW: 0.02}),
        (Correction(multiply=True), {c.CURRENT_A: 200}),
        (Correction(ignored=True), {}),
    ],
)
def test_corrections_of_curves(tmp_path, correction, expected):
    rows = [["台区编号", "日期", "数据类型", "倍率", *HOURS], ["1", "2026-06-01", "I", 10, *[20] * 24]]
    workspace = add(Workspace(), write_csv(tmp_path, rows))
    tables = correct_source(workspace, workspace.sources[0], correction, Progress()).tables
    found = {name: values[0] for curves in tables.curves for name, values in curves.one("1").items()}
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(("stored", "words"), [("{", "损坏"), ('{"format": 99}', "更新版本")])
def test_unreadable_corrections_are_not_passed_over(tmp_path, home, stored, words):
    (home / "corrections.json").write_text(stored)
    assert words in refused(write_csv(tmp_path, LOSS))


def test_leading_zeros_are_offered_only_where_unambiguous(tmp_path):
    ledger = write_csv(tmp_path, "台区编号,容量\n001,100\n002,100\n02,100\n003,100\n3,100\n", "档案.csv")
    loss = write_csv(tmp_path, "台区编号,供电量\n1,10\n2,20\n3,30\n")
    curves = write_csv(tmp_path, "户号,台区编号,日期,电量\n1,1,2026-06-01,5\n", "电量.csv")
    workspace = add(Workspace(), ledger, loss)
    (offer,) = workspace.offers
    assert (offer.pairs, problem(workspace.tables, "不在台区档案").place) == ({"1": "001"}, "1、2")
    joined = accept_join(workspace, offer, Progress())
    assert (joined.tables.loss[c.AREA_ID].tolist(), joined.offers) == (["001", "2", "3"], ())
    customers = load_tables([ledger, curves], Progress(), join_zeros=True).curves[0]
    assert (list(customers.ids), list(customers.areas)) == (["1"], ["001"])


def test_sheets_stack_and_hidden_or_unknown_ones_are_passed_over(tmp_path):
    header = ["台区编号", "日期", "供电量"]
    sheets = {f"{day}日": [header, ["1", f"2026-06-0{day}", day]] for day in (2, 3, 4)}
    path = write_xlsx(tmp_path, {"说明": [["本表由系统导出"]], **sheets})
    book = openpyxl.load_workbook(path)
    book["4日"].sheet_state = "hidden"
    book.save(path)
    tables = load(path)
    assert (tables.loss[c.SUPPLY_KWH].tolist(), problem(tables, "隐藏").sheet) == ([2, 3], "4日")


def test_coverage(tmp_path):
    table = coverage_table(load(write_csv(tmp_path, LOSS), write_csv(tmp_path, VOLTAGE, "曲线.csv")), Progress())
    assert list(zip(table["编号"], table["应有"], table["实有"], strict=True)) == [
        ("002", 4, 2),
        ("001", 24, 23),
        ("001", 4, 4),
    ]
    assert table.column("最早").text(1) == "2026-06-01 02:00"
    assert len(coverage_table(Workspace().tables, Progress())) == 0


def test_models_are_loaded_by_kind(tmp_path):
    save_model(Model("loss", 1, {"w": np.ones(2)}, {}), tmp_path / "六月.gsmodel")
    assert load(tmp_path).models["loss"].name == "六月.gsmodel"


@pytest.mark.parametrize("kind", [kind for kind in Kind if kind is not Kind.PREVIOUS])
def test_a_template_loads_once_filled_in(tmp_path, kind):
    path = tmp_path / "模板.xlsx"
    write_template(kind, path)
    with pytest.raises(InputError):
        load(path)
    book = openpyxl.load_workbook(path)
    for sheet in book.worksheets[:-1]:
        for header in sheet[1]:
            cell = sheet.cell(2, header.column)
            cell.value = cell.value or {c.DATE: "2026-06-01", c.TIME: "2026-06-01 00:15"}.get(header.value, 120)
    book.save(path)
    sources = add(Workspace(), path).sources
    assert [source.kind for source in sources] == [kind] * (len(book.worksheets) - 1)
    assert all(plain(column.name) == plain(column.header) for source in sources for column in source.columns)


def test_a_templates_notes_and_unfilled_sheets_need_no_notice(tmp_path):
    write_template(Kind.RESERVOIR, path := tmp_path / "模板.xlsx")
    book = openpyxl.load_workbook(path)
    book[c.PLANT_SHEET]["B3"] = 100
    filled = {c.INFLOW_SHEET: [2001, *[50] * 12], c.STORAGE_SHEET: [100, 500], c.TAILWATER_SHEET: [0, 60]}
    for name, row in filled.items():
        book[name].append(row)
    book.save(path)
    workspace = add(Workspace(), path)
    assert [source.sheet for source in workspace.sources] == [c.PLANT_SHEET, *filled]
    assert workspace.tables.problems == ()


def test_cancel_stops_at_any_report(tmp_path):
    paths = [write_csv(tmp_path, VOLTAGE), write_xlsx(tmp_path, VOLTAGE)]
    fractions = []
    add_paths(Workspace(), paths, Progress(lambda fraction, _: fractions.append(fraction)))
    assert fractions[-1] == 1
    for limit in (0, 0.1, 0.5, 0.85):
        progress = Progress(lambda fraction, _: fraction >= limit and progress.stop.set())  # noqa: B023
        with pytest.raises(Cancelled):
            add_paths(Workspace(), paths, progress)


def test_choices_offer_units_of_the_same_quantity():
    assert {choice.name: choice.units for choice in choices(Kind.LEDGER)}[c.RADIUS_M] == ("m", "km")


def test_what_the_window_needs_at_start_imports_lightly():
    modules = ", ".join(f"core.importing.{name}" for name in ("sources", "vocabulary", "corrections", "templates"))
    code = f"import sys, {modules}; assert not {{'pandas', 'numba'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def test_the_shared_data_needs_no_mapping(shared):
    county = load(shared / "data/county")
    assert (len(county.ledger), len(county.loss)) == (410, 12300)
    assert [(len(curves.ids), len(curves.indicators), len(curves.clock)) for curves in county.curves] == [
        (410, 8, 672),
        (1229, 3, 672),
    ]
    assert load(shared / "data/households").curves[0].channels[c.ENERGY_KWH].values.shape == (537, 35 * 96)
    series = shared / "data/series/ETTh1.csv"
    expected = np.loadtxt(series, delimiter=",", skiprows=1, usecols=range(1, 8), unpack=True)
    np.testing.assert_allclose(list(load(series).curves[0].one("对象1").values()), expected, rtol=1e-15)
