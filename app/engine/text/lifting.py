"""What the layers of a value share, as they hand its edits outwards."""

from collections.abc import Sequence

from mojiscope.engine.messages.message import Message
from mojiscope.engine.repair.edits import Edit, replaced
from mojiscope.engine.repair.story import Story


def shifted(edits: list[Edit], by: int) -> list[Edit]:
    return [Edit(edit[0] + by, edit[1] + by, *edit[2:]) for edit in edits]


def with_edits(text: str, edits: Sequence[Edit]) -> str:
    if len(edits) == 1:  # as for most values, of which there may be millions
        return text[: edits[0].start] + edits[0].after + text[edits[0].end :]
    return replaced(text, [(edit.start, edit.end, edit.after) for edit in edits])


def made(edits: list[Edit]) -> list[Edit]:
    return [edit for edit in edits if edit.applied]


def as_one(edits: list[Edit], start: int, before: str, after: str, otherwise: Message | None) -> Edit:
    """With no `edits`, it is the format's own."""
    if not edits:
        return Edit(start, start + len(before), before, after, Story(told_as=otherwise), 1.0, True)
    return Edit(
        start,
        start + len(before),
        before,
        after,
        edits[0].story,
        min(edit.confidence for edit in edits),
        edits[0].applied,
        restored=sum(edit.restored for edit in edits),
        lost=sum(edit.lost for edit in edits),
    )
