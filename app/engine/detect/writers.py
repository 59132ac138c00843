"""Finds the few stories that explain some excerpts best, and ranks each against its rivals.

Each story pays once for being in the file. The excerpts that follow it are then ranked by themselves,
in their own language, so the evidence for one writer never counts for or against another.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Kind, foreign_count
from mojiscope.engine.detect.phrases import Phrase, outcomes_by_story, untouched_phrases, worth_trying
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import rough_costs, rough_tolerance
from mojiscope.engine.model.scorer import text_costs, total
from mojiscope.engine.model.tables import COLUMNS, Costs, Indices, language_of
from mojiscope.engine.propose.excerpts import Excerpt
from mojiscope.engine.repair.misfits import surely_words
from mojiscope.engine.repair.noise import Outcome, outcomes_of
from mojiscope.engine.repair.outcomes import IMPOSSIBLE, Writer
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.settings.hints import Hints

_NEAR_MISS = -5.0
"""The least gain, after its price, that makes a story worth measuring."""
_HOPELESS = -15.0
_NO_CHANCE = 60.0
_SOME_GAIN, _A_LANGUAGE, _MOST_FILLED = 2.0, 12.0, 40
_UNEXPLAINED = 150.0
"""The most that one excerpt counts against a rival."""
_SHARES = np.log([[share, max(1 - share, 1e-300)] for share in priors.SHARES])
_SHARE_PRICES = np.array(list(priors.SHARES.values()))[:, None]


@dataclass
class Finding:
    """One writer, with the evidence for it."""

    story: Story
    margin: float
    """What the story gains in nats, less its price."""
    excerpts: list[Excerpt] = field(default_factory=list)
    """Those that it explains, the most telling first."""
    texts: list[str] = field(default_factory=list)
    """What it makes of them."""
    words: dict[str, Outcome] = field(default_factory=dict)
    """Those that it changes."""
    words_left: int = 0
    """Those in its excerpts that it does not fit."""
    language: str | None = None
    probability: float = 1.0
    """Among the stories that would explain the same excerpts."""
    rivals: list[tuple[Story, float]] = field(default_factory=list)

    @property
    def lost_bytes(self) -> bool:
        return any(each.lost or each.restored for each in self.words.values())

    @property
    def may_have_dropped_bytes(self) -> bool:
        in_pairs = any(ENCODINGS[step.misread].kind is Kind.MULTI_BYTE for step in self.story.steps)
        return in_pairs and self.story.checks_itself and (self.lost_bytes or self.words_left > 0)


@dataclass(frozen=True)
class Fit:
    findings: list[Finding]
    hopeful: list[Excerpt]
    """Excerpts that some other story would improve, though not yet by enough."""


def find_writers(excerpts: Sequence[Excerpt], first: Story, stories: Sequence[Story], hints: Hints) -> Fit:
    """`first` is how the excerpts are read so far."""
    return _Search(excerpts, first, stories, hints).fit()


def _roughly_as_good(options: Sequence[Sequence[Phrase | None]], untouched: Sequence[str]) -> list[bool]:
    """Which rows deserve the scorer, beside the first."""
    rows = [
        " ".join(each.text if each else text for each, text in zip(row, untouched, strict=True))
        for row in options
    ]
    costs = rough_costs(rows)
    return [cost <= costs[0] + rough_tolerance(foreign_count(rows[0])) for cost in costs.tolist()]


def _by_share(gains: Costs) -> Costs:
    """What each excerpt gains by a writer, for each share of the file that the writer may have."""
    ups, downs = np.maximum(gains, 0), np.minimum(gains, 0)
    follows, stays = np.exp(np.maximum(downs, -_NO_CHANCE)), np.exp(-np.minimum(ups, _NO_CHANCE))
    return np.array([
        ups + np.log(share * follows + (1 - share) * stays) if share < 1 else np.maximum(gains, _SHARES[0, 1])
        for share in priors.SHARES
    ])  # fmt: skip


class _Search:
    def __init__(
        self, excerpts: Sequence[Excerpt], first: Story, stories: Sequence[Story], hints: Hints
    ) -> None:
        self._first, self._stories, self._hints = first, [first, *stories], hints
        self._scored: dict[str | None, Costs] = {None: np.full(len(COLUMNS), IMPOSSIBLE, np.float32)}
        self._worth = worth_trying([each.text for each in excerpts], self._stories)
        self._stories = [first, *(each for each in stories if any(self._worth[each]))]
        self._untouched = untouched_phrases(excerpts, self._stories)
        words = [*dict.fromkeys(word for each in self._untouched for word in each.words)]
        self._outcomes = outcomes_by_story(self._stories, words, excerpts[0].text, hints)
        self._options: dict[tuple[Story, Phrase], Phrase | None] = {}
        self._phrases = [each.with_story(first, self._outcomes[first]) or each for each in self._untouched]
        self._gains = np.zeros(len(excerpts))
        self._margins = {first: np.inf}
        self._hopeless: set[Story] = set()
        costs, prices = self._costs([self._phrases])[0], self._language_prices(first)
        self._now = self._own_costs(costs, prices)

    def fit(self) -> Fit:
        hopes: Costs = np.zeros(len(self._phrases))
        while left := [each for each in self._stories if each not in {*self._margins, *self._hopeless}]:
            margin, hopes = self._add_best(left)
            if margin < 0:
                break
        if len(self._margins) == 1:
            return Fit([], self._hopeful(hopes))
        return Fit([self._finding(*group) for group in self._groups().items()], self._hopeful(hopes))

    def _groups(self) -> dict[Story, list[int]]:
        """Each story's excerpts, the most telling first. One that several read alike goes by language."""
        order = np.argsort(-self._gains, kind="stable").tolist()
        groups = {
            story: own
            for story in self._margins
            if (own := [at for at in order if story in self._phrases[at].stories])
        }
        encodings = [
            story
            for story in groups
            if story.steps and not story.is_damage and not story.pattern and self._margins[story] > 0
        ]
        shared = {
            at: [each for each in encodings if self._reads_alike(each, at)]
            for story in encodings
            for at in groups[story]
        }
        for story in sorted(encodings, key=lambda each: -each.price):
            if all(shared[at][1:] for at in groups[story]):  # the others do all its work
                shared = {at: [each for each in readers if each != story] for at, readers in shared.items()}
                for at in groups.pop(story):
                    groups[shared[at][0]].append(at)
        shared = {at: readers for at, readers in shared.items() if readers[1:]}
        if not shared:
            return groups
        costs, prices = self._costs([self._phrases])[0], {}
        for story in (each for each in encodings if each in groups):
            groups[story] = [at for at in groups[story] if at not in shared]
            language = (costs[groups[story]].sum(axis=0) + self._language_prices(story)).argmin()
            prices[story] = costs[:, language]
        for at, readers in shared.items():
            groups[min(readers, key=lambda each: prices[each][at])].append(at)
        return {story: own for story, own in groups.items() if own}

    def _hopeful(self, gains: Costs) -> list[Excerpt]:
        return [
            self._phrases[at].excerpt for at in np.argsort(-gains)[: np.count_nonzero(gains > _SOME_GAIN)]
        ]

    def _add_best(self, stories: list[Story]) -> tuple[float, Costs]:
        """Returns its margin, and the most that any of the stories gains on each excerpt."""
        texts = [each.text for each in self._phrases]
        settled = surely_words(texts).tolist()
        options = [
            [
                self._with_story(phrase, story)
                if is_worth and (story.checks_itself or not is_settled)
                else None
                for phrase, is_settled, is_worth in zip(
                    self._phrases, settled, self._worth[story], strict=True
                )
            ]
            for story in stories
        ]
        changes = [[at for at, new in enumerate(row) if new and new.text != texts[at]] for row in options]
        self._hopeless.update(story for story, own in zip(stories, changes, strict=True) if not own)
        stories, options = [*compress(stories, changes)], [*compress(options, changes)]
        changes = [*filter(None, changes)]
        if not stories:
            return _NEAR_MISS, np.zeros(len(texts))

        # A row for each excerpt that a story changes. One that it leaves alike neither gains nor loses.
        counts, rows = [*map(len, changes)], np.concatenate(changes)
        firsts, prices = np.cumsum([0, *counts]), np.array([*map(self._language_prices, stories)])
        table = self._costs([[row[at] for row, own in zip(options, changes, strict=True) for at in own]])[0]
        gains = (self._now[rows, None] - table).astype(np.float32)
        misses = [self._misses(story, row, settled) for story, row in zip(stories, options, strict=True)]
        margins = np.add.reduceat(_by_share(gains), firsts[:-1], axis=1).swapaxes(0, 1) - prices[:, None]
        margins += np.array(misses)[:, None, None] * _SHARES[:, 1:] - _SHARE_PRICES
        margins -= np.array(
            [self._price(story, texts, row) for story, row in zip(stories, options, strict=True)]
        )[:, None, None]
        totals = -total(-margins.reshape(len(stories), -1).astype(np.float64))
        self._hopeless.update(compress(stories, totals < _HOPELESS))
        hopes = np.zeros(len(texts))
        np.maximum.at(hopes, rows, (gains - prices.repeat(counts, axis=0)).max(axis=1))

        best = int(totals.argmax())
        if totals[best] <= _NEAR_MISS:
            return _NEAR_MISS, hopes
        share, language = divmod(int(margins[best].argmax()), len(COLUMNS))
        own = slice(firsts[best], firsts[best + 1])
        self._margins[stories[best]] = float(totals[best])
        self._follow(stories[best], options[best], rows[own], table[own], share, language)
        return float(totals[best]), hopes

    def _follow(
        self,
        story: Story,
        options: list[Phrase | None],
        rows: Indices,
        costs: Costs,
        share: int,
        language: int,
    ) -> None:
        """Hands over the excerpts that gain by the story, and at least the one that gains most."""
        gains = self._now[rows] - costs[:, language]
        follows = (gains + _SHARES[share, 0] > _SHARES[share, 1]) | (gains == gains.max())
        for at in rows[follows].tolist():
            self._phrases[at] = options[at] or self._phrases[at]
        self._gains[rows[follows]] += gains[follows]
        self._now[rows[follows]] = self._own_costs(costs[follows], self._language_prices(story))

    def _misses(self, story: Story, options: list[Phrase | None], settled: list[bool]) -> int:
        """How many excerpts the story cannot have written."""
        return sum([
            not (is_settled and story.undo(phrase.excerpt.text) == phrase.text)
            for phrase, new, is_settled in zip(self._phrases, options, settled, strict=True)
            if not new
        ])  # fmt: skip

    def _with_story(self, phrase: Phrase, story: Story) -> Phrase | None:
        if (story, phrase) not in self._options:
            self._options[story, phrase] = phrase.with_story(story, self._outcomes[story])
        return self._options[story, phrase]

    def _finding(self, story: Story, own: list[int]) -> Finding:
        """Ranks the story against its rivals on its own excerpts, the `own` ones, and on no others."""
        others = [
            each
            for each in self._margins
            if each != story
            and self._margins[each] > 0
            and any(each in phrase.stories for phrase in self._phrases)
        ]
        of_a_kind = (each for each in self._stories if each.is_damage == story.is_damage and story != AS_IS)
        rivals = [each for each in of_a_kind if each not in (story, AS_IS, *others)]
        rivals = [story, *(each for each in rivals if any(self._worth[each][at] for at in own))]
        options = [[self._with_story(self._untouched[at], rival) for at in own] for rival in rivals]
        texts = [self._untouched[at].text for at in own]
        if rivals[1:] and not story.checks_itself:
            close = _roughly_as_good(options, texts)
            rivals, options = [*compress(rivals, close)], [*compress(options, close)]
        prices = np.array([*map(self._language_prices, rivals)])
        costs = self._costs(options)
        in_any_language = np.minimum(total(costs + prices[:, None]), self._now[own] + _UNEXPLAINED)
        costs = np.minimum(costs, in_any_language[..., None]).sum(axis=1) + prices
        costs += [[self._price(each, texts, row)] for each, row in zip(rivals, options, strict=True)]
        totals = total(costs)
        shares = np.exp((totals.min() - totals) * priors.OVERCONFIDENCE)
        by_text: dict[tuple[str | None, ...], list[int]] = {}
        for at in np.argsort(totals, kind="stable").tolist():
            by_text.setdefault(
                tuple(each.text.casefold() if each else None for each in options[at]), []
            ).append(at)
        ranked = sorted(
            (
                (
                    0
                    if 0 in alike
                    and story == self._first
                    and story.origin.codec == rivals[alike[0]].origin.codec
                    else alike[0],
                    float(shares[alike].sum() / shares.sum()),
                )
                for alike in by_text.values()
            ),
            key=lambda each: -each[1],
        )
        winner, probability = ranked[0]
        phrases = [
            self._phrases[at]
            if winner == 0 and story in self._phrases[at].stories
            else new or self._untouched[at]
            for at, new in zip(own, options[winner], strict=True)
        ]
        words = [
            (word, outcome if told == rivals[winner] else None)
            for phrase in phrases
            for word, outcome, told in zip(phrase.words, phrase.outcomes, phrase.stories, strict=True)
            if told in (rivals[winner], AS_IS)
        ]
        language = language_of(COLUMNS[int(costs[winner].argmin())])
        changed = {before: after for before, after in words if after and after.guess != before}
        gapped = [before for before, after in changed.items() if after.lost][:_MOST_FILLED]
        filled = outcomes_of(
            rivals[winner], gapped, Writer(rivals[winner], language=language).language_prices
        )
        changed = {before: after for before, after in changed.items() if not after.lost}
        return Finding(
            rivals[winner],
            max(self._margins[story], self._gains[own].sum() - story.price - _A_LANGUAGE * len(own)),
            [each.excerpt for each in phrases],
            [each.text for each in phrases],
            changed | {before: after for before, after in zip(gapped, filled, strict=True) if after},
            sum(after is None for _, after in words),
            language,
            probability,
            [(rivals[at], share) for at, share in ranked[1:]],
        )

    def _reads_alike(self, story: Story, at: int) -> bool:
        other = self._with_story(self._untouched[at], story)
        return bool(other and other.text == self._phrases[at].text)

    def _costs(self, rows: Sequence[Sequence[Phrase | None]]) -> Costs:
        """For each row, phrase and language."""
        phrases = [each for row in rows for each in row]
        padded = [each.excerpt.padded(each.text) if each else None for each in phrases]
        if new := [text for text in dict.fromkeys(padded) if text not in self._scored and text is not None]:
            self._scored.update(zip(new, text_costs(new), strict=True))
        costs = np.array([*map(self._scored.__getitem__, padded)], np.float64)
        costs += np.array([each.price if each else 0.0 for each in phrases])[:, None]
        return costs.reshape(len(rows), -1, len(COLUMNS))

    def _own_costs(self, costs: Costs, prices: Costs) -> Costs:
        """Each excerpt is in the language of the rest, whose price they share, or pays for its own."""
        language = (costs.sum(axis=0) + prices).argmin()
        least: Costs = np.minimum(costs[:, language] + prices[language] / len(costs), total(costs + prices))
        return least

    def _language_prices(self, story: Story) -> Costs:
        return self._hints.language_prices + priors.mismatch_prices(story.origin)

    def _price(self, story: Story, texts: list[str], phrases: list[Phrase | None]) -> float:
        """A step that one writer has paid for is cheap for the next."""
        paid = {step for other in self._margins if other != story for step in other.steps} & {*story.steps}
        price = story.price - sum(step.price - priors.SAME_ACCIDENT_AGAIN for step in paid)
        gains_word = self._hints.is_known_in(
            each.text for each in phrases if each
        ) and not self._hints.is_known_in(texts)
        return (
            max(price, priors.SAME_ACCIDENT_AGAIN)
            + priors.ANOTHER_ENCODING * (story == AS_IS) / 2
            - priors.AGAINST_KNOWN_WORD * gains_word
        )
