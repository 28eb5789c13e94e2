"""Tables as colleagues arrange them, each against its clean twin or a hand-worked answer."""

import pytest

from core import columns as c
from tests.importing.files import curve, inspected, load, problem, refused, write_csv, write_xlsx

HEADER = "台区编号,供电量,售电量\n"
DAY = "2026-06-01"


def loss(*paths):
    return load(*paths).loss


@pytest.mark.parametrize(
    "headers",
    ["电压(A),电压(B),电压(C)", "Uan,Ubn,Ucn", "A相(V),B相(V),C相(V)", "低压侧A相电压,低压侧B相电压,低压侧C相电压"],
)
def test_spellings_of_phase_voltages(tmp_path, headers):
    rows = f"\n01,{DAY} 00:00,185,221,222\n01,{DAY} 00:15,186,223,224\n"
    clean = write_csv(tmp_path, f"台区编号,数据时间,A相电压,B相电压,C相电压{rows}", "clean.csv")
    assert inspected(write_csv(tmp_path, f"台区编号,数据时间,{headers}{rows}")) == inspected(clean)


def test_points_with_one_digit_minutes(tmp_path):
    points = [f"{hour}时{minute}分" for hour in range(24) for minute in (0, 15, 30, 45)]
    path = write_csv(tmp_path, [["台区编号", "数据日期", "数据项", *points], ["01", DAY, "A相电压", *range(150, 246)]])
    assert list(curve(load(path), "01", "A相电压(V)").values()) == list(range(150, 246))


@pytest.mark.parametrize("figures", ["300,280", ","])
def test_a_stations_own_row_is_no_area(tmp_path, figures):
    tables = load(write_csv(tmp_path, f"{HEADER}城关供电所,{figures}\n01,100,90\n02,200,190\n"))
    assert tables.loss[c.SUPPLY_KWH].tolist() == [100, 200]
    assert problem(tables, "合计").place == "第 2 行"


def test_an_area_may_be_named_after_a_station(tmp_path):
    assert len(loss(write_csv(tmp_path, "台区名称,供电量,售电量\n城关供电所,300,280\n王庄,100,90\n"))) == 2


def test_a_short_first_block_is_not_taken_for_titles(tmp_path):
    path = write_csv(tmp_path, f"{HEADER}01,100,90\n台区编号,用户数,供电量,售电量\n02,85,200,190\n")
    assert "第 3 行" in refused(path)


def test_a_block_in_another_unit_is_refused(tmp_path):
    blocks = f"单位：kWh\n{HEADER}01,100,90\n单位：{{}}\n{HEADER}02,1.1,1\n"
    assert "万kWh" in refused(write_csv(tmp_path, blocks.format("万kWh")))
    assert len(loss(write_csv(tmp_path, blocks.format("千瓦时")))) == 2


def test_ditto_marks_repeat_the_cell_above(tmp_path):
    path = write_csv(tmp_path, f"供电所,{HEADER}城关所,01,9,8\n同上,02,9,8\n〃,03,9,8\n河西所,04,9,8\n")
    assert loss(path)[c.STATION].tolist() == ["城关所", "城关所", "城关所", "河西所"]


def test_namesakes_in_two_stations_are_two_areas(tmp_path):
    path = write_csv(tmp_path, "供电所,台区名称,供电量,售电量\n甲所,1号变,9,8\n乙所,1号变,7,6\n乙所,李村,5,4\n")
    assert set(loss(path)[c.AREA_ID]) == {"甲所1号变", "乙所1号变", "李村"}


def test_last_years_columns_are_not_this_periods(tmp_path):
    path = write_csv(tmp_path, "台区编号,本期供电量,本期售电量,本期线损率,同期线损率\n01,100,90,10,5\n")
    assert loss(path)[c.LOSS_PCT].tolist() == [10]


@pytest.mark.parametrize(
    ("title", "name", "column", "expected"),
    [
        ("2026年{}月台区线损统计表", "表{}.csv", c.MONTH, ["2026-04-01", "2026-06-01"]),
        ("统计日期：2026-0{0}-01 至 2026-0{0}-30", "表{}.csv", c.MONTH, ["2026-04-01", "2026-06-01"]),
        ("导出时间：2026-07-01", "线损20260{}.csv", c.MONTH, ["2026-04-01", "2026-06-01"]),
        ("", "台区日线损2026060{}.csv", c.DATE, ["2026-06-04", "2026-06-06"]),
    ],
)
def test_titles_and_names_tell_periods_apart(tmp_path, title, name, column, expected):
    paths = [write_csv(tmp_path, f"{title.format(n)}\n{HEADER}01,{n}00,90\n", name.format(n)) for n in (4, 6)]
    both = loss(*paths)
    assert both[column].astype(str).tolist() == expected
    assert both[c.SUPPLY_KWH].tolist() == [400, 600]
    assert column not in loss(paths[0])


def test_a_table_exported_again_is_not_a_second_day(tmp_path):
    paths = [write_csv(tmp_path, f"{HEADER}01,{day}00,90\n", f"线损_2026070{day}.csv") for day in (1, 2)]
    assert loss(*paths)[c.SUPPLY_KWH].tolist() == [200]


def test_a_sheet_or_a_file_for_each_area(tmp_path):
    sheets = {
        area: [["数据时间", "A相电压"], [f"{DAY} 00:00", volts], [f"{DAY} 00:15", volts]]
        for area, volts in (("0100001", 220), ("0100002", 190))
    }
    files = [write_csv(tmp_path, rows, f"{area}_电压曲线.csv") for area, rows in sheets.items()]
    assert inspected(write_xlsx(tmp_path, sheets)) == inspected(*files)
    assert set(curve(load(*files), "0100001", "A相电压(V)").values()) == {220}


def test_only_the_total_active_register_is_consumption(tmp_path):
    rows = [
        ["01", f"2026-06-0{day}", register, start + step * day, "400/5"]
        for day in (1, 2, 3)
        for register, start, step in (("有功（总）", 1000, 10), ("有功（峰）", 500, 4), ("无功（总）", 300, 3))
    ]
    tables = load(write_csv(tmp_path, [["台区编号", "数据日期", "示数类型", "示数", "互感器变比"], *rows]))
    assert list(curve(tables, "01", c.ENERGY_KWH).values()) == [800, 800]


def test_a_dial_wraps_round_between_start_and_end_readings(tmp_path):
    readings = ((1, 9980, 9990), (2, 9990, 5), (3, 5, 15), (4, 15, 0))
    rows = [["U1", f"2026-06-0{day}", start, end, 40] for day, start, end in readings]
    tables = load(write_csv(tmp_path, [["用户编号", "数据日期", "起码", "止码", "倍率"], *rows]))
    assert list(curve(tables, "U1", c.ENERGY_KWH).values()) == [400, 600, 400]
    assert problem(tables, "止码小于起码").place == "第 5 行"


def test_conductor_types(tmp_path):
    path = write_csv(tmp_path, "台区编号,额定容量,导线型号\n01,100,BLV-50mm²\n02,100,YJV-3×120+1×70\n")
    assert load(path).ledger["主干线线径(mm²)"].tolist() == [50, 120]


def test_the_inflows_unit_may_stand_in_its_title(tmp_path):
    months = [f"{month}月" for month in range(1, 13)]
    path = write_xlsx(tmp_path, {"入库流量": [["历年来水 单位：万m³"], ["年份", *months], [2020, *range(1, 13)]]})
    assert list(load(path).reservoir["入库流量"]) == ["年份", *(f"{month}(万m³)" for month in months)]


@pytest.mark.parametrize("footer", ["制表人：,张三", "查询日期,2026-09-03"])
@pytest.mark.parametrize("margin", ["", ","])
def test_a_footer_in_two_cells_is_no_area(tmp_path, footer, margin):
    lines = ["供电所,台区编号,供电量,售电量", "城关所,01,9,8", "城关所,02,9,8", footer]
    assert len(loss(write_csv(tmp_path, "".join(f"{margin}{line}\n" for line in lines)))) == 2


def test_files_dated_the_first_of_their_months_are_monthly(tmp_path):
    paths = [write_csv(tmp_path, f"数据日期,{HEADER}2026-0{n}-01,01,900,800\n", f"{n}.csv") for n in (1, 2)]
    assert loss(*paths)[c.MONTH].dt.month.tolist() == [1, 2]


def test_after_a_slash_comes_a_unit_unless_the_other_phases_follow(tmp_path):
    def table(header, rows):
        lines = [f"01,{DAY} 0{hour}:00,{row}\n" for hour in (1, 2) for row in rows]
        return inspected(write_csv(tmp_path, f"台区编号,数据时间,{header}\n" + "".join(lines)))

    clean = table("A相电流,B相电流,C相电流", ["100,200,300"])
    assert table("相别,电流/A", ["A,100", "B,200", "C,300"]) == clean
    assert table("电流/A,电流/B,电流/C", ["100,200,300"]) == clean
    grouped = write_csv(tmp_path, "台区编号,电量/万kWh,\n,供电量,售电量\n01,0.125,0.12\n")
    assert loss(grouped)[c.SUPPLY_KWH].tolist() == [1250]


@pytest.mark.parametrize("encoding", ["utf_8", "gb18030"])
def test_full_width_letters_do_not_decide_the_encoding(tmp_path, encoding):
    text = f"配变ＩＤ,ＣＯＮＳ＿ＮＯ,数据日期,正向有功总示值（ｋＷｈ）,反向有功总示值（ｋＷｈ）\n01,3301,{DAY},100,10\n"
    assert load(write_csv(tmp_path, text, encoding=encoding)).curves[0].ids.tolist() == ["3301"]


def test_an_hourly_meter_with_many_blanks_keeps_its_hours(tmp_path):
    read = (0, 2, 4, 6, 8, 9, 11, 13, 15, 18, 20, 22, 23)
    rows = [
        [area, f"{DAY} {hour}:00", 200 + hour if area < 3 or hour in read else ""]
        for area in (1, 2, 3)
        for hour in range(24)
    ]
    tables = load(write_csv(tmp_path, [["台区编号", "数据时间", "电压"], *rows]))
    assert curve(tables, "3", "电压(V)") == {f"{DAY}T{hour:02d}:00": 200 + hour for hour in read}


def test_merged_ids_with_subtotals_and_a_repeated_two_row_header(tmp_path):
    page = (
        "台区编号,数据日期,电量,\n,,供电量,售电量\n{},2026-06-01,9,8\n,2026-06-02,9,8\n,2026-06-03,9,8\n小计,,27,24\n"
    )
    tables = load(write_csv(tmp_path, page.format("01") + page.format("02")))
    assert tables.loss[c.AREA_ID].tolist() == ["01"] * 3 + ["02"] * 3
    assert {each.severity for each in tables.problems} == {"提示"}
