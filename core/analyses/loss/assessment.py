"""Each 台区's energies, rate and class over the whole period. No model is involved."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core import columns as c
from core.analyses.loss.params import LossParams
from core.arrays import Bools, Floats, Ints, Texts
from core.measures.loss import Balance, Verdict, balance_of, numbers, rate_pct, verdicts
from core.measures.words import first_few
from core.problems import Problem, Severity, refusal
from core.tables import Tables

DESCRIPTIONS = (c.AREA_NAME, c.STATION, c.FEEDER, c.MANAGER)
SLIGHTLY_NEGATIVE = "小负损"
NOT_IN_TABLE = "线损表中没有该台区"
RATE_ONLY, NO_FEED_IN = "只有线损率而没有电量，无法汇总", "有光伏，但缺光伏上网电量，算不出供电量"
EXPORT_AGAIN = {
    RATE_ONLY: "请连同供电量和售电量重新导出。",
    NO_FEED_IN: "请连同供电量或光伏上网电量重新导出；发电量不能代替上网电量。",
}
# Rounding and the systems' own conventions explain less than this.
_RATE_TOLERANCE_PCT = 0.5
_IDS_NAMED = 10


@dataclass(frozen=True, eq=False)
class Assessment:
    """Arrays have one entry per 台区, in the order of `balance.ids`."""

    loss: pd.DataFrame  # the rows that `balance` describes
    ledger: pd.DataFrame  # a row per 台区, blank where the ledger lacks it
    balance: Balance
    descriptions: dict[str, Texts]
    supply_kwh: Floats  # over the rows with both readings; NaN where the rate cannot be computed
    sales_kwh: Floats
    rate_pct: Floats
    verdicts: Texts
    remarks: Texts
    counted: Bools  # the rows that describe each 台区: those with both readings, or all if it has none

    @property
    def ids(self) -> Texts:
        return self.balance.ids

    @property
    def lost_kwh(self) -> Floats:
        return self.supply_kwh - self.sales_kwh

    def mean(self, values: Floats) -> Floats:
        """For each 台区, the mean of a value of the loss table's rows."""
        rows = self.counted & np.isfinite(values)
        return self.balance.total(values, rows) / np.maximum(self.balance.count(rows), 1)

    def given(self, column: str) -> Floats:
        """A column of the loss table as each 台区's mean, or else of the ledger."""
        mean = self.mean(numbers(self.loss, column))
        return np.where(np.isnan(mean), numbers(self.ledger, column), mean)


def assess(tables: Tables, params: LossParams) -> Assessment:
    ledger = pd.DataFrame({c.AREA_ID: []}, dtype=str) if tables.ledger is None else tables.ledger
    loss = ledger[[c.AREA_ID]].iloc[:0] if tables.loss is None else tables.loss
    balance = balance_of(loss, ledger[c.AREA_ID].to_numpy(object))
    if not len(balance.ids):
        raise refusal("台区线损表中没有数据", "请导入含台区编号、供电量和售电量的表格")
    ledger = ledger.set_index(c.AREA_ID).reindex(pd.Index(balance.ids))

    supply_kwh = balance.total(balance.supply_kwh, balance.complete)
    sales_kwh = balance.total(balance.sales_kwh, balance.complete)
    rates_pct = rate_pct(supply_kwh - sales_kwh, supply_kwh)
    supply_kwh[np.isnan(rates_pct)] = sales_kwh[np.isnan(rates_pct)] = np.nan
    rows = balance.count(np.ones(len(loss), bool))
    if np.isnan([balance.supply_kwh, balance.sales_kwh]).all():
        # Rates alone cannot be added up, but a single one is the period's.
        recorded = numbers(loss, c.LOSS_PCT)
        rates_pct = np.where(rows == 1, balance.total(recorded, np.isfinite(recorded)), np.nan)
    classes = verdicts(rates_pct, params.low_pct, params.high_pct)
    remarks = np.where(np.isnan(rates_pct), _reasons(balance, rows, loss), "").astype(object)
    remarks[(classes == Verdict.NEGATIVE) & (rates_pct >= params.slight_negative_pct)] = SLIGHTLY_NEGATIVE
    counted = balance.complete | (balance.count(balance.complete) == 0)[balance.area]
    descriptions = {name: _description(name, ledger, loss, balance) for name in DESCRIPTIONS}
    return Assessment(loss, ledger, balance, descriptions, supply_kwh, sales_kwh, rates_pct, classes, remarks, counted)


def reading_problems(assessment: Assessment, tables: Tables) -> Iterator[Problem]:
    balance = assessment.balance
    for formula in balance.derivations:
        yield Problem(f"表中缺少的电量按“{formula}”推算", severity=Severity.NOTE)
    recorded_pct = numbers(assessment.loss, c.LOSS_PCT)
    row_findings = (
        (
            ~balance.complete & np.isfinite(assessment.supply_kwh)[balance.area],
            "行缺少供电量或售电量，未计入所在台区的线损率",
            "补采后重新导入",
        ),
        ((balance.supply_kwh < 0) | (balance.sales_kwh < 0), "行的电量为负数，按缺失处理", "请核对表底和换表记录"),
        (
            np.abs(rate_pct(balance.lost_kwh, balance.supply_kwh) - recorded_pct) > _RATE_TOLERANCE_PCT,
            "行的线损率与供电量、售电量对不上，以电量算得的为准",
            "请核对线损率的单位和口径",
        ),
    )
    for rows, finding, remedy in row_findings:
        if count := int(rows.sum()):
            yield Problem(
                f"有 {count} {finding}", remedy, place=named(balance.ids[balance.count(rows) > 0]), count=count
            )
    for reason, remedy in EXPORT_AGAIN.items():
        if count := int((areas := assessment.remarks == reason).sum()):
            yield Problem(f"有 {count} 个台区不可算：{reason}", remedy, place=named(balance.ids[areas]), count=count)
    if tables.loss is not None and tables.ledger is not None:
        unlisted = ~pd.Index(balance.ids).isin(tables.ledger[c.AREA_ID])
        for areas, finding in (
            (unlisted, "不在台区档案中"),
            (assessment.remarks == NOT_IN_TABLE, "有档案但没有线损数据"),
        ):
            if count := int(areas.sum()):
                message = f"有 {count} 个台区{finding}"
                yield Problem(message, "请核对两张表的台区编号和导出范围", place=named(balance.ids[areas]), count=count)


def named(ids: Texts) -> str:
    return f"台区 {first_few(ids, _IDS_NAMED)}"


def _reasons(balance: Balance, rows: Ints, loss: pd.DataFrame) -> Texts:
    """Why a 台区's rate could not be computed, if it could not."""
    no_supply, no_sales = (balance.count(values >= 0) == 0 for values in (balance.supply_kwh, balance.sales_kwh))
    has_rate, has_master = (
        balance.count(np.isfinite(numbers(loss, name))) > 0 for name in (c.LOSS_PCT, c.MASTER_FORWARD_KWH)
    )
    reasons = {
        NOT_IN_TABLE: rows == 0,
        RATE_ONLY: no_supply & no_sales & has_rate,
        NO_FEED_IN: no_supply & has_master & (c.SUPPLY_KWH not in loss),
        "缺供电量和售电量": no_supply & no_sales,
        "缺供电量": no_supply,
        "缺售电量": no_sales,
        "供电量和售电量不在同一期": balance.count(balance.complete) == 0,
    }
    return np.select(list(reasons.values()), list(reasons), "供电量为 0").astype(object)


def _description(name: str, ledger: pd.DataFrame, loss: pd.DataFrame, balance: Balance) -> Texts:
    """The ledger's text, or else the latest in the loss table."""
    texts = np.full(len(balance.ids), "", object)
    if name in loss:
        written = loss[name].to_numpy(object)
        texts[balance.area[written != ""]] = written[written != ""]
    if name in ledger:
        written = ledger[name].fillna("").to_numpy(object)
        texts = np.where(written != "", written, texts)
    return texts
