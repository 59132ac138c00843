"""Records of one fixed length, whose columns are padded with spaces."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import as_utf8
from mojiscope.engine.charsets.separators import LINE
from mojiscope.engine.formats.escapes import Escaping
from mojiscope.engine.formats.serialized import byte_length
from mojiscope.engine.formats.syntax import Field, Group, Page, Syntax
from mojiscope.engine.messages import formats as say

_FEWEST, _LINES_TRIED, _SHORTEST, _REGULAR = 3, 200, 10, 0.9
_PADDING = re.compile("  +")


class _Padded(Escaping):
    rewrites = True

    def __init__(self, in_bytes: bool) -> None:
        super().__init__()
        self._in_bytes = in_bytes

    def rewrite(self, raw: str, value: str) -> str | None:
        missing = _length(raw, self._in_bytes) - _length(value, self._in_bytes)
        # East Asian records give a wide character two places.
        wide = sum(
            unicodedata.east_asian_width(character) in "WF" for character in value if not character.isascii()
        )
        if not missing or (missing == wide and not self._in_bytes):
            return None
        return value + " " * missing if missing > 0 else value.removesuffix(" " * -missing)


_PADDED = {in_bytes: (_Padded(in_bytes),) for in_bytes in (False, True)}


@dataclass(frozen=True)
class Records(Syntax):
    title = say.RECORDS
    needs_fields = True

    length: int
    in_bytes: bool
    starts: tuple[int, ...]
    """Where columns start, as far as the padding shows."""

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        lines = LINE.findall(head)[:_LINES_TRIED] if "  " in head else []
        for in_bytes in (False, True) if len(lines) >= _FEWEST else ():
            length, count = Counter(_length(line, in_bytes) for line in lines).most_common(1)[0]
            regular = [_spread(line, in_bytes) for line in lines if _length(line, in_bytes) == length]
            # A title and a total may be of another length.
            if length < _SHORTEST or count < max(_FEWEST, min(_REGULAR * len(lines), len(lines) - 2)):
                continue
            if 2 * sum("  " in line.lstrip(" ") for line in regular) < count or count < 0.7 * len(lines):
                continue
            ends = Counter(padding.end() for line in regular for padding in _PADDING.finditer(line))
            starts = sorted(place for place, times in ends.items() if 2 * times >= count and place < length)
            return cls(length, in_bytes, tuple(starts))
        return None

    @property
    def unit(self) -> str:
        return r"[^\r\n]*+(?:\r\n|\n|\r(?=[^\n]))"

    def fields(self, page: Page) -> Iterator[Field]:
        for line in LINE.finditer(page.text):
            if self.skips(line[0]) or _length(line[0], self.in_bytes) != self.length:
                continue
            for column, (start, end) in enumerate(pairwise([0, *self._starts_in(line[0]), len(line[0])])):
                # Padding inside it belongs to a column that too few of the first lines showed.
                inner = [gap.end() for gap in _PADDING.finditer(line[0], start, end) if gap.end() < end]
                for first, last in pairwise([start, *inner, end]):
                    if not self.skips(line[0][first:last]):
                        span = line.start() + first, line.start() + last
                        yield Field(*span, Group(column=column), _PADDED[self.in_bytes])

    def _starts_in(self, line: str) -> list[int]:
        if not self.in_bytes:
            return list(self.starts)
        data = as_utf8(line)
        return [len(UTF_8.decode(data[:start])) for start in self.starts]


def _length(text: str, in_bytes: bool) -> int:
    return byte_length(text, UTF_8) if in_bytes else len(text)


def _spread(line: str, in_bytes: bool) -> str:
    """With one character for each place."""
    return as_utf8(line).decode("latin-1") if in_bytes else line
