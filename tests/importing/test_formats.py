import codecs
import csv
import io
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import columns as c
from core.importing import delimited, limits
from tests.importing.files import LOSS, inspected, load, problem, refused, write_csv, write_xlsx

CASES = Path(__file__).parents[1] / "cases"


@pytest.mark.parametrize("path", sorted([*CASES.glob("loss_table/*"), *CASES.glob("curves/*")]), ids=lambda p: p.name)
def test_every_case_holds_the_table_of_its_clean_file(path):
    clean = (path.parent / "clean.csv").read_text(encoding="utf-8")
    header, *rows = re.sub(r"\.0\b", "", clean).splitlines()
    assert inspected(path).splitlines() == [header, *sorted(rows)]


@pytest.mark.parametrize("encoding", ["utf_8", "utf_8_sig", "gbk", "utf_16", "utf_16_be"])
@pytest.mark.parametrize(("delimiter", "line_end"), [(",", "\r\n"), ("\t", "\n"), (";", "\r"), ("|", "\n")])
def test_encodings_delimiters_and_line_ends(tmp_path, encoding, delimiter, line_end):
    text = "\ufeff" * (encoding == "utf_16_be") + LOSS.replace(",", delimiter).replace("\n", line_end)
    assert inspected(write_csv(tmp_path, text, encoding=encoding)) == LOSS


def test_utf8_that_is_also_valid_gbk_stays_utf8(tmp_path):
    text = "用户编号,数据日期,数据类型,01:00,02:00\n1,2026-06-13,Deë Bîbô-Taçbülä,1,2\n"
    assert text.encode().decode("gb18030")
    assert load(write_csv(tmp_path, text)).curves[0].indicators == ("Deë Bîbô-Taçbülä",)


def test_names_in_another_encoding_than_the_sample_are_reported(tmp_path, monkeypatch):
    text = "TG_NO,TG_NAME,TG_CAP\n" + "".join(f"{n},name,100\n" for n in range(6000)) + "x,王家村公变,100\n"
    path = write_csv(tmp_path, text, encoding="gbk")
    assert load(path).ledger[c.AREA_NAME].iloc[-1] == "王家村公变"
    monkeypatch.setattr("core.importing.formats.SAMPLE_BYTES", 1000)
    assert "1 个编号或名称" in problem(load(path), "乱码").message


@given(st.lists(st.lists(st.text('ab配,"\n1.', max_size=5), min_size=2, max_size=4), min_size=1), st.integers(1, 40))
def test_fields_equal_the_csv_module_wherever_blocks_end(tmp_path_factory, rows, block):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    path = write_csv(tmp_path_factory.getbasetemp(), text.getvalue(), encoding="gbk")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "BLOCK_BYTES", block)
        found = [row for cells in delimited.read_delimited(path, "gb18030", ",") for row in cells.rows(0, 999)]
    assert [row + [""] * (4 - len(row)) for row in found] == [row + [""] * (4 - len(row)) for row in rows]


@given(st.lists(st.from_regex(r"[+-]?[0-9]{1,8}(\.[0-9]{0,7})?", fullmatch=True), min_size=1))
def test_numbers_equal_python_floats(tmp_path_factory, texts):
    (cells,) = delimited.read_delimited(write_csv(tmp_path_factory.getbasetemp(), [texts]), "utf_8", ",")
    assert cells.numbers(np.arange(len(texts)))[0].tolist() == [float(text) for text in texts]


def test_html_with_spans_and_unclosed_cells(tmp_path):
    page = (
        "<html><table><tr><td colspan=4>线损明细<tr><th rowspan=2>台区编号<th rowspan=2>数据日期<th colspan=2>电量(kWh)"
        "<tr><th>供<th>售<tr><td rowspan=2>001<td>2026-06-01<td>100<td>95<tr><td>2026-06-02<td>110&nbsp;<td>99.5"
        "<tr><td><b>002</b><td>2026-06-01<td>50<td>48</table></html>"
    )
    assert inspected(write_csv(tmp_path, page, "表.xls", "gbk")) == LOSS


def test_excel_2003_xml(tmp_path):
    def row(*cells):
        return "<Row>" + "".join(f'<Cell {more}><Data ss:Type="String">{text}</Data></Cell>' for text, more in cells)

    page = (
        '<?xml version="1.0"?><Workbook><Styles><Style ss:ID="p"><NumberFormat ss:Format="0.00%"/></Style></Styles>'
        '<Worksheet ss:Name="线损"><Table>'
        + row(("台区编号", ""), ("台区名称", ""), ("线损率(%)", ""))
        + row(("001", ""), ("0.052", 'ss:Index="3" ss:StyleID="p"'))
        + "</Table></Worksheet></Workbook>"
    )
    assert inspected(write_csv(tmp_path, page, "表.xls")) == "台区编号,台区名称,线损率(%)\n001,,5.2\n"


def test_cell_formats_give_percentages_and_leading_zeros(tmp_path):
    rows = [
        [],
        [None, "台区编号", "线损率(%)", "功率因数"],
        [None, (12345, "0000000"), (0.052, "0.0%"), (0.95, "0%")],
        [None, 12346, (0.5, '0.0"%"'), 0.9],
        [None, "12347", "7.5%", "92%"],
    ]
    assert inspected(write_xlsx(tmp_path, rows)).split()[1:] == ["0012345,5.2,0.95", "12346,0.5,0.9", "12347,7.5,0.92"]


def test_formats_of_a_binary_workbook():
    assert inspected(CASES / "formatted.xls").split()[1:] == ["0012345,2026-06-01,5.2", "0012345,2026-06-02,0.4"]


def test_merged_cells_fill_across_chunks_but_energy_is_not_repeated(tmp_path, monkeypatch):
    monkeypatch.setattr("core.importing.cells.CHUNK_CELLS", 1)
    days = np.datetime64("2026-01-01") + np.arange(320)
    rows = [["台区编号", "数据日期", "供电量", "售电量"], *([None, str(day), None, 1] for day in days)]
    rows[1] = ["001", "2026-01-01", 7, 1]
    loss = load(write_xlsx(tmp_path, rows, merges=[(1, 0, 320, 0), (1, 2, 2, 2)])).loss
    assert loss[c.AREA_ID].tolist() == ["001"] * 320
    assert loss[c.SUPPLY_KWH].sum() == 7


def test_folders_skip_lock_files_and_list_bad_ones(tmp_path):
    (tmp_path / "六月").mkdir()
    write_csv(tmp_path / "六月", LOSS)
    write_csv(tmp_path, "junk", "~$表.xlsx")
    write_csv(tmp_path, "", "空.csv")
    tables = load(tmp_path)
    assert (len(tables.loss), tables.files) == (3, ("表.csv",))
    assert [found.file for found in tables.problems] == ["空.csv"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "是空的"),
        (codecs.BOM_UTF8 + b"\r\n", "是空的"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "图片"),
        (np.random.default_rng(0).bytes(5000), "不是表格"),
        ("姓名,部门\n张三,营销\n李四,运检\n".encode(), "没有数字"),
        ("时间,状态\n2026-06-01,正常\n2026-06-02,停电\n".encode(), "没有数字"),
        (LOSS.splitlines()[0].encode(), "只有表头"),
        (b"1,2,3\n4,5,6\n", "找不到表头"),
        (LOSS[:-5].encode(), "第 4 行：文件在这一行的中间断了"),
        (LOSS.replace("110", '"110').encode(), "第 3 行：这一行的引号没有配对"),
        (LOSS.replace(",", ";").replace("99.5", "99,5").replace("95", "95,25").encode(), "逗号作小数点"),
        ("年份;1月;2月\n2001;1,5;2,5\n2002;1,5;2,5\n2003;1,5;2,5\n2004;1,5;2,5\n".encode(), "逗号作小数点"),
        ("参数;值\n死水位;603,182\n水头损失;0,422\n".encode(), "逗号作小数点"),
        (b"MIME-Version: 1.0\n", "MHT"),
        (b"<html><table><tr><td>a<td>b<tr><td>1", "不完整"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600) + "EncryptedPackage".encode("utf_16_le"), "密码"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(tmp_path, content, words):
    (tmp_path / "表.xlsx").write_bytes(content)
    message = refused(tmp_path / "表.xlsx")
    assert message.startswith("表.xlsx") and words in message


def test_a_missing_file_and_an_empty_folder(tmp_path):
    assert "找不到" in refused(tmp_path / "无.csv")
    assert "没有 Excel 或 CSV" in refused(tmp_path)


@pytest.mark.parametrize("name", ["merged_ids.xlsx", "binary.xls"])
@pytest.mark.parametrize("share", [0.01, 0.3, 0.9])
def test_truncated_workbooks(tmp_path, name, share):
    data = (CASES / "loss_table" / name).read_bytes()
    (tmp_path / name).write_bytes(data[: int(len(data) * share)])
    assert "损坏" in refused(tmp_path / name)


def test_a_far_cell_is_refused_but_far_formatting_is_not(tmp_path):
    def with_cell(cell):
        with zipfile.ZipFile(CASES / "loss_table/merged_ids.xlsx") as old, zipfile.ZipFile(path, "w") as new:
            for name in old.namelist():
                far = b'<row r="1048576">' + cell + b"</row></sheetData>"
                new.writestr(name, old.read(name).replace(b"</sheetData>", far))
        return path

    path = tmp_path / "表.xlsx"
    assert "1,048,576 行 × 16,384 列" in refused(with_cell(b'<c r="XFD1048576"><v>1</v></c>'))
    assert "上限" in refused(with_cell(b'<c t="n" r="XFD1048576"><v>1</v></c>'))
    assert len(load(with_cell(b'<c r="XFD1048576" s="0"/>')).loss) == 6


@pytest.mark.parametrize("limit", ["WORKBOOK_BYTES", "UNPACKED_BYTES", "SHEET_CELLS", "COLUMNS", "ROWS", "INDICATORS"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    assert "上限" in refused(shutil.copy(CASES / "loss_table/merged_ids.xlsx", tmp_path))


def test_a_row_with_a_stray_comma_is_left_out(tmp_path):
    tables = load(write_csv(tmp_path, LOSS + "002,2026-06-02,1,250.5,1200\n"))
    assert (len(tables.loss), problem(tables, "错位").place) == (3, "第 5 行")
