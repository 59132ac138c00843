"""A unified diff between a text and its copy, which `patch` and `git apply` take."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.messages import files as say
from mojiscope.engine.text.source import Source

LARGEST = 64 << 20
_HEAD = 2000
_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_NO_LINE_END = b"\n\\ No newline at end of file\n"


class _LineByLine(SequenceMatcher[bytes]):
    """A repair leaves each line in its place, so only the head, where a declaration may be added, needs
    a search. A search of the whole would take time with the square of its size."""

    def __init__(self, old: Sequence[bytes], new: Sequence[bytes]) -> None:
        self._old, self._new = old, new
        self._tail = len(old) if len(old) == len(new) else max(0, min(len(old), len(new)) - _HEAD)
        super().__init__(None, old[: len(old) - self._tail], new[: len(new) - self._tail])

    def get_opcodes(self) -> list[Any]:
        codes: list[Any] = list(super().get_opcodes())
        first, other = len(self._old) - self._tail, len(self._new) - self._tail
        for is_same, run in groupby(map(bytes.__eq__, self._old[first:], self._new[other:])):
            tag, count = "equal" if is_same else "replace", len(list(run))
            _, start, _, other_start, _ = (
                codes.pop() if codes and codes[-1][0] == tag else (0, first, 0, other, 0)
            )
            first, other = first + count, other + count
            codes.append((tag, start, first, other_start, other))
        return codes


def unified_diff(name: bytes, source: Source, copy: Iterable[bytes], encodings: Sequence[Encoding]) -> bytes:
    """`encodings` are those of the two. For UTF-16 and its like, the diff is of the texts."""
    if source.size > LARGEST:
        raise ValueError(say.TOO_LARGE_FOR_A_DIFF(mebibytes=LARGEST >> 20))
    contents = [source.read(0, source.size), b"".join(copy)]
    if is_of_texts := any(encoding.newline != b"\n" for encoding in encodings):
        pairs = zip(encodings, contents, strict=True)
        contents = [encoding.decode(data).encode(errors="replace") for encoding, data in pairs]
    old, new = map(_LINE.findall, contents)
    hunks = b"".join(
        line for hunk in _LineByLine(old, new).get_grouped_opcodes() for line in _hunk(hunk, old, new)
    )
    diff = hunks and b"--- %s\n+++ %s\n%s" % (_quoted(b"a/" + name), _quoted(b"b/" + name), hunks)
    return only_to_read(diff) if is_of_texts else diff


def only_to_read(diff: bytes) -> bytes:
    """As comments, or a tool that cannot apply it would refuse the other files' diffs too."""
    return diff if diff.startswith(b"# ") else b"".join(b"# " + line for line in _LINE.findall(diff))


def _hunk(codes: list[Any], old: Sequence[bytes], new: Sequence[bytes]) -> Iterator[bytes]:
    (_, start, _, new_start, _), (_, _, end, _, new_end) = codes[0], codes[-1]
    yield b"@@ -%s +%s @@\n" % (_range(start, end), _range(new_start, new_end))
    for tag, start, end, new_start, new_end in codes:
        sides = (
            {b" ": old[start:end]} if tag == "equal" else {b"-": old[start:end], b"+": new[new_start:new_end]}
        )
        for sign, lines in sides.items():
            yield from (sign + (line if line.endswith(b"\n") else line + _NO_LINE_END) for line in lines)


def _range(start: int, end: int) -> bytes:
    """Lines count from 1, and an empty range names the line before it."""
    return b"%d,%d" % (start + 1 if end > start else start, end - start)


def _quoted(name: bytes) -> bytes:
    """As git does it. A tab ends a name that has a space."""
    plain = re.sub(rb'[\x00-\x1f"\\\x7f]', lambda sign: b"\\%03o" % sign[0][0], name)
    if plain != name:
        return b'"%s"' % plain
    return name + b"\t" if b" " in name else name
