"""Meter readings (示值) to the energy of each interval."""

from dataclasses import dataclass

import numpy as np

from core import columns
from core.arrays import Bools, Floats, Ints, Texts
from core.curves import Clock
from core.importing.findings import LISTED, listed
from core.importing.stamps import stamp_text
from core.importing.storage import all_missing, blocks_of
from core.problems import Problem, Severity
from core.progress import Progress

ENERGY_OF = {columns.FORWARD_READING: columns.ENERGY_KWH, columns.REVERSE_READING: columns.REVERSE_ENERGY_KWH}
DECIMALS = 6  # more than any meter shows; removes the noise of subtraction
# The most that a meter itself can register: 3 x 100 A directly connected, or 3 x 6 A behind a CT, with a margin.
DIRECT_KW, BEHIND_CT_KW = 100, 10
JUMP = 100  # times the meter's median step


@dataclass(frozen=True, eq=False)
class Counter:
    name: str
    ids: Texts
    values: Floats
    multipliers: Floats  # of each object; NaN if not known
    multipliers_in_time: Floats | None  # beside `values`, where rows gave one
    meters: Floats | None  # likewise


def derive_energy(counter: Counter, rows: Ints, clock: Clock, progress: Progress) -> tuple[Floats, list[Problem]]:
    """For these rows of the counter. Across a change of meter the energy is not known, and stays missing."""
    energy = all_missing((len(rows), len(clock)), float, progress)
    events: dict[str, list[str]] = {"wrapped": [], "changed": []}
    counts = dict.fromkeys(events, 0)
    unmultiplied = []
    for block in blocks_of(energy):
        progress.check()
        own = rows[block]
        multipliers = np.broadcast_to(counter.multipliers[own, None], (len(own), len(clock)))
        if counter.multipliers_in_time is not None:
            given = counter.multipliers_in_time[own]
            multipliers = np.where(np.isnan(given), multipliers, given)
        unmultiplied += counter.ids[own][np.isnan(multipliers).all(axis=1)].tolist()
        multipliers = np.nan_to_num(multipliers, nan=1)
        swapped = np.diff(multipliers) != 0
        if counter.meters is not None:
            swapped |= np.abs(np.diff(counter.meters[own])) > 0
        most = np.where(multipliers[:, 1:] > 1, BEHIND_CT_KW, DIRECT_KW) * clock.step_s / 3600
        steps, wrapped, changed = _steps(counter.values[own], swapped, most)
        energy[block, slice(1, None) if clock.ends else slice(-1)] = np.round(steps * multipliers[:, 1:], DECIMALS)
        for event, where in (("wrapped", wrapped), ("changed", changed)):
            counts[event] += int(where.sum())
            for row, slot in np.argwhere(where)[: max(LISTED + 1 - len(events[event]), 0)]:
                events[event].append(f"{counter.ids[own[row]]}（{stamp_text(clock.times[slot + 1].astype(np.int64))}）")

    side = "后" if clock.ends else "前"
    problems = [
        Problem(f"{ENERGY_OF[counter.name]}由相邻两次{counter.name}之差算出，记在{side}一次的时刻", "", Severity.NOTE)
    ]
    if unmultiplied:
        message = f"有 {len(unmultiplied):,} 个对象的{counter.name}没有倍率，电量按倍率 1 计算"
        remedy = "经互感器接入的表，请连同“综合倍率”列一起导出"
        problems.append(Problem(message, remedy, place=listed(unmultiplied), count=len(unmultiplied)))
    for event, message, severity in (
        ("wrapped", "走满一圈后从零开始，已接续计算", Severity.NOTE),
        ("changed", "倒走或跳变（换表、清零或采集错误），这些时段的电量当作缺失", Severity.WARNING),
    ):
        if counts[event]:
            text = f"{counter.name}有 {counts[event]:,} 处{message}"
            problems.append(Problem(text, "", severity, place=listed(events[event]), count=counts[event]))
    return energy, problems


def used_between(start: Floats, end: Floats, owners: Ints) -> Floats:
    """From 起码 and 止码 in one row; NaN where the reading fell and the dial did not wrap round."""
    used = np.round(end - start, DECIMALS)
    largest = np.zeros(owners.max() + 1)
    np.fmax.at(largest, owners, used)
    return np.where(used < 0, _around(start, end, np.where(largest > 0, largest, np.inf)[owners]), used)


def _around(before: Floats, after: Floats, largest: Floats | float) -> Floats:
    """The step if the dial wrapped round; NaN where that is too much beside the meter's `largest` step."""
    dial = 10 ** np.ceil(np.log10(np.fmax(before, 1) + 1e-6))
    around = np.round(dial - before + after, DECIMALS)
    return np.where((dial >= 1000) & (around <= np.minimum(3 * largest, 0.1 * dial)), around, np.nan)


def _steps(readings: Floats, swapped: Bools, most: Floats) -> tuple[Floats, Bools, Bools]:
    """Each step on the dial, where the dial wrapped round, and where the step cannot be known."""
    steps = np.round(np.diff(readings), DECIMALS)
    wrapped, changed = np.zeros(steps.shape, bool), swapped & ~np.isnan(steps)
    for row in np.flatnonzero(((steps < 0) | (steps > most)).any(axis=1)):
        own, before, after = steps[row], readings[row, :-1], readings[row, 1:]
        fell = own < 0
        # A reading that drops out and comes back is not consumption.
        recovered = np.append(False, fell[:-1] & (after[1:] >= before[:-1]))
        rises = np.sort(own[(own > 0) & ~recovered])
        usual = rises[(len(rises) - 1) // 2] if len(rises) else np.inf
        jumped = (own > most[row]) & (own > JUMP * usual)
        largest = np.max(own, where=(own > 0) & ~jumped & ~recovered, initial=0) if len(rises) else np.inf
        came_back = np.append(recovered[1:], False)
        around = _around(before, after, largest)
        wrapped[row] = fell & ~came_back & ~np.isnan(around)
        changed[row] |= (fell & ~wrapped[row]) | jumped | recovered
        steps[row] = np.where(wrapped[row], around, own)
    steps[changed] = np.nan
    return steps, wrapped & ~changed, changed
