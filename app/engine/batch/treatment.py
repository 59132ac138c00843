"""Treats many files, on all cores where that pays. No file's failure stops the others.

The command line and the window share this.
"""

import multiprocessing
import os
import pickle
import signal
import sys
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from multiprocessing.connection import Connection
from multiprocessing.context import SpawnProcess
from multiprocessing.synchronize import Event
from queue import LifoQueue

from mojiscope.engine.batch.albums import Albums, folder_of, sharing_recipes
from mojiscope.engine.batch.details import failure
from mojiscope.engine.batch.one_file import treat_file, treat_sister
from mojiscope.engine.batch.outcomes import Job, Outcome, Plan, Status
from mojiscope.engine.batch.stopping import on_stop
from mojiscope.engine.containers.tables.dbase.sisters import table_of
from mojiscope.engine.messages import files as say
from mojiscope.engine.messages.locales import speak, spoken
from mojiscope.engine.output.saving import remove_drafts
from mojiscope.engine.text.source import Progress, no_progress

WORTH_A_POOL = 300
"""In files. A worker takes about as long to start as this many small ones take to treat."""
_SPAWN = multiprocessing.get_context("spawn")


def treat_all(jobs: Sequence[Job], plan: Plan, progress: Progress = no_progress) -> Generator[Outcome]:
    """Outcomes in the order of the jobs. `progress` follows each file's bytes, except in a pool."""
    jobs, leaders = _sparing_originals(sharing_recipes(jobs)), _leaders(jobs)
    if not plan.options:  # then each is examined alone, and a .shp does not stand for its table
        jobs = [_unnamed(job) if at in leaders else job for at, job in enumerate(jobs)]
        leaders = {}
    aliases = _aliases(jobs) if plan.in_place else {}
    places = [at for at in range(len(jobs)) if at not in aliases and at not in leaders]
    own, albums, led = [jobs[at] for at in places], Albums(), set(leaders.values())
    is_small = len(own) < WORTH_A_POOL and not (len(own) > 1 and _total_size(own) > WORTH_A_POOL << 16)
    outcomes = (
        (_contained(job, plan, progress, albums) for job in own) if is_small else _in_workers(own, plan)
    )
    done, coming = dict(aliases), zip(places, outcomes, strict=True)
    try:
        for at, job in enumerate(jobs):
            while leaders.get(at, at) not in done:  # a sister may be listed before its table
                done.update([next(coming)])
            if at in leaders:
                yield treat_sister(job, plan, done[leaders[at]])
            else:
                yield done[at] if at in led else done.pop(at)
    finally:
        outcomes.close()


def _leaders(jobs: Sequence[Job]) -> dict[int, int]:
    """By the places of the jobs that are sisters of another's table, that one's place."""
    tables = {job.entry.path: at for at, job in enumerate(jobs) if job.entry.path.suffix.lower() == ".dbf"}
    found = ((at, table_of(job.entry.path)) for at, job in enumerate(jobs) if tables)
    return {at: tables[table] for at, table in found if table and table in tables}


def _unnamed(job: Job) -> Job:
    return replace(job, entry=replace(job.entry, is_named=False))


def _chunks(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    """A folder's tracks stay together, or one worker would read those that another is replacing."""
    size, chunk = 1 + min(31, len(jobs) // 64), list[Job]()
    last_tracks = {folder: at for at, job in enumerate(jobs) if (folder := folder_of(job))}
    reach = 0
    for at, job in enumerate(jobs):
        chunk.append(job)
        reach = max(reach, last_tracks[folder] if (folder := folder_of(job)) else at)
        if (len(chunk) >= size and at >= reach) or at == len(jobs) - 1:
            yield chunk
            chunk = []


def _contained(job: Job, plan: Plan, progress: Progress, albums: Albums) -> Outcome:
    try:
        return treat_file(job, plan, progress, albums=albums)
    except CancelledError:
        raise
    except Exception as error:
        return failure(job, error)


def _in_workers(jobs: Sequence[Job], plan: Plan) -> Generator[Outcome]:
    stopped, idle = _SPAWN.Event(), LifoQueue[_Worker]()
    workers = [_Worker(plan, stopped) for _ in range(min(len(jobs), os.cpu_count() or 1))]
    for worker in workers:
        idle.put(worker)

    def treat(chunk: Sequence[Job]) -> list[Outcome]:
        worker, outcomes = idle.get(), list[Outcome]()
        try:
            while len(outcomes) < len(chunk) and not stopped.is_set():
                outcomes += worker.treat(chunk[len(outcomes) :])
        finally:
            idle.put(worker)
        return outcomes

    threads = ThreadPoolExecutor(len(workers))
    try:
        for outcomes in threads.map(treat, _chunks(jobs)):
            yield from outcomes
    finally:
        stopped.set()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()


class _Worker:
    """A process that tells of each file as it ends. In a shared pool, one crash would end all the work."""

    def __init__(self, plan: Plan, stopped: Event) -> None:
        self._arguments = plan, stopped, spoken().code
        self._running: tuple[SpawnProcess, Connection] | None = None

    def treat(self, jobs: Sequence[Job]) -> Iterator[Outcome]:
        """If the process ends, the last is for the file that it had in hand."""
        process, pipe = self._running = self._running or self._start()
        with suppress(OSError):  # reading tells of it
            pipe.send(jobs)
        for job in jobs:
            try:
                yield pipe.recv()
            except (EOFError, OSError):
                self.close()
                with suppress(OSError):
                    remove_drafts(job.target or job.entry.path, process.pid or 0)
                yield failure(job, ValueError(say.WORKER_ENDED()))
                return
            except Exception as error:  # what was sent cannot be unpickled
                yield failure(job, error)

    def close(self) -> None:
        if self._running:
            process, pipe = self._running
            pipe.close()
            process.join()
        self._running = None

    def _start(self) -> tuple[SpawnProcess, Connection]:
        ours, theirs = _SPAWN.Pipe()
        with theirs:
            process = _SPAWN.Process(target=_serve, args=(theirs, *self._arguments))
            process.start()
        return process, ours


def _serve(pipe: Connection, plan: Plan, stopped: Event, language: str) -> None:
    def go_on(*_: int) -> None:
        if stopped.is_set():
            raise CancelledError

    speak(language)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    on_stop(sys.exit)
    albums = Albums()
    with suppress(EOFError, ConnectionError, CancelledError):
        for job in chain.from_iterable(iter(pipe.recv, None)):
            go_on()
            outcome = _contained(job, plan, go_on, albums)
            try:
                message = pickle.dumps(outcome)
            except Exception as error:
                message = pickle.dumps(failure(job, ValueError(outcome.error) if outcome.error else error))
            pipe.send_bytes(message)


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
