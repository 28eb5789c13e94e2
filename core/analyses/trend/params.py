"""The parameters of trend mining."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field, NonNegativeFloat

from core.analyses.trend.sources import indicator_names
from core.params import Params, Setting


class Binning(StrEnum):
    NONE = "不做"
    EQUAL_WIDTH = "等宽"
    EQUAL_FREQUENCY = "等频"
    K_MEANS = "聚类"


class TrendParams(Params):
    target: Annotated[
        str, Setting("目标指标", "只看与这个指标有关的规则，如线损率；留空则两两都看", suggest=indicator_names)
    ] = ""
    support_pct: Annotated[
        float, Field(ge=0, le=100), Setting("最小支持度", "两种变化同时出现的次数，占全部变化次数的比例", "%")
    ] = 5.0
    confidence_pct: Annotated[
        float, Field(ge=0, le=100), Setting("最小置信度", "前件出现时，后件也出现的比例", "%")
    ] = 75.0
    kulc_pct: Annotated[float, Field(ge=0, le=100), Setting("最小 Kulc", "正反两个方向置信度的平均值", "%")] = 35.0
    imbalance: Annotated[
        float, Field(ge=0, le=1), Setting("最大不平衡比", "前件和后件出现次数的悬殊程度，0 为一样多")
    ] = 0.6
    chance_test: Annotated[bool, Setting("排除巧合", "去掉偶然出现的规则，以及只因每天、每周作息相同而出现的规则")] = (
        True
    )
    fold_families: Annotated[
        bool, Setting("折叠同族指标", "三相电压之间、电流与功率之间等本来就相关，图表中不再显示；工作簿仍全部列出")
    ] = True

    indicators: Annotated[
        tuple[str, ...], Setting("只分析这些指标", "用分号隔开；留空为全部", advanced=True, suggest=indicator_names)
    ] = ()
    objects: Annotated[
        tuple[str, ...], Setting("只分析这些对象", "台区或用户的编号，用分号隔开；留空为全部", advanced=True)
    ] = ()
    dead_bands: Annotated[
        dict[str, NonNegativeFloat],
        Setting("死区", "变化不超过它就算不变，如“温度=0.2; A相电压=0.5”；未列出的为 0", advanced=True),
    ] = Field(default_factory=dict)
    counters: Annotated[
        tuple[str, ...],
        Setting("按累计量处理", "示值等只增不减的指标会自动识别，这里可以补充", advanced=True, suggest=indicator_names),
    ] = ()
    not_counters: Annotated[
        tuple[str, ...], Setting("不按累计量处理", "纠正被误认为累计量的指标", advanced=True, suggest=indicator_names)
    ] = ()
    increments: Annotated[
        bool,
        Setting("加入累计量的每段增量", "把每个时段的电量也作为一个指标，才能看出它与功率等的同向变化", advanced=True),
    ] = False
    families: Annotated[
        tuple[str, ...], Setting("其他同族指标", "族内用加号、族间用分号，如“油温+绕组温度”", advanced=True)
    ] = ()
    least_lift: Annotated[
        float, Field(ge=1, le=10), Setting("至少为巧合的", "同时出现的次数须超过周期和偶然所能解释的倍数", "倍", True)
    ] = 1.05
    false_discovery_pct: Annotated[
        float, Field(gt=0, le=50), Setting("误报率上限", "通过检验的关联中，允许纯属巧合的比例", "%", True)
    ] = 5.0
    least_steps: Annotated[
        int, Field(ge=4, le=100_000), Setting("最少变化次数", "排除巧合时，单个对象少于此数即为样本不足", "次", True)
    ] = 20
    most_rows: Annotated[
        int, Field(ge=10, le=1_000_000), Setting("每张表最多列出", "超出时保留最强的，并给出总数", "行", True)
    ] = 20_000
    most_set_aside: Annotated[
        int, Field(ge=10, le=1_000_000), Setting("未通过规则最多列出", "超出时先舍去同族指标和样本不足的", "行", True)
    ] = 3_000

    binning: Annotated[
        Binning, Setting("分箱 Apriori 对比", "另把数值分成几档，用经典 Apriori 挖掘“高、低”之间的规则", advanced=True)
    ] = Binning.NONE
    bins: Annotated[int, Field(ge=2, le=10), Setting("分箱档数", unit="档", advanced=True)] = 3
    max_length: Annotated[
        int, Field(ge=2, le=6), Setting("分箱规则最长", "前件和后件合计的项数", "项", advanced=True)
    ] = 3
    most_binned_rules: Annotated[
        int, Field(ge=10, le=1_000_000), Setting("分箱规则最多列出", "超出时保留提升度最高的", "条", True)
    ] = 5_000
