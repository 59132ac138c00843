"""The strings that the cells of an Excel workbook share."""

import re
from collections.abc import Iterable, Iterator, Sequence

from mojiscope.engine.containers.office.xlsx_cells import string_in, with_string
from mojiscope.engine.containers.office.xml_text import TAG_REST, with_attribute

_LIST = re.compile(rf"<(?:\w+:)?sst(?=[\s>]){TAG_REST}/?>")
_END = re.compile(r"</(?:\w+:)?sst\s*>")
_STRING = re.compile(
    r"<(?:\w+:)?si(?:\s[^<>]*)?/>|<(?:\w+:)?si[\s>](?:[^<]++|<(?!/?(?:\w+:)?si\b))*+</[\w:]+>"
)


def strings_in(pieces: Iterable[str]) -> list[str]:
    return [string_in(string) for piece in pieces for string in _STRING.findall(piece)]


class NewStrings:
    """Each is repaired where it stands. One whose cells went different ways gets a twin at the end."""

    def __init__(self, olds: Sequence[str]) -> None:
        self._olds, self._news = olds, list[str | None]([None]) * len(olds)
        self.twins: dict[int, dict[str, int]] = {}
        """For a string's number, its other texts and theirs."""
        self._count = len(olds)

    def note(self, number: int, text: str) -> None:
        """That a cell with this string gets this text. If any cell stays as it was, so does the string."""
        first = self._news[number]
        if first is None:
            self._news[number] = text
        elif text == self._olds[number]:  # it takes the place back, and the first text needs the twin
            self._news[number], text = text, first
        if text != self._news[number] and text not in self.twins.setdefault(number, {}):
            self.twins[number][text] = self._count
            self._count += 1

    def number_of(self, number: int, text: str) -> int:
        return self.twins.get(number, {}).get(text, number)

    def rewritten(self, pieces: Iterable[str]) -> Iterator[str]:
        added: dict[int, str] = {}
        numbers = iter(range(len(self._olds)))

        def rewrite(string: re.Match[str]) -> str:
            number = next(numbers)
            for text, twin in self.twins.get(number, {}).items():
                added[twin] = with_string(string[0], text)
            new = self._news[number]
            return string[0] if new is None or new == self._olds[number] else with_string(string[0], new)

        for piece in pieces:
            piece = _STRING.sub(rewrite, piece)
            if self.twins:
                piece = _LIST.sub(lambda tag: with_attribute(tag[0], "uniqueCount", self._count), piece)
                piece = _END.sub(lambda end: "".join(added[twin] for twin in sorted(added)) + end[0], piece)
            yield piece
