"""Gathers the vocabulary of each of a file's columns, in one pass and in bounded memory."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from mojiscope.engine.detect.vocabulary import Vocabulary
from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.formats.syntax import LOOSE, SHOWN, Group, Label, NotParsedError, Page, Role
from mojiscope.engine.messages import formats as say
from mojiscope.engine.repair.examples import is_example
from mojiscope.engine.repair.steps import USUAL_STEP
from mojiscope.engine.substitution.noticing import unreadable_lines
from mojiscope.engine.text.by_columns import may_nest
from mojiscope.engine.text.checkpoints import pages_of
from mojiscope.engine.text.layout import Layout
from mojiscope.engine.text.source import BLOCK, Progress, Source
from mojiscope.engine.text.values import Value

_MOST_GROUPS, _MOST_COLUMNS, _A_COLUMN, _MOST_EXAMPLES = 5000, 40, 3, 200
_WITH_ASCII = 1 << 15
_SOUND_ESCAPE = re.compile(r"[^\x00-\x7f]\\\\[^\x00-\x7f]")


@dataclass
class Gathered:
    groups: dict[Group, Vocabulary] = field(default_factory=dict)
    labels: Counter[Label] = field(default_factory=Counter)
    """How often each is declared."""
    has_binary: bool = False
    """Outside ASCII."""
    has_serialized: bool = False
    has_ascii: bool = False
    _waiting: defaultdict[Group, list[str]] = field(default_factory=lambda: defaultdict(list))
    _examples_tried: int = 0

    @classmethod
    def of(
        cls,
        source: Source,
        layout: Layout,
        is_wanted: Callable[[Group], bool],
        with_ascii: bool,
        progress: Progress,
    ) -> "Gathered":
        """A group that `is_wanted` is kept apart however many there are.

        `with_ascii` takes the plain values of the first pages too, in which a table may be sought.
        """
        found, contradiction, done = cls(has_ascii=with_ascii), layout.syntax.contradiction, 0
        whole = replace(layout, syntax=layout.syntax.with_all_fields)
        for place, page in pages_of(source, layout.syntax, layout.encoding, progress):
            if contradiction and "\\" in page.text and contradiction.search(page.text):
                raise NotParsedError(say.BAD_ESCAPES(), is_text=not _SOUND_ESCAPE.search(page.text))
            own = whole if with_ascii and place < _WITH_ASCII else layout
            if isinstance(own.syntax, Delimited) and _has_plain_cells(page):
                found._add_cells(page, own.syntax)
            else:
                found._add_values(page, own.values(page))
            if place > done + BLOCK:
                found._file_waiting(is_wanted)
                done = place
        found._file_waiting(is_wanted)
        return found

    def columns(self) -> tuple[dict[Group, Vocabulary], Vocabulary]:
        """The largest groups, each to be judged by itself; and all the others, as one."""
        own = [
            group
            for group, values in self.groups.items()
            if not group.is_loose
            if (values and (group.column >= 0 or len(values) >= _A_COLUMN))
            or (self.has_ascii and unreadable_lines(values.sample))
        ]
        if self.has_ascii and SHOWN in self.groups:
            own.append(SHOWN)
        own = sorted(own, key=lambda group: -self.groups[group].size)[:_MOST_COLUMNS]
        rest = Vocabulary()
        for group in self.groups.keys() - own:
            rest.update(self.groups[group])
        return {group: self.groups[group] for group in own}, rest

    def _add_cells(self, page: Page, table: Delimited) -> None:
        """Many times quicker than taking each value out of its escapes."""
        if not table.skips(page.text):
            rows = csv.reader(io.StringIO(page.text, newline=""), delimiter=table.separator)
            for column, cells in enumerate(zip_longest(*rows, fillvalue="")):
                self._waiting[table.group(column)] += cells

    def _add_values(self, page: Page, values: Iterable[Value]) -> None:
        for value in values:
            group = value.group
            if group.role is Role.LABEL:
                self.labels.update(group.labels)
            elif group.role is Role.BINARY:
                self.has_binary = self.has_binary or not value.text.isascii()
            else:
                self._waiting[group].append(value.text)
                if not value.text.isascii():
                    self.has_serialized = self.has_serialized or value.is_serialized
                    self._note_example(page, value)

    def _note_example(self, page: Page, value: Value) -> None:
        """What stands around a value may show that its damage is meant. In a table's row it does not."""
        is_in_a_row = value.group.column >= 0 or value.group.labels
        if is_in_a_row or self._examples_tried >= _MOST_EXAMPLES:
            return
        if meant := USUAL_STEP.undo(value.text):
            self._examples_tried += 1
            if is_example(page.text, value.start, value.end, meant):
                self.groups.setdefault(value.group, Vocabulary()).examples.add(value.text)

    def _file_waiting(self, is_wanted: Callable[[Group], bool]) -> None:
        for group, values in self._waiting.items():
            has_room = group in self.groups or len(self.groups) < _MOST_GROUPS or is_wanted(group)
            self.groups.setdefault(group if has_room else LOOSE, Vocabulary()).add(values)
        self._waiting.clear()


def _has_plain_cells(page: Page) -> bool:
    return len(page.text) < csv.field_size_limit() and not may_nest(page.text)
