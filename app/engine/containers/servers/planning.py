"""Decides which repairs a server can take, and which columns must be widened for them."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial

from mojiscope.engine.containers.kept import Kept
from mojiscope.engine.containers.servers.clashes import Parts, twins
from mojiscope.engine.containers.servers.schema import Alteration, Column, Relation, Server, Size, Unique
from mojiscope.engine.containers.tables.changes import ChangedRow, Changes
from mojiscope.engine.containers.tables.sheet import shown
from mojiscope.engine.containers.tables.table import Table
from mojiscope.engine.formats.data.sql import loosely
from mojiscope.engine.messages import databases as say

_SIGNS_OF_AN_ARRAY = re.compile(r'[{},"\\]')


class Planner:
    """A column that cannot take all of its repairs gets none, or it would end up in two encodings."""

    def __init__(self, server: Server, tables: Mapping[Relation, Table], changes: Changes) -> None:
        self.left: dict[Column, str] = {}
        """With the reasons."""
        self.kept = Kept(changes)
        self.updated: set[Column] = set()
        self.alterations: list[Alteration] = []
        self._server, self._tables, self._changes = server, tables, changes
        self._links = [pair for key in server.foreign_keys for pair in key.pairs if all(pair)]
        self._narrow: set[Column] = set()
        self._refusals = 0
        """How many there were when `rows` last started."""

    def is_settled(self) -> bool:
        """Once `rows` has been gone through. If not, some repairs are now left out, and it starts again."""
        refusals = len(self.left) + len(self.kept)
        if refusals == self._refusals:
            self._widen()
            self._keep_twins()
        return len(self.left) + len(self.kept) == self._refusals

    def rows(self) -> Iterator[tuple[Relation, ChangedRow]]:
        self._refusals, self.updated, self._narrow = len(self.left) + len(self.kept), set(), set()
        for relation, table in self._tables.items():
            if table not in self._changes.tables:
                continue
            columns = relation.shown
            for row in self._taken(relation, self._changes.rows(table)):
                for at, new in row.new.items():
                    self._try(columns[at], at, row.old[at], new)
                yield relation, row

    def _taken(self, relation: Relation, rows: Iterable[ChangedRow]) -> Iterable[ChangedRow]:
        left = {at for at, column in enumerate(relation.shown) if column in self.left}
        if not left:
            return rows
        return (row._replace(new={at: new for at, new in row.new.items() if at not in left}) for row in rows)

    def _try(self, column: Column, at: int, old: object, new: str) -> None:
        self.updated.add(column)
        if column.obstacle or not column.is_text:
            self._leave([column], column.obstacle or say.NOT_TEXT())
        elif column.structure and _shape(column, shown(old)) != _shape(column, new):
            self.kept.add(self._tables[column.table], at, old, say.CHANGES_SHAPE())
        elif not self._server.holds(column, new):
            self._narrow.add(column)
            if obstacle := self._server.obstacle_to_widening(column, new):
                self._leave([column], obstacle)

    def _leave(self, columns: Collection[Column], reason: str) -> None:
        for column in _joined(columns, self._links):
            self.left.setdefault(column, reason)

    def _widen(self) -> None:
        by_table: dict[Relation, list[Column]] = defaultdict(list)
        for column in _joined(self._narrow, self._server.alike):
            by_table[column.table].append(column)
        self.alterations = []
        for relation in sorted(by_table, key=lambda relation: relation.name):
            columns = sorted(by_table[relation], key=relation.columns.index)
            if alteration := self._alteration(relation, columns):
                self.alterations.append(alteration)
                continue
            guilty = [column for column in columns if not self._alteration(relation, [column])] or columns
            self._leave(self._narrow & _joined(guilty, self._server.alike), say.CANNOT_HOLD())

    def _alteration(self, relation: Relation, columns: Sequence[Column]) -> Alteration | None:
        if any(column.is_rigid for column in columns) or self._compares_anew(relation, columns):
            return None
        return self._server.widened(relation, self._sizes(relation, columns))

    def _sizes(self, relation: Relation, columns: Sequence[Column]) -> dict[Column, Size]:
        places = {column: relation.shown.index(column) for column in columns}
        sizes = dict.fromkeys(columns, Size(0, 0))
        for row in self._changes.all_rows(self._tables[relation]):
            for column, at in places.items():
                for text in (shown(row.old[at]), row.new.get(at, "")):
                    size, known = len(text.encode(errors="surrogateescape")), sizes[column]
                    if size > known.characters:
                        sizes[column] = Size(max(len(text), known.characters), max(size, known.bytes))
        return sizes

    def _compares_anew(self, relation: Relation, columns: Collection[Column]) -> bool:
        """Whether a new collation would take two of its present keys for the same, as `Bär` and `Bar`."""

        def rows() -> Iterator[ChangedRow]:
            return (ChangedRow(0, row, {}) for row in self._tables[relation].rows())

        changing = {
            column
            for column in columns
            if column.collation.endswith("_ci") and not column.charset.startswith("utf8")
        }
        uniques = (unique for unique in relation.uniques if not changing.isdisjoint(unique.columns))
        return any(any(twins(rows, self._parts(unique, columns))) for unique in uniques)

    def _keep_twins(self) -> None:
        widened = [column for alteration in self.alterations for column in alteration.types]
        for relation, table in self._tables.items():
            for unique in relation.uniques:
                if self.updated.isdisjoint(unique.columns):
                    continue
                parts, cause = self._parts(unique, widened), say.WOULD_CLASH(name=unique.name)
                clashing = {
                    (at, row.old[at]): None
                    for rows in twins(partial(self._all_rows, relation), parts)
                    for row in rows
                    for at, _, _ in parts
                    if at in row.new
                }
                for at, old in clashing:
                    self.kept.add(table, at, old, cause)

    def _all_rows(self, relation: Relation) -> Iterable[ChangedRow]:
        return self._taken(relation, self._changes.all_rows(self._tables[relation]))

    def _parts(self, unique: Unique, widened: Collection[Column]) -> Parts:
        return [
            (
                column.table.read.index(column),
                prefix if column.is_text else None,
                loosely
                if unique.is_computed and column.is_text
                else self._server.compared(column, column in widened),
            )
            for column, prefix in zip(unique.columns, unique.prefixes, strict=True)
        ]


def _joined(columns: Iterable[Column], groups: Sequence[Sequence[Column | None]]) -> set[Column]:
    """With all that the groups lead to."""
    found = set(columns)
    while (
        more := {other for group in groups if not found.isdisjoint(group) for other in group if other} - found
    ):
        found |= more
    return found


def _shape(column: Column, text: str) -> object:
    """What a repair must not change. Two keys of an object may become one."""
    if column.structure == "array":
        return _SIGNS_OF_AN_ARRAY.findall(text)
    sizes: list[int] = []
    try:
        json.loads(text, object_hook=lambda members: sizes.append(len(members)), parse_int=str)
    except ValueError:
        return None
    return sizes
