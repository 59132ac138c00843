"""Writes and renames the files of a listing, and takes that back."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject

from mojiscope.engine.doors.deciding import RecipeFile
from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import Hints
from mojiscope.engine.doors.writing import (
    Entry,
    ExportOptions,
    KeptChanges,
    Outcome,
    Plan,
    Renaming,
    Replaced,
    Status,
    TargetExistsError,
    list_files,
    propose_names,
    rename_all,
    undoing,
    with_names,
)
from mojiscope.engine.messages.window import folders as say
from mojiscope.widgets.state.listing import BatchRow, Listing, treat_keeping

_SAVED = (Status.CONVERTED, Status.UNCHANGED)


@dataclass(frozen=True)
class Written:
    statuses: Counter[Status]
    in_the_way: list[BatchRow]
    """Those whose copies' names are taken."""
    read_back: int

    def followed_by(self, again: "Written") -> "Written":
        """`again` is of those that were in the way."""
        statuses = self.statuses - Counter({Status.FAILED: len(self.in_the_way)}) + again.statuses
        return Written(statuses, [], self.read_back + again.read_back)


class Undone(NamedTuple):
    is_renaming: bool
    done: int
    failures: list[str]


_Replacing = list[tuple[Replaced, BatchRow]]
"""Each with its row as it was."""


class Batch(Listing):
    def __init__(self, parent: QObject, paths: Sequence[Path], hints: Hints) -> None:
        super().__init__(parent, paths, hints)
        self.options = ExportOptions()
        self.recipe: RecipeFile | None = None
        self.recipe_name, self.copies_get_new_names = "", False
        self._undoable: list[Callable[[Callable[[Undone], object]], object]] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._undoable)

    def undo(self, then: Callable[[Undone], object]) -> None:
        """The last renaming, or replacing of originals."""
        self._undoable.pop()(then)

    def rename(
        self, chosen: Collection[Renaming], then: Callable[[list[str]], object], can_undo: bool = True
    ) -> None:
        """`then` is given what went wrong."""
        rows = self.rows

        def task(_: Progress) -> tuple[list[Entry], list[str], list[Renaming]]:
            entries, failures = rename_all([row.entry for row in rows], chosen)
            return entries, failures, propose_names(entries, self.hints)

        def done(found: tuple[list[Entry], list[str], list[Renaming]]) -> None:
            entries, failures, self.renamings = found
            if can_undo and (back := undoing([row.entry for row in rows], entries)):
                self._undoable.append(partial(self._rename_back, back))
            moved = {row.entry.path: entry.path for row, entry in zip(rows, entries, strict=True)}
            self.paths = [moved.get(path, path) for path in self.paths]
            for row, entry in zip(rows, entries, strict=True):
                row.entry = entry
            self.listed.emit()
            then(failures)

        self.work.start("write", task, done)

    def holds_originals(self, folder: Path) -> bool:
        return any((folder / row.entry.name).resolve() == row.entry.path.resolve() for row in self.rows[:100])

    def write(
        self,
        rows: Sequence[BatchRow],
        folder: Path | None,
        replace_old: bool,
        changes: KeptChanges,
        then: Callable[[Written], object],
    ) -> None:
        """With no folder, over the originals."""
        plan = Plan(
            self.hints,
            options=self.options,
            replace=replace_old,
            in_place=not folder,
            recipe=self.recipe,
            can_undo=True,
            report_folder=changes.folder,
        )
        replaced: _Replacing = []
        if not folder:  # now, so that it can be undone after it is stopped too
            self._undoable.append(partial(self._put_back, replaced))

        def task(progress: Progress) -> list[tuple[BatchRow, Outcome]]:
            wanted = self._entries_for(folder)
            kept = {row.entry.path: row for row in rows if row.entry.path in wanted}

            def keep(outcome: Outcome) -> tuple[BatchRow, Outcome]:
                row = kept[outcome.job.entry.path]
                if not isinstance(outcome.error, TargetExistsError):
                    changes.add(str(row.entry.name), outcome)
                if outcome.replaced:
                    replaced.append((outcome.replaced, replace(row)))
                return row, replace(outcome, diagnosis=None)

            jobs = [row.job(wanted[path], folder) for path, row in kept.items()]
            return treat_keeping(jobs, plan, progress, keep)

        def done(results: list[tuple[BatchRow, Outcome]]) -> None:
            if not folder and not replaced:
                self._undoable.pop()
            then(self._note(results, in_place=not folder))
            if not folder:
                self._examine_again([row for row, outcome in results if outcome.status is Status.CONVERTED])

        self.work.start("write", task, done, say.WRITING_JOB())
        self.changed.emit()

    def _entries_for(self, folder: Path | None) -> dict[Path, Entry]:
        """By their paths, with the names that their copies get in that folder."""
        entries = list_files(self.paths, outputs=[folder] if folder else [])
        if folder and self.copies_get_new_names:
            entries, _ = with_names(entries, [renaming for renaming in self.renamings if renaming.is_sure])
        return {entry.path: entry for entry in entries}

    def _note(self, results: list[tuple[BatchRow, Outcome]], in_place: bool) -> Written:
        for row, outcome in results:
            status = say.FAILED(cause=outcome.error) if outcome.error else str(outcome.status)
            reasons = [outcome.reason] if outcome.reason else map(str, outcome.losses[:5])
            row.result = " · ".join([status, *reasons, *outcome.notes])
            if in_place and outcome.status is Status.CONVERTED:  # the choices were about other bytes
                row.recipe, row.reading, row.parts = None, None, None
        unwritten = {*self.rows} - {row for row, outcome in results if outcome.status in _SAVED}
        self.has_unsaved_choices &= any(row.is_decided for row in unwritten)
        in_the_way = [row for row, outcome in results if isinstance(outcome.error, TargetExistsError)]
        read_back = sum(bool(outcome.checked and outcome.checked.reader) for _, outcome in results)
        return Written(Counter(outcome.status for _, outcome in results), in_the_way, read_back)

    def _rename_back(self, renamings: list[Renaming], then: Callable[[Undone], object]) -> None:
        self.rename(
            renamings,
            lambda failures: then(Undone(True, len(renamings) - len(failures), failures)),
            can_undo=False,
        )

    def _put_back(self, replaced: _Replacing, then: Callable[[Undone], object]) -> None:
        def done(failures: list[str | None]) -> None:
            back = {old.path: row for (old, row), why in zip(replaced, failures, strict=True) if not why}
            stays = {old.path: why for (old, _), why in zip(replaced, failures, strict=True) if why}
            self.rows = [back.get(row.entry.path, row) for row in self.rows]
            for row in self.rows:
                row.result = stays.get(row.entry.path, row.result)
            self.has_unsaved_choices |= any(row.is_decided for row in back.values())
            self.listed.emit()
            then(Undone(False, len(back), list(stays.values())))

        self.work.start("write", lambda _: [old.undo() for old, _ in replaced], done)
        self.changed.emit()
