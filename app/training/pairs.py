"""Trains the tables of character pairs that `engine.model.pairs` reads."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import Kind
from mojiscope.engine.model.tables import (
    COLUMNS,
    EDGE,
    IDEOGRAPH,
    LAST_CODE,
    MARK,
    STEPS_PER_NAT,
    UPPER,
    Bytes,
    Codes,
    code_points,
)
from mojiscope.engine.repair.steps import misreading_prices
from mojiscope.training.characters import JUNK, SCRIPTS, SHAPES, characters
from mojiscope.training.ngrams import Floats, signed_steps
from mojiscope.training.shapes import smoothed, steps
from mojiscope.training.spellings import old_spelling

_A_USED_SCRIPT = 2000
_LANGUAGE_SWAY = 1.6
"""The most that a language makes a symbol cheaper or dearer."""


def train(lines: Mapping[str, Sequence[str]], running: Codes, rarity: Bytes) -> dict[str, NDArray[Any]]:
    glyph, groups, shared = _glyphs(rarity, running)
    sound = _pair_counts(glyph[running], len(groups))
    garbled = _pair_counts(glyph[code_points("\n".join(_garbled(lines)))], len(groups))
    follows = _follows(sound, groups)
    cost = np.minimum(-np.log(follows), 16)
    cost[:, glyph[ord(EDGE)]] = 0
    cost[glyph[ord(EDGE)]] = np.minimum(-np.log(_shares(sound.sum(axis=0))), 16)

    in_sound = np.log(follows * _shares(sound.sum(axis=1))[:, None])
    in_garbled = np.log(_follows(garbled, groups) * _shares(garbled.sum(axis=1))[:, None])
    suspicion = in_garbled - in_sound
    junk = np.unique(glyph[characters().shape == JUNK])
    suspicion[:, junk] = suspicion[junk] = 10
    plain = np.unique(glyph[:0x80])
    suspicion[np.ix_(plain, plain)] = -20
    return {
        "glyph": glyph,
        "shared_glyphs": np.array(shared, dtype=np.uint16),
        "pair_cost": steps(cost),
        # Half nats are exact enough, and compress better.
        "pair_suspicion": signed_steps(np.round(np.clip(suspicion, -4, 15) * 2) / 2),
        "symbol_cost": _symbol_costs(lines, glyph, len(groups)),
    }


def _glyphs(rarity: Bytes, running: Codes) -> tuple[NDArray[np.uint16], NDArray[np.intp], int]:
    """Each code point's glyph, each glyph's group, and how many glyphs are shared."""
    tables = characters()
    codes = np.arange(LAST_CODE + 1)
    is_letter = (tables.script > 0) & (tables.shape != MARK)
    dense = (tables.shape == IDEOGRAPH) | (tables.script == SCRIPTS.index("Hang"))
    band = np.where(dense, np.digitize(rarity / STEPS_PER_NAT, [7.5, 9.5, 11.5, 13]), tables.shape == UPPER)
    band[0x3040:0x30A0], band[0x30A0:0x3100] = 5, 6  # hiragana and katakana
    # Scripts that no known language uses share their rows.
    script = np.where(
        np.bincount(tables.script[running], minlength=len(SCRIPTS)) > _A_USED_SCRIPT,
        np.arange(len(SCRIPTS)),
        0,
    )[tables.script]
    kind = np.where(is_letter, SHAPES + script * 8 + band, tables.shape)
    kinds, group = np.unique(kind * 2 + (codes < 0x80), return_inverse=True)

    pages = [page.table for page in ENCODINGS.values() if page.kind is Kind.SINGLE_BYTE and page.rarity < 6]
    own = np.unique(code_points("".join(pages) + "șțȘȚ，。、「」（）：！？・"))
    own = own[(tables.shape[own] != JUNK) | (own < 0x80)]
    glyph = group.astype(np.uint16)
    glyph[own] = len(kinds) + np.arange(len(own))
    return glyph, np.concatenate([np.arange(len(kinds)), group[own]]), len(kinds)


def _pair_counts(glyphs: NDArray[np.uint16], size: int) -> Floats:
    pairs = glyphs[:-1].astype(np.intp) * size + glyphs[1:]
    return np.bincount(pairs, minlength=size * size).reshape(size, size).astype(float)


def _shares(counts: Floats) -> Floats:
    result: Floats = (counts + 5) / (counts + 5).sum()
    return result


def _follows(counts: Floats, groups: NDArray[np.intp]) -> Floats:
    """The chance of each glyph after each other, backing off to their groups."""
    member = np.eye(groups.max() + 1)[groups]
    singles = _shares(counts.sum(axis=0))
    group_singles = singles @ member
    group_counts = member.T @ counts @ member + 300 * np.eye(len(group_singles))  # a script goes on
    between = smoothed(group_counts, group_singles)
    return smoothed(counts, between[np.ix_(groups, groups)] * singles / group_singles[groups])


def _garbled(lines: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """The words that change when the training text meets with accidents, each as often as it happens."""
    rng = random.Random(0)
    prices = misreading_prices()
    misreadings, chances = [ENCODINGS[label] for label in prices], np.exp(-0.6 * np.array([*prices.values()]))
    for language, strings in lines.items():
        pages = [page for page in ENCODINGS.values() if language in page.languages and page.rarity < 5]
        for line, misread in zip(
            strings, rng.choices(misreadings, list(chances), k=len(strings)), strict=True
        ):
            written = UTF_8
            if pages and rng.random() < 0.6:
                written = rng.choices(pages, [2**-page.rarity for page in pages])[0]
            data = written.encode_what_fits(old_spelling(language, line))
            words = zip(written.decode(data).split(" "), misread.decode(data).split(" "), strict=False)
            yield " ".join(after for before, after in words if after != before)


def _symbol_costs(
    lines: Mapping[str, Sequence[str]], glyph: NDArray[np.uint16], size: int
) -> NDArray[np.int8]:
    counts = np.zeros((size, len(COLUMNS)))
    for language, strings in lines.items():
        counts[:, COLUMNS.index(language)] = np.bincount(glyph[code_points("".join(strings))], minlength=size)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    sway = np.log((expected + 4) / (counts + 4))
    return signed_steps(np.clip(sway, -2 * _LANGUAGE_SWAY, _LANGUAGE_SWAY))
