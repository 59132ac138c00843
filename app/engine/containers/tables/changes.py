"""The cells that a copy changes, found by comparing each sheet with its copy, a row at a time."""

import sqlite3
import weakref
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.containers.container import ContainerError
from mojiscope.engine.containers.csv_rows import csv_rows
from mojiscope.engine.containers.tables.sheet import Sheet, cell_at, is_text, shown
from mojiscope.engine.containers.tables.table import Column, Row, Table, families_of
from mojiscope.engine.messages import containers as say
from mojiscope.engine.messages import tables as say_of_tables
from mojiscope.engine.text.source import Progress, Source

_ROWS_A_STEP = 4096


class ChangedRow(NamedTuple):
    number: int
    """From 0."""
    old: Row
    """As the format gave it."""
    new: dict[int, str]
    """By column, only the cells that change."""

    @property
    def values(self) -> Row:
        return [self.new.get(at, old) for at, old in enumerate(self.old)] if self.new else self.old


class Changes:
    def __init__(
        self,
        sheets: Mapping[Table, Sheet],
        copies: Mapping[Table, Source],
        links: Iterable[Sequence[Column]],
        progress: Progress,
    ) -> None:
        self._sheets, self._copies, self._progress = sheets, copies, progress
        self._families = families_of(links)
        self._kept: set[tuple[Column, str]] = set()
        self._ignored: set[Column] = set()
        self._overruled: dict[Table, Counter[int]] = {}
        # With no name it is a temporary file, so that any number of keys takes little memory.
        self._agreed = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._agreed.close)
        self._agreed.execute(
            "CREATE TABLE agreed (family, old, new, PRIMARY KEY (family, old)) WITHOUT ROWID"
        )
        self._linked: dict[Column, int] = {}
        for number, family in enumerate(dict.fromkeys(self._families.values())):
            if any(table in copies for table, _ in family):
                self._agree(number, family)

    @property
    def tables(self) -> list[Table]:
        """Those in which anything may change."""
        linked = {table for table, _ in self._linked}
        return [table for table in self._sheets if table in self._copies or table in linked]

    def names(self, table: Table) -> dict[int, str]:
        """The new names of the columns that get one."""
        return self._new_names(table) if table.can_rename else {}

    def rows(self, table: Table) -> Iterator[ChangedRow]:
        """Only those that change."""
        return (row for row in self.all_rows(table) if row.new)

    def all_rows(self, table: Table) -> Iterator[ChangedRow]:
        linked = [(at, family) for (own, at), family in self._linked.items() if own is table]
        overruled = self._overruled[table] = Counter()
        for number, (row, pair) in enumerate(zip_longest(table.rows(), self._pairs(table))):
            if row is None or pair is None:
                raise ContainerError(say_of_tables.CHANGED_MEANWHILE(name=table.name))
            olds, news = pair
            for at, family in linked:
                if is_text(row[at]) and (agreed := self._agreed_on(family, olds[at])) != news[at]:
                    overruled[at] += 1
                    news = [*news[:at], agreed, *news[at + 1 :]]
            yield ChangedRow(number, row, self._cells(table, number, row, olds, news) if olds != news else {})

    def keep(self, column: Column, old: object) -> None:
        """From now on this value stays as it is, here and in the linked columns. The caller tells why."""
        self._kept.update((member, shown(old)) for member in self._families.get(column, [column]))

    def notes(self) -> Iterator[str]:
        """Where the copy is not as its sheets show, once the rows have been gone through."""
        yield from (
            say_of_tables.FIXED_COLUMN(column=shown(table.columns[at])) for table, at in self._ignored
        )
        for table in self.tables:
            for at in () if table.can_rename else self._new_names(table):
                yield say_of_tables.COLUMN_NAME_KEPT(column=_name_of(table, at))
            for at, count in self._overruled.get(table, {}).items():
                yield say_of_tables.FOLLOW_THEIR_KEYS(count, column=_name_of(table, at))

    def _cells(self, table: Table, number: int, row: Row, olds: list[str], news: list[str]) -> dict[int, str]:
        if list(map(shown, row[: len(olds)])) != olds:
            raise ContainerError(say_of_tables.CHANGED_MEANWHILE(name=table.name))
        cells = {}
        for at, (old, new) in enumerate(zip(olds, news, strict=True)):
            if old != new and at in table.fixed:
                self._ignored.add((table, at))
            elif old != new and not (self._kept and ((table, at), old) in self._kept):
                if not is_text(row[at]):
                    cell = cell_at(number, at)
                    raise ContainerError(say.NOT_A_TEXT_CELL(cell=cell, name=table.name))
                cells[at] = new
        return cells

    def _new_names(self, table: Table) -> dict[int, str]:
        olds, news = next(self._pairs(table, with_names=True))
        return {at: new for at, (old, new) in enumerate(zip(olds, news, strict=True)) if old != new}

    def _pairs(self, table: Table, with_names: bool = False) -> Iterator[tuple[list[str], list[str]]]:
        """Each row of the sheet, and of its copy."""
        sheet, copy = csv_rows(self._sheets[table], table.name), self._copies.get(table)
        pairs = zip_longest(sheet, csv_rows(copy, table.name)) if copy else ((row, row) for row in sheet)
        for done, (olds, news) in enumerate(pairs):
            news = [""] if news == [] else news  # an only cell that was emptied
            if olds is None or news is None or len(olds) != len(news):
                raise ContainerError(say.LINES_CHANGED(name=table.name))
            if done % _ROWS_A_STEP == 0:
                self._progress(done, max(done, table.count, 1))
            if done or with_names:
                yield olds, news

    def _agree(self, number: int, family: Collection[Column]) -> None:
        """The first cell that holds a value decides for all the others."""
        for table, at in family:
            self._linked[table, at] = number
            values = ((number, _stored(olds[at]), _stored(news[at])) for olds, news in self._pairs(table))
            self._agreed.executemany("INSERT OR IGNORE INTO agreed VALUES (?, ?, ?)", values)

    def _agreed_on(self, family: int, old: str) -> str:
        query = "SELECT new FROM agreed WHERE family = ? AND old = ?"
        return str(
            self._agreed.execute(query, (family, _stored(old))).fetchone()[0], errors="surrogateescape"
        )


def _stored(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _name_of(table: Table, column: int) -> str:
    return ".".join(filter(None, [table.name, with_replacements(shown(table.columns[column]))]))
