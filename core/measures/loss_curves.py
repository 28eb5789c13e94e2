"""What curves tell about a 台区's technical loss: how uneven its currents are, and what voltage its lines drop."""

import numpy as np
import pandas as pd
from numba import njit

from core import columns as c
from core.arrays import Floats, Ints
from core.curves import BLOCK_CELLS, Curves, Level
from core.measures.clocks import on_clock, rows_with
from core.measures.voltages import INDICATORS, UNKNOWN_PHASE, Band, read_voltages
from core.progress import Tick
from core.tables import Tables

MEAN_CURRENT_A = "平均电流"
CURRENT_FORM = "电流形状系数"  # mean square over squared mean, across phases and time
CUSTOMER_DROP_V = "用户平均压降"  # weighted by current
LEAST_DROP_V = "用户最小压降"  # the root mean square of the best-served customer
EQUIVALENT_DROP_V = "等值电阻压降"  # loss per ampere, if all current met the resistance that the customers see
DROP_COUPLING = "压降与电流的同步性"  # near 1 when the drop arises in the shared trunk, and so costs much energy
DROP_ROUGHNESS = "压降波动"
MEASURES = (
    MEAN_CURRENT_A, CURRENT_FORM, CUSTOMER_DROP_V, LEAST_DROP_V, EQUIVALENT_DROP_V, DROP_COUPLING, DROP_ROUGHNESS
)  # fmt: skip

_LEAST_READINGS = 24


def curve_measures(tables: Tables, tick: Tick) -> pd.DataFrame:
    """A row per 台区 that has three phase currents. The drops also need outlet and customer voltages."""
    sources = tables.curves_of(Level.AREA, *c.PHASE_CURRENTS_A)
    customers = tables.curves_of(Level.CUSTOMER, *INDICATORS)
    frames = [pd.DataFrame(columns=MEASURES, dtype=float)]
    for number, transformers in enumerate(sources):
        watched = [(curves, *_watched(curves, transformers)) for curves in customers]
        for block in transformers.blocks(c.PHASE_CURRENTS_A):
            if len(block.values) < len(c.PHASE_CURRENTS_A):
                break
            done, first = (number + block.rows.start / len(transformers.ids)) / len(sources), block.rows.start
            amps = np.abs(np.array(list(block.values.values()), np.float32))
            volts, drops = _outlet_volts(transformers, block.rows), []
            for curves, rows, owners in watched:
                here = np.flatnonzero((owners >= first) & (owners < block.rows.stop))
                size = max(1, BLOCK_CELLS // len(INDICATORS) // max(len(curves.clock), len(transformers.clock)))
                for start in range(0, len(here), size):
                    tick(done)
                    some = here[start : start + size]
                    series = read_voltages(curves, rows[some], Band())
                    ends = np.ascontiguousarray(on_clock(series.volts, curves.clock, transformers.clock), np.float32)
                    areas = (owners[some][series.owners] - first).astype(np.int64)
                    means = _drop_means(volts, amps, ends, areas, series.phases.astype(np.int64))
                    drops.append(np.column_stack([areas, means]))
            tick(done)
            frames.append(_measures(_current_means(amps), drops).set_axis(pd.Index(block.ids)))
    return pd.concat(frames).groupby(level=0).first()


def _watched(customers: Curves, transformers: Curves) -> tuple[Ints, Ints]:
    """The customers that have a voltage, and the row of each one's transformer, or -1."""
    rows = rows_with(customers, INDICATORS)
    if customers.areas is None:
        return rows, np.full(len(rows), -1)
    return rows, pd.Index(transformers.ids).get_indexer(pd.Index(customers.areas[rows]))


def _outlet_volts(transformers: Curves, rows: slice) -> Floats:
    """Phase x 台区 x time."""
    series = read_voltages(transformers, np.arange(rows.start, rows.stop), Band())
    volts = np.full((3, rows.stop - rows.start, len(transformers.clock)), np.nan, np.float32)
    known = series.phases != UNKNOWN_PHASE
    volts[:, series.owners[~known]] = series.volts[~known]
    volts[series.phases[known], series.owners[known]] = series.volts[known]
    return volts


def _measures(currents: Floats, drops: list[Floats]) -> pd.DataFrame:
    names = ["area", "power", "amps", "drop2", "loop2", "step_drop2", "step_loop2", "step_both"]
    each = pd.DataFrame(np.vstack([np.empty((0, len(names))), *drops]), columns=names).dropna()
    each["coupling"] = each["step_both"] / np.sqrt(each["step_drop2"] * each["step_loop2"])
    grouped = each.groupby(each["area"].astype(int))
    mean, index = grouped.mean(), pd.RangeIndex(len(currents))
    total, square, neutral_square = (pd.Series(column) for column in currents.T)
    measures = {
        MEAN_CURRENT_A: total / 3,
        CURRENT_FORM: 3 * square / total**2,
        CUSTOMER_DROP_V: mean["power"] / mean["amps"],
        LEAST_DROP_V: grouped["drop2"].min() ** 0.5,
        EQUIVALENT_DROP_V: (mean["drop2"] / mean["loop2"]) ** 0.5 * ((square + neutral_square) / total),
        DROP_COUPLING: mean["coupling"],
        DROP_ROUGHNESS: mean["step_drop2"] / mean["drop2"],
    }
    return pd.DataFrame(measures, index).replace([np.inf, -np.inf], np.nan)


@njit(cache=True, nogil=True)
def _current_means(amps: Floats) -> Floats:
    """For each 台区: the mean of Ia + Ib + Ic, of their squares, and of the neutral current's square."""
    means = np.full((amps.shape[1], 3), np.nan)
    for area in range(amps.shape[1]):
        count, total, square, neutral = 0, 0.0, 0.0, 0.0
        for slot in range(amps.shape[2]):
            a, b, c = amps[0, area, slot], amps[1, area, slot], amps[2, area, slot]
            if a + b + c >= 0:
                count += 1
                total += a + b + c
                square += a * a + b * b + c * c
                neutral += ((a - b) ** 2 + (b - c) ** 2 + (c - a) ** 2) / 2
        if count >= _LEAST_READINGS:
            means[area, 0], means[area, 1], means[area, 2] = total / count, square / count, neutral / count
    return means


@njit(cache=True, nogil=True)
def _drop_means(volts: Floats, amps: Floats, ends: Floats, areas: Ints, phases: Ints) -> Floats:
    """For each customer, means of the drop from the outlet, the phase current, and the loop current that causes it.

    The loop current is the phase's own plus the part of the neutral's that is in line with it.
    """
    means = np.full((len(ends), 7), np.nan)
    for customer in range(len(ends)):
        area, phase = areas[customer], phases[customer]
        count, steps, last_drop, last_loop = 0, 0, np.nan, np.nan
        sums = np.zeros(7)
        for slot in range(ends.shape[1]):
            if np.isnan(ends[customer, slot]):
                continue
            balanced = (amps[0, area, slot] + amps[1, area, slot] + amps[2, area, slot]) / 3
            if phase == UNKNOWN_PHASE:
                outlet, current = (volts[0, area, slot] + volts[1, area, slot] + volts[2, area, slot]) / 3, balanced
            else:
                outlet, current = volts[phase, area, slot], amps[phase, area, slot]
            drop, loop = outlet - ends[customer, slot], current + 1.5 * (current - balanced)
            if np.isfinite(drop + loop):
                count += 1
                sums[0] += abs(drop) * current
                sums[1] += current
                sums[2] += drop * drop
                sums[3] += loop * loop
            if np.isfinite(drop + loop + last_drop + last_loop):
                steps += 1
                sums[4] += (drop - last_drop) ** 2
                sums[5] += (loop - last_loop) ** 2
                sums[6] += (drop - last_drop) * (loop - last_loop)
            last_drop, last_loop = drop, loop
        if steps >= _LEAST_READINGS:
            for item in range(7):
                means[customer, item] = sums[item] / (count if item < 4 else steps)
    return means
