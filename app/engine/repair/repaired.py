"""A text with the edits that a `Repairer` made or offers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mojiscope.engine.model.tables import Flags, Indices, code_points
from mojiscope.engine.repair.edits import Edit, replaced
from mojiscope.engine.repair.outcomes import Writer
from mojiscope.engine.repair.tokens import tokens_within

Span = tuple[int, int]


@dataclass(frozen=True)
class Repaired:
    """A text with its edits. Those of the main writer are made only when asked for: they may be millions."""

    main: Writer
    plain: str
    weighed: list[Edit]
    bulk: list[Span]
    """Where the main story holds with no weighing."""
    undone: str | None = None
    """`text`, if it is known already."""
    undone_lines: list[tuple[int, int, str]] | None = None
    """Likewise, what becomes of the `bulk`."""

    @cached_property
    def text(self) -> str:
        """With the sure edits applied."""
        if self.undone is not None:
            return self.undone
        bulk = self.undone_lines or [
            (start, end, self.main.story.undo(self.plain[start:end]) or "")
            for start, end in self.bulk
            if self.main.is_applied
        ]
        return replaced(
            self.plain,
            sorted([*bulk, *((each.start, each.end, each.after) for each in self.weighed if each.applied)]),
        )

    @cached_property
    def edits(self) -> list[Edit]:
        edits, main = list(self.weighed), self.main
        for start, end in self._bulk_fields.tolist():
            before = self.plain[start:end]
            edits.append(
                Edit(
                    start, end, before, main.story.undo(before) or "", main.story, main.trust, main.is_applied
                )
            )
        return sorted(edits, key=lambda each: each.start)

    @cached_property
    def at_best(self) -> str:
        """The text if the doubtful edits were made too, and lost letters guessed."""
        if self.main.is_applied and all(each.applied and not each.lost for each in self.weighed):
            return self.text
        afters = (
            each.alternatives[0][0] if each.lost and each.alternatives else each.after for each in self.edits
        )
        return replaced(
            self.plain,
            ((each.start, each.end, after) for each, after in zip(self.edits, afters, strict=True)),
        )

    @property
    def repairs(self) -> int:
        """How many edits are applied."""
        return sum(edit.applied for edit in self.weighed) + len(self._bulk_fields) * self.main.is_applied

    @property
    def is_damaged(self) -> bool:
        return bool(self.bulk and self.main.is_applied and self.main.story.is_damage) or any(
            each.applied and each.story.is_damage for each in self.weighed
        )

    @property
    def places(self) -> Indices:
        """Where each edit starts, in no order."""
        return np.concatenate(
            (np.array([edit.start for edit in self.weighed], np.intp), self._bulk_fields[:, 0])
        )

    @cached_property
    def _bulk_fields(self) -> Indices:
        if not self.bulk:
            return np.empty((0, 2), dtype=np.intp)
        tokens = tokens_within(self.plain, np.array(self.bulk), [self.main.story], tidied=False)
        if kept := self.main.story.unchanged_letters:
            codes = code_points(self.plain)
            differs = np.concatenate(([0], np.cumsum((codes > 0x7F) & ~np.isin(codes, code_points(kept)))))
            tokens = tokens.only(differs[tokens.ends] > differs[tokens.starts])
        firsts = np.flatnonzero(np.diff(tokens.fields, prepend=-1))
        lasts = np.flatnonzero(np.diff(tokens.fields, append=-1))
        return np.stack([tokens.starts[firsts], tokens.ends[lasts]], axis=1)


def within(spans: list[Span], places: Indices) -> Flags:
    """`spans` are in order, and do not overlap."""
    inside: Flags = np.searchsorted(np.array(spans).ravel(), places, "right") % 2 == 1
    return inside
