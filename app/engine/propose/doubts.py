"""Where Unicode text may be garbled: its misfits, less those that sound text is full of."""

import re
from functools import lru_cache

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.languages import LANGUAGES
from mojiscope.engine.charsets.separators import FIELD_ENDS, LINE_ENDS
from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import Terms, terms_in
from mojiscope.engine.model.pairs import suspects
from mojiscope.engine.model.tables import (
    COLUMN_PRICES,
    COLUMNS,
    Costs,
    Flags,
    Indices,
    code_points,
    distinct,
    model,
    places_of,
    where,
)
from mojiscope.engine.model.words import letter_costs
from mojiscope.engine.propose.misread_utf8 import STRIPPED_APOSTROPHE
from mojiscope.engine.repair.misfits import unlisted
from mojiscope.engine.repair.steps import WINDOWS_1252, common_misreadings

_OUT_OF_PLACE = [
    re.compile("[\u0324\u0326\u0329-\u033f](?<=[a-zA-Z].)"),  # Mac Roman's Ã© is a mark in UTF-8
    re.compile("[\u4e00-\ud7a3](?<=[a-z]{3}.)(?= [a-z]|[a-z]{2}|\\Z)"),  # UTF-8's é is a letter in GBK
    re.compile("[³¹](?<=[a-z]{3}.)"),  # Polish ł and ą, at the end of a word, pass for footnotes
    re.compile(STRIPPED_APOSTROPHE),  # `itâs` reads well
]
"""What pairs miss. Apart, each is sought by its first character, which is quicker."""
A_WORD = 3
"""Some language has a word for each scrap that is shorter than that."""
_A_PHRASE, _A_LONG_WORD, _MISSING_FOR_EACH_REAL, _MUCH = 24, 5, 6, 1 << 14
_A_BETTER_ALPHABET = 5.0
_LATIN_LETTER = re.compile("[\xaa\xba\xc0-\u024f]")
_OTHER_LATIN_PAGES = (
    "windows-1250", "windows-1254", "windows-1257", "iso-8859-2", "iso-8859-15", "cp850", "cp852",
    "macintosh",
)  # fmt: skip


def doubts(text: str) -> Indices:
    places, strengths = suspects(text, priors.FAINT)
    found = [np.array([match.start() for sign in _OUT_OF_PLACE for match in sign.finditer(text)], np.intp)]
    if not len(places) and not _LATIN_LETTER.search(text):
        return distinct(found[0])
    terms = terms_in(text)
    strange = unlisted(text, terms)
    if len(suspect := where(strengths >= priors.SUSPECT)):
        found.append(_odd_pairs(text, places.take(suspect), strengths.take(suspect), terms, strange))
    if np.count_nonzero(strange):
        found += _may_be_in_another_page(text, terms, strange, places)
    return distinct(np.concatenate(found) if len(found) > 1 else found[0])


def _odd_pairs(text: str, places: Indices, strengths: Costs, terms: Terms, strange: Flags) -> Indices:
    tables, codes, unspaced = model(), code_points(f" {text} "), terms.unspaced
    pairs = np.array((places, places + 1))
    letters, owners = codes.take(pairs), terms.starts.searchsorted(pairs - 1, "right")
    ends = np.concatenate(([-1], terms.starts + terms.lengths))

    def are_in(chosen: Flags) -> Flags:
        inside: Flags = np.maximum.accumulate(ends * np.concatenate(([True], chosen))).take(owners) >= pairs
        return inside & (pairs > 0)

    other = ~are_in(terms.listed & ((terms.lengths >= A_WORD) | unspaced)) & (letters > 0x7F)
    latin = tables.script[ord("a")]
    before, after = tables.script.take(letters[0]), tables.script.take(codes.take(places + 2))
    among_letters = (before == latin) & (after == latin)
    is_odd = other[1] & among_letters & (letters[1] != ord("’"))
    by_letter = other & (are_in(strange & ~unspaced) | (strengths >= priors.BLATANT))
    is_odd |= by_letter[0] | by_letter[1]
    glaring = where((strengths >= priors.GLARING) & (np.minimum(*letters) < 0x3000) & ~is_odd)
    for at, first, second in zip(glaring.tolist(), *owners[:, glaring].tolist(), strict=True):
        # Capitals glare in many languages, but a real word is garbled only if it is UTF-8 in some page.
        is_real = first == second > 0 and ends[first] > places[at] and terms.listed[first - 1]
        word = text[terms.starts[first - 1] : ends[first]] if is_real else ""
        is_odd[at] = len(word) < _A_LONG_WORD or any(step.undo(word) for step in common_misreadings())
    return places.compress(is_odd)


def _may_be_in_another_page(text: str, terms: Terms, strange: Flags, faint: Indices) -> list[Indices]:
    """In Latin script, if another page makes real words, or one language's letters. In others, if a long
    field is faintly odd, and has hardly a long real word."""
    latin, others = strange & terms.latin, strange & ~terms.latin
    found = []
    if np.count_nonzero(latin):
        starts, lengths = terms.starts[latin], terms.lengths[latin]
        letters = "".join(sorted(set(_LATIN_LETTER.findall(text[:_MUCH]))))
        is_one_alphabet = _make_an_alphabet_elsewhere(letters)
        found.append(starts if is_one_alphabet else _gain_by_another_page(text, starts, lengths))
    if len(faint) and np.count_nonzero(others):
        ends = places_of(LINE_ENDS + FIELD_ENDS, text)
        fields, is_odd = ends.searchsorted(terms.starts), np.zeros(len(ends) + 1, np.bool_)
        is_odd[ends.searchsorted(faint - 1)] = True
        real = terms.listed & (terms.lengths >= _A_LONG_WORD)
        missing, known = (np.bincount(fields, terms.lengths * kind, len(is_odd)) for kind in (others, real))
        is_odd &= (missing >= _A_PHRASE) & (missing > _MISSING_FOR_EACH_REAL * known)
        found.append(terms.starts[others & is_odd.take(fields)])
    return found


@lru_cache(maxsize=1 << 12)
def _make_an_alphabet_elsewhere(letters: str) -> bool:
    """No language has both `ø` and `ý` and `ì`, but Czech has all that they are in Windows-1250."""
    data = ENCODINGS[WINDOWS_1252].encode_what_fits(letters)
    if len(letters) < 2 or b"?" in data:
        return False
    readings = "".join(ENCODINGS[label].decode_roughly(data) for label in _OTHER_LATIN_PAGES[:3])
    costs = letter_costs(letters + readings).reshape(-1, len(letters), len(COLUMNS)).sum(axis=1)
    own, *others = (costs + COLUMN_PRICES)[:, : len(LANGUAGES)].min(axis=1)
    return bool(own - min(others) > _A_BETTER_ALPHABET)


def _gain_by_another_page(text: str, starts: Indices, lengths: Indices) -> Indices:
    spans = zip(starts.tolist(), (starts + lengths).tolist(), strict=True)
    words, western = "".join([f"{text[start:end]} " for start, end in spans]), ENCODINGS[WINDOWS_1252]
    data = western.encode_what_fits(words)
    readings = [ENCODINGS[label].decode(data) for label in _OTHER_LATIN_PAGES if not data.isascii()]
    if b"?" in data:
        readings += [
            western.decode(ENCODINGS[label].encode_what_fits(words)) for label in _OTHER_LATIN_PAGES[:3]
        ]
    others = terms_in("".join([text for text in dict.fromkeys(readings) if text != words]))
    if not len(real := where(others.listed)):
        return real
    owners = (lengths + 1).cumsum().searchsorted(others.starts.take(real) % len(data), "right")
    found: Indices = starts.take(owners[others.lengths.take(real) == lengths.take(owners)])
    return found
