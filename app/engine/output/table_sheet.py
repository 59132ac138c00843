"""Makes a sheet of a table's text. A column is of numbers only where no digit of it would be lost."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from mojiscope.engine.formats.data.tables import NAMED_SEPARATOR, Delimited
from mojiscope.engine.formats.syntax import cut_into_pages
from mojiscope.engine.output.xlsx import MOST_ROWS, Cell, Formatted, Sheet

_MOST_DIGITS = 15
"""Excel rounds a longer number."""
_DIGIT = re.compile(r"\d")
# Thousands are set apart only before a fraction, or an IP address would pass.
_NUMBER = re.compile(
    r"-?(?:0|[1-9][0-9]*|[1-9][0-9]{0,2}(?P<thousands>[.,])[0-9]{3}(?:(?P=thousands)[0-9]{3})*(?=[.,]))"
    r"(?:(?!(?P=thousands))(?P<mark>[.,])(?P<fraction>[0-9]+))?"
)
_THOUSANDS_OR_FRACTION = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")


def sheet_of(name: str, table: Delimited, texts: Callable[[], Iterable[str]]) -> Sheet:
    """`texts` is gone through twice."""
    skipped = 1 if NAMED_SEPARATOR.match(next(iter(texts()), "")) else 0
    heading = None if table.heading is None else table.heading - skipped
    first = 0 if heading is None else heading + 1

    def rows() -> Iterator[list[str]]:
        found = (row for page in cut_into_pages(texts(), table) for row in table.rows(page.text))
        return ([value for _, _, value in row] for row in islice(found, skipped, None))

    def cells() -> Iterator[list[Cell]]:
        numeric = _numeric_columns(islice(rows(), first, MOST_ROWS))
        for number, row in enumerate(rows()):
            yield [
                (number >= first and column in numeric and _as_number(value)) or value
                for column, value in enumerate(row)
            ]

    return Sheet(name, cells(), heading)


def _numeric_columns(rows: Iterable[list[str]]) -> set[int]:
    """One `01067` keeps all its column as text, and so does a `1.234` that no other cell explains."""
    textual, marks, clear = set[int](), defaultdict[int, set[str]](set), set[int]()
    for row in rows:
        for column, value in enumerate(row):
            if column in textual or not _DIGIT.search(value):
                continue
            if not (found := _number_in(value)):
                textual.add(column)
                continue
            marks[column].update(found["mark"] or "")
            if found["mark"] and not _THOUSANDS_OR_FRACTION.fullmatch(value):
                clear.add(column)
    # It has whole numbers only, or one decimal mark that some cell shows to be that.
    return {
        column
        for column in marks.keys() - textual
        if not marks[column] or (len(marks[column]) == 1 and column in clear)
    }


def _number_in(value: str) -> re.Match[str] | None:
    found = _NUMBER.fullmatch(value)
    is_too_long = len(value) > _MOST_DIGITS and len(_DIGIT.findall(value)) > _MOST_DIGITS
    is_minus_zero = value.startswith("-") and not value.strip("-0.,")
    return None if is_too_long or is_minus_zero else found


def _as_number(value: str) -> Formatted | None:
    """With the format that shows the same digits."""
    if not (found := _number_in(value)):
        return None
    thousands, fraction = found["thousands"] or "", found["fraction"] or ""
    number_format = ("#,##0" if thousands else "0") + f".{'0' * len(fraction)}".rstrip(".")
    return Formatted(float(value.replace(thousands, "").replace(",", ".")), number_format)
