"""The settings of the customer groups, and of the Eps x MinPts table."""

from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from core.analyses.customers.periods import minutes_in
from core.params import Params, Setting

MOST_MIN_POINTS = 500
MOST_SCAN_VALUES = 12


class CustomerParams(Params):
    peak_hours: Annotated[tuple[str, ...], Setting("峰段", "如“10-12; 14-19”或“8:30-11:30”")] = ("10-12", "14-19")
    valley_hours: Annotated[tuple[str, ...], Setting("谷段", "可跨零点，如“23-7”。峰段、谷段以外为平段")] = ("0-8",)
    eps: Annotated[
        float | None,
        Field(gt=0, le=100),
        Setting("邻域半径 Eps", "越小，群组越细，非典型用户越多。自动时取 k-距离曲线的拐点"),
    ] = None
    min_points: Annotated[
        int, Field(ge=2, le=MOST_MIN_POINTS), Setting("最少户数 MinPts", "邻域内至少有这么多户（含本户）才能成群")
    ] = 10
    relative: Annotated[
        bool,
        Setting("按规模和形状比较", "各特征先除以本户平均负荷并取对数。否则结果几乎只由用电量大小决定", advanced=True),
    ] = True
    min_days: Annotated[
        float,
        Field(gt=0, le=366),
        Setting("最少数据天数", "读数不足这么多天、也不到最全用户一半的，列为数据不足", "天", advanced=True),
    ] = 3.0
    spike_factor: Annotated[
        float,
        Field(ge=2),
        Setting("毛刺倍数", "单个读数超过前后读数和该户平常峰值的这么多倍时，计算特征前先平滑", "倍", advanced=True),
    ] = 10.0
    valley_ratio: Annotated[
        float,
        Field(ge=1, le=100),
        Setting("低谷型界限", "谷段负荷达到峰段和平段的这么多倍为低谷型", "倍", advanced=True),
    ] = 1.3
    daytime_ratio: Annotated[
        float,
        Field(gt=0, lt=1),
        Setting("日间型界限", "谷段负荷不超过峰段或平段的这么多倍为日间型", "倍", advanced=True),
    ] = 0.5
    swing_ratio: Annotated[
        float,
        Field(gt=0, le=100),
        Setting("波动型界限", "标准差超过平均负荷的这么多倍为波动大", "倍", advanced=True),
    ] = 0.8
    seed: Annotated[int, Field(ge=0), Setting("随机种子", "用户很多时抽样用；种子相同则结果相同", advanced=True)] = 0

    @field_validator("peak_hours", "valley_hours")
    @classmethod
    def _readable(cls, spans: tuple[str, ...]) -> tuple[str, ...]:
        if not minutes_in(spans).any():
            raise ValueError("至少要有一个时段，如“10-12”")
        return spans

    @model_validator(mode="after")
    def _apart(self) -> Self:
        if (minutes_in(self.peak_hours) & minutes_in(self.valley_hours)).any():
            raise ValueError("峰段和谷段有重叠，请修改其中之一")
        return self


class ScanParams(Params):
    eps: Annotated[tuple[float, ...], Setting("邻域半径 Eps", "多个用分号隔开；留空则取自动值的 0.5 至 2 倍")] = ()
    min_points: Annotated[tuple[int, ...], Setting("最少户数 MinPts", "多个用分号隔开")] = (5, 10, 20)

    @field_validator("eps")
    @classmethod
    def _usable_eps(cls, values: tuple[float, ...]) -> tuple[float, ...]:
        if len(values) > MOST_SCAN_VALUES or not all(0 < value <= 100 for value in values):
            raise ValueError(f"最多 {MOST_SCAN_VALUES} 个，每个都应大于 0 且不大于 100")
        return values

    @field_validator("min_points")
    @classmethod
    def _usable_min_points(cls, values: tuple[int, ...]) -> tuple[int, ...]:
        if not 0 < len(values) <= MOST_SCAN_VALUES or not all(2 <= value <= MOST_MIN_POINTS for value in values):
            raise ValueError(f"应有 1 至 {MOST_SCAN_VALUES} 个，每个都在 2 至 {MOST_MIN_POINTS} 之间")
        return values
