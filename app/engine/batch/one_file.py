"""Treats one file as a plan says: diagnoses it, and writes its copy or says why not."""

import filecmp
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mojiscope.engine.batch.albums import Albums, with_tags_in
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
from mojiscope.engine.batch.report_file import spool_changes
from mojiscope.engine.batch.sisters import is_changed, saved_beside, saved_in_place
from mojiscope.engine.batch.suffixes import Packing, SuffixError, packing_for
from mojiscope.engine.batch.undoing import Replaced
from mojiscope.engine.charsets.catalogue import for_reading
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.archive import names_alone
from mojiscope.engine.containers.container import Container, Sister
from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.known import container_of, is_archive
from mojiscope.engine.containers.tables.dbase.sisters import with_its_text
from mojiscope.engine.detect.binary import is_binary
from mojiscope.engine.fields.pipeline import diagnose_text, has_own_rules, suffix_for
from mojiscope.engine.formats.signatures import file_kind
from mojiscope.engine.messages import containers, databases, pdf, tables
from mojiscope.engine.messages import files as say
from mojiscope.engine.output.diffs import unified_diff
from mojiscope.engine.output.export import Export
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.output.permissions import make_folders
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.output.saving import (
    SaveError,
    TargetExistsError,
    TargetIsOriginalError,
    check_target,
    link_warning,
    raw_blocks,
    save_copy,
    save_over_original,
)
from mojiscope.engine.output.side_files import database_of
from mojiscope.engine.review.changes import Change, changes_of
from mojiscope.engine.text.kept_texts import keeping_texts
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import FileSource, Progress, Source, no_progress

Write = Callable[[Iterable[bytes]], None]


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
        job = _for_its_text(job)
        with FileSource(job.entry.path) as source, keeping_texts(source) if plan.options else nullcontext():
            return _Treatment(
                source, job, replace(plan, recipe=job.recipe or plan.recipe), progress, write
            ).outcome(albums or Albums())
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
            treatment = _Treatment(source, job, plan, no_progress, None)
            return outcome if leader.error else treatment.set_aside(outcome)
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


@dataclass
class _Treatment:
    source: FileSource
    job: Job
    plan: Plan
    progress: Progress
    write: Write | None
    _spool: Path | None = None
    _gives_text: bool = False

    def outcome(self, albums: Albums) -> Outcome:
        source, job, plan = self.source, self.job, self.plan
        if job.target and not plan.in_place:
            check_target(source, job.target, plan.replace)
        head, outcome = source.read(0, 4096), Outcome(job, Status.EXAMINED)
        encoding = for_reading(plan.encoding, head) if plan.encoding else None
        container: Container | None = None
        if not job.reading and (track := albums.opened(source, with_tags_in(encoding, plan), self.progress)):
            container, self.plan = track
        elif not job.reading:
            container = container_of(source, plan.hints.format, self.progress, job.entry.is_named)
        container = names_alone(container, source) if plan.names_only else container
        if container and container.gives_text and plan.options:
            if plan.in_place:
                return Outcome(job, Status.HELD, reason=pdf.NEVER_REWRITTEN())
            self._aim_at_text()
        if container and isinstance(container.source, FileSource):
            self.source = container.source  # a database in use is more than its file
        try:
            outcome, export = (
                self._of_parts(container, encoding) if container else self._of_text(head, encoding)
            )
            outcome = self._written(outcome, export) if export else outcome
        except ReadBackError as error:
            outcome = replace(failure(job, error), diagnosis=outcome.diagnosis)
        if not container and (outcome.status is Status.SKIPPED or (outcome.is_binary and not plan.options)):
            is_unopened = not job.entry.is_named and is_archive(head, suffix_for(source, plan.hints.format))
            reason = containers.ARCHIVE_IN_FOLDER() if is_unopened else not_text(file_kind(head))
            outcome = replace(outcome, reason=reason)
        return self.set_aside(outcome) if outcome.status in (Status.SKIPPED, Status.HELD) else outcome

    def _aim_at_text(self) -> None:
        """A copy that would take the original's name, as in another folder, gets a suffix that is true."""
        target, entry, self._gives_text = self.job.target, self.job.entry, True
        if target and target.name == entry.name.name:
            target = target.with_name(f"{target.name}.txt")
            self.job = replace(
                self.job, target=target, entry=replace(entry, name=entry.name.with_name(target.name))
            )
            check_target(self.source, target, self.plan.replace)

    @cached_property
    def _packing(self) -> Packing:
        options = self.plan.options or ExportOptions()
        return packing_for(
            self.source, self.job.target, options.target, self.plan.hints.format, self._gives_text
        )

    def _of_text(self, head: bytes, encoding: Encoding | None) -> tuple[Outcome, Export | None]:
        source, job, plan, progress = self.source, self.job, self.plan, self.progress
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
        outcome = with_details(
            Outcome(job, status or Status.EXAMINED, diagnosis, tuple(notes)), source, plan, progress
        )
        is_forced = status is Status.SKIPPED and plan.binary and not file_kind(head)
        if not plan.options or (status and not is_forced):
            return outcome, None
        export = Export(source, reading, plan.options, choices, plan.hints.format)
        self._record(changes_of(export, progress))
        if plan.detail == "diff":
            name, encodings = name_in_a_diff(job), (reading.sections[0].encoding, export.target)
            outcome = replace(outcome, diff=unified_diff(name, source, export.blocks(progress), encodings))
        return outcome, export

    def _of_parts(
        self, container: Container, encoding: Encoding | None
    ) -> tuple[Outcome, ContainerExport | None]:
        container = self._packing.fitted(container, self.plan.options)
        outcome, export = examine_parts(container, self.job, self.plan, encoding, self._record, self.progress)
        export.unpack = self._packing.unpack
        return outcome, export if outcome.status in (Status.CONVERTED, Status.UNCHANGED) else None

    def _record(self, changes: Iterable[Change]) -> None:
        """Before the writing, so that nothing is changed and then left out of the report."""
        if self.plan.report_folder:
            self._spool = spool_changes(changes, self.plan.report_folder, self._spool)

    def _written(self, outcome: Outcome, export: Export | ContainerExport) -> Outcome:
        source, plan, notes = self.source, self.plan, list[str]()
        sisters = self._sisters(export)
        blocks = _Compared(source, self._packing.packed(export.blocks(self.progress), self.progress))
        blocks.differs = any(map(is_changed, sisters))
        if plan.dry_run or plan.in_place:
            for _ in blocks:
                if blocks.differs and not plan.dry_run:
                    break
        else:
            notes += self._save(blocks, sisters)
        if plan.in_place and blocks.differs:
            if (warning := link_warning(source)) and not plan.replace:
                return replace(outcome, status=Status.HELD, reason=warning, is_linked=True, diff=b"")
            notes += [warning] if warning else []
            if not plan.dry_run:
                with saved_in_place(sisters, source, plan.backup, plan.replace) as (told, backups):
                    backup = save_over_original(source, export.blocks(self.progress), plan.backup)
                notes += [*told, say.BACKUP_KEPT(path=backup)] if backup else told
                if backup and plan.can_undo:
                    replaced = Replaced.of(source.path, backups | {source.path: backup})
                    outcome = replace(outcome, replaced=replaced)
        return replace(
            outcome,
            status=Status.CONVERTED if blocks.differs else Status.UNCHANGED,
            notes=(*outcome.notes, *export.corrections_in_words, *notes),
            checked=export.checked if blocks.differs else None,
            changes=self._spool,
            sisters=tuple(
                (sister.original.path, Status.CONVERTED if is_changed(sister) else Status.UNCHANGED)
                for sister in sisters
                if sister.original
            ),
        )

    def _sisters(self, export: Export | ContainerExport) -> list[Sister]:
        if isinstance(export, Export):
            return []
        elsewhere = self.source.path.with_name(f"copy of {self.source.path.name}")
        target = self.source.path if self.plan.in_place else self.job.target or elsewhere
        sisters = export.sisters(target, self.progress)
        if self.write and (needed := next(filter(is_changed, sisters), None)):
            raise SaveError(tables.NEEDS_A_FILE(suffix=needed.target.suffix))
        return sisters

    def _save(self, blocks: Iterable[bytes], sisters: Sequence[Sister] = ()) -> list[str]:
        entry, target, told = self.job.entry, self.job.target, list[str]()
        if self.write:
            self.write(blocks)
        elif target:
            in_folder = target.parts[-len(entry.name.parts) :] == entry.name.parts
            limit = make_folders(self.source.path, target, entry.depth) if in_folder else 0o777
            with saved_beside(sisters, self.source, self.plan.replace, limit) as told:
                save_copy(self.source, blocks, target, self.plan.replace, limit)
        told = [] if entry.depth else told  # in a folder, they are listed themselves
        return [*told, say.RENAMED(name=entry.name)] if entry.renamed and target else told

    def set_aside(self, outcome: Outcome) -> Outcome:
        plan, entry, notes = self.plan, self.job.entry, list[str]()
        if plan.complete and (target := self.job.target) and not plan.dry_run:
            if self._packing.workbook:
                raise self._packing.workbook.refusal
            if self._packing.unpack:
                raise SuffixError(
                    say.WRONG_SUFFIX(path=target, suffix=target.suffix, fitting=self.source.path.suffix)
                )
            notes = [say.COPIED_AS_IT_IS(), *self._save(self._packing.packed(raw_blocks(self.source)))]
        if outcome.status is Status.HELD and plan.quarantine and not plan.dry_run:
            _quarantine(self.source, plan.quarantine / entry.name, entry.depth, plan.replace)
            notes += [say.RENAMED(name=entry.name)] * entry.renamed
        return replace(outcome, notes=(*outcome.notes, *dict.fromkeys(notes)))


class _Compared:
    """Passes blocks on, and notes whether they are anything but the source's own bytes."""

    def __init__(self, source: Source, blocks: Iterable[bytes]) -> None:
        self._source, self._blocks = source, blocks
        self.differs = False

    def __iter__(self) -> Iterator[bytes]:
        place = 0
        for block in self._blocks:
            self.differs = self.differs or block != self._source.read(place, place + len(block))
            place += len(block)
            yield block
        self.differs = self.differs or place != self._source.size


def _quarantine(source: FileSource, target: Path, depth: int, replace: bool) -> None:
    try:
        save_copy(source, raw_blocks(source), target, replace, make_folders(source.path, target, depth))
    except (TargetExistsError, TargetIsOriginalError):
        if not filecmp.cmp(source.path, target, shallow=False):  # an earlier run may have put it there
            raise
