from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import columns
from tests.builders import make_curves
from tests.voltage.grids import analyse, ledger, only_row, series, transformer

CURRENTS, POWERS = columns.PHASE_CURRENTS_A, (columns.POWER_KW, columns.REACTIVE_KVAR)


def load(*peaks):
    return series(*peaks, base=30.0)


def daily_loss(kwh):
    days = pd.to_datetime(["2026-06-01", "2026-06-02"])
    return pd.DataFrame({columns.AREA_ID: "T1", columns.DATE: days, columns.SUPPLY_KWH: kwh})


@pytest.mark.parametrize(
    ("readings", "verdict"),
    [
        ([80.0] * 8, "重载"),
        ([79.9] * 20, "正常"),
        ([120.0] * 7, "正常"),
        ([90.0] * 4 + [np.nan] + [90.0] * 4, "正常"),
        ([100.0] * 8, "重载"),
        ([100.1] * 8, "过载"),
    ],
)
def test_heavy_load_takes_two_hours_of_apparent_power(readings, verdict):
    result = analyse(transformer(kva=load((92, readings)), factor=0.7), ledger=ledger())
    assert only_row(result, "台区电压总览")["重过载"] == verdict


def test_overload_is_a_subset_and_overlaps_are_timed():
    outlet = transformer(series((14, [190] * 12)), kva=load((8, [85] * 4 + [110] * 8)))
    result = analyse(outlet, ledger=ledger())
    row = only_row(result, "重过载")
    assert (row["重载时长(h)"], row["其中过载(h)"], row["同时低电压(h)"], row["伴随问题"]) == (3, 2, 1.5, "低电压")
    assert row["治理建议"] == "配变由 100 kVA 增至 200 kVA（户均 5.0 kVA）"
    assert only_row(result, "问题叠加")["问题组合"] == "低电压 + 重过载"


def test_reverse_load_and_one_phase_are_listed_apart():
    result = analyse(transformer(kva=load((44, [-95] * 10))), ledger=ledger())
    assert not len(result.table("重过载"))
    assert only_row(result, "反向重载")["反向重载时长(h)"] == 2.5
    result = analyse(transformer(kva=load((44, [60] * 8)), shares=(4, 1, 1)), ledger=ledger())
    assert not len(result.table("重过载"))
    assert only_row(result, "单相过载")["额定电流(A)"] == pytest.approx(144.3, abs=0.05)


@pytest.mark.parametrize("absent", [CURRENTS, POWERS, POWERS[1:]])
def test_loading_comes_from_whichever_indicators_there_are(absent):
    outlet = transformer(kva=load((8, [90] * 8)), factor=0.8, scale=dict.fromkeys(absent))
    assert only_row(analyse(outlet, ledger=ledger()), "重过载")["最大负载率(%)"] == pytest.approx(90, abs=0.01)


def test_power_factor_and_interval_energy_stand_in_for_power():
    voltage = transformer(scale=dict.fromkeys(CURRENTS + POWERS))
    other = make_curves({columns.ENERGY_KWH: [36.0] * 96, columns.POWER_FACTOR: [80.0] * 96}, ids=["T1"], step_s=1800)
    assert only_row(analyse(voltage, other, ledger=ledger()), "重过载")["最大负载率(%)"] == pytest.approx(90, abs=0.01)


@pytest.mark.parametrize("current_scale", [1 / 25, 1])
def test_secondary_voltages_do_not_shrink_the_load(current_scale):
    outlet = transformer(100.0, kva=90.0, scale=dict.fromkeys(CURRENTS, current_scale))
    assert only_row(analyse(outlet, ledger=ledger()), "重过载")["最大负载率(%)"] == pytest.approx(90, abs=0.01)


@pytest.mark.parametrize(
    ("scale", "loss", "reason"),
    [
        (dict.fromkeys(CURRENTS, 1 / 40), None, "40 倍"),
        (dict.fromkeys(POWERS, 1 / 40), None, "2.5%"),
        (dict.fromkeys(CURRENTS + POWERS, 1 / 10), daily_loss(2070.0), "线损表"),
        (dict.fromkeys(CURRENTS + POWERS, 1 / 40), None, "二次侧"),
        (dict.fromkeys(CURRENTS + POWERS, 40), None, "容量的"),
    ],
)
def test_a_wrong_multiplier_is_unmonitorable_and_not_a_light_load(scale, loss, reason):
    result = analyse(transformer(series((8, [190] * 4)), kva=90.0, scale=scale), ledger=ledger(), loss=loss)
    assert reason in only_row(result, "不可监测")["原因"]
    overview = only_row(result, "台区电压总览")
    assert (overview["重过载"], overview["低电压"]) == ("不可监测", "一般")
    assert np.isnan(overview["最大负载率(%)"])
    assert result.table("成因证据")["是否成立"][3] == "无法判断"


def test_a_truly_idle_transformer_is_believed_when_something_vouches_for_it():
    idle = transformer(kva=2.0)
    assert not len(analyse(idle, ledger=ledger(), loss=daily_loss(46.0)).table("不可监测"))
    assert not len(analyse(replace(idle, multipliers=np.array([40.0])), ledger=ledger()).table("不可监测"))


def test_imbalance_is_of_the_mean_currents():
    assert not len(analyse(transformer(shares=(100, 75, 90))).table("三相不平衡"))
    row = only_row(analyse(transformer(kva=40.5, shares=(90, 60, 30))), "三相不平衡")
    assert row["三相不平衡度(%)"] == pytest.approx(66.667, abs=1e-3)
    assert row["治理建议"].startswith("从 A 相移 30.0 A 到 C 相（")

    taking_turns = {name: np.roll(np.resize([90.0, 10, 10], 192), n) for n, name in enumerate(CURRENTS)}
    curves = make_curves({**taking_turns, columns.VOLTAGE_V: series()}, ids=["T1"])
    assert only_row(analyse(curves), "台区电压总览")["三相不平衡"] == "正常"


def test_power_factor_leaves_out_pv_hours():
    power_kw = np.tile(np.r_[[40.0] * 32, [2.0] * 32, [40.0] * 32], 2)
    curves = make_curves(
        {columns.VOLTAGE_V: series(), columns.POWER_KW: power_kw, columns.REACTIVE_KVAR: series(base=30.0)}, ids=["T1"]
    )
    assert only_row(analyse(curves, ledger=ledger()), "台区电压总览")["功率因数"] == pytest.approx(0.8)


def test_without_a_ledger_loading_is_not_judged_and_the_result_says_so():
    result = analyse(transformer(kva=500.0))
    assert "无法判断" in result.table("重过载").note
    assert any("重过载因缺少数据未作判断" in sentence for sentence in result.summary)
