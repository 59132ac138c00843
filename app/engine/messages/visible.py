"""Visible stand-ins for characters that would hide, or act on whatever shows them."""

import re

HIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")
NEEDS_STAND_IN = re.compile(f"{HIDDEN.pattern}|[\xa0\xad\u200b\u200e\u200f\u202f\ufffd]")
_SIGNS = {"\n": "↵", "\t": "→", "\xa0": "␣", "\u202f": "␣", "\ufeff": "‹BOM›", "\ufffd": "\ufffd"}


def escaped(text: object) -> str:
    """Controls become `\\x1b`, and so do the bytes of a file name that is not valid Unicode."""
    return HIDDEN.sub(_escape, str(text))


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:
        code -= 0xDC00
    return {9: "\\t", 10: "\\n", 13: "\\r"}.get(code) or (
        f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"
    )


def stand_in(character: str) -> str:
    """How a viewer draws a character that matches `NEEDS_STAND_IN`."""
    if "\ud800" <= character <= "\udfff":
        return "\ufffd"
    return _SIGNS.get(character) or f"‹{ord(character):02X}›"


def with_signs(text: str) -> str:
    return NEEDS_STAND_IN.sub(lambda match: stand_in(match[0]), text)
