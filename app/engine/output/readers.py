"""What reads a copy and its original for the comparison. This one goes by the file's own syntax."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, ClassVar, NamedTuple

from mojiscope.engine.formats.syntax import Group, Page, Role, Syntax


class Contents(NamedTuple):
    """What a reader finds in a page. The lists have an item for each value."""

    values: Sequence[str]
    """With their escapes undone."""
    shapes: Sequence[Hashable]
    """The structure at each, which no copy may change."""
    columns: Sequence[Hashable]
    """For `Reader.group`."""
    line_of: Callable[[int], int]
    """From 1, in the page."""


class MalformedError(ValueError):
    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(cause)
        self.line = line


class PastLimitError(ValueError):
    """A library cannot read this page, though it may be well-formed."""


class Reader:
    """It reads one file, a page after another. A subclass uses a library, and joins `libraries.READERS`."""

    name: ClassVar[str] = "mojiscope"
    is_stateful: ClassVar[bool] = False
    """Whether it can read nothing after a page that it has missed."""
    can_skim: ClassVar[bool] = False

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax

    def read(self, page: Page) -> Contents:
        """Raises `MalformedError` or `PastLimitError`."""
        syntax = self.syntax.with_all_fields
        fields = [field for field in syntax.fields(page) if field.escapings and field.group.role is Role.TEXT]
        values, shapes = [], []
        for start, end, group, escapings in fields:
            value = page.text[start:end]
            shapes.append((group.column, syntax.shape_of(value)))
            for escaping in escapings:
                value = escaping.unescape(value)
            values.append(value)
        return Contents(
            values,
            shapes,
            [field.group for field in fields],
            lambda index: line_at(page.text, fields[index].start),
        )

    def without_same_rows(self, before: str, after: str) -> tuple[str, str]:
        """Of a page with the same ASCII in the copy. Rows that are the same too may be left empty."""
        return before, after

    def skim(self, page: Page) -> Contents:
        """In place of a slow `read`, for a page with the same ASCII in the copy: enough to count values."""
        raise NotImplementedError

    def changed_texts(self, before: str, after: str) -> list[tuple[str, str]] | None:
        """In place of a slow `read`: each text that differs, as it is read. None if more may differ."""
        return None

    def pass_over(self, page: Page) -> None:
        """In place of `read`, for a page that is the same in the copy."""

    def group(self, column: Any) -> Group:
        found: Group = column
        return found


def line_at(text: str, place: int) -> int:
    return 1 + (text.count("\n", 0, place) or text.count("\r", 0, place))
