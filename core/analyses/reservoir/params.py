"""Parameters of the analysis and of its look-up."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field, field_validator

from core.params import Params, Setting

MOST_MULTIPLES = 12


class Scheme(StrEnum):
    """A policy that an operator can follow, or the choice among them."""

    AUTO = "自动"
    CHART = "常规调度图"
    APRIORI = "Apriori规则"
    KEEP_FULL = "蓄满优先"
    TABLE = "随机动态规划"


class Horizon(StrEnum):
    CONTINUOUS = "长系列连续"
    YEARLY = "逐年"


class ReservoirParams(Params):
    test_years: Annotated[
        int | None,
        Field(ge=1),
        Setting("检验年数", "最后这些年不参与制定规则，只用来检验；自动取全部年数的三分之一", unit="年"),
    ] = None
    firm_penalty: Annotated[
        float,
        Field(ge=0, le=1000),
        Setting("保证出力惩罚系数", "比保证出力每少发 1 kWh，另扣这么多 kWh；0 为只求发电量，越大越看重保证出力"),
    ] = 2.0
    recommend: Annotated[Scheme, Setting("推荐方案", "自动：推荐在训练期内轮流验证时表现最好的方案")] = Scheme.AUTO
    start_level_m: Annotated[
        float | None, Setting("起调水位", "训练期和检验期第一年 1 月初的水位；自动取 12 月末的最高水位", unit="m")
    ] = None
    support_pct: Annotated[
        float, Field(gt=0, le=100), Setting("最小支持度", "规则出现的年数至少占训练年数的比例", unit="%", advanced=True)
    ] = 3.0
    confidence_pct: Annotated[
        float,
        Field(gt=0, le=100),
        Setting("最小置信度", "同样的来水和水位下，最优调度采用该出力的比例", unit="%", advanced=True),
    ] = 30.0
    inflow_classes: Annotated[
        int, Field(ge=2, le=20), Setting("来水分级数", "各月来水按频率等分，1 级最丰", advanced=True)
    ] = 10
    level_zones: Annotated[
        int, Field(ge=1, le=10), Setting("水位分区数", "关联规则把死水位到正常蓄水位等分为几区", advanced=True)
    ] = 3
    output_multiples: Annotated[
        tuple[float, ...],
        Setting("出力分区", "保证出力的倍数，用于关联规则和推求调度图；保证出力和预想出力总在其中", advanced=True),
    ] = (0.9, 1.0, 1.1, 1.2, 1.6)
    horizon: Annotated[
        Horizon, Setting("最优调度的时段", "逐年：每年末都回到起调水位，不做跨年调节", advanced=True)
    ] = Horizon.CONTINUOUS
    design_reliability_pct: Annotated[
        float,
        Field(ge=50, le=100),
        Setting("设计保证率", "没有导入调度图时，按它推求上基本调度线", unit="%", advanced=True),
    ] = 90.0
    validation_folds: Annotated[
        int,
        Field(ge=2, le=5),
        Setting("验证分段数", "把训练期分成几段，每段轮流用其余年份制定的规则来调度，据此挑选推荐方案", advanced=True),
    ] = 3
    safety_pct: Annotated[
        float,
        Field(ge=0, le=100),
        Setting("来水安全余量", "为守住下泄流量和最低水位的限制，按比训练期再枯或再丰这么多预留", "%", advanced=True),
    ] = 20.0
    table_levels: Annotated[
        int, Field(ge=5, le=61), Setting("水位控制表的水位档数", "最多列出多少个月初水位", advanced=True)
    ] = 21
    grid_states: Annotated[
        int, Field(ge=5, le=61), Setting("动态规划初始网格", "粗算时库容的离散点数，之后自动加密", advanced=True)
    ] = 21

    @field_validator("output_multiples")
    @classmethod
    def _are_multiples(cls, multiples: tuple[float, ...]) -> tuple[float, ...]:
        if len(multiples) > MOST_MULTIPLES or any(multiple <= 0 for multiple in multiples):
            raise ValueError(f"应为大于 0 的倍数，至多 {MOST_MULTIPLES} 个")
        return multiples


class LookupParams(Params):
    month: Annotated[int, Field(ge=1, le=12), Setting("月份", "要安排哪个月的发电")] = 1
    level_m: Annotated[float | None, Setting("月初水位", "自动取推荐方案在该月初的平均水位", unit="m")] = None
    inflow_m3s: Annotated[
        float | None, Field(ge=0), Setting("预计月平均入库流量", "自动取该月的多年平均值", unit="m³/s")
    ] = None
