"""What each story makes of each excerpt, word by word."""

from collections.abc import Mapping, Sequence
from itertools import compress, pairwise, product
from math import inf
from operator import add

import numpy as np

from mojiscope.engine.charsets.encoding import foreign_count, has_undecodable
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import oddness_of, rough_costs, rough_tolerance
from mojiscope.engine.model.scorer import text_costs
from mojiscope.engine.model.tables import Costs, lines_at, where
from mojiscope.engine.propose.excerpts import Excerpt
from mojiscope.engine.repair.misfits import are_real_words, surely_words
from mojiscope.engine.repair.noise import Outcome, outcomes_of, unless_sound
from mojiscope.engine.repair.steps import Recased, Step
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.repair.tokens import tokens_of
from mojiscope.engine.settings.hints import Hints

_FEW_WORDS, _USUAL_STORY, _A_PROBE = 3, 5.0, 12

Outcomes = Mapping[str, Outcome | None]


class Phrase:
    """An excerpt, as some stories read its words."""

    __slots__ = ("between", "excerpt", "outcomes", "price", "stories", "text", "words")

    def __init__(
        self,
        excerpt: Excerpt,
        words: list[str],
        between: list[str],
        outcomes: list[Outcome | None],
        stories: list[Story],
    ) -> None:
        """`between` is the text around the `words`. An outcome is None where no story fits."""
        self.excerpt, self.words, self.between, self.outcomes, self.stories = (
            excerpt,
            words,
            between,
            outcomes,
            stories,
        )
        read = [outcome.guess if outcome else word for word, outcome in zip(words, outcomes, strict=True)]
        self.text = "".join(map(add, between, read)) + between[-1]
        is_split = bool(stories) and stories.count(stories[0]) < len(stories)
        self.price: float = sum([each.price for each in outcomes if each]) + priors.SPLIT_FIELD * is_split

    def with_story(self, story: Story, known: Outcomes) -> "Phrase | None":
        if not story.keeps_ascii:
            text = self.excerpt.text
            undone = story.undo(text) if not story.pattern or story.pattern.fullmatch(text) else None
            return (
                Phrase(self.excerpt, [text], ["", ""], [Outcome(undone, undone)], [story]) if undone else None
            )
        if self.stories and not self.stories[0].keeps_ascii:
            return None
        outcomes = [*map(known.__getitem__, self.words)]
        if all(outcomes) and not story.checks_itself:
            return self._read(outcomes, [story] * len(outcomes)) if outcomes else None
        if not any(self.outcomes):
            return (
                self._read(outcomes, [story if each else AS_IS for each in outcomes])
                if any(outcomes)
                else None
            )
        # Of two stories that undo UTF-8 in a word, the one that leaves less of it went deeper.
        taken = [
            bool(
                new
                and not (old and story.checks_itself and len(old.guess) < len(new.guess) and not old.price)
                and not (old and old.lost and new.lost and _is_one_misreading(told, story))
            )
            for old, new, told in zip(self.outcomes, outcomes, self.stories, strict=True)
        ]
        if not any(taken):
            return None
        return self._read(
            [new if take else old for old, new, take in zip(self.outcomes, outcomes, taken, strict=True)],
            [story if take else old for old, take in zip(self.stories, taken, strict=True)],
        )

    def _read(self, outcomes: list[Outcome | None], stories: list[Story]) -> "Phrase":
        return Phrase(self.excerpt, self.words, self.between, outcomes, stories)


def untouched_phrases(excerpts: Sequence[Excerpt], stories: Sequence[Story]) -> list[Phrase]:
    texts = [each.text for each in excerpts]
    joined = "\n".join(texts)
    tokens = tokens_of(joined, stories)
    edges = np.stack((tokens.starts, tokens.ends), axis=1).ravel().tolist()
    counts = np.bincount(lines_at(tokens.starts, texts), minlength=len(texts)).tolist()
    phrases, start, done = [], 0, 0
    for excerpt, count in zip(excerpts, counts, strict=True):
        end = start + len(excerpt.text)
        cuts = [start, *(min(end, each) for each in edges[done : done + 2 * count]), end]
        pieces = [joined[first:last] for first, last in pairwise(cuts)]
        phrases.append(Phrase(excerpt, pieces[1::2], pieces[::2], [None] * count, [AS_IS] * count))
        start, done = end + 1, done + 2 * count
    return phrases


def worth_trying(texts: Sequence[str], stories: Sequence[Story]) -> dict[Story, list[bool]]:
    """On which texts. By pairs of characters, a story may read a whole text far worse than another does."""
    undone = {story: story.undo_each(texts) for story in stories if story.keeps_ascii}
    results = [*dict.fromkeys(each for row in undone.values() for each in row if each)]
    costs = dict(zip(results, rough_costs([f" {each} " for each in results]) if results else (), strict=True))
    worth = {story: [True] * len(texts) for story in stories}
    for at, text in enumerate(texts):
        own = {story: each for story, row in undone.items() if (each := row[at])}
        prices = (costs[each] + story.price for story, each in own.items() if not has_undecodable(each))
        limit = min(prices, default=inf) + rough_tolerance(foreign_count(text))
        for story, each in own.items():
            worth[story][at] = story.checks_itself or bool(costs[each] <= limit)
    return worth


def outcomes_by_story(
    stories: Sequence[Story], words: list[str], context: str, hints: Hints
) -> dict[Story, dict[str, Outcome | None]]:
    """The first story is how the words are read so far. What it cannot decode, it still reads somehow."""
    exact = {story: unless_sound(story, words, story.undo_each(words)) for story in stories}
    so_far = [
        text or stories[0].undo_roughly(word) for word, text in zip(words, exact[stories[0]], strict=True)
    ]
    # A real word in one encoding is in no other, even if its neighbour is.
    if decodings := [story for story in stories[1:] if story.steps and not story.is_damage]:
        for at, story in product(where(are_real_words(words)).tolist(), decodings):
            exact[story][at] = None
    for at in where(are_real_words(so_far)).tolist() if AS_IS in stories[1:] else ():
        exact[AS_IS][at] = None if has_undecodable(words[at]) else words[at]
    may_lose = [story for story in stories if story.may_lose_bytes]
    broken = _broken(words, so_far, exact) if may_lose else []
    outcomes = {
        story: dict(
            zip(words, [None if text is None else Outcome(text, text) for text in texts], strict=True)
        )
        for story, texts in exact.items()
    }
    for story in may_lose:
        own = outcomes[story]
        tried = words if _may_be_recased(story, words) else broken
        left = [word for word in tried if not own[word]]
        if story.steps[1:] and story.decoding.steps and not _is_promising(story, left, stories[0]):
            continue
        # Among so few words, one letter that is guessed without its language would spoil the story.
        is_thin = 0 < len(left) <= len(words) <= _FEW_WORDS and story.price <= _USUAL_STORY
        prices = _languages_of(context, hints) if is_thin else None
        own.update(zip(left, outcomes_of(story, left, prices), strict=True))
    first = outcomes[stories[0]]
    first.update(
        {word: Outcome(text, text, 1e-3) for word, text in zip(words, so_far, strict=True) if not first[word]}
    )
    return outcomes


def _broken(words: list[str], so_far: list[str], exact: Mapping[Story, list[str | None]]) -> list[str]:
    """Bytes are taken to be lost only from odd words that no story makes whole UTF-8 or real words of."""
    changed = {
        story: {word: text for word, text in zip(words, texts, strict=True) if text and text != word}
        for story, texts in exact.items()
    }
    checked = [
        pair
        for story, own in changed.items()
        if story.checks_itself and story.is_damage
        for pair in own.items()
    ]
    oddness = oddness_of([text for _, text in checked], priors.BLATANT)
    whole = {word for (word, _), odd in zip(checked, oddness, strict=True) if not odd}
    fitting = [own for story, own in changed.items() if not story.checks_itself and 2 * len(own) > len(words)]
    if fitting:
        whole.update(*compress(fitting, surely_words([" ".join(own.values()) for own in fitting], 0.5)))
    whole.update(compress(words, are_real_words(so_far)))
    return [
        word
        for word, odd in zip(words, oddness_of(words, priors.FAINT), strict=True)
        if odd and word not in whole
    ]


def _is_promising(story: Story, words: list[str], first: Story) -> bool:
    """What was garbled before it was saved is so all over, and parsing every word for losses is slow."""
    some = words[:: len(words) // _A_PROBE + 1]
    found = [(word, each) for word, each in zip(some, outcomes_of(story, some, None), strict=True) if each]
    if len(words) <= _A_PROBE or not found:
        return len(words) <= _A_PROBE
    costs = rough_costs(
        [f" {text} " for word, each in found for text in (first.undo_roughly(word), each.guess)]
    )
    return bool((costs[::2] - costs[1::2] > [each.price for _, each in found]).any())


def _is_one_misreading(*stories: Story) -> bool:
    """Of two such, one that only guesses a lost letter differently is no second writer."""
    return all(
        each.is_damage and [*map(type, each.steps)] == [Step] and each.checks_itself for each in stories
    )


def _may_be_recased(story: Story, words: list[str]) -> bool:
    step = story.steps[0] if story.steps else None
    return isinstance(step, Recased) and (
        step.case == "upper" or not all(map(Step(step.written, step.misread).undo, words))
    )


def _languages_of(text: str, hints: Hints) -> Costs:
    """Going by its words of ASCII alone."""
    costs = text_costs([" ".join(filter(str.isascii, text.split(" "))) + " "])[0] + hints.language_prices
    relative: Costs = (costs - costs.min()) / priors.WORD_BY_ITSELF
    return relative
