"""Many files: what each is, what the user chose for it, and what came of writing it."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from mojiscope.engine.doors.deciding import NO_CHOICES, Recipe, RecipeFile
from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import LANGUAGES, Hints, Reading, Verdict
from mojiscope.engine.doors.writing import (
    Entry,
    ExportOptions,
    Job,
    Outcome,
    Plan,
    Renaming,
    Status,
    TargetExistsError,
    is_backup,
    list_files,
    propose_names,
    rename_all,
    treat_all,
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
    language: str = ""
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

    @classmethod
    def of(cls, outcome: Outcome) -> "BatchRow":
        entry, diagnosis = outcome.job.entry, outcome.diagnosis
        if not diagnosis:
            return cls(entry, None, result=str(outcome.error))
        if not diagnosis.has_text:
            return cls(entry, diagnosis.verdict)
        best, repairs = diagnosis.best, diagnosis.survey.repairs if diagnosis.survey else 0
        language = LANGUAGES[best.language].title if best.language else ""
        return cls(entry, diagnosis.verdict, best.encodings, language, diagnosis.encoding_confidence, repairs)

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


class Batch(QObject):
    listed = Signal()
    changed = Signal()

    def __init__(self, parent: QObject, paths: Sequence[Path], hints: Hints) -> None:
        super().__init__(parent)
        self.paths, self.hints, self.work = paths, hints, Work(self)
        self.rows: list[BatchRow] = []
        self.options = ExportOptions()
        self.recipe: RecipeFile | None = None
        self.renamings: list[Renaming] = []
        self.has_unsaved_choices, self._is_shut = False, False

    def shut(self) -> None:
        self._is_shut = True
        self.work.cancel()

    def examine(self) -> None:
        def task(progress: Progress) -> tuple[list[BatchRow], list[Renaming]]:
            entries = [each for each in list_files(self.paths) if not is_backup(each.path)]
            rows = _treat([Job(each) for each in entries], Plan(self.hints), progress, BatchRow.of)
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
                or not all(each.ready for each in package.documents.values())
            ):
                return
            is_decided = any(each.is_decided for each in package.documents.values())
            parts = RecipeFile.of(package.decisions(), ExportOptions()) if is_decided else None
            for each in package.documents.values():
                each.mark_kept(each.recipe)
            if parts != row.parts:
                row.parts, self.has_unsaved_choices = parts, True
                self.changed.emit()

        if row.parts:
            package.apply(row.parts, bool, package.work.failed.emit)
        package.changed.connect(record)

    def rename(self, chosen: Collection[Renaming], then: Callable[[list[str]], object]) -> None:
        """`then` is given what went wrong."""
        rows = self.rows

        def task(_: Progress) -> tuple[list[Entry], list[str], list[Renaming]]:
            entries, failures = rename_all([each.entry for each in rows], chosen)
            return entries, failures, propose_names(entries, self.hints)

        def done(found: tuple[list[Entry], list[str], list[Renaming]]) -> None:
            entries, failures, self.renamings = found
            moved = {row.entry.path: entry.path for row, entry in zip(rows, entries, strict=True)}
            self.paths = [moved.get(each, each) for each in self.paths]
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
        then: Callable[[Written], object],
    ) -> None:
        """With no folder, over the originals."""
        plan = Plan(
            self.hints, options=self.options, replace=replace_old, in_place=not folder, recipe=self.recipe
        )

        def task(progress: Progress) -> list[tuple[BatchRow, Outcome]]:
            wanted = {
                entry.path: entry for entry in list_files(self.paths, outputs=[folder] if folder else [])
            }
            kept = [row for row in rows if row.entry.path in wanted]
            jobs = [row.job(wanted[row.entry.path], folder) for row in kept]
            return list(
                zip(
                    kept,
                    _treat(jobs, plan, progress, lambda each: replace(each, diagnosis=None)),
                    strict=True,
                )
            )

        def done(results: list[tuple[BatchRow, Outcome]]) -> None:
            for row, outcome in results:
                status = say.FAILED(cause=outcome.error) if outcome.error else str(outcome.status)
                reasons = [outcome.reason] if outcome.reason else map(str, outcome.losses[:5])
                row.result = " · ".join([status, *reasons, *outcome.notes])
                if not folder and outcome.status is Status.CONVERTED:  # the choices were about other bytes
                    row.recipe, row.reading, row.parts = None, None, None
            unwritten = {*self.rows} - {row for row, outcome in results if outcome.status in _SAVED}
            self.has_unsaved_choices = self.has_unsaved_choices and any(row.is_decided for row in unwritten)
            in_the_way = [row for row, outcome in results if isinstance(outcome.error, TargetExistsError)]
            then(Written(Counter(outcome.status for _, outcome in results), in_the_way))
            if not folder:
                self._examine_again([row for row, outcome in results if outcome.status is Status.CONVERTED])

        self.work.start("write", task, done, say.WRITING_JOB())
        self.changed.emit()

    def _examine_again(self, rows: list[BatchRow]) -> None:
        def done(new: list[BatchRow]) -> None:
            fresh = {old: replace(each, result=old.result) for old, each in zip(rows, new, strict=True)}
            self.rows = [fresh.get(each, each) for each in self.rows]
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
