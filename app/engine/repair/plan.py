"""Gives each word of a text to one component of a mixture, and makes the edits that follow from that.

A line is weighed by itself, so its result depends on nothing but the line and the mixture.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Kind, has_undecodable
from mojiscope.engine.formats.dumps import binary_values
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import has_rare_characters
from mojiscope.engine.model.recent import Recent, rows_of
from mojiscope.engine.model.tables import Costs, Flags, Indices, where
from mojiscope.engine.repair.components import Component, Mixture
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.examples import is_example
from mojiscope.engine.repair.noise import Outcome
from mojiscope.engine.repair.story import Story
from mojiscope.engine.repair.tokens import Tokens, tokens_of, weigh
from mojiscope.engine.repair.word_costs import contests

_KEPT_WORDS, _BATCH = 60_000, 1500
_NO_DOUBT, _WORTH_LISTING = 0.99, 0.01

Options = tuple[Outcome | None, ...]
"""What each component makes of one word."""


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
        self._known = Recent[str, tuple[bytes, Options]](_KEPT_WORDS)

    def edits(self, text: str) -> list[Edit]:
        """One for each run of words, within a field, that follow one story."""
        tokens = self._tokens(text)
        words = tokens.words(text)
        if not words:
            return []
        costs, texts, options = self._look_up(words)
        choices = self._choose(weigh(costs, tokens, self._prices), texts, words)
        changed = where(choices.applied | (choices.confidences >= priors.WORTH_OFFERING))
        is_clear = choices.chances[np.arange(len(words)), choices.components] >= _NO_DOUBT
        columns = (tokens.starts, tokens.ends, tokens.fields, choices.components, choices.confidences)
        rows = zip(
            changed.tolist(),
            *(each[changed].tolist() for each in (*columns, choices.applied, is_clear)),
            strict=True,
        )

        runs: list[list[Edit]] = []
        next_in_run = None
        for at, start, end, field, component, confidence, applied, clear in rows:
            outcome = options[at][component]
            assert outcome
            edit = Edit(start, end, words[at], outcome.text, self._stories[component], confidence, applied)
            if not clear or self._mixture[component].loses_bytes:
                edit = self._in_detail(edit, outcome, options[at], choices.chances[at])
            if rivals := self._mixture[component].rivals:
                edit = _unless_disputed(edit, rivals)
            key = None if edit.alternatives else (field, component, edit.applied)
            if key and next_in_run == (at, key):
                runs[-1].append(edit)
            else:
                runs.append([edit])
            next_in_run = at + 1, key
        edits = [run[0] if len(run) == 1 else _joined(text, run) for run in runs]
        return [_unless_example(text, edit) for edit in edits] if self._spares_examples else edits

    def _tokens(self, text: str) -> Tokens:
        tokens = tokens_of(text, self._stories, tidied=bool(self._lossy))
        if blobs := binary_values(text):
            tokens = tokens.only(np.ravel(blobs).searchsorted(tokens.ends - 1, "right") % 2 == 0)
        if not any(story.decoding.steps for story in self._stories) and has_undecodable(text):
            # What stands among bytes that are not text is probably not text either.
            undecodable = np.array([has_undecodable(word) for word in tokens.words(text)], np.bool_)
            tokens = tokens.only(~np.isin(tokens.fields, tokens.fields[undecodable]))
        return tokens

    def _choose(self, posteriors: Costs, texts: Costs, words: Sequence[str]) -> _Choices:
        """`texts` numbers the different texts that the components make of each word."""
        chances = ((texts[:, :, None] == texts[:, None, :]) * posteriors[:, None, :]).sum(axis=2)
        changes = texts >= 0
        confidences = np.where(changes, np.minimum(chances, self._probabilities), 0)
        # Undecodable bytes are no text to keep, so their likeliest decoding is applied however doubtful.
        is_decoding = changes & ~self._is_damage & (self._probabilities > priors.LIKELIER_THAN_NOT)
        if has_undecodable("".join(words)):
            undecodable = np.array([*map(has_undecodable, words)])[:, None]
            is_decoding |= (
                changes & undecodable & (~self._is_damage | (self._probabilities >= self._thresholds))
            )
        is_needed = is_decoding & ((posteriors * changes).sum(axis=1, keepdims=True) > 0.5) & (chances > 0)
        applied = (confidences >= self._thresholds) | is_needed
        best = (applied + confidences + posteriors / 100).argmax(axis=1)
        rows = np.arange(len(best))
        return _Choices(best, chances, confidences[rows, best], applied[rows, best])

    def _in_detail(self, edit: Edit, outcome: Outcome, options: Options, chances: Costs) -> Edit:
        """With its lost letters, and what else it may be."""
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

    def _look_up(self, words: list[str]) -> tuple[Costs, Costs, list[Options]]:
        """Words recur, so each is worked out once."""
        known, new = self._known.look_up(words)
        for start in range(0, len(new), _BATCH):
            known |= self._known.keep(self._work_out(new[start : start + _BATCH]))
        rows, options = zip(*map(known.__getitem__, words), strict=True)
        table = np.frombuffer(b"".join(rows), np.float32).reshape(len(words), 2, -1)
        return table[:, 0], table[:, 1], list(options)

    def _work_out(self, words: list[str]) -> dict[str, tuple[bytes, Options]]:
        costs, texts, outcomes = contests(words, self._mixture)
        rows = rows_of(np.ascontiguousarray(np.hstack((costs, texts)), np.float32))
        return dict(zip(words, zip(rows, zip(*outcomes, strict=True), strict=True), strict=True))


plan_for = lru_cache(maxsize=64)(Plan)


def threshold_for(component: Component, guess: bool) -> float:
    """The least probability of a repair that is applied."""
    return priors.LIKELIER_THAN_NOT if guess and component.loses_bytes else priors.SURE


def _joined(text: str, run: list[Edit]) -> Edit:
    start, end = run[0].start, run[-1].end
    parts, done = [], start
    for edit in run:
        parts += [text[done : edit.start], edit.after]
        done = edit.end
    return Edit(
        start,
        end,
        text[start:end],
        "".join(parts),
        run[0].story,
        min([edit.confidence for edit in run]),
        run[0].applied,
        restored=sum([edit.restored for edit in run]),
        lost=sum([edit.lost for edit in run]),
    )


def _may_be_out_of_step(edit: Edit) -> bool:
    """A decoder may drop a bad pair without a mark. The bytes that are left then make rare characters."""
    in_pairs = any(ENCODINGS[step.misread].kind is Kind.MULTI_BYTE for step in edit.story.steps)
    is_marked = any(mark in edit.before for mark in "?\ufffd・")
    return in_pairs and edit.story.checks_itself and not is_marked and has_rare_characters(edit.after)


def _unless_disputed(edit: Edit, rivals: tuple[Story, ...]) -> Edit:
    others = [text for rival in rivals if (text := rival.undo(edit.before)) not in (None, edit.after)]
    return _only_offered(edit) if others else edit


def _unless_example(text: str, edit: Edit) -> Edit:
    is_meant = edit.applied and edit.story.is_damage and is_example(text, edit.start, edit.end, edit.after)
    return _only_offered(edit) if is_meant else edit


def _only_offered(edit: Edit) -> Edit:
    return edit._replace(applied=False, confidence=min(edit.confidence, priors.LIKELIER_THAN_NOT))
