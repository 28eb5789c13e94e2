"""Line loss as the trade assesses it: supply, sales, rates over a period, and their classes."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
import pandas as pd

from core import columns as c
from core.arrays import Bools, Floats, Ints, Texts, Times

# Far below any meter's resolution, and far above rounding error: 100 -> 90 is exactly 10 %.
_RATE_DECIMALS = 9


class Verdict(StrEnum):
    NORMAL = "正常"
    HIGH = "高损"
    NEGATIVE = "负损"
    UNKNOWN = "不可算"


@dataclass(frozen=True, eq=False)
class Balance:
    """Energy in and out, with one entry per row of the loss table. NaN is a missing reading."""

    ids: Texts  # sorted and unique
    area: Ints  # each row's position in ids
    periods: Times | None  # datetime64[D] or [M]; None where the table has no dates
    supply_kwh: Floats
    sales_kwh: Floats
    derivations: tuple[str, ...] = ()  # the formulas that stood in for absent columns

    @cached_property
    def complete(self) -> Bools:
        """Rows with both readings. A negative energy is no reading."""
        return (self.supply_kwh >= 0) & (self.sales_kwh >= 0) & np.isfinite(self.supply_kwh + self.sales_kwh)

    @cached_property
    def lost_kwh(self) -> Floats:
        return np.where(self.complete, self.supply_kwh - self.sales_kwh, np.nan)

    @property
    def is_daily(self) -> bool:
        return self.periods is not None and np.datetime_data(self.periods.dtype)[0] == "D"

    def count(self, rows: Bools) -> Ints:
        """For each 台区, how many of its rows are marked."""
        return np.bincount(self.area[rows], minlength=len(self.ids))

    def total(self, values: Floats, rows: Bools) -> Floats:
        """For each 台区, the sum over its marked rows; NaN where it has none."""
        sums = np.bincount(self.area[rows], values[rows], len(self.ids))
        return np.where(self.count(rows) > 0, sums, np.nan)


@dataclass(frozen=True, eq=False)
class DailyLoss:
    """台区 x day. Both arrays are NaN on a day that lacks either reading."""

    ids: Texts
    days: Times  # the days that occur in the table, ascending
    supply_kwh: Floats
    lost_kwh: Floats

    @property
    def rate_pct(self) -> Floats:
        return rate_pct(self.lost_kwh, self.supply_kwh)


def rate_pct(lost_kwh: Floats, supply_kwh: Floats) -> Floats:
    """NaN without supply. For a period or a group, pass the sums: a mean of rates is wrong."""
    return np.round(100 * lost_kwh / np.where(supply_kwh > 0, supply_kwh, np.nan), _RATE_DECIMALS) + 0.0


def verdicts(rates_pct: Floats, low_pct: float, high_pct: float) -> Texts:
    """Both limits count as normal."""
    classes = np.select([np.isnan(rates_pct), rates_pct > high_pct, rates_pct < low_pct], [3, 1, 2])
    return np.array([verdict.value for verdict in Verdict], dtype=object)[classes]


def balance_of(loss: pd.DataFrame, other_ids: Texts | None = None) -> Balance:
    """`other_ids` are 台区 to list even though the table has no row for them."""
    area, listed = pd.factorize(loss[c.AREA_ID])
    ids = np.array(sorted({*listed, *(() if other_ids is None else other_ids)}), dtype=object)
    periods = None
    if c.DATE in loss or c.MONTH in loss:
        column, unit = (c.DATE, "D") if c.DATE in loss else (c.MONTH, "M")
        periods = loss[column].to_numpy().astype(f"datetime64[{unit}]")
    return Balance(ids, pd.Index(ids).get_indexer(listed)[area], periods, *_energies(loss, area))


def daily_loss(loss: pd.DataFrame) -> DailyLoss | None:
    """None unless the table has a row per day."""
    balance = balance_of(loss)
    if balance.periods is None or not balance.is_daily:
        return None
    days = np.unique(balance.periods[~np.isnat(balance.periods)])
    rows = balance.complete & ~np.isnat(balance.periods)
    supply_kwh, lost_kwh = np.full((2, len(balance.ids), len(days)), np.nan)
    cells = balance.area[rows], np.searchsorted(days, balance.periods[rows])
    supply_kwh[cells], lost_kwh[cells] = balance.supply_kwh[rows], balance.lost_kwh[rows]
    return DailyLoss(balance.ids, days, supply_kwh, lost_kwh)


def numbers(frame: pd.DataFrame, name: str) -> Floats:
    """A column, or NaN throughout if the frame lacks it."""
    return frame[name].to_numpy(np.float64) if name in frame else np.full(len(frame), np.nan)


def _energies(loss: pd.DataFrame, area: Ints) -> tuple[Floats, Floats, tuple[str, ...]]:
    """Given supply and sales already include PV. Only absent columns are derived: a blank cell stays blank."""
    supply, sales = numbers(loss, c.SUPPLY_KWH), numbers(loss, c.SALES_KWH)
    derivations = []

    def absent(values: Floats) -> bool:
        return bool(np.isnan(values).all())

    def first_of(values: Floats, formulas: dict[str, Floats]) -> Floats:
        for formula, derived in formulas.items():
            if absent(values) and not absent(derived):
                derivations.append(formula)
                return derived
        return values

    forward, reverse = numbers(loss, c.MASTER_FORWARD_KWH), numbers(loss, c.MASTER_REVERSE_KWH)
    fed_in, used = numbers(loss, c.PV_FED_IN_KWH), numbers(loss, c.CUSTOMER_USE_KWH)
    lost, kept = numbers(loss, c.LOSS_KWH), 1 - numbers(loss, c.LOSS_PCT) / 100
    # Generation is not feed-in, so it never stands in for it. It only shows which 台区 have PV.
    signs = (reverse, fed_in, numbers(loss, c.PV_GENERATED_KWH), numbers(loss, c.PV_CUSTOMERS))
    has_pv = np.isin(area, area[(np.array(signs) > 0).any(axis=0)])
    fed_in, reverse = (np.where(np.isnan(values) & ~has_pv, 0, values) for values in (fed_in, reverse))

    supply = first_of(
        supply,
        {
            "供电量 = 售电量 + 损耗电量": sales + lost,
            "供电量 = 总表正向有功电量 + 光伏上网电量": forward + fed_in,
            "供电量 = 售电量 ÷ (1 - 线损率)": sales / np.where(kept > 0, kept, np.nan),
        },
    )
    sales = first_of(
        sales,
        {
            "售电量 = 供电量 - 损耗电量": supply - lost,
            "售电量 = 用户用电量 + 总表反向有功电量": used + reverse,
            "售电量 = 供电量 × (1 - 线损率)": supply * kept,
        },
    )
    return supply, sales, tuple(derivations)
