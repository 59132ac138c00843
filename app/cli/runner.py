"""Runs a plan over the paths of a command line, with standard streams, progress and an exit status."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click
from tqdm import tqdm

from mojiscope.cli import pipes
from mojiscope.cli.progress import progress_bar
from mojiscope.cli.reporters import Reporter
from mojiscope.engine.batch.folders import Entry, is_backup, list_files
from mojiscope.engine.batch.names import propose_names, rename_all, sparing_links, with_names
from mojiscope.engine.batch.one_file import treat_file
from mojiscope.engine.batch.outcomes import Job, Outcome, Plan
from mojiscope.engine.batch.stopping import on_stop
from mojiscope.engine.batch.treatment import treat_all
from mojiscope.engine.messages import commands as say
from mojiscope.engine.text.source import no_progress

_STREAM = Path("-")


class Inputs(NamedTuple):
    paths: Sequence[Path]
    include: Sequence[str]
    exclude: Sequence[str]


def run(
    inputs: Inputs, output: str | None, plan: Plan, reporter: Reporter, repair_names: bool = False
) -> None:
    paths = inputs.paths
    many = len(paths) > 1 or os.path.isdir(paths[0])
    writes = plan.options is not None and not plan.dry_run
    _check_usage(paths, output, plan, many and writes)
    to_folder = bool(output) and (many or str(output).endswith(("/", os.sep)) or os.path.isdir(str(output)))
    target = Path(output) if output and output != "-" else None
    if repair_names and writes and not (plan.in_place or (target and to_folder)):
        raise click.UsageError(say.NAMES_NEED_A_FOLDER())
    with ExitStack() as stack:
        stack.callback(on_stop(sys.exit))
        outputs, obey_git = (
            [each for each in (target, plan.quarantine) if each],
            plan.in_place or plan.detail == "findings",
        )
        entries = list_files(paths, inputs.include, outputs, inputs.exclude, obey_git)
        if plan.repair or not plan.encoding:
            entries = _with_names(entries, plan, reporter, repair_names)
        entries = [each for each in entries if not (plan.in_place and each.depth and is_backup(each.path))]
        names = [str(entry.path) for entry in entries]
        jobs = [Job(each, target / each.name if target and to_folder else target) for each in entries]
        if _STREAM in paths:
            spool = Entry(pipes.spooled_input(), Path("stdin"))
            spooled = Job(spool, target / spool.name if target and to_folder else target)
            jobs = [_sparing_input(spooled if job.entry.path == _STREAM else job) for job in jobs]
        progress = stack.enter_context(progress_bar("file" if many else "B"))
        if writes and not target and not plan.in_place:
            outcomes: Iterable[Outcome] = [treat_file(job, plan, progress, pipes.write_out) for job in jobs]
        else:
            outcomes = stack.enter_context(closing(treat_all(jobs, plan, no_progress if many else progress)))
        for done, (name, outcome) in enumerate(zip(names, outcomes, strict=True), 1):
            with tqdm.external_write_mode(sys.stderr):
                reporter.add(name, outcome)
            if many:
                progress(done, len(jobs))
    sys.exit(reporter.finish(many))


def _with_names(entries: list[Entry], plan: Plan, reporter: Reporter, repair: bool) -> list[Entry]:
    """Originals are renamed first, so that their backups have the new names too."""
    renamings = propose_names([each for each in entries if os.path.lexists(each.path)], plan.hints)
    sure, problems = [each for each in renamings if each.is_sure and repair], list[str]()
    if sure and plan.in_place:
        allowed, problems = sparing_links(entries, sure)
        renamings = [each for each in renamings if not each.is_sure] + allowed
        sure = allowed
    if sure:
        entries, failures = (rename_all if plan.in_place and not plan.dry_run else with_names)(entries, sure)
        problems += failures
    reporter.add_names(renamings, repair, problems)
    return entries


def _check_usage(paths: Sequence[Path], output: str | None, plan: Plan, writes_many: bool) -> None:
    if plan.in_place and (output or _STREAM in paths):
        raise click.UsageError(say.IN_PLACE_ALONE())
    if writes_many and not plan.in_place and output in (None, "-"):
        raise click.UsageError(say.SEVERAL_NEED_A_PLACE())
    if writes_many and output and os.path.isfile(output):
        raise click.UsageError(say.SEVERAL_NEED_A_FOLDER())


def _sparing_input(job: Job) -> Job:
    if job.target and pipes.is_input(job.target):
        return replace(job, entry=replace(job.entry, error=say.WOULD_REPLACE_INPUT(path=job.target)))
    return job
