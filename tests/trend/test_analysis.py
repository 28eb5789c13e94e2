import numpy as np
import pandas as pd
import pytest

from core import columns as c
from core import keys
from core.analyses.trend import plan, symbols
from core.analyses.trend.params import TrendParams
from core.analyses.trend.record import TREND
from core.charts import Matrix, Network, XYChart
from core.curves import DAY_S, Level
from core.files import SAMPLES
from core.importing.load import load_tables
from core.keys import Key
from core.problems import InputError
from core.progress import Progress
from core.tables import Tables
from gui.charts.network import NetworkMap
from tests.builders import make_curves

RULE = ["对象", "前件", "前件变化", "后件", "后件变化"]
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def run(*data, **settings):
    tables = data[0] if isinstance(data[0], Tables) else Tables(curves=data)
    return TREND.execute(tables, TrendParams.checked(settings), Progress())


def pairs(result, sheet="关联规则"):
    table = result.table(sheet)
    return {frozenset(pair) for pair in zip(table["前件"], table["后件"], strict=True)}


def only(*names):
    return {frozenset(pair.split("-")) for pair in names}


def walks(count, length=672, seed=0):
    return np.random.default_rng(seed).normal(size=(count, length)).cumsum(axis=1)


@pytest.fixture(scope="module")
def sample():
    tables = load_tables([SAMPLES / "trend"], Progress())
    return tables, run(tables)


def test_the_papers_thresholds_give_the_known_rules_of_etth1(shared):
    rules = run(load_tables([shared / "data/series/ETTh1.csv"], Progress()), **TREND.paper).table("关联规则").to_frame()
    known = [("HUFL", "MUFL", "上升", 7678), ("HUFL", "MUFL", "下降", 7251)]
    known += [("HULL", "MULL", "上升", 5914), ("HULL", "MULL", "下降", 6698)]
    expected = [(*ends, move, move, count) for a, b, move, count in known for ends in ((a, b), (b, a))]
    found = rules.set_index(["前件", "后件", "前件变化", "后件变化", "次数"])
    assert sorted(found.index) == sorted(expected)
    assert set(rules["总次数"]) == {17_419}
    assert found.loc[expected[0], "置信度(%)"] == pytest.approx(89.17, abs=0.005)


def test_the_traps_give_only_their_true_pairs(shared):
    result = run(load_tables([shared / "cases/trend_traps.csv"], Progress()))
    assert pairs(result) == only("甲-乙", "丙-丁", "戊-电量示值")
    reasons = dict(zip(result.table("未通过规则")["前件"][::-1], result.table("未通过规则")["原因"][::-1], strict=True))
    assert reasons["日周期1"] == "只是每天或每周的规律相同"
    assert reasons["档位1"] == "不比各自独立变化时更常见"


def test_the_county_gives_a_short_summary_that_leads_with_line_loss(shared):
    result = run(load_tables([shared / "data/county"], Progress()))
    assert result.summary[1].startswith("线损率")
    assert len(result.summary) < 12
    assert any("1,229 个用户只有一个指标" in problem.message for problem in result.problems)


@pytest.mark.parametrize(("support_pct", "found"), [(28, True), (28.01, False)])
def test_seven_steps_of_25_pass_a_support_of_28_per_cent(support_pct, found):
    series = np.cumsum([0] + [1] * 7 + [-1] * 18)
    rules = run(make_curves({"a": series, "b": series}), support_pct=support_pct, **TREND.paper).table("关联规则")
    assert ("上升" in rules["前件变化"]) is found


def test_an_empty_result_names_the_threshold_that_removed_the_nearest_rules():
    a, noise = walks(2, 2880)
    result = run(make_curves({"a": a, "b": a + 1.5 * noise}))
    assert not len(result.table("关联规则"))
    assert "被“最小置信度”挡住" in result.summary[0]
    weak = result.table("弱关联")
    assert list(weak["关系"]) == ["同向变化"]
    assert weak["数值相关系数"][0] == pytest.approx(np.corrcoef(a, a + 1.5 * noise)[0, 1], abs=1e-4)


def test_too_little_data_is_said_to_be_so():
    a = walks(1, 12)[0]
    result = run(make_curves({"a": a, "b": 2 * a}))
    assert "样本不足" in result.summary[0]
    assert set(result.table("未通过规则")["原因"]) == {"样本不足"}


@pytest.mark.parametrize(
    "values", [{"a": [1.0], "b": [2.0]}, {"a": [1, 2, np.nan, np.nan], "b": [np.nan, np.nan, 1, 2]}]
)
def test_nothing_to_compare_is_refused(values):
    with pytest.raises(InputError, match="样本不足"):
        run(make_curves(values))


@pytest.mark.parametrize("settings", [{"target": "x"}, {"dead_bands": "x=1"}, {"counters": "x"}, {"objects": "x"}])
def test_a_name_that_matches_nothing_is_refused(settings):
    with pytest.raises(InputError, match="“x”"):
        run(make_curves(dict(zip("ab", walks(2), strict=True))), **settings)


def test_too_many_indicators_are_refused(monkeypatch):
    monkeypatch.setattr(plan, "MOST_INDICATORS", 2)
    with pytest.raises(InputError, match="上限"):
        run(make_curves(dict(zip("abc", walks(3), strict=True))))


def test_a_target_keeps_only_its_pairs_and_may_lack_its_unit():
    a = walks(1)[0]
    assert pairs(run(make_curves({"温度(℃)": a, "b": a, "c": -a}), target="温度")) == only("温度(℃)-b", "温度(℃)-c")


def test_a_dead_band_uncovers_a_link_under_jitter():
    rng = np.random.default_rng(0)
    level = rng.choice([-1, 0, 1], 2000, p=[0.15, 0.7, 0.15]).cumsum()
    curves = make_curves({name: level + rng.uniform(0, 0.1, 2000) for name in "ab"})
    assert not pairs(run(curves))
    assert set(run(curves, dead_bands="a=0.1; b=0.1").table("关联规则")["置信度(%)"]) == {100}


def test_only_the_increments_of_a_counter_follow_its_power():
    power = 200 + walks(1)[0]
    curves = make_curves({"功率": power, "表底": power.cumsum().round(2)})
    assert not pairs(run(curves))
    result = run(curves, increments=True)
    assert pairs(result) == only("功率-表底每段增量")
    assert TREND.detail(Tables(curves=(curves,)), result, result.table("关联规则").key(0)).figures[2].value > 99
    assert not any("累计量" in sentence for sentence in run(curves, not_counters="表底").summary)


def test_series_on_other_clocks_are_aligned_and_compared_once():
    a = walks(1)[0]
    late = make_curves({"late": a}, start="2026-06-01T00:02")
    hourly = make_curves({"hourly": -a[::4]}, step_s=3600)
    result = run(make_curves({"a": a}), late, hourly)
    rules = result.table("关联规则").to_frame()
    assert pairs(result) == only("a-late", "a-hourly", "late-hourly")
    assert set(rules["置信度(%)"]) == {100}
    assert not rules.duplicated(RULE).any()
    assert any("相差 120 秒" in problem.message for problem in result.problems)


def test_daily_loss_is_set_against_weather_and_the_days_peak_load():
    rng = np.random.default_rng(0)
    days, ids = 90, ["1", "2", "3", "4"]
    heat, peaks = rng.normal(size=days), rng.normal(size=(4, days))
    rates = 6 + np.array([heat, heat, peaks[2], heat]) + 0.1 * rng.normal(size=(4, days))
    dates = np.tile(pd.date_range("2026-06-01", periods=days), 4)
    loss = {c.AREA_ID: np.repeat(ids, days), c.DATE: dates, c.SUPPLY_KWH: 100.0, c.SALES_KWH: 100 - rates.ravel()}
    weather = make_curves({c.TEMPERATURE_C: heat}, level=Level.OTHER, ids=["对象1"], step_s=DAY_S)
    load = make_curves({c.POWER_KW: np.repeat(50 + peaks, 24, axis=1)}, ids=ids, step_s=3600)
    # Exact sets are asserted, so leave next to no room for a false discovery.
    settings = {"target": "线损率", "indicators": "温度; 日最大负荷", "false_discovery_pct": 0.1}
    result = run(Tables(loss=pd.DataFrame(loss), curves=(weather, load)), **settings)
    across = result.table("跨对象汇总")
    holders = {name: set(text.split("、")) for name, text in zip(across["前件"], across["单独成立的对象"], strict=True)}
    assert holders == {c.TEMPERATURE_C: {"1", "2", "4"}, "日最大负荷(kW)": {"3"}}


def test_a_monthly_table_is_judged_across_areas():
    rng = np.random.default_rng(0)
    factor = rng.normal(size=(50, 12))
    months = np.tile(pd.date_range("2026-01-01", periods=12, freq="MS"), 50)
    loss = {c.AREA_ID: np.repeat([f"{n:02}" for n in range(50)], 12), c.MONTH: months}
    result = run(Tables(loss=pd.DataFrame(loss | {c.LOSS_PCT: 6 + factor.ravel(), c.IMBALANCE_PCT: factor.ravel()})))
    assert not len(result.table("关联规则"))
    assert list(result.table("跨对象汇总")["结论"]) == ["规则"]


def test_families_are_folded_in_the_views_but_kept_in_the_list(sample):
    _, result = sample
    rules, phases = result.table("关联规则"), set(c.PHASE_VOLTAGES_V)
    among_phases = np.array([{a, b} <= phases for a, b in zip(rules["前件"], rules["后件"], strict=True)])
    assert among_phases.any()
    assert rules[rules.fold.column][among_phases].all()
    edges = [edge for chart in result.charts if isinstance(chart, Network) for edge in chart.edges]
    assert edges
    assert not any(set(edge.key.parts[2:]) <= phases for edge in edges)


def test_the_matrices_hold_each_rules_values(sample):
    _, result = sample
    matrices = {(chart.sheet, *chart.choice): chart for chart in result.charts if isinstance(chart, Matrix)}
    rules = result.table("关联规则").to_frame()
    for rule in rules[~rules["折叠"]].to_dict("records"):
        choice = f"{rule['对象']}（{rule['数据']}）", f"前件{rule['前件变化']}，后件{rule['后件变化']}"
        for sheet, value in (("规则矩阵", 1), ("支持度矩阵", rule["支持度(%)"]), ("置信度矩阵", rule["置信度(%)"])):
            matrix = matrices[sheet, *choice]
            assert matrix.values[matrix.rows.index(rule["前件"]), matrix.columns.index(rule["后件"])] == value


def test_an_areas_detail_has_exactly_its_rules(sample):
    tables, result = sample
    for sheet in ("关联规则", "弱关联"):
        whole = result.table(sheet).to_frame()
        own = TREND.detail(tables, result, Key(keys.AREA, ("0030000002",))).table(sheet).to_frame()
        assert own[RULE].to_numpy().tolist() == whole.loc[whole["对象"] == "0030000002", RULE].to_numpy().tolist()
    assert "样本不足" in TREND.detail(tables, result, Key(keys.AREA, ("unknown",))).summary[0]


def test_a_rules_detail_shows_its_curves_and_counts(sample):
    tables, result = sample
    rules = result.table("关联规则")
    curves, counts = TREND.detail(tables, result, rules.key(0)).charts
    assert isinstance(curves, XYChart)
    assert [series.name for series in curves.series] == [rules["前件"][0], rules["后件"][0]]
    cell = counts.rows.index(rules["前件变化"][0]), counts.columns.index(rules["后件变化"][0])
    assert (counts.values[cell], counts.values.sum()) == (rules["次数"][0], rules["总次数"][0])


def test_every_cell_of_a_matrix_row_opens(sample):
    tables, result = sample
    for matrix in [chart for chart in result.charts if isinstance(chart, Matrix)][::60]:
        assert all(TREND.detail(tables, result, matrix.key(1, column)).summary for column in range(len(matrix.columns)))


def test_chunks_and_caps_change_no_verdict(sample, monkeypatch):
    tables, result = sample
    monkeypatch.setattr(symbols, "_CHUNK_READINGS", 1)
    capped = run(tables, most_rows=100)
    assert capped.summary == result.summary
    assert len(capped.table("关联规则")) == 100
    assert not capped.table("关联规则")["折叠"].any()
    assert "只列出" in capped.table("关联规则").note


@pytest.mark.parametrize("method", ["等宽", "等频", "聚类"])
def test_binned_apriori_finds_a_rule_that_needs_two_antecedents(method):
    rng = np.random.default_rng(0)
    a, b = (rng.permutation(np.arange(400) % 2) for _ in range(2))
    values = {name: level + rng.uniform(0, 0.01, 400) for name, level in {"a": a, "b": b, "c": a ^ b}.items()}
    result = run(make_curves(values), binning=method, bins=2, target="c", most_binned_rules=10)
    rules = result.table("分箱规则")
    assert list(rules["项数"]) == [3] * 4
    assert all(name.startswith("c第") for name in rules["后件"])
    assert sum(rules["次数"]) >= 360


def test_binned_rules_state_their_cap(sample):
    result = run(sample[0], binning="等频", most_binned_rules=10)
    lifts = result.table("分箱规则")["提升度"]
    assert lifts == pytest.approx(run(sample[0], binning="等频").table("分箱规则")["提升度"][:10])
    assert "只列出提升度最高的 10 条" in result.summary[-1]


def test_a_relation_keeps_its_colour_whichever_others_are_drawn(qapp):
    a, b = np.random.default_rng(0).normal(size=(2, 672))

    def legend(**values):
        return {entry.name: entry.colour for entry in NetworkMap(run(make_curves(values)).charts[0]).legend}

    together, opposed = legend(a=a, b=2 * a), legend(a=a, b=-a)
    assert (list(together), list(opposed)) == (["同向变化"], ["反向变化"])
    assert together["同向变化"] != opposed["反向变化"]
    assert legend(a=a, b=-a, c=b, d=2 * b) == together | opposed
