"""What to check in each 台区, in a sentence or two."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from core import columns as c
from core.analyses.loss import names as n
from core.analyses.loss.assessment import EXPORT_AGAIN, NOT_IN_TABLE, SLIGHTLY_NEGATIVE, Assessment
from core.analyses.loss.factors import Factors
from core.analyses.loss.findings import FULL_LOSS_PCT, Findings
from core.analyses.loss.modelling import Modelling
from core.analyses.loss.params import LossParams
from core.analyses.loss.terms import drop_of
from core.arrays import Bools, Floats, Texts
from core.measures.loss import Verdict

# Factor, +1 if more of it loses more, its usual limit if it has one, how it reads, and the remedy.
_WEAKNESSES = (
    (n.IMBALANCE, 1, 25.0, "三相不平衡度 {:.0f}%", "调整三相负荷"),
    (n.POWER_FACTOR, -1, 0.9, "功率因数 {:.2f}", "加装无功补偿"),
    (n.TRUNK, -1, 70.0, "主干线 {:.0f} mm²", "更换大截面导线"),
    (n.RADIUS, 1, 500.0, "供电半径 {:.0f} m", "新增布点、缩短半径"),
    (n.SUPPLY, 1, None, "日均供电量 {:,.0f} kWh", "分割负荷"),
    (n.DROP, 1, None, "首末端压降 {:.0f} V", "检查接头和末端线路"),
)
# A factor with no limit is named when it is among this worst share of the county.
_WORST_SHARE = 0.15
_LEAST_RUN = 3


def advise(
    assessment: Assessment, factors: Factors, modelling: Modelling, findings: Findings, params: LossParams
) -> Texts:
    adviser = _Adviser(assessment, factors, modelling, findings, params)
    return np.array(["".join(adviser.sentences(area)) for area in range(len(assessment.ids))], object)


class _Adviser:
    def __init__(
        self, assessment: Assessment, factors: Factors, modelling: Modelling, findings: Findings, params: LossParams
    ) -> None:
        self._assessment, self._findings, self._params = assessment, findings, params
        self._estimates, balance = modelling.estimates, assessment.balance
        blank = np.full(len(assessment.ids), np.nan)
        self._values = defaultdict(lambda: blank, {str(name): v.to_numpy() for name, v in factors.values.items()})
        self._values[n.DROP] = drop_of(self._values)
        self._weak = {
            name: _among_worst(sign * self._values[name]) if limit is None else sign * self._values[name] > sign * limit
            for name, sign, limit, _, _ in _WEAKNESSES
        }
        self._completeness_pct = assessment.given(c.COMPLETENESS_PCT)
        self._unsupplied = balance.count((balance.supply_kwh == 0) & (balance.sales_kwh > 0))
        self._unsold = balance.count((balance.supply_kwh > 0) & (balance.sales_kwh == 0))
        self._rated = balance.count(np.isfinite(findings.rows.rate_pct))
        self._unit = "天" if balance.is_daily else "期"

    def sentences(self, area: int) -> Iterator[str]:
        verdict, remark = self._assessment.verdicts[area], self._assessment.remarks[area]
        if verdict == Verdict.UNKNOWN:
            yield _missing_advice(remark)
            return
        yield from self._collection(area)
        if remark == SLIGHTLY_NEGATIVE:
            yield "小负损：核对总表与户表的时钟、互感器误差和三相平衡。"
        elif verdict == Verdict.NEGATIVE:
            has_pv = self._values[n.PV_CUSTOMERS][area] > 0 or self._values[n.PV_GENERATED][area] > 0
            yield f"核对户变关系（是否多挂了用户）、总表倍率和接线{'，以及光伏上网电量是否计入供电量' * bool(has_pv)}。"
        elif verdict == Verdict.HIGH and not self._findings.judged[area]:
            yield "先核对户变关系和计量，再排查窃电；未能估算合理线损率，分不清是否属于技术损耗。"
        else:
            yield from self._unexplained(area)
            if self._findings.natures[area] in (n.Nature.TECHNICAL, n.Nature.BOTH):
                yield self._works(area)

    def _collection(self, area: int) -> Iterator[str]:
        if self._completeness_pct[area] < self._params.least_completeness_pct:
            yield f"数据完整率只有 {self._completeness_pct[area]:.1f}%，先补采再看线损。"
        for count, what, where in ((self._unsupplied, "供电量", "总表"), (self._unsold, "售电量", "户表")):
            if count[area]:
                yield f"有 {count[area]} {self._unit}{what}为 0，先查{where}采集。"

    def _unexplained(self, area: int) -> Iterator[str]:
        findings, period = self._findings, self._findings.period
        run = findings.latest_run[area]
        is_new = findings.run_start is not None and _LEAST_RUN <= run <= self._rated[area] - _LEAST_RUN
        is_new = is_new and findings.abnormal_rows[area] - run <= (self._rated[area] - run) / 4
        since = f"{findings.run_start[area]} 起持续超出区间" if is_new and findings.run_start is not None else ""
        if period.rate_pct[area] >= FULL_LOSS_PCT:
            yield "售电量不到供电量的一成：先查户表采集、户变关系和总表倍率。"
        elif findings.over[area]:
            start = f"，{since}，先查当时的换表、新装和电量突降用户" if since else ""
            points = period.rate_pct[area] - period.expected_pct[area]
            yield f"比合理值高 {points:.1f} 个百分点{start}；现场排查窃电、表计故障和漏挂用户。"
        elif since:
            yield f"全期未超出，但 {since}：查当时的换表、新装和电量突降用户。"
        elif period.rate_pct[area] > period.upper_pct[area]:
            yield f"略高于区间上限，但高出合理值不足 {self._params.min_excess_pct:g} 个百分点，继续观察。"

    def _works(self, area: int) -> str:
        assert self._estimates is not None
        if self._estimates.meter_pct[area] > self._estimates.rate_pct[area] / 2:
            return "负荷很轻，损耗主要是电能表自身的功耗，不需改造线路。"
        found = [
            f"{reading.format(self._values[name][area])}，宜{remedy}"
            for name, _, _, reading, remedy in _WEAKNESSES
            if self._weak[name][area]
        ]
        return f"技术损耗偏高，列入改造：{'；'.join(found[:3]) or '现场核实线径、半径和负荷分布'}。"


def _among_worst(badness: Floats) -> Bools:
    known = badness[np.isfinite(badness)]
    if not len(known):
        return np.zeros(len(badness), bool)
    return (badness >= np.quantile(known, 1 - _WORST_SHARE)) & (badness > np.median(known))


def _missing_advice(reason: str) -> str:
    return {
        **EXPORT_AGAIN,
        NOT_IN_TABLE: "核对台区是否在运，以及线损表的导出范围。",
        "缺供电量": "检查总表和采集终端是否在线，补采供电量。",
        "缺售电量": "检查户表采集和户变关系，补采售电量。",
        "供电量为 0": "核实台区是否停运；在运则检查总表接线和互感器。",
    }.get(reason, "补采或重新导出供电量和售电量。")
