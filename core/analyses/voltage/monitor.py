"""Monitoring: every meter and transformer against the limits, before any search for causes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.algorithms.spans import Spans
from core.analyses.voltage.areas import Areas, find_areas
from core.analyses.voltage.limits import Limits
from core.analyses.voltage.loads import Loads, scan_loads
from core.analyses.voltage.meters import Meters, scan_meters
from core.arrays import Ints
from core.progress import Progress
from core.tables import Tables


@dataclass(frozen=True, eq=False)
class Survey:
    tables: Tables
    limits: Limits
    areas: Areas
    meters: Meters
    loads: Loads

    @cached_property
    def low_spans(self) -> Spans:
        """When each 台区 had low voltage anywhere: at its outlet or at any customer."""
        return self.meters.low.spans.regroup(self.meters.areas).merged()

    @cached_property
    def low_rows(self) -> Ints:
        """The low 台区, as ascending rows of `areas`."""
        return np.unique(self.low_spans.groups)


def monitor(tables: Tables, limits: Limits, progress: Progress) -> Survey:
    areas = find_areas(tables)
    meters = scan_meters(tables, areas, limits, progress.part(0.0, 0.5, "查找电压越限"))
    loads = scan_loads(tables, areas, limits, progress.part(0.5, 1.0, "计算负载率和三相不平衡度"))
    return Survey(tables, limits, areas, meters, loads)
