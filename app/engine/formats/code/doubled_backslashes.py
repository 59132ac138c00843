"""Programs in Shift_JIS, Big5 or GBK, for a compiler that reads bytes.

The second byte of 表 is a backslash to it, so the writer has added another. In a copy that is one too many.
So it is where such text was misread, and then written as a string with escapes.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Encoding, Kind
from mojiscope.engine.formats.format import Copy, Correction, FalseLabelError, Format
from mojiscope.engine.messages import formats as say

_C, _SCRIPTS = ".c .h .cc .cpp .cxx .hpp .m .y .l", ".pl .pm .cgi .php .inc .awk .lua"
_DECODING = ".js .java"
_LETTER = re.compile(r"([^\x00-\x7f])(\\*+)(?=(.?))", re.DOTALL)
_COMMENT = re.compile(
    r"""(?:"(?:[^"\\]++|\\.)*+"|'[^']*+'|[^"'/#]++|/(?![/*])|(?<=\S)#|#(?=[a-z]))*+(?=/[/*]|#)"""
)


class _Place(NamedTuple):
    """The place after a letter whose second byte is a backslash."""

    start: int
    has_backslash: bool
    is_proof: bool
    """Whether the backslash could mean nothing else."""
    needs_one: bool
    """Whether it is in a string, where the compiler would miss an added backslash."""


class DoubledBackslashes(Format):
    def __init__(self, reads_bytes: bool) -> None:
        """A compiler that decodes its source needs none, so there only misread text has them."""
        self._reads_bytes = reads_bytes

    def recognises(self, head: str, suffix: str) -> bool:
        suffixes = f"{_C} {_SCRIPTS}" if self._reads_bytes else _DECODING
        return suffix in suffixes.split() and not head.isascii()

    def corrections(self, copy: Copy) -> Iterator[Correction]:
        own = copy.original_encodings[:1] if self._reads_bytes and copy.changes_encoding else ()
        labels = [*own, *copy.misread_from]
        olds = (ENCODINGS[label] for label in labels if label in ENCODINGS and label != copy.target.label)
        if not (old := next((old for old in olds if old.kind is Kind.MULTI_BYTE), None)):
            return
        places = [place for start, text in copy.pages() for place in _places(text, start, old)]
        if not any(place.is_proof for place in places):
            return
        if bare := next((place for place in places if place.needs_one and not place.has_backslash), None):
            raise FalseLabelError(copy.place_of(bare.start), say.SOME_BACKSLASHES_DOUBLED())
        told = say.BACKSLASHES_DROPPED(encoding=old.short_name)
        yield from (
            Correction(place.start, place.start + 1, "", told) for place in places if place.has_backslash
        )


def _places(text: str, start: int, old: Encoding) -> Iterator[_Place]:
    for line in re.finditer("[^\r\n]+", text):
        letters = [
            found for found in _LETTER.finditer(line[0]) if old.encode_what_fits(found[1]).endswith(b"\\")
        ]
        code = _code_of(line[0]) if letters else ""
        unescaped = re.sub(r"\\.", "", code)
        left_open = [quote for quote in "\"'" if unescaped.count(quote) % 2]
        for letter in letters:
            _, backslashes, following = letter.groups()
            is_code = letter.start() < len(code)
            is_stray = len(backslashes) % 2 == 1 and (following in left_open or not following.isascii())
            in_string = code.count('"', 0, letter.start()) % 2 == 1
            place = start + line.start() + letter.end(1)
            yield _Place(place, bool(backslashes), is_code and is_stray, is_code and in_string)


def _code_of(line: str) -> str:
    """Less its comment. One that began on an earlier line is known by its stars."""
    if line.lstrip().startswith("* "):
        return ""
    found = _COMMENT.match(line)
    return found[0] if found else line
