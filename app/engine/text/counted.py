"""The layer of a value that keeps the lengths of PHP's serialized strings true."""

from collections import deque
from typing import NamedTuple

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats.serialized import Counted, counted_strings
from mojiscope.engine.formats.syntax import NotParsedError
from mojiscope.engine.messages import formats as say
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.text.lifting import as_one, made, shifted, with_edits

# Each level reads its text again, so these keep time and memory in step with the value's size.
_TIMES_READ, _ALWAYS_READ = 8, 16 << 20


class Counting(NamedTuple):
    """The encodings in which serialized strings are counted, before and after."""

    old: Encoding
    new: Encoding


class SerializedStrings:
    """A string and its length are one edit, so that no choice of the user's can part them."""

    def __init__(self, text: str, counting: Counting) -> None:
        self._text, self._counting = text, counting

    def lifted(self, edits: list[Edit]) -> list[Edit]:
        """Strings inside strings go on a stack, since they can nest deeper than calls can."""
        old, new = self._counting
        if not edits and (old is new or self._text.isascii()):
            return edits
        levels = [_Level(self._text, edits, self._counting)]
        allowance = _TIMES_READ * len(self._text) + _ALWAYS_READ
        while True:
            if inner := levels[-1].next_string():
                levels.append(inner)
                if (allowance := allowance - len(inner.text)) < 0:
                    raise NotParsedError(say.NESTED_TOO_DEEP())
            elif len(levels) > 1:
                inner = levels.pop()
                levels[-1].recount(inner)
            else:
                return levels[0].edits


class _Level:
    """A text, whose strings are recounted in turn."""

    _string: Counted

    def __init__(self, text: str, edits: list[Edit], counting: Counting) -> None:
        self.text, self._counting = text, counting
        self._strings = counted_strings(text, counting.old)
        self._waiting = deque(edits)
        self._lifted: list[Edit] = []

    @property
    def edits(self) -> list[Edit]:
        return [*self._lifted, *self._waiting]

    def next_string(self) -> "_Level | None":
        """An edit that lies across one of its ends is dropped."""
        string = next(self._strings, None)
        if not string:
            return None
        self._string, inside = string, []
        while self._waiting and self._waiting[0].start < string.end:
            edit = _cut_at(string.end, self._waiting.popleft())
            if edit.end <= string.digits[0]:
                self._lifted.append(edit)
            elif string.start <= edit.start and edit.end <= string.end:
                inside.append(edit)
        return _Level(self.text[string.start : string.end], shifted(inside, -string.start), self._counting)

    def recount(self, inner: "_Level") -> None:
        """Of the string that was given last."""
        string, text, edits, new = self._string, inner.text, inner.edits, self._counting.new
        start, digits_end = string.digits
        is_stale = string.is_true and string.length(text, new) != int(self.text[start:digits_end])
        taken = made(edits) if is_stale else made(edits) or edits
        if not taken and not is_stale:
            return
        length = string.length(with_edits(text, taken), new)
        end = taken[-1].end if taken else 0
        after = f"{length}{self.text[digits_end : string.start]}{with_edits(text[:end], taken)}"
        self._lifted.append(as_one(taken, start, self.text[start : string.start + end], after, say.RECOUNTED))


def _cut_at(end: int, edit: Edit) -> Edit:
    """A repaired word may take in the sign that closes its string, and leave it as it is."""
    beyond = edit.before[end - edit.start :]
    if not beyond or not edit.after.endswith(beyond):
        return edit
    return edit._replace(
        end=end,
        before=edit.before.removesuffix(beyond),
        after=edit.after.removesuffix(beyond),
        alternatives=tuple((text.removesuffix(beyond), chance) for text, chance in edit.alternatives),
    )
