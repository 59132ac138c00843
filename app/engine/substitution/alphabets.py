"""A language's letters and how they follow each other, as dense tables made from the scorer's n-grams."""

import string
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from mojiscope.engine.model.tables import (
    COLUMNS,
    STEPS_PER_NAT,
    UNSEEN_LETTER,
    WORD_END,
    WORD_START,
    Costs,
    code_points,
    model,
)
from mojiscope.engine.model.words import gram_entries, known_grams, letter_costs

SIZE = 48
"""Every alphabet is padded to this many letters. The first stands for anything between words."""
_BLOCKS = [(0x61, 0x180), (0x219, 0x21C), (0x3AC, 0x3CF), (0x430, 0x4EA), (0x561, 0x587), (0x5D0, 0x5EB)]
_BLOCKS += [(0x621, 0x6D3), (0x10D0, 0x10F1)]
_DEAREST_LETTER, _DEAREST_STRANGER, _NEVER = 10.5, 7.0, -30.0
_SIGN_AFTER_A_SIGN = 0.4


@dataclass(frozen=True)
class Alphabet:
    language: str
    letters: str
    """In lower case, after a space."""
    log_chances: Costs
    """Of a letter after two others."""

    @property
    def is_latin(self) -> bool:
        return "a" in self.letters


@lru_cache(maxsize=32)
def alphabet_of(language: str) -> Alphabet:
    letters, column = letters_of(language), COLUMNS.index(language)
    before, after = (code_points(edge + letters).astype(np.uint64) for edge in (WORD_START, WORD_END))
    pairs = before[:, None] << np.uint64(16) | after
    pair_gains = _gains(pairs, column)
    # Only a known pair can start a known triple.
    inner = before[:, None] << np.uint64(16) | before
    is_context = _gains(inner, column) != 0
    triple_gains = np.zeros((len(before),) * 3, np.float32)
    triple_gains[is_context] = _gains(inner[is_context][:, None] << np.uint64(16) | after, column)
    singles = _gains(after, column) - model().rarity[after] / STEPS_PER_NAT - UNSEEN_LETTER
    weights = np.exp(singles + pair_gains + triple_gains)
    weights[:, 0] = weights[0, 0]
    weights[:, 0, 0] = 0
    chances = weights / weights.sum(axis=2, keepdims=True)
    chances[:, 0, 0] = _SIGN_AFTER_A_SIGN
    padded = np.full((SIZE,) * 3, _NEVER, np.float32)
    padded[: len(before), : len(before), : len(before)] = np.log(chances)
    return Alphabet(language, f" {letters}", padded)


@cache
def letters_of(language: str) -> str:
    """The commonest first. It is empty for a script with no alphabet of this kind."""
    letters, costs = _all_letters()
    own = costs[:, COLUMNS.index(language)]
    order = np.argsort(own).tolist()
    scripts = model().script.take(code_points(letters))
    found = [letters[at] for at in order if own[at] < _DEAREST_LETTER and scripts[at] == scripts[order[0]]]
    found += string.ascii_lowercase if "a" in found else ""
    return "".join([*dict.fromkeys(found)][: SIZE - 1]) if own[order[0]] < _DEAREST_STRANGER else ""


@cache
def _all_letters() -> tuple[str, Costs]:
    characters = (chr(code) for block in _BLOCKS for code in range(*block))
    letters = "".join(letter for letter in characters if letter.isalpha() and letter == letter.lower())
    return letters, letter_costs(letters)


def _gains(grams: NDArray[np.uint64], column: int) -> Costs:
    """What each n-gram saves in one language, in nats; 0 where the language lacks it."""
    tables, (known, rows) = model(), known_grams(grams.ravel())
    sizes, entries = gram_entries(rows)
    is_own = tables.entry_column.take(entries) == column
    gains = np.zeros(grams.size, np.float32)
    gains[known.repeat(sizes)[is_own]] = tables.entry_gain.take(entries[is_own]) / STEPS_PER_NAT
    return gains.reshape(grams.shape)
