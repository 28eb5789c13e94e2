"""The 入库流量 sheet, as whole calendar years of monthly means. A missing month is never filled in."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from core.algorithms.reservoir.plant import MONTH_S, MONTHS
from core.analyses.reservoir.inputs.sheet import MONTH_NAMES, Sheet, to_number
from core.analyses.reservoir.inputs.units import FLOW, VOLUME, plain, split_label, unit_key
from core.analyses.reservoir.words import some, year_month
from core.arrays import Floats, Ints
from core.problems import Severity

MOST_YEARS = 1000
_MOST_ROWS = 400_000
_YEAR_NAMES = ("年份", "年", "年度", "水文年")
_DATE_NAMES = ("日期", "年月", "时间", "数据日期", "数据时间", "数据月份", "月份")
_FLOW_NAMES = ("入库流量", "流量", "月平均流量", "平均流量", "来水流量", "入库径流", "径流量", "入库水量", "来水量")
_SUMMARY_ROWS = "平均|均值|合计|最大|最小"
_DATE = r"^(\d{4})(?:[-/.年](\d{1,2})(?:[-/.月](\d{1,2}))?|(\d{2})(\d{2})?(?:\.0)?$)"
_LEAST_DAYS = 25  # for daily rows to give a month's mean
_OUTLIER = 30  # times the same month's upper quartile; a slipped decimal point or unit, more often than a flood


class Inflow(NamedTuple):
    first_year: int
    flows_m3s: Floats


class _Readings(NamedTuple):
    """One for each cell. Steps are months since January of year 0."""

    steps: Ints
    flows_m3s: Floats
    rows: Ints


def read_inflow(sheet: Sheet) -> Inflow | None:
    if len(sheet.frame) > _MOST_ROWS:
        sheet.report(f"超过 {_MOST_ROWS:,} 行", "请改用月平均流量")
        return None
    year_header = sheet.find(_YEAR_NAMES)
    if (label_header := year_header or sheet.find(_DATE_NAMES)) is None:
        sheet.report("缺少“年份”列", "请参照空白模板补上")
        return None
    summaries = sheet.frame[label_header].astype(str).str.contains(_SUMMARY_ROWS).to_numpy(np.bool_)
    sheet.report_rows(summaries, "统计行没有用于计算", "", Severity.NOTE)
    sheet = sheet.without(summaries)
    if year_header is None:
        readings = _dated(sheet, label_header)
    else:
        readings = _wide(sheet, year_header) if sheet.month_columns() else _long(sheet, year_header)
    return None if readings is None else _whole_years(sheet, readings)


def _wide(sheet: Sheet, year_header: str) -> _Readings | None:
    years, headers = _years(sheet, year_header), sheet.month_columns()
    if len(headers) < MONTHS:
        sheet.report(f"缺少“{some([f'{m + 1}月' for m in range(MONTHS) if m not in headers])}”列", "请补上")
        return None
    months = np.array(list(headers))
    columns = [_flows(sheet, header, month) for month, header in headers.items()]
    if years is None or any(column is None for column in columns):
        return None
    if months[0] and (np.diff(months) % MONTHS == 1).all():
        message = f"入库流量各列从 {months[0] + 1} 月排起，按水文年处理：其后的 1～{months[0]} 月属于下一个日历年"
        sheet.report(message, "若每行是同一个日历年，请把各列按 1～12 月排列", "", Severity.WARNING)
        months = months[0] + np.arange(MONTHS)
    rows = np.tile(np.arange(len(years)), MONTHS)
    return _Readings((years * MONTHS + months[:, None]).ravel(), np.array(columns).ravel(), rows)


def _long(sheet: Sheet, year_header: str) -> _Readings | None:
    years, month_header = _years(sheet, year_header), sheet.require(MONTH_NAMES)
    months = None if month_header is None else sheet.months(month_header)
    day_header = sheet.find(("日",))
    days = np.ones(len(sheet.frame)) if day_header is None else sheet.numbers(day_header)
    return None if years is None or months is None or days is None else _by_month(sheet, years, months, days)


def _dated(sheet: Sheet, header: str) -> _Readings | None:
    texts = sheet.frame[header].map(lambda cell: plain(str(cell).split(" ")[0].split("T")[0]))
    parts = texts.astype(str).str.extract(_DATE).astype(float).to_numpy()
    years, months, days = parts[:, 0], np.fmax(parts[:, 1], parts[:, 3]), np.fmax(parts[:, 2], parts[:, 4])
    if sheet.report_rows(~((months >= 1) & (months <= MONTHS)), f"“{header}”无法识别", "请写成 2020-01 或 2020-01-31"):
        return None
    return _by_month(sheet, years.astype(np.int64), months.astype(np.int64) - 1, np.nan_to_num(days, nan=1))


def _by_month(sheet: Sheet, years: Ints, months: Ints, days: Floats) -> _Readings | None:
    """A row for each month stays as it is. Rows for each day or ten-day period (旬) are averaged."""
    header = sheet.require(_FLOW_NAMES)
    flows = None if header is None else _flows(sheet, header, months)
    if header is None or flows is None:
        return None
    frame = pd.DataFrame({"step": years * MONTHS + months, "day": days, "flow": flows, "row": np.arange(len(flows))})
    usual_days = frame.groupby("step")["day"].nunique().median()
    if not usual_days > 1:
        return _Readings(frame["step"].to_numpy(), flows, frame["row"].to_numpy())
    if _is_volume(header):
        sheet.report("逐日或逐旬的资料应填流量，不是水量", "请换算成 m³/s，或汇总成每月一行")
        return None
    by_day = frame.dropna().groupby(["step", "day"]).agg(flow=("flow", "mean"), row=("row", "first"))
    by_month = by_day.groupby("step").agg(flow=("flow", "mean"), days=("flow", "size"), row=("row", "first"))
    least = min(int(usual_days), _LEAST_DAYS)
    sheet.report(f"每月有多行，已取平均；不足 {least} 天（旬）的月份算作缺测", "", "", Severity.NOTE)
    by_month = by_month[by_month["days"] >= least]
    return _Readings(by_month.index.to_numpy(), by_month["flow"].to_numpy(), by_month["row"].to_numpy())


def _years(sheet: Sheet, header: str) -> Ints | None:
    """1990, 1990年, or the first year of 1990-1991."""
    texts = sheet.frame[header].map(plain).astype(str).str.replace(r"^第|(?<=\d)([-~—/]\d+)?年?度?$", "", regex=True)
    years = np.array([to_number(text) for text in texts])
    bad = ~((years >= 0) & (years <= 9999) & (years == np.round(years)))
    return None if sheet.report_rows(bad, "年份空白或无法识别", "请填整数年份") else years.astype(np.int64)


def _is_volume(header: str) -> bool:
    name, unit = split_label(header)
    return unit_key(unit) in VOLUME.factors or (not unit and name.endswith(("水量", "径流量")))


def _flows(sheet: Sheet, header: str, months: Ints | int) -> Floats | None:
    values = sheet.values(header, VOLUME if _is_volume(header) else FLOW)
    if values is None or sheet.report_rows(values < 0, f"“{header}”有负数", "入库流量不能小于 0，请核对"):
        return None
    return values / MONTH_S[months] if _is_volume(header) else values


def _whole_years(sheet: Sheet, readings: _Readings) -> Inflow | None:
    known = ~np.isnan(readings.flows_m3s)
    steps, flows, rows = readings.steps[known], readings.flows_m3s[known], readings.rows[known]
    if not flows.any():
        sheet.report("没有大于 0 的流量", "请填入历年各月的平均入库流量")
        return None
    first, last = int(steps.min()), int(steps.max())
    if last - first >= MOST_YEARS * MONTHS:
        sheet.report(f"从 {first // MONTHS} 年到 {last // MONTHS} 年，超过 {MOST_YEARS} 年", "请核对是否写错了年份")
        return None
    series = np.full(last - first + 1, np.nan)
    series[steps - first] = flows
    clashing = np.unique(steps[series[steps - first] != flows])
    message = f"{some([year_month(step) for step in clashing])}有几个不同的流量"
    clashes = sheet.report_rows(np.unique(rows[np.isin(steps, clashing)]), message, "每个月请只保留一个")
    if not clashes and (repeats := len(steps) - len(np.unique(steps))):
        sheet.report(f"有 {repeats} 个月重复出现且流量相同，只用了一次", "", "", Severity.NOTE)
    start, stop = -first % MONTHS, max((last + 1) // MONTHS * MONTHS - first, 0)
    if partial := sorted({step // MONTHS for step in (first, last) if not start <= step - first < stop}):
        sheet.report(f"{some(partial)} 年不足 12 个月，没有用于计算", "补全后可以用上", "", Severity.WARNING)
    series, first = series[start:stop], first + start
    if len(missing := np.flatnonzero(np.isnan(series)) + first):
        message = f"缺少 {len(missing)} 个月的流量：{some(_runs(missing))}"
        sheet.report(message, "请补全（可由邻近测站插补），或只保留连续的年份")
    if clashes or len(missing):
        return None
    if len(series) and not series.any():
        sheet.report("完整的年份里没有大于 0 的流量", "请核对")
        return None
    inflow = Inflow(first // MONTHS, series.reshape(-1, MONTHS))
    _note_outliers(sheet, inflow)
    return inflow


def _runs(steps: Ints) -> list[str]:
    runs = np.split(steps, np.flatnonzero(np.diff(steps) > 1) + 1)
    return ["～".join(dict.fromkeys((year_month(run[0]), year_month(run[-1])))) for run in runs]


def _note_outliers(sheet: Sheet, inflow: Inflow) -> None:
    flows = inflow.flows_m3s
    if not flows.size:
        return
    if len(dry := np.flatnonzero(~flows.any(axis=1)) + inflow.first_year):
        sheet.report(f"{some(dry)} 年全年流量为 0，已按断流计算", "若是缺测，不要填 0", "", Severity.WARNING)
    unusual = (flows == 0) & (np.quantile(flows, 0.25, axis=0) > 0) & flows.any(axis=1, keepdims=True)
    if len(zeros := np.flatnonzero(unusual) + inflow.first_year * MONTHS):
        message = f"常年有水的月份里有 {len(zeros)} 个月流量为 0，已按断流计算"
        sheet.report(message, "若是缺测，不要填 0", some(_runs(zeros)), Severity.WARNING)
    usual = np.maximum(np.quantile(flows, 0.75, axis=0), np.median(flows))
    if len(odd := np.flatnonzero((flows > _OUTLIER * usual) & (usual > 0)) + inflow.first_year * MONTHS):
        message = f"有的月份流量超过常年同期的 {_OUTLIER} 倍，已照常计算"
        sheet.report(message, "请核对小数点和单位", some(_runs(odd)), Severity.WARNING)
