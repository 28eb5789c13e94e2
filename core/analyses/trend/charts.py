"""The indicator network, the reach or strength of the main links, and which objects get matrices."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.analyses.trend.across import link_counts, link_names, links_across, spread_of
from core.analyses.trend.matrices import matrices_of
from core.analyses.trend.rows import RELATIONS, TIER_NAMES, best_of
from core.analyses.trend.verdicts import Findings, Judged, Tier
from core.charts import BarChart, Bars, Chart, Edge, Network, Tone
from core.measures.words import bare

# Beyond these a picture is no longer read.
_MOST_NODES, _MOST_EDGES, _MOST_BARS = 24, 40, 12
_OBJECTS_WITH_MATRICES = 6
_BARS_PAGE = "主要关联"


def charts_of(all_findings: Sequence[Findings]) -> Iterator[Chart]:
    linked = [findings for findings in all_findings if findings.overall.shown_links.any()]
    for number, findings in enumerate(linked or all_findings[:1]):
        yield _network(findings.overall, headline=number == 0)
    bars = (
        chart for one in all_findings for chart in (_reach(one) if len(one.pooled.evidence) else _strength(one.each))
    )
    yield from (replace(chart, headline=number == 0) for number, chart in enumerate(bars))
    for findings in all_findings:
        if len(findings.pooled.evidence):
            yield from matrices_of(findings.pooled, np.arange(len(findings.pooled.evidence)))
        objects = findings.each.evidence.objects
        mined = np.unique(objects)
        order = np.lexsort([-link_counts(findings, tier)[mined] for tier in (Tier.WEAK, Tier.RULE)])
        # Among many objects a few would be arbitrary, and each one's own are a click away.
        for position in mined[order[: len(mined) if len(mined) <= _OBJECTS_WITH_MATRICES else 1]]:
            yield from matrices_of(findings.each, np.flatnonzero(objects == position))


def _network(judged: Judged, *, headline: bool) -> Network:
    pairs = judged.pairs
    links = best_of(judged, judged.shown_links).focus_first()
    strongest = links.take(slice(_MOST_EDGES))
    linked = [name for pair in zip(*strongest.indicators, strict=True) for name in pair]
    mined = [pairs.indicators[end] for end in np.union1d(pairs.first, pairs.second)]
    kept = set(list(dict.fromkeys([*linked, *mined]))[:_MOST_NODES])
    nodes = {name: node for node, name in enumerate(name for name in mined if name in kept)}
    tiers = judged.verdicts.tiers[strongest.rows]
    edges = tuple(
        Edge(
            nodes[first],
            nodes[second],
            relation,
            confidence_pct / 100,
            f"{TIER_NAMES[tier]}：{text}",
            tier != Tier.RULE,
            key,
        )
        for first, second, relation, confidence_pct, tier, text, key in zip(
            *strongest.indicators,
            RELATIONS[strongest.cases],
            strongest.scores.confidence_pct.tolist(),
            tiers.tolist(),
            strongest.sentences(),
            strongest.keys(),
            strict=True,
        )
        if first in nodes and second in nodes
    )
    note = "实线是规则，虚线是弱关联，越粗置信度越高。" if edges else "没有发现规则或弱关联。"
    note += f"共 {len(links):,} 对，只画出最强的 {len(edges)} 对。" if len(edges) < len(links) else ""
    scope = f"各{judged.panel.level}合并" if len(judged.panel.ids) > 1 else judged.panel.ids[0]
    title = f"指标网络：{judged.panel.name}，{scope}"
    return Network(
        title=title,
        page="指标网络",
        note=note,
        headline=headline,
        nodes=tuple(map(bare, nodes)),
        edges=edges,
        kinds=tuple(dict.fromkeys(RELATIONS)),
    )


def _strength(each: Judged) -> Iterator[BarChart]:
    links = best_of(each, each.shown_links).focus_first().take(slice(_MOST_BARS))
    if len(links):
        yield BarChart(
            title=f"最强的关联：{each.panel.name}",
            page=_BARS_PAGE,
            note="两条相差越大，关联越强。",
            categories=tuple(link_names(links)),
            value_label="后件出现的比例(%)",
            bars=(Bars("前件出现时", links.scores.confidence_pct), Bars("平时", links.usual_pct, Tone.MUTED)),
            horizontal=True,
            keys=tuple(links.keys()),
        )


def _reach(findings: Findings) -> Iterator[BarChart]:
    links = links_across(findings)
    links = links.take(~findings.pooled.folded[links.rows]).take(slice(_MOST_EDGES * _MOST_BARS))
    spread = spread_of(findings, links)
    reach = spread.rules + spread.weak
    top = np.argsort(-reach, kind="stable")[: min(_MOST_BARS, np.count_nonzero(reach))]
    if len(top):
        level = findings.panel.level
        yield BarChart(
            title=f"各关联在多少个{level}单独成立：{findings.panel.name}",
            page=_BARS_PAGE,
            categories=tuple(link_names(links.take(top))),
            value_label=f"{level}数",
            bars=(Bars("规则", spread.rules[top] * 1.0), Bars("弱关联", spread.weak[top] * 1.0, Tone.MUTED)),
            stacked=True,
            horizontal=True,
            keys=tuple(links.take(top).keys()),
        )
