"""The analyses, in the order that the window lists them."""

from typing import Any

from core.analysis import Analysis

ANALYSES: tuple[Analysis[Any], ...] = ()
