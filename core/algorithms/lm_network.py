"""A back-propagation network trained by Levenberg-Marquardt (LMBP): tanh layers and a linear output."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from core.arrays import Floats
from core.progress import Tick

# One matrix per layer, inputs x outputs, with the biases as its last row.
Layers = list[Floats]

_FIRST_DAMPING = 0.01
_MOST_DAMPING = 1e8
_VALIDATION_SHARE = 0.15
_PATIENCE = 6


def random_layers(inputs: int, hidden: Sequence[int], rng: np.random.Generator) -> Layers:
    return [rng.normal(0, 0.5 / np.sqrt(fan), (fan + 1, width)) for fan, width in pairwise((inputs, *hidden, 1))]


def predict(layers: Layers, x: Floats) -> Floats:
    return _layer_inputs(layers, x)[-1] @ layers[-1][:, 0]


def jacobian(layers: Layers, x: Floats) -> Floats:
    """Sample x weight, with the layers' weights flattened one after another."""
    blocks, slope = [], np.ones((len(x), 1))
    for layer, inputs in zip(layers[::-1], _layer_inputs(layers, x)[::-1], strict=True):
        blocks.append((inputs[:, :, None] * slope[:, None, :]).reshape(len(x), -1))
        slope = slope @ layer[:-1].T * (1 - inputs[:, :-1] ** 2)
    return np.hstack(blocks[::-1])


def train(
    layers: Layers, x: Floats, y: Floats, iterations: int, goal: float, rng: np.random.Generator, tick: Tick
) -> Layers:
    """Stops at a mean squared error of `goal`, or when the error on some held-back samples stops falling.

    The network has about as many weights as a county has samples, and unchecked it would learn them by heart.
    """
    held, used = np.split(rng.permutation(len(x)), [max(1, round(_VALIDATION_SHARE * len(x)))])
    (x_held, y_held), (x, y) = (x[held], y[held]), (x[used], y[used])
    damping, best, best_error, best_iteration = _FIRST_DAMPING, layers, np.inf, 0
    for iteration in range(iterations):
        tick(iteration / iterations)
        layers, damping = _step(layers, x, y, damping)
        if (error := _error(layers, x_held, y_held)) < best_error:
            best, best_error, best_iteration = layers, error, iteration
        if _error(layers, x, y) <= goal or iteration - best_iteration >= _PATIENCE or damping > _MOST_DAMPING:
            break
    return best


def _step(layers: Layers, x: Floats, y: Floats, damping: float) -> tuple[Layers, float]:
    """Raise the damping until a step lowers the error."""
    slopes, residual = jacobian(layers, x), y - predict(layers, x)
    curvature, downhill = slopes.T @ slopes, slopes.T @ residual
    ends = np.cumsum([layer.size for layer in layers])[:-1]
    while damping <= _MOST_DAMPING:
        change = np.linalg.solve(curvature + damping * np.eye(len(curvature)), downhill)
        moved = [layer + part.reshape(layer.shape) for layer, part in zip(layers, np.split(change, ends), strict=True)]
        if _error(moved, x, y) < np.mean(residual**2):
            return moved, max(damping / 10, 1 / _MOST_DAMPING)
        damping *= 10
    return layers, damping


def _layer_inputs(layers: Layers, x: Floats) -> list[Floats]:
    ones = np.ones((len(x), 1))
    inputs = [np.hstack([x, ones])]
    for layer in layers[:-1]:
        inputs.append(np.hstack([np.tanh(inputs[-1] @ layer), ones]))
    return inputs


def _error(layers: Layers, x: Floats, y: Floats) -> float:
    return float(np.mean((predict(layers, x) - y) ** 2))
