"""A quick look for text that is shaped like words, and reads as no language."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.model.pairs import oddness_of
from mojiscope.engine.model.tables import STEPS_PER_NAT, Flags, lines_at, model

_SHORTEST_LINE, _CHEAP_PAIR, _READABLE, _OF_THE_TEXT = 8, 3.2, 0.27, 0.2
_FEWEST_SYMBOLS, _FEWEST_WORDS, _SHORTEST_WORDS, _LONGEST_WORDS = 12, 4, 2.5, 12.0
_FIGURES = re.compile(r"(?i)(?<![^ ])(?:[\d.,:;/+%$#()\[\]|=*-]+|(?:0x|U\+)?[\da-f]{2,}[,;:]?)(?![^ ])")
_SPACES = re.compile("[ \x03]+")
GLYPH_NUMBERS = re.compile("[\u0180-\u02af]{5}|[\ue000-\uf8ff]{2}")
"""No spelling has such a run, and the pairs of characters know nothing of it."""


def unreadable_lines(lines: Sequence[str]) -> list[str]:
    """Those that are mostly ASCII, with hardly a pair of letters that words have; or none, if they are few."""
    lines = [line for line in lines if len(line) >= _SHORTEST_LINE]
    if not lines:
        return []
    codes = np.frombuffer("\n".join([*lines, "\n"]).encode("ascii", "replace"), np.uint8)
    lengths = np.fromiter(map(len, lines), np.intp, len(lines)) + 1
    readable = np.add.reduceat(
        _readable_pairs()[codes[:-1], codes[1:]], lengths.cumsum() - lengths, dtype=int
    )
    found = [lines[at] for at in np.flatnonzero(readable < _READABLE * lengths).tolist()]
    if sum(map(len, found)) < _OF_THE_TEXT * lengths.sum():
        return []
    found = [line for line in found if _has_words(line)]
    is_much = sum(map(len, found)) >= _OF_THE_TEXT * lengths.sum()
    return found if is_much and _is_like_prose(found) else []


def has_unreadable_letters(text: str) -> bool:
    """Whether most of its words outside ASCII are no real words, and many are odd."""
    words = [word for word in dict.fromkeys(text.split()) if not word.isascii()]
    if len(words) < _FEWEST_WORDS:
        return False
    terms = terms_in("\n".join(words))
    real = terms.listed & (terms.lengths > 2)
    real_letters = np.bincount(lines_at(terms.starts[real], words), terms.lengths[real], len(words))
    are_real = real_letters > 0.7 * np.array([*map(len, words)])
    are_odd = (np.array(oddness_of(words, priors.FAINT)) > 0) | [
        bool(GLYPH_NUMBERS.search(word)) for word in words
    ]
    return bool(are_real.mean() < 0.35 and are_odd.mean() > 0.3)


def _has_words(line: str) -> bool:
    """Figures, hashes, base64, and columns that are padded with spaces, do not."""
    words = _SPACES.split(line.strip())
    letters = sum(map(len, words))
    is_spaced = _SHORTEST_WORDS <= letters / len(words) <= _LONGEST_WORDS and len(line) < 1.5 * letters + 2
    is_ascii = 3 * len(line.encode("ascii", "ignore")) > len(line)
    return is_spaced and is_ascii and 2 * len(_FIGURES.sub("", line.replace("\t", " "))) > len(line)


def _is_like_prose(lines: list[str]) -> bool:
    """It has an alphabet, in which no symbol is very common; and its lines have several words, which vary."""
    words = _SPACES.split(" ".join(lines))
    counts = Counter("".join(words))
    has_alphabet = len(counts) >= _FEWEST_SYMBOLS and max(counts.values()) < 0.27 * counts.total()
    return (
        has_alphabet
        and len(set(words)) >= max(_FEWEST_WORDS, 0.3 * len(words))
        and len(words) > 1.5 * len(lines)
    )


@cache
def _readable_pairs() -> Flags:
    """Of ASCII: two letters that often follow each other, in either case."""
    tables, codes = model(), np.arange(0x80)
    small = tables.glyph.take(tables.folded.take(codes))
    is_cheap = tables.pair_cost[small[:, None], small] < _CHEAP_PAIR * STEPS_PER_NAT
    is_letter, is_capital = tables.script.take(codes) > 0, tables.folded.take(codes) != codes
    changes_case = is_capital & ~is_capital[:, None]
    readable: Flags = is_cheap & is_letter & is_letter[:, None] & ~changes_case
    return readable
