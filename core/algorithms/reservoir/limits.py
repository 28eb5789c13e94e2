"""Where the limits let the storage go.

When they cannot all hold, they give way in this order: the month's lowest level, then the release limits.
The dead level and the month's highest level always hold.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.algorithms.reservoir.plant import MONTH_S, MONTHS, Plant
from core.arrays import Array, Bools, Floats, Ints

_ROUNDING = 1e-9  # of the full storage


class Breaches(NamedTuple):
    low_level: Bools
    small_release: Bools
    large_release: Bools


@dataclass(frozen=True, eq=False)
class Margins:
    """Month-end storages that leave water for a coming drought and room for a coming flood."""

    reserve_m3: Floats
    room_m3: Floats


@dataclass(frozen=True, eq=False)
class Tube:
    """Bounds on a path's storages, and on how much each month may add to the storage."""

    low_m3: Floats
    high_m3: Floats
    least_gain_m3: Floats
    most_gain_m3: Floats


def months_of(inflow_m3s: Floats) -> Ints:
    return np.arange(inflow_m3s.size) % MONTHS


def rounding_m3(plant: Plant) -> float:
    return _ROUNDING * plant.full_m3


def window(
    plant: Plant, margins: Margins, month: int, start_m3: Array, inflow_m3s: Array | float
) -> tuple[Floats, Floats]:
    """The lowest and highest end storage that an operator who cannot see ahead may choose."""
    least_gain, most_gain = _gains(plant, month, inflow_m3s)
    high = np.minimum(np.maximum(start_m3 + most_gain, plant.dead_m3), plant.highest_m3[month])
    low = np.minimum(np.maximum(start_m3 + least_gain, margins.reserve_m3[month]), high)
    return low, np.maximum(np.minimum(high, margins.room_m3[month]), low)


def margins_for(plant: Plant, inflow_m3s: Floats, safety: float) -> Margins:
    """Margins that keep every limit through these years, were they drier or wetter by the share `safety`."""
    years = np.vstack([inflow_m3s, inflow_m3s[:1]])  # the last December has a future too
    months = months_of(years)
    lowest, highest = plant.lowest_m3[months], plant.highest_m3[months]
    most_gain = _gains(plant, months, years.ravel() * (1 - safety))[1]
    least_gain = _gains(plant, months, years.ravel() * (1 + safety))[0]
    reserve, room = lowest.copy(), highest.copy()
    for step in range(len(months) - 2, -1, -1):
        reserve[step] = min(max(reserve[step + 1] - most_gain[step + 1], lowest[step]), highest[step])
        room[step] = min(max(room[step + 1] - least_gain[step + 1], lowest[step]), highest[step])
    return Margins(reserve.reshape(years.shape).max(axis=0), room.reshape(years.shape).min(axis=0))


def feasible_path(plant: Plant, inflow_m3s: Floats, start_m3: float, end_m3: float) -> Floats:
    """Storages that end as near `end_m3` as they can, and breach a limit only where no path could keep it."""
    months = months_of(inflow_m3s)
    least_gain, most_gain = (gain.tolist() for gain in _gains(plant, months, inflow_m3s.ravel()))
    lowest, highest = plant.lowest_m3[months].tolist(), plant.highest_m3[months].tolist()
    low, high = [start_m3], [start_m3]
    for step in range(len(months)):
        high.append(min(max(high[-1] + most_gain[step], plant.dead_m3), highest[step]))
        low.append(min(max(low[-1] + least_gain[step], lowest[step]), high[-1]))
    path = [min(max(end_m3, low[-1]), high[-1])]
    for step in range(len(months) - 1, -1, -1):
        path.append(max(min(path[-1] - least_gain[step], high[step]), low[step]))
    return np.array(path[::-1])


def tube_around(plant: Plant, inflow_m3s: Floats, path_m3: Floats) -> Tube:
    """Every path that has this one's start and end, and breaches no limit by more than it does."""
    months = months_of(inflow_m3s)
    least_gain, most_gain = _gains(plant, months, inflow_m3s.ravel())
    least_gain = np.minimum(np.maximum(least_gain, plant.dead_m3 - plant.full_m3), np.diff(path_m3))
    most_gain = np.maximum(most_gain, np.diff(path_m3))
    low = np.minimum(np.r_[path_m3[0], plant.lowest_m3[months[:-1]], path_m3[-1]], path_m3)
    high = np.r_[path_m3[0], plant.highest_m3[months[:-1]], path_m3[-1]]
    # Less the running sum of its gains, "at most so much more than last month" is a running minimum.
    least, most = np.r_[0.0, np.cumsum(least_gain)], np.r_[0.0, np.cumsum(most_gain)]
    high = np.minimum.accumulate(high - most) + most
    high = np.minimum.accumulate((high - least)[::-1])[::-1] + least
    low = np.maximum.accumulate(low - least) + least
    low = np.maximum.accumulate((low - most)[::-1])[::-1] + most
    low[[0, -1]] = high[[0, -1]] = path_m3[[0, -1]]
    return Tube(np.minimum(low, path_m3), np.maximum(high, path_m3), least_gain, most_gain)


def breaches(plant: Plant, month: Array | int, start_m3: Array, end_m3: Array, inflow_m3s: Array | float) -> Breaches:
    least_gain, most_gain = _gains(plant, month, inflow_m3s)
    gain, slack = end_m3 - start_m3, 2 * rounding_m3(plant)
    return Breaches(end_m3 < plant.lowest_m3[month] - slack, gain > most_gain + slack, gain < least_gain - slack)


def _gains(plant: Plant, month: Array | int, inflow_m3s: Array | float) -> tuple[Floats, Floats]:
    seconds = MONTH_S[month]
    return (inflow_m3s - plant.most_m3s[month]) * seconds, (inflow_m3s - plant.least_m3s[month]) * seconds
