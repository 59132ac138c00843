"""What speaks for and against a story, gathered from the columns that follow it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from itertools import compress
from typing import NamedTuple

import numpy as np

from mojiscope.engine.charsets.languages import END_OF_LATIN
from mojiscope.engine.detect.search import Column, Support
from mojiscope.engine.detect.vocabulary import Phrase
from mojiscope.engine.model.tables import where
from mojiscope.engine.repair.edits import replaced
from mojiscope.engine.repair.examples import is_example
from mojiscope.engine.repair.noise import Outcome
from mojiscope.engine.repair.story import Story

_A_FEW = 3
_LATIN_WORD = re.compile("[A-Za-z]{2,}")


class _Change(NamedTuple):
    span: tuple[int, int]
    word: str
    outcome: Outcome


@dataclass
class Evidence:
    gain: float = 0.0
    """In nats, before the story's price."""
    words: dict[str, Outcome] = field(default_factory=dict)
    """Those that it changes, as the column's other stories read them."""
    texts: list[str] = field(default_factory=list)
    """What it makes of the phrases that follow it, the most telling first."""
    contexts: list[str] = field(default_factory=list)
    """Those phrases without the words that it changes."""
    examples: int = 0
    """Those phrases in which the damage seems to be there on purpose."""
    words_left: int = 0
    """In those phrases, the words that do not follow it."""
    displaced: int = 0
    """Of the words that it changes, those that another story would repair otherwise."""
    typical_followers: int = 0
    dissenters: int = 0
    """Typical phrases that it would change, and that read better as they are."""
    strangers: int = 0
    """Typical phrases that it cannot have given."""
    alike: int = 0
    """Typical phrases that it leaves as they are."""
    odd_words_left: int = 0
    """Among many odd words, as in a dictionary, a few fit some story by chance."""
    vocabulary: int = 0
    """The number of distinct words that the sample was picked from."""

    @classmethod
    def of(cls, story: Story, column: Column, support: Support) -> "Evidence":
        sample, baseline, followers = column.sample, column.baseline(story), support.followers
        taken = column.taken_tokens(story, support)
        found = cls(support.evidence, words_left=int((followers[sample.owners] & ~taken).sum()))
        outcomes, gains = sample.outcomes(story), support.trial.gains[:, support.language]
        for at in sorted(where(followers).tolist(), key=lambda at: -gains[at]):
            changes = [
                _Change(sample.spans[token], baseline.texts[token] or sample.tokens[token], outcome)
                for token in where(taken & (sample.owners == at)).tolist()
                if (outcome := outcomes[token]) and outcome.guess != baseline.texts[token]
            ]
            if changes:
                found._add(sample.phrases[at], changes)
                if story.is_damage:
                    found.examples += _is_meant(sample.phrases[at], changes, column.vocabulary.examples)

        is_typical, changes_it = np.arange(len(followers)) < column.typical, support.trial.changes
        found.typical_followers = int((is_typical & followers).sum())
        found.dissenters = int((is_typical & changes_it & ~followers).sum())
        found.alike = int((is_typical & support.trial.alike).sum())
        found.strangers = column.typical - found.typical_followers - found.dissenters - found.alike
        explained = " ".join(compress(sample.tokens, taken.tolist()))
        found.odd_words_left = sum(word[:40] not in explained for word in column.examined)
        found.displaced = len(found.words.keys() - sample.tokens) if story.is_damage else 0
        found.vocabulary = len(column.vocabulary.words)
        return found

    @classmethod
    def pooled(cls, parts: Iterable["Evidence"]) -> "Evidence":
        whole = cls()
        for part in sorted(parts, key=lambda part: -part.gain):
            for name in (counted.name for counted in fields(cls) if counted.name != "words"):
                setattr(whole, name, getattr(whole, name) + getattr(part, name))
            whole.words |= part.words
        return whole

    @property
    def guesses(self) -> list[str]:
        """What it makes of each word that it changes."""
        return [outcome.guess for outcome in self.words.values()]

    @property
    def loses_bytes(self) -> bool:
        return any(outcome.is_lossy for outcome in self.words.values())

    @property
    def has_only_lone_letters(self) -> bool:
        """As a chart of letters has. Nearly every letter is a word in some language."""
        return all(len(word) == 1 and word.isalpha() for word in self.words)

    @property
    def has_one_short_word(self) -> bool:
        """Such a column would rest on the evidence of the others."""
        return len(self.words) == 1 and all(len(word) <= _A_FEW and word.isalpha() for word in self.words)

    @property
    def is_in_a_latin_sentence(self) -> bool:
        """Whether it makes Latin words among several others, as `à` is in French."""
        is_latin = all(guess.isalpha() and max(guess) < END_OF_LATIN for guess in self.guesses)
        return is_latin and any(len(_LATIN_WORD.findall(context)) > _A_FEW for context in self.contexts)

    def _add(self, phrase: Phrase, changes: list[_Change]) -> None:
        self.words |= {change.word: change.outcome for change in changes}
        self.texts.append(replaced(phrase.text, [(*span, new.guess) for span, _, new in changes]))
        self.contexts.append(replaced(phrase.text, [(*change.span, "") for change in changes]))


def _is_meant(phrase: Phrase, changes: list[_Change], examples: set[str]) -> bool:
    line, lead = phrase.before + phrase.text + phrase.after, len(phrase.before)
    return line in examples or any(
        is_example(line, lead + start, lead + end, new.guess) for (start, end), _, new in changes[:_A_FEW]
    )
