"""Keeps a file's keys, references and declared character sets true of repairs that the user has chosen."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.fields.clashes import clashing_keys
from mojiscope.engine.fields.references import with_references
from mojiscope.engine.fields.relabelling import obstacle_to_labels
from mojiscope.engine.formats.syntax import Group, Label, Page, Role
from mojiscope.engine.text.checkpoints import pages_of
from mojiscope.engine.text.layout import Layout
from mojiscope.engine.text.lifting import made, with_edits
from mojiscope.engine.text.source import Progress, Source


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
        groups = dict.fromkeys(field.group for page in self._pages(layout) for field in syntax.fields(page))
        declared = {group.labels[0] for group in groups if group.role is Role.LABEL}
        texts = [group for group in groups if group.role is Role.TEXT]
        layout = replace(layout, kept=frozenset(), shared=frozenset(), leaders=frozenset())
        layout = with_references(source, layout, texts, progress)
        layout = replace(layout, kept=layout.kept | clashing_keys(source, layout, texts, progress))
        false = declared.intersection(self._false_labels(layout)) if declared else set()
        layout = replace(layout, false_labels=frozenset(false))
        obstacle = obstacle_to_labels(
            source, layout, texts, lambda *value: self._repaired(layout, [value])[0], progress
        )
        return Refitted(layout, syntax.remarks(declared, false), obstacle)

    def _pages(self, layout: Layout) -> Iterator[Page]:
        return (page for _, page in pages_of(self.source, layout.syntax, layout.encoding, self.progress))

    def _repaired(self, layout: Layout, values: list[tuple[Group, str]]) -> list[str]:
        return [
            with_edits(text, edits if self.all_doubtful else made(edits))
            for (_, text), edits in zip(values, layout.edits_of(values), strict=True)
        ]

    def _false_labels(self, layout: Layout) -> Iterator[Label]:
        for page in self._pages(layout):
            values = [
                (value.group, value.text) for value in layout.values(page) if value.group.role is Role.TEXT
            ]
            by_labels = defaultdict(list)
            for (group, before), after in zip(values, self._repaired(layout, values), strict=True):
                if group.labels and not after.isascii():
                    by_labels[group.labels].append((with_replacements(after, "?"), before))
            for labels, pairs in by_labels.items():
                yield from layout.syntax.false_labels(labels, *map("\n".join, zip(*pairs, strict=True)))
