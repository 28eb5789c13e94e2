"""What is to be mined: the panels that the user's choices leave, and notes on what is left out or aligned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.analyses.trend.evidence import Pairs, pairs_of
from core.analyses.trend.feeds import Feed, feeds_of
from core.analyses.trend.names import with_full_names
from core.analyses.trend.panels import Panel, panels_of, step_text
from core.analyses.trend.params import TrendParams
from core.analyses.trend.sources import indicator_names
from core.analyses.trend.symbols import indicators_of
from core.curves import DAY_S, Level
from core.measures.words import bare, first_few
from core.problems import Problem, Severity, refusal
from core.progress import Progress
from core.tables import Tables

MOST_INDICATORS = 2_000
MOST_COMPARISONS = 5_000_000  # objects x pairs
_NAMED = 5
_DAYS_TO_JUDGE = 15


@dataclass(frozen=True, eq=False)
class Job:
    panel: Panel
    pairs: Pairs

    @property
    def work(self) -> float:
        return len(self.panel.ids) * len(self.panel.clock) * (len(self.pairs) + 20.0 * len(self.pairs.indicators))


@dataclass(frozen=True, eq=False)
class Plan:
    params: TrendParams  # with every indicator under its full name
    jobs: tuple[Job, ...]
    notes: tuple[Problem, ...]


def chosen_panels(tables: Tables, feeds: Sequence[Feed], typed: TrendParams) -> tuple[list[Panel], TrendParams]:
    panels = panels_of(feeds)
    known = dict.fromkeys([*(name for panel in panels for name in panel.indicators), *indicator_names(tables)])
    params = with_full_names(typed, list(known))
    if unknown := set(params.objects).difference(*(panel.ids for panel in panels)):
        raise refusal(f"数据中没有编号为“{min(unknown)}”的对象", "请检查参数“只分析这些对象”，编号开头的 0 不能省略")
    indicators = (*params.indicators, params.target) if params.indicators else ()
    return [panel.only(params.objects, indicators) for panel in panels], params


def job_of(panel: Panel, params: TrendParams, progress: Progress) -> Job:
    remedy = "请用“只分析这些指标”或“只分析这些对象”缩小范围"
    if len(panel.indicators) > MOST_INDICATORS:
        raise refusal(f"{panel.name}有 {len(panel.indicators):,} 个指标，超过 {MOST_INDICATORS:,} 个的上限", remedy)
    pairs = pairs_of(panel, indicators_of(panel, params, progress), params)
    if len(pairs) * len(panel.ids) > MOST_COMPARISONS:
        size = f"{len(panel.ids):,} 个{panel.level}、各 {len(pairs):,} 对指标"
        raise refusal(f"{panel.name}有 {size}，合计超过 {MOST_COMPARISONS:,} 对的上限", f"{remedy}，或指定目标指标")
    return Job(panel, pairs)


def plan_of(tables: Tables, typed: TrendParams, progress: Progress) -> Plan:
    feeds = feeds_of(tables)
    panels, params = chosen_panels(tables, feeds, typed)
    notes, jobs = list(_unmatched_weather(feeds, panels)), []
    for panel in panels:
        paired = panel.with_pairs()
        if alone := len(panel.ids) - len(paired.ids):
            message = f"{panel.name}中有 {alone:,} 个{panel.level}只有一个指标，无从比较，未参与趋势分析"
            notes.append(Problem(message, severity=Severity.NOTE, count=alone))
        if len(paired.ids) and len((job := job_of(paired, params, progress)).pairs):
            jobs.append(job)
    # Hundreds of thousands of customers with only a reading and the energy derived from it have nothing to tell.
    idle = [job for job in jobs if job.panel.level is Level.CUSTOMER and job.pairs.related.all()]
    if params.fold_families and len(idle) < len(jobs):
        jobs = [job for job in jobs if job not in idle]
        notes += [Problem(f"{job.panel.name}只有同族指标，未参与趋势分析", severity=Severity.NOTE) for job in idle]
    return Plan(params, tuple(jobs), (*notes, *(note for job in jobs for note in _alignments(job.panel))))


def _unmatched_weather(feeds: Sequence[Feed], panels: Sequence[Panel]) -> Iterator[Problem]:
    used = {feed.curves for panel in panels for feed in panel.feeds if feed.is_shared}
    for feed in feeds:
        if feed.is_shared and feed.curves not in used:
            yield Problem(f"{_listed(feed)}与台区数据的时间对不上，未用于台区", "请导入同一时期的气象数据")


def _alignments(panel: Panel) -> Iterator[Problem]:
    for feed in panel.feeds:
        steps = []
        offset_s = int((feed.stamps[0] - panel.clock.times[0]) // np.timedelta64(1, "s")) % feed.step_s
        if feed.by_day:
            steps.append("按天汇总（读数不足八成的日子算缺测）")
            if (days := np.count_nonzero(feed.slots_at(panel.clock) >= 0)) < _DAYS_TO_JUDGE:
                steps.append(f"但只有 {days} 天，较弱的关联看不出来")
        elif feed.step_s != panel.clock.step_s:
            steps.append(f"原为{step_text(feed.step_s)}一个点，取同一时刻的读数")
        elif offset_s and feed.step_s < DAY_S:
            steps.append(f"采集时刻相差 {min(offset_s, feed.step_s - offset_s)} 秒，已按最近的时刻对齐")
        if feed.is_shared:
            steps.append("用于所有台区")
        if steps and set(feed.indicators) & set(panel.indicators):
            yield Problem(f"{panel.name}中，{_listed(feed)}{'，'.join(steps)}", severity=Severity.NOTE)


def _listed(feed: Feed) -> str:
    return first_few(map(bare, feed.channels), _NAMED)
