"""XML, and HTML with the templates that make it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from mojiscope.engine.charsets.catalogue import for_writing
from mojiscope.engine.charsets.declarations import Declaration, declared_by_meta, find_xml
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats.escapes import Entities
from mojiscope.engine.formats.format import Copy, Format
from mojiscope.engine.formats.syntax import LOOSE, Field, Group, Page, Syntax
from mojiscope.engine.messages import formats as say

_FLAGS = re.IGNORECASE | re.ASCII
_XML_SUFFIXES = (".xml", ".xhtml", ".svg", ".xsl", ".xslt", ".xsd", ".rss", ".atom", ".kml", ".gpx", ".xlf")
_XML_VERSION = re.compile(r"""\s*<\?xml\s+version\s*=\s*["'][\d.]+["']""")
_ROOT = re.compile(r"(?:\s*<![^>]*>)*\s*<([\w:.-]+)([^>]*)>")
_HTML_ROOT = re.compile("html|head|body|meta|title|div|span|table|section|p|[uo]l|h[1-6]|pre", _FLAGS)

_HTML_SUFFIXES = re.compile(r"\.(?:[xsp]?html?|php|aspx?|jsp|cshtml|erb|ejs|twig|jinja2?|j2|hbs|tpl|tmpl)")
_TAG_OR_TEMPLATE = re.compile(r"(?:---\r?\n.*?\n---)?\s*(?:<[a-z!?%#]|\{[{%#*]|\[%)", _FLAGS | re.DOTALL)
_PAGE_STARTS = [re.compile(rf"<{tag}(?:\s[^<>]*)?>", _FLAGS) for tag in ("head", "html", r"!doctype\s+html")]
# After these, tags are only text until the closer. So they are in an attribute's value.
_CLOSERS = {
    "<!--": "-->",
    "<![cdata[": "]]>",
    **{f"<{tag}": f"</{tag}" for tag in ("script", "style", "textarea", "xmp")},
}
_LONGEST_TAG = 2048
_MARKUP = re.compile(
    r"""(?P<meta><meta[\s/][^>]{0,1000}>)|="[^"<]{0,200}<[^"]{0,1000}"|(?P<page><(?:head|html|!doctype)\b)"""
    r"|(?P<opener><!--(?!\[if|-?>)|<!\[CDATA\[|<(?:script|style|textarea|xmp)(?=[\s>])(?![^<>]{0,500}/>))",
    _FLAGS,
)
_MAY_START_A_PAGE = re.compile(r"<(?i:head|html|!doctype)")

# Where the values are. Nothing is ever fetched or expanded: an entity of the file's own stands for itself.
_TAG_REST = r"""(?:[^<>"']++|"[^"<]*+"|'[^'<]*+'|["'])*+"""
_TOKEN = re.compile(
    rf"<!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<(?P<name>/?[^\s<>/=\"']++)(?P<rest>{_TAG_REST})>"
    r"|(?P<text><?[^<]*+)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""=\s*(?:"([^"]*)"|'([^']*)')""")
_SIGNS = {"<": "&lt;", ">": "&gt;"}
_ESCAPINGS = {
    (is_html, in_tag): (Entities(is_html, _SIGNS | ({'"': "&quot;", "'": "&#39;"} if in_tag else {})),)
    for is_html in (False, True)
    for in_tag in (False, True)
}


@dataclass(frozen=True)
class Markup(Syntax):
    """Its values are the text between tags, and attributes. In XML, those of one element are a group."""

    title = say.XML
    is_unicode = True

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Syntax | None:
        if "<" in head and Html().recognises(head, suffix):
            return HtmlMarkup()
        return cls() if "<" in head and Xml().recognises(head, suffix) else None

    @property
    def structure(self) -> str:
        return "<>\"'"

    @property
    def unit(self) -> str:
        """Up to the end of an element, so that a text is on the same page as its tag."""
        inner = r"[^<]++|<!\[CDATA\[.*?\]\]>|<(?!!\[CDATA\[|!--|/|[^<>]*/>|(?i:br|p|li|tr)>)"
        return rf"(?:{inner})*+(?:<!--.*?-->|<(?!!){_TAG_REST}>|</[^<]*?[\s>])"

    def fields(self, page: Page) -> Iterator[Field]:
        is_html, name = isinstance(self, HtmlMarkup), "/"
        for token in _TOKEN.finditer(page.text):
            kind, name = token.lastgroup, token["name"] or name
            if not kind or self.skips(token[0]):
                continue
            group = LOOSE if is_html or name[0] in "/?!" else Group(name)
            if kind != "rest":
                yield Field(*token.span(kind), group, _ESCAPINGS[is_html, False] if kind == "text" else ())
                continue
            for value in _ATTRIBUTE.finditer(page.text, *token.span(kind)):
                if not self.skips(value[0]):
                    yield Field(*value.span(value.lastindex or 1), LOOSE, _ESCAPINGS[is_html, True])

    def name_of(self, group: Group) -> str:
        return say.ELSEWHERE() if group.is_loose else say.IN_ELEMENT(name=group.name)


@dataclass(frozen=True)
class HtmlMarkup(Markup):
    title = say.HTML


class Xml(Format):
    assumed = "utf-8"

    def recognises(self, head: str, suffix: str) -> bool:
        if find_xml(head) or _XML_VERSION.match(head):
            return True
        root = _ROOT.match(head)
        if suffix or not root:
            return suffix in _XML_SUFFIXES and head.lstrip().startswith("<")
        is_document = "xmlns" in root[2] or head.rstrip().endswith(f"</{root[1]}>")
        return is_document and not _HTML_ROOT.fullmatch(root[1])

    def declarations(self, copy: Copy) -> Iterable[Declaration]:
        return filter(None, [find_xml(copy.head)])

    def new_declaration(self, copy: Copy, label: str) -> tuple[int, str] | None:
        if version := _XML_VERSION.match(copy.head):
            is_template = re.match(r"\s+encoding", copy.head[version.end() :])
            return None if is_template else (version.end(), f' encoding="{label}"')
        return 0, f'<?xml version="1.0" encoding="{label}"?>{copy.line_end}'

    def encoding_named(self, label: str, copy: Copy) -> Encoding:
        """To an XML parser, ISO-8859-1 is not Windows-1252."""
        return super().encoding_named(label, copy) if copy.target.unit > 1 else for_writing(label)


class Html(Format):
    def recognises(self, head: str, suffix: str) -> bool:
        """A `<meta>` in a table's cell, a dump or a feed is data, and not that file's declaration."""
        if Xml().recognises(head, suffix) and not _HTML_SUFFIXES.fullmatch(suffix):
            return _page_start(head) is not None
        return bool(_HTML_SUFFIXES.fullmatch(suffix) or _TAG_OR_TEMPLATE.match(head))

    def declarations(self, copy: Copy) -> Iterator[Declaration]:
        is_declared = False
        for place, found in _markup(copy.texts()):
            if is_declared and place + found.start() > len(copy.head):
                return
            if found["meta"] and (declared := declared_by_meta(found.string, found.start())):
                is_declared = True
                yield replace(declared, start=place + declared.start, end=place + declared.end)

    def new_declaration(self, copy: Copy, label: str) -> tuple[int, str] | None:
        """Not in a part of a page, nor where XML's declaration or a template's variable does the job."""
        place = _page_start(copy.head)
        if place is None or Xml().recognises(copy.head, ".html"):
            return None
        if re.search(r"""<meta[^>]{0,200}charset=["']?[<{$@\[]""", copy.head, _FLAGS):
            return None
        return place, f'<meta charset="{label}"{" /" * ("xhtml" in copy.head[:place].lower())}>'


def _page_start(head: str) -> int | None:
    """Just after `<head>`, or failing that `<html>`, or the doctype."""
    if not _MAY_START_A_PAGE.search(head):  # a tenth of the time that it takes to parse a feed
        return None
    starts = [*islice((found.start() for _, found in _markup([head]) if found["page"]), 3)]
    tags = (pattern.match(head, start) for pattern in _PAGE_STARTS for start in starts)
    return next((tag.end() for tag in tags if tag), None)


def _markup(texts: Iterable[str]) -> Iterator[tuple[int, re.Match[str]]]:
    """The matches of `_MARKUP` that a parser would see, each with the place of the text it was found in."""
    text, place, wanted = "", 0, _MARKUP
    for more in texts:
        text, done = text + more, 0
        while found := wanted.search(text, done):
            done = found.end()
            if wanted is not _MARKUP:
                wanted = _MARKUP
            elif found["opener"]:
                wanted = re.compile(re.escape(_CLOSERS[found[0].lower()]), _FLAGS)
            else:
                yield place, found
        done = max(done, len(text) - _LONGEST_TAG)
        text, place = text[done:], place + done
