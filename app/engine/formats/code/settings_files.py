"""YAML, TOML and INI. Their keys and quoted strings are values, and all else is repaired as plain text."""

import re
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from mojiscope.engine.formats.escapes import OPAQUE, Backslashes, Bare, Escaping, Table
from mojiscope.engine.formats.scopes import Scopes
from mojiscope.engine.formats.syntax import KEYS, LOOSE, PAGE, Field, Group, Page, ScopedKey, Syntax
from mojiscope.engine.messages import formats as say

_FLAGS = re.ASCII | re.DOTALL
_BOM = r"""(?:[^\x00-\x7f]++(?=[#;\["']|-[ -]))?+"""
"""Garbled or not, it is no part of a key."""
_ESCAPED_LETTER = re.compile(rb"\\(?:x[89a-fA-F]|[UN_])|\xc2\x85  ")
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "N": "\x85", "_": "\xa0"} | {sign: sign for sign in '"\\/ '}

_Scan = Iterator[Field | int]


class _Escapes(Escaping):
    """YAML's, which TOML's are among. A backslash that starts no escape stands for itself."""

    pattern = re.compile(
        r"(\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}"
        r'|\r?\n[ \t]*|[0abtnvfre "/\\N_LP]))'
    )
    required: Mapping[str, str] = Backslashes.required

    def read(self, escape: str) -> str:
        if escape[1] in "xuU":
            code = int(escape[2:], 16)
            return OPAQUE if 0xD800 <= code < 0xE000 else chr(code)
        return "" if escape[1] in "\r\n" else _LETTERS.get(escape[1], OPAQUE)

    def is_reusable(self, escape: str) -> bool:
        return self.meanings[escape] != OPAQUE

    def style_of(self, escapes: list[str]) -> str:
        """The case of their digits, and then a 2 if some have only two."""
        case = "x" if re.search("[a-f]", "".join(escapes)) else "X"
        return f"{case}2" if any(escape[1] == "x" for escape in escapes) else case

    def spell(self, character: str, style: str) -> str:
        code = ord(character)
        if code < 0x100 and "2" in style:
            letter, width = "x", 2
        else:
            letter, width = ("U", 8) if code > 0xFFFF else ("u", 4)
        return f"\\{letter}{code:0{width}{style[0]}}"


class _SingleQuoted(Table):
    """YAML 1.1 takes U+0085, the garbled half of Å, for a line end, so its writers indent what follows."""

    def __init__(self) -> None:
        super().__init__({"''": "'"})
        self.pattern = re.compile("(''|\x85 {2,})")

    def read(self, escape: str) -> str:
        return escape[0]


_ESCAPES = _Escapes()
_ESCAPINGS: dict[str, Escaping] = {
    "double": _ESCAPES,
    "long_double": _ESCAPES,
    "single": _SingleQuoted(),
    "literal": Bare("'\n"),
    "bare": Escaping(),
}
"""By the name of a pattern's group."""


@dataclass(frozen=True)
class _Settings(Syntax):
    suffixes: ClassVar[tuple[str, ...]]
    # Where a whole file in Shift_JIS was misread, half of a character may seem to escape a string's end.
    contradiction: ClassVar[re.Pattern[str] | None] = re.compile(r'\\(?<=[^\x00-\x7f]\\)"[ ,\]}]*\r?$', re.M)

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        return cls() if suffix in cls.suffixes else None

    def hides_text(self, blocks: Iterable[bytes]) -> bool:
        return any(map(_ESCAPED_LETTER.search, blocks))

    def scan(self, text: str, scopes: Scopes) -> _Scan:
        """Its fields, and the places where a page may end."""
        raise NotImplementedError

    def cuts(self, text: str, state: Any) -> Iterator[tuple[int, Any]]:
        """Only the line after an entry shows that it has ended."""
        done = last = 0
        for end in self.scan(text, Scopes()):
            if isinstance(end, int):
                if last - done >= PAGE // 2:
                    yield (done := last), None
                last = end

    def fields(self, page: Page) -> Iterator[Field]:
        return self._fields(page, Scopes())

    def scoped_keys(self, page: Page, scopes: Scopes) -> Iterator[ScopedKey]:
        for start, end, group, (escaping,) in self._fields(page, scopes):
            if group == KEYS:
                yield scopes.current, start, escaping.unescape(page.text[start:end])

    def may_be_key(self, group: Group) -> bool:
        return group == KEYS

    def name_of(self, group: Group) -> str:
        return say.IN_KEYS() if group == KEYS else say.ELSEWHERE()

    def _fields(self, page: Page, scopes: Scopes) -> Iterator[Field]:
        for found in self.scan(page.text, scopes):
            if isinstance(found, Field):
                raw = page.text[found.start : found.end]
                if "\\" in raw or not self.skips(raw):
                    yield found


def _field(token: re.Match[str], group: Group) -> Iterator[Field]:
    """Nothing, if the token is no string or key."""
    for name in _ESCAPINGS.keys() & token.re.groupindex:
        if token[name] is not None:
            yield Field(*token.span(name), group, (_ESCAPINGS[name],))


def _follow_braces(token: re.Match[str], scopes: Scopes) -> None:
    if token[0] == "{":
        scopes.open()
    elif token[0] == "}":
        scopes.close()


_INI_LINE = re.compile(
    rf"{_BOM}[ \t]*+(?:(?P<section>\[)|(?![#;]))(?P<bare>(?(section)[^\]\n]++|(?:[ \t]*+[^\s=:])++))"
    r"(?(section)\]|[ \t]*+[=:])",
    _FLAGS,
)
_LINE = re.compile(r"[^\n]++\n?|\n")


@dataclass(frozen=True)
class Ini(_Settings):
    suffixes = (".ini", ".cfg")
    contradiction = None

    def scan(self, text: str, scopes: Scopes) -> _Scan:
        for line in _LINE.finditer(text):
            if entry := _INI_LINE.match(text, *line.span()):
                scopes.go_to(0 if entry["section"] else 1)
                yield from _field(entry, KEYS)
            if line[0].endswith("\n"):
                yield line.end()

    def as_compared(self, scope: Any, key: Sequence[str]) -> str:
        """Most of its readers mind no letter case."""
        return "".join(key).lower()


_TOML_TOKEN = re.compile(
    rf"(?P<header>^{_BOM}[ \t]*+\[(?=[^\n,=]*\][ \t]*+(?:#|\r?$)))|#[^\n]*+|[{{}}\n]"
    r'|"""(?P<long_double>(?:[^"\\]++|\\.|"(?!""(?!")))*+)(?:"""|\\?\Z)'
    r"|'''.*?(?:'{3,5}|\Z)"
    r"""|(?:"(?P<double>(?:[^"\\\n]++|\\[^\n])*+)"?+|'(?P<literal>[^'\n]*+)'"""
    r"|(?P<bare>(?:[\w-]|[^\x00-\x7f])++))(?P<is_key>(?=[ \t]*+[=.]))?",
    _FLAGS | re.MULTILINE,
)


@dataclass(frozen=True)
class Toml(_Settings):
    suffixes = (".toml",)

    def scan(self, text: str, scopes: Scopes) -> _Scan:
        """The parts of a dotted key count as keys of its table, and those of a header as the file's."""
        in_header = False
        for token in _TOML_TOKEN.finditer(text):
            _follow_braces(token, scopes)
            if token["header"]:
                in_header = True
                scopes.close_beyond(0)
            elif token[0] == "\n":
                if in_header:
                    scopes.open()
                in_header = False
                yield token.end()
            elif in_header or token["is_key"] is not None:
                yield from _field(token, KEYS)
            elif not token["bare"]:
                yield from _field(token, LOOSE)


_QUOTED = r""""(?P<double>(?:[^"\\]++|\\.)*+)"|'(?P<single>(?:[^']++|'')*+)'"""
_TAGS = r"(?:[&!]\S*+[ \t]*+)*+"
_YAML_START = re.compile(
    rf"{_BOM}(?P<document>---(?!\S))?(?P<indent> *+)(?P<dashes>(?:[-?:](?!\S) *+)*+)", _FLAGS
)
_YAML_KEY = re.compile(
    rf"""{_TAGS}(?:{_QUOTED}|(?P<bare>(?![\[{{"'#|>])(?:[ \t]*+(?:[^\s:#]|:(?=\S)|(?<=\S)#))++))"""
    r"[ \t]*+:(?!\S)",
    _FLAGS,
)
_YAML_VALUE = re.compile(
    rf"""[ \t]*+{_TAGS}(?:{_QUOTED}|(?=(?P<flow>[\[{{])|(?P<endless>["'])|(?P<plain>[^\s#])))?""", _FLAGS
)
_IN_FLOW = re.compile(
    rf"""[\[\]{{}}]|#[^\n]*+|(?:{_QUOTED}"""
    r"""|(?P<bare>(?![\s"'])(?:[ \t]*+(?:[^\s,:#\[\]{}]|:(?=\S)|(?<=\S)#))++))"""
    r"(?P<is_key>[ \t]*+:)?",
    _FLAGS,
)
_NEXT_LINE = re.compile(r"\n( *+)([^\n]*+)")


@dataclass(frozen=True)
class Yaml(_Settings):
    suffixes = (".yaml", ".yml")

    def scan(self, text: str, scopes: Scopes) -> _Scan:
        place = 0
        while place < len(text) and (start := _YAML_START.match(text, place)):
            column = start.end() - start.start("indent")
            if start["document"] or start["dashes"]:
                scopes.close_beyond(0 if start["document"] else len(start["indent"]) + 1)
            if key := _YAML_KEY.match(text, start.end()):
                scopes.go_to(column + 1)
                yield from _field(key, KEYS)
            else:  # what goes on with this value is indented more than its dash
                column = len(start["indent"]) + len(start["dashes"].rstrip()) - 1
            value = _YAML_VALUE.match(text, (key or start).end())
            if not value or value["endless"]:
                return
            yield from _field(value, LOOSE)
            place = (yield from _flow(text, value.end(), scopes)) if value["flow"] else value.end()
            if (place := text.find("\n", place)) < 0:
                return
            place = 1 + (_end_of_block(text, place, max(column, 0)) if value["plain"] else place)
            if place <= len(text):
                yield place


def _end_of_block(text: str, line_end: int, column: int) -> int:
    """Of the lines that are blank, or indented beyond `column`. Quotes in them are only text."""
    while (line := _NEXT_LINE.match(text, line_end)) and (len(line[1]) > column or not line[2].strip()):
        line_end = line.end()
    return line_end


def _flow(text: str, place: int, scopes: Scopes) -> Generator[Field, None, int]:
    """The fields of a list or a mapping in brackets, and then its end."""
    depth = 0
    for token in _IN_FLOW.finditer(text, place):
        _follow_braces(token, scopes)
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if not depth:
            return token.end()
        if token["is_key"] or not token["bare"]:
            yield from _field(token, KEYS if token["is_key"] else LOOSE)
    return len(text)
