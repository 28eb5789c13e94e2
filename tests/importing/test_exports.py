"""Habits of particular metering and line-loss systems."""

import pytest

from core import columns as c
from core.measures.loss import balance_of
from tests.importing.files import LOSS, inspected, load, refused, write_csv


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
