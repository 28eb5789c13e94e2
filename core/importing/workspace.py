"""Everything that is loaded. Each change gives a new Workspace, so a failed or cancelled one loses nothing."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from core import columns
from core.curves import Curves, Level
from core.importing import limits
from core.importing.corrections import load_corrections, save_corrections
from core.importing.frames import stack
from core.importing.joins import find_offers, joined, offer_problem, unmatched
from core.importing.parts import Part, Reading, read_file
from core.importing.readings import Readings
from core.importing.sources import SUFFIXES, Correction, JoinOffer, Source, reports_as_one
from core.importing.storage import Spool
from core.importing.verbatim import Verbatim, gather_plant, gather_report
from core.model import SUFFIX
from core.problems import InputError, Problem, Severity, refusal
from core.progress import Progress
from core.tables import Kind, Tables

READ = 0.85  # share of the time


@dataclass(frozen=True, eq=False)
class _Assembled:
    """One level's curves, kept so that a change elsewhere does not rebuild them."""

    inputs: tuple[list[Readings], dict[str, float]]
    curves: list[Curves]
    problems: list[Problem]


@dataclass(frozen=True, eq=False)
class Workspace:
    sources: tuple[Source, ...] = ()
    tables: Tables = field(default_factory=Tables)
    offers: tuple[JoinOffer, ...] = ()
    rejected: tuple[Problem, ...] = ()  # why the last change left files out
    parts: tuple[Part, ...] = ()
    assembled: Mapping[Level, _Assembled] = field(default_factory=dict)


def add_paths(
    workspace: Workspace, paths: Iterable[Path | str], progress: Progress, previews: bool = True
) -> Workspace:
    """Add files and folders. A file that is already loaded is replaced, unless it can no longer be read."""
    rejected: list[Problem] = []
    named = [Path(path).resolve() for path in paths]
    files = list(dict.fromkeys(_files_in(named, rejected, progress)))
    fresh = _read(
        files, Reading(load_corrections(), Spool(), previews, frozenset(named)), rejected, progress.part(0, READ)
    )
    in_use = {part.source.path for part in workspace.parts if part.is_used}
    for path in [path for path, parts in fresh.items() if path in in_use and not any(p.is_used for p in parts)]:
        rejected += [
            replace(problem, severity=Severity.ERROR) for p in fresh.pop(path) for problem in p.source.problems
        ]
    assembling = progress.part(READ, 1, "整理数据")
    try:
        changed = _assemble(workspace, _replaced(workspace.parts, fresh), assembling)
    except InputError as error:
        # Only curves can be too large together.
        rejected += error.problems
        fresh = {path: parts for path, parts in fresh.items() if not any(part.readings for part in parts)}
        changed = _assemble(workspace, _replaced(workspace.parts, fresh), assembling)
    return with_rejected(changed, rejected)


def with_rejected(workspace: Workspace, rejected: Sequence[Problem]) -> Workspace:
    """The tables list them too, so that a report says which files it lacks."""
    tables = replace(workspace.tables, problems=(*rejected, *workspace.tables.problems))
    return replace(workspace, tables=tables, rejected=tuple(rejected))


def remove_source(workspace: Workspace, source: Source, progress: Progress) -> Workspace:
    """A source that names no sheet is the whole file."""
    kept = [part for part in workspace.parts if source.key not in (part.source.key, (part.source.path, ""))]
    return _assemble(workspace, kept, progress)


def correct_source(
    workspace: Workspace, source: Source, correction: Correction | None, progress: Progress
) -> Workspace:
    """Read every loaded table with these headers again, and remember the correction. None forgets it."""
    if not source.signature:
        raise refusal("这张表没有可以更正的表头", file=source.path.name, sheet=source.sheet)
    corrections = load_corrections() | {source.signature: correction or Correction()}
    if corrections[source.signature] == Correction():
        del corrections[source.signature]
    affected = [other for other in workspace.sources if other.signature == source.signature]
    rejected: list[Problem] = []
    files = list(dict.fromkeys(other.path for other in affected))
    fresh = _read(files, Reading(corrections, Spool()), rejected, progress.part(0, READ))
    if rejected:
        raise InputError(*rejected)
    again = {part.source.key: part for parts in fresh.values() for part in parts}
    keys = {other.key for other in affected}
    parts = [again.get(part.source.key, part) if part.source.key in keys else part for part in workspace.parts]
    changed = _assemble(workspace, parts, progress.part(READ, 1, "整理数据"))
    save_corrections(corrections)
    return changed


def accept_join(workspace: Workspace, offer: JoinOffer, progress: Progress) -> Workspace:
    return accept_joins(workspace, [offer], progress)


def accept_joins(workspace: Workspace, offers: Sequence[JoinOffer], progress: Progress) -> Workspace:
    parts = list(workspace.parts)
    for offer in offers:
        parts = [joined(part, offer) if part.source.key == offer.source else part for part in parts]
    return _assemble(workspace, parts, progress)


def _files_in(paths: Iterable[Path], rejected: list[Problem], progress: Progress) -> Iterator[Path]:
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
            yield from [] if path.name.startswith("~$") else [path]
            continue
        found: list[Path] = []
        for folder, folders, names in os.walk(path):
            progress(0, "查找文件")
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
            wanted = (name for name in sorted(names) if name.casefold().endswith((*SUFFIXES, SUFFIX)))
            found += [Path(folder, name) for name in wanted if not name.startswith(("~$", "."))]
            if len(found) > limits.FILES:
                break
        if 0 < len(found) <= limits.FILES:
            yield from found
        else:
            cause = f"文件夹里的文件超过 {limits.FILES:,} 个的上限" if found else "文件夹里没有 Excel 或 CSV 文件"
            rejected += refusal(cause, "请选择只存放导出文件的文件夹", file=str(path)).problems


def _read(files: list[Path], reading: Reading, rejected: list[Problem], progress: Progress) -> dict[Path, list[Part]]:
    sizes = [os.path.getsize(path) + 1 if os.path.isfile(path) else 1 for path in files]  # noqa: PTH113, PTH202
    parts, done, total = {}, 0, sum(sizes)
    for path, size in zip(files, sizes, strict=True):
        share = progress.part(done / total, (done + size) / total, f"读取 {path.name}")
        done += size
        try:
            parts[path] = read_file(path, reading, share)
        except InputError as error:
            rejected += error.problems
    return parts


def _replaced(parts: Sequence[Part], fresh: Mapping[Path, list[Part]]) -> list[Part]:
    """Newer files come later, and so win where readings disagree."""
    return [part for part in parts if part.source.path not in fresh] + [part for own in fresh.values() for part in own]


def _sheets_by_file(parts: Sequence[Part], kind: Kind) -> dict[Path, list[Verbatim]]:
    files = defaultdict(list)
    for part in parts:
        if part.verbatim and part.verbatim.kind is kind:
            files[part.source.path].append(part.verbatim)
    return files


def _assemble(earlier: Workspace, parts: Sequence[Part], progress: Progress) -> Workspace:
    problems: list[Problem] = []
    frames = {}
    for kind in (Kind.LEDGER, Kind.LOSS, Kind.LABELS):
        progress(0)
        frames[kind], found = stack([part.records for part in parts if part.records and part.records.kind is kind])
        problems += found
    plant, found = gather_plant(_sheets_by_file(parts, Kind.RESERVOIR))
    problems += found
    ledger, multipliers = frames[Kind.LEDGER], {}
    if ledger is not None and columns.MULTIPLIER in ledger:
        multipliers = dict(ledger[[columns.AREA_ID, columns.MULTIPLIER]].dropna().to_numpy())
    assembled = _assemble_levels(earlier.assembled, parts, multipliers, progress)
    offers = tuple(find_offers(parts))
    problems += [problem for level in assembled.values() for problem in level.problems]
    problems += [*map(offer_problem, offers), *unmatched(parts)]

    tables = Tables(
        ledger,
        frames[Kind.LOSS],
        tuple(curves for level in assembled.values() for curves in level.curves),
        frames[Kind.LABELS],
        tuple(map(gather_report, _sheets_by_file(parts, Kind.PREVIOUS).values())),
        plant,
        {part.model.kind: part.model for part in parts if part.model},
        tuple(path.name for path in dict.fromkeys(part.source.path for part in parts if part.is_used)),
        (*(problem for part in parts for problem in part.source.problems), *problems),
    )
    by_sheet = defaultdict(list)
    for problem in problems:
        by_sheet[problem.file, problem.sheet].append(problem)
    sources = reports_as_one(
        replace(source, problems=(*source.problems, *by_sheet[source.path.name, source.sheet]))
        for source in (part.source for part in parts)
    )
    progress(1)
    return Workspace(sources, tables, offers, (), tuple(parts), assembled)


def _assemble_levels(
    earlier: Mapping[Level, _Assembled], parts: Sequence[Part], multipliers: dict[str, float], progress: Progress
) -> dict[Level, _Assembled]:
    assembled = {}
    for number, level in enumerate(Level):
        readings = [part.readings for part in parts if part.readings and part.readings.level is level]
        inputs = (readings, multipliers if level is Level.AREA else {})
        if level in earlier and earlier[level].inputs == inputs:
            assembled[level] = earlier[level]
        elif readings:
            from core.importing.curve_assembly import assemble_curves  # other tables need not wait for numba

            share = progress.part(number / len(Level), (number + 1) / len(Level))
            assembled[level] = _Assembled(inputs, *assemble_curves(*inputs, share))
    return assembled
