"""Progress reports and cancelling for long jobs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from threading import Event

# What algorithms take: call it with the fraction done. It raises to cancel. A Progress is one.
Tick = Callable[[float], None]


class Cancelled(Exception):
    """The user stopped the job."""


@dataclass(frozen=True)
class Point:
    """One point of a live chart, such as a training loss."""

    series: str
    x: float
    y: float
    x_label: str = ""
    y_label: str = ""


def _ignore(*_: object) -> None:
    return None


@dataclass(frozen=True)
class Progress:
    """Reports a fraction of one range of the whole job. Every call is also a chance to cancel.

    Jobs call it at least twice a second. `Progress()` reports to nobody.
    """

    on_report: Callable[[float, str], None] = _ignore
    on_point: Callable[[Point], None] = _ignore
    stop: Event = field(default_factory=Event)
    start: float = 0.0
    end: float = 1.0
    stage: str = ""

    def __call__(self, fraction: float, stage: str = "") -> None:
        self.check()
        self.on_report(self._whole(fraction), stage or self.stage)

    def part(self, start: float, end: float, stage: str = "") -> "Progress":
        """Announce a step that covers `start` to `end` of this range, and return its own Progress."""
        self(start, stage)
        return replace(self, start=self._whole(start), end=self._whole(end), stage=stage or self.stage)

    def parts(self, weights: Sequence[float]) -> Iterator["Progress"]:
        """This range cut into consecutive steps, in proportion to their weights."""
        total, done = sum(weights) or 1.0, 0.0
        for weight in weights:
            yield self.part(done / total, (done + weight) / total)
            done += weight

    def plot(self, point: Point) -> None:
        self.check()
        self.on_point(point)

    def check(self) -> None:
        if self.stop.is_set():
            raise Cancelled

    def _whole(self, fraction: float) -> float:
        return self.start + (self.end - self.start) * min(max(fraction, 0.0), 1.0)
