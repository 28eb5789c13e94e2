"""Labels joined to the curves, and split by 台区 into those to learn from and those to be tested on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.algorithms.scores import held_out
from core.analyses.voltage.case import Case
from core.analyses.voltage.cases import low_cases, one_day
from core.analyses.voltage.causes.examples import Examples, examples
from core.analyses.voltage.causes.norms import norms_of
from core.analyses.voltage.diagnosis import Cause
from core.analyses.voltage.learning.labels import Label
from core.analyses.voltage.monitor import Survey
from core.analyses.voltage.quality import about
from core.arrays import Floats, Ints, Texts
from core.problems import InputError, Problem, Severity, refusal
from core.progress import Progress

CAUSES = list(Cause)
FEWEST_AREAS, FEWEST_TESTED, FEWEST_OF_A_CAUSE = 20, 5, 3
# The current model must be this sure of an unlabelled 台区 for it to stand in for a cause with few labels.
SURE = 0.9
UNLABELLED = -1


@dataclass(frozen=True, eq=False)
class Lessons:
    """A row per example: every low 台区, or several days of one whose labels differ from day to day."""

    examples: Examples
    area_ids: Texts
    main: Ints  # places in Cause, or UNLABELLED
    holds: Floats  # example x cause: 1, 0 or NaN
    problems: tuple[Problem, ...]

    @property
    def labelled(self) -> Ints:
        return np.flatnonzero(self.main != UNLABELLED)

    @property
    def groups(self) -> Ints:
        return np.unique(self.area_ids, return_inverse=True)[1]


def gather(survey: Survey, labels: Sequence[Label], progress: Progress) -> Lessons:
    by_area: dict[str, list[Label]] = {}
    for given in labels:
        by_area.setdefault(given.area_id, []).append(given)
    rows: list[tuple[str, Label | None]] = []

    def cases() -> Iterator[Case]:
        for case in low_cases(survey, progress):
            for part, label in _labelled_parts(case, by_area.get(case.area_id, [])) or [(case, None)]:
                rows.append((case.area_id, label))
                yield part

    found = examples(cases(), norms_of(survey), survey.limits)
    # Staff name the causes that they found. For the rest, the auxiliary tasks learn what was measured.
    holds = np.array([[e.holds(cause) for cause in range(len(Cause))] for e in found.evidence], float)
    for row, (_, label) in enumerate(rows):
        if label:
            named = np.isin(CAUSES, [label.main, *label.others])
            holds[row] = named if label.others else np.where(named, 1, holds[row])
    lessons = Lessons(
        examples=found,
        area_ids=np.array([area for area, _ in rows], object),
        main=np.array([CAUSES.index(label.main) if label else UNLABELLED for _, label in rows], np.int64),
        holds=holds,
        problems=tuple(_unused(survey, set(by_area) - {area for area, label in rows if label})),
    )
    _check(lessons, len(by_area))
    return lessons


def split(lessons: Lessons, seen: set[str], share: float, seed: int) -> tuple[Ints, Ints]:
    """Rows to train on and to test on. No 台区 is in both, and none is tested that the current model has `seen`."""
    rows = lessons.labelled
    areas, first, members = np.unique(lessons.area_ids[rows], return_index=True, return_inverse=True)
    unseen = np.array([area not in seen for area in areas])
    tested = held_out(lessons.main[rows[first]], unseen, share, np.random.default_rng(seed))
    if tested.sum() < FEWEST_TESTED:
        message = f"样本不足：只能留出 {tested.sum()} 个当前模型没学过的台区，至少要 {FEWEST_TESTED} 个才能比较新旧模型"
        raise refusal(message, "请再核实一些台区，或调大留出比例")
    return rows[~tested[members]], rows[tested[members]]


def with_stand_ins(lessons: Lessons, training: Ints, chances: Floats) -> tuple[Lessons, Ints]:
    """Tops up the rare causes with unlabelled 台区, lest the new model forget them. They are never tested on."""
    counts = np.bincount(lessons.main[training], minlength=len(Cause))
    wanted = round(len(training) / (counts > 0).sum())
    main = lessons.main.copy()
    for cause in np.flatnonzero(counts < FEWEST_OF_A_CAUSE):
        sure = np.flatnonzero((lessons.main == UNLABELLED) & (chances[:, cause] >= SURE))
        main[sure[: wanted - counts[cause]]] = cause
    return replace(lessons, main=main), np.flatnonzero(main != lessons.main)


def _labelled_parts(case: Case, labels: Sequence[Label]) -> list[tuple[Case, Label | None]]:
    """Labels that agree describe the whole period. Where they differ, each describes its own day."""
    if len({label.main for label in labels}) == 1:
        others = dict.fromkeys(cause for label in labels for cause in label.others)
        return [(case, replace(labels[0], others=tuple(others)))]
    parts: list[tuple[Case, Label | None]] = []
    for day in sorted({label.day for label in labels if label.day is not None} & set(case.clock.days)):
        part, said = one_day(case, day), [label for label in labels if label.day == day]
        if len({label.main for label in said}) == 1 and (part.outlet_low.any() or part.customer_low.any()):
            parts.append((part, said[0]))
    return parts


def _unused(survey: Survey, area_ids: set[str]) -> Iterator[Problem]:
    low = set(survey.areas.ids[survey.low_rows])
    metered = set(survey.areas.ids[survey.meters.areas[survey.meters.areas >= 0]])
    reasons = (
        (area_ids - metered, "没有电压曲线", "请核对台区编号，并导入核实之前那段时间的曲线"),
        (area_ids & metered - low, "在导入的曲线中没有低电压", "请导入治理之前、出现低电压那段时间的曲线"),
        (area_ids & low, "有几条互相矛盾的标注", "请只保留一条，或注明各条的数据日期"),
    )
    for areas, reason, remedy in reasons:
        yield from about(np.array(sorted(areas), object), f"已标注的台区{reason}，未用于训练", remedy)


def _check(lessons: Lessons, given: int) -> None:
    rows = lessons.labelled
    usable = len(set(lessons.area_ids[rows]))
    counts = Counter(
        CAUSES[cause] for _, cause in sorted(set(zip(lessons.area_ids[rows], lessons.main[rows], strict=True)))
    )
    if usable < FEWEST_AREAS:
        message = f"样本不足：标注了 {given} 个台区，其中 {usable} 个可用，至少需要 {FEWEST_AREAS} 个"
        remedy = "请在“低电压台区”表的“核实成因”列继续填写，并连同当期的曲线一起导入"
    elif len(counts) == 1:
        message = f"可用的标注只有“{next(iter(counts))}”一种成因，模型学不到如何区分"
        remedy = f"请补充其他成因的台区：至少两种成因，每种不少于 {FEWEST_OF_A_CAUSE} 个"
    elif sum(count >= FEWEST_OF_A_CAUSE for count in counts.values()) < 2:
        message = f"可用的标注几乎只有一种成因（{'，'.join(f'{c} {n} 个' for c, n in counts.most_common())}）"
        remedy = f"请补充其他成因的台区：至少两种成因，每种不少于 {FEWEST_OF_A_CAUSE} 个"
    else:
        return
    raise InputError(Problem(message, remedy, Severity.ERROR), *lessons.problems)
