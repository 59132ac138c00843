"""Reads a zip's members, and writes it again with some of them changed.

`zipfile` cannot copy a member without unpacking it, which an encrypted one does not allow.
"""

import copy
import struct
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple
from zipfile import ZipInfo

from mojiscope.engine.containers.container import Container, is_utf8
from mojiscope.engine.containers.spool import SeekError, Spool, as_file, span_blocks
from mojiscope.engine.messages import containers as say
from mojiscope.engine.text.source import BLOCK, Progress, Source, Span, blocks_of

SIGNATURE = b"PK\x03\x04"
_ENCRYPTED, _LEVEL, _SIZES_FOLLOW, _UTF_8 = 0x1, 0x6, 0x8, 0x800
_ZIP64, _UNICODE_NAME, _UNICODE_COMMENT = 0x1, 0x7075, 0x6375
_TOO_LARGE, _TOO_MANY, _ZIP64_VERSION = 0xFFFFFFFF, 0xFFFF, 45
_LARGEST, _MOST_MEMBERS = _TOO_LARGE - 1, _TOO_MANY - 1
"""Without the records of Zip64."""
_LOCAL_HEADER, _CENTRAL_HEADER, _LONGEST_END = 30, 46, 22 + 0xFFFF + 76
ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    UnicodeDecodeError,
    NotImplementedError,
    struct.error,
    SeekError,
)


class Naming(NamedTuple):
    name: bytes
    comment: bytes
    is_unicode: bool = True


class Zip:
    def __init__(self, container: Container) -> None:
        self._container, self.source = container, container.source
        try:
            self._file = opened(self.source)
        except ERRORS as error:
            raise container.damaged(error) from error
        self.members, self.comment = self._file.infolist(), self._file.comment
        is_inside = all(0 <= member.header_offset < self.source.size for member in self.members)
        if not is_inside or sum(member.compress_size for member in self.members) > self.source.size:
            raise container.damaged(say.MEMBERS_OVERLAP())
        container.check_expansion(self.source.size, sum(member.file_size for member in self.members))

    def content(self, member: ZipInfo, size: int = BLOCK) -> Iterator[bytes]:
        return unpacked(self._file, member, size, self._container.damaged)

    def blocks(
        self, contents: Mapping[ZipInfo, Source], namings: Mapping[ZipInfo, Naming], progress: Progress
    ) -> Iterator[bytes]:
        directory, place = [], 0
        for old in self.members:
            start, extra = self._local_header(old)
            new, packed = copy.copy(old), self.source
            if old in contents:
                start, packed = 0, _packed(contents[old], new)
            if not old.flag_bits & _ENCRYPTED:  # or the flag tells how the password is checked
                new.flag_bits &= ~_SIZES_FOLLOW
            name, stale, added = _stored_name(old), {_ZIP64}, b""
            if old in namings:
                name, new.comment, _ = namings[old]
                new.flag_bits |= _UTF_8
                stale |= {_UNICODE_NAME, _UNICODE_COMMENT}
                added = _unicode_name(name)
            new.header_offset, new.extra = place, added + _without(old.extra, stale)
            header, trailer = _local_records(new, name, added + _without(extra, stale))
            yield header
            for block in span_blocks(packed, start, start + new.compress_size):
                progress(old.header_offset, self.source.size)
                yield block
            yield trailer
            place += len(header) + new.compress_size + len(trailer)
            directory.append(_central_record(new, name))
        yield b"".join(directory)
        yield _end_records(len(directory), sum(map(len, directory)), place, self.comment)

    def _local_header(self, member: ZipInfo) -> tuple[int, bytes]:
        """Where its data starts, and its extra fields."""
        if not (span := packed_span(self.source, member)):
            raise self._container.damaged(say.NO_SUCH_MEMBER(name=member.filename))
        end = member.header_offset + _LOCAL_HEADER
        extra = int.from_bytes(self.source.read(end - 2, end), "little")
        return span[0], self.source.read(span[0] - extra, span[0])


class _Unflagged:
    """A zip, as it would be if some of its names did not claim to be in UTF-8."""

    def __init__(self, source: Source, flags: list[int]) -> None:
        self._source, self._flags, self.size = source, sorted(flags), source.size

    def read(self, start: int, end: int) -> bytes:
        data = bytearray(self._source.read(start, end))
        for place in self._flags[
            bisect_left(self._flags, start) : bisect_left(self._flags, start + len(data))
        ]:
            data[place - start] &= ~(_UTF_8 >> 8)
        return bytes(data)

    def check_unchanged(self) -> None:
        self._source.check_unchanged()


def opened(source: Source) -> zipfile.ZipFile:
    """Some archivers flag every name as UTF-8, whatever it is in, and `zipfile` gives up on those."""
    with suppress(UnicodeDecodeError):
        return zipfile.ZipFile(as_file(source))
    flags = list(_false_flags(source))
    members = zipfile.ZipFile(as_file(_Unflagged(source, flags))).infolist()
    flags += [member.header_offset + 7 for member in members if not member.flag_bits & _UTF_8]
    return zipfile.ZipFile(as_file(_Unflagged(source, flags)))


def unpacked(
    archive: zipfile.ZipFile, member: ZipInfo, size: int, failure: Callable[[Exception], Exception]
) -> Iterator[bytes]:
    """In blocks. `zipfile` checks the member's own header, its size and its checksum."""
    try:
        with archive.open(member) as file:
            while block := file.read(size):
                yield block
    except ERRORS as error:
        raise failure(error) from error


def _false_flags(source: Source) -> Iterator[int]:
    """Their places in the central directory."""
    tail = source.read(start := max(0, source.size - _LONGEST_END), source.size)
    end = tail.rfind(b"PK\x05\x06")
    (size,) = struct.unpack_from("<I", tail, end + 12)
    if tail[end - 20 : end - 16] == b"PK\x06\x07":
        end -= 76
        (size,) = struct.unpack_from("<Q", tail, end + 40)
    place = start + end - size
    while 0 <= place < start + end:
        sizes = struct.unpack("<3H", source.read(place + 28, place + 34))
        if not is_utf8(source.read(name := place + _CENTRAL_HEADER, name + sizes[0])):
            yield place + 9
        place = name + sum(sizes)


def packed_span(source: Source, member: ZipInfo) -> Span | None:
    """None where the member is not where the directory says."""
    header = source.read(member.header_offset, member.header_offset + _LOCAL_HEADER).ljust(_LOCAL_HEADER)
    start = member.header_offset + _LOCAL_HEADER + sum(struct.unpack("<HH", header[-4:]))
    end = start + member.compress_size
    return (start, end) if header.startswith(SIGNATURE) and end <= source.size else None


def is_readable(member: ZipInfo) -> bool:
    """`zipfile` sets no bound on what a block of the rarer methods unpacks to."""
    is_usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    return is_usual and not member.flag_bits & _ENCRYPTED


def naming_of(member: ZipInfo) -> Naming:
    """Some archivers put the name in UTF-8 beside the old one, with that one's checksum."""
    name = _stored_name(member)
    start = struct.pack("<BI", 1, zlib.crc32(name))
    for kind, field in _fields(member.extra):
        if kind == _UNICODE_NAME and field[4:].startswith(start) and member.comment.isascii():
            return Naming(field[4 + len(start) :], member.comment)
    return Naming(name, member.comment, bool(member.flag_bits & _UTF_8))


def _unicode_name(name: bytes) -> bytes:
    """Without this field, Info-ZIP reads a name from DOS or Windows in a code page, flag or no flag."""
    return struct.pack("<HHBI", _UNICODE_NAME, 5 + len(name), 1, zlib.crc32(name)) + name


def _stored_name(member: ZipInfo) -> bytes:
    return member.orig_filename.encode("utf-8" if member.flag_bits & _UTF_8 else "cp437")


def _fields(extra: bytes) -> Iterator[tuple[int, bytes]]:
    while extra:
        end = 4 + int.from_bytes(extra[2:4], "little")
        yield int.from_bytes(extra[:2], "little"), extra[:end]
        extra = extra[end:]


def _without(extra: bytes, kinds: set[int]) -> bytes:
    return b"".join(field for kind, field in _fields(extra) if kind not in kinds)


def _packed(content: Source, member: ZipInfo) -> Source:
    """Gives `member` the new sizes and checksum."""
    packer, member.CRC = zlib.compressobj(wbits=-zlib.MAX_WBITS), 0

    def blocks() -> Iterator[bytes]:
        for block in blocks_of(content):
            member.CRC = zlib.crc32(block, member.CRC)
            yield packer.compress(block) if member.compress_type else block
        yield packer.flush() if member.compress_type else b""

    packed = Spool().add(blocks())
    member.file_size, member.compress_size = content.size, packed.size
    member.flag_bits &= ~_LEVEL
    return packed


def _shared_fields(member: ZipInfo, name: bytes, extra: bytes, wide: list[int]) -> tuple[bytes, bytes]:
    """What both of a member's headers say, and then the name and extra fields. `wide` are for Zip64."""
    year, month, day, hour, minute, second = member.date_time
    sizes = (_TOO_LARGE, _TOO_LARGE) if wide else (member.compress_size, member.file_size)
    extra = (struct.pack(f"<HH{len(wide)}Q", _ZIP64, 8 * len(wide), *wide) if wide else b"") + extra
    fields = struct.pack(
        "<BB4H3I2H",
        max(member.extract_version, _ZIP64_VERSION if wide else 0),
        member.reserved,
        member.flag_bits,
        member.compress_type,
        hour << 11 | minute << 5 | second // 2,
        (year - 1980) << 9 | month << 5 | day,
        member.CRC,
        *sizes,
        len(name),
        len(extra),
    )
    return fields, name + extra


def _local_records(member: ZipInfo, name: bytes, extra: bytes) -> tuple[bytes, bytes]:
    """Those before and after its data."""
    sizes = [member.file_size, member.compress_size]
    is_wide = max(sizes) > _LARGEST
    header = SIGNATURE + b"".join(_shared_fields(member, name, extra, sizes if is_wide else []))
    trailer = struct.pack("<4sI2Q" if is_wide else "<4s3I", b"PK\x07\x08", member.CRC, *reversed(sizes))
    return header, trailer if member.flag_bits & _SIZES_FOLLOW else b""


def _central_record(member: ZipInfo, name: bytes) -> bytes:
    numbers = [member.file_size, member.compress_size, member.header_offset]
    is_wide = max(numbers) > _LARGEST
    fields, rest = _shared_fields(member, name, member.extra, numbers if is_wide else [])
    place = _TOO_LARGE if is_wide else member.header_offset
    own = struct.pack("<3H2I", len(member.comment), 0, member.internal_attr, member.external_attr, place)
    maker = bytes([member.create_version, member.create_system])
    return b"PK\x01\x02" + maker + fields + own + rest + member.comment


def _end_records(count: int, size: int, start: int, comment: bytes) -> bytes:
    wide = b""
    if count > _MOST_MEMBERS or start + size > _LARGEST:
        versions = (_ZIP64_VERSION, _ZIP64_VERSION)
        wide = struct.pack("<4sQ2H2I4Q", b"PK\x06\x06", 44, *versions, 0, 0, count, count, size, start)
        wide += struct.pack("<4sIQI", b"PK\x06\x07", 0, start + size, 1)
    count, size, start = min(count, _TOO_MANY), min(size, _TOO_LARGE), min(start, _TOO_LARGE)
    end = struct.pack("<4s4H2IH", b"PK\x05\x06", 0, 0, count, count, size, start, len(comment))
    return wide + end + comment
