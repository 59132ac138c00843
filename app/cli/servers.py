"""Runs a plan on a live database."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import click

from mojiscope.cli import options
from mojiscope.cli.progress import progress_bar
from mojiscope.cli.reporters import Reporter
from mojiscope.engine.batch.live import treat_database
from mojiscope.engine.batch.outcomes import Outcome, Plan
from mojiscope.engine.batch.report_file import ReportFile
from mojiscope.engine.batch.stopping import on_stop
from mojiscope.engine.containers.servers.address import Address, LoginError
from mojiscope.engine.containers.servers.container import undo_path
from mojiscope.engine.messages import databases as say
from mojiscope.engine.messages.visible import escaped

_FOR_FILES = (
    "in_place", "backup", "complete", "quarantine", "names", "target", "bom", "binary", "format_name",
    "include", "exclude",
)  # fmt: skip


def files_written(output: str | None, plan: Plan) -> Sequence[Path]:
    """The script and its undoing, if there are to be any."""
    if plan.options and not plan.repair:
        raise click.UsageError(say.ONLY_SOME_COMMANDS())
    for parameter in click.get_current_context().command.params:
        if parameter.name in _FOR_FILES and options.is_given(parameter.name):
            raise click.UsageError(say.NOT_FOR_A_SERVER(option=max(parameter.opts, key=len)))
    if output and output != "-" and Path(output).name:
        return Path(output), undo_path(Path(output))
    if plan.options and not plan.dry_run:
        raise click.UsageError(say.NEEDS_A_SCRIPT())
    return ()


def run_on_server(
    address: Address, target: Path | None, plan: Plan, reporter: Reporter, report: ReportFile | None
) -> None:
    with ExitStack() as stack:
        stack.callback(on_stop(sys.exit))
        if report:
            plan = replace(plan, report_folder=stack.enter_context(report).folder)
        outcome = _treated(address, target, plan)
        if isinstance(outcome.error, LoginError) and not address.password and _can_ask():
            password = click.prompt(escaped(say.PASSWORD_FOR(address=address)), hide_input=True, err=True)
            outcome = _treated(replace(address, password=password), target, plan)
        reporter.add(str(address), outcome)
        if report and not outcome.error:
            report.add(str(address), outcome)
            report.save(0o600)  # it quotes the data, as the scripts do
    sys.exit(reporter.finish(False))


def _treated(address: Address, target: Path | None, plan: Plan) -> Outcome:
    with progress_bar("row") as progress:
        return treat_database(address, target, plan, progress)


def _can_ask() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())
