"""Which of the customers had a low-voltage event."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.analyses.customers.features import Detail, Usage
from core.arrays import Ints
from core.measures.voltages import low_customers
from core.progress import Progress
from core.tables import Tables

UNWATCHED, NOT_LOW, LOW = range(3)
VoltageStates = Mapping[Detail, Ints]


def voltage_states(tables: Tables, usages: Mapping[Detail, Usage], progress: Progress) -> VoltageStates:
    """By the standard limits, as in the low-voltage analysis. A customer with no voltage curve is not "not low"."""
    ids, is_low = low_customers(tables, progress)
    watched = pd.Index(ids, dtype=object)
    states = np.append(np.where(is_low, LOW, NOT_LOW), UNWATCHED)
    return {detail: states[watched.get_indexer(pd.Index(usage.ids, dtype=object))] for detail, usage in usages.items()}
