"""What reading a copy back raises and shows. The fast path of `convert` imports it, so it loads no model."""

from dataclasses import dataclass, field

from mojiscope.engine.messages import exports

IS_ON = True
"""Tests of the writers switch it off, so that it hides none of their faults."""


class ReadBackError(ValueError):
    """The copy would not read as it should, so the file is held."""

    def __init__(self, place: str, reason: str) -> None:
        super().__init__(place, reason)
        self.place, self.reason = place, reason

    def __str__(self) -> str:
        return exports.NOT_READ_BACK(place=self.place, reason=self.reason)


@dataclass
class Checked:
    """What reading a copy back has shown."""

    reader: str | None = None
    """Such as "csv" or "expat". None where the copy was only decoded, and compared as text."""
    values: int = 0
    """How many differ from the original's. All else is the same."""
    texts: int = 0
    """How many parts of a file changed too, whose values are not counted."""
    columns: list[str] = field(default_factory=list)
    """The columns, keys or elements that those are in, where they have names or numbers."""
