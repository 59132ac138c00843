"""The paragraphs of some members, as one part. They are read and written piece by piece."""

import io
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from mojiscope.engine.containers.container import ContainerError, Copies, Part
from mojiscope.engine.containers.office.package import Package
from mojiscope.engine.containers.office.read_back import PackageCopy
from mojiscope.engine.containers.office.runs import Paragraph
from mojiscope.engine.containers.spool import Spool, as_file, in_blocks, is_same
from mojiscope.engine.formats.known import LINES
from mojiscope.engine.messages import containers as say
from mojiscope.engine.repair.edits import replaced
from mojiscope.engine.text.source import Source, blocks_of

Finder = Callable[[str], Iterable[Paragraph]]
Members = dict[str, Iterable[str]]
"""The new XML of each, in pieces."""
_BODY, _SINGLE, _IN_RUNS = range(3)


class Place(NamedTuple):
    """How the texts of a member are found."""

    finders: Callable[[], Iterable[Finder]]
    """New ones for each reading, since they may remember what was open at the end of a piece."""
    units: str = "p"
    """As for `Package.pieces`."""


class _Lines(NamedTuple):
    source: Source
    heights: "array[int]"
    """How many lines each paragraph has."""
    kinds: bytearray
    fonts: dict[int, str]
    """Of the paragraphs that are set in a legacy one, by their numbers."""


class Prose:
    def __init__(self, package: Package, title: str, places: Mapping[str, Place]) -> None:
        self._package, self._places, self._spool = package, places, Spool()
        self.part = Part(title, lambda: self._source)

    def may_matter(self) -> bool:
        """Whether it has anything outside ASCII."""
        return not all(block.isascii() for block in blocks_of(self._source))

    def fonts_of_lines(self) -> Iterator[str]:
        for lines in self._lines.values():
            for at, height in enumerate(lines.heights):
                yield from [lines.fonts.get(at, "")] * height

    def rewrite(self, members: Members, copies: Copies, told: list[str]) -> None:
        """Adds those that it changes to `members`, or builds on what they have there."""
        for name, copy in self._changed(copies).items():
            pieces = members.get(name) or self._package.pieces(name, self._places[name].units)
            members[name] = self._rewritten(name, pieces, _texts(copy, self._lines[name]), told)

    def read_back(self, package: PackageCopy, copies: Copies) -> None:
        for name, copy in self._changed(copies).items():
            lines = self._lines[name]
            singles: list[str] = []
            body = Spool().add(in_blocks(_decided_body(lines, copy, package, singles)))
            package.check_texts(name, body if _BODY in lines.kinds else None, singles)

    @cached_property
    def _lines(self) -> dict[str, _Lines]:
        return {name: self._read(name) for name in self._places}

    @cached_property
    def _source(self) -> Source:
        blocks = (block for lines in self._lines.values() for block in blocks_of(lines.source))
        return Spool().add(blocks, LINES)

    def _found(self, name: str, pieces: Iterable[str]) -> Iterator[tuple[str, list[Paragraph]]]:
        finders = list(self._places[name].finders())
        for piece in pieces:
            found = (paragraph for find in finders for paragraph in find(piece))
            yield piece, sorted(found, key=lambda paragraph: paragraph.runs[0].start)

    def _read(self, name: str) -> _Lines:
        heights, kinds, fonts = array("I"), bytearray(), dict[int, str]()

        def blocks() -> Iterator[bytes]:
            for _, paragraphs in self._found(name, self._package.pieces(name, self._places[name].units)):
                texts = [paragraph.text + "\n" for paragraph in paragraphs]
                heights.extend(text.count("\n") for text in texts)
                fonts.update((at, own.font) for at, own in enumerate(paragraphs, len(kinds)) if own.font)
                kinds.extend(map(_kind_of, paragraphs))
                yield "".join(texts).encode()

        return _Lines(self._spool.add(blocks()), heights, kinds, fonts)

    def _changed(self, copies: Copies) -> dict[str, Source]:
        """The new lines of each member in which they differ."""
        if self.part not in copies:
            return {}
        file, spool, found = as_file(copies[self.part]), Spool(), {}
        line_ends = sum(block.count(b"\n") for block in blocks_of(copies[self.part]))
        for name, lines in self._lines.items():
            found[name] = spool.add(in_blocks(islice(file, sum(lines.heights))))
        if file.read(1) or line_ends != sum(sum(lines.heights) for lines in self._lines.values()):
            raise ContainerError(say.LINES_CHANGED(name=self.part.name))
        return {name: copy for name, copy in found.items() if not is_same(copy, self._lines[name].source)}

    def _rewritten(
        self, name: str, pieces: Iterable[str], texts: Iterator[str], told: list[str]
    ) -> Iterator[str]:
        for piece, paragraphs in self._found(name, pieces):
            spans: list[tuple[int, int, str]] = []
            for paragraph, text in zip(paragraphs, texts, strict=False):
                if paragraph.allows(text):
                    spans += paragraph.spans(piece, text)
                else:
                    told.append(say.TEXT_KEPT(old=paragraph.text, new=text))
            yield replaced(piece, sorted(spans))


def _kind_of(paragraph: Paragraph) -> int:
    if paragraph.is_body:
        return _BODY
    return _SINGLE if len(paragraph.runs) == 1 else _IN_RUNS


def _decided_body(lines: _Lines, copy: Source, package: PackageCopy, singles: list[str]) -> Iterator[bytes]:
    """Adds to `singles` the texts beside it that should have changed."""
    for kind, old, new in zip(lines.kinds, _texts(lines.source, lines), _texts(copy, lines), strict=True):
        package.note_decision(old, new)
        if kind == _BODY:
            yield new.encode()
        elif kind == _SINGLE and new != old and not package.was_kept(old, new):
            singles.append(new)


def _texts(source: Source, lines: _Lines) -> Iterator[str]:
    file = io.TextIOWrapper(as_file(source), "utf-8", newline="\n")
    return ((next(file) if height == 1 else "".join(islice(file, height)))[:-1] for height in lines.heights)
