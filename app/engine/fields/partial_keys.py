"""Unique keys on a part of a value, such as `split_part(email, '@', 1)`, which only the server can work out.

Two such parts can become the same only where a repair makes a word the same as another row's.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator

from mojiscope.engine.formats.data.sql import loosely
from mojiscope.engine.formats.data.sql_schema import Column, column_of
from mojiscope.engine.formats.syntax import Page, Role
from mojiscope.engine.text.layout import Layout
from mojiscope.engine.text.lifting import made, with_edits

_WORD = re.compile(r"(?:[A-Za-z0-9]|[^\x00-\x7f])+")
_Word = tuple[Column, str]


def values_that_may_clash(
    layout: Layout, pages: Callable[[], Iterable[Page]], columns: Collection[Column]
) -> frozenset[str]:
    spellings: dict[_Word, set[str]] = defaultdict(set)
    for _, word, before in _words(layout, pages() if columns else (), columns):
        spellings[word].add(before)
    twins = {word for word, befores in spellings.items() if len(befores) > 1}
    words = _words(layout, pages() if twins else (), columns)
    return frozenset(value for value, word, before in words if before and word in twins)


def _words(
    layout: Layout, pages: Iterable[Page], columns: Collection[Column]
) -> Iterator[tuple[str, _Word, str]]:
    """Each after its value: as it would be compared, and then its garbled spelling if it has one."""
    for page in pages:
        values = [
            (value.group, value.text)
            for value in layout.values(page)
            if value.group.role is Role.TEXT and column_of(value.group) in columns
        ]
        for (group, text), edits in zip(values, layout.edits_of(values), strict=True):
            repaired = with_edits(text, made(edits))
            is_damaged = any(edit.story.is_damage for edit in made(edits))
            olds, news = _WORD.findall(text), _WORD.findall(repaired)
            for old, new in zip(olds if len(olds) == len(news) else [text] * len(news), news, strict=True):
                if not new.isascii():
                    garbled = old.lower() if is_damaged and old != new else ""
                    yield text, (column_of(group), loosely(new)), garbled
