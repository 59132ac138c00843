"""Follows a file's rows and keys from page to page, for the formats that have any."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mojiscope.engine.formats.data.json_files import Json
from mojiscope.engine.formats.data.sql import Sql
from mojiscope.engine.formats.data.sql_schema import Schema
from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.formats.escapes import BACKSLASHES
from mojiscope.engine.formats.syntax import Page, Syntax

_JSON_TOKEN = re.compile(r'"((?:[^"\\\n]++|\\.)*+)"?(\s*+:)?|[][{},]')
_DEEPEST = 64
"""Pointers into deeper JSON would take time with the square of its size."""


class Mark(NamedTuple):
    """What holds from this place in a page until the next mark."""

    start: int
    row: int | None = None
    key: str = ""
    table: str = ""


def marker_for(syntax: Syntax | None, pages: Callable[[], Iterable[Page]]) -> Callable[[Page], list[Mark]]:
    """It must be given every page, in order."""
    if isinstance(syntax, Delimited):
        return _TableRows(re.compile(syntax.unit, re.DOTALL)).marks
    if isinstance(syntax, Sql):
        schema = Schema()
        for page, piece in syntax.definitions(pages()):
            syntax.read_into(schema, Page(page.text[piece.start : piece.end], piece.state))
        return _DumpRows(syntax, schema.primary).marks
    return _JsonPaths(syntax).marks if isinstance(syntax, Json) else lambda page: []


@dataclass
class _TableRows:
    row: re.Pattern[str]
    count: int = 0

    def marks(self, page: Page) -> list[Mark]:
        marks, place = [], 0
        while place < len(page.text):
            self.count += 1
            marks.append(Mark(place, self.count))
            found = self.row.match(page.text, place)
            place = found.end() if found else len(page.text)
        return marks


@dataclass
class _DumpRows:
    syntax: Sql
    keys: dict[str, tuple[str, ...]]
    counts: Counter[str] = field(default_factory=Counter)

    def marks(self, page: Page) -> list[Mark]:
        return list(self._marks(page))

    def _marks(self, page: Page) -> Iterator[Mark]:
        for piece in self.syntax.pieces(page):
            yield Mark(piece.start)
            if not (rows := piece.state.rows):
                continue
            wanted = self.keys.get(rows.table, ())
            keys = {
                at: column.name for at, column in enumerate(rows.columns) if column.name.lower() in wanted
            }
            for start, end in self.syntax.row_spans(page.text, piece):
                own = piece._replace(start=start, end=end)
                values = next(self.syntax.row_values(page.text, own), []) if keys else []
                key = ", ".join(f"{name}={values[at]}" for at, name in keys.items() if at < len(values))
                self.counts[rows.table] += 1
                yield Mark(start, self.counts[rows.table], key, rows.table)


@dataclass
class _JsonPaths:
    syntax: Json
    path: list[str | int] = field(default_factory=list)
    """A key for each open object, and an index for each open array."""
    documents: int = 0

    def marks(self, page: Page) -> list[Mark]:
        marks, path = [self._mark(0)] if page.state else [], self.path
        for token in _JSON_TOKEN.finditer(page.text, self.syntax.outside(page)):
            sign = token[0]
            if sign in ("{", "["):
                self.documents += not path
                path.append("" if sign == "{" else 0)
            elif sign in ("}", "]"):
                del path[-1:]
            elif sign == ",":
                if path and isinstance(path[-1], int):
                    path[-1] += 1
            else:
                if token[2] and path:
                    path[-1] = BACKSLASHES.unescape(token[1]).replace("~", "~0").replace("/", "~1")
                marks.append(self._mark(token.start()))
        return marks

    def _mark(self, start: int) -> Mark:
        """A record is an item of the outermost array, or a line of JSON Lines."""
        path = self.path
        row = path[0] + 1 if path and isinstance(path[0], int) and self.documents == 1 else self.documents
        pointer = "".join(f"/{step}" for step in path) if len(path) <= _DEEPEST else ""
        return Mark(start, row or None, pointer)
