"""An Excel workbook. Each sheet is a table. The names, the comments and all other text are parts too."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from mojiscope.engine.containers.container import Copies, Part
from mojiscope.engine.containers.office import cells_read_back, grids, places
from mojiscope.engine.containers.office.formula_texts import FormulaTexts
from mojiscope.engine.containers.office.package import Package
from mojiscope.engine.containers.office.prose import Members, Prose
from mojiscope.engine.containers.office.quoted import CellTexts, folded
from mojiscope.engine.containers.office.read_back import PackageCopy, excel_text
from mojiscope.engine.containers.office.references import BY_TEXT, Kept, Renames
from mojiscope.engine.containers.office.xlsx_cells import Cell, Row, column_number, rows_by_piece, texts_of
from mojiscope.engine.containers.office.xlsx_references import (
    MAY_REFER,
    pivot_items,
    quoted_texts,
    with_references,
)
from mojiscope.engine.containers.office.xlsx_strings import NewStrings, strings_in
from mojiscope.engine.containers.office.xml_text import TAG_REST, attributes
from mojiscope.engine.messages import containers as say
from mojiscope.engine.repair.edits import replaced
from mojiscope.engine.text.source import Progress, Source

_BOOK = "xl/workbook.xml"
_MACROS = r"xl/(?:vbaProject\.bin|macrosheets/.*)"
_OTHER_USERS_OF_NAMES = r"xl/(?:connections\.xml|(?:slicerCaches|timelineCaches|queryTables|activeX)/.*)"


class _Table(NamedTuple):
    member: str
    name: str
    row: int | None
    """That of its headings, which must be the same as the names of its columns."""
    column: int
    headings: list[str]


@dataclass
class _Changes:
    renames: Renames
    strings: NewStrings
    sources: dict[Part, CellTexts]
    """Of each sheet that a pivot table sums up."""
    headings: dict[tuple[Part, int, int], str] = field(default_factory=dict)
    """The cells that keep their text, since the name of their column does."""
    with_own_texts: set[Part] = field(default_factory=set)


class Workbook(Package):
    title = say.EXCEL

    @classmethod
    def recognises(cls, names: Collection[str], media_type: bytes) -> bool:
        return _BOOK in names

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        members, book = self.related(_BOOK, "worksheet"), self.xml(_BOOK)
        self._sheets: dict[Part, str] = {}
        self._by_name: dict[str, Part] = {}
        for sheet in _tags("sheet", book):
            if member := members.get(
                next((value for key, value in sheet.items() if key.endswith(":id")), "")
            ):
                part = Part(say.SHEET(name=sheet.get("name", "")), partial(self._open, member), book=self)
                self._sheets[part], self._by_name[folded(sheet.get("name", ""))] = member, part
        self._strings_member = next(iter(self.related(_BOOK, "sharedStrings").values()), None)
        self._tables = {part: list(self._tables_of(member)) for part, member in self._sheets.items()}
        self._names = grids.NameList(say.SHEET_NAMES(), [tag.get("name", "") for tag in _tags("sheet", book)])
        defined = [tag.get("name", "") for tag in _tags("definedName", book)]
        defined += [table.name for tables in self._tables.values() for table in tables]
        self._defined = grids.NameList(
            say.DEFINED_NAMES(), [name for name in dict.fromkeys(defined) if not name.isascii()]
        )
        self._quoted = self._quoted_texts()
        comments = places.found_in(self, places.EXCEL_COMMENTS)
        others = dict.fromkeys(self._sheets.values(), places.EXCEL_SHEET)
        others |= dict.fromkeys(filter(None, [self._strings_member]), places.EXCEL_STRINGS)
        self._comments = Prose(self, say.COMMENTS(), comments)
        self._others = Prose(
            self, say.OTHER_TEXT(), others | places.found_in(self, places.BESIDE_EXCEL_CELLS)
        )
        self.parts = [
            *self._sheets,
            self._names.part,
            *([self._defined.part] if self._defined.olds else []),
            *([self._quoted.part] if self._quoted.olds else []),
            *([self._comments.part] if comments else []),
            *([self._others.part] if self._others.may_matter() else []),
            *self.property_names(),
        ]

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        changes = self._settled(copies, progress)
        renames, members = changes.renames, Members()
        told += renames.told
        self._comments.rewrite(members, copies, told)
        self._others.rewrite(members, copies, told)
        if name := self._strings_member:
            members[name] = changes.strings.rewritten(members.get(name) or self.pieces(name, "si"))
        for part, name in self._sheets.items():
            pieces = members.get(name) or self.pieces(name, "row")
            if part in changes.with_own_texts or (part in copies and changes.strings.twins):
                pieces = self._new_sheet(part, pieces, copies[part], changes)
            members[name] = map(partial(with_references, renames=renames), pieces)
        for name, follow in self._referrers(changes).items():
            members[name] = map(follow, members.get(name) or self.pieces(name))
        yield from self.rewritten(members, progress)
        told += [say.REFERENCES_FOLLOW()] * renames.is_used

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        package = self.opened_copy(copy, told, progress)
        names = [
            excel_text(own.get("name", ""))
            for tag, own, _ in package.events(_BOOK)
            if own and tag.rpartition(":")[2] == "sheet"
        ]
        cells_read_back.check_names(
            package, self._names.part, self._names.olds, self._names.news(copies), names
        )
        self._read_cells_back(package, copies, list({*map(folded, self._names.olds)} - {*map(folded, names)}))
        self._comments.read_back(package, copies)
        self._others.read_back(package, copies)
        package.check_the_rest(lambda: grids.changes_ascii(self._sheets, copies))

    def _read_cells_back(self, package: PackageCopy, copies: Copies, gone: list[str]) -> None:
        shared = self._strings_member
        strings = cells_read_back.excel_strings(package.events(shared)) if shared else []
        for part, member in self._sheets.items():
            if (
                gone
                or part in copies
                or package.has_changed(member)
                or (shared and package.has_changed(shared))
            ):
                read = package.events(member)
                read = cells_read_back.without_references_to(gone, read, part.name) if gone else read
                cells = cells_read_back.excel_cells(read, strings)
                cells_read_back.check_cells(package, part, copies.get(part) or part.open(), cells)

    @cached_property
    def _strings(self) -> list[str]:
        return strings_in(self.pieces(self._strings_member, "si") if self._strings_member else ())

    @cached_property
    def _caches(self) -> dict[str, Part | None]:
        """Of the pivot tables that sum up cells of this book, each with its sheet where that is plain."""
        tables = {folded(table.name): part for part, own in self._tables.items() for table in own}
        return {
            name: self._by_name.get(folded(source.get("sheet", "")))
            or tables.get(folded(source.get("name", "")))
            for name in self.named(r"xl/pivotCache/pivotCacheDefinition[^/]*\.xml")
            for kind in ("worksheetSource", "rangeSet")
            for source in _tags(kind, next(self.pieces(name, "cacheSource")))
            if not any(key.endswith(":id") for key in source)
        }

    def _quoted_texts(self) -> FormulaTexts:
        members = [*self._sheets.values(), _BOOK, *self.named(r"xl/tables/[^/]+\.xml")]
        uses = (use for name in members for use in quoted_texts(self.pieces(name)))
        return FormulaTexts(uses, lambda: self._strings)

    def _open(self, member: str) -> Source:
        def texts() -> Iterator[list[str]]:
            done = 0
            for _, rows in rows_by_piece(self.pieces(member, "row"), self._strings):
                for number, cells in rows:
                    if cells:
                        yield from ([] for _ in range(number - done))
                        yield texts_of(cells)
                        done = number + 1

        return grids.as_csv(texts(), self)

    def _beside_copy(
        self, part: Part, pieces: Iterable[str], copy: Source | None
    ) -> Iterator[tuple[str, list[tuple[Row, list[str]]]]]:
        """Each piece of a sheet's XML, and its rows with their new texts."""
        done, news = 0, grids.new_rows(copy, part) if copy else None
        for piece, rows in rows_by_piece(pieces, self._strings):
            paired = []
            for number, cells in rows:
                new = old = texts_of(cells)
                if news:
                    *skipped, new = islice(news, number - done + 1)
                    for before, after in [(old, new), *(([], row) for row in skipped)]:
                        grids.check_same_cells(before, after, part)
                paired.append(((number, cells), new or old))
                done = number + 1
            yield piece, paired

    def _tables_of(self, sheet: str) -> Iterator[_Table]:
        for member in self.related(sheet, "table").values():
            own = next(_tags("table", xml := self.xml(member)), {})
            if corner := re.match(r"([A-Z]{1,3})(\d+)", own.get("ref", "")):
                row = None if own.get("headerRowCount") == "0" else int(corner[2]) - 1
                headings = [column.get("name", "") for column in _tags("tableColumn", xml)]
                yield _Table(member, own.get("displayName", ""), row, column_number(corner[1]), headings)

    def _settled(self, copies: Copies, progress: Progress) -> _Changes:
        """One look at the cells is enough, unless it shows that some must stay as they are."""
        kept = Kept()
        if has_macros := bool(self.named(_MACROS)):
            kept.names.update(map(folded, self._names.olds))
        if has_macros or self.named(_OTHER_USERS_OF_NAMES):
            kept.names.update(map(folded, self._defined.olds))
        while True:
            known, renames = len(kept), Renames(kept, is_by_text=bool(BY_TEXT.search(self.xml(_BOOK))))
            sources = {part: CellTexts() for part in self._caches.values() if part}
            changes = _Changes(renames, NewStrings(self._strings), sources)
            renames.name_sheets(self._names.olds, self._names.news(copies))
            renames.define_names(self._defined.olds, self._defined.news(copies))
            for at, part in enumerate(self._sheets):
                progress(at, len(self._sheets))
                self._compare(part, copies.get(part), changes)
            renames.settle()
            for name, sheet in self._caches.items():
                texts = sources[sheet] if sheet else renames.texts
                kept.texts.update(
                    old for items in pivot_items(self.pieces(name)) for old in texts.merged(items)
                )
            if len(kept) == known:
                repairs = dict(zip(self._quoted.olds, self._quoted.news(copies), strict=True))
                renames.name_strings(repairs, self._quoted.fixed, renames.excel_string)
                return changes

    def _compare(self, part: Part, copy: Source | None, changes: _Changes) -> None:
        renames, source = changes.renames, changes.sources.get(part)
        for piece, rows in self._beside_copy(part, self.pieces(self._sheets[part], "row"), copy):
            renames.is_by_text = renames.is_by_text or bool(BY_TEXT.search(piece))
            for (number, cells), new in rows:
                for table in self._tables[part]:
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

    def _new_sheet(self, part: Part, pieces: Iterable[str], copy: Source, changes: _Changes) -> Iterator[str]:
        for piece, rows in self._beside_copy(part, pieces, copy):
            spans = []
            for (number, cells), new in rows:
                for cell in cells:
                    text = changes.renames.cell_text(cell.text, _decided(cell, number, new, part, changes))
                    if text != cell.text:
                        text = str(changes.strings.number_of(cell.string, text)) if cell.string >= 0 else text
                        spans.append((cell.start, cell.start + len(cell.inside), cell.written(text)))
            yield replaced(piece, spans)

    def _referrers(self, changes: _Changes) -> dict[str, "partial[str]"]:
        """The members other than sheets that may refer, each with what makes a piece of it follow."""
        follow = partial(with_references, renames=changes.renames)
        # Excel writes the drawings of comments and controls in the machine's code page, if not in ASCII.
        found = {
            name: follow for name in self.named(MAY_REFER) if not name.endswith(".vml") or self.is_plain(name)
        }
        for tables in self._tables.values():
            found |= {table.member: partial(follow, table=table.name) for table in tables}
        for name, sheet in self._caches.items():
            own = [name, *self.related(name, "pivotCacheRecords").values()]
            texts = changes.sources[sheet] if sheet else None
            found |= {member: partial(follow, texts=texts) for member in own if member in self.members}
        return found


def _tags(name: str, xml: str) -> Iterator[dict[str, str]]:
    return (attributes(tag, True) for tag in re.findall(rf"<(?:\w+:)?{name}(?=[\s>]){TAG_REST}", xml))


def _decided(cell: Cell, row: int, new: list[str], part: Part, changes: _Changes) -> str:
    text = new[cell.column]
    if text != cell.text and not cell.is_text:
        raise grids.not_a_text_cell(row, cell.column, part)
    return changes.headings.get((part, row, cell.column), text) if changes.headings else text


def _rename_columns(
    table: _Table, row: int, old: list[str], new: list[str], part: Part, changes: _Changes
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
