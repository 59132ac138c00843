"""Cuts an SQL dump into statements and rows, and follows the tables and character sets that they declare."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self

from mojiscope.engine.charsets.catalogue import for_writing
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats.data.sql_schema import (
    CREATE_TABLE,
    NAME,
    TABLE,
    Definition,
    column_in,
    names_in,
    texts_in_brackets,
    unquoted,
)
from mojiscope.engine.formats.data.sql_tokens import FLAGS, Lexer
from mojiscope.engine.formats.syntax import PAGE, Group, Label, Page, Role, Syntax

_INSERT = re.compile(
    rf"(?:INSERT|REPLACE)\s++(?:\w++\s++)*?INTO\s++{TABLE}\s*+(?:\(((?:\s*+{NAME}\s*+,?)++)\))?\s*+"
    r"(?:\w++\s++){0,3}?VALUES",
    FLAGS,
)
HAS_ASCII_IN_PAIRS = ("shift_jis", "gbk", "gb18030", "big5", "windows-950", "johab")
BLANK = re.compile(r"\s++|(?:--|#|\\)[^\n]*+\n|/\*(?:(?!M?!)|M!999999).*?\*/", re.DOTALL)
DEFINITION = re.compile(r"\s*(?:/\*M?!\d*\s*)?(?:(SET)|CREATE|ALTER)\b", FLAGS)
_BINARY_TYPE = re.compile(
    r"\w*(?:blob|binary)|bit|bytea|vector|geom\w+|(?:multi)?(?:point|linestring|polygon)", FLAGS
)
STANDARD = Lexer()


class Table(NamedTuple):
    name: str
    columns: tuple[Group, ...]
    lists: frozenset[str]
    """The columns whose values are sets or arrays."""
    earlier: "Table | None"


class Rows(NamedTuple):
    """What is known of the rows that are being read."""

    table: str
    columns: tuple[Group, ...]
    lists: frozenset[str]
    is_defined: bool
    labels: tuple[Label, ...]
    """For the columns that the dump does not define."""


class State(NamedTuple):
    connection: str = ""
    storage: str = ""
    """The database's character set."""
    tables: Table | None = None
    rows: Rows | None = None
    settings: Any = None
    """The dialect's own."""


class Piece(NamedTuple):
    """A statement, or some rows, and the states before and after it."""

    start: int
    end: int
    state: State
    following: State


@dataclass(frozen=True)
class Statements(Syntax):
    """The half of `Sql` that knows where it is in a dump. The other half finds the values there."""

    label_pattern: ClassVar[re.Pattern[str]] = re.compile("(?!)()")
    """Its group is the name of a character set or a collation."""
    sets_connection: ClassVar[re.Pattern[str]] = re.compile("(?!)()")
    list_type: ClassVar[re.Pattern[str]] = re.compile("(?!)")
    """Matches the definition of a column whose values are lists."""
    aliases: ClassVar[dict[str, str]] = {}
    connection: str = ""
    """The first that it declares."""

    @classmethod
    def of(cls, head: str) -> Self:
        found = cls.sets_connection.search(head)
        return cls(cls.charset_of(found[1]) if found else "")

    @classmethod
    def charset_of(cls, name: str) -> str:
        return name.lower()

    @property
    def declared(self) -> str | None:
        encoding = self.encoding_of(self.connection)
        return encoding.label if encoding else None

    def precedes_decoding(self, blocks: Iterable[bytes]) -> bool:
        return bool(self.connection) and self.declared not in HAS_ASCII_IN_PAIRS

    def encoding_of(self, charset: str) -> Encoding | None:
        return _encoding_named(self.aliases.get(charset, charset))

    def holds(self, charset: str, text: str) -> bool:
        encoding = self.encoding_of(charset)
        try:
            return not encoding or encoding.decode(encoding.encode(text)) == text
        except UnicodeError:
            return False

    def as_loaded(self, text: str, labels: tuple[Label, ...]) -> str:
        """What the server makes of a value of the original, whose bytes were taken for UTF-8."""
        encoding = self.encoding_of(self.connection)
        if not encoding or encoding.label in HAS_ASCII_IN_PAIRS or Label(self.connection, True) not in labels:
            return text
        return reread(text, encoding)

    def lexer(self, state: State) -> Lexer:
        return STANDARD

    def cuts(self, text: str, state: Any) -> Iterator[tuple[int, Any]]:
        last = 0
        for piece in self._whole_pieces(text, state or State()):
            if (
                piece.end - last >= PAGE // 2
                and text[piece.end - 1] in ",;\n"
                and self.may_cut(piece.following)
            ):
                last = piece.end
                yield last, piece.following

    def may_cut(self, state: State) -> bool:
        return True

    def pieces(self, page: Page) -> Iterator[Piece]:
        """With the rest of a file that was cut short."""
        place, state = 0, page.state or State()
        for piece in self._whole_pieces(page.text, state):
            yield piece
            place, state = piece.end, piece.following
        if place < len(page.text):
            yield Piece(place, len(page.text), state, state)

    def next_piece(self, text: str, place: int, state: State) -> tuple[int, State] | None:
        lexer = self.lexer(state)
        if state.rows:
            if rows := lexer.rows.match(text, place, place + PAGE) or lexer.one_row.match(text, place):
                return rows.end(), state
            if not (last := lexer.statement.match(text, place)):
                return None
            end = last.end() + 1 if text.startswith("\n", last.end()) else last.end()
            return end, state._replace(rows=None)
        if blank := BLANK.match(text, place):
            return blank.end(), state
        if insert := _INSERT.match(text, place):
            return insert.end(), self.with_rows(insert, state)
        statement = lexer.statement.match(text, place)
        return (statement.end(), self.after(statement[0], state)) if statement else None

    def with_rows(self, opening: re.Match[str], state: State) -> State:
        """The groups of `opening` are a table, and maybe a list of its columns."""
        own, table = Label(state.connection, True), state.tables
        name, listed = unquoted(opening[1]), opening[2]
        # MySQL defines its tables in UTF-8, whatever the rows are in.
        loaded = name if name.isascii() else self.as_loaded(name, (own,))
        while table and table.name not in (name, loaded):
            table = table.earlier
        name, known, lists = table[:3] if table else (name, (), frozenset[str]())
        if listed and not listed.isascii() and not {*names_in(listed)} <= {group.name for group in known}:
            listed = self.as_loaded(listed, (own,))
        columns = columns_listed(name, known, listed, own)
        return state._replace(rows=Rows(name, columns, lists, bool(table), self.loose(state).labels))

    def after(self, statement: str, state: State) -> State:
        kind = DEFINITION.match(statement)
        if kind and kind[1]:
            found = self.sets_connection.search(statement)
            return state._replace(connection=self.charset_of(found[1])) if found else state
        if re.match(r"CREATE\s+(?:DATABASE|SCHEMA)\s", statement, FLAGS):
            return state._replace(storage=self._storage_in(statement) or state.storage)
        create = CREATE_TABLE.match(statement)
        if not create:
            return state
        name = unquoted(create[1])
        *items, options = texts_in_brackets(self.lexer(state).skeleton(statement), create.end())
        storage, defined = self._storage_in(options) or state.storage, [*filter(None, map(column_in, items))]
        columns = tuple(self._column(name, column, storage) for column in defined)
        lists = frozenset(column.name for column in defined if self.list_type.match(column.text))
        return state._replace(tables=Table(name, columns, lists, state.tables))

    def loose(self, state: State) -> Group:
        """That of text in no column."""
        return Group(labels=(Label(state.connection, True),))

    def _whole_pieces(self, text: str, state: State) -> Iterator[Piece]:
        """Some dumps open each row with the same words, which are then read only once."""
        place, opening, last = 0, "", None
        while True:
            if last and not state.rows and text.startswith(opening, place) and state == last.state:
                piece = Piece(place, place + len(opening), state, last.following)
            elif found := self.next_piece(text, place, state):
                piece = Piece(place, found[0], state, found[1])
                if piece.following.rows and not state.rows:
                    opening, last = text[place : piece.end], piece
            else:
                return
            yield piece
            place, state = piece.end, piece.following

    def _column(self, table: str, column: Definition, storage: str) -> Group:
        charset = self._storage_in(re.split(r"\b(?:AS|CHECK)\s*\(", column.text, flags=FLAGS)[0]) or storage
        is_text = re.search("char|text|enum|set", column.kind, FLAGS)
        is_binary = _BINARY_TYPE.fullmatch(column.kind) or (is_text and charset == "binary")
        return Group(
            column.name, table, role=Role.BINARY if is_binary else Role.TEXT, labels=(Label(charset, False),)
        )

    def _storage_in(self, text: str) -> str:
        found = self.label_pattern.search(text)
        return self.charset_of(found[1]) if found else ""


def reread(text: str, encoding: Encoding) -> str:
    """Bytes that were taken for UTF-8, in the encoding that the server takes them for."""
    with suppress(UnicodeError):
        return encoding.decode(text.encode(errors="surrogateescape"))
    return text


@lru_cache(maxsize=64)
def _encoding_named(label: str) -> Encoding | None:
    with suppress(LookupError):
        return for_writing(label) if label else None
    return None


@lru_cache(maxsize=16)
def columns_listed(table: str, known: tuple[Group, ...], listed: str | None, own: Label) -> tuple[Group, ...]:
    """Some dumps have a statement for each row."""
    by_name = {group.name.lower(): group for group in known}
    names = names_in(listed) if listed else by_name
    columns = (by_name.get(name.lower(), Group(name, table)) for name in names)
    return tuple(group._replace(labels=(*group.labels, own)) for group in columns)
