"""How the IDs of different tables meet: those that match nothing, and those that only lack their leading zeros."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core import columns
from core.arrays import Texts
from core.curves import Level
from core.importing.findings import listed
from core.importing.parts import Part
from core.importing.sources import JoinOffer
from core.problems import Problem, Severity
from core.tables import Kind


def ids_of(part: Part, column: str) -> set[str]:
    ids: set[str] = set()
    for frame in (holder.frame for holder in (part.records, part.verbatim) if holder and column in holder.frame):
        ids.update(frame[column].unique())
    if readings := part.readings:
        if column == {Level.AREA: columns.AREA_ID, Level.CUSTOMER: columns.CUSTOMER_ID}.get(readings.level):
            ids.update(readings.ids)
        elif column == columns.AREA_ID and readings.areas is not None:
            ids.update(readings.areas)
    return ids - {""}


def find_offers(parts: Sequence[Part]) -> Iterator[JoinOffer]:
    """Only where an ID has one longer spelling, and no table holds both."""
    for column in (columns.AREA_ID, columns.CUSTOMER_ID):
        own = [(part, ids) for part in parts if (ids := ids_of(part, column))]
        everyone = set().union(*(ids for _, ids in own)) if len(own) > 1 else set()
        cores = Counter(text.lstrip("0") for text in everyone)
        spellings = defaultdict(list)
        for text in everyone if len(cores) < len(everyone) else ():
            if cores[text.lstrip("0")] == 2:
                spellings[text.lstrip("0")].append(text)
        pairs = {min(pair, key=len): max(pair, key=len) for pair in spellings.values()}
        for _, ids in own:
            for short in [short for short in ids & pairs.keys() if pairs[short] in ids]:
                del pairs[short]
        for part, ids in own:
            if found := {short: pairs[short] for short in sorted(ids & pairs.keys())}:
                short, long = next(iter(found.items()))
                text = f"有 {len(found):,} 个{column}补上开头的 0 才与别的表对得上（如 {short} 与 {long}）"
                yield JoinOffer(part.source.key, column, found, f"{part.source.title}{text}")


def offer_problem(offer: JoinOffer) -> Problem:
    path, sheet = offer.source
    message = f"有 {len(offer.pairs):,} 个{offer.column}只有补上开头的 0 才与别的表对得上，现在当作不同的对象"
    remedy = "如果是同一个，请在“数据”页接受合并，或在命令行加 --join-zeros"
    place = listed(f"{short}→{long}" for short, long in offer.pairs.items())
    return Problem(message, remedy, Severity.WARNING, path.name, sheet, place, len(offer.pairs))


def joined(part: Part, offer: JoinOffer) -> Part:
    def mended(ids: Texts) -> Texts:
        return np.array([offer.pairs.get(text, text) for text in ids], object)

    for name in ("records", "verbatim"):
        if (holder := getattr(part, name)) and offer.column in holder.frame:
            frame = holder.frame.assign(**{offer.column: mended(holder.frame[offer.column].to_numpy())})
            part = replace(part, **{name: replace(holder, frame=frame)})
    if readings := part.readings:
        if offer.column == columns.AREA_ID and readings.areas is not None:
            part = replace(part, readings=replace(readings, areas=mended(readings.areas)))
        else:
            part = replace(part, readings=replace(readings, ids=mended(readings.ids)))
    path, sheet = offer.source
    message = f"已给 {len(offer.pairs):,} 个{offer.column}补上开头的 0"
    note = Problem(message, "", Severity.NOTE, path.name, sheet, count=len(offer.pairs))
    return replace(part, source=replace(part.source, problems=(*part.source.problems, note)))


def unmatched(parts: Sequence[Part]) -> Iterator[Problem]:
    """台区 that the ledger lacks, and those of the ledger that no other table has."""
    areas = [(part, ids_of(part, columns.AREA_ID)) for part in parts if part.source.kind is not Kind.PREVIOUS]
    ledger = set().union(*(ids for part, ids in areas if part.source.kind is Kind.LEDGER))
    others = set().union(*(ids for part, ids in areas if part.source.kind is not Kind.LEDGER))
    for part, ids in areas if ledger and others else ():
        if part.source.kind is Kind.LEDGER:
            lacking, what, remedy, severity = ids - others, "在别的表里都没有数据", "", Severity.NOTE
        else:
            lacking, what, remedy, severity = ids - ledger, "不在台区档案里", "请核对编号，或补全档案", Severity.WARNING
        if lacking:
            message, source = f"有 {len(lacking):,} 个台区{what}", part.source
            yield Problem(
                message, remedy, severity, source.path.name, source.sheet, listed(sorted(lacking)), len(lacking)
            )
