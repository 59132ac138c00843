"""One sheet of an Excel workbook: its cells as a table, and its XML with the cells that were decided."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from mojiscope.engine.containers.container import Part
from mojiscope.engine.containers.office import grids
from mojiscope.engine.containers.office.package import Package
from mojiscope.engine.containers.office.quoted import CellTexts
from mojiscope.engine.containers.office.references import BY_TEXT, Renames
from mojiscope.engine.containers.office.xlsx_cells import Cell, Row, column_number, rows_by_piece, texts_of
from mojiscope.engine.containers.office.xlsx_strings import NewStrings
from mojiscope.engine.containers.office.xml_text import TAG_REST, attributes
from mojiscope.engine.messages import containers as say
from mojiscope.engine.repair.edits import replaced
from mojiscope.engine.text.source import Source


class _Table(NamedTuple):
    member: str
    name: str
    row: int | None
    """That of its headings, which must be the same as the names of its columns."""
    column: int
    headings: list[str]


@dataclass
class Changes:
    renames: Renames
    strings: NewStrings
    sources: dict[Part, CellTexts]
    """Of each sheet that a pivot table sums up."""
    headings: dict[tuple[Part, int, int], str] = field(default_factory=dict)
    """The cells that keep their text, since the name of their column does."""
    with_own_texts: set[Part] = field(default_factory=set)
    """The sheets in which a cell changes that has no shared string."""


class Worksheet:
    def __init__(self, book: Package, name: str, member: str, strings: Callable[[], list[str]]) -> None:
        """`strings` gives those that the book's cells share."""
        self.name, self.member, self._book, self._strings = name, member, book, strings
        self.part = Part(say.SHEET(name=name), self._open, book=book)
        self.tables = list(self._read_tables())

    def note_changes(self, copy: Source | None, changes: Changes) -> None:
        part = self.part
        renames, source = changes.renames, changes.sources.get(part)
        for piece, rows in self._beside_copy(self.pieces(), copy):
            renames.is_by_text = renames.is_by_text or bool(BY_TEXT.search(piece))
            for (number, cells), new in rows:
                for table in self.tables:
                    if table.row == number:
                        _rename_columns(table, number, texts_of(cells), new, part, changes)
                filled = {cell.column for cell in cells if cell.is_text or cell.text == new[cell.column]}
                if stray := [at for at, text in enumerate(new) if text and at not in filled]:
                    raise grids.not_a_text_cell(number, stray[0], part)
                for cell in cells:
                    text = renames.note_cell(cell.text, _decided(cell, number, new, part, changes))
                    if source and cell.text in renames.texts.outcomes:
                        source.note(cell.text, text)
                    if cell.string >= 0:
                        changes.strings.note(cell.string, text)
                    elif text != cell.text:
                        changes.with_own_texts.add(part)

    def rewritten(self, pieces: Iterable[str], copy: Source, changes: Changes) -> Iterator[str]:
        part = self.part
        for piece, rows in self._beside_copy(pieces, copy):
            spans = []
            for (number, cells), new in rows:
                for cell in cells:
                    text = changes.renames.cell_text(cell.text, _decided(cell, number, new, part, changes))
                    if text != cell.text:
                        text = str(changes.strings.number_of(cell.string, text)) if cell.string >= 0 else text
                        spans.append((cell.start, cell.start + len(cell.inside), cell.written(text)))
            yield replaced(piece, spans)

    def pieces(self) -> Iterator[str]:
        return self._book.pieces(self.member, "row")

    def _open(self) -> Source:
        def texts() -> Iterator[list[str]]:
            done = 0
            for _, rows in rows_by_piece(self.pieces(), self._strings()):
                for number, cells in rows:
                    if cells:
                        yield from ([] for _ in range(number - done))
                        yield texts_of(cells)
                        done = number + 1

        return grids.as_csv(texts(), self._book)

    def _beside_copy(
        self, pieces: Iterable[str], copy: Source | None
    ) -> Iterator[tuple[str, list[tuple[Row, list[str]]]]]:
        """Each piece of a sheet's XML, and its rows with their new texts."""
        done, news = 0, grids.new_rows(copy, self.part) if copy else None
        for piece, rows in rows_by_piece(pieces, self._strings()):
            paired = []
            for number, cells in rows:
                new = old = texts_of(cells)
                if news:
                    *skipped, new = islice(news, number - done + 1)
                    for before, after in [(old, new), *(([], row) for row in skipped)]:
                        grids.check_same_cells(before, after, self.part)
                paired.append(((number, cells), new or old))
                done = number + 1
            yield piece, paired

    def _read_tables(self) -> Iterator[_Table]:
        for member in self._book.related(self.member, "table").values():
            own = next(tags_named("table", xml := self._book.xml(member)), {})
            if corner := re.match(r"([A-Z]{1,3})(\d+)", own.get("ref", "")):
                row = None if own.get("headerRowCount") == "0" else int(corner[2]) - 1
                headings = [column.get("name", "") for column in tags_named("tableColumn", xml)]
                yield _Table(member, own.get("displayName", ""), row, column_number(corner[1]), headings)


def tags_named(name: str, xml: str) -> Iterator[dict[str, str]]:
    return (attributes(tag, True) for tag in re.findall(rf"<(?:\w+:)?{name}(?=[\s>]){TAG_REST}", xml))


def _decided(cell: Cell, row: int, new: list[str], part: Part, changes: Changes) -> str:
    text = new[cell.column]
    if text != cell.text and not cell.is_text:
        raise grids.not_a_text_cell(row, cell.column, part)
    return changes.headings.get((part, row, cell.column), text) if changes.headings else text


def _rename_columns(
    table: _Table, row: int, old: list[str], new: list[str], part: Part, changes: Changes
) -> None:
    renames, columns = changes.renames, range(table.column, table.column + len(table.headings))
    wanted = [
        renames.cell_text(old[at], new[at]) if new[at : at + 1] != old[at : at + 1] else heading
        for at, heading in zip(columns, table.headings, strict=True)
    ]
    names = renames.name_columns(table.name, table.headings, wanted)
    for at, heading, repair in zip(columns, table.headings, wanted, strict=True):
        if names(heading) != repair:
            changes.headings[part, row, at] = old[at]
