"""Undoes a story on words, even where it lost bytes.

What the bytes still hold comes back. A letter that lost some of its bytes is filled in only where
that is nearly certain; otherwise it is one U+FFFD, and the likeliest letters are offered.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Kind, has_undecodable
from mojiscope.engine.model import priors
from mojiscope.engine.model.gaps import NOTHING, Gap, Letters, Pattern, fill
from mojiscope.engine.model.scorer import text_costs
from mojiscope.engine.model.tables import COLUMNS, UNKNOWN, Costs
from mojiscope.engine.repair.broken_pairs import without_holes
from mojiscope.engine.repair.channels import ANY_BYTE, ANY_LEAD, Parsed, channel_of
from mojiscope.engine.repair.steps import LostHoles, Recased, Step, WrittenBack
from mojiscope.engine.repair.story import SAVED_ON_A_MAC, Story

_CONTEXT, _MOST_ALTERNATIVES = 3, 5
_TOO_MANY_TO_BE_SURE = 200
"""The model has read too little Chinese to be 99% sure of one character in so many."""
APOSTROPHE = re.compile(r"(?<=[a-z]n)’t\b|(?<=[A-Za-z])’(?:s|ll|re|ve)\b|(?<=\bI)’[md]\b")
"""Of an English contraction. The model knows no word with a sign in it."""


class Outcome(NamedTuple):
    text: str
    guess: str
    """With the likeliest letters in place of U+FFFD."""
    price: float = 0.0
    restored: int = 0
    """Letters that lost bytes, and were filled in."""
    lost: int = 0
    """Letters that are left as U+FFFD."""
    alternatives: tuple[tuple[str, float], ...] = ()
    is_lossy: bool = False
    """Whether the story fits the word only if something was lost."""


def outcomes_of(story: Story, words: Sequence[str], language_prices: Costs | None) -> list[Outcome | None]:
    """Without `language_prices`, each gap is guessed by itself. That is quick, and will do for ranking."""
    undone = story.undo_each(words)
    outcomes = [None if text is None else Outcome(text, text) for text in undone]
    if story.steps and not story.may_lose_bytes:
        return outcomes
    gapped = {
        at: parsed
        for at, word in enumerate(words)
        if undone[at] is None and (parsed := _with_gaps(story, word)) and _changes(parsed, word)
    }
    patterns = [parsed.items for parsed in gapped.values()]
    if language_prices is None:
        found = [[[(gap.likeliest, 0.0)] for gap in pattern if isinstance(gap, Gap)] for pattern in patterns]
    else:
        found = _letters(patterns, language_prices)
    for (at, parsed), letters in zip(gapped.items(), found, strict=True):
        outcome = outcome_from(parsed.items, letters, parsed.price)
        gain = priors.CONTRACTION if "’" in outcome.guess and APOSTROPHE.search(outcome.guess) else 0
        outcomes[at] = _recased(story, outcome._replace(price=outcome.price - gain))
    return outcomes


def outcome_from(pattern: Pattern, letters: Sequence[Letters], price: float) -> Outcome:
    gaps = {at: item for at, item in enumerate(pattern) if isinstance(item, Gap)}
    text = [item if isinstance(item, str) else item.fallback for item in pattern]
    guess, unsure, chance, restored = list(text), {}, 1.0, 0
    for at, options in zip(gaps, letters, strict=True):
        guess[at] = options[0][0]
    for (at, gap), options in zip(gaps.items(), letters, strict=True):
        if gap.fallback != "\ufffd":
            text[at] = guess[at] = guess[at] if options[0][1] >= priors.SURE else gap.fallback
        elif not gap.is_guess and _is_sure(gap, pattern, guess, at, options[0][1]):
            text[at], restored = guess[at], restored + (guess[at] not in ("", gap.with_next))
        else:
            unsure[at] = options
            chance *= options[0][1]
    swaps = [
        (chance * share / options[0][1], at, letter)
        for at, options in unsure.items()
        for letter, share in options[1:_MOST_ALTERNATIVES]
    ]
    others = [
        ("".join([*guess[:at], letter, *guess[at + 1 :]]), share)
        for share, at, letter in sorted(swaps, reverse=True)[: _MOST_ALTERNATIVES - 1]
    ]
    alternatives = (("".join(guess), chance), *others) if unsure else ()
    return Outcome("".join(text), "".join(guess), price, restored, len(unsure), alternatives)


def _is_sure(gap: Gap, pattern: Pattern, guess: list[str], at: int, chance: float) -> bool:
    letter = guess[at]
    if letter == "’" and chance and APOSTROPHE.match("".join(guess), len("".join(guess[:at]))):
        return True
    if chance < priors.SURE_OF_A_LETTER or letter < "\u3000":
        return chance >= priors.SURE_OF_A_LETTER
    # A Chinese character among gaps has no context to be sure of.
    neighbours = [*pattern[max(0, at - 1) : at], *pattern[at + 1 : at + 2]]
    is_adrift = "\u3400" <= letter < "\ua000" and not any(
        isinstance(item, str) or item.with_next or NOTHING in item.codes[:2] for item in neighbours
    )
    return not is_adrift and (gap.codes > 0x2FFF).sum() <= _TOO_MANY_TO_BE_SURE


def _changes(parsed: Parsed, word: str) -> bool:
    """A sign that stands alone, such as a dash, is no remnant of a letter."""
    return parsed.items != tuple(word) and (len(word) > 1 or word.isalpha())


def _with_gaps(story: Story, text: str) -> Parsed | None:
    price = 0.0
    for depth, step in reversed(list(enumerate(story.steps))):
        on_a_mac = not depth and story.was_saved_on_a_mac
        if (undone := step.undo(text)) is not None and not (on_a_mac and "_" in text):
            text = undone
            continue
        if has_undecodable(text) and not isinstance(step, WrittenBack):
            return None
        below = ENCODINGS[story.steps[depth - 1].misread] if depth else None
        channel = channel_of(step, ENCODINGS[SAVED_ON_A_MAC[1]] if on_a_mac else None, below)
        parsed = channel.items(text) if channel else _legacy_with_gaps(step, text)
        if not parsed or not depth:
            return parsed and Parsed(parsed.items, price + parsed.price)
        # Only the innermost layer is language. Above it, a gap is one more unknown byte.
        inner = story.steps[depth - 1]
        text = "".join(item if isinstance(item, str) else _in_layer(item, inner) for item in parsed.items)
        price += parsed.price
    return Parsed(tuple(re.sub(f"[{ANY_BYTE}{ANY_LEAD}]", "\ufffd", text)), price)


def _legacy_with_gaps(step: Step, text: str) -> Parsed | None:
    if isinstance(step, LostHoles):
        return without_holes(step, text)
    # A field that was cut to length may end in half a character.
    if step.origin.kind is Kind.MULTI_BYTE and len(text) > 8 and (undone := step.undo(text[:-1])):
        return Parsed((*undone, "\ufffd"), priors.PART_LEFT)
    return None


def _in_layer(gap: Gap, below: Step) -> str:
    if gap.fallback != "\ufffd":
        return gap.fallback
    letters = map(chr, gap.codes[:256].tolist())
    fitting = {data: letter for letter in letters if (data := below.misread_bytes(letter))}
    if len(fitting) == 1:
        return fitting.popitem()[1]
    return ANY_LEAD if fitting and all(0xC0 <= data[0] < 0xE0 for data in fitting) else ANY_BYTE


def _letters(patterns: Sequence[Pattern], language_prices: Costs) -> list[list[Letters]]:
    """Each pattern is filled in the language that its sure letters suggest."""
    if not any(isinstance(item, Gap) for pattern in patterns for item in pattern):
        return [[] for _ in patterns]
    pieces = [_sure_pieces(pattern[:24]) for pattern in patterns]
    firsts = np.cumsum([0, *map(len, pieces[:-1])])
    costs = np.add.reduceat(text_costs([piece for own in pieces for piece in own]), firsts)
    # The words of one batch could sway each other's language only if it were not known yet.
    if language_prices.min() > 1:
        together = costs.sum(axis=0) + language_prices
        language_prices = language_prices + priors.OTHER_LANGUAGE * (together > together.min())
    costs = costs + language_prices * priors.WORD_BY_ITSELF
    columns = costs[:, : COLUMNS.index(UNKNOWN)].argmin(axis=1).tolist()
    parts = [_parts(pattern) for pattern in patterns]
    wanted: dict[int, dict[Pattern, None]] = defaultdict(dict)
    for column, own in zip(columns, parts, strict=True):
        wanted[column] |= dict.fromkeys(own)
    found = {column: dict(zip(own, fill(list(own), column), strict=True)) for column, own in wanted.items()}
    return [
        [letters for part in own for letters in found[column][part].letters]
        for column, own in zip(columns, parts, strict=True)
    ]


def _sure_pieces(pattern: Pattern) -> list[str]:
    """A gap tells its script, but a Latin one says nothing of the language."""
    letters = (
        item if isinstance(item, str) else item.likeliest if item.likeliest > "\u024f" else "\0"
        for item in pattern
    )
    return "".join(letters).split("\0")


def _parts(pattern: Pattern) -> list[Pattern]:
    """Without spaces a phrase is one word, but a gap depends only on the few letters around it."""
    parts: list[list[str | Gap]] = [[]]
    for is_gap, run in groupby(pattern, lambda item: isinstance(item, Gap)):
        items = list(run)
        is_long = not is_gap and len(items) > 2 * _CONTEXT
        if is_long and (len(items) > 40 or all(str(item) > "\u2fff" for item in items[::_CONTEXT])):
            parts[-1] += items[:_CONTEXT]
            parts.append(items[-_CONTEXT:])
        else:
            parts[-1] += items
    return [tuple(part) for part in parts if any(isinstance(item, Gap) for item in part)]


def _recased(story: Story, outcome: Outcome) -> Outcome:
    step = next((step for step in story.steps if isinstance(step, Recased)), None)
    if not step:
        return outcome
    alternatives = tuple((step.recase(text), share) for text, share in outcome.alternatives)
    return outcome._replace(
        text=step.recase(outcome.text), guess=step.recase(outcome.guess), alternatives=alternatives
    )
