"""Runs a plan over the paths of a command line, with standard streams, progress and an exit status."""

import os
import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

import click
from tqdm import tqdm

from mojiscope.cli import pipes, servers
from mojiscope.cli.progress import progress_bar
from mojiscope.cli.reporters import Reporter
from mojiscope.engine.batch.folders import Entry, is_backup, list_files
from mojiscope.engine.batch.names import propose_names, rename_all, sparing_links, with_names
from mojiscope.engine.batch.one_file import treat_file
from mojiscope.engine.batch.outcomes import Job, Outcome, Plan
from mojiscope.engine.batch.report_file import ReportFile
from mojiscope.engine.batch.stopping import on_stop
from mojiscope.engine.batch.treatment import treat_all
from mojiscope.engine.containers.servers.address import Address
from mojiscope.engine.messages import commands as say
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.output.saving import SaveError, TargetExistsError
from mojiscope.engine.text.source import no_progress

_STREAM = Path("-")


class Inputs(NamedTuple):
    paths: Sequence[Path]
    """Or a database's `Address` alone."""
    include: Sequence[str]
    exclude: Sequence[str]


def run(
    inputs: Inputs,
    output: str | None,
    plan: Plan,
    reporter: Reporter,
    repair_names: bool = False,
    report_path: Path | None = None,
    consulted: Sequence[Path] = (),
) -> None:
    """`consulted` are the other files that it reads, such as a recipe."""
    paths, address = inputs.paths, cast("object", inputs.paths[0])
    if isinstance(address, Address):
        scripts = servers.files_written(output, plan)
        report = _report_file(report_path, [*consulted, *scripts], plan.replace) if report_path else None
        return servers.run_on_server(address, next(iter(scripts), None), plan, reporter, report)
    many = len(paths) > 1 or os.path.isdir(paths[0])
    writes = plan.options is not None and not plan.dry_run
    _check_usage(paths, output, plan, many and writes)
    to_folder = bool(output) and (many or str(output).endswith(("/", os.sep)) or os.path.isdir(str(output)))
    target = Path(output) if output and output != "-" else None
    if repair_names and writes and not (plan.in_place or (target and to_folder)):
        raise click.UsageError(say.NAMES_NEED_A_FOLDER())
    repair_names |= plan.names_only and bool(plan.in_place or to_folder or not writes)
    with ExitStack() as stack:
        stack.callback(on_stop(sys.exit))
        outputs = [path for path in (target, plan.quarantine) if path]
        obey_git = plan.in_place or plan.detail == "findings"
        entries, report = list_files(paths, inputs.include, outputs, inputs.exclude, obey_git), None
        entries = reporter.wanted(entries)
        if report_path:
            used = [*consulted, *paths, *_files_used(entries, target, to_folder, plan)]
            report = stack.enter_context(_report_file(report_path, used, plan.replace))
            plan = replace(plan, report_folder=report.folder)
        if plan.repair or not plan.encoding:
            entries = _with_names(entries, plan, reporter, repair_names, report)
        entries = [
            entry for entry in entries if not (plan.in_place and entry.depth and is_backup(entry.path))
        ]
        jobs = _jobs(entries, target, to_folder)
        outcomes = _outcomes(jobs, plan, many, to_stdout=writes and not target and not plan.in_place)
        for entry, outcome in zip(entries, stack.enter_context(closing(outcomes)), strict=True):
            with tqdm.external_write_mode(sys.stderr):
                reporter.add(str(entry.path), outcome)
            if report:
                report.add(str(entry.path), outcome)
        if report:
            report.save()
    sys.exit(reporter.finish(many))


def _outcomes(jobs: Sequence[Job], plan: Plan, many: bool, to_stdout: bool) -> Generator[Outcome]:
    """The progress bar counts files if there are `many`, and else the bytes of the one."""
    with progress_bar("file" if many else "B") as progress:
        if to_stdout:
            yield from (treat_file(job, plan, progress, pipes.write_out) for job in jobs)
            return
        with closing(treat_all(jobs, plan, no_progress if many else progress)) as outcomes:
            for done, outcome in enumerate(outcomes, 1):
                yield outcome
                if many:
                    progress(done, len(jobs))


def _jobs(entries: Sequence[Entry], target: Path | None, to_folder: bool) -> list[Job]:
    own = [
        Entry(pipes.spooled_input(), Path("stdin")) if entry.path == _STREAM else entry for entry in entries
    ]
    jobs = [Job(entry, target / entry.name if target and to_folder else target) for entry in own]
    return list(map(_sparing_input, jobs)) if any(entry.path == _STREAM for entry in entries) else jobs


def _files_used(entries: Sequence[Entry], target: Path | None, to_folder: bool, plan: Plan) -> Iterator[Path]:
    for job in _jobs(entries, target, to_folder):
        yield from filter(
            None, [job.entry.path, job.target, plan.quarantine and plan.quarantine / job.entry.name]
        )


def _report_file(path: Path, used: Iterable[Path], replace_old: bool) -> ReportFile:
    try:
        return ReportFile(path, [*used, path] if pipes.is_input(path) else used, replace_old)
    except TargetExistsError as error:
        raise click.UsageError(escaped(say.TRY_FORCE(problem=error))) from error
    except SaveError as error:
        raise click.UsageError(escaped(error)) from error


def _with_names(
    entries: list[Entry], plan: Plan, reporter: Reporter, repair: bool, report: ReportFile | None
) -> list[Entry]:
    """Originals are renamed first, so that their backups have the new names too."""
    renamings = propose_names(
        [entry for entry in entries if os.path.lexists(entry.path)], plan.hints, join=repair
    )
    sure, problems = [renaming for renaming in renamings if renaming.is_sure and repair], list[str]()
    if sure and plan.in_place:
        sure, problems = sparing_links(entries, sure)
        renamings = [renaming for renaming in renamings if not renaming.is_sure] + sure
    renamed = entries
    if sure:
        renamed, failures = (rename_all if plan.in_place and not plan.dry_run else with_names)(entries, sure)
        problems += failures
    reporter.add_names(renamings, repair, problems)
    if report:
        report.add_names(entries, renamed)
    return renamed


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
