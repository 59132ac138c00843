"""Which characters are marked, and how. Each mark has a line style of its own, so none relies on colour."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from enum import Enum, IntFlag
from functools import cache

from PySide6.QtGui import QColor, QTextCharFormat

from mojiscope.engine.doors.deciding import BY_HAND, REPLACED, SURE, is_by_table
from mojiscope.engine.doors.viewing import Edit, Passage, differing, junk_left, junk_places, restored_letters
from mojiscope.engine.messages.visible import NEEDS_STAND_IN, stand_in
from mojiscope.widgets.common.theme import Colours

_WORD = re.compile(r'[^\s,;"]+')


class Role(Enum):
    BEFORE, LEAD, SUGGESTED, RIVAL = range(4)
    """The lead is the text that would be saved. The next is that with every suggestion taken."""


class Mark(IntFlag):
    DIFFERS = 1
    JUNK = 2
    REPAIRED = 4
    DOUBTFUL = 8
    RESTORED = 16
    TYPED = 32
    SIGN = 64
    SPACING = 128
    UNDECODABLE = 256
    LEAD = 512
    """Where a difference is not held against the text."""


# Plain numbers, for the loops over every character: an enum's are many times slower.
_JUNK, _SIGN, _SPACING, _UNDECODABLE, _LEAD = map(
    int, (Mark.JUNK, Mark.SIGN, Mark.SPACING, Mark.UNDECODABLE, Mark.LEAD)
)


def marked(
    passage: Passage, others: Sequence[Passage], role: Role, is_damaged: bool
) -> tuple[list[str], list[int]]:
    """For each character, what is drawn and its marks. `is_damaged` is said of the whole file."""
    text = passage.text
    pieces, marks = list(text), list(map(int, differing(passage, others)))
    for index in _junk(text, role, is_damaged):
        if not text[index].isascii() and (role is Role.LEAD or marks[index]):
            marks[index] |= _JUNK
    for change in passage.changes:
        first, last = (
            bisect_left(passage.offsets, place, hi=len(text)) for place in (change.start, change.end)
        )
        if role is Role.SUGGESTED and change.applied and any(marks[first:last]):
            marks[first:last] = [Mark.DOUBTFUL.value] * (last - first)
            continue
        marks[first:last] = [mark_of(change).value] * (last - first)
        if change.applied and change.restored:
            is_cut = change.start < passage.offsets[0]
            shift = first - max(0, change.after.find(text[first:last])) if is_cut else first
            for index in (shift + letter for letter in restored_letters(change)):
                if first <= index < last:
                    marks[index] = Mark.RESTORED.value
    for found in NEEDS_STAND_IN.finditer(text):
        index, sign = found.start(), stand_in(found[0])
        pieces[index] = "" if text[index : index + 2] == "\r\n" else sign
        marks[index] |= _UNDECODABLE if sign == "\ufffd" else _SPACING if found[0] in "\r\n\t" else _SIGN
    return pieces, [mark | _LEAD if mark else 0 for mark in marks] if role is Role.LEAD else marks


def mark_of(change: Edit) -> Mark:
    if change.story in (BY_HAND, REPLACED):
        return Mark.TYPED
    if change.applied and change.confidence < SURE and is_by_table(change):
        return Mark.RESTORED
    return Mark.REPAIRED if change.applied else Mark.DOUBTFUL


def _junk(text: str, role: Role, is_damaged: bool) -> list[int]:
    """A rare name looks odd too, so the text to be saved is marked only where it is surely garbled."""
    if role is Role.RIVAL:
        return [index for place in junk_places(text) for index in (max(0, place - 1), place)]
    words = (_WORD.match(text, start) for start in (junk_left(text, is_damaged) if role is Role.LEAD else ()))
    return [index for word in words if word for index in range(*word.span())]


@cache
def format_of(marks: int, look: Colours) -> QTextCharFormat:
    made, line = QTextCharFormat(), QTextCharFormat.UnderlineStyle
    for mark, style, ink, wash in (
        (Mark.DIFFERS, line.DotLine, look.faint, None if marks & Mark.LEAD else look.warning_wash),
        (Mark.JUNK, line.WaveUnderline, look.bad, look.bad_wash if marks & Mark.LEAD else None),
        (Mark.DOUBTFUL, line.DashUnderline, look.accent, look.accent_wash),
        (Mark.REPAIRED, line.SingleUnderline, look.good, look.good_wash),
        (Mark.TYPED, line.DashDotDotLine, look.ink, look.good_wash),
        (Mark.RESTORED, line.DashDotLine, look.guess, look.guess_wash),
    ):
        if marks & mark:
            made.setUnderlineStyle(style)
            made.setUnderlineColor(QColor(ink))
            if wash:
                made.setBackground(QColor(wash))
    inks = {
        Mark.RESTORED: look.guess,
        Mark.SIGN: look.accent,
        Mark.SPACING: look.faint,
        Mark.UNDECODABLE: look.bad,
    }
    for mark, ink in inks.items():
        if marks & mark:
            made.setForeground(QColor(ink))
    made.setFontItalic(bool(marks & Mark.TYPED))
    return made
