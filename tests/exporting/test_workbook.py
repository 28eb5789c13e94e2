import zipfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from core.exporting import table_sheet
from core.exporting.native_charts import NativeCharts
from core.exporting.target import check_target
from core.exporting.workbook import write_workbook
from core.problems import InputError
from core.progress import Cancelled, Progress
from core.result import Result
from core.table import Table, columns_of
from core.tables import Tables
from tests.demo import DEMO, IDS, NAMES, DemoParams


@pytest.fixture(scope="module")
def result():
    return DEMO.execute(Tables(files=("a.csv",)), DemoParams(), Progress())


@pytest.fixture(scope="module")
def path(result, tmp_path_factory):
    return write_workbook(result, tmp_path_factory.mktemp("out") / "结果.xlsx", Progress())[0]


@pytest.fixture(scope="module")
def book(path):
    return openpyxl.load_workbook(path)


def test_sheets_come_in_reading_order(book):
    shown = [sheet.title for sheet in book if sheet.sheet_state == "visible"]
    assert shown == ["概要", "清单", "矩阵", "图表", "数据质量", "参数"]


def test_cells_keep_their_types(book):
    assert list(book["清单"].values) == [
        ("台区编号", "台区名称", "线损率(%)", "天数", "首次异常日", "高损"),
        (IDS[0], NAMES[0], 5.2, 3, datetime(2026, 6, 2), "否"),
        (IDS[1], NAMES[1], None, 0, None, "否"),
        (IDS[2], NAMES[2], 12, 30, datetime(2026, 6, 1), "是"),
    ]


def test_table_sheets_are_frozen_filtered_and_print_on_a4(book):
    sheet = book["清单"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref, sheet.print_title_rows) == ("A2", "A1:F4", "$1:$1")
    assert sheet.page_setup.paperSize == 9


def test_no_text_becomes_a_formula(book):
    assert not [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]
    assert "=共 3 个台区。" in [cell.value for cell in book["概要"]["A"]]


def test_matrices_are_stacked_with_colour_scales(book):
    sheet = book["矩阵"]
    assert list(sheet.values)[2:5] == [(IDS[0], 0, 1), (IDS[1], 2, 3), (IDS[2], 4, 5)]
    assert sorted(str(rule.sqref) for rule in sheet.conditional_formatting) == ["B3:C5", "B9:C11"]


def test_charts_are_native(path):
    with zipfile.ZipFile(path) as archive:
        assert sum(name.startswith("xl/charts/chart") for name in archive.namelist()) == 3
        assert not any("media" in name for name in archive.namelist())


def test_settings_and_problems_are_listed(book):
    assert {("阈值(%)", "10", "limit_pct"), ("数据文件", "a.csv", None)} <= set(book["参数"].values)
    assert list(book["数据质量"].values)[1][:4] == ("警告", "有一行重复", 1, "a.csv")


def test_a_long_table_continues_on_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(table_sheet, "ROWS_PER_SHEET", 4)
    table = Table("长表", columns_of({"序号": np.arange(10)}))
    write_workbook(Result("长", tables=(table,)), tmp_path / "r.xlsx", Progress())
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    columns = [[cell.value for cell in book[name]["A"]] for name in ("长表", "长表(2)", "长表(3)")]
    assert columns == [["序号", 0, 1, 2, 3], ["序号", 4, 5, 6, 7], ["序号", 8, 9]]


def test_parts_get_distinct_legal_names(result, tmp_path):
    parts = {"城/关": Result("甲"), "城:关": Result("乙")}
    paths = write_workbook(replace(result, parts=parts), tmp_path / "月报.xlsx", Progress())
    assert [path.name for path in paths] == ["月报.xlsx", "月报-城_关.xlsx", "月报-城_关(2).xlsx"]
    assert openpyxl.load_workbook(paths[2])["概要"]["A1"].value == "乙"


def test_cancelling_leaves_the_old_file_and_no_litter(result, tmp_path):
    target = tmp_path / "r.xlsx"
    target.write_bytes(b"old")
    progress = Progress(lambda fraction, _: fraction > 0.3 and progress.stop.set())
    with pytest.raises(Cancelled):
        write_workbook(result, target, progress)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("r.xlsx", b"old")]


@pytest.mark.filterwarnings("error")
def test_packing_can_be_cancelled_too(result, tmp_path, monkeypatch):
    progress = Progress()
    monkeypatch.setattr(NativeCharts, "write_data", lambda *_: progress.stop.set())
    with pytest.raises(Cancelled) as stopped:
        write_workbook(result, tmp_path / "r.xlsx", progress)
    assert any(frame.path.name == "zipfile.py" or "zipfile" in frame.path.parts for frame in stopped.traceback)
    assert not list(tmp_path.iterdir())


def test_a_file_that_excel_holds_is_named_as_such(result, tmp_path, monkeypatch):
    def deny(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "replace", deny)
    with pytest.raises(InputError, match="Excel 或 WPS"):
        write_workbook(result, tmp_path / "r.xlsx", Progress())
    assert not list(tmp_path.iterdir())


def test_a_data_file_is_never_the_target(tmp_path):
    data = tmp_path / "线损.xlsx"
    data.write_bytes(b"data")
    with pytest.raises(InputError, match="不能被结果覆盖"):
        check_target(tmp_path / "." / "线损.xlsx", [data])


@given(
    st.lists(
        st.text("=+@<>r/&\"' 0{}台\n\x07htp:.", min_size=1, max_size=12) | st.sampled_from(["{=A1}", "_x0041_", "<r>"]),
        min_size=1,
    )
)
def test_any_text_reads_back_unchanged(tmp_path_factory, texts):
    target = tmp_path_factory.getbasetemp() / "texts.xlsx"
    write_workbook(Result("文", tables=(Table("文", columns_of({"文": texts})),)), target, Progress())
    assert CalamineWorkbook.from_path(target).get_sheet_by_name("文", load_merged_cells=False).to_python()[1:] == [
        [text] for text in texts
    ]
