"""Cuts text into lines, fields and words, and weighs which story each word follows.

A line usually follows one story. At a price it may split into fields that each follow their own,
and a field into words. Only words with something outside ASCII take part.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Kind
from mojiscope.engine.charsets.separators import FIELD_ENDS, LINE_ENDS, WORD_ENDS
from mojiscope.engine.model import priors
from mojiscope.engine.model.scorer import total
from mojiscope.engine.model.tables import (
    LAST_CODE,
    Bytes,
    Codes,
    Costs,
    Flags,
    Indices,
    code_points,
    where,
)
from mojiscope.engine.repair.story import Story

_WORD_END, _FIELD_END, _LINE_END = 1, 2, 3
_TAIL = 1
_TIDIED = np.isin(np.arange(0x80), list(b" \"'-"))


@dataclass(frozen=True)
class Tokens:
    starts: Indices
    ends: Indices
    fields: Indices
    """For each word, a number that it shares with the other words of its field."""
    lines: Indices

    def words(self, text: str) -> list[str]:
        return [text[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]

    def only(self, chosen: Flags) -> "Tokens":
        return Tokens(self.starts[chosen], self.ends[chosen], self.fields[chosen], self.lines[chosen])

    def in_lines_of(self, chosen: Flags) -> Flags:
        """The words that share a line with any of these."""
        return np.bincount(self.lines, chosen).take(self.lines) > 0


def tokens_of(text: str, stories: Sequence[Story], tidied: bool = True) -> Tokens:
    codes = code_points(f"\n{text}\n")
    # A bar may be the second byte of an East Asian character.
    level = _break_levels(all(story.origin.kind is not Kind.MULTI_BYTE for story in stories)).take(codes)
    for misread in _tidied_pages(stories) if tidied else ():
        level[_may_be_bytes(codes, misread)] = 0
    breaks = where(level > 0)
    before = where(np.logical_or.reduceat((codes > 0x7F) & (level == 0), breaks))
    levels = level[breaks]
    fields, lines = (np.cumsum(levels >= least, dtype=np.intp) for least in (_FIELD_END, _LINE_END))
    return Tokens(breaks[before], breaks[before + 1] - 1, fields[before], lines[before])


def may_hold_utf8(text: str, tokens: Tokens, misreadings: set[str]) -> Flags:
    """Which words have what may be the first two bytes of a character, misread a byte at a time."""
    codes, found = code_points(text), np.zeros(len(tokens.starts), np.bool_)
    is_an_accent = (codes >= 0x300) & (codes < 0x370)  # macOS may have split it off either of them
    for roles in (_roles_in_utf8(misread).take(codes) for misread in misreadings):
        places = where((roles[:-1] > _TAIL) & (roles[1:] == _TAIL) | is_an_accent[1:])
        found |= places.searchsorted(tokens.starts) < places.searchsorted(tokens.ends)
    return found


def weigh(costs: Costs, tokens: Tokens, prices: Costs) -> Costs:
    """Each word's chance of following each story.

    `costs` has a row for each word and a column for each story; `prices` is minus the log of
    each story's share of the file.
    """
    by_word = total(costs + prices)
    chances = np.exp(by_word[:, None] - costs - prices)
    groups = np.arange(len(costs))
    parts = by_word
    for keys, split_price in ((tokens.fields, priors.SPLIT_FIELD), (tokens.lines, priors.SPLIT_LINE)):
        is_first = np.concatenate(([True], keys[1:] != keys[:-1]))
        firsts = np.flatnonzero(is_first)
        options = np.empty((len(firsts), len(prices) + 1), dtype=np.float32)
        options[:, :-1] = np.add.reduceat(costs, firsts, axis=0) + prices
        options[:, -1] = np.add.reduceat(parts, groups[firsts]) + split_price
        parts, groups = total(options), np.cumsum(is_first) - 1
        shares = np.exp(parts[:, None] - options)[groups]
        chances = shares[:, :-1] + shares[:, -1:] * chances
    return chances


def _may_be_bytes(codes: Codes, misread: str) -> Indices:
    """Where a space, a quote or a dash may stand for a byte of a garbled character, and so ends no word."""
    roles, marks = _roles_in_utf8(misread), where(_TIDIED.take(np.minimum(codes, 0x7F)))
    third, second, last, after = (
        roles.take(codes.take(marks + step, mode="clip")) for step in (-3, -2, -1, 1)
    )
    in_tail = last == _TAIL
    ends = (last == 2) | in_tail & ((second == 3) | (second == _TAIL) & (third == 4))
    inside = (after == _TAIL) & ((last >= 3) | in_tail & (second == 4))
    following = codes.take(marks + 1, mode="clip")
    both = (last == 3) & np.isin(following, list(b"\"' "))
    found: Indices = np.concatenate((marks[ends | inside | both], marks[both] + 1))
    return found


@cache
def _roles_in_utf8(misread: str) -> Bytes:
    """For each character, `_TAIL` or the length of the sequence that its byte starts."""
    roles, codes = np.zeros(LAST_CODE + 1, dtype=np.uint8), code_points(ENCODINGS[misread].table)
    for role, first, last in [(_TAIL, 0x80, 0xC0), (2, 0xC2, 0xE0), (3, 0xE0, 0xF0), (4, 0xF0, 0xF5)]:
        roles[codes[first:last]] = role
    roles[[ord("?"), 0xFFFD]] = _TAIL
    return roles


def _tidied_pages(stories: Sequence[Story]) -> set[str]:
    last_steps = (story.steps[-1] for story in stories if story.steps)
    pages = (ENCODINGS[step.misread] for step in last_steps if step.written == "utf-8")
    return {page.label for page in pages if page.kind is Kind.SINGLE_BYTE}


@cache
def _break_levels(bar_ends_field: bool) -> NDArray[np.uint8]:
    levels = np.zeros(LAST_CODE + 1, dtype=np.uint8)
    levels[code_points(WORD_ENDS)] = _WORD_END
    levels[code_points(FIELD_ENDS + ("\ufeff|" if bar_ends_field else "\ufeff"))] = _FIELD_END
    levels[code_points(LINE_ENDS)] = _LINE_END
    return levels
