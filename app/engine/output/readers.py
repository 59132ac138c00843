"""Readers for a copy and its original: a library's where there is one, as ours would repeat its mistakes."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from mojiscope.engine.formats.syntax import Group, Page, Role, Syntax

Record = tuple[Hashable, Sequence[str]]
"""Some of a file's structure, which no copy may change, and the values there with their escapes undone."""


class Reader:
    """Reads one file by its own syntax. A subclass uses a library, and joins `READERS`."""

    name: ClassVar[str] = "mojiscope"

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.line = 1
        """That of the last record, in its page."""

    def records(self, page: Page) -> Iterator[Record]:
        """Pages come in order. Raises `ValueError` for one that it cannot read."""
        self.line, done = 1, 0
        for start, end, group, escapings in replace(self.syntax, skips_plain=False).fields(page):
            if escapings and group.role is Role.TEXT:
                value = page.text[start:end]
                for escaping in escapings:
                    value = escaping.unescape(value)
                self.line, done = self.line + page.text.count("\n", done, start), start
                self._group = group
                yield group.column, (value,)

    def pass_over(self, page: Page) -> None:
        """In place of `records`, for a page that is the same in the copy."""

    def group(self, index: int) -> Group:
        """That of this value of the last record."""
        return self._group


READERS: dict[type[Syntax], type[Reader]] = {}
