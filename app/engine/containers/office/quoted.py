"""What became of the texts of cells, so that a formula or a filter that quotes one can follow it."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import accumulate

_FOREIGN = re.compile(r"[^\x00-\x7f]+")
_BETWEEN_SIGNS = re.compile(r"[^,*?<>=]+")


def folded(text: str) -> str:
    """In lower case, as formulas compare texts and names, and as long as before."""
    return text.replace("İ", "I").lower()


def pieces_of(text: str) -> list[str]:
    """The items of a list, or what stands between the signs of a pattern or a condition."""
    return _BETWEEN_SIGNS.findall(text)


class CellTexts:
    """A quoted text follows the cells only if they all went the same way."""

    def __init__(self) -> None:
        self.outcomes: dict[str, str] = {}
        self.split: set[str] = set()
        """Those whose cells went different ways."""
        self._pieces: dict[str, str] = {}

    def note(self, old: str, new: str) -> None:
        if self.outcomes.setdefault(old, new) != new:
            self.outcomes[old] = old
            self.split.add(old)

    def whole(self, text: str) -> str:
        return self.outcomes.get(text, text)

    def merged(self, items: Collection[str]) -> list[str]:
        """The items of a pivot table whose repair would be another's. Only one may be hidden."""
        taken = Counter(new for _, new in {(folded(old), folded(self.whole(old))) for old in items})
        return [old for old in items if self.whole(old) != old and taken[folded(self.whole(old))] > 1]

    def quoted(self, text: str) -> str:
        """It may be a list, as of a cell's choices, or a pattern or a condition that cells are tested by."""
        return self.outcomes.get(text) or _BETWEEN_SIGNS.sub(lambda piece: self._piece(piece[0]), text)

    def adopt(self, repairs: Mapping[str, str], fixed: Collection[str]) -> None:
        """Takes on the repairs of quoted texts that no cell holds, where no comparison would change.

        Those in `fixed` must stay, and so must any text that shares a piece with one.
        """
        pairs: dict[str, str] = {}
        for old, new in repairs.items():
            olds, news = pieces_of(old), pieces_of(new)
            is_alike = _BETWEEN_SIGNS.sub("", old) == _BETWEEN_SIGNS.sub("", new) and len(olds) == len(news)
            for before, after in zip(olds, news if is_alike and old not in fixed else olds, strict=True):
                if pairs.setdefault(before, after) != after:
                    pairs[before] = before
        staying = {folded(old) for old, new in pairs.items() if old == new and not old.isascii()}
        taken = folded("\0".join([*self.outcomes.values(), *staying]))
        for old, new in pairs.items():
            is_free = old != new and folded(old) not in taken and folded(new) not in taken
            if is_free and not any(self._holders(old)):
                self._pieces[old] = new

    @cached_property
    def _index(self) -> tuple[str, list[int], list[str]]:
        """All the old texts in one, where each starts, and each by itself."""
        olds = list(self.outcomes)
        return folded("\0".join(olds)), [0, *accumulate(len(old) + 1 for old in olds)], olds

    def _holders(self, piece: str) -> Iterator[tuple[str, str]]:
        """Each text that has this in any letter case, and its own spelling of it."""
        (everything, starts, olds), wanted = self._index, folded(piece)
        may_be_part = len("".join(_FOREIGN.findall(piece))) > 1  # one sign fits by chance
        place = everything.find(wanted)
        while place >= 0:
            at = bisect_right(starts, place) - 1
            if may_be_part or len(olds[at]) == len(piece):
                yield olds[at], olds[at][place - starts[at] :][: len(piece)]
            place = everything.find(wanted, starts[at + 1])

    def _piece(self, old: str) -> str:
        if old in self.outcomes or old.isascii():
            return self.whole(old)
        if old not in self._pieces:
            holders, new = list(self._holders(old)), old
            if holders:
                text, spelling = min(holders, key=lambda holder: holder[1] != old)
                repair = _as_in(spelling, text, self.outcomes[text])
                if repair != spelling:
                    new = repair if spelling == old else _in_case_of(old, repair)
            is_in_all = all(folded(new) in folded(self.outcomes[text]) for text, _ in holders)
            self._pieces[old] = new if is_in_all else old
        return self._pieces[old]


def _as_in(piece: str, old: str, new: str) -> str:
    """What became of a piece of `old`. A misreading of UTF-8 tells where each letter was."""
    if piece == old:
        return new
    start = old.index(piece)
    sizes = [0, *accumulate(len(letter.encode(errors="replace")) for letter in new)]
    if sizes[-1] == len(old):
        ends = (start, start + len(piece))
        return new[slice(*map(sizes.index, ends))] if {*ends} <= {*sizes} else piece
    if len(new) == len(old):
        return new[start : start + len(piece)]
    runs = dict(zip(_FOREIGN.findall(old), _FOREIGN.findall(new), strict=False))
    return _FOREIGN.sub(lambda run: runs.get(run[0], run[0]), piece)


def _in_case_of(old: str, repair: str) -> str:
    """Its ASCII letters stay as they are, for the functions that mind their case."""
    runs = iter(_FOREIGN.findall(repair))
    new = _FOREIGN.sub(lambda run: next(runs, run[0]), old)
    return new if folded(new) == folded(repair) else repair
