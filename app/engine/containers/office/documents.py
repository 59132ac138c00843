"""Text documents and presentations, whose paragraphs are judged as the lines of a file."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property

from mojiscope.engine.containers.container import ContainerError, Copies
from mojiscope.engine.containers.office import places
from mojiscope.engine.containers.office.by_font import ByFont
from mojiscope.engine.containers.office.package import Package
from mojiscope.engine.containers.office.prose import Members, Place, Prose
from mojiscope.engine.containers.office.word_fonts import Styles, has_legacy_font, with_unicode_fonts
from mojiscope.engine.messages import containers as say
from mojiscope.engine.text.source import Progress, Source

_STORE = re.compile(r"""(?:storeItemID|itemID)=["']([^"']+)""")


class _Document(Package):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._prose = Prose(self, say.BODY(), self.places())
        self.parts = [self._prose.part, *self.property_names()]

    def places(self) -> dict[str, Place]:
        """The members that hold text, in the order in which they are read."""
        raise NotImplementedError

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        members: Members = {}
        self._rewrite(members, copies, told)
        return self.rewritten(members, progress)

    def _rewrite(self, members: Members, copies: Copies, told: list[str]) -> None:
        self._prose.rewrite(members, copies, told)

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        package = self.opened_copy(copy, told, progress)
        self._prose.read_back(package, copies)
        package.check_the_rest()


class WordDocument(_Document):
    title = say.WORD

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._by_font = ByFont(self._prose) if self._styles else None
        if self._by_font:
            self.parts[:1] = self._by_font.parts

    @classmethod
    def recognises(cls, names: Collection[str], media_type: bytes) -> bool:
        return "[content_types].xml" in names and any(name.startswith("word/document") for name in names)

    def places(self) -> dict[str, Place]:
        found = places.found_in(self, places.in_word(self._styles))
        return found | dict.fromkeys(self._bound_data(), places.ALL_TEXTS)

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        super().read_back(copy, self._by_font.joined(copies) if self._by_font else copies, told, progress)

    def _rewrite(self, members: Members, copies: Copies, told: list[str]) -> None:
        if not self._by_font:
            return super()._rewrite(members, copies, told)
        super()._rewrite(members, self._by_font.joined(copies), told)
        fonts = self._by_font.converted(copies)
        for name in self._with_fonts if fonts else ():
            members[name] = with_unicode_fonts(members.get(name) or self.pieces(name), fonts)

    @cached_property
    def _with_fonts(self) -> list[str]:
        """Lists keep theirs, since their labels are not repaired."""
        return self.named("|".join([r"word/styles\.xml", *places.WORD_PAGES]))

    @cached_property
    def _styles(self) -> Styles | None:
        """None where no legacy font is named, as in most documents."""
        with suppress(ContainerError):  # reading its text tells what is wrong
            if any(has_legacy_font(self.pieces(name)) for name in self._with_fonts):
                return Styles("".join(map(self.xml, self.named(r"word/styles\.xml"))))
        return None

    def _bound_data(self) -> Iterator[str]:
        """On opening, Word fills some content controls from these."""
        items = self.named(r"customXml/item\d+\.xml")
        pages = self.named(r"word/(?:document|header|footer)\d*\.xml") if items else ()
        bound = {store for name in pages for store in self._stores(name)}
        for item in items if bound else ():
            listed = (name for name in self.related(item, "customXmlProps").values() if name in self.members)
            if any(store in bound for name in listed for store in self._stores(name)):
                yield item

    def _stores(self, name: str) -> Iterator[str]:
        pieces = (piece for piece in self.pieces(name) if "temID=" in piece)
        return (store.upper() for piece in pieces for store in _STORE.findall(piece))


class Presentation(_Document):
    title = say.POWERPOINT

    @classmethod
    def recognises(cls, names: Collection[str], media_type: bytes) -> bool:
        return "ppt/presentation.xml" in names

    def places(self) -> dict[str, Place]:
        return places.found_in(self, places.IN_POWERPOINT)


class OpenDocument(_Document):
    title = say.OPEN_DOCUMENT

    @classmethod
    def recognises(cls, names: Collection[str], media_type: bytes) -> bool:
        return "content.xml" in names and media_type.startswith(b"application/vnd.oasis.opendocument.")

    def places(self) -> dict[str, Place]:
        return places.found_in(self, places.IN_OPEN_DOCUMENT)
