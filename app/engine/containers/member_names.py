"""Renames an archive's members. The name of a file or folder changes in every path and link, or in none."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import accumulate

from mojiscope.engine.containers.container import is_utf8
from mojiscope.engine.messages import containers as say

Repairs = Mapping[bytes, bytes]
"""Of the segments of paths, and of comments."""


def foreign_segments(path: bytes) -> list[bytes]:
    return [segment for segment in path.split(b"/") if not segment.isascii()]


def renamed(path: bytes, repairs: Repairs) -> bytes:
    return b"/".join(repairs.get(segment, segment) for segment in path.split(b"/"))


def allowed(
    paths: Collection[bytes], wanted: Repairs, must_stay: Callable[[bytes], bool], told: list[str]
) -> Repairs:
    repairs = {
        old: new
        for old, new in wanted.items()
        if old == new or (_is_a_segment(old, new) and not must_stay(old))
    }
    while kept := set(_in_the_way(paths, repairs)):
        repairs = {old: new for old, new in repairs.items() if old not in kept}
    told += [
        say.NAME_KEPT(old=old.decode(errors="surrogateescape"), new=new.decode())
        for old, new in wanted.items()
        if old not in repairs
    ]
    return repairs


def destination(link: bytes, target: bytes) -> bytes | None:
    """None where it leads out of the archive."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(link), target))
    return None if target.startswith(b"/") or path.split(b"/")[0] == b".." else path


def _is_a_segment(old: bytes, new: bytes) -> bool:
    """Whether it is unpacked at the same depth."""
    has_new_signs = any(new.count(sign) > old.count(sign) for sign in (b"/", b"\\", b"\0"))
    return not has_new_signs and new not in (b"", b".", b"..")


def _in_the_way(paths: Collection[bytes], repairs: Repairs) -> Iterator[bytes]:
    """Segments whose repair would put two files in one place, or two encodings in one path."""
    sharers, files = defaultdict[bytes, set[bytes]](set), set[bytes]()
    for path in paths:
        if not is_utf8(new := renamed(path, repairs)):
            yield from (segment for segment in path.split(b"/") if repairs.get(segment, segment) != segment)
        files.add(new)
        for start in accumulate(path.split(b"/"), lambda folder, segment: folder + b"/" + segment):
            sharers[start if start.isascii() else renamed(start, repairs)].add(start)
    for new, olds in sharers.items():
        if len(olds) > 1 and new in files and not new.endswith(b"/"):  # two folders may become one
            for segments in zip(*(old.split(b"/") for old in olds), strict=True):
                if len(set(segments)) > 1:
                    yield from (segment for segment in segments if repairs.get(segment, segment) != segment)
