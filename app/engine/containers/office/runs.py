"""A paragraph is judged whole, since a change of style may cut a word or even a garbled letter in two.

Its repair is then shared out among its runs, so that each keeps its style.
"""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from itertools import accumulate, pairwise
from typing import NamedTuple

from mojiscope.engine.containers.office.xml_text import escaped, spelled_like
from mojiscope.engine.text.pieces import shared_start
from mojiscope.engine.text.source import Span

_WORD = re.compile(r"[ \t\n]+|[^ \t\n]+")
_KEEPS_NO_SPACES = re.compile(r"<(?:[wx]:)?(?:t|delText|instrText)\b(?!.*xml:space)")


class Role(Enum):
    PLAIN = auto()
    INSERTED = auto()
    DELETED = auto()
    CONTEXT = auto()
    """It is judged with the paragraph, but belongs to another."""


class Run(NamedTuple):
    start: int
    end: int
    text: str
    opener: str = ""
    closer: str = ""
    role: Role = Role.PLAIN


class Paragraph(NamedTuple):
    runs: list[Run]
    is_body: bool = True
    """False for a text beside the paragraphs that a reader sees: a title, a prompt, a deletion."""
    is_excel: bool = False
    in_attribute: bool = False
    signs: str = ""
    """Those that are syntax here, so that none may come or go."""
    font: str = ""
    """The legacy font that it is all set in, if any."""

    @property
    def text(self) -> str:
        return "".join([run.text for run in self.runs])

    def allows(self, text: str) -> bool:
        return all(text.count(sign) == self.text.count(sign) for sign in self.signs)

    def spans(self, xml: str, text: str) -> Iterator[tuple[int, int, str]]:
        """The changes to its XML that give it this text."""
        if text == self.text:
            return
        tracked = {at for at, run in enumerate(self.runs) if run.role in (Role.INSERTED, Role.DELETED)}
        news = shared_out([run.text for run in self.runs], text, tracked)
        for run, new in zip(self.runs, news, strict=True):
            if new != run.text and run.role is not Role.CONTEXT:
                yield run.start, run.end, self._written(xml, run, new)

    def _written(self, xml: str, run: Run, text: str) -> str:
        opener, raw = run.opener, xml[run.start + len(run.opener) : run.end - len(run.closer)]
        if text != text.strip() and _KEEPS_NO_SPACES.match(opener):
            opener = opener[:-1] + ' xml:space="preserve">'
        if self.is_excel and "_x" in raw:
            return opener + spelled_like(raw, text, self.in_attribute) + run.closer
        return opener + escaped(text, self.is_excel, self.in_attribute) + run.closer


def shared_out(olds: Sequence[str], new: str, favoured: Collection[int] = ()) -> list[str]:
    """`new` in as many pieces as `olds`, cut where those were.

    A letter that was cut goes to the first of its pieces, unless the second is one of the `favoured`.
    """
    if len(olds) == 1:
        return [new]
    old = "".join(olds)
    pairs = zip(_WORD.finditer(old), _WORD.finditer(new), strict=True)
    words: Iterator[tuple[Span, Span]] = ((before.span(), after.span()) for before, after in pairs)
    if not old or _count_words(old) != _count_words(new):
        words = iter([((0, len(old)), (0, len(new)))])
    cuts, (before, after), word = [0], next(words), None
    for number, cut in enumerate(accumulate(map(len, olds[:-1])), 1):
        while before[1] <= cut and before[1] < len(old):
            (before, after), word = next(words), None
        place = cut - before[0]
        if place:
            word = word or _Word(old[slice(*before)], new[slice(*after)])
            place = word.same_place(place, rounds_down=number in favoured and number - 1 not in favoured)
        cuts.append(max(cuts[-1], after[0] + place))
    return [new[start:end] for start, end in pairwise([*cuts, len(new)])]


def _count_words(text: str) -> int:
    return sum(1 for _ in _WORD.finditer(text))


class _Word:
    def __init__(self, old: str, new: str) -> None:
        self._growth, self._head = len(new) - len(old), shared_start(old, new)
        tail = shared_start(old[self._head :][::-1], new[self._head :][::-1])
        self._tail_start = len(old) - tail
        self._ends = array(
            "I", accumulate(map(len, map(str.encode, new[self._head : len(new) - tail])), initial=0)
        )

    def same_place(self, place: int, rounds_down: bool) -> int:
        if place <= self._head:
            return place
        if place >= self._tail_start:
            return place + self._growth
        # In between, a letter mostly stands for as many garbled ones as it has bytes.
        size = (place - self._head) * self._ends[-1] / (self._tail_start - self._head)
        return self._head + (
            bisect_right(self._ends, size) - 1 if rounds_down else bisect_left(self._ends, size)
        )
