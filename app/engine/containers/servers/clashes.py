"""Finds the rows that a unique key would take for the same. Only a hash of each row is kept."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from mojiscope.engine.containers.tables.changes import ChangedRow
from mojiscope.engine.containers.tables.sheet import shown

Parts = Sequence[tuple[int, int | None, Callable[[str], str]]]
"""For each column of a key: its place in the row, how many characters count, and how they are compared."""


def twins(rows: Callable[[], Iterable[ChangedRow]], parts: Parts) -> Iterator[list[ChangedRow]]:
    """A row's old key counts too, since it is there until that row's turn comes."""

    def keyed() -> Iterator[tuple[int, ChangedRow]]:
        for row in rows():
            if all(row.old[at] is not None for at, _, _ in parts):
                keys = {
                    hash(tuple(compared(shown(values[at])[:length]) for at, length, compared in parts))
                    for values in ((row.old, row.values) if row.new else (row.old,))
                }
                yield from ((key, row) for key in keys)

    hashes = np.frombuffer(array("q", (key for key, _ in keyed())), np.int64)
    hashes.sort()
    repeated = set(hashes[1:][hashes[1:] == hashes[:-1]].tolist())
    # Rows that have the same values now are beyond a partial index, and stay so.
    found: dict[int, dict[tuple[object, ...], ChangedRow]] = defaultdict(dict)
    for key, row in keyed() if repeated else ():
        if key in repeated:
            found[key][tuple(row.old[at] for at, _, _ in parts)] = row
    return (list(alike.values()) for alike in found.values() if len(alike) > 1)
