"""A value, taken out of its format's escapes, and the way back for its edits.

Escapes nest: entities in serialized data in a string of a dump. Each is a layer, and an edit of the
innermost text is lifted through them all, so that it ends as an edit of the file's own text.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from mojiscope.engine.formats.data.json_files import STARTS_AS_JSON
from mojiscope.engine.formats.escapes import BACKSLASHES, Entities, Escaping, LooseUnicode, Percent
from mojiscope.engine.formats.serialized import has_counted_strings
from mojiscope.engine.formats.syntax import Group
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.story import STRAY_BOM
from mojiscope.engine.text.counted import Counting, SerializedStrings
from mojiscope.engine.text.lifting import as_one, made, shifted, with_edits

GARBLED_ADDRESS = re.compile(r"%(?:C3|c3)%[89ABab][0-9A-Fa-f]%(?:C[256B]|c[256b]|[Ee]2)%")
_MAY_NEST = re.compile(r'\\|&#?\w+;|%[cC]3|:"')
_ENTITIES, _PERCENT = Entities(has_names=True, required={}), Percent()
# In a program or a log, an escape that looks garbled may well be meant.
_UNICODE = {is_sure: LooseUnicode(is_sure) for is_sure in (False, True)}


class Value:
    __slots__ = ("_layers", "end", "group", "start", "text")

    def __init__(
        self,
        start: int,
        raw: str,
        group: Group,
        escapings: Sequence[Escaping],
        counting: Counting,
        nest: bool = True,
    ) -> None:
        self.start, self.end, self.group, self.text = start, start + len(raw), group, raw
        self._layers: list[_Escaped | SerializedStrings] = []
        for escaping in escapings:
            self._open(escaping)
        if not _MAY_NEST.search(self.text):
            return
        is_json = nest and "\\" in self.text and not group.is_loose and STARTS_AS_JSON.match(self.text)
        if is_json:
            self._open(BACKSLASHES)
        if is_serialized := has_counted_strings(self.text):
            self._layers.append(SerializedStrings(self.text, counting))
        if nest and "\\u" in self.text:
            self._open(_UNICODE[is_serialized or (bool(escapings) and bool(STARTS_AS_JSON.match(self.text)))])
        if nest and "&" in self.text:
            self._open(_ENTITIES)
        if nest and GARBLED_ADDRESS.search(self.text):
            self._open(_PERCENT)

    @property
    def is_serialized(self) -> bool:
        return any(isinstance(each, SerializedStrings) for each in self._layers)

    def lifted(self, edits: list[Edit]) -> list[Edit]:
        """Edits of `text`, as edits of the text that the value stands in."""
        for layer in reversed(self._layers):
            edits = layer.lifted(edits)
        return shifted(edits, self.start)

    def _open(self, escaping: Escaping) -> None:
        self._layers.append(layer := _Escaped(self.text, escaping))
        self.text = layer.text


class _Escaped:
    __slots__ = ("_escaping", "_raw", "text")

    def __init__(self, raw: str, escaping: Escaping) -> None:
        self._raw, self._escaping, self.text = raw, escaping, escaping.unescape(raw)

    def lifted(self, edits: list[Edit]) -> list[Edit]:
        escaping, raw = self._escaping, self._raw
        if escaping.rewrites:
            return self._rewritten(edits)
        if not edits:
            return edits
        if signs := escaping.structure:
            edits = [
                each for each in edits if all(each.before.count(s) == each.after.count(s) for s in signs)
            ]
        if self.text == raw and not any(escaping.required.keys() & each.after for each in edits):
            return edits
        parts = escaping.pattern.split(raw)
        outer = [0, *accumulate(map(len, parts))]
        parts[1::2] = map(escaping.meanings.__getitem__, parts[1::2])
        inner = [0, *accumulate(map(len, parts))]
        lifted = []
        for edit in edits:
            first, last = bisect_right(inner, edit.start) - 1, bisect_left(inner, edit.end)
            starts_inside, ends_inside = inner[first] < edit.start, inner[last] > edit.end
            if (starts_inside and first % 2) or (ends_inside and not last % 2):
                continue  # it would part an escape
            start, end = outer[first] + edit.start - inner[first], outer[last] + edit.end - inner[last]
            old = raw[start:end]
            if edit.story == STRAY_BOM and old != edit.before:
                continue  # one that is spelt out is meant
            others = tuple((escaping.escape(text, old), chance) for text, chance in edit.alternatives)
            applied = edit.applied and (escaping.is_sure or old == edit.before)
            applied = applied and not (escaping.may_hide_bytes and (edit.lost or edit.restored))
            after = escaping.escape(edit.after, old)
            lifted.append(
                Edit(start, end, old, after, edit.story, edit.confidence, applied, others, *edit[8:])
            )
        return lifted

    def _rewritten(self, edits: list[Edit]) -> list[Edit]:
        escaping, raw = self._escaping, self._raw
        flaw = escaping.flaw(raw)
        taken = made(edits) if flaw else made(edits) or edits
        after = escaping.rewrite(raw, with_edits(self.text, taken)) if taken or flaw else None
        if after is None:
            return edits
        whole = as_one(taken, 0, raw, after, flaw)
        return [whole if escaping.is_sure else whole._replace(applied=False)]
