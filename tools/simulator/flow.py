"""One 台区 as a four-wire network, solved by power-grid-model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from power_grid_model import CalculationMethod, ComponentType, DatasetType, PowerGridModel, initialize_array

from core.arrays import Array, Floats, Ints
from tools.simulator.feeder import Feeder

RATED_V = 230.94  # a 400 V winding, phase to neutral
ALUMINIUM_OHM_MM2_KM = 31.5  # stranded, at working temperature
THREE_PHASE = 3


@dataclass(frozen=True, eq=False)
class Grid:
    """Everything that the voltages depend on."""

    feeder: Feeder
    radius_m: float
    trunk_mm2: int
    lateral_mm2: int | None
    reactance_ohm_km: float
    neutral_ratio: float
    capacity_kva: int
    transformer_pu: complex
    zero_sequence_ratio: float
    source_v: Floats  # no-load, at each reading
    phases: Ints  # of each customer: 0, 1, 2 or THREE_PHASE
    loads_kw: Floats  # customer x reading, before load_scale
    load_scale: float
    power_factor: float
    reactive_spread: Floats  # each customer's tan φ over the 台区's
    pv_kw: Floats  # each customer's rating; PV feeds all three phases
    sunshine: Floats


@dataclass(frozen=True, eq=False)
class Flow:
    """Readings run along the last axis."""

    outlet_v: Floats  # phase x reading
    current_a: Floats
    power_kw: Floats
    reactive_kvar: Floats
    customer_v: Floats  # watched customer x reading
    loss_kw: Floats  # in lines and spurs


def solve(grid: Grid, watched: Ints, readings: Ints | slice = slice(None)) -> Flow:
    """Raises PowerGridError where the voltage collapses."""
    loads_kw = grid.loads_kw[:, readings] * np.float32(grid.load_scale)
    tan_phi = np.tan(np.arccos(grid.power_factor)) * grid.reactive_spread
    shares = np.where(grid.phases[:, None] == THREE_PHASE, 1 / 3, grid.phases[:, None] == np.arange(3))
    spans, steps = len(grid.feeder.parents), loads_kw.shape[1]
    at_node = grid.feeder.nodes[:, None] == np.arange(1, spans + 1)
    placing = (1e3 * at_node[:, :, None] * shares[:, None, :]).reshape(len(shares), -1).astype(np.float32)
    pv_w = grid.sunshine[readings, None, None] * (1e3 / 3 * grid.pv_kw @ at_node)[:, None]
    p_w = (loads_kw.T @ placing).reshape(steps, spans, 3) - pv_w
    q_var = (loads_kw.T @ (placing * tan_phi[:, None].astype(np.float32))).reshape(steps, spans, 3).astype(float)
    update: Any = {
        ComponentType.asym_load: {"p_specified": p_w, "q_specified": q_var},
        ComponentType.source: {"u_ref": grid.source_v[readings, None] / RATED_V},
    }
    outputs: Any = {ComponentType.node: ["u"], ComponentType.source: ["i", "p", "q"]}
    solved: Any = _model(grid).calculate_power_flow(
        symmetric=False,
        # Newton-Raphson fails on heavily unbalanced feeders, and this method factorises only once.
        calculation_method=CalculationMethod.iterative_current,
        error_tolerance=2e-5,
        max_iterations=40,
        update_data=update,
        output_component_types=outputs,
    )
    node_v, source = solved[ComponentType.node]["u"], solved[ComponentType.source]
    power_kw = source["p"][:, 0].sum(axis=1) / 1e3
    # A balanced customer's current is a third as large, and none of it returns.
    spur_ohm = grid.feeder.spur_ohm / np.where(grid.phases == THREE_PHASE, 6, 1)
    pole_v = node_v[:, grid.feeder.nodes[watched], grid.phases[watched] % THREE_PHASE].T
    spur_loss_kw = 1e3 * (spur_ohm * (1 + tan_phi**2)) @ loads_kw**2 / node_v.mean(axis=(1, 2)) ** 2
    return Flow(
        outlet_v=node_v[:, 0].T,
        current_a=source["i"][:, 0].T,
        power_kw=power_kw,
        reactive_kvar=source["q"][:, 0].sum(axis=1) / 1e3,
        customer_v=pole_v - spur_ohm[watched, None] * 1e3 * loads_kw[watched] / pole_v,
        loss_kw=power_kw - p_w.sum(axis=(1, 2)) / 1e3 + spur_loss_kw,
    )


def span_impedances_ohm(grid: Grid) -> tuple[Array, Array]:
    """Of one phase conductor and of the neutral."""
    lateral_mm2 = min(grid.lateral_mm2 or grid.trunk_mm2, grid.trunk_mm2)
    length_km = grid.feeder.lengths * grid.radius_m / 1e3
    resistance = ALUMINIUM_OHM_MM2_KM / np.where(grid.feeder.on_trunk, grid.trunk_mm2, lateral_mm2) * length_km
    reactance = grid.reactance_ohm_km * length_km
    return resistance + 1j * reactance, grid.neutral_ratio * resistance + 1j * reactance


def _model(grid: Grid) -> PowerGridModel:
    spans = len(grid.feeder.parents)
    ends = np.arange(1, spans + 1)
    phase, neutral = span_impedances_ohm(grid)
    # With the neutral earthed only at the transformer, Z0 = Z + 3 Zn makes node voltages phase-to-neutral ones.
    zero = phase + 3 * neutral
    columns: dict[ComponentType, dict[str, Any]] = {
        ComponentType.node: {"id": np.arange(spans + 1), "u_rated": RATED_V * np.sqrt(3)},
        ComponentType.line: {
            "id": 100 + ends,
            "from_node": grid.feeder.parents,
            "to_node": ends,
            "from_status": 1,
            "to_status": 1,
            "r1": phase.real,
            "x1": phase.imag,
            "r0": zero.real,
            "x0": zero.imag,
            **dict.fromkeys(("c1", "c0", "tan1", "tan0"), 0),
        },
        ComponentType.asym_load: {"id": 200 + ends, "node": ends, "status": 1, "type": 0},
        # The transformer is the source's own impedance, so node 0 is where the master meter sits.
        ComponentType.source: {
            "id": [300],
            "node": 0,
            "status": 1,
            "u_ref": 1.0,
            "z01_ratio": grid.zero_sequence_ratio,
            "sk": 1e3 * grid.capacity_kva / abs(grid.transformer_pu),
            "rx_ratio": grid.transformer_pu.real / grid.transformer_pu.imag,
        },
    }
    data: Any = {}
    for component, values in columns.items():
        data[component] = initialize_array(DatasetType.input, component, len(values["id"]))
        for name, value in values.items():
            data[component][name] = value
    return PowerGridModel(data)
