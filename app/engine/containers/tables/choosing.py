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
    by_name, families = _by_name({sheet.table, *sheet.beside}), families_of(sheet.links)
    chosen = {column for name in names for column in by_name.get(name.casefold(), ())}
    others = [name for name in names if name.casefold() not in by_name]
    places = {name.upper() for name in others}
    for (table, at), family in families.items():
        if (table, at) in chosen or places & {str(at + 1), column_letters(at)}:
            chosen.update(family)
    own = [shown(name) for at, name in enumerate(sheet.table.columns) if (sheet.table, at) in chosen]
    if not own and not others:
        raise NoSuchColumnError(say.NO_COLUMNS())
    return (*own, *others)


def _by_name(tables: Iterable[Table]) -> dict[str, list[Column]]:
    """With and without the name of the table, and of its schema."""
    columns = defaultdict[str, list[Column]](list)
    for table in tables:
        for prefix in {f"{table.name}.", f"{table.name.rpartition('.')[2]}.", ""}:
            for at, name in enumerate(table.columns):
                columns[f"{prefix}{shown(name)}".casefold()].append((table, at))
    return columns
