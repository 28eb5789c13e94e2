"""Decides which clocks are needed, and which readings go on each."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Ints
from core.curves import DAY_S
from core.importing import limits
from core.importing.clocks import MISTYPED_DAYS, STRAY, Grid, phases_of, plausible_span, steps_of
from core.importing.findings import Fault
from core.importing.measures import ENERGIES
from core.importing.placing import Placed
from core.importing.readings import NO_STEP, Piece
from core.importing.stamps import stamp_text
from core.problems import refusal
from core.progress import Progress

STRAY_COLUMN = Fault("有一列的日期离其余数据太远，像是年份写错了，没有使用", "请改正表头后重新导入")


@dataclass(frozen=True, eq=False)
class Plan:
    """One clock, and which objects' indicators go on it."""

    grid: Grid
    members: dict[str, Ints]
    ends: bool = False
    first_slot: int = 0
    length: int = 0

    def shift_s(self, piece: Piece) -> int:
        """An interval's energy from a file that labels intervals by their other end moves to this clock's label."""
        differs = piece.ends is not None and piece.ends != self.ends and self.grid.step_s < DAY_S
        return (self.grid.step_s if self.ends else -self.grid.step_s) * (differs and piece.indicator in ENERGIES)


def plan_clocks(pieces: dict[str, list[Placed]], count: int, progress: Progress) -> list[Plan]:
    """For `count` objects' pieces by indicator; the largest first."""
    span = _plausible_span([placed for own in pieces.values() for placed in own])
    timed = [_timed(plan, pieces, count, span) for plan in _plans(pieces, count, progress)]
    plans = sorted((plan for plan in timed if plan.length), key=_size, reverse=True)
    for plan in plans:
        _check_size(plan, pieces)
    return plans


def _plausible_span(pieces: list[Placed]) -> tuple[int, int]:
    """Reports the rows outside it."""
    distinct = list({id(placed.piece.seconds): placed for placed in pieces}.values())
    # Columns that are days count as times; points within a day do not.
    days = [piece.offsets_s * (piece.step_s >= DAY_S) for piece in (placed.piece for placed in distinct)]
    first = min(int(placed.piece.seconds.min() + own.min()) for placed, own in zip(distinct, days, strict=True))
    last = max(int(placed.piece.seconds.max() + own.max()) for placed, own in zip(distinct, days, strict=True))
    if last - first <= MISTYPED_DAYS * DAY_S:
        return first, last
    seconds, counts = [], []
    for placed, own in zip(distinct, map(np.unique, days), strict=True):
        row_days, rows = np.unique(placed.piece.seconds // DAY_S, return_counts=True)
        seconds.append((row_days[:, None] * DAY_S + own).ravel())
        counts.append(np.repeat(rows, len(own)))
    first, last = plausible_span(np.concatenate(seconds), np.concatenate(counts))
    for placed, own in zip(distinct, days, strict=True):
        piece = placed.piece
        outside = (piece.seconds + own.max() < first) | (piece.seconds + own.min() > last)
        placed.findings.add(STRAY, piece.lines[outside], examples=map(stamp_text, piece.seconds[outside] + own[0]))
        if not outside.any() and (piece.seconds[0] + own.min() < first or piece.seconds[0] + own.max() > last):
            placed.findings.say(STRAY_COLUMN)
    return first, last


def _plans(pieces: dict[str, list[Placed]], count: int, progress: Progress) -> Iterator[Plan]:
    members: dict[Grid, dict[str, Ints]] = defaultdict(dict)
    known: dict[tuple[int, ...], list[tuple[Grid, Ints]]] = {}
    for done, (name, own) in enumerate(pieces.items()):
        progress(done / len(pieces))
        key = tuple(id(array) for placed in own for array in (placed.owners, placed.piece.offsets_s))
        if key not in known:
            known[key] = list(_grids(own, count))
        for grid, objects in known[key]:
            members[grid][name] = objects
    return (Plan(grid, own) for grid, own in members.items())


def _grids(pieces: list[Placed], count: int) -> Iterator[tuple[Grid, Ints]]:
    """The objects that have one indicator on each grid."""
    steps: Ints
    anchors: Ints
    steps, anchors, headed = np.zeros(count, np.int64), np.zeros(count, np.int64), np.zeros(count, np.int64)
    if long := [placed for placed in pieces if not placed.piece.step_s]:
        owners = np.concatenate([placed.owners for placed in long])
        steps, anchors = steps_of(owners, np.concatenate([placed.piece.seconds for placed in long]), count)
    steps[steps == 0] = NO_STEP
    for piece, owners in ((placed.piece, placed.owners) for placed in pieces if placed.piece.step_s):
        own = np.full(len(owners), piece.step_s) if piece.row_steps_s is None else piece.row_steps_s.astype(np.int64)
        headed[owners] = piece.step_s
        np.minimum.at(steps, owners, own)
        firsts = piece.seconds + (piece.offsets_s[0] if piece.first_offsets_s is None else piece.first_offsets_s)
        anchors[owners[own == steps[owners]]] = firsts[own == steps[owners]]
    steps = np.where(steps == NO_STEP, headed, steps)
    for step_s in np.unique(steps[steps > 0]).tolist():
        objects = np.flatnonzero(steps == step_s)
        phases = phases_of(step_s, anchors[objects])
        for phase_s in np.unique(phases).tolist():
            yield Grid(step_s, phase_s), objects[phases == phase_s]


def rows_among(members: Ints, count: int) -> Ints:
    """For each object, its row among the members, or -1."""
    rows = np.full(count, -1)
    rows[members] = np.arange(len(members))
    return rows


def _timed(plan: Plan, pieces: dict[str, list[Placed]], count: int, span: tuple[int, int]) -> Plan:
    """With the stretch of its grid that holds readings."""
    grid, used = plan.grid, []
    for name, members in plan.members.items():
        is_member = rows_among(members, count) >= 0
        used += [(placed.piece, rows) for placed in pieces[name] if (rows := is_member[placed.owners]).any()]
    votes = sum(piece.count * (1 if piece.ends else -1) for piece, _ in used if piece.ends is not None)
    is_daily = grid.step_s >= DAY_S and not any(piece.ends for piece, _ in used)
    plan = replace(plan, ends=votes > 0 and not is_daily and grid.phase_s == 0)
    extremes = []
    for piece, rows in used:
        seconds, offsets = piece.seconds[rows], piece.offsets_s
        if piece.step_s >= DAY_S:
            seconds, offsets = (np.unique(seconds)[:, None] + offsets).ravel(), np.zeros(1, np.int64)
        elif piece.step_s and (on_clock := offsets % grid.step_s == grid.phase_s).any():
            offsets = offsets[on_clock]
        seconds = seconds[(seconds >= span[0]) & (seconds <= span[1])] + plan.shift_s(piece)
        extremes += [seconds.min() + offsets.min(), seconds.max() + offsets.max()] if len(seconds) else []
    if not extremes:
        return plan
    first, last = grid.slots(np.array([min(extremes), max(extremes)])).tolist()
    return replace(plan, first_slot=first, length=last - first + 1)


def _size(plan: Plan) -> int:
    return plan.length * sum(map(len, plan.members.values()))


def _check_size(plan: Plan, pieces: dict[str, list[Placed]]) -> None:
    own = [placed for name in plan.members for placed in pieces[name]]
    readings = sum(placed.piece.count for placed in own)
    allowed = min(limits.READINGS, max(limits.SPARSE_READINGS, limits.SPARSENESS * readings))
    if plan.length > limits.SLOTS or _size(plan) > allowed or len(plan.members) > limits.INDICATORS:
        first, last = plan.grid.times(plan.first_slot + np.array([0, plan.length - 1])).astype(np.int64)
        raise refusal(
            f"曲线从 {stamp_text(first)} 到 {stamp_text(last)}，每 {plan.grid.step_s:,} 秒一点，"
            f"{len(plan.members):,} 个指标共需 {_size(plan):,} 个位置，超过上限",
            "请检查有没有写错的日期，或把相隔很久的数据分开分析",
            file=own[-1].findings.file,
        )
