"""An edit: one span that a reading changes, or offers to."""

from collections.abc import Iterable
from typing import NamedTuple

from mojiscope.engine.repair.story import Story


class Edit(NamedTuple):
    start: int
    """In characters of the text that was repaired; in bytes of the file, once a `Passage` has placed it."""
    end: int
    before: str
    after: str
    story: Story
    confidence: float
    applied: bool
    """Otherwise it is only offered."""
    alternatives: tuple[tuple[str, float], ...] = ()
    """What else `after` may be, each with its probability, the likeliest first."""
    restored: int = 0
    """How many letters of `after` lost bytes, and were filled in from their context."""
    lost: int = 0
    """How many are left as U+FFFD."""

    @property
    def inferred(self) -> bool:
        return self.restored > 0

    @property
    def at_best(self) -> str:
        """`after`, with the likeliest letter wherever one is lost."""
        return self.alternatives[0][0] if self.lost and self.alternatives else self.after


def replaced(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    """`spans` are in order, each with what takes its place."""
    parts, done = [], 0
    for start, end, after in spans:
        parts += [text[done:start], after]
        done = end
    return "".join([*parts, text[done:]])


def joined(text: str, run: list[Edit]) -> Edit:
    """One edit for several that share a story, and are all applied or all offered."""
    first, start, end = run[0], run[0].start, run[-1].end
    before, confidence = text[start:end], min([edit.confidence for edit in run])
    after = replaced(before, [(edit.start - start, edit.end - start, edit.after) for edit in run])
    restored, lost = sum([edit.restored for edit in run]), sum([edit.lost for edit in run])
    return Edit(start, end, before, after, first.story, confidence, first.applied, (), restored, lost)
