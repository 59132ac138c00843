"""Rows of text as CSV in UTF-8, and back. An undecodable byte is a lone surrogate."""

import csv
import io
from collections.abc import Iterable, Iterator

from mojiscope.engine.containers.container import ContainerError
from mojiscope.engine.containers.spool import as_file
from mojiscope.engine.messages import containers as say
from mojiscope.engine.text.source import BLOCK, Source

_LONGEST_CELL = 2**31 - 1


def csv_blocks(rows: Iterable[Iterable[str]]) -> Iterator[bytes]:
    writer = csv.writer(text := io.StringIO())
    for row in rows:
        writer.writerow(row)
        if text.tell() > BLOCK:
            yield text.getvalue().encode(errors="surrogateescape")
            text.seek(0)
            text.truncate()
    yield text.getvalue().encode(errors="surrogateescape")


def csv_rows(sheet: Source, name: str) -> Iterator[list[str]]:
    """`name` is the sheet's, for the error if the user's edits have broken its rows."""
    csv.field_size_limit(_LONGEST_CELL)
    try:
        yield from csv.reader(io.TextIOWrapper(as_file(sheet), "utf-8", "surrogateescape", newline=""))
    except csv.Error as error:
        raise ContainerError(say.LINES_CHANGED(name=name)) from error
