"""Finds the paragraphs in the XML of Microsoft Office and of OpenDocument, and the texts beside them."""

import re
from collections.abc import Iterator, Mapping
from sys import intern

from mojiscope.engine.containers.office.runs import Paragraph, Role, Run
from mojiscope.engine.containers.office.xml_text import TAG_REST, attribute_spans, unescaped

_TEXT = r"(?:[^<]++|<!\[CDATA\[.*?\]\]>)"
_OFFICE_TOKEN = re.compile(
    rf"(?P<opener><(?P<name>(?:\w+:)?(?:t|text|author|delText))(?:\s{TAG_REST})?>)"
    rf"(?P<text>{_TEXT}*+)(?P<closer></(?P=name)>)"
    r"|(?P<hyphen><w:softHyphen\s*/>)|(?P<sound><(?:\w+:)?rPh\s.*?(?:rPh>|\Z))"
    rf"|<(?P<tracking>/?w:(?:ins|del))(?:\s{TAG_REST})?>"
    r"|(?P<end></?(?:\w+:)?(?:p|si|is|tab|br|cr|sym|comment|threadedComment|authors|drawing|noBreakHyphen)[\s/>])",
    re.DOTALL,
)
_ROLES = {"w:ins": Role.INSERTED, "w:del": Role.DELETED}
_OPEN_TOKEN = re.compile(rf"<(/?)([\w:.-]++){TAG_REST}(/?)>|<!--.*?-->|<\?.*?\?>|({_TEXT}++)", re.DOTALL)
OPEN_INLINE = re.compile(r"text:(?:span|a|soft-page-break|(?:bookmark|change|reference-mark)(?:-\w+)?)")
_MOST_SPACES = 1000


def office_runs(xml: str, is_excel: bool = False) -> Iterator[list[Run]]:
    """Of each paragraph of Word, Excel or PowerPoint. A tab or a line break ends one too."""
    runs, role = list[Run](), Role.PLAIN
    for token in _OFFICE_TOKEN.finditer(xml):
        kind = token.lastgroup
        if kind == "closer":
            opener, name, raw, closer = token.group("opener", "name", "text", "closer")
            own: Role = Role.PLAIN if role is Role.DELETED else role  # only delText is deleted text
            if name.endswith("delText"):
                own = Role.DELETED
            runs.append(Run(*token.span(), unescaped(raw, is_excel), intern(opener), intern(closer), own))
            kind = "end" if name == "author" else kind
        elif kind == "hyphen":  # it is the second half of a garbled í
            name = "w:delText" if role is Role.DELETED else "w:t"
            runs.append(Run(*token.span(), "\xad", f"<{name}>", f"</{name}>", role))
        elif kind == "tracking":
            role = _ROLES.get(token["tracking"], Role.PLAIN)
        if kind == "end" and runs:
            yield runs
            runs = []
    if runs:
        yield runs


class OpenParagraphs:
    """Of OpenDocument. One may hold others, and so last from one piece of XML into the next."""

    def __init__(self) -> None:
        self._depth = 0

    def __call__(self, xml: str, start: int = 0, end: int | None = None) -> Iterator[Paragraph]:
        runs: list[Run] = []
        for token in _OPEN_TOKEN.finditer(xml, start, len(xml) if end is None else end):
            is_end, name, is_empty, raw = token.groups()
            if name in ("text:p", "text:h") and not is_empty:
                self._depth += -1 if is_end else 1
            if raw and self._depth > 0:
                runs.append(Run(*token.span(), unescaped(raw)))
            elif name == "text:s" and is_empty:
                count = re.search(r"\d{1,9}", token[0])
                runs.append(Run(*token.span(), " " * min(int(count[0]) if count else 1, _MOST_SPACES)))
            elif runs and name and not OPEN_INLINE.fullmatch(name):
                yield Paragraph(runs)
                runs = []


class Asides:
    """Finds single texts outside ASCII. Elements are given by patterns for their local names."""

    def __init__(
        self, texts: str = "(?!)", attributes: Mapping[str, str] | None = None, is_excel: bool = False
    ):
        self._attributes = [(re.compile(key), re.compile(value)) for key, value in (attributes or {}).items()]
        elements = "|".join(attributes or ["(?!)"])
        self._token = re.compile(
            rf"<(?:[\w-]+:)?(?:(?:{texts})(?:\s{TAG_REST})?>([^<]++)(?=</)|({elements})\s{TAG_REST})"
        )
        self._is_excel = is_excel

    def __call__(self, xml: str) -> Iterator[Paragraph]:
        for token in self._token.finditer(xml):
            if token[1]:
                yield from aside(xml, token.span(1), self._is_excel)
                continue
            wanted = next(names for elements, names in self._attributes if elements.fullmatch(token[2]))
            for name, span in attribute_spans(xml, token.span()):
                if wanted.fullmatch(name.rpartition(":")[2]):
                    yield from aside(xml, span, self._is_excel, in_attribute=True)


def aside(
    xml: str, span: tuple[int, int], is_excel: bool = False, in_attribute: bool = False, signs: str = ""
) -> Iterator[Paragraph]:
    """Nothing, if it is in ASCII."""
    text = unescaped(xml[span[0] : span[1]], is_excel)
    if not text.isascii():
        yield Paragraph([Run(*span, text)], False, is_excel, in_attribute, signs)
