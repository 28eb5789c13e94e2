"""Parameters of the line-loss analysis and of its two comparisons."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from core.analyses.loss.names import gives_away_loss
from core.measures.words import bare
from core.params import Params, Setting
from core.tables import Tables

MOST_CLUSTERS = 8


class Method(StrEnum):
    AUTO = "自动择优"
    PHYSICS = "物理模型"
    LINEAR = "线性回归"
    WNN = "聚类小波网络"
    LMBP = "LMBP神经网络"


class Validation(StrEnum):
    CROSS = "交叉验证"
    HOLDOUT = "留出测试集"


def _advanced(label: str, help: str = "", unit: str = "") -> Setting:
    return Setting(label, help, unit, advanced=True)


def _numeric_columns(tables: Tables) -> list[str]:
    frames = [frame for frame in (tables.loss, tables.ledger) if frame is not None]
    names = (bare(str(column)) for frame in frames for column in frame.select_dtypes("number"))
    return [name for name in dict.fromkeys(names) if not gives_away_loss(name)]


class SearchParams(Params):
    nests: Annotated[int, Field(ge=2, le=100), Setting("鸟巢个数")] = 20
    iterations: Annotated[int, Field(ge=1, le=2000), Setting("迭代次数")] = 100
    first_step: Annotated[float, Field(gt=0, le=10), Setting("起始步长", "莱维飞行的步长按反正切曲线变到最终步长")] = (
        1.0
    )
    last_step: Annotated[float, Field(gt=0, le=10), Setting("最终步长")] = 0.0001
    first_discard: Annotated[float, Field(ge=0, le=1), Setting("起始淘汰概率")] = 0.25
    last_discard: Annotated[float, Field(ge=0, le=1), Setting("最终淘汰概率")] = 0.55


class NetworkParams(Params):
    nodes: Annotated[int, Field(ge=1, le=32), Setting("隐层节点数", "小波网络的隐层，也是 LMBP 的第一隐层")] = 12
    iterations: Annotated[int, Field(ge=1, le=20_000), Setting("最大迭代次数")] = 500
    weight_rate: Annotated[float, Field(gt=0, le=1), Setting("权值学习率")] = 0.01
    wavelet_rate: Annotated[float, Field(ge=0, le=0.01), Setting("伸缩与平移因子学习率")] = 0.0001
    lmbp_nodes: Annotated[int, Field(ge=1, le=16), Setting("LMBP 第二隐层节点数")] = 4
    lmbp_goal: Annotated[float, Field(ge=0, le=1), Setting("LMBP 目标误差", "归一化后的均方误差")] = 0.001
    least_cluster: Annotated[
        int, Field(ge=5, le=10_000), Setting("单独建模的最少台区数", "台区更少的类别改用全体台区训练的网络")
    ] = 30


class LossParams(Params):
    high_pct: Annotated[float, Field(gt=0, le=100), Setting("高损阈值", "线损率超过此值为高损", "%")] = 10.0
    low_pct: Annotated[float, Field(ge=-100, le=0), Setting("负损阈值", "线损率低于此值为负损", "%")] = 0.0
    min_excess_pct: Annotated[
        float,
        Field(ge=0, le=100),
        Setting("最小超出幅度", "高于区间上限、且比合理线损率高出这么多，才算超出合理区间", "个百分点"),
    ] = 2.0
    coverage_pct: Annotated[
        float, Field(ge=50, le=99.9), Setting("合理区间覆盖率", "正常台区应有多大比例落在区间内；越大，名单越短", "%")
    ] = 98.0
    works_pct: Annotated[
        float, Field(gt=0, le=100), Setting("技术损耗偏高阈值", "合理线损率本身超过此值，建议列入改造", "%")
    ] = 7.0

    slight_negative_pct: Annotated[
        float, Field(ge=-100, le=0), _advanced("小负损下限", "不低于此值的负损注明“小负损”", "%")
    ] = -1.0
    method: Annotated[Method, _advanced("估算方法", "自动择优：取验证台区上平均绝对误差最小的方法")] = Method.AUTO
    factors: Annotated[
        tuple[str, ...],
        Setting("影响因子", "留空则使用表中所有可用的因子", advanced=True, suggest=_numeric_columns),
    ] = ()
    use_curves: Annotated[bool, _advanced("利用曲线", "已导入配变曲线和用户电压曲线时，用来提高物理模型的精度")] = True
    robust: Annotated[bool, _advanced("剔除异常台区后建模", "不剔除，模型会把窃电等异常当作正常")] = True
    validation: Annotated[
        Validation, _advanced("验证方式", "交叉验证：每个台区都由没见过它的模型估算。留出测试集：只留一份，5 份即 8:2")
    ] = Validation.CROSS
    folds: Annotated[int, Field(ge=3, le=10), _advanced("台区分成几份")] = 5
    least_areas: Annotated[int, Field(ge=30, le=10_000), _advanced("建模所需的最少台区数")] = 40
    least_factors: Annotated[int, Field(ge=1, le=30), _advanced("建模所需的最少因子数")] = 3
    least_completeness_pct: Annotated[
        float, Field(ge=0, le=100), _advanced("数据完整率下限", "低于此值的台区不参与建模，并提示先查采集", "%")
    ] = 98.0
    meter_w: Annotated[float, Field(ge=0, le=10), _advanced("每只电能表的功耗", unit="W")] = 1.2
    period_days: Annotated[
        float | None,
        Field(gt=0, le=366),
        _advanced("每行电量的天数", "自动：按日期判断，没有日期时按户均电量判断", "天"),
    ] = None
    mic_exponent: Annotated[float, Field(ge=0.2, le=0.7), _advanced("MIC 网格指数", "网格数不超过样本数的这一次方")] = (
        0.6
    )
    mic_clumps: Annotated[int, Field(ge=1, le=20), _advanced("MIC 候选分点倍数")] = 15
    redundant_mic: Annotated[
        float, Field(gt=0, le=1), _advanced("冗余因子的 MIC", "两个因子的 MIC 超过此值，只留与线损率更相关的；1 为都留")
    ] = 0.8
    clusters: Annotated[int | None, Field(ge=1, le=MOST_CLUSTERS), _advanced("聚类数", "自动：按手肘法确定")] = None
    outlier_distance: Annotated[float, Field(gt=0), _advanced("离群距离", "到类别中心的加权距离超过此值为离群台区")] = (
        3.0
    )
    sample_areas: Annotated[
        int,
        Field(ge=50, le=10_000),
        _advanced("抽样台区数", "因子筛选、聚类和神经网络最多用这么多台区；物理模型用全部"),
    ] = 500
    peers: Annotated[int, Field(ge=1, le=100), _advanced("对标台区数", "台区详情中列出的相似台区个数")] = 10
    search: Annotated[SearchParams, _advanced("布谷鸟搜索")] = Field(default_factory=SearchParams)
    network: Annotated[NetworkParams, _advanced("神经网络")] = Field(default_factory=NetworkParams)
    seed: Annotated[int, Field(ge=0, le=2**32 - 1), _advanced("随机种子", "种子相同，结果相同")] = 0

    @field_validator("factors")
    @classmethod
    def _only_honest_factors(cls, factors: tuple[str, ...]) -> tuple[str, ...]:
        if banned := [name for name in factors if gives_away_loss(name)]:
            raise ValueError(f"{'、'.join(banned)}不能作为影响因子，否则窃电也会被算成合理损耗")
        return tuple(dict.fromkeys(map(bare, factors)))


class ClusteringTrial(Params):
    runs: Annotated[int, Field(ge=1, le=500), Setting("运行次数")] = 50
    least_k: Annotated[int, Field(ge=2, le=MOST_CLUSTERS), Setting("最小聚类数")] = 2
    most_k: Annotated[int, Field(ge=2, le=MOST_CLUSTERS), Setting("最大聚类数")] = 6

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.least_k > self.most_k:
            raise ValueError("最小聚类数不能大于最大聚类数")
        return self


class NetworkTrial(Params):
    runs: Annotated[int, Field(ge=1, le=500), Setting("运行次数")] = 50
    test_pct: Annotated[float, Field(ge=5, le=50), Setting("测试台区占比", unit="%")] = 20.0
