"""An OpenDocument spreadsheet, which has all its sheets in one member, and counts cells that repeat."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, partial
from itertools import groupby, islice, pairwise, repeat
from operator import itemgetter

from mojiscope.engine.containers.container import Copies, Part, split_like
from mojiscope.engine.containers.csv_rows import csv_rows
from mojiscope.engine.containers.office import cells_read_back, grids, places
from mojiscope.engine.containers.office.formula_texts import FormulaTexts, Use, uses_in
from mojiscope.engine.containers.office.package import Package
from mojiscope.engine.containers.office.paragraphs import OpenParagraphs
from mojiscope.engine.containers.office.prose import Members, Prose
from mojiscope.engine.containers.office.quoted import folded
from mojiscope.engine.containers.office.references import BY_TEXT, Kept, Renames, strings_in_open
from mojiscope.engine.containers.office.runs import Paragraph
from mojiscope.engine.containers.office.xml_text import (
    TAG_REST,
    attributes,
    unescaped,
    with_attribute,
    with_attributes,
)
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.messages import containers as say
from mojiscope.engine.repair.edits import replaced
from mojiscope.engine.text.source import Progress, Source


def _element(name: str) -> re.Pattern[str]:
    """Its groups are the start tag, the inside and the end tag."""
    inside = rf"(?:[^<]++|<(?!/?{name}[\s/>]))*+"
    return re.compile(rf"(<{name}(?=[\s/>]){TAG_REST}/?>)(?:(?<=/>)|({inside})(</{name}>))")


_CONTENT = "content.xml"
_MACROS = r"(?:Basic|Scripts)/.+/(?!script-l[bc]\.xml)[^/]+"
_TABLE = re.compile(rf"<table:table(?=[\s/>]){TAG_REST}")
_NAMED = re.compile(
    rf"<table:(table|named-range|named-expression|database-range|data-pilot-(?:field|member))(?=[\s/>]){TAG_REST}"
)
_ROW, _CELL = map(_element, ("table:table-row", "table:(?:covered-)?table-cell"))
_NOT_THE_VALUE = re.compile("<(?:office:annotation|draw:)")
_REPEATS = re.compile(r"""(?<=-repeated=["'])\d{1,9}""")
_VISIBLE_ASCII = re.compile("[!-~]")
_TAG = re.compile(rf"<([\w:.-]++)\s{TAG_REST}")
_REFERS = re.compile(r".*(?:formula|address|ranges?|condition|expression|linked-cell)|calcext:value")
_FORMULA = re.compile(r""":(?:formula|condition|expression|(?<=calcext:)value)\s*=\s*(["'])([^<]*?)\1""")
_QUOTES_A_CELL = {
    ("table:data-pilot-field", "table:source-field-name"),
    ("table:data-pilot-member", "table:name"),
    ("table:data-pilot-group-member", "table:name"),
    ("table:data-pilot-groups", "table:source-field-name"),
    ("table:data-pilot-field", "table:selected-page"),
    ("table:data-pilot-field-reference", "table:field-name"),
    ("table:data-pilot-field-reference", "table:member-name"),
    ("table:data-pilot-sort-info", "table:data-field"),
    ("table:data-pilot-display-info", "table:data-field"),
}
_HAS_A_DEFINED_NAME = re.compile("table:(?:named-range|named-expression|database-range|source-cell-range)")
_VALUE = "office:string-value"
_WIDEST, _LONGEST = 1 << 14, 1 << 24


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
            uses |= dict.fromkeys(_quoted_texts(piece))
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
        self._names = grids.NameList(say.SHEET_NAMES(), names)
        self._defined = grids.NameList(
            say.DEFINED_NAMES(), [name for name in dict.fromkeys(defined) if not name.isascii()]
        )
        self._quoted = FormulaTexts(uses, self._cells)
        self._comments = Prose(self, say.COMMENTS(), places.found_in(self, places.OPEN_COMMENTS))
        self._others = Prose(self, say.OTHER_TEXT(), places.found_in(self, places.BESIDE_OPEN_CELLS))
        self.parts = [
            *self._sheets,
            self._names.part,
            *([self._defined.part] if self._defined.olds else []),
            *([self._quoted.part] if self._quoted.olds else []),
            *([self._comments.part] if has_comments else []),
            *([self._others.part] if self._others.may_matter() else []),
            *self.property_names(),
        ]

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        renames, members = self._settled(copies), Members()
        told += renames.told
        self._comments.rewrite(members, copies, told)
        self._others.rewrite(members, copies, told)
        content = map(
            partial(_with_unshown_values, renames=renames), members.get(_CONTENT) or self._content()
        )
        members[_CONTENT] = self._new_sheets(content, copies, renames)
        for name in self.named(r"(?:[^/]+/)?content\.xml"):
            members[name] = map(
                partial(_with_references, renames=renames), members.get(name) or self.pieces(name)
            )
        yield from self.rewritten(members, progress)
        told += [say.REFERENCES_FOLLOW()] * renames.is_used

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        package, names, sheets = self.opened_copy(copy, told, progress), [], iter(self._sheets)
        for tag, own, _ in (read := package.events(_CONTENT)):
            if tag == "table:table" and own is not None and (part := next(sheets, None)):
                names.append(own.get("table:name", ""))
                cells = cells_read_back.open_cells(read)
                cells_read_back.check_cells(package, part, copies.get(part) or part.open(), cells)
        cells_read_back.check_names(
            package, self._names.part, self._names.olds, self._names.news(copies), names
        )
        self._comments.read_back(package, copies)
        self._others.read_back(package, copies)
        package.check_the_rest(lambda: grids.changes_ascii(self._sheets, copies))

    def _content(self) -> Iterator[str]:
        return self.pieces(_CONTENT, places.OPEN_ROWS)

    @cached_property
    def _grids(self) -> list[Source]:
        spool = Spool()
        sheets = (pieces for number, pieces in _by_sheet(self._content()) if number >= 0)
        return [grids.as_csv(_rows(pieces), self, spool) for pieces in sheets]

    def _open(self, number: int) -> Source:
        return self._grids[number]

    def _cells(self) -> Iterator[str]:
        return (text for grid in self._grids for row in csv_rows(grid, self.title()) for text in row)

    def _settled(self, copies: Copies) -> Renames:
        """One look at the cells is enough, unless it shows that some must stay as they are."""
        names = self._names.olds + self._defined.olds
        kept = Kept({*map(folded, names)} if self.named(_MACROS) else set())
        while True:
            known, renames = len(kept), Renames(kept, is_by_text=self._is_by_text)
            renames.name_sheets(self._names.olds, self._names.news(copies))
            renames.define_names(self._defined.olds, self._defined.news(copies))
            for part in self._sheets:
                for old, new in grids.cell_pairs(part, copies.get(part) or part.open()):
                    renames.note_cell(old, new)
            renames.settle()
            kept.texts.update(old for items in self._pivot_items for old in renames.texts.merged(items))
            if len(kept) == known:
                repairs = dict(zip(self._quoted.olds, self._quoted.news(copies), strict=True))
                renames.name_strings(repairs, self._quoted.fixed, renames.open_string)
                return renames

    def _new_sheets(self, pieces: Iterable[str], copies: Copies, renames: Renames) -> Iterator[str]:
        for number, own in _by_sheet(pieces):
            if number >= 0 and (part := self._sheets[number]) in copies:
                own = _new_sheet(own, part, copies[part], renames)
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


def _rows(pieces: Iterable[str]) -> Iterator[list[str]]:
    empty = 0
    for row in (row for piece in pieces for row in _ROW.finditer(piece)):
        if texts := _texts_of(row):
            yield from repeat([], empty)
            yield from repeat(texts, _repeats(row, _LONGEST))
        empty = 0 if texts else min(_LONGEST, empty + _repeats(row, _LONGEST))


def _repeats(element: re.Match[str], most: int) -> int:
    return min(int(found[0]), most) if (found := _REPEATS.search(element[1])) else 1


def _paragraphs(cell: re.Match[str]) -> list[Paragraph]:
    """Those of its comment or its drawings are no part of its value."""
    inside = cell[2] or ""
    if _NOT_THE_VALUE.search(inside):
        others = r"<(office:annotation|draw:[\w-]+)\b[^<]*(?<!/)>.*?</\1>"
        inside = re.sub(others, lambda found: " " * len(found[0]), inside, flags=re.DOTALL)
    return list(OpenParagraphs()(inside))


def _shown(cell: re.Match[str]) -> str:
    return "\n".join([paragraph.text for paragraph in _paragraphs(cell)])


def _unshown_values(xml: str) -> Iterator[tuple[re.Match[str], str]]:
    """The cells that show no text, or another than their value, as a format may have it."""
    for cell in _CELL.finditer(xml) if _VALUE in xml else ():
        value = attributes(cell[1]).get(_VALUE, "") if _VALUE in cell[1] else ""
        if not value.isascii() and value != _shown(cell):
            yield cell, value


def _with_unshown_values(xml: str, renames: Renames) -> str:
    """Formulas compare them with other cells, so they follow those as a formula's strings do."""
    spans = [
        (*cell.span(1), with_attribute(cell[1], _VALUE, renames.texts.quoted(value)))
        for cell, value in _unshown_values(xml)
    ]
    return replaced(xml, spans)


def _quoted_texts(xml: str) -> Iterator[Use]:
    for formula in _FORMULA.finditer(xml):
        yield from uses_in(unescaped(formula[2]), strings_in_open)
    yield from ((value, False) for _, value in _unshown_values(xml))


def _texts_of(row: re.Match[str]) -> list[str]:
    """Up to its last cell that is not empty."""
    texts, empty = list[str](), 0
    for cell in _CELL.finditer(row[0]):
        text = _shown(cell)
        if text and len(texts) + empty < _WIDEST:
            texts += [""] * empty + [text] * _repeats(cell, _WIDEST)
        empty = 0 if text else empty + _repeats(cell, _WIDEST)
    return texts


def _new_sheet(pieces: Iterable[str], part: Part, copy: Source, renames: Renames) -> Iterator[str]:
    news, done, empty = grids.new_rows(copy, part), 0, 0
    for piece in pieces:
        spans = []
        for row in _ROW.finditer(piece):
            old, count = _texts_of(row), _repeats(row, _LONGEST)
            if not old:
                empty = min(_LONGEST, empty + count)
                continue
            for new in islice(news, empty):
                grids.check_same_cells([], new, part)
            done, empty, rewritten = done + empty, 0, []
            for new, same in groupby(islice(news, count)):
                grids.check_same_cells(old, new, part)
                times, texts = sum(1 for _ in same), list(map(renames.cell_text, old, new))
                rewritten.append(_repeated(row, _new_cells(row, done, old, texts, part), times))
                done += times
            spans.append((*row.span(), "".join(rewritten)))
        yield replaced(piece, spans)


def _new_cells(row: re.Match[str], number: int, old: list[str], new: list[str], part: Part) -> str:
    spans, column = [], 0
    for cell in _CELL.finditer(row[2]) if old != new else ():
        own = slice(column, column := column + _repeats(cell, _WIDEST))
        if old[own] != new[own]:
            paragraphs = _paragraphs(cell)
            if not paragraphs or not all(_may_show(cell, old[own.start], text) for text in new[own]):
                raise grids.not_a_text_cell(number, own.start, part)
            line_ends, cells = [paragraph.text.count("\n") for paragraph in paragraphs], []
            shows_its_value = attributes(cell[1]).get(_VALUE) == old[own.start]
            for text, same in groupby(new[own]):
                lines = zip(paragraphs, split_like(text, line_ends, part.name), strict=True)
                inside = replaced(
                    cell[2], [span for paragraph, line in lines for span in paragraph.spans(cell[2], line)]
                )
                cells.append(_repeated(cell, inside, len(list(same)), text if shows_its_value else None))
            spans.append((*cell.span(), "".join(cells)))
    return replaced(row[2], spans)


def _may_show(cell: re.Match[str], old: str, new: str) -> bool:
    """A number or a date is shown in its format, whose signs and words may be garbled like any text."""
    is_text = attributes(cell[1]).get("office:value-type", "string") == "string"
    return is_text or _VISIBLE_ASCII.findall(old) == _VISIBLE_ASCII.findall(new)


def _repeated(element: re.Match[str], inside: str, times: int, value: str | None = None) -> str:
    tag = _REPEATS.sub(str(times), element[1])
    return (tag if value is None else with_attribute(tag, _VALUE, value)) + inside + element[3]


def _with_references(xml: str, renames: Renames) -> str:
    def change(element: str, key: str, value: str) -> str:
        if (element, key) == ("table:table", "table:name"):
            return renames.sheets(value)
        if key == "table:name" and _HAS_A_DEFINED_NAME.fullmatch(element):
            return renames.defined(value)
        if (element, key) in _QUOTES_A_CELL:
            return renames.texts.whole(value)
        if element.startswith("table:filter-") and key == "table:value":
            return renames.texts.quoted(value)
        if key == "xlink:href" and value.startswith("#"):
            return "#" + renames.in_open_formula(renames.sheets(value[1:]))
        return renames.in_open_formula(value) if _REFERS.fullmatch(key) else value

    def rewrite(tag: re.Match[str]) -> str:
        is_plain = tag[1] == "table:table-cell" and "formula" not in tag[0]
        return tag[0] if is_plain else with_attributes(tag[0], partial(change, tag[1]))

    return _TAG.sub(rewrite, xml)
