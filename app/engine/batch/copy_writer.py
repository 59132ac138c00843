"""Puts the copy of one file where a plan says: in its target, over the original, or in a stream."""

import filecmp
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mojiscope.engine.batch.outcomes import Job, Outcome, Plan, Status
from mojiscope.engine.batch.sisters import is_changed, saved_beside, saved_in_place
from mojiscope.engine.batch.suffixes import Packing, SuffixError, packing_for
from mojiscope.engine.batch.undoing import Replaced
from mojiscope.engine.containers.container import Sister
from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.messages import files as say
from mojiscope.engine.messages import tables
from mojiscope.engine.output.export import Export
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.output.permissions import make_folders
from mojiscope.engine.output.saving import (
    SaveError,
    TargetExistsError,
    TargetIsOriginalError,
    link_warning,
    raw_blocks,
    save_copy,
    save_over_original,
)
from mojiscope.engine.text.source import FileSource, Progress, Source, no_progress

Write = Callable[[Iterable[bytes]], None]


@dataclass
class CopyWriter:
    source: FileSource
    job: Job
    plan: Plan
    progress: Progress = no_progress
    write: Write | None = None
    """Takes the copy in place of the job's target."""
    gives_text: bool = False
    """As in `Container`."""

    @cached_property
    def packing(self) -> Packing:
        options = self.plan.options or ExportOptions()
        return packing_for(
            self.source, self.job.target, options.target, self.plan.hints.format, self.gives_text
        )

    def written(self, outcome: Outcome, export: Export | ContainerExport) -> Outcome:
        source, plan, notes = self.source, self.plan, list[str]()
        sisters = self._sisters(export)
        blocks = _Compared(source, self.packing.packed(export.blocks(self.progress), self.progress))
        blocks.differs = any(map(is_changed, sisters))
        if plan.dry_run or plan.in_place:
            for _ in blocks:
                if blocks.differs and not plan.dry_run:
                    break
        else:
            notes += self._save(blocks, sisters)
        if plan.in_place and blocks.differs:
            if warning := link_warning(source):
                if not plan.replace:
                    return replace(outcome, status=Status.HELD, reason=warning, is_linked=True, diff=b"")
                notes.append(warning)
            if not plan.dry_run:
                told, replaced = self._save_over(export, sisters)
                outcome, notes = replace(outcome, replaced=replaced), notes + told
        return replace(
            outcome,
            status=Status.CONVERTED if blocks.differs else Status.UNCHANGED,
            notes=(*outcome.notes, *export.corrections_in_words, *notes),
            checked=export.checked if blocks.differs else None,
            sisters=tuple(
                (sister.original.path, Status.CONVERTED if is_changed(sister) else Status.UNCHANGED)
                for sister in sisters
                if sister.original
            ),
        )

    def set_aside(self, outcome: Outcome) -> Outcome:
        """A file that is skipped or held may still be copied as it is, or into quarantine."""
        plan, entry, notes = self.plan, self.job.entry, list[str]()
        if plan.complete and (target := self.job.target) and not plan.dry_run:
            if self.packing.workbook:
                raise self.packing.workbook.refusal
            if self.packing.unpack:
                raise SuffixError(
                    say.WRONG_SUFFIX(path=target, suffix=target.suffix, fitting=self.source.path.suffix)
                )
            notes = [say.COPIED_AS_IT_IS(), *self._save(self.packing.packed(raw_blocks(self.source)))]
        if outcome.status is Status.HELD and plan.quarantine and not plan.dry_run:
            _quarantine(self.source, plan.quarantine / entry.name, entry.depth, plan.replace)
            if entry.renamed:
                notes.append(say.RENAMED(name=entry.name))
        return replace(outcome, notes=(*outcome.notes, *dict.fromkeys(notes)))

    def _save_over(
        self, export: Export | ContainerExport, sisters: Sequence[Sister]
    ) -> tuple[list[str], Replaced | None]:
        """Gives notes, and how to put the originals back if the plan asks for that."""
        source, plan = self.source, self.plan
        with saved_in_place(sisters, source, plan.backup, plan.replace) as (told, backups):
            backup = save_over_original(source, export.blocks(self.progress), plan.backup)
        if not backup:
            return told, None
        replaced = Replaced.of(source.path, backups | {source.path: backup}) if plan.can_undo else None
        return [*told, say.BACKUP_KEPT(path=backup)], replaced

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
