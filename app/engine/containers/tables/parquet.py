"""A Parquet file. Its rows are one table, and each list of texts in them is another."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from typing import Any

from mojiscope.engine.containers.container import ContainerError
from mojiscope.engine.containers.tables import parquet_layout as layout
from mojiscope.engine.containers.tables.arrow_columns import (
    Leaf,
    arrow,
    can_show,
    leaf_in,
    leaves_of,
    values_of,
    with_leaf,
    with_texts,
)
from mojiscope.engine.containers.tables.changes import Changes
from mojiscope.engine.containers.tables.container import Tables
from mojiscope.engine.containers.tables.sheet import shown
from mojiscope.engine.containers.tables.table import Row, Table
from mojiscope.engine.messages import containers
from mojiscope.engine.messages import data_files as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import BLOCK, Progress, Source, SourceError

_ENCRYPTED, _MOST_OTHERS = b"PARE", 12
"""Columns with no text are only there to tell the rows apart, and each costs time."""


def is_parquet(head: bytes, source: Source) -> bool:
    """A text may start with those four letters, but has no NUL in the length before its last four."""
    end = source.read(max(0, source.size - 5), source.size)
    return head.startswith(b"PAR1\x15") or (head[:4] in (b"PAR1", _ENCRYPTED) and end == b"\0" + head[:4])


class Parquet(Tables):
    title, reader = say.PARQUET, "pyarrow"

    def __init__(self, source: Source, progress: Progress) -> None:
        super().__init__(source)
        if source.read(0, 4) == _ENCRYPTED:
            raise ContainerError(say.PARQUET_ENCRYPTED())
        with self._reading():
            file = layout.opened(source)
            self._size, self._count = layout.batch_size(file), file.metadata.num_rows
            fields = file.schema_arrow
            self.check_expansion(source.size, sum(group.total_byte_size for group in layout.groups_of(file)))
            # Asking about an encrypted column would end the process, where reading it only raises.
            next(layout.batches(file, 1), None)
        if len(set(fields.names)) < len(fields):
            raise ContainerError(say.COLUMN_TWICE())
        self._groups = self._grouped(
            [leaf for own in fields for leaf in leaves_of(Leaf(own.name, (), own.name, own.type))]
        )
        self._leaves: dict[Table, list[Leaf]] = dict(zip(self.tables_in(source), self._groups, strict=True))
        for table, leaves in self._leaves.items():
            self.add(table, progress, say.LIST(name=table.name) if leaves[0].in_list else say.ROWS())
            if leaves[0].is_key:  # so that a key gets the same repair in every row
                self.links.append([(table, 0)])

    def tables_in(self, source: Source) -> Iterator[Table]:
        for leaves in self._groups:
            rows, names = partial(self._rows, source, leaves), [leaf.name for leaf in leaves]
            if leaves[0].in_list:
                yield Table(names[0], [*names, "row"], rows, self._count, key=(1,))
            else:
                yield Table("rows", names, rows, self._count)

    def write(self, changes: Changes, told: list[str], progress: Progress) -> Iterator[bytes]:
        for table in changes.tables:
            if self._leaves[table][0].is_key:
                _keep_keys_apart(table, changes, told)
        editors = [_Editor(table, self._leaves[table], changes) for table in changes.tables]

        def edited(file: Any) -> Iterator[tuple[int, Any]]:
            for group, batch in layout.batches(file, self._size):
                for editor in editors:
                    batch = editor.applied(batch)
                yield group, batch

        with tempfile.TemporaryFile() as sink, self._reading():
            file = layout.opened(self.source, layout.int96_unit(self.source, self._size))
            try:
                layout.write_like(file, edited(file), sink)
            except arrow().ArrowException as error:
                raise ReadBackError(say.SCHEMA(), f"{say.OTHER_TYPE()} ({error})") from error
            sink.seek(0)
            yield from iter(partial(sink.read, BLOCK), b"")

    def check(self, copy: Source, changes: Changes, progress: Progress) -> None:
        try:
            layout.check_like(layout.opened(self.source), layout.opened(copy), self._size)
        except (arrow().ArrowException, OSError) as error:
            raise ReadBackError(self.title(), containers.NOT_READABLE(cause=error)) from error
        super().check(copy, changes, progress)

    def _grouped(self, leaves: list[Leaf]) -> list[list[Leaf]]:
        """By their tables."""
        flat = [leaf for leaf in leaves if not leaf.in_list]
        others = [leaf for leaf in flat if can_show(leaf.type)][:_MOST_OTHERS]
        main = [leaf for leaf in flat if leaf.is_text or leaf in others]
        groups = [main] if any(leaf.is_text for leaf in main) else []
        groups += [[leaf] for leaf in leaves if leaf.in_list and leaf.is_text]
        if groups and (hidden := len(leaves) - sum(map(len, groups))):
            self.remarks.append(say.NOT_SHOWN(hidden))
        return groups

    def _rows(self, source: Source, leaves: list[Leaf]) -> Iterator[Row]:
        columns, first = list(dict.fromkeys(leaf.column for leaf in leaves)), 1
        with self._reading():
            for _, batch in layout.batches(layout.opened(source), self._size, columns):
                found = [leaf_in(batch.column(leaf.column), leaf.steps) for leaf in leaves]
                numbers = [(found[0][1] + first).tolist()] if leaves[0].in_list else []
                yield from zip(*(values_of(array) for array, _ in found), *numbers, strict=True)
                first += len(batch)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        errors = arrow().ArrowException, OSError, UnicodeDecodeError
        try:
            yield
        except errors as error:
            if isinstance(error, SourceError) or getattr(error, "errno", None):
                raise
            if "crypt" in str(error):
                raise ContainerError(say.PARQUET_ENCRYPTED()) from error
            raise self.damaged(str(error).strip()) from error


class _Editor:
    """Makes one table's changes in batch after batch."""

    def __init__(self, table: Table, leaves: list[Leaf], changes: Changes) -> None:
        self._leaves, self._done = leaves, 0
        self._categories: dict[int, dict[object, str]] = {
            at: {}
            for at, leaf in enumerate(leaves)
            if leaf.is_text and arrow().types.is_dictionary(leaf.type)
        }
        for row in changes.rows(table) if self._categories else ():
            for at in row.new.keys() & self._categories.keys():
                self._categories[at].setdefault(row.old[at], row.new[at])
        self._rows = changes.rows(table)
        self._next = next(self._rows, None)

    def applied(self, batch: Any) -> Any:
        first, news = self._leaves[0], defaultdict[int, dict[int, str]](dict)
        start, self._done = self._done, self._done + len(leaf_in(batch.column(first.column), first.steps)[0])
        while self._next and self._next.number < self._done:
            for at, text in self._next.new.items():
                news[at][self._next.number - start] = text
            self._next = next(self._rows, None)
        for at, leaf in enumerate(self._leaves):
            if at in news or self._categories.get(at):
                change = partial(with_texts, news=news[at], categories=partial(self._renamed, at))
                place = batch.schema.get_field_index(leaf.column)
                batch = batch.set_column(
                    place, batch.field(place), with_leaf(batch[place], leaf.steps, change)
                )
        return batch

    def _renamed(self, at: int, dictionary: Any) -> list[Any]:
        return [self._categories[at].get(old, old) for old in values_of(dictionary)]


def _keep_keys_apart(table: Table, changes: Changes, told: list[str]) -> None:
    """A map's key stays as it is, in all rows, if its repair is another key of any one row."""
    kept: dict[object, object] = {}
    for _, rows in groupby(changes.all_rows(table), lambda row: row.old[1]):
        olds = defaultdict[object, set[object]](set)
        for row in rows:
            olds[row.values[0]].add(row.old[0])
        kept |= {old: new for new in olds if len(olds[new]) > 1 for old in olds[new] - {new}}
    for old, new in kept.items():
        changes.keep((table, 0), old)
        told.append(containers.NAME_KEPT(old=shown(old), new=new))
