"""A quick look for text that is shaped like words, and reads as no language."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import compress, groupby
from operator import itemgetter

import numpy as np

from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.model.pairs import oddness_of
from mojiscope.engine.model.tables import STEPS_PER_NAT, Flags, code_points, lines_at, model, where

_PHONETIC, _PRIVATE = "\u0180-\u02af", "\ue000-\uf8ff"
# A pattern that starts with one class is searched several times faster than alternatives are.
GLYPH_NUMBERS = re.compile(
    f"[{_PHONETIC}{_PRIVATE}](?:(?<=[{_PHONETIC}])[{_PHONETIC}]{{4}}|(?<=[{_PRIVATE}])[{_PRIVATE}])"
)
"""No spelling has such a run, and the pairs of characters know nothing of it."""
_SHORTEST_LINE, _CHEAP_PAIR, _READABLE, _A_PARAGRAPH = 6, 4.8, 0.08, 120
_FEWEST_SYMBOLS, _FEWEST_WORDS, _SHORTEST_WORDS, _LONGEST_WORDS = 12, 4, 3.0, 11.0
_FEWEST_FOREIGN, _FOREIGN, _A_LINE, _MOST_OF_ONE_SYMBOL = 3, 0.12, 40, 0.3
# A renumbered alphabet has the same signs as figures, but in any order.
_FIGURE = re.compile(
    r"(?i)[(\[$#|.+-]*\d[\d.,:;/|=_+-]*[%*)\],.;:|]*|(\W)\1*|[|+=_:.-]+"
    r"|[<(]?(?:0x|[U\\][+xu]?)?[\da-f]{2,}[,;:>)]?"
)
_SPACES = re.compile("[ \x03]+")
_WORD = re.compile(r"[A-Za-z\x80-\x9f\xa1-\U0010ffff]{3,}")
_IN_NO_FONT = re.compile("[^\0-\xffŒœŠšŸŽžƒˆ˜–-™\u0180-\u02af\ud800-\uf8ff]")
"""A font that draws over a code page does it to Windows-1252."""


def unreadable_lines(lines: Sequence[str]) -> list[str]:
    """Those of ASCII that have hardly a word, if they are most of the text, or a paragraph of it."""
    lines = [line for line in lines if len(line) >= _SHORTEST_LINE]
    if not lines:
        return []
    text = "\n".join([*lines, "\n\n\n"])
    codes = np.frombuffer(text.encode("ascii", "replace"), np.uint8)
    pairs = _readable_pairs().take(codes[:-1].astype(np.uint16) << 7 | codes[1:])
    lengths = np.fromiter(map(len, lines), np.intp, len(lines)) + 1
    starts = lengths.cumsum() - lengths
    readable = np.add.reduceat(pairs[:-2] & pairs[1:-1] & pairs[2:], starts, dtype=np.int32)
    are_unreadable = readable < _READABLE * lengths
    half = int(starts[-1] + lengths[-1]) / 2
    least = min(_A_PARAGRAPH, half)
    if not text.isascii():
        foreign = np.add.reduceat(code_points(text) > 0x7F, starts, dtype=np.int32)
        are_unreadable &= foreign < _FOREIGN * (lengths - 1)
    if (size := int(lengths.dot(are_unreadable))) < least:
        return []
    if size < half:
        paragraphs = (~are_unreadable).cumsum()
        are_unreadable &= np.bincount(paragraphs, lengths * are_unreadable)[paragraphs] >= _A_PARAGRAPH
    flags = are_unreadable.tolist()
    for at in where(are_unreadable).tolist():
        flags[at] = _has_words(lines[at])
    found = list(compress(lines, flags))
    if _size(found) < least:
        return []
    if _size(found) >= half:
        # Where most lines are so, one that has a word by chance is too.
        return list(compress(lines, readable < 2 * _READABLE * lengths)) if _is_like_prose(found) else []
    runs = groupby(zip(flags, lines, strict=True), itemgetter(0))
    found = max(([line for _, line in run] for flag, run in runs if flag), key=_size, default=[])
    return found if _size(found) >= max(_A_PARAGRAPH, _A_LINE * len(found)) and _is_like_prose(found) else []


def has_unreadable_letters(text: str, read: Callable[[str], str], is_doubted: bool = False) -> bool:
    """Whether many of its words outside ASCII are odd and hardly any is real, as other stories `read` it.

    Where no encoding reads the bytes well, it `is_doubted` already, and less will do.
    """
    if len(_IN_NO_FONT.findall(text)) > len(text) / 100:
        return False
    if "\ufffd" in text:  # it marks a loss, and is no symbol of any table
        text = _WORD.sub(lambda word: "" if "\ufffd" in word[0] else word[0], text)
    words = [word for word in dict.fromkeys(_WORD.findall(read(text))) if not word.isascii()]
    foreign = sum(not symbol.isascii() for symbol in set("".join(words)))
    if len(words) < _FEWEST_WORDS or (foreign < _FEWEST_FOREIGN and not is_doubted):
        return False
    terms = terms_in("\n".join(words))
    real = terms.listed & (terms.lengths > 2)
    real_letters = np.bincount(lines_at(terms.starts[real], words), terms.lengths[real], len(words))
    are_real = real_letters > 0.7 * np.array([*map(len, words)])
    are_odd = (np.array(oddness_of(words)) > 0) | [bool(GLYPH_NUMBERS.search(word)) for word in words]
    return bool(are_real.mean() < 0.25 and (are_odd & ~are_real).mean() > (0.2 if is_doubted else 0.35))


def _size(lines: list[str]) -> int:
    return sum(map(len, lines))


def _has_words(line: str) -> bool:
    """Figures, hashes, base64, and columns that are padded with spaces, do not."""
    words = _SPACES.split(line.strip(" "))
    letters = sum(map(len, words))
    is_spaced = _SHORTEST_WORDS <= letters / len(words) <= _LONGEST_WORDS and len(line) < 1.4 * letters + 2
    return (
        is_spaced
        and "\t" not in line
        and 2 * sum(len(word) for word in words if not _FIGURE.fullmatch(word)) > letters
    )


def _is_like_prose(lines: list[str]) -> bool:
    """It has an alphabet, in which no symbol is very common; and its lines have several words, which vary."""
    words = _SPACES.split(" ".join(line.strip(" ") for line in lines))
    counts = Counter("".join(words))
    has_alphabet = len(counts) >= _FEWEST_SYMBOLS and max(counts.values()) < 0.27 * counts.total()
    are_varied = len(set(words)) >= max(_FEWEST_WORDS, 0.4 * len(words))
    is_formula = sum(len(word) == 1 for word in words) > _MOST_OF_ONE_SYMBOL * len(words) + 1
    return has_alphabet and are_varied and not is_formula and len(words) > 1.5 * len(lines)


@cache
def _readable_pairs() -> Flags:
    """Of ASCII: two letters that often follow each other, in either case. `?` stands for any other letter."""
    tables, codes = model(), np.arange(0x80)
    small = tables.glyph.take(tables.folded.take(codes))
    is_cheap = tables.pair_cost[small[:, None], small] < _CHEAP_PAIR * STEPS_PER_NAT
    is_letter = tables.script.take(codes) > 0
    is_small = is_letter & (tables.folded.take(codes) == codes)
    readable: Flags = is_cheap & is_letter & is_letter[:, None] & (is_small | ~is_small[:, None])
    readable[ord("?"), is_small] = readable[is_small, ord("?")] = True
    return readable
