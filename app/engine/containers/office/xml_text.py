"""Text and attributes, as XML spells them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache

from mojiscope.engine.containers.container import ContainerError
from mojiscope.engine.formats.escapes import NOT_IN_XML
from mojiscope.engine.messages import containers as say

TAG_REST = r"""(?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+')*+"""
"""From a tag's name to just before its `>` or `/>`."""
_ATTRIBUTE = re.compile(r"""(?<=\s)([\w:.-]++)\s*=\s*(?:"([^"<]*)"|'([^'<]*)')""")
_ESCAPE = re.compile(r"(&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|\w+);|<!\[CDATA\[.*?\]\]>|\r\n?)", re.DOTALL)
_NAMED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_IN_ATTRIBUTES = _IN_TEXT | str.maketrans({'"': "&quot;", "'": "&apos;", "\n": "&#10;", "\t": "&#9;"})
# Excel's own way to hold what XML cannot.
_EXCEL_CODE = r"x(?![dD][89a-fA-F])[0-9a-fA-F]{4}_"
_EXCEL_ESCAPE = re.compile(f"_{_EXCEL_CODE}")
_EXCEL_SIGN = re.compile(f"_{_EXCEL_CODE}|.", re.DOTALL)
_NEEDS_EXCEL_ESCAPE = re.compile(f"{NOT_IN_XML.pattern}|\r|_(?={_EXCEL_CODE})")


def unescaped(raw: str, is_excel: bool = False) -> str:
    text = raw
    if "&" in raw or "<" in raw or "\r" in raw:
        text = _ESCAPE.sub(lambda escape: _meaning(escape[0]), raw)
    if is_excel and "_x" in text:
        text = _EXCEL_ESCAPE.sub(lambda code: chr(int(code[0][2:6], 16)), text)
    return text


def escaped(text: str, is_excel: bool = False, in_attribute: bool = False) -> str:
    if is_excel:
        text = _for_excel(text)
    if control := NOT_IN_XML.search(text):
        raise ContainerError(say.NOT_FOR_XML(code=f"U+{ord(control[0]):04X}"))
    return text.translate(_IN_ATTRIBUTES if in_attribute else _IN_TEXT)


def spelled_like(raw: str, text: str, in_attribute: bool = False) -> str:
    """`text` for Excel, with those of its own escapes that `raw` had for signs that need none.

    Some programs know nothing of them, and mean `_x0041_` as it stands.
    """
    spellings = defaultdict(list)
    for sign in _EXCEL_SIGN.findall(unescaped(raw)):
        spellings[unescaped(sign, True) if len(sign) > 1 else sign].append(sign)
    kept = {
        sign: iter(own)
        for sign, own in spellings.items()
        if sign != "_" and max(map(len, own)) > 1 and len(own) == text.count(sign)
    }

    def respell(sign: re.Match[str]) -> str:
        return next(kept[sign[0]], sign[0]) if sign[0] in kept else sign[0]

    return escaped(_EXCEL_SIGN.sub(respell, _for_excel(text)), in_attribute=in_attribute)


def attributes(tag: str, is_excel: bool = False) -> dict[str, str]:
    return {name: unescaped(double or single, is_excel) for name, double, single in _ATTRIBUTE.findall(tag)}


def attribute_spans(xml: str, tag: tuple[int, int]) -> Iterator[tuple[str, tuple[int, int]]]:
    """The name of each, and where its value is."""
    return ((found[1], found.span(found.lastindex or 2)) for found in _ATTRIBUTE.finditer(xml, *tag))


def with_attributes(tag: str, change: Callable[[str, str], str], is_excel: bool = False) -> str:
    """`change` gets each name and value, and gives the new value."""

    def rewrite(found: re.Match[str]) -> str:
        old = unescaped(found[2] or found[3] or "", is_excel)
        new = change(found[1], old)
        return found[0] if new == old else f'{found[1]}="{escaped(new, is_excel, True)}"'

    return _ATTRIBUTE.sub(rewrite, tag)


def with_attribute(tag: str, name: str, value: object, is_excel: bool = False) -> str:
    """If it has one of that name."""
    return with_attributes(tag, lambda own, old: str(value) if own == name else old, is_excel)


def _for_excel(text: str) -> str:
    return _NEEDS_EXCEL_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


@lru_cache(maxsize=1 << 14)
def _meaning(escape: str) -> str:
    if escape.startswith("&#"):
        code = int(escape[3:-1], 16) if escape[2] == "x" else int(escape[2:-1])
        return chr(code) if code < 0xD800 or 0xE000 <= code < 0x110000 else "\ufffd"
    if escape.startswith("&"):
        return _NAMED.get(escape[1:-1], escape)
    return "\n" if escape.startswith("\r") else escape.removeprefix("<![CDATA[").removesuffix("]]>")
