"""How a misreading of UTF-8 loses bytes, and which characters a broken run of bytes may have been.

Garbled text is turned back into bytes, with a stand-in byte for each mark of loss. What is then valid
UTF-8 is sure. Each run that is not is cut into characters in the likeliest way, and these become gaps.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, reduce
from math import exp, inf, log1p, prod
from typing import NamedTuple

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.cjk import UNDECODABLE
from mojiscope.engine.charsets.encoding import Encoding, Kind
from mojiscope.engine.model import priors
from mojiscope.engine.model.gaps import NOTHING, Gap
from mojiscope.engine.model.pairs import character_costs
from mojiscope.engine.model.tables import LAST_CODE, Bytes, Codes, Costs, Flags, code_points
from mojiscope.engine.repair.steps import WINDOWS_1252, LostHoles, MarkedPairs, Recased, Step, WrittenBack

ANY_BYTE, ANY_LEAD = "\ufdd0", "\ufdd1"
"""In a layer's text, a character that was lost in the layer above. The second is the lead of two bytes."""
# Stand-ins: no UTF-8 has these bytes.
_ANY, _REPLACED, _DOT, _ORPHAN, _LEAD = 0xFF, 0xFE, 0xFD, 0xFC, 0xFB
_MARKS = {ANY_BYTE: _ANY, ANY_LEAD: _LEAD, "\ufffd": _REPLACED}
_HIGH, _TAILS, _LEADS = bytes(range(0x80, 0xF5)), bytes(range(0x80, 0xC0)), bytes(range(0xC2, 0xF5))
_STRAIGHTENED = {'"': "“”„", "'": "‘’‚", "-": "–—\xad"}
_SWALLOWED = {" ": 0.7, "\n": 2.0, "\r": 2.5, ",": 2.0, ".": 2.0, '"': 2.5} | dict.fromkeys(
    "\t!'()-/0123456789:;<?", 5.0
)
_VALID = rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}"
_TWO_THIRDS_OF_A_LETTER = re.compile(rb"[\xe0\xe1\xea-\xed][\x80-\xbf]\Z")
_ONLY_A0_WAS_A_SPACE = (np.arange(256)[:, None] == 0xA0) | (np.arange(256) != NOTHING)
_TAILS_AND_MARKS = [bytes([byte]) for byte in (*_TAILS, ord("?"), _REPLACED)]
_LONGEST_RUN = 600
_MOST_LISTED = 4096
"""Where the bytes allow more characters than this, only common ones are considered."""
_CODES_BY_LENGTH = [
    [(0, 0x80)],
    [(0xA0, 0x800)],
    [(0x800, 0x20D0), (0x2100, 0xD800), (0xF900, 0xFFFD)],
    [(0x1F000, 0x1FB00)],
]
_LEADS_BY_LENGTH = [range(0x80), range(0xC2, 0xE0), range(0xE0, 0xF0), range(0xF0, 0xF5)]
_SPACE_OR_NOTHING = Gap(np.array([ord(" "), NOTHING], np.uint32), np.array([0.0, 0.0]), " ", fallback=" ")


class _Byte(NamedTuple):
    """One byte that the text may have had."""

    values: bytes
    price: float
    is_known: bool = False
    in_bad_pair: bool = False
    """The decoder can only have lost it if it made no character with the next byte."""
    end: float = 0
    """Where in the run it leads. That is fractional inside a mark that stands for two bytes."""


_Path = tuple[_Byte, ...]


class Parsed(NamedTuple):
    items: tuple[str | Gap, ...]
    price: float


class _Move(NamedTuple):
    cost: float
    """With that of its character."""
    end: float
    parsed: Parsed


class Channel:
    """One misreading with one byte a character, which may have marked, dropped or tidied some away."""

    _bad_pairs: Flags | None = None

    def __init__(self, step: Step, saved_as: Encoding | None, below: Encoding | None) -> None:
        """`below` is the page that had misread the text before, and so gave all its characters."""
        self._step, self._page = step, ENCODINGS[step.misread]
        self._below = code_points(below.table) if below and below.kind is Kind.SINGLE_BYTE else None
        table = self._page.table if self._page.kind is Kind.SINGLE_BYTE else ""
        self._holes = holes_of(self._page)
        self._soft_hyphen = bytes(byte for byte in _HIGH if table and table[byte] == "\xad")
        is_western = step.misread == WINDOWS_1252
        self._beyond_latin_1 = bytes(byte for byte in _HIGH if is_western and table[byte] > "\xff")
        self._stand_ins = {ord("?"): self._holes, _REPLACED: self._holes, _ANY: _HIGH, _LEAD: _LEADS[:30]}
        for mark, originals in {" ": "\xa0", **_STRAIGHTENED}.items():
            self._stand_ins[ord(mark)] = bytes(table.index(sign) for sign in originals if sign in table)
        self._spaces_are_holes = isinstance(step, LostHoles) and step.stand_in == " "
        if self._spaces_are_holes:
            self._stand_ins[ord(" ")], self._holes, self._soft_hyphen = self._holes + b"\xa0", b"", b""
        if saved_as:  # Excel writes an underscore for what the page that it saves in lacks
            self._stand_ins[ord("_")] = bytes(byte for byte in _HIGH if table[byte] not in saved_as.table)
        self._pieces = re.compile(
            rb"""(%s|[\x00-\x7f]+?(?=_*[\x80-\xff]|\Z))|[\x80-\xff_](?:(?!%s)[\x80-\xff?_ "'-])*"""
            % (_VALID, _VALID)
        )
        self.parse = lru_cache(maxsize=1 << 16)(self._parse)

    def items(self, word: str) -> Parsed | None:
        """The word's sure characters and its gaps, or None if this channel cannot have given it."""
        items: list[str | Gap] = []
        price, is_latin = 0.0, bool(re.search("[A-Za-z]", word))
        parts = list(self._parts(word))
        if not self._resembles_utf8(parts):
            return None
        for part in parts:
            if isinstance(part, str):
                items += part
                price += priors.PART_LEFT
                continue
            for piece in self._pieces.finditer(part):
                if piece[1] and (sure := UTF_8.decode_strictly(piece[1])) and self._is_sure(piece[1]):
                    items += sure
                    continue
                for start in range(0, len(piece[0]), _LONGEST_RUN):
                    at_end = piece.end() == len(part) and start + _LONGEST_RUN >= len(piece[0])
                    parsed = self.parse(piece[0][start : start + _LONGEST_RUN], at_end, is_latin)
                    items += parsed.items
                    price += parsed.price
        return Parsed(tuple(items), price)

    def _resembles_utf8(self, parts: list[str | bytes]) -> bool:
        """In a word of any length, first bytes and following bytes must be in about the right numbers."""
        data = b"".join(part for part in parts if isinstance(part, bytes))
        leads, tails = (len(data) - len(data.translate(None, kind)) for kind in (_LEADS, _TAILS))
        marks = len(data) - len(data.translate(None, b"?_" + bytes(range(_LEAD, 0x100))))
        fits = leads <= 2 * (tails + marks) + 2 and tails <= 3 * (leads + marks) + 1
        has_bytes = leads + tails > 0 or (marks > 1 and isinstance(self._step, MarkedPairs))
        return fits and has_bytes and len(parts) <= 3 + (leads + tails) // 4

    def _parts(self, word: str) -> Iterator[str | bytes]:
        """As bytes, but for characters that the page lacks: those were never garbled."""
        part = bytearray()
        for character in word:
            if data := self._bytes_of(character):
                part += data
            else:
                yield from (bytes(part), character)
                part.clear()
        yield bytes(part)

    @cache  # noqa: B019 - channels live as long as the program
    def _bytes_of(self, character: str) -> bytes | None:
        if character in _MARKS:
            return bytes([_MARKS[character]])
        data = self._step.misread_bytes(character)
        return data if data and max(data) <= _HIGH[-1] else None

    def _is_sure(self, data: bytes) -> bool:
        return True

    def _bytes_at(self, run: bytes, place: float, at_end: bool) -> Iterator[_Byte]:
        """`place` is fractional inside a mark that stands for two bytes."""
        if self._holes:
            is_told = isinstance(self._step, LostHoles)  # its story has paid for them all
            yield _Byte(self._holes, 0.0 if is_told else priors.DROPPED_BYTE, end=place)
        if self._soft_hyphen:
            yield _Byte(self._soft_hyphen, priors.DROPPED_SOFT_HYPHEN, end=place)
        if place == len(run):
            if at_end:
                yield _Byte(self._stand_ins[ord(" ")], priors.TRIMMED_BYTE, end=place)
                yield _Byte(_TAILS, priors.CUT_BYTE, end=place)
            return
        byte = run[int(place)]
        if byte < 0xF5:
            yield _Byte(self._alike(byte), 0, end=place + 1, is_known=True)
        # Saving as Latin-1 would have taken all the signs that it lacks.
        if byte == ord("?") and self._beyond_latin_1 and set(run).isdisjoint(self._beyond_latin_1):
            yield _Byte(self._beyond_latin_1, priors.MARKED_BYTE + priors.SAVED_AS_LATIN_1, end=place + 1)
        if values := self._stand_ins.get(byte):
            is_last = run[int(place) + 1 : int(place) + 2] not in _TAILS_AND_MARKS
            if byte != ord(" ") or not is_last or self._spaces_are_holes:
                yield _Byte(values, priors.MARKED_BYTE, end=place + 1)
                return
            if _TWO_THIRDS_OF_A_LETTER.search(run[: int(place)]):  # as in a title that was cut
                yield _Byte(_TAILS, priors.CUT_BYTE, end=place)
            yield _Byte(values, priors.TIDIED_SPACE, end=place)

    def _alike(self, byte: int) -> bytes:
        return bytes([byte])

    def _left_over(self, byte: int, is_latin: bool) -> Parsed:
        """A byte that is part of no character."""
        if byte > 0xF4:
            return Parsed(("\ufffd",), priors.PART_LEFT)
        character = self._page.table[byte]
        cost = float(character_costs()[min(ord(character), LAST_CODE)])
        return Parsed((character,), cost + (priors.PART_LEFT if is_latin else 2 * priors.PART_LEFT))

    def _parse(self, run: bytes, at_end: bool, is_latin: bool) -> Parsed:
        """The likeliest way to cut a run into characters. A gap that might start elsewhere is never sure."""
        bytes_at = cache(lambda place: list(self._bytes_at(run, place, at_end)))
        moves: dict[float, list[_Move]] = {}
        before = {0.0: 0.0}  # the summed cost of all ways to each place
        for place in (half / 2 for half in range(2 * len(run))):
            if place in before:
                moves[place] = list(self._moves(run, place, bytes_at, is_latin))
                for move in moves[place]:
                    before[move.end] = _either(before.get(move.end, inf), before[place] + move.cost)
        after, least = {float(len(run)): 0.0}, {float(len(run)): 0.0}
        for place, options in reversed(moves.items()):
            after[place] = reduce(_either, (move.cost + after[move.end] for move in options), inf)
            least[place] = min((move.cost + least[move.end] for move in options), default=inf)

        items: list[str | Gap] = []
        place, price = 0.0, 0.0
        while place < len(run):
            move = min(moves[place], key=lambda move: move.cost + least[move.end])
            is_placed = exp(after[0] - before[place] - move.cost - after[move.end]) > priors.SURE
            own = move.parsed.items
            items += [item if is_placed or isinstance(item, str) else item.unsure for item in own]
            place, price = move.end, price + move.parsed.price
        return Parsed(tuple(items), price)

    def _moves(
        self, run: bytes, place: float, bytes_at: Callable[[float], list[_Byte]], is_latin: bool
    ) -> Iterator[_Move]:
        found = None
        for end, paths in self._characters_at(place, bytes_at).items():
            if gap := self._gap(tuple(paths), is_latin):
                cost, found = gap
                # The space after it may have been its last byte, and then a space as well or not.
                if any(path[-1].price == priors.TIDIED_SPACE for path in paths):
                    is_a_space = any(
                        isinstance(item, Gap) and item.likeliest == "\xa0" for item in found.items
                    )
                    items = found.items if is_a_space else (*found.items, _SPACE_OR_NOTHING)
                    end, found = end + 1, found._replace(items=items)
                yield _Move(cost, end, found)
        if not place % 1 and (run[int(place)] > 0x7F or not found):
            left = self._left_over(run[int(place)], is_latin)
            yield _Move(left.price, place + 1, left._replace(price=priors.PART_LEFT))

    def _characters_at(
        self, place: float, bytes_at: Callable[[float], list[_Byte]]
    ) -> dict[float, list[_Path]]:
        """The sequences of bytes that may make one character, by where they end."""
        found: dict[float, list[_Path]] = {}
        for first in bytes_at(place):
            for length, leads in enumerate(_LEADS_BY_LENGTH, 1):
                lead = _among(first[:4], leads) if first.end > place else None
                paths: list[tuple[float, _Path]] = [(first.end, (lead,))] if lead else []
                for _ in range(length - 1 if paths else 0):
                    paths = [
                        (byte.end, (*path, tail))
                        for end, path in paths
                        for byte in bytes_at(end)
                        if (tail := _among(byte[:4], range(0x80, 0xC0)))
                    ]
                for end, path in paths:
                    found.setdefault(end, []).append(path)
        return found

    @cache  # noqa: B019
    def _gap(self, paths: tuple[tuple[_Byte, ...], ...], is_latin: bool) -> tuple[float, Parsed] | None:
        """What any of these sequences may be, with its cost."""
        found = [self._codes(path) for path in paths]
        prices = np.repeat([sum(byte.price for byte in path) for path in paths], [*map(len, found)])
        order = np.argsort(prices, kind="stable")
        codes, firsts = np.unique(np.concatenate(found)[order], return_index=True)
        if not len(codes):
            return None
        prices = prices[order][firsts] + self._prices_of(codes)
        costs = prices + character_costs()[np.minimum(codes, LAST_CODE)]
        if is_latin and self._page.kind is Kind.SINGLE_BYTE:
            is_foreign = (codes > 0x2FFF) | (codes > 0x36F) & (codes < 0x1E00)
            costs = costs + priors.PART_LEFT * is_foreign
        cost, least = -float(np.logaddexp.reduce(-costs)), float(prices[costs.argmin()])
        if len(codes) == 1 and all(byte.is_known for byte in paths[0]):
            return cost, Parsed((chr(codes[0]),), least)
        is_blank = not any(byte.is_known for path in paths for byte in path)
        linked = self._bad_pairs if all(path[-1].in_bad_pair for path in paths) else None
        if any(path[-1].price == priors.TIDIED_SPACE for path in paths):
            linked = _ONLY_A0_WAS_A_SPACE
        may_be_cut = any(path[-1].price == priors.CUT_BYTE for path in paths)
        gap = Gap(codes, prices - least, chr(codes[costs.argmin()]), is_blank, linked, may_be_cut)
        return cost, Parsed((gap,), least)

    def _prices_of(self, codes: Codes) -> Costs:
        return np.zeros(len(codes))

    def _codes(self, path: _Path) -> Codes:
        codes, data = _characters(len(path), prod(len(byte.values) for byte in path) > _MOST_LISTED)
        first, last = data[0].searchsorted([path[0].values[0], path[0].values[-1] + 1])
        data = data[:, first:last]
        fits = np.all([_flags(byte.values)[row] for byte, row in zip(path, data, strict=True)], axis=0)
        for byte, row, following in zip(path, data, data[1:], strict=False):
            if byte.in_bad_pair and self._bad_pairs is not None:
                fits &= self._bad_pairs[row, following]
        if self._below is not None:
            fits &= np.isin(codes[first:last], self._below)
        return codes[first:last][fits]


class RecasedChannel(Channel):
    """The garbled text was put in lower, upper or title case, so a letter may stand for its twin."""

    @cache  # noqa: B019
    def _bytes_of(self, character: str) -> bytes | None:
        if character.isascii() or character in _MARKS:
            return Channel._bytes_of(self, character)
        return bytes(byte for byte in _HIGH if self._page.table[byte].upper() == character.upper())[:1]

    def _is_sure(self, data: bytes) -> bool:
        return data.isascii()

    def _alike(self, byte: int) -> bytes:
        table = self._page.table
        return bytes(twin for twin in _HIGH if table[twin].upper() == table[byte].upper()) or bytes([byte])

    def items(self, word: str) -> Parsed | None:
        self._pieces = _RECASED_PIECES
        is_in_case = isinstance(self._step, Recased) and self._step.may_have_given(word)
        return super().items(word) if is_in_case else None


_RECASED_PIECES = re.compile(rb"""([\x00-\x7f]+)|[\x80-\xff][\x80-\xbf?\xfe "'-]*""")


class PairChannel(Channel):
    """A misreading in pairs. A mark takes one byte of a bad pair, or both; on Windows even ASCII."""

    def __init__(self, step: Step, saved_as: Encoding | None, below: Encoding | None) -> None:
        super().__init__(step, None, below)
        self._mark = _DOT if self._page.codec == "cp932" else ord("?")
        self._mark_sizes = (step.bytes_in_a_mark,) if isinstance(step, MarkedPairs) else (1, 2)
        pairs = _pairs_in(self._page.codec)
        self._bad_pairs = pairs == 0xFFFD
        self._pieces = re.compile(
            rb"(%s|[^?\x80-\xff]+)|[?\x80-\xff](?:(?!%s)[?\x80-\xff])*" % (_VALID, _VALID)
        )
        self._own = np.zeros(LAST_CODE + 1, dtype=np.bool_)
        self._own[pairs] = self._own[0x2000:0x2800] = True
        self._own[0x80:0x800] = False
        self._own[0x3400:0xA000] &= self._page.codec != "cp949"  # Korean has them, and hardly uses them

    def _parts(self, word: str) -> Iterator[str | bytes]:
        if isinstance(self._step, WrittenBack):
            data = word.replace(UNDECODABLE, "\ufffd").encode("utf-8", "surrogateescape")
            data = data.replace("\ufffd".encode(), bytes([_ORPHAN]))
            yield re.sub(b"[\x81\xfc]E", bytes([_DOT]), data) if self._mark == _DOT else data
        else:
            yield from super()._parts(word)

    @cache  # noqa: B019
    def _bytes_of(self, character: str) -> bytes | None:
        if character == "・" and self._mark == _DOT:
            return bytes([_DOT])
        return b"\x80" if character == "\x80" else Channel._bytes_of(self, character)

    def _bytes_at(self, run: bytes, place: float, at_end: bool) -> Iterator[_Byte]:
        if place == len(run):
            if at_end:
                yield _Byte(_TAILS, priors.CUT_BYTE, end=place)
            return
        byte, is_last = run[int(place)], int(place) == len(run) - 1
        if place % 1:
            yield _Byte(_HIGH, 0, end=place + 0.5)
            if byte != _REPLACED:
                yield _Byte("".join(_SWALLOWED).encode(), 0, end=place + 0.5)
        elif byte in (_REPLACED, _DOT, ord("?")):
            sizes = self._mark_sizes if byte == _REPLACED else (2,)
            if 2 in sizes:
                yield _Byte(_HIGH, priors.MARKED_PAIR, end=place + 0.5, in_bad_pair=True)
            if 1 in sizes or (is_last and (at_end or byte == _REPLACED)):
                price = priors.MARKED_PAIR if at_end or 1 in sizes else priors.MARKED_BEFORE_ASCII
                yield _Byte(_HIGH, price, end=place + 1, in_bad_pair=True)
            if byte == ord("?"):
                yield _Byte(b"?", priors.MARKED_BYTE, end=place + 1, is_known=True)
        elif byte > 0xF4:
            yield _Byte(_HIGH, priors.MARKED_PAIR, end=place + 1)
        else:
            yield _Byte(bytes([byte]), 0, end=place + 1, is_known=True)

    def _prices_of(self, codes: Codes) -> Costs:
        if codes[0] < 0x80 and len(codes) > 1:
            return np.array([_SWALLOWED.get(chr(code), priors.PART_LEFT) / 2 for code in codes.tolist()])
        return np.where(self._own[np.minimum(codes, LAST_CODE)], 0, priors.PART_LEFT)

    def _left_over(self, byte: int, is_latin: bool) -> Parsed:
        """Half of an East Asian character cannot be shown as it stood."""
        return Parsed(("\ufffd",), 4 * priors.PART_LEFT)


@cache
def channel_of(step: Step, saved_as: Encoding | None = None, below: Encoding | None = None) -> Channel | None:
    if step.written != "utf-8" or not ENCODINGS[step.misread].ascii_compatible or step.misread == "utf-8":
        return None
    if ENCODINGS[step.misread].kind is Kind.MULTI_BYTE:
        return PairChannel(step, saved_as, below)
    return (RecasedChannel if isinstance(step, Recased) else Channel)(step, saved_as, below)


@cache
def holes_of(page: Encoding) -> bytes:
    """The bytes that it has no character for."""
    table = page.table if page.kind is Kind.SINGLE_BYTE else ""
    return bytes(
        byte for byte in _HIGH if table and not table[byte].isprintable() and table[byte] not in "\xa0\xad"
    )


@cache
def _among(byte: tuple[bytes, float, bool, bool], wanted: range) -> _Byte | None:
    values = bytes(sorted(value for value in byte[0] if value in wanted))
    return _Byte(values, *byte[1:]) if values else None


@cache
def _flags(values: bytes) -> Flags:
    return np.isin(np.arange(256), list(values))


@cache
def _characters(length: int, only_common: bool) -> tuple[Codes, Bytes]:
    """Those with this many bytes in UTF-8; and a row for each of the bytes."""
    codes = np.concatenate([np.arange(*span, dtype=np.uint32) for span in _CODES_BY_LENGTH[length - 1]])
    if only_common:
        codes = np.sort(codes[np.argsort(character_costs()[codes], kind="stable")[: 2 * _MOST_LISTED]])
    data = np.frombuffer(codes.tobytes().decode("utf-32-le").encode(), np.uint8)
    return codes, data.reshape(-1, length).T.copy()


def _either(first: float, second: float) -> float:
    least, most = sorted((first, second))
    return least if most == inf else least - log1p(exp(least - most))


def _pairs_in(codec: str) -> Codes:
    """For each two bytes, the first character that a decoder makes of them."""
    pairs = np.full((256, 256, 5), [0, 0, *b"\n\n\0"], np.uint8)
    pairs[..., 0], pairs[..., 1] = np.maximum(np.indices((256, 256)), 1)
    codes = code_points("\0" + pairs.tobytes().decode(codec, "replace"))
    return codes[np.flatnonzero(codes == 0)[:-1] + 1].reshape(256, 256)
