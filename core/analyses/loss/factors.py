"""The factors of each 台区, from the loss table and the ledger. Energies are per day, so any two periods compare."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core import columns as c
from core.analyses.loss import names as n
from core.analyses.loss.assessment import Assessment, named
from core.analyses.loss.params import LossParams
from core.arrays import Floats
from core.measures.loss import numbers
from core.measures.voltages import Band
from core.measures.words import bare
from core.problems import Problem, Severity

MOST_FACTORS = 40
_NOT_FACTORS = re.compile(
    "序号|编号|编码|代码|电话|日期|年份|月份|排名|名次|完整率|成功率|覆盖率|倍率|示值|^(id|no)$", re.I
)
_POSITIVE = (n.LENGTH, n.RADIUS, n.CUSTOMERS, n.CAPACITY, n.TRUNK, n.POWER_FACTOR)
_DAYS_A_MONTH = 30.0
# More than a household uses in a day, and more than a transformer can deliver in one.
_MONTHLY_KWH_PER = {c.CUSTOMERS: 50.0, c.CAPACITY_KVA: 24.0}


@dataclass(frozen=True, eq=False)
class Factors:
    values: pd.DataFrame  # a row per 台区; it includes 售电量, which is ranked but never used
    inputs: tuple[str, ...]  # the factors that models may use
    by_row: dict[str, Floats]  # the inputs that the loss table gives, for each of its rows
    labels: dict[str, str]  # names with units
    problems: tuple[Problem, ...]


def gather_factors(assessment: Assessment, params: LossParams) -> Factors:
    balance, loss, ledger = assessment.balance, assessment.loss, assessment.ledger
    days, problems = _days_per_row(assessment, params)
    found = dict.fromkeys(map(str, (*loss.select_dtypes("number"), *ledger.select_dtypes("number"))))
    banned = [column for column in found if n.gives_away_loss(column) and column != c.SALES_KWH]
    others = [column for column in found if column not in banned and not _NOT_FACTORS.search(column)]
    energies = {c.SUPPLY_KWH: balance.supply_kwh, c.SALES_KWH: balance.sales_kwh}

    values, by_row, labels = {}, {}, {}
    for column in dict.fromkeys((*n.PAPER_COLUMNS, *others)):
        name, is_energy = bare(column), "电量" in column and "占比" not in column
        given = energies.get(column, numbers(loss, column))
        rows = _plausible(name, given) / (days if is_energy else 1)
        mean = assessment.mean(rows)
        mean = np.where(np.isnan(mean), _plausible(name, numbers(ledger, column)), mean)
        if (rejected := np.isfinite(given) & np.isnan(rows) & (column not in energies)).any():
            place, count = named(balance.ids[balance.count(rejected) > 0]), int(rejected.sum())
            problems.append(Problem(f"“{column}”有 {count} 个不合常理的值，按缺失处理", place=place, count=count))
        if name not in values and np.isfinite(mean).any():
            values[name], by_row[name], labels[name] = mean, rows, f"日均{column}" if is_energy else column

    wanted = [name for name in values if name != n.SALES and (not params.factors or name in params.factors)]
    inputs, beyond = wanted[:MOST_FACTORS], wanted[MOST_FACTORS:]
    usual = (c.LOSS_KWH, c.LOSS_PCT)
    for left_out, why, severity in (
        ([column for column in banned if column not in usual], "含有线损本身的信息，不作为影响因子", Severity.NOTE),
        ([name for name in params.factors if name not in values], "在表中没有数据，未作为影响因子", Severity.WARNING),
        (beyond, f"未使用：最多使用 {MOST_FACTORS} 个因子，可在参数“影响因子”中指定", Severity.WARNING),
    ):
        if left_out:
            problems.append(Problem(f"{'、'.join(left_out)}{why}", severity=severity))
    kept = {name: mean for name, mean in values.items() if name in inputs or name in n.PAPER_FACTORS}
    frame = pd.DataFrame(kept, index=pd.RangeIndex(len(balance.ids)))
    return Factors(frame, tuple(inputs), {name: by_row[name] for name in inputs}, labels, tuple(problems))


def _plausible(name: str, values: Floats) -> Floats:
    """Systems write 0 for an unknown length or voltage, give line voltages, and put power factors in per cent."""
    if name in (n.HEAD_VOLTAGE, n.END_VOLTAGE):
        values = np.where(values > Band.fault_high_v, values / np.sqrt(3), values)
        return np.where((values >= Band.fault_low_v) & (values <= Band.fault_high_v), values, np.nan)
    if name == n.POWER_FACTOR:
        values = np.abs(values) / np.where(np.abs(values) > 1.5, 100, 1)
        values = np.where(values <= 1, values, np.nan)
    least = np.nextafter(0, 1) if name in _POSITIVE else 0 if name in n.PAPER_FACTORS else -np.inf
    return np.where(np.isfinite(values) & (values >= least), values, np.nan)


def _days_per_row(assessment: Assessment, params: LossParams) -> tuple[Floats | float, list[Problem]]:
    balance = assessment.balance
    if params.period_days is not None:
        return params.period_days, []
    if balance.periods is not None and not balance.is_daily:
        starts = balance.periods.astype("datetime64[D]")
        return ((balance.periods + 1).astype("datetime64[D]") - starts) / np.timedelta64(1, "D"), []
    if balance.periods is not None and (np.diff(np.unique(balance.periods)) < np.timedelta64(28, "D")).any():
        return 1.0, []
    for column, limit_kwh in _MONTHLY_KWH_PER.items():
        each_kwh = assessment.mean(balance.supply_kwh) / _plausible(bare(column), assessment.given(column))
        if np.isfinite(each_kwh).any():
            days, period = (_DAYS_A_MONTH, "月") if np.nanmedian(each_kwh) > limit_kwh else (1.0, "日")
            message = f"表中看不出每行是几天的电量，按电量大小判断为{period}电量"
            return days, [Problem(message, "如不符，请设置参数“每行电量的天数”", Severity.NOTE)]
    return 1.0, []
