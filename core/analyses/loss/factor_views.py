"""How the factors relate to loss and to each other: MIC beside Spearman, and the MIC heat map."""

import numpy as np
import pandas as pd

from core.algorithms.mic import mic_matrix
from core.analyses.loss.factors import Factors
from core.analyses.loss.grouping import Grouping, mic_of
from core.analyses.loss.names import SALES
from core.analyses.loss.params import LossParams
from core.analyses.loss.samples import usable_columns
from core.arrays import Floats, Ints
from core.charts import BarChart, Bars, Chart, Matrix, Tone
from core.progress import Progress
from core.table import Table, columns_of

SHEET = "影响因子"
_SHUFFLES = 5
_KEPT = "入选"


def factor_views(
    factors: Factors, rate_pct: Floats, drawn: Ints, grouping: Grouping, params: LossParams, progress: Progress
) -> tuple[Table, tuple[Chart, ...]]:
    frame, rate_pct = factors.values.iloc[drawn], rate_pct[drawn]
    names = usable_columns(frame)
    values = frame[list(names)].to_numpy()
    matrix = mic_matrix(
        np.column_stack([values, rate_pct]), progress.part(0, 0.6), params.mic_exponent, params.mic_clumps
    )
    relevance = matrix[-1, :-1]
    spearman = frame[list(names)].assign(_rate=rate_pct).corr("spearman").to_numpy()[-1, :-1]
    chance = _shuffled_mic(values, rate_pct, params, progress.part(0.6, 1))
    weights = pd.Series(grouping.weights, list(grouping.names)).reindex(list(names)).to_numpy()
    data = {
        "影响因子": [factors.labels[name] for name in names],
        "MIC": relevance,
        "打乱后的MIC": chance,
        "高于偶然水平": relevance > chance,
        "Spearman系数": spearman,
        "筛选结果": [_outcome(name, names, matrix, factors, grouping) for name in names],
        "距离权重": weights,
        "有数据的台区数": factors.values[list(names)].count().to_numpy(),
    }
    order = np.argsort(-relevance, kind="stable")
    note = (
        f"按 {len(drawn)} 个{'正常' * params.robust}台区计算。MIC 也能发现非线性关系；"
        f"打乱后的 MIC 是毫无关系时也会出现的值（{_SHUFFLES} 次中的最大值）。入选的因子用于聚类和神经网络。"
    )
    decimals = dict.fromkeys(("MIC", "打乱后的MIC", "Spearman系数", "距离权重"), 3)
    table = Table(SHEET, columns_of(data, decimals=decimals, tones={"筛选结果": {_KEPT: Tone.GOOD}}), note=note)
    bars = BarChart(
        title="各因子与线损率的 MIC 和 Spearman 系数",
        page="因子相关性",
        note="MIC 高而 Spearman 接近 0，是非线性关系；MIC 不高于打乱后的值，就看不出关系。",
        categories=tuple(names[factor] for factor in order),
        value_label="系数",
        bars=(
            Bars("MIC", relevance[order]),
            Bars("Spearman 系数", spearman[order]),
            Bars("打乱后的 MIC", chance[order], Tone.MUTED),
        ),
        horizontal=True,
    )
    heat = Matrix(
        title="MIC 相关系数矩阵",
        page="MIC 热力图",
        note=f"两个因子的 MIC 超过 {params.redundant_mic:g} 即为冗余，只留与线损率更相关的一个。",
        rows=(*names, "线损率"),
        columns=(*names, "线损率"),
        values=matrix,
        value_label="MIC",
        decimals=2,
        span=(0, 1),
        sheet="MIC矩阵",
    )
    return table.take(order), (bars, heat)


def _shuffled_mic(values: Floats, rate_pct: Floats, params: LossParams, progress: Progress) -> Floats:
    rng, highest = np.random.default_rng(params.seed), np.zeros(values.shape[1])
    for done in range(_SHUFFLES):
        shuffled = rng.permutation(rate_pct)
        for factor in range(values.shape[1]):
            progress(done / _SHUFFLES)
            highest[factor] = max(highest[factor], mic_of(values[:, factor], shuffled, params))
    return highest


def _outcome(name: str, names: tuple[str, ...], matrix: Floats, factors: Factors, grouping: Grouping) -> str:
    if name in grouping.names:
        return _KEPT
    if name not in factors.inputs:
        return "不用：与供电量一起就是线损本身" if name == SALES else "未在参数中选用"
    twin = max(grouping.names, key=lambda kept: np.nan_to_num(matrix[names.index(name), names.index(kept)]))
    return f"与{twin}冗余"
