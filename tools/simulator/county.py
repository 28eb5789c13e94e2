"""A whole simulated county: the tables that its systems would export, and the true answers."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from core import columns as col
from core.arrays import Array, Floats
from core.curves import DAY_S, Channel, Clock, Curves, Level
from core.tables import Tables
from tools.simulator.area import Answer, Area, Setting, draw_area, draw_defects, draw_setting, find_answer
from tools.simulator.billing import Accounts, Fault, Theft, daily_kwh, draw_fault, keep_accounts
from tools.simulator.flow import THREE_PHASE
from tools.simulator.households import HABITS
from tools.simulator.weather import SLOT_H, SLOTS

START = np.datetime64("2026-06-01")
STEP_S = DAY_S // SLOTS
AREAS_PER_LINE = 14
LINES_PER_STATION = 4
INTERVAL_CUSTOMERS_EACH = 10
PLACES = ("城关", "青山", "柳河", "石桥", "白沙", "双龙", "杨湾", "东坪", "南溪", "西岭", "北塘", "新桥")
VILLAGES = "张李王刘陈赵周吴孙何郭马罗高"

# Columns of the answers
TECHNICAL_LOSS_PCT = "技术线损率(%)"
LOSS_STATE = "线损状态"
LOW = "低电压"
DEFECTS = "全部缺陷"
MAIN_GAIN_V = "主因抬升(V)"
SECOND_GAIN_V = "次因抬升(V)"
THEFT = "窃电方式"
STOLEN_KWH = "少计电量(kWh)"


@dataclass(frozen=True)
class Plan:
    areas: int = 150
    days: int = 30
    curve_days: int = 7  # the last days, for which there are transformer and voltage curves
    defect_share: float = 0.6  # of 台区; about half of these have low voltage
    theft_share: float = 0.08
    energy_areas: int | None = None  # the first 台区, whose customers have daily energy; None: all
    interval_customers: int = 0  # from the last 台区; they have 15-minute energy in place of daily
    interval_days: int = 7


@dataclass(frozen=True, eq=False)
class County:
    tables: Tables
    key: pd.DataFrame  # a row per 台区
    thefts: pd.DataFrame  # a row per theft; CUSTOMER_ID is "" where there is no meter
    low_customers: tuple[str, ...]
    habits: dict[str, str]  # of the customers with 15-minute energy


class _Gatherer:
    """Collects objects' curves one by one."""

    def __init__(self, level: Level, clock: Clock) -> None:
        self.level, self.clock = level, clock
        self.ids: list[str] = []
        self.areas: list[str] = []
        self.rows: dict[str, list[tuple[int, Floats]]] = defaultdict(list)

    def add(self, object_id: str, area_id: str, curves: dict[str, Floats]) -> None:
        for name, curve in curves.items():
            self.rows[name].append((len(self.ids), curve[-len(self.clock) :].astype(np.float32)))
        self.ids.append(object_id)
        self.areas.append(area_id)

    def curves(self) -> Curves:
        channels = {
            name: Channel(np.array([row for row, _ in rows]), np.array([curve for _, curve in rows]))
            for name, rows in sorted(self.rows.items())
        }
        areas = np.array(self.areas, object) if self.level is Level.CUSTOMER else None
        return Curves(self.level, np.array(self.ids, object), self.clock, channels, areas)


def simulate_county(seed: int, plan: Plan = Plan()) -> County:
    dates = START + np.arange(plan.days)
    setting = draw_setting(np.random.default_rng([seed, 0]), ~np.is_busday(dates))
    transformers = _Gatherer(Level.AREA, _last_days(plan, plan.curve_days))
    voltages = _Gatherer(Level.CUSTOMER, transformers.clock)
    energy = _Gatherer(Level.CUSTOMER, Clock(dates.astype("datetime64[s]"), DAY_S))
    intervals = _Gatherer(Level.CUSTOMER, _last_days(plan, plan.interval_days))
    ledger, accounts, key, thefts, low_customers, habits = [], [], [], [], [], {}
    for number in range(plan.areas):
        rng = np.random.default_rng([seed, 1, number])
        fault = draw_fault(rng, plan.theft_share)
        area = draw_area(rng, setting, draw_defects(rng) if rng.random() < plan.defect_share else (), fault.first_share)
        books, answer = (
            keep_accounts(rng, area, fault),
            find_answer(area, setting.style, min(plan.curve_days, plan.days)),
        )
        area_id = f"{20_000_001 + number:010d}"
        ids = _customer_ids(rng, area_id, len(area.habits), fault)
        ledger.append(_ledger_row(number, area_id, area, sum(map(bool, ids))))
        accounts.append(books.daily)
        key.append(_key_row(area_id, area, fault, books, answer))
        low_customers += [ids[area.watched[position]] for position in answer.low_customers]

        transformers.add(area_id, area_id, _transformer_curves(area))
        for position in np.argsort(ids[area.watched]):
            customer = area.watched[position]
            name = col.PHASE_VOLTAGES_V[area.grid.phases[customer] % THREE_PHASE]
            voltages.add(ids[customer], area_id, {name: area.metered.customer_v[position]})
        used_kwh = daily_kwh(area.grid.loads_kw) * area.grid.load_scale
        if fault.theft:
            thefts.append((area_id, ids[0], fault.theft.value, round(used_kwh[0] @ (1 - books.recorded[0]), 2)))
        shown_kwh = (used_kwh * books.recorded).round(2)
        with_intervals = plan.interval_customers - INTERVAL_CUSTOMERS_EACH * (plan.areas - 1 - number)
        for rank, customer in enumerate(customer for customer in np.argsort(ids) if ids[customer]):
            if rank < min(with_intervals, INTERVAL_CUSTOMERS_EACH):
                shown = np.repeat(books.recorded[customer], SLOTS) * area.grid.load_scale * SLOT_H
                intervals.add(ids[customer], area_id, {col.ENERGY_KWH: (area.grid.loads_kw[customer] * shown).round(2)})
                habits[ids[customer]] = HABITS[area.habits[customer]]
            elif plan.energy_areas is None or number < plan.energy_areas:
                energy.add(ids[customer], area_id, {col.ENERGY_KWH: shown_kwh[customer]})

    gathered = (transformers, voltages, energy, intervals, _weather(plan, setting))
    tables = Tables(
        ledger=pd.DataFrame(ledger),
        loss=_loss_table(transformers.ids, dates, accounts),
        curves=tuple(gatherer.curves() for gatherer in gathered if gatherer.ids),
    )
    theft_table = pd.DataFrame(thefts, columns=[col.AREA_ID, col.CUSTOMER_ID, THEFT, STOLEN_KWH])
    return County(tables, pd.DataFrame(key), theft_table, tuple(sorted(low_customers)), habits)


def _last_days(plan: Plan, days: int) -> Clock:
    ends_s = np.arange(max(plan.days - days, 0) * DAY_S, plan.days * DAY_S, STEP_S) + STEP_S
    return Clock(START + ends_s.astype("timedelta64[s]"), STEP_S, ends=True)


def _customer_ids(rng: Generator, area_id: str, count: int, fault: Fault) -> Array:
    """Shuffled, so that a number does not give the thief away."""
    ids = np.array([f"{area_id}{number + 1:03d}" for number in rng.permutation(count)], object)
    if fault.theft is Theft.UNMETERED:
        ids[0] = ""
    return ids


def _ledger_row(number: int, area_id: str, area: Area, customers: int) -> dict[str, Any]:
    line, grid = number // AREAS_PER_LINE, area.grid
    station = line // LINES_PER_STATION
    place = f"{PLACES[station % len(PLACES)]}{station // len(PLACES) or ''}"
    return {
        col.STATION: f"{place}供电所",
        col.FEEDER: f"10kV{place}{'一二三四'[line % LINES_PER_STATION]}线",
        col.AREA_ID: area_id,
        col.AREA_NAME: f"{place}{VILLAGES[number % AREAS_PER_LINE]}家村{line % LINES_PER_STATION + 1}#公变",
        col.CAPACITY_KVA: float(grid.capacity_kva),
        col.CUSTOMERS: float(customers),
        col.PV_CUSTOMERS: float(np.count_nonzero(grid.pv_kw)),
        col.RADIUS_M: float(grid.radius_m),
        col.LINE_LENGTH_KM: round(grid.feeder.lengths.sum() * grid.radius_m / 1e3, 2),
        col.TRUNK_MM2: float(grid.trunk_mm2),
    }


def _key_row(area_id: str, area: Area, fault: Fault, books: Accounts, answer: Answer) -> dict[str, Any]:
    gains_v = [*answer.gains_v.values(), 0.0, 0.0]
    return {
        col.AREA_ID: area_id,
        TECHNICAL_LOSS_PCT: round(books.technical_loss_pct, 3),
        LOSS_STATE: fault.state.value,
        LOW: "是" if answer.gains_v else "否",
        col.MAIN_CAUSE: str(next(iter(answer.gains_v), "")),
        DEFECTS: "、".join(answer.gains_v or area.defects),
        MAIN_GAIN_V: round(gains_v[0], 1),
        SECOND_GAIN_V: round(gains_v[1], 1),
    }


def _transformer_curves(area: Area) -> dict[str, Floats]:
    return {
        **dict(zip(col.PHASE_VOLTAGES_V, area.metered.outlet_v, strict=True)),
        **dict(zip(col.PHASE_CURRENTS_A, area.metered.current_a, strict=True)),
        col.POWER_KW: area.metered.power_kw,
        col.REACTIVE_KVAR: area.metered.reactive_kvar,
    }


def _loss_table(area_ids: list[str], dates: Array, accounts: list[dict[str, Floats]]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            col.AREA_ID: np.repeat(area_ids, len(dates)),
            col.DATE: np.tile(dates, len(area_ids)).astype("datetime64[s]"),
            **{name: np.concatenate([daily[name] for daily in accounts]) for name in accounts[0]},
        }
    )


def _weather(plan: Plan, setting: Setting) -> _Gatherer:
    hourly = _Gatherer(Level.OTHER, Clock(START + np.arange(0, plan.days * DAY_S, 3600).astype("timedelta64[s]"), 3600))
    temperature_c, humidity_pct = setting.weather.temperature_c, setting.weather.humidity_pct
    curves = {
        col.TEMPERATURE_C: temperature_c.ravel()[::4].round(1),
        col.HUMIDITY_PCT: humidity_pct.ravel()[::4].round(),
    }
    hourly.add("气象", "", curves)
    return hourly
