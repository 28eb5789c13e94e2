import numpy as np
import pandas as pd
import pytest

from core.analyses.reservoir.inputs.site import read_site
from core.problems import InputError
from tests.reservoir.plants import SECONDS, WIDE_MONTHS, run, sheets_with

PLAIN, _ = read_site(sheets_with())


def refused(sheets, **values):
    with pytest.raises(InputError) as caught:
        run(sheets, **values)
    return str(caught.value)


def with_cell(sheet, row, column, value, sheets=None):
    sheets = sheets or sheets_with()
    sheets[sheet] = sheets[sheet].astype(object)
    sheets[sheet].loc[row, column] = value
    return sheets


def long_inflow():
    years, months = np.divmod(np.arange(144), 12)
    return pd.DataFrame({"年": years + 1966, "月": months + 1, "入库流量(m³/s)": PLAIN.inflow_m3s.ravel()})


def test_units_and_spellings_give_the_same_plant():
    changes = {"装机容量(kW)": None, "总装机容量（万千瓦）": 1.6, "保证出力(kW)": None, "保证出力": "4.2 MW"}
    sheets = sheets_with(**changes, **{"最小下泄流量(m³/s)": None, "生态流量(L/s)": "1,600"})
    levels, storages = sheets["水位库容"].to_numpy().T
    sheets["水位库容"] = pd.DataFrame({"库容V/10⁸m³": storages / 1e4, "库水位Z（米）": levels}).iloc[::-1]
    plant = read_site(sheets)[0].plant
    assert (plant.hydraulics.installed_kw, plant.firm_kw, plant.least_m3s[0]) == pytest.approx((16_000, 4200, 1.6))
    assert plant.hydraulics.level_m == pytest.approx(PLAIN.plant.hydraulics.level_m)


def test_a_unit_column_and_a_fixed_tailwater():
    sheets = sheets_with(**{"装机容量(kW)": None, "装机容量": 16, "尾水位": 217})
    sheets["电站参数"]["单位"] = ["MW" if name == "装机容量" else None for name in sheets["电站参数"]["参数"]]
    del sheets["尾水位"]
    units = read_site(sheets)[0].plant.hydraulics
    assert (units.installed_kw, units.tailwater_m[1].tolist()) == (16_000, [217])


def inflow_layouts():
    long, flows = long_inflow(), PLAIN.inflow_m3s.ravel()
    yield long.sample(frac=1, random_state=0)
    yield pd.concat([long, long[:3]])
    yield long.assign(年=long["年"].astype(str) + "年", 月=long["月"].astype(str) + "月")
    yield pd.DataFrame({"年月": long["年"] * 100 + long["月"], "来水量(万m³)": flows * np.tile(SECONDS, 12) / 1e4})
    days = pd.date_range("1966-01-01", "1977-12-31")
    yield pd.DataFrame({"日期": days, "流量": flows[(days.year - 1966) * 12 + days.month - 1]})
    wide = sheets_with()["入库流量"]
    yield pd.concat([wide.assign(年平均=1.0), pd.DataFrame([{"年份": "多年平均", "1月": 5}])], ignore_index=True)
    shifted = np.r_[np.ones(9), flows, np.ones(3)].reshape(13, 12)
    yield pd.DataFrame(shifted, columns=np.roll(WIDE_MONTHS, -3)).assign(
        年份=[f"{y}-{y + 1}" for y in range(1965, 1978)]
    )


@pytest.mark.parametrize("frame", list(inflow_layouts()))
def test_inflow_layouts_give_the_same_series(frame):
    site, _ = read_site(sheets_with() | {"入库流量": frame})
    assert site.first_year == 1966
    assert site.inflow_m3s == pytest.approx(PLAIN.inflow_m3s)


def test_partial_first_and_last_years_are_left_out_and_named():
    site, remarks = read_site(sheets_with() | {"入库流量": long_inflow()[2:-5]})
    assert site.first_year == 1967 and (site.inflow_m3s == PLAIN.inflow_m3s[1:-1]).all()
    assert any("1966、1977 年不足 12 个月" in remark.message for remark in remarks)


def test_a_template_sheet_left_blank_is_absent():
    sheets = sheets_with()
    sheets["水位限制"] = pd.DataFrame({"月": range(1, 13), "月末最高水位(m)": np.nan})
    sheets["调度图"] = pd.DataFrame(columns=["调度线", "出力(kW)", *WIDE_MONTHS])
    site, _ = read_site(sheets)
    assert site.chart is None and (site.plant.highest_m3 == site.plant.full_m3).all()


@pytest.mark.parametrize(
    ("sheet", "row", "column", "value", "words"),
    [
        ("水位库容", 5, "库容(万m³)", 10, "水位库容，第 6、7 行：库容应随水位递增"),
        ("水位库容", 5, "水位(m)", 264, "同一水位有不同的库容"),
        ("水位库容", 5, "水位(m)", None, "第 7 行：“水位(m)”有空白"),
        ("尾水位", 3, "尾水位(m)", 200, "尾水位应随下泄流量递增"),
        ("预想出力", 2, "预想出力(kW)", 5, "预想出力应随水头递增"),
        ("入库流量", 4, "3月", np.nan, "缺少 1 个月的流量：1970 年 3 月"),
        ("入库流量", 4, "3月", "--", "1970 年 3 月"),
        ("入库流量", 4, "3月", "缺测", "第 6 行：“3月”的“缺测”不是有效的数"),
        ("入库流量", 4, "3月", -1, "第 6 行：“3月”有负数"),
        ("入库流量", 4, "年份", 1969, "有几个不同的流量"),
        ("入库流量", 11, "年份", 2206, "1977 年 1 月～2205 年 12 月"),
        ("入库流量", 11, "年份", 9977, "超过 1000 年"),
        ("入库流量", 3, "年份", "去年", "第 5 行：年份空白或无法识别"),
        ("水位限制", 5, "月末最低水位(m)", 284, "6 月：最低水位高于最高水位"),
        ("水位限制", 0, "月末最高水位(m)", 299, "高于正常蓄水位"),
        ("水位限制", 0, "月末最低水位(m)", 250, "低于死水位"),
        ("水位限制", 0, "月", 2, "同一月份有不止一行"),
        ("水位限制", 0, "月", 13, "月份无法识别"),
    ],
)
def test_a_bad_cell_is_named(sheet, row, column, value, words):
    assert words in refused(with_cell(sheet, row, column, value))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"死水位(m)": 286}, "没有可调节的库容"),
        ({"死水位(m)": 240}, "没有覆盖死水位到正常蓄水位"),
        ({"保证出力(kW)": None}, "缺少“保证出力”"),
        ({"保证出力(kW)": 20_000}, "大于装机容量"),
        ({"保证出力(kW)": "约四千"}, "不是有效的数"),
        ({"保证出力(MW)": 5}, "有几个不同的值"),
        ({"出力系数": 0.85}, "出力系数 0.85 不合理"),
        ({"水头损失(m)": 50}, "没有发电水头"),
        ({"最大发电流量(m³/s)": 2}, "达不到保证出力"),
        ({"装机容量(kW)": 16, "保证出力(kW)": 4.2}, "与来水相差悬殊"),
        ({"装机容量(kW)": None, "装机容量(马力)": 2e4}, "单位“马力”无法识别"),
        ({"最小下泄流量(m³/s)": 30}, "无论怎样调度都会小于最小下泄流量"),
        ({"最大下泄流量(m³/s)": 5}, "无论怎样调度都会超过最大下泄流量"),
        ({"最大下泄流量(m³/s)": 1}, "大于最小下泄流量"),
    ],
)
def test_a_bad_nameplate_is_explained(changes, words):
    assert words in refused(sheets_with(**changes))


def test_a_level_that_the_river_cannot_refill_to():
    sheets = with_cell("水位限制", 0, "月末最高水位(m)", 262)
    assert "无论怎样调度都会低于最低水位" in refused(with_cell("水位限制", 1, "月末最低水位(m)", 286, sheets))


def test_a_limit_that_only_a_rare_drought_defeats_is_reported_and_counted():
    sheets = sheets_with()
    sheets["入库流量"].loc[8:, WIDE_MONTHS] = 0.0
    result = run(sheets)
    assert any("无论怎样调度都会小于最小下泄流量" in problem.message for problem in result.problems)
    assert any("全年流量为 0" in problem.message for problem in result.problems)
    assert (result.table("方案对比")["越限月数"] > 0).all()
    assert (result.table("调度过程")["月末水位(m)"] >= 262).all()


def test_a_flood_limit_needs_its_months():
    sheets = sheets_with(**{"汛限水位(m)": 283})
    assert "注意：参数“汛限水位”没有用于计算。" in run(sheets).summary
    del sheets["水位限制"]
    assert "没有说明适用的月份" in refused(sheets)


def test_storage_without_a_unit_is_not_guessed():
    sheets = sheets_with()
    sheets["水位库容"].columns = ["水位", "库容"]
    assert "“库容”没有写单位" in refused(sheets)


def test_every_problem_is_reported_at_once_with_its_file_and_row():
    sheets = with_cell("入库流量", 4, "3月", "?", with_cell("水位库容", 5, "库容(万m³)", 10, sheets_with(出力系数=85)))
    del sheets["尾水位"]
    sheets["入库流量"].index = pd.RangeIndex(10, 22, name="行")
    sheets["入库流量"].attrs["file"] = "甲.xlsx"
    lines = refused(sheets).splitlines()
    assert len(lines) == 4 and "甲.xlsx，入库流量，第 14 行" in lines[1]


def test_too_few_years_and_a_start_level_out_of_range():
    assert "样本不足" in refused(sheets_with(years=5))
    assert "样本不足" in refused(sheets_with() | {"入库流量": long_inflow()[3:9]})
    assert "不超过 7 年" in refused(sheets_with(), test_years=8)
    assert "262～286" in refused(sheets_with(), start_level_m=290)


def chart_sheet(*lines):
    return {"调度图": pd.DataFrame([[kw, *[level] * 12] for kw, level in lines], columns=["出力(kW)", *WIDE_MONTHS])}


def test_a_given_chart_wide_or_long():
    wide = chart_sheet(("预想出力", 282), (4200, 266), (3000, 262))
    long = wide["调度图"].melt("出力(kW)", var_name="月", value_name="水位(m)")
    for sheet in (wide, {"调度图": long}):
        chart = read_site(sheets_with() | sheet)[0].chart
        assert chart.outputs_kw.tolist() == [3000, 4200, 16_000]
        assert (chart.levels_m.T == [262, 266, 282]).all()


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([(4200, 280), (9000, 270)], "调度线交叉"),
        ([(4200, 300)], "不在死水位和正常蓄水位之间"),
        ([(1, 262), (1.2, 270)], "不是倍数"),
        ([(99_000, 270)], "装机容量"),
        ([(4200, np.nan)], "没有任何调度线"),
    ],
)
def test_a_bad_chart_is_explained(lines, words):
    assert words in refused(sheets_with() | chart_sheet(*lines))


def test_a_firm_output_typed_in_megawatts_is_refused():
    assert "保证出力 4.2 kW" in refused(sheets_with(**{"保证出力(kW)": 4.2}))


def test_a_tailwater_typed_as_depth_is_questioned():
    sheets = sheets_with(尾水位=1)
    del sheets["尾水位"]
    assert any("常年满发" in sentence for sentence in run(sheets).summary)


def test_zeros_in_months_that_always_flow_are_questioned():
    inflow = long_inflow()
    inflow.iloc[17:19, 2] = 0
    (remark,) = (remark for remark in read_site(sheets_with() | {"入库流量": inflow})[1] if "为 0" in remark.message)
    assert remark.place == "1967 年 6 月～1967 年 7 月"
