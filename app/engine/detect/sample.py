"""Some phrases of one column, priced under each candidate story and in each language."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from math import log

import numpy as np

from mojiscope.engine.detect.vocabulary import Phrase
from mojiscope.engine.model import priors
from mojiscope.engine.model.scorer import text_costs, total
from mojiscope.engine.model.tables import COLUMN_PRICES, Costs, Flags, Indices, lines_at, where
from mojiscope.engine.repair.noise import Outcome
from mojiscope.engine.repair.story import Story
from mojiscope.engine.repair.tokens import tokens_of
from mojiscope.engine.repair.word_costs import NO_TEXT, Losses, WordCosts, outcomes_by_story

_NO_CHANCE = 150.0
"""The most that one phrase counts against a story."""
_LOG_SHARES = np.log(list(priors.SHARES), dtype=np.float32)[:, None, None]
_LOG_RESTS = np.array([[[log(1 - p) if p < 1 else -_NO_CHANCE]] for p in priors.SHARES], np.float32)
_SHARE_PRICES = np.array(list(priors.SHARES.values()))[:, None]


@dataclass(frozen=True)
class Baseline:
    """How some stories read the sample. Another story is measured against this."""

    word_costs: Costs
    """By token and language."""
    phrase_costs: Costs
    """By phrase and language. No phrase pays more than it would in a language of its own."""
    texts: list[str | None]
    """Of each token."""
    differs: Flags
    """By story and token: whether the story gives another text."""
    bounds: Costs
    """By story and token: the most that the story could gain."""
    language_gain: float
    """What a story could gain besides, by a language that the baseline's encodings do not serve."""


@dataclass(frozen=True)
class Trial:
    """One story against a baseline."""

    gains: Costs
    """By phrase and language."""
    changes: Flags
    """The phrases that it reads differently."""

    @property
    def alike(self) -> Flags:
        """The phrases that it can have given, and leaves as they are."""
        alike: Flags = ~self.changes & (self.gains[:, 0] == 0)
        return alike

    def evidence(self, phrases: Flags | slice = slice(None)) -> Costs:
        """By language: the log of how much likelier the phrases are if some share of them follows it."""
        return -total(-self._by_share(phrases).T)

    def followers(self, language: int) -> Flags:
        """The phrases that are likelier to follow it than not; at least the one that gains most."""
        share = self._by_share(slice(None))[:, language].argmax()
        gains = np.where(self.changes, self.gains[:, language], -np.inf)
        is_likelier = gains + _LOG_SHARES[share, 0] > _LOG_RESTS[share, 0]
        follows: Flags = self.changes & (is_likelier | (gains == gains.max()))
        return follows

    def _by_share(self, phrases: Flags | slice) -> Costs:
        follows = self.gains[phrases] + _LOG_SHARES
        # As `np.logaddexp`, which is many times slower.
        distance = np.minimum(abs(follows - _LOG_RESTS), 30)
        either = np.maximum(follows, _LOG_RESTS) + np.log(1 + np.exp(-distance))
        mixed: Costs = either.sum(axis=1) - _SHARE_PRICES
        return mixed


class PhraseSample:
    def __init__(self, phrases: Sequence[Phrase], stories: Sequence[Story]) -> None:
        """The first story is how the column is read so far."""
        self.phrases, self._rows = phrases, {story: row for row, story in enumerate(stories)}
        texts = [phrase.text for phrase in phrases]
        joined = "\n".join(texts)
        tokens = tokens_of(joined, stories)
        self.tokens = tokens.words(joined)
        self.owners = lines_at(tokens.starts, texts)
        """The phrase of each token."""
        self._firsts = self.owners.searchsorted(np.arange(len(phrases)))
        offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])[self.owners]
        starts, ends = tokens.starts - offsets, tokens.ends - offsets
        self.spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
        self.context_costs = text_costs([f" {self._without_tokens(at)} " for at in range(len(phrases))])
        """Of the ASCII in each phrase, which tells its language."""

        numbers = {word: number for number, word in enumerate(dict.fromkeys(self.tokens))}
        words, self._numbers = list(numbers), np.array([numbers[token] for token in self.tokens])
        self._first_tokens = np.unique(self._numbers, return_index=True)[1]
        self._outcomes = outcomes_by_story(words, stories, self._losses(stories))
        # What an encoding cannot decode, it still reads somehow.
        for story, row in zip(stories, self._outcomes, strict=True):
            for at in () if story.is_damage else [at for at, outcome in enumerate(row) if outcome is None]:
                text = story.undo_roughly(words[at])
                row[at] = Outcome(text, text, priors.UNDECODABLE)
        self._costs = WordCosts(words, self._outcomes, exactly=True)
        is_lossy = [[bool(outcome and outcome.is_lossy) for outcome in row] for row in self._outcomes]
        self._is_lossy = np.array(is_lossy).take(self._numbers, axis=1)
        self._text_numbers = self._costs.texts.take(self._numbers, axis=1)

    def outcomes(self, story: Story) -> list[Outcome | None]:
        """Of each token."""
        return [*map(self._outcomes[self._rows[story]].__getitem__, self._numbers.tolist())]

    def word_costs(self, story: Story) -> Costs:
        """By token and language."""
        return self._costs.of_story(self._rows[story]).take(self._numbers, axis=0)

    def baseline(self, stories: Sequence[Story]) -> Baseline:
        by_story = np.array([self.word_costs(story) for story in stories])
        words = by_story.min(axis=0)
        by_phrase = np.array([self._phrase_costs(own, words) for own in by_story])
        _, _, in_own_language = self._languages(stories, by_phrase)
        mismatches = np.array([priors.mismatch_prices(story.origin) for story in stories])
        rows = np.array([self._rows[story] for story in stories])
        best = rows[(by_story + COLUMN_PRICES).min(axis=2).argmin(axis=0)]
        cells = zip(best.tolist(), self._numbers.tolist(), strict=True)
        read = (self._outcomes[row][word] for row, word in cells)
        own = self._text_numbers[best, np.arange(len(best))]
        differs = (self._text_numbers != own) & (self._text_numbers != NO_TEXT) & (own != NO_TEXT)
        differs &= ~self._only_guess_otherwise(best)
        return Baseline(
            words,
            np.minimum((by_phrase + mismatches[:, None]).min(axis=0), in_own_language[:, None]),
            [outcome and outcome.guess for outcome in read],
            differs,
            differs * self._costs.most_saved(words[self._first_tokens]).take(self._numbers, axis=1),
            float(mismatches.min(axis=0).max()),
        )

    def most_gain(self, story: Story, baseline: Baseline, phrases: Flags | None = None) -> float:
        """An upper bound on a trial's evidence, and far quicker to find."""
        bounds = baseline.bounds[self._rows[story]]
        bounds = bounds + (bounds > 0) * baseline.language_gain
        return float(bounds.sum() if phrases is None else bounds @ phrases[self.owners])

    def trial(self, story: Story, baseline: Baseline) -> Trial:
        row = self._rows[story]
        changes = np.logical_or.reduceat(baseline.differs[row], self._firsts)
        fits = np.logical_and.reduceat(self._text_numbers[row] != NO_TEXT, self._firsts)
        gains = baseline.phrase_costs - self._phrase_costs(self.word_costs(story), baseline.word_costs)
        gains[~changes] = np.where(fits, 0, -_NO_CHANCE)[~changes, None]
        return Trial(np.maximum(gains, -_NO_CHANCE), changes)

    def taken_tokens(self, story: Story, baseline: Baseline, followers: Flags, language: int) -> Flags:
        """In a phrase that follows a story, a word that reads far better otherwise does not."""
        extra = self.word_costs(story)[:, language] - baseline.word_costs[:, language]
        taken: Flags = followers[self.owners] & (extra <= priors.SPLIT_FIELD + priors.STRAY_WORD)
        return taken

    def languages(self, stories: Sequence[Story]) -> tuple[list[int], list[int]]:
        """For each story of a mixture, its language and how many phrases it reads best."""
        by_story = np.array([self.word_costs(story) for story in stories])
        by_phrase = np.array([self._phrase_costs(own, by_story.min(axis=0)) for own in by_story])
        return self._languages(stories, by_phrase)[:2]

    def _only_guess_otherwise(self, best: Indices) -> Flags:
        """By story and token. A story of the same kind that guesses a lost letter differently is no news."""
        kinds = [(story.origin, *map(type, story.steps)) for story in self._rows]
        numbers = np.array([*map(kinds.index, kinds)])
        both_lossy = self._is_lossy & self._is_lossy[best, np.arange(len(best))]
        alike: Flags = both_lossy & (numbers[:, None] == numbers[best])
        return alike

    def _languages(self, stories: Sequence[Story], by_phrase: Costs) -> tuple[list[int], list[int], Costs]:
        """A phrase shares the language of its story's others, and its price, or pays for its own."""
        prices = np.array([COLUMN_PRICES + priors.mismatch_prices(story.origin) for story in stories])
        alone = total(by_phrase + prices[:, None])
        owners, costs = alone.argmin(axis=0), alone.min(axis=0)
        languages, counts = [], []
        for story, (own, price) in enumerate(zip(by_phrase, prices, strict=True)):
            phrases = where(owners == story)
            language = int((own[phrases].sum(axis=0) + price).argmin())
            if len(phrases):
                costs = np.minimum(costs, own[:, language] + price[language] / len(phrases))
            languages.append(language)
            counts.append(len(phrases))
        return languages, counts, costs

    def _phrase_costs(self, own: Costs, others: Costs) -> Costs:
        """All its words follow one story, or at a price some follow `others`."""
        whole = np.add.reduceat(own, self._firsts)
        split = np.add.reduceat(np.minimum(own, others + priors.STRAY_WORD), self._firsts)
        costs: Costs = np.minimum(whole, split + priors.SPLIT_FIELD) + self.context_costs
        return costs

    def _without_tokens(self, phrase: int) -> str:
        text = self.phrases[phrase].text
        spans = compress(self.spans, (self.owners == phrase).tolist())
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        return " ".join(text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))

    def _losses(self, stories: Sequence[Story]) -> dict[Story, Losses]:
        languages: Costs = self.context_costs.sum(axis=0) + COLUMN_PRICES
        losses = Losses(priors.FIRST_LOSS, (languages - languages.min()) / priors.WORD_BY_ITSELF, True)
        return {story: losses for story in stories if story.is_damage and story.may_lose_bytes}
