"""PostgreSQL's plain dumps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from mojiscope.engine.formats import escapes
from mojiscope.engine.formats.data.sql import FLAGS, NAME, Sql, State, is_sql
from mojiscope.engine.formats.syntax import PAGE, Field, Group, Label
from mojiscope.engine.messages import formats as say

_COPY = re.compile(rf"COPY\s+({NAME}(?:\.{NAME})*)\s*(?:\(([^\n]*)\))?\s*FROM stdin;\r?\n", FLAGS)
_END_OF_COPY = re.compile(r"\\\.\r?\n")
_LINE = re.compile(r"(?!\\\.\r?\n)[^\n]*+\n")
_LINES = re.compile(f"(?:{_LINE.pattern})++")
_CELL = re.compile(r"([^\t\r\n]*+)(\t|\r?\n|\Z)")
_IN_COPY = escapes.Table(
    {"\\\\": "\\", "\\t": "\t", "\\n": "\n", "\\r": "\r", "\\b": "\b", "\\f": "\f", "\\v": "\v"}
)
_TAKES_ANY_BYTES = ("", "utf8", "utf-8", "unicode", "sql_ascii")


@dataclass(frozen=True)
class PostgreSql(Sql):
    title = say.POSTGRESQL
    other_tokens = rf"{Sql.other_tokens}|\$(?P<tag>\w*)\$.*?\$(?P=tag)\$"
    label_pattern = re.compile(r"\b(?:client_)?encoding\s*(?:=|TO)\s*'([\w-]+)'", FLAGS)
    sets_connection = re.compile(r"\bSET\s+client_encoding\s*(?:=|TO)\s*'([\w-]+)'", FLAGS)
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

    def next_piece(self, text: str, place: int, state: State) -> tuple[int, State] | None:
        if state.is_copying:
            if end := _END_OF_COPY.match(text, place):
                return end.end(), state._replace(columns=None, is_copying=False)
            lines = _LINES.match(text, place, place + PAGE) or _LINE.match(text, place)
            return (lines.end(), state) if lines else None
        if state.columns is None and (copy := _COPY.match(text, place)):
            return copy.end(), state._replace(
                columns=self.columns_of(copy[1], copy[2], state), is_copying=True
            )
        found = super().next_piece(text, place, state)
        return (
            None if found and len(text) - found[0] < len("\r\n") else found
        )  # it may yet prove to be a COPY

    def row_fields(self, text: str, start: int, end: int, state: State) -> Iterator[Field]:
        if not state.is_copying:
            yield from super().row_fields(text, start, end, state)
            return
        columns, column = state.columns or (), 0
        for cell in _CELL.finditer(text, start, end):
            if not self.skips(cell[1]):
                unknown = Group(column=column, labels=(Label(state.connection, True),))
                yield Field(*cell.span(1), columns[column] if column < len(columns) else unknown, (_IN_COPY,))
            column = column + 1 if cell[2] == "\t" else 0

    def row_values(self, text: str, start: int, end: int, state: State) -> Iterator[list[str | None]]:
        if not state.is_copying:
            yield from super().row_values(text, start, end, state)
            return
        for line in _LINE.findall(text, start, end):
            yield [
                None if each == "\\N" else _IN_COPY.unescape(each) for each in line.rstrip("\r\n").split("\t")
            ]

    def false_labels(self, labels: tuple[Label, ...], text: str) -> Iterator[Label]:
        for label in labels:
            if label.charset not in _TAKES_ANY_BYTES and (
                label.is_connection or not self.holds(label.charset, text)
            ):
                yield label

    def relabelled(self, name: str) -> str:
        return "UTF8"
