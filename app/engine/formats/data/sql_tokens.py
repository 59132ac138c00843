"""Where SQL's strings, names and comments end, which depends on the dialect and on the dump's settings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mojiscope.engine.formats.escapes import Escaping, Table

FLAGS = re.IGNORECASE | re.DOTALL | re.ASCII
_DOLLAR = r"(?<![\w$])\$(?P<tag>(?!\d)\w*)\$"


class Quote(NamedTuple):
    sign: str
    escaping: Escaping
    has_backslashes: bool = False
    condition: str = ""
    """A look at what stands before it."""


STRING = Quote("'", Table({"''": "'"}))
NAMES = Quote('"', Table({'""': '"'})), Quote("`", Table({"``": "`"}))


class Token(NamedTuple):
    """The inside of a string or of a quoted name, or else a whole comment or a body between dollar signs."""

    start: int
    end: int
    quote: Quote | None
    is_body: bool = False


@dataclass(frozen=True)
class Lexer:
    quotes: tuple[Quote, ...] = (STRING, *NAMES)
    line_comment: str = "--"
    block_comment: str = r"/\*"
    delimiter: str = ";"
    has_bodies: bool = False
    """Between dollar signs."""
    has_pairs: bool = False
    """Whether a backslash after a byte outside ASCII is the second half of a letter."""

    def tokens(self, text: str, start: int, end: int) -> Iterator[Token]:
        return map(self.token_of, self._token.finditer(text, start, end))

    def token_of(self, found: re.Match[str]) -> Token:
        group = found.lastindex or 0
        if 0 < group <= len(self.quotes):
            return Token(*found.span(group), self.quotes[group - 1])
        return Token(*found.span(group), None, found.lastgroup == "body")

    def skeleton(self, statement: str) -> str:
        """With spaces in place of its strings and comments, so that all else keeps its place."""
        return self._token.sub(
            lambda token: token[0] if token[0][0] in '`"' else " " * len(token[0]), statement
        )

    def value_of(self, written: str) -> str | None:
        """Of one value of a row. Any but a plain string stays as it is written."""
        found = self._token.fullmatch(written)
        start, end, quote, _ = self.token_of(found) if found else Token(0, 0, None)
        if quote:
            return quote.escaping.unescape(written[start:end])
        return None if written.upper() == "NULL" else written

    @cached_property
    def token_or_bracket(self) -> re.Pattern[str]:
        return re.compile(rf"{self._token.pattern}|[()]", re.DOTALL)

    @cached_property
    def statement(self) -> re.Pattern[str]:
        end, body = re.escape(self.delimiter), ""
        # What opens a token that the text does not close yet is no mere sign.
        openers = f"{self.line_comment}|{self.block_comment}"
        if self.has_bodies:
            body = rf"|{_DOLLAR}.*?\$(?P=tag)\$"
            openers += r"|(?<![\w$])\$(?!\d)\w*\$"
        plain = rf"""[^'"`#$/\-{re.escape(self.delimiter[0])}]++"""
        return re.compile(
            rf"""(?:(?!{end})(?:{plain}|{self._quoted}|{self._comment}{body}|(?!{openers})[^'"`]))*+{end}""",
            re.DOTALL,
        )

    @cached_property
    def value(self) -> re.Pattern[str]:
        simple = rf"""[^'"`(),]++|{self._quoted}"""
        return re.compile(rf"((?:{simple}|{self._brackets})*+)[,)]", re.DOTALL)

    @cached_property
    def row(self) -> re.Pattern[str]:
        return re.compile(rf"\((?:{self._simple}|{self._brackets})*+\)", re.DOTALL)

    @cached_property
    def one_row(self) -> re.Pattern[str]:
        return re.compile(rf"\s*+{self.row.pattern}\s*+,", re.DOTALL)

    @cached_property
    def rows(self) -> re.Pattern[str]:
        return re.compile(f"(?:{self.one_row.pattern})++", re.DOTALL)

    @cached_property
    def _token(self) -> re.Pattern[str]:
        """Each kind of quote has a group, in order. A file that was cut short may leave one open."""
        quoted = (f"{self._opener(quote)}({self._inside(quote)}){quote.sign}?" for quote in self.quotes)
        body = rf"|{_DOLLAR}(?P<body>.*?)\$(?P=tag)\$" if self.has_bodies else ""
        return re.compile(f"{'|'.join(quoted)}|{self._comment}{body}", re.DOTALL)

    @property
    def _quoted(self) -> str:
        return "|".join(f"{self._opener(quote)}{self._inside(quote)}{quote.sign}" for quote in self.quotes)

    @property
    def _comment(self) -> str:
        return rf"(?:{self.line_comment})[^\n]*+\n|{self.block_comment}.*?\*/"

    @property
    def _simple(self) -> str:
        """A row with a comment or a body in it is left to `statement`."""
        return rf"""[^'"`()#$/-]++|{self._quoted}|-(?!-)|/(?!\*)"""

    @property
    def _brackets(self) -> str:
        """SQLite writes a line end as `replace('a\\nb','\\n',char(10))`, and CR LF with two such calls."""
        pattern = "(?!)"
        for _ in range(3):
            pattern = rf"\((?:{self._simple}|{pattern})*+\)"
        return pattern

    def _opener(self, quote: Quote) -> str:
        return quote.condition + quote.sign

    def _inside(self, quote: Quote) -> str:
        sign = quote.sign
        if not quote.has_backslashes:
            return f"(?:[^{sign}]++|{sign}{sign})*+"
        second_half = r"|(?<=[^\x00-\x7f])\\" if self.has_pairs else ""
        return rf"(?:[^{sign}\\]++{second_half}|\\.|{sign}{sign})*+"
