"""The long texts of a table, which stand in blocks of a .dbt or .fpt file."""

import struct
from itertools import chain

from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.messages import tables as say
from mojiscope.engine.text.source import Source, blocks_of, suffix_of

_USUAL_BLOCK, _END, _COUNTED, _TEXT = 512, b"\x1a", b"\xff\xff\x08\x00", 1
_DBASE_3 = 0x83


class Memos:
    """A changed one is added at the end, as dBase does it, so that the others keep their places."""

    def __init__(self, source: Source, version: int) -> None:
        self._source, self._is_foxpro, head = source, suffix_of(source) == ".fpt", source.read(0, 22)
        said = int.from_bytes(head[6:8], "big") if self._is_foxpro else int.from_bytes(head[20:], "little")
        self._block = said if said and (self._is_foxpro or version != _DBASE_3) else _USUAL_BLOCK
        self._spool, self._added = Spool(), 0
        self._first_free = -(-source.size // self._block)

    def read(self, block: int) -> bytes | memoryview:
        """Raises `ValueError` if the file lacks it."""
        start = block * self._block
        head = self._source.read(start, start + 8)
        if self._is_foxpro:
            kind, size = struct.unpack(">II", self._exactly(start, 8))
            data = self._exactly(start + 8, size)
            return data if kind == _TEXT else memoryview(data)
        if head.startswith(_COUNTED):
            return self._exactly(start + 8, int.from_bytes(head[4:], "little") - 8)
        self._exactly(start, 1)
        pieces = []
        for at in range(start, self._source.size, _USUAL_BLOCK):
            piece, end, _ = self._source.read(at, at + _USUAL_BLOCK).partition(_END)
            pieces.append(piece)
            if end:
                break
        return b"".join(pieces)

    def add(self, text: bytes, in_place_of: int) -> int:
        """Returns its block."""
        start = in_place_of * self._block
        if self._is_foxpro:
            data = struct.pack(">II", _TEXT, len(text)) + text
        elif self._source.read(start, start + 4) == _COUNTED:
            data = _COUNTED + struct.pack("<I", len(text) + 8) + text
        else:
            data = text + 2 * _END
        block, count = self._first_free + self._added, -(-len(data) // self._block)
        self._spool.add([data.ljust(count * self._block, b"\0")])
        self._added += count
        return block

    def copy(self) -> Source | None:
        """None if nothing was added."""
        if not self._added:
            return None
        blocks = blocks_of(self._source)
        free = (self._first_free + self._added).to_bytes(4, "big" if self._is_foxpro else "little")
        padding = bytes(self._first_free * self._block - self._source.size)
        whole = chain([free, next(blocks)[4:]], blocks, [padding], blocks_of(self._spool))
        return Spool().add(whole, suffix_of(self._source))

    def _exactly(self, start: int, size: int) -> bytes:
        if size < 0 or start + size > self._source.size:
            raise ValueError(say.MEMO_IS_SHORT())
        return self._source.read(start, start + size)


def block_in(field: bytes) -> int:
    """0 for none. Visual FoxPro writes it in four bytes, and the others in digits."""
    if not field.strip(b" \0"):
        return 0
    return int.from_bytes(field, "little") if len(field) == 4 else abs(int(field.strip(b" \0")))


def as_field(block: int, width: int) -> bytes:
    return block.to_bytes(4, "little") if width == 4 else b"%*d" % (width, block)
