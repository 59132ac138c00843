"""A zip archive. Its names are judged as one group, and each member as a file."""

from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import PurePosixPath
from zipfile import ZipInfo

from mojiscope.engine.containers.container import Container, Copies, Kind, Part, as_lines, from_lines, is_utf8
from mojiscope.engine.containers.mail.framing import is_mail
from mojiscope.engine.containers.spool import Spool, has_content
from mojiscope.engine.containers.zip_layout import Naming, Zip, is_readable, naming_of
from mojiscope.engine.containers.zip_names import Repairs, allowed, destination, foreign_pieces, renamed
from mojiscope.engine.containers.zip_read_back import ZipCopy
from mojiscope.engine.formats.signatures import file_kind
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import BytesSource, Progress, Source

_PACKAGES = (".xlsx", ".xlsm", ".docx", ".pptx", ".ods", ".odt", ".odp")
_NOT_DATA = {".git", ".hg", ".svn", "__MACOSX"}
_LINK, _HEAD = 0o12, 8192


class ZipArchive(Container):
    title = say.ZIP
    reader = "zipfile"

    def __init__(self, source: Source, progress: Progress) -> None:
        super().__init__(source)
        self._zip = Zip(self)
        self._namings = {member: naming_of(member) for member in self._zip.members}
        self._groups: dict[Part, list[bytes]] = {}
        self._members: dict[Part, ZipInfo] = {}
        self.containers: set[Part] = set()
        """The members that may have parts of their own."""
        for kind, name in ((Kind.NAMES, say.NAMES), (Kind.UNICODE, say.UNICODE_NAMES)):
            namings = (each for each in self._namings.values() if each.is_unicode == (kind is Kind.UNICODE))
            # A folder's name is judged once, or its members could end up in two folders.
            if pieces := list(dict.fromkeys(piece for each in namings for piece in foreign_pieces(each))):
                self._groups[Part(name(), partial(as_lines, pieces), kind)] = pieces
        for member, naming in self._namings.items():
            progress(member.header_offset, source.size)
            path = PurePosixPath(naming.name.decode(errors="surrogateescape"))
            if _is_data(member, path):
                self._add(member, path)
        self.parts = [*self._groups, *self._members]
        if unread := sum(not is_readable(each) for each in self._namings):
            self.remarks.append(say.UNREAD_MEMBERS(unread))
        if any(
            each.filename.startswith("META-INF/") and each.filename.endswith(".SF") for each in self._namings
        ):
            self.obstacle = say.IS_SIGNED(format=self.title())

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        contents = {member: copies[part] for part, member in self._members.items() if part in copies}
        wanted = self._wanted(copies)
        paths = [naming.name for naming in self._namings.values()]
        hidden = [link.file_size for link in self._namings if _is_link(link) and link not in self._targets]
        repairs = allowed(paths, wanted, max(hidden, default=0), told) if wanted else {}
        for link, target in self._targets.items():
            if destination(self._namings[link].name, target) and (new := renamed(target, repairs)) != target:
                contents[link] = BytesSource(new)
        return self._zip.blocks(contents, dict(self._new_namings(repairs)), progress)

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        contents = {member: copies[part] for part, member in self._members.items() if part in copies}
        said, archive = set(told), ZipCopy(self._zip, copy)
        repairs = {
            old: new
            for old, new in self._wanted(copies).items()
            if say.NAME_KEPT(old=old.decode(errors="surrogateescape"), new=new.decode()) not in said
        }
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

    @cached_property
    def _targets(self) -> dict[ZipInfo, bytes]:
        links = (link for link in self._namings if _is_link(link) and link.file_size <= _HEAD)
        return {link: b"".join(self._zip.content(link)) for link in links if is_readable(link)}

    def _add(self, member: ZipInfo, path: PurePosixPath) -> None:
        head, suffix = next(self._zip.content(member, _HEAD), b""), path.suffix.lower()
        part = Part(str(path), partial(self._open, member, suffix), Kind.FILE)
        if suffix in _PACKAGES or is_mail(head, suffix):
            self.containers.add(part)
        if part in self.containers or not file_kind(head):
            self._members[part] = member

    def _open(self, member: ZipInfo, suffix: str) -> Source:
        return Spool().add(self._zip.content(member), suffix)

    def _wanted(self, copies: Copies) -> Repairs:
        return {
            old: new.encode()
            for part, olds in self._groups.items()
            if part in copies
            for old, new in zip(olds, from_lines(copies[part], olds, part), strict=True)
        }

    def _new_namings(self, repairs: Repairs) -> Iterator[tuple[ZipInfo, Naming]]:
        for member, old in self._namings.items():
            new = Naming(renamed(old.name, repairs), repairs.get(old.comment, old.comment))
            if new != old and is_utf8(new.name) and any(piece in repairs for piece in foreign_pieces(old)):
                yield member, new


def _is_link(member: ZipInfo) -> bool:
    return member.external_attr >> 28 == _LINK


def _is_data(member: ZipInfo, path: PurePosixPath) -> bool:
    is_file = member.file_size > 0 and not _is_link(member)
    return is_file and is_readable(member) and _NOT_DATA.isdisjoint(path.parts)
