"""How the estimates were made, and how the candidate models compare."""

from collections.abc import Iterator

import numpy as np

from core.algorithms.robust import trimmed_normal
from core.analyses.loss.assessment import named
from core.analyses.loss.findings import Findings
from core.analyses.loss.modelling import Modelling
from core.analyses.loss.params import LossParams, Method, Validation
from core.analyses.loss.training import Training
from core.arrays import Texts
from core.charts import Tone
from core.measures.loss_curves import MEASURES
from core.problems import Problem, Severity
from core.table import Table, columns_of

SHEET = "模型对比"
_DESCRIPTIONS = {
    Method.PHYSICS: "电能表功耗 + 线路损耗随压降等因子的对数规律 + 学习到的残差",
    Method.LINEAR: "各因子原值的岭回归",
    Method.WNN: "MIC 筛选、ICS-K-means 聚类，每类一个小波神经网络",
    Method.LMBP: "同样的聚类，每类一个 Levenberg-Marquardt 算法训练的 BP 网络",
}


def comparison_table(modelling: Modelling, training: Training, params: LossParams) -> Table:
    misses = [(modelling.samples.rate_pct - estimates)[modelling.teachers] for estimates in training.trials.values()]
    misses = [values[np.isfinite(values)] for values in misses]
    estimated = np.isfinite(training.estimates.rate_pct)
    data = {
        "方法": [method.value for method in training.trials],
        "采用": [bool((training.estimates.methods[estimated] == method).any()) for method in training.trials],
        "平均绝对误差(百分点)": [np.abs(values).mean() for values in misses],
        "截尾均方根误差(百分点)": [np.hypot(*trimmed_normal(values)) for values in misses],
        "均方根误差(百分点)": [np.sqrt(np.mean(values**2)) for values in misses],
        "验证台区数": [len(values) for values in misses],
        "说明": [_DESCRIPTIONS[method] for method in training.trials],
    }
    note = (
        "误差是估算值与实际线损率之差，只在模型没见过的台区上计算。实际值含窃电等异常，均方根误差主要由它们决定，"
        "所以按平均绝对误差选模型；截尾误差去掉了这些异常。"
    )
    if modelling.teachers.sum() > params.sample_areas:
        note += f"两种神经网络最多用 {params.sample_areas} 个台区训练。"
    decimals = dict.fromkeys((name for name in data if "误差" in name), 3)
    return Table(SHEET, columns_of(data, decimals=decimals, tones={"采用": {"是": Tone.GOOD}}), note=note)


def method_sentence(modelling: Modelling, findings: Findings, params: LossParams) -> str:
    if modelling.estimates is None or modelling.estimator is None:
        return f"未估算合理线损率（{modelling.lack}），因此没有判断是否超出合理区间；线损率、结论和汇总不受影响。"
    band = f"合理区间按覆盖 {params.coverage_pct:g}% 的正常台区设定"
    if modelling.training is None:
        return f"合理线损率由已保存的{modelling.estimator.method}估算（训练数据：{modelling.saved_from}）；{band}。"
    methods = "、".join(dict.fromkeys(modelling.estimates.methods))
    uses_curves = Method.PHYSICS in methods and set(MEASURES) & set(modelling.estimator.physics.space.names)
    how = "每个台区的估算都没有用到它自己的售电量"
    if params.validation is Validation.HOLDOUT:
        how = f"{100 - 100 / params.folds:.0f}% 的台区参与了训练，它们的估算值会偏向自己的实际值"
    text = f"合理线损率由{methods}估算{'（利用了曲线数据）' if uses_curves else ''}，{how}；{band}"
    period = findings.period
    misses = np.abs(period.rate_pct - period.expected_pct)[
        modelling.teachers & modelling.training.unseen & findings.judged
    ]
    return f"{text}，一半台区的估算误差在 {np.median(misses):.2f} 个百分点以内。" if len(misses) else f"{text}。"


def model_problems(modelling: Modelling, ids: Texts, params: LossParams) -> Iterator[Problem]:
    if (estimates := modelling.estimates) is None:
        remedy = "导入更多台区、台区档案或含首末端电压的线损表，或载入以前保存的线损模型"
        yield Problem(f"未估算合理线损率。{modelling.lack}", remedy)
        return
    if modelling.training is not None and not params.robust:
        yield Problem("建模时没有剔除异常台区，模型会把一部分窃电当作正常损耗", "用于核查时请恢复默认参数")
    estimated = np.isfinite(estimates.rate_pct)
    for areas, finding, severity in (
        (~estimated, "的影响因子太少，未估算合理线损率", Severity.WARNING),
        (estimated & (estimates.outside != ""), "有因子超出模型的训练范围，估算仅供参考，区间已放宽", Severity.WARNING),
        (estimated & (estimates.missing != ""), "缺少部分因子，已按其他因子推算，区间已放宽", Severity.NOTE),
    ):
        if count := int(areas.sum()):
            yield Problem(
                f"{count} 个台区{finding}", "详见“估算说明”列", severity, place=named(ids[areas]), count=count
            )
