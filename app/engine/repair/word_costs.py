"""The matrix that the decision rests on: what each story makes of each word, and what that costs."""

from collections.abc import Mapping, Sequence
from itertools import compress
from math import inf
from typing import NamedTuple

import numpy as np

from mojiscope.engine.charsets.encoding import foreign_count, has_undecodable
from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.model.pairs import oddness_of, rough_costs, rough_tolerance
from mojiscope.engine.model.scorer import text_costs
from mojiscope.engine.model.tables import COLUMNS, Costs, Flags, Indices, lines_at
from mojiscope.engine.repair.chance import look_alike_price
from mojiscope.engine.repair.components import Component
from mojiscope.engine.repair.misfits import are_real_words, surely_words
from mojiscope.engine.repair.noise import Outcome, outcomes_of
from mojiscope.engine.repair.steps import LostHoles, Recased
from mojiscope.engine.repair.story import AS_IS, Story

IMPOSSIBLE = 1e4
UNCHANGED, NO_TEXT = -1, -2
_END_OF_LATIN = "\u0250"

Outcomes = list[list[Outcome | None]]
"""By story, then by word. None where the story cannot have given the word."""


class Losses(NamedTuple):
    """How one story's lost bytes are treated."""

    price: float
    language_prices: Costs
    most_with_care: float = inf
    """In more words than this, each gap is guessed by itself. That is quick, and errors even out."""


def contests(words: Sequence[str], mixture: Sequence[Component]) -> tuple[Costs, Indices, Outcomes]:
    """By word and component, the cost above the word's cheapest and the text's number; and the outcomes."""
    lossy = {each.story: Losses(0.0, each.language_prices) for each in mixture if each.loses_bytes}
    outcomes = outcomes_by_story(words, [component.story for component in mixture], lossy)
    languages = np.array([component.language_prices for component in mixture])
    languages -= languages.min(axis=1, keepdims=True)
    costs = (costs_of(words, outcomes, exactly=False) + languages[:, None]).min(axis=2).T
    costs -= np.array([_proof(words, each.story, row) for each, row in zip(mixture, outcomes, strict=True)]).T
    costs -= costs.min(axis=1, keepdims=True)
    for column, component in enumerate(mixture):
        if component.is_throughout:
            names = _unknown_names(words, outcomes[column])
            costs[names, column] = np.minimum(costs[names, column], priors.UNKNOWN_NAME)
    return costs, text_numbers(words, outcomes).T, outcomes


def outcomes_by_story(
    words: Sequence[str], stories: Sequence[Story], lossy: Mapping[Story, Losses]
) -> Outcomes:
    """Only the `lossy` stories may explain a word by lost bytes."""
    outcomes = [_lossless_outcomes(story, words) for story in stories]
    broken = _broken(words, stories, outcomes) if lossy else []
    for story, row in zip(stories, outcomes, strict=True):
        if losses := lossy.get(story):
            # These have the loss in their own price, and it may leave words that look whole.
            is_by_design = any(isinstance(step, Recased | LostHoles) for step in story.steps)
            places = [at for at in (range(len(words)) if is_by_design else broken) if row[at] is None]
            languages = losses.language_prices if len(places) <= losses.most_with_care else None
            found = outcomes_of(story, [words[at] for at in places], languages)
            for at, outcome in zip(places, found, strict=True):
                row[at] = outcome and outcome._replace(
                    price=outcome.price + losses.price * (not is_by_design), is_lossy=True
                )
    return outcomes


def costs_of(words: Sequence[str], outcomes: Outcomes, exactly: bool) -> Costs:
    """By story, word and language.

    Pairs of characters price every outcome. The scorer, which is far slower, is asked only about those that
    come close to the word's best; and, unless costs are wanted `exactly`, only if there are two of them.
    """
    fits = np.array([[outcome is not None for outcome in row] for row in outcomes])
    flat = [outcome for row in outcomes for outcome in row if outcome]
    texts = [f" {outcome.guess} " for outcome in flat]
    prices, rough = np.zeros(fits.shape, np.float32), np.full(fits.shape, IMPOSSIBLE, np.float32)
    prices[fits] = [outcome.price for outcome in flat]
    rough[fits] = rough_costs(texts) + prices[fits]
    gaps = rough - rough.min(axis=0)
    is_close = fits & (gaps <= [rough_tolerance(foreign_count(word)) + priors.DECISIVE for word in words])
    is_scored: Flags = is_close & (exactly | (is_close.sum(axis=0) > 1))
    is_scored[0] |= fits[0] & exactly

    costs = np.full((*fits.shape, len(COLUMNS)), IMPOSSIBLE, np.float32)
    if asked := list(compress(texts, is_scored[fits].tolist())):
        rows = {text: row for row, text in enumerate(dict.fromkeys(asked))}
        costs[is_scored] = text_costs(list(rows))[[rows[text] for text in asked]] + prices[is_scored, None]
    best = np.where(is_scored.any(axis=0, keepdims=True).T, costs.min(axis=0), 0)
    estimated: Costs = np.where((fits & ~is_scored)[..., None], best + gaps[..., None], costs)
    return estimated


def text_numbers(words: Sequence[str], outcomes: Outcomes) -> Indices:
    """By story and word. Equal texts have one number, which is 0 or more if the word changes."""
    numbers: dict[str, int] = {}
    return np.array(
        [
            [
                NO_TEXT
                if not outcome
                else UNCHANGED
                if outcome.guess == word
                else numbers.setdefault(outcome.guess, len(numbers))
                for word, outcome in zip(words, row, strict=True)
            ]
            for row in outcomes
        ]
    )


def _proof(words: Sequence[str], story: Story, outcomes: list[Outcome | None]) -> list[float]:
    """The scorer dreads a rare letter more than a sign in a word. That it is valid UTF-8 says more."""
    if not (story.checks_itself and story.is_damage):
        return [0.0] * len(words)
    return [
        priors.CHECKED_STEP * len(story.steps)
        if outcome and not outcome.price and outcome.text.isalpha() and not word.isalpha()
        else 0.0
        for word, outcome in zip(words, outcomes, strict=True)
    ]


def _unknown_names(words: Sequence[str], outcomes: list[Outcome | None]) -> list[int]:
    """`Connorà` reads better than `Connorą`, but the scorer's taste in names says little."""
    terms = terms_in("\n".join(words))
    listed = set(lines_at(terms.starts[terms.listed], words).tolist())
    return [
        at
        for at, (word, outcome) in enumerate(zip(words, outcomes, strict=True))
        if outcome and at not in listed and _is_a_latin_name(word) and _is_a_latin_name(outcome.text)
    ]


def _is_a_latin_name(word: str) -> bool:
    return word.isalpha() and word.istitle() and max(word) < _END_OF_LATIN


def _lossless_outcomes(story: Story, words: Sequence[str]) -> list[Outcome | None]:
    if story == AS_IS:
        return [Outcome(word, word, priors.UNDECODABLE * has_undecodable(word)) for word in words]
    texts = story.undo_each(words)
    if not (story.checks_itself and story.is_damage):
        return [None if text is None else Outcome(text, text) for text in texts]
    # What may be sound after all is the text before the last step is undone.
    befores = story.once_less.undo_each(words) if story.once_less else words
    return [
        None if text is None else Outcome(text, text, look_alike_price(before or text, text))
        for before, text in zip(befores, texts, strict=True)
    ]


def _broken(words: Sequence[str], stories: Sequence[Story], outcomes: Outcomes) -> list[int]:
    """The odd words that no story makes whole. A story that loses nothing beats one that needs lost bytes."""
    oddness = oddness_of(words, priors.FAINT)
    odd = [at for at, word in enumerate(words) if oddness[at] or "?" in word or "\ufffd" in word]
    readings = [
        (at, outcome.text, story.checks_itself and story.is_damage, story.is_damage)
        for story, row in zip(stories, outcomes, strict=True)
        for at in odd
        if (outcome := row[at])
    ]
    if not readings:
        return odd
    places, texts, are_checked, are_repairs = zip(*readings, strict=True)
    is_calm = np.array(oddness_of(texts, priors.BLATANT)) == 0
    is_whole = (
        (is_calm & are_checked) | (are_real_words(texts) & ~np.array(are_repairs)) | surely_words(texts, 0.5)
    )
    whole = set(compress(places, is_whole.tolist()))
    return [at for at in odd if at not in whole]
