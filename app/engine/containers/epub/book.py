"""An EPUB book, as one text: its title, its contents, and its chapters in reading order.

So a heading and its line in the contents are repaired alike. No member is renamed, and no link changes.
"""

import posixpath
import re
from collections.abc import Collection, Iterator
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from mojiscope.engine.containers.container import ContainerError, Copies, Kind, Part
from mojiscope.engine.containers.epub.passages import Passage, passages_in
from mojiscope.engine.containers.epub.read_back import check_document, check_references, reader_for
from mojiscope.engine.containers.office.package import LARGEST_XML, Package, member_key
from mojiscope.engine.containers.office.xml_text import TAG_REST, attributes
from mojiscope.engine.containers.spool import Spool, as_file, has_content
from mojiscope.engine.containers.zip_layout import is_readable
from mojiscope.engine.containers.zip_read_back import ZipCopy
from mojiscope.engine.formats.known import LINES
from mojiscope.engine.messages import books
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.repair.edits import replaced
from mojiscope.engine.text.source import BytesSource, Progress, Source

_PAGES = ("application/xhtml+xml", "text/html", "application/x-dtbook+xml", "text/x-oeb1-document")
_CONTENTS, _DRAWING = "application/x-dtbncx+xml", "image/svg+xml"
# These only scramble fonts, and need no key.
_OBFUSCATIONS = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")
_DECLARED = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w-]+)""")


class _Change(NamedTuple):
    xml: str
    texts: list[tuple[Passage, str]]
    """Each passage, and what it is to say."""


class Book(Package):
    title = books.BOOK

    @classmethod
    def recognises(cls, names: Collection[str], media_type: bytes) -> bool:
        return media_type.strip().endswith(b"application/epub+zip")

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._check_unlocked()
        if "meta-inf/signatures.xml" in self.members:
            self.obstacle = say.IS_SIGNED(format=self.title())
        self._heights: dict[str, int] = {}
        """How many lines of the text each document has, with the empty one after it."""
        self._text = Part(say.BODY(), lambda: self._lines)
        self._documents: list[str] = []
        self._unsound: dict[Part, str] = {}
        """Documents in another encoding than they name, or too broken to follow. Each is judged as a file."""
        for name in self._reading_order():
            if self._is_sound(name):
                self._documents.append(name)
            else:
                self._unsound[self._as_a_file(name)] = name
        self.parts = [self._text, *self._unsound]

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        spool = Spool()
        contents = {
            self.members[name]: copies[part] for part, name in self._unsound.items() if part in copies
        }
        for name, (xml, texts) in self._changes(copies, progress):
            spans = [span for passage, text in texts for span in passage.paragraph.spans(xml, text)]
            data = replaced(xml, sorted(spans)).encode(self._codec(name), "xmlcharrefreplace")
            contents[self.members[name]] = spool.add([data])
        return self._zip.blocks(contents, {}, progress)

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        archive = ZipCopy(self._zip, copy)
        pairs = list(archive.pairs(progress))
        news = {old: new for old, new, _ in pairs}
        unread = {old for old, new, is_untouched in pairs if not is_untouched}
        if any(old.filename != new.filename for old, new in news.items()):
            raise ReadBackError(say.LIST_OF_MEMBERS(), say.OTHER_PARTS())
        for name, (xml, texts) in self._changes(copies, progress):
            unread.discard(member := self.members[name])
            body = (text for passage, text in texts if passage.paragraph.is_body)
            beside = [text for (own, _), text in texts if not own.is_body and text != own.text]
            new = b"".join(archive.content(news[member])).decode(self._codec(name))
            check_document(member.filename, xml, new, body, beside)
        for part in self._unsound.keys() & copies.keys():
            unread.discard(member := self.members[self._unsound[part]])
            data = b"".join(archive.content(news[member]))
            if not has_content(copies[part], [data]):
                raise ReadBackError(member.filename, say.NOT_AS_DECIDED())
            check_references(member.filename, self._bytes(self._unsound[part]), data)
        if unread:
            raise ReadBackError(min(member.filename for member in unread), say.CHANGED_UNASKED())

    @cached_property
    def _lines(self) -> Source:
        """A paragraph is a line, and an empty one follows each document."""

        def blocks() -> Iterator[bytes]:
            for name in self._documents:
                lines = [own.text + "\n" for own, is_shown in passages_in(self.xml(name)) if is_shown]
                self._heights[name] = len(lines) + 1 if lines else 0
                if lines:
                    yield "".join([*lines, "\n"]).encode()

        return Spool().add(blocks(), LINES)

    def _changes(self, copies: Copies, progress: Progress) -> Iterator[tuple[str, _Change]]:
        if self._text not in copies:
            return
        olds, news = as_file(self._lines), as_file(copies[self._text])
        for done, name in enumerate(self._documents):
            progress(done, len(self._documents))
            height = self._heights[name]
            before, after = list(islice(olds, height)), list(islice(news, height))
            if len(after) != height or before[-1:] != after[-1:]:
                raise ContainerError(say.LINES_CHANGED(name=self._text.name))
            if before != after:
                xml, lines = self.xml(name), (line[:-1].decode() for line in after)
                texts = [
                    (own, next(lines) if own.is_shown else own.paragraph.text) for own in passages_in(xml)
                ]
                yield name, _Change(xml, texts)
        if news.read(1):
            raise ContainerError(say.LINES_CHANGED(name=self._text.name))

    def _reading_order(self) -> list[str]:
        roots = [
            member_key(tag.get("full-path", "")) for tag in self._tags("meta-inf/container.xml", "rootfile")
        ]
        if not roots:
            raise self.damaged(say.NO_SUCH_MEMBER(name="rootfile"))
        order = []
        for root in (root for root in roots if root.endswith((".opf", ".xml")) or root == roots[0]):
            items = self._tags(root, "item")
            spine = {tag.get("idref"): at for at, tag in enumerate(self._tags(root, "itemref"))}
            contents = [item for item in items if _is_contents(item)]
            pages = [
                item
                for item in items
                if item.get("media-type") in _PAGES
                or (item.get("media-type") == _DRAWING and item.get("id") in spine)
            ]
            pages.sort(key=lambda item: spine.get(item.get("id"), len(spine)))
            paths = (
                posixpath.join(posixpath.dirname(root), item.get("href", "")) for item in [*contents, *pages]
            )
            order += [root, *map(member_key, paths)]
        return [name for name in dict.fromkeys(order) if name in self.members]

    def _tags(self, name: str, element: str) -> list[dict[str, str]]:
        """Their attributes. The document may be in any encoding, and need not be sound."""
        data = self._bytes(name)
        text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", data.decode(self._codec(name), "replace"))
        return list(map(attributes, re.findall(rf"<(?:\w+:)?{element}\s{TAG_REST}", text)))

    def _check_unlocked(self) -> None:
        listing = "meta-inf/encryption.xml"
        methods = self._tags(listing, "EncryptionMethod") if listing in self.members else []
        is_locked = any(method.get("Algorithm") not in _OBFUSCATIONS for method in methods)
        if is_locked or not all(map(is_readable, self.members.values())):
            raise ContainerError(books.HAS_DRM())

    def _is_sound(self, name: str) -> bool:
        is_known = self._codec(name) != "utf-8" or _label(self._bytes(name)).lower() == "utf-8"
        return is_known and self.is_plain(name) and bool(reader_for(self.xml(name)))

    def _as_a_file(self, name: str) -> Part:
        suffix = ".xml" if name.endswith((".opf", ".ncx", ".svg")) else ".html"
        opener = partial(self._open, name, suffix)
        return Part(self.members[name].filename, opener, Kind.LABELLED, _label(self._bytes(name)))

    def _open(self, name: str, suffix: str) -> Source:
        return BytesSource(self._bytes(name), suffix)

    def _bytes(self, name: str) -> bytes:
        if name not in self.members:
            raise self.damaged(say.NO_SUCH_MEMBER(name=name))
        if self.members[name].file_size > LARGEST_XML:
            raise ContainerError(books.CHAPTER_TOO_LARGE(name=name, mebibytes=LARGEST_XML >> 20))
        return b"".join(self._zip.content(self.members[name]))


def _is_contents(item: dict[str, str]) -> bool:
    return item.get("media-type") == _CONTENTS or "nav" in item.get("properties", "").split()


def _label(data: bytes) -> str:
    declared = _DECLARED.match(data)
    return declared[1].decode() if declared else "utf-8"
