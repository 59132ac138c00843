"""A compressed file, whose one part is what it holds."""

from collections.abc import Iterator

from mojiscope.engine.containers.compression import Compression, suffix_inside
from mojiscope.engine.containers.container import Container, Copies, Kind, Part
from mojiscope.engine.containers.spool import Spool, as_file, has_content, span_blocks
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import BLOCK, FileSource, Progress, Source, blocks_of

_PIECE = 1 << 14


class Compressed(Container):
    is_transparent = True

    def __init__(
        self, source: Source, compression: Compression, progress: Progress, suffix: str | None = None
    ) -> None:
        """`suffix` is that of its content, where its own name does not tell."""
        super().__init__(source)
        self.title, self.reader, self.compression = compression.title, compression.reader, compression
        self._end = 0
        """Of its last stream."""
        suffix = suffix or (suffix_inside(source.path) if isinstance(source, FileSource) else "")
        content = Spool().add(self._unpacked(progress), suffix)
        self._content = Part(say.CONTENT(), lambda: content, Kind.FILE)
        self.parts = [self._content]
        self._has_tail = any(block.strip(b"\0\t\n\r \x1a") for block in self._tail())
        if self._has_tail:
            self.remarks.append(say.AFTER_THE_END(source.size - self._end))

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        (copy,) = copies.values()
        packer = self.compression.packer(self.source.read(0, BLOCK))
        yield from map(packer.compress, blocks_of(copy, progress=progress))
        yield packer.flush()
        if self._has_tail:
            yield from self._tail()

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        if self._has_tail:
            copy = Spool().add(span_blocks(copy, 0, copy.size - (self.source.size - self._end)))
        try:
            with self.compression.open(as_file(copy)) as file:
                if not has_content(copies[self._content], iter(lambda: file.read(BLOCK), b"")):
                    raise ReadBackError(say.CONTENT(), say.NOT_AS_DECIDED())
        except self.compression.errors() as error:
            raise ReadBackError(say.CONTENT(), say.NOT_READABLE(cause=error)) from error

    def unpacked(self, copies: Copies, told: list[str], progress: Progress) -> Source:
        return copies.get(self._content) or self._content.open()

    def _unpacked(self, progress: Progress) -> Iterator[bytes]:
        """As gzip does, and Python's readers do not, this stops at bytes that start no stream."""
        size = 0
        while (start := self._next_stream()) is not None:
            self._end = start
            for block in self._stream():
                progress(self._end, self.source.size)
                self.check_expansion(self._end, size := size + len(block))
                yield block

    def _next_stream(self) -> int | None:
        """There may be zeros before it."""
        start = self._end
        while (block := self.source.read(start, start + _PIECE)).startswith(b"\0"):
            start += len(block) - len(block.lstrip(b"\0"))
        return start if self.compression.starts(block) else None

    def _stream(self) -> Iterator[bytes]:
        unpacker = self.compression.unpacker()
        while not unpacker.eof:
            packed = self.source.read(self._end, self._end + _PIECE) if unpacker.needs_input else b""
            if unpacker.needs_input and not packed:
                raise self.damaged(say.ENDS_TOO_SOON())
            try:
                block = unpacker.decompress(packed, BLOCK)
            except self.compression.errors() as error:
                raise self.damaged(error) from error
            self._end += len(packed)
            yield block
        self._end -= len(unpacker.unused_data)

    def _tail(self) -> Iterator[bytes]:
        """What follows the last stream. Mere padding is not copied, since strict readers refuse it."""
        return span_blocks(self.source, self._end, self.source.size)
