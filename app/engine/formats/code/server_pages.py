"""JSP, whose page directive names the encoding of its source."""

import re
from collections.abc import Iterable

from mojiscope.engine.charsets.catalogue import for_writing
from mojiscope.engine.charsets.declarations import Declaration
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats.format import Copy, Format
from mojiscope.engine.messages import formats as say

_DIRECTIVE = re.compile(r"<%@\s*(?:page|tag)\s.*?%>|<jsp:directive\.page\s[^>]*>", re.DOTALL)
_LABEL = re.compile(r"""(?:pageEncoding\s*=\s*["']|charset=)([\w-]+)""")


class ServerPage(Format):
    title = say.JSP
    assumed = "iso-8859-1"

    def recognises(self, head: str, suffix: str) -> bool:
        return suffix in (".jsp", ".jspf", ".tag") or (not suffix and bool(_DIRECTIVE.search(head, 0, 2048)))

    def declared(self, head: str) -> str | None:
        return next((declaration.label for declaration in _declarations(head)), None)

    def declarations(self, copy: Copy) -> Iterable[Declaration]:
        """The response's character set too, or it would disagree with the page's corrected `<meta>`."""
        return _declarations(copy.head)

    def new_declaration(self, copy: Copy, label: str) -> tuple[int, str]:
        directive = "tag" if re.search(r"<%@\s*(?:tag|attribute)\s", copy.head) else "page"
        return 0, f'<%@ {directive} pageEncoding="{label}" %>'

    def label_for(self, copy: Copy) -> str:
        return super().label_for(copy).upper()

    def encoding_named(self, label: str, copy: Copy) -> Encoding:
        return for_writing(label)


def _declarations(head: str) -> list[Declaration]:
    return [
        Declaration(found[1], *found.span(1))
        for directive in _DIRECTIVE.finditer(head)
        for found in _LABEL.finditer(head, *directive.span())
    ]
