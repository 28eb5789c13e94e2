from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr

from core import columns as c
from core import keys
from core.analyses.loss.record import LOSS
from core.keys import Key
from core.problems import InputError
from core.progress import Progress
from core.tables import Tables
from tests.loss.counties import analyse, areas_of, loss_table, make_county


@pytest.fixture(scope="module")
def tables():
    tables, _ = make_county()
    return replace(tables, loss=tables.loss.drop(index=[4, 5]))


@pytest.fixture(scope="module")
def result(tables):
    return analyse(tables)


def _act(key, tables, result, **values):
    (action,) = (action for action in LOSS.actions if action.key == key)
    return action.run(tables, result, action.params.checked(values), Progress())


def test_the_list_is_sorted_by_excess_and_rollups_add_up(result):
    excess_kwh = result.table("台区线损")["多损电量(kWh)"]
    assert excess_kwh[0] > 0 and (np.diff(excess_kwh) <= 0).all()
    for name in ("供电所汇总", "线路汇总"):
        assert result.table(name)["多损电量(kWh)"].sum() == pytest.approx(excess_kwh.sum())
    assert result.table("台区聚类")["台区数"].sum() == 120


def test_factors_are_ranked_and_twins_dropped(result, tables):
    factors = result.table("影响因子").to_frame().set_index("影响因子")
    assert factors.index[0] == "末端电压(V)"
    assert factors.loc["日均供电量(kWh)", "筛选结果"] == "与总表正向有功电量冗余"
    assert factors.loc["日均售电量(kWh)", "筛选结果"].startswith("不用")
    drawn = result.state["drawn"]
    expected = spearmanr(tables.ledger[c.RADIUS_M][drawn], areas_of(result)["线损率(%)"].iloc[drawn]).statistic
    assert factors.loc["供电半径(m)", "Spearman系数"] == pytest.approx(expected)


def test_the_papers_views_are_there(result):
    titles = " ".join(chart.title for chart in result.charts)
    for words in ("Spearman", "MIC 相关系数矩阵", "手肘", "适应度", "离群点", "t-SNE", "第1类：实际值与估算值"):
        assert words in titles


def test_an_area_shows_its_days_against_its_band(result, tables):
    opened = LOSS.detail(tables, result, Key(keys.AREA, ("00000",)))
    days, area = opened.table("逐日线损"), areas_of(result).loc["00000"]
    assert np.average(days["合理线损率(%)"], weights=days["供电量(kWh)"]) == pytest.approx(area["合理线损率(%)"])
    assert np.corrcoef(days["合理线损率(%)"], days["线损率(%)"])[0, 1] > 0.3
    drawn = {series.name: series for series in opened.charts[0].series}
    assert np.isnan(drawn["实际线损率"].y).sum() == 1
    assert not (drawn["合理区间"].y > drawn["合理区间"].y_high).any()


def test_peers_are_alike_and_sound(result, tables):
    areas = areas_of(result)
    longest = tables.ledger.set_index(c.AREA_ID)[c.RADIUS_M].idxmax()
    opened = LOSS.detail(tables, result, Key(keys.AREA, (longest,)))
    peers = list(opened.table("对标台区")[c.AREA_ID])
    assert len(peers) == 10 and longest not in peers and set(areas.loc[peers, "超出合理区间"]) == {"否"}
    radius = opened.table("因子对比").to_frame().set_index("影响因子").loc["供电半径(m)"]
    assert radius["对标台区中位数"] > 1.3 * radius["全部台区中位数"]


@pytest.mark.parametrize("name", ["供电所汇总", "线路汇总", "台区聚类"])
def test_a_group_opens_its_areas(result, tables, name):
    group = result.table(name)
    assert len(LOSS.detail(tables, result, group.key(0)).table("台区线损")) == group["台区数"][0]


def test_the_clustering_table(result, tables):
    table = _act("clustering", tables, result, runs=5, least_k=4, most_k=5).tables[0].to_frame()
    means = table.pivot_table("平均值", "聚类数", "算法")
    assert list(means.index) == [4, 5] and (means["ICS-K-means"] < means["K-means"]).all()
    assert (table["最优值"] <= table["平均值"] + 1e-9).all() and (table["平均用时(s)"] > 0).all()


def test_the_network_table(result, tables):
    table = _act("networks", tables, result, runs=2).tables[0].to_frame()
    assert list(table["网络"]) == ["WNN", "LMBP"] * len(result.table("台区聚类"))
    assert (table["均方根误差最优值(百分点)"] < table["均方根误差平均值(百分点)"]).all()


def test_without_a_model_details_open_and_comparisons_say_why_not():
    tables = Tables(loss=loss_table(("a", "2026-06-01", 100, 80), ("b", "2026-06-01", None, 80)))
    result = analyse(tables)
    assert "高损" in LOSS.detail(tables, result, Key(keys.AREA, ("a",))).summary[0]
    assert "缺供电量" in LOSS.detail(tables, result, Key(keys.AREA, ("b",))).summary[0]
    assert len(LOSS.detail(tables, result, result.table("供电所汇总").key(0)).tables[0]) == 2
    with pytest.raises(InputError, match="样本不足"):
        _act("networks", tables, result)
    with pytest.raises(InputError, match="没有“c”"):
        LOSS.detail(tables, result, Key(keys.AREA, ("c",)))
