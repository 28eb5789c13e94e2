import numpy as np
import pytest

from core import columns as c
from core.measures import daily
from tests.builders import make_curves


def rollups(values, **clock):
    curves = make_curves(values, step_s=3600, **clock)
    found = daily.daily_rollups(curves, np.array([0]), curves.indicators)
    assert tuple(found) == daily.rollup_names(curves.indicators)
    return {name: days[0] for name, days in found.items()}


def test_a_worked_day():
    volts = {name: np.full(24, level) for name, level in zip(c.PHASE_VOLTAGES_V, (230.0, 220.0, 207.0), strict=True)}
    amps = {name: np.full(24, level) for name, level in zip(c.PHASE_CURRENTS_A, (100.0, 80.0, 60.0), strict=True)}
    others = {c.POWER_KW: np.arange(24.0), c.TEMPERATURE_C: np.arange(24.0), c.ENERGY_KWH: np.full(24, 2.0)}
    found = {name: days[0] for name, days in rollups(volts | amps | others).items()}
    assert found == pytest.approx(
        {
            daily.MEAN_VOLTAGE_V: 219,
            daily.LOWEST_VOLTAGE_V: 207,
            daily.VOLTAGE_IMBALANCE_PCT: 10,
            daily.PEAK_LOAD_KW: 23,
            daily.CURRENT_IMBALANCE_PCT: 40,
            daily.ENERGY_KWH: 48,
            daily.HIGHEST_TEMPERATURE_C: 23,
            "日均温度(℃)": 11.5,
        }
    )


def test_an_outage_is_not_the_lowest_voltage_and_a_thin_day_is_a_gap():
    volts = np.full(72, 225.0)
    volts[[3, 4]], volts[10], volts[24:30], volts[48:] = 0, 190, np.nan, 0
    assert rollups({c.VOLTAGE_V: volts})[daily.LOWEST_VOLTAGE_V] == pytest.approx([190, np.nan, np.nan], nan_ok=True)


def test_midnight_belongs_to_the_day_that_it_ends():
    assert rollups({c.POWER_KW: np.arange(48.0)}, ends=True)[daily.PEAK_LOAD_KW].tolist() == [23, 47]
