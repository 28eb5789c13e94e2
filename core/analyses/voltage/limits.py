"""The limits that monitoring and the evidence for causes are judged by."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from core.measures.voltages import EVENT_MINUTES, Band
from core.params import Params, Setting


class Limits(Params):
    low_v: Annotated[
        float, Field(ge=150, le=220), Setting("电压下限", "220 V 供电的合格下限，等于下限算合格", unit="V")
    ] = Band.low_v
    high_v: Annotated[
        float, Field(ge=220, le=280), Setting("电压上限", "220 V 供电的合格上限，等于上限算合格", unit="V")
    ] = Band.high_v
    event_minutes: Annotated[
        int, Field(ge=1, le=1440), Setting("越限持续时间", "连续越限达到这么久才算一次低电压或过电压", unit="分钟")
    ] = EVENT_MINUTES
    serious_low_v: Annotated[
        float, Field(ge=100, le=220), Setting("严重低电压", "持续低于此值评为“严重”", unit="V")
    ] = 180.0
    heavy_pct: Annotated[float, Field(gt=0, le=200), Setting("重载负载率", "视在功率达到容量的这个比例", unit="%")] = (
        80.0
    )
    imbalance_pct: Annotated[
        float, Field(gt=0, lt=100), Setting("三相不平衡度限值", "按各相平均电流计算：(最大 − 最小) / 最大", unit="%")
    ] = 25.0
    power_factor: Annotated[float, Field(gt=0, le=1), Setting("功率因数限值", "不计光伏发电时段")] = 0.9
    household_kva: Annotated[float, Field(gt=0, le=20), Setting("户均容量限值", "低于此值为偏小", unit="kVA")] = 2.0
    radius_m: Annotated[float, Field(gt=0, le=5000), Setting("供电半径限值", "超过此值为偏大", unit="m")] = 500.0
    trunk_mm2: Annotated[float, Field(gt=0, le=400), Setting("主干线线径限值", "小于此值为偏细", unit="mm²")] = 70.0

    band_pct: Annotated[
        float,
        Field(gt=0, le=20),
        Setting("380 V 和 10 kV 允许偏差", "也用于 100 V、57.7 V 二次侧读数", unit="%", advanced=True),
    ] = Band.other_pct
    serious_high_v: Annotated[
        float, Field(ge=220, le=400), Setting("严重过电压", "持续高于此值评为“严重”", unit="V", advanced=True)
    ] = 253.0
    frequent_hours: Annotated[
        float, Field(gt=0, le=168), Setting("每周越限时长", "平均每周达到这么久评为“较重”", unit="h", advanced=True)
    ] = 14.0
    fault_low_v: Annotated[
        float, Field(gt=0, le=200), Setting("有效读数下限", "更低的读数是停电或采集异常", unit="V", advanced=True)
    ] = Band.fault_low_v
    fault_high_v: Annotated[
        float, Field(ge=240, le=500), Setting("有效读数上限", "更高的读数是采集异常", unit="V", advanced=True)
    ] = Band.fault_high_v
    coverage_pct: Annotated[
        float,
        Field(ge=0, le=100),
        Setting("最低数据完整率", "连续有效的读数少于此比例又未见越限时，列为不可监测", unit="%", advanced=True),
    ] = 20.0
    overload_pct: Annotated[
        float, Field(gt=0, le=300), Setting("过载负载率", "超过此值为过载", unit="%", advanced=True)
    ] = 100.0
    heavy_minutes: Annotated[
        int, Field(ge=1, le=1440), Setting("重过载持续时间", "连续达到这么久才算", unit="分钟", advanced=True)
    ] = 120
    mismatch_ratio: Annotated[
        float,
        Field(ge=1.2, le=1000),
        Setting("倍率核对容差", "功率与电压×电流、与日电量相差超过这个倍数时，不判断负载", unit="倍", advanced=True),
    ] = 3.0
    pv_start_hour: Annotated[int, Field(ge=0, le=12), Setting("光伏时段开始", unit="点", advanced=True)] = 6
    pv_end_hour: Annotated[int, Field(ge=12, le=23), Setting("光伏时段结束", unit="点", advanced=True)] = 19
    source_v: Annotated[
        float, Field(ge=220, le=245), Setting("正常空载电压", "治理后配变空载时应有的电压", unit="V", advanced=True)
    ] = 230.0
    target_power_factor: Annotated[float, Field(ge=0.8, le=1), Setting("补偿后功率因数", advanced=True)] = 0.95

    def _out_of_order(self, *names: str) -> str:
        shown = {name: f"{label} {name} = {value}" for label, name, value in self.rows()}
        return f"这些电压应依次增大：{'，'.join(shown[name] for name in names)}"

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if not self.fault_low_v < self.serious_low_v <= self.low_v:
            raise ValueError(self._out_of_order("fault_low_v", "serious_low_v", "low_v"))
        if not self.low_v < self.high_v <= self.serious_high_v < self.fault_high_v:
            raise ValueError(self._out_of_order("low_v", "high_v", "serious_high_v", "fault_high_v"))
        if self.heavy_pct > self.overload_pct:
            raise ValueError("重载负载率不能高于过载负载率")
        return self
