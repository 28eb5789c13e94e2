"""Training and fine-tuning of the multi-task network."""

from collections.abc import Callable
from dataclasses import dataclass
from math import cos, inf, nan, pi

import numpy as np
import torch
from torch import Tensor, nn

from core.algorithms.multitask.network import Network, Shape, Weights, one_thread, restore
from core.algorithms.multitask.settings import Inputs, Settings
from core.arrays import Floats, Ints
from core.progress import Tick

# Called with the epoch, from 1, and its training and validation losses.
OnEpoch = Callable[[int, float, float], None]
WEIGHT_DECAY = 0.02


@dataclass(frozen=True, eq=False)
class Labels:
    main: Ints
    holds: Floats  # example x class: 1, 0, or NaN where not known
    groups: Ints  # examples of one group are never split between training and validation


class _Objective:
    """Each example's loss: the main task's cross-entropy and the binary tasks', weighted."""

    def __init__(self, inputs: Inputs, labels: Labels, settings: Settings) -> None:
        self.inputs = inputs
        self.main = torch.tensor(labels.main, dtype=torch.int64)
        self.holds = torch.tensor(np.nan_to_num(labels.holds), dtype=torch.float32)
        known = ~np.isnan(labels.holds)
        self.task_weights = torch.tensor(known * np.array(settings.auxiliary_weights), dtype=torch.float32)
        # Rare classes count for more, but by a root: full balancing would inflate their probabilities.
        rarity = np.bincount(labels.main)[labels.main] ** -0.5
        self.main_weights = torch.tensor(settings.main_weight * rarity / rarity.mean(), dtype=torch.float32)

    def total(self, network: Network, rows: Ints, hinted: Tensor) -> Tensor:
        main, tasks = network(self.inputs.take(rows), hinted)
        chosen = torch.from_numpy(rows)
        main_loss = nn.functional.cross_entropy(main, self.main[chosen], reduction="none") @ self.main_weights[chosen]
        return main_loss + nn.functional.binary_cross_entropy_with_logits(
            tasks, self.holds[chosen], self.task_weights[chosen], reduction="sum"
        )


def train(
    inputs: Inputs, labels: Labels, settings: Settings, start: Weights | None, on_epoch: OnEpoch, tick: Tick
) -> Weights:
    """With patience, the weights of the best epoch; without, of the last. `start` brings its own shape."""
    rng = np.random.default_rng(settings.seed)
    training, validation = split_groups(labels.groups, settings.validation_share, rng)
    objective = _Objective(inputs, labels, settings)
    with one_thread(), torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        network = restore(start, inputs) if start else Network(_shape(settings, labels), inputs)
        optimiser = torch.optim.AdamW(
            network.parameters(), settings.learning_rate, weight_decay=WEIGHT_DECAY, fused=True
        )
        validation_hinted = _draw_hinted(len(validation), settings)
        best, best_epoch = network.weights(), 0
        # Fine-tuning that never improves on its start returns the start.
        best_loss = _validate(network, objective, validation, validation_hinted, tick, 0.0) if start else inf
        for epoch in range(1, settings.epochs + 1):
            optimiser.param_groups[0]["lr"] = settings.learning_rate * (1 + cos(pi * (epoch - 1) / settings.epochs)) / 2
            order, total = rng.permutation(training), 0.0
            network.train()
            for first in range(0, len(order), settings.batch_size):
                done = (epoch - 1 + first / len(order)) / settings.epochs
                batch = order[first : first + settings.batch_size]
                optimiser.zero_grad()
                for rows in network.passes(len(batch)):
                    tick(done)
                    loss = objective.total(network, batch[rows], _draw_hinted(len(batch[rows]), settings))
                    (loss / len(batch)).backward()
                    total += loss.item()
                nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
                optimiser.step()
            validation_loss = _validate(
                network, objective, validation, validation_hinted, tick, epoch / settings.epochs
            )
            on_epoch(epoch, total / len(order), validation_loss)
            if not settings.patience or not len(validation) or validation_loss < best_loss:
                best, best_epoch, best_loss = network.weights(), epoch, validation_loss
            elif epoch - best_epoch >= settings.patience:
                break
    return best


def split_groups(groups: Ints, share: float, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Rows to train on, of which there is at least one group, and rows held back."""
    names = np.unique(groups)
    held = np.isin(groups, rng.permutation(names)[: min(int(np.ceil(share * len(names))), len(names) - 1)])
    return np.flatnonzero(~held), np.flatnonzero(held)


def _shape(settings: Settings, labels: Labels) -> Shape:
    classes, fused = labels.holds.shape[1], any(settings.auxiliary_weights)
    return Shape(settings.architecture, settings.layers, settings.hidden, settings.patch, classes, fused)


def _draw_hinted(count: int, settings: Settings) -> Tensor:
    return (torch.rand(count, 1) < settings.hint_share).float()


def _validate(network: Network, objective: _Objective, rows: Ints, hinted: Tensor, tick: Tick, done: float) -> float:
    network.eval()
    total = 0.0
    with torch.no_grad():
        for part in network.passes(len(rows)):
            tick(done)
            total += objective.total(network, rows[part], hinted[part]).item()
    return total / len(rows) if len(rows) else nan
