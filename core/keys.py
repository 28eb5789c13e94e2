"""What a row, point or cell stands for. Clicking it asks the analysis for that thing's detail."""

from dataclasses import dataclass

# Kinds that several analyses share; each has one part, the ID or name. Analyses add kinds of their own.
AREA = "area"
CUSTOMER = "customer"
STATION = "station"
FEEDER = "feeder"


@dataclass(frozen=True)
class Key:
    kind: str
    parts: tuple[str, ...]
