"""Java's .properties files. Older readers take them for ISO-8859-1, and newer ones for UTF-8."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.separators import LINE
from mojiscope.engine.formats.escapes import UNICODE_ESCAPE, Backslashes
from mojiscope.engine.formats.format import Copy, Format
from mojiscope.engine.formats.syntax import KEYS, LOOSE, Field, Group, Key, Page, Syntax
from mojiscope.engine.messages import formats as say

_ENTRY = re.compile(
    r"[ \t\f]*+(?:[#!][^\r\n]*+|((?:[^\\=: \t\r\n]++|\\(?:\r\n|.))*+)((?:[^\\\r\n]++|\\(?:\r\n|.))*+))",
    re.DOTALL,
)
_LOOKS_LIKE_ONE = re.compile(r"[#!]|[\w.-]+ ?= ?(?!['\"])")
_FOREIGN = re.compile("[^\x00-\x7f\ud800-\udfff]")


class _Escapes(Backslashes):
    pattern = re.compile(rf"({UNICODE_ESCAPE}|\\(?:\r\n?|\n)[ \t\f]*|\\[ -tv-~])")
    required = {"\\": "\\\\", "\n": "\\n", "\r": "\\r"}  # noqa: RUF012

    def read(self, escape: str) -> str:
        return "" if escape[1] in "\r\n" else "b" if escape == "\\b" else super().read(escape)


_ESCAPES = _Escapes()


@dataclass(frozen=True)
class Properties(Syntax):
    title = say.PROPERTIES
    is_unicode = True

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        by_content = not suffix and "\\u" in head and all(map(_LOOKS_LIKE_ONE.match, LINE.findall(head)[:50]))
        return cls() if suffix == ".properties" or by_content else None

    @property
    def structure(self) -> str:
        return "\\"

    @property
    def unit(self) -> str:
        return rf"(?>{_ENTRY.pattern})(?:\r\n|\n|\r(?=[^\n]))".replace("((?:", "(?:(?:")

    def fields(self, page: Page) -> Iterator[Field]:
        for entry in _ENTRY.finditer(page.text):
            for part, group in ((1, KEYS), (2, LOOSE)):
                if entry[part] and not self.skips(entry[part]):
                    yield Field(*entry.span(part), group, (_ESCAPES,))

    def keys(self, pages: Callable[[], Iterable[Page]], groups: Collection[Group]) -> Iterator[Key]:
        for page in pages() if KEYS in groups else ():
            for start, end, group, _ in self.fields(page):
                if group == KEYS:
                    yield None, ((group, _ESCAPES.unescape(page.text[start:end])),)

    def may_be_key(self, group: Group) -> bool:
        return group == KEYS

    def name_of(self, group: Group) -> str:
        return say.IN_KEYS() if group == KEYS else say.ELSEWHERE()


class PropertiesBytes(Format):
    def recognises(self, head: str, suffix: str) -> bool:
        return suffix == ".properties"

    def spelling(self, copy: Copy) -> Callable[[str], str] | None:
        """A file that was in UTF-8 has a reader that knows it."""
        if copy.target is not UTF_8 or UTF_8.label in copy.original_encodings:
            return None
        return lambda text: _FOREIGN.sub(lambda letter: _ESCAPES.spell(letter[0], "X"), text)
