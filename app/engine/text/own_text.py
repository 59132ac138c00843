"""Puts the user's own text into a page through its format, as a repair goes in: value by value."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from mojiscope.engine.formats.syntax import Field, Page, Role
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.story import AS_IS
from mojiscope.engine.text.layout import Layout
from mojiscope.engine.text.pieces import Patch, narrowed
from mojiscope.engine.text.values import Depth, Value


@dataclass(frozen=True)
class OwnText:
    """For pages that have been repaired."""

    layout: Layout
    state: object

    def typed(self, text: str, patches: Iterable[Patch]) -> list[Patch]:
        """What reaches beyond one value is written as it was typed."""
        fields = list(self._fields(text, between=True))
        by_field, written = defaultdict[Field, list[Patch]](list), []
        for patch in patches:
            start, end, new = patch
            first, last, _ = narrowed(start, text[start:end], new)
            at = bisect_right(fields, first, key=lambda field: field.start) - 1
            if at >= 0 and last <= (field := fields[at]).end:
                head, tail = max(0, field.start - start), max(0, end - field.end)
                by_field[field].append((start + head, end - tail, new[head : len(new) - tail]))
            else:
                written.append(patch)
        for field, own in by_field.items():
            written += self._typed_in(field, text, own)
        return sorted(written)

    def replacing(self, text: str, pattern: re.Pattern[str], new: str) -> list[Patch]:
        """Between a format's values, ASCII is the format's own."""
        between = not (self.layout.syntax.structure and pattern.pattern.isascii())
        written = []
        for field in self._fields(text, between):
            value = self._value(field, text, Depth.JSON)
            if patches := [(*found.span(), new) for found in pattern.finditer(value.text)]:
                written += _written(value, patches)
            elif spans := [found.span() for found in pattern.finditer(text, field.start, field.end)]:
                # The user has named it with its escapes.
                written += self._typed_in(field, text, [(*span, new) for span in spans])
        return written

    def _typed_in(self, field: Field, text: str, patches: list[Patch]) -> list[Patch]:
        # Whoever types over the quotes of JSON inside a value looks after that JSON themselves.
        spans = (narrowed(start, text[start:end], new)[:2] for start, end, new in patches)
        depth = Depth.FORMAT if any('"' in text[start:end] for start, end in spans) else Depth.JSON
        value, raw, inner = self._value(field, text, depth), text[field.start : field.end], []
        for start, end, new in patches:
            if not (meant := value.typed(raw, start - field.start, end - field.start, new)):
                return patches
            inner.append(narrowed(meant[0], value.text[meant[0] : meant[1]], meant[2]))
        return _written(value, inner) or patches

    def _fields(self, text: str, between: bool) -> Iterator[Field]:
        layout, page = replace(self.layout, syntax=self.layout.syntax.with_all_fields), Page(text, self.state)
        fields = layout.fields(page) if between else layout.syntax.fields(page)
        return (field for field in fields if field.group.role is Role.TEXT)

    def _value(self, field: Field, text: str, depth: Depth) -> Value:
        raw = text[field.start : field.end]
        return Value(field.start, raw, field.group, field.escapings, self.layout.recounting, depth)


def _written(value: Value, patches: list[Patch]) -> list[Patch]:
    edits = [Edit(start, end, value.text[start:end], new, AS_IS, 1.0, True) for start, end, new in patches]
    return [(edit.start, edit.end, edit.after) for edit in value.written(edits)[0] if edit.applied]
