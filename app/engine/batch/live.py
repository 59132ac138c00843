"""Treats a live database as a plan says. In place of a copy, it gets a script and the script's undoing."""

from dataclasses import replace
from pathlib import Path

from mojiscope.engine.batch.details import failure
from mojiscope.engine.batch.folders import Entry
from mojiscope.engine.batch.outcomes import Job, Outcome, Plan, Status
from mojiscope.engine.batch.parts import examine_parts
from mojiscope.engine.batch.report_file import ChangeSpool
from mojiscope.engine.charsets.catalogue import for_reading
from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.servers.address import Address
from mojiscope.engine.containers.servers.container import LiveDatabase, save_scripts, scripts_of, undo_path
from mojiscope.engine.messages import databases as say
from mojiscope.engine.output.saving import check_target
from mojiscope.engine.text.source import Progress


def treat_database(address: Address, target: Path | None, plan: Plan, progress: Progress) -> Outcome:
    """Never raises for a server that refuses. A `LoginError` is the outcome's error."""
    job = Job(Entry(Path(address.database), Path(address.database)), target)
    try:
        for path in (target, undo_path(target)) if target else ():
            check_target(None, path, plan.replace)
        outcome, export = _examined(LiveDatabase(address, progress), job, plan, progress)
        if outcome.status is Status.UNCHANGED:
            return _without_script(outcome)
        return _written(outcome, export, plan, progress) if outcome.is_changed else outcome
    except (OSError, ValueError, RecursionError, MemoryError) as error:
        return failure(job, error)


def _examined(
    database: LiveDatabase, job: Job, plan: Plan, progress: Progress
) -> tuple[Outcome, ContainerExport]:
    encoding, spool = for_reading(plan.encoding) if plan.encoding else None, ChangeSpool(plan.report_folder)
    outcome, export = examine_parts(database, job, plan, encoding, spool.add, progress)
    return replace(outcome, changes=spool.path), export


def _written(outcome: Outcome, export: ContainerExport, plan: Plan, progress: Progress) -> Outcome:
    scripts, target = scripts_of(export, progress), outcome.job.target
    notes = (*outcome.notes, *export.corrections_in_words)
    outcome = replace(outcome, notes=notes, parts_held=outcome.parts_held + scripts.columns_left)
    if not scripts.updates:
        return _without_script(replace(outcome, status=Status.HELD, diff=b""))
    if target and not plan.dry_run:
        return replace(outcome, notes=(*notes, save_scripts(scripts, target, plan.replace)))
    return outcome


def _without_script(outcome: Outcome) -> Outcome:
    return replace(
        outcome, job=replace(outcome.job, target=None), notes=(*outcome.notes, say.NOTHING_TO_UPDATE())
    )
