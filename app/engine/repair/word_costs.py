"""The matrix that the decision rests on: what each story makes of each word, and what that costs."""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from mojiscope.engine.charsets.encoding import foreign_count, has_undecodable
from mojiscope.engine.charsets.languages import END_OF_LATIN
from mojiscope.engine.model import priors
from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.model.pairs import oddness_of, rough_costs, rough_tolerance
from mojiscope.engine.model.scorer import text_costs
from mojiscope.engine.model.tables import COLUMNS, Costs, Flags, Indices, distinct, lines_at, where
from mojiscope.engine.repair.chance import look_alike_price, pasted_sign_price
from mojiscope.engine.repair.components import Component
from mojiscope.engine.repair.misfits import are_mostly_words, are_real_words
from mojiscope.engine.repair.noise import Outcome, outcomes_of
from mojiscope.engine.repair.steps import LostHoles, Recased
from mojiscope.engine.repair.story import AS_IS, Story

IMPOSSIBLE = 1e4
UNCHANGED, NO_TEXT = -1, -2
_FEW = 3

Outcomes = list[list[Outcome | None]]
"""By story, then by word. None where the story cannot have given the word."""


class Losses(NamedTuple):
    """How one story's lost bytes are treated."""

    price: float
    language_prices: Costs
    is_for_ranking: bool = False
    """Then only their costs matter, and not the very letters."""


def contests(words: Sequence[str], mixture: Sequence[Component]) -> tuple[Costs, Indices, Outcomes]:
    """By word and component, the cost above the word's cheapest and the text's number; and the outcomes."""
    lossy = {part.story: Losses(0.0, part.language_prices) for part in mixture if part.loses_bytes}
    outcomes = outcomes_by_story(words, [component.story for component in mixture], lossy)
    languages = np.array([component.language_prices for component in mixture])
    languages -= languages.min(axis=1, keepdims=True)
    priced = WordCosts(words, outcomes, exactly=False)
    costs = priced.least(languages).T
    costs -= np.array([_proof(words, part.story, row) for part, row in zip(mixture, outcomes, strict=True)]).T
    costs -= costs.min(axis=1, keepdims=True)
    for column, component in enumerate(mixture):
        if component.is_throughout:
            names = _unknown_names(words, outcomes[column])
            costs[names, column] = np.minimum(costs[names, column], priors.UNKNOWN_NAME)
    return costs, priced.texts.T, outcomes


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
            found = _lossy_outcomes(story, [words[at] for at in places], losses)
            price = 0.0 if is_by_design else losses.price
            for at, outcome in zip(places, found, strict=True):
                row[at] = outcome and outcome._replace(price=outcome.price + price, is_lossy=True)
    return outcomes


class WordCosts:
    """What each outcome costs in each language.

    Pairs of characters price every outcome. The scorer, which is far slower, is asked only about those that
    come close to the word's best; and, unless costs are wanted `exactly`, only if there are two of them.
    The others cost what the best does, plus what pairs make them dearer by.
    """

    def __init__(self, words: Sequence[str], outcomes: Outcomes, exactly: bool) -> None:
        known = {word: number for number, word in enumerate(words)}
        flat = [outcome for row in outcomes for outcome in row if outcome]
        fits = np.array([[outcome is not None for outcome in row] for row in outcomes])
        numbers, prices = np.zeros(fits.shape, np.intp), np.zeros(fits.shape, np.float32)
        numbers[fits] = [known.setdefault(outcome.guess, len(known)) for outcome in flat]
        prices[fits] = [outcome.price for outcome in flat]
        folded: dict[str, int] = {}
        alike = np.array([folded.setdefault(text.lower(), len(folded)) for text in known])
        is_unchanged = numbers == np.arange(len(words))
        self.texts: Indices = np.where(fits, np.where(is_unchanged, UNCHANGED, alike[numbers]), NO_TEXT)
        """By story and word; 0 or more if the word changes. Texts that differ only in case share one."""

        texts = [f" {text} " for text in known]
        rough = np.where(fits, rough_costs(texts)[numbers] + prices, IMPOSSIBLE)
        gaps = rough - rough.min(axis=0)
        is_close = fits & (gaps <= [rough_tolerance(foreign_count(word)) + priors.DECISIVE for word in words])
        is_scored = is_close & (exactly | (is_close.sum(axis=0) > 1))
        is_scored[0] |= fits[0] & exactly

        # Each cost is a row of the table plus an offset. The table has the scored texts, then the best
        # of each word that has some, and last a row of zeros.
        scored, scored_words = distinct(numbers[is_scored]), where(is_scored.any(axis=0))
        self._table = np.zeros((len(scored) + len(scored_words) + 1, len(COLUMNS)), np.float32)
        self._rows = np.where(is_scored, scored.searchsorted(numbers), -1)
        self._offsets = np.where(is_scored, prices, np.where(fits, gaps, IMPOSSIBLE))
        if len(scored):
            self._table[: len(scored)] = text_costs([texts[number] for number in scored.tolist()])
            best_rows = np.full(len(words), -1)
            best_rows[scored_words] = len(scored) + np.arange(len(scored_words))
            self._table[best_rows[scored_words]] = self._least_by_word(is_scored)
            self._rows = np.where(fits & ~is_scored, best_rows, self._rows)

    def of_story(self, story: int) -> Costs:
        """By word and language."""
        costs: Costs = self._table[self._rows[story]] + self._offsets[story, :, None]
        return costs

    def least(self, language_prices: Costs) -> Costs:
        """By story and word, in whichever language is cheapest at that story's prices."""
        by_row = np.array([(self._table + prices).min(axis=1) for prices in language_prices])
        costs: Costs = np.take_along_axis(by_row, self._rows, axis=1) + self._offsets
        return costs

    def most_saved(self, costs: Costs) -> Costs:
        """By story and word: the most that it undercuts these costs by, in any language."""
        height, words = len(self._table), np.arange(len(costs))
        cells = words * height + self._rows % height
        some = distinct(cells.ravel())
        saved = (costs[some // height] - self._table[some % height]).max(axis=1)
        most: Costs = np.maximum(saved[some.searchsorted(cells)] - self._offsets, 0)
        return most

    def _least_by_word(self, among: Flags) -> Costs:
        words, stories = among.T.nonzero()
        costs = self._table[self._rows[stories, words]] + self._offsets[stories, words, None]
        least: Costs = np.minimum.reduceat(costs, words.searchsorted(distinct(words)))
        return least


def _lossy_outcomes(story: Story, words: list[str], losses: Losses) -> list[Outcome | None]:
    if not losses.is_for_ranking:
        return outcomes_of(story, words, losses.language_prices)
    # Guessing each gap by itself is quick, and errors even out. Among very few words, one letter that is
    # guessed without its language would spoil a story that has a chance.
    quick = outcomes_of(story, words, None)
    has_a_chance = len(words) <= _FEW and any(
        outcome and outcome.price <= priors.PART_LEFT + len(word)
        for word, outcome in zip(words, quick, strict=True)
    )
    return outcomes_of(story, words, losses.language_prices) if has_a_chance else quick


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
    return word.isalpha() and word.istitle() and max(word) < END_OF_LATIN


def _lossless_outcomes(story: Story, words: Sequence[str]) -> list[Outcome | None]:
    if story == AS_IS:
        return [Outcome(word, word, priors.UNDECODABLE if has_undecodable(word) else 0.0) for word in words]
    texts = story.undo_each(words)
    if not story.is_damage:
        return [
            None if text is None else Outcome(text, text, pasted_sign_price(word, text))
            for word, text in zip(words, texts, strict=True)
        ]
    if not story.checks_itself:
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

    def not_whole_by(kind: Callable[[Story], bool], are_whole: Callable[[list[str]], Flags]) -> list[int]:
        rows = (row for story, row in zip(stories, outcomes, strict=True) if kind(story))
        readings = {(at, outcome.text) for row in rows for at in odd if (outcome := row[at])}
        if not readings:
            return odd
        whole = {at for at, _ in compress(readings, are_whole([text for _, text in readings]).tolist())}
        return [at for at in odd if at not in whole]

    odd = not_whole_by(lambda story: story.checks_itself and story.is_damage, _are_free_of_odd_pairs)
    odd = not_whole_by(lambda story: not story.is_damage, are_real_words)
    return not_whole_by(lambda story: True, are_mostly_words)


def _are_free_of_odd_pairs(texts: list[str]) -> Flags:
    are_free: Flags = np.array(oddness_of(texts, priors.BLATANT)) == 0
    return are_free
