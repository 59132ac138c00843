"""Trains what is not spelling: how rare each character is, and which shapes follow which."""

from collections.abc import Mapping

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Kind
from mojiscope.engine.model.tables import (
    CASELESS,
    EDGE_SHAPE,
    IDEOGRAPH,
    LAST_CODE,
    LOWER,
    MARK,
    STEPS_PER_NAT,
    UPPER,
    WORD_END,
    Bytes,
    Codes,
    code_points,
)
from mojiscope.training.characters import JUNK, SCRIPTS, SHAPES, characters, mark_cost
from mojiscope.training.ngrams import Floats
from mojiscope.training.spellings import Weights

_DEAREST_SHAPE = 12.0
_CONTROL, _UNASSIGNED, _UNDECODABLE = 7.0, 10.0, 11.0
_UNKNOWN_SCRIPT = 1.5
"""A letter of a script that the model has no text in costs this much more than an even guess."""


def steps(nats: Floats) -> Bytes:
    return np.asarray(np.clip(np.round(nats * STEPS_PER_NAT), 0, 255), dtype=np.uint8)


def rarities(vocabularies: Mapping[str, tuple[Weights, float]], running: Codes) -> Bytes:
    """A letter's cost within its script, over all languages; a symbol's within its shape."""
    tables = characters()
    uses = np.zeros(LAST_CODE + 1)
    for words, share in vocabularies.values():
        weights = np.repeat(list(words.values()), [len(word) for word in words])
        uses += np.bincount(code_points("".join(words)), weights * share / weights.sum(), len(uses))
    symbol_uses = np.bincount(running, minlength=len(uses)) ** 0.75
    # A character that some code page found room for is likelier than the rest of Unicode.
    prior = np.where(np.arange(len(uses)) > 0xFFFF, 0.1, 1.0)
    prior[code_points(_in_code_pages())] = 8

    cost = np.zeros(len(uses))
    is_letter = (tables.script > 0) & (tables.shape != MARK)
    for script in range(1, len(SCRIPTS)):
        members = is_letter & (tables.script == script)
        if not members.any():
            continue
        even, seen = prior[members] / prior[members].sum(), uses[tables.folded[members]]
        if uses[members].sum():
            cost[members] = -np.log(0.98 * seen / uses[members].sum() + 0.02 * even)
        else:
            cost[members] = -np.log(even) + _UNKNOWN_SCRIPT
    for shape in range(MARK + 1, JUNK):
        members = tables.shape == shape
        even, seen = prior[members] / prior[members].sum(), symbol_uses[members] + 1e-9
        trust = 0.999 if members[:0x80].any() else 0.85
        cost[members] = -np.log(trust * seen / seen.sum() + (1 - trust) * even)
    cost[tables.shape == JUNK] = _UNASSIGNED
    cost[:0xA0][tables.shape[:0xA0] == JUNK] = _CONTROL
    cost[0xD800:0xE000] = _UNDECODABLE
    cost[0xFFFD] = _CONTROL
    cost[0xA66E] = cost[LAST_CODE] = 13  # the stand-ins for letters beyond 16 bits
    cost[ord(WORD_END)] = 2
    cost[tables.shape == MARK] = [mark_cost(code) for code in np.flatnonzero(tables.shape == MARK).tolist()]
    return steps(cost)


def shape_costs(running: Codes) -> Bytes:
    shape = characters().shape[running].astype(np.intp)
    shape = shape[shape != MARK]
    triples = (shape[:-2] * SHAPES + shape[1:-1]) * SHAPES + shape[2:]
    counts = np.bincount(triples, minlength=SHAPES**3).reshape(SHAPES, SHAPES, SHAPES).astype(float)
    counts[:, :, [EDGE_SHAPE, JUNK]] = 0  # a text may be cut anywhere
    counts[JUNK] = counts[:, JUNK] = 0
    counts **= 0.9  # real text is more varied than the training text
    singles = counts.sum(axis=(0, 1)) + 1e-3
    chance = smoothed(counts, smoothed(counts.sum(axis=0), singles / singles.sum()))

    # The word model has paid for a word's script and length: what is left to pay is case, and the symbol.
    letters = [LOWER, UPPER, CASELESS, IDEOGRAPH]
    any_letter = chance[..., letters].sum(axis=-1, keepdims=True)
    chance[..., [LOWER, UPPER]] *= any_letter / chance[..., [LOWER, UPPER]].sum(axis=-1, keepdims=True)
    chance[..., [CASELESS, IDEOGRAPH]] = any_letter
    is_letter = np.isin(np.arange(SHAPES), letters)
    chance[:, letters] /= np.where(is_letter, any_letter, 1 - any_letter)[:, letters]
    chance[..., EDGE_SHAPE] = 1
    return steps(np.minimum(-np.log(chance), _DEAREST_SHAPE))


def smoothed(counts: Floats, lower: Floats) -> Floats:
    """Witten-Bell, along the last axis."""
    spare = 3.0 * np.maximum((counts > 0).sum(axis=-1, keepdims=True), 1)
    result: Floats = (counts + spare * lower) / (counts.sum(axis=-1, keepdims=True) + spare)
    return result


def _in_code_pages() -> str:
    pages = [page.table for page in ENCODINGS.values() if page.kind is Kind.SINGLE_BYTE and page.rarity < 8]
    pairs = [bytes([lead, trail]) for lead in range(0xA1, 0xFF) for trail in range(0xA1, 0xFF)]
    codecs = ("gb2312", "euc_jp", "euc_kr", "big5")
    return "".join([*pages, *(pair.decode(codec, "ignore") for codec in codecs for pair in pairs)])
