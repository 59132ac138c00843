"""Writes the script that repairs a database, and the one that undoes it."""

import shlex
import tempfile
import textwrap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import IO, cast

from mojiscope.engine.containers.servers.address import Address
from mojiscope.engine.containers.servers.planning import Planner
from mojiscope.engine.containers.servers.schema import Column, ForeignKey, Relation, Server, Value
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.containers.tables.changes import ChangedRow
from mojiscope.engine.messages import databases as say
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.text.source import BLOCK, Source


@dataclass(frozen=True)
class Scripts:
    repair: Source
    undo: Source
    updates: int
    notes: list[str]
    columns_left: int


def scripts_for(server: Server, address: Address, planner: Planner) -> Scripts:
    with tempfile.TemporaryFile() as repairs, tempfile.TemporaryFile() as undoings:
        updates = _write_updates(server, planner, repairs, undoings)
        while not planner.is_settled():
            updates = _write_updates(server, planner, repairs, undoings)
        types = {
            column: kind for alteration in planner.alterations for column, kind in alteration.types.items()
        }
        keys = _keys_of(server, types), _keys_of(server, planner.updated)
        notes = [say.WIDENED(column=column, type=kind) for column, kind in types.items()]
        notes += [say.KEY_RENEWED(name=key.name) for key in server.renewed(*keys)]
        notes += dict.fromkeys(_warnings(server, planner.updated))
        left = [say.COLUMN_KEPT(column=column, cause=cause) for column, cause in planner.left.items()]
        left = sorted(left) + planner.kept.notes()

        def script(updates: IO[bytes], is_undo: bool) -> Source:
            title = (say.SCRIPT_UNDOES if is_undo else say.SCRIPT_REPAIRS)(database=address)
            command = server.command.format(database=shlex.quote(address.database))
            head = _comments([title, command, say.SCRIPT_IS_GUARDED(), *([] if is_undo else notes + left)])
            altering = [own.undo if is_undo else own.statement for own in planner.alterations]
            before, after = server.around(altering, is_undo, *keys)
            return Spool().add(_joined([*head, "", *before, ""], updates, ["", *after]), ".sql")

        return Scripts(
            script(repairs, False), script(undoings, True), updates, notes + left, len(planner.left)
        )


def _write_updates(server: Server, planner: Planner, repairs: IO[bytes], undoings: IO[bytes]) -> int:
    count, columns = 0, {relation: relation.read for relation in server.relations}
    for file in (repairs, undoings):
        file.seek(0)
        file.truncate()
    for relation, row in planner.rows():
        pairs = list(_updates(server, relation, columns[relation], row))
        repairs.write(_encoded([repair for repair, _ in pairs]))
        undoings.write(_encoded([undo for _, undo in reversed(pairs)]))
        count += len(pairs)
    return count


def _updates(
    server: Server, relation: Relation, columns: Sequence[Column], row: ChangedRow
) -> Iterator[tuple[str, str]]:
    """One for each cell, with its undoing. The key comes last, since the others find their row by it."""
    values = dict(zip(columns, cast("Sequence[Value]", row.old), strict=True))
    for at in sorted(row.new, key=lambda at: columns[at] in relation.key):
        column, old, new = columns[at], values[columns[at]], row.new[at]
        repair = server.update(column, old, new, values)
        values[column] = new
        yield repair, server.update(column, new, old, values)


def _keys_of(server: Server, columns: Collection[Column]) -> list[ForeignKey]:
    return [
        key for key in server.foreign_keys if any(column in columns for pair in key.pairs for column in pair)
    ]


def _warnings(server: Server, updated: Collection[Column]) -> Iterator[str]:
    for relation in server.relations:
        if any(column in updated for column in relation.columns):
            yield from relation.warnings
            if not relation.key:
                yield say.HAS_NO_KEY(table=relation.name)
    for charset in sorted({column.charset for column in updated}):
        if not charset.lower().startswith("utf"):
            yield say.CONNECT_IN_UTF8(charset=charset)


def _comments(sentences: Sequence[str]) -> list[str]:
    return [f"-- {line}" for sentence in sentences for line in textwrap.wrap(escaped(sentence), 107)]


def _encoded(lines: Sequence[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _joined(before: Sequence[str], middle: IO[bytes], after: Sequence[str]) -> Iterator[bytes]:
    yield _encoded(before)
    middle.seek(0)
    yield from iter(partial(middle.read, BLOCK), b"")
    yield _encoded(after)
