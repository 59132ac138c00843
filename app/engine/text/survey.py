"""Counts what a reading finds in a whole file."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.model.priors import SURE
from mojiscope.engine.model.tables import Indices, code_points
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.leftovers import junk_left, lost_places
from mojiscope.engine.repair.story import LOST_LETTERS
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.reading import Chunk, Reading
from mojiscope.engine.text.source import BLOCK, Progress, Source, no_progress

MAP_CELLS = 1024


@dataclass
class Survey:
    size: int = 0
    repairs: int = 0
    offers: int = 0
    """Doubtful repairs, which are not applied."""
    blanks: int = 0
    """Of those, words such as M?ller, where the offer is only a guess."""
    undecodable: int = 0
    unsure: int = 0
    """Places that two of the file's encodings read about equally well."""
    junk: int = 0
    """Words that are still garbled, with no repair on offer."""
    restored: int = 0
    """Letters that lost bytes, and were filled in."""
    guessable: int = 0
    """Lost letters that were not, but have alternatives."""
    lost: Counter[str] = field(default_factory=Counter)
    """For each mark of lost text, how many runs of it there are."""
    damaged_cells: set[int] = field(default_factory=set)
    """Which of `MAP_CELLS` equal parts of the file hold any of the above."""
    first_damage: int | None = None
    """The start of the chunk that holds it."""
    first_foreign: int | None = None
    """The start of the first chunk that is not all ASCII."""

    @classmethod
    def of(
        cls, source: Source, reading: Reading, progress: Progress = no_progress, choices: Choices = NO_CHOICES
    ) -> "Survey":
        survey = cls(source.size)
        for chunk in reading.chunks(source, choices, progress):
            survey.add(chunk)
        return survey

    def add(self, chunk: Chunk) -> None:
        repaired, bad = chunk.repaired, _undecodable_places(chunk.without_binary)
        at_best = repaired.at_best if repaired else chunk.text
        marks = lost_places(at_best)
        junk = np.array(_junk_places(at_best, bool(repaired and repaired.is_damaged)))
        self.undecodable += len(bad)
        self.junk += len(junk)
        self.lost.update({mark: len(places) for mark, places in marks.items()})
        shares = [each / len(chunk.text) for each in (bad, junk, *map(np.array, marks.values())) if len(each)]
        if repaired and len(places := repaired.places):
            self.repairs += repaired.repairs
            self.offers += len(places) - repaired.repairs
            self._count_doubts(repaired.edits)
            shares.append(places / len(repaired.plain))
        if shares:
            spots = chunk.start + np.minimum(np.concatenate(shares), 1) * (len(chunk.data) - 1)
            self.damaged_cells.update(np.unique(spots * MAP_CELLS // self.size).astype(np.intp).tolist())
            self.first_damage = chunk.start if self.first_damage is None else self.first_damage
        if self.first_foreign is None and not (chunk.text.isascii() and at_best.isascii()):
            self.first_foreign = chunk.start

    def _count_doubts(self, edits: list[Edit]) -> None:
        for edit in edits:
            if edit.applied:
                self.restored += edit.restored
                self.guessable += edit.lost
                if edit.alternatives and not (edit.story.is_damage or edit.restored):
                    self.unsure += edit.confidence < SURE
            elif edit.story == LOST_LETTERS:
                self.blanks += 1
                self.guessable += edit.restored


def _junk_places(text: str, is_damaged: bool) -> list[int]:
    """A stretch at a time, since one value may be very long, and the search takes many times its size."""
    found, start = list[int](), 0
    while start < len(text):
        end = text.find(" ", start + BLOCK, start + 2 * BLOCK) + 1 or start + 2 * BLOCK
        found += [start + place for place in junk_left(text[start:end], is_damaged)]
        start = end
    return found


def _undecodable_places(text: str) -> Indices:
    if not has_undecodable(text):
        return np.empty(0, dtype=np.intp)
    codes = code_points(text)
    return np.flatnonzero((codes >= 0xD800) & (codes < 0xE000))
