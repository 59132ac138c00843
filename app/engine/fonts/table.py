"""What a known table must tell the decision."""

from collections.abc import Callable
from dataclasses import dataclass

from mojiscope.engine.messages.message import Message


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
