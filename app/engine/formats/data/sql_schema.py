"""Reads the statements that define tables, keys and references. Each comes as a `Lexer.skeleton`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mojiscope.engine.formats.data.sql_tokens import FLAGS
from mojiscope.engine.formats.syntax import Group

NAME = r'(?:`(?:[^`]|``)*+`|"(?:[^"]|"")*+"|\[[^\]]++\]|[^\s`"\'(),;.]++)'
TABLE = rf"({NAME}(?:\.{NAME})*+)"
CREATE_TABLE = re.compile(
    rf"CREATE\s++(?:\w++\s++){{0,3}}?TABLE\s++(?:IF NOT EXISTS\s++)?{TABLE}\s*+\(", FLAGS
)
ALTER_TABLE = re.compile(rf"ALTER\s++(?:\w++\s++)?TABLE\s++(?:IF EXISTS\s++)?(?:ONLY\s++)?{TABLE}", FLAGS)
_UNIQUE_INDEX = re.compile(rf"CREATE\s++UNIQUE\s.*?\bON\s++(?:ONLY\s++)?{TABLE}[^(]*+\(", FLAGS)
_UNIQUE = re.compile(rf"\b(?:(PRIMARY)\s++KEY|UNIQUE)\b(?:\s++{NAME}){{0,5}}?\s*+\(", FLAGS)
_PARTITION_KEY = re.compile(r"\bPARTITION\s++BY\s++(?:HASH|RANGE)\s*+\(", FLAGS)
_PARTITION = re.compile(rf"\bATTACH\s++PARTITION\s++{TABLE}", FLAGS)
_REFERENCE = rf"\bREFERENCES\s++{TABLE}\s*+(?:\(([^)]*+)\))?"
_FOREIGN_KEY = re.compile(rf"\bFOREIGN\s++KEY\b[^(]*+\(([^)]*+)\)\s*+{_REFERENCE}", FLAGS)
_NO_COLUMN = re.compile(
    r"(?:PRIMARY|UNIQUE|KEY|INDEX|CONSTRAINT|FULLTEXT|SPATIAL|FOREIGN|CHECK|PERIOD)[\s(]", FLAGS
)
_COLUMN = re.compile(rf"({NAME})\s*+(\w*+)", FLAGS)
_PLAIN_PART = re.compile(rf"{NAME}(?:\s++(?:ASC|DESC))?", FLAGS)
_START_OF_VALUE = re.compile(rf'{NAME}\s*+\((\d+)\)|[(\s]*+"?left"?\([^,]*+,\s*+(\d+)\)', FLAGS)
_TAKES_A_PART = re.compile(
    r"->|#>|\b(?!(?:lower|upper|[blr]?trim|unaccent|md5|coalesce|concat|cast|AS)\b)\w+\"?\s*+\(", FLAGS
)
WORD = re.compile(r'`(?:[^`]|``)*+`|"(?:[^"]|"")*+"|\[[\w ]++\]|(?:[\w$]|[^\x00-\x7f])++')

Span = tuple[int, int]
Column = tuple[str, str]
"""A table, and a column's name in lower case."""


class Definition(NamedTuple):
    """Of one column."""

    name: str
    kind: str
    text: str


class Scope(NamedTuple):
    """Values that must differ."""

    table: str
    columns: tuple[str, ...]
    is_exact: bool = True
    """Otherwise they pass through an expression or a collation first, such as `lower(email)`."""
    lengths: tuple[int | None, ...] = ()
    """For each column, how much of a value counts."""
    of_rows: bool = True
    """Otherwise they are an enum's members."""


@dataclass
class Schema:
    unique: dict[str, set[Scope]] = field(default_factory=dict)
    """By table."""
    partly_unique: set[Column] = field(default_factory=set)
    """The columns of which a key may take only some unknown part."""
    _references: list[tuple[str, list[str], str, list[str]]] = field(default_factory=list)
    primary: dict[str, tuple[str, ...]] = field(default_factory=dict)
    _columns: dict[str, dict[str, Definition]] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)
    """Of each partition."""
    _partition_keys: set[Column] = field(default_factory=set)

    def chooses_partition(self, column: Column) -> bool:
        """Whether the table is a partition, which this column's hash or order puts a row in."""
        table, name = column
        for _ in self.parents:  # no more steps than that, even in a circle
            if table not in self.parents:
                break
            if (table := self.parents[table], name) in self._partition_keys:
                return True
        return False

    @property
    def links(self) -> Iterator[tuple[Column, Column]]:
        """Each column of a foreign key, with the one that it refers to."""
        for table, names, other, others in self._references:
            for name, target in zip(names, others or self.primary.get(other, ()), strict=False):
                yield (table, name), (other, target)

    def read(self, skeleton: str) -> None:
        if create := CREATE_TABLE.match(skeleton):
            table, (*items, _) = unquoted(create[1]), texts_in_brackets(skeleton, create.end())
            self._columns[table] = {
                found.name.lower(): found for found in filter(None, map(column_in, items))
            }
            for item in items:
                if column := column_in(item):
                    self._read_column(table, column)
                else:
                    self._read_constraints(table, item)
            if key := _PARTITION_KEY.search(skeleton):
                names = _mentioned(skeleton[key.end() :], self._columns[table])
                self._partition_keys.update((table, name) for name in names)
        elif alter := ALTER_TABLE.match(skeleton):
            self._read_constraints(unquoted(alter[1]), skeleton[alter.end() :])
            if partition := _PARTITION.search(skeleton, alter.end()):
                self.parents[unquoted(partition[1])] = unquoted(alter[1])
        elif index := _UNIQUE_INDEX.match(skeleton):
            self._add_key(unquoted(index[1]), texts_in_brackets(skeleton, index.end())[:-1], False)

    def _read_column(self, table: str, column: Definition) -> None:
        if key := re.search(r"\s(?:(PRIMARY)\s++KEY|UNIQUE)\b", column.text, FLAGS):
            self._add_key(table, [f'"{column.name}"'], bool(key[1]))
        if found := re.search(_REFERENCE, column.text, FLAGS):
            self._references.append((table, [column.name.lower()], unquoted(found[1]), _lowered(found[2])))

    def _read_constraints(self, table: str, text: str) -> None:
        for key in _UNIQUE.finditer(text):
            self._add_key(table, texts_in_brackets(text, key.end())[:-1], bool(key[1]))
        for found in _FOREIGN_KEY.finditer(text):
            self._references.append((table, _lowered(found[1]), unquoted(found[2]), _lowered(found[3])))

    def _add_key(self, table: str, parts: list[str], is_primary: bool) -> None:
        """A generated column stands for those that it is made of."""
        known, lengths, is_exact = self._columns.get(table, {}), dict[str, int | None](), True
        for part in parts:
            start = _START_OF_VALUE.match(part)
            is_exact = is_exact and bool(_PLAIN_PART.fullmatch(part))
            for name in _mentioned(part, known):
                text = known[name].text if name in known else ""
                formula = re.search(r"\bAS\s*+\(.*", text, FLAGS)
                is_exact = is_exact and not re.search(r"\bAS\s*+\(|\bcitext\b|\bCOLLATE\b", text, FLAGS)
                for source in _mentioned(formula[0], known) if formula else [name]:
                    if not start and _TAKES_A_PART.search(formula[0] if formula else part):
                        self.partly_unique.add((table, source))
                    lengths[source] = int(start[1] or start[2]) if start else None
        if lengths:
            self.unique.setdefault(table, set()).add(
                Scope(table, (*lengths,), is_exact, (*lengths.values(),))
            )
        if is_primary:
            self.primary[table] = (*lengths,)


def spans_in_brackets(skeleton: str, start: int) -> list[Span]:
    """The items of the list that opens before `start`, and then all that follows it."""
    spans, depth, place = [], 1, start
    for sign in re.compile(r'`[^`]*`|"[^"]*"|[(),]').finditer(skeleton, start):
        depth += (sign[0] == "(") - (sign[0] == ")")
        if not depth or (depth == 1 and sign[0] == ","):
            spans.append((place, sign.start()))
            place = sign.end()
        if not depth:
            break
    return [*spans, (place, len(skeleton))]


def texts_in_brackets(skeleton: str, start: int) -> list[str]:
    return [skeleton[first:last].strip() for first, last in spans_in_brackets(skeleton, start)]


def column_in(item: str) -> Definition | None:
    """None for a key or a constraint."""
    found = None if _NO_COLUMN.match(item) else _COLUMN.match(item)
    return Definition(unquoted(found[1]), found[2], item) if found else None


def column_of(group: Group) -> Column:
    return group.table, group.name.lower() or str(group.column)


def unquoted(name: str) -> str:
    return re.sub(r'[`"\[\]]', "", name)


def names_in(listed: str) -> list[str]:
    return [unquoted(found[1]) for found in re.finditer(rf"({NAME})[^,]*+,?\s*", listed.lstrip())]


def _lowered(listed: str | None) -> list[str]:
    return [name.lower() for name in names_in(listed or "")]


def _mentioned(expression: str, known: dict[str, Definition]) -> list[str]:
    """The columns in it. Where the table is not defined, any word but a function's name may be one."""
    words = [word for word in WORD.finditer(expression) if not expression.startswith("(", word.end())]
    names = [unquoted(word[0]).lower() for word in words]
    if (start := _START_OF_VALUE.match(expression)) and start[1]:
        return _lowered(expression)[:1]
    return [name for name in names if name in known] if known else names[:1]
