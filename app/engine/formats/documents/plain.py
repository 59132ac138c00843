"""Text with no format of its own, which may still hold escapes, serialized data or a pasted encoding."""

import binascii
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.formats.encoded_words import RUN, decoded_run
from mojiscope.engine.formats.escapes import PERCENT_CHARACTER, Escaping
from mojiscope.engine.formats.syntax import LOOSE, Field, Page, Syntax
from mojiscope.engine.messages import formats as say
from mojiscope.engine.messages.message import Message

LONGEST_PASTE, _FEW_LINES = 8192, 3
_QUOTED = r"=[CDEF][0-9A-F](?:(?:=\r?\n)?=[89AB][0-9A-F])+"
_OCTAL = r"\\3[0-7]{2}(?:\\2[0-7]{2})+"
_HEX = r"\\x[c-fC-F][0-9a-fA-F](?:\\x[89abAB][0-9a-fA-F])+"
_CHARACTER = f"{_QUOTED}|{_OCTAL}|{_HEX}|(?i:{PERCENT_CHARACTER})"
_ENCODED = re.compile(
    rf"(?P<words>{RUN.pattern})|[A-Za-z]{{0,40}}(?:(?:{_CHARACTER})(?:[A-Za-z]|%20|=20|=\r?\n)*+)++"
)
MAY_BE_ENCODED = re.compile(rb"=\?[\w-]+\?|[=%][C-Fc-f][0-9A-Fa-f][=%]|\\3\d\d\\|\\x[c-fC-F]")


class _Encoded(Escaping):
    """Whoever pasted it may want it as it is."""

    rewrites = True
    is_sure = False

    def unescape(self, raw: str) -> str:
        if RUN.fullmatch(raw):
            return decoded_run(raw) or raw
        quoted = re.sub(r"\\([0-7]{3})", lambda code: f"={int(code[1], 8):02X}", raw)
        return UTF_8.decode_strictly(binascii.a2b_qp(re.sub(r"%|\\x", "=", quoted))) or raw

    def flaw(self, raw: str) -> Message | None:
        return say.STILL_ENCODED if self.unescape(raw) != raw else None

    def rewrite(self, raw: str, value: str) -> str:
        return value


_ESCAPING = (_Encoded(),)


@dataclass(frozen=True)
class Plain(Syntax):
    """Its values are its lines."""


@dataclass(frozen=True)
class Serialized(Syntax):
    title = say.SERIALIZED
    needs_fields = True

    @property
    def unit(self) -> str:
        """No page ends at a line end inside a string."""
        return r'(?:[^s\n]++|s:\d+:\\?".*?";|(?!s:\d+:\\?")s)*+\n'


@dataclass(frozen=True)
class Pasted(Syntax):
    """A few lines, or a paste, with `=?UTF-8?B?…?=`, `=C3=BC`, `%C3%BC` or `\\303\\274`."""

    needs_fields = True

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        if len(head) > LONGEST_PASTE or not MAY_BE_ENCODED.search(head.encode(errors="replace")):
            return None
        is_short = head.strip().count("\n") < _FEW_LINES
        found = (match[0] for match in _ENCODED.finditer(head))
        return cls() if any(is_short or (not suffix and "%" not in run) for run in found) else None

    def hides_text(self, blocks: Iterable[bytes]) -> bool:
        return True

    def fields(self, page: Page) -> Iterator[Field]:
        return (Field(*run.span(), LOOSE, _ESCAPING) for run in _ENCODED.finditer(page.text))
