"""The analyses, in the order that the window lists them."""

from typing import Any

from core.analyses.customers.record import CUSTOMERS
from core.analyses.loss.record import LOSS
from core.analyses.reservoir.record import RESERVOIR
from core.analyses.trend.record import TREND
from core.analyses.voltage.record import VOLTAGE, VOLTAGE_TRAIN
from core.analysis import Analysis
from core.report.record import REPORT

ANALYSES: tuple[Analysis[Any], ...] = (REPORT, LOSS, VOLTAGE, TREND, CUSTOMERS, RESERVOIR, VOLTAGE_TRAIN)
