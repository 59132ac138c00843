"""XML, and HTML with the templates that make it."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from html.entities import html5
from itertools import islice

from mojiscope.engine.charsets.catalogue import for_writing
from mojiscope.engine.charsets.declarations import Declaration, declared_by_meta, find_xml
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.formats.escapes import NOT_IN_XML, Escaping, HtmlEntities, XmlEntities
from mojiscope.engine.formats.format import Copy, Format
from mojiscope.engine.formats.syntax import LOOSE, SHOWN, Field, Group, Page, Syntax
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
_INSIDE_A_UNIT = r"[^<]++|<!\[CDATA\[.*?\]\]>|<(?!!\[CDATA\[|!--|/|[^<>]*/>|(?i:br|p|li|tr)>)"
_END_OF_A_UNIT = rf"<!--.*?-->|<(?!!){_TAG_REST}>|</[^<]*?[ \n>]"
_SCRIPT = r"<(?i:script|style)(?=[\s>])(?![^<>]{0,500}/>)"
_END_OF_SCRIPT = r"</(?i:script|style)[\s>]"
_TOKEN = re.compile(
    r"<!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)|<!--(?P<comment>.*?)(?:-->|\Z)"
    rf"|<(?P<name>/?[^\s<>/=\"']++)(?P<rest>{_TAG_REST})>|(?P<text><?[^<]*+)",
    re.DOTALL,
)
_STARTS_SCRIPT, _ENDS_SCRIPT = re.compile(_SCRIPT), re.compile(_END_OF_SCRIPT)
_ATTRIBUTE = re.compile(r"""=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'][^\s]*))""", re.ASCII)
_OWN_ENTITY = re.compile(r"""<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')?""")
_SIGNS = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_SPACES = {space: f"&#{ord(space)};" for space in "\t\n\r"}
_IN_QUOTES = {'"': _SIGNS | {'"': "&quot;"}, "'": _SIGNS | {"'": "&#39;"}}
_STRUCTURE = "<>\"'"


class _Cdata(Escaping):
    """It cannot hold its own end, so there it stops and starts again."""

    rewrites = True
    forbidden = NOT_IN_XML

    def rewrite(self, raw: str, value: str) -> str | None:
        return value.replace("]]>", "]]]]><![CDATA[>") if "]]>" in value else None


class _Comment(Escaping):
    forbidden = re.compile(rf"-(?=-|\Z)|{NOT_IN_XML.pattern}")


class _Script(Escaping):
    """Its own language's escapes are unknown."""

    structure = _STRUCTURE


_CDATA, _COMMENT, _IN_SCRIPT = (_Cdata(),), (_Comment(),), (_Script(),)
_Escapings = dict[str, tuple[Escaping, ...]]
"""For each kind of token, and for an attribute's value after each quote or none."""
_IN_HTML: _Escapings = {
    "data": _CDATA,
    "comment": _COMMENT,
    "text": (HtmlEntities(_SIGNS, in_tag=False),),
    "": (HtmlEntities(_IN_QUOTES['"'] | _IN_QUOTES["'"] | _SPACES | {" ": "&#32;"}, in_tag=True),),
    **{quote: (HtmlEntities(signs, in_tag=True),) for quote, signs in _IN_QUOTES.items()},
}


@lru_cache(maxsize=8)
def _in_xml(own: frozenset[str]) -> _Escapings:
    return _IN_HTML | {
        "text": (XmlEntities(_SIGNS | {"\r": _SPACES["\r"]}, own),),
        **{quote: (XmlEntities(signs | _SPACES, own),) for quote, signs in _IN_QUOTES.items()},
    }


@dataclass(frozen=True)
class Markup(Syntax):
    """Its values are the text between tags, and attributes. In XML, those of one element are a group."""

    title = say.XML
    is_unicode = True

    own_entities: frozenset[str] = frozenset()
    """Those to which the file gives another meaning than HTML does."""

    @classmethod
    def recognised(cls, head: str, suffix: str) -> Syntax | None:
        if "<" in head and Html().recognises(head, suffix):
            return HtmlMarkup()
        if "<" not in head or not Xml().recognises(head, suffix):
            return None
        declared = ((name, "".join(value)) for name, *value in _OWN_ENTITY.findall(head))
        return cls(frozenset(name for name, value in declared if not _is_as_in_html(name, value)))

    @property
    def structure(self) -> str:
        return _STRUCTURE

    @property
    def unit(self) -> str:
        """Up to the end of an element, so that a text is on the same page as its tag."""
        return rf"(?:{_INSIDE_A_UNIT})*+(?:{_END_OF_A_UNIT})"

    def fields(self, page: Page) -> Iterator[Field]:
        if self.skips(page.text):
            return
        text, name, place, skips = page.text, "/", 0, self.skipper(page)
        is_html = isinstance(self, HtmlMarkup)
        escapings = _IN_HTML if is_html else _in_xml(self.own_entities)
        while place < len(text):
            for token in _TOKEN.finditer(text, place):
                kind, name = token.lastgroup, token["name"] or name
                if token[0] and not skips(token[0]):
                    if kind == "rest":
                        yield from self._attributes(token, escapings)
                    elif kind:
                        group = LOOSE if is_html or name[0] in "/?!" or kind == "comment" else Group(name)
                        group = SHOWN if is_html and kind != "comment" else group
                        yield Field(*token.span(kind), group, escapings[kind])
                if is_html and kind == "rest" and name[0] in "sS" and _STARTS_SCRIPT.match(token[0]):
                    break
            else:
                return
            place = end.start() if (end := _ENDS_SCRIPT.search(text, token.end())) else len(text)
            if not skips(text[token.end() : place]):
                yield Field(token.end(), place, LOOSE, _IN_SCRIPT)

    def _attributes(self, tag: re.Match[str], escapings: _Escapings) -> Iterator[Field]:
        for value in _ATTRIBUTE.finditer(tag.string, *tag.span("rest")):
            index = value.lastindex or 1
            quote = ('"', "'", "")[index - 1]
            if not self.skips(value[0]) and (quote or tag["name"][0].isalpha()):
                yield Field(*value.span(index), LOOSE, escapings[quote])

    def name_of(self, group: Group) -> str:
        return say.ELSEWHERE() if group.is_loose else say.IN_ELEMENT(name=group.name)


@dataclass(frozen=True)
class HtmlMarkup(Markup):
    title = say.HTML
    is_unicode = False  # PHP reads its own code, and a form's fields, in the page's bytes

    @property
    def unit(self) -> str:
        """Tags in a script are only text."""
        inner = rf"{_SCRIPT}.*?(?={_END_OF_SCRIPT})|(?!{_SCRIPT})(?:{_INSIDE_A_UNIT})"
        return rf"(?:{inner})*+(?!{_SCRIPT})(?:{_END_OF_A_UNIT})"


def _is_as_in_html(name: str, value: str) -> bool:
    return name in ("amp", "lt", "gt", "quot", "apos") or html5.get(f"{name};") == html.unescape(value)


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
