import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import columns
from core.analyses.customers.features import Feature, measure_usage
from core.analyses.customers.load_types import LoadType, load_types
from core.analyses.customers.params import CustomerParams, ScanParams
from core.analyses.customers.periods import minutes_in
from core.curves import DAY_S, Channel, Clock, Curves, Level
from core.problems import InputError
from core.progress import Progress
from tests.builders import make_curves


def usage_of(values, params=None, **clock):
    return measure_usage(make_curves(values, level=Level.CUSTOMER, **clock), params or CustomerParams(), Progress())


@given(st.integers(0, 1000), st.sampled_from([300, 900, 3600]), st.booleans())
def test_features_equal_pandas_with_gaps(seed, step_s, ends):
    rng = np.random.default_rng(seed)
    kw = rng.uniform(0.5, 3, 9 * DAY_S // step_s)
    kw[rng.random(len(kw)) < 0.15] = np.nan
    series = pd.Series(kw, pd.date_range("2026-06-01", periods=len(kw), freq=f"{step_s}s"))
    hour, weekend = series.index.hour, series.index.day_of_week >= 5
    peak, valley = hour.isin([10, 11, 14, 15, 16, 17, 18]), hour < 8
    means = [series[rows].mean() for rows in (peak, ~peak & ~valley, valley, ~weekend, weekend)]
    usage = usage_of({columns.ENERGY_KWH: kw * step_s / 3600}, step_s=step_s, ends=ends)
    assert usage.features[0] == pytest.approx(
        [series.mean(), series.resample("h").mean().std(ddof=0), *means], rel=1e-4
    )
    assert usage.energy_kwh[0] == pytest.approx(series.sum() * step_s / 3600, rel=1e-4)
    assert usage.profile_kw[0, :24] == pytest.approx(series[~weekend].groupby(hour[~weekend]).mean().values, rel=1e-4)


def test_energy_power_and_phase_powers_give_the_same_features():
    kw = np.random.default_rng(0).uniform(1, 2, 96 * 7)
    phases = dict(zip(columns.PHASE_POWERS_KW, (kw / 4, kw * 0.75, kw * np.nan), strict=True))
    expected = usage_of({columns.POWER_KW: kw}).features
    assert usage_of({columns.ENERGY_KWH: kw / 4}).features == pytest.approx(expected, rel=1e-4)
    assert usage_of(phases).features == pytest.approx(expected, rel=1e-4)


def test_blocks_do_not_change_the_features(monkeypatch):
    values = {columns.POWER_KW: np.random.default_rng(0).uniform(1, 2, (7, 96 * 7))}
    whole = usage_of(values)
    monkeypatch.setattr("core.curves.BLOCK_CELLS", 2 * 96 * 7)
    assert usage_of(values).features == pytest.approx(whole.features, rel=1e-5)


def test_daily_energy_has_no_periods_and_no_load_type():
    usage = usage_of({columns.ENERGY_KWH: [24, 24, 24, 24, 24, 48, 48]}, step_s=DAY_S)
    assert usage.features[0] == pytest.approx([9 / 7, 10**0.5 / 7, np.nan, np.nan, np.nan, 1, 2], nan_ok=True)
    assert load_types(usage, CustomerParams()).tolist() == [LoadType.UNKNOWN]


@pytest.mark.parametrize("ends", [False, True])
@pytest.mark.parametrize(("months", "days"), [(1, [31, 28, 31]), (2, [59, 61, 61]), (3, [90, 91, 92])])
def test_months_have_their_own_lengths(months, days, ends):
    times = np.datetime64("2026-01") + months * (np.arange(3) + ends)
    clock = Clock(times.astype("datetime64[s]"), months * 30 * DAY_S, ends)
    channels = {columns.ENERGY_KWH: Channel(np.arange(1), np.array([days]) * 24.0)}
    usage = measure_usage(
        Curves(Level.CUSTOMER, np.array(["1"], object), clock, channels), CustomerParams(), Progress()
    )
    assert usage.features[0, :2] == pytest.approx([1, 0])
    assert np.isnan(usage.features[0, 2:]).all()


def test_a_spike_moves_the_energy_but_not_the_features():
    kw = np.ones(24 * 7)
    kw[30] = 1_001
    usage = usage_of({columns.POWER_KW: kw}, step_s=3600)
    assert (usage.spikes[0], usage.energy_kwh[0], usage.features[0, Feature.MEAN]) == (1, pytest.approx(1_168), 1)


def test_negative_energy_is_a_gap_and_negative_power_is_export():
    values = np.tile([2.0, -2.0], 84)
    energy, power = (usage_of({name: values}, step_s=3600) for name in (columns.ENERGY_KWH, columns.POWER_KW))
    assert (energy.features[0, Feature.MEAN], energy.negatives[0]) == (2, 84)
    assert (power.features[0, Feature.MEAN], power.negatives[0]) == (1, 84)


def test_a_period_may_split_an_hour():
    params = CustomerParams(peak_hours=("8:30-10",), valley_hours=("23-7",))
    usage = usage_of({columns.POWER_KW: np.tile(np.arange(24), 7)}, params, step_s=3600)
    assert usage.features[0, [Feature.PEAK, Feature.VALLEY]] == pytest.approx([(4 + 9) / 1.5, (23 + 21) / 8])


@pytest.mark.parametrize("size", [0.01, 1, 500])
def test_load_types_depend_on_shape_alone(size):
    night, days = np.tile(np.arange(24) < 8, 14), np.repeat(np.arange(14), 24)
    shapes = {
        LoadType.STEADY: np.ones(336),
        LoadType.DAYTIME: np.where(night, 0.1, 1),
        LoadType.VALLEY: np.where(night, 1, 0.2),
        LoadType.ERRATIC: np.where(days % 5 == 0, 1, 0.02),
        LoadType.ZERO: np.zeros(336),
        LoadType.UNKNOWN: np.where(days < 2, 1, np.nan),
    }
    usage = usage_of({columns.POWER_KW: size * np.array(list(shapes.values()))}, step_s=3600)
    assert load_types(usage, CustomerParams()).tolist() == list(shapes)


@pytest.mark.parametrize("text", ["22-6", "22：00～06：00", "２２点至次日６点"])
def test_periods_are_read_as_people_type_them(text):
    assert np.flatnonzero(minutes_in([text])).tolist() == [*range(360), *range(1320, 1440)]


@pytest.mark.parametrize(
    ("params", "values", "said"),
    [
        (CustomerParams, {"peak_hours": "上午"}, "看不懂"),
        (CustomerParams, {"peak_hours": "10-25"}, "0 到 24"),
        (CustomerParams, {"peak_hours": ""}, "至少"),
        (CustomerParams, {"peak_hours": "7-9"}, "重叠"),
        (CustomerParams, {"eps": "0"}, "大于 0"),
        (ScanParams, {"eps": "0.5; -1"}, "大于 0"),
        (ScanParams, {"min_points": ""}, "1 至 12 个"),
    ],
)
def test_bad_settings_are_explained(params, values, said):
    with pytest.raises(InputError, match=said):
        params.checked(values)
