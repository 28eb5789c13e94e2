"""Rules picked from the verdicts, and how they read: as columns, as sentences, and why they failed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.algorithms.pair_counts import FIRST_STATES, SECOND_STATES, Scores
from core.analyses.trend.evidence import ALL_OBJECTS
from core.analyses.trend.panels import Panel
from core.analyses.trend.params import TrendParams
from core.analyses.trend.verdicts import Judged, thresholds_of
from core.arrays import Array, Floats, Ints, Texts
from core.keys import Key
from core.measures.words import bare

PAIR = "trend-pair"  # panel, object, indicator, indicator
OBJECT = "trend-object"  # panel, object

STATE_NAMES = np.array(["上升", "下降", "不变"], dtype=object)
RELATIONS = np.array(["同向变化", "反向变化", "反向变化", "同向变化", "同时不变"], dtype=object)
TIER_NAMES = np.array(["样本不足", "未发现", "弱关联", "规则"], dtype=object)
THRESHOLD_NAMES = ("最小支持度", "最小置信度", "最小 Kulc", "最大不平衡比")
_COUNTER_STATES = ("走得比平常快", "走得比平常慢", "走得与平常一样")
# An expectation can be estimated as nothing at all.
_LEAST_EXPECTED = 0.5


@dataclass(frozen=True, eq=False)
class Picked:
    """Some rules of one panel: a row of the evidence and a rule number for each."""

    judged: Judged
    rows: Ints
    rules: Ints

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: Array | slice) -> "Picked":
        return Picked(self.judged, self.rows[places], self.rules[places])

    def focus_first(self) -> "Picked":
        """Pairs with the target or line loss before the others; folded ones stay last."""
        focused = self.judged.pairs.focus[self.judged.evidence.pairs[self.rows]].any(axis=1)
        return self.take(np.lexsort((~focused, self.judged.folded[self.rows])))

    @property
    def cases(self) -> Ints:
        return self.rules // 2

    @cached_property
    def scores(self) -> Scores:
        tables, places = self.judged.evidence.tables[self.rows].astype(np.float64), np.arange(len(self))
        first, second = FIRST_STATES[self.cases], SECOND_STATES[self.cases]
        ends = self._directed(tables[places, first].sum(axis=1), tables[places, :, second].sum(axis=1))
        return Scores(tables[places, first, second], *ends, tables.sum(axis=(1, 2)))

    @cached_property
    def indicators(self) -> tuple[Texts, Texts]:
        pairs, numbers = self.judged.pairs, self.judged.evidence.pairs[self.rows]
        names = np.array(pairs.indicators, dtype=object)
        return self._directed(names[pairs.first[numbers]], names[pairs.second[numbers]])

    @cached_property
    def states(self) -> tuple[Ints, Ints]:
        return self._directed(FIRST_STATES[self.cases], SECOND_STATES[self.cases])

    @cached_property
    def objects(self) -> Texts:
        panel, positions = self.judged.panel, self.judged.evidence.objects[self.rows]
        return np.where(positions == ALL_OBJECTS, all_objects(panel), panel.ids[positions])

    @property
    def usual_pct(self) -> Floats:
        """How often the consequent happens anyway."""
        return 100 * self.scores.consequent / self.scores.steps

    @property
    def adjusted_lift(self) -> Floats:
        """The count over what the time of the week alone would give."""
        expected = self.scores.both - self.judged.evidence.excess[self.rows, self.cases]
        return self.scores.both / np.maximum(expected, _LEAST_EXPECTED)

    def keys(self) -> list[Key]:
        name = self.judged.panel.name
        return [Key(PAIR, (name, *parts)) for parts in zip(self.objects, *self.indicators, strict=True)]

    def sentences(self) -> list[str]:
        """Such as 甲上升时，乙有 90.0% 的时候上升（平时 50.0%）."""
        ends = (map(self._change, *end) for end in zip(self.indicators, self.states, strict=True))
        return [
            f"{first}{change}时，{second}有 {confidence_pct:.1f}% 的时候{result}（平时 {base_pct:.1f}%）"
            for (first, change), (second, result), confidence_pct, base_pct in zip(
                *ends, self.scores.confidence_pct.tolist(), self.usual_pct.tolist(), strict=True
            )
        ]

    def reasons(self, params: TrendParams) -> list[str]:
        """Every test that each rule fails. Blank for one that passes."""
        meets = self.scores.meets(thresholds_of(params))
        texts = (
            f"支持度低于 {params.support_pct:g}%",
            f"置信度低于 {params.confidence_pct:g}%",
            f"Kulc 低于 {params.kulc_pct:g}%",
            f"不平衡比高于 {params.imbalance:g}",
        )
        failures = [np.where(met, "", text).tolist() for met, text in zip(meets, texts, strict=True)]
        if params.chance_test:
            failures.append(self.chance_reasons(params).tolist())
        return ["；".join(filter(None, row)) for row in zip(*failures, strict=True)]

    def chance_reasons(self, params: TrendParams) -> Array:
        conditions = {
            "": self.judged.verdicts.beyond_chance[self.rows, self.cases],
            "样本不足": ~self.judged.evidence.enough[self.rows],
            "不比各自独立变化时更常见": ~(self.scores.lift >= params.least_lift),
            "只是每天或每周的规律相同": self.adjusted_lift < params.least_lift,
        }
        return np.select(list(conditions.values()), list(conditions), "不能排除巧合")

    def _directed(self, first: Array, second: Array) -> tuple[Array, Array]:
        backwards = self.rules % 2 == 1
        return np.where(backwards, second, first), np.where(backwards, first, second)

    def _change(self, indicator: str, state: int) -> tuple[str, str]:
        return bare(indicator), (_COUNTER_STATES if indicator in self.judged.counters else STATE_NAMES)[state]


def all_objects(panel: Panel) -> str:
    return f"全部{panel.level}"


def best_of(judged: Judged, rows: Array) -> Picked:
    """The rule that stands for each of these rows, strongest first. `rows` is a mask."""
    verdicts, numbers = judged.verdicts, np.flatnonzero(rows)
    order = np.lexsort((-verdicts.strength[numbers], -verdicts.tiers[numbers], judged.folded[numbers]))
    return Picked(judged, numbers[order], verdicts.best[numbers[order]].astype(np.int64))


def strongest(groups: Sequence[Picked], most: int) -> list[Picked]:
    """At most so many in all, in their order. Folded rules go first, then those of the weakest pairs."""
    merits = [_merit(group.judged)[group.rows] for group in groups]
    kept = np.zeros(sum(map(len, groups)), bool)
    kept[np.argsort(-np.concatenate(merits), kind="stable")[:most]] = True
    masks = np.split(kept, np.cumsum([len(group) for group in groups])[:-1])
    return [group.take(mask) for group, mask in zip(groups, masks, strict=True)]


def texts(values: Sequence[str]) -> Texts:
    return np.array(values, dtype=object)


def _merit(judged: Judged) -> Floats:
    # Strengths are at most 100.
    return judged.verdicts.strength + 200.0 * judged.verdicts.tiers - 1000.0 * judged.folded
