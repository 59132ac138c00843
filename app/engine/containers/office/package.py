"""What workbooks and documents share: XML in a zip. No entity in it is fetched or expanded."""

import codecs
import posixpath
import re
import zipfile
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from urllib.parse import unquote

from mojiscope.engine.containers.container import Container, ContainerError, Kind, Part, as_lines
from mojiscope.engine.containers.office.read_back import PackageCopy
from mojiscope.engine.containers.office.xml_text import TAG_REST, attributes
from mojiscope.engine.containers.spool import Spool, as_file, has_content
from mojiscope.engine.containers.zip_layout import ERRORS, Zip, is_readable
from mojiscope.engine.messages import containers as say
from mojiscope.engine.text.source import Progress, Source

LARGEST_XML = 32 << 20
"""Of what must be in memory at once: a paragraph, a row, or a list such as that of the sheets."""
_SIGNATURES = ("_xmlsignatures/", "meta-inf/documentsignatures.xml")
_RELATION = re.compile(r"<(?:\w+:)?Relationship\s[^<]*>")
_PROPERTY = re.compile(rf"<(?:\w+:)?(?:property|user-defined)\s{TAG_REST}")
_UTF_16 = {b"\xff\xfe": "utf-16-le", b"<\0": "utf-16-le", b"\xfe\xff": "utf-16-be", b"\0<": "utf-16-be"}
_CODE_PAGE = re.compile(
    rb"""(?i)<\?xml[^>]*encoding\s*=\s*["'](us-ascii|iso-8859-[1-9]|windows-125[0-8])["']"""
)


def marks_of(source: Source) -> tuple[Collection[str], bytes]:
    """The names of a zip's members, as `Package.members` has them, and OpenDocument's media type."""
    with suppress(*ERRORS), zipfile.ZipFile(as_file(source)) as archive:
        members = {member_key(member.filename): member for member in archive.infolist()}
        if "mimetype" not in members or not is_readable(members["mimetype"]):
            return members, b""
        manifest = members.get("meta-inf/manifest.xml")
        if manifest and is_readable(manifest):
            with archive.open(manifest) as file:
                if b"encryption-data" in file.read(LARGEST_XML):  # it is locked with a password
                    return (), b""
        with archive.open("mimetype") as file:
            return members, file.read(100)
    return (), b""


class Package(Container):
    reader = "expat"

    @classmethod
    def recognises(cls, names: Collection[str], media_type: bytes) -> bool:
        raise NotImplementedError

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._zip = Zip(self)
        self.members = {member_key(member.filename): member for member in self._zip.members}
        """By their names in lower case, since the case of a reference to one does not count."""
        self.unpacked_size = sum(member.file_size for member in self._zip.members)
        if any(name.startswith(_SIGNATURES) and member.file_size for name, member in self.members.items()):
            self.obstacle = say.IS_SIGNED(format=self.title())

    def named(self, pattern: str) -> list[str]:
        """With slide2 before slide10."""
        names = (name for name in self.members if re.fullmatch(pattern, name, re.IGNORECASE))
        return sorted(names, key=lambda name: (len(name), name))

    def xml(self, name: str) -> str:
        if name in self.members and self.members[name].file_size > LARGEST_XML:
            raise self._too_large(name)
        return "".join(self._decoded(name))

    def pieces(self, name: str, elements: str = r"[\w.-]+") -> Iterator[str]:
        """Its XML, cut only after the end of one of these elements. The pattern is for their local names."""
        held, size = list[str](), 0
        last_end = re.compile(rf".*</(?:\w+:)?(?:{elements})>", re.DOTALL)
        for text in self._decoded(name):
            if found := last_end.match(text):
                piece, text = "".join([*held, found[0]]), text[found.end() :]
                held, size = [], 0
                yield piece
            held.append(text)
            if (size := size + len(text)) > LARGEST_XML:
                raise self._too_large(name)
        yield "".join(held)

    def related(self, name: str, kind: str) -> dict[str, str]:
        """The members of one kind that `name` refers to, by their ids."""
        folder, own = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{own}.rels")
        pieces = self.pieces(listing) if listing in self.members else ()
        relations = (attributes(tag) for piece in pieces for tag in _RELATION.findall(piece))
        return {
            relation.get("Id", ""): member_key(posixpath.join("/", folder, relation.get("Target", "")))
            for relation in relations
            if relation.get("Type", "").endswith(f"/{kind}")
        }

    def property_names(self) -> list[Part]:
        """A part for the names of the author's own properties, if any is outside ASCII."""
        members = filter(self.is_plain, self.named(r"docProps/custom\.xml|meta\.xml"))
        pieces = (piece for name in members for piece in self.pieces(name))
        tags = (attributes(tag[0]) for piece in pieces for tag in _PROPERTY.finditer(piece))
        names = (tag.get("name") or tag.get("meta:name", "") for tag in tags)
        lines = [name.encode() for name in names if not name.isascii()]
        kept = say.PROPERTY_NAMES_KEPT()
        part = Part(say.NAMES(), partial(as_lines, lines), Kind.LABELLED, "utf-8", kept=kept)
        return [part] if lines else []

    def rewritten(self, members: Mapping[str, Iterable[str]], progress: Progress) -> Iterator[bytes]:
        """`members` are new XML in pieces. Those that prove the same are copied as they were packed."""
        spool, contents = Spool(), {}
        for name, pieces in members.items():
            codec, old = self._codec(name), self.members[name]
            progress(old.header_offset, self.source.size)
            new = spool.add(piece.encode(codec, "xmlcharrefreplace") for piece in pieces)
            if new.size != old.file_size or not has_content(new, self._zip.content(old)):
                contents[old] = new
        return self._zip.blocks(contents, {}, progress)

    def is_plain(self, name: str) -> bool:
        """Whether it can be read as XML text."""
        try:
            deque(self._decoded(name), 0)
        except ContainerError:
            return False
        return True

    def opened_copy(self, copy: Source, told: list[str], progress: Progress) -> PackageCopy:
        return PackageCopy(self._zip, self.members, copy, told, progress)

    def _codec(self, name: str) -> str:
        """A BOM is read as a character, and so is written again."""
        if name not in self.members:
            raise self.damaged(say.NO_SUCH_MEMBER(name=name))
        if not is_readable(self.members[name]):
            raise self._not_plain(name)
        head = next(self._zip.content(self.members[name], 256), b"")
        declared = _CODE_PAGE.match(head)
        return declared[1].decode() if declared else _UTF_16.get(head[:2], "utf-8")

    def _decoded(self, name: str) -> Iterator[str]:
        codec = self._codec(name)
        try:
            for number, text in enumerate(codecs.iterdecode(self._zip.content(self.members[name]), codec)):
                if not number and "<!DOCTYPE" in text and "<!ENTITY" in text:
                    raise self._not_plain(name)
                yield text
        except UnicodeDecodeError as error:
            raise self._not_plain(name) from error

    def _not_plain(self, name: str) -> ContainerError:
        return ContainerError(say.XML_NOT_PLAIN(name=self.members[name].filename, format=self.title()))

    def _too_large(self, name: str) -> ContainerError:
        name = self.members[name].filename
        return ContainerError(say.XML_TOO_LARGE(name=name, format=self.title(), mebibytes=LARGEST_XML >> 20))


def member_key(name: str) -> str:
    return posixpath.normpath(unquote(name).replace("\\", "/")).lstrip("/").lower()
