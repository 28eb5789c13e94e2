"""What opens on a click: one 台区 against its band and its peers, or the 台区 of a 供电所, line or cluster."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from core import columns as c
from core import keys
from core.analyses.loss import names as n
from core.analyses.loss import overview
from core.analyses.loss.cluster_views import KEY_KIND as CLUSTER_KEY
from core.analyses.loss.findings import Expectation
from core.analyses.loss.marks import area_keys, area_labels
from core.analyses.loss.params import LossParams
from core.analyses.loss.sheets import NO, POSITION, VERDICT_TONES, YES
from core.analyses.loss.state import State
from core.arrays import Ints
from core.charts import BarChart, Bars, Chart, Limit, Series, Style, Tone, XYChart
from core.keys import Key
from core.measures.loss import Verdict, verdicts
from core.problems import refusal
from core.result import Figure, Result
from core.table import Table, columns_of

_GROUP_COLUMNS = {keys.STATION: c.STATION, keys.FEEDER: c.FEEDER, CLUSTER_KEY: n.CLUSTER}
_PEER_COLUMNS = (c.AREA_ID, c.AREA_NAME, c.LOSS_PCT, n.EXPECTED_PCT, n.VERDICT, c.SUPPLY_KWH, c.STATION, POSITION)


def detail(result: Result, key: Key) -> Result:
    areas, state, params = result.table(n.AREA_SHEET), State.of(result), result.params(LossParams)
    (name,) = key.parts
    column = _GROUP_COLUMNS.get(key.kind, c.AREA_ID)
    rows = np.flatnonzero(areas[column] == ("" if name == n.NOT_GIVEN else name))
    if not len(rows):
        raise refusal(f"线损结果中没有“{name}”", "请核对编号或名称")
    chosen = areas.take(rows)
    if column == c.AREA_ID:
        return _area_detail(chosen, areas, state, params)
    return Result(
        title=f"{name}的台区线损",
        summary=tuple(overview.sentences(chosen, str(state.period[0]), params)),
        figures=overview.figures(chosen),
        tables=(chosen,),
        charts=tuple(overview.area_charts(chosen)),
    )


def _area_detail(area: Table, areas: Table, state: State, params: LossParams) -> Result:
    position = int(area[POSITION][0])
    peers = _peers(area, areas, state, params)
    tables, charts = [], []
    if len(state.periods) and len(rows := np.flatnonzero(state.area == position)):
        tables.append(_history_table(state, rows, params))
        charts += _history_charts(tables[0], params)
    if len(peers):
        tables.append(peers)
        charts.append(_peer_chart(areas.take(_rows_of(areas, [position, *peers[POSITION]]))))
    if len(state.factor_labels):
        tables.append(_factor_table(state, position, peers[POSITION]))
    over = area[n.OVER_BAND][0] == YES
    tone = Tone.BAD if over else VERDICT_TONES.get(area[n.VERDICT][0])
    figures = [
        Figure("线损率", area[c.LOSS_PCT][0], "%", 2, tone),
        Figure("合理线损率", area[n.EXPECTED_PCT][0], "%", 2),
        Figure("区间上限", area[n.UPPER_PCT][0], "%", 2),
        Figure("多损电量", area[n.EXCESS_KWH][0], "kWh", tone=Tone.BAD if over else None),
    ]
    if n.ABNORMAL_DAYS in area:
        figures.append(Figure(n.ABNORMAL_DAYS, area[n.ABNORMAL_DAYS][0], "天"))
    title = f"{area[c.AREA_NAME][0] or '台区'}（{area[c.AREA_ID][0]}）的线损"
    return Result(title, tuple(_sentences(area, peers)), tuple(figures), tuple(tables), tuple(charts))


def _sentences(area: Table, peers: Table) -> Iterator[str]:
    cell = {column.name: column.text(0) for column in area.columns}
    where = "".join(f"{cell[name]}，" for name in (c.STATION, c.FEEDER) if cell[name])
    rate = f"线损率 {cell[c.LOSS_PCT]}%，" if cell[c.LOSS_PCT] else ""
    yield f"{where}{rate}结论为{cell[n.VERDICT]}{f'（{cell[n.REMARK]}）' if cell[n.REMARK] else ''}。"
    if cell[n.EXPECTED_PCT]:
        caveat = f"（{cell[n.CAVEAT]}）" if cell[n.CAVEAT] else ""
        outcome = {YES: "，已超出", NO: "，未判为超出"}.get(cell[n.OVER_BAND], "")
        band = f"合理区间 {cell[n.LOWER_PCT]}%～{cell[n.UPPER_PCT]}%"
        yield f"合理线损率 {cell[n.EXPECTED_PCT]}%{caveat}，{band}{outcome}。"
    else:
        yield "未估算合理线损率：可用的台区或影响因子不足。"
    if len(peers):
        yield f"{len(peers)} 个对标台区的线损率中位数为 {np.median(peers[c.LOSS_PCT]):.2f}%。"
    if cell[n.ADVICE]:
        yield cell[n.ADVICE]


def _history_table(state: State, rows: Ints, params: LossParams) -> Table:
    rates = Expectation(*state.rates_pct[:, rows])
    is_daily = np.datetime_data(state.periods.dtype)[0] == "D"
    data = {
        c.DATE if is_daily else c.MONTH: state.periods[rows],
        c.LOSS_PCT: rates.rate_pct,
        n.VERDICT: verdicts(rates.rate_pct, params.low_pct, params.high_pct),
        n.OVER_BAND: np.select([rates.over(params), np.isfinite(rates.rate_pct + rates.expected_pct)], [YES, NO], ""),
        n.EXPECTED_PCT: rates.expected_pct,
        n.LOWER_PCT: rates.lower_pct,
        n.UPPER_PCT: rates.upper_pct,
        c.SUPPLY_KWH: state.supply_kwh[rows],
        c.SALES_KWH: state.sales_kwh[rows],
        c.LOSS_KWH: state.supply_kwh[rows] - state.sales_kwh[rows],
    }
    tones = {n.VERDICT: VERDICT_TONES, n.OVER_BAND: {YES: Tone.BAD}}
    return Table("逐日线损" if is_daily else "逐月线损", columns_of(data, tones=tones))


def _history_charts(history: Table, params: LossParams) -> list[Chart]:
    periods = history.columns[0].values
    dated = ~np.isnat(periods)
    # A blank after each break keeps lines from bridging the days that have no row.
    slots = np.union1d(periods[dated], periods[dated][:-1] + 1)
    frame = history.to_frame()[dated].groupby(np.searchsorted(slots, periods[dated])).first().reindex(range(len(slots)))
    x, value = slots.astype("datetime64[D]"), {str(name): column.to_numpy() for name, column in frame.items()}
    series = [Series("实际线损率", x, value[c.LOSS_PCT], Style.MARKED)]
    if np.isfinite(value[n.EXPECTED_PCT]).any():
        band = Series("合理区间", x, value[n.LOWER_PCT], Style.BAND, Tone.GOOD, y_high=value[n.UPPER_PCT])
        series = [band, Series("合理线损率", x, value[n.EXPECTED_PCT], Style.DASHED, Tone.GOOD), *series]
    if (over := value[n.OVER_BAND] == YES).any():
        series.append(Series(n.OVER_BAND, x[over], value[c.LOSS_PCT][over], Style.POINTS, Tone.BAD))
    limits = [Limit("高损线", params.high_pct, Tone.WARNING)]
    if (value[n.VERDICT] == Verdict.NEGATIVE).any():
        limits.append(Limit("负损线", params.low_pct, Tone.WARNING))
    x_label = history.columns[0].name.removeprefix("数据")
    rates = XYChart(
        title=f"{history.name}率与合理区间",
        page="线损率",
        headline=True,
        x_label=x_label,
        y_label=c.LOSS_PCT,
        series=tuple(series),
        limits=tuple(limits),
    )
    energies = XYChart(
        title="供电量、售电量与损耗电量",
        page="电量",
        x_label=x_label,
        y_label="供、售电量(kWh)",
        right_label=c.LOSS_KWH,
        series=(
            Series("供电量", x, value[c.SUPPLY_KWH], Style.MARKED),
            Series("售电量", x, value[c.SALES_KWH], Style.MARKED),
            Series("损耗电量（右轴）", x, value[c.LOSS_KWH], Style.DASHED, Tone.BAD, right_axis=True),
        ),
    )
    return [rates, energies]


def _rows_of(areas: Table, positions: list[int]) -> Ints:
    return np.argsort(areas[POSITION])[positions]


def _peers(area: Table, areas: Table, state: State, params: LossParams) -> Table:
    """The nearest 台区 whose own loss is not in question: by weighted factors, or failing those by supply."""
    position = area[POSITION][0]
    if state.scaled.shape[1] and np.isfinite(area[n.EXPECTED_PCT][0]):
        points, note = state.points[areas[POSITION]], "各影响因子（按 MIC 加权）最接近、线损没有疑点的台区。"
        distances = np.linalg.norm(points - state.points[position], axis=1)
    else:
        distances, note = np.abs(areas[c.SUPPLY_KWH] - area[c.SUPPLY_KWH][0]), "供电量最接近、线损没有疑点的台区。"
    sound = (areas[n.VERDICT] == Verdict.NORMAL) | (areas[n.NATURE] == n.Nature.TECHNICAL)
    rows = np.flatnonzero(sound & (areas[n.OVER_BAND] != YES) & (areas[POSITION] != position) & np.isfinite(distances))
    nearest = areas.take(rows[np.argsort(distances[rows], kind="stable")[: params.peers]])
    return replace(nearest, name="对标台区", columns=tuple(map(nearest.column, _PEER_COLUMNS)), note=note)


def _peer_chart(areas: Table) -> BarChart:
    """The first 台区 is the one in question."""
    bars = [Bars("实际线损率", areas[c.LOSS_PCT])]
    if np.isfinite(areas[n.EXPECTED_PCT]).any():
        bars.append(Bars("合理线损率", areas[n.EXPECTED_PCT], Tone.MUTED))
    return BarChart(
        title="与相似台区对标",
        page="对标",
        headline=True,
        categories=("本台区", *area_labels(areas)[1:]),
        value_label=c.LOSS_PCT,
        bars=tuple(bars),
        horizontal=True,
        keys=area_keys(areas),
    )


def _factor_table(state: State, position: int, peers: Ints) -> Table:
    factors = pd.DataFrame(state.factors)
    data = {
        "影响因子": state.factor_labels,
        "本台区": state.factors[position],
        "对标台区中位数": factors.iloc[peers].median(),
        "全部台区中位数": factors.median(),
    }
    return Table("因子对比", columns_of(data))
