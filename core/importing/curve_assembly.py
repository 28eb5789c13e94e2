"""Puts the readings of all files of one level on clocks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from core import columns
from core.arrays import Array, Floats, Ints, Texts
from core.curves import Channel, Clock, Curves
from core.importing.energy import ENERGY_OF, Counter, derive_energy
from core.importing.findings import Findings
from core.importing.measures import ENERGIES
from core.importing.placing import Placed, place, report
from core.importing.plans import Plan, plan_clocks, rows_among
from core.importing.precision import as_typed
from core.importing.readings import Readings
from core.importing.storage import all_missing, blocks_of
from core.problems import Problem
from core.progress import Progress


def assemble_curves(
    sources: Sequence[Readings], ledger_multipliers: Mapping[str, float], progress: Progress
) -> tuple[list[Curves], list[Problem]]:
    ids = np.array(sorted(set().union(*(source.ids for source in sources))), object)
    index = pd.Index(ids, dtype=object)
    positions = [index.get_indexer(pd.Index(source.ids, dtype=object)).astype(np.int32) for source in sources]
    findings = [Findings(source.file, source.sheet) for source in sources]
    pieces = _by_indicator(sources, positions, findings)
    plans = plan_clocks(pieces, len(ids), progress.part(0, 0.2))

    areas = _latest([source.areas for source in sources], positions, len(ids), "")
    names = _latest([source.names for source in sources], positions, len(ids), "")
    multipliers = _latest([source.multipliers for source in sources], positions, len(ids), np.nan)
    placed_somewhere = np.zeros(len(ids), bool)
    for members in (members for plan in plans for members in plan.members.values()):
        placed_somewhere[members] = True
    curves, problems = [], list[Problem]()
    for number, plan in enumerate(plans):
        share = progress.part(0.2 + 0.8 * number / len(plans), 0.2 + 0.8 * (number + 1) / len(plans))
        # Objects with rows but no readings are kept, so that they can be listed as not monitored.
        chosen = ~placed_somewhere if number == 0 else np.zeros(len(ids), bool)
        for members in plan.members.values():
            chosen[members] = True
        rows = np.cumsum(chosen) - 1
        clock = Clock(plan.grid.times(plan.first_slot + np.arange(plan.length)), plan.grid.step_s, plan.ends)
        channels = {}
        for done, (name, members) in enumerate(plan.members.items()):
            step = share.part(done / len(plan.members), (done + 1) / len(plan.members))
            values = _filled(plan, members, pieces[name], len(ids), step)
            channels[name] = Channel(rows[members], values)
            if name in ENERGY_OF and (lacking := ~np.isin(members, _members(plans, ENERGY_OF[name]))).any():
                multipliers = _with_ledger(multipliers, ids, members, ledger_multipliers)
                counter = _counter(plan, members, pieces[name], values, ids, multipliers, step)
                energy, found = derive_energy(counter, np.flatnonzero(lacking), clock, step)
                channels[f"+{ENERGY_OF[name]}"] = Channel(rows[members[lacking]], energy)
                problems += found
        kept = (None if values is None else values[chosen] for values in (areas, names, multipliers))
        curves.append(Curves(sources[0].level, ids[chosen], clock, _sealed(channels, share), *kept))
    return curves, [problem for found in findings for problem in found.problems()] + problems


def _by_indicator(
    sources: Sequence[Readings], positions: list[Ints], findings: list[Findings]
) -> dict[str, list[Placed]]:
    pieces = defaultdict(list)
    for source, position, found in zip(sources, positions, findings, strict=True):
        owners: dict[int, Ints] = {}
        for piece in source.pieces:
            if id(piece.owners) not in owners:
                owners[id(piece.owners)] = position[piece.owners]
            pieces[piece.indicator].append(Placed(piece, owners[id(piece.owners)], found))
    return pieces


def _latest(given: list[Array | None], positions: list[Ints], count: int, blank: str | float) -> Array | None:
    if all(values is None for values in given):
        return None
    latest = np.full(count, blank, object if blank == "" else float)
    for values, position in zip(given, positions, strict=True):
        if values is not None:
            known = values != "" if blank == "" else ~np.isnan(values)
            latest[position[known]] = values[known]
    return latest


def _filled(plan: Plan, members: Ints, pieces: list[Placed], count: int, progress: Progress) -> Floats:
    dtype = np.result_type(*{placed.piece.values.dtype for placed in pieces})
    target, rows = all_missing((len(members), plan.length), dtype, progress), rows_among(members, count)
    for done, placed in enumerate(pieces):
        progress(done / len(pieces))
        piece, own = placed.piece, rows[placed.owners]
        if own.max() >= 0:
            met = place(piece, piece.values.get(), own, plan.grid, plan.first_slot, plan.shift_s(piece), target)
            report(placed.findings, piece.lines, *met)
    return target


def _members(plans: list[Plan], name: str) -> Ints:
    return np.concatenate([plan.members.get(name, np.empty(0, np.int64)) for plan in plans])


def _with_ledger(given: Floats | None, ids: Texts, members: Ints, ledger: Mapping[str, float]) -> Floats | None:
    if not ledger:
        return given
    multipliers = np.full(len(ids), np.nan) if given is None else given.copy()
    lacking = members[np.isnan(multipliers[members])]
    multipliers[lacking] = [ledger.get(area, np.nan) for area in ids[lacking]]
    return multipliers


def _counter(
    plan: Plan,
    members: Ints,
    pieces: list[Placed],
    values: Floats,
    ids: Texts,
    multipliers: Floats | None,
    progress: Progress,
) -> Counter:
    def beside(per_row: list[Floats | None]) -> Floats | None:
        """A row's figure in each slot that the row has a reading for."""
        if all(figures is None for figures in per_row):
            return None
        target, rows = all_missing((len(members), plan.length), float, progress), rows_among(members, len(ids))
        for placed, figures in zip(pieces, per_row, strict=True):
            progress.check()
            if figures is not None:
                spread = placed.piece.values.get() * 0 + figures[:, None]
                place(placed.piece, spread, rows[placed.owners], plan.grid, plan.first_slot, 0, target)
        return target

    own = [placed.piece for placed in pieces]
    return Counter(
        own[0].indicator,
        ids[members],
        values,
        np.full(len(members), np.nan) if multipliers is None else multipliers[members],
        beside([np.ones(len(piece.lines)) if piece.primary else piece.ratios.get(columns.MULTIPLIER) for piece in own]),
        beside([piece.meters for piece in own]),
    )


def _sealed(channels: dict[str, Channel], progress: Progress) -> dict[str, Channel]:
    """Read-only, with energy that was derived (under "+name") beside that which was given."""
    for name in [name for name in channels if name[1:] in ENERGIES and name[0] == "+"]:
        derived = channels.pop(name)
        channels[name[1:]] = _together(channels[name[1:]], derived, progress) if name[1:] in channels else derived
    for channel in channels.values():
        channel.values.flags.writeable = False
    return channels


def _together(given: Channel, derived: Channel, progress: Progress) -> Channel:
    rows = np.union1d(given.rows, derived.rows)
    values = all_missing((len(rows), given.values.shape[1]), float, progress)
    for channel in (given, derived):
        for block in blocks_of(channel.values):
            progress.check()
            values[np.searchsorted(rows, channel.rows[block])] = as_typed(channel.values[block])
    return Channel(rows, values)
