"""What is needed of each kind of tag."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Protocol, TypeVar

from mojiscope.engine.messages.extras import library
from mojiscope.engine.text.source import Source

Slot = TypeVar("Slot")


class Tags(Protocol):
    texts: dict[str, str | bytes]
    """By column, as players show them."""

    def __init__(self, source: Source) -> None: ...

    def write(self, changes: Mapping[str, str], told: list[str]) -> Iterator[bytes]:
        """The whole file."""

    def rest(self) -> object:
        """All else that mutagen reads, which a repair must not change."""


def mutagen(module: str = "") -> Any:
    return library(f"mutagen.{module}".rstrip("."), "mutagen")


def by_column(named: Iterable[tuple[str, Slot]]) -> dict[str, Slot]:
    """A second artist is in the column `artist 2`."""
    found, counts = dict[str, Slot](), Counter[str]()
    for name, slot in named:
        column = name
        while column in found:
            counts[name] += 1
            column = f"{name} {counts[name] + 1}"
        found[column] = slot
    return found
