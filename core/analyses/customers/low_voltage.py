"""Which of the customers had a low-voltage event."""

from collections.abc import Mapping

import numpy as np

from core.analyses.customers.features import Detail, Usage
from core.arrays import Ints
from core.progress import Progress
from core.tables import Tables

UNWATCHED, NOT_LOW, LOW = range(3)
VoltageStates = Mapping[Detail, Ints]


def voltage_states(tables: Tables, usages: Mapping[Detail, Usage], progress: Progress) -> VoltageStates:
    return {detail: np.zeros(len(usage.ids), int) for detail, usage in usages.items()}
