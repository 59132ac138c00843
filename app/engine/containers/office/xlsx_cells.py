"""The cells in the XML of an Excel sheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from mojiscope.engine.containers.office.paragraphs import office_runs
from mojiscope.engine.containers.office.runs import Paragraph, shared_out
from mojiscope.engine.containers.office.xml_text import escaped, unescaped, with_attributes
from mojiscope.engine.repair.edits import replaced

_TOKEN = re.compile(
    r"<(?:\w+:)?(?:(row)(?=[\s/>])([^<>]*+)>"
    r"|c(?=[\s/>])([^<>]*+)>(?:(?<=/>)|((?:[^<]++|<(?!/?(?:\w+:)?c[\s/>]))*+)))"
)
_PLACE = re.compile(r"""\sr=["']([A-Z]{0,3})(\d{1,7})["']""")
_TYPE = re.compile(r"""\st=["'](\w+)""")
_VALUE = re.compile(r"<(?:\w+:)?v(?:\s[^<>]*)?(?<!/)>([^<]*)")
_PHONETIC = re.compile(r"<(?:\w+:)?rPh\s[^<>]*")
SHARED, _INLINE, _FORMULA_RESULT = "s", "inlineStr", "str"


class Cell(NamedTuple):
    column: int
    kind: str
    text: str
    start: int
    """Of `inside`, in its piece of XML."""
    inside: str
    string: int = -1
    """Its place among the shared strings."""

    @property
    def is_text(self) -> bool:
        return self.string >= 0 or self.kind in (_INLINE, _FORMULA_RESULT)

    def written(self, text: str) -> str:
        """Its inside, with this text or this number of a shared string."""
        if self.kind == _INLINE:
            return with_string(self.inside, text)
        return _VALUE.sub(
            lambda old: old[0][: old.start(1) - old.start()] + escaped(text, True), self.inside, 1
        )


Row = tuple[int, list[Cell]]
"""With its number, from 0."""


def rows_by_piece(pieces: Iterable[str], strings: Sequence[str]) -> Iterator[tuple[str, list[Row]]]:
    number = -1
    for piece in pieces:
        rows: list[Row] = []
        for token in _TOKEN.finditer(piece):
            is_row, row_tag, tag, inside = token.groups()
            place = _PLACE.search(row_tag if is_row else tag)
            if is_row:
                number, column = max(number + 1, int(place[2]) - 1 if place else 0), -1
                rows.append((number, []))
            elif rows:
                column = max(column + 1, column_number(place[1]) if place else 0)
                if inside:
                    rows[-1][1].append(_cell(column, tag, inside, token.start(4), strings))
        yield piece, rows


def texts_of(cells: Sequence[Cell]) -> list[str]:
    texts = [""] * (cells[-1].column + 1 if cells else 0)
    for cell in cells:
        texts[cell.column] = cell.text
    return texts


def string_in(xml: str) -> str:
    """The text of a shared or an inline string."""
    return "".join([run.text for runs in office_runs(xml, True) for run in runs])


def with_string(xml: str, text: str) -> str:
    string = Paragraph([run for runs in office_runs(xml, True) for run in runs], is_excel=True)

    def moved(key: str, place: str) -> str:
        """A phonetic spelling says where its word starts and ends, in units of UTF-16."""
        if key not in ("sb", "eb") or not place.isdecimal():
            return place
        before = string.text.encode("utf-16-le")[: 2 * int(place)].decode("utf-16-le", "ignore")
        return str(len(shared_out([before, string.text[len(before) :]], text)[0].encode("utf-16-le")) // 2)

    xml = replaced(xml, string.spans(xml, text)) if string.runs else xml
    return _PHONETIC.sub(lambda tag: with_attributes(tag[0], moved), xml) if "rPh" in xml else xml


@lru_cache(maxsize=1 << 14)
def column_number(letters: str) -> int:
    """0 for A."""
    return sum((ord(letter) - ord("@")) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _cell(column: int, tag: str, inside: str, start: int, strings: Sequence[str]) -> Cell:
    kind = found[1] if (found := _TYPE.search(tag)) else ""
    if kind == _INLINE:
        return Cell(column, kind, string_in(inside), start, inside)
    value = found[1] if (found := _VALUE.search(inside)) else ""
    if kind == SHARED and value.isdecimal() and int(value) < len(strings):
        return Cell(column, kind, strings[int(value)], start, inside, int(value))
    return Cell(column, kind, unescaped(value, True), start, inside)
