"""A value, taken out of its format's escapes, and the way back for its edits.

Escapes nest: entities in serialized data in a string of a dump. Each is a layer, and an edit of the
innermost text is lifted through them all, so that it ends as an edit of the file's own text.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from enum import IntEnum

from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.formats.data.json_files import STARTS_AS_JSON, keys_that_merge
from mojiscope.engine.formats.escapes import (
    BACKSLASHES,
    Entities,
    Escaping,
    LooseUnicode,
    Percent,
    Unprintable,
)
from mojiscope.engine.formats.serialized import has_counted_strings
from mojiscope.engine.formats.syntax import Group
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.repaired import merged
from mojiscope.engine.text.counted import Counting, SerializedStrings
from mojiscope.engine.text.escaped import Escaped, unmasked
from mojiscope.engine.text.lifting import made, shifted, with_edits
from mojiscope.engine.text.stray_escapes import offers

GARBLED_ADDRESS = re.compile(r"%(?:C3|c3)%[89ABab][0-9A-Fa-f]%(?:C[256B]|c[256b]|[Ee]2)%")
_MAY_NEST = re.compile(r'[\\&%"]')
_ENTITIES, _PERCENT, _UNPRINTABLE = Entities(required={}), Percent(), Unprintable()
# In a program or a log, an escape that looks garbled may well be meant.
_UNICODE = {is_sure: LooseUnicode(is_sure) for is_sure in (False, True)}

Change = tuple[str, str]
"""A value as its format's reader gives it: from the original, and from the copy."""


class Depth(IntEnum):
    """How far a value is opened."""

    FORMAT = 0
    """Its format's own escapes, and PHP's lengths."""
    JSON = 1
    """And those of JSON that it holds."""
    ANY = 2
    """And whatever looks like an escape."""


class Value:
    __slots__ = ("_as_read", "_nested", "_own", "_unmasked", "end", "group", "masked", "start", "text")

    def __init__(
        self,
        start: int,
        raw: str,
        group: Group,
        escapings: Sequence[Escaping],
        counting: Counting,
        depth: Depth = Depth.ANY,
    ) -> None:
        self.start, self.end, self.group, self.text = start, start + len(raw), group, raw
        self._own = [self._opened(escaping) for escaping in escapings]
        self._as_read = self.text
        self._nested = self._nested_layers(counting, depth) if _MAY_NEST.search(self.text) else ()
        self.masked: str | None = None
        """Where it has both kinds: `text` with its escaped letters hidden, and its literal ones not."""
        self._unmasked = ""
        if self.text is not raw and depth is Depth.ANY and not raw.isascii():
            self._mask(raw)

    @property
    def is_serialized(self) -> bool:
        return any(isinstance(layer, SerializedStrings) for layer in self._nested)

    @property
    def is_nested(self) -> bool:
        """Whether its format's reader would leave escapes in it."""
        return bool(self._nested and self._own)

    def as_read(self, edits: list[Edit]) -> str:
        """What that reader gives, once these edits of `text` are made."""
        change = self.written(edits)[1]
        return change[1] if change else self._own[-1].text

    @property
    def is_sure(self) -> bool:
        """Whether a repair that touches its escapes is made, and not only offered."""
        return all(layer.escaping.is_sure for layer in self._escaped)

    def written(self, edits: list[Edit], offers_decoding: bool = False) -> tuple[list[Edit], Change | None]:
        """Edits of `text`, as edits of the text that the value stands in; and what they make of the value."""
        if self._unmasked:
            edits = [unmasked(edit, self._unmasked) for edit in edits]
        for nested in reversed(self._nested):
            edits = nested.lifted(edits)
        if edits and self._own and STARTS_AS_JSON.match(self._as_read):
            edits = _with_keys_apart(self._as_read, edits)
        if offers_decoding and not self.is_serialized:
            edits = merged(edits, offers(self._as_read))
        change = None
        for layer in reversed(self._own):
            taken, edits = layer.written(edits)
            if taken and layer is self._own[-1]:
                change = layer.text, with_edits(layer.text, made(taken))
        return shifted(edits, self.start), change

    def typed(self, raw: str, start: int, end: int, text: str) -> tuple[int, int, str] | None:
        """For `text` typed over this span of `raw`: the span of the value's text, and what is meant.

        None if the span parts an escape.
        """
        parts = [raw[:start], raw[start:end], raw[end:]]
        for layer in self._escaped:
            text = layer.escaping.as_typed(text, parts[1], layer.raw)
            parts = [layer.escaping.unescape(part) for part in parts]
        return (len(parts[0]), len(parts[0]) + len(parts[1]), text) if "".join(parts) == self.text else None

    @property
    def _escaped(self) -> list[Escaped]:
        return [*self._own, *(layer for layer in self._nested if isinstance(layer, Escaped))]

    def _opened(self, escaping: Escaping) -> Escaped:
        layer = Escaped(self.text, escaping)
        self.text = layer.text
        return layer

    def _nested_layers(self, counting: Counting, depth: Depth) -> Sequence[Escaped | SerializedStrings]:
        layers: list[Escaped | SerializedStrings] = []
        is_json = bool(self._own and STARTS_AS_JSON.match(self.text))
        if is_json and depth >= Depth.JSON and not self.group.is_loose:
            layers.append(self._opened(BACKSLASHES))
        if is_serialized := has_counted_strings(self.text):
            layers.append(SerializedStrings(self.text, counting))
        if depth is Depth.ANY:
            if "\\u" in self.text:
                layers.append(self._opened(_UNICODE[is_serialized or is_json]))
            if "\\x" in self.text:
                layers.append(self._opened(_UNPRINTABLE))
            if "&" in self.text:
                layers.append(self._opened(_ENTITIES))
            if GARBLED_ADDRESS.search(self.text):
                layers.append(self._opened(_PERCENT))
        return layers

    def _mask(self, raw: str) -> None:
        for layer in self._escaped:
            raw = layer.escaping.masked(raw)
        if raw == self.text or len(raw) != len(self.text):
            return
        if has_undecodable(raw):  # an escaped letter is none of the bytes that are yet to be decoded
            self.text, self._unmasked = raw, self.text
        else:
            self.masked = raw


def _with_keys_apart(json: str, edits: list[Edit]) -> list[Edit]:
    """A repair that would merge two keys of the JSON inside a value is only offered."""
    if not (spans := keys_that_merge(json, lambda: with_edits(json, made(edits)))):
        return edits
    starts = [start for start, _ in spans]

    def merges(edit: Edit) -> bool:
        at = bisect_left(starts, edit.end) - 1
        return edit.story.is_damage and at >= 0 and edit.start < spans[at][1]

    return [edit._replace(applied=False) if merges(edit) else edit for edit in edits]
