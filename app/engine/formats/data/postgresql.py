"""PostgreSQL's plain dumps."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from mojiscope.engine.formats import escapes
from mojiscope.engine.formats.data.sql import Sql, is_sql, label_field
from mojiscope.engine.formats.data.sql_schema import NAME, TABLE
from mojiscope.engine.formats.data.sql_statements import Piece, State
from mojiscope.engine.formats.data.sql_tokens import FLAGS, NAMES, STRING, Lexer, Quote
from mojiscope.engine.formats.syntax import PAGE, Field, Group, Label
from mojiscope.engine.messages import formats as say

_COPY = re.compile(rf"COPY\s+{TABLE}\s*(?:\(([^\n]*)\))?\s*FROM stdin;\r?\n", FLAGS)
_END_OF_COPY = re.compile(r"\\\.\r?\n")
_LINE = re.compile(r"(?!\\\.\r?\n)[^\n]*+\n")
_LINES = re.compile(f"(?:{_LINE.pattern})++")
_CELL = re.compile(r"([^\t\r\n]*+)(\t|\r?\n|\Z)")
_CONFORMING = re.compile(r"SET\s+standard_conforming_strings\s*(?:=|TO)\s*'?(\w+)", FLAGS)
# One for Windows, such as German_Germany.1252, goes with UTF-8 as it is.
_LOCALE = re.compile(r"\b(?i:LOCALE|LC_COLLATE|LC_CTYPE)\s*=\s*'([a-z]{2,3}_[A-Z]{2}[\w.@-]*)'")
_UTF8, _UNCHECKED = ("", "utf8", "utf-8", "unicode"), "sql_ascii"

_BACKSLASHED = {"\\\\": "\\", "\\t": "\t", "\\n": "\n", "\\r": "\r", "\\b": "\b", "\\f": "\f"}
_IN_COPY = escapes.Table(_BACKSLASHED | {"\\v": "\v"})
_ESCAPED = Quote("'", escapes.Table({"''": "'", "\\'": "'"} | _BACKSLASHED), has_backslashes=True)
_AFTER_E = _ESCAPED._replace(condition=r"(?<=\b[Ee])"), STRING._replace(condition=r"(?<!\b[Ee])")
_LEXERS = {
    False: Lexer((*_AFTER_E, *NAMES), has_bodies=True),
    True: Lexer((_ESCAPED, *NAMES), has_bodies=True),
}

_QUOTED_ITEM, _BARE_ITEM = escapes.Table({'\\"': '"', "\\\\": "\\"}), escapes.Bare('{},"\\ ')
_ITEM = re.compile(r'"((?:[^"\\]++|\\.)*+)"|([^{},"]++)', re.DOTALL)
_ITEM_AMONG_ESCAPES = re.compile(r'"((?:[^"\\]++|\\\\\\?.|\\.)*+)"|([^{},"]++)', re.DOTALL)


class _Settings(NamedTuple):
    has_backslashes: bool = False
    is_copying: bool = False


@dataclass(frozen=True)
class PostgreSql(Sql):
    title = say.POSTGRESQL
    label_pattern = re.compile(r"\b(?:client_encoding\s*(?:=|TO)\s*'?|encoding\s*=?\s*')([\w-]+)", FLAGS)
    sets_connection = re.compile(r"\bSET\s+client_encoding\s*(?:=|TO)\s*'?([\w-]+)", FLAGS)
    list_type = re.compile(rf"{NAME}\s++(?:(?!DEFAULT\b|CHECK\b)[^\[])++\[\d*\]", FLAGS)
    aliases = {"uhc": "euc-kr", "euc_cn": "gbk", "koi8": "koi8-r"}  # noqa: RUF012

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        is_dump = "-- PostgreSQL database " in head[:512] or (
            ("client_encoding" in head or "FROM stdin;" in head)
            and (is_sql(head, suffix) or _COPY.match(head))
        )
        return cls.of(head) if is_dump else None

    @property
    def structure(self) -> str:
        return "'\\\t"

    def lexer(self, state: State) -> Lexer:
        return _LEXERS[_settings(state).has_backslashes]

    def next_piece(self, text: str, place: int, state: State) -> tuple[int, State] | None:
        settings = _settings(state)
        if settings.is_copying:
            if end := _END_OF_COPY.match(text, place):
                return end.end(), state._replace(rows=None, settings=settings._replace(is_copying=False))
            lines = _LINES.match(text, place, place + PAGE) or _LINE.match(text, place)
            return (lines.end(), state) if lines else None
        if not state.rows and (copy := _COPY.match(text, place)):
            return copy.end(), self.with_rows(
                copy, state._replace(settings=settings._replace(is_copying=True))
            )
        found = super().next_piece(text, place, state)
        may_yet_be_a_copy = found and text.startswith("COPY", place) and len(text) - found[0] < len("\r\n")
        return None if may_yet_be_a_copy else found

    def after(self, statement: str, state: State) -> State:
        if found := _CONFORMING.match(statement):
            return state._replace(settings=_Settings(found[1].lower() in ("off", "false")))
        return super().after(statement, state)

    def row_fields(self, text: str, piece: Piece) -> Iterator[Field]:
        rows, column = piece.state.rows, 0
        if not (rows and _settings(piece.state).is_copying):
            yield from super().row_fields(text, piece)
            return
        for cell in _CELL.finditer(text, piece.start, piece.end):
            if cell[0] and cell[1] not in ("\\N", "\\.") and not self.skips(cell[1]):
                field = Field(*cell.span(1), self.group_of(cell[1], column, piece.state), (_IN_COPY,))
                yield from self.items(text, field) if field.group.name in rows.lists else (field,)
            column = column + 1 if cell[2] == "\t" else 0

    def items(self, text: str, field: Field) -> Iterable[Field]:
        pattern = _ITEM if field.escapings == (STRING.escaping,) else _ITEM_AMONG_ESCAPES
        for item in pattern.finditer(text, field.start, field.end):
            group, own = (1, _QUOTED_ITEM) if item[2] is None else (2, _BARE_ITEM)
            if not self.skips(item[group]):
                yield Field(*item.span(group), field.group, (*field.escapings, own))

    def row_spans(self, text: str, piece: Piece) -> Iterator[tuple[int, int]]:
        if not _settings(piece.state).is_copying:
            return super().row_spans(text, piece)
        return (line.span() for line in _LINE.finditer(text, piece.start, piece.end))

    def row_values(self, text: str, piece: Piece) -> Iterator[list[str | None]]:
        if not _settings(piece.state).is_copying:
            yield from super().row_values(text, piece)
            return
        for line in _LINE.findall(text, piece.start, piece.end):
            cells = line.rstrip("\r\n").split("\t")
            yield [None if cell == "\\N" else _IN_COPY.unescape(cell) for cell in cells]

    def statement_fields(self, text: str, piece: Piece) -> Iterator[Field]:
        """A database's locale must go with its encoding."""
        fields = list(super().statement_fields(text, piece))
        if text.startswith("CREATE DATABASE", piece.start):
            locales = {found.span(1) for found in _LOCALE.finditer(text, piece.start, piece.end)}
            fields = [field for field in fields if field[:2] not in locales]
            fields += [label_field(span, Label(piece.following.storage, False)) for span in locales]
        return iter(sorted(fields, key=lambda field: field.start))

    def loose(self, state: State) -> Group:
        """Names, comments and functions are stored in the database's encoding too."""
        return Group(labels=(Label(state.connection, True), Label(state.storage, False)))

    def false_labels(self, labels: tuple[Label, ...], text: str, before: str) -> Iterator[Label]:
        for label in labels:
            if label.charset == _UNCHECKED:  # it takes any bytes, but counts lengths in them
                is_true = text == before
            else:
                is_true = label.charset in _UTF8 or (
                    not label.is_connection and self.holds(label.charset, text)
                )
            if not is_true:
                yield label

    def relabelled(self, name: str) -> str:
        locale = re.match("[a-z]{2,3}_[A-Z]{2}", name)
        return f"{locale[0]}.UTF-8" if locale else "UTF8"

    def remarks(self, declared: Collection[Label], false: Collection[Label]) -> list[str]:
        unchecked = {label for label in declared if label.charset == _UNCHECKED}
        remarks = super().remarks(declared, {*false} - unchecked)
        if unchecked:
            remarks.append(
                (say.SQL_ASCII_KEPT if unchecked.isdisjoint(false) else say.SQL_ASCII_RELABELLED)()
            )
        return remarks


def _settings(state: State) -> _Settings:
    return state.settings or _Settings()
