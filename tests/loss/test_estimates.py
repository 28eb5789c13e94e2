from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import columns as c
from core.analyses.loss.params import LossParams
from core.analyses.loss.record import LOSS
from core.importing.load import load_tables
from core.problems import InputError
from core.progress import Progress
from tests.loss.counties import analyse, areas_of, make_county
from tools.benchmarks.loss_accuracy import score

ESTIMATE = ["合理线损率(%)", "区间下限(%)", "区间上限(%)"]


@pytest.fixture(scope="module")
def county():
    tables, truth = make_county()
    return tables, truth, areas_of(analyse(tables))


def _edited(tables, area, column, change, days=slice(None)):
    loss = tables.loss.copy()
    rows = loss.index[loss[c.AREA_ID] == area][days]
    loss.loc[rows, column] = change(loss.loc[rows, column])
    return replace(tables, loss=loss)


def _rmse(areas, truth):
    return np.sqrt(np.mean((areas["合理线损率(%)"] - truth["technical_pct"]).to_numpy() ** 2))


def test_the_given_county(shared):
    result = LOSS.execute(load_tables([shared / "data/county"], Progress()), LossParams(), Progress())
    scores = score(result, pd.read_csv(shared / "data/county-key.csv", dtype={c.AREA_ID: str}))
    verdicts = areas_of(result)["结论"].value_counts()
    assert (verdicts["不可算"], verdicts["负损"], scores["misclassed"]) == (8, 11, 0)
    assert scores["RMSE"] <= 0.6
    assert scores["F1"] >= 0.95


def test_theft_is_found_and_measured(county):
    _, truth, areas = county
    thieves = truth["stolen_pct"] > 0
    assert list(areas["超出合理区间"] == "是") == list(thieves)
    stolen_kwh = truth["stolen_pct"] / 100 * areas["供电量(kWh)"]
    np.testing.assert_allclose(areas["多损电量(kWh)"], stolen_kwh, rtol=0.25)
    assert areas["损耗性质"][thieves].str.contains("不明损耗").all()
    assert _rmse(areas, truth) < 0.5


@pytest.mark.parametrize(("method", "share"), [("自动择优", 0.8), ("自动择优", np.nan), ("聚类小波网络", 1.2)])
def test_own_sales_move_neither_estimate_nor_band(method, share):
    tables, _ = make_county(areas=60)
    before = areas_of(analyse(tables, method=method))
    after = areas_of(analyse(_edited(tables, "00007", c.SALES_KWH, lambda sales: sales * share), method=method))
    assert list(after.loc["00007", ESTIMATE]) == list(before.loc["00007", ESTIMATE])
    assert after.loc["00007", "结论"] != before.loc["00007", "结论"]
    assert not after["合理线损率(%)"].equals(before["合理线损率(%)"])


@pytest.mark.parametrize(("coverage_pct", "tolerance"), [(80, 3), (95, 2), (98, 1.5)])
def test_the_band_covers_its_stated_share_of_normal_areas(coverage_pct, tolerance):
    tables, truth = make_county(1, areas=1000, days=2, noise=0.15)
    normal = areas_of(analyse(tables, coverage_pct=coverage_pct))[truth["stolen_pct"] == 0]
    covered = normal["线损率(%)"].between(normal["区间下限(%)"], normal["区间上限(%)"])
    assert 100 * covered.mean() == pytest.approx(coverage_pct, abs=tolerance)


def test_the_flag_needs_both_the_band_and_the_minimum_excess(county):
    tables, _, areas = county
    area = areas["合理线损率(%)"].idxmin()
    estimate, upper = areas.loc[area, ["合理线损率(%)", "区间上限(%)"]]
    assert upper < estimate + 1.9
    supply = tables.loss[c.SUPPLY_KWH]
    for excess, flag, words in ((1.9, "否", "继续观察"), (2.1, "是", "现场排查")):
        edited = _edited(tables, area, c.SALES_KWH, lambda _, rate=estimate + excess: supply * (1 - rate / 100))
        row = areas_of(analyse(edited)).loc[area]
        assert row["超出合理区间"] == flag and words in row["核查建议"]


def test_high_technical_loss_needs_works_not_an_inspection(county):
    tables, truth, _ = county
    areas = areas_of(analyse(tables, high_pct=6))
    honest = areas[(areas["结论"] == "高损") & (truth["stolen_pct"] == 0)]
    assert set(honest["损耗性质"]) == {"技术损耗偏高"}
    assert honest["核查建议"].str.contains("列入改造").all()


def test_a_theft_that_starts_late_is_dated():
    tables, _ = make_county(days=20, theft_share=0)
    tables = _edited(tables, "00003", c.SALES_KWH, lambda sales: sales * 0.93, slice(16, None))
    row = areas_of(analyse(tables)).loc["00003"]
    assert (row["异常天数"], row["首次异常日期"], row["超出合理区间"]) == (4, pd.Timestamp("2026-06-17"), "否")
    assert "2026-06-17 起" in row["核查建议"]


def test_widespread_theft_is_not_learnt_as_normal():
    tables, truth = make_county(2, areas=200, theft_share=0.25)
    assert _rmse(areas_of(analyse(tables)), truth) < 0.6
    assert _rmse(areas_of(analyse(tables, robust=False)), truth) > 1.5


def test_columns_that_give_the_loss_away_are_never_inputs(county):
    tables, _, areas = county
    lost = tables.loss[c.SUPPLY_KWH] - tables.loss[c.SALES_KWH]
    names = (c.LOSS_KWH, c.THEORETICAL_LOSS_PCT, c.CUSTOMER_USE_KWH, "同期线损率", "损失电量")
    result = analyse(replace(tables, loss=tables.loss.assign(**dict.fromkeys(names, lost))))
    assert areas_of(result)[ESTIMATE].equals(areas[ESTIMATE])
    with pytest.raises(InputError, match="售电量不能作为影响因子"):
        LossParams.checked({"factors": "供电半径; 售电量"})


def test_missing_and_wild_inputs_widen_the_band_and_are_named(county):
    tables, truth, before = county
    tables = _edited(tables, "00001", c.END_VOLTAGE_V, lambda volts: volts * 0)
    ledger = tables.ledger.copy()
    ledger.loc[2, c.RADIUS_M] *= 1000
    after = areas_of(analyse(replace(tables, ledger=ledger)))
    assert "缺末端电压" in after.loc["00001", "估算说明"] and "供电半径超出训练范围" in after.loc["00002", "估算说明"]
    widths = [(areas["区间上限(%)"] + 1) / (areas["合理线损率(%)"] + 1) for areas in (before, after)]
    assert widths[1]["00001"] > 1.1 * widths[0]["00001"]
    assert _rmse(after.iloc[3:], truth.iloc[3:]) < 1.15 * _rmse(before, truth)


def test_another_model_is_chosen_where_it_is_better():
    tables, _ = make_county(theft_share=0)
    factor = np.repeat(np.random.default_rng(0).uniform(0, 1, 120), 10)
    sales = tables.loss[c.SUPPLY_KWH] * (1 - (0.5 + 9 * factor) / 100)
    result = analyse(replace(tables, loss=tables.loss.assign(**{"老化系数": factor, c.SALES_KWH: sales})))
    compared = result.table("模型对比").to_frame()
    assert list(compared["方法"][compared["采用"] == "是"]) == ["线性回归"]
    assert result.table("影响因子")["影响因子"][0] == "老化系数"


@pytest.mark.parametrize("dated", [True, False])
def test_monthly_totals_give_the_estimates_of_their_days(dated):
    tables, truth = make_county(days=30)
    how = {name: "sum" if "电量" in name else "mean" for name in tables.loss.columns[2:]}
    monthly = tables.loss.groupby(c.AREA_ID, as_index=False).agg(how)
    if dated:
        monthly[c.MONTH] = pd.Timestamp("2026-06-01")
    result = analyse(replace(tables, loss=monthly))
    assert _rmse(areas_of(result), truth) < 0.5
    assert result.state["factors"][0, list(result.state["factor_labels"]).index("日均供电量(kWh)")] == pytest.approx(
        tables.loss[c.SUPPLY_KWH][:30].mean()
    )


def test_the_paper_preset(county):
    result = analyse(county[0], **LOSS.paper)
    factors = result.table("影响因子").to_frame().set_index("影响因子")
    assert areas_of(result)["样本"].value_counts().to_dict() == {"训练": 96, "测试": 24}
    assert len(result.table("台区聚类")) == 3
    assert np.isnan(factors.loc[["日均供电量(kWh)", "日均售电量(kWh)"], "距离权重"]).all()
    kept = factors.dropna()
    np.testing.assert_allclose(kept["距离权重"], kept["MIC"] / kept["MIC"].sum())
    assert "聚类小波网络" in result.summary[-1]
