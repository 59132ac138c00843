"""Reads the values of an Excel 97 workbook, or an older one, with xlrd."""

import io
import re
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any, NamedTuple

from mojiscope.engine.messages.extras import library
from mojiscope.engine.output.xlsx import Cell, Formatted

COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1"
SUFFIXES = (".xls", ".xlt", ".xlsx", "")
"""Word's documents and many others are compound files too. A locked xlsx is one, and holds no workbook."""
_BARE_STREAM = re.compile(rb"\x09[\x00\x02\x04\x08][\x04\x06\x08\x10]\x00")
_FIRST_IN_UNICODE = 80
_DURATION = re.compile(r"(?i)\[(?:h+|m+|s+)\]")


class Value(NamedTuple):
    """One that is no text."""

    shown: str
    cell: Cell

    def __str__(self) -> str:
        return self.shown


def may_be_xls(head: bytes, suffix: str) -> bool:
    return suffix in SUFFIXES and (head.startswith(COMPOUND_FILE) or bool(_BARE_STREAM.match(head)))


def has_workbook(data: bytes) -> bool:
    """Raises what xlrd does."""
    if not data.startswith(COMPOUND_FILE):
        return True
    folder = library("xlrd.compdoc", "xlrd").CompDoc(data, io.StringIO()).dirlist
    return any(folder[child].name.lower() in ("workbook", "book") for child in folder[0].children)


def book_in(data: bytes) -> Any:
    """Before Excel 97, text is in a code page. Latin-1 keeps its bytes, whatever the book says of them."""
    return library("xlrd", "xlrd").open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        encoding_override="latin-1",
        formatting_info=True,
        ragged_rows=True,
    )


def label_of(book: Any) -> str | None:
    if book.biff_version >= _FIRST_IN_UNICODE:
        return None
    names = {
        None: "windows-1252",
        367: "windows-1252",
        10000: "macintosh",
        32768: "macintosh",
        32769: "windows-1252",
    }
    return names.get(book.codepage, f"cp{book.codepage}")


def text_of(book: Any, text: str) -> str | bytes:
    return text if book.biff_version >= _FIRST_IN_UNICODE else text.encode("latin-1", "replace")


def extent(sheet: Any) -> tuple[int, int]:
    """Its rows and columns, without those at the ends that only have a format."""
    height = width = 0
    for number in range(sheet.nrows):
        if filled := [at for at, value in enumerate(sheet.row_values(number), 1) if value != ""]:
            height, width = number + 1, max(width, filled[-1])
    return height, width


def rows_of(sheet: Any, numbers: range, width: int) -> Iterator[list[object]]:
    for number in numbers:
        cells = sheet.row(number)[:width]
        yield [_value(sheet.book, cell) for cell in cells] + [None] * (width - len(cells))


def _value(book: Any, cell: Any) -> object:
    xlrd, value = library("xlrd", "xlrd"), cell.value
    if value == "":
        return None
    if cell.ctype == xlrd.XL_CELL_TEXT:
        return text_of(book, value)
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return Value(str(bool(value)).upper(), bool(value))
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return Value(error := xlrd.error_text_from_code.get(value, "#N/A"), error)
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= value < 2_950_000:  # which is within the year 9999
        return _moment(book, cell)
    return Value(repr(value).removesuffix(".0"), value)


def _moment(book: Any, cell: Any) -> Value:
    number_format = book.format_map.get(book.xf_list[cell.xf_index].format_key)
    if number_format and _DURATION.search(number_format.format_str or ""):
        minutes, seconds = divmod(round(cell.value * 86_400), 60)
        return Value(f"{minutes // 60}:{minutes % 60:02}:{seconds:02}", Formatted(cell.value, "[h]:mm:ss"))
    moment: datetime = library("xlrd", "xlrd").xldate_as_datetime(cell.value, book.datemode)
    if cell.value < 1:
        return Value(str(moment.time()), moment.time())
    own = moment.date() if moment.time() == time() else moment
    return Value(str(own), own)
