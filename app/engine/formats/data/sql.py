"""The values, labels and keys of an SQL dump, and the columns that they belong to."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.formats.data.sql_schema import (
    CREATE_TABLE,
    NAME,
    TABLE,
    WORD,
    Schema,
    Scope,
    Span,
    spans_in_brackets,
    unquoted,
)
from mojiscope.engine.formats.data.sql_statements import (
    BLANK,
    DEFINITION,
    STANDARD,
    Piece,
    State,
    Statements,
    columns_listed,
)
from mojiscope.engine.formats.data.sql_tokens import FLAGS, Lexer, Token
from mojiscope.engine.formats.escapes import Bare
from mojiscope.engine.formats.syntax import Field, Group, Key, Label, Page, Role
from mojiscope.engine.messages import formats as say

_MAY_DEFINE = re.compile("CREATE|ALTER|[Cc]reate\\s|[Aa]lter\\s")
_MEMBERS = re.compile(rf"(?:{NAME}\s++(?:enum|set)|CREATE\s++TYPE\s++{TABLE}\s++AS\s++ENUM)\s*+\(", FLAGS)
_INTRODUCER = re.compile(r"(?<![\w$])_(\w+)\s*\Z", FLAGS)
_COLLATED_STRING = re.compile(r"'\s*COLLATE\s+\Z", FLAGS)
_FOREIGN_WORD = re.compile(r"(?<![\w$])[\w$]*+[^\x00-\x7f](?:[\w$]|[^\x00-\x7f])*+", re.ASCII)
_NOT_TEXT = re.compile("[\x01-\x08\x0e-\x19]|(?<!\\\\)\\\\0")
_IN_A_BODY = Bare("$")
_UNQUOTED = (Bare("'\"`;,() \n"),)


@dataclass(frozen=True)
class Sql(Statements):
    """As the standard has it. A dialect overrides the rest."""

    title = say.SQL
    has_context = False
    byte_counts: ClassVar[tuple[str, ...]] = ("octet_length", "bit_length")
    """The functions that measure a text in bytes."""

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        return cls() if is_sql(head, suffix) else None

    @property
    def structure(self) -> str:
        return "'"

    def fields(self, page: Page) -> Iterator[Field]:
        for piece in self.pieces(page):
            if not piece.state.rows:
                yield from self.statement_fields(page.text, piece)
            elif not self.skips(page.text[piece.start : piece.end]):
                yield from self.row_fields(page.text, piece)

    def row_fields(self, text: str, piece: Piece) -> Iterator[Field]:
        lexer, rows, place, column, depth = self.lexer(piece.state), piece.state.rows, piece.start, 0, 0
        assert rows
        for found in lexer.token_or_bracket.finditer(text, place, piece.end):
            if depth == 1:
                column += text.count(",", place, found.start())
            place = found.end()
            if not found.lastindex:  # a bracket, or a comment
                depth += (found[0] == "(") - (found[0] == ")")
                if depth <= 0:  # the row has ended
                    column = 0
            elif not self.skips(raw := found[found.lastindex]):
                start, end, quote, _ = lexer.token_of(found)
                group = self.group_of(raw, column, piece.state) if depth else self.loose(piece.state)
                if (own := introducer(text, found.start())) and not own[1].lower().startswith("utf8"):
                    group = group._replace(role=Role.BINARY)
                field = Field(start, end, group, (quote.escaping,) if quote else (_IN_A_BODY,))
                yield from self.items(text, field) if group.name in rows.lists else (field,)

    def items(self, text: str, field: Field) -> Iterable[Field]:
        """Those of a set or an array, each of which may be a name from elsewhere."""
        return (field,)

    def group_of(self, raw: str, column: int, state: State) -> Group:
        """With no CREATE TABLE to go by, a value that is no text in the declared encoding is binary."""
        rows = state.rows
        assert rows
        if rows.is_defined and column < len(rows.columns):
            return rows.columns[column]
        is_broken = self.encoding_of(state.connection) is UTF_8 and re.search("[\udc80-\udcff]", raw)
        role = Role.BINARY if is_broken or _NOT_TEXT.search(raw) else Role.TEXT
        group = rows.columns[column] if column < len(rows.columns) else Group("", rows.table, column)
        return group._replace(role=role, labels=rows.labels)

    def row_spans(self, text: str, piece: Piece) -> Iterator[Span]:
        return (row.span() for row in self.lexer(piece.state).row.finditer(text, piece.start, piece.end))

    def row_values(self, text: str, piece: Piece) -> Iterator[list[str | None]]:
        lexer = self.lexer(piece.state)
        for row in lexer.row.finditer(text, piece.start, piece.end):
            values = lexer.value.finditer(text, row.start() + 1, row.end())
            yield [lexer.value_of(value[1].strip()) for value in values]

    def statement_fields(self, text: str, piece: Piece) -> Iterator[Field]:
        """Its labels, its strings, and all else in it that is outside ASCII."""
        statement = text[piece.start : piece.end]
        labels = [] if piece.following.rows else list(self._labels(statement, piece.state))
        if not labels and (self.skips(statement) or BLANK.match(statement)):
            return
        owners, found, waiting = self._owners(statement, piece), list(labels), iter(labels)
        label = next(waiting, None)
        for token in self._tokens(statement, (0, len(statement)), self.lexer(piece.state)):
            while label and label.end <= token.start:
                label = next(waiting, None)
            if not (label and label.start < token.end) and not self.skips(statement[token.start : token.end]):
                group = owners[bisect_left(owners, token.start, key=lambda owner: owner[0]) - 1][1]
                is_string = token.quote and token.quote.sign == "'"
                found += self.token_fields(
                    statement, token, group if is_string else owners[0][1], piece.state
                )
        for start, end, group, escapings in sorted(found, key=lambda field: field.start):
            yield Field(piece.start + start, piece.start + end, group, escapings)

    def token_fields(self, statement: str, token: Token, group: Group, state: State) -> list[Field]:
        return [Field(token.start, token.end, group, (token.quote.escaping,) if token.quote else _UNQUOTED)]

    def may_define(self, text: str) -> bool:
        return bool(_MAY_DEFINE.search(text))

    def definitions(self, pages: Iterable[Page]) -> Iterator[tuple[Page, Piece]]:
        """The statements of those pages that may define something."""
        for page in pages:
            if self.may_define(page.text):
                yield from ((page, piece) for piece in self.pieces(page) if not piece.state.rows)

    def read_into(self, schema: Schema, statement: Page) -> None:
        if _MAY_DEFINE.match(statement.text):
            schema.read(self.lexer(statement.state).skeleton(statement.text))

    def members(self, page: Page) -> Iterator[tuple[Group, str]]:
        """Those of the enum and set columns that it defines."""
        syntax = self.with_all_fields
        for _, piece in self.definitions([page]):
            names = (values[0] for _, values in syntax._names_defined(page.text, piece))
            yield from ((group, name) for group, name in names if not group.is_loose)

    def keys(self, pages: Callable[[], Iterable[Page]], groups: Collection[Group]) -> Iterator[Key]:
        schema, damaged = Schema(), {(group.table, group.name.lower()) for group in groups}
        for page, piece in self.definitions(pages()):
            self.read_into(schema, Page(page.text[piece.start : piece.end], piece.state))
            yield from self._names_defined(page.text, piece)
        unique = {
            table: own
            for table, scopes in schema.unique.items()
            if (own := [scope for scope in scopes if any((table, name) in damaged for name in scope.columns)])
        }
        for page in pages() if unique else ():
            for piece in self.pieces(page):
                if (rows := piece.state.rows) and rows.table in unique:
                    yield from _keys_in(self.row_values(page.text, piece), rows.columns, unique[rows.table])

    def as_compared(self, scope: Any, key: Sequence[str]) -> Hashable:
        if scope.is_exact:
            return tuple(key)
        return tuple(loosely(value[:length]) for value, length in zip(key, scope.lengths, strict=True))

    def has_labels(self, page: Page) -> bool:
        statements = (piece for piece in self.pieces(page) if not piece.state.rows)
        fields = (field for piece in statements for field in self.statement_fields(page.text, piece))
        return any(field.group.role is Role.LABEL for field in fields)

    def remarks(self, declared: Collection[Label], false: Collection[Label]) -> list[str]:
        return [
            (say.CONNECTION_RELABELLED if label.is_connection else say.STORAGE_RELABELLED)(
                0, old=label.charset, new=self.relabelled(label.charset)
            )
            for label in sorted(false, reverse=True)
        ]

    def may_be_key(self, group: Group) -> bool:
        return True

    def name_of(self, group: Group) -> str:
        if group.table and group.name:
            return say.IN_TABLE_COLUMN(table=group.table, name=group.name)
        return super().name_of(group)

    def _labels(self, statement: str, state: State) -> Iterator[Field]:
        kind = DEFINITION.match(statement)
        found = list(self.label_pattern.finditer(statement)) if kind else []
        tokens = list(self.lexer(state).tokens(statement, 0, len(statement))) if found else []
        for label in found:
            before = bisect_left(tokens, label.start() + 1, key=lambda token: token.start) - 1
            if before < 0 or tokens[before].end <= label.start():
                # A string's collation must go with the character set that the string is read in.
                is_of_string = _COLLATED_STRING.search(statement, max(0, label.start() - 4), label.start(1))
                is_connection = (kind and kind[1]) or (is_of_string and not CREATE_TABLE.match(statement))
                yield label_field(label.span(1), Label(self.charset_of(label[1]), bool(is_connection)))

    def _tokens(self, statement: str, span: Span, lexer: Lexer) -> Iterator[Token]:
        """Strings and names, also those in a function's body, and any other word outside ASCII."""
        done = span[0]
        for token in [*lexer.tokens(statement, *span), Token(span[1], span[1], None)]:
            end = token.start if token.quote or token.is_body else token.end
            yield from (Token(*word.span(), None) for word in _FOREIGN_WORD.finditer(statement, done, end))
            if token.is_body:
                yield from self._tokens(statement, (token.start, token.end), STANDARD)
            elif token.quote:
                yield token
            done = token.end

    def _owners(self, statement: str, piece: Piece) -> list[tuple[int, Group]]:
        """From each of these places on, strings are in this group.

        In a table's definition, a member, a default or a checked value is in the column last named.
        """
        loose, table = self.loose(piece.state), piece.following.tables
        create, owners = CREATE_TABLE.match(statement), [(-1, loose)]
        if create and table and table is not piece.state.tables:
            skeleton, own = self.lexer(piece.state).skeleton(statement), loose.labels[0]
            named = {
                group.name.lower(): group for group in columns_listed(table.name, table.columns, None, own)
            }
            for start, end in spans_in_brackets(skeleton, create.end()):
                owners.append((start - 1, loose))
                for word in WORD.finditer(skeleton, start, end):
                    if word[0].upper() == "COMMENT" or unquoted(word[0]).lower() in named:
                        is_remark = word[0].upper() == "COMMENT" and skeleton[start : word.start()].strip()
                        group = loose if is_remark else named.get(unquoted(word[0]).lower(), loose)
                        owners.append((word.start(), group))
        return owners

    def _names_defined(self, text: str, piece: Piece) -> Iterator[Key]:
        """No two tables may have one name, nor may two columns of a table, or two members of an enum."""
        statement = text[piece.start : piece.end]
        if not _MAY_DEFINE.match(statement):
            return
        table, loose = piece.following.tables, self.loose(piece.state)
        if table and table is not piece.state.tables:
            yield Scope("", (), of_rows=False), ((loose, table.name),)
            for column in table.columns:
                yield Scope(table.name, (), of_rows=False), ((loose, column.name),)
        if self.skips(statement):
            return
        skeleton = self.lexer(piece.state).skeleton(statement)
        fields = [field for field in self.statement_fields(text, piece) if field.group.role is Role.TEXT]
        for members in _MEMBERS.finditer(skeleton):
            end = piece.start + spans_in_brackets(skeleton, members.end())[-1][0]
            for field in fields:
                if piece.start + members.end() <= field.start < end:
                    scope = Scope(members[1] or field.group.table, (field.group.name.lower(),), of_rows=False)
                    yield scope, ((field.group, value_of(text, field)),)


_STARTS_AS_SQL = re.compile(
    r"(?:\s++|(?:--|#|\\)[^\n]*+\n|/\*.*?\*/;?)*+"
    r"(?:INSERT\s+(?:IGNORE\s+)?INTO\s+\S+\s*(?:\(|VALUES)|REPLACE INTO\s"
    r"|(?:CREATE|DROP)\s+(?:TABLE|DATABASE)\s+\S+\s*(?:[(;]|NOT|EXISTS|/\*)"
    r"|SET\s+(?:NAMES\s|CHARACTER SET\s|client_encoding\s|[\w@]+\s*=[^\n]*;)"
    r"|PRAGMA\s+\w+=|BEGIN TRANSACTION;)",
    FLAGS,
)


def is_sql(head: str, suffix: str) -> bool:
    return suffix == ".sql" or bool(_STARTS_AS_SQL.match(head))


def loosely(value: str) -> str:
    """Whatever an expression does to a value, it is taken to drop its letter case, accents and signs."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", value)).casefold()


def label_field(span: Span, label: Label) -> Field:
    return Field(*span, Group(role=Role.LABEL, labels=(label,)), ())


def value_of(text: str, field: Field) -> str:
    value = text[field.start : field.end]
    for escaping in field.escapings:
        value = escaping.unescape(value)
    return value


def introducer(text: str, quote: int) -> re.Match[str] | None:
    """Where the string that starts here names a character set of its own, as `_binary '…'` does."""
    return None if text[quote - 1] in ",(" else _INTRODUCER.search(text, max(0, quote - 12), quote)


def _keys_in(
    rows: Iterable[list[str | None]], columns: tuple[Group, ...], scopes: Iterable[Scope]
) -> Iterator[Key]:
    """One with a NULL in it is the same as no other, unless an expression gives it a value."""
    place_of = {group.name.lower(): at for at, group in enumerate(columns)}
    places = {
        scope: [place_of[name] for name in scope.columns]
        for scope in scopes
        if place_of.keys() >= {*scope.columns}
    }
    for row in rows:
        for scope, own in places.items():
            values = [row[at] if at < len(row) else None for at in own]
            if not (scope.is_exact and None in values):
                yield scope, tuple((columns[at], value or "") for at, value in zip(own, values, strict=True))
