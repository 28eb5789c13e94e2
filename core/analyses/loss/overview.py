"""The headline of a set of 台区: sentences, figures and charts. They serve the county, a 供电所 and a line."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from core import columns as c
from core.analyses.loss import names as n
from core.analyses.loss.assessment import SLIGHTLY_NEGATIVE
from core.analyses.loss.marks import actual_against_expected, area_keys, area_labels
from core.analyses.loss.params import LossParams
from core.analyses.loss.sheets import YES
from core.arrays import Floats
from core.charts import BarChart, Bars, Chart, Series, Style, Tone, XYChart
from core.measures.loss import Balance, Verdict, rate_pct
from core.measures.words import bare
from core.result import Figure
from core.table import Table

PAGE = "线损总览"
_MOST_AREAS = 12
_MOST_GROUPS = 20
_BINS_PCT = (2, 4, 6, 8, 10, 15, 20)


def period_of(balance: Balance) -> str:
    if balance.periods is None or np.isnat(balance.periods).all():
        return ""
    first, last = np.nanmin(balance.periods), np.nanmax(balance.periods)
    return str(first) if first == last else f"{first} 至 {last}"


def energy_text(kwh: float) -> str:
    return f"{kwh / 1e4:,.2f} 万kWh" if abs(kwh) >= 1e5 else f"{kwh:,.0f} kWh"


def figures(areas: Table) -> tuple[Figure, ...]:
    judged = (areas[n.OVER_BAND] != "").any()
    counts = {verdict: int((areas[n.VERDICT] == verdict).sum()) for verdict in Verdict}
    over = int((areas[n.OVER_BAND] == YES).sum())
    return (
        Figure("综合线损率", _overall_pct(areas), "%", 2),
        Figure("高损台区", counts[Verdict.HIGH], "个", tone=Tone.BAD if counts[Verdict.HIGH] else None),
        Figure("负损台区", counts[Verdict.NEGATIVE], "个", tone=Tone.WARNING if counts[Verdict.NEGATIVE] else None),
        Figure("不可算台区", counts[Verdict.UNKNOWN], "个"),
        Figure(n.OVER_BAND, over if judged else None, "个", tone=Tone.BAD if over else None),
        Figure("多损电量", float(np.nansum(areas[n.EXCESS_KWH])) if judged else None, "kWh"),
    )


def sentences(areas: Table, period: str, params: LossParams) -> Iterator[str]:
    opening = f"{period}{'，' * bool(period)}共 {len(areas):,} 个台区"
    if np.isfinite(overall_pct := _overall_pct(areas)):
        supply, lost = (energy_text(np.nansum(areas[name])) for name in (c.SUPPLY_KWH, c.LOSS_KWH))
        yield f"{opening}，可算台区供电量 {supply}，损耗 {lost}，综合线损率 {overall_pct:.2f}%。"
    else:
        yield f"{opening}，没有同时具备供电量和售电量的台区，算不出综合线损率。"
    counts = {verdict: (areas[n.VERDICT] == verdict).sum() for verdict in Verdict}
    slight = (areas[n.REMARK] == SLIGHTLY_NEGATIVE).sum()
    yield (
        f"按 {params.low_pct:g}%～{params.high_pct:g}% 考核，"
        f"正常 {counts[Verdict.NORMAL]} 个，高损 {counts[Verdict.HIGH]} 个，"
        f"负损 {counts[Verdict.NEGATIVE]} 个{f'（其中小负损 {slight} 个）' if slight else ''}，"
        f"不可算 {counts[Verdict.UNKNOWN]} 个。"
    )
    if not (areas[n.OVER_BAND] != "").any():
        return
    over = areas[n.OVER_BAND] == YES
    if over.any():
        hidden = (over & (areas[n.VERDICT] == Verdict.NORMAL)).sum()
        excess = energy_text(np.nansum(areas[n.EXCESS_KWH]))
        yield (
            f"{over.sum()} 个台区超出自身的合理区间，合计多损 {excess}，建议现场核查"
            f"{f'；其中 {hidden} 个未达高损标准，只看考核线会漏掉' if hidden else ''}。"
        )
    else:
        yield "没有台区超出自身的合理区间。"
    if technical := np.isin(areas[n.NATURE], [n.Nature.TECHNICAL.value, n.Nature.BOTH.value]).sum():
        yield f"{technical} 个台区技术损耗偏高，这部分损耗要靠改造或调整运行方式才能降低。"


def worst_sentence(stations: Table) -> Iterator[str]:
    if len(stations) > 1 and np.isfinite(stations[c.LOSS_PCT]).any():
        highest = int(np.nanargmax(stations[c.LOSS_PCT]))
        text = f"线损率最高的是{stations[c.STATION][highest]}（{stations[c.LOSS_PCT][highest]:.2f}%）"
        if (excess_kwh := stations[n.EXCESS_KWH][0]) > 0:
            text += f"，多损电量最多的是{stations[c.STATION][0]}（{energy_text(excess_kwh)}）"
        yield f"{text}。"


def area_charts(areas: Table) -> Iterator[Chart]:
    if (areas[n.OVER_BAND] != "").any():
        yield actual_against_expected(areas, "实际线损率与合理线损率", PAGE, headline=True)
    has_excess = np.nansum(areas[n.EXCESS_KWH]) > 0
    column, title = (n.EXCESS_KWH, "多损电量最多的台区") if has_excess else (c.LOSS_KWH, "损耗电量最多的台区")
    rows = np.argsort(-areas[column], kind="stable")[:_MOST_AREAS]
    if len(worst := areas.take(rows[areas[column][rows] > 0])):
        yield BarChart(
            title=title,
            page=PAGE,
            headline=True,
            categories=area_labels(worst),
            value_label=column,
            bars=(Bars(bare(column), worst[column], Tone.BAD if has_excess else None),),
            horizontal=True,
            keys=area_keys(worst),
        )


def county_charts(areas: Table, rollups: tuple[Table, ...], balance: Balance, params: LossParams) -> Iterator[Chart]:
    yield from area_charts(areas)
    for rollup in rollups:
        if len(rollup) > 1:
            yield _rollup_chart(rollup)
    yield _spread_chart(areas, params)
    if balance.periods is not None and len(periods := np.unique(balance.periods[balance.complete])) > 1:
        slot = np.searchsorted(periods, balance.periods[balance.complete])
        lost, supply = (
            np.bincount(slot, kwh[balance.complete]).astype(float) for kwh in (balance.lost_kwh, balance.supply_kwh)
        )
        yield XYChart(
            title="综合线损率走势",
            page=PAGE,
            x_label="日期" if balance.is_daily else "月份",
            y_label=c.LOSS_PCT,
            series=(Series("综合线损率", periods.astype("datetime64[D]"), rate_pct(lost, supply), Style.MARKED),),
        )


def _overall_pct(areas: Table) -> float:
    lost_kwh, supply_kwh = (np.nansum(areas[name], keepdims=True) for name in (c.LOSS_KWH, c.SUPPLY_KWH))
    return float(rate_pct(lost_kwh, supply_kwh)[0])


def _rollup_chart(rollup: Table) -> BarChart:
    (by,) = rollup.key_columns
    shown = rollup.take(np.argsort(-rollup[c.LOSS_PCT], kind="stable")[:_MOST_GROUPS])
    bars = [Bars("实际线损率", shown[c.LOSS_PCT])]
    if np.isfinite(shown[n.EXPECTED_PCT]).any():
        bars.append(Bars("合理线损率", shown[n.EXPECTED_PCT], Tone.MUTED))
    what = by.removeprefix("所属")
    return BarChart(
        title=f"各{what}的线损率" if len(shown) == len(rollup) else f"线损率最高的{what}（前 {len(shown)} 名）",
        page=PAGE,
        categories=tuple(shown[by]),
        value_label=c.LOSS_PCT,
        bars=tuple(bars),
        horizontal=True,
        keys=tuple(key for row in range(len(shown)) if (key := shown.key(row))),
    )


def _spread_chart(areas: Table, params: LossParams) -> BarChart:
    edges = sorted({params.low_pct, *_BINS_PCT, params.high_pct})
    rates_pct: Floats = areas[c.LOSS_PCT][np.isfinite(areas[c.LOSS_PCT])]
    # Both limits count as normal, so the lowest bin is the only one that is open at the top.
    bins = np.where(rates_pct == edges[0], 1, np.searchsorted(edges, rates_pct))
    labels = (f"<{edges[0]:g}", *(f"{low:g}～{high:g}" for low, high in pairwise(edges)), f">{edges[-1]:g}")
    return BarChart(
        title="台区线损率分布(%)",
        page=PAGE,
        categories=labels,
        value_label="台区数(个)",
        bars=(Bars("台区数", np.bincount(bins, minlength=len(labels)).astype(float)),),
    )
