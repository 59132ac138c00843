"""Reads a book's documents with expat, or else as HTML, and compares a copy's with the original's."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from html.parser import HTMLParser
from typing import NamedTuple
from xml.parsers import expat

from mojiscope.engine.containers.epub.passages import entity_text, passages_in
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output.read_back import ReadBackError

_SPACES = re.compile("[ \t\r\n]+")
_REFERENCES = {"href", "src", "id", "idref", "xlink:href"}


class Document(NamedTuple):
    tags: list[tuple[str, dict[str, str] | None]]
    """An end tag has no attributes."""
    text: str


def parsed(xml: str) -> Document:
    """Raises `ExpatError`. No entity is fetched or expanded, but those of HTML are known."""
    parser, tags, texts = expat.ParserCreate(), list[tuple[str, dict[str, str] | None]](), list[str]()

    def refuse_entity(name: str, *_: object) -> None:
        raise expat.ExpatError(name)

    parser.UseForeignDTD(True)
    parser.StartElementHandler = lambda name, attributes: tags.append((name, attributes))
    parser.EndElementHandler = lambda name: tags.append((name, None))
    parser.SkippedEntityHandler = lambda name, _: texts.append(entity_text(name))
    parser.CharacterDataHandler, parser.EntityDeclHandler = texts.append, refuse_entity
    parser.Parse(xml, True)
    return Document(tags, "".join(texts))


def parsed_as_html(text: str) -> Document:
    tags, texts = list[tuple[str, dict[str, str] | None]](), list[str]()

    class Reader(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            tags.append((tag, {key: value or "" for key, value in attrs}))

        def handle_endtag(self, tag: str) -> None:
            tags.append((tag, None))

        def handle_data(self, data: str) -> None:
            texts.append(data)

    reader = Reader()
    reader.feed(text.removeprefix("\ufeff"))
    reader.close()
    return Document(tags, "".join(texts))


def reader_for(xml: str) -> Callable[[str], Document] | None:
    """Many books have pages that are no sound XML. None if even as HTML it has another text than is found."""
    with suppress(expat.ExpatError):
        parsed(xml)
        return parsed
    body = (paragraph.text for paragraph, _ in passages_in(xml) if paragraph.is_body)
    return parsed_as_html if _has_text(parsed_as_html(xml), body) else None


def check_document(name: str, old: str, new: str, body: Iterable[str], descriptions: list[str]) -> None:
    """`body` is all the text that it should have. `descriptions` are the attributes that should change."""
    read = reader_for(old) or parsed
    try:
        before, after = read(old), read(new)
    except expat.ExpatError as error:
        raise ReadBackError(name, say.NOT_READABLE(cause=error)) from error
    if _outline(before) != _outline(after):
        raise ReadBackError(name, say.OTHER_ELEMENTS())
    changed = [
        (key, value)
        for (_, olds), (_, news) in zip(before.tags, after.tags, strict=True)
        for key, value in (news or {}).items()
        if olds and olds[key] != value
    ]
    if any(key in _REFERENCES for key, _ in changed):
        raise ReadBackError(name, say.LEADS_ELSEWHERE())
    is_described = len(changed) == len(descriptions) and all(
        _is_among(value, text) for (_, value), text in zip(changed, descriptions, strict=True)
    )
    if not is_described or not _has_text(after, body):
        raise ReadBackError(name, say.NOT_AS_DECIDED())


def check_references(name: str, old: bytes, new: bytes) -> None:
    """For a document that was judged as a file. Those that were in UTF-8 must be as they were."""
    if not _references(old) <= _references(new):
        raise ReadBackError(name, say.LEADS_ELSEWHERE())


def _outline(document: Document) -> list[tuple[str, list[str] | None]]:
    return [(name, None if attributes is None else list(attributes)) for name, attributes in document.tags]


def _is_among(read: str, decided: str) -> bool:
    """In an attribute, expat drops HTML's entities."""
    letters = iter(_SPACES.sub("", decided))
    return all(letter in letters for letter in _SPACES.sub("", read))


def _has_text(document: Document, body: Iterable[str]) -> bool:
    return _SPACES.sub("", document.text) == _SPACES.sub("", "".join(body))


def _references(data: bytes) -> set[str]:
    tags = parsed_as_html(data.decode(errors="replace")).tags
    values = (value for _, own in tags for key, value in (own or {}).items() if key in _REFERENCES)
    return {value for value in values if "\ufffd" not in value}
