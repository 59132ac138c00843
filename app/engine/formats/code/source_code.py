"""Programs and scripts, and any file that tells an editor its encoding in a comment."""

import io
import re
import tokenize
from collections.abc import Iterable, Iterator

from mojiscope.engine.charsets.catalogue import UTF_8, for_reading, for_writing
from mojiscope.engine.charsets.declarations import Declaration, find_coding
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.charsets.tables import OWN
from mojiscope.engine.formats.format import Copy, Correction, Format, UnreadableError
from mojiscope.engine.messages import exports

_SHEBANG = re.compile(r"#![^\r\n]*(?:\r\n?|\n)")
_ONLY_COMMENTS = re.compile(r"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))?[ \t\f]*#[^\r\n]*")
_STARTS_AS_PYTHON = re.compile(
    r'(?:\s*#.*\n)*\s*(?:"{3}[^"]*"{3}\s*)?(?:import [a-z_][\w., ]*|from [\w.]+ import .+|def \w+\(.*:)\r?\n'
)
# Ruby's and Emacs's ways of saying that a file has no one encoding.
_NO_ENCODING = ("binary", "ascii-8bit", "raw-text", "no-conversion", "undecided")


class CodingComment(Format):
    """Emacs's `-*- coding: latin-1 -*-`, Vim's `fileencoding=`, and the languages that took them up."""

    def recognises(self, head: str, suffix: str) -> bool:
        return bool(find_coding(head))

    def declarations(self, copy: Copy) -> Iterable[Declaration]:
        found = find_coding(copy.head)
        return [found] if found and self._is_meant(found, copy) else []

    def label_for(self, copy: Copy) -> str:
        codec = copy.target.codec
        return codec if codec.startswith(("cp", "mac")) else super().label_for(copy)

    def encoding_named(self, label: str, copy: Copy) -> Encoding:
        if copy.has_bom and copy.target is UTF_8 and label.lower() != "utf-8":
            raise LookupError(label)  # beside a BOM, Python takes no other spelling
        return super().encoding_named(label, copy) if copy.target.unit > 1 else for_writing(label)

    def _is_meant(self, found: Declaration, copy: Copy) -> bool:
        """`# default encoding: latin-1` is only a remark, unless the file was indeed in that encoding."""
        try:
            label = for_reading(found.label).label
        except LookupError:  # Emacs has names of its own
            return "-*-" in copy.head[: found.start] and found.label.lower() not in _NO_ENCODING
        return not found.casual or label in copy.original_encodings


class EditorSettings(CodingComment):
    """Vim's `fenc=` in the first or last lines, and Emacs's `coding:` outside the usual comments."""

    _VIM = re.compile(r"[ \t](?:vim?|ex):[^\r\n]*?\b(?:fenc|fileencoding)=([\w-]+)")
    _EMACS = re.compile(
        r"Local Variables:(?:(?!End:).)*?\bcoding:[ \t]*([\w-]+?)(?:-unix|-dos|-mac)?\s", re.DOTALL
    )
    _FIRST_LINE = re.compile(
        r"(?:#!.*\n)?.*?-\*-.*?\bcoding:[ \t]*([\w-]+?)(?:-unix|-dos|-mac)?[ \t;].*?-\*-"
    )
    _LINES, _LAST_PAGE = 5, 3000

    def recognises(self, head: str, suffix: str) -> bool:
        has_sign = any(sign in head for sign in ("fenc=", "fileencoding=", "Local Variables:", "-*-"))
        return has_sign and bool(self._in(head))

    def declarations(self, copy: Copy) -> list[Declaration]:
        return self._in(copy.head)

    def _in(self, head: str) -> list[Declaration]:
        found = [
            line
            for line in self._VIM.finditer(head)
            if min(head.count("\n", 0, line.start()), head.count("\n", line.end()) - 1) < self._LINES
        ]
        if not find_coding(head) and (first_line := self._FIRST_LINE.match(head, 0, 1024)):
            found.append(first_line)
        found += self._EMACS.finditer(head, max(0, len(head) - self._LAST_PAGE))
        return [Declaration(label[1], *label.span(1)) for label in found if label[1] not in _NO_ENCODING]


class _Script(CodingComment):
    """A language that reads UTF-8, unless a comment at the very top says otherwise."""

    assumed = "utf-8"

    def declarations(self, copy: Copy) -> Iterable[Declaration]:
        found = find_coding(copy.head)
        return [found] if found and _ONLY_COMMENTS.fullmatch(copy.head, 0, found.start) else []

    def new_declaration(self, copy: Copy, label: str) -> tuple[int, str]:
        shebang = _SHEBANG.match(copy.head)
        return shebang.end() if shebang else 0, f"# -*- coding: {label} -*-{copy.line_end}"


class Python(_Script):
    def recognises(self, head: str, suffix: str) -> bool:
        if suffix in (".py", ".pyw", ".pyi") or re.match(r"#![^\r\n]*python", head):
            return True
        return not suffix and not head.startswith("#!") and bool(_STARTS_AS_PYTHON.match(head, 0, 1024))

    def declarations(self, copy: Copy) -> Iterable[Declaration]:
        """Python takes Emacs's `-unix` as part of the name."""
        found = super().declarations(copy)
        return [Declaration(copy.head[label.start : label.end], label.start, label.end) for label in found]

    def label_for(self, copy: Copy) -> str:
        # Our Big5 and GBK are wider than the codecs of those names.
        for label in (super().label_for(copy), copy.target.codec, copy.target.reading_codec, "ascii"):
            if label and not label.startswith(OWN) and self.is_true(label, copy):
                return label
        raise UnreadableError(exports.PYTHON_CANNOT_READ(encoding=copy.target.short_name))

    def is_true(self, label: str, copy: Copy) -> bool:
        start = copy.bom + copy.target.encode_what_fits(f"# coding: {label}\n")
        try:
            codec = tokenize.detect_encoding(io.BytesIO(start).readline)[0].removesuffix("-sig")
            return copy.reads_alike(lambda block: block.decode(codec))
        except (SyntaxError, LookupError, UnicodeError):
            return False


class Ruby(_Script):
    def recognises(self, head: str, suffix: str) -> bool:
        return suffix in (".rb", ".rake", ".gemspec") or bool(re.match(r"#![^\r\n]*ruby", head))

    def is_true(self, label: str, copy: Copy) -> bool:
        return label.lower() in _NO_ENCODING or super().is_true(label, copy)


class Perl(Format):
    """Without `use utf8` its strings are Latin-1, which matters once the script encodes what it writes."""

    _ENCODES = re.compile(r""":(?:utf8\b|encoding\()|\bencode(?:_utf8)?\s*\(""")
    _DECODES = re.compile(r"^\s*use\s+(?:utf8|encoding)\b|\bdecode(?:_utf8)?\s*\(", re.MULTILINE)

    def recognises(self, head: str, suffix: str) -> bool:
        is_perl = suffix in (".pl", ".pm", ".cgi", ".t") or re.match(r"#![^\r\n]*perl", head)
        return bool(is_perl and self._ENCODES.search(head) and not self._DECODES.search(head))

    def corrections(self, copy: Copy) -> Iterator[Correction]:
        if copy.target is UTF_8 and copy.changes_encoding and not copy.is_ascii:
            start = shebang.end() if (shebang := _SHEBANG.match(copy.head)) else 0
            yield Correction(
                start, start, f"use utf8;{copy.line_end}", exports.DECLARATION_ADDED(label="utf8")
            )


class PowerShell(Format):
    def recognises(self, head: str, suffix: str) -> bool:
        return suffix in (".ps1", ".psm1", ".psd1") and not head.startswith("#!")

    def instead_of_utf8(self, copy: Copy) -> tuple[Encoding, str]:
        return UTF_8, "Windows PowerShell"
