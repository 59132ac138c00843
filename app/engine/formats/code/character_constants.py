"""C and its kin, where `'ä'` is one `char` only while the letter is one byte."""

import re
from collections.abc import Iterator

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.formats.format import Copy, Correction, FalseLabelError, Format
from mojiscope.engine.messages import formats as say

_SUFFIXES = ".c .h .cc .cpp .cxx .hpp .ino .y .l"
_TOKEN = re.compile(
    r"""/\*.*?(?:\*/|\Z)|//[^\r\n]*+|"(?:[^"\\\r\n]++|\\.)*+"?+"""
    r"""|(?<![LuU])'(?P<letter>[^\x00-\x7f])'|'(?:\\.|[^'])'""",
    re.DOTALL,
)


class CharacterConstants(Format):
    """Compilers take a constant of several bytes with only a warning, and it then equals no `char`."""

    def recognises(self, head: str, suffix: str) -> bool:
        return suffix in _SUFFIXES.split()

    def corrections(self, copy: Copy) -> Iterator[Correction]:
        olds = [ENCODINGS[label] for label in copy.original_encodings[:1] if label in ENCODINGS]
        for token in _TOKEN.finditer("".join(copy.texts())) if copy.changes_encoding else ():
            letter = token["letter"]
            was_one_byte = letter and any(len(old.encode_what_fits(letter)) == 1 for old in olds)
            if was_one_byte and len(copy.target.encode_what_fits(letter)) > copy.target.unit:
                raise FalseLabelError(copy.place_of(token.start()), say.CHARACTER_CONSTANT(constant=token[0]))
        return iter(())
