"""An OpenDocument spreadsheet, which has all its sheets in one member."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, partial
from itertools import groupby, pairwise
from operator import itemgetter

from mojiscope.engine.containers.container import Copies, Part
from mojiscope.engine.containers.csv_rows import csv_rows
from mojiscope.engine.containers.office import cells_read_back, grids, places
from mojiscope.engine.containers.office.beside_cells import BesideCells
from mojiscope.engine.containers.office.formula_texts import FormulaTexts, Use
from mojiscope.engine.containers.office.ods_cells import new_sheet, rows_in
from mojiscope.engine.containers.office.ods_references import (
    quoted_texts,
    with_references,
    with_unshown_values,
)
from mojiscope.engine.containers.office.package import Package
from mojiscope.engine.containers.office.prose import Members
from mojiscope.engine.containers.office.quoted import folded
from mojiscope.engine.containers.office.references import BY_TEXT, Kept, Renames
from mojiscope.engine.containers.office.xml_text import TAG_REST, attributes
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.messages import containers as say
from mojiscope.engine.text.source import Progress, Source

_CONTENT = "content.xml"
_MACROS = r"(?:Basic|Scripts)/.+/(?!script-l[bc]\.xml)[^/]+"
_TABLE = re.compile(rf"<table:table(?=[\s/>]){TAG_REST}")
_NAMED = re.compile(
    rf"<table:(table|named-range|named-expression|database-range|data-pilot-(?:field|member))(?=[\s/>]){TAG_REST}"
)


class Spreadsheet(Package):
    title = say.SPREADSHEET

    @classmethod
    def recognises(cls, names: Collection[str], media_type: bytes) -> bool:
        return _CONTENT in names and media_type.startswith(b"application/vnd.oasis.opendocument.spreadsheet")

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        names, defined, self._pivot_items = list[str](), list[str](), [set[str]()]
        self._is_by_text = has_comments = False
        uses: dict[Use, None] = {}
        for piece in self._content():
            self._is_by_text |= bool(BY_TEXT.search(piece))
            has_comments |= "<office:annotation" in piece
            uses |= dict.fromkeys(quoted_texts(piece))
            for tag in _NAMED.finditer(piece):
                name = attributes(tag[0]).get("table:name", "")
                if tag[1] == "data-pilot-field":
                    self._pivot_items.append(set())
                elif tag[1] == "data-pilot-member":
                    self._pivot_items[-1].add(name)
                else:
                    (names if tag[1] == "table" else defined).append(name)
        self._sheets = [
            Part(say.SHEET(name=name), partial(self._open, at), book=self) for at, name in enumerate(names)
        ]
        self._beside = BesideCells(
            self,
            names,
            defined,
            FormulaTexts(uses, self._cells),
            places.found_in(self, places.OPEN_COMMENTS) if has_comments else {},
            places.found_in(self, places.BESIDE_OPEN_CELLS),
        )
        self.parts = [*self._sheets, *self._beside.parts]

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        renames, members = self._settled(copies), Members()
        told += renames.told
        self._beside.rewrite(members, copies, told)
        content = map(partial(with_unshown_values, renames=renames), members.get(_CONTENT) or self._content())
        members[_CONTENT] = self._new_sheets(content, copies, renames)
        for name in self.named(r"(?:[^/]+/)?content\.xml"):
            members[name] = map(
                partial(with_references, renames=renames), members.get(name) or self.pieces(name)
            )
        yield from self.rewritten(members, progress)
        if renames.is_used:
            told.append(say.REFERENCES_FOLLOW())

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        package, names, sheets = self.opened_copy(copy, told, progress), [], iter(self._sheets)
        for tag, own, _ in (read := package.events(_CONTENT)):
            if tag == "table:table" and own is not None and (part := next(sheets, None)):
                names.append(own.get("table:name", ""))
                cells = cells_read_back.open_cells(read)
                cells_read_back.check_cells(package, part, copies.get(part) or part.open(), cells)
        self._beside.check_sheet_names(package, copies, names)
        self._beside.read_back(package, copies)
        package.check_the_rest(lambda: grids.changes_ascii(self._sheets, copies))

    def _content(self) -> Iterator[str]:
        return self.pieces(_CONTENT, places.OPEN_ROWS)

    @cached_property
    def _grids(self) -> list[Source]:
        spool = Spool()
        sheets = (pieces for number, pieces in _by_sheet(self._content()) if number >= 0)
        return [grids.as_csv(rows_in(pieces), self, spool) for pieces in sheets]

    def _open(self, number: int) -> Source:
        return self._grids[number]

    def _cells(self) -> Iterator[str]:
        return (text for grid in self._grids for row in csv_rows(grid, self.title()) for text in row)

    def _settled(self, copies: Copies) -> Renames:
        """One look at the cells is enough, unless it shows that some must stay as they are."""
        names = self._beside.sheet_names.olds + self._beside.defined_names.olds
        kept = Kept({*map(folded, names)} if self.named(_MACROS) else set())
        while True:
            known, renames = len(kept), self._beside.renames(copies, kept, self._is_by_text)
            for part in self._sheets:
                for old, new in grids.cell_pairs(part, copies.get(part) or part.open()):
                    renames.note_cell(old, new)
            renames.settle()
            kept.texts.update(old for items in self._pivot_items for old in renames.texts.merged(items))
            if len(kept) == known:
                self._beside.name_strings(renames, copies, renames.open_string)
                return renames

    def _new_sheets(self, pieces: Iterable[str], copies: Copies, renames: Renames) -> Iterator[str]:
        for number, own in _by_sheet(pieces):
            if number >= 0 and (part := self._sheets[number]) in copies:
                own = new_sheet(own, part, copies[part], renames)
            yield from own


def _by_sheet(pieces: Iterable[str]) -> Iterator[tuple[int, Iterator[str]]]:
    """The XML from the start of each sheet to that of the next. That before the first has the number -1."""

    def numbered() -> Iterator[tuple[int, str]]:
        number = -1
        for piece in pieces:
            cuts = [0, *(tag.start() for tag in _TABLE.finditer(piece)), len(piece)]
            for own, (start, end) in enumerate(pairwise(cuts), number):
                yield own, piece[start:end]
            number += len(cuts) - 2

    return ((number, map(itemgetter(1), same)) for number, same in groupby(numbered(), itemgetter(0)))
