"""PHP's serialized strings, such as `s:5:"Café";`, which start with their length in bytes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding, as_utf8

OPENER = re.compile(r'(?<![A-Za-z0-9])(?:[sOE]:(\d{1,9}):(\\?")|C:\d+:\\?"[^"]*":(\d{1,9}):(\{))')
_LIKELY_END = re.compile(r"""\\?"(?:;(?=[sidbaOCErR]:|N;|\}|\w+\||$|[\s'"<\]])|:\d+:\{)""")
_LENGTH = re.compile(rb':\d+:(?:\\?"|&quot;)')
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_USUAL_DEPTH = 4


class Counted(NamedTuple):
    digits: tuple[int, int]
    start: int
    end: int
    is_true: bool
    has_backslashes: bool = False
    """Whether it stands inside another string, whose escapes count as one byte."""

    def length(self, text: str, encoding: Encoding) -> int:
        return byte_length(_ESCAPE.sub(r"\1", text) if self.has_backslashes else text, encoding)


def byte_length(text: str, encoding: Encoding) -> int:
    return len(as_utf8(text) if encoding is UTF_8 else encoding.encode_what_fits(text))


def may_have_lengths(data: bytes) -> bool:
    """However they are escaped."""
    return b":" in data and (b'"' in data or b"&" in data) and bool(_LENGTH.search(data))


def has_counted_strings(text: str) -> bool:
    return (':"' in text or ':\\"' in text) and bool(OPENER.search(text))


def counted_strings(text: str, encoding: Encoding) -> Iterator[Counted]:
    """The outermost ones. `encoding` is what their lengths should be true in."""
    place = 0
    while opener := OPENER.search(text, place):
        found = _counted(text, opener, encoding)
        if not found:
            return
        place = found.end
        yield found


def false_lengths(text: str, encoding: Encoding) -> int:
    """How many of its strings have one, down to the depth that real data has."""
    texts, count = [text], 0
    for _ in range(_USUAL_DEPTH):
        strings = [(outer, string) for outer in texts for string in counted_strings(outer, encoding)]
        count += sum(not string.is_true for _, string in strings)
        texts = [outer[string.start : string.end] for outer, string in strings]
    return count


def _counted(text: str, opener: re.Match[str], encoding: Encoding) -> Counted | None:
    digits, start = opener.span(1 if opener[1] else 3), opener.end()
    length, closers = int(opener[1] or opener[3]), (f"{opener[2]};", f"{opener[2]}:") if opener[1] else ("}",)
    # Text that was garbled after it was counted has a character for each of those bytes.
    most = text[start : start + length]
    sizes = dict.fromkeys(
        [_characters_in(most, length, encoding), _characters_in(most, length, UTF_8), length]
    )
    if ends := [start + size for size in sizes if text.startswith(closers, start + size)]:
        # One way of counting may stop by chance at the end of another string.
        likely = _end_by_its_looks(text, start, max(ends)) if len(ends) > 1 else None
        end = likely if likely in ends else ends[0]
        return Counted(digits, start, end, byte_length(text[start:end], encoding) == length)
    end = _end_by_its_looks(text, start, len(text)) if opener[1] else text.rfind("}")
    if end < start:
        return None
    escaped = Counted(digits, start, end, False, True)
    is_true = escaped.length(text[start:end], encoding) == length
    is_escaped = is_true or opener[2] == '\\"' or len(_ESCAPE.sub(".", text[start:end])) == length
    return escaped._replace(is_true=is_true, has_backslashes=is_escaped)


def _characters_in(text: str, length: int, encoding: Encoding) -> int:
    if text.isascii():
        return length
    data = as_utf8(text) if encoding is UTF_8 else encoding.encode_what_fits(text)
    return len(encoding.decode(data[:length]))


def _end_by_its_looks(text: str, start: int, last: int) -> int:
    """Whatever its length says. Each string inside it has an end of its own."""
    depth, place = 1, start
    for end in _LIKELY_END.finditer(text, start):
        if end.start() > last:
            break
        depth += sum(bool(opener[1]) for opener in OPENER.finditer(text, place, end.start())) - 1
        place = end.end()
        if not depth:
            return end.start()
    return -1
