"""The scorer's trained tables, and how they are stored. `mojiscope.training` builds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mojiscope.engine.charsets.languages import LANGUAGES
from mojiscope.engine.model.storage import mapped

Bytes = NDArray[np.uint8]
Codes = NDArray[np.uint32]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Costs = NDArray[np.floating[Any]]

MODEL_FILE = "model.npz"
STEPS_PER_NAT = 6
ORDER = 4
LAST_CODE = 0x20000
"""Every code point from here up is priced as this one, a rare Chinese character."""
EDGE = "\uffff"
"""Stands where a text starts or ends, perhaps inside a word."""
WORD_START, WORD_END = "^", "$"
UNSEEN_LETTER = 7.0
"""What a letter costs in a language that never used it, beyond its rarity in its own script."""

VISUAL_HEBREW, POOLED, UNKNOWN = "he-visual", "pooled", "unknown"
COLUMNS = (*LANGUAGES, VISUAL_HEBREW, POOLED, UNKNOWN)
"""Beside the languages: Hebrew stored backwards, all languages as one, and script alone."""
COLUMN_PRICES = np.array([*(language.price for language in LANGUAGES.values()), 6.5, 5, 9], dtype=np.float32)

# As arrays, these need no converting at each use.
_LAST_CODE = np.array(LAST_CODE, np.uint32)
_FIRST_MIXER, _FIRST_SHIFT, _SECOND_MIXER, _SECOND_SHIFT = (
    np.array(number, np.uint64) for number in (0x9E3779B97F4A7C15, 29, 0xBF58476D1CE4E5B9, 32)
)
_FEW_KEYS = 64

# The shapes that the scorer treats apart. The rest, kinds of symbol, are only rows of a table.
EDGE_SHAPE, LOWER, UPPER, CASELESS, IDEOGRAPH, MARK = range(6)
SPACED, NO_KIND = 1, 255
"""Two of the values of `term_kind`: letters of scripts with spaces, and marks, which terms leave out."""


@dataclass(frozen=True)
class Characters:
    """What kind of character each code point is."""

    shape: Bytes
    script: Bytes
    """0 for what is not a letter, and for marks that go with any script."""
    folded: NDArray[np.uint16]
    """A letter's lower case; a space for the rest."""
    term_size: Bytes
    """For each script: 0 if it has spaces between words, or else how many letters make a term."""

    @cached_property
    def term_kind(self) -> Bytes:
        """A term is a run of one kind. Spaced scripts share one, so a Cyrillic letter spoils a Latin word."""
        kinds = np.where(self.term_size[self.script] > 0, self.script + SPACED, self.script > 0)
        return np.where(self.shape == MARK, NO_KIND, kinds).astype(np.uint8)


@dataclass(frozen=True)
class Model(Characters):
    """Costs are in steps of a nat. The first two tables are indexed by code point."""

    rarity: Bytes
    """The cost of a character, given its script or shape."""
    glyph: NDArray[np.uint16]
    """Its row in the pair tables. Rare characters share the first `shared_glyphs` rows."""
    shared_glyphs: NDArray[np.uint16]
    shape_cost: Bytes
    """Of a shape, after two others."""
    switch_cost: Bytes
    """Of one script running into another inside a word."""
    symbol_cost: NDArray[np.int8]
    """Of a glyph that is a symbol, for each column: ¿ is cheap in Spanish."""
    pair_cost: Bytes
    """Of a glyph after another, in any language."""
    pair_suspicion: NDArray[np.int8]
    """The log of how much commoner a pair is in garbled text than in sound text."""
    gram_keys: Codes
    """Sorted hashes of letter n-grams. Each has `gram_sizes` entries in the next three tables."""
    gram_sizes: Bytes
    entry_column: Bytes
    entry_gain: NDArray[np.int8]
    """How much cheaper the n-gram's last letter is than backing off would make it."""
    entry_backoff: NDArray[np.int8]
    """The cost of backing off from the n-gram at the next letter."""
    term_keys: Codes
    """The lexicon: sorted hashes of terms, one for each language that has the term."""
    term_column: Bytes
    term_cost: Bytes

    @cached_property
    def gram_ends(self) -> NDArray[np.int32]:
        ends = self.gram_sizes.astype(np.int32)
        return np.cumsum(ends, out=ends)


@cache
def model() -> Model:
    return Model(**mapped(Path(str(files("mojiscope.resources") / MODEL_FILE))))


def language_of(column: str) -> str | None:
    return {VISUAL_HEBREW: "he", POOLED: None, UNKNOWN: None}.get(column, column)


def code_points(text: str) -> Codes:
    # By way of UTF-32, each undecodable byte would cost a call to an error handler.
    codes: Codes = np.minimum(np.array((text,)).view(np.uint32)[: len(text)], _LAST_CODE)
    return codes


def where(flags: NDArray[Any]) -> Indices:
    """`np.flatnonzero`, whose wrappers take longer than the work on a sentence does."""
    return flags.nonzero()[0]


def distinct(values: NDArray[Any]) -> Indices:
    """Likewise `np.unique`."""
    if len(values) < 2:
        return values
    values = np.sort(values)
    is_first = np.empty(len(values), np.bool_)
    is_first[0] = True
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return values[is_first]


def positions_in(table: Codes, keys: Codes) -> Indices:
    """Where each key is, or would be, in a large sorted table. None is past its end."""
    if keys.size < _FEW_KEYS:
        return table[:-1].searchsorted(keys)
    order, found = keys.argsort(axis=None), np.empty(keys.shape, np.intp)
    found.ravel()[order] = table[:-1].searchsorted(keys.take(order))  # in order, it stays in the cache
    return found


def lines_at(places: Indices, lines: Sequence[str]) -> Indices:
    """Which of the lines each place is in, once one character has been put between each two."""
    ends = np.fromiter(map(len, lines), np.intp, len(lines)) + 1
    return ends.cumsum().searchsorted(places, "right")


def places_of(characters: str, text: str) -> Indices:
    """Where any of these ASCII characters stands."""
    return where(np.frombuffer(text.encode("ascii", "replace").translate(_ascii_table(characters)), np.bool_))


@cache
def _ascii_table(characters: str) -> bytes:
    return bytes(byte in characters.encode() for byte in range(256))


def hashed(grams: NDArray[np.uint64]) -> Codes:
    mixed = grams * _FIRST_MIXER
    mixed ^= mixed >> _FIRST_SHIFT
    mixed *= _SECOND_MIXER
    mixed >>= _SECOND_SHIFT
    return mixed.astype(np.uint32)
