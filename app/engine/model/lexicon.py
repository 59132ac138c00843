"""Which words outside ASCII really exist.

A term is a word or, in a script that is written without spaces, a few letters in a row.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mojiscope.engine.model.tables import (
    COLUMNS,
    NO_KIND,
    POOLED,
    SPACED,
    Bytes,
    Characters,
    Codes,
    Costs,
    Flags,
    Indices,
    code_points,
    hashed,
    language_of,
    lines_at,
    model,
    positions_in,
    where,
)

BASE = 0x100000001B3
_INVERSE = pow(BASE, -1, 1 << 64)
_FEW_POWERS = 1 << 15
_PIECE = re.compile(f".{{1,{_FEW_POWERS - 2000}}}[^\\0-@]*", re.DOTALL)
_MOST_TEXT, _TELLING_WORDS = 12_000, 3
_TELLING_LENGTH = 5
"""A shorter word exists in some language or other by chance."""


@dataclass
class Terms:
    starts: Indices
    lengths: Indices
    keys: Codes
    scripts: Bytes
    """Of each one's first letter."""
    tables: Characters = field(repr=False)

    @cached_property
    def listed(self) -> Flags:
        """In any language."""
        known = model().term_keys
        found: Flags = known.take(positions_in(known, self.keys)) == self.keys
        return found

    @property
    def unspaced(self) -> Flags:
        return self.tables.term_size.take(self.scripts) > 0

    @property
    def latin(self) -> Flags:
        is_latin: Flags = self.scripts == self.tables.script[ord("a")]
        return is_latin

    def distinct(self) -> "Terms":
        return self.only(np.unique(self.keys, return_index=True)[1])

    def only(self, chosen: Flags | Indices) -> "Terms":
        return Terms(
            self.starts[chosen], self.lengths[chosen], self.keys[chosen], self.scripts[chosen], self.tables
        )

    @property
    def weights(self) -> Costs:
        """What each says for a decoding. Some code page makes a word of any few bytes outside ASCII."""
        return np.where(self.latin | (self.lengths >= _TELLING_LENGTH), self.lengths, self.lengths / 2)

    def counts_by_language(self) -> Indices:
        return np.bincount(model().term_column[entries_of(self.keys)[1]], minlength=len(COLUMNS))

    def in_one_language(self) -> tuple[Flags, int]:
        """Which are words of the language that has most of them, or names; and that language's column."""
        owners, entries = entries_of(self.keys)
        columns = model().term_column[entries]
        best = int(np.bincount(columns, self.lengths[owners], len(COLUMNS)).argmax())
        is_long = self.lengths[owners] >= _TELLING_LENGTH
        is_real = (columns == best) | (columns == COLUMNS.index(POOLED)) | is_long
        return np.bincount(owners, is_real, len(self.keys)) > 0, best


def terms_in(text: str, tables: Characters | None = None) -> Terms:
    """Those with a letter outside ASCII. Letter case and vowel points make no difference."""
    tables = tables or model()
    if len(text) < _FEW_POWERS:
        return _terms_in(text, tables, 0)
    # In pieces, the arrays stay in the processor's cache, and take little memory.
    pieces = [_terms_in(piece[0], tables, piece.start()) for piece in _PIECE.finditer(text)]
    columns = zip(*((part.starts, part.lengths, part.keys, part.scripts) for part in pieces), strict=True)
    starts, lengths, keys, scripts = map(np.concatenate, columns)
    return Terms(starts, lengths, keys, scripts, tables)


def real_letters(texts: Sequence[str]) -> Costs:
    """Those in real words, less those in others."""
    terms = terms_in(" ".join(texts))
    weights = np.where(terms.listed, terms.weights, -terms.weights * ~terms.unspaced)
    return np.bincount(lines_at(terms.starts, texts), weights, len(texts)).astype(np.float64)


def sure_language(text: str, likeliest: str | None) -> str | None:
    """The scorer's favourite, if the lexicon agrees."""
    if not likeliest:
        return None
    terms = terms_in(text[:_MOST_TEXT]).distinct()
    counts = terms.counts_by_language()
    best, second = np.argsort(-counts)[:2]
    is_clear = counts[best] >= max(_TELLING_WORDS, 0.5 * len(terms.keys)) and counts[best] > counts[second]
    return likeliest if is_clear and language_of(COLUMNS[best]) == likeliest else None


def _terms_in(text: str, tables: Characters, offset: int) -> Terms:
    codes = code_points(f" {text} ")
    kinds, places = tables.term_kind.take(codes), None
    highest = kinds[kinds.argmax()]
    if highest == NO_KIND:
        places = where(kinds != NO_KIND)
        codes, kinds = codes.take(places), kinds.take(places)
    edges = where(kinds[1:] != kinds[:-1]) + 1
    wanted = where((np.maximum.reduceat(codes, edges) > 0x7F) & (kinds.take(edges) > 0))
    starts = edges.take(wanted)
    lengths = edges[1:].take(wanted) - starts
    if highest > SPACED:
        sizes = tables.term_size.take(tables.script.take(codes.take(starts)))
        shorter = np.where(sizes > 0, np.minimum(sizes, lengths), lengths)
        counts = lengths - shorter + 1
        starts = (starts - counts.cumsum() + counts).repeat(counts) + np.arange(counts.sum())
        lengths = shorter.repeat(counts)
    keys = keys_of(tables.folded.take(codes), starts, lengths)
    scripts = tables.script.take(codes.take(starts))
    starts = starts if places is None else places.take(starts)
    return Terms(starts + (offset - 1), lengths, keys, scripts, tables)


def keys_of(letters: Codes | np.typing.NDArray[np.uint16], starts: Indices, lengths: Indices) -> Codes:
    """A rolling hash of each stretch of `letters`, none of which starts at 0."""
    powers, inverses = _FIRST_POWERS if len(letters) <= _FEW_POWERS else _powers(len(letters))
    sums, before = (letters * powers[: len(letters)]).cumsum(), starts - 1
    return hashed((sums.take(before + lengths) - sums.take(before)) * inverses.take(starts))


def _powers(count: int) -> list[np.typing.NDArray[np.uint64]]:
    return [np.full(count, base, dtype=np.uint64).cumprod() for base in (BASE, _INVERSE)]


_FIRST_POWERS = _powers(_FEW_POWERS)


def entries_of(keys: Codes) -> tuple[Indices, Indices]:
    """Every entry of the lexicon for these keys: which key it belongs to, and where it is."""
    known = model().term_keys
    firsts = known.searchsorted(keys)
    sizes = known.searchsorted(keys, "right") - firsts
    owners = np.arange(len(keys)).repeat(sizes)
    return owners, (firsts - sizes.cumsum() + sizes)[owners] + np.arange(len(owners))
