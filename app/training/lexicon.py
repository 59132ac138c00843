"""Lists the real words outside ASCII of each language, and names from everywhere."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mojiscope.engine.charsets.languages import LANGUAGES
from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.model.tables import COLUMNS, POOLED, VISUAL_HEBREW, Codes, lines_at
from mojiscope.training.characters import characters
from mojiscope.training.ngrams import Floats
from mojiscope.training.shapes import steps
from mojiscope.training.spellings import Weights, with_variants

_BUDGETS = {"ja": 170_000, "zh": 190_000, "zh-Hant": 150_000, "ko": 70_000, "th": 70_000, "ru": 130_000}
_BUDGETS |= {POOLED: 120_000, VISUAL_HEBREW: 15_000}
_BUDGET_BY_PRICE = [(4.0, 60_000), (4.5, 40_000), (5.8, 22_000), (7.0, 7_000), (99, 4_000)]
_RAREST_LETTER = 6e-5
"""Word lists are made from the web, and so hold mojibake. Its letters are foreign to the language."""
_RAREST_OF_LENGTH = {1: 2e-4, 2: 4e-6}
"""Every letter and nearly every pair stands alone somewhere."""
_A_NAME, _RUNNING_TEXT = 3e-7, 0.3


def words_to_list(
    language: str, strings: Sequence[str], frequencies: Weights, names: Sequence[str]
) -> Weights:
    text = "\n".join(strings).lower()
    pieces = Counter(text.split())
    words, share = {name.lower(): _A_NAME for name in names}, _RUNNING_TEXT / max(1, pieces.total())
    words |= {piece: count * share for piece, count in pieces.items() if not piece.isascii()}
    for word, frequency in frequencies.items():
        words[word] = words.get(word, 0) + frequency
    letters = Counter(filter(str.isalpha, text))
    least = _RAREST_LETTER * letters.total()
    own = {letter for letter, count in letters.items() if count > least}
    strange = {
        letter for letter in set("".join(words)) if letter.isalpha() and "\x7f" < letter < "\u0e00"
    } - own
    return with_variants(language, {word: share for word, share in words.items() if strange.isdisjoint(word)})


def train(vocabularies: Mapping[str, Weights], names: Sequence[str]) -> dict[str, NDArray[Any]]:
    backwards = {word[::-1]: share for word, share in vocabularies["he"].items()}
    everything = {**vocabularies, VISUAL_HEBREW: backwards, POOLED: dict.fromkeys(names, _A_NAME)}
    found = {
        COLUMNS.index(column): _commonest(words, _budget(column)) for column, words in everything.items()
    }
    keys = np.concatenate([keys for keys, _ in found.values()])
    order = np.argsort(keys, kind="stable")
    columns = np.repeat(list(found), [len(keys) for keys, _ in found.values()]).astype(np.uint8)
    shares = np.concatenate([shares for _, shares in found.values()])
    return {
        "term_keys": keys[order],
        "term_column": columns[order],
        "term_cost": steps(-np.log(shares[order])),
    }


def _budget(column: str) -> int:
    return _BUDGETS.get(column) or next(
        size for most, size in _BUDGET_BY_PRICE if LANGUAGES[column].price <= most
    )


def _commonest(words: Weights, budget: int) -> tuple[Codes, Floats]:
    terms = terms_in("\n".join(words), characters())
    owners = lines_at(terms.starts, list(words))
    keys, first, where = np.unique(terms.keys, return_index=True, return_inverse=True)
    shares = np.bincount(where, np.array(list(words.values()))[owners])
    for length, rarest in _RAREST_OF_LENGTH.items():
        shares[(terms.lengths[first] == length) & ~terms.unspaced[first] & (shares < rarest)] = 0
    kept = np.argsort(-shares, kind="stable")[: min(budget, np.count_nonzero(shares))]
    return keys[kept], shares[kept]
