"""The sentences and headline figures."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from core import columns as c
from core.analyses.trend.across import link_names, links_across, spread_of
from core.analyses.trend.names import theme
from core.analyses.trend.params import TrendParams
from core.analyses.trend.rows import THRESHOLD_NAMES, TIER_NAMES, Picked, best_of
from core.analyses.trend.rule_tables import nearest_misses
from core.analyses.trend.verdicts import Findings, Judged, Tier, thresholds_of
from core.measures.clocks import MONTH_S
from core.measures.words import bare, first_few
from core.result import Figure

_LINKS_WEIGHED, _LEADING_LINKS, _FURTHER_LINKS = 200, 5, 2
_NAMED = 3


def figures_of(all_findings: Sequence[Findings], params: TrendParams) -> tuple[Figure, ...]:
    scopes = [findings.each for findings in all_findings]
    objects = {(judged.panel.level, name) for judged in scopes for name in judged.panel.ids}
    figures = [Figure("分析对象", len(objects), "个")] if len(objects) > 1 else []
    figures += [
        Figure("指标", len({name for judged in scopes for name in judged.pairs.indicators}), "个"),
        Figure("关联规则", sum(int(judged.verdicts.rules.sum()) for judged in scopes), "条"),
    ]
    if folded := sum(int(judged.verdicts.rules[judged.folded].sum()) for judged in scopes):
        figures.append(Figure("其中同族指标", folded, "条"))
    if params.chance_test:
        figures.append(
            Figure("弱关联", sum(int((judged.verdicts.tiers == Tier.WEAK).sum()) for judged in scopes), "对")
        )
    return tuple(figures)


def sentences_of(all_findings: Sequence[Findings], params: TrendParams) -> Iterator[str]:
    is_empty = not any(findings.each.verdicts.rules[~findings.each.folded].any() for findings in all_findings)
    for number, findings in enumerate(all_findings):
        each, most = findings.each, _FURTHER_LINKS if number else _LEADING_LINKS
        why = _why_none(each, params) if is_empty and each.evidence.enough.any() else ""
        pooled_only = findings.pooled.shown_links.any() and not each.shown_links.any()
        lead = (
            f"单个{each.panel.level}还不足以判断的关联，把各{each.panel.level}合并后可以看出：" if pooled_only else ""
        )
        yield _extent(findings) + _outcome(each, params) + why + lead
        yield from _links(findings, most)
    if counters := list(dict.fromkeys(name for findings in all_findings for name in findings.each.counters)):
        named = first_few(map(bare, counters), _NAMED)
        # Loading already turns a meter's readings into energy per interval.
        offered = params.increments or set(counters) <= {c.FORWARD_READING, c.REVERSE_READING}
        hint = "" if offered else "要看它与功率等的同向变化，请打开参数“加入累计量的每段增量”。"
        yield f"{named}按累计量处理，“上升”指增量高于平常。{hint}"
    yield _caution(params)


def notice_of(all_findings: Sequence[Findings], params: TrendParams) -> tuple[str, ...]:
    if links := [sentence for findings in all_findings for sentence in _links(findings, _NAMED)][:_NAMED]:
        return (*links, _caution(params))
    enough = any(findings.each.evidence.enough.any() for findings in all_findings)
    return ("除本来就相关的同族指标外，没有发现关联。" if enough else "样本不足，无法判断。",)


def _links(findings: Findings, most: int) -> Iterator[str]:
    return _across(findings, most) if len(findings.pooled.evidence) else _within(findings.each, most)


def _caution(params: TrendParams) -> str:
    unchecked = "" if params.chance_test else "本次没有排除巧合，规则可能只是偶然或每天的规律相同。"
    return f"{unchecked}同向、反向变化只说明两个指标一起变动，不说明谁是原因。"


def _extent(findings: Findings) -> str:
    panel = findings.panel
    first, last = panel.clock.days[[0, -1]].astype(
        "datetime64[M]" if panel.clock.step_s == MONTH_S else "datetime64[D]"
    )
    objects = f"{len(panel.ids):,} 个{panel.level}，" if len(panel.ids) > 1 else ""
    period = first if first == last else f"{first} 至 {last}"
    return f"{panel.name}（{period}，{objects}{len(findings.each.pairs.indicators)} 个指标）："


def _outcome(each: Judged, params: TrendParams) -> str:
    verdicts, level = each.verdicts, each.panel.level
    if not each.evidence.enough.any():
        most = int(each.evidence.tables.sum(axis=(1, 2)).max())
        cause = f"最多只有 {most} 次可比的变化，至少要 {params.least_steps} 次"
        return (
            f"样本不足，单个{level}{cause if most < params.least_steps else '的读数太短或太零散，无法排除周期的影响'}。"
        )
    rules, folded = int(verdicts.rules.sum()), int(verdicts.rules[each.folded].sum())
    weak = np.count_nonzero(verdicts.tiers == Tier.WEAK)
    text = f"得到 {rules:,} 条规则" if rules else "没有得到规则"
    text += f"（{'全部' if folded == rules else f'其中 {folded:,} 条'}属同族指标）" if folded else ""
    text += f"，另有 {weak:,} 对弱关联。" if weak else "。"
    if short := len(each.panel.ids) - len(np.unique(each.evidence.objects[each.evidence.enough])):
        text += f"{short:,} 个{level}样本不足，无法单独判断。"
    return text


def _why_none(each: Judged, params: TrendParams) -> str:
    """Which test removed the rules that came nearest."""
    rows, rules = np.nonzero(each.verdicts.set_aside & (each.evidence.enough & ~each.folded)[:, None])
    text = ""
    if len(rows):
        reasons = Counter(Picked(each, rows, rules).take(slice(params.most_rows)).reasons(params))
        text = f"有 {len(rows):,} 条达到了支持度和置信度却被排除，最多的原因是“{reasons.most_common(1)[0][0]}”。"
    if len(misses := nearest_misses(each)):
        failures = [np.count_nonzero(~met) for met in misses.scores.meets(thresholds_of(params))]
        nearest = misses.take(slice(1))
        where = f"{nearest.objects[0]} 的" if len(each.panel.ids) > 1 else ""
        text += (
            f"离阈值最近的 {len(misses)} 对指标中，{max(failures)} 对被“{THRESHOLD_NAMES[np.argmax(failures)]}”挡住；"
            f"最接近的是{where}{link_names(nearest)[0]}，支持度 {nearest.scores.support_pct[0]:.1f}%、"
            f"置信度 {nearest.scores.confidence_pct[0]:.1f}%。"
        )
    return text


def _within(each: Judged, most: int) -> Iterator[str]:
    links = _most_telling(best_of(each, each.shown_links).focus_first(), most)
    tiers = TIER_NAMES[each.verdicts.tiers[links.rows]]
    for name, tier, sentence in zip(link_names(links), tiers, links.sentences(), strict=True):
        yield f"{name}（{tier}）：{sentence}。"


def _across(findings: Findings, most: int) -> Iterator[str]:
    pooled, level = findings.pooled, findings.panel.level
    links = links_across(findings)
    links = _most_telling(links.take(~pooled.folded[links.rows]), most)
    spread = spread_of(findings, links)
    for place, (name, sentence) in enumerate(zip(link_names(links), links.sentences(), strict=True)):
        tier, alone = pooled.verdicts.tiers[links.rows[place]], int(spread.rules[place] + spread.weak[place])
        together = f"（合并看是{TIER_NAMES[tier]}）：{sentence}" if tier >= Tier.WEAK else "：合并看不成立"
        if alone == len(findings.panel.ids):
            where = f"，每个{level}都成立"
        elif alone > _NAMED:
            where = f"，在 {spread.examples[place][0]} 等 {alone:,} 个{level}单独成立"
        else:
            where = f"，在{level} {'、'.join(sorted(spread.examples[place]))} 单独成立" if alone else ""
        yield f"{name}{together}{where}。"
    if not len(links) and not findings.each.evidence.enough.any():
        yield f"把各{level}合在一起看，{'没有发现关联' if pooled.evidence.enough.any() else '样本也不足'}。"


def _most_telling(links: Picked, most: int) -> Picked:
    """The first few links, and only one between any two families."""
    places: dict[frozenset[str], int] = {}
    for place, pair in enumerate(zip(*links.take(slice(_LINKS_WEIGHED)).indicators, strict=True)):
        places.setdefault(frozenset(map(theme, pair)), place)
    return links.take(np.array(list(places.values())[:most], np.int64))
