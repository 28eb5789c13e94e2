"""A shared sequence encoder, a binary head for each class, and a main head that fuses their features.

After 基于多任务辅助学习的全景感知低电压监测技术及应用, section 2.1.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from core.algorithms.multitask.settings import Architecture, Inputs
from core.arrays import Floats
from core.progress import Tick

TASK_FEATURES = 16
SHARED_FEATURES = 128
# Multiplications in one pass, which is about a tenth of a second's work: the longest wait for a cancel.
WORK_PER_PASS = 1_500_000_000
_RECURRENT = {
    Architecture.BIGRU: (nn.GRU, True),
    Architecture.GRU: (nn.GRU, False),
    Architecture.BILSTM: (nn.LSTM, True),
    Architecture.LSTM: (nn.LSTM, False),
    Architecture.RNN: (nn.RNN, False),
}


@dataclass(frozen=True)
class Shape:
    architecture: Architecture
    layers: int
    hidden: int
    patch: int
    classes: int
    fused: bool  # False is the ablation: the main head sees no auxiliary features


@dataclass(frozen=True, eq=False)
class Weights:
    shape: Shape
    arrays: Mapping[str, Floats]


class _Convolution(nn.Module):
    def __init__(self, channels: int, hidden: int, layers: int) -> None:
        super().__init__()
        sizes = [channels] + [hidden] * (layers - 1)
        self.stack = nn.Sequential(
            *(part for size in sizes for part in (nn.Conv1d(size, hidden, 3, padding=1), nn.ReLU()))
        )

    def forward(self, steps: Tensor) -> tuple[Tensor, None]:
        return self.stack(steps.transpose(1, 2)).transpose(1, 2), None


class Network(nn.Module):
    def __init__(self, shape: Shape, inputs: Inputs) -> None:
        super().__init__()
        self.shape = shape
        channels, width = inputs.sequences.shape[2] * shape.patch, shape.hidden
        self.encoder: nn.Module
        if shape.architecture is Architecture.CNN:
            self.encoder = _Convolution(channels, shape.hidden, shape.layers)
        else:
            kind, both_ways = _RECURRENT[shape.architecture]
            self.encoder = kind(channels, shape.hidden, shape.layers, batch_first=True, bidirectional=both_ways)
            width *= 1 + both_ways
        # A narrow summary keeps the curves' many readings from drowning the few facts.
        self.summary = nn.Sequential(nn.Linear(width, 2 * TASK_FEATURES), nn.SiLU(), nn.Dropout(0.2))
        features = 2 * TASK_FEATURES + inputs.facts.shape[1] + inputs.hints.shape[1] + 1
        self.shared = nn.Sequential(nn.Linear(features, SHARED_FEATURES), nn.SiLU())
        task_features = shape.classes * TASK_FEATURES
        self.tasks = nn.Sequential(nn.Linear(SHARED_FEATURES, task_features), nn.SiLU())
        self.task_heads = nn.Conv1d(task_features, shape.classes, 1, groups=shape.classes)
        fused = SHARED_FEATURES + shape.fused * task_features
        self.main_head = nn.Sequential(nn.Linear(fused, 64), nn.SiLU(), nn.Linear(64, shape.classes))
        steps = -(-inputs.sequences.shape[1] // shape.patch)
        self.rows_per_pass = max(1, WORK_PER_PASS // (steps * sum(map(torch.numel, self.encoder.parameters()))))

    def forward(self, inputs: Inputs, hinted: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of the main task and of the binary ones. `hinted` is a column of 1 and 0."""
        sequences = torch.from_numpy(inputs.sequences)
        padded = nn.functional.pad(sequences, (0, 0, 0, -sequences.shape[1] % self.shape.patch))
        states = self.encoder(padded.reshape(len(inputs), -1, sequences.shape[2] * self.shape.patch))[0]
        facts, hints = torch.from_numpy(inputs.facts), torch.from_numpy(inputs.hints) * hinted
        shared = self.shared(torch.cat([self.summary(states.mean(dim=1)), facts, hints, hinted], dim=1))
        tasks = self.tasks(shared)
        main = self.main_head(torch.cat([shared, tasks], dim=1) if self.shape.fused else shared)
        return main, self.task_heads(tasks[:, :, None])[:, :, 0]

    def passes(self, count: int) -> Iterator[slice]:
        return (slice(start, min(start + self.rows_per_pass, count)) for start in range(0, count, self.rows_per_pass))

    def weights(self) -> Weights:
        return Weights(self.shape, {name: value.numpy().copy() for name, value in self.state_dict().items()})


def restore(weights: Weights, inputs: Inputs) -> Network:
    """Raises ValueError if the arrays are not those of such a network."""
    # On the meta device nothing is allocated or drawn, whatever sizes a file claims.
    with torch.device("meta"):
        network = Network(weights.shape, inputs)
    arrays = {name: torch.tensor(array, dtype=torch.float32) for name, array in weights.arrays.items()}
    try:
        network.load_state_dict(arrays, assign=True)
    except RuntimeError as error:
        raise ValueError("the weights do not fit the network") from error
    return network


@contextmanager
def one_thread() -> Iterator[None]:
    """Matrices this small gain nothing from more, and on busy cores two threads ran at a third of the speed."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def predict(weights: Weights, inputs: Inputs, hinted: bool, tick: Tick) -> tuple[Floats, Floats]:
    """Probabilities, example x class: that it is the main one, and that it holds at all."""
    network = restore(weights, inputs).eval()
    main, holds = np.empty((2, len(inputs), weights.shape.classes))
    with one_thread(), torch.inference_mode():
        for rows in network.passes(len(inputs)):
            tick(rows.start / len(inputs))
            logits = network(inputs.take(rows), torch.full((rows.stop - rows.start, 1), float(hinted)))
            main[rows], holds[rows] = logits[0].softmax(dim=1).numpy(), logits[1].sigmoid().numpy()
    return main, holds
