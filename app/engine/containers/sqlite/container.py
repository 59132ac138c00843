"""An SQLite file as tables."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from mojiscope.engine.containers.container import ContainerError
from mojiscope.engine.containers.sqlite.schema import Schema, Stored, quoted
from mojiscope.engine.containers.sqlite.snapshot import Scratch, snapshot_of
from mojiscope.engine.containers.sqlite.updating import update
from mojiscope.engine.containers.tables.changes import Changes
from mojiscope.engine.containers.tables.container import Tables
from mojiscope.engine.containers.tables.sheet import shown
from mojiscope.engine.containers.tables.table import Row, Table
from mojiscope.engine.messages import databases as say
from mojiscope.engine.output.side_files import SQLITE
from mojiscope.engine.text.source import FileSource, Progress, Source, blocks_of, suffix_of

_SUFFIXES = (".sqlite", ".sqlite3", ".db", ".db3", ".sqlcipher")
_SMALLEST_PAGE = 512
_KINDS_OF_RANDOM_BYTES = 200
"""512 random bytes have about 221 kinds. No text has nearly so many."""


def is_sqlite(source: Source, is_named: bool) -> bool:
    """One that is encrypted has no mark, so it counts only where the user has named it."""
    return source.read(0, len(SQLITE)) == SQLITE or (
        is_named
        and suffix_of(source) in _SUFFIXES
        and source.size % _SMALLEST_PAGE == 0
        and len(set(source.read(0, _SMALLEST_PAGE))) > _KINDS_OF_RANDOM_BYTES
    )


class Sqlite(Tables):
    title, reader = say.SQLITE, "sqlite3"

    def __init__(self, source: Source, progress: Progress) -> None:
        if source.read(0, len(SQLITE)) != SQLITE:
            raise ContainerError(say.ENCRYPTED())
        with self._reading():
            self._snapshot, whole = snapshot_of(source, progress)
            super().__init__(whole)
            self._schema, self._stored = self._opened(self._snapshot)
        self.remarks += self._schema.remarks
        for table in self._stored:
            self.add(table, progress)
        columns = {
            (table.name.lower(), name.lower()): (table, at)
            for table, stored in self._stored.items()
            for at, name in enumerate(stored.columns)
            if stored.key != (at,) or not self._is_numbered(stored)
        }
        self.links += [
            (columns[referred], columns[referring])
            for referred, referring in self._schema.links
            if referred in columns and referring in columns
        ]

    def tables_in(self, source: Source) -> Iterable[Table]:
        with self._reading():
            return self._opened(Scratch(blocks_of(source)))[1]

    def write(self, changes: Changes, told: list[str], progress: Progress) -> Iterator[bytes]:
        copy = Scratch(blocks_of(FileSource(self._snapshot.path)))
        with self._reading():
            told += update(copy, self._schema, self._stored, changes)
        yield from blocks_of(FileSource(copy.path))

    def _opened(self, file: Scratch) -> tuple[Schema, dict[Table, Stored]]:
        with file.connect() as database:
            if flaw := _flaw_in(database):
                raise self.damaged(flaw)
            schema, tables = Schema(database), {}
            for stored in schema.tables:
                ((count,),) = database.execute(f"SELECT count(*) FROM {quoted(stored.name)} NOT INDEXED")
                table = Table(
                    stored.name,
                    stored.columns,
                    partial(self._rows, file, stored),
                    count,
                    stored.key,
                    keeps_order=bool(stored.rowid),
                    takes_any_bytes=True,
                )
                tables[table] = stored
        return schema, tables

    def _rows(self, file: Scratch, stored: Stored) -> Iterator[Row]:
        with self._reading(), file.connect() as database:
            yield from database.execute(stored.query)

    def _is_numbered(self, stored: Stored) -> bool:
        """Then its key is the number of its row, which is no text and so has no index."""
        with self._snapshot.connect() as database:
            query = "SELECT 1 FROM pragma_index_list(?) WHERE origin = 'pk'"
            return not database.execute(query, [stored.name]).fetchall()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise ContainerError(say.NO_ROOM(cause=error)) from error
            raise self.damaged(error) from error


def _flaw_in(database: sqlite3.Connection) -> str | None:
    """In its pages. Rows that break a constraint are no reason to refuse it."""
    database.execute("PRAGMA ignore_check_constraints = ON")
    with suppress(sqlite3.OperationalError):  # it needs a collation or a function of its own program's
        for (found,) in database.execute("PRAGMA quick_check"):
            if not (text := shown(found)).startswith(("ok", "NULL value")):
                return text.removeprefix("*** in database main ***\n").partition("\n")[0]
    return None
