"""Damage that swaps characters by a table. Undoing it is always a guess, so it is only offered by default."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from mojiscope.engine.charsets.separators import LINE
from mojiscope.engine.fonts.known import KNOWN_TABLES
from mojiscope.engine.fonts.table import KnownTable
from mojiscope.engine.messages import substitutions as say
from mojiscope.engine.messages.message import Message
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import rough_costs
from mojiscope.engine.repair.components import Component
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.steps import Step

LABELS = "utf-8", "us-ascii-strict"
"""A step names two encodings, though no encoding did this damage."""
_PREVIEW = 60
_WORD = re.compile(r"[^ \t]+")


class Letter(NamedTuple):
    symbol: str
    text: str
    """U+FFFD for a digit, which only a person can read."""
    probability: float


@dataclass(frozen=True)
class ByTable(Step):
    sample: str = field(default="", compare=False, repr=False, kw_only=True)
    """The text that it was found in."""
    pattern = LINE

    @property
    def price(self) -> float:
        return priors.A_TABLE

    @property
    def preview(self) -> str:
        """The start of the first line that it changes."""
        undone = (self.undo(line[0]) for line in self.lines_in(self.sample))
        return next(undone, "")[:_PREVIEW].strip()

    @property
    def unsure(self) -> list[Letter]:
        return []

    def undo(self, text: str) -> str:
        raise NotImplementedError

    def lines_in(self, text: str) -> list[re.Match[str]]:
        """A line follows the table unless it reads better as it is."""
        lines = [(line, after) for line in LINE.finditer(text) if (after := self.undo(line[0])) != line[0]]
        texts = [f" {text} " for line, after in lines for text in (line[0], after)]
        costs = rough_costs(texts).reshape(-1, 2).tolist() if lines else []
        return [
            line
            for (line, _), (as_it_is, undone) in zip(lines, costs, strict=True)
            if undone < as_it_is + priors.CLEAR_GAIN
        ]

    def pieces(self, line: str) -> Iterable[tuple[int, int, float]]:
        """The spans that can be undone by themselves, each with the chance that its letters are right."""
        return [(0, len(line), 1.0)]


@dataclass(frozen=True)
class InKnownTable(ByTable):
    table: str = ""
    """Its name."""

    @cached_property
    def known(self) -> KnownTable:
        return {known.name: known for known in KNOWN_TABLES}[self.table]

    @property
    def wording(self) -> Message:
        return self.known.title

    def undo(self, text: str) -> str:
        return LINE.sub(lambda line: self.known.undo(line[0]), text)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "known"}


@dataclass(frozen=True)
class Substituted(ByTable):
    """By a table that was worked out from the text."""

    letters: tuple[Letter, ...] = field(default=(), repr=False)
    language: str | None = field(default=None, compare=False)
    keeps_ascii: bool = field(default=False, compare=False)
    is_a_shift: bool = field(default=False, compare=False)

    @classmethod
    def of(
        cls,
        letters: Iterable[Letter],
        language: str | None,
        sample: str,
        keeps_ascii: bool = False,
        is_a_shift: bool = False,
    ) -> Self:
        return cls(*LABELS, tuple(letters), language, keeps_ascii, is_a_shift, sample=sample)

    @classmethod
    def as_read(cls, table: Mapping[str, str]) -> Self:
        """By a person, who is taken at their word."""
        letters = [Letter(symbol, text, float(text != "\ufffd")) for symbol, text in table.items()]
        return cls.of(letters, None, "", keeps_ascii=not any(map(str.isascii, table)))

    @property
    def wording(self) -> Message:
        return say.SHIFTED if self.is_a_shift else say.UNKNOWN_PAGE if self.keeps_ascii else say.RENUMBERED

    @property
    def unsure(self) -> list[Letter]:
        return [letter for letter in self.letters if letter.probability < priors.SURE]

    def undo(self, text: str) -> str:
        return text.translate(self._table)

    def pieces(self, line: str) -> Iterable[tuple[int, int, float]]:
        unseen = float(self.keeps_ascii or self.is_a_shift)  # a symbol that the sample lacked
        for word in _WORD.finditer(line):
            yield *word.span(), min(self._chances.get(symbol, unseen) for symbol in word[0])

    @cached_property
    def _table(self) -> dict[int, str]:
        return {ord(letter.symbol): letter.text for letter in self.letters}

    @cached_property
    def _chances(self) -> dict[str, float]:
        return {letter.symbol: letter.probability for letter in self.letters}


def table_edits(text: str, component: Component, is_applied: bool) -> list[Edit]:
    story, (step,) = component.story, component.story.steps
    assert isinstance(step, ByTable)
    edits = []
    for line in step.lines_in(text):
        for start, end, chance in step.pieces(line[0]):
            before, at = line[0][start:end], line.start()
            if (after := step.undo(before)) != before:
                confidence = chance * component.probability
                lost = after.count("\ufffd")
                edits.append(
                    Edit(at + start, at + end, before, after, story, confidence, is_applied, lost=lost)
                )
    return edits
