"""A MySQL or MariaDB server, and its dialect."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from mojiscope.engine.containers.servers.address import Address
from mojiscope.engine.containers.servers.mysql_login import log_in
from mojiscope.engine.containers.servers.mysql_schema import Catalogue
from mojiscope.engine.containers.servers.schema import (
    BATCH,
    Alteration,
    Column,
    ForeignKey,
    Relation,
    Server,
    Size,
    Value,
)
from mojiscope.engine.formats.data.mysql import MySql, collated
from mojiscope.engine.formats.data.mysql_limits import ROOM, Widened
from mojiscope.engine.messages import databases as say
from mojiscope.engine.messages.extras import library
from mojiscope.engine.messages.visible import HIDDEN

_DUMPS = MySql()
_ROOM = ROOM | {"longtext": 2**32 - 1}
_TAKE_ANY_BYTE = ("latin1", "utf8mb3", "utf8mb4")
_WRITTEN_PLAINLY = re.compile("(?:tiny|small|medium|big)?int|decimal|year")
_WRITTEN_AS_TEXT = ("date", "time", "datetime", "timestamp", "uuid", "inet4", "inet6", "float", "double")
_TYPE = re.compile(r"\w+(?:\(\d+\))?( /\*M?!\d+ COMPRESSED\*/)?(?: CHARACTER SET \w+)?(?: COLLATE \w+)?")
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "''", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\0"})
_HIDDEN = re.compile(f"({HIDDEN.pattern}+)")
_TIME_ZONE = "time_zone = '+00:00'"


class MySqlServer(Server):
    command = "mysql --default-character-set=utf8mb4 {database} < SCRIPT"

    def __init__(self, address: Address) -> None:
        super().__init__()
        self._driver = library("pymysql", "PyMySQL[rsa]")
        self._connection, self.errors = log_in(self._driver, address), self._driver.Error

    def read_schema(self) -> None:
        self._query(f"SET sql_mode = '', sql_quote_show_create = 1, lock_wait_timeout = 10, {_TIME_ZONE}")
        self._query("SET sql_select_limit = 18446744073709551615, net_write_timeout = 3600")
        self._query("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        self._query("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
        found = self._catalogue = Catalogue(self._query, self.errors)
        self.relations, self.foreign_keys = list(found.relations.values()), found.foreign_keys
        self.alike, self.remarks = found.alike, found.remarks
        for relation in self.relations:
            for column in relation.columns:
                if column.is_text and column.charset not in _TAKE_ANY_BYTE and self._has_stray_bytes(column):
                    column.obstacle = say.HAS_STRAY_BYTES()

    def batches(self, relation: Relation) -> Iterator[Sequence[Sequence[Any]]]:
        cursor = self._connection.cursor(self._driver.cursors.SSCursor)
        cursor.execute(f"SELECT {', '.join(map(_read, relation.read))} FROM {relation.quoted}")
        while batch := cursor.fetchmany(BATCH):
            yield batch

    def close(self) -> None:
        if result := self._connection._result:  # or the driver would read the rest of a table, to discard it
            result.unbuffered_active = False
        with suppress(self.errors):
            self._connection.close()
        del self._connection  # it holds the password

    def holds(self, column: Column, text: str) -> bool:
        is_known = text.isascii() or bool(_DUMPS.encoding_of(column.charset))
        size = len(text.encode()) if column.type in _ROOM and column.charset != "latin1" else len(text)
        room = _ROOM.get(column.type) or column.length or size
        return is_known and _DUMPS.holds(column.charset, text) and size <= room

    def compared(self, column: Column, is_widened: bool) -> Callable[[str], str]:
        collation = _DUMPS.relabelled(column.collation) if is_widened else column.collation
        return collated if collation.endswith("_ci") else lambda text: text.rstrip(" ")

    def widened(self, relation: Relation, sizes: Mapping[Column, Size]) -> Alteration | None:
        charsets = {column.name.lower(): column.charset for column in relation.columns}
        charsets |= {column.name.lower(): "widened" for column in sizes}
        if Widened(self._catalogue.definitions[relation], charsets, ["widened"]).is_too_wide:
            return None
        types, olds, news = {}, [], []
        for column, size in sizes.items():
            definition = self._catalogue.definition_of(relation, column.quoted)[len(column.quoted) + 1 :]
            if column.type not in (*_ROOM, "char", "varchar") or not (found := _TYPE.match(definition)):
                return None
            new = f"{_wider(column, size)}{found[1] or ''} CHARACTER SET utf8mb4"
            types[column], rest = new, definition[found.end() :]
            news.append(f"MODIFY {column.quoted} {new} COLLATE {_DUMPS.relabelled(column.collation)}{rest}")
            olds.append(f"MODIFY {column.quoted} {definition}")
        statement, undo = (
            f"ALTER TABLE {relation.quoted}\n  " + ",\n  ".join(own) + ";" for own in (news, olds)
        )
        return Alteration(statement, undo, types)

    def update(self, column: Column, old: Value, new: Value, row: Mapping[Column, Value]) -> str:
        relation = column.table
        stamps = self._catalogue.stamps[relation]
        assignments = [f"{column.quoted} = {_literal(new)}", *(f"{stamp} = {stamp}" for stamp in stamps)]
        if relation.key:
            guards = [_finds(part, row[part]) for part in relation.key]
        else:
            guards = [_is(other, value) for other, value in row.items() if other is not column]
        where = " AND ".join([*guards, _is(column, old)])
        limit = "" if relation.key else " LIMIT 1"
        return f"UPDATE {relation.quoted} SET {', '.join(assignments)} WHERE {where}{limit};"

    def renewed(self, widened: Sequence[ForeignKey], updated: Sequence[ForeignKey]) -> Sequence[ForeignKey]:
        return widened

    def around(
        self,
        alterations: Sequence[str],
        is_undo: bool,
        widened: Sequence[ForeignKey],
        updated: Sequence[ForeignKey],
    ) -> tuple[list[str], list[str]]:
        """No transaction holds an ALTER, so it comes before the repair, and after the undoing."""
        start = ["SET NAMES utf8mb4;", f"SET sql_mode = 'STRICT_ALL_TABLES', {_TIME_ZONE};"]
        altering = [*(key.drop for key in widened), *alterations, *(key.add for key in widened)]
        before, after = ["START TRANSACTION;"], ["COMMIT;"]
        if updated:  # both ends are updated, so the server neither checks nor cascades, and they are counted
            orphans = " + ".join(map(_orphans, updated))
            before.append(f"SET @orphans = {orphans};")
            after[:0] = [
                f"SET @more_orphans = {orphans} - @orphans;",
                "SET sql_mode = IF(@more_orphans > 0, 'stopped: a foreign key would break', @@sql_mode);",
            ]
        before, after = (before, after + altering) if is_undo else (altering + before, after)
        if updated or widened:
            before, after = ["SET foreign_key_checks = 0;", *before], [*after, "SET foreign_key_checks = 1;"]
        return start + before, after

    def _query(self, statement: str) -> Sequence[Sequence[Any]]:
        with self._connection.cursor() as cursor:
            cursor.execute(statement)
            # MySQL 8 has binary columns in its information schema.
            return [[part.decode() if isinstance(part, bytes) else part for part in row] for row in cursor]

    def _has_stray_bytes(self, column: Column) -> bool:
        """The server shows them as `?`, so no script could put them back."""
        again = f"CONVERT(CONVERT({column.quoted} USING utf8mb4) USING {column.charset})"
        differs = f"CAST({again} AS BINARY) <> CAST({column.quoted} AS BINARY)"
        return bool(self._query(f"SELECT 1 FROM {column.table.quoted} WHERE {differs} LIMIT 1"))


def _is_binary(column: Column) -> bool:
    return not (column.is_text or column.type in _WRITTEN_AS_TEXT or _WRITTEN_PLAINLY.fullmatch(column.type))


def _read(column: Column) -> str:
    if _is_binary(column):
        return f"HEX({column.quoted})" if column in column.table.key else f"SHA2({column.quoted}, 224)"
    return f"CAST({column.quoted} AS CHAR)" if column.type == "json" else column.quoted


def _finds(column: Column, value: Value) -> str:
    """So that the key's index is used."""
    if _is_binary(column):
        return f"{column.quoted} = 0x{value!s}" if value else f"{column.quoted} = ''"
    if column.type in ("float", "double"):
        return _is(column, value)
    return f"{column.quoted} = {value if _WRITTEN_PLAINLY.fullmatch(column.type) else _literal(value)!s}"


def _is(column: Column, value: Value) -> str:
    """Exactly: a collation would take `Ã©` for `a©`."""
    if value is None:
        return f"{column.quoted} IS NULL"
    if column.type == "json":
        return f"{column.quoted} = CAST({_literal(value)} AS JSON)"
    return f"CAST(CONVERT({_read(column)} USING utf8mb4) AS BINARY) = {_literal(value)}"


def _literal(value: Value) -> str:
    """Controls are written in hex, so that no editor or terminal acts on them."""
    pieces = _HIDDEN.split(str(value).translate(_ESCAPES))
    written = [
        f"_utf8mb4 x'{text.encode().hex()}'" if at % 2 else f"'{text}'"
        for at, text in enumerate(pieces)
        if text
    ]
    return f"CONCAT({', '.join(written)})" if len(written) > 1 else "".join(written) or "''"


def _wider(column: Column, size: Size) -> str:
    if column.type in _ROOM:
        return next(kind for kind, room in _ROOM.items() if room >= max(size.bytes, _ROOM[column.type]))
    return f"{column.type}({max(column.length or 0, size.characters)})"


def _orphans(key: ForeignKey) -> str:
    pairs = [(parent, child) for parent, child in key.pairs if parent and child]
    refers = " AND ".join(f"c.{child.quoted} IS NOT NULL" for _, child in pairs)
    matches = " AND ".join(f"p.{parent.quoted} = c.{child.quoted}" for parent, child in pairs)
    parents, children = (column.table.quoted for column in pairs[0])
    has_parent = f"EXISTS (SELECT 1 FROM {parents} p WHERE {matches})"
    return f"(SELECT COUNT(*) FROM {children} c WHERE {refers} AND NOT {has_parent})"
