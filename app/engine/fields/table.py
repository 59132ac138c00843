"""A CSV file or a sheet as rows and columns, of any size: for a view that shows it as a table."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mojiscope.engine.charsets.encoding import Encoding, with_replacements
from mojiscope.engine.fields.columns import layout_for, readable_name
from mojiscope.engine.fields.places import Damage, edits_by_page, syntax_in
from mojiscope.engine.formats.data.tables import Delimited, column_letters
from mojiscope.engine.formats.syntax import NotParsedError
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.text.checkpoints import checkpoints_of, pages_of
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.lifting import made, with_edits
from mojiscope.engine.text.offsets import character_offsets
from mojiscope.engine.text.passage import Passage
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, Span, no_progress

_KEPT_PAGES = 4


class Cell(NamedTuple):
    start: int
    """In bytes of the file, with its quotes."""
    end: int
    before: str
    after: str
    """Its value with the reading's repairs and the user's choices."""
    changes: tuple[Edit, ...]


class Column(NamedTuple):
    name: str
    """Its heading, repaired; or its letter."""
    repairs: int
    offers: int
    story: str
    title: str = ""
    """The story in a few words."""
    is_damaged: bool = False
    """Whether the reading itself has anything to change in it."""


class Columns(NamedTuple):
    columns: list[Column]
    damaged_rows: Sequence[int]


class _Page(NamedTuple):
    key: tuple[int, Reading, Choices]
    rows: list[list[tuple[int, int, str]]]
    passage: Passage


@dataclass(frozen=True)
class Table:
    """Rows count from 0, and include any titles and the heading."""

    source: Source
    encoding: Encoding
    syntax: Delimited
    width: int
    _first_rows: Sequence[int]
    """Of each page, and then the number of all."""
    _recent: list[_Page] = field(default_factory=list, compare=False)
    """A view asks for a few rows at a time, and a page has dozens."""

    @classmethod
    def of(
        cls,
        source: Source,
        reading: Reading,
        format_name: str | None = None,
        progress: Progress = no_progress,
    ) -> "Table | None":
        """Reads the whole file once. It holds for any reading in the same encoding."""
        syntax, encoding = syntax_in(source, reading, format_name), reading.sections[0].encoding
        if not isinstance(syntax, Delimited):
            return None
        firsts, width = array("q", [0]), len(syntax.names)
        try:
            for _, page in pages_of(source, syntax, encoding, progress):
                widths = syntax.widths(page.text)
                firsts.append(firsts[-1] + len(widths))
                width = max(width, *widths)
        except NotParsedError:
            return None
        return cls(source, encoding, syntax, width, firsts)

    @property
    def row_count(self) -> int:
        return self._first_rows[-1]

    @property
    def heading_row(self) -> int | None:
        return self.syntax.heading

    def names(self, reading: Reading) -> list[str]:
        layout, groups = layout_for(reading, self.syntax), map(self.syntax.group, range(self.width))
        return [readable_name(group, layout) or column_letters(group.column) for group in groups]

    def rows(
        self, first: int, count: int, reading: Reading, choices: Choices = NO_CHOICES
    ) -> list[list[Cell]]:
        """A row may have fewer cells than the table has columns."""
        page, rows = bisect_right(self._first_rows, first) - 1, list[list[Cell]]()
        while len(rows) < count and self._first_rows[page] < self.row_count:
            skipped = max(0, first - self._first_rows[page])
            _, spans, passage = self._page(page, reading, choices)
            rows += [self._cells(row, passage) for row in spans[skipped : skipped + count - len(rows)]]
            page += 1
        return rows

    def cell_at(self, place: int) -> tuple[int, int]:
        """The row and the column that hold this byte."""
        page = checkpoints_of(self.source, self.syntax, self.encoding).index_at(place)
        cells = [
            (start, self._first_rows[page] + row, column)
            for row, spans in enumerate(self._spans(page))
            for column, (start, _, _) in enumerate(spans)
        ]
        return max((cell for cell in cells if cell[0] <= place), default=(0, 0, 0))[1:]

    def survey(
        self,
        reading: Reading,
        progress: Progress = no_progress,
        also: Callable[[str], list[int]] | None = None,
        choices: Choices = NO_CHOICES,
    ) -> Columns:
        """Reads the whole file. The counts follow the choices, and the damaged rows do not.

        `also` finds more places, in the repaired text, whose rows count as damaged.
        """
        damage, rows, damaged = defaultdict[int, Damage](Damage), array("q"), set[int]()
        for at, (page, edits) in enumerate(edits_by_page(self.source, reading, self.syntax, progress)):
            first, chosen = self._first_rows[at], self._as_chosen(at, page.text, edits, choices)
            found = self._cells_of(edits, page.text)
            damaged.update(column for _, column in found)
            cells = found if chosen is edits else self._cells_of(chosen, page.text)
            for edit, (_, column) in zip(chosen, cells, strict=True):
                damage[column].add(edit)
            if also and (places := also(text := with_edits(page.text, made(edits)))):
                found += self.syntax.cells_at(text, sorted(places))
            rows.extend(sorted({first + row for row, _ in found}))
        columns = []
        for at, name in enumerate(self.names(reading)):
            own, story = damage[at], damage[at].story(self.encoding.label)
            columns.append(Column(name, own.repairs, own.offers, story, own.title, at in damaged))
        return Columns(columns, rows)

    def span_to_edit(self, start: int, end: int) -> Span:
        """An empty cell has no bytes, so it takes the separator after it, or else the file's last."""
        if start < end:
            return start, end
        start = min(start, self.source.size - self.encoding.unit)
        return start, start + self.encoding.unit

    def written(self, value: str, cell: Cell) -> str:
        """The text to put in place of a cell's bytes, so that it has this value."""
        return self.syntax.written(value, self.encoding.decode(self.source.read(cell.start, cell.end)))

    def _edges_of(self, page: int) -> Sequence[int]:
        return checkpoints_of(self.source, self.syntax, self.encoding).starts[page : page + 2]

    def _cells_of(self, edits: list[Edit], text: str) -> list[tuple[int, int]]:
        return list(self.syntax.cells_at(text, [edit.start for edit in edits]))

    def _page(self, page: int, reading: Reading, choices: Choices) -> _Page:
        key = page, reading, choices
        if not (found := next((recent for recent in self._recent if recent.key == key), None)):
            start, end = self._edges_of(page)
            passage = Passage.joined(list(reading.pages(self.source, start, end, choices)))
            found = _Page(key, list(self._spans(page)), passage)
            self._recent[:] = [found, *self._recent[: _KEPT_PAGES - 1]]
        return found

    def _as_chosen(self, page: int, text: str, edits: list[Edit], choices: Choices) -> list[Edit]:
        start, end = self._edges_of(page)

        def offsets() -> list[int]:
            return [start + at for at in character_offsets(self.encoding, self.source.read(start, end), text)]

        return choices.edits(text, edits, (start, end), offsets) if choices.bear_on((start, end)) else edits

    def _spans(self, page: int) -> Iterator[list[tuple[int, int, str]]]:
        start, end = self._edges_of(page)
        text = self.encoding.decode(data := self.source.read(start, end))
        offsets = character_offsets(self.encoding, data, text)
        for row in self.syntax.rows(text):
            yield [(start + offsets[first], start + offsets[last], value) for first, last, value in row]

    def _cells(self, row: list[tuple[int, int, str]], passage: Passage) -> list[Cell]:
        line = passage.between(row[0][0], row[-1][1] + 1)
        afters = [value for *_, value in next(self.syntax.rows(line.text), [])] if line.changes else []
        return [
            Cell(
                start,
                end,
                with_replacements(before),
                with_replacements(afters[at] if at < len(afters) else before),
                tuple(edit for edit in line.changes if first <= edit.start < last),
            )
            for at, (start, end, before) in enumerate(row)
            for first, last in [self.span_to_edit(start, end)]
        ]
