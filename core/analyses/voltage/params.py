"""The parameters of monitoring, and of training the network that names causes."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from core.algorithms.multitask.settings import Architecture, Settings
from core.analyses.voltage.diagnosis import Cause, Method
from core.analyses.voltage.limits import Limits
from core.params import Params, Setting

_Seed = Annotated[int, Field(ge=0, le=2**31 - 1), Setting("随机种子", "只在训练时用到", advanced=True)]
_RESHAPES = "改动后将从头训练"

PAPER_TRAINING: dict[str, Any] = {
    "from_scratch": True,
    "layers": 4,
    "hidden": 128,
    "patch": 1,
    "epochs": 500,
    "patience": 0,
    "learning_rate": 0.001,
    "test_pct": 20.0,
    "hint_pct": 0.0,
    "rehearse": False,
}


class VoltageParams(Limits):
    method: Annotated[Method, Setting("主要成因的判断方法", advanced=True)] = Method.BOTH
    paper_training: Annotated[
        bool,
        Setting("先按论文设置训练", "导入了成因标注时，先训练 4 层 × 128、500 轮的网络再用它判断；很慢", advanced=True),
    ] = False
    seed: _Seed = 0


class TrainParams(Params):
    from_scratch: Annotated[bool, Setting("从头训练", "不勾选则在当前模型上微调；标注只有几百条时微调更准")] = False
    test_pct: Annotated[
        float, Field(ge=10, le=50), Setting("留出比例", "这些台区不参与训练，只用来比较新旧模型", unit="%")
    ] = 30.0
    ablation: Annotated[bool, Setting("消融实验", "另从头训练有、无辅助任务的网络作对比")] = False
    comparison: Annotated[bool, Setting("五种模型对比", "另从头训练 GRU、LSTM、BiLSTM、CNN、RNN 作对比")] = False

    weight_trials: Annotated[
        tuple[float, ...], Setting("损失权重对比", "要对比的主任务权重，如 0.8; 0.9; 0.95", advanced=True)
    ] = ()
    repeats: Annotated[int, Field(ge=1, le=20), Setting("对比实验重复次数", "取各次的平均", advanced=True)] = 3
    architecture: Annotated[Architecture, Setting("网络类型", _RESHAPES, advanced=True)] = Architecture.BIGRU
    layers: Annotated[int | None, Field(ge=1, le=8), Setting("层数", _RESHAPES, advanced=True)] = None
    hidden: Annotated[int | None, Field(ge=2, le=256), Setting("每层神经元数", _RESHAPES, advanced=True)] = None
    patch: Annotated[
        int | None, Field(ge=1, le=96), Setting("每步合并的读数", f"1 为不合并；{_RESHAPES}", advanced=True)
    ] = None
    epochs: Annotated[int, Field(ge=1, le=5000), Setting("最多训练轮数", advanced=True)] = 60
    patience: Annotated[
        int,
        Field(ge=0, le=5000),
        Setting("提前停止", "验证损失这么多轮不再下降就停止；0 为不提前停止", "轮", advanced=True),
    ] = 15
    learning_rate: Annotated[float, Field(gt=0, le=0.1), Setting("学习率", advanced=True)] = 0.002
    batch_size: Annotated[int, Field(ge=1, le=4096), Setting("批大小", advanced=True)] = 32
    main_weight: Annotated[
        float, Field(gt=0, le=1), Setting("主任务损失权重", "其余分给七个辅助任务；1 为不用辅助任务", advanced=True)
    ] = Settings.main_weight
    auxiliary_shares: Annotated[
        dict[str, float],
        Setting("辅助任务的相对权重", "如 三相不平衡=2; 线径细=0.5，未写的成因为 1", advanced=True),
    ] = Field(default_factory=dict)
    hint_pct: Annotated[
        float,
        Field(ge=0, le=100),
        Setting("附带物理证据的样本比例", "其余样本只看曲线和档案，网络因此也能单独使用", "%", advanced=True),
    ] = 100 * Settings.hint_share
    rehearse: Annotated[
        bool, Setting("保留标注很少的成因", "用当前模型很有把握的台区补足，避免新模型忘掉这些成因", advanced=True)
    ] = True
    voltage: Annotated[VoltageParams, Setting("低电压监测")] = Field(default_factory=VoltageParams)
    seed: _Seed = 0

    @model_validator(mode="after")
    def _weights_make_sense(self) -> Self:
        if unknown := sorted(set(self.auxiliary_shares) - set(Cause)):
            raise ValueError(f"辅助任务的相对权重中没有“{'、'.join(unknown)}”这种成因，应为{'、'.join(Cause)}")
        if any(share < 0 for share in self.auxiliary_shares.values()):
            raise ValueError("辅助任务的相对权重不能为负")
        if not all(0 < weight <= 1 for weight in self.weight_trials):
            raise ValueError("损失权重对比的各项应大于 0 且不大于 1")
        return self

    @property
    def fine_tunes(self) -> bool:
        """A network of another shape cannot start from the current one's weights."""
        reshaped = self.architecture is not Architecture.BIGRU or self.layers or self.hidden or self.patch
        return not (self.from_scratch or reshaped)

    def settings(self) -> Settings:
        shares = [self.auxiliary_shares.get(cause, 1.0) for cause in Cause]
        return Settings(
            architecture=self.architecture,
            layers=self.layers or Settings.layers,
            hidden=self.hidden or Settings.hidden,
            patch=self.patch or Settings.patch,
            epochs=self.epochs,
            patience=self.patience,
            learning_rate=self.learning_rate,
            batch_size=self.batch_size,
            main_weight=self.main_weight,
            auxiliary_weights=tuple((1 - self.main_weight) * share / (sum(shares) or 1) for share in shares),
            hint_share=self.hint_pct / 100,
            seed=self.seed,
        )
