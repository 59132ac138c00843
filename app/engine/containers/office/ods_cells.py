"""The cells in the XML of an OpenDocument sheet, in which a row or a cell may stand for many that repeat."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, repeat

from mojiscope.engine.containers.container import Part, split_like
from mojiscope.engine.containers.office import grids
from mojiscope.engine.containers.office.paragraphs import OpenParagraphs
from mojiscope.engine.containers.office.references import Renames
from mojiscope.engine.containers.office.runs import Paragraph
from mojiscope.engine.containers.office.xml_text import TAG_REST, attributes, with_attribute
from mojiscope.engine.repair.edits import replaced
from mojiscope.engine.text.source import Source


def _element(name: str) -> re.Pattern[str]:
    """Its groups are the start tag, the inside and the end tag."""
    inside = rf"(?:[^<]++|<(?!/?{name}[\s/>]))*+"
    return re.compile(rf"(<{name}(?=[\s/>]){TAG_REST}/?>)(?:(?<=/>)|({inside})(</{name}>))")


VALUE = "office:string-value"
_ROW, _CELL = map(_element, ("table:table-row", "table:(?:covered-)?table-cell"))
_NOT_THE_VALUE = re.compile("<(?:office:annotation|draw:)")
_REPEATS = re.compile(r"""(?<=-repeated=["'])\d{1,9}""")
_VISIBLE_ASCII = re.compile("[!-~]")
_WIDEST, _LONGEST = 1 << 14, 1 << 24


def rows_in(pieces: Iterable[str]) -> Iterator[list[str]]:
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


def unshown_values(xml: str) -> Iterator[tuple[re.Match[str], str]]:
    """The cells that show no text, or another than their value, as a format may have it."""
    for cell in _CELL.finditer(xml) if VALUE in xml else ():
        value = attributes(cell[1]).get(VALUE, "") if VALUE in cell[1] else ""
        if not value.isascii() and value != _shown(cell):
            yield cell, value


def _texts_of(row: re.Match[str]) -> list[str]:
    """Up to its last cell that is not empty."""
    texts, empty = list[str](), 0
    for cell in _CELL.finditer(row[0]):
        text = _shown(cell)
        if text and len(texts) + empty < _WIDEST:
            texts += [""] * empty + [text] * _repeats(cell, _WIDEST)
        empty = 0 if text else empty + _repeats(cell, _WIDEST)
    return texts


def new_sheet(pieces: Iterable[str], part: Part, copy: Source, renames: Renames) -> Iterator[str]:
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
            shows_its_value = attributes(cell[1]).get(VALUE) == old[own.start]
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
    return (tag if value is None else with_attribute(tag, VALUE, value)) + inside + element[3]
