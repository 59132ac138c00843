"""Finds the places in a text that do not read well, quickly enough for a whole file."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mojiscope.engine.charsets.separators import FIELD_ENDS, LINE_ENDS
from mojiscope.engine.model.lexicon import Terms, terms_in
from mojiscope.engine.model.pairs import oddness_of, suspects
from mojiscope.engine.model.tables import Flags, Indices, code_points, distinct, lines_at, places_of

THE_USUAL_DAMAGE = re.compile(
    "[a-z](?:Ã| Ã\xa0)|(?<![A-Z])Ã.[a-z]|â[€\x80]|(?<![A-ZÀ-Þ])Â[¡-¿]|[a-z0-9.,]Â\xa0|¬†|┬á"
    "|[a-z]{2}[ÄÅ]|[ÄÅ][‚ƒ„†‡ˆ‰‹•˜™›\x80-\x9f¡-¬¯±¸º¼-¿][a-z]"
)
"""No sound text that is also valid UTF-8 has these."""
LOOK_ALIKE = re.compile(
    "[Â-ß][’‘“”…–—®™©»«\xa0°²³½¼¾£](?![^\0-\x7f])(?<![ÃÄÅ][®™©»«½¼¾£](?=[a-z]))"
    "(?:(?<=[A-Z0-9][Â-Þ].)|(?<=[a-z]ß.)|(?<=[ÅØ].)(?<![^ -@]..))"
)
"""Sound text that is valid UTF-8 by chance: a sign after a capital or an ß, as in `CAFÉ®` and `Spaß…`."""
_UNSPACED = 3
"""Where a term may straddle two words, fewer are listed, and each counts this many times."""
_TELLING_LETTERS = 10
BEYOND_CHANCE = 3
"""So many bytes that continue a character in UTF-8."""
_FEW_LETTERS = 3
"""In a line. So few can be valid UTF-8 by chance."""


def misfits(text: str, only_thin_lines: bool = False) -> Indices:
    """Suspect pairs of characters, and words that the lexicon lacks."""
    terms = terms_in(text)
    if only_thin_lines:
        ends = places_of(LINE_ENDS, text)
        letters = np.bincount(ends.searchsorted(np.flatnonzero(code_points(text) > 0x7F)), minlength=1)
        terms = terms.only(letters[ends.searchsorted(terms.starts)] <= _FEW_LETTERS)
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


def is_beyond_chance(before: str, after: str) -> bool:
    """Of undoing UTF-8 in a file that is known to hold such damage."""
    if LOOK_ALIKE.search(before):
        return False
    return len(before) - len(after) >= BEYOND_CHANCE or (
        after != before and bool(THE_USUAL_DAMAGE.search(before))
    )


def is_a_list_of_letters(word: str) -> bool:
    """Such as `àéèìòù`: each comes once, in the order of the alphabet."""
    letters = "".join(filter(str.isalpha, word)).lower()
    bases = [unicodedata.normalize("NFD", each)[0] for each in letters]
    return len(set(letters)) == len(letters) > 3 and bases == sorted(bases) and "".join(bases).isascii()


def share_in_order(text: str) -> float:
    """Of neighbours that follow each other in the code table, as in a chart, or repeat, as in `ÅÅÅÅ`."""
    steps = [(second - first) % 32 for first, second in pairwise(map(ord, text)) if min(first, second) > 0x7F]
    return sum(each < 2 for each in steps) / (1 + len(steps))


def surely_words(lines: Sequence[str], share: float = 0.95) -> Flags:
    """Which lines have a few words outside ASCII, this share of them listed, and hardly a suspect pair."""
    terms = terms_in("\n".join(lines))
    owners = lines_at(terms.starts, lines)
    weights = terms.lengths * (terms.lengths > 1)
    listed, letters = (np.bincount(owners, each, len(lines)) for each in (weights * terms.listed, weights))
    is_calm = np.array(oddness_of(lines)) <= (1 - share) * letters
    sure: Flags = (listed >= np.maximum(_TELLING_LETTERS, share * letters)) & is_calm
    return sure
