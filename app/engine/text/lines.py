"""Lines of a file: their numbers, and the rows that a viewer cuts them into."""

import re
from bisect import bisect_left
from functools import reduce
from operator import or_
from threading import Lock

import numpy as np

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.model.tables import Indices
from mojiscope.engine.text.pages import CHUNK
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, no_progress

_GRID, _SLACK = 128, 96


def longest_row(grid: int) -> int:
    return 2 * grid + 2 * _SLACK


class Lines:
    def __init__(self, source: Source, reading: Reading) -> None:
        self._source, self._reading = source, reading
        self._before_chunk = [0]
        self._counting = Lock()
        encoding = self._reading.sections[0].encoding
        head = encoding.decode(source.read(0, 1 << 16))
        has_newline = any(encoding.decode(newline) in head for newline in encoding.newlines)
        self._line_end = "\r" if "\r" in head and not has_newline else "\n"

    def holds_for(self, source: Source, reading: Reading) -> bool:
        """Repairs move no line end, so a count outlives a change of mind about them."""
        return source is self._source and reading.as_it_stands.sections == self._reading.as_it_stands.sections

    def count(self, progress: Progress = no_progress) -> None:
        """Reads the whole file. Meanwhile other threads get the numbers of the part already read."""
        while (start := (len(self._before_chunk) - 1) * CHUNK) < self._source.size:
            progress(start, self._source.size)  # it may wait, so never under the lock
            with self._counting:
                if start == (len(self._before_chunk) - 1) * CHUNK:
                    count = len(self.line_starts(start, start + CHUNK))
                    self._before_chunk.append(self._before_chunk[-1] + count)

    def number_at(self, place: int) -> int | None:
        """The number of the line that holds this byte, from 1; None if it is not yet counted."""
        chunk = place // CHUNK
        if chunk >= len(self._before_chunk):
            return None
        return 1 + self._before_chunk[chunk] + len(self.line_starts(chunk * CHUNK, place))

    def start_of(self, number: int) -> int | None:
        if number <= 1:
            return 0
        chunk = bisect_left(self._before_chunk, number - 1) - 1
        starts = self.line_starts(chunk * CHUNK, (chunk + 1) * CHUNK)
        index = number - 2 - self._before_chunk[chunk]
        return int(starts[index]) if index < len(starts) and starts[index] < self._source.size else None

    def row_starts(self, start: int, end: int, grid: int = _GRID) -> list[tuple[int, bool]]:
        """The rows that start in this range, and whether each starts a line.

        A long line is cut near every `grid` bytes, so that a row can be found without its line's start.
        """
        start, end = max(0, start), min(end, self._source.size)
        lines = [0] * (start <= 2 * grid) + self.line_starts(max(0, start - 2 * grid), end + _SLACK).tolist()
        rows = [(line, True) for line in lines]
        for point in range(max(grid, start // grid * grid), end, grid):
            no_line_near = bisect_left(lines, point - grid + 1) == bisect_left(lines, point + _SLACK)
            if no_line_near and point + _SLACK < self._source.size:
                rows.append((point + self._word_end(point), False))
        return sorted(row for row in rows if start <= row[0] < end)

    def row_at(self, place: int, grid: int = _GRID) -> int:
        place = min(place, self._source.size - 1)
        return max(
            (start for start, _ in self.row_starts(place - longest_row(grid), place + 1, grid)), default=0
        )

    def _word_end(self, point: int) -> int:
        encoding = self._reading.section_at(point).encoding
        found = re.search(
            re.escape(encoding.encode(" ")) + b"|" + re.escape(encoding.encode(",")),
            self._source.read(point, point + 48),
        )
        return found.end() if found else 0

    def line_starts(self, start: int, end: int) -> Indices:
        """The places after each line end that ends in (start, end]."""
        found = [np.empty(0, dtype=np.intp)]
        end = min(end, self._source.size)
        while start < end:
            section = self._reading.section_at(start)
            last, unit = min(end, section.end), section.encoding.unit
            first = start - (start - section.start) % unit
            data = self._source.read(first, last)
            units = np.frombuffer(data, dtype=f"u{unit}", count=len(data) // unit)
            ends = reduce(or_, (units == mark for mark in self._marks(section.encoding)))
            found.append(first + (np.flatnonzero(ends) + 1) * unit)
            start = last
        return np.concatenate(found)

    def _marks(self, encoding: Encoding) -> Indices:
        marks = b"".join(encoding.newlines) if self._line_end == "\n" else encoding.encode("\r")
        return np.frombuffer(marks, dtype=f"u{encoding.unit}")
