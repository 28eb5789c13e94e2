"""Whether one of last period's problems is gone. Having no data shows nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from core import columns as c
from core.analyses.loss import names as loss
from core.analyses.voltage.sheets import names as voltage
from core.measures.loss import Verdict
from core.params import Params
from core.report.names import OUTLET, Trouble
from core.result import Result
from core.table import Table

_OF_VOLTAGE = (Trouble.LOW_VOLTAGE, Trouble.HIGH_VOLTAGE, Trouble.HEAVY_LOAD, Trouble.IMBALANCE)
_OF_BAND = ("loss.min_excess_pct", "loss.coverage_pct", "loss.method", "loss.robust")
_OF_EVENTS = ("voltage.event_minutes", "voltage.band_pct")
# The parameters that decide whether there is a problem.
_CRITERIA = {
    Trouble.HIGH_LOSS: ("loss.high_pct",),
    Trouble.NEGATIVE_LOSS: ("loss.low_pct",),
    Trouble.OVER_BAND: _OF_BAND,
    Trouble.SUSPECT: _OF_BAND,
    Trouble.LOW_VOLTAGE: ("voltage.low_v", *_OF_EVENTS),
    Trouble.HIGH_VOLTAGE: ("voltage.high_v", *_OF_EVENTS),
    Trouble.HEAVY_LOAD: ("voltage.heavy_pct", "voltage.heavy_minutes"),
    Trouble.IMBALANCE: ("voltage.imbalance_pct",),
}


@dataclass
class Recovery:
    changes: dict[str, str]  # each criterion that differs from last period's, in words
    cleared: dict[Trouble, set[str]] = field(default_factory=dict)  # the 台区 found free of each problem
    verdicts: dict[str, str] = field(default_factory=dict)  # on line loss, by 台区
    outlets: set[str] = field(default_factory=set)  # the 台区 and customers with enough voltage readings
    customers: set[str] = field(default_factory=set)

    def doubt(self, area: str, trouble: Trouble, witnesses: Sequence[str]) -> str:
        """Why the problem cannot be called gone, or "" if it is.

        `witnesses` are the meters that showed it. An outlet is usually sound while its customers are not, so at
        least half of these must have been read again.
        """
        if changed := [self.changes[name] for name in _CRITERIA.get(trouble, ()) if name in self.changes]:
            return f"本期未列出，但判定标准变了：{'，'.join(changed)}"
        read = sum(area in self.outlets if each == OUTLET else each in self.customers for each in witnesses)
        if 2 * read < len(witnesses):
            return f"本期缺少上期越限的{'配变出口' if OUTLET in witnesses else '用户'}的电压曲线"
        if area in self.cleared.get(trouble, ()):
            return ""
        if trouble not in _OF_VOLTAGE and self.verdicts.get(area) == Verdict.NEGATIVE:
            return "本期为负损，查清计量后才能判断"
        if trouble is Trouble.NEGATIVE_LOSS and self.verdicts.get(area) == Verdict.HIGH:
            return "本期转为高损，查清计量后才能判断"
        if trouble is Trouble.SUSPECT and area in self.verdicts:
            return "本期没有列出疑似用户，但还不能确认线损已回到合理区间"
        return "本期缺少数据，或数据不足以判断"


def changed_criteria(params: Params, before: Mapping[str, str]) -> dict[str, str]:
    deciding = {name for names in _CRITERIA.values() for name in names}
    return {
        name: f"{label.partition('：')[2]}由 {before[name]} 改为 {value}"
        for label, name, value in params.rows()
        if name in deciding and before.get(name, value) != value
    }


def recovery_in(results: Mapping[str, Result], changes: dict[str, str]) -> Recovery:
    recovery = Recovery(changes)
    if "loss" in results:
        areas = results["loss"].table(loss.AREA_SHEET)
        recovery.verdicts = dict(zip(areas[c.AREA_ID], areas[loss.VERDICT], strict=True))
        recovery.cleared |= _cleared_of_loss(areas)
    if result := results.get("voltage"):
        overview = result.table(voltage.OVERVIEW)
        recovery.cleared |= {each: set(overview.where(each.value, voltage.NORMAL)[c.AREA_ID]) for each in _OF_VOLTAGE}
        recovery.outlets = set(result.state[voltage.JUDGED_OUTLETS])
        recovery.customers = set(result.state[voltage.JUDGED_CUSTOMERS])
    return recovery


def _cleared_of_loss(areas: Table) -> dict[Trouble, set[str]]:
    def those(column: str, value: str) -> set[str]:
        return set(areas.where(column, value)[c.AREA_ID])

    normal = those(loss.VERDICT, Verdict.NORMAL)
    # A negative rate is a metering fault, and says nothing about what is really lost.
    within = those(loss.OVER_BAND, "否") - those(loss.VERDICT, Verdict.NEGATIVE)
    return {
        Trouble.HIGH_LOSS: normal,
        Trouble.NEGATIVE_LOSS: normal,
        Trouble.OVER_BAND: within,
        Trouble.NO_RATE: set(areas[c.AREA_ID]) - those(loss.VERDICT, Verdict.UNKNOWN),
        # Not being listed again clears no customer; the 台区's loss coming back to its band does.
        Trouble.SUSPECT: within,
    }
