"""Where the pages of a file with a syntax start. Nearby bytes cannot tell whether they are inside quotes,
so one scan from the start finds them all, and they are kept for as long as the source is."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

from mojiscope.engine.charsets.catalogue import UTF_8, bom_length
from mojiscope.engine.charsets.encoding import Encoding, Kind
from mojiscope.engine.formats.known import HEAD
from mojiscope.engine.formats.syntax import Page, Syntax, cut_into_pages
from mojiscope.engine.text.source import BLOCK, Progress, Source, no_progress


@dataclass
class Checkpoints:
    starts: "array[int]" = field(default_factory=lambda: array("q"))
    """And then the end of the last page."""
    states: list[Any] = field(default_factory=list)

    def index_at(self, place: int) -> int:
        return max(0, bisect_right(self.starts, place, hi=len(self.states)) - 1)


_known: WeakKeyDictionary[Source, dict[tuple[Syntax, Encoding], Checkpoints]] = WeakKeyDictionary()


def checkpoints_of(
    source: Source, syntax: Syntax, encoding: Encoding, progress: Progress = no_progress
) -> Checkpoints:
    if (syntax, encoding) not in _known.get(source, {}):
        for _ in pages_of(source, syntax, encoding, progress):
            pass
    return _known[source][syntax, encoding]


def pages_of(
    source: Source, syntax: Syntax, encoding: Encoding, progress: Progress = no_progress
) -> Iterator[tuple[int, Page]]:
    """Each with its first byte. Raises `NotParsedError`."""
    if known := _known.get(source, {}).get((syntax, encoding)):
        yield from _known_pages(source, known, encoding, progress)
        return
    found, place = Checkpoints(), bom_length(source.read(0, 4), encoding)
    for page in cut_into_pages(decoded(source, encoding, progress), syntax):
        found.starts.append(place)
        is_as_before = found.states and found.states[-1] == page.state  # then it takes no more memory
        found.states.append(found.states[-1] if is_as_before else page.state)
        yield place, page
        place += _size_of(page.text, source, place, encoding)
    if not found.states:
        found = Checkpoints(array("q", [place]), [None])
    found.starts.append(source.size)
    _known.setdefault(source, {})[syntax, encoding] = found


def _known_pages(
    source: Source, known: Checkpoints, encoding: Encoding, progress: Progress
) -> Iterator[tuple[int, Page]]:
    decode = encoding.decoder()
    for (start, end), state in zip(pairwise(known.starts), known.states, strict=True):
        progress(start, source.size)
        if end > start:
            yield start, Page(decode(source.read(start, end), end == source.size), state)


def head_of(source: Source, encoding: Encoding) -> str:
    data = source.read(0, HEAD)
    return encoding.decoder()(data[bom_length(data, encoding) :], len(data) < HEAD)


def decoded(source: Source, encoding: Encoding, progress: Progress = no_progress) -> Iterator[str]:
    decode = encoding.decoder()
    for start in range(bom_length(source.read(0, 4), encoding), source.size, BLOCK):
        progress(start, source.size)
        yield decode(source.read(start, start + BLOCK), start + BLOCK >= source.size)


def _size_of(text: str, source: Source, place: int, encoding: Encoding) -> int:
    if encoding is UTF_8:
        return len(text.encode(errors="surrogateescape"))
    if encoding.kind is Kind.SINGLE_BYTE:
        return len(text)
    if encoding.unit > 1:
        return len(text.encode(encoding.codec, "surrogatepass"))
    # A page ends with a separator, which is never a part of another character.
    data = source.read(place, place + 4 * len(text))
    return len(data) - len(data.split(text[-1].encode(errors="replace"), text.count(text[-1]))[-1])
