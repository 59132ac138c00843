"""A table, handed over as a CSV file whose first row names the columns."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from mojiscope.engine.containers.csv_rows import csv_blocks, csv_rows
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.containers.tables.table import Column, Row, Table
from mojiscope.engine.detect.diagnosis import Diagnosis
from mojiscope.engine.fields.locations import Location
from mojiscope.engine.formats.data.tables import SHEET, column_letters
from mojiscope.engine.text.source import Progress

_ROWS_A_STEP = 256
# One such value would make the whole sheet look binary. PHP's serialized objects have NULs too, but apart.
_BINARY = re.compile("\0[\0-\x08\x0e-\x19]|[\x01-\x08\x0e-\x19]\0")


class Sheet:
    """A `Source`. The table is read once, when this is made."""

    suffix = SHEET

    def __init__(self, table: Table, spool: Spool, progress: Progress) -> None:
        self.table = table
        self.has_bytes = self.has_unicode = False
        """Whether any value outside ASCII came as `bytes`, and any as `str`."""
        self.beside: Sequence[Table] = ()
        """All the tables of its file."""
        self.links: Sequence[Sequence[Column]] = ()
        """Those of its file."""
        self.kept_as = ""
        """The label that it gets, where its copy is itself."""
        self.whole: Sheet | None = None
        """One with these rows and more, by which it is judged."""
        self.last_judged: tuple[object, Diagnosis] | None = None
        """Where it is the `whole` of others: the hints and encoding that it was last judged by, and how."""
        self._csv = spool.add(csv_blocks(self._rows(progress)))
        self.size = self._csv.size

    def read(self, start: int, end: int) -> bytes:
        return self._csv.read(start, end)

    def check_unchanged(self) -> None:
        pass

    def placer(self) -> Callable[[Location], Location]:
        """Turns places in the sheet, asked for in order, into places in the table."""
        table, rows, reached, cells = self.table, csv_rows(self, self.table.name), 0, list[str]()

        def placed(location: Location) -> Location:
            nonlocal reached, cells
            row = location.row or 0
            if table.key and row > reached:
                cells, reached = next(islice(rows, row - reached - 1, None)), row
            key = ", ".join(f"{shown(table.columns[at])}={cells[at]}" for at in table.key if row > 1)
            return location._replace(table=table.name, row=row - 1 if row > 1 else None, key=key)

        return placed

    def _rows(self, progress: Progress) -> Iterator[Iterator[str]]:
        table, width = self.table, len(self.table.columns)
        yield map(self._cell, table.columns)
        for done, row in enumerate(table.rows(), 1):
            yield map(self._cell, row[:width])
            if done % _ROWS_A_STEP == 0:
                progress(done, max(done, table.count))

    def _cell(self, value: object) -> str:
        text = shown(value)
        if not text.isascii():
            if isinstance(value, bytes):
                self.has_bytes = True
            else:
                self.has_unicode = True
        return text


def shown(value: object) -> str:
    """As its cell has it. A byte that is not UTF-8 is a lone surrogate."""
    if isinstance(value, bytes):
        value = value.decode(errors="surrogateescape")
    if isinstance(value, str):
        return "" if "\0" in value and _BINARY.search(value) else value
    if value is None or isinstance(value, memoryview):
        return ""
    return text if (text := str(value)).isascii() else ""


def cell_at(row: int, column: int) -> str:
    """As the window names it, below the names of the columns. Both count from 0."""
    return f"{column_letters(column)}{row + 2}"


def is_text(value: object) -> bool:
    return isinstance(value, str | bytes) and bool(shown(value) or not value)


def comparable(row: Row) -> tuple[object, ...]:
    """Text is the same whether it comes as `str` or in UTF-8, and NaN is the same as itself."""
    return tuple(map(_comparable, row))


def _comparable(value: object) -> object:
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    return value.tobytes() if isinstance(value, memoryview) else (repr(value),)
