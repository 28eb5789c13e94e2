"""The tables of one 台区's page: its customers, and each event."""

from collections.abc import Sequence

import numpy as np

from core import columns, keys
from core.algorithms.spans import Spans, sliding
from core.analyses.voltage.meters import band_of
from core.analyses.voltage.monitor import Survey
from core.analyses.voltage.sheets import names
from core.analyses.voltage.sheets.build import picked, ranked, sheet
from core.analyses.voltage.standing import grades
from core.analyses.voltage.status import HIGH, LOW
from core.measures.clocks import HOUR_S, readings_in, resolves
from core.measures.loading import ratio
from core.measures.voltages import BASE_V, read_voltages
from core.table import Table

EVENTS, CUSTOMERS = "越限事件", "监测用户"
_EVENT_COLUMNS = (
    "监测点",
    "相别",
    "类型",
    names.GRADE,
    "开始时间",
    "结束时间",
    "时长(h)",
    "极值电压(V)",
    "持续电压(V)",
)


def meter_list(survey: Survey) -> Table:
    meters = survey.meters
    data = {
        columns.CUSTOMER_ID: meters.ids,
        **({columns.CUSTOMER_NAME: meters.names} if any(meters.names[meters.is_customer]) else {}),
        "最低电压(V)": meters.as_read(meters.low.extreme_v),
        "最高电压(V)": meters.as_read(meters.high.extreme_v),
        names.LOW_HOURS: np.where(meters.judged(survey.limits), meters.low.hours, np.nan),
        "过电压时长(h)": np.where(meters.judged(survey.limits), meters.high.hours, np.nan),
        names.COMPLIANCE_PCT: 100 * ratio(meters.good_h, meters.valid_h),
        columns.COMPLETENESS_PCT: 100 * ratio(meters.valid_h, meters.period_h),
    }
    rows = ranked(np.flatnonzero(meters.is_customer), meters.low.hours, meters.high.hours)
    note = "有电压曲线的用户。"
    return sheet(CUSTOMERS, picked(data, rows), note, key=(keys.CUSTOMER, columns.CUSTOMER_ID))


def event_list(survey: Survey, meters: Sequence[int]) -> Table:
    """Every event of these meters, phase by phase, in order of time."""
    known, limits, events = survey.meters, survey.limits, []
    for source in known.sources:
        clock, rows = source.curves.clock, np.flatnonzero(np.isin(source.meters, meters))
        if not len(rows) or not resolves(clock, limits.event_minutes):
            continue
        series = read_voltages(source.curves, rows, band_of(limits))
        window, step = readings_in(limits.event_minutes, clock), np.timedelta64(clock.step_s, "s")
        for kind, side, beyond in ((LOW, known.low, series.under()), (HIGH, known.high, series.over())):
            runs = Spans.runs(beyond, window)
            for line, start, end in zip(runs.groups, runs.starts, runs.ends, strict=True):
                meter, harm = source.meters[rows[series.owners[line]]], side.sign * series.volts[line, start:end]
                levels_v = side.sign * np.array([harm.max(), sliding(np.minimum, harm, window).max()], float)
                hours = (end - start) * clock.step_s / HOUR_S
                events.append(
                    (
                        known.ids[meter] if known.is_customer[meter] else "出口",
                        ("A", "B", "C", "")[series.phases[line]],
                        kind,
                        grades(side, levels_v[1:], np.array([hours]), limits)[0],
                        clock.starts[start],
                        clock.starts[end - 1] + step,
                        hours,
                        *np.round(levels_v * series.nominal_v[line] / BASE_V, 3),
                    )
                )
    events.sort(key=lambda event: event[4])
    data = {name: [event[place] for event in events] for place, name in enumerate(_EVENT_COLUMNS)}
    return sheet(EVENTS, data, "每相分别列出。每次事件按它自己的持续电压和时长评级。", key=None)
