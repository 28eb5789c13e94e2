"""Tariff periods, typed as "10-12" or "8:30-11:30"."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from core.arrays import Bools

DAY_MINUTES = 24 * 60
_TIME = r"(\d{1,2})(?::([0-5]\d))?[点时]?"
_SPAN = re.compile(rf"{_TIME}[-~–—至到]+(?:次日)?{_TIME}")


def minutes_in(spans: Sequence[str]) -> Bools:
    """Which minutes of the day the spans cover. One that ends before it starts crosses midnight."""
    covered = np.zeros(DAY_MINUTES, bool)
    for span in spans:
        match = _SPAN.fullmatch(unicodedata.normalize("NFKC", span).replace(" ", ""))
        if not match:
            raise ValueError(f"看不懂时段“{span}”，请写成“10-12”或“8:30-11:30”，多段用分号隔开")
        start_h, start_min, end_h, end_min = (int(part or 0) for part in match.groups())
        start, end = start_h * 60 + start_min, end_h * 60 + end_min
        if max(start, end) > DAY_MINUTES or (end - start) % DAY_MINUTES == 0:
            raise ValueError(f"时段“{span}”的起止应在 0 到 24 点之间，且不能相同或占满全天")
        covered[(start + np.arange((end - start) % DAY_MINUTES)) % DAY_MINUTES] = True
    return covered
