"""Writes a new Excel workbook from rows. A text stays text, whatever it looks like."""

import math
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import partial
from hashlib import blake2b
from html import escape
from itertools import chain, islice
from typing import IO, NamedTuple
from unicodedata import east_asian_width
from xml.parsers import expat

from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.formats.data.tables import column_letters
from mojiscope.engine.messages import exports
from mojiscope.engine.messages import workbooks as say
from mojiscope.engine.output import xlsx_parts
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.output.xlsx_parts import Styles
from mojiscope.engine.text.source import BLOCK, Progress, no_progress

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1 << 20, 1 << 14, 32_767
_LARGEST_SHEET = 2 << 30
"""Beyond it a zip needs extensions that not every spreadsheet program reads."""
_IN_MEMORY, _ROWS_MEASURED, _NARROWEST, _WIDEST = 8 << 20, 200, 9, 60
# Excel's own way to hold what XML cannot.
_NEEDS_CODE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4})")
_CODE = re.compile("_x([0-9A-F]{4})_")
_DAY, _DAY_ZERO, _AFTER_FALSE_LEAP_DAY = timedelta(days=1), datetime(1899, 12, 30), 61


class Formatted(NamedTuple):
    number: float
    format: str
    """In Excel's notation, such as `#,##0.00` or `dd.mm.yyyy`."""


Cell = str | bool | int | float | Formatted | datetime | date | time | None


class Sheet(NamedTuple):
    name: str
    """It is made one that Excel takes, if it is not."""
    rows: Iterable[Sequence[Cell]]
    """They are gone through once."""
    heading: int | None = None
    """The row, from 0, that is bold and stays in view."""


class WorkbookError(ValueError):
    """Excel cannot hold these rows."""


def workbook_blocks(sheets: Iterable[Sheet], progress: Progress = no_progress) -> Iterator[bytes]:
    """The bytes of an xlsx file. None is given until every cell has been read back, which `progress` follows.

    Raises `WorkbookError` or `ReadBackError`.
    """
    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as file:
        styles, digests = Styles(), dict[str, bytes]()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as package:
            for number, sheet in enumerate(sheets, 1):
                name = xlsx_parts.sheet_name(sheet.name, digests)
                with package.open(xlsx_parts.sheet_member(number), "w") as member:
                    digests[name] = _SheetWriter(sheet._replace(name=name), styles).write(member)
            for path, xml in xlsx_parts.around_sheets(list(digests), styles).items():
                package.writestr(zipfile.ZipInfo(path), xml, zipfile.ZIP_DEFLATED)
        with zipfile.ZipFile(file) as package:
            for number, (name, digest) in enumerate(digests.items(), 1):
                if _digest_as_read(package, number, name, progress) != digest:
                    raise ReadBackError(say.SHEET(sheet=name), say.OTHER_CELLS())
        file.seek(0)
        yield from iter(partial(file.read, BLOCK), b"")


class _SheetWriter:
    def __init__(self, sheet: Sheet, styles: Styles) -> None:
        self._sheet, self._styles, self._digest = sheet, styles, blake2b()

    def write(self, member: IO[bytes]) -> bytes:
        """Returns the digest of its cells."""
        rows = iter(self._sheet.rows)
        first = list(islice(rows, _ROWS_MEASURED))
        start = xlsx_parts.sheet_start(_widths(first[self._sheet.heading or 0 :]), self._sheet.heading)
        size = member.write(start.encode())
        for number, row in enumerate(chain(first, rows), 1):
            data = self._row(number, row).encode()
            if (size := size + len(data)) > _LARGEST_SHEET - BLOCK:
                raise WorkbookError(
                    say.SHEET_TOO_LARGE(sheet=self._sheet.name, gibibytes=_LARGEST_SHEET >> 30)
                )
            member.write(data)
        member.write(xlsx_parts.SHEET_END.encode())
        return self._digest.digest()

    def _row(self, number: int, row: Sequence[Cell]) -> str:
        if number > MOST_ROWS:
            raise WorkbookError(say.TOO_MANY_ROWS(MOST_ROWS, sheet=self._sheet.name))
        if len(row) > MOST_COLUMNS:
            raise WorkbookError(say.TOO_MANY_COLUMNS(MOST_COLUMNS, sheet=self._sheet.name))
        is_heading, cells = number - 1 == self._sheet.heading, []
        for column, cell in enumerate(row):
            if cell is not None and cell != "":
                cells.append(self._cell(f"{column_letters(column)}{number}", cell, is_heading))
        return f'<row r="{number}">{"".join(cells)}</row>'

    def _cell(self, place: str, cell: Cell, is_bold: bool) -> str:
        if isinstance(cell, str):
            self._check_text(place, cell)
            kind, value, style = "inlineStr", cell, self._styles.number_of("@", is_bold, "\n" in cell)
            coded = _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", cell)
            content = f'<is><t xml:space="preserve">{escape(coded, quote=False)}</t></is>'
        else:
            number, number_format = _as_number(cell)
            if not math.isfinite(number):
                raise WorkbookError(say.CELL_NOT_FINITE(cell=place, sheet=self._sheet.name))
            kind, value = "b" if isinstance(cell, bool) else "n", repr(float(number)).removesuffix(".0")
            style, content = self._styles.number_of(number_format, is_bold, False), f"<v>{value}</v>"
        self._digest.update(_as_digested(place, kind, value))
        return f'<c r="{place}" s="{style}" t="{kind}">{content}</c>'

    def _check_text(self, place: str, text: str) -> None:
        if not text.isascii() and has_undecodable(text):
            raise WorkbookError(say.CELL_NOT_TEXT(cell=place, sheet=self._sheet.name))
        # Excel counts in UTF-16.
        if 2 * len(text) > LONGEST_CELL and len(text.encode("utf-16-le")) > 2 * LONGEST_CELL:
            raise WorkbookError(say.CELL_TOO_LONG(LONGEST_CELL, cell=place, sheet=self._sheet.name))


def _as_number(cell: Cell) -> Formatted:
    match cell:
        case Formatted():
            return cell
        case datetime():
            days = (cell.replace(tzinfo=None) - _DAY_ZERO) / _DAY
            if days < _AFTER_FALSE_LEAP_DAY:  # Excel counts a 29 February 1900
                days -= 1
            return Formatted(days, "yyyy-mm-dd hh:mm:ss")
        case date():
            return Formatted(_as_number(datetime.combine(cell, time())).number, "yyyy-mm-dd")
        case time():
            return Formatted((datetime.combine(_DAY_ZERO, cell, None) - _DAY_ZERO) / _DAY, "hh:mm:ss")
    return Formatted(float(cell or 0), "General")


def _widths(rows: list[Sequence[Cell]]) -> list[int]:
    widths = [_NARROWEST] * min(MOST_COLUMNS, max(map(len, rows), default=0))
    for row in rows:
        for column, cell in enumerate(row[:MOST_COLUMNS]):
            shown = f"{cell.number:,.2f}{cell.format[4:]}" if isinstance(cell, Formatted) else str(cell)
            width = sum(2 if east_asian_width(letter) in "WF" else 1 for letter in shown[:_WIDEST])
            widths[column] = max(widths[column], min(_WIDEST, width + 2))
    return widths


def _as_digested(place: str, kind: str, value: str) -> bytes:
    return f"{place} {kind} {len(value)} {value}".encode()


def _digest_as_read(package: zipfile.ZipFile, number: int, name: str, progress: Progress) -> bytes:
    digest, texts, cell = blake2b(), list[str](), dict[str, str]()

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal cell
        if tag == "c":
            cell = attributes
            texts.clear()

    def end(tag: str) -> None:
        if tag == "c":
            value = _CODE.sub(lambda code: chr(int(code[1], 16)), "".join(texts))
            digest.update(_as_digested(cell["r"], cell["t"], value))

    parser, entry = expat.ParserCreate(), package.getinfo(xlsx_parts.sheet_member(number))
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = texts.append
    try:
        with package.open(entry) as member:
            while block := member.read(1 << 16):
                progress(member.tell(), entry.file_size)
                parser.Parse(block)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise ReadBackError(say.SHEET(sheet=name), exports.MALFORMED(reader="expat", cause=error)) from error
    return digest.digest()
