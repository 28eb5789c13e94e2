"""The report's own parameters, and those of the analyses that it runs."""

from typing import Annotated

from pydantic import Field

from core import columns as c
from core.analyses.customers.params import CustomerParams
from core.analyses.loss.params import LossParams
from core.analyses.reservoir.params import ReservoirParams
from core.analyses.trend.params import TrendParams
from core.analyses.voltage.params import VoltageParams
from core.curves import Level
from core.params import Params, Setting
from core.tables import Tables


class ReportParams(Params):
    bureau: Annotated[str, Field(max_length=30), Setting("单位名称", "写在报告标题前，如“某某县供电公司”")] = ""
    per_station: Annotated[bool, Setting("每个供电所另出一份", "与总报告存在同一文件夹，只含本所的台区")] = False
    first: Annotated[int, Field(ge=1, le=50), Setting("概要中每所列出", "各供电所排在最前的问题台区", "个")] = 10
    false_alarm_pct: Annotated[
        float,
        Field(gt=0, le=20),
        Setting("疑似用户误报率", "正常台区中，至多这么多比例会被误列出疑似用户", "%", advanced=True),
    ] = 1.0
    loss: Annotated[LossParams, Setting("台区线损")] = Field(default_factory=LossParams)
    voltage: Annotated[VoltageParams, Setting("低电压")] = Field(default_factory=VoltageParams)
    trend: Annotated[TrendParams, Setting("趋势关联")] = Field(default_factory=TrendParams)
    customers: Annotated[CustomerParams, Setting("客户分群")] = Field(default_factory=CustomerParams)
    reservoir: Annotated[ReservoirParams, Setting("水库调度")] = Field(default_factory=ReservoirParams)


def _area_choices(tables: Tables) -> list[str]:
    names = {area: "" for curves in tables.curves_of(Level.AREA) for area in curves.ids}
    for frame in (tables.loss, tables.ledger):
        if frame is not None:
            areas = frame.drop_duplicates(c.AREA_ID)
            given = areas[c.AREA_NAME] if c.AREA_NAME in areas else [""] * len(areas)
            names |= {area: name or names.get(area, "") for area, name in zip(areas[c.AREA_ID], given, strict=True)}
    return [f"{area} {name}".strip() for area, name in sorted(names.items())]


class SearchParams(Params):
    area: Annotated[str, Setting("台区编号或名称", "输入其中一部分即可", suggest=_area_choices)] = ""
