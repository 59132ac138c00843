"""The distinct values of a column, and their distinct words.

The decision sees nothing else, so neither the order of the rows nor how often they come can change it.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import filterfalse, takewhile
from typing import NamedTuple
from zlib import crc32

import numpy as np

from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.charsets.separators import PHRASE_END, WORD_ENDS, foreign_words
from mojiscope.engine.model.tables import code_points, distinct, lines_at, where

_TAKEN_WHOLE, _MOST_MARKED, _START = 1 << 20, 1 << 18, 6000
"""In characters."""
_PIECE = re.compile(r"[^\r\n]{1,2000}(?:[ ,;\t]|$)|[^\r\n]{1,4000}", re.MULTILINE)
_LONGEST_VALUE = 4000
_MARK = re.compile(r"\?(?![\w.\[\]-]*=)|\$[@B]|\x1b\(I")
"""ASCII that may stand for a lost letter, or for ISO-2022-JP."""
_BEFORE, _AFTER, _LONGEST_WORD = 30, 50, 400
"""Each garbling more than doubles a word, and a Chinese sentence is one word."""
_ASCII = bytes(range(0x80)).decode()
_LINE, _PAIR_BITS = 100, 20


class Phrase(NamedTuple):
    """A word with its neighbours in the same field."""

    text: str
    before: str
    """The rest of its line."""
    after: str


class Vocabulary:
    """Add all the values first, and then ask."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        self._values: set[str] = set()
        self._marked: set[str] = set()
        self.size = self._marked_size = 0
        self._start: list[str] = []
        self._start_size = 0
        self.examples: set[str] = set()
        """Values whose place in the file shows that their damage is meant."""
        self.add(values)

    def add(self, values: Iterable[str]) -> None:
        values = self._noting_start(list(values)) - self._values
        new = list(filterfalse(str.isascii, values))
        if self._marked_size < _MOST_MARKED:
            marked = set(filter(_MARK.search, filter(str.isascii, values))) - self._marked
            self._marked |= marked
            self._marked_size += sum(map(len, marked))
        if max(map(len, new), default=0) > _LONGEST_VALUE:
            new = [piece for value in new for piece in _PIECE.findall(value) if not piece.isascii()]
        if self.size > _TAKEN_WHOLE:
            new = self._with_new_pairs(sorted(new))
        self._values.update(new)
        self.size += sum(map(len, new))

    def update(self, other: "Vocabulary") -> None:
        self.add([*other._start, *other._values, *other._marked])
        self.examples |= other.examples

    def __len__(self) -> int:
        return len(self._values)

    @property
    def wants_ascii(self) -> bool:
        return self._start_size < _START

    @cached_property
    def sample(self) -> list[str]:
        """The first lines, ASCII too, and some that are not. Only a guessed table depends on their order."""
        return [*dict.fromkeys("\n".join([*self._start, self.text[:_START]]).split("\n"))]

    @cached_property
    def text(self) -> str:
        """The values with something outside ASCII, one to a line."""
        return "\n".join(sorted(self._values))

    @cached_property
    def has_undecodable(self) -> bool:
        return has_undecodable(self.text)

    @cached_property
    def marked_text(self) -> str:
        """The others that may hide a letter."""
        return "\n".join(sorted(self._marked))

    @cached_property
    def words(self) -> list[str]:
        """Those with something outside ASCII, as they first come. A bar may be half a letter, so stays."""
        return foreign_words(self.text, WORD_ENDS)

    def typical_words(self, count: int) -> list[str]:
        """A fair sample, chosen by hash."""
        return self._by_hash[:count]

    @cached_property
    def _by_hash(self) -> list[str]:
        return sorted(self.words, key=lambda word: crc32(word.encode(errors="surrogatepass")))

    def phrases_around(self, words: Iterable[str]) -> list[Phrase]:
        """One phrase may serve several words."""
        phrases: list[Phrase] = []
        covered = 0
        for start, end in sorted(map(self._span_of, words)):
            if start >= covered:
                phrase, covered = self._phrase_at(start, end, covered)
                phrases.append(phrase)
        return phrases

    def _noting_start(self, values: list[str]) -> set[str]:
        for value in takewhile(lambda _: self.wants_ascii, values):
            self._start.append(value[:_START])
            self._start_size += len(value) + 1
        return set(values)

    def _span_of(self, word: str) -> tuple[int, int]:
        """Where it first stands as a word of its own. Of a very long one, a stretch that is not all ASCII."""
        text, edges = self.text, WORD_ENDS + "\ufeff"
        start = text.find(word)
        while not (
            text[start - 1 : start] in edges and text[start + len(word) : start + len(word) + 1] in edges
        ):
            start = text.find(word, start + 1)
        end = start + len(word)
        if len(word) > _LONGEST_WORD:
            start += max(0, len(word) - len(word.lstrip(_ASCII)) - _BEFORE)
        return start, min(end, start + _LONGEST_WORD)

    def _phrase_at(self, start: int, end: int, earliest: int) -> tuple[Phrase, int]:
        """It ends with its field, or at a space. Returns its end too."""
        text = self.text
        reach = max(earliest, start - _BEFORE)
        field_starts = [found.end() for found in PHRASE_END.finditer(text, reach, start + 1)]
        first_space = text.find(" ", reach, start)
        if field_starts or not reach:
            start = max([0, *field_starts])
        elif first_space >= 0:
            start = first_space + 1
        if field_end := PHRASE_END.search(text, end, end + _AFTER):
            end = field_end.start()
        else:
            end = len(text) if end + _AFTER >= len(text) else max(end, text.rfind(" ", end, end + _AFTER))
        before = text[max(0, start - _LINE) : start].rpartition("\n")[2]
        return Phrase(text[start:end], before, text[end : end + _LINE].partition("\n")[0]), end

    def _with_new_pairs(self, values: list[str]) -> list[str]:
        """Past its size it takes only values that show something new: a character after a new neighbour."""
        if not values:
            return values
        places, pairs = _pairs_in("\n".join(values))
        new = where(~self._seen_pairs[pairs])
        self._seen_pairs[pairs] = True
        firsts = new[np.unique(pairs[new], return_index=True)[1]]
        return [values[at] for at in distinct(lines_at(places[firsts], values)).tolist() if at < len(values)]

    @cached_property
    def _seen_pairs(self) -> np.typing.NDArray[np.bool_]:
        seen = np.zeros(1 << _PAIR_BITS, np.bool_)
        seen[_pairs_in("\n".join(self._values))[1]] = True
        return seen


def _pairs_in(text: str) -> tuple[np.typing.NDArray[np.intp], np.typing.NDArray[np.uint32]]:
    """Where each pair outside ASCII ends, and its hash. All East Asian neighbours count as one."""
    codes = code_points(f"\n{text}\n")
    places = where((codes[:-1] | codes[1:]) > 0x7F)
    firsts = codes[places]
    firsts[(firsts > 0x3000) & (firsts < 0xD800)] = 0x3000
    keys = (firsts * np.uint32(0x20011) + codes[places + 1]) * np.uint32(0x9E3779B1)
    return places, keys >> np.uint32(32 - _PAIR_BITS)
