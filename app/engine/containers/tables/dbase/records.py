"""A table's records, as rows of values."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from mojiscope.engine.containers.tables.dbase.header import Field, Header
from mojiscope.engine.containers.tables.dbase.memos import Memos, block_in
from mojiscope.engine.containers.tables.table import Row
from mojiscope.engine.text.source import BLOCK, Source

_DELETED, _SPELT_OUT = b"*", "NFDL"


@dataclass
class Records:
    source: Source
    header: Header
    memos: Memos | None

    @property
    def end(self) -> int:
        return len(self.header.data) + self.header.count * self.header.record_size

    @cached_property
    def has_deleted(self) -> bool:
        return any(_DELETED in block[:: self.header.record_size] for block in self._blocks())

    def rows(self) -> Iterator[Row]:
        """After the fields come a `*` if it is deleted, and the record itself."""
        size = self.header.record_size
        readers = [
            (self._reader(field), field.start, field.start + field.width) for field in self.header.fields
        ]
        for block in self._blocks():
            for at in range(0, len(block), size):
                record = block[at : at + size]
                values = [read(record[start:end]) for read, start, end in readers]
                yield [*values, "*" if record[:1] == _DELETED else "", record]

    def _blocks(self) -> Iterator[bytes]:
        step = BLOCK // self.header.record_size * self.header.record_size
        for start in range(len(self.header.data), self.end, step):
            yield self.source.read(start, min(start + step, self.end))

    def _reader(self, field: Field) -> Callable[[bytes], object]:
        if field.type == "I" and not self.header.is_level_7:
            return partial(int.from_bytes, byteorder="little", signed=True)
        if field.type in _SPELT_OUT:
            return _figure
        readers = {"C": _characters, "V": _varying, "M": self._memo}
        return memoryview if field.is_binary else readers.get(field.type, memoryview)

    def _memo(self, field: bytes) -> object:
        block = block_in(field)
        return self.memos.read(block) if block and self.memos else None


def _characters(field: bytes) -> bytes:
    """Some programs leave rubbish after a NUL."""
    return field.partition(b"\0")[0].rstrip(b" ")


def _varying(field: bytes) -> bytes:
    """Unless it is full, its last byte is its length."""
    length = int.from_bytes(field[-1:])
    return field[:length] if length < len(field) and not field[length:-1].strip(b" \0") else field


def _figure(field: bytes) -> object:
    return field.strip(b" \0").decode() if field.isascii() else memoryview(field)
