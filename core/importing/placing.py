"""Writes pieces into an object x time array, and reports readings that were off the clock or there twice."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from core.arrays import Bools, Floats, Ints
from core.importing.clocks import Grid
from core.importing.findings import Fault, Findings
from core.importing.precision import as_typed
from core.importing.readings import Piece
from core.problems import Severity

REPEATED = Fault("有 {n} 行与已读到的读数重复且数值相同，只保留一份", severity=Severity.NOTE)
CLASHING = Fault(
    "有 {n} 行与已读到的读数是同一对象、同一时刻，数值却不同；保留了时刻最准、位置最靠后的",
    "请删去错的一行；如果本是不同的对象、指标或一户的几块表，请用编号或“数据类型”列区分",
)
SNAPPED = Fault("有 {n} 行的时间不在整齐的采样时刻上，已对齐到最近的时刻", severity=Severity.NOTE)


@dataclass(frozen=True, eq=False)
class Placed:
    """A piece among the pieces of all files."""

    piece: Piece
    owners: Ints  # positions in the IDs of all files
    findings: Findings


@njit(cache=True, nogil=True)
def _write(values: Floats, rows: Ints, slots: Ints, offsets: Ints, yields: Bools, target: Floats, seen: Ints) -> None:
    """seen[row] becomes 1 where it repeats a reading and 2 where it contradicts one. Rows below 0 are skipped."""
    for row in range(len(values)):
        for point in range(values.shape[1] if rows[row] >= 0 else 0):
            value, slot = values[row, point], slots[row] + offsets[point]
            if np.isnan(value) or not 0 <= slot < target.shape[1]:
                continue
            earlier = target[rows[row], slot]
            if not np.isnan(earlier):
                seen[row] = max(seen[row], 1 if earlier == value else 2)
                if yields[row]:
                    continue
            target[rows[row], slot] = value


def place(
    piece: Piece, values: Floats, rows: Ints, grid: Grid, first_slot: int, shift_s: int, target: Floats
) -> tuple[Ints, Bools]:
    """Returns what each row met there (see `_write`), and whether it was off the clock."""
    seconds = piece.seconds + (piece.offsets_s[0] + shift_s)
    slots = grid.slots(seconds)
    reference = seconds[0] - piece.offsets_s[0]
    offsets = grid.slots(reference + piece.offsets_s) - slots[0]
    is_off = np.zeros(len(rows), bool)
    if not piece.step_s and not grid.months:
        is_off = (seconds != slots * grid.step_s + grid.phase_s) & (rows >= 0)
    seen = np.zeros(len(rows), np.int64)
    values = values if values.dtype == target.dtype else as_typed(values)
    _write(values, rows, slots - first_slot, offsets, is_off, target, seen)
    return seen, is_off


def report(findings: Findings, lines: Ints, seen: Ints, is_off: Bools) -> None:
    for fault, rows in ((CLASHING, seen == 2), (REPEATED, seen == 1), (SNAPPED, is_off)):
        findings.add(fault, lines[rows])
