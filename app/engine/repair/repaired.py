"""A text with the edits that a `Repairer` made or offers."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mojiscope.engine.model.tables import Indices
from mojiscope.engine.repair.edits import Edit, replaced


@dataclass(frozen=True)
class Repaired:
    plain: str
    edits: list[Edit]
    """In order, and apart."""

    @cached_property
    def text(self) -> str:
        """With the sure edits applied."""
        return replaced(
            self.plain, [(edit.start, edit.end, edit.after) for edit in self.edits if edit.applied]
        )

    @cached_property
    def at_best(self) -> str:
        """The text if the doubtful edits were made too, and lost letters guessed."""
        if all(edit.applied and not edit.lost for edit in self.edits):
            return self.text
        return replaced(self.plain, [(edit.start, edit.end, edit.at_best) for edit in self.edits])

    @property
    def repairs(self) -> int:
        """How many edits are applied."""
        return sum(edit.applied for edit in self.edits)

    @property
    def is_damaged(self) -> bool:
        return any(edit.applied and edit.story.is_damage for edit in self.edits)

    @property
    def places(self) -> Indices:
        """Where each edit starts."""
        return np.array([edit.start for edit in self.edits], np.intp)


def merged(edits: list[Edit], others: Iterable[Edit]) -> list[Edit]:
    """`edits`, with those of `others` that overlap none of them. Each list is in order, and apart."""
    if not (others := list(others)):
        return edits
    ends = [edit.end for edit in edits]

    def is_clear(other: Edit) -> bool:
        following = bisect_right(ends, other.start)
        return following == len(edits) or edits[following].start >= other.end

    return sorted([*edits, *filter(is_clear, others)], key=lambda edit: edit.start)
