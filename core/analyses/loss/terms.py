"""The physical model's inputs: factors put into the form in which they act on loss.

Loss in the lines is a product (current squared, times length, over section...), so sizes enter as logarithms.
"""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.analyses.loss import names as n
from core.analyses.loss.assessment import Assessment
from core.analyses.loss.factors import Factors
from core.arrays import Floats
from core.measures import loss_curves

METERS_PER_KWH = "户均电量"  # the logarithm of meters per daily kWh; users know its inverse
_SIZES = (n.SUPPLY, n.CUSTOMERS, n.RADIUS, n.LENGTH, n.TRUNK, n.CAPACITY, n.HEAD_VOLTAGE, n.POWER_FACTOR)
_SHARES_OF = {n.PV_GENERATED: n.SUPPLY, n.FED_IN: n.SUPPLY, n.REVERSE: n.SUPPLY, n.PV_CUSTOMERS: n.CUSTOMERS}
_VOLTAGE_NOISE_V = 0.5
_LEAST_DAYS = 7
_USUAL_TRUNK_MM2 = 70.0


def physical_terms(assessment: Assessment, factors: Factors, curves: pd.DataFrame) -> pd.DataFrame:
    """A row per 台区. A term is NaN where what it is made from is missing."""
    blank = np.full(len(assessment.ids), np.nan)
    given = defaultdict(lambda: blank, {name: factors.values[name].to_numpy() for name in factors.inputs})
    if n.SUPPLY not in factors.inputs:
        given[n.SUPPLY] = given[n.FORWARD] + np.nan_to_num(given[n.PV_GENERATED])
    rows = _rows(assessment, factors)
    drop_v = drop_of(given)
    with np.errstate(all="ignore"):
        terms = {name: np.log(given[name]) for name in _SIZES}
        terms |= {name: given[name] / given[whole] for name, whole in _SHARES_OF.items()}
        terms |= {
            METERS_PER_KWH: terms[n.CUSTOMERS] - terms[n.SUPPLY],
            n.DROP: _log_volts(drop_v),
            n.IMBALANCE: given[n.IMBALANCE],
            "中性线损耗": given[n.IMBALANCE] ** 2,
            # Reactive current drops volts across the reactance without losing energy, the more so on thick wire.
            "无功压降": np.log(1 / given[n.POWER_FACTOR] ** 2 - 0.95) * (terms[n.TRUNK] - np.log(_USUAL_TRUNK_MM2)),
        }
        terms |= _day_to_day(assessment, rows)
        # Other factors keep their own form, as does one that lacks the partner it is combined with.
        combined = {n.FORWARD: n.SUPPLY, n.END_VOLTAGE: n.DROP}
        for name in factors.inputs:
            if not np.isfinite(terms.get(combined.get(name, name), blank)).any():
                terms[f"{name}（原值）" if name in (*terms, *combined) else name] = given[name]
        for name in curves.columns:
            values = curves[name].reindex(pd.Index(assessment.ids)).to_numpy()
            is_volts = name in (loss_curves.CUSTOMER_DROP_V, loss_curves.LEAST_DROP_V, loss_curves.EQUIVALENT_DROP_V)
            is_size = name != loss_curves.DROP_COUPLING
            terms[name] = _log_volts(values) if is_volts else np.log(values) if is_size else values
    return pd.DataFrame(terms).replace([np.inf, -np.inf], np.nan).dropna(axis=1, how="all")


def daily_drivers(assessment: Assessment, factors: Factors) -> Floats:
    """Row x 3: how each row's supply, voltage drop and PV share differ from its 台区's usual; 0 where unknown."""
    rows = _rows(assessment, factors)
    with np.errstate(all="ignore"):
        drivers = [np.log(rows[n.SUPPLY]), _log_volts(drop_of(rows)), rows[n.PV_GENERATED] / rows[n.SUPPLY]]
        offsets = np.column_stack([values - assessment.mean(values)[assessment.balance.area] for values in drivers])
    return np.clip(np.nan_to_num(offsets, posinf=0, neginf=0), -1.5, 1.5)


def drop_of(given: Mapping[str, Floats]) -> Floats:
    """Volts lost between the outlet and the far end."""
    return np.where(np.isnan(given[n.DROP]), given[n.HEAD_VOLTAGE] - given[n.END_VOLTAGE], given[n.DROP])


def _rows(assessment: Assessment, factors: Factors) -> Mapping[str, Floats]:
    blank = np.full(len(assessment.loss), np.nan)
    return defaultdict(lambda: blank, factors.by_row)


def _log_volts(volts: Floats) -> Floats:
    # PV can lift the far end above the outlet, and that current heats the wire just the same.
    return np.log(np.abs(volts) + _VOLTAGE_NOISE_V)


def _day_to_day(assessment: Assessment, rows: Mapping[str, Floats]) -> dict[str, Floats]:
    """A drop that jumps about by itself comes from a few far customers, and costs less than one that follows supply."""
    if not assessment.balance.is_daily:
        return {}

    def covariance(one: Floats, other: Floats) -> Floats:
        known = np.isfinite(one + other)
        one, other = np.where(known, one, np.nan), np.where(known, other, np.nan)
        products = assessment.mean(one * other) - assessment.mean(one) * assessment.mean(other)
        return np.where(assessment.balance.count(known & assessment.counted) >= _LEAST_DAYS, products, np.nan)

    supply, drop, imbalance = np.log(rows[n.SUPPLY]), _log_volts(drop_of(rows)), rows[n.IMBALANCE]
    supply_spread, drop_spread, imbalance_spread = (
        np.sqrt(np.abs(covariance(values, values))) for values in (supply, drop, imbalance)
    )
    least = 0.01
    return {
        "供电量的日间波动": np.log(supply_spread + least),
        "压降的日间波动": np.log(drop_spread + least),
        "不平衡度的日间波动": imbalance_spread,
        "压降随供电量的变化": covariance(supply, drop) / ((supply_spread + least) * (drop_spread + least)),
    }
