"""gettext's .po catalogues, which name their encoding in their first entry."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from mojiscope.engine.charsets.catalogue import for_writing
from mojiscope.engine.charsets.declarations import Declaration
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats.continued import Continued
from mojiscope.engine.formats.escapes import BACKSLASHES
from mojiscope.engine.formats.format import Copy, Format, UnreadableError
from mojiscope.engine.formats.syntax import KEYS, LOOSE, Field, Group, Key, Page, Syntax
from mojiscope.engine.messages import formats as say

_START = re.compile(r'(?:\s++|#[^\n]*+)*+msg(?:id|ctxt) "')
_CHARSET = re.compile(r'"Content-Type:[^"\n]*charset=([\w-]+)', re.IGNORECASE)
_CONTINUED = Continued(r'"[ \t\r]*+\n[ \t]*+"')
_STRING = re.compile(
    rf'^(?:#~ )?(msg[\w\[\]]+)?[ \t]*"((?:.*{_CONTINUED.line_break})*+.*)"[ \t\r]*$', re.MULTILINE
)


@dataclass(frozen=True)
class Catalogue(Syntax):
    title = say.GETTEXT
    contradiction = re.compile(r'\\(?<=[^\x00-\x7f]\\)(?:[^\x00-\x7f]|"\r?$)', re.MULTILINE)
    needs_fields = True

    says_utf8: bool

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        return (
            cls((CatalogueHeader().declared(head) or "").upper() == "UTF-8") if _START.match(head) else None
        )

    @property
    def structure(self) -> str:
        return '"\\'

    @property
    def unit(self) -> str:
        """A line, and those that continue its string."""
        return r'[^\n]*+\n(?:(?:#~)?+[ \t]*+"[^\n]*+\n)*+(?=[^\n]*+\n)'

    def precedes_decoding(self, blocks: Iterable[bytes]) -> bool:
        return self.says_utf8 and _CONTINUED.parts_a_letter(blocks)

    def fields(self, page: Page) -> Iterator[Field]:
        for group, string in _strings(page):
            if not self.skips(string[2]):
                yield Field(*string.span(2), group, (_CONTINUED, BACKSLASHES))

    def keys(self, pages: Callable[[], Iterable[Page]], groups: Collection[Group]) -> Iterator[Key]:
        """No two messages may have the same context and id."""
        strings = (each for page in (pages() if KEYS in groups else ()) for each in _strings(page))
        for group, run in groupby(strings, key=lambda each: each[0]):
            if group == KEYS:
                yield (
                    None,
                    tuple((group, BACKSLASHES.unescape(_CONTINUED.unescape(string[2]))) for _, string in run),
                )

    def as_compared(self, scope: Hashable, key: Sequence[str]) -> Hashable:
        return "".join(key)

    def may_be_key(self, group: Group) -> bool:
        return group == KEYS


def _strings(page: Page) -> Iterator[tuple[Group, re.Match[str]]]:
    keyword = ""
    for string in _STRING.finditer(page.text):
        keyword = string[1] or keyword
        yield KEYS if keyword in ("msgid", "msgctxt") else LOOSE, string


class CatalogueHeader(Format):
    def recognises(self, head: str, suffix: str) -> bool:
        return bool(_START.match(head))

    def declared(self, head: str) -> str | None:
        found = _CHARSET.search(head)
        return found[1] if found and found[1] != "CHARSET" else None

    def declarations(self, copy: Copy) -> Iterable[Declaration]:
        found = _CHARSET.search(copy.head)
        return [Declaration(found[1], *found.span(1))] if found else []

    def label_for(self, copy: Copy) -> str:
        if not copy.target.ascii_compatible:
            raise UnreadableError(say.CANNOT_DECLARE(format="gettext", encoding=copy.target.short_name))
        return super().label_for(copy).upper().replace("WINDOWS-", "CP")

    def encoding_named(self, label: str, copy: Copy) -> Encoding:
        return for_writing(label)
