"""Repairs a page of a table one column at a time, which is much quicker than one cell at a time."""

import re
from collections.abc import Mapping
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.model.tables import code_points, where
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.repaired import Repaired
from mojiscope.engine.repair.repairer import Repairer

_NESTING = {
    sign: re.compile(pattern)
    for sign, pattern in {"&": r"&(?:amp;)*+[#\w]", "%": "%[cC]3", ":": r':"(?<=\d:")', "=": r"=\?"}.items()
}
"""Each with a sign that is found far sooner than it is."""


def may_nest(text: str) -> bool:
    """Whether a cell may have escapes, lengths or keys of its own, and so must be opened by itself."""
    has_keys = "{" in text and '":' in text
    return (
        has_keys or "\\" in text or any(sign in text and own.search(text) for sign, own in _NESTING.items())
    )


def columns_in(text: str, table: Delimited) -> NDArray[np.int32] | None:
    """Each character's column, or -1 between cells. None if a quote stands inside a bare cell."""
    codes = code_points(f"\n{text}\n")
    is_quote, is_separator = codes == ord('"'), codes == ord(table.separator)
    is_line_end = (codes == ord("\n")) | (codes == ord("\r"))
    is_edge, quotes = is_quote | is_separator | is_line_end, where(is_quote)
    opening, closing = quotes[::2], quotes[1::2]
    if table.has_backslashes or len(quotes) % 2 or not is_edge[np.r_[opening - 1, closing + 1]].all():
        return None
    ends = where(is_separator | is_line_end)
    ends = ends[quotes.searchsorted(ends) % 2 == 0]
    passed = np.cumsum(is_separator[ends])
    by_cell = passed - np.maximum.accumulate(passed * is_line_end[ends])
    columns: NDArray[np.int32] = by_cell.astype(np.int32).repeat(np.diff(ends, append=len(codes)))
    columns[np.r_[ends, opening[~is_quote[opening - 1]], closing[~is_quote[closing + 1]]]] = -1
    return columns[1:-1]


def repaired_by_columns(
    text: str, columns: NDArray[np.int32], repairers: Mapping[int, Repairer | None], default: Repairer | None
) -> Repaired:
    """Each repairer gets its cells one to a line."""
    by_column = [repairers.get(column, default) for column in range(columns.max(initial=-1) + 1)]
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").copy()
    codes[columns < 0], edits = ord("\n"), list[Edit]()
    for repairer in {id(each): each for each in by_column if each}.values():
        is_own = np.array([*(each is repairer for each in by_column), False]).take(columns)
        places = where(is_own | np.r_[False, is_own[:-1]])
        own = repairer.repair(codes.take(places).tobytes().decode("utf-32-le", "surrogatepass")).edits
        starts = places[[edit.start for edit in own]].tolist()
        edits += [
            Edit(start, start + edit.end - edit.start, *edit[2:])
            for start, edit in zip(starts, own, strict=True)
        ]
    return Repaired(text, sorted(edits, key=itemgetter(0)))
