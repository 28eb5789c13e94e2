"""Rates, classes and roll-ups, worked by hand. None of these tables is large enough for a model."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import columns as c
from core.measures.loss import balance_of, daily_loss
from core.problems import InputError
from core.tables import Tables
from tests.loss.counties import analyse, areas_of, loss_table

FIRST, SECOND, THIRD = "2026-06-01", "2026-06-02", "2026-06-03"


def test_a_period_is_summed_over_days_with_both_readings():
    loss = loss_table(("a", FIRST, 100, 80), ("a", SECOND, 900, 880), ("a", THIRD, 500, None))
    result = analyse(Tables(loss=loss))
    area = areas_of(result).loc["a"]
    assert list(area[["供电量(kWh)", "售电量(kWh)", "线损率(%)", "结论", "异常天数"]]) == [1000, 960, 4, "正常", 1]
    assert area["首次异常日期"] == pd.Timestamp(FIRST)
    assert any("1 行缺少供电量或售电量" in problem.message for problem in result.problems)


@pytest.mark.parametrize(
    ("supply", "sales", "verdict", "remark"),
    [
        (100, 100, "正常", ""),
        (1.1, 0.99, "正常", ""),
        (100, 89.99, "高损", ""),
        (100, 0, "高损", ""),
        (100, 101, "负损", "小负损"),
        (100, 101.01, "负损", ""),
        (0, 5, "不可算", "供电量为 0"),
        (None, 5, "不可算", "缺供电量"),
        (-3, 5, "不可算", "缺供电量"),
        (5, None, "不可算", "缺售电量"),
        (None, None, "不可算", "缺供电量和售电量"),
    ],
)
def test_classes(supply, sales, verdict, remark):
    area = areas_of(analyse(Tables(loss=loss_table(("a", FIRST, supply, sales), ("b", FIRST, 10, 9.5))))).loc["a"]
    assert (area["结论"], area["结论说明"]) == (verdict, remark)
    assert bool(area["核查建议"]) == (verdict != "正常")


def test_pv_is_added_only_when_supply_and_sales_are_absent():
    parts = (c.AREA_ID, c.MASTER_FORWARD_KWH, c.PV_FED_IN_KWH, c.MASTER_REVERSE_KWH, c.CUSTOMER_USE_KWH)
    loss = loss_table(("a", 100, 900, 770, 200), ("b", 100, None, None, 95), columns=parts)
    assert list(areas_of(analyse(Tables(loss=loss)))["线损率(%)"]) == [3, 5]
    given = loss.assign(**{c.SUPPLY_KWH: [1000, None], c.SALES_KWH: [950, 95]})
    np.testing.assert_equal(balance_of(given).lost_kwh, [50, np.nan])


def test_generation_is_not_taken_for_feed_in():
    parts = (c.AREA_ID, c.MASTER_FORWARD_KWH, c.PV_GENERATED_KWH, c.SALES_KWH)
    balance = balance_of(loss_table(("a", 100, 900, 200), ("b", 100, 0, 95), columns=parts))
    np.testing.assert_equal(balance.supply_kwh, [np.nan, 100])


@pytest.mark.parametrize("kept", [(0, 2), (1, 2), (0, 3), (1, 3), (3,)])
def test_any_sufficient_columns_give_the_rate(kept):
    cells = [(c.SUPPLY_KWH, 200.0), (c.SALES_KWH, 190.0), (c.LOSS_KWH, 10.0), (c.LOSS_PCT, 5.0)]
    loss = pd.DataFrame([{c.AREA_ID: "a", **dict(cells[place] for place in kept)}])
    assert areas_of(analyse(Tables(loss=loss)))["线损率(%)"].item() == pytest.approx(5)


def test_rates_alone_are_never_averaged():
    loss = loss_table(("a", FIRST, 2), ("a", SECOND, 8), columns=(c.AREA_ID, c.DATE, c.LOSS_PCT))
    assert "只有线损率" in areas_of(analyse(Tables(loss=loss)))["结论说明"].item()


def test_rollups_and_unmatched_areas():
    loss = loss_table(("a", FIRST, 100, 80), ("b", FIRST, 900, 880), ("c", FIRST, None, 50), ("e", FIRST, 10, 11))
    ledger = pd.DataFrame({c.AREA_ID: list("abcd"), c.STATION: list("东东东西"), c.FEEDER: list("甲乙乙乙")})
    result = analyse(Tables(ledger=ledger, loss=loss))
    stations = result.table("供电所汇总").to_frame().set_index("供电所")
    counted = ["台区数", "供电量(kWh)", "线损率(%)", "正常台区数", "高损台区数", "不可算台区数"]
    assert list(stations.loc["东", counted]) == [3, 1000, 4, 1, 1, 1]
    assert np.isnan(stations.loc["西", ["供电量(kWh)", "线损率(%)"]].astype(float)).all()
    assert stations.loc["（未填）", "负损台区数"] == 1
    assert result.table("线路汇总").to_frame().set_index("所属线路").loc["乙", "供电所"] == "东、西"
    assert {"台区 d", "台区 e"} <= {problem.place for problem in result.problems}


def test_without_a_model_the_result_says_so_and_passes_no_judgement():
    result = analyse(Tables(loss=loss_table(("a", FIRST, 100, 80))))
    assert "样本不足" in result.summary[-1] and "影响因子不足" in result.summary[-1]
    assert areas_of(result)["超出合理区间"].item() == ""
    assert result.model is None


def test_an_empty_table_is_refused():
    with pytest.raises(InputError, match="没有数据"):
        analyse(Tables(loss=loss_table()))


def test_daily_loss_leaves_gaps():
    daily = daily_loss(loss_table(("a", FIRST, 100, 90), ("a", SECOND, 50, None), ("b", SECOND, 200, 190)))
    np.testing.assert_equal(daily.lost_kwh, [[10, np.nan], [np.nan, 10]])
    np.testing.assert_equal(daily.rate_pct, [[10, np.nan], [np.nan, 5]])
    assert daily_loss(loss_table(("a", FIRST, 1, 1), columns=(c.AREA_ID, c.MONTH, c.SUPPLY_KWH, c.SALES_KWH))) is None


readings = st.none() | st.integers(1, 1000)


@given(
    st.dictionaries(st.tuples(st.sampled_from("abc"), st.sampled_from([FIRST, SECOND])), st.tuples(readings, readings))
)
def test_totals_equal_a_plain_loop(rows):
    balance = balance_of(loss_table(*(key + value for key, value in sorted(rows.items()))))
    for area, total in zip(balance.ids, balance.total(balance.lost_kwh, balance.complete), strict=True):
        losses = [pair[0] - pair[1] for (name, _), pair in rows.items() if name == area and None not in pair]
        np.testing.assert_equal(total, sum(losses) if losses else np.nan)
