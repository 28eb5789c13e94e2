"""Low 台区 with their true causes, as the program itself would see them: for training and for scoring."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core import columns as col
from core.algorithms.multitask.settings import Inputs
from core.analyses.voltage.cases import cases_of
from core.analyses.voltage.causes.examples import Examples, examples
from core.analyses.voltage.causes.norms import norms_of
from core.analyses.voltage.diagnosis import Cause
from core.analyses.voltage.limits import Limits
from core.analyses.voltage.monitor import monitor
from core.arrays import Floats, Ints
from core.progress import Progress
from core.tables import Tables
from tools.simulator.county import DEFECTS, LOW


@dataclass(frozen=True, eq=False)
class Lessons:
    examples: Examples
    main: Ints
    holds: Floats
    counties: Ints

    def take(self, rows: Ints) -> "Lessons":
        return Lessons(self.examples.take(rows), self.main[rows], self.holds[rows], self.counties[rows])


def lessons_of(tables: Tables, key: pd.DataFrame, county: int) -> Lessons:
    """Those 台区 that both monitoring and the key call low. Thinned curves can hide an event or feign one."""
    survey = monitor(tables, Limits(), Progress())
    low = key[key[LOW] == "是"].set_index(col.AREA_ID)
    rows = survey.low_rows[[area_id in low.index for area_id in survey.areas.ids[survey.low_rows]]]
    answers = low.loc[list(survey.areas.ids[rows])]
    return Lessons(
        examples(cases_of(survey, rows, Progress()), norms_of(survey), survey.limits),
        np.array([list(Cause).index(Cause(name)) for name in answers[col.MAIN_CAUSE]], np.int64),
        np.array([[cause in names for cause in Cause] for names in answers[DEFECTS]], float).reshape(-1, len(Cause)),
        np.full(len(rows), county),
    )


def join(parts: Sequence[Lessons]) -> Lessons:
    inputs = [part.examples.inputs for part in parts]
    joined = Inputs(
        np.concatenate([each.sequences for each in inputs]),
        np.concatenate([each.facts for each in inputs]),
        np.concatenate([each.hints for each in inputs]),
    )
    return Lessons(
        Examples(tuple(evidence for part in parts for evidence in part.examples.evidence), joined),
        np.concatenate([part.main for part in parts]),
        np.concatenate([part.holds for part in parts]),
        np.concatenate([part.counties for part in parts]),
    )
