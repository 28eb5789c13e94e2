import numpy as np
import pytest

from core import columns as c
from core.curves import Level
from core.measures import loss_curves as m
from core.progress import Progress
from core.tables import Tables
from tests.builders import make_curves

OHMS = 0.1
AMPS = np.tile([50.0, 150.0], 48)


def _measures(amps, customers, **layout):
    channels = dict(zip(c.PHASE_CURRENTS_A, amps, strict=True)) | {
        name: np.full(96, 230) for name in c.PHASE_VOLTAGES_V
    }
    ends = make_curves(customers, level=Level.CUSTOMER, **{"areas": ["0001"], **layout})
    return m.curve_measures(Tables(curves=(make_curves(channels), ends)), Progress()).loc["0001"]


@pytest.mark.parametrize(("indicator", "scale"), [("B相电压(V)", 1), (c.VOLTAGE_V, 1), (c.VOLTAGE_V, 380 / 220)])
def test_a_balanced_line_by_hand(indicator, scale):
    found = _measures([AMPS] * 3, {indicator: (230 - OHMS * AMPS) * scale})
    expected = {m.MEAN_CURRENT_A: 100, m.CURRENT_FORM: 1.25, m.CUSTOMER_DROP_V: 12.5, m.EQUIVALENT_DROP_V: 12.5}
    assert found[[*expected, m.DROP_COUPLING]].to_dict() == pytest.approx({**expected, m.DROP_COUPLING: 1}, rel=1e-4)


def test_one_loaded_phase_loses_as_much_again_in_the_neutral():
    found = _measures([AMPS, 0 * AMPS, 0 * AMPS], {"A相电压(V)": 230 - 2 * OHMS * AMPS})
    assert found[m.EQUIVALENT_DROP_V] == pytest.approx(2 * OHMS * np.mean(AMPS**2) / AMPS.mean(), rel=1e-4)


def test_outages_and_gaps_are_not_drops():
    volts = 230 - OHMS * AMPS
    volts[10:20], volts[40:44] = 0, np.nan
    assert _measures([AMPS] * 3, {"A相电压(V)": volts})[m.CUSTOMER_DROP_V] == pytest.approx(12.5, rel=1e-4)


@pytest.mark.parametrize("layout", [{"areas": ["0002"]}, {"start": "2026-07-01"}])
def test_unrelated_customers_give_no_drop(layout):
    found = _measures([AMPS] * 3, {"A相电压(V)": 230 - OHMS * AMPS}, **layout)
    assert np.isnan(found[m.CUSTOMER_DROP_V]) and found[m.MEAN_CURRENT_A] == 100
