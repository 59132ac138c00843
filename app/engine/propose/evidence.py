"""Picks the few hundred bytes that decide a ranking, from anywhere in a file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mojiscope.engine.charsets.catalogue import encoding_of_bom
from mojiscope.engine.charsets.separators import PHRASE_END, WORD_ENDS
from mojiscope.engine.text.source import Source

WHOLE_FILE = 1 << 20
"""A file up to this size is its own sample."""
_HEAD, _BLOCK, _BLOCKS = 1 << 16, 1 << 14, 24

_ALL_OF_IT = 320
_PROBES = 10
_EXCERPT, _NEIGHBOURS = 56, 3
_LONGEST_WORD, _LONGEST_UTF8_WORD = 64, 360
"""Each garbling more than doubles a word in UTF-8."""
_RARE_BYTES_BUDGET = 700

_BREAKS = WORD_ENDS.encode()
_BREAK = re.compile(b"[" + re.escape(_BREAKS) + b"]")
_FIELD_END = re.compile(PHRASE_END.pattern.encode())
_FOREIGN_BYTES = bytes(range(0x80, 0x100))
_MASK_BREAKS = bytes(0 if byte in _BREAKS else 1 for byte in range(256))


@dataclass(frozen=True)
class Block:
    start: int
    data: bytes


@dataclass(frozen=True)
class Evidence:
    excerpts: tuple[bytes, ...]
    whole: bool = False
    """The one excerpt is all the input, which may start or end inside a word or a character."""

    @cached_property
    def data(self) -> bytes:
        return self.excerpts[0] if self.whole else b"\n" + b"".join(line + b"\n" for line in self.excerpts)


@dataclass(frozen=True)
class Sample:
    """All of a small file; of a large one, the head, the tail and blocks spread between them."""

    head: bytes
    """The file's first bytes, with any BOM."""
    blocks: list[Block]
    size: int

    @classmethod
    def of(cls, source: Source, head_size: int) -> "Sample":
        head = source.read(0, max(8192, head_size))
        bom = encoding_of_bom(head)
        ranges = [(len(bom.bom) if bom else 0, source.size if source.size <= WHOLE_FILE else _HEAD)]
        if source.size > WHOLE_FILE:
            spots = np.linspace(_HEAD, source.size - _BLOCK, _BLOCKS).astype(np.int64) // 4 * 4
            ranges += [(spot, spot + _BLOCK + 4) for spot in spots.tolist()]
        return cls(head, [Block(first, source.read(first, last)) for first, last in ranges], source.size)

    @cached_property
    def words(self) -> bytes:
        """The blocks as lines, less the words that their edges cut through."""
        if len(self.blocks) == 1:
            return self.blocks[0].data
        parts = []
        for index, block in enumerate(self.blocks):
            data, breaks = block.data, block.data.translate(_MASK_BREAKS)
            if 0 in breaks:
                last = len(data) if block.start + len(data) >= self.size else breaks.rfind(0)
                parts.append(data[breaks.find(0) if index else 0 : last])
            elif not index:  # one endless word can be read in step only from the start of the file
                parts.append(data[: _character_start(data, len(data) - 8)])
        return b"\n".join(parts)

    @cached_property
    def evidence(self) -> Evidence:
        return _evidence_in(self.words)


def _evidence_in(data: bytes) -> Evidence:
    """Words outside ASCII with a few neighbours: some from all over, and one for each rare byte."""
    if len(data) <= _ALL_OF_IT:
        return Evidence((data,), whole=True)
    if data.isascii():
        return Evidence((data[: _EXCERPT * 2],))
    # Neither the order of the lines nor the ASCII between them may change the ranking.
    data = b"\n".join(sorted({line for line in data.splitlines() if not line.isascii()}))
    values = np.frombuffer(data, dtype=np.uint8)
    foreign = np.flatnonzero(values > 0x7F)
    probes = foreign[np.linspace(0, len(foreign) - 1, min(_PROBES, len(foreign))).astype(np.intp)]
    spread = list(dict.fromkeys(_excerpts_at(data, probes.tolist())))
    covered = b"".join(spread)

    counts = np.bincount(values[foreign], minlength=256)
    rare, budget = [], len(covered) + _RARE_BYTES_BUDGET
    for byte in sorted(set(np.flatnonzero(counts).tolist()).difference(covered), key=counts.__getitem__):
        if byte not in covered and len(covered) < budget:
            start, end = _word_at(data, data.find(byte))
            if end - start <= _EXCERPT:
                rare.append(data[start:end])
                covered += rare[-1]
    return Evidence(tuple(dict.fromkeys([*spread, *rare])))


def _excerpts_at(data: bytes, places: Iterable[int]) -> list[bytes]:
    """The word at each place with its neighbours in the same field. `places` are in order."""
    excerpts, done = [], 0
    for place in places:
        if place < done:
            continue
        start, end = _word_at(data, place)
        room = max(0, _EXCERPT - (end - start)) // 2
        before = _FIELD_END.split(data[max(done, start - room, 0) : start])
        after = _FIELD_END.split(data[end : end + room + 1], maxsplit=1)
        words_before, words_after = before[-1].split(b" "), after[0].split(b" ")
        if len(before) == 1 and start - room > 0:
            words_before[0] = b""  # the window may have cut it
        if len(after) == 1 and end + room < len(data):
            words_after[-1] = b""
        lead, tail = b" ".join(words_before[-_NEIGHBOURS - 1 :]), b" ".join(words_after[: _NEIGHBOURS + 1])
        excerpts.append(lead.lstrip(b" ") + data[start:end] + tail)
        done = end + len(tail)
    return excerpts


def _word_at(data: bytes, place: int) -> tuple[int, int]:
    is_utf8 = "\ufffd" not in data[max(0, place - 8) : place + 12].decode(errors="replace").strip("\ufffd")
    longest, reach = _LONGEST_UTF8_WORD if is_utf8 else _LONGEST_WORD, max(0, place - 4096)
    near = place - longest // 2
    start = max(0, near) + data[max(0, near) : place].translate(_MASK_BREAKS).rfind(0) + 1
    if start == near > 0:
        # An ASCII byte ends a character in any encoding, and from there the pairs are in step.
        last_ascii = reach + len(data[reach:near].rstrip(_FOREIGN_BYTES))
        ascii_byte = re.search(rb"[\x00-\x7f]", data[near:place])
        start = near + ascii_byte.end() if ascii_byte else near - (near - last_ascii) % 2
        start = _character_start(data, start) if is_utf8 and not ascii_byte else start
    if following := _BREAK.search(data, place + 1, start + longest):
        return start, following.start()
    end = start + longest
    if end >= len(data) or is_utf8:
        return start, len(data) if end >= len(data) else _character_start(data, end)
    return start, end - (end - start - len(data[start:end].rstrip(_FOREIGN_BYTES))) % 2


def _character_start(data: bytes, place: int) -> int:
    """A place near this one, an even way back, that splits no UTF-8 character."""
    places = range(place, max(0, place - 16), -2)
    starts = (at for at in [*places, place - 1] if not 0x80 <= data[at] < 0xC0)
    return next(starts, place)
