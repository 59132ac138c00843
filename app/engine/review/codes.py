"""Codes that stand for characters, as in a web page or in JSON, and in a text pasted from one."""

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


def legible(text: str) -> str:
    """With letters for their codes. Those of signs stay, and so does one whose backslash is escaped."""

    def shown(code: re.Match[str]) -> str:
        meaning, ahead = _meaning(code[0]), text[: code.start()]
        is_escaped = (len(ahead) - len(ahead.rstrip("\\"))) % 2
        return code[0] if is_escaped or any(map(str.isascii, meaning)) else meaning

    return _CODE.sub(shown, text)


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
