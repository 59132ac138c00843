"""Finds the few stories that explain a file's columns best.

A story pays its price once for the whole file, and each column follows it only if it gains by that.
Stories are added greedily. Each round looks at the words that still read worst.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from math import exp
from typing import NamedTuple

import numpy as np

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.detect.sample import Baseline, PhraseSample, Trial
from mojiscope.engine.detect.vocabulary import Phrase, Vocabulary
from mojiscope.engine.model import priors
from mojiscope.engine.model.scorer import total
from mojiscope.engine.model.tables import COLUMN_PRICES, Costs, Flags
from mojiscope.engine.propose.accidents import stories_for
from mojiscope.engine.propose.code_pages import decodings_of
from mojiscope.engine.propose.odd_words import odd_words
from mojiscope.engine.repair.steps import Step, misreading_prices
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.settings.hints import Hints

_TYPICAL_WORDS, _ODD_WORDS = 16, 10
_MOST_ROUNDS, _MOST_STORIES, _MOST_IDLE_ROUNDS = 8, 12, 2
_DECISIVE_LEAD = 25.0
_NEAR_MISS = -5.0
"""The least margin that makes a story worth measuring."""


@dataclass(eq=False)
class Column:
    """The stories that one column follows so far, and the phrases that they are tried on."""

    vocabulary: Vocabulary
    first: Story
    stories: list[Story]
    phrases: list[Phrase] = field(default_factory=list)
    typical: int = 0
    """So many of the phrases, the first, are a fair sample. The others were picked for being odd."""
    examined: dict[str, None] = field(default_factory=dict)
    """The odd words that have been sampled."""
    idle_rounds: int = 0
    """Those in which it gained no story."""
    sample: PhraseSample = field(init=False)
    _odd_batches: Iterator[list[str]] = field(init=False)
    _ranked_after: list[Story] = field(default_factory=list)
    """The stories after which those words read badly."""
    _baselines: dict[tuple[Story, ...], Baseline] = field(default_factory=dict)

    def next_odd_phrases(self, is_forced: bool) -> list[Phrase]:
        """Phrases around the words that read worst, of those that are not in the sample yet."""
        if self.idle_rounds >= _MOST_IDLE_ROUNDS:
            return []
        if self._ranked_after != self.stories:
            unseen = [word for word in self.vocabulary.words if word not in self.examined]
            self._ranked_after = list(self.stories)
            self._odd_batches = odd_words(unseen, self._ranked_after, _ODD_WORDS) if unseen else iter(())
        words = next(self._odd_batches, [])
        if is_forced and not (words or self.examined):
            words = self.vocabulary.words[:_ODD_WORDS]
        self.examined |= dict.fromkeys(words)
        return self.vocabulary.phrases_around(words)

    def odd_phrases_without(self, story: Story) -> list[Phrase]:
        """Phrases around the words that would read worst without it."""
        others = [other for other in self.stories if other != story] or [AS_IS]
        return self.vocabulary.phrases_around(next(odd_words(self.vocabulary.words, others, _ODD_WORDS), []))

    def reprice(self, odd: list[Phrase], candidates: list[Story]) -> None:
        if not self.phrases:
            self.phrases = self.vocabulary.phrases_around(self.vocabulary.typical_words(_TYPICAL_WORDS))
            self.typical = len(self.phrases)
        known = "\n".join(phrase.text for phrase in self.phrases)
        self.phrases += [phrase for phrase in odd if phrase.text not in known]
        self.sample, self._baselines = PhraseSample(self.phrases, candidates), {}

    def baseline(self, without: Story) -> Baseline:
        others = tuple(story for story in self.stories if story != without)
        others = others or (self.first if without == AS_IS else AS_IS,)
        # No repair reads undecodable bytes, so an encoding must be measured against leaving them.
        if without.steps and not without.is_damage and all(story.is_damage for story in others):
            others = (*others, AS_IS)
        if others not in self._baselines:
            self._baselines[others] = self.sample.baseline(others)
        return self._baselines[others]

    def taken_tokens(self, story: Story, support: "Support") -> Flags:
        return self.sample.taken_tokens(story, self.baseline(story), support.followers, support.language)


class Support(NamedTuple):
    """What one column says for a story."""

    trial: Trial
    evidence: float
    """With the price of its language, unless the story's other columns share that."""
    language: int
    followers: Flags


class Finding(NamedTuple):
    story: Story
    price: float
    margin: float
    """What the file gains by it, less its price."""
    columns: dict[Column, Support]
    """Those that follow it."""


class Rivals(NamedTuple):
    """Stories that give the same text."""

    stories: list[Story]
    probability: float
    is_close: bool
    """Whether they agree with the story in question on most letters."""


class Search:
    def __init__(
        self,
        vocabularies: Iterable[Vocabulary],
        first: Story,
        encodings: Sequence[Encoding],
        hints: Hints,
        is_declared: bool = False,
    ) -> None:
        """`first` is how the file is read so far. Parts of it may be in any of `encodings`."""
        self.columns = [Column(vocabulary, first, [first]) for vocabulary in vocabularies]
        self.is_declared = is_declared
        self._first, self._encodings, self._hints = first, encodings, hints
        self._candidates = list(dict.fromkeys([first, AS_IS]))
        self._proposed_for: set[str] = set()
        self._sampled = [column for column in self.columns if column.vocabulary.words]

    @property
    def stories(self) -> list[Story]:
        return list(dict.fromkeys(story for column in self._sampled for story in column.stories))

    def run(self) -> list[Finding]:
        """One for each story that is kept. With none, the first story stands alone."""
        for _ in range(_MOST_ROUNDS):
            if not self._propose_more():
                break
            before = [len(column.stories) for column in self._sampled]
            while len(self.stories) < _MOST_STORIES and self._add_best():
                pass
            for column, count in zip(self._sampled, before, strict=True):
                column.idle_rounds += len(column.stories) == count
        if len(self.stories) < 2:
            return []
        self._sample_for_first_story()
        self._add_rivals()
        for story in reversed(self.stories):
            self._reconsider(story)
        return self.findings()

    def findings(self) -> list[Finding]:
        """Each story, measured against all the others."""
        return [
            self._measure(story, self._following(story))
            for story in self.stories
            if story != AS_IS or self._first.steps
        ]

    def drop(self, story: Story) -> None:
        for column in self._following(story):
            column.stories = [other for other in column.stories if other != story] or [self._first]

    def rivals(self, finding: Finding) -> list[Rivals]:
        """The candidates for the phrases that follow a story, itself among them. The likeliest come first."""
        gain = sum(own.trial.gains[own.followers, own.language].sum() for own in finding.columns.values())
        taken = {column: column.taken_tokens(finding.story, own) for column, own in finding.columns.items()}
        costs, by_text = dict[Story, float](), dict[str, list[Story]]()
        for rival in self._candidates:
            if rival == finding.story or self._is_rival(rival, finding, gain - _DECISIVE_LEAD):
                evidence, text = self._on_followers(rival, finding, taken)
                prices = self._hints.language_prices + priors.mismatch_prices(rival.origin)
                costs[rival] = float(total(prices - evidence)) + self._price(rival, finding.story)
                by_text.setdefault(text, []).append(rival)
        least = min(costs.values())
        weights = {rival: exp((least - cost) * priors.OVERCONFIDENCE) for rival, cost in costs.items()}
        own = next(text for text, alike in by_text.items() if finding.story in alike)
        groups = [
            Rivals(
                sorted(alike, key=costs.__getitem__),
                sum(map(weights.__getitem__, alike)) / sum(weights.values()),
                2 * (Counter(text) & Counter(own)).total() > max(len(text), len(own)),
            )
            for text, alike in by_text.items()
        ]
        return sorted(groups, key=lambda group: -group.probability)

    def _propose_more(self) -> bool:
        """Whether there are new phrases, and any story to try on them."""
        is_forced = bool(self._hints.known_word)
        odd = {column: column.next_odd_phrases(is_forced) for column in self._sampled}
        proposed = [
            story
            for phrases in odd.values()
            if phrases
            for story in stories_for([phrase.text for phrase in phrases], self._first, self._encodings)
        ]
        if not proposed:
            for column in self._sampled:
                column.idle_rounds += 1
            return any(len(phrases) >= _ODD_WORDS // 2 for phrases in odd.values()) and self._propose_more()
        self._reprice([*proposed, *self._misread_alike(proposed)], odd)
        return True

    def _misread_alike(self, proposed: list[Story]) -> list[Story]:
        """Two misreadings may agree on the new phrases, and only one on those that are explained already."""
        pages = _misread_pages(self.stories)
        written = [story.steps[0].written for story in proposed if _misread_pages([story])]
        return [Story((Step(label, page),)) for page in pages for label in written if label != page]

    def _sample_for_first_story(self) -> None:
        """Words that the first story reads well were never odd. If they are few, the sample lacks them."""
        columns = self._following(self._first) if self._first.steps else []
        if columns and self._measure(self._first, columns).margin < _DECISIVE_LEAD:
            self._reprice([], {column: column.odd_phrases_without(self._first) for column in columns})

    def _add_rivals(self) -> None:
        """A code page may have taken phrases that were then never odd, so that no other was proposed."""
        proposed = []
        for story in (story for story in self.stories if not story.checks_itself):
            columns = self._measure(story, self._following(story)).columns.items()
            texts = [
                phrase.text
                for column, support in columns
                for phrase in compress(column.phrases, support.followers.tolist())
            ]
            if texts and not story.is_damage:
                proposed += decodings_of(texts[:_ODD_WORDS], self._encodings)
            if 2 * len(self._proposed_for.intersection(texts)) < min(len(texts), _ODD_WORDS):
                proposed += stories_for(texts[:_ODD_WORDS], self._first, self._encodings)
        if not set(proposed).issubset(self._candidates):
            self._reprice(proposed, {})

    def _reprice(self, proposed: list[Story], odd: dict[Column, list[Phrase]]) -> None:
        self._candidates = list(dict.fromkeys([*self._candidates, *proposed]))
        self._proposed_for.update(phrase.text for phrases in odd.values() for phrase in phrases)
        for column in self._sampled:
            column.reprice(odd.get(column, []), self._candidates)

    def _add_best(self) -> bool:
        """Branch and bound: a candidate is measured only if it might beat the best so far."""
        best = Finding(AS_IS, 0.0, _NEAR_MISS, {})
        bounds = {story: self._most_margin(story) for story in self._candidates}
        for story in sorted(bounds, key=bounds.__getitem__, reverse=True):
            if bounds[story] > best.margin:
                finding = self._measure(story, self._not_following(story))
                best = finding if finding.margin > best.margin else best
        for column in best.columns:
            column.stories.append(best.story)
        return bool(best.columns)

    def _most_margin(self, story: Story) -> float:
        columns = self._not_following(story)
        gain = sum(column.sample.most_gain(story, column.baseline(story)) for column in columns)
        return gain - self._price(story) if gain else -np.inf

    def _reconsider(self, story: Story) -> None:
        """Later stories may have taken over its work, and a rival may do better on what it has left."""
        if story == AS_IS == self._first:
            return
        columns = self._following(story)
        finding = self._measure(story, columns)
        is_kept = finding.margin > (_NEAR_MISS if story.is_damage or not self._first.steps else 0)
        winners = self.rivals(finding)[0].stories if is_kept else [story]
        # The ranking's label stands, unless that was made on the evidence of several encodings at once.
        is_settled = self.is_declared or all(other.decoding == self._first for other in self.stories)
        best = story if story == self._first and story in winners and is_settled else winners[0]
        for column in columns:
            others = [other for other in column.stories if other != story]
            still_follows = is_kept and column in finding.columns
            column.stories = [*others, best] if still_follows or not others else others

    def _following(self, story: Story) -> list[Column]:
        return [column for column in self._sampled if story in column.stories]

    def _not_following(self, story: Story) -> list[Column]:
        return [column for column in self._sampled if story not in column.stories]

    def _measure(self, story: Story, columns: list[Column]) -> Finding:
        """Against each column's other stories. A column shares the others' language, or pays for its own."""
        price = self._price(story)
        trials = {column: column.sample.trial(story, column.baseline(story)) for column in columns}
        trials = {column: trial for column, trial in trials.items() if trial.changes.any()}
        if not trials:
            return Finding(story, price, -np.inf, {})
        prices = COLUMN_PRICES + priors.mismatch_prices(story.origin)
        evidence = np.array([trial.evidence() for trial in trials.values()])
        alone = (evidence - prices).max(axis=1)
        by_shared_language = np.maximum(np.maximum(evidence, alone[:, None]), 0).sum(axis=0) - prices
        shared = int(by_shared_language.argmax())
        supports = {}
        for (column, trial), own, gain in zip(trials.items(), evidence, alone.tolist(), strict=True):
            language = shared if own[shared] >= gain else int((own - prices).argmax())
            if (gain := max(gain, float(own[shared]))) > 0:
                supports[column] = Support(trial, gain, language, trial.followers(language))
        margin = -float(total(-by_shared_language)) - price if supports else -np.inf
        return Finding(story, price, margin, supports)

    def _is_rival(self, rival: Story, finding: Finding, least_gain: float) -> bool:
        if rival in self.stories or rival.is_damage != finding.story.is_damage:
            return False
        bounds = (
            column.sample.most_gain(rival, column.baseline(finding.story), support.followers)
            for column, support in finding.columns.items()
        )
        return sum(bounds) > least_gain

    def _on_followers(self, rival: Story, finding: Finding, taken: dict[Column, Flags]) -> tuple[Costs, str]:
        """Its evidence by language on the phrases that follow the finding's story, and its text of `taken`.

        Phrases that the story leaves as they are count too: a rival that would spoil them is less likely.
        """
        evidence, texts = np.zeros(len(COLUMN_PRICES)), []
        for column, support in finding.columns.items():
            sample = column.sample
            trial = sample.trial(rival, column.baseline(finding.story))
            evidence += trial.evidence(support.followers | support.trial.alike)
            outcomes = compress(sample.outcomes(rival), taken[column].tolist())
            texts += [outcome.guess.casefold() for outcome in outcomes if outcome]
        return evidence, " ".join(texts)

    def _price(self, story: Story, instead_of: Story | None = None) -> float:
        """A step that another story has paid for is cheap, and so is a story that gives the known word."""
        others = [other for other in self.stories if other not in (story, instead_of)]
        paid = {step for other in others for step in other.steps} & set(story.steps)
        price = story.price - sum(step.price - priors.SAME_ACCIDENT_AGAIN for step in paid)
        if not paid:
            again = _misread_pages([story]).keys() & _misread_pages(others)
            price -= sum(misreading_prices().get(page, 0.0) for page in again)
        price = max(price, priors.SAME_ACCIDENT_AGAIN)
        if story == AS_IS:
            price += priors.ANOTHER_ENCODING / 2
        is_decoding = story.steps and not story.is_damage
        if is_decoding and self._has_known_word(self._first) and not self._has_known_word(story):
            return price + priors.AGAINST_KNOWN_WORD
        return price - priors.AGAINST_KNOWN_WORD if self.gives_known_word(story) else price

    def gives_known_word(self, story: Story) -> bool:
        return self._has_known_word(story) and not self._has_known_word(self._first)

    def _has_known_word(self, story: Story) -> bool:
        texts = (story.undo_roughly(phrase.text) for column in self._sampled for phrase in column.phrases)
        return bool(self._hints.known_word) and self._hints.is_known_in(texts)


def _misread_pages(stories: Iterable[Story]) -> dict[str, None]:
    """What these took a legacy encoding for, if nothing else happened."""
    simple = (story for story in stories if len(story.steps) == 1 and story.keeps_ascii)
    return {story.steps[0].misread: None for story in simple if story.is_unchecked_damage}
