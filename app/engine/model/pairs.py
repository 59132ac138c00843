"""A quick look at text, by pairs of characters: far cheaper than the scorer, and far rougher.

It drops hopeless readings before they are scored, and finds where to look in a large file.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.charsets.separators import FIELD_ENDS, LINE_ENDS
from mojiscope.engine.model.priors import GLARING, RARE_CHARACTER, SUSPECT
from mojiscope.engine.model.tables import (
    EDGE,
    STEPS_PER_NAT,
    Bytes,
    Codes,
    Costs,
    Indices,
    code_points,
    lines_at,
    model,
    where,
)

_LONG = 2000
_VIETNAMESE = ENCODINGS["windows-1258"]
_TONE_MARK = re.compile(rb"[aeiouy\xe2\xe3\xea\xf4\xf5\xfd][\xcc\xd2\xde\xec\xf2]")
_NO_STRENGTHS = np.empty(0, np.float32)
_MARKED_TAILS = re.compile(r"â\?\?|Ã\?(?<![A-Z]..)")
"""The pairs were learnt from garbled text that had lost no bytes."""


def rough_costs(texts: Sequence[str]) -> Costs:
    codes = code_points(EDGE + EDGE.join(texts) + EDGE)
    glyphs, table = _wide_glyphs().take(codes), model().pair_cost
    steps = table.take(glyphs[:-1] * len(table) + glyphs[1:]) + _shared_glyph_costs().take(codes[1:])
    lengths = np.array([len(text) + 1 for text in texts])
    costs: Costs = np.add.reduceat(steps, lengths.cumsum() - lengths, dtype=np.float32) / STEPS_PER_NAT
    return costs


def rough_tolerance(letters: int, in_a_code_page: bool = False) -> float:
    """How far off a rough cost may be, where so many letters are in question: it knows no language.

    It knows the few letters of a code page far better than East Asian characters, or misread ones.
    """
    return 12 + min((1 if in_a_code_page else 2.5) * letters, 50 + 0.4 * letters)


def rough_byte_costs(data: bytes, encodings: tuple[Encoding, ...]) -> Costs:
    """`rough_costs` of the data in each single-byte encoding, without decoding it."""
    steps = _byte_steps(code_points(f"\u0100{data.decode('latin-1')}\u0100"), encodings)
    costs: Costs = steps.sum(axis=0, dtype=np.int32).astype(np.float32) / STEPS_PER_NAT
    if _TONE_MARK.search(data) and _VIETNAMESE in encodings:
        costs[encodings.index(_VIETNAMESE)] = rough_costs([composed(_VIETNAMESE.decode(data))])[0]
    return costs


def rough_line_costs(lines: Sequence[bytes], encodings: tuple[Encoding, ...]) -> Costs:
    """A row for each line, and a column for each single-byte encoding."""
    steps = _byte_steps(np.frombuffer(b"\n" + b"\n".join(lines) + b"\n", dtype=np.uint8), encodings)
    lengths = np.array([len(line) + 1 for line in lines])
    sums = np.add.reduceat(steps, lengths.cumsum() - lengths, dtype=np.int32)
    costs: Costs = sums.astype(np.float32) / STEPS_PER_NAT
    if any(map(_TONE_MARK.search, lines)) and _VIETNAMESE in encodings:
        texts = [f" {composed(_VIETNAMESE.decode(line))} " for line in lines]
        costs[:, encodings.index(_VIETNAMESE)] = rough_costs(texts)
    return costs


def composed(text: str) -> str:
    """Pairs cannot join Vietnamese letters to their tone marks, which Windows-1258 writes apart."""
    return unicodedata.normalize("NFC", text)


@cache
def character_costs() -> Costs:
    """Of each code point by itself, in any language."""
    after_an_edge = model().pair_cost[model().glyph[ord(EDGE)], model().glyph]
    costs: Costs = (after_an_edge + _shared_glyph_costs()) / STEPS_PER_NAT
    return costs


def suspects(text: str, level: float = SUSPECT) -> tuple[Indices, Costs]:
    """Where a character makes a pair with the one before it that suggests garbling, and how strongly."""
    codes = code_points(f" {text} ")
    table, places = model().pair_suspicion, None
    if len(codes) > _LONG and np.count_nonzero(foreign := codes > 0x7F) * 4 < len(codes):
        places = where(foreign[:-1] | foreign[1:])
        first, second = (_suspect_glyphs().take(codes.take(at)) for at in (places, places + 1))
    else:
        glyphs = _suspect_glyphs().take(codes)
        first, second = glyphs[:-1], glyphs[1:]
    steps = table.take(first * len(table) + second)
    found = where(steps >= round(level * STEPS_PER_NAT))
    if not len(found) and "?" not in text:
        return found, _NO_STRENGTHS
    strengths = steps.take(found).astype(np.float32) / STEPS_PER_NAT
    places = np.minimum(found if places is None else places.take(found), len(text) - 1)
    if "?" in text and (marked := [tail.start() + 1 for tail in _MARKED_TAILS.finditer(text)]):
        places, firsts = np.unique(np.r_[marked, places], return_index=True)
        strengths = np.r_[np.full(len(marked), GLARING, np.float32), strengths][firsts]
    return places, strengths


def has_rare_characters(text: str) -> bool:
    """East Asian ones that the model has hardly seen."""
    codes = code_points(text)
    is_unseen = (model().glyph[codes] < model().shared_glyphs) & (character_costs()[codes] > RARE_CHARACTER)
    return bool((is_unseen & (codes >= 0x3400) & (codes < 0xF900)).any())


def oddness_of(lines: Sequence[str], level: float = SUSPECT) -> list[float]:
    """For each line, the summed strength of its suspect pairs."""
    places, strengths = suspects("\n".join(lines), level)
    if not len(places):
        return [0.0] * len(lines)
    sums: list[float] = np.bincount(lines_at(places, lines), strengths, len(lines)).tolist()
    return sums


def _byte_steps(values: Bytes | Codes, encodings: tuple[Encoding, ...]) -> NDArray[np.uint16]:
    """By byte and encoding, its cost after the byte before. 256 stands for an edge of the text."""
    glyphs, extras = _byte_tables(encodings)
    rows, table = glyphs.take(values, axis=0), model().pair_cost
    return table.take(rows[:-1] * len(table) + rows[1:]) + extras.take(values[1:], axis=0)


@cache
def _shared_glyph_costs() -> NDArray[np.uint16]:
    """For each code point that shares its row of the pair tables, its cost among those."""
    tables = model()
    return (tables.rarity * (tables.glyph < tables.shared_glyphs)).astype(np.uint16)


@cache
def _wide_glyphs() -> NDArray[np.int32]:
    return model().glyph.astype(np.int32)


@cache
def _suspect_glyphs() -> NDArray[np.int32]:
    """The model learnt from prose, where no word follows a comma without a space. In tables they do."""
    glyphs = _wide_glyphs().copy()
    glyphs[code_points(FIELD_ENDS + LINE_ENDS)] = glyphs[ord(" ")]
    return glyphs


@cache
def _byte_tables(encodings: tuple[Encoding, ...]) -> tuple[NDArray[np.int32], NDArray[np.uint16]]:
    codes = np.stack([code_points(encoding.table + EDGE) for encoding in encodings], axis=1)
    return _wide_glyphs()[codes], _shared_glyph_costs()[codes]
