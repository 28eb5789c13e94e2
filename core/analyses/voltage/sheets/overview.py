"""Every 台区 at a glance, its 电压合格率, and the sums over 供电所 and lines."""

from collections import Counter

import numpy as np

from core import columns, keys
from core.analyses.voltage.sheets import names
from core.analyses.voltage.sheets.build import identity, picked, ranked, sheet, texts
from core.analyses.voltage.standing import by_area, most_by_area
from core.analyses.voltage.status import HEAVY, HIGH, LOW, UNBALANCED, Status
from core.arrays import Array, Bools, Floats, Texts
from core.measures.loading import ratio
from core.table import Table

# Hidden columns of the overview, from which rates are summed.
_VALID_H, _GOOD_H, _POINTS, _GOOD_POINTS = _SUMMED = ("valid_h", "good_h", "points", "good_points")
LOW_AREA_COUNT = "低电压台区数"
JUDGED_AREA_COUNT = "可监测台区数"
_RATES_NOTE = (
    "电压合格率按时间计：合格时间 / 有效监测时间。监测点合格率按个数计：没有低电压和过电压的出口、用户所占比例。"
)


def compliance(status: Status) -> Table:
    survey, watch, meters = status.survey, status.watch, status.survey.meters
    sums = _sums(status)

    def share_pct(hours: Floats, counted: Bools) -> Floats:
        return 100 * ratio(by_area(survey, hours, counted), by_area(survey, meters.valid_h, counted))

    measured = _rates(sums) | {
        "出口合格率(%)": share_pct(meters.good_h, watch.judged & ~meters.is_customer),
        "用户合格率(%)": share_pct(meters.good_h, watch.judged & meters.is_customer),
        "越下限率(%)": share_pct(meters.low.beyond_h, watch.judged),
        "越上限率(%)": share_pct(meters.high.beyond_h, watch.judged),
        "监测点数": watch.points,
        "合格监测点数": sums[_GOOD_POINTS],
        names.WATCHED_CUSTOMERS: watch.customers,
        names.WATCHED_SHARE_PCT: watch.customer_share_pct,
        names.STEP_MINUTES: watch.step_minutes,
        columns.COMPLETENESS_PCT: 100 * ratio(sums[_VALID_H], by_area(survey, meters.period_h, watch.judged)),
        "停电及异常读数": by_area(survey, meters.faults),
    }
    rows = ranked(np.flatnonzero(status.voltage_judged), -measured[names.COMPLIANCE_PCT])
    return sheet(names.COMPLIANCE, identity(survey.areas, rows) | picked(measured, rows), _RATES_NOTE)


def overview(status: Status, main_causes: Texts) -> Table:
    survey, loads, low = status.survey, status.survey.loads, status.low
    sums = _sums(status)

    def verdict(found: Bools, name: Array | str, judged: Bools) -> Texts:
        return np.where(found, name, np.where(judged, names.NORMAL, names.UNMONITORED)).astype(object)

    measured = {
        LOW: verdict(low.hit, low.grades, status.voltage_judged),
        HIGH: verdict(status.high.hit, status.high.grades, status.voltage_judged),
        HEAVY: verdict(status.heavy, np.where(status.overloaded, "过载", "重载"), status.load_judged),
        UNBALANCED: verdict(status.unbalanced, names.YES, status.balance_judged),
        columns.MAIN_CAUSE: main_causes,
        names.LOW_HOURS: np.where(status.voltage_judged, low.hours, np.nan),
        names.LOW_CUSTOMER_COUNT: low.customers,
        names.CUSTOMER_HOURS: low.customer_hours,
        names.WATCHED_CUSTOMERS: status.watch.customers,
        columns.CUSTOMERS: survey.areas.values["customers"],
        names.COMPLIANCE_PCT: _rates(sums)[names.COMPLIANCE_PCT],
        "折算最低电压(V)": -most_by_area(survey, -survey.meters.low.extreme_v),
        "折算最高电压(V)": most_by_area(survey, survey.meters.high.extreme_v),
        names.PEAK_LOADING_PCT: loads.pct(loads.peak_kva),
        columns.IMBALANCE_PCT: loads.imbalance_pct,
        columns.POWER_FACTOR: loads.power_factor,
    }
    problem_count = np.sum(list(status.problems.values()), axis=0)
    rows = ranked(np.arange(len(survey.areas)), np.fmax(low.customer_hours, low.hours), low.hours, problem_count)
    note = "全部台区。电压已折算到 220 V。"
    return sheet(names.OVERVIEW, identity(survey.areas, rows) | picked(measured | sums, rows), note, hidden=_SUMMED)


def by_station(areas: Table) -> Table:
    """`areas` is the overview, or some of its rows."""
    return sheet(names.STATIONS, roll_up(areas, columns.STATION), _RATES_NOTE, key=(keys.STATION, columns.STATION))


def by_feeder(areas: Table) -> Table:
    data = roll_up(areas, columns.FEEDER)
    stations: dict[str, dict[str, None]] = {}
    for feeder, station in zip(areas[columns.FEEDER], areas[columns.STATION], strict=True):
        stations.setdefault(feeder, {})[station] = None
    feeders = data.pop(columns.FEEDER)
    lead = {columns.FEEDER: feeders, columns.STATION: texts("、".join(sorted(stations[name])) for name in feeders)}
    return sheet(names.FEEDERS, lead | data, _RATES_NOTE, key=(keys.FEEDER, columns.FEEDER))


def roll_up(areas: Table, column: str) -> dict[str, Array]:
    """Sums of the overview's rows by one of its columns, the group with most low 台区 first."""
    groups, members = np.unique(areas[column], return_inverse=True)

    def total(values: Array, known: Bools | None = None) -> Floats:
        """Blank for a group in which nothing is known."""
        sums = np.bincount(members, np.nan_to_num(values), len(groups)).astype(float)
        return np.where(np.bincount(members, ~np.isnan(values) if known is None else known) > 0, sums, np.nan)

    def count(problem: str, *verdicts: str) -> Floats:
        judged = areas[problem] != names.UNMONITORED
        found = np.isin(areas[problem], verdicts) if verdicts else judged & (areas[problem] != names.NORMAL)
        return total(found, judged)

    judged, watched = total(areas[LOW] != names.UNMONITORED), total(areas[names.WATCHED_CUSTOMERS])
    on_file = areas[columns.CUSTOMERS]
    causes: list[Counter[str]] = [Counter() for _ in groups]
    for member, cause in zip(members, areas[columns.MAIN_CAUSE], strict=True):
        if cause not in ("", names.UNDECIDED):
            causes[member][cause] += 1
    data = {
        column: groups,
        "台区数": np.bincount(members),
        JUDGED_AREA_COUNT: judged,
        LOW_AREA_COUNT: count(LOW),
        "低电压台区占比(%)": 100 * ratio(count(LOW), judged),
        **{f"{grade}台区数": count(LOW, grade) for grade in names.GRADES},
        names.LOW_CUSTOMER_COUNT: total(areas[names.LOW_CUSTOMER_COUNT]),
        names.CUSTOMER_HOURS: total(areas[names.CUSTOMER_HOURS]),
        **_rates({name: total(areas[name]) for name in _SUMMED}),
        "最多的成因": texts(counter.most_common(1)[0][0] if counter else "" for counter in causes),
        **{f"{problem}台区数": count(problem) for problem in (HIGH, HEAVY, UNBALANCED)},
        names.WATCHED_CUSTOMERS: watched,
        names.WATCHED_SHARE_PCT: 100
        * ratio(total(np.minimum(areas[names.WATCHED_CUSTOMERS], on_file)), total(on_file)),
    }
    return picked(data, ranked(np.arange(len(groups)), data[LOW_AREA_COUNT], data[names.CUSTOMER_HOURS]))


def overlaps(status: Status) -> Table:
    """How many 台区 have each combination of problems."""
    problems = status.problems
    flags = np.column_stack(list(problems.values()))
    combinations, members, counts = np.unique(flags, axis=0, return_inverse=True, return_counts=True)
    data = {
        "问题组合": texts(" + ".join(np.array(list(problems))[chosen]) for chosen in combinations),
        "问题数": combinations.sum(axis=1),
        "台区数": counts,
        "占问题台区(%)": 100 * counts / max(1, flags.any(axis=1).sum()),
        names.CUSTOMER_HOURS: np.bincount(members, np.nan_to_num(status.low.customer_hours)).astype(float),
    }
    rows = ranked(np.flatnonzero(combinations.any(axis=1)), counts)
    note = f"每个台区只计入一种组合。具体台区可在“{names.OVERVIEW}”中筛选。"
    return sheet(names.OVERLAPS, picked(data, rows), note, key=None)


def _sums(status: Status) -> dict[str, Floats]:
    survey, meters, judged = status.survey, status.survey.meters, status.watch.judged
    return {
        _VALID_H: by_area(survey, meters.valid_h, judged),
        _GOOD_H: by_area(survey, meters.good_h, judged),
        _POINTS: status.watch.points,
        _GOOD_POINTS: by_area(survey, ~meters.low.hit & ~meters.high.hit, judged),
    }


def _rates(sums: dict[str, Floats]) -> dict[str, Floats]:
    return {
        names.COMPLIANCE_PCT: 100 * ratio(sums[_GOOD_H], sums[_VALID_H]),
        names.POINT_COMPLIANCE_PCT: 100 * ratio(sums[_GOOD_POINTS], sums[_POINTS]),
    }
