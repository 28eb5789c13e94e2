"""Runs one job at a time off the window's thread."""

import time
from collections.abc import Callable
from threading import Event
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QObject, QThread, Signal, Slot

from core.logs import log, report_unexpected
from core.problems import InputError
from core.progress import Cancelled, Point, Progress

T = TypeVar("T")
_REPORT_EVERY_S = 0.05


class _Job(QThread):
    reported = Signal(float, str)
    plotted = Signal(object)

    def __init__(self, work: Callable[[Progress], Any], then: Callable[[Any], object]) -> None:
        super().__init__()
        self.work, self.then = work, then
        self.stop = Event()
        self.value: Any = None
        self.failure: str | None = None
        self._reported_at, self._stage = 0.0, ""
        # The compiler behind numba recurses deeper than a thread's default stack allows on Windows.
        self.setStackSize(16 * 2**20)

    def run(self) -> None:
        try:
            self.value = self.work(Progress(self._report, self.plotted.emit, self.stop))
        except Cancelled:
            log.info("Cancelled")
        except InputError as error:
            self.failure = str(error)
        except Exception as error:
            self.failure = report_unexpected(error)

    def _report(self, fraction: float, stage: str) -> None:
        if stage != self._stage or time.monotonic() - self._reported_at > _REPORT_EVERY_S:
            self._reported_at, self._stage = time.monotonic(), stage
            self.reported.emit(fraction, stage)


class Worker(QObject):
    """A cancelled job is disowned at once and left to wind down, so its result can never land."""

    busy_changed = Signal(bool)
    progressed = Signal(float, str)
    plotted = Signal(Point)
    failed = Signal(str)

    # Qt aborts if a running thread is destroyed, so jobs outlive the widgets that started them.
    _alive: ClassVar[list[_Job]] = []

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._job: _Job | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, work: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        """Run `work`, in place of any running job, and hand its value to `then` on the window's thread."""
        if self._job is not None:
            self._job.stop.set()
        self._job = job = _Job(work, then)
        job.reported.connect(self._on_report)
        job.plotted.connect(self._on_point)
        job.finished.connect(self._on_finished)
        Worker._alive[:] = [*(other for other in Worker._alive if not other.wait(0)), job]
        job.start()
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        if self._job is not None:
            self._job.stop.set()
            self._job = None
            self.busy_changed.emit(False)

    @classmethod
    def stop_all(cls) -> None:
        """Cancel every job and wait for its thread."""
        for job in cls._alive:
            job.stop.set()
        while cls._alive:
            cls._alive.pop().wait()

    @classmethod
    def any_running(cls) -> bool:
        return any(job.isRunning() for job in cls._alive)

    @Slot(float, str)
    def _on_report(self, fraction: float, stage: str) -> None:
        if self._job is not None and self.sender() is self._job:
            self.progressed.emit(fraction, stage)

    @Slot(object)
    def _on_point(self, point: Point) -> None:
        if self._job is not None and self.sender() is self._job:
            self.plotted.emit(point)

    @Slot()
    def _on_finished(self) -> None:
        job = self._job
        if job is None or self.sender() is not job:
            return
        self._job = None
        # The finished thread stays listed until the next job; it must not keep a county's data with it.
        value, then = job.value, job.then
        del job.value, job.work, job.then
        self.busy_changed.emit(False)
        if job.failure is not None:
            self.failed.emit(job.failure)
        elif not job.stop.is_set():
            then(value)
