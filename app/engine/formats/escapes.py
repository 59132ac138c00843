"""How a format spells the characters that it cannot hold as they are."""

import html
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from html.entities import codepoint2name, html5
from itertools import islice
from typing import ClassVar, Generic, TypeVar

from mojiscope.engine.messages.message import Message

OPAQUE = "\t"
"""In a value's text, it stands for an escape that no repair may look into. No repair reaches across it."""
_MOST_REMEMBERED, _LONGEST_SPLIT, _ESCAPES_AT_ONCE = 1 << 16, 1 << 16, 1 << 13
_FOREIGN = re.compile(r"[^\x00-\x7f]")
_ESCAPED_BY_HAND = frozenset("\"'\\&<>,;")
_Key = TypeVar("_Key")


class _Memo(dict[_Key, str], Generic[_Key]):
    """Faster than `lru_cache`, which counts where a file has millions of escapes."""

    def __init__(self, work_out: Callable[[_Key], str]) -> None:
        self._work_out = work_out

    def __missing__(self, key: _Key) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        found = self[key] = self._work_out(key)
        return found


class Escaping:
    pattern = re.compile("(?!)()")
    """One escape, as its only group."""
    required: Mapping[str, str] = {}
    """The characters that may not stand as they are, each with its escape."""
    structure = ""
    """Characters that stand as they are and mean something, so that no repair may add or remove one."""
    forbidden: re.Pattern[str] | None = None
    """Characters that it cannot hold in any spelling."""
    is_sure = True
    """Otherwise a repair that touches an escape is only offered."""
    may_hide_bytes = False
    """Whether bytes that seem lost may stand beyond some markup. Then their repair is only offered."""
    rewrites: ClassVar[bool] = False
    """Whether it has a `rewrite`."""

    def __init__(self) -> None:
        self.meanings = _Memo[str](self.read)
        self._masks = _Memo[str](self._mask)
        self._spellings = _Memo[tuple[str, str]](lambda key: self.spell(*key))

    def read(self, escape: str) -> str:
        raise NotImplementedError

    def style_of(self, escapes: list[str]) -> str:
        """A name for the way in which these escapes of characters outside ASCII are written."""
        return ""

    def spell(self, character: str, style: str) -> str:
        return character

    def rewrite(self, raw: str, value: str) -> str | None:
        """All that takes the place of `raw`, where changing it in place will not do."""
        return None

    def flaw(self, raw: str) -> Message | None:
        """Why it needs rewriting, though its value may be sound."""
        return None

    def is_reusable(self, escape: str) -> bool:
        """Whether it means the same wherever it stands."""
        return escape.isascii()

    def admits(self, before: str, after: str) -> bool:
        """Whether this change can be written."""
        if self.forbidden and self.forbidden.search(after):
            return len(self.forbidden.findall(after)) <= len(self.forbidden.findall(before))
        return all(before.count(sign) == after.count(sign) for sign in self.structure)

    def stretches(self, raw: str) -> Iterator[list[str]]:
        """Literal text and escapes in turn. A long value comes in several lists, which bounds the memory."""
        done = 0
        if len(raw) > _LONGEST_SPLIT:
            for escape in islice(self.pattern.finditer(raw), _ESCAPES_AT_ONCE, None, _ESCAPES_AT_ONCE):
                yield self.pattern.split(raw[done : escape.end()])
                done = escape.end()
        yield self.pattern.split(raw[done:])

    def unescape(self, raw: str) -> str:
        return self._with(self.meanings, raw) if self.pattern.search(raw) else raw

    def masked(self, raw: str) -> str:
        """As `unescape`, but with `OPAQUE` for each character outside ASCII that was escaped."""
        return self._with(self._masks, raw) if self.pattern.search(raw) else self.unescape(raw)

    def escape(self, text: str, old: str = "", around: str = "") -> str:
        """`text` in the style of `old`, whose place it takes. Signs may follow what is `around` it."""
        return text.translate(self._spellings_of(text, old, around))

    def respelt(self, before: str, after: str, old: str) -> str | None:
        """A quick way to write `after` in place of `old`, where that spells each character in one way."""
        spellings = self._spellings_of(before + after, old, "") if old.isascii() else None
        return after.translate(spellings) if spellings and before.translate(spellings) == old else None

    def as_typed(self, typed: str, old: str, raw: str) -> str:
        """What is meant by text that was typed over `old`, a part of `raw`. The user saw the escapes."""
        parts = self.pattern.split(typed)
        escapes = set(parts[1::2])
        meant = {escape for escape in escapes if escape in old or not self.meanings[escape].isascii()}
        signs = {escape for escape in escapes if self.meanings[escape] in _ESCAPED_BY_HAND}
        if escapes <= meant | signs and self.required.keys().isdisjoint("".join(parts[::2])):
            meant = escapes
        parts[1::2] = [self.meanings[escape] if escape in meant else escape for escape in parts[1::2]]
        return "".join(parts)

    def _spellings_of(self, text: str, old: str, around: str) -> dict[int, str]:
        escapes = dict.fromkeys(self.pattern.findall(old))
        usable = filter(self.is_reusable, [*self.pattern.findall(around), *escapes])
        known = {self.meanings[escape]: escape for escape in usable}
        foreign = [escape for escape in escapes if not self.meanings[escape].isascii()]
        is_spelt_out = bool(foreign) and old.isascii()
        style, spellings = self.style_of(foreign) if is_spelt_out else "", {}
        for character in set(text):
            if character.isascii():
                spellings[ord(character)] = known.get(character) or self.required.get(character, character)
            elif is_spelt_out:
                spellings[ord(character)] = known.get(character) or self._spellings[character, style]
        return spellings

    def _with(self, meanings: _Memo[str], raw: str) -> str:
        texts = []
        for parts in self.stretches(raw):
            parts[1::2] = map(meanings.__getitem__, parts[1::2])
            texts.append("".join(parts))
        return "".join(texts)

    def _mask(self, escape: str) -> str:
        meaning = self.meanings[escape]
        return _FOREIGN.sub(OPAQUE, meaning) if escape.isascii() else meaning


class Bare(Escaping):
    """Text with no escapes, among the signs that give a format its shape."""

    def __init__(self, structure: str, forbidden: re.Pattern[str] | None = None) -> None:
        super().__init__()
        self.structure, self.forbidden = structure, forbidden


class Table(Escaping):
    """A few fixed escapes. Where a character has two, the first is the usual one."""

    def __init__(self, meanings: Mapping[str, str], forbidden: re.Pattern[str] | None = None) -> None:
        self._table, self.forbidden = meanings, forbidden
        self.pattern = re.compile(f"({'|'.join(map(re.escape, meanings))})")
        self.required = {meaning: escape for escape, meaning in reversed(list(meanings.items()))}
        super().__init__()

    def read(self, escape: str) -> str:
        return self._table[escape]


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


_NUMBER = "#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}"
_WITHOUT_SEMICOLON = "|".join(sorted((name for name in html5 if name[-1] != ";"), key=len, reverse=True))
NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Entities(Escaping):
    """HTML's, in text whose other rules are unknown."""

    pattern = re.compile(rf"(&(?:{_NUMBER}|[A-Za-z][A-Za-z0-9]{{1,31}});)")
    _has_names = True

    def __init__(self, required: Mapping[str, str]) -> None:
        super().__init__()
        self.required = required

    def read(self, escape: str) -> str:
        meaning = html.unescape(escape)
        is_known = escape[1] == "#" or escape[1:] in html5
        return meaning if is_known and meaning and (meaning != "\ufffd" or _is_fffd(escape)) else OPAQUE

    def is_reusable(self, escape: str) -> bool:
        return escape.endswith(";") and self.meanings[escape] != OPAQUE

    def style_of(self, escapes: list[str]) -> str:
        if self._has_names and any(each[1] != "#" for each in escapes):
            return "name"
        digits = "".join(each[3:] for each in escapes if each[2] in "xX" and each[1] == "#")
        return ("x" if digits.islower() else "X") if digits else "d"

    def spell(self, character: str, style: str) -> str:
        code = ord(character)
        if style == "name" and code in codepoint2name:
            return f"&{codepoint2name[code]};"
        return f"&#x{code:{style}};" if style in "xX" else f"&#{code};"


class HtmlEntities(Entities):
    """Numbers and the oldest names need no semicolon, unless they look like a part of an address."""

    def __init__(self, required: Mapping[str, str], in_tag: bool) -> None:
        super().__init__(required)
        old_name = rf"(?:{_WITHOUT_SEMICOLON}){'(?![=A-Za-z0-9])' * in_tag}"
        self.pattern = re.compile(rf"({super().pattern.pattern[1:-1]}|&(?:{_NUMBER}|{old_name}))")


class XmlEntities(Entities):
    """A number is a code point, even from 128 to 159. A name is HTML's, unless it is the file's `own`."""

    pattern = re.compile(rf"(&(?:{_NUMBER}|[A-Za-z_:][\w.:-]{{0,99}});)", re.ASCII)
    forbidden = NOT_IN_XML
    _has_names = False

    def __init__(self, required: Mapping[str, str], own: Collection[str] = ()) -> None:
        super().__init__(required)
        self._own = own

    def read(self, escape: str) -> str:
        if escape[1] != "#":
            return OPAQUE if escape[1:-1] in self._own else super().read(escape)
        code = int(escape[3:-1], 16) if escape[2] in "xX" else int(escape[2:-1])
        return chr(code) if code <= sys.maxunicode and not 0xD800 <= code < 0xE000 else OPAQUE


def _is_fffd(reference: str) -> bool:
    return reference.lower().rstrip(";") in ("&#65533", "&#xfffd")


PERCENT_CHARACTER = r"%(?:[cd][0-9a-f]|e[0-9a-f]%[89ab][0-9a-f]|f[0-4](?:%[89ab][0-9a-f]){2})%[89ab][0-9a-f]"


class Percent(Escaping):
    """UTF-8 in an address. A changed link may be a broken one."""

    pattern = re.compile(f"({PERCENT_CHARACTER})", re.IGNORECASE)
    is_sure = False

    def read(self, escape: str) -> str:
        return bytes.fromhex(escape.replace("%", "")).decode(errors="ignore") or escape

    def style_of(self, escapes: list[str]) -> str:
        return "x" if "".join(escapes).islower() else "X"

    def spell(self, character: str, style: str) -> str:
        return "".join(f"%{byte:02{style}}" for byte in character.encode(errors="surrogateescape"))


BACKSLASHES = Backslashes()
