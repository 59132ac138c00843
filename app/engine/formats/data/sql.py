"""What SQL dumps share: statements, rows, the columns that values belong to, and declared character sets."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar, NamedTuple, Self

from mojiscope.engine.charsets.catalogue import for_writing
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats import escapes
from mojiscope.engine.formats.syntax import PAGE, Field, Group, Key, Label, Page, Role, Syntax
from mojiscope.engine.messages import formats as say

FLAGS = re.IGNORECASE | re.DOTALL | re.ASCII
NAME = r'(?:`(?:[^`]|``)*+`|"(?:[^"]|"")*+"|[^\s`"\'(),;.]++)'
_TABLE = rf"({NAME}(?:\.{NAME})*+)"
_NAMES = rf"\(((?:\s*+{NAME}(?:\(\d+\))?(?:\s++(?:ASC|DESC))?\s*+,?)++)\)"
_INSERT = re.compile(
    rf"(?:INSERT|REPLACE)\s++(?:\w++\s++)*?INTO\s++{_TABLE}\s*+(?:{_NAMES})?\s*+(?:\w++\s++){{0,3}}?VALUES",
    FLAGS,
)
CREATE_TABLE = re.compile(
    rf"CREATE\s++(?:\w++\s++){{0,3}}?TABLE\s++(?:IF NOT EXISTS\s++)?{_TABLE}\s*+\(", FLAGS
)
_ABOUT_TABLE = re.compile(
    rf"(?:CREATE|ALTER)\s.*?\b(?:TABLE|ON)\s++(?:ONLY\s++|IF NOT EXISTS\s++)?{_TABLE}", FLAGS
)
_UNIQUE = re.compile(rf"\b(?:PRIMARY KEY|UNIQUE)\b(?:\s++(?:{NAME}\.)?{NAME}){{0,7}}?\s*+{_NAMES}", FLAGS)
_MAY_HAVE_KEYS = re.compile("PRIMARY KEY|UNIQUE|primary key|unique")
_NO_COLUMN = re.compile(
    r"(?:PRIMARY|UNIQUE|KEY|INDEX|CONSTRAINT|FULLTEXT|SPATIAL|FOREIGN|CHECK|PERIOD)\s", FLAGS
)
_COLUMN = re.compile(rf"({NAME})\s*+(\w*+)", FLAGS)
_BINARY_TYPE = re.compile(
    r"\w*(?:blob|binary)|bit|bytea|vector|geom\w+|(?:multi)?(?:point|linestring|polygon)", FLAGS
)
_RAW_STRING = re.compile(r"_(?!utf8)\w+\s*\Z", FLAGS)
_NOT_TEXT = re.compile("[\x01-\x08\x0e-\x19]|(?<!\\\\)\\\\0")
_HAS_ASCII_IN_PAIRS = ("shift_jis", "gbk", "gb18030", "big5", "cp950", "johab")
_LABEL_LEFT = 40


class Table(NamedTuple):
    name: str
    columns: tuple[Group, ...]
    earlier: "Table | None"


class State(NamedTuple):
    connection: str = ""
    storage: str = ""
    """The database's character set."""
    tables: Table | None = None
    columns: tuple[Group, ...] | None = None
    """Of the rows that are being read, if any are."""
    is_copying: bool = False


class Piece(NamedTuple):
    """A statement, or some rows, and the states before and after it."""

    start: int
    end: int
    state: State
    following: State


@dataclass(frozen=True)
class Sql(Syntax):
    """As the standard has it. A dialect overrides the rest."""

    title = say.SQL
    has_context = False
    string: ClassVar[str] = r"'(?:[^']++|'')*+"
    """Less its closing quote."""
    other_tokens: ClassVar[str] = r'"[^"]*+"|--[^\n]*+\n|/\*.*?\*/'
    escaping: ClassVar[escapes.Escaping] = escapes.Table({"''": "'"})
    label_pattern: ClassVar[re.Pattern[str]] = re.compile("(?!)()")
    """Its group is the name of a character set or a collation."""
    sets_connection: ClassVar[re.Pattern[str]] = re.compile("(?!)()")
    aliases: ClassVar[dict[str, str]] = {}

    connection: str = ""
    """The first that it declares."""

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        return cls() if is_sql(head, suffix) else None

    @classmethod
    def of(cls, head: str) -> Self:
        found = cls.sets_connection.search(head)
        return cls(cls.charset_of(found[1]) if found else "")

    @classmethod
    def charset_of(cls, name: str) -> str:
        return name.lower()

    @property
    def structure(self) -> str:
        return "'"

    @property
    def declared(self) -> str | None:
        encoding = self.encoding_of(self.connection)
        return encoding.label if encoding else None

    def precedes_decoding(self, blocks: Iterable[bytes]) -> bool:
        return bool(self.connection) and self.declared not in _HAS_ASCII_IN_PAIRS

    def encoding_of(self, charset: str) -> Encoding | None:
        with suppress(LookupError):
            return for_writing(self.aliases.get(charset, charset)) if charset else None
        return None

    def holds(self, charset: str, text: str) -> bool:
        encoding = self.encoding_of(charset)
        try:
            return not encoding or encoding.decode(encoding.encode(text)) == text
        except UnicodeError:
            return False

    def cuts(self, text: str, state: Any) -> Iterator[tuple[int, Any]]:
        last = 0
        for piece in self.pieces(text, state or State()):
            if piece.end - last >= PAGE // 2 and text[piece.end - 1] in ",;\n":
                last = piece.end
                yield last, piece.following

    def pieces(self, text: str, state: State) -> Iterator[Piece]:
        """The whole ones."""
        place = 0
        while found := self.next_piece(text, place, state):
            yield Piece(place, found[0], state, found[1])
            place, state = found

    def next_piece(self, text: str, place: int, state: State) -> tuple[int, State] | None:
        if state.columns is not None:
            if rows := self._rows.match(text, place, place + PAGE) or self._one_row.match(text, place):
                return rows.end(), state
            last = self._statement.match(text, place)
            return (last.end(), state._replace(columns=None)) if last else None
        if blank := self._blank.match(text, place):
            return blank.end(), state
        if insert := _INSERT.match(text, place):
            return insert.end(), state._replace(columns=self.columns_of(insert[1], insert[2], state))
        statement = self._statement.match(text, place)
        return (statement.end(), self._after(statement[0], state)) if statement else None

    def fields(self, page: Page) -> Iterator[Field]:
        for start, end, state, _ in self._all_pieces(page):
            if state.columns is None:
                yield from self._statement_fields(page.text, start, end, state)
            elif not self.skips(page.text[start:end]):
                yield from self.row_fields(page.text, start, end, state)

    def row_fields(self, text: str, start: int, end: int, state: State) -> Iterator[Field]:
        columns, column, depth = state.columns or (), 0, 0
        for token in self._string_or_bracket.finditer(text, start, end):
            column += text.count(",", start, token.start()) if depth == 1 else 0
            start, raw = token.end(), token[1]
            if raw is None:
                depth += (token[0] == "(") - (token[0] == ")")
                column *= depth > 0
            elif not self.skips(raw):
                group = columns[column] if column < len(columns) else self._unknown(raw, column, state)
                if _is_raw(text, token.start()):
                    group = group._replace(role=Role.BINARY)
                yield Field(*token.span(1), group, (self.escaping,))

    def row_values(self, text: str, start: int, end: int, state: State) -> Iterator[list[str | None]]:
        for row in self._row.finditer(text, start, end):
            values = (each[1].strip() for each in self._value.finditer(text, row.start() + 1, row.end()))
            yield [
                self.escaping.unescape(each[1:-1]) if each[:1] == "'" else None if each == "NULL" else each
                for each in values
            ]

    def columns_of(self, table: str, listed: str | None, state: State) -> tuple[Group, ...]:
        name, known = unquoted(table), state.tables
        while known and known.name != name:
            known = known.earlier
        return _columns(name, known.columns if known else (), listed, state.connection)

    def keys(self, pages: Callable[[], Iterable[Page]], groups: Collection[Group]) -> Iterator[Key]:
        damaged = {(each.table, each.name.lower()) for each in groups}
        unique: dict[str, set[tuple[str, ...]]] = {}
        for page in pages():
            for table, names in self._unique_keys(page) if _MAY_HAVE_KEYS.search(page.text) else ():
                if any((table, name) in damaged for name in names):
                    unique.setdefault(table, set()).add(names)
        for page in pages() if unique else ():
            for start, end, state, _ in self._all_pieces(page):
                if state.columns and (keys := unique.get(state.columns[0].table)):
                    yield from _keys_in(self.row_values(page.text, start, end, state), state.columns, keys)

    def has_labels(self, page: Page) -> bool:
        statements = (each for each in self._all_pieces(page) if each.state.columns is None)
        return any(self.label_pattern.search(page.text, each.start, each.end) for each in statements)

    def may_be_key(self, group: Group) -> bool:
        return True

    def name_of(self, group: Group) -> str:
        if group.table and group.name:
            return say.IN_TABLE_COLUMN(table=group.table, name=group.name)
        return super().name_of(group)

    def _all_pieces(self, page: Page) -> Iterator[Piece]:
        """With the rest of a file that was cut short."""
        place, state = 0, page.state or State()
        for piece in self.pieces(page.text, state):
            yield piece
            place, state = piece.end, piece.following
        if place < len(page.text):
            yield Piece(place, len(page.text), state, state)

    def _unknown(self, raw: str, column: int, state: State) -> Group:
        """With no CREATE TABLE to go by, a value that is no text in the declared encoding is binary."""
        is_broken = self.encoding_of(state.connection) is for_writing("utf-8") and re.search(
            "[\udc80-\udcff]", raw
        )
        role = Role.BINARY if is_broken or _NOT_TEXT.search(raw) else Role.TEXT
        return Group(column=column, role=role, labels=(Label(state.connection, True),))

    def _statement_fields(self, text: str, start: int, end: int, state: State) -> Iterator[Field]:
        statement = text[start:end]
        kind = re.match(r"\s*(?:/\*M?!\d*\s*)?(?:(SET)|CREATE|ALTER)\s", statement, FLAGS)
        labels = list(self.label_pattern.finditer(statement)) if kind else []
        if not labels and self.skips(statement):
            return
        loose, found = Group(labels=(Label(state.connection, True),)), []
        tokens = list(self._token.finditer(statement))
        for token in tokens:
            if token[1] and not self.skips(token[1]):
                group = Group(role=Role.BINARY) if _is_raw(statement, token.start()) else loose
                found.append(Field(start + token.start(1), start + token.end(1), group, (self.escaping,)))
            elif not token[0].isascii() and token[1] is None and not token[0].startswith(("--", "#", "/*")):
                found.append(Field(start + token.start(), start + token.end(), loose, ()))
        for label in labels:
            if not any(token.start() < label.start() < token.end() for token in tokens):
                group = Group(
                    role=Role.LABEL, labels=(Label(self.charset_of(label[1]), bool(kind and kind[1])),)
                )
                found.append(Field(start + label.start(1), start + label.end(1), group, ()))
        yield from sorted(found, key=lambda each: each.start)

    def _after(self, statement: str, state: State) -> State:
        if connection := self.sets_connection.search(statement, 0, 2 * _LABEL_LEFT):
            return state._replace(connection=self.charset_of(connection[1]))
        if re.match(r"CREATE\s+(?:DATABASE|SCHEMA)\s", statement, FLAGS):
            return state._replace(storage=self._storage_in(statement) or state.storage)
        create = CREATE_TABLE.match(statement)
        if not create:
            return state
        name, (*definitions, options) = unquoted(create[1]), self._definitions(statement, create.end())
        columns = []
        for definition in definitions:
            if (column := _COLUMN.match(definition)) and not _NO_COLUMN.match(definition):
                charset = self._storage_in(definition) or self._storage_in(options) or state.storage
                is_text = re.search("char|text|enum|set", column[2], FLAGS)
                role = Role(bool(_BINARY_TYPE.fullmatch(column[2]) or (is_text and charset == "binary")))
                columns.append(Group(unquoted(column[1]), name, role=role, labels=(Label(charset, False),)))
        return state._replace(tables=Table(name, tuple(columns), state.tables))

    def _definitions(self, statement: str, start: int) -> list[str]:
        """The items between a table's brackets, less their strings and comments, and then its options."""
        body = self._token.sub(lambda each: each[0] if each[0][0] in '`"' else " ", statement[start:])
        items, depth, place = [], 1, 0
        for sign in re.finditer(r'`[^`]*`|"[^"]*"|[(),]', body):
            depth += (sign[0] == "(") - (sign[0] == ")")
            if not depth or (depth == 1 and sign[0] == ","):
                items.append(body[place : sign.start()].strip())
                place = sign.end()
            if not depth:
                break
        return [*items, body[place:]]

    def _storage_in(self, text: str) -> str:
        found = self.label_pattern.search(text)
        return self.charset_of(found[1]) if found else ""

    def _unique_keys(self, page: Page) -> Iterator[tuple[str, tuple[str, ...]]]:
        for start, end, state, _ in self._all_pieces(page):
            if state.columns is None and (table := _ABOUT_TABLE.match(page.text, start, end)):
                keys = [_names(key[1]) for key in _UNIQUE.finditer(page.text, start, end)]
                create = CREATE_TABLE.match(page.text, start, end)
                for each in self._definitions(page.text[:end], create.end())[:-1] if create else ():
                    if _MAY_HAVE_KEYS.search(each) and not _NO_COLUMN.match(each):
                        keys.append(_names(each)[:1])
                yield from ((unquoted(table[1]), tuple(name.lower() for name in key)) for key in keys)

    @cached_property
    def _token(self) -> re.Pattern[str]:
        """A string, whose inside is the group, or else a comment or a quoted name."""
        return re.compile(rf"'({self.string[1:]})'?|{self.other_tokens}", re.DOTALL)

    @cached_property
    def _string_or_bracket(self) -> re.Pattern[str]:
        return re.compile(rf"""'({self.string[1:]})'?|[()]|"(?:[^"\\]++|\\.)*+\"""", re.DOTALL)

    @cached_property
    def _blank(self) -> re.Pattern[str]:
        return re.compile(r"\s++|(?:--|#|\\)[^\n]*+\n|/\*(?!M?!).*?\*/", re.DOTALL)

    @cached_property
    def _statement(self) -> re.Pattern[str]:
        unfinished = r"--\s|/\*(?!M?!)|\$\w*\$"
        return re.compile(
            rf"""(?:[^;'"`#$/-]++|{self.string}'|{self.other_tokens}|(?!{unfinished})[#$/-])*+;""", re.DOTALL
        )

    @cached_property
    def _value(self) -> re.Pattern[str]:
        simple = rf"""[^'"(),]++|{self.string}'|"(?:[^"\\]++|\\.)*+\""""
        return re.compile(rf"((?:{simple}|\((?:{simple}|,)*+\))*+)[,)]", re.DOTALL)

    @cached_property
    def _row(self) -> re.Pattern[str]:
        simple = rf"""[^'"()]++|{self.string}'|"(?:[^"\\]++|\\.)*+\""""
        return re.compile(rf"\((?:{simple}|\((?:{simple})*+\))*+\)", re.DOTALL)

    @cached_property
    def _one_row(self) -> re.Pattern[str]:
        return re.compile(rf"\s*+{self._row.pattern}\s*+,", re.DOTALL)

    @cached_property
    def _rows(self) -> re.Pattern[str]:
        return re.compile(f"(?:{self._one_row.pattern})++", re.DOTALL)


_STARTS_AS_SQL = re.compile(
    r"(?:\s++|(?:--|#|\\)[^\n]*+\n|/\*.*?\*/;?)*+"
    r"(?:INSERT\s+(?:IGNORE\s+)?INTO\s+\S+\s*(?:\(|VALUES)|REPLACE INTO\s"
    r"|(?:CREATE|DROP)\s+(?:TABLE|DATABASE)\s+\S+\s*(?:[(;]|NOT|EXISTS|/\*)"
    r"|SET\s+(?:NAMES\s|[\w@]+\s*=[^\n]*;)|PRAGMA\s+\w+=|BEGIN TRANSACTION;)",
    FLAGS,
)


def is_sql(head: str, suffix: str) -> bool:
    return suffix == ".sql" or bool(_STARTS_AS_SQL.match(head))


@lru_cache(maxsize=16)
def _columns(table: str, known: tuple[Group, ...], listed: str | None, connection: str) -> tuple[Group, ...]:
    """Some dumps have a statement for each row."""
    by_name = {each.name.lower(): each for each in known}
    columns = (
        by_name.get(each.lower(), Group(each, table)) for each in (_names(listed) if listed else by_name)
    )
    return tuple(each._replace(labels=(*each.labels, Label(connection, True))) for each in columns)


def _keys_in(
    rows: Iterable[list[str | None]], columns: tuple[Group, ...], keys: Iterable[tuple[str, ...]]
) -> Iterator[Key]:
    """One with a NULL in it is the same as no other."""
    place_of = {each.name.lower(): at for at, each in enumerate(columns)}
    places = {names: [place_of[name] for name in names] for names in keys if place_of.keys() >= {*names}}
    for row in rows:
        for names, own in places.items():
            values = [(columns[at], value) for at in own if at < len(row) and (value := row[at]) is not None]
            if len(values) == len(own):
                yield (columns[0].table, names), tuple(values)


def _is_raw(text: str, quote: int) -> bool:
    """Whether the string that starts here names a character set of its own, as `_binary '…'` does."""
    return text[quote - 1] not in ",(" and bool(_RAW_STRING.search(text, max(0, quote - 12), quote))


def unquoted(name: str) -> str:
    return name.replace("`", "").replace('"', "")


def _names(listed: str) -> list[str]:
    return [unquoted(found[1]) for found in re.finditer(rf"({NAME})[^,]*+,?\s*", listed.lstrip())]
