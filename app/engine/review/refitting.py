"""Keeps a file's keys, references and declared character sets true of repairs that the user has chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from mojiscope.engine.fields.clashes import clashing_keys
from mojiscope.engine.fields.references import with_references
from mojiscope.engine.fields.relabelling import false_labels_in, obstacle_to_labels
from mojiscope.engine.formats.syntax import Group, Label, Role
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.text.layout import Layout, RepairedValues
from mojiscope.engine.text.lifting import made, with_edits
from mojiscope.engine.text.source import Progress, Source
from mojiscope.engine.text.views import edits_of_values


class Refitted(NamedTuple):
    layout: Layout
    remarks: list[str]
    obstacle: str | None


@dataclass
class Refitter:
    source: Source
    all_doubtful: bool
    progress: Progress

    def refitted(self, layout: Layout) -> Refitted:
        source, syntax, progress = self.source, layout.syntax, self.progress
        groups = dict.fromkeys(
            field.group for page in layout.pages(self.source, self.progress) for field in syntax.fields(page)
        )
        declared = {group.labels[0] for group in groups if group.role is Role.LABEL}
        texts = [group for group in groups if group.role is Role.TEXT]
        layout = replace(layout, kept=frozenset(), shared=frozenset(), leaders=frozenset())
        layout = with_references(source, layout, texts, progress)
        layout = replace(layout, kept=layout.kept | clashing_keys(source, layout, texts, progress))
        false = declared.intersection(self._false_labels(layout)) if declared else set()
        layout = replace(layout, false_labels=frozenset(false))
        obstacle = obstacle_to_labels(source, layout, texts, partial(self._repaired, layout), progress)
        return Refitted(layout, syntax.remarks(declared, false), obstacle)

    def _edits_of(self, layout: Layout, values: Sequence[tuple[Group, str]]) -> list[list[Edit]]:
        found = layout.edits_of(values)
        return (
            [[edit._replace(applied=True) for edit in own] for own in found] if self.all_doubtful else found
        )

    def _repaired(self, layout: Layout, group: Group, text: str) -> str:
        return with_edits(text, made(self._edits_of(layout, [(group, text)])[0]))

    def _false_labels(self, layout: Layout) -> Iterator[Label]:
        for page in layout.pages(self.source, self.progress):
            values = [value for value in layout.values(page) if value.group.role is Role.TEXT]
            edits = edits_of_values(values, partial(self._edits_of, layout))
            repaired = RepairedValues(page.text, [], values=list(zip(values, edits, strict=True)))
            yield from false_labels_in(repaired, layout.syntax)
