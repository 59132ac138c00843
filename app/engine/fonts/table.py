"""What a known table must tell the decision."""

from collections.abc import Callable
from dataclasses import dataclass

from mojiscope.engine.messages.message import Message

_FEWEST_MARKS = 2


@dataclass(frozen=True)
class KnownTable:
    name: str
    """As recipes store it."""
    title: Message
    """What happened to the text, such as "Typed in the Kruti Dev font"."""
    undo: Callable[[str], str]
    """Of one line. It never fails, and leaves what is none of its business."""
    may_fit: Callable[[str], bool]
    """A quick look at a sample. It is asked of every text, so most must fail it in a few microseconds."""
    language: str | None = None
    """That of the result, if the table serves only one."""
    fonts: str = "(?!)"
    """A pattern for the names of the fonts that have this table."""
    mark: str = ""
    """Most of its sentences have this, by which a paragraph is found among sound ones."""

    def part_of(self, sample: str) -> str:
        """What may be in this table: all of it, the lines with its mark, or nothing."""
        if self.may_fit(sample):
            return sample
        if not self.mark or sample.count(self.mark) < _FEWEST_MARKS:
            return ""
        marked = "\n".join(line for line in sample.split("\n") if self.mark in line)
        return marked if self.may_fit(marked) else ""
