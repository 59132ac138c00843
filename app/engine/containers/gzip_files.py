"""A gzip file, whose one part is what it holds."""

import gzip
import struct
import zlib
from collections.abc import Iterator
from pathlib import PurePath

from mojiscope.engine.containers.container import Container, Copies, Kind, Part
from mojiscope.engine.containers.spool import Spool, as_file, has_content
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import BLOCK, FileSource, Progress, Source, blocks_of

SIGNATURE = b"\x1f\x8b\x08"
_HAS_EXTRA, _HAS_NAME = 4, 8
_GZIP_STREAM = 16 + zlib.MAX_WBITS
_PIECE = 1 << 14


class Gzip(Container):
    title = say.GZIP
    reader = "gzip"
    is_transparent = True

    def __init__(self, source: Source, progress: Progress, suffix: str | None = None) -> None:
        """`suffix` is that of its content, where its own name does not tell."""
        super().__init__(source)
        name = PurePath(source.path.stem if isinstance(source, FileSource) else "")
        self._end = 0
        """Of its last member."""
        content = Spool().add(self._unpacked(progress), suffix or name.suffix)
        self.parts = [Part(say.CONTENT(), lambda: content, Kind.FILE)]
        self._has_tail = any(block.strip(b"\0\t\n\r \x1a") for block in self._tail())
        if self._has_tail:
            self.remarks.append(say.AFTER_THE_END(source.size - self._end))

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        (copy,) = copies.values()
        packer, checksum = zlib.compressobj(wbits=-zlib.MAX_WBITS), 0
        yield self._header()
        for block in blocks_of(copy, progress=progress):
            checksum = zlib.crc32(block, checksum)
            yield packer.compress(block)
        yield packer.flush() + struct.pack("<II", checksum, copy.size % (1 << 32))
        if self._has_tail:
            yield from self._tail()

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        end = copy.size - (self.source.size - self._end) * self._has_tail
        if self._has_tail:
            copy = Spool().add(copy.read(at, min(at + BLOCK, end)) for at in range(0, end, BLOCK))
        try:
            with gzip.GzipFile(fileobj=as_file(copy)) as file:
                if not has_content(copies[self.parts[0]], iter(lambda: file.read(BLOCK), b"")):
                    raise ReadBackError(say.CONTENT(), say.NOT_AS_DECIDED())
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ReadBackError(say.CONTENT(), say.NOT_READABLE(cause=error)) from error

    def _unpacked(self, progress: Progress) -> Iterator[bytes]:
        """As gzip does, and Python's reader does not, this stops at bytes that start no member."""
        size = 0
        while self.source.read(self._end, self._end + 2) == SIGNATURE[:2]:
            for block in self._member():
                progress(self._end, self.source.size)
                self.check_expansion(self._end, size := size + len(block))
                yield block

    def _member(self) -> Iterator[bytes]:
        unpacker = zlib.decompressobj(_GZIP_STREAM)
        while not unpacker.eof:
            packed = self.source.read(self._end, self._end + _PIECE)
            try:
                block = unpacker.decompress(packed, BLOCK)
            except zlib.error as error:
                raise self.damaged(error) from error
            if not packed and not block:
                raise self.damaged(say.ENDS_TOO_SOON())
            self._end += len(packed) - len(unpacker.unused_data or unpacker.unconsumed_tail)
            yield block

    def _tail(self) -> Iterator[bytes]:
        """What follows the last member. Mere padding is not copied, since strict readers refuse it."""
        return (self.source.read(start, start + BLOCK) for start in range(self._end, self.source.size, BLOCK))

    def _header(self) -> bytes:
        """With the original's time, system and name. An extra field may index the old bytes."""
        head = self.source.read(0, BLOCK)
        start = 12 + int.from_bytes(head[10:12], "little") if head[3] & _HAS_EXTRA else 10
        name = head[start : head.find(b"\0", start) + 1] if head[3] & _HAS_NAME else b""
        return SIGNATURE + bytes([_HAS_NAME * bool(name)]) + head[4:8] + b"\0" + head[9:10] + name
