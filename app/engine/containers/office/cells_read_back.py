"""The cells and formulas of a workbook's copy, as expat reads them, against those that were decided."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from mojiscope.engine.containers.container import Part
from mojiscope.engine.containers.csv_rows import csv_rows
from mojiscope.engine.containers.office.paragraphs import OPEN_INLINE
from mojiscope.engine.containers.office.read_back import PackageCopy, excel_text
from mojiscope.engine.containers.office.xlsx_cells import column_number
from mojiscope.engine.containers.office.xml_events import Event
from mojiscope.engine.formats.data.tables import column_letters
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import Source

Cell = tuple[int, int, str]
"""A row and a column, from 0, and a text that is not empty."""
_NOWHERE: Cell = (1 << 30, 0, "")
_OPEN_CELLS = ("table:table-cell", "table:covered-table-cell")


def check_cells(package: PackageCopy, part: Part, decided: Source, found: Iterable[Cell]) -> None:
    wanted = (
        (row, column, text)
        for row, texts in enumerate(csv_rows(decided, part.name))
        for column, text in enumerate(texts)
        if text
    )
    for new, read in zip_longest(wanted, found, fillvalue=_NOWHERE):
        if new != read and not (new[:2] == read[:2] and package.was_kept(read[2], new[2])):
            row, column, _ = min(new, read)
            place = say.INSIDE(outer=part.name, inner=f"{column_letters(column)}{row + 1}")
            raise ReadBackError(place, say.NOT_AS_DECIDED())


def check_names(
    package: PackageCopy, part: Part, olds: Sequence[str], news: Sequence[str], found: Sequence[str]
) -> None:
    for old, new, read in zip_longest(olds, news, found, fillvalue=""):
        package.note_decision(old, new)
        if read != new and not (read == old and package.was_kept(old, new)):
            raise ReadBackError(part.name, say.NOT_AS_DECIDED())
    if len({name.lower() for name in found}) < len({name.lower() for name in olds}):
        raise ReadBackError(part.name, say.NAME_TWICE())


def without_references_to(gone: Sequence[str], read: Iterator[Event], place: str) -> Iterator[Event]:
    """Passes on the events of an Excel sheet, whose formulas may not refer to these sheets."""
    spellings = "|".join(re.escape(name.replace("'", "''")) for name in gone)
    reference = re.compile(rf"""(?:^|[-+*/^&=<>(,;])(?:(?:{spellings})!|'(?:{spellings})'!)""", re.IGNORECASE)
    for event in read:
        if event[0] == "f" and reference.search(re.sub(r'"[^"]*"', "", event[2])):
            raise ReadBackError(place, say.LEADS_ELSEWHERE())
        yield event


def excel_strings(read: Iterator[Event]) -> list[str]:
    return [
        _string(read, name) for name, attributes, _ in read if _local(name) == "si" and attributes is not None
    ]


def excel_cells(read: Iterator[Event], strings: Sequence[str]) -> Iterator[Cell]:
    row, column, kind = -1, -1, ""
    for name, attributes, text in read:
        name = _local(name) if ":" in name else name
        if attributes is None:
            if name == "v" and text and kind != "inlineStr":
                is_shared = kind == "s" and text.isdecimal() and int(text) < len(strings)
                if text := strings[int(text)] if is_shared else excel_text(text):
                    yield row, column, text
        elif name == "c":
            letters, kind = attributes.get("r", "").rstrip("0123456789"), attributes.get("t", "")
            column = column_number(letters) if letters else column + 1
        elif name == "row":
            number = attributes.get("r", "")
            row, column = int(number) - 1 if number.isdecimal() else row + 1, -1
        elif name == "is" and (text := _string(read, "is")):
            yield row, column, text


def open_cells(read: Iterator[Event]) -> Iterator[Cell]:
    """Of the table that has just started."""
    row, times, cells, column = 0, 1, list[tuple[int, str]](), 0
    for name, attributes, _ in read:
        if name == "table:table":
            return
        if name == "table:table-row" and attributes is not None:
            times, cells, column = _repeats(attributes, "rows"), [], 0
        elif name == "table:table-row":
            for number in range(row, row + times) if cells else ():
                yield from ((number, at, text) for at, text in cells)
            row += times
        elif name in _OPEN_CELLS and attributes is not None:
            start, column = column, column + _repeats(attributes, "columns")
            if text := _open_text(read):
                cells += [(at, text) for at in range(start, min(column, start + (1 << 14)))]


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _string(read: Iterator[Event], element: str) -> str:
    """Without the phonetic spellings, which come last."""
    texts, is_phonetic, element = [], False, _local(element)
    for name, attributes, text in read:
        if (name := _local(name)) == element:
            break
        is_phonetic = is_phonetic or name == "rPh"
        if name == "t" and attributes is None and not is_phonetic:
            texts.append(excel_text(text))
    return "".join(texts)


def _repeats(attributes: dict[str, str], of: str) -> int:
    count = attributes.get(f"table:number-{of}-repeated", "")
    return int(count) if count.isdecimal() else 1


def _open_text(read: Iterator[Event]) -> str:
    """Of the cell that has just started, with a line end wherever something other than a style parts it."""
    lines, depth, paragraphs, aside = [""], 0, 0, 0
    for name, attributes, text in read:
        if paragraphs and not aside:
            lines[-1] += text
        step = -1 if attributes is None else 1
        if (depth := depth + step) < 0:
            break
        if name == "office:annotation" or name.startswith("draw:"):
            aside += step
        if name in ("text:p", "text:h"):
            paragraphs += step
        if lines[-1] and not OPEN_INLINE.fullmatch(name):
            lines.append("")
    return "\n".join(filter(None, lines))
