"""Tells which of a table's columns the user has chosen, among those of all the tables of its file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from mojiscope.engine.containers.tables.sheet import Sheet, shown
from mojiscope.engine.containers.tables.table import Column, Table, families_of
from mojiscope.engine.fields.columns import NoSuchColumnError
from mojiscope.engine.formats.data.tables import column_letters
from mojiscope.engine.messages import formats as say


def chosen_columns(sheet: Sheet, names: Sequence[str]) -> tuple[str, ...]:
    """To name one end of a foreign key is to name both. A name that is no heading is left to the sheet."""
    tables, families = {sheet.table, *sheet.beside}, families_of(sheet.links)
    by_name, by_place = _by_name(tables), _by_place(tables)
    chosen: set[Column] = set()
    others = []
    for name in names:
        headed = by_name.get(name.casefold(), [])
        columns = headed or by_place.get(name.upper(), [])
        chosen.update(headed, *(families.get(column, ()) for column in columns))
        if not columns or (not headed and any(table is sheet.table for table, _ in columns)):
            others.append(name)
    own = [shown(name) for at, name in enumerate(sheet.table.columns) if (sheet.table, at) in chosen]
    if not own and not others:
        raise NoSuchColumnError(say.NO_COLUMNS())
    return (*own, *others)


def _by_place(tables: Iterable[Table]) -> dict[str, list[Column]]:
    """By number and by letter."""
    columns = defaultdict[str, list[Column]](list)
    for table in tables:
        for at in range(len(table.columns)):
            for place in (str(at + 1), column_letters(at)):
                columns[place].append((table, at))
    return columns


def _by_name(tables: Iterable[Table]) -> dict[str, list[Column]]:
    """With and without the name of the table, and of its schema."""
    columns = defaultdict[str, list[Column]](list)
    for table in tables:
        for prefix in {f"{table.name}.", f"{table.name.rpartition('.')[2]}.", ""}:
            for at, name in enumerate(table.columns):
                columns[f"{prefix}{shown(name)}".casefold()].append((table, at))
    return columns
