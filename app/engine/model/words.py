"""What a word costs in each language, by a character 4-gram model and the lexicon."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import entries_of, keys_of
from mojiscope.engine.model.recent import Recent, rows_of
from mojiscope.engine.model.tables import (
    COLUMN_PRICES,
    COLUMNS,
    ORDER,
    POOLED,
    STEPS_PER_NAT,
    UNSEEN_LETTER,
    WORD_END,
    WORD_START,
    Costs,
    Flags,
    Indices,
    code_points,
    hashed,
    model,
    positions_in,
    where,
)

_CACHED_WORDS = 30_000
_BATCH = 400
_ORDERS = np.arange(ORDER)[:, None]
_ENGLISH, _POOLED = COLUMNS.index("en"), COLUMNS.index(POOLED)

_cache = Recent[str, bytes](_CACHED_WORDS)


def word_costs(words: Sequence[str]) -> Costs:
    """A row for each word and a column for each language, in nats.

    Words are in lower case, with a boundary mark at each end that is known to be the word's own.
    """
    known, new = _cache.look_up(words)
    for start in range(0, len(new), _BATCH):
        batch = new[start : start + _BATCH]
        known |= _cache.keep(dict(zip(batch, rows_of(_price(batch)), strict=True)))
    costs = np.frombuffer(b"".join([known[word] for word in words]), dtype=np.float32)
    return costs.reshape(len(words), len(COLUMNS))


def letter_costs(letters: str) -> Costs:
    """Of each by itself, in each language."""
    tables = model()
    codes = tables.folded.take(code_points(letters))
    known, rows = known_grams(codes.astype(np.uint64))
    saved = _savings(rows, np.zeros(len(known), np.bool_), known, len(letters))
    costs: Costs = (tables.rarity.take(codes)[:, None] - saved) / STEPS_PER_NAT + UNSEEN_LETTER
    return costs


def known_grams(grams: NDArray[np.uint64]) -> tuple[Indices, Indices]:
    """Which of these n-grams any language has, and their rows in the model."""
    table, keys = model().gram_keys, hashed(grams)
    rows = positions_in(table, keys)
    known = where(table.take(rows) == keys)
    return known, rows.take(known)


def gram_entries(rows: Indices) -> tuple[Indices, Indices]:
    """How many entries each row has, one for each language; and where they all are."""
    tables = model()
    sizes = tables.gram_sizes.take(rows).astype(np.intp)
    entries = (tables.gram_ends.take(rows) - sizes.cumsum()).repeat(sizes)
    entries += np.arange(len(entries))
    return sizes, entries


def _price(words: list[str]) -> Costs:
    tables = model()
    codes = code_points("".join(words))
    lengths = np.fromiter(map(len, words), np.intp, len(words))
    ends = lengths.cumsum()
    starts = ends - lengths
    owner = np.arange(len(words)).repeat(lengths)
    place = np.arange(len(codes)) - starts.take(owner)

    grams = np.empty((ORDER, len(codes)), dtype=np.uint64)
    grams[:] = codes
    for order in range(1, ORDER):
        grams[order, 1:] |= grams[order - 1, :-1] << np.uint64(16)
    whole_grams = where((place >= _ORDERS).ravel())
    known, rows = known_grams(grams.take(whole_grams))
    position = whole_grams.take(known) % len(codes)

    goes_on = np.ones(len(codes), dtype=np.bool_)
    goes_on[ends - 1] = False
    saved = _savings(rows, goes_on.take(position), owner.take(position), len(words))

    has_start = codes.take(starts) == ord(WORD_START)
    predicted = lengths - has_start
    rarity = np.bincount(owner, tables.rarity.take(codes) * (codes != ord(WORD_START))) / STEPS_PER_NAT
    costs = ((rarity + predicted * UNSEEN_LETTER)[:, None] - saved / STEPS_PER_NAT).astype(np.float32)
    costs[:, -1] = rarity + predicted * priors.UNKNOWN_LANGUAGE_LETTER + 2

    is_ascii = np.maximum.reduceat(codes, starts) < 0x80
    whole = has_start & (codes.take(ends - 1) == ord(WORD_END)) & ~is_ascii
    whole = where(whole & (tables.term_size.take(tables.script.take(codes.take(ends - 2))) == 0))
    owners, entries = entries_of(keys_of(codes, starts.take(whole) + 1, lengths.take(whole) - 2))
    listed = whole[owners], tables.term_column[entries]
    costs[listed] = np.minimum(costs[listed], tables.term_cost[entries] / STEPS_PER_NAT + priors.LISTED_WORD)

    foreign = (costs + COLUMN_PRICES).min(axis=1) + priors.FOREIGN_WORD
    borrowed = np.minimum(costs[:, _ENGLISH] + priors.ENGLISH_WORD, costs[:, _POOLED] + priors.ASCII_NAME)
    escape: Costs = np.where(is_ascii, np.minimum(borrowed, foreign), foreign)
    cheapest: Costs = np.minimum(costs, escape[:, None])
    return cheapest


def _savings(rows: Indices, goes_on: Flags, owners: Indices, count: int) -> Costs:
    """What these n-grams save their words, in each language. One that `goes_on` is backed off from too."""
    tables, width = model(), len(COLUMNS)
    sizes, entries = gram_entries(rows)
    backoffs = tables.entry_backoff.take(entries) * goes_on.repeat(sizes)
    savings = np.subtract(tables.entry_gain.take(entries), backoffs, dtype=np.float64)
    cells = (owners * width).repeat(sizes) + tables.entry_column.take(entries)
    return np.bincount(cells, savings, count * width).reshape(-1, width).astype(np.float64, copy=False)
