"""Evidence on a 台区 small enough to work by hand: one load at the end of one line."""

from dataclasses import replace
from math import isnan, nan

import numpy as np
import pytest

from core.analyses.voltage.case import Case, Load, Nameplate
from core.analyses.voltage.causes.diagnose import diagnose
from core.analyses.voltage.causes.norms import Norms
from core.analyses.voltage.diagnosis import Cause, Method
from core.analyses.voltage.limits import Limits
from core.curves import Clock
from core.measures.voltages import UNKNOWN_PHASE

ROTATION = np.exp(-2j * np.pi / 3 * np.arange(3))[:, None]
NORMS = Norms(radius_m=300.0, trunk_mm2=120.0, household_kw=1.2)
SOUND = {"source_v": 230, "pf": 0.95, "shares": (1, 1, 1), "kw": 60, "kva": 130, "radius_m": 480, "mm2": 70}


def circuit(step_s=900, **changes):
    """An exact solution for 50 households, whose load is at its peak from 18:00 to 21:00."""
    grid, slots = {**SOUND, **changes}, 86_400 // step_s
    hours = np.arange(slots) * step_s / 3600
    at_peak = (hours >= 18) & (hours < 21)
    level = np.where(at_peak, 1.0, np.random.default_rng(0).uniform(0.15, 0.45, (3, slots)))
    shares = np.array(grid["shares"])[:, None] / sum(grid["shares"])
    demand = 1e3 * grid["kw"] * shares * level * (1 + 1j * np.tan(np.arccos(grid["pf"])))
    transformer, line = (0.012 + 0.038j) * 160 / grid["kva"], (31.5 / grid["mm2"] + 0.23j) * grid["radius_m"] / 1e3
    end = grid["source_v"] * ROTATION
    for _ in range(200):
        amps = np.conj(demand / end)
        outlet = grid["source_v"] * ROTATION - transformer * amps
        end = outlet - line * (amps + amps.sum(axis=0))
    power = (outlet * np.conj(amps)).sum(axis=0) / 1e3
    means_a, peak_pct = abs(amps).mean(axis=1), 100 * abs(power).max() / grid["kva"]
    times = np.datetime64("2026-06-01", "s") + np.arange(slots) * np.timedelta64(step_s, "s")
    return Case(
        "1",
        Clock(times, step_s),
        abs(outlet).astype(np.float32),
        (abs(outlet) < 198) & at_peak,
        abs(amps).astype(np.float32),
        power.real.astype(np.float32),
        power.imag.astype(np.float32),
        np.array(["a", "b", "c"], object),
        np.arange(3),
        abs(end).astype(np.float32),
        (abs(end) < 198) & at_peak,
        Nameplate(grid["kva"], 50, 0, grid["radius_m"], nan, grid["mm2"]),
        Load(peak_pct, peak_pct, 0, 100 * np.ptp(means_a) / means_a.max(), power.real.sum() / abs(power.sum())),
    )


def diagnosis(case, method=Method.EVIDENCE, limits=None, norms=NORMS):
    return diagnose([case], norms, limits or Limits(), method, None)[0]


# The defect, and what the same 台区 is once that is mended.
DEFECTS = {
    Cause.OUTLET: ({"source_v": 212}, {"source_v": 230}),
    Cause.REACTIVE: ({"pf": 0.7}, {"pf": 0.95}),
    Cause.IMBALANCE: ({"shares": (1, 1.6, 1)}, {"shares": (1, 1, 1)}),
    Cause.OVERLOAD: ({"kw": 130, "radius_m": 300}, {"kw": 60}),
    Cause.CAPACITY: ({"kva": 40}, {"kva": 130}),
    Cause.RADIUS: ({"radius_m": 800}, {"radius_m": 300}),
    Cause.TRUNK: ({"mm2": 35}, {"mm2": 120}),
}


@pytest.mark.parametrize("cause", list(Cause))
def test_gains_are_near_those_of_really_mending(cause):
    defect, mending = DEFECTS[cause]
    case, mended = circuit(**defect), circuit(**{**defect, **mending})
    finding = diagnosis(case).findings[cause]
    assert finding.holds
    assert finding.gain_v == pytest.approx((mended.customer_v - case.customer_v)[case.customer_low].mean(), rel=0.15)


@pytest.mark.parametrize("method", list(Method))
@pytest.mark.parametrize("cause", list(Cause))
@pytest.mark.parametrize("step_s", [300, 3600])
def test_a_single_defect_is_named(cause, method, step_s):
    assert diagnosis(circuit(step_s, **DEFECTS[cause][0]), method).main is cause


def test_the_larger_of_two_defects_is_the_main_one():
    long, thin = diagnosis(circuit(kw=40, radius_m=1100, mm2=50)), diagnosis(circuit(kw=40, radius_m=520, mm2=25))
    assert (long.main, long.others) == (Cause.RADIUS, (Cause.TRUNK,))
    assert (thin.main, thin.others) == (Cause.TRUNK, (Cause.RADIUS,))


def test_the_volts_are_accounted_for():
    case = circuit(source_v=224, radius_m=520)
    drops = diagnosis(case).drops
    assert drops.source_v == pytest.approx(224, abs=0.2)
    assert drops.line_v == pytest.approx((case.outlet_v - case.customer_v)[case.customer_v < 198].mean(), abs=0.01)
    assert drops.source_v - drops.transformer_v - drops.line_v == pytest.approx(drops.low_v)
    assert drops.line_imbalance_v == pytest.approx(0, abs=0.1)


def test_the_source_is_found_without_the_capacity():
    case = replace(circuit(source_v=215, kva=50), nameplate=Nameplate())
    assert diagnosis(case).drops.source_v == pytest.approx(215, abs=1)


def test_values_at_their_limits_are_sound_and_limits_are_the_users():
    case = circuit(source_v=205, kva=100, radius_m=500, mm2=70)
    assert diagnosis(case).others == ()
    assert diagnosis(case, limits=Limits(radius_m=400, trunk_mm2=95)).others == (Cause.RADIUS, Cause.TRUNK)


@pytest.mark.parametrize("stated", [0, UNKNOWN_PHASE])
def test_a_wrong_or_missing_phase_is_read_from_the_currents(stated):
    case = circuit(shares=(1, 1.6, 1))
    drops, found = diagnosis(case).drops, diagnosis(replace(case, customer_phases=np.full(3, stated))).drops
    assert found.line_v == pytest.approx(drops.line_v)
    assert found.line_imbalance_v == pytest.approx(drops.line_imbalance_v, rel=0.15)


@pytest.mark.parametrize("method", list(Method))
def test_a_cause_that_the_data_cannot_show_is_not_named(method):
    found = diagnosis(replace(circuit(radius_m=800), nameplate=Nameplate(130, 50)), method)
    assert found.main is None
    assert found.findings[Cause.RADIUS].holds is None and isnan(found.findings[Cause.RADIUS].gain_v)
    assert found.findings[Cause.IMBALANCE].holds is False


@pytest.mark.parametrize("method", list(Method))
def test_no_cause_is_named_when_all_is_well_within_limits(method):
    """A bad joint: the drop is there, and none of the seven explains it."""
    case = circuit(radius_m=800)
    assert diagnosis(replace(case, nameplate=replace(case.nameplate, radius_m=250, trunk_mm2=120)), method).main is None


@pytest.mark.parametrize("method", list(Method))
def test_customer_voltages_alone_show_a_low_source(method):
    case = circuit(source_v=205)
    blank = {name: getattr(case, name) * nan for name in ("outlet_v", "current_a", "power_kw", "reactive_kvar")}
    found = diagnosis(replace(case, **blank, outlet_low=case.outlet_low & False, load=Load()), method)
    assert found.main is Cause.OUTLET and isnan(found.drops.line_v)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_any_mix_of_gaps_zeros_and_absent_channels_gives_a_sound_answer(seed):
    rng = np.random.default_rng(seed)
    case = circuit(source_v=rng.uniform(195, 215))

    def spoil(values, zero=True):
        spoilt = np.where(rng.random(values.shape) < rng.choice([0, 0.5, 1]), np.float32(nan), values)
        return spoilt * rng.choice([1, 1, 0, -1]).astype(np.float32) if zero else spoilt

    outlet_v = spoil(case.outlet_v, zero=False)
    case = replace(
        case,
        outlet_v=outlet_v,
        outlet_low=case.outlet_low & ~np.isnan(outlet_v),
        current_a=abs(spoil(case.current_a)),
        power_kw=spoil(case.power_kw),
        reactive_kvar=spoil(case.reactive_kvar),
        nameplate=Nameplate(*(rng.choice([value, nan]) for value in vars(case.nameplate).values())),
        load=Load(*(rng.choice([value, nan, 0]) for value in vars(case.load).values())),
    )
    found = diagnosis(case, Method.BOTH, norms=replace(NORMS, household_kw=rng.choice([1.2, nan])))
    assert sum(finding.probability for finding in found.findings.values()) == pytest.approx(1)
    assert not any(finding.gain_v < 0 or finding.gain_v > 100 for finding in found.findings.values())
    assert found.main is None or found.findings[found.main].holds is not None
