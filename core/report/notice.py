"""概要: the sentences, figures and charts of the monthly notice."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from core import columns as c
from core.analyses.loss import names as loss
from core.analyses.voltage.sheets import names as voltage
from core.charts import BarChart, Bars, Tone
from core.measures.loss import rate_pct
from core.measures.words import first_few
from core.period import Period
from core.report import names as n
from core.report.names import Status, Trouble
from core.report.work_list import IS_OPEN, Entry, cure_pct
from core.result import Figure, Result
from core.table import Table

_NUMERALS = "一二三四五六七八九十"
_FIGURES = {"loss": ("综合线损率", "多损电量"), "voltage": ("电压合格率", "低电压台区")}


def title_of(owner: str, period: Period) -> str:
    first, last = (day.astype(object) for day in period)
    if first is None:
        when = ""
    elif (first.year, first.month) == (last.year, last.month):
        when = f"{first.year}年{first.month}月"
    else:
        when = f"{first.year}年{first.month}月至{f'{last.year}年' * (last.year != first.year)}{last.month}月"
    return f"{owner}{when}配网运行分析报告"


def sections(parts: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    """Numbered paragraphs, as a notice has them."""
    said = [(heading, "".join(sentences)) for heading, sentences in parts.items() if sentences]
    return tuple(f"{numeral}、{heading}。{text}" for numeral, (heading, text) in zip(_NUMERALS, said, strict=False))


def overall_sentences(period: Period, areas: int, entries: Sequence[Entry]) -> Iterator[str]:
    if not np.isnat(period[0]):
        yield f"统计期 {period[0]} 至 {period[1]}。"
    if areas:
        listed, counts = {entry.area for entry in entries if entry.finding}, _counts(entries)
        kinds = "，".join(f"{trouble} {count} 个" for trouble, count in counts.items())
        yield f"共 {areas:,} 个台区，" + (f"{len(listed):,} 个存在问题：{kinds}。" if listed else "没有发现问题台区。")


def recoverable_sentence(work: Table) -> Iterator[str]:
    if excess_kwh := np.nansum(work[loss.EXCESS_KWH]):
        yield f"超出合理区间的台区降到合理水平，每期约可挽回电量 {excess_kwh:,.0f} kWh。"


def progress_sentences(tracking: Table | None, caveat: str) -> Iterator[str]:
    if caveat:
        yield caveat
    if tracking is None:
        return
    counts = Counter(tracking[n.STATUS])
    if before := len(tracking) - counts[Status.NEW]:
        unknown = f"，{counts[Status.UNKNOWN]} 项无法判断" * bool(counts[Status.UNKNOWN])
        yield (
            f"上期的 {before} 项问题中，{counts[Status.RECOVERED]} 项已恢复，{counts[Status.LASTING]} 项持续{unknown}，"
            f"治理率 {cure_pct(tracking):.1f}%。"
        )
    else:
        yield "上期没有问题台区。"
    yield f"本期新增问题 {counts[Status.NEW]} 项。"


def comparison_caveats(changes: Mapping[str, str], covered: set[str] | None, areas: pd.DataFrame) -> Iterator[str]:
    if changes:
        yield f"判定标准与上期不同（{'，'.join(changes.values())}）：相关问题不算已恢复，新增的也可能因此而来。"
    if covered and (others := sorted(set(areas[c.STATION]) - covered)):
        yield f"没有{first_few(others, 5)}的上期报告，其问题未作对比。"


def outlets_only_sentence(results: Mapping[str, Result]) -> Iterator[str]:
    if "voltage" in results and not len(results["voltage"].state[voltage.JUDGED_CUSTOMERS]):
        yield "没有用户电压曲线，只能看到配变出口，多数低电压看不到。"


def rate_change_sentence(
    results: Mapping[str, Result], before: pd.DataFrame | None, areas: pd.DataFrame
) -> Iterator[str]:
    """Over the 台区 that have a rate in both periods, so that a file that is missing changes nothing."""
    if before is None or "loss" not in results:
        return
    now = results["loss"].table(loss.AREA_SHEET).to_frame().set_index(c.AREA_ID)[[c.SUPPLY_KWH, c.LOSS_KWH]].dropna()
    both = now.index.intersection(before.index).intersection(areas.index)
    old_pct, new_pct = (
        round(float(rate_pct(*each.loc[both, [c.LOSS_KWH, c.SUPPLY_KWH]].to_numpy(float).sum(axis=0)[:, None])[0]), 2)
        for each in (before, now)
    )
    if np.isfinite(change := new_pct - old_pct):
        moved = f"{'上升' if change > 0 else '下降'} {abs(change):.2f} 个百分点" if change else "持平"
        yield f"两期都可算的 {len(both):,} 个台区，综合线损率上期 {old_pct:.2f}%，本期 {new_pct:.2f}%，{moved}。"


def figures(work: Table | None, tracking: Table | None, results: Mapping[str, Result]) -> tuple[Figure, ...]:
    if work is None:
        return next(iter(results.values())).figures
    count = int(work[IS_OPEN].sum())
    chosen = [Figure(n.WORK_LIST, count, "个", tone=Tone.BAD if count else Tone.GOOD)]
    for key, labels in _FIGURES.items():
        chosen += [figure for figure in results[key].figures if figure.label in labels] if key in results else []
    if tracking is not None:
        chosen.append(Figure("治理率", cure_pct(tracking), "%", 1))
    return tuple(chosen)


def trouble_chart(entries: Sequence[Entry]) -> Iterator[BarChart]:
    if not (troubles := [trouble for trouble in Trouble if any(entry.trouble is trouble for entry in entries)]):
        return
    counts = Counter((entry.trouble, entry.status) for entry in entries)
    bars = [
        Bars(
            status or "台区数",
            np.array([counts[trouble, status] for trouble in troubles], float),
            n.STATUS_TONES.get(status or ""),
        )
        for status in (None, Status.LASTING, Status.NEW, Status.UNKNOWN, Status.RECOVERED)
    ]
    yield BarChart(
        title="各类问题的台区数",
        headline=True,
        categories=tuple(map(str, troubles)),
        value_label="台区数(个)",
        bars=tuple(each for each in bars if each.values.any()),
        stacked=True,
        horizontal=True,
    )


def _counts(entries: Sequence[Entry]) -> dict[Trouble, int]:
    counts = Counter(entry.trouble for entry in entries if entry.finding)
    return {trouble: counts[trouble] for trouble in Trouble if counts[trouble]}
