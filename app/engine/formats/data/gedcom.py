"""GEDCOM, the format of family trees."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from mojiscope.engine.charsets.catalogue import for_reading
from mojiscope.engine.charsets.declarations import Declaration
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats.continued import Continued
from mojiscope.engine.formats.format import Copy, Format, UnreadableError
from mojiscope.engine.formats.syntax import LOOSE, Field, Page, Syntax
from mojiscope.engine.messages import formats as say

_HEAD = re.compile(r"\s*0[ \t]+HEAD[^\r\n]*(?:\r\n?|\n)")
_CHAR = re.compile(r"[\r\n]\s*1[ \t]+CHAR(?:ACTER)?[ \t]+(\S+(?:[ \t]+\S+)*)")
_NAMES = {
    "utf-8": "UTF-8",
    "utf-16": "UNICODE",
    "windows-1252": "ANSI",
    "us-ascii": "ASCII",
    "cp437": "IBMPC",
}
_CONCATENATED = Continued(r"(?:\r\n?|\n)[ \t]*+[0-9]++ CONC ")
_LINE = re.compile(rf"[^\r\n]++(?:{_CONCATENATED.line_break}[^\r\n]++)*+")


@dataclass(frozen=True)
class GedcomLines(Syntax):
    """A long text is cut anywhere, and goes on after CONC."""

    title = say.GEDCOM
    needs_fields = True

    says_utf8: bool

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Self | None:
        if not _HEAD.match(head):
            return None
        found = _CHAR.search(head)
        return cls(bool(found and found[1].upper() == "UTF-8"))

    @property
    def unit(self) -> str:
        return rf"(?:{_LINE.pattern})?+(?:\r\n?+|\n)(?=[^\r\n]*+[\r\n])"

    def precedes_decoding(self, blocks: Iterable[bytes]) -> bool:
        return self.says_utf8 and _CONCATENATED.parts_a_letter(blocks)

    def fields(self, page: Page) -> Iterator[Field]:
        lines = (line for line in _LINE.finditer(page.text) if not self.skips(line[0]))
        return (Field(*line.span(), LOOSE, (_CONCATENATED,)) for line in lines)


class Gedcom(Format):
    title = say.GEDCOM

    def recognises(self, head: str, suffix: str) -> bool:
        return bool(_HEAD.match(head))

    def obstacle(self, head: str, is_utf8: bool) -> str | None:
        found = _CHAR.search(head)
        return say.ANSEL() if found and found[1].upper() == "ANSEL" and not is_utf8 else None

    def declarations(self, copy: Copy) -> Iterable[Declaration]:
        found = _CHAR.search(copy.head)
        return [Declaration(found[1], *found.span(1))] if found else []

    def new_declaration(self, copy: Copy, label: str) -> tuple[int, str] | None:
        head = _HEAD.match(copy.head)
        return (head.end(), f"1 CHAR {label}{copy.line_end}") if head else None

    def label_for(self, copy: Copy) -> str:
        label = re.sub("(?<=utf-16)[lb]e", "", super().label_for(copy))
        if label not in _NAMES and not self.declares_the_original(copy):
            raise UnreadableError(say.CANNOT_DECLARE(format="GEDCOM", encoding=copy.target.short_name))
        return _NAMES.get(label, label)

    def declares_the_original(self, copy: Copy) -> bool:
        """ANSI is whatever page the writer's Windows had."""
        return copy.target.label in copy.original_encodings and copy.target.label.startswith("windows-")

    def encoding_named(self, label: str, copy: Copy) -> Encoding:
        if "ANSI" in label.upper() and self.declares_the_original(copy):
            return copy.target
        if label.upper() == "UNICODE" and copy.target.unit == 2:
            return copy.target
        known = {name: label for label, name in _NAMES.items()} | {"ANSEL": "ASCII", "ASCII": "ASCII"}
        name = known.get(label.upper(), label)
        return for_reading("us-ascii-strict" if name == "ASCII" else name)
