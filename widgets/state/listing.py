"""Many files: what each is, and what the user chose for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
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
    is_backup,
    list_files,
    propose_names,
    treat_all,
)
from mojiscope.engine.messages.window import folders as say
from mojiscope.widgets.common.work import Work, do_nothing
from mojiscope.widgets.state.document import Document
from mojiscope.widgets.state.package import Package

Kept = TypeVar("Kept")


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


class Listing(QObject):
    listed = Signal()
    changed = Signal()

    def __init__(self, parent: QObject, paths: Sequence[Path], hints: Hints) -> None:
        super().__init__(parent)
        self.paths, self.hints, self.work = paths, hints, Work(self)
        self.rows: list[BatchRow] = []
        self.renamings: list[Renaming] = []
        self.has_unsaved_choices, self._is_shut = False, False

    def shut(self) -> None:
        self._is_shut = True
        self.work.cancel()

    def examine(self) -> None:
        def task(progress: Progress) -> tuple[list[BatchRow], list[Renaming]]:
            entries = [entry for entry in list_files(self.paths) if not is_backup(entry.path)]
            return self._rows_for(entries, progress), propose_names(entries, self.hints)

        def done(found: tuple[list[BatchRow], list[Renaming]]) -> None:
            self.rows, self.renamings = found
            self.listed.emit()

        self.work.cancel()
        self.has_unsaved_choices = False
        self.work.start("examine", task, done, say.EXAMINING_JOB())
        self.changed.emit()

    def follow(self, opened: BatchRow, document: Document) -> None:
        """What the user decides in the inspector counts here."""

        def record() -> None:
            if not document.ready or not (row := self._current(opened)):
                return
            recipe = document.recipe if document.is_decided else None
            self.has_unsaved_choices |= recipe != row.recipe
            row.recipe, row.reading = recipe, document.reading if recipe else None
            row.repairs = document.repairs or 0
            document.mark_kept(document.recipe)
            self.changed.emit()

        if (row := self._current(opened)) and row.recipe and not document.is_decided:
            document.diagnosed.connect(
                partial(document.decide, row.recipe), Qt.ConnectionType.SingleShotConnection
            )
        document.changed.connect(record)

    def follow_parts(self, opened: BatchRow, package: Package) -> None:
        def record() -> None:
            documents = package.documents.values()
            is_ready = all(document.ready for document in documents) and not package.work.is_running("recipe")
            if not is_ready or not (row := self._current(opened)):
                return
            is_decided = any(document.is_decided for document in documents)
            parts = RecipeFile.of(package.decisions(), ExportOptions()) if is_decided else None
            for document in documents:
                document.mark_kept(document.recipe)
            if parts != row.parts:
                row.parts, self.has_unsaved_choices = parts, True
                self.changed.emit()

        if (row := self._current(opened)) and row.parts:
            package.apply(row.parts, do_nothing, package.work.failed.emit)
        package.changed.connect(record)

    def _current(self, opened: BatchRow) -> BatchRow | None:
        """The same file's row, if it is still listed. Rows are made anew while their tabs stay open."""
        if self._is_shut:
            return None
        if opened in self.rows:
            return opened
        return next((row for row in self.rows if row.entry.path == opened.entry.path), None)

    def _examine_again(self, rows: list[BatchRow]) -> None:
        def done(new: list[BatchRow]) -> None:
            fresh = {old: replace(row, result=old.result) for old, row in zip(rows, new, strict=True)}
            self.rows = [fresh.get(row, row) for row in self.rows]
            self.listed.emit()

        task = partial(self._rows_for, [row.entry for row in rows])
        self.work.start("examine", task, done, say.EXAMINING_JOB())

    def _rows_for(self, entries: list[Entry], progress: Progress) -> list[BatchRow]:
        return treat_keeping([Job(entry) for entry in entries], Plan(self.hints), progress, BatchRow.of)


def treat_keeping(
    jobs: list[Job], plan: Plan, progress: Progress, keep: Callable[[Outcome], Kept]
) -> list[Kept]:
    """Of each outcome, only what `keep` gives stays in memory."""
    kept: list[Kept] = []
    for outcome in treat_all(jobs, plan, lambda *_: progress(len(kept), len(jobs))):
        kept.append(keep(outcome))
        progress(len(kept), len(jobs))
    return kept
