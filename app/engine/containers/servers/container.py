"""A live database as tables. They are read once, and the connection is closed, so nothing stays locked."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.servers.address import Address, ServerError
from mojiscope.engine.containers.servers.mysql import MySqlServer
from mojiscope.engine.containers.servers.planning import Planner
from mojiscope.engine.containers.servers.postgresql import PostgreSqlServer
from mojiscope.engine.containers.servers.schema import Relation
from mojiscope.engine.containers.servers.scripts import Scripts, scripts_for
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.containers.tables.changes import Changes
from mojiscope.engine.containers.tables.container import Tables
from mojiscope.engine.containers.tables.table import Row, Table
from mojiscope.engine.messages import databases as say
from mojiscope.engine.output.saving import check_target, raw_blocks, save_copy
from mojiscope.engine.text.source import BytesSource, Progress, Source

_NO_SCRIPTS = Scripts(BytesSource(b""), BytesSource(b""), 0, [], 0)


class LiveDatabase(Tables):
    """Its copy is the script that repairs it."""

    reader = "csv"

    def __init__(self, address: Address, progress: Progress) -> None:
        """Raises `ServerError`, or `MissingLibraryError`."""
        super().__init__(BytesSource(b"", ".sql"))
        self.address = replace(address, password="", options={})
        self.title = say.MYSQL if address.product == "mysql" else say.POSTGRESQL
        self.scripts = _NO_SCRIPTS
        """The last that were written."""
        self._server = server = (MySqlServer if address.product == "mysql" else PostgreSqlServer)(address)
        try:
            with closing(server):
                server.read_schema()
                self._tables = self._fetched(progress)
        except server.errors as error:
            raise ServerError(say.CANNOT_READ(cause=" ".join(str(error.args[-1]).split()))) from error
        self.remarks += server.remarks
        for table in self._tables.values():
            self.add(table, progress)
        self._link()

    def write(self, changes: Changes, told: list[str], progress: Progress) -> Iterator[bytes]:
        self.scripts = scripts_for(self._server, self.address, Planner(self._server, self._tables, changes))
        told += self.scripts.notes
        yield from raw_blocks(self.scripts.repair)

    def check(self, copy: Source, changes: Changes, progress: Progress) -> None:
        """Only the server could read a script back, by running it."""

    def _fetched(self, progress: Progress) -> dict[Relation, Table]:
        relations = [own for own in self._server.relations if any(column.is_text for column in own.columns)]
        spool, done, total, tables = Spool(), 0, sum(relation.count for relation in relations), {}
        for relation in relations:
            batches, start = [], done
            for batch in self._server.batches(relation):
                batches.append(spool.add([pickle.dumps(batch)]))
                done += len(batch)
                progress(done, max(done, total))
            names = [column.name for column in relation.shown]
            key = tuple(map(relation.shown.index, relation.key))
            tables[relation] = Table(
                relation.name, names, partial(_rows, batches), done - start, key, takes_any_bytes=True
            )
        return tables

    def _link(self) -> None:
        for key in self._server.foreign_keys:
            is_whole = all(map(all, key.pairs))
            for pair in key.pairs:
                columns = [column for column in pair if column and column.is_text]
                if is_whole and len(columns) == len(pair):
                    self.links.append(
                        [(self._tables[own.table], own.table.shown.index(own)) for own in columns]
                    )
                else:
                    for column in columns:
                        column.obstacle = say.LINKED_OUTSIDE(name=key.name)


def scripts_of(export: ContainerExport, progress: Progress) -> Scripts:
    """The export must be that of a `LiveDatabase`, and new."""
    database = cast("LiveDatabase", export.container)
    database.scripts = _NO_SCRIPTS
    next(export.blocks(progress), None)
    return database.scripts


def undo_path(script: Path) -> Path:
    return script.with_name(f"{script.stem}.undo{script.suffix}")


def save_scripts(scripts: Scripts, path: Path, replace: bool) -> str:
    """The undoing comes first, so that no repair is without one. Both quote the data, and so are private."""
    check_target(None, path, replace)
    for script, target in ((scripts.undo, undo_path(path)), (scripts.repair, path)):
        save_copy(script, raw_blocks(script), target, replace, 0o600)
    return say.SCRIPTS_WRITTEN(scripts.updates, script=path, undo=undo_path(path))


def _rows(batches: Sequence[Source]) -> Iterator[Row]:
    for batch in batches:
        yield from pickle.loads(batch.read(0, batch.size))
