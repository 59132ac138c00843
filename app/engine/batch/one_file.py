"""Treats one file as a plan says: diagnoses it, and writes its copy or says why not."""

import filecmp
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mojiscope.engine.batch.details import (
    failure,
    name_in_a_diff,
    not_text,
    of_container,
    status_before_writing,
    with_details,
)
from mojiscope.engine.batch.outcomes import Job, Outcome, Plan, Status
from mojiscope.engine.batch.suffixes import Packing, SuffixError, packing_for
from mojiscope.engine.charsets.catalogue import for_reading
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.container import Container
from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.known import container_of, is_archive
from mojiscope.engine.detect.binary import is_binary
from mojiscope.engine.fields.pipeline import diagnose_text, has_own_rules, suffix_for
from mojiscope.engine.formats.signatures import file_kind
from mojiscope.engine.messages import containers
from mojiscope.engine.messages import files as say
from mojiscope.engine.output.diffs import unified_diff
from mojiscope.engine.output.export import Export
from mojiscope.engine.output.permissions import make_folders
from mojiscope.engine.output.saving import (
    TargetExistsError,
    TargetIsOriginalError,
    check_target,
    link_warning,
    raw_blocks,
    save_copy,
    save_over_original,
)
from mojiscope.engine.review.replay import as_decided, replayed, replayed_on_parts
from mojiscope.engine.text.kept_texts import keeping_texts
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import FileSource, Progress, Source, no_progress

Write = Callable[[Iterable[bytes]], None]


def treat_file(job: Job, plan: Plan, progress: Progress = no_progress, write: Write | None = None) -> Outcome:
    """Never raises for a bad file. With `write`, the copy goes there instead of the job's target."""
    try:
        if job.entry.error:
            raise OSError(say.ABOUT_FILE(path=job.entry.path, remark=job.entry.error))
        with FileSource(job.entry.path) as source, keeping_texts(source) if plan.options else nullcontext():
            return _Treatment(
                source, job, replace(plan, recipe=job.recipe or plan.recipe), progress, write
            ).outcome()
    except (OSError, ValueError, RecursionError, MemoryError) as error:
        return failure(job, error)


@dataclass
class _Treatment:
    source: FileSource
    job: Job
    plan: Plan
    progress: Progress
    write: Write | None

    def outcome(self) -> Outcome:
        source, job, plan = self.source, self.job, self.plan
        if job.target and not plan.in_place:
            check_target(source, job.target, plan.replace)
        head = source.read(0, 4096)
        encoding = for_reading(plan.encoding, head) if plan.encoding else None
        container = (
            None
            if job.reading
            else container_of(source, plan.hints.format, self.progress, job.entry.is_named)
        )
        outcome = self._of_parts(container, encoding) if container else self._of_text(head, encoding)
        if not container and (outcome.status is Status.SKIPPED or outcome.is_binary):
            is_unopened = not job.entry.is_named and is_archive(head, suffix_for(source, plan.hints.format))
            reason = containers.ARCHIVE_IN_FOLDER() if is_unopened else not_text(file_kind(head))
            outcome = replace(outcome, reason=reason)
        return self._set_aside(outcome) if outcome.status in (Status.SKIPPED, Status.HELD) else outcome

    @cached_property
    def _packing(self) -> Packing:
        return packing_for(self.source, self.job.target)

    def _of_text(self, head: bytes, encoding: Encoding | None) -> Outcome:
        source, job, plan, progress = self.source, self.job, self.plan, self.progress
        diagnosis, reading, choices, notes = None, job.reading, job.choices, list[str]()
        if not reading and encoding and not plan.repair and not has_own_rules(source, plan.hints, encoding):
            reading = Reading.plain(encoding)
        if reading:
            status = (
                Status.SKIPPED if (file_kind(head) if job.reading else is_binary(head, reading)) else None
            )
        else:
            diagnosis = diagnose_text(source, plan.hints, encoding, job.entry.path, progress=progress)
            reading = diagnosis.best if plan.repair else diagnosis.best.unrepaired
            if plan.recipe and diagnosis.has_text:
                recipe, notes = replayed(plan.recipe, source, diagnosis, plan.hints)
                diagnosis, choices = as_decided(diagnosis, recipe, source, progress), recipe.choices
                reading = diagnosis.best
            status = status_before_writing(diagnosis, plan)
        outcome = with_details(
            Outcome(job, status or Status.EXAMINED, diagnosis, tuple(notes)), source, plan, progress
        )
        is_forced = status is Status.SKIPPED and plan.binary and not file_kind(head)
        if not plan.options or (status and not is_forced):
            return outcome
        export = Export(source, reading, plan.options, choices, plan.hints.format)
        if plan.detail == "diff":
            name, encodings = name_in_a_diff(job), (reading.sections[0].encoding, export.target)
            outcome = replace(outcome, diff=unified_diff(name, source, export.blocks(progress), encodings))
        return self._written(outcome, export)

    def _of_parts(self, container: Container, encoding: Encoding | None) -> Outcome:
        plan, unpack = self.plan, self._packing.unpack
        recipes, notes = (
            replayed_on_parts(plan.recipe, container, plan.hints, self.progress) if plan.recipe else ({}, [])
        )
        found = {
            part: as_decided(diagnosis, recipe, part.open()) for part, (recipe, diagnosis) in recipes.items()
        }
        decided = {
            part: (each.best, recipes[part][0].choices)
            for part, each in found.items()
            if each.has_text and not each.is_held
        }
        export = ContainerExport(container, plan.hints, plan.options, decided, plan.repair, encoding, unpack)
        outcome = of_container(export, self.job, plan, self.progress, found)
        outcome = replace(outcome, notes=(*outcome.notes, *notes))
        return (
            self._written(outcome, export)
            if outcome.status in (Status.CONVERTED, Status.UNCHANGED)
            else outcome
        )

    def _written(self, outcome: Outcome, export: Export | ContainerExport) -> Outcome:
        source, plan, notes = self.source, self.plan, list[str]()
        blocks = _Compared(source, self._packing.packed(export.blocks(self.progress)))
        if plan.dry_run or plan.in_place:
            for _ in blocks:
                if blocks.differs and not plan.dry_run:
                    break
        else:
            notes += self._save(blocks)
        if plan.in_place and blocks.differs:
            if (warning := link_warning(source)) and not plan.replace:
                return replace(outcome, status=Status.HELD, reason=warning, is_linked=True, diff=b"")
            notes += [warning] if warning else []
            if not plan.dry_run:
                backup = save_over_original(source, export.blocks(self.progress), plan.backup)
                notes += [say.BACKUP_KEPT(path=backup)] if backup else []
        status = Status.CONVERTED if blocks.differs else Status.UNCHANGED
        return replace(outcome, status=status, notes=(*outcome.notes, *export.corrections_in_words, *notes))

    def _save(self, blocks: Iterable[bytes]) -> list[str]:
        entry, target = self.job.entry, self.job.target
        if self.write:
            self.write(blocks)
        elif target:
            in_folder = target.parts[-len(entry.name.parts) :] == entry.name.parts
            limit = make_folders(self.source.path, target, entry.depth) if in_folder else 0o777
            save_copy(self.source, blocks, target, self.plan.replace, limit)
        return [say.RENAMED(name=entry.name)] if entry.renamed and target else []

    def _set_aside(self, outcome: Outcome) -> Outcome:
        plan, entry, notes = self.plan, self.job.entry, list[str]()
        if plan.complete and (target := self.job.target) and not plan.dry_run:
            if self._packing.unpack:
                raise SuffixError(say.WRONG_SUFFIX(path=target, suffix=target.suffix, fitting=".gz"))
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
