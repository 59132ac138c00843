"""Many files: what each is, what the user chose for it, and what came of writing it."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from mojiscope.engine.doors.deciding import NO_CHOICES, Recipe, RecipeFile
from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import LANGUAGES, Hints, Reading, Verdict
from mojiscope.engine.doors.writing import (
    Entry,
    ExportOptions,
    Job,
    KeptChanges,
    Outcome,
    Plan,
    Renaming,
    Replaced,
    Status,
    TargetExistsError,
    is_backup,
    list_files,
    propose_names,
    rename_all,
    treat_all,
    undoing,
    with_names,
)
from mojiscope.engine.messages.window import folders as say
from mojiscope.widgets.common.work import Work
from mojiscope.widgets.state.document import Document
from mojiscope.widgets.state.package import Package

Kept = TypeVar("Kept")
_SAVED = (Status.CONVERTED, Status.UNCHANGED)


@dataclass(eq=False)
class BatchRow:
    """Only what the table shows is kept: whole diagnoses of many files would fill the memory."""

    entry: Entry
    verdict: Verdict | None
    """None if it cannot be read."""
    encodings: tuple[str, ...] = ()
    language_code: str | None = None
    confidence: float = -1.0
    repairs: int = 0
    result: str = ""
    recipe: Recipe | None = None
    reading: Reading | None = None
    """What the recipe comes to."""
    parts: RecipeFile | None = None
    """What the user decided, if it is a file of parts."""

    @property
    def is_decided(self) -> bool:
        return bool(self.recipe or self.parts)

    @property
    def language(self) -> str:
        return LANGUAGES[self.language_code].title if self.language_code else ""

    @classmethod
    def of(cls, outcome: Outcome) -> "BatchRow":
        entry, diagnosis = outcome.job.entry, outcome.diagnosis
        if not diagnosis:
            return cls(entry, None, result=str(outcome.error))
        if not diagnosis.has_text:
            return cls(entry, diagnosis.verdict)
        best, repairs = diagnosis.best, diagnosis.survey.repairs if diagnosis.survey else 0
        return cls(
            entry, diagnosis.verdict, best.encodings, best.language, diagnosis.encoding_confidence, repairs
        )

    def job(self, entry: Entry, folder: Path | None) -> Job:
        return Job(
            entry,
            folder and folder / entry.name,
            self.reading,
            self.recipe.choices if self.recipe else NO_CHOICES,
            self.parts,
        )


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


class Batch(QObject):
    listed = Signal()
    changed = Signal()

    def __init__(self, parent: QObject, paths: Sequence[Path], hints: Hints) -> None:
        super().__init__(parent)
        self.paths, self.hints, self.work = paths, hints, Work(self)
        self.rows: list[BatchRow] = []
        self.options = ExportOptions()
        self.recipe: RecipeFile | None = None
        self.recipe_name, self.copies_get_new_names = "", False
        self.renamings: list[Renaming] = []
        self._undoable: list[Callable[[Callable[[Undone], object]], object]] = []
        self.has_unsaved_choices, self._is_shut = False, False

    @property
    def can_undo(self) -> bool:
        return bool(self._undoable)

    def undo(self, then: Callable[[Undone], object]) -> None:
        """The last renaming, or replacing of originals."""
        self._undoable.pop()(then)

    def shut(self) -> None:
        self._is_shut = True
        self.work.cancel()

    def examine(self) -> None:
        def task(progress: Progress) -> tuple[list[BatchRow], list[Renaming]]:
            entries = [entry for entry in list_files(self.paths) if not is_backup(entry.path)]
            rows = _treat([Job(entry) for entry in entries], Plan(self.hints), progress, BatchRow.of)
            return rows, propose_names(entries, self.hints)

        def done(found: tuple[list[BatchRow], list[Renaming]]) -> None:
            self.rows, self.renamings = found
            self.listed.emit()

        self.work.cancel()
        self.has_unsaved_choices = False
        self.work.start("examine", task, done, say.EXAMINING_JOB())
        self.changed.emit()

    def follow(self, row: BatchRow, document: Document) -> None:
        """What the user decides in the inspector counts here."""

        def record() -> None:
            if not document.ready or self._is_shut:
                return
            decided = document.recipe
            recipe = decided if document.is_decided else None
            self.has_unsaved_choices = self.has_unsaved_choices or recipe != row.recipe
            row.recipe, row.reading, row.repairs = (
                recipe,
                document.reading if recipe else None,
                document.repairs or 0,
            )
            document.mark_kept(decided)
            self.changed.emit()

        if earlier := row.recipe:
            document.diagnosed.connect(
                lambda: document.decide(earlier), Qt.ConnectionType.SingleShotConnection
            )
        document.changed.connect(record)

    def follow_parts(self, row: BatchRow, package: Package) -> None:
        def record() -> None:
            if (
                self._is_shut
                or package.work.is_running("recipe")
                or not all(document.ready for document in package.documents.values())
            ):
                return
            is_decided = any(document.is_decided for document in package.documents.values())
            parts = RecipeFile.of(package.decisions(), ExportOptions()) if is_decided else None
            for document in package.documents.values():
                document.mark_kept(document.recipe)
            if parts != row.parts:
                row.parts, self.has_unsaved_choices = parts, True
                self.changed.emit()

        if row.parts:
            package.apply(row.parts, bool, package.work.failed.emit)
        package.changed.connect(record)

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
            outputs = [folder] if folder else []
            entries = list_files(self.paths, outputs=outputs)
            if folder and self.copies_get_new_names:
                entries, _ = with_names(
                    entries, [renaming for renaming in self.renamings if renaming.is_sure]
                )
            wanted = {entry.path: entry for entry in entries}
            kept = {row.entry.path: row for row in rows if row.entry.path in wanted}

            def keep(outcome: Outcome) -> tuple[BatchRow, Outcome]:
                row = kept[outcome.job.entry.path]
                if not isinstance(outcome.error, TargetExistsError):
                    changes.add(str(row.entry.name), outcome)
                if outcome.replaced:
                    replaced.append((outcome.replaced, replace(row)))
                return row, replace(outcome, diagnosis=None)

            return _treat([row.job(wanted[path], folder) for path, row in kept.items()], plan, progress, keep)

        def done(results: list[tuple[BatchRow, Outcome]]) -> None:
            if not folder and not replaced:
                self._undoable.pop()
            then(self._note(results, in_place=not folder))
            if not folder:
                self._examine_again([row for row, outcome in results if outcome.status is Status.CONVERTED])

        self.work.start("write", task, done, say.WRITING_JOB())
        self.changed.emit()

    def _note(self, results: list[tuple[BatchRow, Outcome]], in_place: bool) -> Written:
        for row, outcome in results:
            status = say.FAILED(cause=outcome.error) if outcome.error else str(outcome.status)
            reasons = [outcome.reason] if outcome.reason else map(str, outcome.losses[:5])
            row.result = " · ".join([status, *reasons, *outcome.notes])
            if in_place and outcome.status is Status.CONVERTED:  # the choices were about other bytes
                row.recipe, row.reading, row.parts = None, None, None
        unwritten = {*self.rows} - {row for row, outcome in results if outcome.status in _SAVED}
        self.has_unsaved_choices = self.has_unsaved_choices and any(row.is_decided for row in unwritten)
        in_the_way = [row for row, outcome in results if isinstance(outcome.error, TargetExistsError)]
        read_back = sum(bool(outcome.checked and outcome.checked.reader) for _, outcome in results)
        return Written(Counter(outcome.status for _, outcome in results), in_the_way, read_back)

    def _rename_back(self, renamings: list[Renaming], then: Callable[[Undone], object]) -> None:
        self.rename(
            renamings, lambda failures: then(Undone(True, len(renamings) - len(failures), failures)), False
        )

    def _put_back(self, replaced: _Replacing, then: Callable[[Undone], object]) -> None:
        def done(failures: list[str | None]) -> None:
            back = {old.path: row for (old, row), why in zip(replaced, failures, strict=True) if not why}
            stays = {old.path: why for (old, _), why in zip(replaced, failures, strict=True) if why}
            self.rows = [back.get(row.entry.path, row) for row in self.rows]
            for row in self.rows:
                row.result = stays.get(row.entry.path, row.result)
            self.has_unsaved_choices = self.has_unsaved_choices or any(
                row.is_decided for row in back.values()
            )
            self.listed.emit()
            then(Undone(False, len(back), list(stays.values())))

        self.work.start("write", lambda _: [old.undo() for old, _ in replaced], done)
        self.changed.emit()

    def _examine_again(self, rows: list[BatchRow]) -> None:
        def done(new: list[BatchRow]) -> None:
            fresh = {old: replace(row, result=old.result) for old, row in zip(rows, new, strict=True)}
            self.rows = [fresh.get(row, row) for row in self.rows]
            self.listed.emit()

        jobs = [Job(row.entry) for row in rows]
        self.work.start(
            "examine",
            lambda progress: _treat(jobs, Plan(self.hints), progress, BatchRow.of),
            done,
            say.EXAMINING_JOB(),
        )


def _treat(jobs: list[Job], plan: Plan, progress: Progress, keep: Callable[[Outcome], Kept]) -> list[Kept]:
    kept: list[Kept] = []
    for outcome in treat_all(jobs, plan, lambda *_: progress(len(kept), len(jobs))):
        kept.append(keep(outcome))
        progress(len(kept), len(jobs))
    return kept
