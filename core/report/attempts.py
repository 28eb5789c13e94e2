"""Runs each analysis that the data allows. One that fails is reported, and loses none of the others."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

import numpy as np

from core.charts import Tone
from core.logs import report_unexpected
from core.period import Period
from core.problems import InputError, Problem, Severity
from core.progress import Cancelled, Progress
from core.report import names as n
from core.report.members import MEMBERS
from core.report.params import ReportParams
from core.result import Result
from core.table import Table, columns_of
from core.tables import Tables

T = TypeVar("T")
DONE, SKIPPED, FAILED = "已完成", "未做", "失败"
_MOST_UNREAD = 5
# Roughly how long each takes on a county.
_WEIGHTS = {"loss": 3, "voltage": 4, "trend": 3, "customers": 1, "reservoir": 1}


@dataclass
class Attempts:
    unread: list[Problem]  # why files were left out
    results: dict[str, Result] = field(default_factory=dict)  # by analysis key
    outcomes: list[tuple[str, str, str]] = field(default_factory=list)  # title, how it ended, and why

    def attempt(self, title: str, job: Callable[[], T]) -> T | None:
        try:
            value = job()
        except Cancelled:
            raise
        except Exception as error:
            reason = str(error) if isinstance(error, InputError) else report_unexpected(error)
            self.outcomes.append((title, FAILED, reason))
            return None
        self.outcomes.append((title, DONE, ""))
        return value

    def skip(self, title: str, lacking: str) -> None:
        self.outcomes.append((title, SKIPPED, f"缺少{lacking}。"))

    def failures(self) -> list[Problem]:
        failed = (outcome for outcome in self.outcomes if outcome[1] == FAILED)
        return [Problem(f"“{title}”没有完成：{reason}", severity=Severity.ERROR) for title, _, reason in failed]

    def sentences(self) -> list[str]:
        skipped = [f"{title}，{why.rstrip('。')}" for title, ending, why in self.outcomes if ending == SKIPPED]
        unread = [f"未能读入 {problem}" for problem in self.unread[:_MOST_UNREAD]]
        return [*unread, *map(str, self.failures()), *[f"本期未做：{'；'.join(skipped)}。"] * bool(skipped)]


def run_members(tables: Tables, params: ReportParams, progress: Progress) -> Attempts:
    attempts = Attempts(tables.errors)
    steps = progress.parts([_WEIGHTS[member.key] * (not member.lacks(tables)) for member in MEMBERS])
    for member, step in zip(MEMBERS, steps, strict=True):
        if lacking := member.lacks(tables):
            attempts.skip(member.title, "、".join(lacking))
            continue
        named = replace(step, on_report=partial(_report_as, progress, member.title))
        if result := attempts.attempt(
            member.title, partial(member.execute, tables, getattr(params, member.key), named)
        ):
            attempts.results[member.key] = result
    if not attempts.results:
        raise InputError(*attempts.failures())
    return attempts


def _report_as(progress: Progress, title: str, done: float, stage: str) -> None:
    progress.on_report(done, f"{title}，{stage}")


def coverage_table(attempts: Attempts, period: Period, scope: str) -> Table:
    titles, endings, reasons = zip(*attempts.outcomes, strict=True)
    data = {
        "分析": titles,
        "结果": endings,
        "原因": reasons,
        n.FIRST_DAY: np.full(len(titles), period[0]),
        n.LAST_DAY: np.full(len(titles), period[1]),
        n.SCOPE: [scope] * len(titles),
    }
    tones = {"结果": {DONE: Tone.GOOD, SKIPPED: Tone.MUTED, FAILED: Tone.BAD}}
    note = "做了哪些分析、没做的原因，以及本报告的统计期。下期对比时要用到，请勿删除。"
    return Table(n.COVERAGE, columns_of(data, tones=tones), note=note, shown=False)
