"""Readers that share no code with the writers, and so cannot repeat their mistakes."""

import csv
import html
import io
import json
import re
from collections.abc import Hashable
from functools import cache
from html.entities import html5
from html.parser import HTMLParser
from itertools import chain
from typing import Any
from xml.parsers import expat

from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.formats.code.gettext_files import Catalogue
from mojiscope.engine.formats.data.json_files import Json
from mojiscope.engine.formats.data.sql import Sql
from mojiscope.engine.formats.data.tables import Delimited, without_row_boms
from mojiscope.engine.formats.documents.markup import HtmlMarkup, Markup
from mojiscope.engine.formats.escapes import OPAQUE, with_bytes_as_latin_1
from mojiscope.engine.formats.syntax import KEYS, LOOSE, Group, Page, Syntax
from mojiscope.engine.output.catalogue_reader import CatalogueReader
from mojiscope.engine.output.dump_checks import DumpReader
from mojiscope.engine.output.readers import Contents, MalformedError, PastLimitError, Reader, line_at

_JSON_STRING = re.compile(r'"((?:[^"\\\n]++|\\.)*+)"')
_WHOLE_STRINGS = re.compile(rf'(?:[^"]++|{_JSON_STRING.pattern})*+')
_AMPERSAND = "\ud800"
"""In no text, since it stands for no byte."""
_TAG, _ELEMENT = re.compile("(<[^<>]*+>)"), re.compile(r"<([^\s/!?>]++)[^>]*+(?<!/)>")
_NO_JSON_SIGN = bytes(set(range(0x80)) - set(b'{}[]:,"'))


class CsvReader(Reader):
    name = "csv"
    syntax: Delimited

    def read(self, page: Page) -> Contents:
        if self.syntax.has_backslashes:  # the library would drop those that escape nothing
            raise PastLimitError
        try:
            rows = [row or [""] for row in self._rows(page)]
        except csv.Error as error:  # a cell is too long for it
            raise PastLimitError from error
        columns = list(chain.from_iterable(map(range, map(len, rows))))
        return Contents(
            list(chain.from_iterable(rows)), columns, columns, lambda index: self._line(page, index)
        )

    def without_same_rows(self, before: str, after: str) -> tuple[str, str]:
        old, new = before.split("\n"), after.split("\n")
        if any(line.count('"') % 2 for line in old):  # a cell may go on in the next line
            return before, after
        pairs = [
            ("", "") if first == second else (first, second) for first, second in zip(old, new, strict=True)
        ]
        return "\n".join([first for first, _ in pairs]), "\n".join([second for _, second in pairs])

    def group(self, column: Any) -> Group:
        return self.syntax.group(column)

    def _rows(self, page: Page) -> Any:
        lines = io.StringIO(without_row_boms(page.text), newline="")
        return csv.reader(lines, delimiter=self.syntax.separator, skipinitialspace=True)

    def _line(self, page: Page, index: int) -> int:
        rows, line = self._rows(page), 1
        while (index := index - (len(next(rows)) or 1)) >= 0:
            line = rows.line_num + 1
        return line


class JsonReader(Reader):
    """The library cannot stream, so it is given the strings, and the signs between them are compared."""

    name = "json"

    def read(self, page: Page) -> Contents:
        text = '"' + page.text if page.state else page.text
        ends_in_a_string = text.endswith((" ", ",")) and not _WHOLE_STRINGS.fullmatch(text)
        parts = _JSON_STRING.split(text + '"' if ends_in_a_string else text)
        between, strings = parts[::2], parts[1::2]

        def line_of(index: int) -> int:
            return line_at(text, sum(map(len, parts[: 2 * index + 1])) + 2 * index)

        signs = '"'.join(between).encode("ascii", "ignore").translate(None, _NO_JSON_SIGN).split(b'"')
        if len(signs) > len(between):
            raise MalformedError(
                "Unterminated string", line_of(next(at for at, text in enumerate(between) if '"' in text))
            )
        try:
            values = json.loads(with_bytes_as_latin_1('["' + '",\n"'.join([*strings, ""]) + '"]'))
        except json.JSONDecodeError as error:
            raise MalformedError(error.msg.removesuffix(" at"), line_of(error.lineno - 1)) from error
        is_key = [sign.startswith(b":") for sign in signs[1:]] + [False]
        keys = (
            key if is_named else None for key, is_named in zip(["", *values], [False, *is_key], strict=True)
        )
        columns = [KEYS if is_own else key for is_own, key in zip(is_key, keys, strict=False)]
        columns[0] = page.state or columns[0]
        return Contents(values[:-1], signs, columns, line_of)

    def group(self, column: Any) -> Group:
        return Group(column) if isinstance(column, str) else column or LOOSE


class _Events:
    """Gathers a page of markup. Each tag has the text before it, so that an empty text counts too."""

    def __init__(self) -> None:
        self.values, self.shapes, self.columns = list[str](), list[Hashable](), list[str | None]()
        self.lines, self.texts, self._element = list[tuple[int, int]](), list[str](), ""

    def add(self, kind: str, line: int, values: list[str]) -> None:
        self.lines.append((len(self.values), line))
        self.values += ["".join(self.texts), *values]
        self.shapes += [kind] + [None] * len(values)
        self.columns += [self._element] + [None] * len(values)
        self._element = f"<{values[0]}>" if kind == "start" else ""
        self.texts.clear()

    def contents(self, last_line: int) -> Contents:
        self.add("rest", last_line, [])
        return Contents(
            self.values,
            self.shapes,
            self.columns,
            lambda index: max(line for at, line in self.lines if at <= index),
        )


class _MarkupReader(Reader):
    can_skim = True

    def skim(self, page: Page) -> Contents:
        self.pass_over(page)
        parts = _TAG.split(page.text)
        return Contents(parts, [len(parts)], ["", *parts[:-1]], lambda _: 1)


class XmlReader(_MarkupReader):
    """Nothing is fetched, and the file's own entities are not expanded in its text."""

    name = "expat"
    is_stateful = True
    syntax: Markup

    def __init__(self, syntax: Syntax) -> None:
        super().__init__(syntax)
        self._parser = expat.ParserCreate("utf-8")
        self._parser.ordered_attributes = self._parser.specified_attributes = True
        self._parser.UseForeignDTD(True)  # so that a name which it does not know is no error

    def read(self, page: Page) -> Contents:
        parser, events, above = self._parser, _Events(), self._parser.CurrentLineNumber - 1

        def add(kind: str, values: list[str]) -> None:
            events.add(kind, parser.CurrentLineNumber - above, values)

        parser.StartElementHandler = lambda name, attributes: add("start", [name, *attributes])
        parser.EndElementHandler = lambda _: add("end", [])
        parser.CommentHandler = lambda text: add("comment", [text])
        parser.CharacterDataHandler = events.texts.append
        parser.SkippedEntityHandler = lambda name, _: events.texts.append(self._meaning(name))
        self._parse(page)
        return events.contents(parser.CurrentLineNumber - above)

    def pass_over(self, page: Page) -> None:
        parser = self._parser
        parser.StartElementHandler = parser.EndElementHandler = parser.CommentHandler = None
        parser.CharacterDataHandler = parser.SkippedEntityHandler = None
        self._parse(page)

    def group(self, column: Any) -> Group:
        """It is the tag before a text."""
        return Group(found[1]) if column and (found := _ELEMENT.fullmatch(column)) else LOOSE

    def _parse(self, page: Page) -> None:
        above = self._parser.CurrentLineNumber - 1
        self._parser.DefaultHandler = None  # setting it at all is what stops the expanding of entities
        try:
            self._parser.Parse(with_replacements(page.text).encode())
        except expat.ExpatError as error:
            raise MalformedError(expat.ErrorString(error.code), error.lineno - above) from error

    def _meaning(self, entity: str) -> str:
        return OPAQUE if entity in self.syntax.own_entities else html5.get(f"{entity};", OPAQUE)


class _References:
    """Has the library work out each reference once, and not at every use."""

    def __init__(self) -> None:
        self._meaning = cache(lambda rest: html.unescape(f"&{rest}"))

    def unescaped(self, text: str, ampersand: str = _AMPERSAND) -> str:
        first, *others = text.split(ampersand)
        return first + "".join(map(self._meaning, others))


class _HtmlEvents(HTMLParser):
    """It is fed with `_AMPERSAND`, so that it leaves the references to `_References`."""

    def __init__(self) -> None:
        super().__init__()
        self.events, self._unescaped = _Events(), _References().unescaped

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        texts = (self._unescaped(text or "") for pair in attrs for text in pair)
        self.events.add("start", self.getpos()[0], [tag, *texts])

    def handle_endtag(self, tag: str) -> None:
        self.events.add("end", self.getpos()[0], [tag])

    def handle_comment(self, data: str) -> None:
        self.events.add("comment", self.getpos()[0], [data.replace(_AMPERSAND, "&")])

    def handle_data(self, data: str) -> None:
        is_literal = self.cdata_elem in self.CDATA_CONTENT_ELEMENTS
        self.events.texts.append(data.replace(_AMPERSAND, "&") if is_literal else self._unescaped(data))


class HtmlReader(_MarkupReader):
    name = "html.parser"

    def read(self, page: Page) -> Contents:
        parser = _HtmlEvents()
        try:
            parser.feed(page.text.replace("&", _AMPERSAND))
            parser.close()
        except (AssertionError, ValueError) as error:  # its ways to refuse `<![`, and a number of many digits
            raise PastLimitError from error
        return parser.events.contents(parser.getpos()[0])

    def changed_texts(self, before: str, after: str) -> list[tuple[str, str]] | None:
        olds, news, unescaped = _TAG.split(before), _TAG.split(after), _References().unescaped
        if olds[1::2] != news[1::2]:
            return None
        pairs = [(old, new) for old, new in zip(olds, news, strict=True) if old != new]
        if any("<" in old or "<" in new for old, new in pairs):
            return None
        return [(unescaped(old, "&"), unescaped(new, "&")) for old, new in pairs]

    def group(self, column: Any) -> Group:
        return LOOSE


READERS: dict[type[Syntax], type[Reader]] = {
    Delimited: CsvReader,
    Sql: DumpReader,
    Catalogue: CatalogueReader,
    Json: JsonReader,
    Markup: XmlReader,
    HtmlMarkup: HtmlReader,
}
