"""Which members of a document or a workbook hold text for people, and where in them it is.

A name that something refers to, such as a style's or a bookmark's, is not among them.
"""

import re
from collections.abc import Iterator, Mapping
from functools import partial

from mojiscope.engine.containers.office.package import Package
from mojiscope.engine.containers.office.paragraphs import Asides, OpenParagraphs, aside, office_runs
from mojiscope.engine.containers.office.prose import Place
from mojiscope.engine.containers.office.runs import Paragraph
from mojiscope.engine.containers.office.word import WordParagraphs
from mojiscope.engine.containers.office.word_fonts import Styles
from mojiscope.engine.containers.office.xml_text import TAG_REST

_ANY = r"[\w.-]+"
_HEADER = re.compile(r"<(?:\w+:)?(?:odd|even|first)(?:Header|Footer)(?:\s[^<>]*)?>([^<]++)")
# A code, such as &C, &12 or &"Arial,Bold", or else text, in which && is an ampersand.
_AND = "&(?:amp|#38|#x26);"
_IN_A_HEADER = re.compile(
    rf'{_AND}(?:"[^"]*"|&quot;.*?&quot;|K[\w+-]{{6}}|\d+|{_AND}|.)|((?:(?!{_AND}).)+)', re.DOTALL | re.ASCII
)
_PHONETIC = re.compile(r"<(?:\w+:)?rPh\s[^<>]*>\s*<(?:\w+:)?t(?:\s[^<>]*)?>([^<]++)")
_NUMBER_FORMAT = re.compile(r'<(?:\w+:)?numFmt\s[^<>]*?formatCode="([^"]*)')
_OPEN_FORMULA = re.compile(rf"<text:[\w-]+\s(?=[^<>]*:condition=){TAG_REST}")
_OPEN_CONDITION = re.compile(r'(?<=:condition=")[^"]*')
_NOTE = re.compile(r"<office:annotation[\s>].*?</office:annotation>", re.DOTALL)
_BESIDE_CELLS = re.compile(r"<(draw:[\w-]+|table:(?:help|error)-message)\b[^<]*(?<!/)>.*?</\1>", re.DOTALL)

_DESCRIPTIONS = {"docPr|cNvPr": "descr|title", "hlinkClick|hyperlink": "tooltip"}
_in_drawings = Asides(attributes=_DESCRIPTIONS | {"cmAuthor|section": "name"})
_in_charts = Asides("v", _DESCRIPTIONS)
_in_word = Asides(
    attributes=_DESCRIPTIONS
    | {
        r"ins|del|moveFrom|moveTo|comment|person|\w+Change": "author",
        "listItem": "displayText",
        "alias|listEntry|tblCaption|tblDescription": "val",
        "textpath": "string",
    }
)
_in_sheets = Asides(
    attributes={"dataValidation": "prompt|promptTitle|error|errorTitle", "hyperlink": "tooltip|display"},
    is_excel=True,
)
_in_open_documents = Asides(
    "text|embedded-text|currency-symbol",  # of number formats
    attributes={
        "user-field-decl|variable-set|hidden-text|conditional-text": r"string-value[\w-]*",
        "alphabetical-index-mark": r"string-value|key\d",
        "help-message|error-message": "title",
    },
)


def found_in(package: Package, places: Mapping[str, Place]) -> dict[str, Place]:
    """`places` are by patterns for the names of members."""
    return {name: place for pattern, place in places.items() for name in package.named(pattern)}


def in_word(styles: Styles | None) -> dict[str, Place]:
    return dict.fromkeys(WORD_PAGES, Place(lambda: [WordParagraphs(styles), _in_word])) | _IN_OFFICE


def _office_paragraphs(xml: str, is_excel: bool = False) -> Iterator[Paragraph]:
    return (Paragraph(runs, is_excel=is_excel) for runs in office_runs(xml, is_excel))


def _headers(xml: str) -> Iterator[Paragraph]:
    for header in _HEADER.finditer(xml):
        for token in _IN_A_HEADER.finditer(xml, *header.span(1)):
            if token[1]:
                yield from aside(xml, token.span(), is_excel=True, signs="&")


def _phonetics(xml: str) -> Iterator[Paragraph]:
    for found in _PHONETIC.finditer(xml) if "rPh" in xml else ():
        yield from aside(xml, found.span(1), is_excel=True)


def _number_formats(xml: str) -> Iterator[Paragraph]:
    for found in _NUMBER_FORMAT.finditer(xml):
        yield from aside(xml, found.span(1), in_attribute=True, signs='"\\;[]')


def _in_sheets_tail(xml: str) -> Iterator[Paragraph]:
    """Most pieces of a sheet hold only cells."""
    if "sheetData" in xml or not xml.endswith("row>"):
        yield from _in_sheets(xml)
        yield from _headers(xml)


def _conditions(xml: str) -> Iterator[Paragraph]:
    """What they quote is compared with a field's value, which is repaired."""
    for tag in _OPEN_FORMULA.finditer(xml) if ":condition=" in xml else ():
        for condition in _OPEN_CONDITION.finditer(xml, *tag.span()):
            for quoted in re.compile("&quot;(.*?)&quot;").finditer(xml, *condition.span()):
                yield from aside(xml, quoted.span(1), in_attribute=True, signs='"')


def _open_notes(xml: str) -> Iterator[Paragraph]:
    for note in _NOTE.finditer(xml):
        yield from (paragraph._replace(is_body=False) for paragraph in OpenParagraphs()(xml, *note.span()))


def _open_shapes(xml: str) -> Iterator[Paragraph]:
    for shape in _BESIDE_CELLS.finditer(xml):
        yield from (paragraph._replace(is_body=False) for paragraph in OpenParagraphs()(xml, *shape.span()))


ALL_TEXTS = Place(lambda: [Asides(_ANY)], _ANY)
_DRAWING = Place(lambda: [_office_paragraphs, _in_drawings])
_OPEN = Place(lambda: [OpenParagraphs(), _in_open_documents, _conditions], "p|h|style")
_IN_OFFICE = {
    r"\w+/charts/chart[^/]*\.xml": Place(lambda: [_office_paragraphs, _in_charts, _number_formats], "p|pt"),
    r"\w+/(?:drawings|diagrams)/(?:drawing|data)[^/]*\.xml": _DRAWING,
    r"docProps/(?:core|custom)\.xml": ALL_TEXTS,
    r"docProps/app\.xml": Place(lambda: [Asides("Company|Manager")]),
}
WORD_PAGES = (
    r"word/document\d*\.xml",
    r"word/(?:footnotes|endnotes|comments|header|footer)\d*\.xml",
    r"word/(?:people|glossary/document)\.xml",
)
IN_POWERPOINT = {
    r"ppt/slides/[^/]+\.xml": _DRAWING,
    r"ppt/(?:notesSlides|comments)/[^/]+\.xml": _DRAWING,
    r"ppt/(?:presentation|commentAuthors|slide(?:Masters|Layouts)/[^/]+)\.xml": _DRAWING,
    **_IN_OFFICE,
}
_AROUND_OPEN_CONTENT = {
    r"styles\.xml": _OPEN,  # headers and footers are among the styles
    r"[^/]+/content\.xml": _OPEN,
    r"meta\.xml": ALL_TEXTS,
}
IN_OPEN_DOCUMENT = {r"content\.xml": _OPEN, **_AROUND_OPEN_CONTENT}

EXCEL_SHEET = Place(lambda: [_in_sheets_tail, _phonetics], "row")
EXCEL_STRINGS = Place(lambda: [_phonetics], "si")
EXCEL_COMMENTS = {
    r"xl/(?:comments\d*|(?:comments|threadedComments)/[^/]+)\.xml": Place(
        lambda: [partial(_office_paragraphs, is_excel=True)], "comment|threadedComment"
    )
}
BESIDE_EXCEL_CELLS = {
    r"xl/chartsheets/[^/]+\.xml": EXCEL_SHEET,
    r"xl/styles\.xml": Place(lambda: [_number_formats], _ANY),
    **_IN_OFFICE,
}

OPEN_ROWS = "table-row|style"
OPEN_COMMENTS = {r"content\.xml": Place(lambda: [_open_notes], OPEN_ROWS)}
BESIDE_OPEN_CELLS = {
    r"content\.xml": Place(lambda: [_open_shapes, _in_open_documents], OPEN_ROWS),
    **_AROUND_OPEN_CONTENT,
}
