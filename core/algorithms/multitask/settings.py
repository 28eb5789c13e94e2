"""What the multi-task network reads, how it is built and how it is trained."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from core.arrays import Floats, Ints


class Architecture(StrEnum):
    BIGRU = "BiGRU"
    GRU = "GRU"
    LSTM = "LSTM"
    BILSTM = "BiLSTM"
    CNN = "CNN"
    RNN = "RNN"


@dataclass(frozen=True)
class Settings:
    architecture: Architecture = Architecture.BIGRU
    layers: int = 1
    hidden: int = 32
    patch: int = 8  # readings folded into one step; 1 is unpatched
    epochs: int = 60
    patience: int = 10  # epochs without a better validation loss before stopping; 0 never stops early
    learning_rate: float = 0.002
    batch_size: int = 128
    main_weight: float = 0.9
    auxiliary_weights: tuple[float, ...] = (0.1 / 7,) * 7  # one for each class; all 0 switches those tasks off
    hint_share: float = 0.7  # of the examples that are shown their hints in training
    validation_share: float = 0.15
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Inputs:
    """float32 and finite, with a row per example."""

    sequences: Floats  # example x step x channel
    facts: Floats  # example x feature
    hints: Floats  # further features that the network also learns to do without

    def __len__(self) -> int:
        return len(self.facts)

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(self.sequences[rows], self.facts[rows], self.hints[rows])
