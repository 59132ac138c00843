"""LaTeX, which is told its input's encoding by the package inputenc."""

import re
from collections.abc import Iterable

from mojiscope.engine.charsets.catalogue import for_writing
from mojiscope.engine.charsets.declarations import Declaration
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats.format import Copy, Format, UnreadableError
from mojiscope.engine.messages import formats as say

_COMMENT = re.compile(r"(?<!\\)%[^\r\n]*")
_INPUTENC = re.compile(
    r"\\(?:usepackage|RequirePackage)\s*(?:\[([^\]]*)\])?\s*\{[^}]*\b(?:lua)?inputen[cx]\b"
    r"|\\(?:inputencoding|PassOptionsToPackage(?=\s*\{[^}]*\}\s*\{inputenc))\s*\{([^}]*)\}"
)
_CLASS_OPTIONS = re.compile(r"\\documentclass\s*\[([^\]]*)\]")
_OPTION = re.compile(r"[\w-]+")
_SUFFIXES = (".tex", ".sty", ".cls", ".ltx", ".latex", ".dtx", ".rnw", ".rtex", ".lhs")
_DOCUMENT = re.compile(
    r"^[ \t]*\\documentclass\s*(?:\[[^\]]*\])?\s*\{[^}]*\}[^\r\n]*(?:\r\n?|\n)", re.MULTILINE
)
_NAMES = {
    "utf8": "utf-8", "ascii": "ascii", "applemac": "macintosh", "macce": "mac_latin2", "koi8-r": "koi8-r",
    "koi8-u": "koi8-u", "cp866": "cp866",
    **{f"latin{number}": f"latin{number}" for number in (1, 2, 3, 4, 5, 9, 10)},
    **{f"cp{page}": f"cp{page}" for page in (437, 850, 852, 858, 865, 1250, 1251, 1252, 1257)},
    "utf8x": "utf-8", "ansinew": "cp1252", "cp437de": "cp437",
}  # fmt: skip


class Latex(Format):
    title = say.LATEX
    assumed = "utf8"

    def recognises(self, head: str, suffix: str) -> bool:
        return suffix in _SUFFIXES or (not suffix and bool(_DOCUMENT.search(head)))

    def declared(self, head: str) -> str | None:
        return next((_NAMES.get(found.label) for found in _declarations(head)), None)

    def declarations(self, copy: Copy) -> Iterable[Declaration]:
        return _declarations(copy.head)

    def new_declaration(self, copy: Copy, label: str) -> tuple[int, str] | None:
        found = _DOCUMENT.search(copy.head)
        return (found.end(), f"\\usepackage[{label}]{{inputenc}}{copy.line_end}") if found else None

    def label_for(self, copy: Copy) -> str:
        name = next((name for name, label in _NAMES.items() if for_writing(label) is copy.target), None)
        if not name and _declarations(copy.head):
            raise UnreadableError(say.CANNOT_DECLARE(format="LaTeX", encoding=copy.target.short_name))
        return name or self.assumed

    def encoding_named(self, label: str, copy: Copy) -> Encoding:
        return for_writing(_NAMES.get(label, label))

    def is_true(self, label: str, copy: Copy) -> bool:
        """With no inputenc, an East Asian document is for a TeX that is told its encoding in other ways."""
        return super().is_true(label, copy) or (label == self.label_for(copy))


def _declarations(head: str) -> list[Declaration]:
    """The last of the package's options counts. With none, it takes one of the class's."""
    code, labels = _COMMENT.sub(lambda comment: " " * len(comment[0]), head), []
    for found in _INPUTENC.finditer(code):
        options = found if found.lastindex else _CLASS_OPTIONS.search(code)
        words = list(_OPTION.finditer(code, *options.span(options.lastindex or 1))) if options else []
        if known := [word for word in words if word[0] in _NAMES]:
            labels.append(known[-1])
        elif words and options is found:  # one of the class's may be about anything
            labels.append(words[-1])
    return [Declaration(label[0], *label.span()) for label in labels]
