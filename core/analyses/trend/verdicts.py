"""From evidence to verdicts: the four thresholds, the chance test, and the second tier of weak links."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from core.algorithms.discoveries import discovery_cutoff
from core.algorithms.moves import FLAT
from core.algorithms.pair_counts import CASES, FIRST_STATES, Scores, Thresholds
from core.algorithms.parallel_arrays import ParallelArrays
from core.analyses.trend.evidence import Evidence, Mined, Pairs
from core.analyses.trend.panels import Panel
from core.analyses.trend.params import TrendParams
from core.arrays import Bools, Floats, Ints
from core.progress import Progress

_ROWS_AT_ONCE = 5_000
_MOVING = np.repeat(FIRST_STATES != FLAT, 2)
_OUTWEIGHS = 1000.0


class Tier(IntEnum):
    TOO_FEW = 0
    NONE = 1
    WEAK = 2
    RULE = 3


@dataclass(frozen=True, eq=False)
class Verdicts(ParallelArrays):
    """For each row of the evidence. A rule is one of 5 cases in one of 2 directions, numbered 2 x case + direction."""

    rules: Bools  # rows x 10
    set_aside: Bools  # rows x 10: enough support and confidence, yet no rule
    beyond_chance: Bools  # rows x 5
    tiers: Ints
    best: Ints  # the rule that stands for the row: its strongest, or else the nearest miss
    strength: Floats  # of that rule: its confidence, or for a miss its closeness to the thresholds


@dataclass(frozen=True, eq=False)
class Judged:
    """One panel's rows, either of single objects or summed over them."""

    panel: Panel
    pairs: Pairs
    evidence: Evidence
    verdicts: Verdicts
    cutoffs: Floats  # the largest p-value of a discovery: among other pairs, and among related ones
    folds: bool
    counters: dict[str, int]  # in how many objects each indicator was taken as cumulative

    @property
    def shown_links(self) -> Bools:
        return (self.verdicts.tiers >= Tier.WEAK) & ~self.folded

    @cached_property
    def folded(self) -> Bools:
        return self.pairs.related[self.evidence.pairs] & self.folds


@dataclass(frozen=True, eq=False)
class Findings:
    each: Judged
    pooled: Judged

    @property
    def panel(self) -> Panel:
        return self.each.panel

    @property
    def overall(self) -> Judged:
        """What stands for the whole panel."""
        return self.pooled if len(self.pooled.evidence) else self.each


def thresholds_of(params: TrendParams) -> Thresholds:
    return Thresholds(params.support_pct, params.confidence_pct, params.kulc_pct, params.imbalance)


def judge(mined: Mined, params: TrendParams, progress: Progress, cutoffs: Floats | None = None) -> Findings:
    """A detail passes the `cutoffs` of the whole run, so that a part is judged exactly as it was in the whole."""
    related = mined.pairs.related
    # Folding everything would leave nothing to look at.
    folds = params.fold_families and (cutoffs is not None or not related[mined.each.pairs].all())
    judged = []
    for scope, evidence in enumerate((mined.each, mined.pooled)):
        limits = _cutoffs(evidence, related, params) if cutoffs is None else cutoffs[scope]
        parts = []
        for start in range(0, max(len(evidence), 1), _ROWS_AT_ONCE):
            progress.check()
            rows = evidence.take(slice(start, start + _ROWS_AT_ONCE))
            parts.append(_verdicts(rows, mined.pairs, limits, params))
        judged.append(Judged(mined.panel, mined.pairs, evidence, Verdicts.joined(parts), limits, folds, mined.counters))
    return Findings(*judged)


def _cutoffs(evidence: Evidence, related: Bools, params: TrendParams) -> Floats:
    """Related pairs are sure to pass. Counted with the rest, they would loosen the cut-off for everyone."""
    groups = (evidence.enough & (related[evidence.pairs] == is_related) for is_related in (False, True))
    return np.array([discovery_cutoff(evidence.p_values[rows], params.false_discovery_pct / 100) for rows in groups])


def _verdicts(evidence: Evidence, pairs: Pairs, cutoffs: Floats, params: TrendParams) -> Verdicts:
    thresholds, scores = thresholds_of(params), Scores.of(evidence.tables).both_ways()
    frequent, confident, mutual, balanced = scores.meets(thresholds)
    beyond_chance = (
        evidence.p_values <= cutoffs[pairs.related[evidence.pairs, None].astype(np.intp)]
    ) & evidence.enough[:, None]
    real = np.repeat(beyond_chance, 2, axis=1)
    rules = frequent & confident & mutual & balanced & (real | (not params.chance_test))
    weak = frequent & real
    tiers = np.select([rules.any(axis=1), weak.any(axis=1), evidence.enough], [Tier.RULE, Tier.WEAK, Tier.NONE])
    confidence, closeness = np.nan_to_num(scores.confidence_pct), scores.closeness(thresholds)
    is_rule, is_weak = (tiers[:, None] == tier for tier in (Tier.RULE, Tier.WEAK))
    strengths = np.select([is_rule, is_weak], [confidence * rules, confidence * weak], closeness)
    # Tell a link by its moves, though resting may have the higher confidence, and with the focus as its outcome.
    telling = 2 * _MOVING + np.tile(pairs.focus[evidence.pairs, ::-1], CASES)
    best = (strengths + _OUTWEIGHS * telling * (strengths > 0) * (is_rule | is_weak)).argmax(axis=1)
    strength = np.take_along_axis(strengths, best[:, None], axis=1)[:, 0].astype(np.float32)
    set_aside = frequent & confident & ~rules
    return Verdicts(rules, set_aside, beyond_chance, tiers.astype(np.int8), best.astype(np.int8), strength)
