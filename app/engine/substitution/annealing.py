"""Finds which letter each unknown symbol stands for, by simulated annealing on triples of letters.

Many chains run side by side, each in one language. A chain's key gives every symbol a letter in lower case,
or the space that stands for any sign. Two symbols may share a letter, as a capital and a small one do.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mojiscope.engine.model.tables import Costs, Indices, where
from mojiscope.engine.substitution.alphabets import SIZE, Alphabet
from mojiscope.engine.text.source import Progress

_COLDEST, _FORBIDDEN = 0.3, -1e6
# By which of a triple's places hold the symbol in question: where its rows start, and the other places.
_ROW_STARTS = np.cumsum([0, 0, SIZE**2, SIZE**2, SIZE, SIZE**2, SIZE, SIZE])
_OTHER_PLACES = np.array([[0, 0], [1, 2], [0, 2], [2, 2], [0, 1], [1, 1], [0, 0], [0, 0]])
_STRIDES = np.array([[0, 0], [SIZE, 1], [SIZE, 1], [1, 0], [SIZE, 1], [1, 0], [1, 0], [0, 0]])


class Key(NamedTuple):
    score: float
    """The log of the text's probability, but for a constant."""
    alphabet: Alphabet
    letters: dict[str, str]
    """For each symbol, the likeliest first."""


class _Uses(NamedTuple):
    """The distinct triples that hold one symbol."""

    row_starts: Indices
    others: Indices
    strides: Indices
    counts: Costs


class Annealer:
    def __init__(self, text: str, symbols: Sequence[str], keeps_ascii: bool) -> None:
        """With `keeps_ascii`, no symbol stands for an ASCII letter."""
        self._symbols, self._keeps_ascii = symbols, keeps_ascii
        self._known = sorted({" ", *text} - {*symbols})
        slots = {character: slot for slot, character in enumerate([*symbols, *self._known])}
        sequence = np.array([slots[character] for character in f"  {text} "])
        self._counts = np.bincount(sequence, minlength=len(slots)).astype(np.float32)
        triples = np.stack([sequence[:-2], sequence[1:-1], sequence[2:]], axis=1)
        self._triples, self._triple_counts = np.unique(triples, axis=0, return_counts=True)
        self._uses = [self._uses_of(slot) for slot in range(len(symbols))]
        self._rng = np.random.default_rng(0)

    def keys(self, alphabets: Sequence[Alphabet], chains: int, sweeps: int, progress: Progress) -> list[Key]:
        """The best for each alphabet, and the best of those first."""
        tables = np.stack([_rows_of(alphabet.log_chances) for alphabet in alphabets])
        owners = np.arange(len(alphabets)).repeat(chains)
        bans = np.array([self._bans(alphabet) for alphabet in alphabets])[owners]
        keys = np.array([self._first_key(alphabets[owner]) for owner in owners.tolist()])
        rows, firsts = tables.reshape(-1, SIZE), owners[:, None] * tables.shape[1]
        hottest = max(2.0, float(self._counts[: len(self._symbols)].sum()) / 80)
        for sweep, temperature in enumerate(np.geomspace(hottest, _COLDEST, sweeps).tolist()):
            progress(sweep, sweeps)
            noise = self._rng.gumbel(size=(len(self._symbols), *bans.shape)) * temperature
            loads = self._loads(keys)
            for slot in range(len(self._symbols)):
                scores = self._scores(slot, keys, loads, rows, firsts) + bans
                keys[:, slot] = (scores + noise[slot]).argmax(axis=1)
                loads[np.arange(len(keys)), keys[:, slot]] += self._counts[slot]
        totals = np.array(
            [self._total(key, alphabets[owner]) for key, owner in zip(keys, owners.tolist(), strict=True)]
        )
        best = totals.reshape(len(alphabets), chains).argmax(axis=1) + np.arange(len(alphabets)) * chains
        choices = [
            (self._scores(slot, keys[best], self._loads(keys[best]), rows, firsts[best]) + bans[best])
            for slot in range(len(self._symbols))
        ]
        found = [
            Key(float(totals[chain]), alphabet, self._letters(alphabet, [scores[at] for scores in choices]))
            for at, (chain, alphabet) in enumerate(zip(best.tolist(), alphabets, strict=True))
        ]
        return sorted(found, key=lambda key: -key.score)

    def _scores(self, slot: int, keys: Indices, loads: Costs, rows: Costs, firsts: Indices) -> Costs:
        """By chain, of each letter for one symbol. It takes the symbol out of the `loads`."""
        uses, count = self._uses[slot], self._counts[slot]
        loads[np.arange(len(keys)), keys[:, slot]] -= count
        places = firsts + uses.row_starts + (keys[:, uses.others] * uses.strides).sum(axis=2)
        scores: Costs = uses.counts @ rows.take(places, axis=0) - _spread(loads + count) + _spread(loads)
        return scores

    def _total(self, key: Indices, alphabet: Alphabet) -> float:
        first, second, third = key[self._triples].T
        (loads,) = self._loads(key[None])
        return float(alphabet.log_chances[first, second, third] @ self._triple_counts - _spread(loads).sum())

    def _loads(self, keys: Indices) -> Costs:
        """How often each letter comes, by chain."""
        return np.array([np.bincount(key, self._counts, SIZE) for key in keys], np.float32)

    def _uses_of(self, slot: int) -> _Uses:
        places = (self._triples == slot) @ np.array([1, 2, 4])
        own = where(places)
        others = np.take_along_axis(self._triples[own], _OTHER_PLACES[places[own]], axis=1)
        counts = self._triple_counts[own].astype(np.float32)
        return _Uses(_ROW_STARTS[places[own]], others, _STRIDES[places[own]], counts)

    def _bans(self, alphabet: Alphabet) -> Costs:
        bans = np.full(SIZE, _FORBIDDEN, np.float32)
        for at, letter in enumerate(alphabet.letters):
            if not (self._keeps_ascii and letter.isascii() and letter != " "):
                bans[at] = 0
        return bans

    def _first_key(self, alphabet: Alphabet) -> Indices:
        guesses = self._rng.choice(where(self._bans(alphabet) == 0), len(self._symbols))
        known = [max(0, alphabet.letters.find(character.lower())) for character in self._known]
        return np.concatenate((guesses, known))

    def _letters(self, alphabet: Alphabet, scores: list[Costs]) -> dict[str, str]:
        return {
            symbol: "".join(alphabet.letters[at] for at in np.argsort(-own) if own[at] > _FORBIDDEN / 2)
            for symbol, own in zip(self._symbols, scores, strict=True)
        }


def _spread(loads: Costs) -> Costs:
    """Symbols that share a letter must each be told from the others, and the more so the commoner it is."""
    spread: Costs = loads * np.log(np.maximum(loads, 1))
    return spread


def _rows_of(chances: Costs) -> Costs:
    """A row of every letter for each way to stand in a triple, in the order of `_ROW_STARTS`."""
    ways = ["xab->abx", "axb->abx", "xxa->ax", "abx->abx", "xax->ax", "axx->ax", "xxx->x"]
    return np.concatenate([np.einsum(way, chances).reshape(-1, SIZE) for way in ways])
