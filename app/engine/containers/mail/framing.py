"""Whether a file is mail, and where its messages are: alone, in an mbox file, or in Apple's emlx."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mojiscope.engine.containers.container import ContainerError
from mojiscope.engine.containers.mail.syntax import header_named
from mojiscope.engine.messages import containers as say
from mojiscope.engine.text.source import BLOCK, Progress, Source, Span, blocks_of, suffix_of

_SUFFIXES = (".eml", ".emlx", ".mbox", ".mbx", ".mht", ".mhtml")
_HEADERS = rb"(?:[!-9;-~]++[ \t]*+:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)++"
_START = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:[ \t]*+\r?\n)*+(?:(?P<count>\d{1,10} *+)\r?\n)?"
    rb"(?P<envelope>From [^\n]*\n(?:>From [^\n]*\n)*+)?(?P<headers>%s)" % _HEADERS
)
_ONLY_IN_MAIL = re.compile(rb"(?im)^(?:MIME-Version|Message-ID|Received|Return-Path|Delivered-To):")
_LABELLED = re.compile(rb"(?is)[\r\n]Content-Type:.{0,200}charset")
_ENVELOPE = re.compile(
    rb"^(?P<envelope>From [^\n]{0,500}\n(?:>From [^\n]{0,500}\n)?)(?P<headers>%s)" % _HEADERS, re.MULTILINE
)
_TIME = re.compile(rb" \d\d?:\d\d[: ]")
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_HEAD = 1 << 16


class Frame(NamedTuple):
    span: Span
    """Of a message, from its first header."""
    size: Span | None = None
    """Of the number before it that gives its size."""


def is_mail(head: bytes, suffix: str) -> bool:
    """A note that starts with From: and Subject: is plain text."""
    start = _START.match(head)
    if suffix in _SUFFIXES:
        return bool(start or _LABELLED.search(head))
    return bool(start and _are_mail_headers(start["headers"]))


def is_box(source: Source) -> bool:
    start = _start_of(source)
    return bool(start["envelope"] and not start.groupdict().get("count"))


def frames(source: Source, progress: Progress) -> Iterator[Frame]:
    start = _start_of(source)
    first = start.start("headers")
    if count := start.groupdict().get("count"):
        end = source.read(0, _HEAD).index(b"\n", start.end("count")) + 1 + int(count)
        if end > source.size:
            raise ContainerError(say.DAMAGED(format=say.MAIL(), cause=say.WRONG_SIZE()))
        yield Frame((first, end), start.span("count"))
        return
    stated_end = _stated_end(source, first)
    for envelope, headers in _later_starts(source, progress) if start["envelope"] else ():
        if envelope > first and envelope >= stated_end:
            yield Frame((first, envelope))
            first, stated_end = headers, _stated_end(source, headers)
    yield Frame((first, source.size))


def _start_of(source: Source) -> re.Match[bytes]:
    """Readers of a mailbox pass over whatever comes before its first message."""
    head = source.read(0, _HEAD)
    if start := _START.match(head) or _ENVELOPE.search(head):
        return start
    raise ContainerError(say.DAMAGED(format=say.MAIL(), cause=say.NO_HEADERS()))


def _are_mail_headers(headers: bytes) -> bool:
    has_labels = header_named(b"From", headers) and header_named(b"Content-Type", headers)
    return bool(has_labels or _ONLY_IN_MAIL.search(headers))


def _later_starts(source: Source, progress: Progress) -> Iterator[Span]:
    """Where each envelope line is, and its headers. A sentence of a body may start with "From " too."""
    is_one_message = suffix_of(source) == ".eml"
    for number, block in enumerate(blocks_of(source, _HEAD, progress)):
        at = block.find(b"\nFrom ", 0, BLOCK + 5)
        while at >= 0:
            if (found := _ENVELOPE.match(block, at + 1)) and _starts_a_message(found, is_one_message):
                yield number * BLOCK + found.start(), number * BLOCK + found.start("headers")
            at = block.find(b"\nFrom ", at + 1, BLOCK + 5)


def _starts_a_message(found: re.Match[bytes], must_be_plain: bool) -> bool:
    has_time, has_headers = bool(_TIME.search(found["envelope"])), _are_mail_headers(found["headers"])
    return (has_time and has_headers) if must_be_plain else (has_time or has_headers)


def _stated_end(source: Source, start: int) -> int:
    """Where Content-Length ends a message, if the next one or the end of the file is there. Otherwise 0."""
    head = source.read(start, start + _HEAD)
    blank = _END_OF_HEAD.search(head)
    length = header_named(b"Content-Length", head[: blank.start()]) if blank else None
    if not blank or not length or not re.fullmatch(rb"\d{1,12}\s*", length[1]):
        return 0
    end = start + blank.end() + int(length[1])
    is_true = end <= source.size and re.match(rb"[\r\n]*(?:From |\Z)", source.read(end, end + 16))
    return end if is_true else 0
