"""Across objects: on which of them each link holds, and what each of them has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core import columns as c
from core.algorithms.parallel_arrays import stacked
from core.analyses.trend.params import TrendParams
from core.analyses.trend.rows import OBJECT, RELATIONS, TIER_NAMES, Picked, best_of, texts
from core.analyses.trend.rule_tables import CORRELATION, TIER_TONES, listing, measures
from core.analyses.trend.verdicts import Findings, Tier
from core.arrays import Array, Ints
from core.measures.words import bare
from core.table import Table, columns_of
from core.tables import Tables

_NAMED_OBJECTS = 4
# Cases that tell of the same relation share a number.
_RELATION_OF_CASE = np.unique(RELATIONS, return_inverse=True)[1]


@dataclass(frozen=True, eq=False)
class Spread:
    """For each of some pooled rules, how it fares in single objects."""

    judged: Ints  # objects with enough data
    rules: Ints
    weak: Ints
    examples: list[list[str]]  # the objects where it is strongest


def links_across(findings: Findings) -> Picked:
    """Pairs that are linked in the sum or in any one object, each under the relation that is commonest."""
    each, pooled = findings.each, findings.pooled
    linked = each.verdicts.tiers >= Tier.WEAK
    votes = np.zeros((len(each.pairs), 2 * len(RELATIONS)), np.int32)
    np.add.at(votes, (each.evidence.pairs[linked], each.verdicts.best[linked]), 1)
    picked = best_of(
        pooled, (pooled.verdicts.tiers >= Tier.WEAK) | (votes.sum(axis=1) > 0)[pooled.evidence.pairs]
    ).focus_first()
    holds = pooled.verdicts.tiers[picked.rows] >= Tier.WEAK
    return Picked(
        pooled, picked.rows, np.where(holds, picked.rules, votes[pooled.evidence.pairs[picked.rows]].argmax(1))
    )


def spread_of(findings: Findings, pooled: Picked) -> Spread:
    each, pairs = findings.each, findings.pooled.evidence.pairs[pooled.rows]
    relations = np.full(len(each.pairs), -1)
    relations[pairs] = _RELATION_OF_CASE[pooled.cases]
    agrees = relations[each.evidence.pairs] == _RELATION_OF_CASE[each.verdicts.best // 2]
    rows = best_of(each, agrees & (each.verdicts.tiers >= Tier.WEAK)).rows
    rows = rows[np.argsort(each.evidence.pairs[rows], kind="stable")]
    starts, ends = (np.searchsorted(each.evidence.pairs[rows], pairs, side) for side in ("left", "right"))
    ids = each.panel.ids[each.evidence.objects[rows]]
    examples = [ids[start : min(end, start + _NAMED_OBJECTS)].tolist() for start, end in zip(starts, ends, strict=True)]

    def count(chosen: Array) -> Ints:
        return np.bincount(each.evidence.pairs[chosen], minlength=len(each.pairs))[pairs]

    rules = count(rows[each.verdicts.tiers[rows] == Tier.RULE])
    return Spread(count(each.evidence.enough), rules, ends - starts - rules, examples)


def across_table(several: Sequence[Findings], params: TrendParams) -> Table:
    by_panel = {findings.panel: findings for findings in several}

    def describe(picked: Picked) -> dict[str, Array]:
        spread, columns = spread_of(by_panel[picked.judged.panel], picked), measures(picked, params)
        more = np.where(spread.rules + spread.weak > _NAMED_OBJECTS, " 等", "")
        return {
            **{name: columns[name] for name in ("对象", "前件", "前件变化", "后件", "后件变化")},
            "关系": RELATIONS[picked.cases],
            "结论": TIER_NAMES[picked.judged.verdicts.tiers[picked.rows]],
            "单独成立数": spread.rules + spread.weak,
            "其中成规则": spread.rules,
            "可判断数": spread.judged,
            "单独成立的对象": texts(["、".join(ids) + tail for ids, tail in zip(spread.examples, more, strict=True)]),
            **{name: columns[name] for name in ("次数", "支持度(%)", "置信度(%)", "提升度")},
            CORRELATION: picked.judged.evidence.correlation[picked.rows],
        }

    note = "“结论”是把各对象合在一起检验的结果，单个对象数据太短时以它为准。“可判断数”是数据够长的对象数。"
    groups = [links_across(findings) for findings in several]
    return listing("跨对象汇总", groups, describe, params.most_rows, note, "合在一起看，也没有发现关联。")


def objects_table(tables: Tables, all_findings: Sequence[Findings], params: TrendParams) -> Table:
    data = stacked([_object_columns(findings) for findings in all_findings])
    total = len(data["对象"])
    order = np.lexsort((-data["弱关联数"], -data["成规则的指标对数"]))[: params.most_rows]
    names = object_names(tables)
    data = {name: values[order] for name, values in data.items()}
    data = {"对象": data["对象"], "名称": texts([names.get(name, "") for name in data["对象"]])} | data
    note = "不含已折叠的同族指标。"
    if total > params.most_rows:
        note += f"共 {total:,} 行，只列出关联最多的 {params.most_rows:,} 行。"
    columns = columns_of(data, tones={"结论": TIER_TONES}, hidden=() if data["名称"].any() else ("名称",))
    return Table("对象概览", columns, OBJECT, ("数据", "对象"), note)


def object_names(tables: Tables) -> dict[str, str]:
    sources = [(curves.ids, curves.names) for curves in tables.curves if curves.names is not None]
    for frame in (tables.loss, tables.ledger):
        if frame is not None and c.AREA_NAME in frame:
            sources.append((frame[c.AREA_ID].to_numpy(), frame[c.AREA_NAME].to_numpy()))
    return {object_id: name for ids, names in sources for object_id, name in zip(ids, names, strict=True) if name}


def link_counts(findings: Findings, tier: Tier) -> Ints:
    """For each object, its pairs of that tier that are not folded."""
    each = findings.each
    rows = (each.verdicts.tiers == tier) & ~each.folded
    return np.bincount(each.evidence.objects[rows], minlength=len(each.panel.ids))


def _object_columns(findings: Findings) -> dict[str, Array]:
    each, panel = findings.each, findings.panel
    rules, weak = link_counts(findings, Tier.RULE), link_counts(findings, Tier.WEAK)
    steps = np.zeros(len(panel.ids), np.int64)
    np.maximum.at(steps, each.evidence.objects, each.evidence.tables.sum(axis=(1, 2)))
    judged = np.bincount(each.evidence.objects[each.evidence.enough], minlength=len(steps)) > 0
    links = best_of(each, each.shown_links)
    positions, firsts = np.unique(each.evidence.objects[links.rows], return_index=True)
    leading = np.full(len(steps), "", dtype=object)
    leading[positions] = link_names(links.take(firsts))
    return {
        "对象": panel.ids,
        "结论": TIER_NAMES[np.select([rules > 0, weak > 0, judged], [Tier.RULE, Tier.WEAK, Tier.NONE])],
        "成规则的指标对数": rules,
        "弱关联数": weak,
        "最强的关联": leading,
        "变化次数": steps,
        "数据": np.full(len(steps), panel.name, dtype=object),
    }


def link_names(picked: Picked) -> list[str]:
    """Such as 线损率与末端电压反向变化, in the indicators' own order whichever is the antecedent."""
    forwards = Picked(picked.judged, picked.rows, picked.cases * 2)
    parts = zip(*forwards.indicators, RELATIONS[picked.cases], strict=True)
    return [f"{bare(first)}与{bare(second)}{relation}" for first, second, relation in parts]
