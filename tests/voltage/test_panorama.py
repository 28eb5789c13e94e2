import numpy as np
import pytest

from core import keys
from core.analyses.voltage.record import VOLTAGE
from core.charts import Matrix
from core.keys import Key
from core.problems import InputError
from core.tables import Tables
from tests.voltage.grids import analyse, customers, ledger, series, transformer


@pytest.fixture(scope="module")
def result(county):
    return analyse(*county.tables.curves, ledger=county.tables.ledger, loss=county.tables.loss)


def test_roll_ups_equal_sums_of_the_lists(result):
    low = result.table("低电压台区").to_frame()
    for sheet, column in (("供电所电压汇总", "供电所"), ("线路电压汇总", "所属线路")):
        sums = result.table(sheet).to_frame().set_index(column)
        expected = low.groupby(column).agg(n=("台区编号", "size"), hours=("低电压户时(户·h)", "sum"))
        assert sums["低电压台区数"].sum() == len(low)
        np.testing.assert_allclose(sums.loc[expected.index, ["低电压台区数", "低电压户时(户·h)"]], expected)


def test_the_heat_maps_hold_each_areas_hours(result):
    low = result.table("低电压台区")
    for matrix in (chart for chart in result.charts if isinstance(chart, Matrix)):
        assert matrix.row_ids == tuple(low["台区编号"])
        np.testing.assert_allclose(np.nansum(matrix.values, axis=1), low["低电压时长(h)"])


def test_clicks_lead_from_the_county_to_a_customer(county, result):
    page, kinds = result, []
    for sheet in ("供电所电压汇总", "线路电压汇总", "台区电压总览", "监测用户"):
        key = page.table(sheet).key(0)
        page = VOLTAGE.detail(county.tables, result, key)
        kinds.append(key.kind)
        assert key.parts[0] in page.title and page.summary and page.charts
    assert kinds == [keys.STATION, keys.FEEDER, keys.AREA, keys.CUSTOMER]
    listed = result.table("低电压用户").to_frame().set_index("用户编号").loc[key.parts[0]]
    events = page.table("越限事件").to_frame().query("类型 == '低电压'")
    assert events["时长(h)"].sum() == listed["低电压时长(h)"]
    assert events["持续电压(V)"].min() == listed["持续电压(V)"]


def test_an_areas_page_shows_voltages_currents_and_where_the_volts_went(county, result):
    page = VOLTAGE.detail(county.tables, result, result.table("低电压台区").key(0))
    charts = {chart.title[:4]: chart for chart in page.charts}
    assert {limit.value for limit in charts["用户电压"].limits} == {198, 235.4}
    assert len(charts["配变出口"].series) == len(charts["三相电流"].series) == 3
    lost_v = charts["电压降在"].bars[0].values.sum()
    assert lost_v == pytest.approx(230 - result.table("压降分解")["低电压时平均电压(V)"][0], abs=0.01)


def test_a_cell_of_the_heat_map_opens_that_day(county, result):
    by_day, by_hour = (chart for chart in result.charts if isinstance(chart, Matrix))
    assert len(VOLTAGE.detail(county.tables, result, by_day.key(0, 1)).charts[0].series[0].x) == 96
    assert len(VOLTAGE.detail(county.tables, result, by_hour.key(0, 1)).charts[0].series[0].x) == 192


def test_pages_open_whatever_is_missing():
    low = series((8, [190] * 4))
    curves = transformer(low, area="T1"), customers(low, low, series(base=np.nan), areas=["T2", "", "T4"])
    for on_file in (None, ledger("T1", "T3")):
        result = analyse(*curves, ledger=on_file)
        for table in result.tables:
            for key in filter(None, map(table.key, range(len(table)))):
                assert VOLTAGE.detail(Tables(ledger=on_file, curves=curves), result, key).summary


@pytest.mark.parametrize("kind", [keys.STATION, keys.FEEDER, keys.AREA, keys.CUSTOMER])
def test_an_unknown_key_is_refused(county, result, kind):
    with pytest.raises(InputError, match="无此"):
        VOLTAGE.detail(county.tables, result, Key(kind, ("无此",)))
