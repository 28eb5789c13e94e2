"""A plant's curves and limits, and what one month's operation generates."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from core.arrays import Array, Bools, Floats

MONTHS = 12
# Every year has 365 days: design series often number their years 1, 2, 3...
MONTH_S = np.array([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) * 86_400.0
HOUR_S = 3600.0
LEVEL_ROUNDING_M = 1e-6  # a level that went to storage and back is still on its line
FIRM_TOLERANCE = 1e-3  # a search that aims at firm output lands a hair to either side of it
_SCAN_STEPS = 16
_BISECTIONS = 44


class Hydraulics(NamedTuple):
    """What the kernels need. Each curve comes from `curve`."""

    level_m: Floats  # by storage in m³
    tailwater_m: Floats  # by total release in m³/s
    expected_kw: Floats  # by head in m
    installed_kw: float
    turbine_m3s: float
    coefficient: float
    head_loss_m: float


@dataclass(frozen=True, eq=False)
class Plant:
    """Limits have a value for each month; those on storage apply at the month's end."""

    hydraulics: Hydraulics
    firm_kw: float
    dead_m3: float
    full_m3: float
    lowest_m3: Floats
    highest_m3: Floats
    least_m3s: Floats
    most_m3s: Floats

    def level_m(self, storage_m3: Floats | float) -> Array:
        storages, levels, _ = self.hydraulics.level_m
        return np.asarray(np.interp(storage_m3, storages, levels))

    def storage_m3(self, level_m: Floats | float) -> Array:
        storages, levels, _ = self.hydraulics.level_m
        return np.asarray(np.interp(level_m, levels, storages))

    @property
    def level_range_m(self) -> tuple[float, float]:
        return float(self.level_m(self.dead_m3)), float(self.level_m(self.full_m3))


class Operation(NamedTuple):
    release_m3s: Floats
    head_m: Floats
    available_kw: Floats  # the most that the units can give at this head
    output_kw: Floats


def curve(x: Floats, y: Floats) -> Floats:
    """Rows of x, y and the slope to the next point. The curve is level beyond its ends."""
    return np.array([x, y, np.append(np.diff(y) / np.diff(x), 0.0)], dtype=np.float64)


def operate(plant: Plant, month: Array | int, start_m3: Array, end_m3: Array, inflow_m3s: Array | float) -> Operation:
    """The months that go from `start_m3` to `end_m3`. Arguments broadcast."""
    release = np.maximum(inflow_m3s + (start_m3 - end_m3) / MONTH_S[month], 0.0)
    mean = np.broadcast_to((start_m3 + end_m3) / 2, release.shape).flatten()
    head, available, output = _operate(plant.hydraulics, mean, release.flatten()).reshape(3, *release.shape)
    return Operation(release, head, available, output)


def worth_kwh(plant: Plant, month: Array | int, output_kw: Floats, penalty: float) -> Floats:
    """What is maximised: energy less the penalty on the shortfall from firm output."""
    return penalised_kw.py_func(output_kw, plant.firm_kw, penalty) * MONTH_S[month] / HOUR_S


def meets_firm(plant: Plant, output_kw: Floats) -> Bools:
    return output_kw >= plant.firm_kw * (1 - FIRM_TOLERANCE)


def end_for_output(
    plant: Plant, month: int, start_m3: Array, inflow_m3s: Array | float, output_kw: float, within: tuple[Array, Array]
) -> Floats:
    """The highest end storage within (low, high) that gives this output, or all that the units can give."""
    low, high = within
    share, _ = _solve(plant, month, inflow_m3s, output_kw, (start_m3, high), (start_m3, low))
    return np.where(share < 1, high + (low - high) * share, low)  # rounding must not cross the limit


def start_for_output(plant: Plant, month: int, end_m3: Array, inflow_m3s: Array | float, output_kw: float) -> Floats:
    """The lowest start storage that gives this output; infinite if the highest allowed one does not."""
    low, high = plant.lowest_m3[month - 1], plant.highest_m3[month - 1]
    share, reached = _solve(plant, month, inflow_m3s, output_kw, (low, end_m3), (high, end_m3))
    return np.where(reached, low + (high - low) * share, np.inf)


def _solve(
    plant: Plant,
    month: int,
    inflow_m3s: Array | float,
    output_kw: float,
    sparing: tuple[Array, Array],
    generous: tuple[Array, Array],
) -> Floats:
    """How far from one (start, end) towards the other, which releases more, the output is reached; and if it is."""
    parts = [
        part
        for start, end in (sparing, generous)
        for part in ((start + end) / 2, inflow_m3s + (start - end) / MONTH_S[month])
    ]
    cases = np.array(np.broadcast_arrays(*parts))
    return _first_to_reach(plant.hydraulics, cases.reshape(4, -1), float(output_kw)).reshape(2, *cases.shape[1:])


@njit(cache=True, nogil=True)
def _read(points: Floats, x: float) -> float:
    first, count = 0, points.shape[1]
    while count > 1:
        half = count >> 1
        first += half * (points[0, first + half] <= x)
        count -= half
    return points[1, first] + points[2, first] * max(x - points[0, first], 0.0)


@njit(cache=True, nogil=True)
def generate(plant: Hydraulics, mean_m3: float, release_m3s: float) -> tuple[float, float, float]:
    """Head, available output and output."""
    head = max(_read(plant.level_m, mean_m3) - _read(plant.tailwater_m, release_m3s) - plant.head_loss_m, 0.0)
    if head == 0.0:
        return 0.0, 0.0, 0.0
    available = min(plant.coefficient * plant.turbine_m3s * head, _read(plant.expected_kw, head), plant.installed_kw)
    return head, available, min(plant.coefficient * release_m3s * head, available)


@njit(cache=True, nogil=True)
def penalised_kw(output_kw: float, firm_kw: float, penalty: float) -> float:
    return output_kw - penalty * (firm_kw - output_kw) * (output_kw < firm_kw)


@njit(cache=True, nogil=True)
def _operate(plant: Hydraulics, mean_m3: Floats, release_m3s: Floats) -> Floats:
    out = np.empty((3, len(mean_m3)))
    for case in range(len(mean_m3)):
        out[0, case], out[1, case], out[2, case] = generate(plant, mean_m3[case], release_m3s[case])
    return out


@njit(cache=True, nogil=True)
def _first_to_reach(plant: Hydraulics, cases: Floats, target_kw: float) -> Floats:
    """Scans before it bisects: at a low head, releasing more can generate less. Then the best point stands."""
    out = np.zeros((2, cases.shape[1]))
    for case in range(cases.shape[1]):
        mean, release = cases[0, case], cases[1, case]
        to_mean, to_release = cases[2, case] - mean, cases[3, case] - release
        short, share, best_kw = 0.0, 0.0, -np.inf
        for step in range(_SCAN_STEPS + 1 + _BISECTIONS):
            _, available, output = generate(plant, mean + share * to_mean, release + share * to_release)
            if available > 0.0 and output >= min(target_kw, available):
                out[0, case], out[1, case] = share, 1.0
            else:
                short = share
                if not out[1, case] and output > best_kw:
                    out[0, case], best_kw = share, output
            share = (short + out[0, case]) / 2 if out[1, case] else (step + 1) / _SCAN_STEPS
            if share > 1.0 or share == short:
                break
    return out
