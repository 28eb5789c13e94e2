"""Charts of many 台区: the county's, a 供电所's or a line's."""

from collections.abc import Iterator

import numpy as np

from core import columns, keys
from core.analyses.voltage.diagnosis import Cause
from core.analyses.voltage.sheets import names
from core.analyses.voltage.sheets.events import worst_first
from core.analyses.voltage.sheets.overview import roll_up
from core.analyses.voltage.status import LOW, Status
from core.arrays import Times
from core.charts import BarChart, Bars, Chart, Matrix, Tone
from core.curves import DAY_S
from core.keys import Key
from core.measures.clocks import HOUR_S
from core.table import Table

# A cell of the heat map: a 台区, and a day or an hour of the day.
AREA_TIME = "area-time"
PANORAMA, HEAT_MAP = "全景", "台区 × 时间"
_GRADE_TONES = (Tone.BAD, Tone.WARNING, Tone.MUTED)
_MOST_BARS = 15
_LEVELS = {columns.STATION: (keys.STATION, "供电所"), columns.FEEDER: (keys.FEEDER, "线路")}


def county_charts(areas: Table) -> Iterator[Chart]:
    """`areas` is the overview. With one 供电所 or none, the next level down leads."""
    levels = [column for column in _LEVELS if len(set(areas[column])) > 1]
    yield from charts_of(areas, levels[0] if levels else None)


def charts_of(areas: Table, level: str | None) -> Iterator[Chart]:
    """These rows of the overview, broken down by a column of it."""
    low = areas.take(np.flatnonzero(np.isin(areas[LOW], names.GRADES)))
    if not len(low):
        return
    yield _by_level(areas, level) if level else _worst_areas(low, headline=True)
    yield _by_cause(low)
    if level:
        yield _worst_areas(low, headline=False)


def heat_maps(status: Status) -> Iterator[Matrix]:
    survey, rows = status.survey, worst_first(status.low)
    if not len(rows):
        return
    days = survey.meters.days
    place = np.full(len(survey.areas), -1)
    place[rows] = np.arange(len(rows))
    spans, origin = survey.low_spans.regroup(place), int(days[0].astype("datetime64[s]").astype(np.int64))
    day_numbers = (days - days[0]).astype(np.int64)
    by_day_h = spans.binned(len(rows), origin, DAY_S, day_numbers[-1] + 1)[:, day_numbers] / HOUR_S
    by_day_h[(by_day_h == 0) & ~survey.meters.days_read[rows]] = np.nan
    by_hour_h = spans.binned(len(rows), origin, HOUR_S, 24) / HOUR_S
    views = (
        ("按日期", "日期", day_labels(days), by_day_h),
        ("按时段", "时段", tuple(f"{hour}时" for hour in range(24)), by_hour_h),
    )
    for choice, column_label, labels, hours in views:
        yield Matrix(
            title=f"各台区的低电压时长（{choice}）",
            page=HEAT_MAP,
            note="颜色越深，低电压越久；空白表示当天没有读数。",
            rows=tuple(survey.areas.title(row) for row in rows),
            row_ids=tuple(survey.areas.ids[rows]),
            columns=labels,
            values=hours,
            row_label="台区",
            column_label=column_label,
            value_label=names.LOW_HOURS,
            choice=(choice,),
            sheet=names.HEAT_MAP,
            key_kind=AREA_TIME,
        )


def day_labels(days: Times) -> tuple[str, ...]:
    """Without the year, unless a day of the year comes twice."""
    short = tuple(str(day)[5:] for day in days)
    return short if len(set(short)) == len(short) else tuple(map(str, days))


def _by_level(areas: Table, column: str) -> BarChart:
    kind, word = _LEVELS[column]
    sums = {name: values[:_MOST_BARS] for name, values in roll_up(areas, column).items()}
    cut = len(set(areas[column])) > _MOST_BARS
    return BarChart(
        title=f"各{word}的低电压台区" + f"（前 {_MOST_BARS} 名）" * cut,
        page=PANORAMA,
        headline=True,
        categories=tuple(sums[column]),
        value_label="台区数",
        bars=tuple(Bars(g, sums[f"{g}台区数"], tone) for g, tone in zip(names.GRADES, _GRADE_TONES, strict=True)),
        stacked=True,
        horizontal=True,
        keys=tuple(Key(kind, (name,)) for name in sums[column]),
    )


def _by_cause(low: Table) -> BarChart:
    counts = {str(cause): int((low[columns.MAIN_CAUSE] == cause).sum()) for cause in Cause}
    counts = dict(sorted(counts.items(), key=lambda item: -item[1]))
    if undecided := int((low[columns.MAIN_CAUSE] == names.UNDECIDED).sum()):
        counts[names.UNDECIDED] = undecided
    return BarChart(
        title="低电压台区的主要成因",
        page=PANORAMA,
        headline=True,
        categories=tuple(counts),
        value_label="台区数",
        bars=(Bars("台区数", np.array(list(counts.values()), float)),),
        horizontal=True,
    )


def _worst_areas(low: Table, *, headline: bool) -> BarChart:
    worst = low.take(np.arange(min(len(low), _MOST_BARS)))
    measure = names.CUSTOMER_HOURS if (worst[names.CUSTOMER_HOURS] > 0).all() else names.LOW_HOURS
    return BarChart(
        title=f"低电压最严重的 {len(worst)} 个台区",
        page=PANORAMA,
        headline=headline,
        categories=tuple(np.where(worst[columns.AREA_NAME] == "", worst[columns.AREA_ID], worst[columns.AREA_NAME])),
        value_label=measure,
        bars=(Bars(measure, worst[measure], Tone.BAD),),
        horizontal=True,
        keys=tuple(Key(keys.AREA, (area,)) for area in worst[columns.AREA_ID]),
    )
