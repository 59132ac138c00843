"""The layout of a .dbf file. No library can widen a field and leave every other byte as it is."""

import struct
from dataclasses import dataclass
from typing import NamedTuple, Self

from mojiscope.engine.messages import containers as say
from mojiscope.engine.messages import tables as say_of_tables
from mojiscope.engine.text.source import Source

LONGEST_NAME, LONGEST_RECORD = 10, 0xFFFF
DRIVER_AT = 29
"""Where the header names its code page."""
_START, _DESCRIPTOR = struct.Struct("<B3xIHH3xB12xBB2x"), 32
_LEVEL_7_START, _LEVEL_7_DESCRIPTOR = 68, 48
_RECORD_SIZE, _FLAGS = slice(10, 12), 28
_HAS_INDEX, _IS_BINARY = 0x01, 0x04
_VISUAL_FOXPRO = (0x30, 0x31, 0x32)


class Field(NamedTuple):
    name: bytes
    type: str
    start: int
    """In a record, whose first byte tells whether it is deleted."""
    width: int
    is_binary: bool = False
    """FoxPro's mark on characters that are no text."""

    @property
    def widest(self) -> int:
        """Only Clipper and its heirs read more than 254 bytes, so only their long fields may have more."""
        return LONGEST_RECORD if self.width > 0xFF else max(self.width, 254)


@dataclass(frozen=True)
class Header:
    data: bytes
    version: int
    count: int
    record_size: int
    is_encrypted: bool
    driver: int
    """The number of its code page, or 0."""
    fields: list[Field]

    @classmethod
    def of(cls, source: Source) -> Self:
        """Raises `ValueError` with what is wrong."""
        version, count, size, record_size, encrypted, _, driver = _START.unpack(source.read(0, _START.size))
        if source.size < size + count * record_size:
            raise ValueError(say.ENDS_TOO_SOON())
        data = source.read(0, size)
        # Clipper keeps the high byte of a long field's width in place of its decimals.
        for fields in (_fields(data, has_long_ones=True), _fields(data, has_long_ones=False)):
            if fields and fields[-1].start + fields[-1].width <= record_size:
                return cls(data, version, count, record_size, encrypted == 1, driver, fields)
        raise ValueError(say_of_tables.FIELDS_DO_NOT_FIT())

    @property
    def is_level_7(self) -> bool:
        return _is_level_7(self.version)

    def in_utf8(self, names: list[bytes], widths: list[int], record_size: int) -> bytes:
        """No number stands for UTF-8, and 0 leaves it to the .cpg file. An index would be out of date."""
        data, start = bytearray(self.data), 1
        data[_RECORD_SIZE], data[DRIVER_AT] = record_size.to_bytes(2, "little"), 0
        data[_FLAGS] &= ~_HAS_INDEX
        for number, (field, name, width) in enumerate(zip(self.fields, names, widths, strict=True)):
            at = _START.size + number * _DESCRIPTOR
            if name != field.name:
                data[at : at + 11] = name.ljust(11, b"\0")
            if struct.unpack_from("<I", data, at + 12) == (field.start,):  # as FoxPro has it
                struct.pack_into("<I", data, at + 12, start)
            if width != field.width:
                struct.pack_into("<H", data, at + 16, width)
            start += width
        return bytes(data)


def _is_level_7(version: int) -> bool:
    return version & 7 == 4


def _fields(header: bytes, has_long_ones: bool) -> list[Field]:
    is_level_7, fields, start = _is_level_7(header[0]), [], 1
    first, step = (_LEVEL_7_START, _LEVEL_7_DESCRIPTOR) if is_level_7 else (_START.size, _DESCRIPTOR)
    for at in range(first, len(header) - step + 1, step):
        if header[at] == 0x0D:
            break
        name, kind, width, high, flags = struct.unpack_from(
            "32scBBB" if is_level_7 else "11sc4xBBB", header, at
        )
        if has_long_ones and kind == b"C":
            width += high << 8
        is_binary = header[0] in _VISUAL_FOXPRO and bool(flags & _IS_BINARY)
        fields.append(Field(name.partition(b"\0")[0], kind.decode("latin-1"), start, width, is_binary))
        start += width
    return fields
