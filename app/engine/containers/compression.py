"""gzip, bzip2, xz and Zstandard, behind one interface. The fast path of `convert` imports it."""

import bz2
import gzip
import lzma
import re
import sys
import tarfile
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO, Any, Protocol

from mojiscope.engine.messages import archives as say
from mojiscope.engine.messages.extras import library
from mojiscope.engine.messages.message import Message

_GZIP_STREAM = 16 + zlib.MAX_WBITS
_HAS_EXTRA, _HAS_NAME = 4, 8
_XZ_CHECKS = (lzma.CHECK_NONE, lzma.CHECK_CRC32, lzma.CHECK_CRC64, lzma.CHECK_SHA256)
_LARGEST_WINDOW = 31
"""As a power of two: what `zstd --long` can write."""
_SHORT_FORMS = {
    **dict.fromkeys((".tgz", ".tbz", ".tbz2", ".txz", ".tzst"), ".tar"),
    ".svgz": ".svg",
}


class Packer(Protocol):
    def compress(self, data: bytes, /) -> bytes: ...

    def flush(self) -> bytes: ...


class Unpacker(Protocol):
    """Of one stream. It keeps the input that it has not used yet."""

    @property
    def eof(self) -> bool: ...

    @property
    def needs_input(self) -> bool: ...

    @property
    def unused_data(self) -> bytes: ...

    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


@dataclass(frozen=True, eq=False)
class Compression:
    title: Message
    reader: str
    suffixes: tuple[str, ...]
    signature: bytes
    """A pattern for the start of a stream. A file may have several."""
    packer: Callable[[bytes], Packer]
    """Gets the original's first bytes, if there is one, to keep what they say."""
    unpacker: Callable[[], Unpacker]
    open: Callable[[IO[bytes]], AbstractContextManager[Any]]
    errors: Callable[[], tuple[type[Exception], ...]]

    def starts(self, head: bytes) -> bool:
        return bool(re.match(self.signature, head, re.DOTALL))


class _GzipPacker:
    """With the original's time, system and name. An extra field may index the old bytes."""

    def __init__(self, head: bytes) -> None:
        head = head or bytes(9) + b"\xff"
        start = 12 + int.from_bytes(head[10:12], "little") if head[3] & _HAS_EXTRA else 10
        name = head[start : head.find(b"\0", start) + 1] if head[3] & _HAS_NAME else b""
        flags = bytes([_HAS_NAME if name else 0])
        self._header = b"\x1f\x8b\x08" + flags + head[4:8] + b"\0" + head[9:10] + name
        self._packer, self._checksum, self._size = zlib.compressobj(wbits=-zlib.MAX_WBITS), 0, 0

    def compress(self, data: bytes) -> bytes:
        header, self._header = self._header, b""
        self._checksum, self._size = zlib.crc32(data, self._checksum), (self._size + len(data)) % (1 << 32)
        return header + self._packer.compress(data)

    def flush(self) -> bytes:
        trailer = self._checksum.to_bytes(4, "little") + self._size.to_bytes(4, "little")
        return self._header + self._packer.flush() + trailer


class _GzipUnpacker:
    def __init__(self) -> None:
        self._unpacker = zlib.decompressobj(_GZIP_STREAM)
        self.eof, self.needs_input, self.unused_data = False, True, b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        unpacker = self._unpacker
        block = unpacker.decompress(unpacker.unconsumed_tail + data, max_length)
        self.eof, self.unused_data = unpacker.eof, unpacker.unused_data
        self.needs_input = not unpacker.unconsumed_tail and len(block) < max_length
        return block


def _zstd() -> Any:
    return library("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd", "backports.zstd")


def _zstd_options() -> dict[int, int]:
    return {_zstd().DecompressionParameter.window_log_max: _LARGEST_WINDOW}


GZIP = Compression(
    say.GZIP,
    "gzip",
    (".gz", ".gzip", ".tgz", ".svgz"),
    rb"\x1f\x8b\x08",
    _GzipPacker,
    _GzipUnpacker,
    lambda file: gzip.GzipFile(fileobj=file),
    lambda: (gzip.BadGzipFile, EOFError, zlib.error),
)
BZIP2 = Compression(
    say.BZIP2,
    "bz2",
    (".bz2", ".tbz2", ".tbz"),
    rb"BZh[1-9](?:1AY&SY|\x17\x72\x45\x38\x50\x90)",
    lambda head: bz2.BZ2Compressor(int(head[3:4] or 9)),
    bz2.BZ2Decompressor,
    bz2.BZ2File,
    lambda: (OSError, EOFError),
)
XZ = Compression(
    say.XZ,
    "lzma",
    (".xz", ".txz"),
    rb"\xfd7zXZ\x00",
    # Some readers, such as the one in Linux, know only one kind of check.
    lambda head: lzma.LZMACompressor(check=head[7] if head and head[7] in _XZ_CHECKS else -1),
    lambda: lzma.LZMADecompressor(lzma.FORMAT_XZ),
    lzma.LZMAFile,
    lambda: (lzma.LZMAError, EOFError),
)
ZSTANDARD = Compression(
    say.ZSTANDARD,
    "zstd",
    (".zst", ".zstd", ".tzst"),
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",  # or a frame that readers skip, such as an index
    lambda head: _zstd().ZstdCompressor(options={_zstd().CompressionParameter.checksum_flag: True}),
    lambda: _zstd().ZstdDecompressor(options=_zstd_options()),
    lambda file: _zstd().ZstdFile(file, options=_zstd_options()),
    lambda: (_zstd().ZstdError, EOFError),
)
COMPRESSIONS = (GZIP, BZIP2, XZ, ZSTANDARD)


def compression_of(head: bytes) -> Compression | None:
    return next((compression for compression in COMPRESSIONS if compression.starts(head)), None)


def compression_named(path: PurePath) -> Compression | None:
    suffix = path.suffix.lower()
    return next((compression for compression in COMPRESSIONS if suffix in compression.suffixes), None)


def is_tar(head: bytes) -> bool:
    """By the checksum of its first header, since the oldest kind has no signature."""
    with suppress(tarfile.HeaderError):
        tarfile.TarInfo.frombuf(head[: tarfile.BLOCKSIZE], "utf-8", "surrogateescape")
        return True
    return False


def suffix_inside(path: PurePath) -> str:
    """That of what a compressed file of this name holds."""
    return _SHORT_FORMS.get(path.suffix.lower()) or PurePath(path.stem).suffix.lower()
