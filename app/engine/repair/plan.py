"""Gives each word of a text to one component of a mixture, and makes the edits that follow from that.

A line is weighed by itself, so its result depends on nothing but the line and the mixture.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.formats.dumps import binary_values
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import has_rare_characters
from mojiscope.engine.model.tables import Costs, Flags, Indices, where
from mojiscope.engine.repair.components import Component, Mixture
from mojiscope.engine.repair.edits import Edit, joined
from mojiscope.engine.repair.examples import is_example
from mojiscope.engine.repair.known_words import KnownWords, Options, Words
from mojiscope.engine.repair.noise import Outcome
from mojiscope.engine.repair.story import Story
from mojiscope.engine.repair.tokens import Tokens, may_hold_utf8, tokens_of, weigh

_NO_DOUBT, _WORTH_LISTING = 0.99, 0.01


class _Choices(NamedTuple):
    """For each word of a text."""

    components: Indices
    """The likeliest of those that change it."""
    chances: Costs
    """Of each component's text, given that the stories happened. Components that agree share theirs."""
    confidences: Costs
    applied: Flags


class Plan:
    def __init__(self, mixture: Mixture, guess: bool, spares_examples: bool) -> None:
        self._mixture, self._guess, self._spares_examples = mixture, guess, spares_examples
        self._stories = [component.story for component in mixture]
        self._lossy = {component.story for component in mixture if component.loses_bytes}
        self._prices = np.array([component.price for component in mixture], np.float32)
        self._probabilities = np.array([component.probability for component in mixture])
        self._thresholds = np.array([threshold_for(component, guess) for component in mixture])
        self._is_damage = np.array([story.is_damage for story in self._stories])
        self._needs_detail = np.array([bool(part.loses_bytes or part.rivals) for part in mixture])
        last_steps = [story.steps[-1] for story in self._stories if story.steps]
        is_plain_utf8 = all(step.written == "utf-8" and step.goes_by_bytes for step in last_steps)
        self._misreadings = {step.misread for step in last_steps if is_plain_utf8 and not self._lossy}
        """Empty unless all its stories are misread UTF-8. Then lines that cannot be that are skipped."""
        self._known = KnownWords(mixture)

    def edits(self, text: str) -> list[Edit]:
        """One for each run of words, within a field, that follow one story."""
        tokens = self._tokens(text)
        if not len(tokens.starts):
            return []
        words = self._known.look_up(tokens.words(text))
        # Most lines of most files have no word that any story changes.
        in_question = tokens.in_lines_of(words.texts.max(axis=1) >= 0)
        if not in_question.any():
            return []
        tokens, words = tokens.only(in_question), words.only(in_question)
        choices = self._choose(weigh(words.costs, tokens, self._prices), words)
        edits = self._edits_by_run(text, tokens, words, choices)
        return [_unless_example(text, edit) for edit in edits] if self._spares_examples else edits

    def _edits_by_run(self, text: str, tokens: Tokens, words: Words, choices: _Choices) -> list[Edit]:
        """For speed, only a run with a doubtful or lossy word is edited word by word."""
        changed = where(choices.applied | (choices.confidences >= priors.WORTH_OFFERING))
        if not len(changed):
            return []
        components, applied = choices.components[changed], choices.applied[changed]
        differs_from_next = np.diff([tokens.fields[changed], components, applied]).any(axis=0)
        ends_run = differs_from_next | (np.diff(changed) > 1)
        firsts, stops = where(np.append(True, ends_run)), where(np.append(ends_run, True)) + 1

        # A word's piece is its repair, and the text up to the next word of its run.
        starts, ends = tokens.starts[changed], tokens.ends[changed]
        piece_ends = np.append(np.where(ends_run, ends[:-1], starts[1:]), ends[-1])
        repairs = zip(words.outcomes(changed, components), ends.tolist(), piece_ends.tolist(), strict=True)
        pieces = [outcome.text + text[end:piece_end] for outcome, end, piece_end in repairs]

        is_doubtful = choices.chances[changed, components] < _NO_DOUBT
        needs_detail = np.logical_or.reduceat(is_doubtful | self._needs_detail[components], firsts)
        confidences = np.minimum.reduceat(choices.confidences[changed], firsts)
        spans = firsts, stops, starts[firsts], ends[stops - 1]
        verdicts = components[firsts], confidences, applied[firsts], needs_detail
        runs = zip(*(column.tolist() for column in (*spans, *verdicts)), strict=True)

        edits: list[Edit] = []
        for first, stop, start, end, component, confidence, is_applied, in_detail in runs:
            if in_detail:
                places = changed[first:stop].tolist()
                by_word = [self._word_edit(text, tokens, words, choices, at) for at in places]
                edits += _joined_where_alike(text, by_word)
            else:
                after, story = "".join(pieces[first:stop]), self._stories[component]
                edits.append(Edit(start, end, text[start:end], after, story, confidence, is_applied))
        return edits

    def _word_edit(self, text: str, tokens: Tokens, words: Words, choices: _Choices, at: int) -> Edit:
        number, options = choices.components.item(at), words.options(at)
        component, outcome = self._mixture[number], options[number]
        assert outcome
        start, end = tokens.starts.item(at), tokens.ends.item(at)
        confidence, is_applied = choices.confidences.item(at), choices.applied.item(at)
        edit = Edit(start, end, text[start:end], outcome.text, component.story, confidence, is_applied)
        may_have_lost = outcome.is_lossy or (component.loses_bytes and component.story.was_read_in_pairs)
        if may_have_lost or choices.chances.item(at, number) < _NO_DOUBT:
            edit = self._with_alternatives(edit, outcome, options, choices.chances[at])
        return _unless_disputed(edit, component.rivals) if component.rivals else edit

    def _tokens(self, text: str) -> Tokens:
        tokens = tokens_of(text, self._stories, tidied=bool(self._lossy))
        if self._misreadings:
            tokens = tokens.only(tokens.in_lines_of(may_hold_utf8(text, tokens, self._misreadings)))
        if blobs := binary_values(text):
            tokens = tokens.only(np.ravel(blobs).searchsorted(tokens.ends - 1, "right") % 2 == 0)
        if not any(story.decoding.steps for story in self._stories) and has_undecodable(text):
            # What stands among bytes that are not text is probably not text either.
            undecodable = np.array([has_undecodable(word) for word in tokens.words(text)], np.bool_)
            tokens = tokens.only(~np.isin(tokens.fields, tokens.fields[undecodable]))
        return tokens

    def _choose(self, posteriors: Costs, words: Words) -> _Choices:
        texts, undecodable = words.texts, words.are_undecodable[:, None]
        chances = ((texts[:, :, None] == texts[:, None, :]) * posteriors[:, None, :]).sum(axis=2)
        changes = texts >= 0
        confidences = np.where(changes, np.minimum(chances, self._probabilities), 0)
        # Undecodable bytes are no text to keep, so their likeliest decoding is applied however doubtful.
        is_decoding = changes & ~self._is_damage & (self._probabilities > priors.LIKELIER_THAN_NOT)
        is_decoding |= changes & undecodable & (~self._is_damage | (self._probabilities >= self._thresholds))
        is_needed = is_decoding & ((posteriors * changes).sum(axis=1, keepdims=True) > 0.5) & (chances > 0)
        applied = (confidences >= self._thresholds) | is_needed
        # One that is applied wins, then the surest; the posterior breaks ties.
        best = (applied + confidences + posteriors / 100).argmax(axis=1)
        rows = np.arange(len(best))
        return _Choices(best, chances, confidences[rows, best], applied[rows, best])

    def _with_alternatives(self, edit: Edit, outcome: Outcome, options: Options, chances: Costs) -> Edit:
        """With its lost letters too. It is only offered if it may do harm."""
        if self._guess and outcome.alternatives:
            (after, chance), *others = outcome.alternatives
            return edit._replace(
                after=after,
                confidence=edit.confidence * chance,
                alternatives=tuple(others),
                restored=outcome.restored + outcome.lost,
            )
        rivals = {
            option.guess: chance
            for option, chance in zip(options, chances.tolist(), strict=True)
            if option and chance > _WORTH_LISTING and option.guess not in (edit.before, outcome.guess)
        }
        alternatives = outcome.alternatives or tuple(sorted(rivals.items(), key=lambda rival: -rival[1]))
        edit = edit._replace(alternatives=alternatives, restored=outcome.restored, lost=outcome.lost)
        only_destroys = edit.after == "\ufffd" and edit.before.isalpha() and len(edit.before) == 1
        is_risky = only_destroys or (edit.story in self._lossy and _may_be_out_of_step(edit))
        return _only_offered(edit) if is_risky else edit


plan_for = lru_cache(maxsize=64)(Plan)


def threshold_for(component: Component, guess: bool) -> float:
    """The least probability of a repair that is applied."""
    return priors.LIKELIER_THAN_NOT if guess and component.loses_bytes else priors.SURE


def _joined_where_alike(text: str, edits: list[Edit]) -> Iterator[Edit]:
    """A word with alternatives keeps an edit of its own."""
    for (_, stands_alone), alike in groupby(edits, lambda edit: (edit.applied, bool(edit.alternatives))):
        run = list(alike)
        yield from run if stands_alone else [joined(text, run)]


def _may_be_out_of_step(edit: Edit) -> bool:
    """A decoder may drop a bad pair without a mark. The bytes that are left then make rare characters."""
    is_marked = any(mark in edit.before for mark in "?\ufffd・")
    is_utf8_in_pairs = edit.story.was_read_in_pairs and edit.story.checks_itself
    return is_utf8_in_pairs and not is_marked and has_rare_characters(edit.after)


def _unless_disputed(edit: Edit, rivals: tuple[Story, ...]) -> Edit:
    others = [text for rival in rivals if (text := rival.undo(edit.before)) not in (None, edit.after)]
    return _only_offered(edit) if others else edit


def _unless_example(text: str, edit: Edit) -> Edit:
    is_meant = edit.applied and edit.story.is_damage and is_example(text, edit.start, edit.end, edit.after)
    return _only_offered(edit) if is_meant else edit


def _only_offered(edit: Edit) -> Edit:
    return edit._replace(applied=False, confidence=min(edit.confidence, priors.LIKELIER_THAN_NOT))
