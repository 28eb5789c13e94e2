"""What a transformer carries: currents and powers from whichever indicators it has, imbalance and power factor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core import columns
from core.arrays import Array, Bools, Floats, Texts
from core.curves import Clock, Curves
from core.measures.clocks import read_on
from core.measures.voltages import BASE_V

INDICATORS = (*columns.PHASE_CURRENTS_A, columns.POWER_KW, *columns.PHASE_POWERS_KW, columns.ENERGY_KWH)
# Transformers are rated at 400 V between phases.
RATED_A_PER_KVA = 1000 / (3**0.5 * 400)
_TURNS_RATIO = 10_000 / 400


@dataclass(frozen=True, eq=False)
class Flows:
    """Arrays are object x time, NaN where unknown."""

    current_a: Floats  # object x phase x time; magnitudes, on the low-voltage side
    power_kw: Floats  # negative when feeding back
    reactive_kvar: Floats
    apparent_kva: Floats
    power_to_ui: Floats  # per object: metered power over U x I, which is near 1 when both carry their 倍率


def read_flows(clock: Clock, sources: Sequence[Curves], ids: Texts, outlet_v: Floats, high_side: Bools) -> Flows:
    """`outlet_v` is object x phase x time on the 220 V base. `high_side` meters sit on the 10 kV side."""
    known = {name for curves in sources for name in curves.channels}

    def read(name: str, *, hourly: bool = False) -> Floats:
        return read_on(clock, sources, ids, name, hourly=hourly)

    def total(name: str, phase_names: Sequence[str]) -> Floats:
        values = read(name)
        return _fill(values, np.sum([read(n) for n in phase_names], axis=0)) if known >= {*phase_names} else values

    power_kw = total(columns.POWER_KW, columns.PHASE_POWERS_KW)
    if columns.ENERGY_KWH in known and _blank(power_kw).any():
        fed_back_kw = read(columns.REVERSE_ENERGY_KWH, hourly=True)
        fed_back_kw[_blank(fed_back_kw)] = 0
        _fill(power_kw, read(columns.ENERGY_KWH, hourly=True) - fed_back_kw)
    reactive_kvar = total(columns.REACTIVE_KVAR, columns.PHASE_REACTIVES_KVAR)
    current_a = np.abs(np.stack([read(name) for name in columns.PHASE_CURRENTS_A], axis=1))
    # A three-wire meter has no B current.
    three_wire = high_side & ~(current_a[:, 1] > 0).any(axis=1)
    current_a[three_wire, 1] = current_a[three_wire][:, ::2].mean(axis=1)
    ui_kva = (np.where(np.isnan(outlet_v), np.float32(BASE_V), outlet_v) * current_a).sum(axis=1) / 1000

    metered_kva = _fill(_magnitude(power_kw, reactive_kvar), np.abs(power_kw))
    both = ~np.isnan(metered_kva + ui_kva)
    power_to_ui = ratio(metered_kva.sum(axis=1, where=both), ui_kva.sum(axis=1, where=both))
    # Currents on the 10 kV side are smaller by the turns ratio, unless the power shows them to be low-side ones.
    stepped = high_side & ~(power_to_ui < _TURNS_RATIO**0.5)
    current_a[stepped] *= _TURNS_RATIO
    ui_kva[stepped] *= _TURNS_RATIO
    power_to_ui[stepped] /= _TURNS_RATIO

    if columns.POWER_FACTOR in known:
        factor = np.abs(read(columns.POWER_FACTOR))
        factor[np.fmax.reduce(factor, axis=1) > 10] /= 100
        factor[(factor < 0.05) | (factor > 1)] = np.nan
        _fill(power_kw, ui_kva * factor)
        _fill(reactive_kvar, np.abs(power_kw) * np.sqrt(1 / factor**2 - 1))
    if _blank(reactive_kvar).any():
        _fill(reactive_kvar, np.sqrt(np.maximum(ui_kva**2 - power_kw**2, 0)))
    apparent_kva = _fill(_fill(_magnitude(power_kw, reactive_kvar), ui_kva), metered_kva)
    return Flows(current_a, power_kw, reactive_kvar, apparent_kva, power_to_ui)


def mean_currents_a(current_a: Floats) -> Floats:
    """Each phase's mean over the times at which all three were read."""
    complete = ~np.isnan(current_a.sum(axis=-2, keepdims=True))
    return ratio(current_a.sum(axis=-1, where=complete), complete.sum(axis=-1))


def imbalance_pct(mean_a: Floats) -> Floats:
    """(Imax - Imin) / Imax along the last axis."""
    return 100 * ratio(np.ptp(mean_a, axis=-1), mean_a.max(axis=-1))


def power_factor(power_kw: Floats, reactive_kvar: Floats, counted: Bools) -> Floats:
    """Of the energy drawn in the counted slots."""
    counted = counted & (power_kw > 0) & ~np.isnan(reactive_kvar)
    active, reactive = power_kw.sum(axis=-1, where=counted), reactive_kvar.sum(axis=-1, where=counted)
    return ratio(active, np.hypot(active, reactive))


def mean_of_known(values: Floats) -> Floats:
    """Along the last axis; NaN, without a warning, where nothing is known."""
    known = ~np.isnan(values)
    return ratio(values.sum(axis=-1, where=known), known.sum(axis=-1))


def ratio(top: Array, bottom: Array) -> Floats:
    """NaN where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)


def _magnitude(power_kw: Floats, reactive_kvar: Floats) -> Floats:
    # Several times as fast as np.hypot.
    return np.sqrt(power_kw * power_kw + reactive_kvar * reactive_kvar)


def _blank(values: Floats) -> Bools:
    return np.asarray(np.isnan(values).all(axis=1))


def _fill(values: Floats, fallback: Floats) -> Floats:
    """Objects with no reading at all take the fallback's. Gaps stay gaps."""
    blank = _blank(values)
    values[blank] = fallback[blank]
    return values
