"""Finds the keys that a repair would merge: in a JSON object, or in a table's unique columns."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from mojiscope.engine.formats.syntax import Group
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
    return frozenset(key for spellings in twins.values() for keys in spellings.values() for key in keys)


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
    return {after: spellings for after, spellings in befores.items() if len(spellings) > 1}


def _keys(
    source: Source, layout: Layout, groups: Collection[Group], progress: Progress
) -> Iterator[tuple[_Compared, tuple[str, ...], list[str]]]:
    """Each as it would be compared, as it is, and those of its values that would change."""
    keys = iter(layout.syntax.keys(partial(layout.pages, source, progress), groups))
    while batch := list(islice(keys, _BATCH)):
        edits = iter(layout.edits_of([value for _, values in batch for value in values]))
        for scope, values in batch:
            found = [(text, next(edits)) for _, text in values]
            repaired = [with_edits(text, own) if own else text for text, own in found]
            after = layout.syntax.as_compared(scope, repaired)
            changed = [text for text, own in found if any(edit.story.is_damage for edit in own)]
            yield (scope, after), tuple(text for text, _ in found), changed
