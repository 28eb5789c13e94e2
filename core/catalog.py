"""The analyses, in the order that the window lists them."""

from typing import Any

from core.analyses.customers.record import CUSTOMERS
from core.analyses.reservoir.record import RESERVOIR
from core.analysis import Analysis

ANALYSES: tuple[Analysis[Any], ...] = (CUSTOMERS, RESERVOIR)
