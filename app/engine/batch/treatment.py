"""Treats many files, on all cores where that pays. No file's failure stops the others.

The command line and the window share this.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing.synchronize import Event
from queue import LifoQueue

from mojiscope.engine.batch.details import failure
from mojiscope.engine.batch.one_file import treat_file
from mojiscope.engine.batch.outcomes import Job, Outcome, Plan, Status
from mojiscope.engine.batch.stopping import on_stop
from mojiscope.engine.messages import files as say
from mojiscope.engine.messages.locales import speak, spoken
from mojiscope.engine.output.saving import remove_drafts
from mojiscope.engine.text.source import Progress, no_progress

WORTH_A_POOL = 300
"""In files. A worker takes about as long to start as this many small ones take to treat."""
_SPAWN = multiprocessing.get_context("spawn")
_stopped: Event
"""In a worker: set when the batch is given up."""


def treat_all(jobs: Sequence[Job], plan: Plan, progress: Progress = no_progress) -> Generator[Outcome]:
    """Outcomes in the order of the jobs. `progress` follows each file's bytes, except in a pool."""
    jobs = _sparing_originals(jobs)
    aliases = _aliases(jobs) if plan.in_place else {}
    own = [job for at, job in enumerate(jobs) if at not in aliases]
    is_small = len(own) < WORTH_A_POOL and not (len(own) > 1 and _total_size(own) > WORTH_A_POOL << 16)
    outcomes = (_contained(job, plan, progress) for job in own) if is_small else _in_workers(own, plan)
    try:
        for at in range(len(jobs)):
            yield aliases.get(at) or next(outcomes)
    finally:
        outcomes.close()


def _contained(job: Job, plan: Plan, progress: Progress) -> Outcome:
    try:
        return treat_file(job, plan, progress)
    except CancelledError:
        raise
    except Exception as error:
        return failure(job, error)


def _in_workers(jobs: Sequence[Job], plan: Plan) -> Generator[Outcome]:
    stopped, idle = _SPAWN.Event(), LifoQueue[_Worker]()
    workers = [_Worker(stopped) for _ in range(min(len(jobs), os.cpu_count() or 1))]
    for worker in workers:
        idle.put(worker)

    def treat(job: Job) -> Outcome:
        worker = idle.get()
        try:
            return worker.treat(job, plan)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(len(workers))
    try:
        yield from threads.map(treat, jobs)
    finally:
        stopped.set()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()


class _Worker:
    """A process with one file at a time. In a shared pool, one crash would end all the work in hand."""

    def __init__(self, stopped: Event) -> None:
        self._start = partial(ProcessPoolExecutor, 1, _SPAWN, _start_worker, (stopped, spoken().code))
        self._process: ProcessPoolExecutor | None = None
        self._id = 0

    def treat(self, job: Job, plan: Plan) -> Outcome:
        try:
            if not self._process:
                self._process = self._start()
                self._id = self._process.submit(os.getpid).result()
            return self._process.submit(_work, job, plan).result()
        except BrokenExecutor:
            self.close()
            with suppress(OSError):
                remove_drafts(job.target or job.entry.path, self._id)
            return failure(job, ValueError(say.WORKER_ENDED()))
        except Exception as error:  # such as an outcome that cannot be sent back
            return failure(job, error)

    def close(self) -> None:
        if self._process:
            self._process.shutdown()
        self._process = None


def _start_worker(stopped: Event, language: str) -> None:
    global _stopped
    _stopped = stopped
    speak(language)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    on_stop(sys.exit)


def _work(job: Job, plan: Plan) -> Outcome:
    def go_on(*_: int) -> None:
        if _stopped.is_set():
            raise CancelledError

    try:
        go_on()
        return _contained(job, plan, go_on)
    except SystemExit:  # the pool would hand it to the main process
        os._exit(1)


def _sparing_originals(jobs: Sequence[Job]) -> list[Job]:
    """One file's copy must not land on another file of the batch, even when copies may be replaced."""
    originals = {os.path.realpath(job.entry.path) for job in jobs if job.target and len(jobs) > 1}
    return [
        replace(job, entry=replace(job.entry, error=say.WOULD_REPLACE_ORIGINAL(path=job.target)))
        if job.target and os.path.realpath(job.target) in originals
        else job
        for job in jobs
    ]


def _aliases(jobs: Sequence[Job]) -> dict[int, Outcome]:
    """By their places, the jobs that lead through a link to another's file, which is written only once."""
    first: dict[str, Job] = {}
    aliases = {}
    for at, job in sorted(enumerate(jobs), key=lambda pair: os.path.islink(pair[1].entry.path)):  # noqa: PTH114
        other = first.setdefault(os.path.realpath(job.entry.path), job)
        if other is not job:
            aliases[at] = Outcome(job, Status.UNCHANGED, notes=(say.LINK_TO_ANOTHER(path=other.entry.path),))
    return aliases


def _total_size(jobs: Sequence[Job]) -> int:
    return sum(job.entry.path.stat().st_size for job in jobs if os.path.isfile(job.entry.path))
