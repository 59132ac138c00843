"""Picks the phrases that stories are tried on: some from all over a file, and each that reads badly."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from mojiscope.engine.charsets.separators import FIELD_ENDS, LINE_ENDS, PHRASE_END
from mojiscope.engine.model.tables import Indices, code_points, model, places_of
from mojiscope.engine.propose.doubts import doubts
from mojiscope.engine.repair.misfits import misfits
from mojiscope.engine.repair.steps import SHIFTS

_BEFORE, _AFTER, _SURROUNDINGS = 70, 130, 400
_LONGEST_WORD = 800
"""Each garbling more than doubles a word, and a Chinese sentence is one word."""
_TYPICAL, _FIRST_BATCH, _BATCH = 12, 4, 32
_NEAR = 16
_SEEN_BITS, _WORTH_REMEMBERING = 22, 4096


@dataclass(frozen=True)
class Excerpt:
    text: str
    before: str = field(default="", compare=False)
    after: str = field(default="", compare=False)
    """What surrounds it in the file."""

    @classmethod
    def of(cls, text: str, start: int, end: int) -> "Excerpt":
        return cls(
            text[start:end], text[max(0, start - _SURROUNDINGS) : start], text[end : end + _SURROUNDINGS]
        )

    def padded(self, text: str) -> str:
        """Only the input's own ends may fall inside a word."""
        return " " * bool(self.before) + text + " " * bool(self.after)


def typical_excerpts(text: str) -> list[Excerpt]:
    """Phrases with something outside ASCII, evenly spread."""
    foreign = np.flatnonzero(code_points(text) > 0x7F)
    fields = places_of(LINE_ENDS + FIELD_ENDS, text).searchsorted(foreign) + foreign // (_BEFORE + _AFTER)
    places = foreign[np.flatnonzero(np.diff(fields, prepend=-1))]
    chosen = np.linspace(0, len(places) - 1, min(len(places), _TYPICAL)).astype(np.intp)
    return _excerpts_at(text, places[chosen])


def in_batches(odd: list[Excerpt]) -> list[list[Excerpt]]:
    """Where there are many, the typical ones mostly tell the story, so the first batch is small."""
    edges = [0, *range(_FIRST_BATCH if len(odd) > _TYPICAL else _BATCH, len(odd), _BATCH), len(odd)]
    return [odd[start:end] for start, end in pairwise(edges) if start < end]


class Screen:
    """Finds what reads badly in the chunks of a file. A character that it has seen between the same
    neighbours is passed over, so the work grows with a file's variety, not with its size."""

    def __init__(self, size: int = 1 << _SEEN_BITS) -> None:
        self._bits = min(_SEEN_BITS, size.bit_length() + 8)
        self._seen = np.zeros(1 << self._bits if size > _WORTH_REMEMBERING else 0, dtype=np.bool_)
        self._pending = np.empty(0, dtype=np.intp)
        self._shifts_seen = 0

    def odd_excerpts(
        self,
        text: str,
        plain: Callable[[], str] | None = None,
        new_letters: str = "",
        is_unicode: bool = True,
    ) -> list[Excerpt]:
        """`text` is how the chunk reads, and `plain` gives what the excerpts are cut from, if that differs.
        Any of `new_letters` counts as odd. Text that was in Unicode all along gets the benefit of the doubt.
        """
        runs = [run for step in SHIFTS if "$" in text and "(" in text for run in step.pattern.finditer(text)]
        found = [Excerpt.of(text, *run.span()) for run in runs[: max(0, _TYPICAL - self._shifts_seen)]]
        self._shifts_seen += len(found)
        if text.isascii():
            return found
        find = doubts if is_unicode else misfits
        places = self._new_misfits(text, find) if len(self._seen) else find(text)
        if new_letters:
            places = np.union1d(places, [*map(text.index, new_letters)])
        if not len(places):
            return found
        other = plain() if plain else text
        return found + _excerpts_at(other, _same_places(places, text, other))

    def clear(self) -> None:
        """The last chunk's excerpts have been dealt with."""
        self._seen[self._pending] = True

    def _new_misfits(self, text: str, find: Callable[[str], Indices]) -> Indices:
        tables, codes = model(), code_points(f" {text} ")
        places = np.flatnonzero(codes > 0x7F)
        keys = middle = codes.take(places)
        for neighbours in (codes.take(places - 1), codes.take(places + 1)):
            # A symbol is the same fact beside any letter.
            kinds = np.where(
                tables.script.take(middle), tables.glyph.take(neighbours), tables.shape.take(neighbours)
            )
            keys = (keys + kinds.astype(np.uint32) * np.uint32(0x20011)) * np.uint32(0x9E3779B1)
        keys >>= 32 - self._bits
        new = np.flatnonzero(~self._seen.take(keys))
        self._pending, firsts = np.unique(keys[new], return_index=True)
        if not len(new):
            return new
        news = np.sort(places[new[firsts]]) - 1
        bounds = np.r_[0, places_of(LINE_ENDS + FIELD_ENDS, text) + 1, len(text)]
        fields = np.unique(bounds.searchsorted(news, "right"))
        starts, ends = bounds[fields - 1], bounds[fields]
        odd = find(
            "".join([text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)])
        )
        lengths = (ends - starts).cumsum()
        odd += (ends - lengths)[lengths.searchsorted(odd, "right")]
        return odd[news.searchsorted(odd - 2) < news.searchsorted(odd + _NEAR)]


def _same_places(places: Indices, text: str, other: str) -> Indices:
    """Decoding and repair keep the separators, so counting them leads from one text to the other."""
    ours, theirs = (places_of(LINE_ENDS + FIELD_ENDS, each) for each in (text, other))
    count = min(len(ours), len(theirs))
    near = np.interp(places, np.r_[-1, ours[:count], len(text)], np.r_[-1, theirs[:count], len(other)])
    foreign = np.flatnonzero(code_points(other) > 0x7F)
    if not len(foreign):
        return foreign
    return foreign[np.interp(near, foreign, np.arange(len(foreign))).round().astype(np.intp)]


def _excerpts_at(text: str, places: Indices) -> list[Excerpt]:
    """The phrase at each place. A long one is cut between words, or else only at its end."""
    excerpts, end = [], 0
    for place in places.tolist():
        if place < end:
            continue
        reach = max(0, place - 4096)
        start = max(text.rfind(each, reach, place) for each in LINE_ENDS) + 1 or reach
        start = max([start, *(found.end() for found in PHRASE_END.finditer(text, start, place + 1))])
        start = max(start, text.rfind(" ", start, max(0, place - _BEFORE)) + 1)
        limit = start + _BEFORE + _AFTER
        found = PHRASE_END.search(text, start, start + _LONGEST_WORD)
        end = found.start() if found else min(len(text), start + _LONGEST_WORD)
        if (
            end > limit
            and (
                space := max(
                    text.rfind(" ", place, limit), text.find(" ", limit, end) * (" " not in text[place:limit])
                )
            )
            > 0
        ):
            end = space
        excerpts.append(Excerpt.of(text, start, end))
    return [each for each in dict.fromkeys(excerpts) if not each.text.isascii()]
