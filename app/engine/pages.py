"""Cuts a file into pages at places that depend only on the bytes nearby.

Any page can be found without reading those before it, and the window and an export see the same
pages, so they make the same repairs. Pages end at line ends unless a line is very long.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from mojiscope.engine.catalogue import UTF_8, bom_length
from mojiscope.engine.encoding import Encoding, Kind
from mojiscope.engine.glance import rough_costs
from mojiscope.engine.mender import Mender
from mojiscope.engine.source import Source

PAGE = 4096
CHUNK = 64 * PAGE
"""Pages that end at line ends are joined up to this size, for speed."""
_REACH = PAGE - 256


@dataclass(frozen=True)
class Section:
    """A stretch of a file that is read in one way. Nearly every file is a single section."""

    encoding: Encoding
    mender: Mender | None = None
    start: int = 0
    end: int = 1 << 62


class Pages:
    def __init__(self, source: Source, section: Section) -> None:
        self._source, self.section = source, section
        self.end = min(section.end, source.size)
        self.start = section.start + bom_length(
            source.read(section.start, min(self.end, section.start + 4)), section.encoding
        )

    def page_at(self, place: int) -> tuple[int, int]:
        index = max(0, place - self.start) // PAGE
        start = self._cut(index)[0]
        return (
            (start, self._cut(index + 1)[0])
            if start <= place or not index
            else (self._cut(index - 1)[0], start)
        )

    def chunks(self) -> Iterator[tuple[int, int]]:
        start, index = self.start, 0
        while start < self.end:
            index += 1 if self.section.mender else CHUNK // PAGE
            cut, ends_line = self._cut(index)
            if not ends_line or cut - start >= CHUNK or cut == self.end:
                yield start, cut
                start = cut

    def _cut(self, index: int) -> tuple[int, bool]:
        """Where a page starts, and whether a line starts there."""
        place, encoding = self.start + index * PAGE, self.section.encoding
        if not index or place + _REACH >= self.end:
            return self.end if index else self.start, True
        data = self._source.read(place, place + _REACH)
        for rank, pattern in enumerate(_breaks(encoding)):
            found = pattern.search(data)
            while found and found.end() % encoding.unit:
                found = pattern.search(data, found.start() + 1)
            if found:
                return place + found.end(), rank < 2
        return place + self._inside_a_word(data), False

    def _inside_a_word(self, data: bytes) -> int:
        encoding, mender = self.section.encoding, self.section.mender
        starts = range(0, 4 if encoding.kind is not Kind.SINGLE_BYTE else 1, encoding.unit)
        costs = rough_costs([encoding.decode(data[start : start + 96])[:20].ljust(20) for start in starts])
        start = starts[int(costs.argmin())]
        if encoding is UTF_8:
            start = next((start for start in starts if not 0x80 <= data[start] < 0xC0), 0)
        if mender:
            text = encoding.decode(data[start : start + 240])
            lead = text[: mender.seam(text)]
            start += len(
                lead.encode("utf-8", "surrogateescape")
                if encoding is UTF_8
                else encoding.encode_what_fits(lead)
            )
        return start


@cache
def _breaks(encoding: Encoding) -> list[re.Pattern[bytes]]:
    """What to cut after, best first."""
    if encoding.kind is Kind.STATEFUL:  # any other byte may be half of a character
        return [re.compile(pattern) for pattern in (rb"\n", rb"\r", rb"(?=\x1b|\x0e|~\{)", rb" ")]
    groups = ("\n", "\r", '\t,"', " ", "'()./")
    return [
        re.compile(b"|".join(re.escape(encoding.encode_what_fits(each)) for each in group))
        for group in groups
    ]
