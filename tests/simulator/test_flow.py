"""The power flow against a sweep over explicit phase and neutral conductors."""

from dataclasses import replace

import numpy as np
import pytest

from core.analyses.voltage.diagnosis import Cause
from tools.simulator.area import draw_area, draw_setting
from tools.simulator.design import mend
from tools.simulator.flow import THREE_PHASE, solve, span_impedances_ohm

ROTATION = np.exp(-2j * np.pi / 3 * np.arange(3))


def area_with(seed, *defects):
    rng = np.random.default_rng(seed)
    setting = draw_setting(rng, np.array([False]))
    return draw_area(rng, setting, defects), setting.style


def sweep(grid, reading):
    """Phase-to-neutral voltages at each node, and the currents and power leaving the transformer."""
    feeder = grid.feeder
    demand = np.zeros((len(feeder.parents) + 1, 3), complex)
    tan_phi = np.tan(np.arccos(grid.power_factor))
    for customer, (node, phase) in enumerate(zip(feeder.nodes, grid.phases, strict=True)):
        load = 1e3 * grid.loads_kw[customer, reading] * grid.load_scale
        load *= 1 + 1j * tan_phi * grid.reactive_spread[customer]
        demand[node] += load / 3 if phase == THREE_PHASE else load * np.eye(3)[phase]
        demand[node] -= 1e3 * grid.pv_kw[customer] * grid.sunshine[reading] / 3
    conductor, neutral = span_impedances_ohm(grid)
    transformer = grid.transformer_pu * 400**2 / (1e3 * grid.capacity_kva)
    volts = np.tile(grid.source_v[reading] * ROTATION, (len(demand), 1))
    for _ in range(100):
        amps = np.conj(demand / volts)
        for span in reversed(range(len(feeder.parents))):
            amps[feeder.parents[span]] += amps[span + 1]
        zero_sequence = (grid.zero_sequence_ratio - 1) * amps[0].mean()
        volts[0] = grid.source_v[reading] * ROTATION - transformer * (amps[0] + zero_sequence)
        for span, parent in enumerate(feeder.parents):
            volts[span + 1] = volts[parent] - conductor[span] * amps[span + 1] - neutral[span] * amps[span + 1].sum()
    return abs(volts), abs(amps[0]), (volts[0] * np.conj(amps[0])).sum() / 1e3


@pytest.mark.parametrize(("seed", "defect"), list(enumerate(Cause)))
def test_agrees_with_a_four_wire_sweep(seed, defect):
    area, _ = area_with(seed, defect)
    grid = replace(area.grid, feeder=replace(area.grid.feeder, spur_ohm=0 * area.grid.feeder.spur_ohm))
    if seed % 2:
        grid = replace(grid, zero_sequence_ratio=2.0)
    readings = np.array([50, area.flow.power_kw.argmax()])
    flow = solve(grid, area.watched, readings)
    for column, reading in enumerate(readings):
        volts, amps, power = sweep(grid, reading)
        assert flow.outlet_v[:, column] == pytest.approx(volts[0], abs=0.02)
        watched_v = volts[grid.feeder.nodes[area.watched], grid.phases[area.watched]]
        assert flow.customer_v[:, column] == pytest.approx(watched_v, abs=0.03)
        assert flow.current_a[:, column] == pytest.approx(amps, rel=2e-3, abs=0.05)
        assert flow.power_kw[column] + 1j * flow.reactive_kvar[column] == pytest.approx(power, rel=2e-3, abs=0.02)


@pytest.mark.parametrize("defect", list(Cause))
def test_mending_a_defect_lifts_the_worst_voltage(defect):
    area, style = area_with(20, defect)
    mended = solve(mend(area.grid, area.sound, style, defect), area.watched)
    assert mended.customer_v.min() > area.flow.customer_v.min() + 0.5
