"""The character references of HTML and XML."""

import html
import re
import sys
from collections.abc import Collection, Mapping
from html.entities import codepoint2name, html5

from mojiscope.engine.formats.escapes.escaping import OPAQUE, Escaping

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
        if self._has_names and any(escape[1] != "#" for escape in escapes):
            return "name"
        digits = "".join(escape[3:] for escape in escapes if escape[2] in "xX" and escape[1] == "#")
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
        old_name = f"(?:{_WITHOUT_SEMICOLON})" + ("(?![=A-Za-z0-9])" if in_tag else "")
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
