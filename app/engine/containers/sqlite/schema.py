"""Which tables of a database hold the user's text, how their rows are found, and what depends on them."""

import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass

from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.containers.tables.sheet import shown
from mojiscope.engine.messages import databases as say

_MODULE = re.compile(r"CREATE\s+VIRTUAL\s+TABLE\s.*?\bUSING\s+\W?(\w+)", re.IGNORECASE | re.DOTALL)
_CONTENT = re.compile(r"""[(,]\s*content\s*=\s*(?:'([^']*)'|"([^"]*)"|\W?(\w*))""", re.IGNORECASE)
_FULL_TEXT = ("fts3", "fts4", "fts5")
_BUILT_IN = (*_FULL_TEXT, "fts4aux", "fts5vocab", "rtree", "rtree_i32", "geopoly")
_SHADOWS = "_(content|data|idx|docsize|config|segments|segdir|stat|node|parent|rowid)"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@dataclass(frozen=True)
class Stored:
    name: str
    columns: list[str]
    key: tuple[int, ...]
    rowid: str | None
    """What its rows' numbers are called, if it has any."""
    query: str
    """Gives its columns, with NULL for a blob, and then what `where` needs."""

    @property
    def where(self) -> str:
        if self.rowid:
            return f"{self.rowid} = ?"
        matches = "{} = CASE WHEN ? THEN CAST(? AS TEXT) ELSE ? END"
        return " AND ".join(matches.format(quoted(self.columns[at])) for at in self.key)


class Schema:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.tables: list[Stored] = []
        self.remarks: list[str] = []
        self.indexed: dict[str, str] = {}
        """For each full-text index that keeps no text of its own, where that is. Empty if it is nowhere."""
        self.links: list[tuple[tuple[str, str], tuple[str, str]]] = []
        """A column that is referred to and one that refers to it, each with its table, in lower case."""
        self.names: set[str | bytes] = set()
        """Of tables and columns, as other tables may list them."""
        self._database = database
        for name in self._with_own_text():
            try:
                self._add(name)
            except (sqlite3.OperationalError, UnicodeError) as error:  # such as a tokenizer of its program's
                self.remarks.append(say.TABLE_UNREAD(name=with_replacements(name), cause=error))

    def _with_own_text(self) -> Iterator[str]:
        query = "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
        listed = {shown(name): shown(sql) for name, sql in self._database.execute(query)}
        modules = {name: found[1].lower() for name, sql in listed.items() if (found := _MODULE.match(sql))}
        shadows = [
            re.escape(name) + (_SHADOWS if kind in _BUILT_IN else "_.*") for name, kind in modules.items()
        ]
        for name, sql in listed.items():
            if name not in modules:
                if not any(re.fullmatch(shadow, name) for shadow in shadows):
                    yield name
            elif modules[name] in _FULL_TEXT and (content := _CONTENT.search(sql)):
                self.indexed[name] = "".join(content.groups(""))
            elif modules[name] in _FULL_TEXT:
                yield name

    def _add(self, name: str) -> None:
        query = "SELECT name, type, pk, hidden FROM pragma_table_xinfo(?)"
        listed = self._database.execute(query, [name]).fetchall()
        self.names.update([name, *(column for column, *_ in listed)])
        own = [(shown(column), shown(kind), place) for column, kind, place, hidden in listed if not hidden]
        columns, table = [column for column, *_ in own], quoted(name)
        key = tuple(at for _, at in sorted((place, at) for at, (*_, place) in enumerate(own) if place))
        cells = [_without_blobs(quoted(column), kind) for column, kind, _ in own]
        kinds = ", ".join(f"typeof({cell})" for cell in cells)
        if not self._database.execute(f"SELECT 1 FROM {table} WHERE 'text' IN ({kinds}) LIMIT 1").fetchall():
            return
        rowid = self._rowid(table, {shown(column).lower() for column, *_ in listed})
        if not rowid and not key:
            raise sqlite3.OperationalError("no rowid")
        address = [rowid] if rowid else [_address(quoted(columns[at])) for at in key]
        query = f"SELECT {', '.join(cells + address)} FROM {table}" + (f" ORDER BY {rowid}" if rowid else "")
        self.tables.append(Stored(name, columns, key, rowid, query))
        self._add_links(name)

    def _rowid(self, table: str, taken: set[str]) -> str | None:
        name = next((name for name in ("rowid", "_rowid_", "oid") if name not in taken), None)
        if name is None:
            return None
        try:
            self._database.execute(f"SELECT {name} FROM {table} LIMIT 0")
        except sqlite3.OperationalError:
            return None
        return name

    def _add_links(self, name: str) -> None:
        query = """SELECT "table",
            coalesce("to", (SELECT name FROM pragma_table_info("table") WHERE pk = seq + 1)),
            "from" FROM pragma_foreign_key_list(?)"""
        for link in self._database.execute(query, [name]):
            parent, referred, referring = (shown(part).lower() for part in link)
            self.links.append(((parent, referred), (name.lower(), referring)))


def _without_blobs(column: str, kind: str) -> str:
    """Some programs store binary data as text, so a column that is declared for blobs is left whole."""
    if "BLOB" in kind.upper():
        return "NULL"
    return f"CASE typeof({column}) WHEN 'blob' THEN NULL ELSE {column} END"


def _address(column: str) -> str:
    return f"typeof({column}) = 'text', {column}, {column}"
