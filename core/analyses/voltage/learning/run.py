"""Train on field-confirmed causes, and adopt the new model only if it beats the current one on held-out 台区."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.algorithms.scores import Scores
from core.analyses.voltage.causes.diagnose import probabilities
from core.analyses.voltage.causes.learning import shipped_model
from core.analyses.voltage.diagnosis import MODEL_KIND, Method
from core.analyses.voltage.learning import report
from core.analyses.voltage.learning.labels import read_labels
from core.analyses.voltage.learning.lessons import CAUSES, FEWEST_OF_A_CAUSE, Lessons, gather, split, with_stand_ins
from core.analyses.voltage.learning.report import CURRENT, NEW
from core.analyses.voltage.learning.trials import experiments_of, mark, run_experiments, train
from core.analyses.voltage.monitor import monitor
from core.analyses.voltage.params import TrainParams
from core.arrays import Ints
from core.charts import Chart, Tone
from core.model import Model
from core.problems import Problem, refusal
from core.progress import Progress
from core.result import Figure, Result
from core.tables import Tables

# In Model.info: the 台区 whose labels it has learnt, on which it can no longer be tested.
LEARNT_AREAS = "learnt_areas"
# With fewer held-out examples, one more right or wrong moves the accuracy by over two points.
ROUGH_TEST = 50


def run(tables: Tables, params: TrainParams, progress: Progress) -> Result:
    labels = [] if tables.labels is None else read_labels(tables.labels)
    survey = monitor(tables, params.voltage, progress.part(0.0, 0.1))
    lessons = gather(survey, labels, progress.part(0.1, 0.2, "整理训练样本"))

    current = tables.models.get(MODEL_KIND) or shipped_model()
    chances = probabilities(lessons.examples, current, Method.BOTH, progress.part(0.2, 0.22, "载入当前模型"))
    seen = _learnt_areas(current)
    training, tested = split(lessons, seen, params.test_pct / 100, params.seed)
    taught, stand_ins = with_stand_ins(lessons, training, chances) if params.rehearse else (lessons, training[:0])

    experiments = experiments_of(params)
    end = 0.4 if experiments else 0.97
    start = current if params.fine_tunes else None
    rows = np.r_[training, stand_ins]
    trained = train(taught, rows, params.settings(), start, progress.part(0.22, end, "训练成因模型"), live=True)
    learnt = sorted({*lessons.area_ids[training], *(seen if start else ())})
    model = replace(trained.model, info={**trained.model.info, LEARNT_AREAS: learnt})

    judges = {
        NEW: (model, Method.BOTH),
        CURRENT: (current, Method.BOTH),
        f"{NEW}（{Method.NETWORK}）": (model, Method.NETWORK),
        f"{CURRENT}（{Method.NETWORK}）": (current, Method.NETWORK),
        str(Method.EVIDENCE): (None, Method.EVIDENCE),
    }
    marks = {name: mark(lessons, tested, *judge, progress.part(end, end, "评分")) for name, judge in judges.items()}
    new, old = marks[NEW].scores, marks[CURRENT].scores
    adopted = marks[NEW].beats(marks[CURRENT])

    sheets = [
        report.judges_table(marks),
        report.per_class_table(lessons, training, marks),
        report.tested_table(survey.areas, lessons, tested, marks),
    ]
    charts: list[Chart] = [
        report.loss_chart(trained),
        report.judges_chart(sheets[0]),
        *report.confusion_matrices(marks),
    ]
    for title, trials in run_experiments(experiments, params.repeats, lessons, training, tested, progress.part(end, 1)):
        sheets.append(report.experiment_table(title, trials))
        charts.extend(report.experiment_charts(sheets[-1], trials))

    how = "在当前模型上微调" if start else "从头训练"
    return Result(
        title="成因模型训练",
        summary=(
            f"用 {len(training)} 条标注{how}了 {len(trained.losses)} 轮，另留出 {len(tested)} 条作比较。",
            *_verdict(new, old, adopted),
            *([f"标注很少的成因另用 {len(stand_ins)} 个未核实的台区补足，它们不参与评分。"] if len(stand_ins) else []),
        ),
        figures=_figures(new, old, adopted, len(training)),
        tables=tuple(sheets),
        charts=tuple(charts),
        problems=(*lessons.problems, *_rare_causes(lessons, training)),
        model=model,
        adopt_model=adopted,
    )


def _learnt_areas(model: Model) -> set[str]:
    areas = model.info.get(LEARNT_AREAS, [])
    if not isinstance(areas, list):
        raise refusal("成因模型已损坏，读不出它学过的台区", "请重新训练，或使用自带的模型", file=model.name)
    return set(map(str, areas))


def _verdict(new: Scores, old: Scores, adopted: bool) -> Iterator[str]:
    yield (
        f"在留出的台区上，新模型判对 {new.correct} 个（{new.accuracy:.1%}，宏平均 F1 {new.macro_f1:.1%}），"
        f"当前模型判对 {old.correct} 个（{old.accuracy:.1%}，宏平均 F1 {old.macro_f1:.1%}）。"
    )
    if adopted:
        yield "新模型胜过当前模型，可以采用。"
    elif new.correct <= old.correct:
        yield "新模型没有胜过当前模型，不予采用。"
    elif new.macro_f1 < old.macro_f1:
        yield "新模型总数判对得更多，但对少见的成因判得更差，不予采用。"
    else:
        yield "新模型略好，但差距可能只是偶然，不予采用；多核实一些台区后可再训练。"
    if new.support.sum() < ROUGH_TEST:
        yield f"留出的台区较少，多对或多错一个，准确率就相差 {100 / new.support.sum():.1f} 个百分点。"


def _figures(new: Scores, old: Scores, adopted: bool, training: int) -> tuple[Figure, ...]:
    return (
        Figure("新模型准确率", 100 * new.accuracy, "%", 1, Tone.GOOD if adopted else None),
        Figure("当前模型准确率", 100 * old.accuracy, "%", 1),
        Figure("新模型宏平均 F1", 100 * new.macro_f1, "%", 1),
        Figure("当前模型宏平均 F1", 100 * old.macro_f1, "%", 1),
        Figure("训练样本", training, "条"),
        Figure("留出样本", int(new.support.sum()), "条"),
    )


def _rare_causes(lessons: Lessons, training: Ints) -> Iterator[Problem]:
    counts = np.bincount(lessons.main[training], minlength=len(CAUSES))
    if rare := [cause for cause, count in zip(CAUSES, counts, strict=True) if count < FEWEST_OF_A_CAUSE]:
        message = f"{'、'.join(rare)}的训练样本不足 {FEWEST_OF_A_CAUSE} 个，新模型对这些成因的判断没有得到充分检验"
        yield Problem(message, "请优先核实这些成因的台区")
