"""Codes that stand for characters in a pasted text, as in the page or the program that it came from."""

import html
import re
from contextlib import suppress
from html.entities import html5

from mojiscope.engine.formats.escapes import PERCENT_CHARACTER

_CODE = re.compile(
    rf"""
      &(?: \#[0-9]{{1,7}} | \#x[0-9a-f]{{1,6}} | [a-z][a-z0-9]{{1,31}} );
    | (?: \\u[0-9a-f]{{4}} )+
    | (?: \\x[89a-f][0-9a-f] )+
    | (?: {PERCENT_CHARACTER} )+
    """,
    re.VERBOSE | re.IGNORECASE,
)


def codes_in(text: str) -> list[tuple[str, str]]:
    """Each with what it stands for."""
    return [(code, meaning) for code in _CODE.findall(text) if (meaning := _meaning(code)) != code]


def with_codes_decoded(text: str) -> str:
    return _CODE.sub(lambda code: _meaning(code[0]), text)


def _meaning(code: str) -> str:
    """The code itself, if it stands for nothing."""
    if code.startswith("&"):
        return html.unescape(code) if code[1] == "#" else html5.get(code[1:], code)
    data = bytes.fromhex(re.sub(r"\\.|%", "", code))
    if code.startswith("\\U"):  # the start of a longer code
        return code
    is_utf16 = code.startswith("\\u")
    with suppress(UnicodeDecodeError):
        return data.decode("utf-16-be" if is_utf16 else "utf-8")
    return code if is_utf16 else data.decode("latin-1")
