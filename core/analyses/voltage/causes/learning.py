"""The network as a Model: the shipped one, training another, and its predictions."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from core.algorithms.multitask.preload import preload_torch
from core.algorithms.multitask.settings import Architecture, Settings
from core.analyses.voltage.causes.examples import Examples
from core.analyses.voltage.diagnosis import MODEL_KIND, Cause
from core.arrays import Floats, Ints
from core.files import RESOURCES
from core.model import SUFFIX, Model, load_model
from core.problems import InputError, refusal
from core.progress import Tick

if TYPE_CHECKING:
    from core.algorithms.multitask.network import Weights

# Raise it when examples.py changes what the network reads, or the network its layers.
MODEL_VERSION = 1
SHIPPED = RESOURCES / "models" / f"voltage_causes{SUFFIX}"
MOST_LAYERS, MOST_HIDDEN, MOST_PATCH = 16, 1024, 96


@cache
def shipped_model() -> Model:
    """Trained on simulated counties by tools/train_voltage.py."""
    return load_model(SHIPPED)


def fit(
    examples: Examples,
    main: Ints,
    holds: Floats,
    settings: Settings,
    start: Model | None,
    on_epoch: Callable[[int, float, float], None],
    tick: Tick,
    groups: Ints | None = None,
) -> Model:
    """Train a network, or fine-tune `start`, which then sets the architecture and its sizes.

    `holds` is example x cause: 1, 0 or NaN. Examples of one group (by default each is its own) stay on one side of
    the split for early stopping.
    """
    preload_torch(tick, training=True)
    from core.algorithms.multitask.training import Labels, train

    labels = Labels(main, holds, np.arange(len(main)) if groups is None else groups)
    weights = train(examples.inputs, labels, settings, _weights(start, examples) if start else None, on_epoch, tick)
    if not all(np.isfinite(array).all() for array in weights.arrays.values()):
        raise refusal("训练没有收敛", "请调小学习率后重试")
    return Model(MODEL_KIND, MODEL_VERSION, weights.arrays, {"shape": asdict(weights.shape), "examples": len(main)})


def network_probabilities(examples: Examples, model: Model, with_evidence: bool, tick: Tick) -> Floats:
    """Example x cause: that it is the main one."""
    preload_torch(tick)
    from core.algorithms.multitask.network import predict

    return predict(_weights(model, examples), examples.inputs, with_evidence, tick)[0]


def _weights(model: Model, examples: Examples) -> "Weights":
    from core.algorithms.multitask.network import Shape, Weights, restore

    if model.kind != MODEL_KIND:
        raise refusal("这不是低电压成因模型", "请换一个模型，或使用自带的模型", file=model.name)
    if model.version != MODEL_VERSION:
        raise refusal("成因模型的版本与本程序不符", "请用本程序重新训练，或使用自带的模型", file=model.name)
    try:
        stated = model.info["shape"]
        shape = Shape(**{**stated, "architecture": Architecture(stated["architecture"])})
        sizes = ((shape.layers, MOST_LAYERS), (shape.hidden, MOST_HIDDEN), (shape.patch, MOST_PATCH))
        if shape.classes != len(Cause) or not all(1 <= size <= most for size, most in sizes):
            raise _damaged(model)
        if not all(np.isfinite(array).all() for array in model.arrays.values()):
            raise _damaged(model)
        weights = Weights(shape, model.arrays)
        restore(weights, examples.inputs)
    except (KeyError, TypeError, ValueError) as error:
        raise _damaged(model) from error
    return weights


def _damaged(model: Model) -> InputError:
    return refusal("成因模型已损坏，内容与网络结构不符", "请重新训练，或使用自带的模型", file=model.name)
