"""RTF. It is meant to be ASCII, with escapes in the code page of each font."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self

from mojiscope.engine.charsets.catalogue import UTF_8, for_reading
from mojiscope.engine.charsets.encoding import Kind
from mojiscope.engine.formats.escapes import OPAQUE, Escaping
from mojiscope.engine.formats.format import Copy, Format
from mojiscope.engine.formats.syntax import LOOSE, Field, NotParsedError, Page, Syntax
from mojiscope.engine.messages import formats as say

_PAGE = re.compile(r"\\ansicpg(\d+)")
_ESCAPED = re.compile(rb"\\'[89a-fA-F]|\\u-?\d")
_FOREIGN = re.compile("[^\x00-\x7f\ud800-\udfff]+")
# Editors write these signs by name, though they be halves of garbled letters.
_SIGNS = {
    "~": "\xa0", "-": "\xad", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "bullet": "•",
    "endash": "–", "emdash": "—",
}  # fmt: skip
_BYTE = re.compile(rf"\\(?:'([89a-fA-F][0-9a-fA-F])|([~-]|(?:{'|'.join(filter(str.isalpha, _SIGNS))})\b ?))")
_ANY_BYTE = re.sub(r"\((?!\?)", "(?:", _BYTE.pattern)
# Line ends mean nothing, and may fall inside a letter.
_BEFORE_A_TAIL = r"\r?\n(?=\\'[89abAB])"
_DEEPEST = 1000
_UNIT = r"\\u-?\d{1,5} ?"
_NUMBER = re.compile(r"\\u(-?\d+)")
_STAND_IN = r"\\'[0-9a-fA-F]{2}|[^\\{}\r\n]"
_SCOPE = re.compile(
    r"\\[\\{}]|[{}]|\\uc(\d)|\\(pict|objdata|datastore|themedata|colorschememapping|colortbl)\b"
)
_CONTROL = r"\\[a-zA-Z]+(?:-?\d+)? ?|\\.|[{}]"


def _as_unicode(text: str) -> str:
    """In a group of its own, so that it does not matter how many stand-ins the document's escapes have."""
    units = memoryview(text.encode("utf-16", "surrogatepass")[2:]).cast("h")
    return "{\\uc1" + "".join(f"\\u{unit}?" for unit in units) + "}"


def _unit(stand_ins: int) -> str:
    """A pattern for a `\\u` escape. Some writers repeat the count that is in force before each."""
    return rf"(?:\\uc{stand_ins} ?)?{_UNIT}(?:{_STAND_IN}){{0,{stand_ins}}}"


def _group_of_units(stand_ins: int) -> str:
    """A pattern for braces around nothing but such escapes, perhaps with a count of their own."""
    counted = (rf"(?=\\uc{count})(?:{_unit(count)})++" for count in range(3))
    return rf"\{{(?:{'|'.join(counted)}|(?:{_unit(stand_ins)})++)\}}"


class _Scope(NamedTuple):
    """What holds inside a pair of braces."""

    stand_ins: int = 1
    """How many characters after a `\\u` are for readers that do not know it."""
    is_text: bool = True


def _follow(scopes: list[_Scope], token: re.Match[str]) -> None:
    """For a match of `_SCOPE`. The innermost is the last."""
    if token[0] == "{":
        scopes.append(scopes[-1])
        if len(scopes) > _DEEPEST:
            raise NotParsedError(say.TOO_MANY_BRACES(count=_DEEPEST))
    elif token[0] == "}" and len(scopes) > 1:
        scopes.pop()
    elif token[1]:
        scopes[-1] = scopes[-1]._replace(stand_ins=int(token[1]))
    elif token[2]:
        scopes[-1] = scopes[-1]._replace(is_text=False)


class _Escapes(Escaping):
    required: Mapping[str, str] = {"\\": "\\\\", "{": "\\{", "}": "\\}"}
    forbidden = re.compile("[\r\n]")
    may_hide_bytes = True

    def __init__(self, page: str, stand_ins: int) -> None:
        super().__init__()
        self._encoding = for_reading(page)
        # A byte that the page has no letter for was misread as a control character, and is written as one.
        control = rf"(?=(?:\\uc\d ?)?\\u(?:12[89]|1[345]\d)(?!\d)){_unit(stand_ins)}"
        self._control = re.compile(control)
        escape = (
            rf"\\[\\{{}}]|{_group_of_units(stand_ins)}|{_unit(stand_ins)}|\\'[0-7][0-9a-fA-F]"
            rf"|{_ANY_BYTE}(?:(?:{_BEFORE_A_TAIL})?{_ANY_BYTE}|{control})*+"
        )
        self.pattern = re.compile(f"({escape})")
        self.token = re.compile(rf"((?:[^\\{{}}\r\n]++|{escape}|{_BEFORE_A_TAIL})++)|{_CONTROL}")
        """A run of text, which is the group, or else a control word or a brace."""

    def is_reusable(self, escape: str) -> bool:
        return False

    def read(self, escape: str) -> str:
        if escape[1] in "\\{}" and escape[0] == "\\":
            return escape[1]
        if re.match(r"\\'[0-7]", escape):
            return chr(int(escape[2:], 16))
        if _BYTE.match(escape):
            escape = self._control.sub(lambda unit: f"\\'{int(_NUMBER.findall(unit[0])[0]):02x}", escape)
        if numbers := _NUMBER.findall(escape):
            units = b"".join((int(number) % 0x10000).to_bytes(2) for number in numbers)
            return units.decode("utf-16-be", "ignore") or OPAQUE
        pieces = [(bytes.fromhex(code), _SIGNS.get(name.strip(), "")) for code, name in _BYTE.findall(escape)]
        if not any(byte for byte, _ in pieces):
            return "".join(sign for _, sign in pieces) or OPAQUE
        # Their font may have a page of its own, so bytes are taken for damage only where they are UTF-8.
        data = b"".join(byte or self._encoding.encode_what_fits(sign) for byte, sign in pieces)
        return self._encoding.decode(data) if UTF_8.decode_strictly(data) else OPAQUE

    def spell(self, character: str, style: str) -> str:
        return _as_unicode(character)


_escapes = lru_cache(maxsize=8)(_Escapes)


@dataclass(frozen=True)
class RichText(Syntax):
    title = say.RTF
    contradiction = re.compile(r"\\bin\d")

    page: str

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        page = RtfBytes().declared(head) if head.startswith("{\\rtf") else None
        return cls(page) if page and for_reading(page).kind is Kind.SINGLE_BYTE else None

    @property
    def structure(self) -> str:
        return "\\{}"

    @property
    def unit(self) -> str:
        return rf"(?:[^\r\n]{{0,4096}}+{_BEFORE_A_TAIL})*+(?:{super().unit})"

    def hides_text(self, blocks: Iterable[bytes]) -> bool:
        return any(map(_ESCAPED.search, blocks))

    def cuts(self, text: str, state: Any) -> Iterator[tuple[int, Any]]:
        scopes, done = list(state or [_Scope()]), 0
        for cut, _ in super().cuts(text, None):
            for token in _SCOPE.finditer(text, done, cut):
                _follow(scopes, token)
            done = cut
            yield cut, tuple(scopes)

    def fields(self, page: Page) -> Iterator[Field]:
        scopes, place = list(page.state or [_Scope()]), 0
        while token := (escapes := _escapes(self.page, scopes[-1].stand_ins)).token.search(page.text, place):
            place = token.end()
            if not token[1]:
                if found := _SCOPE.match(token[0]):
                    _follow(scopes, found)
            elif scopes[-1].is_text and ("\\" in token[1] or not self.skips(token[1])):
                yield Field(*token.span(), LOOSE, (escapes,))


class RtfBytes(Format):
    """Readers take bytes outside ASCII too, and never as UTF-8."""

    def recognises(self, head: str, suffix: str) -> bool:
        return head.startswith("{\\rtf")

    def declared(self, head: str) -> str | None:
        found = _PAGE.search(head, 0, 1024)
        try:
            return for_reading(found[1] if found else "1252").label
        except LookupError:
            return None

    def obstacle(self, head: str, is_utf8: bool) -> str | None:
        pages = {*re.findall(r"\\fcharset(\d+)", head)} - {"1", "2"}
        if not is_utf8 and (len(pages) > 1 or re.search(r"\\bin\d", head)):
            return say.RTF_NOT_ONE_PAGE()
        return None

    def spelling(self, copy: Copy) -> Callable[[str], str] | None:
        is_as_declared = copy.target.label == self.declared(copy.head)
        return None if is_as_declared else lambda text: _FOREIGN.sub(lambda run: _as_unicode(run[0]), text)
