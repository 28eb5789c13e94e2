"""The look-up: a month, its start level and its expected inflow in; each policy's decision out."""

import numpy as np

from core.algorithms.reservoir.plant import LEVEL_ROUNDING_M
from core.analyses.reservoir.params import LookupParams
from core.analyses.reservoir.playbook import SCHEMES
from core.analyses.reservoir.reasons import breach_text, reason
from core.analyses.reservoir.sheets import outcome_columns
from core.analyses.reservoir.study import Process, Study
from core.analyses.reservoir.words import WAN, energy_text, flow_text, power_text
from core.arrays import Floats
from core.charts import Limit, Series, Style, Tone, XYChart
from core.problems import refusal
from core.result import Figure, Result
from core.table import Table, columns_of

_CURVE_POINTS = 41


def look_up(study: Study, params: LookupParams, first: int | None = None) -> Result:
    """The answer of the scheme in row `first`, by default the recommended one, with the others beside it."""
    first = first or study.recommended
    playbook, number = study.playbook, params.month - 1
    level_m, inflow_m3s = _level(study, params), params.inflow_m3s
    if inflow_m3s is None:
        inflow_m3s = float(study.inflow_m3s[:, number].mean())
    month = playbook.facing(number, float(study.plant.storage_m3(level_m)), inflow_m3s)
    schemes = list(dict.fromkeys((SCHEMES[first], *SCHEMES[1:])))
    ends = np.array([playbook.policy(scheme).end_m3(month) for scheme in schemes])
    run = Process.of(study.plant, number, np.full(len(ends), month.start_m3), ends, inflow_m3s)
    reasons = [reason(playbook, scheme, month, end) for scheme, end in zip(schemes, ends, strict=True)]
    data = {
        "方案": schemes,
        "推荐": np.array(schemes) == SCHEMES[study.recommended],
        "出力(kW)": run.output_kw,
        "月末水位(m)": run.end_m,
        "依据": reasons,
        **outcome_columns(run),
    }
    question = f"{params.month} 月初水位 {level_m:.2f} m，预计入库流量 {flow_text(inflow_m3s)} m³/s"
    return Result(
        title=f"{params.month} 月调度查询",
        summary=(
            f"{question}：按“{schemes[0]}”，本月平均出力 {power_text(run.output_kw[0])}，"
            f"发电 {energy_text(run.energy_kwh[0])}，月末水位 {run.end_m[0]:.2f} m。",
            f"依据：{reasons[0]}。",
            *_cautions(study, number, inflow_m3s, run),
        ),
        figures=(
            Figure("出力", run.output_kw[0], "kW", tone=None if run.firm[0] else Tone.WARNING),
            Figure("月末水位", run.end_m[0], "m", 2),
            Figure("发电量", run.energy_kwh[0] / WAN, "万kWh", 1),
            Figure("下泄流量", run.release_m3s[0], "m³/s", 2),
        ),
        tables=(Table("调度查询", columns_of(data, decimals={"出力(kW)": 0}, tones={"推荐": {"是": Tone.GOOD}})),),
        charts=(_if_forecast_errs(study, number, float(month.start_m3), inflow_m3s, schemes),),
    )


def _level(study: Study, params: LookupParams) -> float:
    if params.level_m is None:
        return float(study.by_year(study.process.start_m)[study.recommended, :, params.month - 1].mean())
    dead_m, full_m = study.plant.level_range_m
    if not dead_m - LEVEL_ROUNDING_M <= params.level_m <= full_m + LEVEL_ROUNDING_M:
        remedy = f"应在死水位 {dead_m:g} m 和正常蓄水位 {full_m:g} m 之间"
        raise refusal(f"不能取 {params.level_m:g}", remedy, place="参数“月初水位”")
    return min(max(params.level_m, dead_m), full_m)


def _cautions(study: Study, number: int, inflow_m3s: float, run: Process) -> list[str]:
    cautions, known = [], study.inflow_m3s[:, number]
    if not known.min() <= inflow_m3s <= known.max():
        seen = f"{flow_text(known.min())}～{flow_text(known.max())} m³/s"
        cautions.append(f"注意：预计来水超出了该月历年的范围（{seen}），请核对。")
    if breached := breach_text(run.breaches[0]):
        cautions.append(f"注意：在这样的水位和来水下，无法避免{breached}。")
    return cautions


def _if_forecast_errs(study: Study, number: int, start_m3: float, inflow_m3s: float, schemes: list[str]) -> XYChart:
    known = np.append(study.inflow_m3s[:, number], inflow_m3s)
    inflows = np.linspace(known.min(), known.max(), _CURVE_POINTS)
    months = [study.playbook.facing(number, start_m3, inflow) for inflow in inflows]

    def levels_m(scheme: str) -> Floats:
        return study.plant.level_m(np.array([study.playbook.policy(scheme).end_m3(month) for month in months]))

    styles = (Style.LINE, *[Style.DASHED] * (len(schemes) - 1))
    return XYChart(
        title="来水与预计不同时的月末水位",
        headline=True,
        x_label="入库流量(m³/s)",
        y_label="月末水位(m)",
        series=tuple(Series(name, inflows, levels_m(name), style) for name, style in zip(schemes, styles, strict=True)),
        limits=(Limit("预计来水", inflow_m3s, Tone.MUTED, vertical=True),),
    )
