"""The tables in resources/tables, and Python codecs made from them for the encodings that Python lacks.

A table is JSON. Each key is a code in hex, and its value holds the characters of that code and the next ones.
"""

import codecs
import json
import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate
from typing import Any, Literal

OWN = "mojiscope_"
"""Before a table's name, this makes the name of a codec."""

# A code of an EUC encoding outside ASCII, or as much of one as the data holds.
_EUC_CODE = re.compile(rb"([\x80-\xff](?:(?<=\x8e)[\xa1-\xfe]{1,3}|(?<=[\xa1-\xfe])[\xa1-\xfe])?)")


def whatwg_differences(label: str, direction: Literal["read", "write"]) -> dict[bytes, str]:
    """The codes that the WHATWG Encoding standard reads, or writes, and Python's codec does not."""
    return _by_code(_load("whatwg").get(label, {}).get(direction, {}))


@cache
def _load(name: str) -> Any:
    return json.loads((files("mojiscope.resources") / "tables" / f"{name}.json").read_bytes())


def _by_code(table: dict[str, str]) -> dict[bytes, str]:
    return {
        code.to_bytes(len(first) // 2): character
        for first, run in table.items()
        for code, character in enumerate(run, int(first, 16))
    }


def _looking_up(name: str) -> Callable[[bytes], str]:
    """It searches the runs: as a dictionary, EUC-TW's table would take 13 MB in every process."""
    runs = sorted((len(first) // 2, int(first, 16), run) for first, run in _load(name).items())
    firsts = [run[:2] for run in runs]

    @lru_cache(maxsize=1 << 13)
    def character_of(code: bytes) -> str:
        if name == "euc_tw" and len(code) == 4:  # the first plane can also be written at length
            code = code.removeprefix(b"\x8e\xa1")
        number = int.from_bytes(code)
        size, first, run = runs[bisect_right(firsts, (len(code), number)) - 1]
        return run[number - first] if size == len(code) and 0 <= number - first < len(run) else "\ufffd"

    return character_of


def _any_code(name: str) -> re.Pattern[bytes]:
    """One byte, or in ISO 6937 an accent and a letter that takes it."""
    pairs = [re.escape(code) for code in _by_code(_load(name)) if len(code) > 1]
    return re.compile(b"(%b)" % b"|".join([*pairs, b"."]), re.DOTALL)


class _Codes(dict[int, bytes | None]):
    """For each character that has been asked for, its code. It searches the runs too."""

    def __init__(self, name: str) -> None:
        self._runs = list(_load(name).items())
        self._starts = [0, *accumulate(len(run) for _, run in self._runs)]
        self._characters = "".join(run for _, run in self._runs)

    def __missing__(self, character: int) -> bytes | None:
        place, code = self._characters.find(chr(character)), None
        if place >= 0:
            index = bisect_right(self._starts, place) - 1
            first = self._runs[index][0]
            code = (int(first, 16) + place - self._starts[index]).to_bytes(len(first) // 2)
        self[character] = code
        return code


@codecs.register
def _own_codec(codec: str) -> codecs.CodecInfo | None:
    if not codec.startswith(OWN):
        return None
    name = codec.removeprefix(OWN)
    character_of, codes = _looking_up(name), _Codes(name)
    one_code = _EUC_CODE if name.startswith("euc") else _any_code(name)

    def decode(data: bytes, errors: str = "strict", final: bool = True) -> tuple[str, int]:
        data = bytes(data)
        pieces, size = one_code.split(data), len(data)  # ASCII and codes, in turn
        if not final and len(pieces) > 1 and not pieces[-1] and character_of(pieces[-2]) == "\ufffd":
            pieces, size = pieces[:-2], size - len(pieces[-2])
        text = [""] * len(pieces)
        text[::2], text[1::2] = map(bytes.decode, pieces[::2]), map(character_of, pieces[1::2])
        if errors != "replace" and "\ufffd" in text:
            for at, end in enumerate(accumulate(map(len, pieces))):
                if text[at] == "\ufffd":
                    error = UnicodeDecodeError(name, data, end - len(pieces[at]), end, "no such code")
                    text[at] = str(codecs.lookup_error(errors)(error)[0])
        return "".join(text), size

    def encode(text: str, errors: str = "strict") -> tuple[bytes, int]:
        return codecs.charmap_encode(text, errors, codes)

    class Decoder(codecs.BufferedIncrementalDecoder):
        _buffer_decode = staticmethod(decode)  # type: ignore[assignment]

    class Encoder(codecs.IncrementalEncoder):
        def encode(self, text: str, final: bool = False) -> bytes:
            return encode(text, self.errors)[0]

    return codecs.CodecInfo(encode, decode, None, None, Encoder, Decoder, codec)  # type: ignore[arg-type]
