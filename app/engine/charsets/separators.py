"""The ASCII characters that end a line, a field and a word.

None is ever the second byte of an East Asian character, so bytes can be cut at them before their
encoding is known. That rules out the bar and the question mark.
"""

import re
from functools import cache
from itertools import filterfalse

LINE_ENDS = "\r\n"
FIELD_ENDS = '\t,;"<>'
WORD_ENDS = "".join(map(chr, range(0x30))) + ":;<=>"
"""These include the others."""

LINE = re.compile(f"[^{LINE_ENDS}]+")
LINE_END = re.compile("\r\n?|\n")
PHRASE_END = re.compile(f"(?!, )[{LINE_ENDS}{FIELD_ENDS}]")
"""Ends a field, unless it is a comma in prose."""


def foreign_words(text: str, ends: str = WORD_ENDS + "|") -> list[str]:
    """The distinct words with something outside ASCII, as they first come. A BOM ends one too."""
    # Bytes are cut several times faster than text is.
    data = text.replace("\ufeff", " ").encode(errors="surrogatepass").translate(_to_spaces(ends))
    words = dict.fromkeys(filterfalse(bytes.isascii, data.split()))
    return b" ".join(words).decode(errors="surrogatepass").split(" ") if words else []


@cache
def _to_spaces(signs: str) -> bytes:
    return bytes.maketrans(signs.encode(), b" " * len(signs))
