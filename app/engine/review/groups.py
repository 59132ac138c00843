"""Gathers a reading's changes into groups of the same letters, such as `Ã¼` → `ü`, 412 times."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.story import LOST_LETTERS, Story
from mojiscope.engine.text.choices import BY_HAND, REPLACED, Choices, HandEdit, Replacement
from mojiscope.engine.text.pieces import Pair, pairs_of
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Source

_MOST_GROUPS, _MOST_PLACES, _MOST_IN_A_GROUP = 10_000, 10_000, 5000
"""Of each kind, sure and doubtful, so that the many sure ones never crowd the others out."""


@dataclass(eq=False)
class Group:
    pair: Pair
    story: Story
    sure: int = 0
    doubtful: int = 0
    confidence: float = 1.0
    """That of its least sure change."""
    restores: bool = False
    """Whether it fills in lost letters."""
    places: list[Edit] = field(default_factory=list)
    """The first few changes that it is a piece of."""

    @property
    def count(self) -> int:
        return self.sure + self.doubtful

    def wanted(self, choices: Choices) -> set[bool]:
        """Both True and False, if only a part of it is made."""
        chosen = [choices.places[change.start] for change in self.places if change.start in choices.places]
        if len(chosen) == self.count:
            return set(chosen)
        if self.pair in choices.groups:
            return {*chosen, choices.groups[self.pair]}
        if self.sure:
            chosen.append(True)
        if self.doubtful:
            chosen.append(choices.all_doubtful and self.story != LOST_LETTERS)
        return set(chosen)


@dataclass(frozen=True)
class Grouping:
    groups: list[Group] = field(default_factory=list)
    """The doubtful ones first, then the commonest."""
    changes: int = 0
    """How many were looked at."""
    left_out: int = 0
    """Pieces that found no room among the groups."""


def grouped(changes: Iterable[Edit]) -> Grouping:
    """`changes` are as the reading makes them, before any choice."""
    groups: dict[Pair, Group] = {}
    made, kept = Counter[bool](), Counter[bool]()  # groups and places, by whether they are sure
    seen = left_out = 0
    for change in changes:
        seen, kind = seen + 1, change.applied
        for _, pair in pairs_of(change):
            if pair not in groups:
                if made[kind] == _MOST_GROUPS:
                    left_out += 1
                    continue
                groups[pair], made[kind] = Group(pair, change.story), made[kind] + 1
            group = groups[pair]
            group.sure += change.applied
            group.doubtful += not change.applied
            group.confidence = min(group.confidence, change.confidence)
            if change.restored:
                group.restores = group.restores or not change.story.steps or not change.story.undo(pair[0])
            has_room = kept[kind] < _MOST_PLACES and len(group.places) < _MOST_IN_A_GROUP
            if not group.places or (has_room and group.places[-1] is not change):
                group.places.append(change)
                kept[kind] += 1
    return Grouping(
        sorted(groups.values(), key=lambda group: (not group.doubtful, -group.count)), seen, left_out
    )


def own_groups(source: Source, reading: Reading, choices: Choices) -> dict[Group, HandEdit | Replacement]:
    """What the user typed, in the same form."""
    groups: dict[Group, HandEdit | Replacement] = {
        Group(replacement, REPLACED): replacement for replacement in choices.replacements
    }
    for typed in choices.hand_edits:
        before = with_replacements(
            reading.section_at(typed.start).encoding.decode(source.read(typed.start, typed.end))
        )
        place = Edit(typed.start, typed.end, before, typed.text, BY_HAND, 1.0, True)
        groups[Group((before, typed.text), BY_HAND, places=[place])] = typed
    return groups
