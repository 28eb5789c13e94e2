"""Training on the lessons and testing on the held-out 台区, once or as a series of experiments."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.algorithms.multitask.settings import Architecture, Settings
from core.algorithms.scores import Scores, score
from core.analyses.voltage.causes.diagnose import probabilities, verdict
from core.analyses.voltage.causes.learning import fit
from core.analyses.voltage.diagnosis import Cause, Method
from core.analyses.voltage.learning.lessons import CAUSES, Lessons
from core.analyses.voltage.params import TrainParams
from core.arrays import Bools, Floats, Ints
from core.model import Model
from core.progress import Point, Progress

ABLATION, COMPARISON, WEIGHTS = "消融实验", "五种模型对比", "损失权重对比"
TRAINING_LOSS, VALIDATION_LOSS, EPOCH, LOSS = "训练损失", "验证损失", "训练轮数", "损失"


@dataclass(frozen=True, eq=False)
class Trained:
    model: Model
    losses: Floats  # epoch x (training, validation)
    seconds: float


@dataclass(frozen=True, eq=False)
class Marks:
    """What one judge said of the held-out examples."""

    predicted: Ints  # places in Cause; -1 for 无法判断
    right: Bools
    scores: Scores

    def beats(self, other: "Marks") -> bool:
        """More right by over one standard error of a sign test, and not at the cost of the rare causes.

        With careless labels, a lead of one held-out 台区 was seen to adopt a model that was several points worse.
        """
        wins, losses = (self.right & ~other.right).sum(), (other.right & ~self.right).sum()
        return bool(wins - losses > np.sqrt(wins + losses)) and self.scores.macro_f1 >= other.scores.macro_f1


@dataclass(frozen=True, eq=False)
class Trial:
    """One variant in an experiment, over its repeats."""

    name: str
    scores: tuple[Scores, ...]
    runs: tuple[Trained, ...]


def train(
    lessons: Lessons, rows: Ints, settings: Settings, start: Model | None, progress: Progress, *, live: bool = False
) -> Trained:
    losses: list[tuple[float, float]] = []

    def on_epoch(epoch: int, training: float, validation: float) -> None:
        losses.append((training, validation))
        if live:
            progress.plot(Point(TRAINING_LOSS, epoch, training, EPOCH, LOSS))
            progress.plot(Point(VALIDATION_LOSS, epoch, validation, EPOCH, LOSS))

    began = time.perf_counter()
    examples, main, holds = lessons.examples.take(rows), lessons.main[rows], lessons.holds[rows]
    model = fit(examples, main, holds, settings, start, on_epoch, progress, lessons.groups[rows])
    return Trained(model, np.array(losses), time.perf_counter() - began)


def mark(lessons: Lessons, rows: Ints, model: Model | None, method: Method, progress: Progress) -> Marks:
    """Marks what users would be told, so 无法判断 counts as wrong."""
    examples = lessons.examples.take(rows)
    chances = probabilities(examples, model, method, progress)
    said = (verdict(evidence, row).main for evidence, row in zip(examples.evidence, chances, strict=True))
    predicted = np.array([-1 if cause is None else CAUSES.index(cause) for cause in said])
    return Marks(predicted, predicted == lessons.main[rows], score(lessons.main[rows], predicted, len(Cause)))


def experiments_of(params: TrainParams) -> dict[str, dict[str, Settings]]:
    """The variants of each requested experiment.

    None sees the evidence, which would hide their differences. None stops early: with a handful of validation
    examples, the slow starters were stopped before they had learnt anything.
    """

    def variant(**changes: object) -> Settings:
        return replace(params.model_copy(update=changes).settings(), hint_share=0.0, patience=0)

    experiments = {}
    if params.ablation:
        weight = params.main_weight if params.main_weight < 1 else Settings.main_weight
        experiments[ABLATION] = {"有辅助任务": variant(main_weight=weight), "无辅助任务": variant(main_weight=1.0)}
    if params.comparison:
        rivals = (kind for kind in Architecture if kind is not Architecture.BIGRU)
        experiments[COMPARISON] = {
            "多任务 BiGRU": variant(architecture=Architecture.BIGRU),
            **{str(kind): variant(architecture=kind, main_weight=1.0) for kind in rivals},
        }
    if params.weight_trials:
        experiments[WEIGHTS] = {f"主任务权重 {w:g}": variant(main_weight=w) for w in params.weight_trials}
    return experiments


def run_experiments(
    experiments: Mapping[str, Mapping[str, Settings]],
    repeats: int,
    lessons: Lessons,
    training: Ints,
    tested: Ints,
    progress: Progress,
) -> Iterator[tuple[str, list[Trial]]]:
    """A variant that two experiments share is trained once."""
    variants = {settings: name for group in experiments.values() for name, settings in group.items()}
    examples, done = lessons.examples.take(tested), {}
    for number, (settings, name) in enumerate(variants.items()):
        whole = progress.part(number / len(variants), (number + 1) / len(variants), f"对比实验：{name}")
        runs, scores = [], []
        for repeat in range(repeats):
            part = whole.part(repeat / repeats, (repeat + 1) / repeats)
            runs.append(train(lessons, training, replace(settings, seed=settings.seed + repeat), None, part))
            chances = probabilities(examples, runs[-1].model, Method.NETWORK, part.part(1.0, 1.0))
            scores.append(score(lessons.main[tested], chances.argmax(axis=1), len(Cause)))
        done[settings] = tuple(scores), tuple(runs)
    for title, group in experiments.items():
        yield title, [Trial(name, *done[settings]) for name, settings in group.items()]
