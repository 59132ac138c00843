"""A zip archive."""

from collections.abc import Iterator
from functools import cached_property, partial
from time import mktime
from zipfile import ZipInfo

from mojiscope.engine.containers.archive import HEAD, Archive, Member, MemberType
from mojiscope.engine.containers.container import ContainerError, Copies, Kind, Part, is_utf8
from mojiscope.engine.containers.member_names import Repairs, allowed, destination, foreign_segments, renamed
from mojiscope.engine.containers.spool import Spool, has_content
from mojiscope.engine.containers.zip_layout import Naming, Zip, is_readable, naming_of
from mojiscope.engine.containers.zip_read_back import ZipCopy
from mojiscope.engine.messages import archives
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import BytesSource, Progress, Source

_LINK, _UNIX = 0o12, 3
# What Windows names a zip's members in, by the machine's language.
_DOS_PAGES = (
    "utf-8", "cp437", "cp850", "cp852", "cp857", "ibm866", "cp737", "cp775", "cp862", "windows-874",
    "windows-1258", "shift_jis", "gbk", "euc-kr", "big5",
)  # fmt: skip


class ZipArchive(Archive):
    title = say.ZIP
    reader = "zipfile"

    def __init__(self, source: Source, progress: Progress) -> None:
        super().__init__(source)
        self._zip = Zip(self)
        self._namings = {member: naming_of(member) for member in self._zip.members}
        self._members: dict[Part, ZipInfo] = {}
        for kind in (Kind.NAMES, Kind.UNICODE):
            namings = (
                naming for naming in self._namings.values() if naming.is_unicode == (kind is Kind.UNICODE)
            )
            self._add_names(
                kind, (piece for naming in namings for piece in _foreign_pieces(naming)), _DOS_PAGES
            )
        for member, naming in self._namings.items():
            progress(member.header_offset, source.size)
            if member.file_size and not _is_link(member) and is_readable(member):
                head, opener = partial(self._head, member), partial(self._open, member)
                if part := self._add_file(naming.name, head, opener):
                    self._members[part] = member
        if unread := sum(not is_readable(member) for member in self._namings):
            self.remarks.append(say.UNREAD_MEMBERS(unread))
        if any(
            member.filename.startswith("META-INF/") and member.filename.endswith(".SF")
            for member in self._namings
        ):
            self.obstacle = say.IS_SIGNED(format=self.title())

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        contents = self._contents(copies)
        wanted = self._wanted(copies)
        paths = [naming.name for naming in self._namings.values()]
        # A link that cannot be read may name anything that fits in it.
        hidden = (link.file_size for link in self._namings if _is_link(link) and link not in self._targets)
        longest = max(hidden, default=0)
        repairs = allowed(paths, wanted, lambda old: len(old) <= longest, told) if wanted else {}
        for link, target in self._targets.items():
            if destination(self._namings[link].name, target) and (new := renamed(target, repairs)) != target:
                contents[link] = BytesSource(new)
        return self._zip.blocks(contents, dict(self._new_namings(repairs)), progress)

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        contents = self._contents(copies)
        repairs, archive = self._made(copies, told), ZipCopy(self._zip, copy)
        olds: dict[bytes, bytes] = {}
        for old, new, is_untouched in archive.pairs(progress):
            before, (name, _, is_unicode) = self._namings[old].name, naming_of(new)
            if name != renamed(before, repairs) or (name != before and not is_unicode):
                raise ReadBackError(new.filename, say.NOT_AS_DECIDED())
            if not new.is_dir() and olds.setdefault(name, before) != before:
                raise ReadBackError(new.filename, say.NAME_TWICE())
            if old in self._targets and (path := destination(before, self._targets[old])):
                if destination(name, b"".join(archive.content(new))) != renamed(path, repairs):
                    raise ReadBackError(new.filename, say.LEADS_ELSEWHERE())
            elif old in contents:
                if not has_content(contents[old], archive.content(new)):
                    raise ReadBackError(new.filename, say.NOT_AS_DECIDED())
            elif not is_untouched:
                raise ReadBackError(new.filename, say.CHANGED_UNASKED())

    def members(self) -> Iterator[Member]:
        for member, naming in self._namings.items():
            is_folder = naming.name.endswith((b"/", b"\\"))
            if not is_folder and not is_readable(member):
                raise ContainerError(archives.IS_ENCRYPTED(name=naming.name.decode(errors="replace")))
            kind = MemberType.SYMBOLIC_LINK if member in self._targets else MemberType.FILE
            kind = MemberType.FOLDER if is_folder else kind
            mode = member.external_attr >> 16 if member.create_system == _UNIX else 0
            time = mktime((*member.date_time, 0, 0, -1))
            yield Member(naming.name, kind, mode or None, time, partial(self._zip.content, member))

    @cached_property
    def _targets(self) -> dict[ZipInfo, bytes]:
        links = (link for link in self._namings if _is_link(link) and link.file_size <= HEAD)
        return {link: b"".join(self._zip.content(link)) for link in links if is_readable(link)}

    def _contents(self, copies: Copies) -> dict[ZipInfo, Source]:
        return {member: copies[part] for part, member in self._members.items() if part in copies}

    def _head(self, member: ZipInfo) -> bytes:
        return next(self._zip.content(member, HEAD), b"")

    def _open(self, member: ZipInfo, suffix: str) -> Source:
        return Spool().add(self._zip.content(member), suffix)

    def _new_namings(self, repairs: Repairs) -> Iterator[tuple[ZipInfo, Naming]]:
        for member, old in self._namings.items():
            new = Naming(renamed(old.name, repairs), repairs.get(old.comment, old.comment))
            if new != old and is_utf8(new.name) and any(piece in repairs for piece in _foreign_pieces(old)):
                yield member, new


def _is_link(member: ZipInfo) -> bool:
    return member.external_attr >> 28 == _LINK


def _foreign_pieces(naming: Naming) -> list[bytes]:
    segments = foreign_segments(naming.name)
    return segments if naming.comment.isascii() else [*segments, naming.comment]
