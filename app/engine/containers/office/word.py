"""The texts of a Word document: its paragraphs, what was deleted from them, and what its fields quote."""

import re
from collections.abc import Iterator
from itertools import groupby

from mojiscope.engine.containers.office.paragraphs import Asides, office_runs
from mojiscope.engine.containers.office.runs import Paragraph, Role, Run
from mojiscope.engine.containers.office.word_fonts import RunFonts, Styles
from mojiscope.engine.containers.office.xml_text import TAG_REST, unescaped

_FIELD_TOKEN = re.compile(
    rf"(<w:(?:instrText|delInstrText)(?:\s{TAG_REST})?>)([^<]*+)(</[\w:]+>)"
    r"""|<w:fldChar\s[^<>]*?fldCharType=["'](\w+)|</w:p>"""
)
# What the others quote is the name of a bookmark, a style, a file or a column of other data.
_QUOTES_TEXT = re.compile(r"\s*(?:IF|QUOTE|COMPARE|SET|ASK|FILLIN|XE|TC|TA)\b", re.IGNORECASE)
_SIGNS = '"“”„\\'
_LONGEST_CONTEXT = 40
_simple_fields = Asides(attributes={"fldSimple": "instr"})


class WordParagraphs:
    """A field may hold other fields and paragraphs, and so last from one piece of XML into the next."""

    def __init__(self, styles: Styles | None = None) -> None:
        """With `styles`, a paragraph is cut where a legacy font begins or ends."""
        self._instructions: list[str] = []
        self._fonts = RunFonts(styles) if styles else None

    def __call__(self, xml: str) -> Iterator[Paragraph]:
        for font, runs in self._by_font(xml):
            if shown := [run for run in runs if run.role is not Role.DELETED]:
                yield Paragraph(shown, font=font)
            if len(shown) < len(runs):
                yield from _deletions([run for run in runs if run.role is not Role.INSERTED], font)
        if "<w:fld" in xml or self._instructions:
            yield from self._fields(xml)
            simple = (field for field in _simple_fields(xml) if _quotes_text(field.text))
            yield from (field._replace(signs=_SIGNS) for field in simple)

    def _by_font(self, xml: str) -> Iterator[tuple[str, list[Run]]]:
        if not self._fonts:
            yield from (("", runs) for runs in office_runs(xml))
            return
        font_at = self._fonts(xml)
        for runs in office_runs(xml):
            yield from ((font, list(same)) for font, same in groupby(runs, lambda run: font_at(run.start)))

    def _fields(self, xml: str) -> Iterator[Paragraph]:
        runs: list[Run] = []
        for token in _FIELD_TOKEN.finditer(xml):
            opener, raw, closer, mark = token.groups()
            if opener:
                runs.append(Run(*token.span(), unescaped(raw), opener, closer))
                continue
            if runs and self._instructions:
                field = Paragraph(runs, False, signs=_SIGNS)
                self._instructions[-1] += field.text
                if not field.text.isascii() and _quotes_text(self._instructions[-1]):
                    yield field
            runs = []
            if mark == "begin":
                self._instructions.append("")
            elif mark == "end":
                del self._instructions[-1:]


def _quotes_text(instruction: str) -> bool:
    """A word outside its quotes may be a bookmark's name."""
    return bool(_QUOTES_TEXT.match(instruction)) and "".join(instruction.split('"')[::2]).isascii()


def _deletions(runs: list[Run], font: str) -> Iterator[Paragraph]:
    """Each with the rest of its first and last words, as they read when the changes are rejected."""
    end = 0
    for is_deleted, same in groupby(runs, lambda run: run.role is Role.DELETED):
        own = list(same)
        start, end = end, end + len(own)
        if is_deleted and (font or not all(run.text.isascii() for run in own)):
            before = runs[start - 1].text[-_LONGEST_CONTEXT:].rpartition(" ")[2] if start else ""
            after = runs[end].text[:_LONGEST_CONTEXT].partition(" ")[0] if end < len(runs) else ""
            yield Paragraph([*_context(before, own[0]), *own, *_context(after, own[-1])], False, font=font)


def _context(text: str, beside: Run) -> list[Run]:
    return [Run(beside.start, beside.start, text, role=Role.CONTEXT)] if text else []
