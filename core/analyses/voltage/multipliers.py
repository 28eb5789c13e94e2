"""Whether a transformer's currents and powers can be believed. A missing 倍率 must not pass for a light load."""

import numpy as np

from core import columns
from core.analyses.voltage.areas import Areas
from core.arrays import Floats, Texts, Times
from core.measures.loading import RATED_A_PER_KVA, Flows, mean_of_known
from core.tables import Tables

# Current transformers deliver 5 A at their rating, and meters are built for 6 A.
SECONDARY_A = 6.0
SECONDARY_KVA = SECONDARY_A / RATED_A_PER_KVA
# No transformer carries this on average for long.
IMPOSSIBLE_LOADING = 4.0


def daily_energy_range_kwh(tables: Tables, areas: Areas, days: Times) -> Floats:
    """台区 x 2: the lower quartile and the most that the line-loss table has passing on one of these days."""
    loss, unknown = tables.loss, np.full((len(areas), 2), np.nan)
    if loss is None or not {columns.DATE, columns.MONTH} & set(loss.columns):
        return unknown
    unit, period = ("D", columns.DATE) if columns.DATE in loss else ("M", columns.MONTH)
    periods = loss[period].to_numpy().astype(f"datetime64[{unit}]")
    lengths = ((periods + 1).astype("datetime64[D]") - periods.astype("datetime64[D]")).astype(float)
    given = loss.reindex(columns=[columns.MASTER_FORWARD_KWH, columns.MASTER_REVERSE_KWH, columns.SUPPLY_KWH])
    through_master = given[columns.MASTER_FORWARD_KWH] + given[columns.MASTER_REVERSE_KWH].fillna(0)
    energy = through_master.fillna(given[columns.SUPPLY_KWH]) / lengths
    used = np.isin(periods, days.astype(periods.dtype)) & (energy > 0).to_numpy()
    by_area = energy[used].groupby(loss[columns.AREA_ID][used])
    return np.column_stack([by_area.quantile(0.25).reindex(areas.ids), by_area.max().reindex(areas.ids)])


def doubts(flows: Flows, capacity_kva: Floats, energy_kwh: Floats, multipliers: Floats, tolerance: float) -> Texts:
    """Why each transformer's load is in doubt, or ""."""
    mean_kva, peak_kva = mean_of_known(flows.apparent_kva), np.fmax.reduce(flows.apparent_kva, axis=1)
    mean_kw = mean_of_known(np.abs(flows.power_kw))
    daily_kwh = 24 * np.where(np.isnan(mean_kw), mean_kva, mean_kw)
    vouched_for = (multipliers > 1) | ~np.isnan(energy_kwh[:, 0])
    reasons = np.full(len(capacity_kva), "", object)
    for row, to_ui in enumerate(flows.power_to_ui):
        least_kwh, most_kwh = energy_kwh[row]
        if to_ui > tolerance or to_ui < 1 / tolerance:
            share = f"{to_ui:.0f} 倍" if to_ui > 1 else f"{to_ui:.1%}"
            reasons[row] = f"功率是电压×电流的 {share}，电流或功率未乘倍率，或单位有误"
        elif daily_kwh[row] < least_kwh / tolerance or daily_kwh[row] > most_kwh * tolerance:
            reasons[row] = (
                f"曲线折合每日 {daily_kwh[row]:,.1f} kWh，线损表为 {least_kwh:,.0f}～{most_kwh:,.0f} kWh，倍率不符"
            )
        elif mean_kva[row] > IMPOSSIBLE_LOADING * capacity_kva[row]:
            reasons[row] = f"平均负荷是容量的 {mean_kva[row] / capacity_kva[row]:.1f} 倍，容量、倍率或单位有误"
        elif not vouched_for[row] and 0 < peak_kva[row] <= SECONDARY_KVA and not capacity_kva[row] < 30:
            reasons[row] = f"最大负荷只有 {peak_kva[row]:.2f} kVA，像是未乘倍率的二次侧读数"
    return reasons
