"""Header spellings and units, from resources/vocabulary.toml. Imports without pandas or numba."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from core.files import RESOURCES
from core.importing.sources import Choice
from core.tables import Kind

WORDS = tomllib.loads((RESOURCES / "vocabulary.toml").read_text(encoding="utf-8"))
COLUMN_KINDS = (Kind.LEDGER, Kind.LOSS, Kind.CURVES, Kind.LABELS)
CORRECTABLE_KINDS = (*COLUMN_KINDS, Kind.RESERVOIR)

_BRACKETED = re.compile(r"[(\[【]([^()\[\]【】]*)[)\]】]")
_NOISE = re.compile(r"[\s_\-()\[\]【】/*:,\"'\ufeff\u200b\x00]|曲线|单位(?=:)|必填|选填|[←→↑↓]")
_PREFIX = re.compile(rf"^({'|'.join(WORDS['prefixes'])})+")


@dataclass(frozen=True)
class Unit:
    name: str
    dimension: str
    size: float


@dataclass(frozen=True)
class Term:
    """A canonical column."""

    name: str
    kinds: frozenset[Kind]
    numeric: bool
    unit: Unit | None
    phased: bool = False
    base: str = ""  # the name without its phase


@dataclass(frozen=True)
class Match:
    term: Term
    unit: Unit | None  # as the header states it
    rank: int  # lower for a more exact spelling
    primary: bool | None = None  # whether the header says that 倍率 is already in the numbers


def plain(text: str) -> str:
    """Half-width, on one line, and trimmed."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("\x00", "").replace("\ufeff", "").split())


def key_of(text: str) -> str:
    return _NOISE.sub("", plain(text).casefold())


_UNITS = {
    plain(spelling).casefold(): Unit(spellings.split("|")[0], dimension, float(size))
    for dimension, sizes in WORDS["units"].items()
    for spellings, size in sizes.items()
    for spelling in spellings.split("|")
}
UNITS = tuple(dict.fromkeys(_UNITS.values()))
_PHASES = {spelling: phase for phase, spellings in WORDS["phases"].items() for spelling in spellings}
_SIDES = {word: side == "primary" for side in ("secondary", "primary") for word in WORDS[side]}
_SIDE = re.compile("|".join(sorted(_SIDES, key=len, reverse=True)))
_UNIT_SUFFIX = re.compile(rf"(.+?)[ _/,]*({'|'.join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))})")


def unit_of(text: str) -> Unit | None:
    return _UNITS.get(re.sub(r"^单位:?", "", plain(text).casefold().replace(" ", "").strip("()[]")))


def phase_of(text: str) -> str:
    """A, B, C, N, "" for the total, or else the text itself."""
    return _PHASES.get(key_of(text), plain(text))


def _entries() -> Iterator[tuple[Term, list[str], list[str]]]:
    """Each term with its spellings and its weak spellings."""
    for name, entry in WORDS["columns"].items():
        kinds = frozenset(kind for kind in COLUMN_KINDS if kind[-2:] in entry["kinds"])
        unit, phased = unit_of(entry.get("unit", "")), entry.get("phased", False)
        strong, weak = [_BRACKETED.sub("", name), *entry.get("also", [])], entry.get("weak", [])
        totals = [form for word in strong for form in (f"总{word}", f"{word}总")] if phased else []
        yield Term(name, kinds, "unit" in entry, unit, phased, name), strong + totals, weak
        for phase in "ABC" if phased else "":
            forms = (f"{phase}相{{}}", f"{{}}{phase}相", f"{{}}{phase}", f"{phase}{{}}")
            spellings = [form.format(word) for word in strong for form in forms]
            spellings += [word + phase + neutral for word in weak for neutral in ("", "N")]
            yield Term(f"{phase}相{name}", kinds, True, unit, base=name), spellings, []


TERMS = {term.name: term for term, _, _ in _entries()}


@cache
def _spellings(kind: Kind, with_weak: bool) -> dict[str, list[tuple[Term, int]]]:
    found: dict[str, list[tuple[Term, int]]] = {}
    for term, strong, weak in _entries():
        for rank, spelling in enumerate(strong + weak * with_weak if kind in term.kinds else []):
            found.setdefault(key_of(spelling), []).append((term, rank))
    return found


def _readings_of(header: str) -> Iterator[tuple[str, Unit | None]]:
    """Ways to part a header into name and unit, likeliest first: 电流(A) states a unit, 电压(A) a phase."""
    for bracket in _BRACKETED.finditer(header):
        if unit := unit_of(bracket[1].strip(" ,")):
            yield header[: bracket.start()] + header[bracket.end() :], unit
    name, _, after_slash = header.partition("/")
    if unit := unit_of(after_slash):
        yield name, unit
    yield header, None
    if suffixed := _UNIT_SUFFIX.fullmatch(header.casefold()):
        yield suffixed[1], _UNITS[suffixed[2]]


def stated_unit(header: str) -> Unit | None:
    """The unit in brackets or after a slash, if any."""
    return next(_readings_of(plain(header)))[1]


def stated_side(text: str) -> bool | None:
    """Whether the text says that 倍率 is already in the numbers."""
    side = _SIDE.search(text)
    return _SIDES[side[0]] if side else None


@lru_cache(maxsize=65536)
def match(header: str, kind: Kind, with_weak: bool = True) -> Match | None:
    """The column that a header names in a table of this kind. A unit of another quantity rules a name out."""
    if any(_spelt(header, other, True) for other in COLUMN_KINDS):
        return _spelt(header, kind, with_weak)
    text = plain(header)
    # 台区编号(TG_NO) says the same thing twice.
    for bracket in _BRACKETED.finditer(text):
        found, again = _spelt(text.replace(bracket[0], ""), kind, with_weak), _spelt(bracket[1], kind, True)
        if found and again and found.term == again.term:
            return found
    found = _spelt(_PREFIX.sub("", text), kind, with_weak=False)
    return replace(found, rank=found.rank + 50) if found and found.term.numeric else None


@lru_cache(maxsize=65536)
def _spelt(header: str, kind: Kind, with_weak: bool) -> Match | None:
    for name, unit in _readings_of(_SIDE.sub("", plain(header))):
        for term, rank in _spellings(kind, with_weak).get(key_of(name), ()):
            if unit is None or converts(unit, term.unit):
                return Match(term, unit, rank, stated_side(header))
    return None


def converts(unit: Unit, target: Unit | None) -> bool:
    # Ledgers often give a transformer's kVA as kW, and meters their kvar.
    loose = unit.dimension == "power" and target is not None and target.dimension in ("apparent", "reactive")
    return target is not None and (unit.dimension == target.dimension or loose)


def match_any(header: str) -> Match | None:
    return next((found for kind in COLUMN_KINDS if (found := match(header, kind))), None)


def mentioned(text: str) -> Match | None:
    """The one curve quantity that a title or file name speaks of."""
    text = plain(text)
    spellings = _spellings(Kind.CURVES, True)
    words = [word for word, terms in spellings.items() if terms[0][0].unit and len(word) > 1 and not word.isascii()]
    found = re.findall("|".join(map(re.escape, sorted(words, key=len, reverse=True))), text.casefold())
    terms = {spellings[word][0][0] for word in found}
    if len(terms) != 1:
        return None
    term, unit = terms.pop(), stated_unit(text)
    return Match(term, unit if unit and converts(unit, term.unit) else None, 0, stated_side(text))


def choices(kind: Kind) -> tuple[Choice, ...]:
    """The names and units that a column can be given in a table of this kind."""

    def units(usual: Unit | None) -> tuple[str, ...]:
        others = (unit.name for unit in UNITS if usual and unit.dimension == usual.dimension)
        return tuple(dict.fromkeys((usual.name, *others))) if usual else ()

    return tuple(Choice(term.name, units(term.unit)) for term in TERMS.values() if kind in term.kinds)


def in_usual_order(names: list[str]) -> list[str]:
    """Canonical names in the vocabulary's order, then the others as they came."""
    return [name for name in TERMS if name in names] + [name for name in names if name not in TERMS]
