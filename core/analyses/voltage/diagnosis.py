"""Why one 台区 is low: what the search for causes hands back."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from math import nan

MODEL_KIND = "voltage"


class Cause(StrEnum):
    """Arrays over causes are in this order."""

    OUTLET = "出口电压低"
    REACTIVE = "无功补偿不足"
    IMBALANCE = "三相不平衡"
    OVERLOAD = "配变重过载"
    CAPACITY = "户均容量小"
    RADIUS = "供电半径大"
    TRUNK = "线径细"


class Method(StrEnum):
    """What names the main cause."""

    BOTH = "证据与网络结合"
    EVIDENCE = "仅物理证据"
    NETWORK = "仅神经网络"


@dataclass(frozen=True)
class Finding:
    """The evidence for one cause.

    In the order of Cause, `measured` and `limit` are: the no-load source voltage (V), the power factor, the
    imbalance (%), the sustained loading (%), kVA a household, the radius (m) and the trunk (mm²).
    """

    holds: bool | None  # None when the data to judge it is lacking
    measured: float = nan
    limit: float = nan
    gain_v: float = nan  # how far mending it lifts the low readings, on average
    probability: float = nan  # that it is the main cause


@dataclass(frozen=True)
class Drops:
    """Where the volts went, as means over the low readings. NaN is unknown.

    source_v - transformer_v - line_v = low_v.
    """

    low_v: float = nan
    source_v: float = nan  # at no load
    transformer_v: float = nan
    line_v: float = nan
    line_imbalance_v: float = nan  # the part of line_v that is due to imbalance
    line_reactive_v: float = nan  # and to reactive power


@dataclass(frozen=True)
class Diagnosis:
    main: Cause | None  # None when the data supports no cause
    confidence: float  # 0 to 1
    findings: Mapping[Cause, Finding]  # all seven
    drops: Drops

    @property
    def others(self) -> tuple[Cause, ...]:
        """The further causes that hold."""
        return tuple(cause for cause, finding in self.findings.items() if finding.holds and cause is not self.main)
