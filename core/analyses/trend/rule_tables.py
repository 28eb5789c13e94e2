"""The lists of rules, weak links and rules set aside."""

from collections.abc import Callable, Sequence

import numpy as np

from core.algorithms.parallel_arrays import stacked
from core.analyses.trend.params import TrendParams
from core.analyses.trend.rows import PAIR, RELATIONS, STATE_NAMES, TIER_NAMES, Picked, best_of, strongest, texts
from core.analyses.trend.verdicts import Judged, Tier
from core.arrays import Array, Bools
from core.charts import Tone
from core.table import Fold, Table, columns_of

NEAREST_MISSES = 20
TIER_TONES = {"规则": Tone.GOOD, "弱关联": Tone.WARNING, "样本不足": Tone.MUTED, "未发现": Tone.MUTED}
CORRELATION = "数值相关系数"
_FOLDED = "折叠"
_DECIMALS = {"不平衡比": 3, "提升度": 3, "扣除周期后提升度": 3}

Describe = Callable[[Picked], dict[str, Array]]


def reading_table(scopes: Sequence[Judged], params: TrendParams) -> Table:
    """For the window: a sentence for each linked pair, where the workbook has a row for each case and direction."""
    groups = [best_of(judged, judged.verdicts.tiers >= Tier.WEAK).focus_first() for judged in scopes]

    def describe(picked: Picked) -> dict[str, Array]:
        return {
            "对象": picked.objects,
            "结论": TIER_NAMES[picked.judged.verdicts.tiers[picked.rows]],
            "关系": RELATIONS[picked.cases],
            "说明": texts(picked.sentences()),
            "置信度(%)": picked.scores.confidence_pct,
            "次数": picked.scores.both.astype(np.int64),
            **dict(zip(("前件", "后件"), picked.indicators, strict=True)),
        }

    note = "每对指标一句话。同向、反向变化不等于因果。"
    empty = "没有发现规则或弱关联，原因见概要和“未通过规则”。"
    return listing("规则解读", groups, describe, params.most_rows, note, empty, hidden=("前件", "后件"), exported=False)


def rules_table(scopes: Sequence[Judged], params: TrendParams) -> Table:
    note = "前件发生这种变化时，后件多半也发生那种变化。累计量的“上升”指增量高于平常。"
    empty = "没有规则达到阈值，最接近的见“未通过规则”。"
    groups = [_flagged(judged, judged.verdicts.rules) for judged in scopes]
    return listing("关联规则", groups, lambda picked: measures(picked, params), params.most_rows, note, empty)


def weak_table(scopes: Sequence[Judged], params: TrendParams) -> Table:
    def describe(picked: Picked) -> dict[str, Array]:
        correlations = picked.judged.evidence.correlation[picked.rows].astype(np.float64)
        return measures(picked, params) | {"关系": RELATIONS[picked.cases], CORRELATION: correlations}

    note = f"不是巧合，但没有达到规则的阈值。{CORRELATION}比较的是两个指标数值的高低，而不是每一步的涨落。"
    empty = "没有发现弱关联。" if params.chance_test else "打开“排除巧合”才能判断弱关联。"
    groups = [best_of(judged, judged.verdicts.tiers == Tier.WEAK) for judged in scopes]
    return listing("弱关联", groups, describe, params.most_rows, note, empty)


def set_aside_table(scopes: Sequence[Judged], params: TrendParams) -> Table:
    def describe(picked: Picked) -> dict[str, Array]:
        columns = measures(picked, params)
        rule = {name: columns.pop(name) for name in ("对象", "前件", "前件变化", "后件", "后件变化")}
        return rule | {"原因": texts(picked.reasons(params))} | columns

    groups = [
        group for judged in scopes for group in (_flagged(judged, judged.verdicts.set_aside), nearest_misses(judged))
    ]
    note = f"达到支持度和置信度却被排除的规则，以及离阈值最近的 {NEAREST_MISSES} 对指标。"
    return listing("未通过规则", groups, describe, params.most_set_aside, note, "没有被排除的规则。")


def nearest_misses(judged: Judged) -> Picked:
    """The pairs that come closest to a rule without reaching both support and confidence."""
    verdicts = judged.verdicts
    missed = (verdicts.tiers != Tier.RULE) & ~verdicts.set_aside.any(axis=1) & ~judged.folded
    return best_of(judged, missed & (verdicts.strength > 0)).take(slice(NEAREST_MISSES))


def measures(picked: Picked, params: TrendParams) -> dict[str, Array]:
    scores = picked.scores
    return {
        "对象": picked.objects,
        "前件": picked.indicators[0],
        "前件变化": STATE_NAMES[picked.states[0]],
        "后件": picked.indicators[1],
        "后件变化": STATE_NAMES[picked.states[1]],
        "次数": scores.both.astype(np.int64),
        "支持度(%)": scores.support_pct,
        "置信度(%)": scores.confidence_pct,
        "Kulc(%)": scores.kulc_pct,
        "不平衡比": scores.imbalance,
        "提升度": scores.lift,
        **({"扣除周期后提升度": picked.adjusted_lift} if params.chance_test else {}),
        "总次数": scores.steps.astype(np.int64),
    }


def listing(
    name: str,
    groups: Sequence[Picked],
    describe: Describe,
    most: int,
    note: str,
    empty: str,
    *,
    hidden: tuple[str, ...] = (),
    exported: bool = True,
) -> Table:
    """A capped list whose rows open their pair's curves, with related pairs folded away."""

    def with_source(picked: Picked) -> dict[str, Array]:
        judged = picked.judged
        related = judged.pairs.related[judged.evidence.pairs[picked.rows]]
        source = np.full(len(picked), judged.panel.name, dtype=object)
        return describe(picked) | {"同族指标": related, "数据": source, _FOLDED: judged.folded[picked.rows]}

    total = sum(map(len, groups))
    data = stacked([with_source(group) for group in strongest(groups, most)])
    if total > most:
        note += f"共 {total:,} 行，只列出最强的 {most:,} 行。"
    unneeded = () if data["同族指标"].any() else ("同族指标",)
    columns = columns_of(data, decimals=_DECIMALS, tones={"结论": TIER_TONES}, hidden=(_FOLDED, *hidden, *unneeded))
    fold = Fold(_FOLDED, "显示同族指标") if data[_FOLDED].any() else None
    key_columns = ("数据", "对象", "前件", "后件")
    return Table(name, columns, PAIR, key_columns, note if total else empty, fold, exported=exported)


def _flagged(judged: Judged, flags: Bools) -> Picked:
    """Object by object, and within one the strongest pair first."""
    rows = np.flatnonzero(flags.any(axis=1))
    order = (-judged.verdicts.strength, judged.evidence.objects, ~judged.evidence.enough, judged.folded)
    rows = rows[np.lexsort([key[rows] for key in order])]
    places, rules = np.nonzero(flags[rows])
    return Picked(judged, rows[places], rules)
