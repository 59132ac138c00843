"""The rows that a viewer shows of a file of any size: all of them, or those of damaged lines only."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from mojiscope.engine.charsets.encoding import UNDECODABLE_PATTERN, has_undecodable
from mojiscope.engine.model.tables import Indices
from mojiscope.engine.repair.leftovers import junk_left, lost_places
from mojiscope.engine.text.lines import Lines, longest_row
from mojiscope.engine.text.offsets import character_offsets
from mojiscope.engine.text.reading import Chunk, Reading
from mojiscope.engine.text.source import Progress, Source, Span, no_progress

_WRAPPED, _UNWRAPPED = 128, 1024
"""About where a long line is cut, in bytes."""


class Row(NamedTuple):
    start: int
    end: int
    starts_line: bool


class Rows:
    def __init__(self, lines: Lines, size: int, wrapped: bool = True, only: Indices | None = None) -> None:
        """`only` has the starts and ends of the runs of lines to show, in turn."""
        self._lines, self._grid = lines, _WRAPPED if wrapped else _UNWRAPPED
        self._edges = np.array([0, size]) if only is None else only
        self._reach = 4 * longest_row(self._grid)

    def shows(self, place: int) -> bool:
        return bool(self._edges.searchsorted(place, "right") % 2)

    def at(self, place: int) -> int:
        """The start of the row that holds this byte, or else of the next row, or else of the last."""
        index = int(self._edges.searchsorted(place, "right"))
        if index % 2:
            return self._lines.row_at(place, self._grid)
        return int(self._edges[index]) if index < len(self._edges) else next(self.back_from(place), 0)

    def step(self, place: int, rows: int) -> int:
        """The start of the row that is this many below, or as far as there are any."""
        start = self.at(place)
        starts = (
            self.back_from(start) if rows < 0 else (row.start for row in islice(self.on_from(start), 1, None))
        )
        return [start, *islice(starts, abs(rows))][-1]

    def on_from(self, start: int) -> Iterator[Row]:
        for index in range(int(self._edges.searchsorted(start, "right")) // 2, len(self._edges) // 2):
            first, last = self._run(index)
            start = max(start, first)
            while start < last:
                reach = min(start + self._reach, last)
                starts = self._lines.row_starts(start, reach, self._grid)
                if reach == last:
                    starts = [*starts, (last, True)]
                yield from (Row(this, end, is_first) for (this, is_first), (end, _) in pairwise(starts))
                start = starts[-1][0]

    def back_from(self, end: int) -> Iterator[int]:
        """The starts of the rows before this place, the nearest first."""
        for index in reversed(range((int(self._edges.searchsorted(end)) + 1) // 2)):
            first, last = self._run(index)
            for reach in range(min(end, last), first, -self._reach):
                starts = self._lines.row_starts(max(first, reach - self._reach), reach, self._grid)
                yield from (start for start, _ in reversed(starts))

    def _run(self, index: int) -> Span:
        return int(self._edges[2 * index]), int(self._edges[2 * index + 1])


def damaged_lines(
    source: Source, reading: Reading, lines: Lines, progress: Progress = no_progress
) -> Indices:
    """The starts and ends, in turn, of the runs of lines that have a change or damage that is left."""
    edges, line, is_damaged = [np.empty(0, np.intp)], 0, False
    for chunk in reading.chunks(source, progress=progress):
        # A line may go on in the next chunk, so it is judged only once it has ended.
        starts = np.r_[line, lines.line_starts(chunk.start, chunk.end)]
        flags = np.zeros(len(starts), np.bool_)
        flags[starts.searchsorted(_damaged_bytes(source, reading, chunk), "right") - 1] = True
        flags[0] |= is_damaged
        edges.append(starts[np.flatnonzero(np.diff(np.r_[False, flags[:-1], False]))])
        line, is_damaged = int(starts[-1]), bool(flags[-1])
    if is_damaged:
        edges.append(np.array([line, source.size], np.intp))
    return np.concatenate(edges)


def _damaged_bytes(source: Source, reading: Reading, chunk: Chunk) -> Indices:
    found = []
    if chunk.repaired and len(places := chunk.repaired.places):
        offsets = character_offsets(chunk.section.encoding, chunk.data, chunk.repaired.plain)
        found = (chunk.start + np.array(offsets)[places]).tolist()
    if leftovers(chunk.text, is_damaged := bool(chunk.repaired and chunk.repaired.is_damaged)):
        for page in reading.pages(source, chunk.start, chunk.end):
            found += [page.offsets[at] for at in leftovers(page.text, is_damaged)]
    return np.array(found, np.intp)


def leftovers(text: str, is_damaged: bool) -> list[int]:
    """Where the text is still damaged: undecodable, lost or garbled."""
    undecodable = UNDECODABLE_PATTERN.finditer(text) if has_undecodable(text) else ()
    lost = (place for places in lost_places(text).values() for place in places)
    return [*(found.start() for found in undecodable), *lost, *junk_left(text, is_damaged)]
