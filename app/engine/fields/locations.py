"""Says where a place in a text is, as its format's users would: by table, column, row and key."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import NamedTuple

from mojiscope.engine.charsets.separators import LINE_END
from mojiscope.engine.fields.columns import layout_for, readable_name
from mojiscope.engine.fields.row_marks import Mark, marker_for
from mojiscope.engine.formats.data.tables import Delimited, column_letters
from mojiscope.engine.formats.escapes import Entities, Escaping
from mojiscope.engine.formats.syntax import LOOSE, Group, NotParsedError, Page, Syntax
from mojiscope.engine.text.checkpoints import checkpoints_of, pages_of
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Source


class Location(NamedTuple):
    line: int | None = None
    table: str = ""
    column: str = ""
    """Its heading, key or element, as `--column` takes it."""
    row: int | None = None
    """From 1: as a spreadsheet counts, among the rows of a dump's table, or among JSON's records."""
    key: str = ""
    """A row's primary key, such as `id=7`, or a JSON pointer."""
    cell: str | None = None
    """Such as `B4`, or in a dump `people.name:4`."""


class Value(NamedTuple):
    start: int
    raw: str
    read: Callable[[str], str]
    """Undoes the escapes of `raw`, or of what takes its place."""


class _Field(NamedTuple):
    start: int
    end: int
    group: Group
    read: Callable[[str], str]


class Locator:
    """Places are in characters of the text as it stands, and must be asked for in order."""

    def __init__(self, source: Source, reading: Reading, syntax: Syntax | None) -> None:
        encoding = reading.sections[0].encoding
        try:
            if syntax:
                checkpoints_of(source, syntax, encoding)
        except NotParsedError:
            syntax = None
        self._source, self._reading, self._syntax = source, reading, syntax
        self._pages = self._placed_pages()
        self._page = _PlacedPage(Page(""), None, 0, 1, [])
        self._name_of = cache(self._name)

    def locate(self, place: int) -> tuple[Location, Value | None]:
        while place >= self._page.end and (following := next(self._pages, None)):
            self._page = following
        page = self._page
        place -= page.start
        line = page.line + bisect_right(page.line_starts, place)
        at = bisect_right(page.marks, place, key=lambda mark: mark.start)
        mark = page.marks[at - 1] if at else Mark(0)
        field = page.field_at(place)
        group = field.group if field else LOOSE
        table = mark.table or ("" if group.is_loose else group.table)
        column, cell = self._name_of(group), None
        if mark.row and column and isinstance(self._syntax, Delimited):
            cell = f"{column_letters(group.column)}{mark.row}"
        elif mark.row and column and table:
            cell = f"{table}.{column}:{mark.row}"
        value = field and Value(page.start + field.start, page.page.text[field.start : field.end], field.read)
        return Location(line, table, column, mark.row, mark.key, cell), value

    def _name(self, group: Group) -> str:
        if group.is_loose or not self._syntax:
            return ""
        return readable_name(group, layout_for(self._reading, self._syntax)) or str(group.column + 1)

    def _placed_pages(self) -> Iterator["_PlacedPage"]:
        marks_of, start, line = marker_for(self._syntax, self._all_pages), 0, 1
        for page in self._all_pages():
            yield (placed := _PlacedPage(page, self._syntax, start, line, marks_of(page)))
            start, line = placed.end, line + len(placed.line_starts)

    def _all_pages(self) -> Iterator[Page]:
        if self._syntax:
            encoding = self._reading.sections[0].encoding
            return (page for _, page in pages_of(self._source, self._syntax, encoding))
        return (Page(chunk.text) for chunk in self._reading.as_it_stands.chunks(self._source))


@dataclass
class _PlacedPage:
    page: Page
    syntax: Syntax | None
    start: int
    line: int
    marks: list[Mark]

    @property
    def end(self) -> int:
        return self.start + len(self.page.text)

    @cached_property
    def line_starts(self) -> list[int]:
        return [found.end() for found in LINE_END.finditer(self.page.text)]

    def field_at(self, place: int) -> _Field | None:
        at = bisect_right(self._fields, place, key=lambda field: field.start)
        return self._fields[at - 1] if at and place < self._fields[at - 1].end else None

    @cached_property
    def _fields(self) -> list[_Field]:
        """A table's are whole cells, since a repair may put one in quotes."""
        syntax = self.syntax
        if isinstance(syntax, Delimited):
            read = partial(_cell_value, syntax)
            return [
                _Field(start, max(end, start + 1), syntax.group(column), read)
                for row in syntax.rows(self.page.text)
                for column, (start, end, _) in enumerate(row)
            ]
        fields = syntax.with_all_fields.fields(self.page) if syntax else ()
        return [
            _Field(start, end, group, partial(_unescaped, layers)) for start, end, group, layers in fields
        ]


def _cell_value(table: Delimited, raw: str) -> str:
    if '"' not in raw:
        return raw
    return table.separator.join(value for *_, value in next(table.rows(raw), []))


def _unescaped(escapings: tuple[Escaping, ...], raw: str) -> str:
    """Entities stay, since a file may have its own."""
    for escaping in escapings:
        raw = raw if isinstance(escaping, Entities) else escaping.unescape(raw)
    return raw
