import numpy as np
import pandas as pd
import pytest

from core import columns as col
from core.curves import DAY_S, Level
from core.files import SAMPLES
from core.importing.load import load_tables
from core.progress import Progress
from tools.simulator.county import DEFECTS, LOSS_STATE, LOW, STOLEN_KWH, TECHNICAL_LOSS_PCT, Plan, simulate_county
from tools.simulator.exports import write_county

PLAN = Plan(areas=30, days=4, curve_days=2, defect_share=0.8, theft_share=0.25, interval_customers=15, interval_days=2)


@pytest.fixture(scope="module")
def county():
    return simulate_county(3, PLAN)


def test_a_seed_repeats_and_a_larger_county_begins_with_the_smaller(county):
    again = simulate_county(3, Plan(**{**vars(PLAN), "areas": 5}))
    pd.testing.assert_frame_equal(again.key, county.key[:5])
    pd.testing.assert_frame_equal(again.tables.loss, county.tables.loss[:20])
    assert not simulate_county(4, Plan(**{**vars(PLAN), "areas": 5})).key.equals(again.key)


def test_the_key_lists_exactly_those_with_an_hour_below_198_v(county):
    low = {Level.AREA: set(), Level.CUSTOMER: set()}
    for curves in county.tables.curves:
        for object_id in curves.ids if col.PHASE_VOLTAGES_V[0] in curves.channels else ():
            for name, curve in curves.one(object_id).items():
                if name in col.PHASE_VOLTAGES_V and "1111" in "".join("01"[int(volts < 198)] for volts in curve):
                    low[curves.level].add(object_id)
    key = county.key.set_index(col.AREA_ID)
    assert low[Level.CUSTOMER] == set(county.low_customers) != set()
    assert low[Level.AREA] | {customer[:10] for customer in low[Level.CUSTOMER]} == set(key.index[key[LOW] == "是"])
    assert all(row[DEFECTS].startswith(row[col.MAIN_CAUSE] or "?") for _, row in key[key[LOW] == "是"].iterrows())


def test_ledger_defects_are_those_past_their_limits(county):
    ledger, defects = county.tables.ledger, county.key[DEFECTS]
    assert (ledger[col.RADIUS_M] > 500).equals(defects.str.contains("供电半径大"))
    assert (ledger[col.TRUNK_MM2] < 70).equals(defects.str.contains("线径细"))
    assert (ledger[col.CAPACITY_KVA] < 2 * ledger[col.CUSTOMERS]).equals(defects.str.contains("户均容量小"))


def test_recorded_loss_is_technical_loss_plus_theft(county):
    totals = county.tables.loss.groupby(col.AREA_ID)[[col.SUPPLY_KWH, col.SALES_KWH]].sum()
    key = county.key.set_index(col.AREA_ID)
    stolen_kwh = county.thefts.set_index(col.AREA_ID)[STOLEN_KWH].reindex(totals.index, fill_value=0)
    explained = key[LOSS_STATE].isin(["正常", "非技术损耗"])
    rate_pct = 100 * (1 - (totals[col.SALES_KWH] + stolen_kwh) / totals[col.SUPPLY_KWH])
    assert (stolen_kwh > 0).equals(key[LOSS_STATE] == "非技术损耗") and stolen_kwh.any()
    assert rate_pct[explained].to_numpy() == pytest.approx(key[TECHNICAL_LOSS_PCT][explained].to_numpy(), abs=0.6)


def test_customers_energy_adds_up_to_sales(county):
    (daily,) = (curves for curves in county.tables.curves if curves.clock.step_s == DAY_S)
    normal = county.key[col.AREA_ID][:-2][county.key[LOSS_STATE][:-2] != "负损"]
    for area_id in normal:
        days = county.tables.loss[county.tables.loss[col.AREA_ID] == area_id]
        used_kwh = daily.channels[col.ENERGY_KWH].values[daily.areas == area_id].sum(axis=0)
        assert used_kwh == pytest.approx((days[col.SALES_KWH] - days[col.MASTER_REVERSE_KWH]).to_numpy(), abs=0.3)


def test_the_exports_load_back_as_the_same_tables(county, tmp_path):
    write_county(county, tmp_path)
    loaded = load_tables([tmp_path], Progress())
    for name in ("ledger", "loss"):
        made = getattr(county.tables, name)
        pd.testing.assert_frame_equal(getattr(loaded, name)[made.columns], made, check_dtype=False)
    for made in county.tables.curves:
        for name, channel in made.channels.items():
            (read,) = (each for each in loaded.curves_of(made.level, name) if each.clock.step_s == made.clock.step_s)
            rows = np.searchsorted(read.ids, made.ids[channel.rows]) if made.level is not Level.OTHER else channel.rows
            assert (read.clock.starts == made.clock.starts).all()
            np.testing.assert_allclose(read.read(name, rows), channel.values, atol=1e-3)


def test_the_bundled_sample_is_small_and_marked_as_simulated():
    files = list((SAMPLES / "county").iterdir())
    assert files and all("模拟数据" in file.name for file in files)
    assert sum(file.stat().st_size for file in files) < 7e6
