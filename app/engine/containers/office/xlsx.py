"""An Excel workbook. Each sheet is a table. The names, the comments and all other text are parts too."""

from collections.abc import Collection, Iterator
from functools import cached_property, partial

from mojiscope.engine.containers.container import Copies, Part
from mojiscope.engine.containers.office import cells_read_back, grids, places
from mojiscope.engine.containers.office.beside_cells import BesideCells
from mojiscope.engine.containers.office.formula_texts import FormulaTexts
from mojiscope.engine.containers.office.package import Package
from mojiscope.engine.containers.office.prose import Members, Place
from mojiscope.engine.containers.office.quoted import CellTexts, folded
from mojiscope.engine.containers.office.read_back import PackageCopy, excel_text
from mojiscope.engine.containers.office.references import BY_TEXT, Kept
from mojiscope.engine.containers.office.xlsx_references import (
    MAY_REFER,
    pivot_items,
    quoted_texts,
    with_references,
)
from mojiscope.engine.containers.office.xlsx_sheets import Changes, Worksheet, tags_named
from mojiscope.engine.containers.office.xlsx_strings import NewStrings, strings_in
from mojiscope.engine.messages import containers as say
from mojiscope.engine.text.source import Progress, Source

_BOOK = "xl/workbook.xml"
_MACROS = r"xl/(?:vbaProject\.bin|macrosheets/.*)"
_OTHER_USERS_OF_NAMES = r"xl/(?:connections\.xml|(?:slicerCaches|timelineCaches|queryTables|activeX)/.*)"


class Workbook(Package):
    title = say.EXCEL

    @classmethod
    def recognises(cls, names: Collection[str], media_type: bytes) -> bool:
        return _BOOK in names

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        members, book = self.related(_BOOK, "worksheet"), self.xml(_BOOK)
        names, self._sheets = list[str](), list[Worksheet]()
        for tag in tags_named("sheet", book):
            names.append(tag.get("name", ""))
            relation = next((value for key, value in tag.items() if key.endswith(":id")), "")
            if member := members.get(relation):  # or it is a chart, with no cells
                self._sheets.append(Worksheet(self, names[-1], member, lambda: self._strings))
        self._strings_member = next(iter(self.related(_BOOK, "sharedStrings").values()), None)
        defined = [tag.get("name", "") for tag in tags_named("definedName", book)]
        defined += [table.name for sheet in self._sheets for table in sheet.tables]
        comments = places.found_in(self, places.EXCEL_COMMENTS)
        self._beside = BesideCells(self, names, defined, self._quoted_texts(), comments, self._other_places())
        self.parts = [*(sheet.part for sheet in self._sheets), *self._beside.parts]

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        changes = self._settled(copies, progress)
        renames, members = changes.renames, Members()
        told += renames.told
        self._beside.rewrite(members, copies, told)
        if name := self._strings_member:
            members[name] = changes.strings.rewritten(members.get(name) or self.pieces(name, "si"))
        for sheet in self._sheets:
            part, pieces = sheet.part, members.get(sheet.member) or sheet.pieces()
            if part in changes.with_own_texts or (part in copies and changes.strings.twins):
                pieces = sheet.rewritten(pieces, copies[part], changes)
            members[sheet.member] = map(partial(with_references, renames=renames), pieces)
        for name, follow in self._referrers(changes).items():
            members[name] = map(follow, members.get(name) or self.pieces(name))
        yield from self.rewritten(members, progress)
        if renames.is_used:
            told.append(say.REFERENCES_FOLLOW())

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        package = self.opened_copy(copy, told, progress)
        names = [
            excel_text(own.get("name", ""))
            for tag, own, _ in package.events(_BOOK)
            if own and tag.rpartition(":")[2] == "sheet"
        ]
        self._beside.check_sheet_names(package, copies, names)
        gone = {*map(folded, self._beside.sheet_names.olds)} - {*map(folded, names)}
        self._read_cells_back(package, copies, list(gone))
        self._beside.read_back(package, copies)
        package.check_the_rest(lambda: grids.changes_ascii((sheet.part for sheet in self._sheets), copies))

    def _read_cells_back(self, package: PackageCopy, copies: Copies, gone: list[str]) -> None:
        shared = self._strings_member
        strings = cells_read_back.excel_strings(package.events(shared)) if shared else []
        has_new_strings = shared and package.has_changed(shared)
        for sheet in self._sheets:
            part = sheet.part
            if gone or has_new_strings or part in copies or package.has_changed(sheet.member):
                read = package.events(sheet.member)
                read = cells_read_back.without_references_to(gone, read, part.name) if gone else read
                cells = cells_read_back.excel_cells(read, strings)
                cells_read_back.check_cells(package, part, copies.get(part) or part.open(), cells)

    @cached_property
    def _strings(self) -> list[str]:
        return strings_in(self.pieces(self._strings_member, "si") if self._strings_member else ())

    @cached_property
    def _caches(self) -> dict[str, Part | None]:
        """Of the pivot tables that sum up cells of this book, each with its sheet where that is plain."""
        sheets = {folded(sheet.name): sheet.part for sheet in self._sheets}
        tables = {folded(table.name): sheet.part for sheet in self._sheets for table in sheet.tables}
        return {
            name: sheets.get(folded(source.get("sheet", ""))) or tables.get(folded(source.get("name", "")))
            for name in self.named(r"xl/pivotCache/pivotCacheDefinition[^/]*\.xml")
            for kind in ("worksheetSource", "rangeSet")
            for source in tags_named(kind, next(self.pieces(name, "cacheSource")))
            if not any(key.endswith(":id") for key in source)
        }

    def _quoted_texts(self) -> FormulaTexts:
        members = [*(sheet.member for sheet in self._sheets), _BOOK, *self.named(r"xl/tables/[^/]+\.xml")]
        uses = (use for name in members for use in quoted_texts(self.pieces(name)))
        return FormulaTexts(uses, lambda: self._strings)

    def _other_places(self) -> dict[str, Place]:
        """Of the text that is in no cell and no comment."""
        found = {sheet.member: places.EXCEL_SHEET for sheet in self._sheets}
        if self._strings_member:
            found[self._strings_member] = places.EXCEL_STRINGS
        return found | places.found_in(self, places.BESIDE_EXCEL_CELLS)

    def _settled(self, copies: Copies, progress: Progress) -> Changes:
        """One look at the cells is enough, unless it shows that some must stay as they are."""
        kept = Kept()
        if has_macros := bool(self.named(_MACROS)):
            kept.names.update(map(folded, self._beside.sheet_names.olds))
        if has_macros or self.named(_OTHER_USERS_OF_NAMES):
            kept.names.update(map(folded, self._beside.defined_names.olds))
        is_by_text = bool(BY_TEXT.search(self.xml(_BOOK)))
        while True:
            known, renames = len(kept), self._beside.renames(copies, kept, is_by_text)
            sources = {part: CellTexts() for part in self._caches.values() if part}
            changes = Changes(renames, NewStrings(self._strings), sources)
            for at, sheet in enumerate(self._sheets):
                progress(at, len(self._sheets))
                sheet.note_changes(copies.get(sheet.part), changes)
            renames.settle()
            for name, part in self._caches.items():
                texts = sources[part] if part else renames.texts
                kept.texts.update(
                    old for items in pivot_items(self.pieces(name)) for old in texts.merged(items)
                )
            if len(kept) == known:
                self._beside.name_strings(renames, copies, renames.excel_string)
                return changes

    def _referrers(self, changes: Changes) -> dict[str, "partial[str]"]:
        """The members other than sheets that may refer, each with what makes a piece of it follow."""
        follow = partial(with_references, renames=changes.renames)
        # Excel writes the drawings of comments and controls in the machine's code page, if not in ASCII.
        found = {
            name: follow for name in self.named(MAY_REFER) if not name.endswith(".vml") or self.is_plain(name)
        }
        for sheet in self._sheets:
            found |= {table.member: partial(follow, table=table.name) for table in sheet.tables}
        for name, part in self._caches.items():
            own = [name, *self.related(name, "pivotCacheRecords").values()]
            texts = changes.sources[part] if part else None
            found |= {member: partial(follow, texts=texts) for member in own if member in self.members}
        return found
