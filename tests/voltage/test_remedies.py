import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import columns
from core.analyses.voltage.remedies import CHEAPEST_FIRST, compensation_kvar, phase_moves, safe_taps
from tests.voltage.grids import analyse, customers, ledger, only_row, series, transformer

END = series((72, [192] * 8), base=205.0)


def remedies(result):
    table = result.table("治理措施")
    return dict(zip(table["措施"], table["内容"], strict=True))


@given(st.floats(150, 260))
def test_a_tap_change_never_takes_the_highest_voltage_past_the_limit(highest_v):
    taps = safe_taps(highest_v, 235.4)
    assert taps == 0 or highest_v * (1 + 0.025 * taps) <= 235.401
    assert taps == 2 or highest_v * (1 + 0.025 * (taps + 1)) > 235.4


def test_compensation_matches_the_handbook_coefficient():
    # Tables of capacitor sizes give 0.421 kvar per kW from 0.80 to 0.95.
    assert compensation_kvar(100, 0.8, 0.95) == pytest.approx(42.1, abs=0.05)


def test_phase_moves_even_the_currents():
    assert phase_moves(np.array([20.0, 90, 40])) == "从 B 相移 30.0 A 到 A 相，从 B 相移 10.0 A 到 C 相（按平均电流）"
    assert "失流" in phase_moves(np.array([20.0, 90, 0]))


def test_a_low_source_is_tapped_up_by_as_much_as_is_needed():
    result = analyse(transformer(208.0), customers(END), ledger=ledger())
    assert only_row(result, "低电压台区")["主要成因"] == "出口电压低"
    assert remedies(result) == {"调档": "上调 2 档（+5.0%），最高电压将为 218.4 V，不越上限"}


def test_no_tap_change_where_any_customer_would_go_over():
    pv = series((48, [231.0]), base=210.0)
    found = remedies(analyse(transformer(208.0), customers(END, pv), ledger=ledger()))
    assert "调档" not in found and "231.0 V" in found["加装调压"]


def test_no_tap_change_without_the_outlets_voltage():
    assert "调档" not in remedies(analyse(customers(END), ledger=ledger()))


def test_many_low_sources_on_one_line_are_a_10_kv_problem():
    areas = ("T1", "T2", "T3")
    result = analyse(*(transformer(195.0, area=area) for area in areas), ledger=ledger(*areas))
    assert "3 个台区" in remedies(result)["10 kV 线路治理"]
    assert any("10kV一线" in sentence and "10 kV" in sentence for sentence in result.summary)


def test_every_defect_gets_its_numbers_cheapest_first():
    weak = ledger(**{columns.CUSTOMERS: 90.0, columns.RADIUS_M: 900.0, columns.TRUNK_MM2: 35.0})
    result = analyse(transformer(231.0, kva=62.5, factor=0.8, shares=(2, 1, 1)), customers(END), ledger=weak)
    found = remedies(result)
    assert list(found) == ["调相", "无功补偿", "增容", "换线", "分割台区"]
    assert "补偿 22 kvar" in found["无功补偿"] and "增至 200 kVA" in found["增容"]
    assert "35 mm² 换为 95 mm²" in found["换线"] and "900 m" in found["分割台区"]
    assert "供电半径 900 m（限值 500 m）" in only_row(result, "低电压台区")["成因证据"]


@pytest.mark.parametrize(("held_v", "shed"), [(197, "高峰的 23%"), (178, "高峰的 37%")])
def test_load_is_shed_for_the_transformer_or_the_voltage_whichever_needs_more(held_v, shed):
    # 23 % of 88.5 kVA is above the planned 68. The transformer drops 4.6 V, so 178 V is 20 V short in a drop of 53.6.
    result = analyse(transformer(227.0, kva=88.5), customers(series((72, [held_v] * 8), base=205.0)), ledger=ledger())
    assert shed in remedies(result)["分割台区"]


def test_a_measure_just_past_its_limit_does_not_read_as_equal():
    result = analyse(transformer(231.0, factor=0.8997), customers(END), ledger=ledger())
    assert "功率因数 0.8997（限值 0.9）" in only_row(result, "低电压台区")["成因证据"]


def test_lacking_data_gives_no_cause_and_says_what_is_missing():
    result = analyse(customers(series((72, [192] * 8), base=229.0)))
    row = only_row(result, "低电压台区")
    assert row["主要成因"] == "无法判断" and np.isnan(row["置信度(%)"])
    assert "缺少" in row["成因证据"] and "现场核查" in row["治理建议"]


@pytest.mark.parametrize(("lowest_v", "advice"), [(225, "下调 1 档"), (200, "不宜降档")])
def test_over_voltage_is_tapped_down_only_if_nobody_falls_low(lowest_v, advice):
    result = analyse(transformer(238.0), customers(series(base=lowest_v)))
    assert only_row(result, "过电压")["治理建议"].startswith(advice)


def test_every_low_area_of_a_county_has_a_remedy_for_its_main_cause(county):
    result = analyse(*county.tables.curves, ledger=county.tables.ledger)
    low, steps = result.table("低电压台区").to_frame(), result.table("治理措施").to_frame()
    assert set(steps["台区编号"][steps["针对主因"] == "是"]) == set(low["台区编号"][low["主要成因"] != "无法判断"])
    assert not steps["内容"].str.contains("nan").any() and not low["成因证据"].str.contains("nan").any()
    assert all(
        kinds.map(CHEAPEST_FIRST.index).is_monotonic_increasing for _, kinds in steps.groupby("台区编号")["措施"]
    )
