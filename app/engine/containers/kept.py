"""Counts the repairs that a database would not take, to tell of them."""

from collections import Counter

from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.containers.tables.changes import Changes
from mojiscope.engine.containers.tables.sheet import shown
from mojiscope.engine.containers.tables.table import Table
from mojiscope.engine.messages import databases as say


class Kept:
    def __init__(self, changes: Changes) -> None:
        self._changes, self._counts = changes, Counter[tuple[str, str]]()
        self._examples: dict[tuple[str, str], str] = {}

    def __len__(self) -> int:
        return self._counts.total()

    def add(self, table: Table, column: int, old: object, cause: str) -> None:
        self._changes.keep((table, column), old)
        place = f"{table.name}.{shown(table.columns[column])}", cause
        self._counts[place] += 1
        self._examples.setdefault(place, with_replacements(shown(old)[:40]))

    def notes(self) -> list[str]:
        return [
            say.VALUES_KEPT(count, column=column, example=self._examples[column, cause], cause=cause)
            for (column, cause), count in self._counts.items()
        ]
