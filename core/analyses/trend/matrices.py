"""The rule-mining matrix T = (R, S, C) as heat maps: antecedents down, consequents across, one map for each case."""

from collections.abc import Iterator

import numpy as np

from core.algorithms.pair_counts import CASES, FIRST_STATES, SECOND_STATES, Scores
from core.analyses.trend.rows import PAIR, STATE_NAMES, Picked
from core.analyses.trend.verdicts import Judged, Tier
from core.arrays import Floats, Ints
from core.charts import Matrix

MOST_INDICATORS = 40
_CASE_NAMES = tuple(
    f"前件{a}，后件{b}" for a, b in zip(STATE_NAMES[FIRST_STATES], STATE_NAMES[SECOND_STATES], strict=True)
)
# Read backwards, up-down is down-up.
_MIRRORED = np.array([0, 2, 1, 3, 4])


def matrices_of(judged: Judged, rows: Ints) -> Iterator[Matrix]:
    """`rows` are those of one object, or of the sum over objects."""
    pairs, panel = judged.pairs, judged.panel
    scope = str(Picked(judged, rows[:1], np.zeros(1, np.int64)).objects[0])
    source = f"{scope}（{panel.name}）"
    shown, mined = _most_linked(judged, rows)
    places = np.full(len(pairs.indicators), -1)
    places[shown] = np.arange(len(shown))
    first, second = (places[end[judged.evidence.pairs[rows]]] for end in (pairs.first, pairs.second))
    kept = (first >= 0) & (second >= 0) & ~judged.folded[rows]
    note = "行是前件，列是后件。"
    note += "空白是已折叠的同族指标，或没有作比较的。" if judged.folded[rows].any() else ""
    note += f"共 {mined} 个指标，只画出关联最多的 {len(shown)} 个。" if mined > len(shown) else ""
    rows, first, second = rows[kept], first[kept], second[kept]
    names = tuple(pairs.indicators[indicator] for indicator in shown)

    def grids(values: Floats) -> dict[str, Floats]:
        cells = np.full((CASES, len(shown), len(shown)), np.nan)
        cells[:, first, second], cells[:, second, first] = values[:, ::2].T, values[:, 1::2].T[_MIRRORED]
        return dict(zip(_CASE_NAMES, cells, strict=True))

    scores, rules = Scores.of(judged.evidence.tables[rows]).both_ways(), grids(judged.verdicts.rules[rows] * 1.0)
    kinds = (
        ("规则矩阵", "1 为有规则", {"任一种变化": np.max(list(rules.values()), axis=0), **rules}, 0, (0.0, 1.0)),
        ("支持度矩阵", "支持度(%)", grids(scores.support_pct), 1, None),
        ("置信度矩阵", "置信度(%)", grids(scores.confidence_pct), 1, (0.0, 100.0)),
    )
    for page, label, by_case, decimals, span in kinds:
        for case, values in by_case.items():
            yield Matrix(
                title=f"{page}：{source}，{case}",
                page=page,
                note=note,
                rows=names,
                columns=names,
                values=values,
                row_label="前件",
                column_label="后件",
                value_label=label,
                decimals=decimals,
                span=span,
                choice=(source, case),
                sheet=page,
                key_kind=PAIR,
                key_prefix=(panel.name, scope),
            )


def _most_linked(judged: Judged, rows: Ints) -> tuple[Ints, int]:
    """The indicators to draw, in their own order, and how many were mined."""
    pairs, numbers = judged.pairs, judged.evidence.pairs[rows]
    ends = np.concatenate([pairs.first[numbers], pairs.second[numbers]])
    weights = np.maximum(judged.verdicts.tiers[rows] - Tier.NONE, 0) ** 4.0 * ~judged.folded[rows]
    mined = np.unique(ends)
    links = np.bincount(ends, np.tile(weights, 2))[mined]
    return np.sort(mined[np.argsort(-links, kind="stable")[:MOST_INDICATORS]]), len(mined)
