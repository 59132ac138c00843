"""Finds what a reader sees in a book's XML. Links, ids, scripts and styles are never among it."""

import re
from collections.abc import Iterator
from html.entities import html5
from typing import NamedTuple

from mojiscope.engine.containers.office.runs import Paragraph, Run
from mojiscope.engine.containers.office.xml_text import TAG_REST, attribute_spans, attributes, unescaped

_TOKEN = re.compile(
    rf"<(?P<end>/?)(?:[\w.-]+:)?(?P<name>[\w.-]++){TAG_REST}(?P<empty>/?)>"
    r"|(?P<text>[^<]++|<!\[CDATA\[.*?\]\]>)|<!--.*?-->|<\?.*?\?>|<!DOCTYPE(?:[^>\[]|\[.*?\])*+>",
    re.DOTALL,
)
# Each is a run of its own, so that it keeps its spelling unless it is what is repaired.
_PIECE = re.compile(
    r"(?P<fold>[ \t]*+[\r\n][ \t\r\n]*+)|&(?P<entity>#?\w++);|(?:[^&\r\n \t]++|[ \t]++(?![\r\n]))++|&"
)
_INLINE = {
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins", "kbd",
    "mark", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "time", "tspan", "tt", "u",
    "var", "wbr",
}  # fmt: skip
# The key to a book's fonts is made from its identifier.
_NOT_PROSE = {"script", "style", "identifier", "language", "date", "source", "relation", "type", "format"}
_MOSTLY_CODES = {"meta"}
_DESCRIPTIONS = {"alt", "title", "aria-label", "alttext", "summary", "file-as"}
_NAMED_TEXTS = re.compile(
    r"(?i).*(?:title|series|author|creator|description|keywords|publisher|subject|_sort)"
)


class Passage(NamedTuple):
    paragraph: Paragraph
    is_shown: bool
    """Only then can it change."""


def passages_in(xml: str) -> Iterator[Passage]:
    """All its text, in order, and among that the descriptions in attributes. Tags need not be closed."""
    runs, element = list[Run](), ""
    for token in _TOKEN.finditer(xml, 1 if xml.startswith("\ufeff") else 0):
        if token["text"]:
            runs += _runs(xml, *token.span())
        if not (name := (token["name"] or "").lower()):
            continue
        if name not in _INLINE:
            if runs:
                yield _passage(runs, element)
            runs, element = [], "" if token["end"] or token["empty"] else name
        if not token[0].isascii() or "&" in token[0]:
            yield from _descriptions(xml, token)
    if runs:
        yield _passage(runs, element)


def _runs(xml: str, start: int, end: int) -> Iterator[Run]:
    if xml.startswith("<", start):
        yield Run(start, end, unescaped(xml[start:end]).replace("\n", " "))
        return
    for piece in _PIECE.finditer(xml, start, end):
        text = piece[0]
        if piece["fold"]:
            text = " "
        elif entity := piece["entity"]:
            text = entity_text(entity).replace("\n", " ").replace("\r", " ")
        yield Run(*piece.span(), text)


def entity_text(name: str) -> str:
    return unescaped(f"&{name};") if name.startswith("#") else html5.get(f"{name};", f"&{name};")


def _passage(runs: list[Run], element: str) -> Passage:
    while runs and not runs[-1].text.strip(" \t"):
        runs.pop()
    first = next((at for at, run in enumerate(runs) if run.text.strip(" \t")), 0)
    paragraph = Paragraph(runs[first:])
    is_code = element in _NOT_PROSE or (element in _MOSTLY_CODES and paragraph.text.isascii())
    return Passage(paragraph, bool(runs) and not is_code)


def _descriptions(xml: str, tag: re.Match[str]) -> Iterator[Passage]:
    has_text = tag["name"] == "meta" and _NAMED_TEXTS.fullmatch(attributes(tag[0]).get("name", ""))
    for name, span in attribute_spans(xml, tag.span()):
        if name.rpartition(":")[2] in _DESCRIPTIONS or (has_text and name == "content"):
            paragraph = Paragraph(list(_runs(xml, *span)), is_body=False, in_attribute=True)
            if not paragraph.text.isascii():
                yield Passage(paragraph, True)
