"""Mining a panel: every pair of every object is counted and tested, and then summed over the objects."""

from dataclasses import dataclass, replace

import numpy as np

from core import columns as c
from core.algorithms.coincidence import Blocks, Design, excess_of, p_values, poolable, pooled_p_values
from core.algorithms.moves import DOWN, FLAT, UP
from core.algorithms.pair_correlation import correlate_pairs
from core.algorithms.pair_counts import CASES, FIRST_STATES, SECOND_STATES, count_pairs
from core.algorithms.parallel_arrays import ParallelArrays
from core.analyses.trend.names import INCREMENT_SUFFIX, related
from core.analyses.trend.panels import Panel
from core.analyses.trend.params import TrendParams
from core.analyses.trend.strata import design_of, is_short
from core.analyses.trend.symbols import Symbols, chunks, symbolise
from core.arrays import Array, Bools, Floats, Ints
from core.progress import Progress

ALL_OBJECTS = -1
# Two independent series never agree to a thousandth of their range at every reading, cycle or no cycle.
_PROPORTIONAL_R, _PROPORTIONAL_AGREEMENT, _PROPORTIONAL_LEAST_MOVES = 1 - 1e-6, 0.95, 0.1


@dataclass(frozen=True, eq=False)
class Evidence(ParallelArrays):
    """A row for each object and pair that share a step."""

    objects: Ints  # positions in the panel, or ALL_OBJECTS
    pairs: Ints
    tables: Ints  # rows x 3 x 3
    excess: Floats  # rows x cases: how far the count is above what cycles explain; NaN if that was not estimated
    variance: Floats
    p_values: Floats
    enough: Bools  # data to judge by
    correlation: Floats  # of the levels

    def __len__(self) -> int:
        return len(self.pairs)


@dataclass(frozen=True, eq=False)
class Pairs:
    """The edges of the indicator network that are to be mined."""

    indicators: tuple[str, ...]
    first: Ints
    second: Ints
    related: Bools  # by definition
    focus: Bools  # pairs x 2: whether the first or the second is the target, or failing one, the line-loss rate

    def __len__(self) -> int:
        return len(self.first)

    def take(self, kept: Bools) -> "Pairs":
        return Pairs(self.indicators, self.first[kept], self.second[kept], self.related[kept], self.focus[kept])


@dataclass(frozen=True, eq=False)
class Mined:
    panel: Panel
    pairs: Pairs
    each: Evidence
    pooled: Evidence  # empty for a single object
    counters: dict[str, int]  # in how many objects each indicator was taken as cumulative


def pairs_of(panel: Panel, indicators: tuple[str, ...], params: TrendParams) -> Pairs:
    first, second = np.triu_indices(len(indicators), 1)
    counters = [panel.indicators.index(name.removesuffix(INCREMENT_SUFFIX)) for name in indicators[len(panel.native) :]]
    sources = np.array([*range(len(panel.indicators)), *counters], np.int64)
    native, individual = panel.native[sources], panel.individual[sources]
    kept = (native[first] | native[second]) & (individual[first] | individual[second])
    is_focus = np.array([name == (params.target or c.LOSS_PCT) for name in panel.indicators], bool)[sources]
    focus = np.column_stack([is_focus[first], is_focus[second]])
    pairs = Pairs(indicators, first, second, related(indicators, params.families)[first, second], focus)
    return pairs.take(kept & focus.any(axis=1) if params.target else kept)


def mine(panel: Panel, pairs: Pairs, params: TrendParams, progress: Progress) -> Mined:
    design = design_of(panel.clock)
    several = len(panel.ids) > 1
    pool = Blocks.empty(design, len(pairs)) if several and params.chance_test else None
    parts, counters = [], np.zeros(len(pairs.indicators), np.int64)
    for start, ids, part in chunks(panel, len(pairs), progress):
        symbols = symbolise(panel, ids, pairs.indicators, params, part.part(0.0, 0.15))
        evidence = _weigh(symbols, pairs, design, pool, params, part.part(0.15, 0.8))
        evidence = _with_levels(evidence, symbols, panel, pairs, params, part.part(0.8, 1.0))
        parts.append(replace(evidence, objects=evidence.objects + start))
        counters += symbols.cumulative.sum(axis=0)
    each = Evidence.joined(parts)
    pooled = _pool(each if several else each.take(slice(0)), len(pairs), pool, params)
    counted = {name: int(count) for name, count in zip(pairs.indicators, counters, strict=True) if count}
    return Mined(panel, pairs, each, pooled, counted)


def _weigh(
    symbols: Symbols, pairs: Pairs, design: Design, pool: Blocks | None, params: TrendParams, progress: Progress
) -> Evidence:
    tables = count_pairs(symbols.states, pairs.first, pairs.second, progress.part(0.0, 0.1))
    steps = tables.sum(axis=(2, 3))
    wanted = symbols.comparable(pairs.first, pairs.second) & (steps > 0)
    objects, pair_numbers = (positions.astype(np.int32) for positions in np.nonzero(wanted))
    unknown = np.full((len(objects), CASES), np.nan, np.float32)
    counted = Evidence(objects, pair_numbers, tables[wanted], unknown, unknown, unknown, wanted[wanted], unknown[:, 0])
    if not params.chance_test or not len(counted):
        return counted
    excess = excess_of(symbols.states, design, (pairs.first, pairs.second), wanted, pool, progress.part(0.1, 1.0))
    testable = excess.testable[wanted]
    count, variance = np.where(testable[:, None], excess.count[wanted], np.nan), excess.variance[wanted].astype("f4")
    chances = p_values(_both(counted.tables), count, variance, params.least_lift).astype(np.float32)
    enough = testable & (steps[wanted] >= params.least_steps)
    return replace(counted, excess=count, variance=variance, p_values=chances, enough=enough)


def _with_levels(
    evidence: Evidence, symbols: Symbols, panel: Panel, pairs: Pairs, params: TrendParams, progress: Progress
) -> Evidence:
    """Add the correlation of the levels, where a link, the sum over objects or a click may need it."""
    short = is_short(panel.clock)
    promising = (evidence.p_values <= params.false_discovery_pct / 100).any(axis=1) | short
    promising |= len(panel.ids) > 1 or len(pairs) == 1
    wanted = np.zeros((len(symbols.levels), len(pairs)), bool)
    wanted[evidence.objects, evidence.pairs] = promising
    correlation = correlate_pairs(symbols.levels, pairs.first, pairs.second, wanted, progress)
    correlation = correlation[evidence.objects, evidence.pairs]
    chances = evidence.p_values
    if short and params.chance_test:
        # What the signs cannot tell, the values can.
        chances = np.where(_proportional(evidence.tables, correlation), np.float32(0), chances)
    return replace(evidence, p_values=chances, correlation=correlation.astype(np.float32))


def _proportional(tables: Ints, correlation: Floats) -> Bools:
    """Rows x cases: the cases that follow from one series being a linear function of the other."""
    both, steps = _both(tables), tables.sum(axis=(1, 2))
    moving = FIRST_STATES != FLAT
    cases = moving & np.equal(FIRST_STATES == SECOND_STATES, correlation[:, None] > 0)
    agrees = (both * (cases | ~moving)).sum(axis=1) >= _PROPORTIONAL_AGREEMENT * steps
    turns = np.minimum(tables[:, UP].sum(axis=1), tables[:, DOWN].sum(axis=1)) >= _PROPORTIONAL_LEAST_MOVES * steps
    return cases & (agrees & turns & (np.abs(correlation) >= _PROPORTIONAL_R))[:, None]


def _pool(each: Evidence, pair_count: int, pool: Blocks | None, params: TrendParams) -> Evidence:
    """The sum over objects, stratified by object: each was compared only with its own cycle."""
    seen = np.flatnonzero(np.bincount(each.pairs, minlength=pair_count) > 1)

    def total(values: Array) -> Array:
        columns = values.reshape(len(values), np.prod(values.shape[1:], dtype=int)).T
        sums = np.array([np.bincount(each.pairs, np.nan_to_num(column), pair_count)[seen] for column in columns])
        return sums.T.reshape(len(seen), *values.shape[1:])

    tables = total(each.tables).astype(np.int64)
    with np.errstate(invalid="ignore"):
        correlation = total(each.correlation) / total(~np.isnan(each.correlation))
    unknown = np.full((len(seen), CASES), np.nan)
    objects, enough = np.full(len(seen), ALL_OBJECTS), np.ones(len(seen), bool)
    pooled = Evidence(objects, seen, tables, unknown, unknown, unknown, enough, correlation)
    if pool is None:
        return pooled
    pool = Blocks(pool.count[:, seen], pool.steps[:, seen]) if len(seen) < pair_count else pool
    excess, variance, enough = total(each.excess), total(each.variance), poolable(pool)
    tested = total(np.where(np.isnan(each.excess), 0, _both(each.tables)))
    chances = pooled_p_values(tested, excess, variance, pool, params.least_lift)
    # Objects too short to test are in the counts; they take the others' ratio of excess to count.
    excess = np.where(enough[:, None], excess * _both(tables) / np.maximum(tested, 1), np.nan)
    return replace(pooled, excess=excess, variance=variance, p_values=chances, enough=enough)


def _both(tables: Ints) -> Array:
    return tables[:, FIRST_STATES, SECOND_STATES]
