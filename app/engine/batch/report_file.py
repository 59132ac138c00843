"""Gathers the changes of a batch, from whatever process, into one report."""

import os
import pickle
import secrets
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from mojiscope.engine.batch.folders import Entry
from mojiscope.engine.batch.outcomes import Outcome, Status
from mojiscope.engine.messages import files
from mojiscope.engine.messages import review as say
from mojiscope.engine.output.saving import SaveError, check_target, save_file
from mojiscope.engine.review.changes import Change
from mojiscope.engine.review.report import Row, report_writer

_BATCH = 1000


class ChangeSpool:
    """One file's changes, on the disk in a report's private `folder`. With no folder, none is kept."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.path: Path | None = None
        """None until there is a change."""

    def add(self, changes: Iterable[Change]) -> None:
        if not self._folder:
            return
        changes = iter(changes)
        while batch := list(islice(changes, _BATCH)):
            self.path = self.path or self._folder / secrets.token_hex(12)
            with self.path.open("ab") as file:
                pickle.dump(batch, file)


class KeptChanges:
    """On the disk, in a private `folder` that goes when this does."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.close = weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        self._told: list[tuple[str, Path | None, list[Change]]] = []
        self.quoted: set[Path] = set()
        """The originals, and the folders that they were found in."""

    def add_changes(self, name: str, changes: Iterable[Change]) -> None:
        spool = ChangeSpool(self.folder)
        spool.add(changes)
        self._told.append((name, spool.path, []))

    def add_names(self, olds: Sequence[Entry], news: Sequence[Entry]) -> None:
        for old, new in zip(olds, news, strict=True):
            if old.name != new.name:
                change = Change(say.NAME_CHANGED(), str(old.name), str(new.name), True)
                self._told.append((str(new.path), None, [change]))

    def add(self, name: str, outcome: Outcome) -> None:
        entry, diagnosis = outcome.job.entry, outcome.diagnosis
        if outcome.status in (Status.CONVERTED, Status.UNCHANGED):
            notes = outcome.notes if outcome.is_changed else ()
            self._told.append((name, outcome.changes, [Change(note) for note in notes]))
        elif outcome.status is not Status.SKIPPED or entry.is_named:
            why = outcome.error or outcome.reason or (diagnosis and diagnosis.summary)
            self._told.append(
                (name, None, [Change(files.ABOUT_FILE(path=outcome.status, remark=why), is_made=False)])
            )
        if outcome.changes:
            self.quoted.update([entry.path, *entry.path.absolute().parents[: entry.depth]])

    def rows(self) -> Iterator[Row]:
        for name, spool, notes in self._told:
            if spool:
                with spool.open("rb") as file:
                    while file.peek(1):
                        yield from ((name, change) for change in pickle.load(file))
            yield from ((name, note) for note in notes)


class ReportFile(KeptChanges):
    """Made before any file is touched, so that a bad name is refused in time."""

    def __init__(self, path: Path, used: Iterable[Path], replace: bool) -> None:
        """It never takes the place of a file that is `used`: read or written by the same run."""
        self._path, self._replace, self._write = path, replace, report_writer(path)
        check_unused(path, used)
        check_target(None, path, replace)
        try:
            # Its folder may be that of the copies, which is yet to be made.
            tempfile.TemporaryFile(dir=next(filter(os.path.exists, path.absolute().parents))).close()
        except OSError as error:
            raise SaveError(files.CANNOT_WRITE(path=path, cause=error.strerror)) from error
        super().__init__()

    def __enter__(self) -> "ReportFile":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def save(self, limit: int = 0o666) -> None:
        """It quotes the originals, so it is no more open than they are, or than the mode `limit`."""
        models = [path for path in self.quoted if os.path.exists(path)]
        self._path.parent.mkdir(parents=True, exist_ok=True)
        save_file(self._write(self.rows()), self._path, models, self._replace, limit)


def check_unused(report: Path, used: Iterable[Path]) -> None:
    if any(_is_same_file(report, other) for other in used):
        raise SaveError(say.REPORT_IS_IN_USE(path=report))


def _is_same_file(first: Path, second: Path) -> bool:
    if os.path.exists(first):
        return os.path.exists(second) and first.samefile(second)
    return first.name.casefold() == second.name.casefold() and (
        os.path.realpath(first.parent) == os.path.realpath(second.parent)
    )
