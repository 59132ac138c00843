"""The places that a person should look at: doubtful repairs, guessed letters, and what no repair fits."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.model.priors import SURE
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.story import LOST_LETTERS
from mojiscope.engine.review.rows import leftovers
from mojiscope.engine.review.sentences import widened
from mojiscope.engine.review.table_words import is_by_table
from mojiscope.engine.text.passage import Passage
from mojiscope.engine.text.pieces import Pair
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, Span, no_progress
from mojiscope.engine.text.survey import Survey

_MOST_PLACES, _MOST_QUESTIONS, _MOST_SURE_GUESSES = 20_000, 2000, 500
_BEYOND_DOUBT = 0.99
_LOST_WORDS = re.compile(r"[?]{2,}(?: [?]{2,})+")


class Doubt(Enum):
    OFFERED = "a repair that is not made unless it is accepted"
    MADE = "a guess that is made unless it is rejected"
    INCOMPLETE = "a repair that is made, and leaves a letter to be guessed"
    LEFT = "damage for which there is no suggestion"


@dataclass(eq=False)
class Question:
    """All the places that have the same text and the same suggestion."""

    doubt: Doubt
    before: str
    """The text that stays if the suggestion is turned down."""
    options: tuple[tuple[str, float], ...] = ()
    """The suggestion and then its alternatives, each with its probability."""
    change: Edit | None = None
    """That of the first place."""
    spans: list[Span] = field(default_factory=list)

    @property
    def suggestion(self) -> str:
        return self.options[0][0] if self.options else self.before

    @property
    def pair(self) -> Pair:
        return self.before, self.suggestion

    @property
    def confidence(self) -> float:
        return self.options[0][1] if self.options else 0.0

    @property
    def fills_in(self) -> bool:
        """Whether it is about a lost letter."""
        return self.doubt is Doubt.INCOMPLETE or bool(self.change and self.change.restored)

    @property
    def needs_guessing(self) -> bool:
        """Whether it is a recipe's `guess` that takes it, and not `all_doubtful`."""
        return self.doubt is Doubt.INCOMPLETE or bool(self.change and self.change.story == LOST_LETTERS)

    @property
    def is_sure(self) -> bool:
        """Such a guess is listed so that it can be found, and waits for no answer."""
        rivals = sum(chance for _, chance in self.options[1:])
        return self.doubt is Doubt.MADE and min(self.confidence, 1 - rivals) >= _BEYOND_DOUBT


@dataclass(frozen=True)
class Queue:
    questions: list[Question] = field(default_factory=list)
    """The least sure first. Those with no suggestion, which take typing, follow those that take a key."""
    is_partial: bool = False
    """Whether the file has more than it holds."""
    starts: list[int] = field(default_factory=list)
    """Of all the places, in order."""
    asked_at: dict[int, Question] = field(default_factory=dict)

    def starts_in(self, span: Span) -> list[int]:
        return self.starts[bisect_left(self.starts, span[0]) : bisect_left(self.starts, span[1])]


def raises_questions(survey: Survey) -> bool:
    counts = survey.offers, survey.restored, survey.guessable, survey.unsure, survey.junk, survey.undecodable
    return any(counts) or bool(survey.lost)


def queue_of(
    source: Source, reading: Reading, with_leftovers: bool = True, progress: Progress = no_progress
) -> Queue:
    """`reading` is before any guess or choice."""
    found: dict[tuple[Doubt, Pair], Question] = {}
    asked_at: dict[int, Question] = {}
    counts, is_partial = defaultdict[bool, int](int), False
    for span, asked in _places(source, reading, with_leftovers, progress):
        key, is_sure = (asked.doubt, asked.pair), asked.is_sure
        if is_sure and counts[True] == _MOST_SURE_GUESSES:
            continue
        if counts[False] == _MOST_PLACES or (key not in found and len(found) == _MOST_QUESTIONS):
            is_partial = True
            break
        question = asked_at[span[0]] = found.setdefault(key, asked)
        question.spans.append(span)
        if asked.confidence < question.confidence:
            question.options = asked.options
        counts[is_sure] += 1
    ordered = sorted(found.values(), key=lambda asked: (asked.is_sure, not asked.options, asked.confidence))
    return Queue(ordered, is_partial, sorted(asked_at), asked_at)


def _places(
    source: Source, reading: Reading, with_leftovers: bool, progress: Progress
) -> Iterator[tuple[Span, Question]]:
    is_damaged = bool(reading.stories)
    for chunk in reading.chunks(source, progress=progress):
        has_leftovers = with_leftovers and bool(leftovers(chunk.without_binary, is_damaged))
        if has_leftovers or (chunk.repaired and any(map(_doubt_about, chunk.repaired.edits))):
            for page in reading.pages(source, chunk.start, chunk.end):
                progress(page.offsets[0], source.size)
                for change in page.changes:
                    if doubt := _doubt_about(change):
                        yield (change.start, change.end), _about(change, doubt)
                if has_leftovers:
                    yield from _left_in(page, is_damaged)


def _doubt_about(change: Edit) -> Doubt | None:
    if is_by_table(change):  # its few letters are asked about, and not its many words
        return None
    if not change.applied:
        return Doubt.OFFERED
    if change.lost:
        return Doubt.INCOMPLETE if change.alternatives else None
    return Doubt.MADE if change.restored or (change.alternatives and change.confidence < SURE) else None


def _about(change: Edit, doubt: Doubt) -> Question:
    if doubt is Doubt.INCOMPLETE:
        return Question(doubt, change.after, change.alternatives, change)
    others = [option for option in change.alternatives if option[0] != change.after]
    return Question(doubt, change.before, ((change.after, change.confidence), *others), change)


def _left_in(page: Passage, is_damaged: bool) -> Iterator[tuple[Span, Question]]:
    done = 0
    for at in sorted(leftovers(page.text, is_damaged)):
        if page.offsets[at] >= done:
            run = _LOST_WORDS.match(page.text, at)
            word = widened(page, at, run.end() if run else at + 1)
            start, end = word.offsets[0], word.offsets[-1]
            if done <= start < end and not any(map(_doubt_about, word.changes)):
                yield (start, end), Question(Doubt.LEFT, with_replacements(word.text))
            done = end
