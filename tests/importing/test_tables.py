from datetime import date, datetime

import pytest

from core import columns as c
from tests.importing.files import LOSS, inspected, load, problem, refused, write_csv, write_xlsx


def test_titles_paging_totals_and_footers_are_skipped_and_counted(tmp_path):
    header, *rows = LOSS.splitlines()
    lines = ["台区线损明细", "供电单位：,城关所,查询日期：,2026-07-01", header, *rows[:2], "001,小计,210,194.5", ""]
    lines += ["台区线损明细", header, rows[2], "合　计,,260,242.5", "制表人：张三,,审核：李四", "第1页/共1页"]
    path = write_csv(tmp_path, "\n".join(lines))
    assert inspected(path) == LOSS
    assert problem(load(path), "合计").place == "第 6、11 行"
    assert problem(load(path), "表头").count == 4


def test_a_second_table_with_other_columns_is_refused(tmp_path):
    assert "第 5 行" in refused(write_csv(tmp_path, LOSS + "台区编号,数据日期,售电量,供电量\n003,2026-06-01,1,2\n"))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ('"1,250.5"', 1250.5),
        ("１２５０．５", 1250.5),
        ("1.2505e3", 1250.5),
        ("0.12505万kWh", 1250.5),
        (" 12 度", 12),
        ('"=""12"""', 12),
        ("0", 0),
        ("(12.5)", -12.5),
        ("12.5-", -12.5),
        *[(marker, None) for marker in ("--", "/", "NULL", "#DIV/0!", "", "－")],
    ],
)
def test_spellings_of_numbers(tmp_path, typed, expected):
    tables = load(write_csv(tmp_path, LOSS.replace("100", typed)))
    value = tables.loss[c.SUPPLY_KWH][0]
    assert (None if value != value else value, tables.problems) == (expected, ())


@pytest.mark.parametrize("typed", ["约100", "inf", "1.2.3", "12kW", "-.", "1e999"])
def test_an_unreadable_number_is_missing_and_listed(tmp_path, typed):
    tables = load(write_csv(tmp_path, LOSS.replace("110", typed)))
    assert tables.loss[c.SUPPLY_KWH].isna().tolist() == [False, True, False]
    assert [found.place for found in tables.problems] == ["“供电量(kWh)”列，第 3 行"]


@pytest.mark.parametrize(
    "typed",
    [
        *("2026/6/13", "2026.06.13", "2026年6月13日", "20260613", 20260613, 46186, "46186", "２０２６－６－１３"),
        *("2026-06-13 00:00:00.0", "2026-06-13T08:00:00+08:00", "13/06/2026", "6/13/2026", "13 Jun 2026"),
        *("13-JUN-26", "13-6月 -26", "2026-06-13至2026-06-13"),
        *("2026-06-13 24:00", date(2026, 6, 13), datetime(2026, 6, 13, 23, 59)),
    ],
    ids=str,
)
def test_spellings_of_dates(tmp_path, typed):
    path = write_xlsx(tmp_path, [["台区编号", "日期", "供电量"], ["001", typed, 1]])
    assert inspected(path).split()[1] == "001,2026-06-13,1"


def test_a_date_that_could_be_either_way_round_is_refused(tmp_path):
    assert "01/02/2026" in refused(write_csv(tmp_path, "台区编号,日期,供电量\n001,01/02/2026,1\n"))


@pytest.mark.parametrize(
    ("header", "may", "june"),
    [
        ("月份", "202605", "202606"),
        ("日期", "2026年5月", "2026年6月"),
        ("年,月", "2026,5", "2026,6"),
        ("日期", "2026-05-01", "2026-06-01"),
    ],
)
def test_monthly_tables(tmp_path, header, may, june):
    path = write_csv(tmp_path, f"台区编号,{header},供电量\n001,{june},2\n001,{may},1\n")
    assert inspected(path) == "台区编号,数据月份,供电量(kWh)\n001,2026-05,1\n001,2026-06,2\n"


def test_rows_without_an_id_or_a_sound_date_are_listed(tmp_path):
    tables = load(write_csv(tmp_path, LOSS + ",2026-06-03,1,1\n002,2026-02-30,1,1\n002,2206-06-02,1,1\n"))
    assert len(tables.loss) == 3
    assert [problem(tables, words).place[-3:] for words in ("没有编号", "读不出来", "年份")] == ["5 行", "6 行", "7 行"]


def test_ruined_ids_are_reported_and_never_joined(tmp_path):
    rows = [["台区编号", "供电量"], ["4.33E+21", 1], [4.33e21, 2], [123456789012345, 3], ["12E4", 4], ["'007\t", 5]]
    tables = load(write_xlsx(tmp_path, rows))
    assert tables.loss[c.AREA_ID].tolist() == ["007", "123456789012345", "12E4"]
    assert problem(tables, "科学计数法").count == 2
    assert "科学计数法" in refused(write_xlsx(tmp_path, rows[:3]))


def test_merged_ids_saved_as_csv(tmp_path):
    text = "台区编号,台区名称,数据日期,供电量\n1,甲,2026-06-01,1\n,,2026-06-02,2\n2,,2026-06-01,3\n,,2026-06-02,4\n"
    loss = load(write_csv(tmp_path, text)).loss
    assert (loss[c.AREA_ID].tolist(), loss[c.AREA_NAME].tolist()) == (["1", "1", "2", "2"], ["甲", "甲", "", ""])


def test_dates_that_are_really_missing_are_not_filled_down(tmp_path):
    tables = load(write_csv(tmp_path, LOSS + "002,,60,50\n002,,70,60\n"))
    assert (tables.loss[c.SUPPLY_KWH].tolist(), problem(tables, "没有日期").count) == ([100, 110, 50], 2)


def test_a_short_row_is_reported(tmp_path):
    assert problem(load(write_csv(tmp_path, LOSS.replace(",110", ""))), "少了列").place == "第 3 行"


def test_duplicates_keep_the_last_and_sheets_complete_each_other(tmp_path):
    first = write_csv(tmp_path, LOSS + "001,2026-06-01,100,95\n002,2026-06-01,51,48\n")
    second = write_csv(tmp_path, "台区编号,数据日期,首端电压(V)\n001,2026-06-01,230\n", "电压.csv")
    tables = load(first, second)
    assert tables.loss[c.SUPPLY_KWH].tolist() == [100, 110, 51]
    assert tables.loss[c.HEAD_VOLTAGE_V].fillna(0).tolist() == [230, 0, 0]
    assert (problem(tables, "重复").place, problem(tables, "却不同").place) == ("第 2 行", "第 4 行")


def test_a_monthly_table_lends_its_factors_but_not_its_energy(tmp_path):
    monthly = write_csv(tmp_path, "台区编号,月份,供电量,负载率(%)\n001,2026-06,3000,40\n", "月.csv")
    tables = load(monthly, write_csv(tmp_path, LOSS))
    assert tables.loss[c.SUPPLY_KWH].tolist() == [100, 110, 50]
    assert tables.loss[c.LOADING_PCT].fillna(0).tolist() == [40, 40, 0]
    assert problem(tables, "更细").file == "月.csv"


def test_a_ledger_in_other_words_and_units(tmp_path):
    text = "序号,管理单位,馈线名称,配变ID,TG_CAP,接入用户数,供电半径,线路长度（米）,主干线线径/mm2,投运日期,联系电话\n"
    path = write_csv(tmp_path, text + "1,城关所,东线,007,315,80,0.45,1500,70,2010-01-01,13800000000\n")
    assert inspected(path).split() == [
        "台区编号,供电所,所属线路,额定容量(kVA),用户总数,供电半径(m),线路长度(km),主干线线径(mm²)",
        "007,城关所,东线,315,80,450,1.5,70",
    ]
    assert "供电半径 按 km" in problem(load(path), "单位").message


@pytest.mark.parametrize(
    "text",
    [
        "线损表\n单位：万千瓦时\n台区编号,供电量,售电量\n1,0.01,0.0095\n",
        "台区编号,供电量,售电量\n,万kWh,MWh\n1,0.01,0.095\n",
        "台区编号,本月(万kWh),,上月(万kWh),\n,供电量,售电量,供电量,售电量\n1,0.01,0.0095,9,9\n",
    ],
)
def test_units_outside_the_header_cell(tmp_path, text):
    loss = load(write_csv(tmp_path, text)).loss
    assert (loss[c.SUPPLY_KWH][0], loss[c.SALES_KWH][0]) == (100, 95)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("供电量,售电量,线损率(%)\n1,100,95,0.05", 5),
        ("供电量,售电量,线损率\n1,100,99.5,0.5", 0.5),
        ("线损率\n1,0.052", 5.2),
        ("线损率\n1,0.52", 0.52),
        ("线损率(%)\n1,0.52", 0.52),
    ],
)
def test_fractions_are_told_from_percentages(tmp_path, text, expected):
    assert load(write_csv(tmp_path, f"台区编号,{text}\n")).loss[c.LOSS_PCT][0] == expected


def test_unknown_numbers_stay_as_factors_and_unknown_text_does_not(tmp_path):
    loss = load(write_csv(tmp_path, "台区编号,供电量,树障数,备注,供电量(元)\n1,100,3,无异常,7\n")).loss
    assert list(loss.columns) == [c.AREA_ID, c.SUPPLY_KWH, "树障数", "供电量(元)"]


def test_labels_with_further_causes(tmp_path):
    text = "台区编号,主要成因,次要成因1,次要成因2\n1,线径细,供电半径大,三相不平衡\n2,,,\n3,出口电压低,,\n"
    assert inspected(write_csv(tmp_path, text)).split()[1:] == ["1,线径细,供电半径大、三相不平衡", "3,出口电压低,"]


VERDICTS = [
    ["台区编号", "主要成因", "置信度(%)", "其他成因", "核实成因"],
    ["001", "线径细", 90, "供电半径大", "三相不平衡"],
    ["002", "线径细", 80, None, None],
]


def test_only_verified_causes_are_labels(tmp_path):
    assert inspected(write_xlsx(tmp_path, VERDICTS)) == "台区编号,主要成因\n001,三相不平衡\n"
    assert "核实" in refused(write_xlsx(tmp_path, [row[:-1] for row in VERDICTS]))


def test_an_exported_workbook_is_the_previous_report(tmp_path):
    loss = [["台区编号", "供电量(kWh)", "完成日期", "核查结果"], ["001", 100, date(2026, 7, 2), None]]
    sheets = {
        "概要": [["六月"]],
        "台区线损": loss,
        "台区线损(2)": [loss[0], [2, 50, None, None]],
        "低电压台区": VERDICTS,
    }
    tables = load(write_xlsx(tmp_path, sheets | {"数据质量": [["级别", "问题"]], "参数": [["参数", "值"], ["甲", 1]]}))
    assert (tables.loss, tables.ledger, dict(tables.reservoir)) == (None, None, {})
    assert tables.previous[0].sheets["台区线损"][c.AREA_ID].tolist() == ["001", "2"]
    assert tables.previous[0].sheets["台区线损"][c.SUPPLY_KWH].tolist() == [100, 50]
    assert tables.labels.to_numpy().tolist() == [["001", "三相不平衡"]]


PLANT = {
    "电站参数": [["参数", "值"], ["电站名称", "青溪"], ["死水位（m）", 600], ["保证出力(kW)", "1,200"]],
    "Sheet2": [["库容曲线"], ["水位（m）", "库容(亿m³)"], [600, 1.5], ["610 m", "待测"]],
    "径流": [["年份", *(f"{month}月" for month in range(1, 13))], [1, *range(12)], ["多年平均", *range(12)]],
}


def test_a_plant_keeps_its_units_and_row_numbers(tmp_path):
    plant = load(write_xlsx(tmp_path, PLANT)).reservoir
    assert plant[c.PLANT_SHEET].to_numpy().tolist() == [
        ["电站名称", "青溪"],
        ["死水位(m)", 600],
        ["保证出力(kW)", 1200],
    ]
    assert plant[c.STORAGE_SHEET].to_dict() == {"水位(m)": {3: 600, 4: 610}, "库容(亿m3)": {3: 1.5, 4: "待测"}}
    assert plant[c.INFLOW_SHEET]["年份"].tolist() == [1]


def test_two_plants_are_refused(tmp_path):
    assert "一座水库" in refused(write_xlsx(tmp_path, PLANT, "甲.xlsx"), write_xlsx(tmp_path, PLANT, "乙.xlsx"))
