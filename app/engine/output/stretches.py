"""Pairs the pages of an original with their repaired text, so that only those which differ are read."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mojiscope.engine.formats.syntax import Page
from mojiscope.engine.text.layout import Decided, LaidOut
from mojiscope.engine.text.pages import CHUNK, pages_for
from mojiscope.engine.text.reading import Chunk
from mojiscope.engine.text.source import Source


class Piece(NamedTuple):
    """Whole pages of a file."""

    before: Page
    text: str
    """Repaired."""
    decided: Decided | None
    """None where only `text` tells."""


def pieces_of_chunk(source: Source, chunk: Chunk) -> Iterator[Piece]:
    """For a reading that goes value by value."""
    section = chunk.section
    assert isinstance(section.repairer, LaidOut)
    states = section.repairer.states
    if chunk.repaired and len(chunk.data) > 2 * CHUNK:  # a very long value is not decoded twice
        yield Piece(Page(chunk.repaired.plain, states[0]), chunk.text, chunk.decided)
        return
    edges = next(pages_for(source, section).chunks(chunk.start))
    parts = (chunk.data[start - chunk.start : end - chunk.start] for start, end in pairwise(edges))
    pages = [*map(Page, map(section.encoding.decode, parts), states)]
    first = done = 0
    for last, end in [*_cuts(pages, chunk.text), (len(pages), len(chunk.text))]:
        if first < last:
            before = "".join(page.text for page in pages[first:last])
            yield Piece(Page(before, pages[first].state), chunk.text[done:end], chunk.decided)
            first, done = last, end


def _cuts(pages: Sequence[Page], text: str) -> Iterator[tuple[int, int]]:
    """On both sides of each page that is unchanged: how many pages come before, and the place in `text`."""
    first = done = 0
    for at, page in enumerate(pages[:-1]):
        found = text.find(page.text, done)
        if found < 0 or not _is_level(pages[first:at], text[done:found]):
            continue
        yield at, found
        first, done = at + 1, found + len(page.text)
        yield first, done


def _is_level(pages: Sequence[Page], text: str) -> bool:
    """Whether `text` ends where they do. Rows may repeat, so finding the next page does not prove it."""
    if not pages or not text:
        return not pages and not text
    separator = pages[-1].text[-1]
    return text[-1] == separator and text.count(separator) == sum(
        page.text.count(separator) for page in pages
    )
