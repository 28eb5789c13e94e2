"""Habits of particular metering and line-loss systems."""

import zipfile

import pytest

from core import columns as c
from core.measures.loss import balance_of
from tests.importing.files import HOURS, LOSS, inspected, load, problem, refused, write_csv, write_xlsx


@pytest.mark.parametrize(
    "header",
    [
        "台区编号(TG_NO),数据日期(DATA_DATE),供电量(PPQ),售电量(SPQ)",
        "*台区编号,*数据日期,供电量（必填）,售电量/kWh",
        "台区编码,统计日期,台区总表供入电量,台区当日售电量",
    ],
)
def test_decorated_headers(tmp_path, header):
    assert inspected(write_csv(tmp_path, f"{header}\n{LOSS.split(maxsplit=1)[1]}")) == LOSS


def test_an_unknown_unit_or_another_period_is_not_decoration(tmp_path):
    loss = load(write_csv(tmp_path, "台区编号,线损率,供电量(TWh),上月售电量\n1,5,2,3\n")).loss
    assert not {c.SUPPLY_KWH, c.SALES_KWH} & set(loss)


def test_phases_that_point_to_the_header_on_their_left(tmp_path):
    text = "终端地址,台区编号,日期,←无功(kvar),A相电流(A),←B相,←C相,A相电压(kV),←B相\n"
    text += "7,1,2026-06-01 00:15,9,1,2,3,0.23,0.24\n"
    found = {name: values[0] for name, values in load(write_csv(tmp_path, text)).curves[0].one("1").items()}
    names = (c.REACTIVE_KVAR, *c.PHASE_CURRENTS_A, *c.PHASE_VOLTAGES_V[:2])
    assert found == dict(zip(names, (9, 1, 2, 3, 230, 240), strict=True))


def test_outflow_beside_sales_is_not_lost_energy(tmp_path):
    loss = load(write_csv(tmp_path, "台区编号,输入电量(kW·h),输出电量(kW·h),售电量(kW·h)\n1,100,10,86\n")).loss
    assert balance_of(loss).lost_kwh.tolist() == [4]


@pytest.mark.parametrize(
    "text",
    [
        "台区编号,月份,供电量\n1,Jun-26,5\n",
        "台区编号,统计周期,供电量\n1,2026-06-01至2026-06-30,5\n",
        "台区编号,统计周期,供电量\n1,20260601-20260630,5\n",
        "统计月份：2026年6月\n台区编号,供电量\n1,5\n",
    ],
)
def test_spellings_of_a_month(tmp_path, text):
    assert inspected(write_csv(tmp_path, text)).split() == ["台区编号,数据月份,供电量(kWh)", "1,2026-06,5"]


def test_another_period_is_not_taken_for_its_first_day(tmp_path):
    assert "读不出" in refused(write_csv(tmp_path, "台区编号,日期,供电量\n1,2026-06-01至2026-06-15,5\n"))


def test_conductor_types_give_their_section(tmp_path):
    types = ["JKLYJ-120", "JKLYJ-1-185", "jklyj-1kV-50", "LGJ-70/10", "YJV22-4×95", "BLV-10", "LJ35"]
    rows = [["台区编号", "导线型号"], *enumerate(types)]
    assert load(write_csv(tmp_path, rows)).ledger[c.TRUNK_MM2].tolist() == [120, 185, 50, 70, 95, 10, 35]


def test_names_that_end_like_totals_are_kept(tmp_path):
    rows = [["户号", "户名", "日期", "电量"]]
    rows += [[number, name, "2026-06-01", 5] for number, name in enumerate(["王平均", "东村汇总", "东村小计", "平均"])]
    assert list(load(write_csv(tmp_path, rows)).curves[0].ids) == ["0", "1"]


@pytest.mark.parametrize(("owner", "expected"), [("0012345", ["0012345"]), ("东村1号", None)])
def test_a_customers_area_may_be_an_id_or_a_name(tmp_path, owner, expected):
    areas = load(write_csv(tmp_path, f"户号,所属台区,日期,用电量\n1,{owner},2026-06-01,5\n")).curves[0].areas
    assert (None if areas is None else list(areas)) == expected


def test_a_web_page_that_starts_with_its_title(tmp_path):
    page = "线损报表<br><table><tr><td>台区编号<td>供电量<tr><td>001<td>5</table>"
    assert inspected(write_csv(tmp_path, page, "表.xls")).split()[1] == "001,5"


@pytest.mark.parametrize("title", ["台区编号：{}  倍率：{},,", "台区编号,{},倍率,{}"])
def test_a_block_for_each_transformer(tmp_path, monkeypatch, title):
    monkeypatch.setattr("core.importing.cells.CHUNK_CELLS", 1)
    rows = []
    for area in range(1, 21):  # more rows than one chunk
        rows += [title.format(f"{area:03d}", area * 10).split(","), ["时间", "A相电压", "A相电流"]]
        rows += [[f"2026-06-01 {hour}", 220, 2] for hour in HOURS]
    (curves,) = load(write_xlsx(tmp_path, rows)).curves
    assert [set(curves.one(f"{area:03d}")["A相电流(A)"]) for area in range(1, 21)] == [{20 * n} for n in range(1, 21)]


def test_a_block_or_a_sheet_for_each_day(tmp_path):
    days = {"2026-06-01": [["001", 100, 95], ["002", 50, 48]], "2026-06-02": [["001", 110, 99.5]]}
    sheets = {day: [["台区编号", "供电量", "售电量"], *rows] for day, rows in days.items()}
    assert inspected(write_xlsx(tmp_path, sheets)) == LOSS
    blocks = [row for day, rows in sheets.items() for row in ([f"数据日期：{day}"], *rows)]
    assert inspected(write_csv(tmp_path, blocks)) == LOSS


def test_one_sheet_named_for_the_day_of_its_export_gives_no_date(tmp_path):
    assert c.DATE not in load(write_xlsx(tmp_path, {"20260701": [["台区编号", "供电量"], ["1", 5]]})).loss


def test_a_sheet_for_each_phase(tmp_path):
    header = ["台区编号", "日期", *(f"U{point}" for point in range(1, 25))]
    sheets = {f"{phase}相": [header, ["1", "2026-06-01", *[220 + n] * 24]] for n, phase in enumerate("ABC")}
    found = load(write_xlsx(tmp_path, sheets)).curves[0].one("1")
    assert [found[name][0] for name in c.PHASE_VOLTAGES_V] == [220, 221, 222]


def test_totals_in_the_serial_number_column_or_named_for_the_county(tmp_path):
    tables = load(write_csv(tmp_path, "序号,台区编号,供电量(kWh)\n1,001,5\n合计,,5\n,全县,5\n"))
    assert (len(tables.loss), len(tables.problems), problem(tables, "合计").count) == (1, 1, 2)


@pytest.mark.parametrize(("old", "new"), [("/", "\\"), ("sheet1", "Sheet1")])
def test_other_spellings_of_a_workbooks_parts(tmp_path, old, new):
    plain = write_xlsx(tmp_path, [line.split(",") for line in LOSS.splitlines()])
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(tmp_path / "别的.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name.replace(old, new), source.read(name))
    assert inspected(tmp_path / "别的.xlsx") == LOSS


def test_a_title_added_to_an_earlier_report(tmp_path):
    listed = [["城关所", "六月"], ["台区编号", "核实成因"], ["001", "线径细"]]
    tables = load(write_xlsx(tmp_path, {"概要": [], "清单": listed, "数据质量": [], "参数": []}))
    assert tables.labels.to_numpy().tolist() == [["001", "线径细"]]


def test_a_column_of_remarks_is_no_part_of_a_plants_table(tmp_path):
    path = write_csv(tmp_path, "水位(m),备注,库容(万m3)\n100,死水位,500\n110,,900\n")
    assert inspected(path).split() == ["水位(m),库容(万m3)", "100,500", "110,900"]
