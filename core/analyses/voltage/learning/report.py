"""The tables and charts of a training run."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from core import columns
from core.algorithms.scores import Scores
from core.analyses.voltage.areas import Areas
from core.analyses.voltage.learning.lessons import CAUSES, Lessons
from core.analyses.voltage.learning.trials import EPOCH, LOSS, TRAINING_LOSS, VALIDATION_LOSS, Marks, Trained, Trial
from core.analyses.voltage.sheets import names
from core.analyses.voltage.sheets.build import identity, sheet, texts
from core.arrays import Array, Floats, Ints
from core.charts import BarChart, Bars, Matrix, Series, Style, Tone, XYChart
from core.table import Table

NEW, CURRENT = "新模型", "当前模型"
JUDGES, PER_CLASS, TESTED, CONFUSION = "模型对比", "各成因得分", "留出台区", "混淆矩阵"
ACCURACY_PCT, MACRO_F1 = "准确率(%)", "宏平均F1(%)"
_SAID = texts((*map(str, CAUSES), names.UNDECIDED))
_MEASURES: dict[str, Callable[[Scores], float]] = {
    ACCURACY_PCT: lambda scores: scores.accuracy,
    "宏平均精确率(%)": lambda scores: scores.macro(scores.precision),
    "宏平均召回率(%)": lambda scores: scores.macro(scores.recall),
    MACRO_F1: lambda scores: scores.macro_f1,
}


def judges_table(marks: Mapping[str, Marks]) -> Table:
    scores = [one.scores for one in marks.values()]
    data = {
        "模型": texts(marks),
        "留出样本数": np.array([one.support.sum() for one in scores]),
        "判对个数": np.array([one.correct for one in scores]),
        **_mean_measures([[one] for one in scores]),
    }
    note = "都在同一批未参与训练的台区上评分，“无法判断”算错。未注明的模型是与物理证据结合后的结果，即日常使用的方式。"
    return sheet(JUDGES, data, note, key=None)


def per_class_table(lessons: Lessons, training: Ints, marks: Mapping[str, Marks]) -> Table:
    new, current = marks[NEW].scores, marks[CURRENT].scores
    data = {
        "成因": _SAID[:-1],
        "训练样本数": np.bincount(lessons.main[training], minlength=len(CAUSES)),
        "留出样本数": new.support,
        "精确率(%)": 100 * new.precision,
        "召回率(%)": 100 * new.recall,
        "F1(%)": 100 * new.f1,
        "当前模型F1(%)": 100 * current.f1,
    }
    note = "新模型的得分。精确率：判为该成因的台区中有多少确实如此；召回率：确属该成因的台区中找出了多少。"
    return sheet(PER_CLASS, data, note, key=None)


def tested_table(areas: Areas, lessons: Lessons, tested: Ints, marks: Mapping[str, Marks]) -> Table:
    truth, new = lessons.main[tested], marks[NEW].predicted
    order = np.argsort(truth == new, kind="stable")
    data = identity(areas, areas.rows_of(lessons.area_ids[tested[order]])) | {
        "标注的成因": _SAID[truth[order]],
        f"{NEW}判断": _SAID[new[order]],
        f"{CURRENT}判断": _SAID[marks[CURRENT].predicted[order]],
        "新模型判对": (truth == new)[order],
    }
    data.pop(columns.MANAGER, None)
    return sheet(TESTED, data, "新模型判错的排在前面，值得再核实一次。", key=None)


def loss_chart(trained: Trained) -> XYChart:
    epochs = np.arange(1, len(trained.losses) + 1)
    style = Style.LINE if len(epochs) > 1 else Style.POINTS
    return XYChart(
        title="训练过程",
        note="验证损失不再下降后，继续训练只是在死记标注。",
        headline=True,
        x_label=EPOCH,
        y_label=LOSS,
        series=tuple(
            Series(name, epochs, losses, style)
            for name, losses in zip((TRAINING_LOSS, VALIDATION_LOSS), trained.losses.T, strict=True)
        ),
    )


def judges_chart(judges: Table) -> BarChart:
    return _score_bars("留出台区上的得分", judges, headline=True)


def confusion_matrices(marks: Mapping[str, Marks]) -> Iterator[Matrix]:
    for name, one in marks.items():
        yield Matrix(
            title=f"{CONFUSION}：{name}",
            page=CONFUSION,
            note="对角线上是判对的台区数。",
            rows=tuple(_SAID[:-1]),
            columns=tuple(_SAID),
            values=one.scores.confusion.astype(float),
            row_label="核实的成因",
            column_label="判断的成因",
            value_label="台区数",
            decimals=0,
            choice=(name,),
            sheet=CONFUSION,
        )


def experiment_table(title: str, trials: Sequence[Trial]) -> Table:
    accuracies = 100 * np.array([[scores.accuracy for scores in trial.scores] for trial in trials])
    data = {
        "模型": texts(trial.name for trial in trials),
        **_mean_measures([trial.scores for trial in trials]),
        "最低准确率(%)": accuracies.min(axis=1),
        "最高准确率(%)": accuracies.max(axis=1),
        "训练用时(秒)": np.array([np.mean([run.seconds for run in trial.runs]) for trial in trials]),
    }
    note = (
        f"各模型只用这批标注从头训练 {len(trials[0].runs[0].losses)} 轮，重复 {accuracies.shape[1]} 次取平均；"
        "不借助物理证据，所以通常不如微调的模型。"
        "最低到最高准确率的范围互相重叠时，说明不了谁更好。"
    )
    return sheet(title, data, note, key=None)


def experiment_charts(table: Table, trials: Sequence[Trial]) -> tuple[BarChart, XYChart]:
    curves: list[Floats] = [trial.runs[0].losses[:, 1] for trial in trials]
    page = f"{table.name}图"
    losses = XYChart(
        title="验证损失（第一次训练）",
        page=page,
        x_label=EPOCH,
        y_label=VALIDATION_LOSS,
        series=tuple(Series(t.name, np.arange(1, len(y) + 1), y) for t, y in zip(trials, curves, strict=True)),
    )
    return _score_bars(table.name, table, page=page), losses


def _mean_measures(repeats: Sequence[Sequence[Scores]]) -> dict[str, Array]:
    return {
        name: 100 * np.array([np.mean([measure(scores) for scores in row]) for row in repeats])
        for name, measure in _MEASURES.items()
    }


def _score_bars(title: str, table: Table, *, page: str = "", headline: bool = False) -> BarChart:
    return BarChart(
        title=title,
        page=page,
        headline=headline,
        categories=tuple(table["模型"]),
        value_label="得分(%)",
        bars=(Bars("准确率", table[ACCURACY_PCT]), Bars("宏平均 F1", table[MACRO_F1], Tone.MUTED)),
        horizontal=True,
    )
