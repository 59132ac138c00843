"""A message, or a mailbox of them. Its parts are its texts, and its headers by their labels."""

import binascii
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from mojiscope.engine.containers.container import (
    Container,
    ContainerError,
    Copies,
    Kind,
    Part,
    as_lines,
    from_lines,
    is_utf8,
)
from mojiscope.engine.containers.mail import read_back
from mojiscope.engine.containers.mail.bodies import (
    SUFFIXES,
    Body,
    Entity,
    entities,
    holds_message,
    is_attached,
)
from mojiscope.engine.containers.mail.file_names import FileName, file_names
from mojiscope.engine.containers.mail.framing import Frame, frames, is_box
from mojiscope.engine.containers.mail.headers import Phrase, phrases
from mojiscope.engine.containers.mail.labels import as_labelled
from mojiscope.engine.containers.mail.syntax import Splice, header_named
from mojiscope.engine.containers.spool import span_blocks
from mojiscope.engine.messages import containers as say
from mojiscope.engine.messages.message import Message
from mojiscope.engine.text.source import BytesSource, Progress, Source, Span

_SEALED = re.compile(r"multipart/(?:signed|encrypted)|application/(?:x-)?pkcs7-mime")
_LARGEST, _LARGE_ATTACHMENT, _DEEPEST_ATTACHED = 256 << 20, 4096, 5
_Text = Phrase | FileName


class _Message(NamedTuple):
    frame: Frame
    head: Span
    bodies: dict[Part, Body]
    headers: dict[Part, list[bytes]]
    attachments: list[Span]
    """The large ones, counted from the start of the message."""
    attached: list[Part]
    """Of the messages that are attached to it. They are judged, but stay as they were sent."""

    @property
    def parts(self) -> list[Part]:
        return [*self.bodies, *self.headers, *self.attached]


class Mail(Container):
    title = say.MAIL
    reader = "email"

    def __init__(self, source: Source, progress: Progress) -> None:
        super().__init__(source)
        self.title = say.MAILBOX if is_box(source) else say.MAIL
        self._frames = list(frames(source, progress))
        self._messages: list[_Message] = []
        left = Counter[Message]()
        for number, frame in enumerate(self._frames, 1):
            progress(frame.span[0], source.size)
            name = say.MAIL_NUMBER(number=number) if len(self._frames) > 1 else ""
            if isinstance(message := self._message(frame, name), Message):
                left[message] += 1
            else:
                self._messages.append(message)
                self.parts += message.parts
        self.remarks += [reason(count) for reason, count in left.items()]

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        done = 0
        for message in self._changed(copies):
            progress(message.frame.span[0], self.source.size)
            for start, end, new in self._splices(message, copies, told):
                yield from span_blocks(self.source, done, start)
                yield new
                done = end
        yield from span_blocks(self.source, done, self.source.size)

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        changed = {message.frame: message for message in self._changed(copies)}
        for place, frame, old, new in read_back.paired(self.source, self._frames, copy, changed, progress):
            message = changed[frame]
            bodies = [copies[part].read(0, copies[part].size) for part in message.bodies if part in copies]
            texts = [text for *_, text in self._new_texts(message, copies, [])]
            old, new = read_back.without_attachments(place, old, new, message.attachments)
            read_back.check_message(place, old, new, bodies, texts)

    def _changed(self, copies: Copies) -> Iterator[_Message]:
        for message in self._messages:
            if any(part in copies for part in (*message.bodies, *message.headers)):
                yield message

    def _entities(self, frame: Frame) -> tuple[bytes, list[Entity]]:
        data = self.source.read(*frame.span)
        return data, list(entities(data, 0, len(data)))

    def _message(self, frame: Frame, name: str, depth: int = 0) -> _Message | Message:
        """Its parts, or else the remark that tells why it is left alone."""
        offset, end = frame.span
        if end - offset > _LARGEST:
            raise ContainerError(say.MESSAGE_TOO_LARGE(mebibytes=_LARGEST >> 20))
        data, found = self._entities(frame)
        if any(map(_is_sealed, found)):
            return say.SIGNED_MAIL
        if any(entity.headers.get_payload() for entity in found):  # a line that is no header ended them early
            return say.MALFORMED_MAIL

        def named(inner: str) -> str:
            return say.INSIDE(outer=name, inner=inner) if name else inner

        part = partial(Part, kind=Kind.LABELLED, kept=say.ATTACHED_MAIL_KEPT() if depth else "")
        bodies: dict[Part, Body] = {}
        for entity, body, content in self._texts(found, offset):
            if b"-----BEGIN PGP " in content:
                return say.SIGNED_MAIL
            kind = entity.headers.get_content_type()
            opener = partial(self._open, body, SUFFIXES[kind])
            title = named(say.MAIL_TEXT(number=len(bodies) + 1, kind=kind))
            bodies[part(title, opener, label=entity.headers.get_content_charset())] = body
        headers = {}
        for label, own in _by_label(data, found).items():
            title = named(say.MAIL_HEADERS(label=label) if label else say.MAIL_RAW_HEADERS())
            values = [text.data for _, text in own]
            # Raw UTF-8 is allowed in headers.
            label = label or ("utf-8" if all(map(is_utf8, values)) else None)
            like = next(iter(bodies), None)
            headers[part(title, partial(as_lines, values), label=label, like=like)] = values
        attached = (entity.body for entity in found if is_attached(entity.headers))
        large = [(start, end) for start, end in attached if end - start > _LARGE_ATTACHMENT]
        inner = list(self._attached(found, offset, named, depth + 1))
        return _Message(frame, (offset, offset + found[0].head[1]), bodies, headers, large, inner)

    def _attached(
        self, found: list[Entity], offset: int, named: Callable[[str], str], depth: int
    ) -> Iterator[Part]:
        spans = [
            entity.body for entity in found if is_attached(entity.headers) and holds_message(entity.headers)
        ]
        for number, (start, end) in enumerate(spans if depth <= _DEEPEST_ATTACHED else (), 1):
            name = named(say.ATTACHED_MAIL(number=number))
            message = self._message(Frame((offset + start, offset + end)), name, depth)
            if not isinstance(message, Message):
                yield from message.parts

    def _texts(self, found: list[Entity], offset: int) -> Iterator[tuple[Entity, Body, bytes]]:
        for entity in found:
            try:
                if body := Body.of(entity, offset):
                    yield entity, body, body.content(self.source)
            except binascii.Error:
                if say.BAD_BASE64() not in self.remarks:
                    self.remarks.append(say.BAD_BASE64())

    def _open(self, body: Body, suffix: str) -> Source:
        return BytesSource(body.content(self.source), suffix)

    def _new_texts(
        self, message: _Message, copies: Copies, told: list[str]
    ) -> Iterator[tuple[int, _Text, str]]:
        """Those of its headers that change, each with where its head starts in the message."""
        if not any(part in copies for part in message.headers):
            return
        groups = _by_label(*self._entities(message.frame)).values()
        for (part, values), own in zip(message.headers.items(), groups, strict=True):
            texts = from_lines(copies[part], values, part) if part in copies else ()
            for (start, old), text in zip(own, texts, strict=False):
                if not old.allows(text):
                    told.append(say.NAME_KEPT(old=old.data.decode(errors="surrogateescape"), new=text))
                elif text != as_labelled(old.data, part.label):
                    yield start, old, text

    def _splices(self, message: _Message, copies: Copies, told: list[str]) -> list[Splice]:
        splices: list[Splice] = []
        head, first = self.source.read(*message.head), message.head[0]
        for part, body in message.bodies.items():
            if copy := copies.get(part):
                splices += body.splices(self.source, copy.read(0, copy.size))
        for offset, old, text in self._new_texts(message, copies, told):
            own = old.splices(text, "\r\n" if b"\r\n" in head else "\n")
            splices += [(first + offset + start, first + offset + end, new) for start, end, new in own]
        if (length := header_named(b"Content-Length", head)) and length[1].strip().isdigit():
            size = int(length[1]) + _growth([splice for splice in splices if splice[0] > message.head[1]])
            splices.append((first + length.start(1), first + length.end(1), b"%d" % size))
        if count := message.frame.size:
            written = self.source.read(*count)
            size = int(written) + _growth(splices)
            padded_to = len(written) if written.endswith(b" ") else 0
            splices.append((*count, (b"%d" % size).ljust(padded_to)))
        if header_named(b"DKIM-Signature", head):
            told.append(say.DKIM())
        return sorted(splices)


def _is_sealed(entity: Entity) -> bool:
    """A signed file may be attached to a message that is not signed itself."""
    is_own = entity.is_message or not is_attached(entity.headers)
    return is_own and bool(_SEALED.fullmatch(entity.headers.get_content_type()))


def _by_label(data: bytes, found: list[Entity]) -> dict[str | None, list[tuple[int, _Text]]]:
    by_label = defaultdict[str | None, list[tuple[int, _Text]]](list)
    for entity in found:
        head = data[slice(*entity.head)]
        texts: list[_Text] = [*phrases(head), *file_names(head)]
        for text in texts:
            by_label[text.label].append((entity.head[0], text))
    return by_label


def _growth(splices: list[Splice]) -> int:
    return sum(len(new) - (end - start) for start, end, new in splices)
