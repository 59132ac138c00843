"""Finds the labels that repairs make false, and tells whether a file would load once they are rewritten."""

from collections.abc import Callable, Iterator
from functools import partial

from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.fields.clashes import scopes_with_twins
from mojiscope.engine.formats.syntax import Group, Label, Relabelling, Syntax
from mojiscope.engine.text.layout import Layout, RepairedValues
from mojiscope.engine.text.source import Progress, Source


def false_labels_in(repaired: RepairedValues, syntax: Syntax) -> Iterator[Label]:
    for labels, (before, text) in repaired.by_labels().items():
        if not text.isascii():
            yield from syntax.false_labels(labels, with_replacements(text, "?"), before)


def obstacle_to_labels(
    source: Source,
    layout: Layout,
    groups: list[Group],
    repaired: Callable[[Group, str], str],
    progress: Progress,
) -> str | None:
    charsets = {label.charset for label in layout.false_labels if not label.is_connection}
    if not charsets:
        return None
    twins = partial(scopes_with_twins, source, layout, groups, progress)
    relabelling = Relabelling(charsets, repaired, twins)
    return next(iter(layout.syntax.obstacles(layout.pages(source, progress), relabelling)), None)
