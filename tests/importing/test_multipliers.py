import numpy as np
import pytest

from core import columns as c
from tests.importing.files import HOURS, curve, load, problem, write_csv


def energy_of(tmp_path, readings, multipliers=None, meters=None):
    rows = [["台区编号", "时间", "正向有功总(示值)", "综合倍率", "表号"]]
    for hour, reading in enumerate(readings):
        rows.append(
            ["1", f"2026-06-01 {hour}:00", reading, multipliers[hour] if multipliers else 100, meters and meters[hour]]
        )
    tables = load(write_csv(tmp_path, rows))
    return [None if np.isnan(value) else value for value in tables.curves[0].one("1")[c.ENERGY_KWH][:-1]], tables


@pytest.mark.parametrize(
    ("readings", "expected"),
    [
        ([123456.78, 123456.79, 123457.1], [1, 31]),
        ([10, 11, "--", 13, 14], [100, None, None, 100]),
        ([99998.5, 99999.5, 0.25, 1.25], [100, 75, 100]),
        ([5000, 5001, 0.5, 1.5], [100, None, 100]),
        ([9500, 9501, 0.5, 1.5], [100, None, 100]),
        ([10, 11, 12, 8000, 8001], [100, 100, None, 100]),
        ([5000, 5001, 0, 5003, 5004], [100, None, None, 100]),
    ],
    ids=["plain", "gap", "rollover", "new meter", "new meter near the top", "used meter", "dropout"],
)
def test_readings_become_energy(tmp_path, readings, expected):
    energy, tables = energy_of(tmp_path, readings)
    assert energy == expected
    assert list(curve(tables, "1", c.FORWARD_READING).values()) == [value for value in readings if value != "--"]


def test_a_new_multiplier_or_meter_number_breaks_the_series(tmp_path):
    assert energy_of(tmp_path, [1, 2, 3, 4], multipliers=[100, 100, 200, 200])[0] == [100, None, 200]
    energy, tables = energy_of(tmp_path, [1, 2, 3, 4], meters="aabb")
    assert (energy, problem(tables, "换表").place) == ([100, None, 100], "1（2026-06-01 02:00）")


def test_wide_readings_take_the_multiplier_from_the_ledger(tmp_path):
    rows = [["台区编号", "日期", "数据类型", *HOURS], ["1", "2026-06-01", "正向有功总示值", *range(24)]]
    readings = write_csv(tmp_path, rows)
    assert problem(load(readings), "没有倍率").place == "1"
    tables = load(readings, write_csv(tmp_path, "台区编号,容量,CT变比\n1,200,300/5\n", "档案.csv"))
    energy = curve(tables, "1", c.ENERGY_KWH)
    assert (min(energy), max(energy), set(energy.values())) == ("2026-06-01T02:00", "2026-06-02T00:00", {60})


def test_start_and_end_readings_in_one_row(tmp_path):
    tables = load(write_csv(tmp_path, "户号,日期,起码,止码,倍率\n1,2026-06-01,10.1,10.4,20\n1,2026-06-02,10.4,11,20\n"))
    assert list(curve(tables, "1", c.ENERGY_KWH).values()) == [6, 12]


@pytest.mark.parametrize(
    ("headers", "cells", "expected"),
    [
        ("电压,电流,有功,倍率", "220,1.5,0.9,100", [220, 150, 90]),
        ("电压,电流,有功,倍率", "220,150,90,100", [220, 150, 90]),
        ("电压,电流,有功,倍率", "220,1.5,90,100", [220, 150, 90]),
        ("电压,电流,有功,倍率", "220,12,2.5,100", [220, 12, 2.5]),
        ("电压,电流,有功,CT,PT", "100,1.5,0.2,500/5,10kV/100V", [10000, 150, 2000]),
        ("电压,电流(一次值),有功(已乘倍率),倍率", "220,1.5,0.9,100", [220, 1.5, 0.9]),
        ("电压,电流,电量,倍率", "220,1.5,3,100", [220, 150, 3]),
        ("电压,电流,电量(二次值),倍率", "220,1.5,3,100", [220, 150, 300]),
    ],
)
def test_the_multiplier_is_applied_once_and_said(tmp_path, headers, cells, expected):
    tables = load(write_csv(tmp_path, f"台区编号,时间,{headers}\n1,2026-06-01 01:00,{cells}\n"))
    assert [float(str(values[0])) for values in tables.curves[0].one("1").values()] == expected
    assert any("是否乘倍率" in found.remedy for found in tables.problems)
    assert tables.curves[0].multipliers[0] >= 100


def test_id_and_multiplier_from_the_title(tmp_path):
    tables = load(write_csv(tmp_path, "台区编号：007,倍率：40\n时间,电流\n2026-06-01 01:00,2\n"))
    assert list(curve(tables, "007", c.CURRENT_A).values()) == [80]
