import numpy as np
import pandas as pd
import pytest

from core import columns
from core.curves import DAY_S, Level
from core.importing.load import load_tables
from core.measures.customer_days import customer_days
from core.measures.suspects import find_suspects
from core.progress import Cancelled, Progress
from core.tables import Tables
from tests.builders import make_curves
from tools.benchmarks.suspects import score
from tools.simulator.billing import Theft
from tools.simulator.county import Plan, simulate_county

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def households(rng, areas=1, each=40, days=30):
    """台区 x customer x day. They share the weather, and their own habits persist."""
    weather = np.cumsum(rng.normal(0, 0.06, (areas, 1, days)), axis=2) * rng.uniform(0, 2, (areas, each, 1))
    habits = np.cumsum(rng.normal(0, 0.08, (areas, each, days)), axis=2) + rng.normal(0, 0.2, (areas, each, days))
    return rng.lognormal(2, 0.5, (areas, each, 1)) * np.exp(weather + habits)


def county(rng, used_kwh, shown_kwh=None, noise_kwh=None):
    shown_kwh = used_kwh if shown_kwh is None else shown_kwh
    areas, each, days = used_kwh.shape
    load_kwh = used_kwh.sum(axis=1)
    # Customers further along the line cause more loss.
    weighted_kwh = (used_kwh * np.linspace(0.2, 1.8, each)[:, None]).sum(axis=1)
    supply_kwh = load_kwh + 1 + 0.04 * weighted_kwh**2 / load_kwh.mean(axis=1, keepdims=True)
    supply_kwh += rng.normal(0, 0.002, load_kwh.shape) * load_kwh if noise_kwh is None else noise_kwh
    names = [f"T{area:04d}" for area in range(areas)]
    loss = pd.DataFrame(
        {
            columns.AREA_ID: np.repeat(names, days),
            columns.DATE: np.tile(pd.date_range("2026-06-01", periods=days), areas),
            columns.SUPPLY_KWH: supply_kwh.ravel(),
            columns.SALES_KWH: np.nansum(shown_kwh, axis=1).ravel(),
        }
    )
    ids = [f"{name}-{number:02d}" for name in names for number in range(each)]
    values = {columns.ENERGY_KWH: shown_kwh.reshape(-1, days)}
    curves = make_curves(values, ids=ids, level=Level.CUSTOMER, step_s=DAY_S, areas=np.repeat(names, each).tolist())
    return Tables(loss=loss, curves=(curves,))


def with_thieves(seed, shown_shares):
    rng = np.random.default_rng(seed)
    used_kwh = households(rng)
    used_kwh[0, : len(shown_shares)] *= 30 / used_kwh[0, : len(shown_shares)].mean(axis=1, keepdims=True)
    shown_kwh = used_kwh.copy()
    shown_kwh[0, : len(shown_shares)] *= shown_shares
    return county(rng, used_kwh, shown_kwh), (used_kwh - shown_kwh).sum()


def test_a_slow_meter_is_found_with_its_energy():
    tables, stolen_kwh = with_thieves(0, [[0.4]])
    (thief,) = find_suspects(tables, Progress()).trackers
    assert (thief.customer_id, thief.area_id, thief.day_count) == ("T0000-00", "T0000", 30)
    assert (thief.lost_per_kwh, thief.unmetered_kwh) == pytest.approx((1.5, stolen_kwh), rel=0.15)


def test_two_thieves_in_one_area_are_both_found():
    found = find_suspects(with_thieves(1, [[0.2], [0.6]])[0], Progress())
    assert [one.customer_id for one in found.trackers] == ["T0000-00", "T0000-01"]


def test_theft_that_starts_within_the_period_is_found():
    (thief,) = find_suspects(with_thieves(2, [[1] * 10 + [0.3] * 20])[0], Progress()).trackers
    assert (thief.customer_id, thief.first_day) == ("T0000-00", np.datetime64("2026-06-11"))


def test_a_day_of_unread_meters_does_not_hide_a_thief():
    tables, _ = with_thieves(3, [[0.4]])
    tables.loss.loc[12, columns.SALES_KWH] *= 0.3
    assert [one.customer_id for one in find_suspects(tables, Progress()).trackers] == ["T0000-00"]


@pytest.mark.parametrize("noise", ["white", "wandering", "heavy-tailed"])
def test_clean_areas_keep_the_stated_false_alarm_rate(noise):
    rng = np.random.default_rng(4)
    noise_kwh = {
        "white": rng.normal(0, 4, (1_000, 30)),
        "wandering": np.cumsum(rng.normal(0, 1.5, (1_000, 30)), axis=1),
        "heavy-tailed": 2 * rng.standard_t(2, (1_000, 30)),
    }[noise]
    found = find_suspects(county(rng, households(rng, areas=1_000), noise_kwh=noise_kwh + 10), Progress())
    assert found.tested_areas == 1_000
    assert len({one.area_id for one in found.trackers}) <= 1_000 * found.false_alarm_pct / 100


def test_real_households_keep_the_stated_false_alarm_rate(shared):
    rng = np.random.default_rng(5)
    real = customer_days(load_tables([shared / "data/households/用户电量曲线.csv"], Progress()), 35, Progress())
    used_kwh = np.nan_to_num(real.use_kwh)[np.array([rng.choice(537, 50, replace=False) for _ in range(1_000)])]
    found = find_suspects(county(rng, used_kwh.astype(float)), Progress())
    accused = (*found.trackers, *(one for one in found.stopped if one.loss_rose))
    assert len({one.area_id for one in accused}) <= 1_000 * found.false_alarm_pct / 100


def test_a_stopped_meter_is_told_from_an_empty_home_and_from_a_gap():
    rng = np.random.default_rng(6)
    used_kwh = households(rng, areas=5)
    used_kwh[:, 0] = rng.uniform(18, 22, (5, 30))
    used_kwh[1, 0, 18:] = used_kwh[2, 0] = used_kwh[4, 0, 10:20] = 0  # left; always empty; came back
    shown_kwh = used_kwh.copy()
    shown_kwh[0, 0, 18:], shown_kwh[3, 0, 18:] = 0, np.nan
    stopped, left = find_suspects(county(rng, used_kwh, shown_kwh), Progress()).stopped
    assert (stopped.customer_id, stopped.loss_rose, stopped.zero_days) == ("T0000-00", True, 12)
    assert stopped.first_zero_day == np.datetime64("2026-06-19")
    assert stopped.unmetered_kwh == pytest.approx(240, rel=0.15)
    assert (left.customer_id, left.loss_rose) == ("T0001-00", False)


def test_it_counts_those_it_could_not_test():
    rng = np.random.default_rng(7)
    tables = county(rng, households(rng, areas=4))
    tables.curves[0].areas[:40] = ""
    loss = tables.loss.query("台区编号 != 'T0001' and (台区编号 != 'T0002' or 数据日期 < '2026-06-08')")
    found = find_suspects(Tables(loss=loss, curves=tables.curves), Progress())
    assert (found.without_area, found.without_loss, found.too_few_days, found.tested_customers) == (40, 40, 40, 40)


def test_without_loss_only_stops_are_listed_and_without_energy_nothing():
    curves = make_curves({columns.ENERGY_KWH: [9] * 10 + [0] * 10}, level=Level.CUSTOMER, step_s=DAY_S)
    found = find_suspects(Tables(curves=(curves,)), Progress())
    assert (found.trackers, found.tested_customers, found.stopped[0].usual_kwh) == ((), 0, 9)
    assert np.isnan(found.stopped[0].loss_rise_kwh)
    assert find_suspects(Tables(), Progress()) is None


def test_days_come_from_daily_energy_first_and_else_from_whole_days_of_curves():
    quarters = np.ones((2, 96 * 3))
    quarters[1, 96:120] = np.nan
    sources = (
        make_curves({columns.ENERGY_KWH: quarters}, level=Level.CUSTOMER, ends=True),
        make_curves({columns.ENERGY_KWH: [50, np.nan, 70]}, level=Level.CUSTOMER, step_s=DAY_S),
        make_curves({columns.VOLTAGE_V: [220]}, ids=["0002"], level=Level.CUSTOMER, areas=["T1"]),
    )
    days = customer_days(Tables(curves=sources), 92, Progress())
    np.testing.assert_allclose(days.use_kwh, [[50, 96, 70], [96, np.nan, 96]])
    assert days.areas.tolist() == ["", "T1"]
    np.testing.assert_allclose(customer_days(Tables(curves=sources), 1, Progress()).use_kwh, [[70], [96]])


def test_it_can_be_cancelled():
    progress = Progress()
    progress.stop.set()
    with pytest.raises(Cancelled):
        find_suspects(with_thieves(0, [[0.4]])[0], progress)


def test_most_simulated_thieves_are_found():
    tally = score([simulate_county(31, Plan(areas=24, curve_days=1, theft_share=0.6))])
    planted = tally[Theft.PARTIAL] + tally[Theft.STOPPED]
    assert tally[f"{Theft.PARTIAL} named"] + tally[f"{Theft.STOPPED} named"] >= 0.8 * planted > 0
    assert tally["clean alarms"] == 0 < tally["clean"]
