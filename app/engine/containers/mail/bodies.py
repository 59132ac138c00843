"""The text parts of a message: where they are, and how their labels and transfer encodings stay true.

Python's `email` writes a whole message anew, which would change what needed no repair.
"""

import base64
import binascii
import hashlib
import re
from collections.abc import Iterator
from email.message import Message
from email.parser import BytesHeaderParser
from typing import NamedTuple

from mojiscope.engine.containers.mail.syntax import Splice, header_named, headers_named, parameter_named
from mojiscope.engine.formats.known import LINES
from mojiscope.engine.text.source import Source, Span

_END_OF_HEAD = re.compile(rb"\n(\r?\n)")
_LINE_END = re.compile(rb"\r?\n")
_PADDED_BREAK = re.compile(rb"=[ \t]++(?=\r?\n|\Z)")
_LONG_LINE = re.compile(rb"^[^\r\n]{999}", re.MULTILINE)
# At the start of a line, these would start a message or a part.
_MAY_SEPARATE = re.compile(rb"^(?:F(?=rom )|-(?=-))", re.MULTILINE)
SUFFIXES = {
    **dict.fromkeys(("text/plain", "text/enriched", "text/markdown"), LINES),
    "text/html": ".html",
    "text/calendar": ".ics",
}
"""The kinds of text that a reader shows, each with the suffix of its format."""
_DEEPEST = 30
_QUOTED, _BASE64 = "quoted-printable", "base64"
_UNENCODED = ("", "7bit", "8bit", "binary")


class Entity(NamedTuple):
    """A message, or a part of one."""

    head: Span
    body: Span
    headers: Message
    is_message: bool


def entities(data: bytes, start: int, end: int, is_message: bool = True, depth: int = 0) -> Iterator[Entity]:
    """This one and all inside it, except what is inside an attachment."""
    if blank := _LINE_END.match(data, start, end):  # it has no headers
        head_end, body_start = blank.span()
    else:
        found = _END_OF_HEAD.search(data, start, end)
        head_end, body_start = found.span(1) if found else (end, end)
    headers = BytesHeaderParser().parsebytes(data[start:head_end])
    yield Entity((start, head_end), (body_start, end), headers, is_message)
    if is_attached(headers) or depth > _DEEPEST:
        return
    boundary = headers.get_boundary()
    if holds_message(headers):
        yield from entities(data, body_start, end, True, depth + 1)
    elif headers.get_content_maintype() == "multipart" and boundary:
        has_messages = headers.get_content_subtype() == "digest"
        for first, last in _between(boundary.encode(errors="replace"), data, body_start, end):
            if has_messages and (blank := _LINE_END.match(data, first, last)):
                yield from entities(data, blank.end(), last, True, depth + 1)
            else:
                yield from entities(data, first, last, False, depth + 1)


def _between(boundary: bytes, data: bytes, start: int, end: int) -> Iterator[Span]:
    first, line = None, re.compile(rb"\n--%s(--)?[ \t]*(?=(\r?\n|\Z))" % re.escape(boundary))
    for found in line.finditer(data, start - 1, end):
        if first is not None:
            last = found.start() - 1 if data.endswith(b"\r", 0, found.start()) else found.start()
            yield first, max(first, last)
        if found[1]:
            return
        first = found.end(2)
    if first is not None:
        yield first, end


def is_attached(headers: Message) -> bool:
    return headers.get_content_disposition() == "attachment" or bool(headers.get_filename())


def holds_message(headers: Message) -> bool:
    return headers.get_content_type() == "message/rfc822" and _transfer(headers) in _UNENCODED


def _transfer(headers: Message) -> str:
    return str(headers.get("Content-Transfer-Encoding", "")).strip().lower()


class Body(NamedTuple):
    head: Span
    span: Span
    transfer: str
    is_message: bool

    @classmethod
    def of(cls, entity: Entity, offset: int) -> "Body | None":
        """`offset` is where its message starts in the file."""
        (head, body, headers, is_message), transfer = entity, _transfer(entity.headers)
        is_text = headers.get_content_type() in SUFFIXES
        is_readable = body[0] < body[1] and transfer in (*_UNENCODED, _QUOTED, _BASE64)
        if not is_text or not is_readable or is_attached(headers):
            return None
        return cls(
            (head[0] + offset, head[1] + offset), (body[0] + offset, body[1] + offset), transfer, is_message
        )

    def content(self, source: Source) -> bytes:
        """Raises `binascii.Error`."""
        raw = source.read(*self.span)
        if self.transfer == _BASE64:  # strictly, or a footer that a list has added would be lost
            return binascii.a2b_base64(b"".join(raw.split()), strict_mode=True)
        return binascii.a2b_qp(_PADDED_BREAK.sub(b"=", raw)) if self.transfer == _QUOTED else raw

    def splices(self, source: Source, content: bytes) -> Iterator[Splice]:
        """For this content in UTF-8."""
        head, raw = source.read(*self.head), source.read(*self.span)
        line_end = b"\r\n" if b"\r\n" in source.read(self.head[0], self.span[0]) else b"\n"
        transfer = self._transfer_for(content, raw)
        encoded = self._encoded(content, transfer, raw, line_end)
        wanted = {b"Content-Type": b"text/plain; charset=utf-8"}
        if self.is_message:
            wanted = {b"MIME-Version": b"1.0"} | wanted
        splices = list(_labelled_utf8(head))
        if transfer != self.transfer:
            wanted[b"Content-Transfer-Encoding"] = transfer.encode()
            splices += _with_value(head, b"Content-Transfer-Encoding", transfer.encode())
        if header_named(b"Content-MD5", head):
            splices += _with_value(head, b"Content-MD5", _digest(content, transfer))
        added = [
            name + b": " + value + line_end for name, value in wanted.items() if not header_named(name, head)
        ]
        yield from ((self.head[0] + start, self.head[0] + end, new) for start, end, new in splices)
        yield self.head[1], self.head[1], b"".join(added)
        yield *self.span, encoded

    def _transfer_for(self, content: bytes, raw: bytes) -> str:
        if self.transfer in (_QUOTED, _BASE64):
            return self.transfer
        if len(_MAY_SEPARATE.findall(content)) > len(_MAY_SEPARATE.findall(raw)):
            return _QUOTED
        if self.transfer == "binary" or content.isascii():
            return self.transfer
        may_be_8bit = self.transfer == "8bit" or not raw.isascii()
        return "8bit" if may_be_8bit and not _LONG_LINE.search(content) else _QUOTED

    def _encoded(self, content: bytes, transfer: str, raw: bytes, line_end: bytes) -> bytes:
        if transfer == _BASE64:
            lines = base64.encodebytes(content).rstrip().replace(b"\n", line_end)
            return lines + raw[len(raw.rstrip()) :]
        if transfer != _QUOTED:
            return content
        # Line by line, so that a CR or an LF that was encoded stays what it was.
        lines = line_end.join(
            binascii.b2a_qp(line, istext=False).replace(b"=\r\n", b"=\n").replace(b"=\n", b"=" + line_end)
            for line in content.split(line_end)
        )
        lines = _MAY_SEPARATE.sub(lambda sign: b"=%02X" % sign[0][0], lines)
        if raw.endswith(b"\n") and not lines.endswith(b"\n"):
            lines += b"=" + line_end  # a soft break, which adds nothing to the text
        return lines


def _labelled_utf8(head: bytes) -> Iterator[Splice]:
    """Readers differ on which of two labels counts, so one is left."""
    for kind in headers_named(b"Content-Type", head):
        label = parameter_named(b"charset", kind)
        if not label:
            yield kind.start(1) + len(kind[1].rstrip(b"; \t\r\n")), kind.end(1), b"; charset=utf-8"
        elif len(label.sections) > 1 or not re.search(rb'(?i)charset="?utf-8"?$', label.sections[0][0]):
            yield from label.replaced_by(b"charset=utf-8")


def _with_value(head: bytes, name: bytes, value: bytes) -> list[Splice]:
    return [(*header.span(1), value) for header in headers_named(name, head)]


def _digest(content: bytes, transfer: str) -> bytes:
    """Of the text as it travels, with CR LF."""
    sent = content if transfer == _BASE64 else _LINE_END.sub(b"\r\n", content)
    return base64.b64encode(hashlib.md5(sent, usedforsecurity=False).digest())
