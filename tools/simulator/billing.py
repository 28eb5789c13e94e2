"""A 台区's daily energy accounts, and the faults that are planted in them."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.random import Generator

from core import columns as col
from core.arrays import Floats
from tools.simulator.area import Area
from tools.simulator.weather import SLOT_H, SLOTS

METER_KW = 0.0012


class LossState(StrEnum):
    NORMAL = "正常"
    NON_TECHNICAL = "非技术损耗"
    NEGATIVE = "负损"
    UNCOMPUTABLE = "不可算"


class Theft(StrEnum):
    """How customer 0 takes energy."""

    PARTIAL = "少计"  # the meter records a fixed share
    STOPPED = "归零"  # the meter records nothing from some day on
    UNMETERED = "无表"  # there is no meter, so no customer to find


@dataclass(frozen=True)
class Fault:
    state: LossState
    theft: Theft | None = None
    first_share: float = 0.0  # of the 台区's energy that the thief uses


@dataclass(frozen=True, eq=False)
class Accounts:
    daily: dict[str, Floats]  # the columns of the line-loss table
    recorded: Floats  # customer x day: the share of the energy used that the meter shows
    technical_loss_pct: float


def draw_fault(rng: Generator, theft_share: float) -> Fault:
    chance = rng.random()
    if chance < theft_share:
        theft = list(Theft)[rng.choice(3, p=[0.5, 0.3, 0.2])]
        return Fault(
            LossState.NON_TECHNICAL, theft, rng.uniform(0.05, 0.14) * (1.0 if theft is Theft.UNMETERED else 1.6)
        )
    if chance > 0.98:
        return Fault(LossState.UNCOMPUTABLE)
    return Fault(LossState.NEGATIVE if chance > 0.955 else LossState.NORMAL)


def by_day(values: Floats) -> Floats:
    return values.reshape(*values.shape[:-1], -1, SLOTS)


def daily_kwh(power_kw: Floats) -> Floats:
    return by_day(power_kw).sum(axis=-1).astype(float) * SLOT_H


def keep_accounts(rng: Generator, area: Area, fault: Fault) -> Accounts:
    grid, flow = area.grid, area.flow
    used_kwh = daily_kwh(grid.loads_kw) * grid.load_scale
    recorded = _recorded_shares(rng, fault.theft, used_kwh.shape)
    pv_kwh = daily_kwh(grid.sunshine) * grid.pv_kw.sum()
    loss_kw = flow.loss_kw + METER_KW * len(used_kwh)
    master_kw = grid.loads_kw.sum(axis=0) * grid.load_scale - grid.sunshine * grid.pv_kw.sum() + loss_kw
    forward_kwh, reverse_kwh = daily_kwh(np.maximum(master_kw, 0)), daily_kwh(np.maximum(-master_kw, 0))
    technical_loss_pct = 100 * daily_kwh(loss_kw).sum() / (forward_kwh + pv_kwh).sum()

    # Meters are read a few minutes apart, which moves a little energy between days.
    forward_kwh *= 1 + rng.normal(0, 0.001) + rng.normal(0, 0.003, len(pv_kwh))
    supply_kwh = forward_kwh + pv_kwh
    sales_kwh = (used_kwh * recorded).sum(axis=0) + reverse_kwh
    if fault.state is LossState.NEGATIVE:
        # A neighbour's customers are booked here.
        sales_kwh *= supply_kwh.sum() / sales_kwh.sum() * rng.uniform(1.004, 1.1)
    if fault.state is LossState.UNCOMPUTABLE:
        forward_kwh = supply_kwh = np.full(len(pv_kwh), np.nan)
    currents_a = by_day(flow.current_a).mean(axis=2)
    active_kwh = daily_kwh(np.abs(master_kw))
    daily = {
        col.SUPPLY_KWH: supply_kwh,
        col.SALES_KWH: sales_kwh,
        col.LOSS_PCT: 100 * (1 - sales_kwh.round(2) / supply_kwh.round(2)),
        col.MASTER_FORWARD_KWH: forward_kwh,
        col.MASTER_REVERSE_KWH: reverse_kwh,
        col.PV_GENERATED_KWH: pv_kwh,
        col.HEAD_VOLTAGE_V: by_day(flow.outlet_v).mean(axis=(0, 2)),
        col.END_VOLTAGE_V: by_day(flow.customer_v).min(axis=(0, 2)),
        col.MASTER_POWER_FACTOR: active_kwh / np.hypot(active_kwh, daily_kwh(flow.reactive_kvar)),
        col.IMBALANCE_PCT: 100 * np.ptp(currents_a, axis=0) / currents_a.max(axis=0),
    }
    return Accounts({name: values.round(2) for name, values in daily.items()}, recorded, technical_loss_pct)


def _recorded_shares(rng: Generator, theft: Theft | None, shape: tuple[int, ...]) -> Floats:
    recorded = np.ones(shape)
    if theft is Theft.PARTIAL:
        recorded[0] = rng.uniform(0.2, 0.5)
    elif theft is Theft.STOPPED:
        recorded[0, int(shape[1] * rng.uniform(0.2, 0.5)) :] = 0
    elif theft is Theft.UNMETERED:
        recorded[0] = 0
    return recorded
