from dataclasses import replace

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score, silhouette_score

from core import columns, keys
from core.analyses.customers.grouping import find_groups
from core.analyses.customers.params import CustomerParams, ScanParams
from core.analyses.customers.record import CUSTOMERS
from core.curves import DAY_S, Channel, Level
from core.importing.load import load_tables
from core.keys import Key
from core.problems import InputError
from core.progress import Progress
from core.tables import Tables
from tests.builders import make_curves
from tools.simulated_customers import KINDS, energy_curves, hourly_load


def analyse(*curves, **settings):
    return CUSTOMERS.execute(Tables(curves=curves), CustomerParams(**settings), Progress())


def energy(values, step_s=3600, **more):
    return make_curves({columns.ENERGY_KWH: values}, level=Level.CUSTOMER, step_s=step_s, **more)


def open_every_row(curves, result):
    tables = Tables(curves=curves)
    rows = [table.key(row) for table in result.tables if table.key_kind for row in range(min(len(table), 12))]
    assert all(CUSTOMERS.detail(tables, result, key).summary for key in rows)


@pytest.fixture(scope="module")
def planted():
    load_kw, kinds = hourly_load(500, 14, np.random.default_rng(5))
    curves = energy_curves(load_kw, 3600)
    return curves, np.array(list(KINDS))[kinds], analyse(curves)


def test_planted_kinds_come_back_as_groups_and_load_types(planted):
    _, kinds, result = planted
    customers = result.table("客户分群")
    assert adjusted_rand_score(kinds, customers["群组"]) > 0.95
    assert "分为 4 个主要群组" in result.summary[1]
    for kind, title in {
        "shop": "日间型",
        "night charging": "低谷型",
        "base station": "平稳型",
        "pump": "波动型",
    }.items():
        assert (customers["负荷类型"][kinds == kind] == title).mean() > 0.9
    assert set(result.table("零电量用户")["用户编号"]) == set(customers["用户编号"][kinds == "empty"])
    assert set(result.table("非典型用户")["用户编号"]) == set(customers["用户编号"][customers["群组"] == "非典型"])


def test_group_rows_sum_up_their_customers(planted):
    result = planted[2]
    customers, groups = (result.table(name).to_frame() for name in ("客户分群", "群组特征"))
    expected = customers.groupby("群组").agg({"用户编号": "size", "峰段均值(kW)": "mean", "用电量(kWh)": "sum"})
    expected = expected.loc[groups["群组"]].to_numpy() * [1, 1, 100 / customers["用电量(kWh)"].sum()]
    assert groups[["户数", "峰段均值(kW)", "电量占比(%)"]].to_numpy() == pytest.approx(expected)
    assert groups["特征描述"].all() and groups["错峰建议"].all()


def test_groups_that_differ_only_in_size_are_told_apart():
    rng = np.random.default_rng(0)
    sizes = np.repeat([0.3, 3, 30], 60)
    result = analyse(energy(sizes[:, None] * rng.lognormal(0, 0.1, (180, 1)) * rng.lognormal(0, 0.2, (180, 336))))
    assert adjusted_rand_score(sizes.astype(str), result.table("客户分群")["群组"]) > 0.9


def test_a_sparse_fringe_does_not_hide_the_groups_of_few_customers():
    points = np.concatenate([np.linspace(0, 1, 86), np.linspace(1.3, 2.3, 86), np.linspace(2.4, 5, 28)])[:, None]
    found = find_groups(points, CustomerParams(), Progress())
    assert len(find_groups(points, CustomerParams(eps=found.suggested_eps), Progress()).sizes) == 1
    assert adjusted_rand_score(np.repeat([0, 1], 86), found.labels[:172]) == 1


def test_without_relative_features_it_is_the_papers_method(planted):
    customers = analyse(planted[0], relative=False, eps=0.5).table("客户分群").to_frame().query("群组 != '零电量'")
    features = customers.filter(like="(kW)").to_numpy()
    labels = DBSCAN(0.5, min_samples=10).fit_predict((features - features.mean(axis=0)) / features.std(axis=0))
    assert adjusted_rand_score(labels, customers["群组"]) == 1


def test_the_papers_eps_is_said_to_be_too_small(planted):
    result = analyse(planted[0], **CUSTOMERS.paper)
    assert "没有形成任何群组" in result.summary[1] and "偏小" in result.summary[1]
    open_every_row((planted[0],), result)


def test_the_parameter_table_equals_scikit_learns(planted):
    result = planted[2]
    points = result.state["points/HOURS"]
    (table,) = (
        CUSTOMERS.actions[0].run(Tables(), result, ScanParams(eps=(0.3, 0.6), min_points=(4, 9)), Progress()).tables
    )
    assert len(table) == 4
    for _, row in table.to_frame().iterrows():
        labels = DBSCAN(row["Eps"], min_samples=row["MinPts"]).fit_predict(points)
        expected = (
            labels.max() + 1,
            100 * (labels < 0).mean(),
            silhouette_score(points[labels >= 0], labels[labels >= 0]),
        )
        assert (row["群组数"], row["非典型占比(%)"], row["轮廓系数"]) == pytest.approx(expected)


def test_the_low_voltage_share_is_of_those_with_voltage_curves(planted):
    curves, _, plain = planted
    customers = plain.table("客户分群")
    volts = np.full((5, 96), 220.0)
    volts[0, 10:14] = volts[1, 10:13] = volts[4] = 190  # an hour; three quarters of one; a stranger
    ids = [*customers["用户编号"][customers["群组"] == "群组2"][:4], "other"]
    groups = analyse(curves, make_curves({columns.VOLTAGE_V: volts}, ids=ids, level=Level.CUSTOMER)).table("群组特征")
    assert groups["低电压用户占比(%)"][:2] == pytest.approx([np.nan, 25], nan_ok=True)
    assert "低电压用户占比(%)" not in plain.table("群组特征")


def test_a_click_shows_the_customers_own_readings(planted):
    curves, _, result = planted
    tables = Tables(curves=(curves,))
    shown = CUSTOMERS.detail(tables, result, Key(keys.CUSTOMER, (curves.ids[7],)))
    assert shown.charts[0].series[0].y == pytest.approx(curves.channels[columns.ENERGY_KWH].values[7])
    with pytest.raises(InputError, match="没有用户 404"):
        CUSTOMERS.detail(tables, result, Key(keys.CUSTOMER, ("404",)))


def test_a_customer_in_two_files_appears_once_with_the_finest_data_that_shows_load():
    rng = np.random.default_rng(0)
    hourly = rng.uniform(1, 2, (20, 168))
    hourly[0], hourly[1, 5:] = 0, np.nan
    curves = (energy(rng.uniform(10, 20, (50, 30)), DAY_S), energy(hourly))
    result = analyse(*curves)
    customers = result.table("客户分群").to_frame().sort_values("用户编号")
    assert customers["数据类型"].tolist() == ["日电量"] * 2 + ["负荷曲线"] * 18 + ["日电量"] * 30
    assert (customers["负荷类型"] == "无法判断").tolist() == (customers["数据类型"] == "日电量").tolist()
    assert customers.query("群组.str.startswith('群组')").groupby("群组")["数据类型"].nunique().max() == 1
    open_every_row(curves, result)


@pytest.mark.parametrize(
    ("values", "step_s", "groups"),
    [
        (np.ones((3, 168)), 3600, {"样本不足"}),
        (np.zeros((30, 168)), 3600, {"零电量"}),
        (np.ones((30, 168)), 3600, {"群组1"}),
        (np.ones((30, 96)), 900, {"群组1"}),
        (np.ones((30, 1)), DAY_S, {"群组1"}),
        (np.ones((30, 28)), 6 * 3600, {"群组1"}),
        (np.vstack([np.ones((30, 168)), np.full(168, np.nan)]), 3600, {"群组1", "数据不足"}),
    ],
)
@pytest.mark.filterwarnings("error")
def test_thin_data_still_lists_everyone(values, step_s, groups):
    curves = energy(values, step_s)
    result = analyse(curves)
    assert len(result.table("客户分群")) == len(values)
    assert set(result.table("客户分群")["群组"]) == groups
    assert ("样本不足" in result.summary[1]) == ("群组1" not in groups)
    open_every_row((curves,), result)


def test_voltages_on_the_same_clock_add_no_customers_and_no_days():
    load_kwh = np.full((12, 240), np.nan)
    load_kwh[:, :24] = np.arange(1, 13)[:, None]
    voltages = make_curves({columns.VOLTAGE_V: np.full((24, 240), 220)}, level=Level.CUSTOMER, step_s=3600)
    both = replace(voltages, channels={**voltages.channels, columns.ENERGY_KWH: Channel(np.arange(1, 24, 2), load_kwh)})
    customers = analyse(both).table("客户分群")
    assert customers["用户编号"].tolist() == voltages.ids[1::2].tolist()
    assert customers["平均负荷(kW)"] == pytest.approx(np.arange(1, 13))
    assert set(customers["负荷类型"]) == {"平稳型"}


def test_meter_readings_are_analysed_as_energy(tmp_path):
    rows = [f"U{n:02d},2026-06-{day:02d},{100 + n * day},10" for n in range(1, 16) for day in range(1, 16)]
    (tmp_path / "a.csv").write_text("\n".join(["用户编号,数据日期,正向有功总示值,综合倍率", *rows]), encoding="utf-8")
    result = CUSTOMERS.execute(load_tables([tmp_path / "a.csv"], Progress()), CustomerParams(), Progress())
    assert result.table("客户分群")["平均负荷(kW)"] == pytest.approx(np.arange(1, 16) * 10 / 24)


def test_no_readings_are_refused():
    with pytest.raises(InputError, match="样本不足"):
        analyse(energy(np.full((20, 48), np.nan)))
    with pytest.raises(InputError, match="缺少带用户编号"):
        analyse(make_curves({columns.POWER_KW: np.ones((20, 48))}))


def test_a_large_map_is_sampled_and_says_so():
    daily_kwh = np.random.default_rng(0).lognormal(2, 0.3, (8_000, 14))
    (chart,) = (chart for chart in analyse(energy(daily_kwh, DAY_S)).charts if chart.title == "用户分布图")
    assert sum(len(series.x) for series in chart.series) < 3_300
    assert "8,000 户中抽出" in chart.note


def test_real_households_are_one_cloud(shared):
    tables = load_tables([shared / "data/households/用户电量曲线.csv"], Progress())
    result = CUSTOMERS.execute(tables, CustomerParams(), Progress())
    customers = result.table("客户分群")
    assert len(customers) == len(set(customers["用户编号"])) == 537
    assert set(customers["群组"]) == {"群组1", "非典型", "零电量"}
    assert (customers["群组"] == "零电量").sum() == 6
    assert "连成一片" in result.summary[1]
    assert set(customers["负荷类型"]) == {"平稳型", "日间型", "低谷型", "波动型", "零电量"}


def from_text(folder, text):
    (folder / "电量.csv").write_text(text, "utf-8")
    return analyse(*load_tables([folder], Progress()).curves).table("客户分群")


def test_one_month_of_monthly_energy_is_spread_over_its_days(tmp_path):
    table = from_text(tmp_path, "用户编号,月份,月电量\nU1,2025-06,72\nU2,2025-06,144\n")
    assert table["平均负荷(kW)"] == pytest.approx([0.1, 0.2])


def test_unread_and_exporting_customers_are_listed_as_such(tmp_path):
    powers = {"U1": 1, "U2": "", "U3": -2}
    rows = (f"{name},2025-06-01 {hour}:00,{kw}\n" for name, kw in powers.items() for hour in range(24))
    table = from_text(tmp_path, "用户编号,数据时间,有功功率\n" + "".join(rows))
    assert table["群组"].tolist()[1:] == ["数据不足", "零电量"]
    assert "读数为负" in table["错峰建议"][2]
