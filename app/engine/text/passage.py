"""A stretch of a reading's text, with the bytes behind each character and each change."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.offsets import character_offsets, repaired_offsets
from mojiscope.engine.text.pages import PAGE, Section
from mojiscope.engine.text.pieces import shared_start


@dataclass(frozen=True)
class Passage:
    text: str
    """Undecodable bytes are lone surrogates here."""
    offsets: Sequence[int]
    """The first byte of each character, and then the end of the last."""
    changes: Sequence[Edit] = ()

    @classmethod
    def of(cls, section: Section, data: bytes, start: int, choices: Choices = NO_CHOICES) -> "Passage":
        plain = section.encoding.decode(data)
        places = [start + offset for offset in character_offsets(section.encoding, data, plain)]
        find_edits = _recent_edits if len(plain) <= 2 * PAGE else _edits
        edits = find_edits(section.repairer, plain) if section.repairer else []
        if choices.bear_on(span := (start, start + len(data))):
            edits = choices.edits(plain, edits, span, lambda: places, section.repairer)
        pieces, offsets, changes, done = [], [], [], 0
        for edit in edits:
            before, after = with_replacements(edit.before), with_replacements(edit.after)
            changes.append(
                edit._replace(start=places[edit.start], end=places[edit.end], before=before, after=after)
            )
            if edit.applied:
                pieces += [plain[done : edit.start], edit.after]
                offsets += places[done : edit.start]
                offsets += _offsets_of(edit, places[edit.start : edit.end + 1])
                done = edit.end
        return cls("".join([*pieces, plain[done:]]), offsets + places[done:], changes)

    @classmethod
    def joined(cls, passages: Sequence["Passage"]) -> "Passage":
        offsets = [offset for passage in passages for offset in passage.offsets[:-1]]
        changes = [change for passage in passages for change in passage.changes]
        return cls("".join(each.text for each in passages), [*offsets, passages[-1].offsets[-1]], changes)

    def between(self, start: int, end: int) -> "Passage":
        """The characters that start in this range of bytes."""
        first, last = (bisect_left(self.offsets, place, hi=len(self.text)) for place in (start, end))
        changes = [change for change in self.changes if change.start < end and change.end > start]
        return Passage(self.text[first:last], self.offsets[first : last + 1], changes)

    def index_at(self, place: int) -> int:
        """The character that this byte belongs to, or -1 for a byte before them all."""
        return bisect_right(self.offsets, place, hi=len(self.text)) - 1


def _edits(repairer: Repairer, plain: str) -> Sequence[Edit]:
    return repairer.repair(plain).edits


_recent_edits = lru_cache(maxsize=12)(_edits)
"""A viewer asks for the same page for its table, its panes and its queue, and again after each choice."""


def _offsets_of(edit: Edit, places: list[int]) -> list[int]:
    """With no steps to follow, the letters that stay keep their bytes, and the others share the rest."""
    before, after = edit.before, edit.after
    if edit.story.steps:
        return repaired_offsets(edit.story, before, after, places)
    head = shared_start(before[:-1], after)
    tail = shared_start(before[:head:-1], after[head:][::-1])
    old, new = len(before) - head - tail, len(after) - head - tail
    changed = [places[head + at * old // new] for at in range(new)]
    return [*places[:head], *changed, *places[head + old : -1]]
