"""A tar archive. `tarfile` reads it and makes the new headers; all that does not change keeps its bytes."""

import tarfile
from collections.abc import Iterator
from copy import copy
from functools import partial
from operator import attrgetter
from tarfile import BLOCKSIZE, RECORDSIZE, TarInfo

from mojiscope.engine.containers.archive import HEAD, Archive, Member, MemberType
from mojiscope.engine.containers.container import Copies, Kind, Part, is_utf8
from mojiscope.engine.containers.member_names import Repairs, allowed, destination, foreign_segments, renamed
from mojiscope.engine.containers.spool import SeekError, Slice, as_file, is_same, span_blocks
from mojiscope.engine.messages import archives
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.propose.doubts import doubts
from mojiscope.engine.text.source import BLOCK, Progress, Source, Span, blocks_of

_ERRORS = (tarfile.TarError, ValueError, OverflowError, IndexError, SeekError)
_ESCAPES = "surrogateescape"
# GNU tar's list of a folder, and the rest of a file that began in another volume.
_IN_A_SERIES = (b"D", b"M")
_REWRITTEN = {"path", "linkpath", "size", "hdrcharset"}
_properties = attrgetter("type", "uid", "gid", "uname", "gname", "mtime", "devmajor", "devminor")


class TarArchive(Archive):
    title = archives.TAR
    reader = "tarfile"

    def __init__(self, source: Source, progress: Progress) -> None:
        super().__init__(source)
        try:
            self._file, self._spans = _listed(source, progress)
        except _ERRORS as error:
            raise self.damaged(error) from error
        self._check_the_end(self._file.offset)
        self._group_names()
        self._files: dict[Part, TarInfo] = {}
        for member in self._spans:
            if member.isreg() and member.size and not member.issparse():
                opener = partial(Slice, source, member.offset_data, member.size)
                if part := self._add_file(_name(member), partial(opener("").read, 0, HEAD), opener):
                    self._files[part] = member
        if sparse := sum(member.issparse() for member in self._spans):
            self.remarks.append(archives.SPARSE_MEMBERS(sparse))
        if any(member.type in _IN_A_SERIES for member in self._spans):
            self.obstacle = archives.IN_A_SERIES()

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        size = 0
        for block in self._spliced(self._contents(copies), self._allowed(copies, told), progress):
            size += len(block)
            yield block
        if not self.source.size % RECORDSIZE:
            yield bytes(-size % RECORDSIZE)

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        try:
            _, spans = _listed(copy, progress)
        except _ERRORS as error:
            raise ReadBackError(say.LIST_OF_MEMBERS(), say.NOT_READABLE(cause=error)) from error
        if len(spans) != len(self._spans):
            raise ReadBackError(say.LIST_OF_MEMBERS(), say.OTHER_PARTS())
        contents, repairs, olds = self._contents(copies), self._made(copies, told), dict[bytes, bytes]()
        for old, new in zip(self._spans, spans, strict=True):
            progress(old.offset, self.source.size)
            if _name(new) != renamed(_name(old), repairs):
                raise ReadBackError(new.name, say.NOT_AS_DECIDED())
            if not new.isdir() and olds.setdefault(_name(new), _name(old)) != _name(old):
                raise ReadBackError(new.name, say.NAME_TWICE())
            path = _destination(old)
            leads_alike = (
                _destination(new) == renamed(path, repairs) if path else old.linkname == new.linkname
            )
            if not leads_alike:
                raise ReadBackError(new.name, say.LEADS_ELSEWHERE())
            if old in contents and not is_same(contents[old], Slice(copy, new.offset_data, new.size)):
                raise ReadBackError(new.name, say.NOT_AS_DECIDED())
            data = (old.offset_data, self._spans[old][1]), (new.offset_data, spans[new][1])
            is_whole = old in contents or (old.size == new.size and is_same(self.source, copy, *data))
            if not is_whole or _kept(old) != _kept(new):
                raise ReadBackError(new.name, say.CHANGED_UNASKED())

    def members(self) -> Iterator[Member]:
        self.check_expansion(self.source.size, sum(member.size for member in self._spans))
        for member in self._spans:
            yield Member(
                _name(member), _type_of(member), member.mode, member.mtime, partial(self._read, member)
            )

    def _read(self, member: TarInfo) -> Iterator[bytes]:
        if member.issym() or member.islnk():
            yield _target(member)
        elif file := self._file.extractfile(member):
            yield from iter(partial(file.read, BLOCK), b"")

    def _check_the_end(self, end: int) -> None:
        """`tarfile` takes a broken header for the end."""
        if self.source.read(end, end + BLOCKSIZE).strip(b"\0"):
            raise self.damaged(archives.BAD_HEADER(offset=end))
        if any(block.strip(b"\0") for block in span_blocks(self.source, end, self.source.size)):
            self.remarks.append(archives.AFTER_THE_MEMBERS(self.source.size - end))

    def _group_names(self) -> None:
        """Nothing names a tar's encoding. Beside names in an old one, a name may be UTF-8 by chance."""
        paths = (path for member in self._spans for path in (_name(member), _destination(member) or b""))
        segments = dict.fromkeys(segment for path in paths for segment in foreign_segments(path))
        unicode = dict.fromkeys(filter(is_utf8, segments))
        if len(unicode) < len(segments):
            unicode = {segment: None for segment in unicode if not len(doubts(segment.decode()))}
        self._add_names(Kind.NAMES, (segment for segment in segments if segment not in unicode))
        self._add_names(Kind.UNICODE, unicode)

    def _contents(self, copies: Copies) -> dict[TarInfo, Source]:
        return {member: copies[part] for part, member in self._files.items() if part in copies}

    def _allowed(self, copies: Copies, told: list[str]) -> Repairs:
        """`tarfile` cannot write a sparse file's header, so the names in its path stay."""
        wanted = self._wanted(copies)
        fixed = {
            segment
            for member in self._spans
            if member.issparse()
            for segment in foreign_segments(_name(member))
        }
        return allowed([*map(_name, self._spans)], wanted, fixed.__contains__, told) if wanted else {}

    def _spliced(
        self, contents: dict[TarInfo, Source], repairs: Repairs, progress: Progress
    ) -> Iterator[bytes]:
        place = 0
        for member, (start, end) in self._spans.items():
            progress(start, self.source.size)
            name, target, content = renamed(_name(member), repairs), _target(member), contents.get(member)
            target = renamed(target, repairs) if _destination(member) else target
            if not content and (name, target) == (_name(member), _target(member)):
                continue
            yield from span_blocks(self.source, place, start)
            yield self._header(member, name, target, content.size if content else member.size)
            place = end if content else member.offset_data
            if content:
                yield from blocks_of(content)
                yield bytes(-content.size % BLOCKSIZE)
        yield from span_blocks(self.source, place, self.source.size)

    def _header(self, old: TarInfo, name: bytes, target: bytes, size: int) -> bytes:
        new = copy(old)
        new.name, new.linkname, new.size = name.decode(errors=_ESCAPES), target.decode(errors=_ESCAPES), size
        new.pax_headers = _own_fields(old)
        start = old.offset_data - BLOCKSIZE
        is_gnu = self.source.read(start + 257, start + 265) == tarfile.GNU_MAGIC and not old.pax_headers
        return new.tobuf(tarfile.GNU_FORMAT if is_gnu else tarfile.PAX_FORMAT, "utf-8", _ESCAPES)


def _listed(source: Source, progress: Progress) -> tuple[tarfile.TarFile, dict[TarInfo, Span]]:
    """With each member's place, from its first header to the end of its data."""
    archive, spans = tarfile.TarFile(fileobj=as_file(source), encoding="utf-8", errors=_ESCAPES), {}
    for member in archive:
        progress(member.offset, source.size)
        if not member.offset < member.offset_data <= archive.offset:
            raise tarfile.ReadError(archives.BAD_HEADER(offset=member.offset))
        spans[member] = member.offset, archive.offset
    return archive, spans


def _name(member: TarInfo) -> bytes:
    return member.name.encode(errors=_ESCAPES)


def _target(member: TarInfo) -> bytes:
    return member.linkname.encode(errors=_ESCAPES)


def _destination(member: TarInfo) -> bytes | None:
    """Of a link to something in the archive."""
    if member.islnk():
        return _target(member)
    return destination(_name(member), _target(member)) if member.issym() else None


def _own_fields(member: TarInfo) -> dict[str, str]:
    """Exact times, access lists and the like."""
    return {key: value for key, value in member.pax_headers.items() if key not in _REWRITTEN}


def _kept(member: TarInfo) -> object:
    """An owner's name or number moves to such a field when the plain header cannot hold it."""
    fields = {key: value for key, value in _own_fields(member).items() if not hasattr(member, key)}
    return _properties(member), member.mode & 0o7777, fields


def _type_of(member: TarInfo) -> MemberType:
    if member.issym() or member.islnk():
        return MemberType.SYMBOLIC_LINK if member.issym() else MemberType.HARD_LINK
    if member.isreg():
        return MemberType.FILE
    return MemberType.FOLDER if member.isdir() else MemberType.SPECIAL
