"""The paper's comparison: classic Apriori on values cut into ranges, object by object."""

import heapq
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from core.algorithms import binning
from core.algorithms.apriori import Frequent, association_rules, frequent_itemsets, one_hot
from core.algorithms.pair_counts import Scores
from core.analyses.trend.params import Binning, TrendParams
from core.analyses.trend.plan import Job, Plan
from core.analyses.trend.rows import OBJECT
from core.analyses.trend.symbols import Symbols, chunks, symbolise
from core.analyses.trend.verdicts import thresholds_of
from core.arrays import Bools, Floats, Ints
from core.problems import Problem
from core.progress import Progress
from core.result import Result
from core.table import Table, columns_of

MOST_ITEMSETS = 1_000_000  # of one object
_METHODS = {
    Binning.EQUAL_WIDTH: binning.equal_width,
    Binning.EQUAL_FREQUENCY: binning.equal_frequency,
    Binning.K_MEANS: binning.k_means,
}
_HEADERS = ("对象", "前件", "后件", "项数", "次数", "支持度(%)", "置信度(%)", "Kulc(%)", "不平衡比", "提升度", "数据")


class _Strongest:
    """The rules with the highest lift so far, and how many there were."""

    def __init__(self, most: int) -> None:
        self.most, self.found = most, 0
        self.heap: list[tuple[float, int, tuple[Any, ...]]] = []

    def worth_listing(self, lifts: Floats) -> Ints:
        self.found += len(lifts)
        floor = self.heap[0][0] if len(self.heap) == self.most else -np.inf
        return np.argsort(-lifts, kind="stable")[: min(self.most, np.count_nonzero(lifts > floor))]

    def add(self, lift: float, place: int, row: tuple[Any, ...]) -> None:
        (heapq.heappushpop if len(self.heap) == self.most else heapq.heappush)(
            self.heap, (lift, -place - self.found, row)
        )


def binned_rules(plan: Plan, progress: Progress) -> Result:
    params = plan.params
    strongest, capped = _Strongest(params.most_binned_rules), 0
    for job, part in zip(plan.jobs, progress.parts([job.work for job in plan.jobs]), strict=True):
        for _, ids, chunk in chunks(job.panel, 0, part):
            symbols = symbolise(job.panel, ids, job.pairs.indicators, params, chunk.part(0.0, 0.1))
            for item, step in enumerate(chunk.part(0.1, 1.0).parts([1] * len(ids))):
                present, labels, sources = _items(symbols, item, job, params)
                if present.size:
                    frequent = frequent_itemsets(
                        present, params.support_pct, params.max_length, most=MOST_ITEMSETS, tick=step
                    )
                    capped += frequent.capped
                    _collect(
                        strongest, frequent, labels, _wanted(job, sources, params), (ids[item], job.panel.name), params
                    )
    return _result(strongest, capped, params)


def _items(symbols: Symbols, item: int, job: Job, params: TrendParams) -> tuple[Bools, list[str], Ints]:
    """Items x times, each item's label and its indicator. Only times with every indicator count: a gap is no range."""
    known = ~np.isnan(symbols.levels[item])
    readings = known.sum(axis=1)
    # One short series would otherwise cut all the others down to its length.
    used = np.flatnonzero((2 * readings >= readings.max()) & (readings > 1))
    times = known[used].all(axis=0)
    codes, labels, sources = [], [], []
    for indicator in used if times.any() else ():
        values = symbols.levels[item, indicator, times].astype(np.float64)
        edges = _METHODS[params.binning](values, params.bins)
        # A constant is in every row, so it would follow from everything.
        if len(edges):
            codes.append(np.searchsorted(edges, values, side="right"))
            bounds = np.array([values.min(), *edges, values.max()]) + symbols.offsets[item, indicator]
            name = job.pairs.indicators[indicator] + ("增量" if symbols.cumulative[item, indicator] else "")
            labels += [
                f"{name}第{rank}档（{low:z.5g}～{high:z.5g}）" for rank, (low, high) in enumerate(pairwise(bounds), 1)
            ]
            sources += [indicator] * (len(edges) + 1)
    if len(codes) < 2:
        return np.empty((0, 0), bool), [], np.empty(0, np.int64)
    return one_hot(np.array(codes), np.unique(sources, return_counts=True)[1]), labels, np.array(sources)


def _wanted(job: Job, sources: Ints, params: TrendParams) -> Bools:
    """Antecedent item x consequent item: the pairs that trend mining shows, with the target as the consequent."""
    pairs = job.pairs
    shown = ~pairs.related if params.fold_families and not pairs.related.all() else np.ones(len(pairs), bool)
    wanted = np.zeros((len(pairs.indicators),) * 2, bool)
    wanted[pairs.first[shown], pairs.second[shown]] = wanted[pairs.second[shown], pairs.first[shown]] = True
    if params.target:
        wanted &= np.array(pairs.indicators) == params.target
    return wanted[np.ix_(sources, sources)]


def _collect(
    strongest: _Strongest,
    frequent: Frequent,
    labels: list[str],
    wanted: Bools,
    origin: tuple[str, str],
    params: TrendParams,
) -> None:
    for length in range(2, len(frequent.levels) + 1):
        rules = association_rules(frequent, length, params.confidence_pct)
        scores = Scores(rules.counts, rules.antecedent_counts, rules.consequent_counts, np.array(rules.rows))
        shown = wanted[rules.antecedents, rules.consequents[:, None]].all(axis=1)
        kept = np.flatnonzero(scores.passes(thresholds_of(params)) & shown)
        measures = (scores.support_pct, scores.confidence_pct, scores.kulc_pct, scores.imbalance, scores.lift)
        for place, rule in enumerate(kept[strongest.worth_listing(scores.lift[kept])]):
            ends = " 且 ".join(labels[item] for item in rules.antecedents[rule]), labels[rules.consequents[rule]]
            numbers = (length, int(rules.counts[rule]), *(float(values[rule]) for values in measures))
            strongest.add(numbers[-1], place, (origin[0], *ends, *numbers, origin[1]))


def _result(strongest: _Strongest, capped: int, params: TrendParams) -> Result:
    rows = [row for _, _, row in sorted(strongest.heap, key=lambda entry: entry[:2], reverse=True)]
    data = {header: [row[column] for row in rows] for column, header in enumerate(_HEADERS)}
    sentence = (
        f"作为对比，把数值按{params.binning}分成 {params.bins} 档后，经典 Apriori 得到 {strongest.found:,} 条规则"
    )
    sentence += f"，“分箱规则”只列出提升度最高的 {len(rows):,} 条。" if len(rows) < strongest.found else "。"
    note = f"{sentence}第 1 档数值最低。这些规则用同样的四个阈值，但没有排除巧合，也会随分档方法而变。"
    table = Table("分箱规则", columns_of(data, decimals={"不平衡比": 3, "提升度": 3}), OBJECT, ("数据", "对象"), note)
    return Result("分箱 Apriori", (sentence,), tables=(table,), problems=tuple(_cap_problems(capped)))


def _cap_problems(capped: int) -> Iterator[Problem]:
    if capped:
        message = f"有 {capped:,} 个对象的频繁项集超过 {MOST_ITEMSETS:,} 个，分箱规则没有挖掘到指定的长度"
        yield Problem(message, "请提高最小支持度、减少指标或缩短“分箱规则最长”", count=capped)
