"""The junk scorer: the price of any text, in nats, in each language.

A text's price is that of its words (`words.py`), plus that of its shape: letter case, and each
symbol given its neighbours. Natural text is cheap, and junk is dear in every language.
"""

import re
import unicodedata
from codecs import utf_16_le_decode
from collections.abc import Sequence

import numpy as np

from mojiscope.engine.model import priors
from mojiscope.engine.model.tables import (
    COLUMN_PRICES,
    COLUMNS,
    EDGE,
    EDGE_SHAPE,
    IDEOGRAPH,
    LOWER,
    MARK,
    STEPS_PER_NAT,
    UPPER,
    WORD_END,
    WORD_START,
    Codes,
    Costs,
    Flags,
    Indices,
    code_points,
    model,
    where,
)
from mojiscope.engine.model.words import word_costs

_LONGEST_CUT_WORD = 16
_CUT_PRICES = np.float32(priors.CUT_INSIDE_WORD) * np.array([[1], [1], [2]], np.float32)
# Japanese encodings disagree on which of these a code means, and no text can settle that.
_TWINS = [("～", "〜"), ("－", "−"), ("∥", "‖")]
_PIECE = re.compile(r"[^\x00-\x20]{1,40}")
_JUNK_SAMPLE = 20_000


def text_costs(texts: Sequence[str]) -> Costs:
    """A row for each text and a column for each of `model.COLUMNS`."""
    tables, count = model(), len(texts)
    texts = [unicodedata.normalize("NFC", text).replace(EDGE, "\ufffd") for text in texts]
    joined = EDGE * 2 + (EDGE * 2).join(texts) + EDGE * 2
    for twin, usual in _TWINS:
        joined = joined.replace(twin, usual)
    codes = code_points(joined)
    lengths = [len(text) + 2 for text in texts]
    lengths[0] += 2
    owner = np.arange(count).repeat(lengths)
    codes, owner, mark_costs = _without_marks(codes, owner, count)

    shape, script = tables.shape.take(codes).astype(np.intp), tables.script.take(codes).astype(np.intp)
    is_letter, foreign = script > 0, codes > 0x7F
    steps, shapes = (tables.rarity.take(codes) * ~is_letter).astype(np.float32), len(tables.shape_cost)
    shape_pairs = shape[:-1] * shapes + shape[1:]
    steps[2:] += tables.shape_cost.take(shape_pairs[:-1] * shapes + shape[2:])
    steps[1:] += tables.switch_cost.take(script[:-1] * len(tables.switch_cost) + script[1:])
    if len(capitals := where(shape_pairs == LOWER * shapes + UPPER)):
        is_odd = foreign[capitals] | foreign[capitals + 1]
        steps[capitals + 1] += is_odd * priors.ODD_CAPITAL * STEPS_PER_NAT

    symbols = where(foreign & ~is_letter & (shape != EDGE_SHAPE))
    _make_repeats_cheap(steps, codes, shape, owner)
    if len(symbols):
        _add_misplaced(steps, codes.take(symbols), symbols, is_letter)

    costs = np.empty((count, len(COLUMNS)), dtype=np.float32)
    costs[:] = (np.bincount(owner, steps, count) / STEPS_PER_NAT + mark_costs)[:, None]
    if len(symbols):
        by_language = tables.symbol_cost.take(tables.glyph.take(codes.take(symbols)), axis=0)
        _add_rows(costs, owner.take(symbols), by_language / np.float32(STEPS_PER_NAT))

    changes = script[1:] != script[:-1]
    starts, ends = where(changes & is_letter[1:]) + 1, where(changes & is_letter[:-1]) + 1
    letters = utf_16_le_decode(tables.folded.take(codes).tobytes())[0]
    words = [letters[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    cuts = (shape.take(starts - 1) == EDGE_SHAPE) + 2 * (shape.take(ends) == EDGE_SHAPE)
    _add_rows(costs, owner.take(starts), _price_words(words, cuts * (ends - starts <= _LONGEST_CUT_WORD)))
    return costs


def total(costs: Costs) -> Costs:
    """The cost of "any one of these", along the last axis."""
    least = costs.min(axis=-1)
    result: Costs = least - np.log(np.exp(least[..., None] - costs).sum(axis=-1))
    return result


def junk_score(text: str) -> float:
    """From 0 (natural text) to 1 (junk). Words outside ASCII count most: that is where junk shows."""
    if len(text) > _JUNK_SAMPLE:
        foreign = (piece for piece in _PIECE.finditer(text) if not piece[0].isascii())
        start = next((piece.start() for piece in foreign), 0)
        text = text[max(0, start - 100) : start + _JUNK_SAMPLE]
    pieces = re.findall(rf"{_PIECE.pattern}|[\x00-\x08\x0e-\x1a]", text)
    if not pieces:
        return 0.0
    weights = [len(piece) * (0.1 if piece.isascii() and piece.isprintable() else 1) for piece in pieces]
    return float(np.average(junk_levels(pieces), weights=weights))


def junk_levels(pieces: Sequence[str]) -> Costs:
    """From 0 to 1 for each word: how far its price is above that of an ordinary word of its length."""
    tables = model()
    spaced = [f" {piece} " for piece in pieces]
    costs = (text_costs(spaced) + COLUMN_PRICES).min(axis=1)
    codes = code_points("".join(pieces))
    shape = tables.shape[codes]
    dense = (shape == IDEOGRAPH) | ((codes >= 0xAC00) & (codes < 0xD7A4))
    usual = np.where(dense, 7.0, np.where((shape > MARK) & ((codes < 0x80) | (codes > 0x2190)), 6.0, 2.6))
    lengths = np.array([len(piece) for piece in pieces])
    allowed = np.add.reduceat(usual, lengths.cumsum() - lengths) + 15
    levels: Costs = np.clip((costs - allowed) / (8 + 0.8 * lengths), 0, 1).astype(np.float32)
    return levels


def _make_repeats_cheap(steps: Costs, codes: Codes, shape: Indices, owner: Indices) -> None:
    """Five hundred no-break spaces are one fact, and so is a rule of eighty dashes."""
    is_symbol = (shape > MARK) & (shape != model().shape[0])  # controls are junk however often they come
    repeats = codes[1:] == codes[:-1]
    if len(in_run := where(is_symbol[2:] & repeats[1:] & repeats[:-1]) + 2):
        steps[in_run] = np.minimum(steps[in_run], priors.SYMBOL_IN_A_RUN * STEPS_PER_NAT)
    signs = where(is_symbol & (codes > 0x7F))
    if len(signs) > 1:
        settings = ((owner[signs] << 18 | codes[signs]) << 8 | shape[signs - 1]) << 8 | shape[signs + 1]
        order = settings.argsort(kind="stable")
        settings = settings.take(order)
        if len(again := signs.take(order[1:][settings[1:] == settings[:-1]])):
            again = np.concatenate((again, again + 1))
            steps[again] = np.minimum(steps[again], priors.SYMBOL_AGAIN * STEPS_PER_NAT)


def _add_misplaced(steps: Costs, symbols: Codes, places: Indices, is_letter: Flags) -> None:
    """The training text has too few controls, and corners of boxes, for the shapes to have learnt them."""
    price = np.float32(priors.MISPLACED * STEPS_PER_NAT)
    steps[places[symbols < 0xA0]] += price
    corners = places[(symbols > 0x2502) & (symbols < 0x2570) & (symbols != 0x2550) & (symbols != 0x2551)]
    if len(corners):
        steps[corners] += is_letter[corners - 1] * price
        steps[corners + 1] += is_letter[corners + 1] * price


def _without_marks(codes: Codes, owner: Indices, count: int) -> tuple[Codes, Indices, Costs]:
    """Vowel points, joiners and soft hyphens cost a flat price, and leave their word whole."""
    tables = model()
    is_mark = tables.shape.take(codes) == MARK
    if not np.count_nonzero(is_mark):
        return codes, owner, np.zeros(count, dtype=np.float32)
    marks, kept = np.flatnonzero(is_mark), np.flatnonzero(~is_mark)
    bearers = codes[kept[np.searchsorted(kept, marks) - 1]]
    script = tables.script[codes[marks]]
    stray = (script > 0) & (script != tables.script[bearers])
    # Overlays and the like, which no spelling uses, would otherwise hide a letter cheaply.
    stray |= (codes[marks] > 0x331) & (codes[marks] < 0x370)
    prices = tables.rarity[codes[marks]] / STEPS_PER_NAT + stray * priors.STRAY_MARK
    return codes[kept], owner[kept], np.bincount(owner[marks], prices, count).astype(np.float32)


def _price_words(words: list[str], cuts: Indices) -> Costs:
    """`cuts` is 1 where a word touches the start of its text, 2 the end, and 3 both."""
    marked = [f"{WORD_START}{word}{WORD_END}" for word in words]
    cut_words = where(cuts)
    if not len(cut_words):
        return word_costs(marked)
    for index, cut in zip(cut_words.tolist(), cuts[cut_words].tolist(), strict=True):
        whole = marked[index]
        left, right = whole[cut & 1 :], whole[:-1] if cut & 2 else whole
        marked += [left, right, words[index] if cut == 3 else whole]
    rows = word_costs(marked)
    costs = rows[: len(words)].copy()
    parts = rows[len(words) :].reshape(len(cut_words), 3, len(COLUMNS))
    costs[cut_words] = np.minimum(costs[cut_words], (parts + _CUT_PRICES).min(axis=1))
    return costs


def _add_rows(totals: Costs, owner: Indices, rows: Costs) -> None:
    """`owner` is sorted, and says which total each row belongs to."""
    if len(owner):
        firsts = where(np.concatenate(([True], owner[1:] != owner[:-1])))
        totals[owner[firsts]] += np.add.reduceat(rows, firsts, axis=0)
