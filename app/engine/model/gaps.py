"""The chance of each letter that a gap in a text may hold, by the scorer's model of one language.

A beam search steps through many texts at once, and a pass back over its lattice sums the paths.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import BASE
from mojiscope.engine.model.tables import (
    LAST_CODE,
    LOWER,
    MARK,
    ORDER,
    STEPS_PER_NAT,
    UNSEEN_LETTER,
    UPPER,
    WORD_END,
    WORD_START,
    Codes,
    Costs,
    Flags,
    Indices,
    hashed,
    model,
)

_BEAM, _BEAM_IN_NATS, _MOST_LETTERS = 96, 11.0, 160
_BATCH, _NEVER = 400, 200.0
NOTHING = 0
"""Among a gap's codes: it may be empty."""
Letters = list[tuple[str, float]]
"""The likeliest characters of one gap, with their probabilities."""
_Keys = NDArray[np.uint64]
_Moves = tuple[int, Indices, Indices, Codes, Costs, Indices, Costs]
"""The count of old states, the moves of `_advance`, and each new state's pattern and final share."""


@dataclass(frozen=True, eq=False)
class Gap:
    """The characters that one place may hold, each with the price of its having been lost in this way."""

    codes: Codes
    prices: Costs
    likeliest: str
    """With no context."""
    is_guess: bool = False
    """No byte of it is left, or it is not certain which bytes are its own."""
    allowed: Flags | None = None
    """If set, it must hold for the last byte of this character in UTF-8 and the first of the next."""
    may_be_cut: bool = False
    """The text may have gone on after it."""
    fallback: str = "\ufffd"
    """What stands for it unless its character is nearly certain."""
    with_next: str | None = None
    """The character that takes up the next gap too. That is empty after it, and after no other."""

    @cached_property
    def unsure(self) -> "Gap":
        return replace(self, is_guess=True)


Pattern = Sequence[str | Gap]
"""Characters and gaps."""


class Filling(NamedTuple):
    cost: float
    """Of the whole pattern, summed over all its fillings."""
    letters: list[Letters]


def fill(patterns: Sequence[Pattern], column: int) -> list[Filling]:
    order = sorted(range(len(patterns)), key=lambda at: len(patterns[at]))
    found: dict[int, Filling] = {}
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        search = _Search([patterns[at] for at in batch], _language(column))
        found |= zip(batch, search.fillings(), strict=True)
    return [found[at] for at in range(len(patterns))]


class _Table(NamedTuple):
    keys: Codes
    values: Costs
    """Its last row is for keys that are missing."""

    def get(self, keys: _Keys) -> Costs:
        wanted = hashed(keys)
        at = self.keys[:-1].searchsorted(wanted)
        values: Costs = self.values[np.where(self.keys[at] == wanted, at, -1)]
        return values


class _Language:
    def __init__(self, column: int) -> None:
        tables = model()
        own = np.flatnonzero(tables.entry_column == column)
        steps = np.stack([tables.entry_gain[own], tables.entry_backoff[own]], axis=1)
        values = steps / np.float32(STEPS_PER_NAT)
        self.grams = _Table(
            np.r_[tables.gram_keys[tables.gram_ends.searchsorted(own, "right")], np.uint32(2**32 - 1)],
            np.r_[values, np.zeros((2, 2), np.float32)],
        )
        own = np.flatnonzero(tables.term_column == column)
        self.terms = _Table(
            np.r_[tables.term_keys[own], np.uint32(2**32 - 1)],
            np.r_[tables.term_cost[own] / STEPS_PER_NAT, np.inf, np.inf],
        )
        self.symbols = tables.symbol_cost[:, column] / STEPS_PER_NAT
        _, backoffs = self.next_letter(np.array([ord(WORD_START)], np.uint64), np.ones(1, np.intp))
        self.after_start = float(backoffs[0])

    def alone(self, codes: Codes) -> Costs:
        return self.next_letter(model().folded[codes].astype(np.uint64), np.ones(len(codes), np.intp))[0]

    def next_letter(self, grams: _Keys, lengths: Indices) -> tuple[Costs, Costs]:
        """For each n-gram, the cost of its last letter, and that of backing off from it at the next."""
        gains = np.zeros((len(grams), 2), dtype=np.float32)
        alive = np.arange(len(grams))
        for order in range(1, ORDER + 1):
            found = self.grams.get(grams[alive] & np.uint64((1 << 16 * order) - 1))
            gains[alive] += found
            alive = alive[found.any(axis=1) & (lengths[alive] > order)]
            if not len(alive):
                break
        unseen = model().rarity[grams & np.uint64(0xFFFF)] / STEPS_PER_NAT + UNSEEN_LETTER
        return unseen - gains[:, 0], gains[:, 1]


_language = lru_cache(maxsize=32)(_Language)


class _States(NamedTuple):
    pattern: Indices
    cost: Costs
    last: Codes
    before_last: Codes
    grams: _Keys
    length: Indices
    """Of the word so far, with its start."""
    backoff: Costs
    word_hash: _Keys
    word_cost: Costs
    last_byte: Indices

    @classmethod
    def at_start(cls, count: int) -> "_States":
        cost, space = np.zeros(count), np.full(count, ord(" "), np.uint32)
        key, zero = np.zeros(count, np.uint64), np.zeros(count, np.intp)
        return cls(np.arange(count), cost, space, space, key, zero, cost, key, cost, zero)

    def only(self, chosen: Indices) -> "_States":
        return _States(*(column[chosen] for column in self))  # type: ignore[arg-type]


class _Search:
    def __init__(self, patterns: Sequence[Pattern], language: _Language) -> None:
        self._patterns, self._language = patterns, language
        places: dict[str | Gap, int] = {" ": 0}
        self._items = np.full((len(patterns), max(map(len, patterns)) + 1), -1)
        for row, pattern in zip(self._items, patterns, strict=True):
            row[: len(pattern) + 1] = [*(places.setdefault(item, len(places)) for item in pattern), 0]
        options = [_options(item, language) for item in places]
        self._sizes = np.array([len(codes) for codes, _ in options])
        self._firsts = self._sizes.cumsum() - self._sizes
        self._codes, self._prices = (np.concatenate(part) for part in zip(*options, strict=True))
        gaps = [item if isinstance(item, Gap) else None for item in places]
        self._is_gap = np.array([bool(gap) for gap in gaps])
        self._may_be_cut = np.array([bool(gap and gap.may_be_cut) for gap in gaps])
        self._is_linked = np.array([bool(gap and gap.allowed is not None) for gap in gaps])
        self._allowed = next((gap.allowed for gap in gaps if gap and gap.allowed is not None), None)
        self._with_next = np.array([ord(gap.with_next) if gap and gap.with_next else -1 for gap in gaps])
        self._lengths = np.array([len(pattern) for pattern in patterns])

    def fillings(self) -> list[Filling]:
        lattice, costs = self._forward()
        return [Filling(*found) for found in zip(costs.tolist(), self._backward(lattice), strict=True)]

    def _forward(self) -> tuple[list[_Moves], Costs]:
        """The moves of each step, and the cost of each pattern."""
        count = len(self._patterns)
        states, lattice, totals = _States.at_start(count), [], np.zeros(count)
        for step in range(self._items.shape[1]):
            size, going = len(states.cost), np.flatnonzero(self._lengths[states.pattern] >= step)
            states, sources, targets, codes, shares = self._advance(states.only(going), step)
            done = self._lengths[states.pattern] == step
            mass = _summed(states.cost[done], states.pattern[done], count)
            totals = np.where(self._lengths == step, mass, totals)
            finals = np.exp(np.where(done, mass[states.pattern] - states.cost, -np.inf))
            lattice.append((size, going[sources], targets, codes, shares, states.pattern, finals))
        return lattice, totals

    def _backward(self, lattice: list[_Moves]) -> list[list[Letters]]:
        """For each gap of each pattern."""
        letters: list[list[Letters]] = [[] for _ in self._patterns]
        chances: Any = 0.0
        for step in reversed(range(len(lattice))):
            size, sources, targets, codes, shares, patterns, finals = lattice[step]
            flows = (chances + finals)[targets] * shares
            chances, owners = np.bincount(sources, flows, size), patterns[targets]
            wanted = self._is_gap[self._items[owners, step]]
            keys, where = np.unique(owners[wanted] << 21 | codes[wanted], return_inverse=True)
            sums, last = np.bincount(where, flows[wanted]), -1
            order = np.lexsort((-sums, keys >> 21))
            order = order[sums[order] > 0.002]
            for key, chance in zip(keys[order].tolist(), sums[order].tolist(), strict=True):
                if key >> 21 != last:
                    letters[last := key >> 21].append([])
                letters[last][-1].append((chr(key & 0x1FFFFF).strip(chr(NOTHING)), chance))
        return [gaps[::-1] for gaps in letters]

    def _advance(self, states: _States, step: int) -> tuple[_States, Indices, Indices, Codes, Costs]:
        """The new states; and for each move, its two states, its character and its share of the second."""
        items = self._items[states.pattern, step]
        sizes = self._sizes[items]
        sources = np.repeat(np.arange(len(items)), sizes)
        options = (self._firsts[items] - sizes.cumsum() + sizes)[sources] + np.arange(len(sources))
        codes, earlier = self._codes[options], self._items[states.pattern, step - 1][sources]
        moved = self._moved(states, sources, np.minimum(codes, LAST_CODE))
        costs = (moved.cost - states.cost[sources]) * priors.GAP_OVERCONFIDENCE
        is_end = self._lengths[moved.pattern] == step
        is_cut = is_end & self._may_be_cut[earlier]
        costs = np.where(is_cut, np.minimum(costs, priors.CUT_FIELD_INSIDE_WORD), costs)
        if self._allowed is not None and step:
            is_allowed = self._allowed[states.last_byte[sources], _first_byte(codes)]
            costs += priors.BROKEN_RULE * (self._is_linked[earlier] & ~is_allowed & ~is_end)
        if step and self._with_next.max() > 0:
            has_a_byte = states.last_byte[sources] != NOTHING
            is_taken = has_a_byte & (states.last[sources] == self._with_next[earlier])
            costs += _NEVER * (is_taken != (codes == NOTHING))
        costs += states.cost[sources] + self._prices[options]

        kept = _beam(costs, moved.pattern)
        moved, costs = moved.only(kept), costs[kept]
        history = hashed(
            (moved.grams << np.uint64(16))
            + moved.word_hash
            + (moved.last + (moved.last_byte << 20)).astype(np.uint64)
            + (moved.before_last.astype(np.uint64) << np.uint64(40))
        )
        _, firsts, targets = np.unique(moved.pattern << 32 | history, return_index=True, return_inverse=True)
        merged = moved.only(firsts)._replace(cost=_summed(costs, targets, len(firsts)))
        return merged, sources[kept], targets, codes[kept], np.exp(merged.cost[targets] - costs)

    def _moved(self, states: _States, sources: Indices, codes: Codes) -> _States:
        """Prices one more character as `scorer.text_costs` would."""
        tables, language = model(), self._language
        old = states.only(sources)
        script, shape, earlier = tables.script[codes], tables.shape[codes], tables.shape[old.last]
        is_letter, is_spaced = script > 0, tables.term_size[script] == 0
        goes_on = is_letter & (script == tables.script[old.last])
        letters = tables.folded[codes].astype(np.uint64)
        grams = np.where(goes_on, old.grams, np.uint64(ord(WORD_START))) << np.uint64(16) | letters
        length = np.where(goes_on, old.length + 1, 2) * is_letter
        spelling, backoff = language.next_letter(grams, length)
        spelling += np.where(goes_on, old.backoff, language.after_start)
        # The lexicon knows more pairs of an unspaced script than the n-grams have room for.
        paired = np.flatnonzero(goes_on & (tables.term_size[script] == 2))
        pairs = language.terms.get(
            (old.grams[paired] & np.uint64(0xFFFF)) + letters[paired] * np.uint64(BASE)
        )
        spelling[paired] = -np.logaddexp(
            -spelling[paired] - 0.4, -np.maximum(pairs - language.alone(old.last[paired]) + 0.5, 0.5) - 1.1
        )

        steps = tables.switch_cost[tables.script[old.last], script].astype(np.float32)
        steps += tables.shape_cost[tables.shape[old.before_last], earlier, shape]
        symbol = tables.rarity[codes] / STEPS_PER_NAT + language.symbols[tables.glyph[codes]] * (codes > 0x7F)
        costs = steps / STEPS_PER_NAT + np.where(is_letter, spelling, symbol)
        costs = costs + np.where(goes_on, 0, self._word_end_costs(states)[sources])
        costs += priors.ODD_CAPITAL * ((earlier == LOWER) & (shape == UPPER))
        power = np.uint64(BASE) ** np.maximum(length - 2, 0).astype(np.uint64)
        word_hash = (old.word_hash * goes_on + letters * power) * (is_letter & is_spaced)
        word_cost = (old.word_cost * goes_on + spelling) * (is_letter & is_spaced)
        moved = _States(
            old.pattern,
            old.cost + costs,
            codes,
            old.last,
            grams * is_letter,
            length,
            backoff,
            word_hash,
            word_cost,
            _last_byte(codes),
        )
        is_mark = (shape == MARK) | (codes == NOTHING)
        return _past_marks(old, moved, is_mark) if is_mark.any() else moved

    def _word_end_costs(self, states: _States) -> Costs:
        """By the n-grams, or by the lexicon if the word is cheaper there."""
        grams = states.grams << np.uint64(16) | np.uint64(ord(WORD_END))
        spelt = self._language.next_letter(grams, states.length + 1)[0] + states.backoff
        listed = self._language.terms.get(states.word_hash) + priors.LISTED_WORD - states.word_cost
        costs: Costs = np.minimum(spelt, listed) * (states.length > 0)
        return costs


def _past_marks(old: _States, moved: _States, is_mark: Flags) -> _States:
    """A mark has a flat price, and its word goes on."""
    tables, codes = model(), moved.last
    script, bearer = tables.script[codes], tables.script[old.last]
    is_stray = ((old.last < 0x590) | (tables.term_size[bearer] == 2)) & ((script == 0) | (script != bearer))
    prices = tables.rarity[codes] / STEPS_PER_NAT + priors.STRAY_MARK * is_stray
    marked = old._replace(cost=old.cost + prices * (tables.shape[codes] == MARK), last_byte=moved.last_byte)
    columns: Any = zip(marked, moved, strict=True)
    return _States(*(np.where(is_mark, ours, theirs) for ours, theirs in columns))


def _beam(costs: Costs, patterns: Indices) -> Indices:
    """The cheapest moves of each pattern. `patterns` is sorted."""
    is_first = np.diff(patterns, prepend=-1) > 0
    least = np.minimum.reduceat(costs, np.flatnonzero(is_first))
    kept = np.flatnonzero(costs < least[np.cumsum(is_first) - 1] + _BEAM_IN_NATS)
    kept = kept[np.lexsort((costs[kept], patterns[kept]))]
    rank = np.arange(len(kept)) - patterns[kept].searchsorted(patterns[kept])
    return kept[rank < _BEAM]


@lru_cache(maxsize=1 << 14)
def _options(item: str | Gap, language: _Language) -> tuple[Codes, Costs]:
    if isinstance(item, str):
        return np.array([ord(item)], np.uint32), np.zeros(1)
    tables, codes = model(), np.minimum(item.codes, LAST_CODE)
    is_letter = tables.script[codes] > 0
    costs = item.prices + np.where(is_letter, language.alone(codes), tables.rarity[codes] / STEPS_PER_NAT + 5)
    likeliest = np.argsort(costs, kind="stable")[:_MOST_LETTERS]
    # The letters that are tried stand for those left out too, or punctuation would win every wide gap.
    mass = np.exp(-costs * priors.GAP_OVERCONFIDENCE) * is_letter + 1e-30
    left_out = np.log(mass.sum() / mass[likeliest].sum())
    signs = priors.SIGN_IN_A_WIDE_GAP * (left_out > 0.05) * (codes > 0x7F)
    return item.codes[likeliest], (item.prices + np.where(is_letter, -left_out, signs))[likeliest]


def _summed(costs: Costs, groups: Indices, count: int) -> Costs:
    least = np.full(count, np.inf)
    np.minimum.at(least, groups, costs)
    summed: Costs = least - np.log(np.maximum(np.bincount(groups, np.exp(least[groups] - costs), count), 1))
    return summed


def _first_byte(codes: Codes) -> Indices:
    return np.select(
        [codes < 0x80, codes < 0x800, codes < 0x10000], [codes, 0xC0 | codes >> 6, 0xE0 | codes >> 12], 0xF0
    ).astype(np.intp)


def _last_byte(codes: Codes) -> Indices:
    return np.where(codes < 0x80, codes, 0x80 | codes & 0x3F).astype(np.intp)
