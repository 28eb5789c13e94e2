"""One 台区 as the search for causes sees it: cleaned curves on one clock, and what is known of the grid."""

from dataclasses import dataclass
from math import nan

from core.arrays import Bools, Floats, Ints, Texts
from core.curves import Clock


@dataclass(frozen=True)
class Nameplate:
    """Ledger values. NaN is unknown."""

    capacity_kva: float = nan
    customers: float = nan
    pv_customers: float = nan
    radius_m: float = nan
    line_length_km: float = nan
    trunk_mm2: float = nan


@dataclass(frozen=True)
class Load:
    """What monitoring measured over the whole period, so that causes quote the same figures. NaN is unknown."""

    peak_pct: float = nan  # the highest reading of apparent power, against capacity
    sustained_pct: float = nan  # the highest loading that held for Limits.heavy_minutes, drawing from the grid
    heavy_hours: float = nan  # in 重载 events, drawing from the grid
    imbalance_pct: float = nan  # of the mean phase currents
    power_factor: float = nan  # of the energy drawn outside PV hours


@dataclass(frozen=True, eq=False)
class Case:
    """Arrays are float32 over the clock's T slots, which are whole days: T = days x (86,400 / step_s).

    Voltages are on the 220 V base whatever the meter's nominal voltage. Gaps, outages, faulty readings and absent
    channels are NaN, as are currents and powers whose 倍率 is in doubt.
    """

    area_id: str
    clock: Clock
    outlet_v: Floats  # 3 x T; an outlet that states no phase fills all three rows
    outlet_low: Bools  # 3 x T; the readings inside low-voltage events
    current_a: Floats  # 3 x T; magnitudes, on the low-voltage side
    power_kw: Floats  # T; negative when PV feeds back
    reactive_kvar: Floats  # T; from the power factor or U x I where it is not metered
    customer_ids: Texts  # n; a three-phase customer has a row for each phase
    customer_phases: Ints  # n; 0, 1, 2, or -1 where none is stated
    customer_v: Floats  # n x T; customers with and without low voltage
    customer_low: Bools  # n x T
    nameplate: Nameplate
    load: Load
