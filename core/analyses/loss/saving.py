"""An Estimator as a saved Model, and back."""

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from core.algorithms.gap_filling import GapFiller
from core.algorithms.kernel_ridge import KernelRidge
from core.algorithms.robust import Scaler
from core.analyses.loss.band import Band, DailyLaw
from core.analyses.loss.estimator import Estimator
from core.analyses.loss.grouping import Grouping
from core.analyses.loss.names import MODEL_KIND
from core.analyses.loss.physics import PhysicalModel, TermSpace
from core.analyses.loss.rivals import ClusteredModel, LinearModel, Networks
from core.analyses.loss.samples import Samples
from core.arrays import Array
from core.model import Model
from core.problems import refusal

# Raise it when a part's fields or a term's definition change.
VERSION = 1
# The only classes that a file can ask for.
_PARTS = (
    Estimator, PhysicalModel, TermSpace, GapFiller, KernelRidge, LinearModel, Scaler, ClusteredModel, Grouping,
    Networks, Band, DailyLaw,
)  # fmt: skip


def to_model(estimator: Estimator, trained_on: str) -> Model:
    arrays: dict[str, Array] = {}

    def packed(value: Any) -> Any:
        if is_dataclass(value):
            return {
                "part": type(value).__name__,
                "fields": {f.name: packed(getattr(value, f.name)) for f in fields(value)},
            }
        if isinstance(value, np.ndarray):
            arrays[name := str(len(arrays))] = value
            return {"array": name}
        return [packed(item) for item in value] if isinstance(value, tuple) else value

    info = {"trained_on": trained_on, "estimator": packed(estimator)}
    return Model(MODEL_KIND, VERSION, arrays, info)


def from_model(model: Model) -> tuple[Estimator, str]:
    """The estimator, and a description of what it was trained on."""
    if model.version != VERSION:
        raise refusal("线损模型由其他版本的程序保存", "请用本版本重新分析并保存模型", file=model.name)
    parts = {part.__name__: part for part in _PARTS}

    def unpacked(value: Any) -> Any:
        match value:
            case {"array": name}:
                return model.arrays[name]
            case {"part": name, "fields": values}:
                return parts[name](**{field: unpacked(item) for field, item in values.items()})
        return tuple(map(unpacked, value)) if isinstance(value, list) else value

    try:
        estimator = unpacked(model.info["estimator"])
        # Parts that do not fit together show only when they are used.
        nothing = pd.DataFrame(index=[0])
        estimator.estimate(Samples(nothing, nothing, np.zeros(1)))
        return estimator, str(model.info["trained_on"])
    except (KeyError, TypeError, ValueError, AttributeError, IndexError) as error:
        raise refusal("线损模型的内容不完整", "请重新保存或换一个模型", file=model.name) from error
