"""Java's .properties files. Older readers take them for ISO-8859-1, and newer ones for UTF-8."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.separators import LINE
from mojiscope.engine.formats.escapes import UNICODE_ESCAPE, Backslashes, Escaping
from mojiscope.engine.formats.format import Copy, Format
from mojiscope.engine.formats.scopes import Scopes
from mojiscope.engine.formats.syntax import KEYS, LOOSE, Field, Group, Page, ScopedKey, Syntax
from mojiscope.engine.messages import formats as say

_ENTRY = re.compile(
    r"[ \t\f]*+(?:[#!][^\r\n]*+|((?:[^\\=: \t\f\r\n]++|\\(?:\r\n|.)(?:(?<=[\r\n])[ \t\f]*+)?)*+)"
    r"[ \t\f]*+[=:]?+[ \t\f]*+((?:[^\\\r\n]++|\\(?:\r\n|.))*+))",
    re.DOTALL,
)
_BREAK_IN_A_WORD = re.compile(rb"\\(?<=[\x80-\xff]\\)[\r\n]")
_LOOKS_LIKE_ONE = re.compile(r"[#!]|[\w.-]+ ?= ?(?!['\"])")
# A backslash before a letter is dropped by readers, and would spoil the letter's escape.
_FOREIGN = re.compile(r"(\\\\)|\\?([^\x00-\x7f\ud800-\udfff])")
_REQUIRED = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\f": "\\f"}


class _Escapes(Backslashes):
    """Between letters outside ASCII, a backslash may be half of a garbled one, and stands for itself."""

    pattern = re.compile(
        rf"({UNICODE_ESCAPE}|\\(?:\r\n?|\n)[ \t\f]*|\\[\t\f -tv-~]|\\(?<![^\x00-\x7f]\\)[^\x00-\x7f])"
    )

    def __init__(self, signs: str) -> None:
        super().__init__()
        self.required = _REQUIRED | {sign: f"\\{sign}" for sign in signs}

    def read(self, escape: str) -> str:
        if escape[1] in "\r\n":
            return ""
        return "b" if escape == "\\b" else super().read(escape)  # Java's reader knows no backspace

    def style_of(self, escapes: list[str]) -> str:
        return "x" if re.search("[a-f]", "".join(escapes)) else "X"


class _Start(Escaping):
    """Readers pass over the spaces and the sign that a value starts with."""

    rewrites = True

    def rewrite(self, raw: str, value: str) -> str | None:
        return f"\\{value}" if value.startswith((" ", "=", ":")) and value[0] != raw[:1] else None


_ESCAPES = _Escapes("")
_IN_KEYS, _IN_VALUES = (_Escapes(" =:#!"),), (_Start(), _ESCAPES)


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

    def hides_text(self, blocks: Iterable[bytes]) -> bool:
        return any(map(_BREAK_IN_A_WORD.search, blocks))

    def fields(self, page: Page) -> Iterator[Field]:
        for entry in _ENTRY.finditer(page.text):
            if (entry[1] or entry[2]) and not self.skips(entry[0]):
                if not self.skips(entry[1]):
                    yield Field(*entry.span(1), KEYS, _IN_KEYS)
                if not self.skips(entry[2]):
                    yield Field(*entry.span(2), LOOSE, _IN_VALUES)

    def scoped_keys(self, page: Page, scopes: Scopes) -> Iterator[ScopedKey]:
        for start, end, group, _ in self.fields(page):
            if group == KEYS:
                yield scopes.current, start, _ESCAPES.unescape(page.text[start:end])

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
        return lambda text: _FOREIGN.sub(lambda found: found[1] or _ESCAPES.spell(found[2], "X"), text)
