"""Keeps unpacked parts and their copies: in memory while they are small, and then in one nameless file."""

import io
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import eq
from typing import Any

from mojiscope.engine.messages import containers as say
from mojiscope.engine.text.source import BLOCK, Source, Span

_IN_MEMORY, _PIECES_IN_A_BLOCK = 8 << 20, 128


class SeekError(OSError):
    """To before the start."""


class Spool:
    """A `Source` that grows."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 - it lives as long as its sources
        self._lock, self.size = threading.Lock(), 0
        weakref.finalize(self, self._file.close)

    def add(self, blocks: Iterable[bytes], suffix: str = "") -> Source:
        start = end = self.size
        for block in blocks:
            with self._lock:
                self._file.seek(end)
                end += self._file.write(block)
        self.size = end
        return Slice(self, start, end - start, suffix)

    def read(self, start: int, end: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(end - start)

    def check_unchanged(self) -> None:
        pass


class Slice:
    """Some bytes of a source, as a file of their own."""

    def __init__(self, source: Source, start: int, size: int, suffix: str = "") -> None:
        self._source, self._start, self.size, self.suffix = source, start, size, suffix

    def read(self, start: int, end: int) -> bytes:
        end = min(end, self.size)
        return self._source.read(self._start + start, self._start + end) if start < end else b""

    def check_unchanged(self) -> None:
        self._source.check_unchanged()


def span_blocks(source: Source, start: int, end: int) -> Iterator[bytes]:
    return (source.read(at, min(at + BLOCK, end)) for at in range(start, end, BLOCK))


def in_blocks(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Joins short pieces, such as lines, since each write or read has a cost of its own."""
    while batch := list(islice(pieces, _PIECES_IN_A_BLOCK)):
        yield b"".join(batch)


def is_same(first: Source, second: Source, span: Span | None = None, other: Span | None = None) -> bool:
    """Whether they have the same bytes, or these spans of them do."""
    (start, end), (other_start, other_end) = span or (0, first.size), other or (0, second.size)
    return end - start == other_end - other_start and all(
        map(eq, span_blocks(first, start, end), span_blocks(second, other_start, other_end))
    )


def has_content(source: Source, blocks: Iterable[bytes]) -> bool:
    place = 0
    for block in blocks:
        if block != source.read(place, place := place + len(block)):
            return False
    return place == source.size


def as_file(source: Source) -> io.BufferedReader:
    """For the standard library's readers."""
    return io.BufferedReader(_File(source), 1 << 16)


class _File(io.RawIOBase):
    def __init__(self, source: Source) -> None:
        self._source, self._place = source, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        place = offset + (0, self._place, self._source.size)[whence]
        if place < 0:
            raise SeekError(say.POINTS_OUTSIDE())
        self._place = place
        return place

    def readinto(self, buffer: Any) -> int:
        data = self._source.read(self._place, self._place + len(buffer))
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)
