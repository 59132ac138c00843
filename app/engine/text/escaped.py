"""The layer of a value that undoes one kind of escape. What an edit does not touch keeps its spelling."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

from mojiscope.engine.formats.escapes import OPAQUE, Escaping
from mojiscope.engine.repair.edits import Edit, replaced
from mojiscope.engine.repair.story import STRAY_BOM
from mojiscope.engine.text.lifting import as_one, made, with_edits
from mojiscope.engine.text.pieces import differences


class Escaped:
    __slots__ = ("escaping", "raw", "text")

    def __init__(self, raw: str, escaping: Escaping) -> None:
        self.raw, self.escaping, self.text = raw, escaping, escaping.unescape(raw)

    def lifted(self, edits: list[Edit]) -> list[Edit]:
        return self.written(edits)[1]

    def written(self, edits: list[Edit]) -> tuple[list[Edit], list[Edit]]:
        """As much of these edits of `text` as can be written, and the edits of `raw` that do it."""
        escaping = self.escaping
        if not (edits or escaping.rewrites):
            return edits, edits
        if escaping.structure or escaping.forbidden:
            edits = [found for edit in edits if (found := self._admitted(edit))]
        if escaping.rewrites:
            return self._rewritten(edits)
        afters = "".join([edit.after for edit in edits])
        if self.text == self.raw and escaping.required.keys().isdisjoint(afters):
            return edits, edits
        places, inner, outer = _Places(self.raw, escaping), [], []
        for edit in edits:
            if not (span := places.span(edit.start, edit.end)):
                continue
            old = self.raw[span[0] : span[1]]
            if edit.story == STRAY_BOM and old != edit.before:
                continue  # one that is spelt out is meant
            if edit.story.decoding.steps and old.isascii():
                continue  # an escaped letter is no byte of any encoding
            if edit.lost and old != edit.before and edit.after.replace("\ufffd", "").isascii():
                continue  # a letter that is spelt out is no remnant of another
            if (
                edit.lost
                and self.text.startswith(OPAQUE, edit.end)
                and not self.raw.startswith(OPAQUE, span[1])
            ):
                continue  # what seems lost may be in the escape that follows
            is_unsure = not escaping.is_sure and old != edit.before
            if is_unsure or (escaping.may_hide_bytes and (edit.lost or edit.restored)):
                edit = edit._replace(applied=False)
            after = self._spelt(edit.after, edit.before, old)
            others = tuple(
                (self._spelt(text, edit.before, old), chance) for text, chance in edit.alternatives
            )
            inner.append(edit)
            outer.append(
                Edit(*span, old, after, edit.story, edit.confidence, edit.applied, others, *edit[8:])
            )
        return inner, outer

    def _admitted(self, edit: Edit) -> Edit | None:
        """Less any letter whose repair the format cannot hold."""
        before, admits = edit.before, self.escaping.admits
        others = tuple(other for other in edit.alternatives if admits(before, other[0]))
        if admits(before, edit.after):
            return edit._replace(alternatives=others) if edit.alternatives else edit
        runs = differences(before, edit.after) if edit.story.steps else []
        after = replaced(
            before, [(start, end, new) for start, end, new in runs if admits(before[start:end], new)]
        )
        return edit._replace(after=after, alternatives=others) if after != before else None

    def _spelt(self, after: str, before: str, old: str) -> str:
        """`old` is how `before` is spelt."""
        escaping = self.escaping
        if old == before and escaping.required.keys().isdisjoint(after):
            return after
        if spelt := escaping.respelt(before, after, old):
            return spelt
        places, spans = _Places(old, escaping), []
        for start, end, new in differences(before, after):
            if not (span := places.span(start, end)):
                return escaping.escape(after, old)
            spans.append((*span, escaping.escape(new, old[span[0] : span[1]], old)))
        return replaced(old, spans)

    def _rewritten(self, edits: list[Edit]) -> tuple[list[Edit], list[Edit]]:
        escaping, raw = self.escaping, self.raw
        flaw = escaping.flaw(raw)
        taken = made(edits) if flaw else made(edits) or edits
        after = escaping.rewrite(raw, with_edits(self.text, taken)) if taken or flaw else None
        if after is None:
            return edits, edits
        whole = as_one(taken, 0, raw, after, flaw)
        return (edits, [whole]) if escaping.is_sure else ([], [whole._replace(applied=False)])


def unmasked(edit: Edit, text: str) -> Edit:
    """An edit of a masked `text`, with any letters that it passes over put back."""
    before = text[edit.start : edit.end]
    if before == edit.before:
        return edit
    hidden = (letter for letter, mask in zip(before, edit.before, strict=True) if mask == OPAQUE)
    after = re.sub(OPAQUE, lambda _: next(hidden, OPAQUE), edit.after)
    return edit._replace(before=before, after=after, alternatives=())


class _Places:
    """Finds spans of a text where it is escaped. They are asked for in order."""

    def __init__(self, raw: str, escaping: Escaping) -> None:
        self._stretches, self._meanings = escaping.stretches(raw), escaping.meanings
        self._outer, self._inner = [0], [0]
        """Where each literal text and each escape of this stretch starts, and where the last one ends."""

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        """None if it would part an escape."""
        while start >= self._inner[-1] and self._advance():
            pass
        at = bisect_right(self._inner, start) - 1
        first, is_whole = self._outer[at] + start - self._inner[at], self._inner[at] == start or not at % 2
        if start == end:
            return (first, first) if is_whole else None
        while end > self._inner[-1] and self._advance():
            pass
        at = bisect_left(self._inner, end)
        is_whole = is_whole and (self._inner[at] == end or bool(at % 2))
        return (first, self._outer[at] + end - self._inner[at]) if is_whole else None

    def _advance(self) -> bool:
        if parts := next(self._stretches, None):
            self._outer = list(accumulate(map(len, parts), initial=self._outer[-1]))
            parts[1::2] = map(self._meanings.__getitem__, parts[1::2])
            self._inner = list(accumulate(map(len, parts), initial=self._inner[-1]))
        return bool(parts)
