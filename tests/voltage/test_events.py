from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import columns
from core.analyses.voltage.diagnosis import Method
from core.analyses.voltage.params import VoltageParams
from core.analyses.voltage.record import VOLTAGE
from core.curves import Level
from core.importing.load import load_tables
from core.measures.voltages import low_customers
from core.problems import InputError
from core.progress import Progress
from tests.builders import make_curves
from tests.voltage.grids import analyse, customers, ledger, only_row, series, transformer

NAN = np.nan


def low_hours(result):
    table = result.table("低电压用户")
    return dict(zip(table["用户编号"], table["低电压时长(h)"], strict=True))


def test_the_shared_county_has_exactly_its_known_areas_and_customers(shared):
    tables = load_tables([shared / "data" / "county"], Progress())
    result = VOLTAGE.execute(tables, VoltageParams(method=Method.EVIDENCE), Progress())
    key = pd.read_csv(shared / "data" / "county-key.csv", dtype=str)
    assert sorted(result.table("低电压台区")["台区编号"]) == sorted(key["台区编号"][key["低电压"] == "是"])
    assert [len(result.table(name)) for name in ("低电压台区", "低电压用户", "不可监测")] == [210, 347, 0]


def test_a_simulated_county_has_the_simulators_low_customers(county):
    assert set(low_hours(analyse(*county.tables.curves))) == set(county.low_customers)
    ids, is_low = low_customers(county.tables, Progress())
    assert set(ids[is_low]) == set(county.low_customers)


@pytest.mark.parametrize(
    ("readings", "hours"),
    [
        ([198.0] * 8, None),
        ([197.99] * 4, 1.0),
        ([190] * 3, None),
        ([190, 190, 198, 190, 190], None),
        ([190, 190, NAN, 190, 190], None),
        ([190, 190, 0, 190, 190], None),
        ([190] * 4 + [NAN] + [190] * 5, 2.25),
        ([0] * 40, None),
        ([131.9] * 8, None),
        ([132.0] * 8, 2.0),
    ],
)
def test_what_counts_as_an_event(readings, hours):
    assert low_hours(analyse(customers(series((20, readings))))).get("U1") == hours


@pytest.mark.parametrize(("volts", "events"), [(235.4, 0), (235.41, 1), (308.0, 1), (308.1, 0)])
def test_the_upper_limit_is_included(volts, events):
    result = analyse(customers(series((20, [volts] * 4))))
    assert len(result.table("过电压")) == len(result.table("过电压用户")) == events


@pytest.mark.parametrize("ends", [False, True])
def test_an_event_crosses_midnight_and_each_day_gets_its_share(ends):
    result = analyse(customers(series((95, [190, 185, 190, 190])), ends=ends))
    row = only_row(result, "低电压台区")
    assert (row["低电压次数"], row["低电压时长(h)"], row["最低电压(V)"]) == (1, 1.0, 185)
    assert row["最低电压时间"] == np.datetime64("2026-06-02T00:15" if ends else "2026-06-02T00:00")
    by_day, by_hour = (chart for chart in result.charts if getattr(chart, "sheet", ""))
    assert by_day.values.tolist() == [[0.25, 0.75]]
    assert by_hour.values[0, [23, 0]].tolist() == [0.25, 0.75]


def test_a_day_without_readings_is_blank_in_the_heat_map():
    result = analyse(
        customers(series((4, [190] * 4), (96, [NAN] * 96), slots=288), series(slots=288), areas=["T1", "T2"])
    )
    np.testing.assert_array_equal(next(c for c in result.charts if getattr(c, "sheet", "")).values, [[1, NAN, 0]])


@pytest.mark.parametrize(("step_s", "readings"), [(3600, 1), (1800, 2), (300, 12)])
def test_an_hour_is_an_hour_at_any_interval(step_s, readings):
    result = analyse(customers(series((9, [190] * readings)), series((9, [190] * (readings - 1))), step_s=step_s))
    assert low_hours(result) == {"U1": 1.0}
    assert only_row(result, "低电压台区")["采样间隔(分钟)"] == step_s / 60


def test_daily_readings_cannot_show_an_event():
    result = analyse(customers(series((3, [190] * 5), slots=30), step_s=86_400))
    assert not low_hours(result)
    assert "采样间隔" in only_row(result, "不可监测")["原因"]
    assert result.summary[0].startswith("样本不足")


@pytest.mark.parametrize("nominal", [380.0, 10_000.0, 10.0, 100.0, 57.7])
def test_other_nominal_voltages_are_allowed_seven_per_cent(nominal):
    def dip(per_unit):
        return series((20, [nominal * per_unit] * 4), (60, [0] * 100), base=nominal * 1.02)

    result = analyse(customers(dip(0.93), dip(0.929), dip(1.07), dip(1.071), dip(0.59), series()))
    low = only_row(result, "低电压用户")
    assert (low["用户编号"], low["额定电压(V)"]) == ("U2", nominal)
    assert low["最低电压(V)"] == pytest.approx(nominal * 0.929, rel=1e-4)
    assert only_row(result, "过电压用户")["用户编号"] == "U4"


@pytest.mark.parametrize("dead_phases", [[110, 225], [110, 110], [0, 0], [385, 225]])
def test_a_lost_phase_is_a_fault_and_not_another_nominal_voltage(dead_phases):
    result = analyse(transformer(np.array([225, *dead_phases])[:, None]))
    assert not len(result.table("低电压台区")) and not len(result.table("过电压"))
    assert only_row(result, "电压合格率")["电压合格率(%)"] == 100


def test_deep_low_voltage_all_day_is_still_a_220_volt_supply():
    assert low_hours(analyse(customers(series(base=140.0)))) == {"U1": 48.0}


def test_phases_do_not_add_up_to_an_event_nor_count_twice():
    in_turn = [series((10, [190] * 2)), series((12, [190] * 2)), series()]
    assert not len(analyse(transformer(np.array(in_turn))).table("低电压台区"))
    together = [series((10, [190] * 4)), series((12, [190] * 4)), series()]
    row = only_row(analyse(transformer(np.array(together))), "低电压台区")
    assert (row["低电压时长(h)"], row["越限位置"]) == (1.5, "出口")
    assert np.isnan(row["低电压用户数"])


def test_grades_follow_sustained_depth_and_weekly_hours():
    curves = ([179.9] * 4, [180.0] * 4, [150, 190, 150, 150], [195] * 16, [195] * 15)
    table = analyse(customers(*(series((8, readings)) for readings in curves))).table("低电压用户")
    grades = dict(zip(table["用户编号"], table["等级"], strict=True))
    assert grades == {"U1": "严重", "U2": "一般", "U3": "一般", "U4": "较重", "U5": "一般"}


def test_areas_rank_by_customer_hours():
    long, short = series((8, [190] * 12)), series((8, [190] * 8))
    table = analyse(customers(long, short, short, areas=["T1", "T2", "T2"])).table("低电压台区")
    assert list(zip(table["台区编号"], table["低电压户时(户·h)"], table["低电压时长(h)"], strict=True)) == [
        ("T2", 4, 2),
        ("T1", 3, 3),
    ]


def test_compliance_by_time_and_by_count_leaves_out_gaps_and_outages():
    dips = (0, [190] * 8), (20, [240] * 2), (30, [0] * 46), (100, [NAN] * 46)
    row = only_row(analyse(customers(series(*dips), series()), ledger=ledger()), "电压合格率")
    assert row["电压合格率(%)"] == pytest.approx(100 * (90 + 192) / (100 + 192))
    assert (row["监测点合格率(%)"], row["用户曲线覆盖率(%)"], row["停电及异常读数"]) == (50, 5, 46)


def test_meters_on_different_clocks_make_one_area():
    outlet = transformer(series((8, [190] * 4)))
    hourly = customers(series((2, [185] * 2), slots=48), step_s=3600)
    result = analyse(outlet, hourly, ledger=ledger())
    row = only_row(result, "低电压台区")
    assert (row["低电压时长(h)"], row["越限位置"], row["最低电压(V)"]) == (2, "出口和用户", 185)
    assert only_row(result, "压降分解")["低电压时平均电压(V)"] < 190


def test_ids_missing_from_the_ledger_are_monitored_and_reported():
    low = series((8, [190] * 4))
    result = analyse(transformer(low, area="012"), customers(low, areas=[""]), ledger=ledger("12"))
    row = only_row(result, "低电压台区")
    assert (row["台区编号"], row["供电所"]) == ("012", "未归属")
    assert only_row(result, "低电压用户")["台区编号"] == ""
    reasons = dict(zip(result.table("不可监测")["台区编号"], result.table("不可监测")["原因"], strict=True))
    assert "没有电压曲线" in reasons["12"] and "档案中没有" in reasons["012"]
    assert {"012", "U1"} <= {problem.place for problem in result.problems}


def test_a_customers_area_may_come_from_another_file():
    energy = customers(series(), indicator=columns.ENERGY_KWH, areas=["T9"], step_s=86_400)
    assert only_row(analyse(customers(series((8, [190] * 4)), areas=[""]), energy), "低电压台区")["台区编号"] == "T9"


def test_a_file_that_names_no_object_is_one_outlet():
    curves = make_curves({columns.VOLTAGE_V: series((8, [190] * 4))}, ids=["曲线"], level=Level.OTHER)
    assert only_row(analyse(curves), "低电压台区")["台区编号"] == "曲线"


@pytest.mark.parametrize(
    ("readings", "reason"),
    [
        (series(base=0.0), "全为 0"),
        (series(base=113.0), "超出有效范围"),
        (series(base=NAN), "没有电压曲线"),
        (np.resize([225, 225, NAN], 192), "连续有效"),
    ],
)
def test_a_silent_meter_is_never_called_normal(readings, reason):
    result = analyse(customers(readings))
    assert reason in only_row(result, "不可监测")["原因"]
    assert only_row(result, "台区电压总览")["低电压"] == "不可监测"
    assert result.summary[0].startswith("样本不足") and result.figures[0].value is None


def test_a_clock_that_outlasts_the_readings_does_not_make_them_incomplete():
    volts, kva = (series((0, [NAN] * 96 * 28), base=base, slots=96 * 30) for base in (225.0, 30.0))
    result = analyse(transformer(volts, kva, slots=96 * 30), ledger=ledger())
    assert not len(result.table("不可监测"))
    assert only_row(result, "电压合格率")["数据完整率(%)"] == 100
    assert result.summary[0].startswith("2026-06-29 至 2026-06-30")


def test_limits_must_be_in_order():
    with pytest.raises(InputError, match="严重低电压"):
        VoltageParams.checked({"low_v": "175"})


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from([NAN, 0, 175, 197.9, 198, 225]), st.integers(1, 6)), max_size=14))
def test_hours_and_counts_equal_a_plain_scan(stretches):
    readings = [225.0] * 4 + [volts for volts, length in stretches for _ in range(length)]
    runs = [len(list(run)) for low, run in groupby(readings, lambda volts: 132 <= volts < 198) if low]
    events = [length for length in runs if length >= 4]
    table = analyse(customers(readings)).table("低电压用户")
    assert (table["低电压时长(h)"].sum(), table["低电压次数"].sum()) == (sum(events) / 4, len(events))
