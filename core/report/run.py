"""The county report, step by step."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from core import columns as c
from core import keys
from core.charts import Chart
from core.keys import Key
from core.measures.customer_load import load_curves
from core.measures.suspects import Suspects, find_suspects
from core.period import Period, period_of
from core.problems import Problem, Severity
from core.progress import Progress
from core.report import lists, notice, stations, suspects
from core.report import names as n
from core.report.areas import known_areas
from core.report.attempts import Attempts, coverage_table, run_members
from core.report.pages import member_details
from core.report.params import ReportParams
from core.report.previous import Previous, read_previous
from core.report.recovery import changed_criteria, recovery_in
from core.report.troubles import find_troubles
from core.report.work_list import Entry, mark, tracking_table, work_list
from core.result import Result
from core.table import Table, columns_of
from core.tables import Tables


@dataclass(frozen=True, eq=False)
class _County:
    """What the county's report and each 供电所's are both cut from."""

    attempts: Attempts
    period: Period
    areas: pd.DataFrame
    previous: Previous
    changes: dict[str, str]
    entries: list[Entry]
    work: Table
    tracking: Table | None
    suspects: Table | None
    borrowed: list[Table]


def run(tables: Tables, params: ReportParams, progress: Progress) -> Result:
    attempts = run_members(tables, params, progress.part(0.0, 0.85))
    leads = _find_leads(tables, params, attempts, progress.part(0.85, 0.93))

    progress(0.93, "汇总问题台区")
    results, period = attempts.results, period_of(tables)
    previous = read_previous(tables, period)
    areas = known_areas(tables, results)
    # Last period's list may name 台区 that this period's files do not.
    mentioned = known_areas(tables, results, previous.lists)
    changes = changed_criteria(params, previous.settings)
    entries = mark(find_troubles(results, leads), recovery_in(results, changes), previous, mentioned)
    county = _County(
        attempts,
        period,
        areas,
        previous,
        changes,
        entries,
        work_list(entries, previous, mentioned, results),
        tracking_table(entries, previous, mentioned) if previous.compared else None,
        suspects.suspects_table(leads, mentioned) if leads else None,
        list(lists.borrowed_tables(results, previous.verified)),
    )
    report = _county_report(county, leads, params)
    names = [name for name in sorted(set(areas[c.STATION])) if params.per_station]
    steps = progress.part(0.95, 1.0, "编写各供电所的报告").parts([1] * len(names))
    return replace(
        report,
        problems=(
            *attempts.failures(),
            *previous.problems,
            *(each for one in results.values() for each in one.problems),
        ),
        state=suspects.suspects_state(leads) if leads else {},
        inner=results,
        parts={name: _station_report(tables, county, name, params) for name, _ in zip(names, steps, strict=True)},
    )


def _find_leads(tables: Tables, params: ReportParams, attempts: Attempts, progress: Progress) -> Suspects | None:
    if not load_curves(tables):
        attempts.skip(suspects.TITLE, "用户日电量")
        return None
    return attempts.attempt(suspects.TITLE, partial(find_suspects, tables, progress, params.false_alarm_pct))


def _county_report(county: _County, leads: Suspects | None, params: ReportParams) -> Result:
    results, work = county.attempts.results, county.work
    said = {key: result.notice or result.summary for key, result in results.items()}
    has_list = bool({"loss", "voltage"} & results.keys() or len(work))
    ranking = stations.station_table(county.areas, work, county.tracking, results)
    firsts = [table for name in ranking[c.STATION] for table in stations.first_problems(work, name, params.first)]
    paragraphs = {
        "总体情况": [
            *notice.overall_sentences(county.period, len(county.areas) * has_list, county.entries),
            *stations.worst_sentence(ranking),
            *notice.recoverable_sentence(work),
        ],
        "治理进展": _progress(county, county.tracking, county.areas),
        "台区线损": said.get("loss", ()),
        "疑似用户": [suspects.scope_sentence(leads), suspects.findings_sentence(county.suspects)]
        if leads and county.suspects is not None
        else [],
        "电压与负载": said.get("voltage", ()),
        "趋势关联": said.get("trend", ()),
        "客户分群": said.get("customers", ()),
        "水库调度": said.get("reservoir", ()),
        "说明": [*county.attempts.sentences(), *lists.omission_sentences(results)],
    }
    own = [work, *[ranking] * (len(ranking) > 1), county.tracking, county.suspects, *firsts] if has_list else []
    directory = Table(
        n.AREAS, columns_of(county.areas.reset_index()), keys.AREA, (c.AREA_ID,), shown=False, exported=False
    )
    return Result(
        title=notice.title_of(params.bureau, county.period),
        summary=notice.sections(paragraphs),
        figures=notice.figures(work if has_list else None, county.tracking, results),
        tables=(
            *(table for table in own if table is not None),
            *county.borrowed,
            coverage_table(county.attempts, county.period, n.WHOLE),
            directory,
        ),
        charts=(*notice.trouble_chart(county.entries), *stations.station_charts(ranking), *_borrowed_charts(results)),
    )


def _progress(county: _County, tracking: Table | None, areas: pd.DataFrame) -> list[str]:
    return [
        *notice.progress_sentences(tracking, county.previous.caveat),
        *notice.comparison_caveats(county.changes, county.previous.stations, areas),
        *notice.rate_change_sentence(county.attempts.results, county.previous.losses, areas),
    ]


def _borrowed_charts(results: Mapping[str, Result]) -> list[Chart]:
    wanted = ("综合线损率走势", "低电压台区的主要成因")
    charts = (chart for result in results.values() for chart in result.charts)
    return [replace(chart, page="", headline=True) for chart in charts if chart.title in wanted]


def _station_report(tables: Tables, county: _County, station: str, params: ReportParams) -> Result:
    """Nothing in it is of another 供电所, the county's 数据质量 included."""
    areas = county.areas[county.areas[c.STATION] == station]
    work, tracking, leads = (
        None if table is None else lists.of_station(table, station)
        for table in (county.work, county.tracking, county.suspects)
    )
    assert work is not None
    listed = set(work[c.AREA_ID])
    entries = [entry for entry in county.entries if entry.area in listed]
    details = member_details(tables, county.attempts.results, Key(keys.STATION, (station,)), ("loss", "voltage"))
    paragraphs = {
        "总体情况": [*notice.overall_sentences(county.period, len(areas), entries), *notice.recoverable_sentence(work)],
        "治理进展": _progress(county, tracking if tracking is not None and len(tracking) else None, areas),
        "台区线损": details["loss"].summary if "loss" in details else (),
        "疑似用户": [suspects.findings_sentence(leads)] if leads is not None and len(leads) else [],
        "电压与负载": details["voltage"].summary if "voltage" in details else (),
        "说明": [*notice.outlets_only_sentence(county.attempts.results), *county.attempts.sentences()],
    }
    borrowed = (table for table in county.borrowed if c.STATION in table)
    return Result(
        title=notice.title_of(f"{params.bureau}{station}", county.period),
        summary=notice.sections(paragraphs),
        figures=notice.figures(work, tracking, details),
        tables=(
            *(table for table in (work, tracking, leads) if table is not None),
            *stations.first_problems(work, station, params.first),
            *(lists.of_station(table, station) for table in borrowed),
            coverage_table(county.attempts, county.period, station),
        ),
        charts=(*notice.trouble_chart(entries), *_borrowed_charts(details)),
        problems=(Problem("数据质量问题列在总报告的“数据质量”表中", severity=Severity.NOTE),),
    )
