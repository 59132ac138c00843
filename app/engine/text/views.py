"""How values are shown to the decision: a long one in stretches, and one with escaped letters in two ways."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence

from mojiscope.engine.charsets.separators import FIELD_ENDS, LINE_ENDS
from mojiscope.engine.formats.syntax import Group
from mojiscope.engine.repair.edits import Edit, joined
from mojiscope.engine.text.lifting import shifted
from mojiscope.engine.text.values import Value

EditsOf = Callable[[Sequence[tuple[Group, str]]], list[list[Edit]]]
_STRETCH, _TOO_LONG_FOR_WORDS = 1 << 15, 1 << 20
# A space may be what is left of a garbled letter's last byte, so a cut comes after it.
# With no ASCII at all, it comes before what looks like the first byte of a letter in UTF-8.
_CUTS = [re.compile(pattern) for pattern in (f"[{LINE_ENDS}{FIELD_ENDS}]", " ", "[\0-/]", "[ÂÃÐÑâãä-í](?=.)")]


def edits_of_values(values: Sequence[Value], edits_of: EditsOf) -> list[list[Edit]]:
    found = edits_of([(value.group, value.text if len(value.text) <= _STRETCH else "") for value in values])
    mixed = [at for at, value in enumerate(values) if value.masked and len(value.text) <= _STRETCH]
    masked = [(values[at].group, values[at].masked or "") for at in mixed]
    for at, edits in zip(mixed, edits_of(masked), strict=True):
        found[at] = _best_of(found[at], edits, values[at].text, values[at].masked or "")
    for at, value in enumerate(values):
        if len(value.text) > _STRETCH:
            found[at] = list(_edits_of_long(value, edits_of))
    return found


def _best_of(opened: list[Edit], of_masked: list[Edit], text: str, masked: str) -> list[Edit]:
    """An escaped letter beside garbled ones is a part of the damage only where that makes a whole repair."""
    whole = [edit for edit in of_masked if _is_whole(edit) and text[edit.start : edit.end] == edit.before]
    possible = [edit for edit in opened if _may_be_damage(edit, masked[edit.start : edit.end])]
    kept = [
        edit for edit in possible if _is_whole(edit) and _takes_an_escape(edit, masked[edit.start : edit.end])
    ]
    for rivals in (whole, possible):
        kept = sorted(
            [*kept, *(edit for edit in rivals if not _overlaps(edit, kept))], key=lambda edit: edit.start
        )
    return kept


def _may_be_damage(edit: Edit, masked: str) -> bool:
    """`masked` is its `before` with the escaped letters hidden. Only UTF-8 proves a word of nothing else."""
    if edit.before == masked:
        return True
    words = zip(edit.before.split(" "), masked.split(" "), strict=False)
    has_sound_word = any(word != mask and mask.isascii() for word, mask in words)
    return not edit.story.decoding.steps and (
        not has_sound_word or (edit.story.checks_itself and _is_whole(edit))
    )


def _takes_an_escape(edit: Edit, masked: str) -> bool:
    hidden = {letter for letter, mask in zip(edit.before, masked, strict=True) if letter != mask}
    return any(edit.after.count(letter) < edit.before.count(letter) for letter in hidden)


def _is_whole(edit: Edit) -> bool:
    return edit.applied and not (edit.lost or edit.restored)


def _overlaps(edit: Edit, others: list[Edit]) -> bool:
    first = bisect_right(others, edit.start, key=lambda other: other.end)
    return first < bisect_left(others, edit.end, key=lambda other: other.start)


def _edits_of_long(value: Value, edits_of: EditsOf) -> Iterator[Edit]:
    start = 0
    while start < len(value.text):
        end = _cut(value.text, start + _STRETCH)
        text = value.text[start:end]
        (edits,) = edits_of([(value.group, text)])
        if value.masked:
            masked = value.masked[start:end]
            edits = _best_of(edits, edits_of([(value.group, masked)])[0], text, masked)
        if len(value.text) > _TOO_LONG_FOR_WORDS and value.is_sure:
            edits = _in_runs(edits, text, value.is_serialized)
        yield from shifted(edits, start)
        start = end


def _cut(text: str, place: int) -> int:
    """The best place for one, soon after this."""
    for pattern in _CUTS if place + _STRETCH < len(text) else ():
        if found := pattern.search(text, place, place + _STRETCH):
            return found.end() if found[0].isascii() else found.start()
    return min(place + _STRETCH, len(text))


def _in_runs(edits: list[Edit], text: str, is_serialized: bool) -> list[Edit]:
    """An edit for each word would take many times the text's memory. A quote may end a serialized string."""
    runs: list[list[Edit]] = []
    for edit in edits:
        last = runs[-1][-1] if runs else None
        is_alike = last and last.story == edit.story and _is_whole(last) and _is_whole(edit)
        if last and is_alike and not (is_serialized and '"' in text[last.end : edit.start]):
            runs[-1].append(edit)
        else:
            runs.append([edit])
    return [joined(text, run) if len(run) > 1 else run[0] for run in runs]
