"""Reads a dump's copy back, for what a server would take in with no error and store wrongly."""

import re
from collections.abc import Hashable, Iterable, Iterator

from mojiscope.engine.charsets.encoding import Encoding, with_replacements
from mojiscope.engine.formats.data.mysql_session import BE_STRICT, LENIENCIES
from mojiscope.engine.formats.data.sql import Sql, value_of
from mojiscope.engine.formats.data.sql_schema import Column, Schema, column_of
from mojiscope.engine.formats.escapes import Bare
from mojiscope.engine.formats.serialized import false_lengths, has_counted_strings
from mojiscope.engine.formats.syntax import Group, Page, Role
from mojiscope.engine.messages import formats as say
from mojiscope.engine.output.readers import Contents, Reader, line_at
from mojiscope.engine.output.table_checks import TableChecks
from mojiscope.engine.text.layout import Layout

_NO_SIGN = re.compile(r"[^'(),;\t]+")
_LONGEST_SHOWN = 60


class DumpReader(Reader):
    """A value's shape is the punctuation before it, with the very bytes of any binary value there."""

    def read(self, page: Page) -> Contents:
        page = page._replace(text=page.text.replace(BE_STRICT, ""))
        text, done = page.text, 0
        fields, shapes, before = [], list[Hashable](), ""
        for field in self.syntax.with_all_fields.fields(page):
            is_a_word = field.group.is_loose and field.escapings and isinstance(field.escapings[-1], Bare)
            if field.group.role is Role.LABEL or is_a_word:  # which is no field once it is all ASCII
                continue
            before, done = before + _NO_SIGN.sub("", text[done : field.start]), field.end
            if field.group.role is Role.BINARY:
                before += text[field.start : field.end]
            else:
                fields.append(field)
                shapes.append(before)
                before = ""
        return Contents(
            [value_of(text, field) for field in fields],
            [*shapes, before + _NO_SIGN.sub("", text[done:])],
            [field.group for field in fields],
            lambda index: line_at(text, fields[min(index, len(fields) - 1)].start),
        )


class DumpCheck:
    """Repairs are made so that they pass it. The user's own choices and text may not."""

    def __init__(self, syntax: Sql, layout: Layout, target: Encoding, pages: Iterable[Page]) -> None:
        self._syntax, self._layout, self._target = syntax, layout, target
        self._members: dict[Column, dict[str, str]] = {}
        """Of each enum or set: what each member has become."""
        self._checks = TableChecks(syntax, layout, pages)
        self._has_new_members = False
        self._partitions = Schema()

    def minds(self, unchanged: Page) -> bool:
        """Whether values that keep their bytes may be at fault, with new members or under a new label."""
        is_relabelled = bool(self._checks and self._layout.false_labels) and not unchanged.text.isascii()
        return self._has_new_members or is_relabelled

    def note_definitions(self, before: Page, after: Page) -> None:
        pages = [before] if "PARTITION" in before.text else []
        for _, (start, end, state, _) in self._syntax.definitions(pages):
            self._syntax.read_into(self._partitions, Page(before.text[start:end], state))
        found: dict[Column, dict[str, str]] = {}
        pairs = zip(self._syntax.members(before), self._syntax.members(after), strict=False)
        for (group, old), (_, new) in pairs:
            found.setdefault(column_of(group), {})[self._syntax.as_loaded(old, group.labels)] = new
            self._has_new_members |= old != new
        self._members |= found

    def skim(self, before: Page, copy: str) -> tuple[Contents, Contents] | None:
        """For a copy with the same ASCII, whose values lie between the same signs. None if more differs."""
        text, done, place = before.text, 0, 0
        fields, olds, news = [], [], []
        for field in self._syntax.fields(before):
            gap, raw, closer = (
                text[done : field.start],
                text[field.start : field.end],
                text[field.end : field.end + 1],
            )
            if not (copy.startswith(gap, place) and closer.isascii() and closer):
                return None
            start = place + len(gap)
            place = start - 1
            for _ in range(raw.count(closer) + 1):
                place = copy.find(closer, place + 1)
            done = field.end
            if field.group.role is Role.TEXT:
                fields.append(field)
                olds.append(old := value_of(text, field))
                is_same = copy[start:place] == raw
                news.append(old if is_same else value_of(copy, field._replace(start=start, end=place)))
            elif copy[start:place] != raw:
                return None
        if text[done:] != copy[place:]:
            return None
        contents = Contents(
            olds, (), [field.group for field in fields], lambda at: line_at(text, fields[at].start)
        )
        return contents, contents._replace(values=news)

    def faults(self, old: Contents, new: Contents, changed: list[int]) -> Iterator[tuple[int, str]]:
        """Each is the index of a value, and the end of a sentence."""
        for index in range(len(old.values)) if self._members or self._checks else changed:
            group, before, after = old.columns[index], old.values[index], new.values[index]
            assert isinstance(group, Group)
            reason = self._lost_member(group, before, after)
            if not reason and before != after:
                reason = self._lost_letter(group, after) or self._length(before, after)
                reason = reason or self._other_partition(group, before, after)
            if not reason and (check := self._checks.in_doubt(group, before, after)):
                reason = say.MAY_FAIL_A_CHECK(check=check)
            if reason:
                yield index, reason

    def _other_partition(self, group: Group, before: str, after: str) -> str | None:
        """Only the server can tell a value's hash, or its place in a collation."""
        is_key = self._partitions.parents and self._partitions.chooses_partition(column_of(group))
        return (
            say.OTHER_PARTITION()
            if is_key and self._syntax.as_loaded(before, group.labels) != after
            else None
        )

    def _lost_member(self, group: Group, before: str, after: str) -> str | None:
        members = self._members.get(column_of(group))
        if (
            members
            and self._syntax.as_loaded(before, group.labels) in members
            and after not in members.values()
        ):
            return say.NO_LONGER_A_MEMBER(value=with_replacements(after[:_LONGEST_SHOWN]))
        return None

    def _lost_letter(self, group: Group, after: str) -> str | None:
        labels = tuple(label for label in group.labels if label not in LENIENCIES)
        if after.isascii() or self._layout.false_labels.issuperset(labels):
            return None
        text = with_replacements(after, "?")
        false = set(self._syntax.false_labels(labels, text, text)) - self._layout.false_labels
        return say.NOT_IN_ITS_CHARSET(charset=min(false).charset) if false else None

    def _length(self, before: str, after: str) -> str | None:
        if not has_counted_strings(after) or not (false := false_lengths(after, self._target)):
            return None
        return say.FALSE_LENGTH() if false > false_lengths(before, self._layout.encoding) else None
