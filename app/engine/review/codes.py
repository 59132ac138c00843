"""Codes that stand for characters, as in a web page or in JSON, and in a text pasted from one."""

import html
import re
from html.entities import html5

from mojiscope.engine.formats.escapes import BACKSLASHES, PERCENT_CHARACTER, UNICODE_ESCAPE

_CODE = re.compile(
    rf"""
      &(?: \#[0-9]{{1,7}} | \#x[0-9a-f]{{1,6}} | [a-z][a-z0-9]{{1,31}} );
    | (?-i: {UNICODE_ESCAPE} )+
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
    if code.startswith("\\u"):
        return BACKSLASHES.unescape(code)
    data = bytes.fromhex(re.sub(r"\\.|%", "", code))
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")
