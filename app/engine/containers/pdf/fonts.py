"""What a font's glyphs stand for, as far as the PDF says."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

GAP = "\0"
"""In a run of glyphs, a space that was left rather than drawn."""
_SUBSET = re.compile(r"\A[A-Z]{6}\+")
_SYMBOLS = re.compile(
    r"(?i)symbol|dingbat|w[ie][nb]g?dings|math|awesome|^(?:cm(?:b?sy|ex|mi)|ms[ab]m|eu[fs]m|[tp]x(?:sy|ex|mi)|rsfs|xy)"
)
_LAYOUT = (0, 9, 10, 13, 32)
_PRINTED = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x150)]
_MOST_UNKNOWN, _SHORTEST_WORD, _DENSE = 0.2, 4, 0.8


class Glyph(NamedTuple):
    number: int
    text: str | None
    width: float
    """As a share of the font's size."""


class Font:
    """A run of its glyphs is a string with one character to each, which keeps a long document small."""

    def __init__(self, name: str, has_two_bytes: bool) -> None:
        self.name, self._has_two_bytes = _SUBSET.sub("", name), has_two_bytes
        self.runs: list[str] = []
        self._marks: dict[Glyph, str] = {}

    def mark_of(self, glyph: Glyph) -> str:
        return self._marks.setdefault(glyph, chr(len(self._marks) + 1))

    @property
    def has_words(self) -> bool:
        """Bullets and the signs of formulas are in no language, and are not judged."""
        is_long = (len(word) >= _SHORTEST_WORD for run in self.runs for word in run.split(GAP))
        return not _SYMBOLS.search(self.name) and any(is_long)

    @property
    def is_numbered(self) -> bool:
        """Where many glyphs have no text, that of the others is only a default, and false."""
        return self.unknown_count() > _MOST_UNKNOWN * sum(map(len, self.runs))

    def unknown_count(self) -> int:
        counts = Counter("".join(self.runs))
        return sum(counts[mark] for glyph, mark in self._marks.items() if glyph.text is None)

    def texts(self) -> list[str]:
        """Of each run."""
        if not self.has_words:
            table = {
                mark: "\ufffd" if glyph.text is None else glyph.text for glyph, mark in self._marks.items()
            }
        elif self.is_numbered:
            table = self._numbers()
        else:
            table = {
                mark: _character(glyph.number) if glyph.text is None else glyph.text
                for glyph, mark in self._marks.items()
            }
        translation = str.maketrans(table | {GAP: " "})
        return [re.sub("  +", " ", run.translate(translation)) for run in self.runs]

    def _numbers(self) -> dict[str, str]:
        """The numbers of a whole font may be a fixed step from the letters, and are kept.

        A subset's were given out in the order of first use, so any printed character will do.
        """
        space, numbers = self._space(), {glyph.number for glyph in self._marks}
        has_few_gaps = max(numbers) < min(len(_PRINTED), len(numbers) / _DENSE)
        keeps_numbers = self._has_two_bytes and not has_few_gaps

        def text_of(number: int) -> str:
            if number == space:
                return " "
            return _character(number) if keeps_numbers else chr(_PRINTED[number])

        return {mark: text_of(glyph.number) for glyph, mark in self._marks.items()}

    def _space(self) -> int | None:
        """The common, narrow glyph that cuts the text most evenly, unless gaps do that already."""
        text = GAP.join(self.runs)
        counts, usual = Counter(text), median(glyph.width for glyph in self._marks)
        words = text.split(GAP)
        narrow = [
            (_unevenness(text.replace(mark, GAP).split(GAP)), glyph.number)
            for glyph, mark in self._marks.items()
            if glyph.width <= usual and counts[mark] > len(text) / 25
        ]
        return min(narrow)[-1] if narrow and _unevenness(words) > 11 else None


def _unevenness(words: Sequence[str]) -> float:
    """How long the word is that a glyph is in, on average."""
    return sum(len(word) ** 2 for word in words) / max(1, sum(map(len, words)))


def _character(number: int) -> str:
    if number in _LAYOUT:
        return chr(0x2400 + number)  # its picture, since it must not end a line or a word
    return chr(number + 0xF0000 if number >= 0xD800 else number)
