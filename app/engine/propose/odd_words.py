"""Which words of a vocabulary read badly, and which of those to look at first."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import oddness_of, rough_costs
from mojiscope.engine.model.tables import Costs, code_points, distinct, lines_at, where
from mojiscope.engine.propose.code_pages import real_letters
from mojiscope.engine.propose.doubts import doubts
from mojiscope.engine.repair.misfits import misfits
from mojiscope.engine.repair.steps import WINDOWS_1252, Step, common_misreadings
from mojiscope.engine.repair.story import AS_IS, Story

_A_FIELD = 8
"""So many words, which were mostly neighbours, are judged together."""
_A_FEW_LINES, _MOST_RANKED, _RARE = 60, 400, 2
_UNDECODABLE, _A_REAL_LETTER, _COMMON_PAGE = 20.0, 1.5, 3.0


def odd_words(words: Sequence[str], stories: Sequence[Story], most: int) -> list[str]:
    """Those that read badly after the likeliest of the `stories`.

    If there are too many, half are the oddest, and half those that a common story would help most.
    """
    read = _as_read(words, stories)
    text = "".join([word + " \n"[at % _A_FIELD == _A_FIELD - 1] for at, word in enumerate(read)])[:-1]
    # Text that was in Unicode all along gets the benefit of the doubt.
    is_unicode = all(story.checks_itself for story in stories) and not has_undecodable(text)
    places = distinct(lines_at((doubts if is_unicode else misfits)(text), read)).tolist()
    if not is_unicode and len(words) > _A_FEW_LINES:
        places = sorted({*places, *_with_rare_letters(read)})
    if len(places) <= most:
        return [words[at] for at in places]
    oddness = np.array(oddness_of([read[at] for at in places], priors.FAINT))
    oddness = oddness / [len(read[at]) ** 0.5 for at in places]
    oddness += [_UNDECODABLE * has_undecodable(read[at]) for at in places]
    oddest = [places[at] for at in np.argsort(-oddness, kind="stable")[:_MOST_RANKED].tolist()]
    if len(words) <= _A_FEW_LINES:
        return [words[at] for at in oddest[:most]]
    others = oddest[most // 2 :]
    hopes = _hopes([words[at] for at in others], [read[at] for at in others])
    hopeful = [others[at] for at in np.argsort(-hopes, kind="stable")[: most - most // 2].tolist()]
    return [words[at] for at in [*oddest[: most // 2], *hopeful]]


def _as_read(words: Sequence[str], stories: Sequence[Story]) -> Sequence[str]:
    """By pairs of characters alone."""
    if stories == [AS_IS]:
        return words
    undone = [story.undo_each(words) for story in stories]
    costs = [_rough_or_never(row) for row in undone]
    best = enumerate(np.argmin(costs, axis=0).tolist())
    return [undone[story][at] or stories[story].decoding.undo_roughly(words[at]) for at, story in best]


def _with_rare_letters(words: Sequence[str]) -> list[int]:
    """A line in a neighbouring code page may show in one letter only, as `à` does as `ŕ` in Polish."""
    codes = code_points("\n".join(words))
    is_rare = (np.bincount(codes).take(codes) <= _RARE) & (codes > 0xBF) & (codes < 0x3000)
    places: list[int] = lines_at(where(is_rare), words).tolist()
    return places


def _hopes(words: list[str], read: list[str]) -> Costs:
    """What the common story with the likeliest pairs of characters would gain on each."""
    probes = _common_stories(has_undecodable("".join(words)))
    undone = [story.undo_each(words) for story in probes]
    costs = np.array([_rough_or_never(row) + story.price for story, row in zip(probes, undone, strict=True)])
    best = [undone[story][at] or "" for at, story in enumerate(costs.argmin(axis=0).tolist())]
    gains: Costs = _rough_or_never(read) - costs.min(axis=0)
    return gains + _A_REAL_LETTER * (real_letters(best) - real_letters(read))


def _rough_or_never(texts: Sequence[str | None]) -> Costs:
    return np.where(
        [text is None for text in texts], np.inf, rough_costs([f" {text or ''} " for text in texts])
    )


@cache
def _common_stories(are_bytes: bool) -> list[Story]:
    pages = [
        label
        for label, page in ENCODINGS.items()
        if page.ascii_compatible and page.languages and page.rarity <= (_COMMON_PAGE if are_bytes else 1)
    ]
    legacy = (Step(page, "utf-8" if are_bytes else WINDOWS_1252) for page in pages)
    return [AS_IS, *(Story((step,)) for step in [*common_misreadings(), *legacy])]
