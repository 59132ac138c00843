"""Makes the changes in a copy of a database, and nothing but them."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from mojiscope.engine.charsets.encoding import as_utf8, has_undecodable
from mojiscope.engine.containers.kept import Kept
from mojiscope.engine.containers.sqlite.schema import Schema, Stored, quoted
from mojiscope.engine.containers.sqlite.snapshot import Scratch
from mojiscope.engine.containers.tables.changes import ChangedRow, Changes
from mojiscope.engine.containers.tables.table import Table
from mojiscope.engine.messages import databases as say
from mojiscope.engine.output.read_back import ReadBackError

_OF_THE_VALUE = ("SQLITE_CONSTRAINT", "SQLITE_ERROR")
"""The second comes of an index that needs a collation or a function of the database's own program."""


def update(copy: Scratch, schema: Schema, stored: Mapping[Table, Stored], changes: Changes) -> list[str]:
    """Returns what the user should know."""
    kept = Kept(changes)
    with _without_triggers(copy) as database:
        orphans = _orphans(database, schema)
        while True:  # a value that is refused must stay in the rows that were updated before, too
            refused = len(kept)
            database.execute("BEGIN")
            changed = {
                table.name.lower()
                for table in changes.tables
                for row in changes.rows(table)
                if _update_row(database, schema, stored[table], table, row, kept)
            }
            if len(kept) == refused:
                break
            database.execute("ROLLBACK")
        _rebuild_indexes(database, schema, changed)
        for name, count in _orphans(database, schema).items():
            if count > orphans[name]:
                raise ReadBackError(name, say.REFERENCES_BREAK())
        database.execute("COMMIT")
    return kept.notes()


@contextmanager
def _without_triggers(copy: Scratch) -> Iterator[sqlite3.Connection]:
    """They are hidden, not dropped, so that they come back with the same bytes and fire in the same order."""
    with copy.connect(writable=True) as database:
        query = "SELECT rowid, name, tbl_name, sql FROM sqlite_master WHERE type = 'trigger'"
        triggers = database.execute(query).fetchall()
        if triggers:
            database.execute("PRAGMA writable_schema = ON")
            database.execute("DELETE FROM sqlite_master WHERE type = 'trigger'")
    with copy.connect(writable=True) as database:
        database.execute("PRAGMA foreign_keys = OFF")
        database.execute("PRAGMA synchronous = OFF")
        yield database
        if triggers:
            database.execute("PRAGMA writable_schema = ON")
            database.executemany(
                "INSERT INTO sqlite_master (rowid, type, name, tbl_name, rootpage, sql) "
                "VALUES (?, 'trigger', CAST(? AS TEXT), CAST(? AS TEXT), 0, CAST(? AS TEXT))",
                triggers,
            )


def _update_row(
    database: sqlite3.Connection, schema: Schema, stored: Stored, table: Table, row: ChangedRow, kept: Kept
) -> bool:
    def refusal(cells: Mapping[int, str]) -> str | None:
        if not schema.names.isdisjoint(row.old[at] for at in cells):
            return say.NAMES_SOMETHING()
        assignments = ", ".join(f"{quoted(stored.columns[at])} = CAST(? AS TEXT)" for at in cells)
        # A table's own ON CONFLICT REPLACE would delete the other row.
        statement = f"UPDATE OR ABORT {quoted(stored.name)} SET {assignments} WHERE {stored.where}"
        values = (as_utf8(text) if has_undecodable(text) else text for text in cells.values())
        try:
            database.execute(statement, [*values, *row.old[len(stored.columns) :]])
        except sqlite3.Error as error:
            if not error.sqlite_errorname.startswith(_OF_THE_VALUE):
                raise
            return str(error)
        return None

    cause = refusal(row.new)
    if cause:
        guilty = {at: own for at, new in row.new.items() if (own := refusal({at: new}))}
        for at, own in (guilty or dict.fromkeys(row.new, cause)).items():
            kept.add(table, at, row.old[at], own)
    return not cause


def _rebuild_indexes(database: sqlite3.Connection, schema: Schema, changed: set[str]) -> None:
    unchanged = {table.name.lower() for table in schema.tables} - changed
    for index, content in schema.indexed.items():
        if not changed or content.lower() in unchanged:
            continue
        if not content:
            raise ReadBackError(index, say.INDEX_HAS_NO_TEXT())
        try:
            database.execute(f"INSERT INTO {quoted(index)} ({quoted(index)}) VALUES ('rebuild')")
        except sqlite3.OperationalError as error:
            raise ReadBackError(index, str(error)) from error


def _orphans(database: sqlite3.Connection, schema: Schema) -> dict[str, int]:
    counts = {}
    for table in schema.tables:
        with suppress(sqlite3.OperationalError):  # a key that refers to no key is never enforced
            query = "SELECT count(*) FROM pragma_foreign_key_check(?)"
            counts[table.name] = database.execute(query, [table.name]).fetchone()[0]
    return counts
