"""From the order in which Devanagari and Bengali are drawn to the order in which Unicode stores them."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

REPH = "\ufdd0"
"""The r that is drawn above the end of its syllable, and stored first."""


@dataclass(frozen=True)
class Script:
    letters: str
    """A range, as in a pattern."""
    ra: str
    virama: str
    nukta: str
    drawn_first: str
    """The vowel signs that stand to the left of their consonant."""
    signs: str
    """All but the nukta, in the order in which they are stored."""
    joined: dict[str, str]
    """Letters that are drawn in pieces. An earlier one may be a piece of a later one."""

    def in_order(self, glyphs: str) -> str:
        text = self._syllable.sub(self._stored, self._whole(glyphs))
        return unicodedata.normalize("NFC", self._whole(text).replace(REPH, self.ra + self.virama))

    def _whole(self, text: str) -> str:
        for pieces, letter in self.joined.items():
            text = text.replace(pieces, letter)
        return text

    def _stored(self, syllable: re.Match[str]) -> str:
        rest = (syllable["before"] or "") + syllable["after"]
        cluster = "".join(re.findall(f"{self.virama}.|{self.nukta}", rest))
        # A sign that was struck twice shows once.
        signs = "".join(sign for sign in self.signs if sign in rest)
        return (REPH if REPH in rest else "") + syllable["letter"] + cluster + signs

    @cached_property
    def _syllable(self) -> re.Pattern[str]:
        after = "".join(sign for sign in self.signs if sign not in self.drawn_first) + self.nukta + REPH
        return re.compile(
            f"(?P<before>[{self.drawn_first}][{after}]{{0,2}})?(?P<letter>[{self.letters}])"
            f"(?P<after>(?:[{after}]|{self.virama}[{self.letters}])*)"
        )
