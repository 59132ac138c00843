"""Treats one file as a plan says: diagnoses it, and writes its copy or says why not."""

from contextlib import nullcontext
from dataclasses import replace

from mojiscope.engine.batch.albums import Albums, with_tags_in
from mojiscope.engine.batch.copy_writer import CopyWriter, Write
from mojiscope.engine.batch.decisions import decide_text
from mojiscope.engine.batch.details import (
    failure,
    name_in_a_diff,
    not_text,
    status_before_writing,
    with_details,
)
from mojiscope.engine.batch.outcomes import Job, Outcome, Plan, Status
from mojiscope.engine.batch.parts import examine_parts
from mojiscope.engine.batch.report_file import ChangeSpool
from mojiscope.engine.charsets.catalogue import for_reading
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.archive import names_alone
from mojiscope.engine.containers.compressed import Compressed
from mojiscope.engine.containers.container import Container
from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.known import container_of, is_archive
from mojiscope.engine.containers.tables.dbase.sisters import with_its_text
from mojiscope.engine.detect.binary import is_binary
from mojiscope.engine.fields.pipeline import diagnose_text, has_own_rules, suffix_for
from mojiscope.engine.formats.signatures import file_kind
from mojiscope.engine.messages import commands, containers, databases, pdf, tables
from mojiscope.engine.messages import files as say
from mojiscope.engine.output.diffs import unified_diff
from mojiscope.engine.output.export import Export
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.output.saving import (
    check_target,
)
from mojiscope.engine.output.side_files import database_of
from mojiscope.engine.review.changes import changes_of
from mojiscope.engine.text.kept_texts import keeping_texts
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import FileSource, Progress, no_progress

_HEAD = 4096


def treat_file(
    job: Job,
    plan: Plan,
    progress: Progress = no_progress,
    write: Write | None = None,
    albums: Albums | None = None,
) -> Outcome:
    """Never raises for a bad file. With `write`, the copy goes there instead of the job's target."""
    try:
        if job.entry.error:
            raise OSError(say.ABOUT_FILE(path=job.entry.path, remark=job.entry.error))
        if database := database_of(job.entry.path):  # not opened, since a database in use has locked it
            return Outcome(job, Status.SKIPPED, reason=databases.SIDE_FILE(name=database.name))
        job, plan = _for_its_text(job), replace(plan, recipe=job.recipe or plan.recipe)
        with FileSource(job.entry.path) as source, keeping_texts(source) if plan.options else nullcontext():
            return _treated(source, job, plan, progress, write, albums or Albums())
    except (OSError, ValueError, RecursionError, MemoryError) as error:
        return failure(job, error)


def treat_sister(job: Job, plan: Plan, leader: Outcome) -> Outcome:
    """It is saved with its table, or else set aside as that is."""
    if status := dict(leader.sisters).get(job.entry.path):
        return Outcome(job, status)
    status = Status.HELD if leader.status is Status.HELD else Status.SKIPPED
    outcome = Outcome(job, status, reason=tables.GOES_WITH(name=leader.job.entry.path.name))
    try:
        with FileSource(job.entry.path) as source:
            return outcome if leader.error else CopyWriter(source, job, plan).set_aside(outcome)
    except (OSError, ValueError) as error:
        return failure(job, error)


def _for_its_text(job: Job) -> Job:
    """To name a shapefile's .shp is to name its table."""
    entry, target = job.entry, job.target
    if not entry.is_named or (table := with_its_text(entry.path)) == entry.path:
        return job
    if target and target.suffix.lower() == ".shp":
        target = target.with_suffix(table.suffix)
    return replace(
        job, entry=replace(entry, path=table, name=entry.name.with_suffix(table.suffix)), target=target
    )


def _treated(
    source: FileSource, job: Job, plan: Plan, progress: Progress, write: Write | None, albums: Albums
) -> Outcome:
    if job.target and not plan.in_place:
        check_target(source, job.target, plan.replace)
    head = source.read(0, _HEAD)
    encoding = for_reading(plan.encoding, head) if plan.encoding else None
    container: Container | None = None
    if not job.reading and (track := albums.opened(source, with_tags_in(encoding, plan), progress)):
        container, plan = track
    elif not job.reading:
        container = container_of(source, plan.hints.format, progress, job.entry.is_named)
    if plan.names_only:
        container = names_alone(container, source)
    if plan.wants_text:
        _check_is_one_text(job, container, head)
    gives_text = bool(container and container.gives_text and plan.options)
    if gives_text:
        if plan.in_place:
            return Outcome(job, Status.HELD, reason=pdf.NEVER_REWRITTEN())
        job = _aimed_at_text(source, job, plan)
    if container and isinstance(container.source, FileSource):
        source = container.source  # a database in use is more than its file
    writer = CopyWriter(source, job, plan, progress, write, gives_text)
    outcome = _examined_and_written(writer, container, head, encoding)
    if not container and (outcome.status is Status.SKIPPED or (outcome.is_binary and not plan.options)):
        is_unopened = not job.entry.is_named and is_archive(head, suffix_for(source, plan.hints.format))
        reason = containers.ARCHIVE_IN_FOLDER() if is_unopened else not_text(file_kind(head))
        outcome = replace(outcome, reason=reason)
    return writer.set_aside(outcome) if outcome.status in (Status.SKIPPED, Status.HELD) else outcome


def _check_is_one_text(job: Job, container: Container | None, head: bytes) -> None:
    """The copy of a workbook, a dBase table or a song is no text to read."""
    if container and not (isinstance(container, Compressed) or container.gives_text):
        raise ValueError(commands.NOT_ONE_TEXT(path=job.entry.path, format=container.title()))
    if not container and (kind := file_kind(head)):
        raise ValueError(say.ABOUT_FILE(path=job.entry.path, remark=not_text(kind)))


def _aimed_at_text(source: FileSource, job: Job, plan: Plan) -> Job:
    """A copy that would take the original's name, as in another folder, gets a suffix that is true."""
    if not job.target or job.target.name != job.entry.name.name:
        return job
    target = job.target.with_name(f"{job.target.name}.txt")
    check_target(source, target, plan.replace)
    return replace(job, target=target, entry=replace(job.entry, name=job.entry.name.with_name(target.name)))


def _examined_and_written(
    writer: CopyWriter, container: Container | None, head: bytes, encoding: Encoding | None
) -> Outcome:
    # The changes are listed before the writing, so that none is made and then left out of the report.
    spool, diagnosis = ChangeSpool(writer.plan.report_folder), None
    try:
        outcome, export = (
            _of_parts(writer, container, encoding, spool)
            if container
            else _of_text(writer, head, encoding, spool)
        )
        diagnosis = outcome.diagnosis
        if not export:
            return outcome
        outcome = writer.written(outcome, export)
    except ReadBackError as error:
        return replace(failure(writer.job, error), diagnosis=diagnosis)
    return outcome if outcome.status is Status.HELD else replace(outcome, changes=spool.path)


def _of_text(
    writer: CopyWriter, head: bytes, encoding: Encoding | None, spool: ChangeSpool
) -> tuple[Outcome, Export | None]:
    source, job, plan, progress = writer.source, writer.job, writer.plan, writer.progress
    diagnosis, reading, choices, notes = None, job.reading, job.choices, list[str]()
    if not reading and encoding and not plan.repair and not has_own_rules(source, plan.hints, encoding):
        reading = Reading.plain(encoding)
    if reading:
        is_skipped = file_kind(head) if job.reading else is_binary(head, reading)
        status = Status.SKIPPED if is_skipped else None
    else:
        found = diagnose_text(source, plan.hints, encoding, job.entry.path, progress=progress)
        (diagnosis, choices), notes = decide_text(source, found, plan, progress)
        reading = diagnosis.best if plan.repair else diagnosis.best.unrepaired
        status = status_before_writing(diagnosis, plan)
    outcome = Outcome(job, status or Status.EXAMINED, diagnosis, tuple(notes))
    outcome = with_details(outcome, source, plan, progress)
    is_forced = status is Status.SKIPPED and plan.binary and not file_kind(head)
    if not plan.options or (status and not is_forced):
        return outcome, None
    export = Export(source, reading, plan.options, choices, plan.hints.format)
    spool.add(changes_of(export, progress))
    if plan.detail == "diff":
        name, encodings = name_in_a_diff(job), (reading.sections[0].encoding, export.target)
        outcome = replace(outcome, diff=unified_diff(name, source, export.blocks(progress), encodings))
    return outcome, export


def _of_parts(
    writer: CopyWriter, container: Container, encoding: Encoding | None, spool: ChangeSpool
) -> tuple[Outcome, ContainerExport | None]:
    container = writer.packing.fitted(container, writer.plan.options)
    outcome, export = examine_parts(container, writer.job, writer.plan, encoding, spool.add, writer.progress)
    export.unpack = writer.packing.unpack
    return outcome, export if outcome.status in (Status.CONVERTED, Status.UNCHANGED) else None
