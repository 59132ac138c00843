"""Escapes that start with a backslash, as in JSON and in programs."""

import re
from collections.abc import Mapping

from mojiscope.engine.formats.escapes.escaping import Escaping

UNICODE_ESCAPE = (
    r"\\u(?:[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|(?![dD][89a-fA-F])[0-9a-fA-F]{4})"
)
_ESCAPED_BYTE = re.compile(r"\\u[dD][cC][89a-fA-F][0-9a-fA-F]")
_CONTROLS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}


class Backslashes(Escaping):
    """JSON's. A backslash that starts no escape, or half a surrogate pair, stands for itself.

    Python writes a byte that it could not decode as such a half, which is read as if in Latin-1.
    """

    pattern = re.compile(rf'({UNICODE_ESCAPE}|{_ESCAPED_BYTE.pattern}|\\["\\/bfnrt])')
    required: Mapping[str, str] = {
        **{chr(code): f"\\u{code:04x}" for code in range(0x20)},
        **{control: f"\\{letter}" for letter, control in _CONTROLS.items()},
        **{sign: f"\\{sign}" for sign in '"\\'},
    }

    def read(self, escape: str) -> str:
        if _ESCAPED_BYTE.match(escape):
            return chr(int(escape[4:], 16))
        if escape[1] == "u":
            return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be")
        return _CONTROLS.get(escape[1], escape[1])

    def is_reusable(self, escape: str) -> bool:
        return escape.isascii() and not _ESCAPED_BYTE.match(escape)

    def style_of(self, escapes: list[str]) -> str:
        return "x" if "".join(escapes).islower() else "X"

    def spell(self, character: str, style: str) -> str:
        units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2)
        return "".join(f"\\u{int(unit, 16):04{style}}" for unit in units.split())


def with_bytes_as_latin_1(raw: str) -> str:
    """JSON's escapes of undecoded bytes, respelt so that a library reads them as `Backslashes` does."""

    def respelt(escape: re.Match[str]) -> str:
        return f"\\u00{escape[0][4:]}" if _ESCAPED_BYTE.match(escape[0]) else escape[0]

    return Backslashes.pattern.sub(respelt, raw) if _ESCAPED_BYTE.search(raw) else raw


class LooseUnicode(Backslashes):
    """`\\u00e9` in text whose other rules are unknown. A program that spells U+FFFD or a BOM means it."""

    pattern = re.compile(rf"(\\(?<!\\\\)(?!u(?i:fffd|feff)){UNICODE_ESCAPE[2:]})")
    required: Mapping[str, str] = {}

    def __init__(self, is_sure: bool) -> None:
        super().__init__()
        self.is_sure = is_sure


class Unprintable(Escaping):
    """Python's and others' `\\xa0` after a letter. They escape only those halves of it that do not print."""

    pattern = re.compile(
        r"(\\x(?<=[^\x00-\x7f]\\x)(?i:(?:[89][0-9a-f]|a[0d])(?:\\x(?:[89][0-9a-f]|a[0d])){0,2}))"
    )

    def read(self, escape: str) -> str:
        return bytes.fromhex(escape.lower().replace("\\x", "")).decode("latin-1")

    def is_reusable(self, escape: str) -> bool:
        return False


def has_escaped_halves(data: bytes) -> bool:
    """Whether it may hold an `Unprintable`, whose backslash its format may have doubled."""
    return b"\\x" in data and bool(re.search(rb"\\(?<=[\x80-\xff]\\)\\?x[89aA]", data))


BACKSLASHES = Backslashes()
