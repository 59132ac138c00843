"""The layer of a value that keeps the lengths of PHP's serialized strings true."""

from bisect import bisect_left
from typing import NamedTuple

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats.serialized import Counted, counted_strings, has_counted_strings
from mojiscope.engine.messages import formats as say
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.text.lifting import as_one, made, shifted, with_edits


class Counting(NamedTuple):
    """The encodings in which serialized strings are counted, before and after."""

    old: Encoding
    new: Encoding


class SerializedStrings:
    """A string and its length are one edit, so that no choice of the user's can part them."""

    def __init__(self, text: str, counting: Counting) -> None:
        self._text, self._counting = text, counting

    def lifted(self, edits: list[Edit]) -> list[Edit]:
        old, new = self._counting
        if not edits and (old is new or self._text.isascii()):
            return edits
        lifted, done = [], 0
        starts = [each.start for each in edits]
        for string in counted_strings(self._text, old):
            first, last = bisect_left(starts, string.start), bisect_left(starts, string.end)
            lifted += [each for each in edits[done:first] if each.end <= string.digits[0]]
            inside = [each for each in edits[first:last] if each.end <= string.end]
            lifted += self._recounted(string, shifted(inside, -string.start))
            done = last
        return lifted + edits[done:]

    def _recounted(self, string: Counted, edits: list[Edit]) -> list[Edit]:
        text, (start, digits_end) = self._text[string.start : string.end], string.digits
        if has_counted_strings(text):
            edits = SerializedStrings(text, self._counting).lifted(edits)
        digits = self._text[start:digits_end]
        is_stale = string.is_true and string.length(text, self._counting.new) != int(digits)
        taken = made(edits) if is_stale else made(edits) or edits
        if not taken and not is_stale:
            return []
        length = string.length(with_edits(text, taken), self._counting.new)
        end = taken[-1].end if taken else 0
        after = f"{length}{self._text[digits_end : string.start]}{with_edits(text[:end], taken)}"
        return [as_one(taken, start, self._text[start : string.start + end], after, say.RECOUNTED)]
