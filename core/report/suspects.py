"""疑似用户: leads for an inspection, worded as leads."""

import numpy as np
import pandas as pd

from core import columns as c
from core import keys
from core.arrays import Array
from core.charts import Series, Style, Tone, XYChart
from core.measures.suspects import Stopped, Suspect, Suspects, Tracker
from core.report import names as n
from core.result import Result
from core.table import Table, columns_of

TITLE = "疑似用户排查"
TRACKS, STOPPED_AND_LOST, STOPPED = "疑似少计电量", "疑似表计停走", "电量归零"
KIND, UNMETERED_KWH, POSITION = "情形", "估计少计电量(kWh)", "position"
_REMEDIES = {
    TRACKS: "建议核查表计、封印和接线",
    STOPPED_AND_LOST: "建议核查是否仍在用电、表计是否故障或被绕越",
    STOPPED: "多为外出或停用，建议顺路核实",
}


def _listed(suspects: Suspects) -> list[Tracker | Stopped]:
    both: list[Tracker | Stopped] = [*suspects.trackers, *suspects.stopped]
    return sorted(both, key=lambda one: -np.nan_to_num(one.unmetered_kwh))


def _kind(suspect: Suspect) -> str:
    return TRACKS if not isinstance(suspect, Stopped) else STOPPED_AND_LOST if suspect.loss_rose else STOPPED


def _evidence(one: Tracker | Stopped) -> str:
    if isinstance(one, Tracker):
        return (
            f"{one.first_day} 起的 {one.day_count} 天里，该户每用 1 kWh，台区多损约 {one.lost_per_kwh:.2f} kWh"
            f"（扣除总负荷影响后相关系数 {one.correlation:.2f}）"
        )
    after = f"，同时台区每天多损约 {one.loss_rise_kwh:.1f} kWh" if one.loss_rose else ""
    return f"原来每天约 {one.usual_kwh:.1f} kWh，{one.first_zero_day} 起连续 {one.zero_days} 天为零{after}"


def suspects_table(suspects: Suspects, areas: pd.DataFrame) -> Table:
    listed = _listed(suspects)
    labels = areas.reindex([one.area_id for one in listed]).fillna({c.STATION: n.NO_STATION})
    data = {
        c.CUSTOMER_ID: [one.customer_id for one in listed],
        c.CUSTOMER_NAME: [one.name for one in listed],
        c.AREA_ID: [one.area_id for one in listed],
        **{name: labels[name] for name in (c.AREA_NAME, c.STATION)},
        KIND: [_kind(one) for one in listed],
        UNMETERED_KWH: np.array([one.unmetered_kwh for one in listed], float),
        n.EVIDENCE: [_evidence(one) for one in listed],
        n.REMEDY: [_REMEDIES[_kind(one)] for one in listed],
        POSITION: np.arange(len(listed)),
    }
    tones = {KIND: {TRACKS: Tone.BAD, STOPPED_AND_LOST: Tone.BAD, STOPPED: Tone.MUTED}}
    hidden = [POSITION, *[c.CUSTOMER_NAME] * (not any(one.name for one in listed))]
    note = (
        f"统计线索，不是结论：正常台区中至多 {suspects.false_alarm_pct:g}% 会被误列出疑似用户；"
        "少量窃电和无表用电查不出来，未列出不等于没有问题。"
    )
    columns = columns_of(data, decimals={UNMETERED_KWH: 0}, tones=tones, hidden=hidden)
    return Table(n.SUSPECTS, columns, keys.CUSTOMER, (c.CUSTOMER_ID,), note)


def suspects_state(suspects: Suspects) -> dict[str, Array]:
    listed = _listed(suspects)
    return {
        "days": suspects.days,
        "use_kwh": np.array([one.use_kwh for one in listed], float),
        "lost_kwh": np.array([one.lost_kwh for one in listed], float),
    }


def findings_sentence(table: Table) -> str:
    leads, stopped = (len(set(table[c.CUSTOMER_ID][(table[KIND] == STOPPED) == which])) for which in (False, True))
    found = f"疑似少计电量或表计停走的用户 {leads} 户，建议核查" if leads else "没有发现疑似少计电量的用户"
    return f"{found}{f'；另有 {stopped} 户电量归零，多为外出或停用' * bool(stopped)}。"


def scope_sentence(suspects: Suspects) -> str:
    reasons = (
        (suspects.without_area, "不知所属台区"),
        (suspects.without_loss, "所在台区没有同期日线损"),
        (suspects.too_few_days, "天数太少"),
    )
    untested = "".join(f"，{count:,} 户{reason}" for count, reason in reasons if count)
    tested = f"比对了 {suspects.tested_areas:,} 个台区 {suspects.tested_customers:,} 户的日电量与台区损耗"
    opening = tested if suspects.tested_customers else "样本不足，无法比对用户电量与台区损耗"
    return f"{opening}{untested}{'，未参与比对' * bool(untested)}。"


def suspect_page(report: Result, customer: str) -> Result | None:
    table = next((table for table in report.tables if table.name == n.SUSPECTS), None)
    if table is None or not len(own := table.where(c.CUSTOMER_ID, customer)):
        return None
    days, row = report.state["days"], own[POSITION][0]
    series = (
        Series("本户电量", days, report.state["use_kwh"][row], Style.MARKED),
        Series("台区损耗电量", days, report.state["lost_kwh"][row], Style.MARKED, Tone.BAD, right_axis=True),
    )
    chart = XYChart(
        title="本户电量与台区损耗", x_label="", y_label="本户电量(kWh)", right_label="台区损耗电量(kWh)", series=series
    )
    sentences = (f"{own[KIND][line]}：{own[n.EVIDENCE][line]}。{own[n.REMEDY][line]}。" for line in range(len(own)))
    return Result(f"用户 {customer}", tuple(sentences), charts=(chart,))
