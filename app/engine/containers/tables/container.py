"""Tables that a library holds: a format gives its rows, and takes back the cells that change.

Each table becomes a part that is a sheet, as a workbook's are, and so gets the table view, recipes, `check`,
reports and the recounting of PHP's lengths. Nothing holds more than a few rows in memory. A format is:

    class Ledger(Tables):
        title, reader = say.LEDGER, "ledgerlib"

        def __init__(self, source: Source, progress: Progress) -> None:
            super().__init__(source)
            for table in self.tables_in(source):
                self.add(table, progress)

        def tables_in(self, source: Source) -> Iterable[Table]:
            return [Table("people", ["id", "name"], lambda: ledgerlib.rows(as_file(source)), key=(0,))]

        def write(self, changes: Changes, told: list[str], progress: Progress) -> Iterator[bytes]:
            for table in changes.tables:
                for number, old, new in changes.rows(table):  # or `all_rows`, to write it anew
                    ...
            yield ...

and a line in `known.container_of`. It raises `self.damaged(cause)`, or another `ContainerError`, for what it
cannot read, and `ReadBackError` to hold a file of which no right copy can be made. `table.Row` tells which
values are text. A cell that is not listed as changed keeps its value, so NULL never becomes empty.

Where columns must stay equal, the format lists them in `links`. Where a repair is not possible, as when it
would make two keys the same, it calls `changes.keep` and goes through the rows again. The copy is read back
with `tables_in`, and must have the decided rows; one whose copy is no such file overrides `check`.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from mojiscope.engine.containers.container import Container, ContainerError, Copies, Kind, Part
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.containers.tables.changes import Changes
from mojiscope.engine.containers.tables.sheet import Sheet, comparable
from mojiscope.engine.containers.tables.table import Column, Row, Table
from mojiscope.engine.messages import containers as say
from mojiscope.engine.messages import tables as say_of_tables
from mojiscope.engine.output import read_back
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import Progress, Source, suffix_of


class Tables(Container):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.tables: dict[Part, Table] = {}
        self.links: list[Sequence[Column]] = []
        """Columns whose equal values must stay equal: a key, and then those that refer to it."""
        self._sheets: dict[Table, Sheet] = {}
        self._listed: list[Table] = []
        self._spool = Spool()

    def tables_in(self, source: Source) -> Iterable[Table]:
        """Of the original, or of a copy."""
        raise NotImplementedError

    def write(self, changes: Changes, told: list[str], progress: Progress) -> Iterator[bytes]:
        """The whole copy. What the user should know of it is added to `told`."""
        raise NotImplementedError

    def check(self, copy: Source, changes: Changes, progress: Progress) -> None:
        """Raises `ReadBackError` unless the copy's tables are the original's, with these changes."""
        try:
            for table, found in zip_longest(self._sheets, self.tables_in(copy)):
                if not table or not found:
                    raise ReadBackError(self.title(), say.OTHER_PARTS())
                _compare(table, found, changes)
        except ContainerError as error:
            raise ReadBackError(self.title(), say.NOT_READABLE(cause=error)) from error

    def add(self, table: Table, progress: Progress, title: str | None = None) -> None:
        """Reads its rows, and lists it as a part. A recipe finds that by its `title`."""
        sheet = self._sheets[table] = Sheet(table, self._spool, progress)
        self._listed.append(table)
        sheet.beside, sheet.links = self._listed, self.links
        part = Part(title or say_of_tables.TABLE(name=table.name), lambda: sheet, Kind.TABLE, table.label)
        self.parts.append(part)
        self.tables[part] = table

    def changes(self, copies: Copies, progress: Progress) -> Changes:
        by_table = {self.tables[part]: copy for part, copy in copies.items() if part in self.tables}
        return Changes(self._sheets, by_table, self.links, progress)

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        return self.write(self.changes(copies, progress), told, progress)

    def written(self, copies: Copies, told: list[str], progress: Progress) -> Source:
        changes = self.changes(copies, progress)
        copy = Spool().add(self.write(changes, told, progress), suffix_of(self.source))
        if read_back.IS_ON:
            self.check(copy, changes, progress)
        told += changes.notes()
        return copy


def _compare(table: Table, found: Table, changes: Changes) -> None:
    names, width = changes.names(table), len(table.columns)
    if comparable(found.columns) != comparable([names.get(at, old) for at, old in enumerate(table.columns)]):
        raise ReadBackError(say_of_tables.TABLE(name=table.name), say.NOT_AS_DECIDED())
    wanted = (row.values for row in changes.all_rows(table))
    if not table.keeps_order:
        if _digest(wanted, width) != _digest(found.rows(), width):
            raise ReadBackError(say_of_tables.TABLE(name=table.name), say.NOT_AS_DECIDED())
        return
    for number, (row, got) in enumerate(zip_longest(wanted, found.rows(), fillvalue=()), 1):
        if row != got and comparable(row[:width]) != comparable(got[:width]):
            raise ReadBackError(say_of_tables.ROW(name=table.name, number=number), say.NOT_AS_DECIDED())


def _digest(rows: Iterable[Row], width: int) -> int:
    """The same in any order."""
    return sum(hash(repr(comparable(row[:width]))) for row in rows)
