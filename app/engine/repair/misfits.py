"""Finds the places in a text that do not read well, quickly enough for a whole file."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mojiscope.engine.charsets.encoding import foreign_count
from mojiscope.engine.charsets.separators import FIELD_ENDS, LINE_ENDS
from mojiscope.engine.model.lexicon import Terms, terms_in
from mojiscope.engine.model.pairs import oddness_of, suspects
from mojiscope.engine.model.tables import Flags, Indices, distinct, lines_at, places_of

_UNSPACED = 3
"""Where a term may straddle two words, fewer are listed, and each counts this many times."""
_A_TELLING_WORD, _TELLING_LETTERS = 4, 10


def misfits(text: str) -> Indices:
    """Suspect pairs of characters, and words that the lexicon lacks."""
    terms = terms_in(text)
    return distinct(np.concatenate((suspects(text)[0], terms.starts[unlisted(text, terms)])))


def unlisted(text: str, terms: Terms) -> Flags:
    """In Latin script one wrong letter may be all there is to see. In others, most of a field must be."""
    missing = ~terms.listed
    if not np.count_nonzero(missing):
        return missing
    latin = terms.latin
    if np.count_nonzero(latin) == len(latin):
        return missing
    fields = places_of(LINE_ENDS + FIELD_ENDS, text).searchsorted(terms.starts)
    weights = np.where(missing, -1, np.where(terms.unspaced, _UNSPACED, ~latin)) * terms.lengths
    return (np.bincount(fields, weights).take(fields) <= 0) & missing


def is_a_list_of_letters(word: str) -> bool:
    """Such as `àéèìòù`: each comes once, in the order of the alphabet. So do those of `años`, by chance."""
    letters = "".join(filter(str.isalpha, word)).lower()
    bases = [unicodedata.normalize("NFD", letter)[0] for letter in letters]
    is_in_order = bases == sorted(bases) and "".join(bases).isascii()
    return is_in_order and len(set(letters)) == len(letters) > 3 and foreign_count(letters) > 1


def share_in_order(text: str) -> float:
    """Of neighbours that follow each other in the code table, as in a chart, or repeat, as in `ÅÅÅÅ`."""
    steps = [(second - first) % 32 for first, second in pairwise(map(ord, text)) if min(first, second) > 0x7F]
    return sum(step < 2 for step in steps) / (1 + len(steps))


def are_real_words(texts: Sequence[str]) -> Flags:
    """Which have only listed words outside ASCII, with enough letters to tell, and no suspect pair."""
    terms = terms_in("\n".join(texts))
    letters = np.where(terms.listed, terms.lengths, -np.inf)
    is_real = np.bincount(lines_at(terms.starts, texts), letters, len(texts)) >= _A_TELLING_WORD
    are_real: Flags = is_real & (np.array(oddness_of(texts)) == 0)
    return are_real


def are_mostly_words(lines: Sequence[str]) -> Flags:
    """Which lines have a few words outside ASCII, half of them listed, and few suspect pairs."""
    terms = terms_in("\n".join(lines))
    owners = lines_at(terms.starts, lines)
    weights = terms.lengths * (terms.lengths > 1)
    letters = np.bincount(owners, weights, len(lines))
    listed = np.bincount(owners, weights * terms.listed, len(lines))
    is_calm = np.array(oddness_of(lines)) <= letters / 2
    are_words: Flags = (listed >= np.maximum(_TELLING_LETTERS, letters / 2)) & is_calm
    return are_words
