"""Applies 倍率 to the curves that still need it, and to no others."""

from dataclasses import dataclass, replace

import numpy as np

from core import columns
from core.importing.findings import Fault, Findings
from core.importing.precision import as_typed, compact, rounded
from core.importing.readings import Piece, Readings
from core.importing.vocabulary import TERMS
from core.problems import Severity
from core.progress import Progress

ABOVE_SHARE = 0.02  # of readings; fewer than this above the limit are glitches


@dataclass(frozen=True)
class Quantity:
    title: str
    names: tuple[str, ...]
    ratio: str
    secondary_limit: float  # what a meter behind a 5 A or 100 V instrument transformer cannot exceed


QUANTITIES = (
    Quantity("电压", (columns.VOLTAGE_V,), columns.PT, 130),
    Quantity("电流", (columns.CURRENT_A, columns.NEUTRAL_CURRENT_A), columns.CT, 10),
    Quantity("功率", (columns.POWER_KW, columns.REACTIVE_KVAR), columns.MULTIPLIER, 7),
    # In the trade's use 电量 is after 倍率, unlike 示值.
    Quantity("电量", (columns.ENERGY_KWH, columns.REVERSE_ENERGY_KWH), columns.MULTIPLIER, 0),
)
_CORRECT_IT = "如果不对，请在“数据”页更正是否乘倍率"


def apply_multipliers(
    readings: Readings, multiply: bool | None, findings: Findings, progress: Progress
) -> tuple[Readings, str]:
    """The readings on the primary side, and what was done in words. `multiply` is the user's word on it."""
    if readings.multipliers is None:
        if any(piece.primary is False and piece.indicator in _NAMES for piece in readings.pieces):
            findings.say(Fault("数据是二次值，但表里没有倍率，没有换算", "请连同“综合倍率”或 CT、PT 列一起导出"))
        return readings, ""
    pieces = [replace(piece, primary=not multiply) if multiply is not None else piece for piece in readings.pieces]
    said: list[str] = []
    current_is_primary = False
    for quantity in QUANTITIES:
        own = [at for at, piece in enumerate(pieces) if _is_of(piece, quantity)]
        unstated = [pieces[at] for at in own if pieces[at].primary is None]
        # No export multiplies the currents and leaves the power.
        looks_primary = (quantity.title == "功率" and current_is_primary) or _looks_primary(
            unstated, quantity, progress
        )
        current_is_primary = quantity.title == "电流" and bool(unstated) and looks_primary
        for at in own:
            progress.check()
            needed = not (looks_primary if pieces[at].primary is None else pieces[at].primary)
            said.append(f"{quantity.title}已乘倍率" if needed else f"{quantity.title}已是一次值，没有再乘倍率")
            if needed:
                pieces[at] = _multiplied(pieces[at], quantity, findings)
    if any(piece.indicator in (columns.FORWARD_READING, columns.REVERSE_READING) for piece in pieces):
        said.append("示值保持原样，算出的电量" + ("没有乘倍率" if multiply is False else "已乘倍率"))
    words = "；".join(dict.fromkeys(said)) or "没有需要乘倍率的量"
    findings.say(Fault(words, _CORRECT_IT, Severity.NOTE))
    return replace(readings, pieces=tuple(pieces)), words


_NAMES = {name for name, term in TERMS.items() for quantity in QUANTITIES if term.base in quantity.names}


def _is_of(piece: Piece, quantity: Quantity) -> bool:
    is_named = piece.indicator in _NAMES and TERMS[piece.indicator].base in quantity.names
    return is_named and bool((piece.ratios[quantity.ratio] != 1).any())


def _looks_primary(pieces: list[Piece], quantity: Quantity, progress: Progress) -> bool:
    above = readings = 0
    for piece in pieces:
        progress.check()
        sizes = np.abs(piece.values.get()[piece.ratios[quantity.ratio] > 1])
        above += int(np.count_nonzero(sizes > quantity.secondary_limit))
        readings += int(np.count_nonzero(sizes > 0))
    return above >= ABOVE_SHARE * readings


def _multiplied(piece: Piece, quantity: Quantity, findings: Findings) -> Piece:
    ratios = piece.ratios[quantity.ratio]
    fault = Fault(f"有 {{n}} 行没有倍率，{quantity.title}保持原样", "请补上倍率")
    findings.add(fault, piece.lines[np.isnan(ratios)])
    values = rounded(as_typed(piece.values.get()) * np.nan_to_num(ratios, nan=1)[:, None])
    return replace(piece, values=piece.values.spool.put(compact(values)), primary=True)
