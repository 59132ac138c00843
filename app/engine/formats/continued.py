"""Values that go on in the next line, where the break may fall inside a letter or a garbled one."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import as_utf8, has_undecodable
from mojiscope.engine.formats.escapes import Escaping
from mojiscope.engine.messages import formats as say
from mojiscope.engine.messages.message import Message

_FOREIGN = r"[^\x00-\x7f]"
_GOOD_PLACE = re.compile(rf"(?<={_FOREIGN})(?=\S)")


def _decoded_again(text: str) -> str:
    """Joins the bytes of a character that a break had parted."""
    if not re.search("[\udc80-\udcff]", text) or "\udb80" in text:
        return text
    return UTF_8.decode(as_utf8(text))


class Broken(Escaping):
    """A value with breaks that are no part of it. A subclass says where they go back."""

    rewrites = True
    _breaks: re.Pattern[str]

    def unescape(self, raw: str) -> str:
        return _decoded_again(self._breaks.sub("", raw))

    def as_typed(self, typed: str, old: str, raw: str) -> str:
        return self.unescape(typed)

    def flaw(self, raw: str) -> Message | None:
        return say.REFOLDED if has_undecodable(raw) and not has_undecodable(self.unescape(raw)) else None


class Continued(Broken):
    """Only breaks between two characters outside ASCII count. Each is put back near where it was."""

    def __init__(self, line_break: str) -> None:
        super().__init__()
        self.line_break = rf"(?<={_FOREIGN}){line_break}(?={_FOREIGN})"
        self._breaks = re.compile(f"({self.line_break})")
        lead = r"(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})"
        self._in_a_letter = re.compile(rf"{lead}{line_break}[\x80-\xbf]".encode())

    def parts_a_letter(self, blocks: Iterable[bytes]) -> bool:
        return any(map(self._in_a_letter.search, blocks))

    def rewrite(self, raw: str, value: str) -> str | None:
        parts = self._breaks.split(raw)
        if len(parts) == 1:
            return None
        *olds, size = accumulate(map(len, parts[::2]))
        places, written, done = [place.start() for place in _GOOD_PLACE.finditer(value)], [], 0
        for old, line_break in zip(olds, parts[1::2], strict=True):
            at = min(bisect_left(places, old * len(value) // size), len(places) - 1)
            if places and places[at] > done:
                written += [value[done : places[at]], line_break]
                done = places[at]
        return "".join([*written, value[done:]])
