"""The result's tables."""

from typing import Any

import numpy as np

from core.algorithms.apriori import percent
from core.algorithms.reservoir.plant import FIRM_TOLERANCE, MONTHS
from core.analyses.reservoir import keys
from core.analyses.reservoir.params import Scheme
from core.analyses.reservoir.playbook import SCHEMES
from core.analyses.reservoir.reasons import breach_text, reason
from core.analyses.reservoir.study import Process, Study
from core.analyses.reservoir.words import (
    WAN,
    class_number,
    inflow_range,
    level_range,
    level_zone_names,
    line_names,
    output_name,
)
from core.charts import Tone
from core.progress import Tick
from core.table import Table, columns_of

COMPARISON, PROCESS = "方案对比", "调度过程"
_GOOD_IF_YES = {"是": Tone.GOOD}


def comparison(study: Study) -> Table:
    rows, apriori = np.arange(len(SCHEMES)), SCHEMES.index(Scheme.APRIORI)
    data = {
        "方案": SCHEMES,
        "推荐": rows == study.recommended,
        "年均发电量(万kWh)": study.energy_kwh / WAN,
        "对应最优(万kWh)": study.trial.best_kwh / study.split.test / WAN,
        "占最优(%)": study.share_pct,
        "保证率(%)": study.reliability_pct,
        "期末水位(m)": study.process.end_m[:, -1],
        "比调度图增发(%)": study.gain_pct(SCHEMES.index(Scheme.CHART)),
        "年均弃水量(万m³)": study.spill_m3 / WAN,
        "最小月出力(kW)": study.process.output_kw.min(axis=1),
        "无规则月数": (rows == apriori) * study.months_without_rule(apriori),
        "越限月数": study.process.breaches.any(axis=-1).sum(axis=1),
        "验证期年均损失(万kWh)": np.r_[np.nan, study.regrets_kwh] / WAN,
    }
    decimals = {name: 1 for name in data if "万" in name} | {"保证率(%)": 1, "最小月出力(kW)": 0}
    note = (
        f"检验期为{study.test_span}。对应最优：期初、期末水位与该方案相同，且只求发电量时最多能发的电量。"
        f"保证率：出力达到保证出力（容差 {FIRM_TOLERANCE:.1%}）的月份比例。"
        "验证期年均损失：在训练期内轮流验证时，比最优调度少发的电量加上多受的惩罚，越小越好。最优调度需预知全部来水，实际做不到。"
    )
    columns = columns_of(data, decimals=decimals, tones={"推荐": _GOOD_IF_YES})
    return Table(COMPARISON, columns, keys.SCHEME, ("方案",), note)


def process(study: Study, tick: Tick) -> Table:
    months, inflow, run = study.test_months, study.test_inflow_m3s.ravel(), study.process
    reasons = ["预知全部来水"] * len(months)
    for row, scheme in enumerate(SCHEMES[1:], start=1):
        for step, number in enumerate(months):
            if number == 0:
                tick(len(reasons) / run.end_m3.size)
            month = study.playbook.facing(number, run.start_m3[row, step], inflow[step])
            reasons.append(reason(study.playbook, scheme, month, run.end_m3[row, step]))
    data = {
        "方案": np.repeat(SCHEMES, len(months)),
        "年": np.tile(np.repeat(study.test_years, MONTHS), len(SCHEMES)),
        "月": np.tile(months + 1, len(SCHEMES)),
        "月初水位(m)": run.start_m.ravel(),
        "月末水位(m)": run.end_m.ravel(),
        "出力(kW)": run.output_kw.ravel(),
        "入库流量(m³/s)": np.tile(inflow, len(SCHEMES)),
        **outcome_columns(run),
        "月初库容(万m³)": run.start_m3.ravel() / WAN,
        "月末库容(万m³)": run.end_m3.ravel() / WAN,
        "依据": reasons,
    }
    columns = columns_of(data, decimals={"出力(kW)": 0}, tones={"达到保证出力": {"否": Tone.WARNING}})
    return Table(PROCESS, columns, keys.SCHEME_YEAR, ("方案", "年"), "检验期各方案的逐月过程。每年按 365 天计。")


def outcome_columns(run: Process) -> dict[str, Any]:
    return {
        "下泄流量(m³/s)": run.release_m3s.ravel(),
        "发电流量(m³/s)": run.turbine_m3s.ravel(),
        "弃水流量(m³/s)": run.spill_m3s.ravel(),
        "水头(m)": run.head_m.ravel(),
        "发电量(万kWh)": run.energy_kwh.ravel() / WAN,
        "达到保证出力": run.firm.ravel(),
        "越限": [breach_text(breached) for breached in run.breaches.reshape(run.firm.size, -1)],
    }


def yearly_energy(study: Study) -> Table:
    energy = study.by_year(study.process.energy_kwh).sum(axis=2) / WAN
    data = {
        "年": study.test_years,
        "年平均入库流量(m³/s)": study.yearly_inflow_m3s[study.split.training :],
        **{f"{scheme}(万kWh)": values for scheme, values in zip(SCHEMES, energy, strict=True)},
    }
    decimals = {name: 1 for name in data if "万" in name}
    return Table("逐年发电量", columns_of(data, decimals=decimals), keys.YEAR, ("年",))


def rules(study: Study) -> Table:
    plant, book, zones = study.plant, study.playbook.rules, study.playbook.rules.zones
    situations = list(zip(book.months, book.inflow_classes, book.level_zones, strict=True))
    outputs_kw = zones.outputs_kw[book.output_zones]
    data = {
        "规则号": np.arange(len(situations)) + 1,
        "月": book.months + 1,
        "来水等级": np.array([class_number(at, zones.sizes[0]) for at in book.inflow_classes], dtype=np.int64),
        "入库流量(m³/s)": np.array([inflow_range(zones, month, at) for month, at, _ in situations], dtype=object),
        "水位区": np.array(level_zone_names(zones))[book.level_zones],
        "月初水位(m)": np.array([level_range(plant, zones, zone) for zone in book.level_zones], dtype=object),
        "出力区": np.array([output_name(plant, output) for output in outputs_kw], dtype=object),
        "出力(kW)": outputs_kw,
        "次数": book.counts,
        "前件次数": book.situation_counts,
        "支持度(%)": percent(book.counts, study.split.training),
        "置信度(%)": percent(book.counts, book.situation_counts),
        "采用": np.array([book.rule_for(*situation) == rule for rule, situation in enumerate(situations)], np.bool_),
    }
    note = (
        f"从 {study.split.training} 个训练年的最优调度中挖掘。"
        "前件次数是出现这种来水和水位的年数，次数是其中采用该出力的年数。"
        "同一情形有几条规则时，采用支持度最高的。预想出力是当时水头下机组能发的最大出力，表中填装机容量。"
        if situations
        else "没有规则同时达到最小支持度和最小置信度，可调低这两个参数。"
    )
    decimals = {"出力(kW)": 0, "支持度(%)": 1, "置信度(%)": 1}
    columns = columns_of(data, decimals=decimals, tones={"采用": {"否": Tone.MUTED}})
    return Table("关联规则", columns, keys.RULE, ("月", "水位区", "来水等级"), note)


def level_table(study: Study) -> Table:
    table = study.playbook.table
    months, classes, starts = np.indices(table.ends_m.shape)[:, :, ::-1, ::-1].reshape(3, -1)
    count = table.inflows_m3s.shape[1]
    data = {
        "月": months + 1,
        "来水等级": [class_number(inflow_class, count) for inflow_class in classes],
        "入库流量(m³/s)": table.inflows_m3s[months, classes],
        "月初水位(m)": table.starts_m[starts],
        "月末水位(m)": table.ends_m[months, classes, starts],
        "计划出力(kW)": table.outputs_kw[months, classes, starts],
        "确保保证出力": table.holds_firm[months, classes, starts],
    }
    note = (
        "随机动态规划的调度表：按月份、预计入库流量和月初水位内插出月末水位。照此会弃水时改为多蓄；"
        "最接近的一行“确保保证出力”为“是”而出力不足时，多放水发足保证出力。“调度查询”会替你算好。"
    )
    columns = columns_of(data, decimals={"计划出力(kW)": 0})
    return Table("水位控制表", columns, keys.CELL, ("月", "月初水位(m)", "来水等级"), note)


def dispatch_chart(study: Study) -> Table:
    """In the layout of the input sheet, so that staff can adjust it and load it as their own."""
    chart = study.playbook.chart
    data = {
        "调度线": line_names(study.plant, chart)[::-1],
        "出力(kW)": chart.outputs_kw[::-1],
        **{f"{month + 1}月": chart.levels_m[::-1, month] for month in range(MONTHS)},
    }
    note = "各线的月初水位(m)。月初水位不低于某条线时按该线的出力发电；空白表示该月没有这个出力区。"
    return Table("调度图", columns_of(data, decimals={"出力(kW)": 0}), note=note, shown=False)
