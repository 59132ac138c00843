"""Finds the keys that a repair would merge: in a JSON object, or in a table's unique columns."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from itertools import islice

import numpy as np

from mojiscope.engine.formats.syntax import Group, Page
from mojiscope.engine.text.checkpoints import pages_of
from mojiscope.engine.text.layout import Layout
from mojiscope.engine.text.lifting import with_edits
from mojiscope.engine.text.source import Progress, Source

_BATCH = 5000
_Compared = tuple[Hashable, Hashable]
"""A scope, and a key in it."""


def clashing_keys(
    source: Source, layout: Layout, groups: Collection[Group], progress: Progress
) -> frozenset[str]:
    twins = _twins(source, layout, groups, progress)
    return frozenset(key for each in twins.values() for keys in each.values() for key in keys)


def scopes_with_twins(
    source: Source, layout: Layout, groups: Collection[Group], progress: Progress
) -> list[Hashable]:
    return list(dict.fromkeys(scope for scope, _ in _twins(source, layout, groups, progress)))


def _twins(
    source: Source, layout: Layout, groups: Collection[Group], progress: Progress
) -> dict[_Compared, dict[tuple[str, ...], list[str]]]:
    """Only a hash of each key is kept, unless two are the same."""
    hashes = array("q", (hash(after) for after, _, _ in _keys(source, layout, groups, progress)))
    ordered = np.frombuffer(hashes, np.int64)
    ordered.sort()
    twins = set(ordered[1:][ordered[1:] == ordered[:-1]].tolist())
    befores: dict[_Compared, dict[tuple[str, ...], list[str]]] = defaultdict(dict)
    for after, before, changed in _keys(source, layout, groups, progress) if twins else ():
        if hash(after) in twins:
            befores[after][before] = changed
    return {after: each for after, each in befores.items() if len(each) > 1}


def _keys(
    source: Source, layout: Layout, groups: Collection[Group], progress: Progress
) -> Iterator[tuple[_Compared, tuple[str, ...], list[str]]]:
    """Each as it would be compared, as it is, and those of its values that would change."""

    def pages() -> Iterator[Page]:
        return (page for _, page in pages_of(source, layout.syntax, layout.encoding, progress))

    keys = iter(layout.syntax.keys(pages, groups))
    while batch := list(islice(keys, _BATCH)):
        edits = iter(layout.edits_of([value for _, values in batch for value in values]))
        for scope, values in batch:
            found = [(text, next(edits)) for _, text in values]
            after = layout.syntax.as_compared(
                scope, [with_edits(text, each) if each else text for text, each in found]
            )
            changed = [text for text, each in found if any(edit.story.is_damage for edit in each)]
            yield (scope, after), tuple(text for text, _ in found), changed
