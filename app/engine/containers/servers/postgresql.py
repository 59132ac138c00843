"""A PostgreSQL server, and its dialect. libpq finds the password, in `.pgpass` or the environment."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from mojiscope.engine.charsets.encoding import Kind, as_utf8, has_undecodable
from mojiscope.engine.containers.servers.address import Address, LoginError, ServerError
from mojiscope.engine.containers.servers.postgresql_schema import Catalogue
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
from mojiscope.engine.containers.tables.sheet import shown
from mojiscope.engine.formats.data.postgresql import PostgreSql
from mojiscope.engine.messages import databases as say
from mojiscope.engine.messages.extras import library
from mojiscope.engine.messages.visible import HIDDEN

_DUMPS = PostgreSql()
_UNCHECKED = "SQL_ASCII"
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_ESCAPED = re.compile(rf"\\|{HIDDEN.pattern}")
# A script must write each value as it was read.
_SETTINGS = (
    "SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL IntervalStyle = postgres; SET LOCAL TimeZone = 'UTC'; "
    "SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex;"
)


class PostgreSqlServer(Server):
    command = "psql -X -q -v ON_ERROR_STOP=1 -f SCRIPT {database}"

    def __init__(self, address: Address) -> None:
        super().__init__()
        driver = library("psycopg", "psycopg[binary]")
        self.errors, self._connection = driver.Error, _log_in(driver, address)
        self._connection.read_only = True
        self._connection.isolation_level = driver.IsolationLevel.REPEATABLE_READ
        self._name: str = self._connection.info.parameter_status("server_encoding")
        self._encoding = _DUMPS.encoding_of(self._name.lower()) if self._name != _UNCHECKED else None
        # The server refuses to convert the bytes that a Windows page lacks, though misread UTF-8 has them.
        self._is_raw = self._name == _UNCHECKED or bool(
            self._encoding and self._encoding.kind is Kind.SINGLE_BYTE
        )

    def read_schema(self) -> None:
        # With no search path, the catalogue gives every name in full.
        self._connection.execute(f"{_SETTINGS} SET LOCAL search_path = ''; SET LOCAL lock_timeout = '10s'")
        found = Catalogue(lambda query: self._connection.execute(query).fetchall(), self._name)
        self.relations, self.foreign_keys = list(found.relations.values()), found.foreign_keys
        self.remarks = found.remarks

    def batches(self, relation: Relation) -> Iterator[Sequence[Sequence[Any]]]:
        read = f"convert_to({{}}, '{_UNCHECKED}')" if self._is_raw else "{}"
        cells = ", ".join(read.format(_read(column)) for column in relation.read)
        with self._connection.cursor("rows") as cursor:
            cursor.execute(f"SELECT {cells} FROM {relation.quoted}")
            while batch := cursor.fetchmany(BATCH):
                yield [[*map(self._decoded, row)] for row in batch] if self._is_raw else batch

    def close(self) -> None:
        self._connection.close()

    def holds(self, column: Column, text: str) -> bool:
        size = len(as_utf8(text)) if self._name == _UNCHECKED else len(text)
        return not self.obstacle_to_widening(column, text) and size <= (column.length or size)

    def compared(self, column: Column, is_widened: bool) -> Callable[[str], str]:
        return str.casefold if column.type == "citext" else str

    def obstacle_to_widening(self, column: Column, text: str) -> str | None:
        is_held = self._name in ("UTF8", _UNCHECKED) or _DUMPS.holds(self._name.lower(), text)
        return None if is_held else say.DATABASE_CANNOT_HOLD(encoding=self._name)

    def widened(self, relation: Relation, sizes: Mapping[Column, Size]) -> Alteration | None:
        def altered(types: Mapping[Column, str]) -> str:
            changes = (
                f"ALTER {column.quoted} TYPE {kind}"
                + (f" COLLATE {column.collation}" if column.collation else "")
                for column, kind in types.items()
            )
            return f"ALTER TABLE {relation.quoted} {', '.join(changes)};"

        news = {
            column: f"{column.type}({size.bytes if self._name == _UNCHECKED else size.characters})"
            for column, size in sizes.items()
        }
        olds = {column: f"{column.type}({column.length})" for column in sizes}
        return Alteration(altered(news), altered(olds), news)

    def update(self, column: Column, old: Value, new: Value, row: Mapping[Column, Value]) -> str:
        relation = column.table
        if relation.key:
            guards = [f"{part.quoted} = {self._literal(row[part])}" for part in relation.key]
        else:
            guards = [self._is(other, value) for other, value in row.items() if other is not column]
        where = " AND ".join([*guards, self._is(column, old)])
        if not relation.key:
            where = f"(tableoid, ctid) = (SELECT tableoid, ctid FROM {relation.quoted} WHERE {where} LIMIT 1)"
        return f"UPDATE {relation.quoted} SET {column.quoted} = {self._literal(new)} WHERE {where};"

    def renewed(self, widened: Sequence[ForeignKey], updated: Sequence[ForeignKey]) -> Sequence[ForeignKey]:
        """So nothing cascades, and adding a key again checks all of its rows."""
        return updated

    def around(
        self,
        alterations: Sequence[str],
        is_undo: bool,
        widened: Sequence[ForeignKey],
        updated: Sequence[ForeignKey],
    ) -> tuple[list[str], list[str]]:
        client = _UNCHECKED if self._name == _UNCHECKED else "UTF8"
        before = [f"SET client_encoding = '{client}';", "BEGIN;", _SETTINGS, *(key.drop for key in updated)]
        # No table can be altered while its deferred checks are waiting.
        after = ["SET CONSTRAINTS ALL IMMEDIATE;"] if updated or alterations else []
        if is_undo:
            after += alterations
        else:
            before += alterations
        return before, [*after, *(key.add for key in updated), "COMMIT;"]

    def _decoded(self, data: bytes | None) -> Value:
        if data is None:
            return None
        text = self._encoding.decode(data) if self._encoding else data.decode(errors="surrogateescape")
        return data if has_undecodable(text) else text

    def _is(self, column: Column, value: Value) -> str:
        if value is None:
            return f"{column.quoted} IS NULL"
        if column.type == "jsonb" or column.structure == "array":  # the server writes these in its own way
            return f"{column.quoted} = {self._literal(value)}"
        return f"{_read(column)} = {self._literal(value)}"

    def _literal(self, value: Value) -> str:
        """Controls are written as bytes, so that no editor or terminal acts on them."""

        def escape(found: re.Match[str]) -> str:
            if not self._is_raw:
                return _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04x}"
            own = self._encoding
            data = own.encode(found[0]) if own else found[0].encode(errors="surrogateescape")
            return _ESCAPES.get(found[0]) or "".join(f"\\x{byte:02x}" for byte in data)

        if isinstance(value, bytes) and self._encoding:
            return "E'" + "".join(f"\\x{byte:02x}" for byte in value) + "'"
        text, count = _ESCAPED.subn(escape, shown(value).replace("'", "''"))
        return f"E'{text}'" if count else f"'{text}'"


def _log_in(driver: Any, address: Address) -> Any:
    given = {
        "host": address.host, "port": address.port, "user": address.user, "password": address.password,
        "dbname": address.database,
    }  # fmt: skip
    settings = {"connect_timeout": 10, "fallback_application_name": "mojiscope"}
    settings |= {name: value for name, value in given.items() if value} | address.options
    try:
        return driver.connect(driver.conninfo.make_conninfo(**settings | {"client_encoding": "UTF8"}))
    except driver.ProgrammingError:  # it quotes what it does not know
        raise ServerError(say.BAD_ADDRESS()) from None
    except driver.Error as error:
        cause = " ".join(str(error).split()).removeprefix("connection failed: ")
        if error.pgconn and (
            error.pgconn.needs_password or (error.pgconn.used_password and "password" in cause)
        ):
            raise LoginError(say.LOGIN_REFUSED(cause=cause)) from error
        raise ServerError(say.CANNOT_CONNECT(cause=cause)) from error


def _read(column: Column) -> str:
    is_digested = column.type == "bytea" and column not in column.table.key
    return f"encode(sha224({column.quoted}), 'hex')" if is_digested else f"{column.quoted}::text"
