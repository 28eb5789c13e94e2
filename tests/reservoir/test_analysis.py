from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.analyses.reservoir.inputs.site import read_site
from core.analyses.reservoir.params import LookupParams
from core.analyses.reservoir.record import RESERVOIR
from core.charts import Matrix
from core.files import SAMPLES
from core.importing.load import load_tables
from core.problems import InputError
from core.progress import Progress
from core.tables import Tables
from tests.reservoir.plants import SCHEMES, SECONDS, WIDE_MONTHS, plain_output_kw, run, sheets_with
from tools.benchmarks.reservoir_speed import optimum_kwh
from tools.make_reservoir_sample import sample_sheets

KNOWN_OPTIMA = {"camargos": 24_325, "caconde": 39_093, "jaguari": 14_106, "three_gorges": 8_157_265}
YEARS = 18


@pytest.fixture(scope="module")
def result():
    return run(sheets_with(YEARS))


def shared_sheets(shared, name):
    return load_tables([shared / "data" / "reservoirs" / f"{name}.xlsx"], Progress()).reservoir


def look_up(result, **values):
    return RESERVOIR.actions[0].run(Tables(), result, LookupParams(**values), Progress())


def check_sheets_against_the_physics(sheets, result):
    """From the exported levels alone: balance, limits, output, and the comparison's totals."""
    plant, comparison = read_site(sheets)[0].plant, result.table("方案对比").to_frame().set_index("方案")
    assert comparison.index.tolist() == SCHEMES
    for scheme, rows in result.table("调度过程").to_frame().groupby("方案"):
        months, inflow, release = rows["月"].to_numpy() - 1, rows["入库流量(m³/s)"], rows["下泄流量(m³/s)"]
        start, end = (plant.storage_m3(rows[name].to_numpy()) for name in ("月初水位(m)", "月末水位(m)"))
        slack, output = 1e-7 * plant.full_m3, rows["出力(kW)"].to_numpy()
        assert start[1:] == pytest.approx(end[:-1])
        np.testing.assert_allclose(end - start, (inflow - release) * SECONDS[months], atol=slack)
        np.testing.assert_allclose(rows["发电流量(m³/s)"] + rows["弃水流量(m³/s)"], release)
        np.testing.assert_allclose(plant.hydraulics.coefficient * rows["发电流量(m³/s)"] * rows["水头(m)"], output)
        np.testing.assert_allclose(
            plain_output_kw(plant, months, start, end, inflow), output, atol=1e-5 * plant.firm_kw
        )
        assert ((end >= plant.lowest_m3[months] - slack) & (end <= plant.highest_m3[months] + slack)).all()
        assert ((release >= plant.least_m3s[months] - 1e-5) & (rows["弃水流量(m³/s)"] >= 0)).all()
        row = comparison.loc[scheme]
        assert row["年均发电量(万kWh)"] == pytest.approx(output @ SECONDS[months] / 3600e4 / (len(rows) / 12))
        assert row["保证率(%)"] == pytest.approx(100 * np.mean(output >= 0.999 * plant.firm_kw))
        assert row["占最优(%)"] == pytest.approx(100 * row["年均发电量(万kWh)"] / row["对应最优(万kWh)"])
        assert row["占最优(%)"] <= 100 + 1e-9 and row["期末水位(m)"] == rows["月末水位(m)"].iloc[-1]
        assert row["无规则月数"] == rows["依据"].str.startswith("无规则").sum()


def test_the_sheets_obey_the_physics(result):
    check_sheets_against_the_physics(sheets_with(YEARS), result)


@pytest.mark.parametrize("name", KNOWN_OPTIMA)
def test_known_optima(shared, name):
    site, _ = read_site(shared_sheets(shared, name))
    found = optimum_kwh(site.plant, site.inflow_m3s) / len(site.inflow_m3s) / 1e4
    assert KNOWN_OPTIMA[name] <= found <= KNOWN_OPTIMA[name] * 1.002


@pytest.mark.parametrize("name", KNOWN_OPTIMA)
def test_the_level_table_reaches_97_per_cent_on_real_plants(shared, name):
    sheets = shared_sheets(shared, name)
    result = run(sheets, test_years=29, firm_penalty=0)
    check_sheets_against_the_physics(sheets, result)
    assert result.table("方案对比")["占最优(%)"][-1] >= 97


def test_test_years_change_no_rule_and_no_recommendation(result):
    sheets = sheets_with(YEARS)
    sheets["入库流量"].loc[12:, WIDE_MONTHS] *= 0.5
    drier = run(sheets)
    for name in ("关联规则", "水位控制表", "调度图"):
        pd.testing.assert_frame_equal(drier.table(name).to_frame(), result.table(name).to_frame())
    before, after = (one.table("方案对比").to_frame() for one in (result, drier))
    pd.testing.assert_frame_equal(before[["推荐", "验证期年均损失(万kWh)"]], after[["推荐", "验证期年均损失(万kWh)"]])
    assert (after["年均发电量(万kWh)"] < before["年均发电量(万kWh)"]).all()
    assert before["推荐"].tolist().index("是") == before["验证期年均损失(万kWh)"].idxmin()


def test_the_penalty_buys_reliability_with_energy(result):
    greedy, careful = run(sheets_with(YEARS), firm_penalty=0).table("方案对比"), result.table("方案对比")
    for row in (0, -1):
        assert greedy["保证率(%)"][row] < careful["保证率(%)"][row]
        assert greedy["占最优(%)"][row] > careful["占最优(%)"][row]
    assert greedy["占最优(%)"][0] == pytest.approx(100, abs=0.01)


def test_the_papers_preset():
    sheets = sheets_with(YEARS)
    result = run(sheets, **RESERVOIR.paper, start_level_m=275)
    check_sheets_against_the_physics(sheets, result)
    process = result.table("调度过程").to_frame()
    assert process["年"].nunique() == 9
    assert process.query("方案 == '最优调度' and 月 == 12")["月末水位(m)"].to_numpy() == pytest.approx(275)
    assert result.table("方案对比")["推荐"].tolist() == ["否", "否", "是", "否", "否"]


def test_the_exported_chart_loads_back_as_the_users_own(result):
    again = run(sheets_with(YEARS) | {"调度图": result.table("调度图").to_frame()})
    assert "导入的常规调度图" in "".join(again.summary)
    assert again.table("方案对比")["年均发电量(万kWh)"] == pytest.approx(result.table("方案对比")["年均发电量(万kWh)"])


def test_no_rules_is_said_and_equals_keep_full():
    result = run(sheets_with(), support_pct=100)
    assert not len(result.table("关联规则")) and "最小支持度" in result.table("关联规则").note
    comparison = result.table("方案对比")
    assert (
        comparison["无规则月数"][2] == 48 and comparison["年均发电量(万kWh)"][2] == comparison["年均发电量(万kWh)"][3]
    )
    assert any("样本不足" in problem.message for problem in result.problems)


def test_the_look_up_repeats_the_simulation_from_saved_state_alone(result):
    saved = replace(result, tables=(), charts=())
    for _, row in result.table("调度过程").to_frame().query("方案 != '最优调度'").iloc[::23].iterrows():
        answer = look_up(saved, month=row["月"], level_m=row["月初水位(m)"], inflow_m3s=row["入库流量(m³/s)"])
        same = answer.table("调度查询").to_frame().set_index("方案").loc[row["方案"]]
        assert (same["出力(kW)"], same["月末水位(m)"]) == pytest.approx((row["出力(kW)"], row["月末水位(m)"]))
        assert same["依据"] == row["依据"]


def test_the_look_up_at_the_edges(result):
    with pytest.raises(InputError, match="正常蓄水位 286"):
        look_up(result, level_m=300)
    empty = look_up(result, month=1, level_m=262, inflow_m3s=0)
    assert empty.figures[0].value == 0 and "无法避免小于最小下泄流量" in "".join(empty.summary)
    flood = look_up(result, month=6, level_m=286, inflow_m3s=500)
    assert (flood.table("调度查询")["月末水位(m)"] <= 283).all() and "超出了该月历年的范围" in "".join(flood.summary)
    assert look_up(result).table("调度查询")["推荐"][0] == "是"


def test_a_level_table_row_opens_the_same_decision(result):
    table = result.table("水位控制表")
    for row in range(0, len(table), 211):
        answer = RESERVOIR.detail(Tables(), result, table.key(row)).table("调度查询")
        assert answer["方案"][0] == "随机动态规划"
        assert answer["月末水位(m)"][0] == pytest.approx(table["月末水位(m)"][row], abs=0.01)


def test_a_rule_opens_the_years_that_it_counts(result):
    rules = result.table("关联规则")
    for row in range(0, len(rules), 9):
        years = RESERVOIR.detail(Tables(), result, rules.key(row)).tables[0]
        assert (len(years), (years["出力区"] == rules["出力区"][row]).sum()) == (
            rules["前件次数"][row],
            rules["次数"][row],
        )


def test_the_rule_matrix_shows_the_rules_in_use(result):
    used = result.table("关联规则").to_frame().query("月 == 7 and 采用 == '是'")
    matrix = next(one for one in result.charts if isinstance(one, Matrix) and one.title == "7月的关联规则")
    assert np.isfinite(matrix.values).sum() == len(used)
    for _, rule in used.iterrows():
        cell = matrix.row_ids.index(rule["水位区"]), rule["来水等级"] - 1
        assert matrix.values[cell] * 4200 == pytest.approx(rule["出力(kW)"])
        assert f"采用规则 {rule['规则号']}：" in RESERVOIR.detail(Tables(), result, matrix.key(*cell)).summary[1]


def test_the_bundled_sample_is_what_its_generator_makes():
    bundled, made = (
        read_site(load_tables([SAMPLES / "reservoir"], Progress()).reservoir)[0],
        read_site(sample_sheets())[0],
    )
    assert "模拟数据" in bundled.title
    assert bundled.inflow_m3s == pytest.approx(made.inflow_m3s)
    assert bundled.plant.highest_m3 == pytest.approx(made.plant.highest_m3)
