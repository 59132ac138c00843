"""Finds a changed value that a CHECK of its table, or of its type, may refuse."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.formats.data.sql import Sql, value_of
from mojiscope.engine.formats.data.sql_conditions import STRING, Condition, Stored, conditions_in
from mojiscope.engine.formats.data.sql_schema import (
    ALTER_TABLE,
    CREATE_TABLE,
    TABLE,
    Column,
    Definition,
    column_in,
    column_of,
    spans_in_brackets,
    texts_in_brackets,
    unquoted,
)
from mojiscope.engine.formats.data.sql_tokens import FLAGS
from mojiscope.engine.formats.syntax import Group, Page, Role
from mojiscope.engine.repair.edits import replaced
from mojiscope.engine.text.layout import Layout
from mojiscope.engine.text.lifting import made, with_edits

_CHECK, _FORMULA = re.compile(r"\bCHECK\s*+\(", FLAGS), re.compile(r"\bAS\s*+\(", FLAGS)
_UNCHECKED = re.compile(r"\s*+(?:/\*!\d+\s*+)?(?:NO INHERIT\s++)?NOT (?:VALID|ENFORCED)", FLAGS)
_DOMAIN = re.compile(rf"(?:CREATE|ALTER)\s++DOMAIN\s++{TABLE}", FLAGS)
_TYPE = re.compile(TABLE, FLAGS)
_LONGEST_SHOWN = 80


class TableChecks:
    """All definitions are read first, since a check may be added after its rows."""

    def __init__(self, syntax: Sql, layout: Layout, pages: Iterable[Page]) -> None:
        self._syntax, self._layout = syntax, layout
        self._olds, self._news = list[str](), list[str]()
        """The strings of the definitions, in the original and in the copy."""
        self._columns: dict[str, list[Definition]] = {}
        self._conditions: dict[Column, list[tuple[Condition, str]]] = defaultdict(list)
        """Each with its check, for people."""
        for page, piece in syntax.definitions(pages):
            self._read(Page(page.text[piece.start : piece.end], piece.state))

    def __bool__(self) -> bool:
        return bool(self._conditions)

    def in_doubt(self, group: Group, before: str, after: str) -> str | None:
        """The first check that may judge `after` otherwise than `before`."""
        conditions = self._conditions.get(column_of(group))
        if not conditions or (before == after and after.isascii()):
            return None
        before = self._syntax.as_loaded(before, group.labels)
        storage = next((label for label in group.labels if not label.is_connection), None)
        encoding = (storage and self._syntax.encoding_of(storage.charset)) or UTF_8
        widened = UTF_8 if storage in self._layout.false_labels else encoding
        old = Stored(before, len(encoding.encode_what_fits(with_replacements(before))), self._olds)
        new = Stored(after, len(widened.encode_what_fits(with_replacements(after))), self._news)
        return next((check for condition, check in conditions if not condition.judges_alike(old, new)), None)

    def _read(self, statement: Page) -> None:
        text = statement.text
        create, domain = CREATE_TABLE.match(text), _DOMAIN.match(text)
        if not (found := create or domain or ALTER_TABLE.match(text)):
            return
        table, skeleton = unquoted(found[1]), self._syntax.lexer(statement.state).skeleton(text)
        numbered = self._numbered(statement, skeleton) if _CHECK.search(skeleton) else skeleton
        if create:
            items = texts_in_brackets(numbered, create.end())[:-1]
            self._columns[table] = list(filter(None, map(column_in, items)))
            self._add_checks_of_types(table)
        elif domain:
            self._columns[table] = [Definition("value", "", "")]
        for shown, expression in zip(
            _checks_in(skeleton, text), _checks_in(numbered, numbered), strict=False
        ):
            self._add(table, expression, with_replacements(" ".join(shown.split())[:_LONGEST_SHOWN]))

    def _add(self, table: str, expression: str, shown: str) -> None:
        columns = self._columns.get(table, [])
        formulas = {
            column.name.lower(): column.text[found.end() : _end_of(column.text, found.end())]
            for column in columns
            if (found := _FORMULA.search(column.text))
        }
        names = [column.name.lower() for column in columns]
        for name, condition in conditions_in(expression, names, formulas, self._syntax.byte_counts):
            self._conditions[table, name].append((condition, shown))

    def _add_checks_of_types(self, table: str) -> None:
        for column in self._columns[table]:
            _, *others = islice(_TYPE.finditer(column.text), 2)
            if others and (own := self._conditions.get((unquoted(others[0][0]), "value"))):
                self._conditions[table, column.name.lower()] += own

    def _numbered(self, statement: Page, skeleton: str) -> str:
        """The skeleton, with a number where each string was."""
        syntax, spans = self._syntax.with_all_fields, []
        for field in syntax.fields(statement):
            if field.group.role is Role.TEXT and statement.text[field.start - 1] == "'":
                old = value_of(statement.text, field)
                spans.append((field.start - 1, field.start, STRING(len(self._olds))))
                self._olds.append(syntax.as_loaded(old, field.group.labels))
                self._news.append(with_edits(old, made(self._layout.edits_of([(field.group, old)])[0])))
        return replaced(skeleton, spans)


def _checks_in(skeleton: str, text: str) -> Iterator[str]:
    """Those that are tried on the dump's rows, as `text` has them."""
    for check in _CHECK.finditer(skeleton):
        end = _end_of(skeleton, check.end())
        if not _UNCHECKED.match(skeleton, end + 1):
            yield text[check.end() : end]


def _end_of(skeleton: str, start: int) -> int:
    """Of what is in the brackets that open before `start`."""
    return max(start, spans_in_brackets(skeleton, start)[-1][0] - 1)
