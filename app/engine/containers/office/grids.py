"""A sheet, handed over as a CSV file and taken back from one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat

from mojiscope.engine.containers.container import ContainerError, Copies, Part, as_lines, from_lines
from mojiscope.engine.containers.csv_rows import csv_blocks, csv_rows
from mojiscope.engine.containers.office.package import Package
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.formats.data.tables import SHEET, column_letters
from mojiscope.engine.messages import containers as say
from mojiscope.engine.text.source import Source


class NameList:
    """Names of one kind, judged together."""

    def __init__(self, title: str, olds: list[str]) -> None:
        self.olds, self._lines = olds, [name.encode() for name in olds]
        self.part = Part(title, lambda: as_lines(self._lines))

    def news(self, copies: Copies) -> list[str]:
        return from_lines(copies[self.part], self._lines, self.part) if self.part in copies else self.olds


def as_csv(rows: Iterable[Sequence[str]], package: Package, spool: Spool | None = None) -> Source:
    def blocks() -> Iterator[bytes]:
        size = 0
        for block in csv_blocks(rows):
            package.check_expansion(package.source.size, size := size + len(block))
            yield block

    return (spool or Spool()).add(blocks(), SHEET)


def new_rows(copy: Source, part: Part) -> Iterator[list[str]]:
    """And then empty ones, without end."""
    return chain(csv_rows(copy, part.name), repeat([]))


def cell_pairs(part: Part, copy: Source) -> Iterator[tuple[str, str]]:
    """The old and the new text of each cell."""
    for olds, news in zip(csv_rows(part.open(), part.name), new_rows(copy, part), strict=False):
        yield from zip(olds, news, strict=False)


def changes_ascii(sheets: Iterable[Part], copies: Copies) -> bool:
    pairs = (pair for part in sheets if part in copies for pair in cell_pairs(part, copies[part]))
    return any(old != new and old.isascii() for old, new in pairs)


def check_same_cells(old: Sequence[str], new: Sequence[str], part: Part) -> None:
    if len(old) != len(new) and (any(old) or any(new)):
        raise ContainerError(say.LINES_CHANGED(name=part.name))


def not_a_text_cell(row: int, column: int, part: Part) -> ContainerError:
    return ContainerError(say.NOT_A_TEXT_CELL(cell=f"{column_letters(column)}{row + 1}", name=part.name))
