"""Which words of a vocabulary read badly, and which of those to look at first."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import repeat

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Encoding, has_undecodable
from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import real_letters
from mojiscope.engine.model.pairs import oddness_of, rough_costs
from mojiscope.engine.model.tables import Costs, code_points, distinct, lines_at, where
from mojiscope.engine.propose.code_pages import everyday_encodings, rough_costs_by_encoding
from mojiscope.engine.propose.doubts import doubts
from mojiscope.engine.repair.misfits import misfits
from mojiscope.engine.repair.steps import WINDOWS_1252, Step, misreadings_that_may_give
from mojiscope.engine.repair.story import Story

_A_FIELD = 8
"""So many words, which were mostly neighbours, are judged together."""
_A_FEW_LINES, _MOST_RANKED, _RARE = 60, 400, 2
_UNDECODABLE, _A_REAL_LETTER, _COMMON_PAGE = 20.0, 1.5, 3.0
_WESTERN = ENCODINGS[WINDOWS_1252]


def odd_words(words: Sequence[str], stories: Sequence[Story], batch: int) -> Iterator[list[str]]:
    """Those that read badly after the likeliest of the `stories`, a batch at a time.

    If there are many, half of a batch are the oddest, and half those that a common story would help most.
    """
    read = _as_read(words, stories)
    places = _odd_places(read, all(story.checks_itself for story in stories))
    by_oddness = by_gain = places if len(places) <= batch else _oddest(places, read)
    if len(words) > _A_FEW_LINES and len(places) > batch:
        gains = _common_story_gains([words[at] for at in by_oddness], [read[at] for at in by_oddness])
        by_gain = [by_oddness[at] for at in np.argsort(-gains, kind="stable").tolist()]
    while by_oddness:
        chosen = [*dict.fromkeys([*by_oddness[: batch // 2], *by_gain[:batch]])][:batch]
        yield [words[at] for at in chosen]
        by_oddness, by_gain = ([at for at in order if at not in chosen] for order in (by_oddness, by_gain))


def _as_read(words: Sequence[str], stories: Sequence[Story]) -> Sequence[str]:
    """By pairs of characters alone."""
    undone = [story.undo_each(words) for story in stories]
    best = np.argmin([*map(_rough_or_never, undone)], axis=0).tolist() if len(stories) > 1 else repeat(0)
    return [
        undone[story][at] or stories[story].decoding.undo_roughly(word)
        for (at, word), story in zip(enumerate(words), best, strict=False)
    ]


def _odd_places(words: Sequence[str], was_unicode: bool) -> list[int]:
    """Text that was in Unicode all along gets the benefit of the doubt."""
    fields = (" ".join(words[at : at + _A_FIELD]) for at in range(0, len(words), _A_FIELD))
    text = "\n".join(fields)
    if was_unicode and not has_undecodable(text):
        return [*distinct(lines_at(doubts(text), words)).tolist()]
    rare = _with_rare_letters(words) if len(words) > _A_FEW_LINES else []
    return sorted({*lines_at(misfits(text), words).tolist(), *rare})


def _oddest(places: list[int], words: Sequence[str]) -> list[int]:
    words = [words[at] for at in places]
    oddness = np.array(oddness_of(words, priors.FAINT)) / np.sqrt([*map(len, words)])
    if has_undecodable("".join(words)):
        oddness += _UNDECODABLE * np.array([*map(has_undecodable, words)])
    return [places[at] for at in np.argsort(-oddness, kind="stable")[:_MOST_RANKED].tolist()]


def _with_rare_letters(words: Sequence[str]) -> list[int]:
    """A line in a neighbouring code page may show in one letter only, as `à` does as `ŕ` in Polish."""
    codes = code_points("\n".join(words))
    is_rare = (np.bincount(codes).take(codes) <= _RARE) & (codes > 0xBF) & (codes < 0x3000)
    places: list[int] = lines_at(where(is_rare), words).tolist()
    return places


def _common_story_gains(words: list[str], read: list[str]) -> Costs:
    """What the common story with the likeliest pairs of characters would gain on each."""
    best, costs = _in_common_pages(words)
    stories = [(at, step) for at, word in enumerate(words) for step in misreadings_that_may_give(word)]
    readings = [(at, word, 0.0) for at, word in enumerate(words)]
    readings += [(at, text, step.price) for at, step in stories if (text := step.undo(words[at]))]
    rough = _rough_or_never([text for _, text, _ in readings]).tolist()
    for (at, text, price), cost in zip(readings, rough, strict=True):
        if cost + price < costs[at]:
            best[at], costs[at] = text, cost + price
    gains: Costs = _rough_or_never(read) - costs
    return gains + _A_REAL_LETTER * (real_letters(best) - real_letters(read))


def _in_common_pages(words: list[str]) -> tuple[list[str], list[float]]:
    """Each word's likeliest reading, and its rough cost. Text is taken as misread by a Western program."""
    joined = "\n".join(words)
    are_bytes = has_undecodable(joined)
    data = joined.encode(errors="surrogateescape") if are_bytes else _WESTERN.encode_what_fits(joined)
    lines, (pages, prices) = data.split(b"\n"), _common_pages(are_bytes)
    costs = rough_costs_by_encoding(lines, pages) + prices
    costs[[line.count(b"?") != word.count("?") for line, word in zip(lines, words, strict=True)]] = np.inf
    likeliest = zip(costs.argmin(axis=1).tolist(), lines, strict=True)
    return [pages[page].decode_roughly(line) for page, line in likeliest], costs.min(axis=1).tolist()


def _rough_or_never(texts: Sequence[str | None]) -> Costs:
    costs = np.full(len(texts), np.inf)
    if some := [f" {text} " for text in texts if text is not None]:
        costs[[text is not None for text in texts]] = rough_costs(some)
    return costs


@cache
def _common_pages(are_bytes: bool) -> tuple[tuple[Encoding, ...], list[float]]:
    """With the prices of their stories."""
    rarest, misread = (_COMMON_PAGE, "utf-8") if are_bytes else (1, WINDOWS_1252)
    pages = tuple(page for page in everyday_encodings() if page.languages and page.rarity <= rarest)
    return pages, [Step(page.label, misread).price for page in pages]
