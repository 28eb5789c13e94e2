"""What a click opens: county -> 供电所 -> line -> 台区 -> customer."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core import columns, keys
from core.analyses.voltage.sheets import names
from core.analyses.voltage.sheets.overview import JUDGED_AREA_COUNT, LOW_AREA_COUNT, by_feeder, roll_up
from core.analyses.voltage.summary import cause_sentence
from core.analyses.voltage.views.area import area_detail, customer_detail
from core.analyses.voltage.views.panorama import AREA_TIME, charts_of
from core.charts import Matrix, Tone
from core.keys import Key
from core.problems import refusal
from core.result import Figure, Result
from core.tables import Tables

_LISTS = (names.LOW_AREAS, names.LOW_CUSTOMERS, names.HIGH_AREAS, names.HEAVY, names.IMBALANCE, names.UNMONITORED)


def detail(tables: Tables, result: Result, key: Key) -> Result:
    if key.kind == keys.STATION:
        return _group_detail(result, columns.STATION, key.parts[0])
    if key.kind == keys.FEEDER:
        return _group_detail(result, columns.FEEDER, key.parts[0])
    if key.kind == keys.CUSTOMER:
        return customer_detail(tables, result, key.parts[0])
    return area_detail(tables, result, key.parts[0], key.parts[1] if key.kind == AREA_TIME else "")


def _group_detail(result: Result, column: str, name: str) -> Result:
    areas = result.table(names.OVERVIEW).where(column, name)
    if not len(areas):
        raise refusal(f"本次结果中没有“{name}”")
    sums = {label: values[0] for label, values in roll_up(areas, column).items()}
    is_station = column == columns.STATION
    lists = (result.table(sheet).where(column, name) for sheet in _LISTS)
    scope = f"{name}有 {len(areas)} 个台区，其中 {sums[JUDGED_AREA_COUNT]:.0f} 个可监测电压"
    if sums[JUDGED_AREA_COUNT]:
        scope += f"，{sums[LOW_AREA_COUNT]:.0f} 个有低电压"
    return Result(
        title=name,
        summary=(f"{scope}。", *cause_sentence(areas[columns.MAIN_CAUSE])),
        figures=(
            Figure(names.LOW_AREAS, sums[LOW_AREA_COUNT], "个", tone=Tone.BAD if sums[LOW_AREA_COUNT] > 0 else None),
            Figure(names.LOW_CUSTOMERS, sums[names.LOW_CUSTOMER_COUNT], "户"),
            Figure("电压合格率", sums[names.COMPLIANCE_PCT], "%", 2),
            *(Figure(f"{kind}台区", sums[f"{kind}台区数"], "个") for kind in ("过电压", "重过载", "三相不平衡")),
        ),
        tables=(*([by_feeder(areas)] if is_station else []), areas, *filter(len, lists)),
        charts=(
            *charts_of(areas, columns.FEEDER if is_station and len(set(areas[columns.FEEDER])) > 1 else None),
            *_heat_maps_of(result, set(areas[columns.AREA_ID])),
        ),
    )


def _heat_maps_of(result: Result, area_ids: set[str]) -> Iterator[Matrix]:
    for chart in result.charts:
        if isinstance(chart, Matrix) and (rows := [row for row, area in enumerate(chart.row_ids) if area in area_ids]):
            labels, ids = (tuple(texts[row] for row in rows) for texts in (chart.rows, chart.row_ids))
            yield replace(chart, rows=labels, row_ids=ids, values=chart.values[np.array(rows)])
