"""Finds the `|` that a cut character has swallowed in a table.

A field that is cut to a number of bytes can end in half a character. In Shift_JIS, GBK and Big5 that half
and a `|` make a valid character, so only the shape of the table shows what happened.
"""

from collections.abc import Callable
from itertools import accumulate, combinations, pairwise

Decode = Callable[[bytes], str]

_LONGEST_ROW = 2048
"""Longer ones may reach the decoder in pieces."""
_MOST_CANDIDATES = 8


def swallowed_separators(data: bytes, text: str, decode: Decode) -> list[int]:
    """Their places in `data`, which decoded as `text`. None unless they make a whole table regular."""
    if "|" not in text or data.count(b"|") == text.count("|"):
        return []
    rows, counts = data.split(b"\n"), [line.count("|") for line in text.split("\n")]
    wanted = max(counts)
    if counts.count(wanted) < 2 or max(map(len, rows)) > _LONGEST_ROW:
        return []
    # Where rows have several separators, a line with none is a title or a footer.
    short = [at for at, count in enumerate(counts) if count < wanted and (count or wanted == 1)]
    short = [at for at in short if rows[at].strip()]
    if not short or any(not wanted <= rows[at].count(b"|") <= counts[at] + _MOST_CANDIDATES for at in short):
        return []
    from statistics import median  # slow to import, and few files come this far

    whole = [row for row, count in zip(rows, counts, strict=True) if count == wanted][:50]
    widths = [_widths(row, _separators(row, decode)[0]) for row in whole]
    usual = [median(column) for column in zip(*widths, strict=True)]
    starts = [0, *accumulate(len(row) + 1 for row in rows)]
    cuts = [[starts[at] + place for place in _cuts(rows[at], usual, decode)] for at in short]
    return [place for row in cuts for place in row] if all(cuts) else []


def _cuts(row: bytes, usual: list[float], decode: Decode) -> tuple[int, ...]:
    """Those that give the columns their most usual widths. A field that was cut is not a short one."""
    plain, hidden = _separators(row, decode)
    misfits = {}
    for cuts in combinations(hidden, len(usual) - 1 - len(plain)):
        places = sorted([*plain, *cuts])
        excess = [width - other for width, other in zip(_widths(row, places), usual, strict=True)]
        if all(excess[places.index(cut)] >= -1 for cut in cuts):
            misfits[cuts] = sum(map(abs, excess))
    return min(misfits, key=misfits.__getitem__, default=())


def _separators(row: bytes, decode: Decode) -> tuple[list[int], list[int]]:
    """The places of the bytes `|` that stand alone, and of those that end a character."""
    plain: list[int] = []
    hidden: list[int] = []
    place = -1
    for field in row.split(b"|")[:-1]:
        place += len(field) + 1
        (plain if decode(field + b"|").endswith("|") else hidden).append(place)
    return plain, hidden


def _widths(row: bytes, separators: list[int]) -> list[int]:
    return [end - start - 1 for start, end in pairwise([-1, *separators, len(row)])]
