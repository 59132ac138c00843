"""Runs jobs off the GUI thread. A cancelled job's result never arrives."""

import time
from collections.abc import Callable
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mojiscope.engine.doors.running import Progress

Result = TypeVar("Result")
_REPORT_EVERY, _A_FRAME, _LONGEST_WAIT = 0.1, 0.04, 0.25


def do_nothing(*_: object) -> None:
    pass


class _CancelledError(BaseException):
    """No `except Exception` on the way up may swallow it."""


class Job:
    def __init__(self, title: str, patient: bool) -> None:
        self.title, self.patient = title, patient
        self.share: float | None = None
        self.cancelled = False


class Work(QObject):
    """One job at a time for each purpose: starting another cancels the last."""

    progressed = Signal()
    failed = Signal(object)
    _delivered = Signal(object)
    _resume_at, _is_window_busy = 0.0, False
    """For the jobs of every tab, since all share one GIL."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: dict[str, Job] = {}
        self.destroyed.connect(partial(_cancel_all, self._jobs))
        self._delivered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def shown(self) -> Job | None:
        """The newest job that has run long enough to be worth a progress bar."""
        return next(
            (job for job in reversed(self._jobs.values()) if job.title and job.share is not None), None
        )

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def give_way(self, frames: int = 1) -> None:
        """Jobs pause for a moment, so that painting need not share the GIL with them."""
        Work._resume_at = max(Work._resume_at, time.monotonic() + frames * _A_FRAME)
        if not Work._is_window_busy:  # on a slow machine, the moment may be over before the work is
            Work._is_window_busy = True
            QTimer.singleShot(0, Work._rest)

    def is_running(self, purpose: str) -> bool:
        return purpose in self._jobs

    def start(
        self,
        purpose: str,
        task: Callable[[Progress], Result],
        then: Callable[[Result], object],
        title: str = "",
        otherwise: Callable[[Exception], object] | None = None,
        patient: bool = False,
    ) -> None:
        """A `patient` job lets the window paint and the others finish: each thread slows the painting."""
        self.cancel(purpose)
        job = self._jobs[purpose] = Job(title, patient)
        reported = time.monotonic()

        def progress(done: int, total: int) -> None:
            nonlocal reported
            self._wait_for_turn(job)
            if time.monotonic() > reported + _REPORT_EVERY:
                job.share, reported = done / max(1, total), time.monotonic()
                self._delivered.emit((job, None, None, None))

        def run() -> None:
            try:
                if patient:
                    self._wait_for_turn(job)
                delivery: tuple[Any, Any] = then, task(progress)
            except _CancelledError:
                return
            except Exception as error:
                delivery = otherwise or self.failed.emit, error
            if not job.cancelled:
                self._delivered.emit((job, purpose, *delivery))

        Thread(target=run).start()

    def cancel(self, *purposes: str) -> None:
        """All of them, if none is named."""
        for purpose in purposes or list(self._jobs):
            if self.is_running(purpose):
                self.forget(purpose)
                self.progressed.emit()

    def forget(self, purpose: str) -> None:
        """Cancels without a signal, which is safe while widgets are being deleted."""
        if job := self._jobs.pop(purpose, None):
            job.cancelled = True

    def cancel_shown(self) -> None:
        for purpose in [purpose for purpose, job in self._jobs.items() if job is self.shown]:
            self.cancel(purpose)

    @staticmethod
    def _rest() -> None:
        Work._is_window_busy = False
        Work._resume_at = max(Work._resume_at, time.monotonic() + _A_FRAME)

    def _wait_for_turn(self, job: Job) -> None:
        while job.patient and not job.cancelled and not self._is_next(job):
            time.sleep(_A_FRAME)
        latest = time.monotonic() + _LONGEST_WAIT  # or endless scrolling would starve the job
        while (now := time.monotonic()) < latest and (Work._is_window_busy or now < Work._resume_at):
            time.sleep(_A_FRAME / 4)
        if job.cancelled:
            raise _CancelledError

    def _is_next(self, job: Job) -> bool:
        jobs = list(self._jobs.values())
        return jobs[:1] == [job] and all(other.patient for other in jobs)

    def _deliver(self, delivery: tuple[Job, str | None, Callable[[object], object], object]) -> None:
        job, purpose, receive, result = delivery
        if job.cancelled:
            return
        if purpose:
            self.give_way()
            del self._jobs[purpose]
            receive(result)
        self.progressed.emit()


def _cancel_all(jobs: dict[str, Job]) -> None:
    for job in jobs.values():
        job.cancelled = True
