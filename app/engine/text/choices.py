"""Where the user departs from a reading, and the edits that come of it."""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.messages import stories as say
from mojiscope.engine.repair.edits import Edit, replaced
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import LOST_LETTERS, Story
from mojiscope.engine.text.layout import LaidOut
from mojiscope.engine.text.lifting import made, with_edits
from mojiscope.engine.text.own_text import OwnText
from mojiscope.engine.text.pieces import Pair, Patch, pairs_of, pieces_of
from mojiscope.engine.text.source import Span

BY_HAND, REPLACED = Story(told_as=say.BY_HAND), Story(told_as=say.REPLACED)


class HandEdit(NamedTuple):
    """The text that was typed over these bytes. Inside one value, its format escapes what needs it."""

    start: int
    end: int
    text: str


class Replacement(NamedTuple):
    """In all the repaired values, or all the text of a file that has none, in exactly this letter case."""

    old: str
    new: str

    @property
    def pattern(self) -> re.Pattern[str]:
        return shown_as(self.old)


def shown_as(text: str, flags: int = 0) -> re.Pattern[str]:
    """Finds what looks like this text: an undecodable byte is shown as U+FFFD."""
    return re.compile(re.escape(text).replace("\ufffd", "[\ufffd\ud800-\udfff]"), flags)


@dataclass(frozen=True)
class Choices:
    """The narrower choice wins: a hand edit, then a place, then a group, then `all_doubtful`."""

    places: Mapping[int, bool] = field(default_factory=dict)
    """For single changes, by their first byte: whether each is wanted."""
    groups: Mapping[Pair, bool] = field(default_factory=dict)
    all_doubtful: bool = False
    """It takes no guess at a lost letter."""
    hand_edits: tuple[HandEdit, ...] = ()
    """In order, and apart."""
    replacements: tuple[Replacement, ...] = ()
    """Made last and in turn, but never inside a hand edit."""

    def __bool__(self) -> bool:
        return self._has_rules or bool(self.places or self.hand_edits)

    @property
    def has_own_text(self) -> bool:
        return bool(self.hand_edits or self.replacements)

    def bear_on(self, span: Span) -> bool:
        return self._has_rules or self._has_places_in(span)

    def wants(self, change: Edit) -> bool:
        """For a change that has its place in bytes: whether any of it is made."""
        return any(self.wanted_pieces(change))

    def wanted_pieces(self, change: Edit) -> set[bool]:
        """Both True and False, if only a part of it is made."""
        return {edit.applied for edit in self._decided(change, self.places.get(change.start))}

    def edits(
        self,
        plain: str,
        proposed: Sequence[Edit],
        span: Span,
        offsets: Callable[[], Sequence[int]],
        repairer: Repairer | None = None,
    ) -> list[Edit]:
        """`plain` is the text of the bytes in `span`. `offsets` places its characters, which takes time."""
        places = offsets() if self._has_places_in(span) else ()
        edits = [
            each
            for edit in proposed
            for each in self._decided(edit, self.places.get(places[edit.start]) if places else None)
        ]
        own = OwnText(repairer.layout, repairer.states[0]) if isinstance(repairer, LaidOut) else None
        if typed := [_typed(edit, plain, places) for edit in self.hand_edits_in(span)]:
            edits = _overlaid(edits, _through_the_format(plain, edits, typed, own) if own else typed)
        for replacement in self.replacements:
            edits = _overlaid(edits, _replacing(_Shown(plain, made(edits)), replacement, own))
        return edits

    def hand_edits_in(self, span: Span) -> tuple[HandEdit, ...]:
        first = bisect_right(self.hand_edits, span[0], key=lambda each: each.end)
        return self.hand_edits[first : bisect_left(self.hand_edits, span[1], key=lambda each: each.start)]

    @property
    def _has_rules(self) -> bool:
        return bool(self.groups or self.all_doubtful or self.replacements)

    @cached_property
    def _ordered_places(self) -> list[int]:
        return sorted(self.places)

    def _has_places_in(self, span: Span) -> bool:
        first, last = (bisect_left(self._ordered_places, place) for place in span)
        return first < last or bool(self.hand_edits_in(span))

    def _decided(self, edit: Edit, chosen: bool | None) -> list[Edit]:
        usual = edit.applied or (self.all_doubtful and edit.story != LOST_LETTERS)
        if chosen is not None or not self.groups:
            wanted = [usual if chosen is None else chosen]
        else:
            wanted = [self.groups.get(_as_shown(pair), usual) for _, pair in pairs_of(edit)] or [usual]
        if len(set(wanted)) == 1:
            return [edit if edit.applied == wanted[0] else edit._replace(applied=wanted[0])]
        return [
            piece._replace(applied=is_made) for piece, is_made in zip(pieces_of(edit), wanted, strict=True)
        ]


NO_CHOICES = Choices()


def _as_shown(pair: Pair) -> Pair:
    return with_replacements(pair[0]), with_replacements(pair[1])


def _typed(edit: HandEdit, plain: str, places: Sequence[int]) -> Edit:
    """One that began on an earlier page has had its text put there."""
    start, end = (bisect_left(places, place, hi=len(plain)) for place in (edit.start, edit.end))
    return Edit(
        start, end, plain[start:end], edit.text if edit.start >= places[0] else "", BY_HAND, 1.0, True
    )


def _overlaid(edits: list[Edit], over: list[Edit]) -> list[Edit]:
    """With `over` in place of whatever it overlaps."""
    ends = [edit.end for edit in over]

    def is_clear(edit: Edit) -> bool:
        at = bisect_right(ends, edit.start)
        return at == len(over) or over[at].start >= edit.end

    return sorted([*filter(is_clear, edits), *over], key=lambda each: each.start) if over else edits


class _Shown:
    """The text that some edits give, and the way back from it."""

    def __init__(self, plain: str, edits: list[Edit]) -> None:
        self._plain, self._edits, self.text = plain, edits, with_edits(plain, edits)
        self._growth = [0, *accumulate(len(edit.after) - edit.end + edit.start for edit in edits)]
        self._starts = [edit.start + grown for edit, grown in zip(edits, self._growth, strict=False)]
        self._ends = [edit.end + grown for edit, grown in zip(edits, self._growth[1:], strict=True)]

    def place_of(self, place: int) -> int:
        """For one in the plain text that is inside no edit."""
        return place + self._growth[bisect_right(self._edits, place, key=lambda edit: edit.end)]

    def touches(self, patch: Patch, story: Story) -> bool:
        return any(edit.story == story for edit in self._edits[slice(*self._touched(patch))])

    def edits_for(self, patches: list[Patch], story: Story) -> list[Edit]:
        """Edits of the plain text, each of which takes in those that its patches touch."""
        runs: list[tuple[int, int, list[Patch]]] = []
        for patch in patches:
            first, last = self._touched(patch)
            if runs and first < runs[-1][1]:
                first, _, own = runs.pop()
            else:
                own = []
            own.append(patch)
            runs.append((first, last, own))
        edits = []
        for first, last, own in runs:
            start, end = (
                min([own[0][0], *self._starts[first:last]]),
                max([own[-1][1], *self._ends[first:last]]),
            )
            after = replaced(self.text[start:end], ((at - start, to - start, new) for at, to, new in own))
            start, end = start - self._growth[first], end - self._growth[last]
            edits.append(Edit(start, end, self._plain[start:end], after, story, 1.0, True))
        return edits

    def _touched(self, patch: Patch) -> tuple[int, int]:
        return bisect_right(self._ends, patch[0]), bisect_left(self._starts, patch[1])


def _replacing(shown: _Shown, replacement: Replacement, own: OwnText | None) -> list[Edit]:
    pattern, new = replacement.pattern, replacement.new
    if own:
        patches = own.replacing(shown.text, pattern, new)
    else:
        patches = [(*found.span(), new) for found in pattern.finditer(shown.text)]
    return shown.edits_for([patch for patch in patches if not shown.touches(patch, BY_HAND)], REPLACED)


def _through_the_format(plain: str, edits: list[Edit], typed: list[Edit], own: OwnText) -> list[Edit]:
    """The user typed over the repaired text, whose escapes and lengths are the ones to keep true."""

    def stays(edit: Edit) -> bool:
        over = typed[min(bisect_right(typed, edit.start, key=lambda hand: hand.end), len(typed) - 1)]
        is_apart = edit.end <= over.start or over.end <= edit.start
        return is_apart or (over.start <= edit.start and edit.end <= over.end and bool(edit.after))

    shown = _Shown(plain, [edit for edit in made(edits) if stays(edit)])
    patches = [(shown.place_of(hand.start), shown.place_of(hand.end), hand.after) for hand in typed]
    return shown.edits_for(_widened(own.typed(shown.text, patches), patches, shown.text), BY_HAND)


def _widened(patches: list[Patch], typed: list[Patch], text: str) -> list[Patch]:
    """They do the same, and cover all that was typed over."""
    spans: list[Span] = []
    for start, end, _ in sorted([*patches, *typed]):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    waiting, widened = deque(patches), []
    for start, end in spans:
        inside = []
        while waiting and waiting[0][0] <= end:
            at, to, new = waiting.popleft()
            inside.append((at - start, to - start, new))
        widened.append((start, end, replaced(text[start:end], inside)))
    return widened
