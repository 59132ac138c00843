"""Takes a consistent copy of a database, which may be in use."""

import os
import re
import shutil
import sqlite3
import tempfile
import weakref
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from mojiscope.engine.containers.container import ContainerError
from mojiscope.engine.containers.tables.table import text_or_bytes
from mojiscope.engine.messages import databases as say
from mojiscope.engine.output.saving import raw_blocks
from mojiscope.engine.text.source import FileSource, Progress, Source, blocks_of

_SECONDS_FOR_A_LOCK, _PAGES_A_STEP = 2, 1024
_IN_WAL_MODE = b"\2\2"


class Scratch:
    """A database file that is removed with this object."""

    def __init__(self, blocks: Iterable[bytes] = ()) -> None:
        folder = tempfile.mkdtemp()
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.path = Path(folder, "database")
        with self.path.open("wb") as file:
            file.writelines(blocks)

    def connect(self, *, writable: bool = False) -> closing[sqlite3.Connection]:
        """Text that is not valid UTF-8 comes as bytes."""
        uri = uri_of(self.path) + ("" if writable else "?immutable=1")
        connection = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
        connection.text_factory = text_or_bytes
        return closing(connection)


class WithItsLog(FileSource):
    """A database as it was read: its file lacks what is still in the write-ahead log, and may change."""

    def __init__(self, original: FileSource, snapshot: Scratch) -> None:
        super().__init__(original.path)
        self._snapshot = snapshot  # its file lasts only as long as it is referred to
        self._content = FileSource(snapshot.path)
        self.size = self._content.size

    def read(self, start: int, end: int) -> bytes:
        return self._content.read(start, end)

    def check_unchanged(self) -> None:
        pass


def snapshot_of(source: Source, progress: Progress) -> tuple[Scratch, Source]:
    """With the source that stands for the whole database. Raises `sqlite3.Error` too."""
    if not isinstance(source, FileSource):
        return Scratch(blocks_of(source, 0, progress)), source
    path = Path(os.path.realpath(source.path))
    has_log = os.path.exists(f"{path}-wal")
    if source.read(18, 20) == _IN_WAL_MODE and not has_log:  # SQLite would leave two new files beside it
        return Scratch(raw_blocks(source)), source
    snapshot = Scratch()
    try:
        _back_up(path, snapshot, progress)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise ContainerError(say.LOCKED()) from error
        if error.sqlite_errorname.startswith("SQLITE_READONLY"):
            raise ContainerError(say.UNFINISHED()) from error
        raise
    return snapshot, WithItsLog(source, snapshot) if has_log else source


def uri_of(path: Path) -> str:
    """SQLite takes no host, so the server of a Windows share is part of the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def _back_up(path: Path, snapshot: Scratch, progress: Progress) -> None:
    uri = f"{uri_of(path)}?mode=ro"
    with (
        closing(sqlite3.connect(uri, _SECONDS_FOR_A_LOCK, uri=True, isolation_level=None)) as original,
        snapshot.connect(writable=True) as copy,
    ):
        # Outside a transaction, a backup waits for ever on a lock, and starts again after each write.
        original.execute("BEGIN")
        original.execute("PRAGMA schema_version").fetchall()
        copy.execute("PRAGMA synchronous = OFF")
        original.backup(
            copy, pages=_PAGES_A_STEP, progress=lambda _, left, total: progress(total - left, total)
        )
