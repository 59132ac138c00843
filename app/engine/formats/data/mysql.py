"""Dumps of MySQL and MariaDB."""

import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.formats.data import mysql_session as session
from mojiscope.engine.formats.data.mysql_limits import Widened
from mojiscope.engine.formats.data.sql import Sql, introducer, is_sql, label_field, value_of
from mojiscope.engine.formats.data.sql_schema import CREATE_TABLE, NAME, texts_in_brackets
from mojiscope.engine.formats.data.sql_statements import HAS_ASCII_IN_PAIRS, Piece, State
from mojiscope.engine.formats.data.sql_tokens import FLAGS, Lexer, Token
from mojiscope.engine.formats.escapes import Bare
from mojiscope.engine.formats.syntax import Field, Group, Label, Page, Relabelling, Role
from mojiscope.engine.messages import formats as say

_HEADER = re.compile(
    r"^(?:--|#) ?(?:(?:MySQL|MariaDB) dump|phpMyAdmin|Adminer .* M|WordPress MySQL)", re.MULTILINE
)
_DIALECT = re.compile(
    r"(?:INTO|TABLE|EXISTS) `|_binary ?'|SET NAMES (?!'?(?:WIN|ISO|DOS))|/\*!\d|ENGINE ?=|\w\\'\w"
)
_BINARY_COLUMN = re.compile(rb"` (?i:(?:tiny|medium|long|var)?(?:blob|binary)|bit|geometry|point)\b")
_BEYOND_THREE_BYTES = re.compile("[\U00010000-\U0010ffff]")
_ACCENTS = re.compile("(?!(?<=[Ии])\u0306)[\u0300-\u036f]")  # й is a letter of its own
_FULL_UTF8, _SHORT_UTF8 = "utf8mb4", "utf8mb3"
_LONGEST_CHARACTER = 4
_SQLITE = re.compile(r"^(?:PRAGMA \w+ ?=|BEGIN TRANSACTION;)", re.MULTILINE)
_OTHER_CLIENT = re.compile(rb"SET character_set_client *= *(?!utf8|sjis|cp932|gb[k1]|big5)\w")
_ITEM, _IN_A_SET = re.compile("[^,]+"), Bare(",")


@dataclass(frozen=True)
class MySql(Sql):
    is_fragment: bool = False
    """With neither a script's suffix nor a dump's header, it is text to be read, and gains no statement."""

    title = say.MYSQL
    label_pattern = re.compile(
        r"(?<![@\w`])(?:NAMES\s|CHARSET\b|CHARACTER\s+SET\b|COLLATE\b|USING\s(?=\s*\w+\s*\))"
        r"|(?:character_set_(?:client|results|connection)|collation_connection)\s*=)\s*=?\s*['\"]?(\w+)",
        FLAGS,
    )
    sets_connection = re.compile(r"\bSET\s+(?:NAMES|CHARACTER\s+SET|CHARSET)\s+['\"]?(\w+)", FLAGS)
    list_type = re.compile(rf"{NAME}\s++set\s*+\(", FLAGS)
    byte_counts = (*Sql.byte_counts, "length")
    aliases = {  # noqa: RUF012
        "latin1": "windows-1252", _FULL_UTF8: "utf-8", _SHORT_UTF8: "utf-8",
        "eucjpms": "euc-jp", "macce": "mac_latin2", "ucs2": "utf-16",
    }  # fmt: skip

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        """SQLite takes names in backticks too, but no backslash for an escape."""
        has_dialect = is_sql(head, suffix) and _DIALECT.search(head) and not _SQLITE.search(head, 0, 512)
        has_header = _HEADER.search(head, 0, 512)
        is_fragment = not has_header and suffix != ".sql"
        return replace(cls.of(head), is_fragment=is_fragment) if has_dialect or has_header else None

    @classmethod
    def charset_of(cls, name: str) -> str:
        charset = name.lower().partition("_")[0]
        return _SHORT_UTF8 if charset == "utf8" else charset

    @property
    def structure(self) -> str:
        return "'\\"

    def precedes_decoding(self, blocks: Iterable[bytes]) -> bool:
        if self.connection:
            return super().precedes_decoding(blocks)
        return any(
            b"_binary" in block or _BINARY_COLUMN.search(block) or _OTHER_CLIENT.search(block)
            for block in blocks
        )

    def lexer(self, state: State) -> Lexer:
        own = session.of(state)
        is_undecoded = bool(own.client) and own.client != state.connection and self._has_pairs(own.client)
        return session.lexer(own.has_backslashes, own.delimiter, is_undecoded)

    def may_cut(self, state: State) -> bool:
        """A program stays on one page with its label, so that the copy's page can be read by itself."""
        client = session.of(state).client
        return bool(state.rows) or client in ("", state.connection) or self.encoding_of(client) is UTF_8

    def next_piece(self, text: str, place: int, state: State) -> tuple[int, State] | None:
        if state.rows or not session.DELIMITER.match(text, place):
            return super().next_piece(text, place, state)
        if not (end := text.find("\n", place) + 1):
            return None
        own = session.of(state)._replace(delimiter=text[place:end].split()[1])
        return end, state._replace(settings=own)

    def after(self, statement: str, state: State) -> State:
        own = session.of(state).after(statement)
        own = own._replace(client=self.charset_of(own.client))
        return super().after(statement, state)._replace(settings=own)

    def with_rows(self, opening: re.Match[str], state: State) -> State:
        own, connection = session.of(state), state.connection
        state = super().with_rows(opening, state._replace(connection=own.client or connection))
        state = state._replace(connection=connection)
        label = None if self.is_fragment and own.mode is None else own.leniency(opening[0])
        if not state.rows or state.rows.is_defined or not label:
            return state
        rows = state.rows._replace(labels=(*state.rows.labels, label))
        return state._replace(rows=rows, settings=own._replace(leniencies=own.leniencies | {label}))

    def items(self, text: str, field: Field) -> Iterable[Field]:
        items = (item for item in _ITEM.finditer(text, field.start, field.end) if not self.skips(item[0]))
        return (Field(*item.span(), field.group, (*field.escapings, _IN_A_SET)) for item in items)

    def statement_fields(self, text: str, piece: Piece) -> Iterator[Field]:
        """Before the first rows for a table that it does not define, the copy may need a stricter mode."""
        for label in session.of(piece.following).leniencies - session.of(piece.state).leniencies:
            keyword = re.compile(r"\w+").match(text, piece.start)
            yield label_field(keyword.span() if keyword else (piece.start, piece.start), label)
        if piece.following.rows or not session.sets_mode(text[piece.start : piece.end]):
            yield from super().statement_fields(text, piece)

    def token_fields(self, statement: str, token: Token, group: Group, state: State) -> list[Field]:
        """Tables, views and programs are each written in the character set that they were made in."""
        (field,) = super().token_fields(statement, token, group, state)
        labels, charset = [], session.of(state).client or state.connection
        if token.quote and token.quote.sign == "'" and (own := introducer(statement, token.start - 1)):
            charset = self.charset_of(own[1])
            if not self.encoding_of(charset):
                return [field._replace(group=Group(role=Role.BINARY))]
            if not statement[token.start : token.end].isascii():
                labels.append(label_field(own.span(1), Label(charset, True)))
        stored = (label for label in group.labels if not label.is_connection)
        field = field._replace(group=group._replace(labels=(*stored, Label(charset, True))))
        encoding = self.encoding_of(charset)
        if charset == state.connection or not encoding:
            return [*labels, field]
        if self._has_pairs(charset) or self._has_pairs(self.connection):  # its bytes are kept, or it is held
            return [field._replace(group=Group(role=Role.BINARY))]
        decoding = () if encoding is UTF_8 else (session.InCharset.of(encoding),)
        return [*labels, field._replace(escapings=(*decoding, *field.escapings))]

    def holds(self, charset: str, text: str) -> bool:
        if charset in (_SHORT_UTF8, "ucs2"):
            return not _BEYOND_THREE_BYTES.search(text)
        return charset == _FULL_UTF8 or super().holds(charset, text)

    def false_labels(self, labels: tuple[Label, ...], text: str, before: str) -> Iterator[Label]:
        for label in labels:
            if label in session.LENIENCIES:
                is_harmless = label != session.LENIENT and self.holds("latin1", text)
                is_true = is_harmless or text == self.as_loaded(before, labels)
            elif not label.is_connection or label.charset.startswith("utf8"):
                is_true = self.holds(label.charset, text)
            elif label.charset == "binary":  # the bytes are stored as they are
                others = (other for other in labels if other != label and other not in session.LENIENCIES)
                is_true = all(other.charset.startswith("utf8") for other in others)
            else:
                is_true = not label.charset
            if not is_true:
                yield label

    def relabelled(self, name: str) -> str:
        if name.upper() in ("INSERT", "REPLACE"):
            return f"{session.BE_STRICT}\n{name}"
        charset, _, collation = name.lower().partition("_")
        if not collation:
            return _FULL_UTF8
        if charset.startswith("utf8") and "mysql500" not in collation:
            return f"{_FULL_UTF8}_{collation}"
        return f"{_FULL_UTF8}_{'general_ci' if collation.endswith('_ci') else 'bin'}"

    def remarks(self, declared: Collection[Label], false: Collection[Label]) -> list[str]:
        remarks = super().remarks(declared, {*false} - session.LENIENCIES)
        return remarks if session.LENIENCIES.isdisjoint(false) else [*remarks, say.MADE_STRICT()]

    def obstacles(self, pages: Iterable[Page], relabelling: Relabelling) -> Iterator[str]:
        if session.IGNORING.charset in relabelling.charsets:
            yield say.ERRORS_IGNORED()
        if {*relabelling.charsets} - {label.charset for label in session.LENIENCIES}:
            yield from (say.TABLE_OUTGROWN(table=table) for table in self._outgrown(pages, relabelling))

    def as_compared(self, scope: Any, key: Sequence[str]) -> Hashable:
        return tuple(map(collated, key)) if scope.is_exact else super().as_compared(scope, key)

    def _has_pairs(self, charset: str) -> bool:
        encoding = self.encoding_of(charset)
        return bool(encoding and encoding.label in HAS_ASCII_IN_PAIRS)

    def _outgrown(self, pages: Iterable[Page], relabelling: Relabelling) -> Iterator[str]:
        """The tables that would not load whole."""
        tables: dict[str, Widened] = {}
        for page in pages:
            for piece in self.pieces(page):
                rows, table = piece.state.rows, piece.following.tables
                if rows:
                    rooms = tables[rows.table].rooms if rows.table in tables else {}
                    if self._has_long_value(page.text, piece, rooms, relabelling):
                        yield rows.table
                elif table and (create := CREATE_TABLE.match(text := page.text[piece.start : piece.end])):
                    charsets = {column.name.lower(): column.labels[0].charset for column in table.columns}
                    definitions = texts_in_brackets(self.lexer(piece.state).skeleton(text), create.end())
                    tables[table.name] = Widened(definitions, charsets, relabelling.charsets)
                    if tables[table.name].is_too_wide:
                        yield table.name
        for scope in relabelling.scopes_with_twins():
            if scope.table in tables and tables[scope.table].compares_anew(scope.columns):
                yield scope.table

    def _has_long_value(
        self, text: str, piece: Piece, rooms: dict[str, int], relabelling: Relabelling
    ) -> bool:
        if not rooms or _LONGEST_CHARACTER * (piece.end - piece.start) <= min(rooms.values()):
            return False
        return any(
            len(relabelling.repaired(field.group, value_of(text, field)).encode(errors="replace")) > room
            for field in self.row_fields(text, piece)
            if (room := rooms.get(field.group.name.lower()))
            and _LONGEST_CHARACTER * (field.end - field.start) > room
        )


def collated(value: str) -> str:
    """The usual collations ignore letter case and accents, and take all emoji for one."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", value))
    return _BEYOND_THREE_BYTES.sub("\ufffd", plain).casefold().rstrip(" ")
