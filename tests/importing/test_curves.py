import tempfile
from datetime import datetime, time, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import columns as c
from core.curves import Level
from core.importing import delimited, storage
from core.importing.precision import as_typed, compact
from tests.importing.files import HOURS, curve, inspected, load, problem, refused, write_csv, write_xlsx

UA, UB, _ = c.PHASE_VOLTAGES_V


def stamps(count, minutes=15, start=datetime(2026, 6, 1)):
    return [str(start + timedelta(minutes=minutes * number)) for number in range(count)]


def quarters(spelling, first):
    return [spelling.format(*divmod(15 * number, 60)) for number in range(first, first + 96)]


@pytest.mark.parametrize(
    ("headers", "first", "ends"),
    [
        (quarters("{:02d}:{:02d}", 1), "00:15", True),
        (quarters("{}:{:02d}:00", 0), "00:00", False),
        ([*quarters("{:02d}:{:02d}", 1)[:-1], "00:00"], "00:15", True),
        (quarters("T{:02d}{:02d}", 0), "00:00", False),
        ([f"U{number}" for number in range(1, 49)], "00:30", True),
        ([f"U{number}" for number in range(288)], "00:00", False),
        ([f"第{number}点" for number in range(1, 97)], "00:15", True),
        ([f"{hour}点" for hour in range(24)], "00:00", False),
        (list(range(1, 25)), "01:00", True),
        ([*(time(hour) for hour in range(1, 24)), (1, "hh:mm")], "01:00", True),
        ([(hour / 24, "[h]:mm") for hour in range(1, 25)], "01:00", True),
    ],
    ids=lambda value: str(value[-1]) if isinstance(value, list) else "",
)
def test_headings_of_points(tmp_path, headers, first, ends):
    values = list(range(100, 100 + len(headers)))
    rows = [["台区编号", "日期", "数据类型", *headers], ["1", "2026-06-01", "电压", *values]]
    (curves,) = load(write_xlsx(tmp_path, rows)).curves
    assert (str(curves.clock.times[0])[11:16], curves.clock.ends) == (first, ends)
    assert set(map(str, curves.clock.days)) == {"2026-06-01"}
    assert curves.one("1")[c.VOLTAGE_V].tolist() == values


def test_types_phases_and_units_of_wide_rows(tmp_path):
    kinds = [("电压(kV)", "A相"), ("电流", 0), ("电流", 2), ("瞬时有功(W)", "总"), ("功率因素", ""), ("油温", "")]
    rows = [
        ["TG_NO", "DATA_DATE", "数据类型", "相别", *HOURS],
        *(["1", 20260601, *kind, *[0.5] * 24] for kind in kinds),
    ]
    found = {name: float(str(values[0])) for name, values in load(write_csv(tmp_path, rows)).curves[0].one("1").items()}
    assert found == {UA: 500, "零序电流(A)": 0.5, "B相电流(A)": 0.5, c.POWER_KW: 0.0005, "功率因数": 0.5, "油温": 0.5}


def test_two_runs_of_points_under_group_headers(tmp_path):
    rows = [["台区编号", "日期", "A相电压", *[""] * 23, "A相电流(A)"], ["", "", *HOURS, *HOURS]]
    found = load(write_csv(tmp_path, [*rows, ["1", "2026-06-01", *[220] * 24, *[5] * 24]])).curves[0].one("1")
    assert {name: set(values) for name, values in found.items()} == {UA: {220}, "A相电流(A)": {5}}


def test_unnamed_points_take_their_quantity_from_the_title(tmp_path):
    tables = load(write_csv(tmp_path, [["用户电流曲线"], ["户号", "日期", *HOURS], ["1", "2026-06-01", *[2] * 24]]))
    assert tables.curves[0].indicators == (c.CURRENT_A,) and problem(tables, "已当作")


@pytest.mark.parametrize(
    "text",
    [
        "用户编号,台区编号,数据日期,日用电量\n7,01,2026-06-27,1\n7,01,2026-06-28,2\n7,01,2026-06-29,\n7,01,2026-06-30,4\n",
        "用户编号,台区编号,2026-06-27,2026-06-28,2026-06-29,2026-06-30\n7,01,1,2,,4\n",
        "用户编号,台区编号,46200,46201,46202,46203\n7,01,1,2,,4\n",
        "2026年用户日电量\n用户编号,台区编号,6月27日,6月28日,6月29日,6月30日\n7,01,1,2,,4\n",
        "用户编号,台区编号,年月,27日,28日,29日,30日,31日\n7,01,202606,1,2,,4,0\n",
        "2026年6月用电量\n用户编号,台区编号,27日,28日,29日,30日\n7,01,1,2,,4\n",
    ],
)
def test_daily_energy(tmp_path, text):
    tables = load(write_csv(tmp_path, text))
    (curves,) = tables.curves
    assert (curves.level, curves.clock.step_s, curves.clock.ends, list(curves.areas)) == ("用户", 86400, False, ["01"])
    assert curve(tables, "7", c.ENERGY_KWH) == {"2026-06-27T00:00": 1, "2026-06-28T00:00": 2, "2026-06-30T00:00": 4}


@pytest.mark.parametrize(
    "text",
    [
        "日期,时间,甲\n2026-06-01,1:00,1\n2026-06-01,2:00,2\n",
        "日期,小时,甲\n2026-06-01,1,1\n2026-06-01,2,2\n",
        "年,月,日,时,甲\n2026,6,1,1,1\n2026,6,1,2,2\n",
        "日期：2026-06-01\n时间,甲\n01:00,1\n02:00,2\n",
        ",甲\n2026/6/1 1:00,1\n2026/6/1 2:00,2\n",
        "ts,甲\n202606010100,1\n202606010200,2\n",
        "时间,甲\n46174.0416666667,1\n46174.0833333333,2\n",
        "时间,数据项,数值\n2026年6月1日 1时,甲,1\n2026年6月1日 上午2:00,甲,2\n",
    ],
)
def test_ways_to_give_the_time(tmp_path, text):
    assert inspected(write_csv(tmp_path, text)) == "数据时间,甲\n2026-06-01 01:00:00,1\n2026-06-01 02:00:00,2\n"


@pytest.mark.parametrize("header", ["设备", "测点编号", "变电站", "id"])
def test_other_objects(tmp_path, header):
    rows = [[header, "时间", "温度"], *([name, stamp, "22℃"] for stamp in stamps(3) for name in ("乙", "甲"))]
    (curves,) = load(write_csv(tmp_path, rows)).curves
    assert (curves.level, list(curves.ids), curves.one("甲")["温度(℃)"].tolist()) == (
        Level.OTHER,
        ["乙", "甲"],
        [22] * 3,
    )


def test_numbered_indicators_beside_a_time_are_not_points(tmp_path):
    rows = [["时间", *(f"P{number}" for number in range(1, 25))], *([stamp, *range(24)] for stamp in stamps(4))]
    assert len(load(write_csv(tmp_path, rows)).curves[0].indicators) == 24


@pytest.mark.parametrize(("first", "ends"), [(0, False), (1, True)])
def test_a_long_table_from_0015_to_midnight_holds_interval_ends(tmp_path, first, ends):
    rows = [["时间", "甲"], *([stamp, 1] for stamp in stamps(96 + first)[first:])]
    assert load(write_csv(tmp_path, rows)).curves[0].clock.ends is ends


def test_energy_labelled_by_either_end_lands_in_the_same_interval(tmp_path):
    ends = write_csv(tmp_path, [["户号", "日期", "数据类型", *HOURS], ["1", "2026-06-01", "电量", *range(24)]], "a.csv")
    starts = [["户号", "日期", "数据类型", "00:00", *HOURS[:-1]], ["2", "2026-06-01", "电量", *range(24)]]
    (curves,) = load(ends, write_csv(tmp_path, starts)).curves
    assert curves.channels[c.ENERGY_KWH].values.tolist() == [list(range(24))] * 2


def test_each_sampling_step_gets_its_own_clock(tmp_path):
    rows = [["户号", "时间", "电压"], *(["1", stamp, 220] for stamp in stamps(96)), ["3", stamps(1)[0], 220]]
    long = write_csv(tmp_path, rows + [["2", stamp, 220] for stamp in stamps(24, 60)] + [["6", stamps(1)[0], "--"]])
    wide = [["户号", "日期", *(f"U{number}" for number in range(1, 97))], ["4", "2026-06-01", *["", "", "", 220] * 24]]
    wide = write_csv(tmp_path, [*wide, ["5", "2026-06-01", *[220] * 40, *[""] * 56]], "宽.csv")
    found = {curves.clock.step_s: list(curves.ids) for curves in load(long, wide).curves}
    assert found == {900: ["1", "3", "5", "6"], 3600: ["2", "4"]}


def test_phases_in_brackets_and_failed_reads(tmp_path):
    path = write_csv(tmp_path, "台区编号,时间,电流(A),电流(B)\n1,2026-06-01 01:00,1,-9999\n1,2026-06-01 02:00,3,4\n")
    assert [line.split(",", 2)[2] for line in inspected(path).splitlines()] == ["A相电流(A),B相电流(A)", "1,", "3,4"]


def test_months_are_calendar_months(tmp_path):
    (curves,) = load(write_csv(tmp_path, "月份,甲\n2025-11,1\n2025-12,2\n2026-01,3\n2026-03,4\n")).curves
    assert [str(month)[:10] for month in curves.clock.times][2:] == ["2026-01-01", "2026-02-01", "2026-03-01"]


def test_drifting_stamps_are_snapped_and_duplicates_resolved(tmp_path):
    drift = np.random.default_rng(1).integers(-50, 50, 40)
    times = np.array(stamps(40), "M8[s]") + drift
    rows = [
        ["时间", "甲"],
        *([str(moment), n] for n, moment in enumerate(times)),
        [stamps(2)[1], 99],
        [stamps(2)[1], 99],
    ]
    tables = load(write_csv(tmp_path, rows))
    assert list(curve(tables, "对象1", "甲").items()) == [
        (stamp[:16].replace(" ", "T"), 99 if number == 1 else number) for number, stamp in enumerate(stamps(40))
    ]
    assert problem(tables, "对齐").count == np.count_nonzero(drift)
    assert (problem(tables, "却不同").place, problem(tables, "数值相同").place) == ("第 42 行", "第 43 行")


@pytest.mark.parametrize(("count", "year"), [(4, 2206), (4, 1970), (400, 2025), (400, 2027)])
def test_one_mistyped_year_does_not_stretch_the_clock(tmp_path, count, year):
    rows = [["时间", "甲"], [f"{year}-06-01 00:15", 1], *([stamp, 1] for stamp in stamps(count))]
    tables = load(write_csv(tmp_path, rows))
    assert (len(tables.curves[0].clock), problem(tables, "年份").place) == (count, "第 2 行")


def test_a_clock_past_the_limit_is_refused(tmp_path):
    rows = [[stamp, 1] for year in (2010, 2026) for stamp in stamps(50, 1, datetime(year, 6, 1))]
    assert "超过上限" in refused(write_csv(tmp_path, [["时间", "甲"], *rows]))


def test_values_are_printed_as_typed_whatever_they_share_a_channel_with(tmp_path):
    short = write_csv(tmp_path, "台区编号,时间,电压\n1,2026-06-01 01:00,222.8\n", "a.csv")
    long = write_csv(tmp_path, "台区编号,时间,电压\n1,2026-06-01 02:00,5.827000141143799\n")
    assert load(short).curves[0].channels[c.VOLTAGE_V].values.dtype == np.float32
    assert [line.split(",")[-1] for line in inspected(short, long).splitlines()[1:]] == ["222.8", "5.827000141"]


@given(st.lists(st.tuples(st.integers(-(10**9), 10**9), st.integers(0, 8), st.integers(0, 12)), min_size=1, max_size=4))
def test_compact_storage_loses_nothing(parts):
    values = np.array([[float(f"{digits // 10**cut}e-{decimals}") for digits, cut, decimals in parts]])
    assert as_typed(compact(values)).tolist() == values.tolist()


@pytest.mark.parametrize("seed", range(4))
def test_shuffled_long_and_wide_files_give_the_array_they_came_from(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 3000)
    monkeypatch.setattr(storage, "IN_MEMORY_BYTES", 100)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    rng = np.random.default_rng(seed)
    truth = np.where(rng.random((2, 5, 72)) < 0.15, np.nan, rng.integers(1800, 2400, (2, 5, 72)) / 10)
    long = [[n, stamp, *truth[:, n, t]] for n in range(5) for t, stamp in enumerate(stamps(73, 60)[1:])]
    wide = [[n, f"2026-06-0{d + 1}", p + 1, *truth[p, n, d * 24 : d * 24 + 24]] for p, n, d in np.ndindex(2, 5, 3)]
    for header, rows in (
        (["台区编号", "时间", "Ua", "Ub"], long),
        (["台区编号", "日期", "相别", *(f"U{number}" for number in range(1, 25))], wide),
    ):
        rng.shuffle(rows)
        (curves,) = load(*(write_csv(tmp_path, [header, *rows[half::2]], f"{half}.csv") for half in (0, 1))).curves
        np.testing.assert_array_equal([as_typed(curves.channels[name].values) for name in (UA, UB)], truth)
        assert not curves.channels[UA].values.flags.writeable
    del curves
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0.csv", "1.csv"]
