"""Repairs a page of a table one column at a time, which is much quicker than one cell at a time."""

from collections.abc import Mapping
from operator import itemgetter

import numpy as np

from mojiscope.engine.model.tables import Indices, where
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.repaired import Repaired
from mojiscope.engine.repair.repairer import Repairer


def repaired_by_columns(
    text: str, columns: Indices, repairers: Mapping[int, Repairer | None], default: Repairer | None
) -> Repaired:
    """`columns` has each character's column, or -1 between cells. A repairer gets its cells one to a line."""
    by_column = [repairers.get(column, default) for column in range(columns.max(initial=-1) + 1)]
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").copy()
    codes[columns < 0], edits = ord("\n"), list[Edit]()
    for repairer in {id(each): each for each in by_column if each}.values():
        is_own = np.array([*(each is repairer for each in by_column), False])[columns]
        places = where(is_own | np.r_[False, is_own[:-1]])
        own = repairer.repair(codes[places].tobytes().decode("utf-32-le", "surrogatepass")).edits
        starts = places[[edit.start for edit in own]].tolist()
        edits += [
            Edit(start, start + edit.end - edit.start, *edit[2:])
            for start, edit in zip(starts, own, strict=True)
        ]
    return Repaired(text, sorted(edits, key=itemgetter(0)))
