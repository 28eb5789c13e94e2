"""The assessed lists: a row per 台区, per 供电所 and per line."""

from typing import Any

import numpy as np
import pandas as pd

from core import columns as c
from core import keys
from core.analyses.loss import names as n
from core.analyses.loss.assessment import Assessment
from core.analyses.loss.findings import Findings
from core.analyses.loss.modelling import Modelling
from core.analyses.loss.params import LossParams
from core.arrays import Ints, Texts
from core.charts import Tone
from core.measures.loss import Verdict, rate_pct
from core.table import Table, columns_of

POSITION = "position"  # hidden: the 台区's place in the result's state
SAMPLE_SET = "样本"
OVER_COUNT = "超出合理区间台区数"
YES, NO = "是", "否"
VERDICT_TONES = {Verdict.HIGH.value: Tone.BAD, Verdict.NEGATIVE.value: Tone.WARNING, Verdict.UNKNOWN.value: Tone.MUTED}
_TONES = {
    n.VERDICT: VERDICT_TONES,
    n.OVER_BAND: {YES: Tone.BAD},
    n.NATURE: {
        n.Nature.UNEXPLAINED.value: Tone.BAD,
        n.Nature.BOTH.value: Tone.BAD,
        n.Nature.TECHNICAL.value: Tone.WARNING,
    },
}
_WHOLE_KWH = dict.fromkeys((c.SUPPLY_KWH, c.SALES_KWH, c.LOSS_KWH, n.EXCESS_KWH), 0)
_URGENCY = (Verdict.HIGH, Verdict.NEGATIVE, Verdict.UNKNOWN)


def area_table(
    assessment: Assessment, modelling: Modelling, findings: Findings, advice: Texts, params: LossParams
) -> Table:
    period, descriptions = findings.period, assessment.descriptions
    data: dict[str, Any] = {
        c.AREA_ID: assessment.ids,
        **{name: descriptions[name] for name in (c.AREA_NAME, c.STATION, c.FEEDER)},
        c.LOSS_PCT: assessment.rate_pct,
        n.VERDICT: assessment.verdicts,
        n.OVER_BAND: np.select([findings.over, findings.judged], [YES, NO], ""),
        n.EXCESS_KWH: findings.excess_kwh,
        n.EXPECTED_PCT: period.expected_pct,
        n.UPPER_PCT: period.upper_pct,
        n.NATURE: findings.natures,
        n.ADVICE: advice,
        **_abnormal_periods(assessment, findings),
        c.SUPPLY_KWH: assessment.supply_kwh,
        c.SALES_KWH: assessment.sales_kwh,
        c.LOSS_KWH: assessment.lost_kwh,
        n.LOWER_PCT: period.lower_pct,
        n.REMARK: assessment.remarks,
        **_optional_columns(assessment, modelling),
        POSITION: np.arange(len(assessment.ids)),
    }
    note = f"按多损电量排序。高于区间上限、且比合理线损率高 {params.min_excess_pct:g} 个百分点以上，才算超出合理区间。"
    if modelling.estimates is None:
        note = f"未估算合理线损率（{modelling.lack}），相关各列留空；按结论和损耗电量排序。"
    decimals = {**_WHOLE_KWH, n.ABNORMAL_DAYS: 0, "异常月数": 0}
    columns = columns_of(data, decimals=decimals, tones=_TONES, hidden=[POSITION])
    return Table(n.AREA_SHEET, columns, keys.AREA, (c.AREA_ID,), note).take(_order(assessment, findings, advice))


def rollup_table(areas: Table, by: str) -> Table:
    """`by` is the 供电所 column or the line column."""
    frame = areas.to_frame()
    frame[by] = frame[by].replace("", n.NOT_GIVEN)
    frame["estimated_kwh"] = frame[c.SUPPLY_KWH].where(frame[n.EXPECTED_PCT].notna())
    frame["expected_kwh"] = frame[c.SUPPLY_KWH] * frame[n.EXPECTED_PCT] / 100
    marks: dict[str, Any] = {f"{verdict}台区数": frame[n.VERDICT] == verdict for verdict in Verdict}
    marks[OVER_COUNT] = (frame[n.OVER_BAND] == YES).astype(float).where(frame[n.OVER_BAND] != "")
    groups = frame.assign(**marks).groupby(by)
    sums = groups[[*_WHOLE_KWH, "estimated_kwh", "expected_kwh", *marks]].sum(min_count=1)
    total = {str(name): column.to_numpy() for name, column in sums.items()}
    data: dict[str, Any] = {by: sums.index.to_numpy(object)}
    if by == c.FEEDER:
        data[c.STATION] = groups[c.STATION].agg(lambda stations: "、".join(sorted(set(stations) - {""})))
    count = groups.size().to_numpy()
    data |= {
        "台区数": count,
        **{name: total[name] for name in (c.SUPPLY_KWH, c.SALES_KWH, c.LOSS_KWH)},
        c.LOSS_PCT: rate_pct(total[c.LOSS_KWH], total[c.SUPPLY_KWH]),
        n.EXPECTED_PCT: rate_pct(total["expected_kwh"], total["estimated_kwh"]),
        n.EXCESS_KWH: total[n.EXCESS_KWH],
        **{name: total[name] for name in marks},
        "合格率(%)": 100 * total[f"{Verdict.NORMAL}台区数"] / np.where(np.isnan(total[c.LOSS_KWH]), np.nan, count),
    }
    name, kind = (n.FEEDER_SHEET, keys.FEEDER) if by == c.FEEDER else (n.STATION_SHEET, keys.STATION)
    note = "线损率 = 损耗电量之和 ÷ 供电量之和，不含不可算台区。合格率 = 正常台区数 ÷ 台区数。"
    if pd.Index(data[by]).equals(pd.Index([n.NOT_GIVEN])):
        note = f"数据中没有“{by}”，全部台区合为一行；导入台区档案后可分开汇总。{note}"
    table = Table(name, columns_of(data, decimals={**_WHOLE_KWH, OVER_COUNT: 0, "合格率(%)": 1}), kind, (by,), note)
    return table.take(np.lexsort((-data[c.LOSS_PCT], -np.nan_to_num(data[n.EXCESS_KWH]))))


def _abnormal_periods(assessment: Assessment, findings: Findings) -> dict[str, Any]:
    if findings.first_abnormal is None:
        return {}
    count, first = (
        (n.ABNORMAL_DAYS, n.FIRST_ABNORMAL_DAY) if assessment.balance.is_daily else ("异常月数", "首次异常月份")
    )
    return {
        count: np.where(np.isnan(assessment.rate_pct), np.nan, findings.abnormal_rows),
        first: findings.first_abnormal,
    }


def _optional_columns(assessment: Assessment, modelling: Modelling) -> dict[str, Any]:
    data: dict[str, Any] = {}
    if np.isfinite(theoretical_pct := assessment.given(c.THEORETICAL_LOSS_PCT)).any():
        data[c.THEORETICAL_LOSS_PCT] = theoretical_pct
    if (assessment.descriptions[c.MANAGER] != "").any():
        data[c.MANAGER] = assessment.descriptions[c.MANAGER]
    if (estimates := modelling.estimates) is None:
        return data
    estimated = np.isfinite(estimates.rate_pct)
    if modelling.grouping is not None:
        data[n.CLUSTER] = np.where(estimated, cluster_names(modelling.grouping.labels(modelling.samples)), "")
    if modelling.training is not None and not modelling.training.unseen.all():
        data[SAMPLE_SET] = np.select([~modelling.teachers, modelling.training.unseen], ["", "测试"], "训练")
    caveats = [
        "；".join([f"缺{missing}，按其他因子推算"] * bool(missing) + [f"{outside}超出训练范围"] * bool(outside))
        for missing, outside in zip(estimates.missing, estimates.outside, strict=True)
    ]
    data[n.CAVEAT] = np.where(estimated, np.array(caveats, object), "影响因子太少，未估算")
    return data


def cluster_names(labels: Ints) -> Texts:
    return np.array([f"第{label + 1}类" for label in labels], object)


def _order(assessment: Assessment, findings: Findings, advice: Texts) -> Ints:
    urgency = np.select([assessment.verdicts == verdict for verdict in _URGENCY], range(len(_URGENCY)), len(_URGENCY))
    lost_kwh = np.abs(np.nan_to_num(assessment.lost_kwh))
    excess_kwh = np.nan_to_num(findings.excess_kwh)
    return np.lexsort((-lost_kwh, advice == "", findings.natures == "", urgency, ~findings.over, -excess_kwh))
