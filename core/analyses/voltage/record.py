"""The records of low-voltage monitoring and of training on field-confirmed causes."""

from core.analyses.voltage.diagnosis import MODEL_KIND, Method
from core.analyses.voltage.params import PAPER_TRAINING, TrainParams, VoltageParams
from core.analysis import Analysis, Need
from core.keys import Key
from core.measures.voltages import INDICATORS
from core.progress import Progress
from core.result import Result
from core.tables import Tables


def _has_voltage(tables: Tables) -> bool:
    return any(name in curves.channels for curves in tables.curves for name in INDICATORS)


def _run(tables: Tables, params: VoltageParams, progress: Progress) -> Result:
    from core.analyses.voltage.run import run

    return run(tables, params, progress)


def _train(tables: Tables, params: TrainParams, progress: Progress) -> Result:
    from core.analyses.voltage.learning.run import run

    return run(tables, params, progress)


def _detail(tables: Tables, result: Result, key: Key) -> Result:
    from core.analyses.voltage.views.detail import detail

    return detail(tables, result, key)


_VOLTAGE_CURVES = Need("配变或用户的电压曲线", _has_voltage)

VOLTAGE = Analysis(
    key="voltage",
    title="低电压监测",
    description="找出低电压、过电压、重过载和三相不平衡的台区与用户，判断低电压的成因，给出治理措施。",
    needs=(_VOLTAGE_CURVES,),
    params=VoltageParams,
    run=_run,
    samples=("county",),
    paper={"method": Method.NETWORK, "paper_training": True},
    detail=_detail,
    model_kinds=(MODEL_KIND,),
)

VOLTAGE_TRAIN = Analysis(
    key="voltage-train",
    title="成因模型训练",
    description="用现场核实的低电压成因训练或微调模型；新模型在留出的台区上胜过当前模型才采用。",
    needs=(
        _VOLTAGE_CURVES,
        Need("成因标注（或填写了“核实成因”的低电压台区表）", lambda tables: tables.labels is not None),
    ),
    params=TrainParams,
    run=_train,
    samples=("county", "labels"),
    paper=PAPER_TRAINING,
    model_kinds=(MODEL_KIND,),
)
