"""Bank statements in OFX 1, whose header is not yet XML."""

import re
from collections.abc import Iterator

from mojiscope.engine.formats.format import Copy, Correction, Format, UnreadableError
from mojiscope.engine.messages import exports
from mojiscope.engine.messages import formats as say

_DECLARATION = re.compile(r"(?=[^<]*?ENCODING\s*:\s*([\w-]+))(?=[^<]*?CHARSET\s*:\s*([\w-]+))", re.IGNORECASE)
_NAMES = {
    "utf-8": ("UTF-8", "NONE"),
    "windows-1252": ("USASCII", "1252"),
    "iso-8859-1": ("USASCII", "ISO-8859-1"),
}


class Ofx(Format):
    title = say.OFX

    def recognises(self, head: str, suffix: str) -> bool:
        return bool(re.match(r"\s*OFXHEADER\s*:", head))

    def declared(self, head: str) -> str | None:
        found = _DECLARATION.match(head, 0, 1024)
        if found and found[1].upper() in ("UTF-8", "UNICODE"):
            return "utf-8"
        return found[2] if found and found[2].upper() != "NONE" else None

    def corrections(self, copy: Copy) -> Iterator[Correction]:
        found, old = _DECLARATION.match(copy.head, 0, 1024), self.declared(copy.head) or self.assumed
        if not found or self.is_true(old, copy):
            return
        label = self.label_for(copy)
        if label not in _NAMES:
            raise UnreadableError(say.CANNOT_DECLARE(format="OFX", encoding=copy.target.short_name))
        told = exports.DECLARATION_CORRECTED(old=" ".join(found.groups()), new=" ".join(_NAMES[label]))
        for group, name in enumerate(_NAMES[label], 1):
            yield Correction(*found.span(group), name, told)
