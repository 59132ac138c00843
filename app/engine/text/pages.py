"""Cuts a file into pages at places that depend only on the bytes nearby.

Any page can be found without reading those before it, and the window and an export see the same
pages, so they make the same repairs. Pages end at line ends unless a line is very long. A file that is
read value by value has checkpoints instead.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache

from mojiscope.engine.charsets.catalogue import UTF_8, bom_length
from mojiscope.engine.charsets.encoding import Encoding, Kind
from mojiscope.engine.charsets.separators import FIELD_ENDS
from mojiscope.engine.model.pairs import rough_costs
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.text.checkpoints import checkpoints_of
from mojiscope.engine.text.layout import LaidOut
from mojiscope.engine.text.source import Source

PAGE = 4096
CHUNK = 32 * PAGE
"""Pages are joined up to this size, for speed. Judging a chunk takes about 80 times its size in memory."""
_REACH = PAGE - 256


class _Cut(Enum):
    AFTER_A_LINE, AFTER_A_FIELD, IN_A_FIELD = range(3)


@dataclass(frozen=True)
class Section:
    """A stretch of a file that is read in one way. Nearly every file is a single section."""

    encoding: Encoding
    repairer: Repairer | None = None
    start: int = 0
    end: int = 1 << 62

    @property
    def encodings(self) -> tuple[str, ...]:
        """Those that its bytes are in, the commonest first."""
        seen = [part.story for part in self.repairer.mixture if part.is_at_work] if self.repairer else []
        used = (story.decoding.origin if story.decoding.steps else self.encoding for story in seen)
        return tuple(dict.fromkeys(encoding.label for encoding in used)) or (self.encoding.label,)

    @property
    def is_garbled_by_pattern(self) -> bool:
        return bool(self.repairer and self.repairer.stories[0].pattern)


def pages_for(source: Source, section: Section) -> "Pages":
    return PagesOfValues(source, section) if isinstance(section.repairer, LaidOut) else Pages(source, section)


class Pages:
    def __init__(self, source: Source, section: Section) -> None:
        self._source, self.section = source, section
        self._story = section.repairer.stories[0] if section.repairer else AS_IS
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

    def chunks(self, place: int = 0) -> Iterator[list[int]]:
        """Runs of whole pages, each as its start, any cuts between fields of a line, and its end."""
        edges = [self.page_at(place)[0] if place > self.start else self.start]
        index = (edges[0] - self.start) // PAGE
        in_place = not self.section.repairer or all(
            not story.pattern for story in self.section.repairer.stories
        )
        while edges[0] < self.end:
            index += 1 if self.section.repairer else CHUNK // PAGE
            place, cut = self._cut(index)
            if cut is _Cut.IN_A_FIELD or not in_place or place - edges[0] >= CHUNK or place == self.end:
                yield [*edges, place]
                edges = [place]
            elif cut is _Cut.AFTER_A_FIELD:
                edges.append(place)

    def section_for(self, edges: list[int]) -> Section:
        """One whose repairer is ready for the pages between these edges."""
        return self.section

    def _cut(self, index: int) -> tuple[int, _Cut]:
        place, encoding = self.start + index * PAGE, self.section.encoding
        if not index or place + _REACH >= self.end:
            return self.end if index else self.start, _Cut.AFTER_A_LINE
        data = self._source.read(place, place + _REACH)
        for pattern, cut in _breaks(encoding, self._story):
            found = pattern.search(data)
            while found and found.end() % encoding.unit:
                found = pattern.search(data, found.start() + 1)
            if found:
                return place + found.end(), cut
        return place + self._inside_a_word(data), _Cut.IN_A_FIELD

    def _inside_a_word(self, data: bytes) -> int:
        encoding, repairer = self.section.encoding, self.section.repairer
        starts = range(0, 4 if encoding.kind is not Kind.SINGLE_BYTE else 1, encoding.unit)
        costs = rough_costs([encoding.decode(data[start : start + 96])[:20].ljust(20) for start in starts])
        start = starts[int(costs.argmin())]
        if encoding is UTF_8:
            start = next((start for start in starts if not 0x80 <= data[start] < 0xC0), 0)
        if repairer:
            text = encoding.decode(data[start : start + 240])
            lead = text[: repairer.seam(text)]
            start += len(
                lead.encode("utf-8", "surrogateescape")
                if encoding is UTF_8
                else encoding.encode_what_fits(lead)
            )
        return start


class PagesOfValues(Pages):
    def __init__(self, source: Source, section: Section) -> None:
        super().__init__(source, section)
        assert isinstance(section.repairer, LaidOut)
        self._repairer = section.repairer
        self._checkpoints = checkpoints_of(source, self._repairer.layout.syntax, section.encoding)

    def page_at(self, place: int) -> tuple[int, int]:
        index = self._checkpoints.index_at(place)
        return self._checkpoints.starts[index], self._checkpoints.starts[index + 1]

    def chunks(self, place: int = 0) -> Iterator[list[int]]:
        """Two pieces of one value are in two chunks, since each is decided on and read back by itself."""
        first, states = self._checkpoints.index_at(place), self._checkpoints.states
        is_in_a_value = self._repairer.layout.syntax.is_in_a_value
        while (start := self._checkpoints.starts[first]) < self.end:
            last = self._checkpoints.index_at(start + CHUNK) + 1
            last = next((at for at in range(first + 1, last) if is_in_a_value(states[at])), last)
            yield self._checkpoints.starts[first : last + 1].tolist()
            first = last

    def section_for(self, edges: list[int]) -> Section:
        first = self._checkpoints.index_at(edges[0])
        states = tuple(self._checkpoints.states[first : first + len(edges) - 1])
        return replace(self.section, repairer=replace(self._repairer, states=states))


@lru_cache(maxsize=64)
def _breaks(encoding: Encoding, story: Story) -> list[tuple[re.Pattern[bytes], _Cut]]:
    """What to cut after, best first."""
    line, field, other = _Cut
    if encoding.kind is Kind.STATEFUL:  # any other byte may be half of a character
        patterns = {rb"\n": line, rb"\r": line, rb"(?=\x1b|\x0e|~\{)": other, rb" ": other}
    else:
        newlines = encoding.decode(b"".join(encoding.newlines))
        groups = {newlines: line, "\r": line, FIELD_ENDS: field, " ": other, "'()./": other}
        patterns = {
            b"|".join(re.escape(encoding.encode_what_fits(story.garbled_ascii(sign))) for sign in group): cut
            for group, cut in groups.items()
        }
    return [(re.compile(pattern), cut) for pattern, cut in patterns.items()]
