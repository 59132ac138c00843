"""CSV and its relatives."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Self

from mojiscope.engine.charsets.separators import LINE_END
from mojiscope.engine.formats import escapes
from mojiscope.engine.formats.serialized import OPENER
from mojiscope.engine.formats.syntax import Field, Group, Key, Page, Syntax
from mojiscope.engine.messages import formats as say

SHEET = ".sheet"
"""The suffix of a workbook's sheet, as a container hands it over."""
_SUFFIXES = (".csv", ".tsv", ".tab", ".psv")
_SEPARATORS = "\t;|,\x1f\x01"
_ROWS_TRIED, _FEWEST_ROWS, _REGULAR = 40, 3, 0.8
NAMED_SEPARATOR = re.compile(r'"?sep=([^\w\r\n"])"?[\r\n]')
_ESCAPED_QUOTE = re.compile(r'(?<!\\)\\"[^\t;|,\r\n"]')
_NUMBER = re.compile(r"[-+]?[\d.,:/ -]+")
# Files that were joined, or misread whole, have a BOM before a row's first quote.
_MISREAD_BOMS = [
    "\ufeff".encode().decode(page) for page in ("cp1250", "cp1251", "cp1252", "cp437", "cp850", "macroman")
]
_BOMS = ("\ufeff", *_MISREAD_BOMS, "ï»¿".encode().decode("cp1252"))
_BOM = "|".join(_BOMS)
_BOMS_AFTER_A_LINE = [re.compile(f"{end}(?:{_BOM})") for end in "\r\n"]
_ROW_BOM = re.compile(rf'(?<![^\r\n])(?:{_BOM})++(?=")')
_DOUBLED = escapes.Table({'""': '"'})
_BACKSLASHED = escapes.Table({'\\"': '"', '""': '"', "\\\\": "\\"})


class _Unquoted(escapes.Escaping):
    """A cell gets quotes once it needs them."""

    rewrites = True

    def __init__(self, separator: str, in_quotes: escapes.Escaping) -> None:
        super().__init__()
        self._needs_quotes, self._in_quotes = re.compile(f'[{re.escape(separator)}\r\n]|^ *"'), in_quotes

    def rewrite(self, raw: str, value: str) -> str | None:
        gains = self._needs_quotes.search(value) or value.count('"') > raw.count('"')
        return f'"{self._in_quotes.escape(value)}"' if gains else None

    def as_typed(self, typed: str, old: str, raw: str) -> str:
        """A whole cell may come with its quotes."""
        value = self._in_quotes.unescape(typed[1:-1])
        return value if old == raw and typed == f'"{self._in_quotes.escape(value)}"' else typed


def without_row_boms(text: str) -> str:
    has_any = text.startswith(_BOMS) or any(pattern.search(text) for pattern in _BOMS_AFTER_A_LINE)
    return _ROW_BOM.sub("", text) if has_any else text


def quoted(value: str) -> str:
    return '"' + value.replace('"', '""') + '"'


@dataclass(frozen=True)
class Delimited(Syntax):
    title = say.TABLE

    separator: str = ","
    has_backslashes: bool = False
    names: tuple[str, ...] = ()
    """One for each column. They are empty where the table has no heading."""
    heading: int | None = None
    """The row that holds them, from 0. Any rows above it are titles."""

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        named = NAMED_SEPARATOR.match(head) if suffix != SHEET else None
        if suffix == SHEET or named:
            return cls(named[1] if named else ",")._with_heading(head)
        is_said = suffix in _SUFFIXES
        if not is_said and head.count("\n") + head.count("\r") < _FEWEST_ROWS - 1:
            return None
        backslashes = bool(_ESCAPED_QUOTE.search(head))
        tried = [cls(separator, backslashes) for separator in _SEPARATORS if separator in head]
        (regular, _), best = max(
            ((table._fit(head, is_said), table) for table in tried),
            key=lambda pair: pair[0],
            default=((0, 0), cls()),
        )
        if best.separator != "\t" and _has_bare_serialized_data(head, best):
            return None
        if regular:
            return best._with_heading(head)
        one_column = cls("\t" if suffix in (".tsv", ".tab") else ",", backslashes)
        return one_column._with_heading(head) if is_said else None

    @property
    def structure(self) -> str:
        return '"' + self.separator + ("\\" if self.has_backslashes else "")

    @property
    def unit(self) -> str:
        separator = re.escape(self.separator)
        cell = rf'(?: *+"{self._inside_quotes}"|(?! *+"))[^{separator}\r\n]*+'
        return rf'(?:[^"\r\n]*+|(?:{_BOM})*+{cell}(?:{separator}{cell})*+)(?:\r\n|\n|\r(?=[^\n]))'

    def fields(self, page: Page) -> Iterator[Field]:
        if self.skips(page.text):
            return
        column, bare, escaping = 0, (_unquoted(self.separator, self._escaping),), (self._escaping,)
        stray, skips = (_bare(f"{self.structure}\r\n"),), self.skipper(page)
        for cell in self._cell.finditer(page.text):
            inside, rest, end = cell.groups()
            if not skips(cell[0]) and (cell[0] or column):
                if inside is not None:
                    yield Field(*cell.span(1), self.group(column), escaping)
                if inside is None or rest:
                    yield Field(*cell.span(2), self.group(column), bare if inside is None else stray)
            column = column + 1 if end == self.separator else 0

    def ragged_rows(self, text: str) -> int:
        widths = Counter(self.widths(text))
        return widths.total() - max(widths.values(), default=0)

    def keys(self, pages: Callable[[], Iterable[Page]], groups: Collection[Group]) -> Iterator[Key]:
        """Readers find a column by its heading."""
        return ((None, ((group, group.name),)) for group in self._groups if self.may_be_key(group))

    def may_be_key(self, group: Group) -> bool:
        return not group.name.isascii()

    def rows(self, text: str) -> Iterator[list[tuple[int, int, str]]]:
        """Each cell's span, with its quotes, and its value."""
        row: list[tuple[int, int, str]] = []
        for cell in self._cell.finditer(text):
            if row or cell[0]:
                value = self._escaping.unescape(cell[1]) + cell[2] if cell[1] else cell[2]
                row.append((cell.start(), cell.end(2), value))
                if cell[3] != self.separator:
                    yield row
                    row = []

    def widths(self, text: str) -> list[int]:
        """How many cells each row has."""
        lines = LINE_END.split(self._quoted.sub('"', text) if '"' in text else text)
        return [line.count(self.separator) + 1 for line in (lines if lines[-1] else lines[:-1])]

    def cells_at(self, text: str, places: Iterable[int]) -> Iterator[tuple[int, int]]:
        """The row and the column of each of these places, which are in order."""
        if '"' not in text:  # then counting is enough, and many times faster
            starts = [0, *(end.end() for end in LINE_END.finditer(text))]
            for place in places:
                row = bisect_right(starts, place) - 1
                yield row, text.count(self.separator, starts[row], place)
            return
        cells, row, column = self._cell.finditer(text), 0, 0
        cell = next(cells)
        for place in places:
            while cell.end() <= place:
                row, column = (row, column + 1) if cell[3] == self.separator else (row + 1, 0)
                cell = next(cells)
            yield row, column

    def written(self, value: str, old: str = "") -> str:
        """A cell with this value, in quotes if it needs them or if `old`, whose place it takes, had them."""
        if old.lstrip(" ").startswith('"') or _unquoted(self.separator, self._escaping).rewrite("", value):
            return f'"{self._escaping.escape(value)}"'
        return value

    def group(self, column: int) -> Group:
        return self._groups[column] if column < len(self._groups) else Group(column=column)

    @cached_property
    def _groups(self) -> list[Group]:
        return [Group(name, column=column) for column, name in enumerate(self.names)]

    @property
    def _escaping(self) -> escapes.Escaping:
        return _BACKSLASHED if self.has_backslashes else _DOUBLED

    @property
    def _inside_quotes(self) -> str:
        return r'(?:[^"\\]++|\\.|"")*+' if self.has_backslashes else '(?:[^"]++|"")*+'

    @cached_property
    def _cell(self) -> re.Pattern[str]:
        separator = re.escape(self.separator)
        return re.compile(
            rf'(?:(?:{_ROW_BOM.pattern})? *+"({self._inside_quotes})"?)?([^{separator}\r\n]*+)'
            rf"({separator}|\r\n|\n|\r|\Z)",
            re.DOTALL,
        )

    @cached_property
    def _quoted(self) -> re.Pattern[str]:
        return re.compile(
            rf'(?<![^{re.escape(self.separator)}\r\n])(?:{_ROW_BOM.pattern})? *+"{self._inside_quotes}"?',
            re.DOTALL,
        )

    def _fit(self, head: str, is_said: bool) -> tuple[int, int]:
        """How many rows have the usual number of cells, and minus the number of cells with stray quotes."""
        rows = [row for row in islice(self.rows(head), _ROWS_TRIED) if len(row) > 1 or row[0][2].strip()]
        widths = [len(row) for row in rows]
        if max(widths, default=0) < 2:
            return 0, 0
        width, regular = Counter(count for count in widths if count > 1).most_common(1)[0]
        cells = [head[start:end] for row in rows for start, end, _ in row[1:]]
        is_prose = self.separator in ",;" and 2 * sum(cell[:1] == " " for cell in cells) > len(cells)
        is_regular = regular >= max(_FEWEST_ROWS, _REGULAR * (len(rows) - widths.index(width) - 1))
        strays = sum(
            '"' in head[start:end].strip(' "').replace('""', "") for row in rows for start, end, _ in row
        )
        return (regular, -strays) if is_said or (is_regular and not is_prose) else (0, 0)

    def _with_heading(self, head: str) -> Self:
        """It is the first row that is about as full as any, unless that has numbers in it."""
        rows = [[value for *_, value in row] for row in islice(self.rows(head), _ROWS_TRIED)]
        if NAMED_SEPARATOR.match(head):
            rows[0] = []
        filled = [sum(map(bool, row)) for row in rows]
        most, width = max(filled, default=0), max(map(len, rows), default=0)
        at = next((at for at, count in enumerate(filled) if count > most / 2), None)
        if at is None or all(_NUMBER.fullmatch(cell) for cell in rows[at][:1]) or _mostly_numbers(rows[at]):
            return replace(self, names=("",) * width)
        return replace(self, names=(*rows[at], *[""] * (width - len(rows[at]))), heading=at)


def _mostly_numbers(row: list[str]) -> bool:
    """Years are fair names of columns."""
    numbers = [cell for cell in row if _NUMBER.fullmatch(cell) and not re.fullmatch(r"(?:19|20)\d\d", cell)]
    return 3 * len(numbers) >= len(row)


def _has_bare_serialized_data(head: str, table: Delimited) -> bool:
    """Its own semicolons and commas are no separators."""
    return bool(OPENER.search(head)) and any(
        OPENER.search(head, start, end) and not head.startswith('"', start)
        for row in islice(table.rows(head), _ROWS_TRIED)
        for start, end, _ in row
    )


_unquoted, _bare = lru_cache(maxsize=16)(_Unquoted), lru_cache(maxsize=16)(escapes.Bare)


@lru_cache(1 << 14)
def column_letters(column: int) -> str:
    """As a spreadsheet has them: A for 0, AA for 26."""
    rest, last = divmod(column, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)
