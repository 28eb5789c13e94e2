"""The paper's four load types, given to each customer by rule, and what to do about each."""

from enum import IntEnum

import numpy as np

from core.analyses.customers.features import Feature, Usage
from core.analyses.customers.params import CustomerParams
from core.arrays import Ints, Texts


class LoadType(IntEnum):
    STEADY = 0
    DAYTIME = 1
    VALLEY = 2
    ERRATIC = 3
    ZERO = 4
    UNKNOWN = 5

    @property
    def title(self) -> str:
        return ("平稳型", "日间型", "低谷型", "波动型", "零电量", "无法判断")[self]

    @property
    def description(self) -> str:
        return (
            "峰、平、谷各时段负荷接近，起伏小",
            "用电集中在峰段和平段，谷段负荷很低",
            "谷段负荷明显高于峰段和平段",
            "负荷忽高忽低，没有固定的时段规律",
            "有读数，但统计期内没有用电",
            "没有分时曲线，或读数太少",
        )[self]

    @property
    def short_advice(self) -> str:
        return ("正常供电", "引导移峰填谷", "保持谷段用电", "协商错峰", "核实是否空置", "")[self]

    @property
    def advice(self) -> str:
        return (
            "正常供电，不必安排错峰。",
            "错峰的主要对象：宣传峰谷电价，引导把充电、热水、抽水、加工等可转移的负荷移到谷段。",
            "已在填谷，宜保持；同一台区这类用户多时，错开启动时间，并留意夜间重载和低电压。",
            "了解大功率设备的使用安排，协商避开台区高峰、分批启动；位于线路末端的留意电压波动。",
            "核实是否空置或已停用；实际在用电的，检查电能表和采集。",
            "需要判断负荷类型时，请导入间隔不超过 1 小时的电量或功率曲线。",
        )[self]


PAPER_TYPES = (LoadType.STEADY, LoadType.DAYTIME, LoadType.VALLEY, LoadType.ERRATIC)
# About 1 kWh a day: nothing worth shifting.
SLIGHT_KW = 0.04


def short_advice(usage: Usage, types: Ints) -> Texts:
    advice = np.array([kind.short_advice for kind in LoadType], object)[types]
    advice[np.isin(types, PAPER_TYPES) & (usage.features[:, Feature.MEAN] < SLIGHT_KW)] = "用电很少，不必错峰"
    advice[(types == LoadType.ZERO) & (usage.negatives > 0)] = "读数为负，核实接线或是否光伏上网"
    return advice


def load_types(usage: Usage, params: CustomerParams) -> Ints:
    """The first rule that holds decides. All are ratios, so a customer's size plays no part."""
    features = usage.features
    valley_kw = features[:, Feature.VALLEY]
    busier_kw = np.fmax(features[:, Feature.PEAK], features[:, Feature.FLAT])
    swing_kw = params.swing_ratio * features[:, Feature.MEAN]
    rules = (
        (~usage.enough, LoadType.UNKNOWN),
        (~usage.has_load, LoadType.ZERO),
        (np.isnan(valley_kw + busier_kw), LoadType.UNKNOWN),
        (valley_kw >= params.valley_ratio * busier_kw, LoadType.VALLEY),
        # A daytime customer's hours differ widely too; an erratic one's days do.
        (usage.daily_spread_kw > swing_kw, LoadType.ERRATIC),
        (valley_kw <= params.daytime_ratio * busier_kw, LoadType.DAYTIME),
        (features[:, Feature.SPREAD] > swing_kw, LoadType.ERRATIC),
    )
    return np.select([holds for holds, _ in rules], [int(kind) for _, kind in rules], int(LoadType.STEADY))
