"""What a file format must tell an export, so that the copy opens in the format's own reader."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mojiscope.engine.charsets.catalogue import for_reading
from mojiscope.engine.charsets.declarations import Declaration
from mojiscope.engine.charsets.encoding import Encoding, with_replacements
from mojiscope.engine.formats.syntax import Syntax, cut_into_pages
from mojiscope.engine.messages import exports
from mojiscope.engine.messages import formats as say
from mojiscope.engine.messages.message import Message


@dataclass(frozen=True)
class Copy:
    """A copy that is about to be written."""

    head: str
    """Its first text."""
    texts: Callable[[], Iterable[str]]
    """All of its text, in pieces."""
    target: Encoding
    has_bom: bool
    original_encodings: tuple[str, ...]
    """The labels that are true of the original."""
    sister: Callable[[str], str | None] = lambda suffix: None
    """The start of the file that has the original's name with this suffix, if there is one."""
    misread_from: tuple[str, ...] = ()
    """The encodings that its garbled text was written in."""

    @property
    def bom(self) -> bytes:
        return self.target.bom if self.has_bom else b""

    @property
    def changes_encoding(self) -> bool:
        return self.target.label not in self.original_encodings

    @property
    def is_ascii(self) -> bool:
        return self.target.ascii_compatible and all(text.isascii() for text in self.texts())

    def was_in(self, label: str) -> bool:
        try:
            return for_reading(label).label in self.original_encodings
        except LookupError:
            return False

    def place_of(self, place: int) -> str:
        """The line that this place is in, for people."""
        line = 1
        for text in self.texts():
            line, place = line + text.count("\n", 0, place), place - len(text)
            if place <= 0:
                break
        return say.AT_LINE(line=line)

    @property
    def line_end(self) -> str:
        found = re.search("\r\n?|\n", self.head)
        return found[0] if found else "\n"

    def pages(self, syntax: Syntax | None = None) -> Iterator[tuple[int, str]]:
        """All of its text in whole values, or else in whole lines, each piece with its place."""
        place = 0
        for page in cut_into_pages(self.texts(), syntax or Syntax()):
            yield place, page.text
            place += len(page.text)

    def reads_alike(self, decode: Callable[[bytes], str]) -> bool:
        """Whether a reader that decodes like this would get the copy's text."""
        blocks = (self.target.encode_what_fits(with_replacements(text)) for text in self.texts())
        return all(decode(block) == self.target.decode(block) for block in blocks)


class Correction(NamedTuple):
    """Text to put in place of `start:end` of the copy's, and the sentence that tells the user."""

    start: int
    end: int
    text: str
    told: str


class UnreadableError(ValueError):
    """No declaration would make the format's reader read this copy rightly."""


class FalseLabelError(ValueError):
    """The file tells its reader how to take its bytes, in a way that cannot be made true. It is held."""

    def __init__(self, place: str, reason: str) -> None:
        super().__init__(place, reason)


class Format:
    """A new format overrides `recognises` and whatever else applies to it, and joins `known.FORMATS`."""

    title: Message | None = None
    """For people, where no syntax names the format."""
    assumed = "us-ascii-strict"
    """What its reader takes an undeclared file for. ASCII, where that depends on the machine."""

    def recognises(self, head: str, suffix: str) -> bool:
        """`suffix` is the file name's, in lower case, and is empty for a pipe."""
        raise NotImplementedError

    def declared(self, head: str) -> str | None:
        """What the file says that it is in, where no detector knows the declaration."""
        return None

    def obstacle(self, head: str, is_utf8: bool) -> str | None:
        """Why the file's bytes cannot be taken for text in any one known encoding."""
        return None

    def spelling(self, copy: Copy) -> Callable[[str], str] | None:
        """Where no declaration will do: what turns the copy's text into ASCII with escapes."""
        return None

    def declarations(self, copy: Copy) -> Iterable[Declaration]:
        return ()

    def new_declaration(self, copy: Copy, label: str) -> tuple[int, str] | None:
        """Where one goes in a file that has none, and its text."""
        return None

    def instead_of_utf8(self, copy: Copy) -> tuple[Encoding, str] | None:
        """Where plain UTF-8 cannot be declared: what to write, with a BOM, and the reader's name."""
        return None

    def label_for(self, copy: Copy) -> str:
        label = copy.target.label.removesuffix("-strict")
        return re.sub("[lb]e$", "", label) if copy.has_bom else label

    def encoding_named(self, label: str, copy: Copy) -> Encoding:
        return for_reading(label, copy.bom)

    def is_true(self, label: str, copy: Copy) -> bool:
        """Whether the format's reader, given this label, gets the copy's text."""
        try:
            declared = self.encoding_named(label, copy)
        except LookupError:
            return False
        return declared is copy.target or (not copy.has_bom and copy.reads_alike(declared.decode))

    def corrections(self, copy: Copy) -> Iterator[Correction]:
        """Keeps the declarations true, and adds one where a change of encoding calls for it."""
        label, found = self.label_for(copy), list(self.declarations(copy))
        false = {old for old in {declaration.label for declaration in found} if not self.is_true(old, copy)}
        for declaration in found:
            if declaration.label in false and declaration.label.lower() != label.lower():
                new = label.upper() if declaration.label.isupper() else label
                told = exports.DECLARATION_CORRECTED(old=declaration.label, new=new)
                yield Correction(declaration.start, declaration.end, new, told)
        if copy.changes_encoding and not (found or copy.has_bom):
            added = self.new_declaration(copy, label)
            if added and not self.is_true(self.assumed, copy):
                yield Correction(added[0], added[0], added[1], exports.DECLARATION_ADDED(label=label))
