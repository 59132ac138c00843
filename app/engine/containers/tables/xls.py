"""An Excel 97 workbook. No library writes one whole, so its copy is a new xlsx or CSV file of its values."""

from collections.abc import Iterable, Iterator
from copy import copy
from functools import partial
from itertools import chain
from pathlib import PurePath
from typing import Any, Self

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.containers.container import ContainerError, Copies
from mojiscope.engine.containers.csv_rows import csv_blocks, csv_rows
from mojiscope.engine.containers.mail.labels import encoding_labelled
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.containers.tables import xls_cells
from mojiscope.engine.containers.tables.changes import Changes
from mojiscope.engine.containers.tables.container import Tables
from mojiscope.engine.containers.tables.sheet import shown
from mojiscope.engine.containers.tables.table import Row, Table
from mojiscope.engine.formats.known import AS_TEXT
from mojiscope.engine.messages import containers
from mojiscope.engine.messages import data_files as say
from mojiscope.engine.messages.extras import MissingLibraryError
from mojiscope.engine.output.export import Export
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.output.xlsx import Cell, Sheet, workbook_blocks
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source

_LARGEST = 256 << 20
"""xlrd holds all of it in memory."""


def xls_in(source: Source, progress: Progress) -> "Xls | None":
    """None for a compound file of another kind."""
    if source.size > _LARGEST:
        raise ContainerError(say.XLS_TOO_LARGE(mebibytes=_LARGEST >> 20))
    data = source.read(0, source.size)
    try:
        book = xls_cells.book_in(data) if xls_cells.has_workbook(data) else None
    except (MissingLibraryError, MemoryError):
        raise
    except Exception as error:  # for a damaged file, xlrd raises errors of every kind
        if "encrypted" in str(error):
            raise ContainerError(say.XLS_ENCRYPTED()) from error
        raise ContainerError(containers.DAMAGED(format=say.XLS(), cause=error)) from error
    return Xls(source, book, progress) if book else None


class Xls(Tables):
    title, reader, copy_suffix = say.XLS, "expat", ".xlsx"

    def __init__(self, source: Source, book: Any, progress: Progress) -> None:
        super().__init__(source)
        self.obstacle, self.remarks = say.NO_XLS_COPY(), [say.ONLY_VALUES()]
        self._label = xls_cells.label_of(book)
        self._declared = encoding_labelled(self._label) or UTF_8
        self._target, self._options = PurePath(self.copy_suffix), ExportOptions()
        self._grids: dict[int, tuple[Table, Row]] = {}
        """The sheets that have any values, by their numbers, each with its first row."""
        names = [[xls_cells.text_of(book, name)] for name in book.sheet_names()]
        for number, sheet in enumerate(book.sheets()):
            height, width = xls_cells.extent(sheet)
            for first in xls_cells.rows_of(sheet, range(min(1, height)), width):
                columns = [value if isinstance(value, bytes) else shown(value) for value in first]
                rows = partial(xls_cells.rows_of, sheet, range(1, height), width)
                name = (
                    sheet.name if self._label is None else self._declared.decode(sheet.name.encode("latin-1"))
                )
                table = Table(name, columns, rows, height, label=self._label, can_rename=True)
                self._grids[number] = table, first
                self.add(table, progress, containers.SHEET(name=name))
        self._names = Table(containers.SHEET_NAMES(), ["name"], lambda: names, label=self._label)
        self._has_foreign_names = not all(name.isascii() for (name,) in names)
        if self._has_foreign_names:
            self.add(self._names, progress, containers.SHEET_NAMES())

    @property
    def takes_options(self) -> bool:
        return self._is_csv

    def saved_as(self, target: PurePath, options: ExportOptions) -> Self:
        converted = copy(self)
        converted._target, converted._options, converted.obstacle = target, options, None
        converted.reader = "csv" if converted._is_csv else self.reader
        return converted

    def unpacked(self, copies: Copies, told: list[str], progress: Progress) -> Source:
        """Even a sound one is written anew."""
        return self.written(copies, told, progress)

    def write(self, changes: Changes, told: list[str], progress: Progress) -> Iterator[bytes]:
        if self._is_csv:
            return self._as_csv(changes, told, progress)
        names = enumerate(self._new_names(changes))
        return workbook_blocks(
            (Sheet(name, self._cells(number, changes)) for number, name in names), progress
        )

    def check(self, copy: Source, changes: Changes, progress: Progress) -> None:
        """Both writers have read back each cell already."""

    @property
    def _is_csv(self) -> bool:
        return self._target.suffix.lower() == ".csv"

    def _as_csv(self, changes: Changes, told: list[str], progress: Progress) -> Iterator[bytes]:
        number = self._chosen(self._new_names(changes), told)
        if number is None:
            return iter(())

        def texts() -> Iterator[list[str]]:
            return (list(map(_text, row)) for row in self._rows(number, changes))

        sheet = Spool().add(csv_blocks(texts()), AS_TEXT)
        if any(a != b for a, b in zip(texts(), csv_rows(sheet, self._target.name), strict=True)):
            raise ReadBackError(self._grids[number][0].name, containers.NOT_AS_DECIDED())
        return Export(sheet, Reading.plain(UTF_8), self._options).blocks(progress)

    def _chosen(self, names: list[str], told: list[str]) -> int | None:
        """The only sheet, or the one whose name ends the copy's."""
        if len(self._grids) < 2:
            return next(iter(self._grids), None)
        stem = f".{self._target.stem}".casefold()
        for number in sorted(self._grids, key=lambda number: -len(names[number])):
            if stem.endswith(tuple(f"{sign}{names[number].casefold()}" for sign in ".-_ ")):
                told.append(say.OTHER_SHEETS(name=names[number]))
                return number
        filled = [names[number] for number in self._grids]
        example = f"{self._target.stem}.{filled[0]}.csv"
        raise ContainerError(say.WHICH_SHEET(sheets=", ".join(filled), example=example))

    def _new_names(self, changes: Changes) -> list[str]:
        is_listed = self._has_foreign_names
        rows = (row.values for row in changes.all_rows(self._names)) if is_listed else self._names.rows()
        return [str(name) for (name,) in self._in_unicode(rows, self._names, changes)]

    def _rows(self, number: int, changes: Changes) -> Iterator[Row]:
        if number in self._grids:
            table, first = self._grids[number]
            headings = changes.names(table)
            first = [headings.get(at, value) for at, value in enumerate(first)]
            rows = chain([first], (row.values for row in changes.all_rows(table)))
            yield from self._in_unicode(rows, table, changes)

    def _in_unicode(self, rows: Iterable[Row], table: Table, changes: Changes) -> Iterator[Row]:
        """Bytes that a table's repair leaves are UTF-8. With no repair, they are read as Excel reads them."""
        encoding = UTF_8 if table in changes.tables else self._declared
        for row in rows:
            yield [encoding.decode(value) if isinstance(value, bytes) else value for value in row]

    def _cells(self, number: int, changes: Changes) -> Iterator[list[Cell]]:
        for row in self._rows(number, changes):
            yield [value.cell if isinstance(value, xls_cells.Value) else _text(value) for value in row]


def _text(value: object) -> str:
    return "" if value is None else str(value)
