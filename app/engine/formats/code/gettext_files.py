"""gettext's .po catalogues, which name their encoding in their first entry."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from typing import Self

from mojiscope.engine.charsets.catalogue import for_writing
from mojiscope.engine.charsets.declarations import Declaration
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats.continued import Continued
from mojiscope.engine.formats.escapes import Table
from mojiscope.engine.formats.format import Copy, Correction, FalseLabelError, Format, UnreadableError
from mojiscope.engine.formats.syntax import KEYS, LOOSE, Field, Group, Key, Page, Syntax
from mojiscope.engine.messages import formats as say

_START = re.compile(r'(?:\s++|#[^\n]*+)*+(?:msgid|msgctxt|domain)\s*"')
_QUOTED = r'"((?:[^"\\\n]++|\\.)*+)"'
_HEADER = re.compile(rf'^[ \t]*msgid(?:\s*+"")++\s*+msgstr((?:\s*+{_QUOTED})++)', re.MULTILINE)
_CHARSET = re.compile(r"charset=[ \t]*([\w.:-]+)", re.IGNORECASE)
_BYTE = re.compile(r"(?<!\\)(?:\\\\)*+\\(?:[23][0-7]{2}|x[89a-fA-F][0-9a-fA-F])")
_ESCAPES = Table(
    {
        '\\"': '"',
        "\\\\": "\\",
        **{f"\\{name}": sign for name, sign in zip("ntrabfv", "\n\t\r\a\b\f\v", strict=True)},
    }
)
_CONTINUED = Continued(r'"[ \t\r]*+\n[ \t]*+"')
_STRING = re.compile(
    rf'^(?:#~)?[ \t]*+(msg[\w\[\]]+)?[ \t]*"((?:.*{_CONTINUED.line_break})*+.*)"[ \t\r]*$', re.MULTILINE
)


@dataclass(frozen=True)
class Catalogue(Syntax):
    title = say.GETTEXT
    contradiction = re.compile(r'\\(?<=[^\x00-\x7f]\\)(?:[^\x00-\x7f]|"\r?$)', re.MULTILINE)
    needs_fields = True

    says_utf8: bool

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        if not _START.match(head):
            return None
        return cls(says_utf8=(CatalogueHeader().declared(head) or "").upper() == "UTF-8")

    @property
    def structure(self) -> str:
        return '"\\'

    @property
    def unit(self) -> str:
        """A whole entry."""
        start = r"(?:#~)?+[ \t]*+"
        return rf'(?:(?!{start}msgstr)[^\n]*+\n)*+(?:{start}(?:msgstr|")[^\n]*+\n)++(?=[^\n]*+\n)'

    def precedes_decoding(self, blocks: Iterable[bytes]) -> bool:
        return self.says_utf8 and _CONTINUED.parts_a_letter(blocks)

    def fields(self, page: Page) -> Iterator[Field]:
        for group, string in _strings(page):
            if not self.skips(string[2]):
                yield Field(*string.span(2), group, (_CONTINUED, _ESCAPES))

    def keys(self, pages: Callable[[], Iterable[Page]], groups: Collection[Group]) -> Iterator[Key]:
        """No two messages may have the same context and id."""
        if KEYS not in groups:
            return
        for group, run in groupby(chain.from_iterable(map(_strings, pages())), itemgetter(0)):
            if group == KEYS:
                texts = (_ESCAPES.unescape(_CONTINUED.unescape(string[2])) for _, string in run)
                yield None, tuple((KEYS, text) for text in texts)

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
        return bool(_START.match(head)) or suffix in (".po", ".pot")

    def declared(self, head: str) -> str | None:
        found = _declaration(head)
        return found.label if found and found.label != "CHARSET" else None

    def declarations(self, copy: Copy) -> Iterable[Declaration]:
        return filter(None, [_declaration(copy.head)])

    def corrections(self, copy: Copy) -> Iterator[Correction]:
        corrections, has_header = list(super().corrections(copy)), _HEADER.search(copy.head)
        for place, text in copy.pages() if copy.changes_encoding else ():
            if corrections and (found := _BYTE.search(text)) and not _is_in_a_comment(text, found.end()):
                raise FalseLabelError(copy.place_of(place + found.start()), say.BYTES_AS_ESCAPES())
            if not has_header and (
                found := re.search(r'^[ \t]*(?:msgstr *)?".*charset=', text, re.MULTILINE)
            ):
                raise FalseLabelError(copy.place_of(place + found.start()), say.HEADER_NOT_FOUND())
        return iter(corrections)

    def label_for(self, copy: Copy) -> str:
        if not copy.target.ascii_compatible:
            raise UnreadableError(say.CANNOT_DECLARE(format="gettext", encoding=copy.target.short_name))
        return super().label_for(copy).upper().replace("WINDOWS-", "CP")

    def encoding_named(self, label: str, copy: Copy) -> Encoding:
        return for_writing(label)


def _declaration(head: str) -> Declaration | None:
    """As gettext finds it: in the translation of the empty message, however that is cut into strings."""
    header = _HEADER.search(head)
    strings = re.compile(_QUOTED).finditer(head, *header.span(1)) if header else ()
    places = [place for string in strings for place in range(*string.span(1))]
    found = _CHARSET.search("".join(head[place] for place in places))
    return Declaration(found[1], places[found.start(1)], places[found.end(1) - 1] + 1) if found else None


def _is_in_a_comment(text: str, place: int) -> bool:
    return text.startswith("#", text.rfind("\n", 0, place) + 1)
