"""What a recipe says to each question, and the recipe that an answer gives."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from mojiscope.engine.review.questions import Doubt, Question, Queue
from mojiscope.engine.review.recipe import Recipe
from mojiscope.engine.text.choices import HandEdit
from mojiscope.engine.text.pieces import pairs_of


@dataclass(frozen=True)
class Answers:
    """However they were given: in the queue, by a tick among the changes, or by typing."""

    given: dict[Question, str] = field(default_factory=dict)
    """The text that was settled on, for those that have no place left open."""
    open: dict[Question, int] = field(default_factory=dict)
    """How many places are, for the others."""

    @classmethod
    def of(cls, queue: Queue, recipe: Recipe) -> "Answers":
        choices, settled = recipe.choices, defaultdict[Question, dict[int, str]](dict)
        for start, is_wanted in choices.places.items():
            if question := queue.asked_at.get(start):
                settled[question][start] = question.suggestion if is_wanted else question.before
        for typed in choices.hand_edits:
            for start in queue.starts_in((typed.start, typed.end)):
                settled[queue.asked_at[start]][start] = typed.text
        answers = cls()
        for question in queue.questions:
            texts = settled.get(question, {})
            if len(texts) == len(question.spans):
                answers.given[question] = texts[question.spans[0][0]]
            elif (text := _by_rule(question, recipe)) is not None:
                answers.given[question] = text
            else:
                answers.open[question] = len(question.spans) - len(texts)
        return answers

    @property
    def open_places(self) -> int:
        return sum(self.open.values())


def with_answer(recipe: Recipe, question: Question, text: str) -> Recipe:
    """With `text` at the places that are still open. If none is, the answer takes the last one's place."""
    choices = recipe.choices
    spans = [
        span for span in question.spans if span[0] not in choices.places and not choices.hand_edits_in(span)
    ]
    if not spans:  # but not where more than this word was typed over
        spans = [
            span
            for span in question.spans
            if all((edit.start, edit.end) == span for edit in choices.hand_edits_in(span))
        ]
    starts = {start for start, _ in spans}
    places = {start: is_wanted for start, is_wanted in choices.places.items() if start not in starts}
    typed = [edit for edit in choices.hand_edits if edit.start not in starts]
    if question.doubt in (Doubt.MADE, Doubt.LEFT) and text == question.suggestion:
        recipe = replace(recipe, confirmed=recipe.confirmed | {question.pair})
    elif question.doubt in (Doubt.MADE, Doubt.OFFERED) and text in question.pair:
        places |= dict.fromkeys(starts, text == question.suggestion)
    else:
        typed += [HandEdit(*span, text) for span in spans]
    return recipe.choosing(places=places, hand_edits=tuple(sorted(typed)))


def with_all_accepted(recipe: Recipe, answers: Answers) -> Recipe:
    """By rules, which also hold beyond a partial queue and for the next file. Earlier answers stand."""
    offers = [asked for asked in answers.open if asked.doubt in (Doubt.OFFERED, Doubt.INCOMPLETE)]
    made = {asked.pair for asked in answers.open if asked.doubt is Doubt.MADE}
    guess = recipe.guess or any(asked.needs_guessing for asked in offers)
    all_doubtful = recipe.choices.all_doubtful or not all(asked.needs_guessing for asked in offers)
    return replace(recipe, guess=guess, confirmed=recipe.confirmed | made).choosing(all_doubtful=all_doubtful)


def _by_rule(question: Question, recipe: Recipe) -> str | None:
    choices, change = recipe.choices, question.change
    if choices.groups and change and question.doubt is not Doubt.INCOMPLETE:
        ticks = {choices.groups.get(pair) for _, pair in pairs_of(change)}
        if None not in ticks:
            return question.suggestion if any(ticks) else question.before
    if question.doubt in (Doubt.MADE, Doubt.LEFT):
        is_taken = question.is_sure or question.pair in recipe.confirmed
    else:
        is_taken = recipe.guess if question.needs_guessing else choices.all_doubtful
    shown = text = question.suggestion if is_taken or question.doubt is Doubt.MADE else question.before
    for replacement in choices.replacements:
        text = text.replace(replacement.old, replacement.new)
    return text if is_taken or text != shown else None
