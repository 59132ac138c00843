"""What the user does with a table's cells and columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mojiscope.engine.fields.columns import laid_out, layout_for
from mojiscope.engine.fields.table import Cell, Table
from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, no_progress

_SAMPLE, _BLOCK, _MOST_ROWS = 12, 200, 20_000


def with_columns(reading: Reading, syntax: Delimited, stories: Mapping[int, Story]) -> Reading:
    """Each of these columns follows its own story. With `AS_IS`, it is only decoded."""
    layout = layout_for(reading, syntax)
    group = layout.syntax.group if isinstance(layout.syntax, Delimited) else syntax.group
    own = {group(column): layout.default for column in range(len(syntax.names))} | dict(layout.own)
    for column, story in stories.items():
        usual = own.get(group(column), layout.default)
        decoder = usual.decoding_only() if usual else None
        own[group(column)] = decoder if story == AS_IS else Repairer.throughout(story)
    return laid_out(reading, replace(layout, own=tuple(own.items())))


def value_of(table: Table, cell: Cell) -> str:
    """As it stands. Undecodable bytes are lone surrogates here."""
    raw = table.encoding.decode(table.source.read(cell.start, cell.end))
    return next(table.syntax.rows(raw), [(0, 0, "")])[0][2]


def with_value(table: Table, row: Sequence[Cell], cell: Cell, value: str) -> str:
    """The text for the cell's `span_to_edit` that gives it this value."""
    if cell.start < cell.end:
        return table.written(value, cell)
    start, end = table.span_to_edit(cell.start, cell.end)
    # The last separator of a file may have an empty cell on each side.
    values = {other.start: other.after for other in row if other.start == other.end} | {cell.start: value}
    before, after = values.get(start, ""), values.get(end, "") if end == table.source.size else ""
    sign = table.encoding.decode(table.source.read(start, end))
    return table.syntax.written(before) + sign + table.syntax.written(after)


def sample_of(table: Table, column: int, row: int, progress: Progress = no_progress) -> Sequence[str]:
    """A few of a column's values that are not plain ASCII, from this row on, or else from the first."""
    plain, values = Reading.plain(table.encoding), dict[str, None]()
    for offset in range(0, min(table.row_count + _BLOCK, _MOST_ROWS), _BLOCK):
        progress(offset, _MOST_ROWS)
        cells = (
            record[column]
            for record in table.rows((row + offset) % table.row_count, _BLOCK, plain)
            if column < len(record)
        )
        values |= {value_of(table, cell): None for cell in cells if not cell.before.isascii()}
        if len(values) >= _SAMPLE:
            break
    return list(values)[:_SAMPLE]
