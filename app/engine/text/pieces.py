"""Looks inside an edit: the letters that it changes, and those that it had to infer."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate

from mojiscope.engine.charsets.separators import WORD_ENDS
from mojiscope.engine.repair.edits import Edit

Pair = tuple[str, str]
"""What a piece is before and after, such as `Ã¼` and `ü`."""
Patch = tuple[int, int, str]
"""A span, and what takes its place."""
# The second byte of an East Asian character may be an ASCII letter, and then only words line up.
_SHARED = [re.compile("([\x00-\x7f]+)"), re.compile(f"([{re.escape(WORD_ENDS)}]+)")]
_LENGTH = re.compile(r"\d+:")
_LONGEST_REMEMBERED = 256


def pairs_of(edit: Edit) -> tuple[tuple[int, Pair], ...]:
    """Each run of letters that changes, after its place in `before`. A guess is one piece, and so is
    a serialized string with its length."""
    length = _LENGTH.match(edit.before)
    if edit.alternatives or not edit.story.steps or (length and not edit.after.startswith(length[0])):
        return ((0, (edit.before, edit.after)),)
    return _changed_runs(edit.before, edit.after)


def pieces_of(edit: Edit) -> list[Edit]:
    """Edits that together do the same. Places are in characters."""
    pairs = pairs_of(edit)
    if pairs == ((0, (edit.before, edit.after)),):
        return [edit]
    pieces = [
        edit._replace(start=edit.start + at, end=edit.start + at + len(before), before=before, after=after)
        for at, (before, after) in pairs
    ]
    return [
        piece._replace(
            restored=len(restored_letters(piece)), lost=piece.after.count("\ufffd") if piece.lost else 0
        )
        for piece in pieces
    ]


def differences(before: str, after: str) -> list[Patch]:
    """The spans of `before` that change, each as narrow as can be, and what takes their places."""
    runs = _changed_runs(before, after) if len(before) <= _LONGEST_REMEMBERED else _runs(before, after)
    return [narrowed(at, old, new) for at, (old, new) in runs]


def narrowed(start: int, old: str, new: str) -> Patch:
    """The span of `old`, which is at `start`, and `new`; both less what they begin and end with alike."""
    head = shared_start(old, new)
    tail = shared_start(old[head:][::-1], new[head:][::-1])
    return start + head, start + len(old) - tail, new[head : len(new) - tail]


def shared_start(first: str, second: str) -> int:
    """How many characters both start with."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (ours, theirs) in pairs if ours != theirs), min(len(first), len(second)))


def restored_letters(edit: Edit) -> list[int]:
    """The places in `after` of the letters that the bytes no longer held."""
    if not edit.restored:
        return []
    held = SequenceMatcher(None, edit.story.undo_roughly(edit.before), edit.after, autojunk=False)
    return [
        at
        for kind, _, _, first, last in held.get_opcodes()
        if kind != "equal"
        for at in range(first, last)
        if not edit.after[at].isascii() and edit.after[at] != "\ufffd"
    ]


def _runs(before: str, after: str) -> tuple[tuple[int, Pair], ...]:
    for shared in _SHARED:
        old, new = shared.split(before), shared.split(after)
        if old[1::2] == new[1::2]:
            runs = zip(accumulate(map(len, old), initial=0), zip(old, new, strict=True), strict=False)
            return tuple((at, pair) for at, pair in runs if pair[0] != pair[1])
    return ((0, (before, after)),)


_changed_runs = lru_cache(maxsize=1 << 14)(_runs)
