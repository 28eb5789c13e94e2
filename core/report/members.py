"""The analyses that the report is composed from."""

from typing import Any

from core.analyses.customers.record import CUSTOMERS
from core.analyses.loss.record import LOSS
from core.analyses.reservoir.record import RESERVOIR
from core.analyses.trend.record import TREND
from core.analyses.voltage.record import VOLTAGE
from core.analysis import Analysis

MEMBERS: tuple[Analysis[Any], ...] = (LOSS, VOLTAGE, TREND, CUSTOMERS, RESERVOIR)
